"""From the texts of a table to numbers or to classes."""

import re

import numpy as np
import pandas as pd

from svm_consistency.datasets.dataset import FEWEST_OF_A_LABEL, DataError, Dataset, listed, refuse

MISSING = {"", "?", "-", "na", "n/a", "#n/a", "nan", "null", "none"}
MOST_LABELS = 50
#: For each decimal mark, the way to Python's spelling, which has _ between thousands.
_TO_PYTHON = {a: str.maketrans(f"_−{a}{b} '’\xa0\u202f", "?-.______") for a, b in (".,", ",.")}
_NUMBER = re.compile(r"[-+]?(?=\.?\d)(\d*|[1-9]\d{0,2}(_\d{3})+)(\.\d*)?([eE][-+]?\d+)?")


def to_number(text: str, mark: str) -> float:
    return float(plain) if _NUMBER.fullmatch(plain := text.translate(_TO_PYTHON[mark])) else np.nan


def is_number(text: str, marks: str = ".,") -> bool:
    return any(_NUMBER.fullmatch(text.translate(_TO_PYTHON[mark])) for mark in marks)


def decimal_mark(table: pd.DataFrame, delimiter: str) -> str:
    """That of the first number which only one mark can read. 1,234 needs further evidence."""
    lines = {column: "\n".join(cells.tolist()) for column, cells in table.items()}
    marked = (found[0] for text in lines.values() for found in re.finditer(r"(?m)^.*[.,].*", text))
    telling = (text for text in marked if is_number(text, ".") != is_number(text, ","))
    shown = next(("." if is_number(text, ".") else "," for text in telling), "")
    if not any(re.search(r"[.,]\d{3}[.,]\d", text) for text in lines.values()):  # shows both marks
        for column, text in lines.items():
            is_pointed = not shown and delimiter == "," and not re.search(r"(?m)^[^.\n]*\d$", text)
            others = ".,".replace("." if is_pointed else shown, "")
            doubtful = re.findall(rf"(?m)^[-+−]?[1-9]\d{{0,2}}[{others}]\d{{3}}$", text)
            fault = "may have a decimal mark or a separator of thousands. Set `decimal`."
            refuse(table[column], table[column].isin(doubtful), fault)
    return shown or "."


def to_numbers(cells: pd.Series, mark: str) -> pd.Series:
    codes, texts = cells.factorize()
    numbers = np.array([to_number(text, mark) for text in texts.tolist()])[codes]
    others = cells[~np.isfinite(numbers)]
    fault = f"is not a finite number with the decimal mark {mark!r}, in a column of numbers."
    advice = "Correct it, or see `header`, `label` and `ignore`."
    refuse(others, ~others.str.lower().isin(MISSING), f"{fault} {advice}")
    return pd.Series(numbers, cells.index)


def encode_labels(cells: pd.Series, like: Dataset | None) -> tuple[np.ndarray, tuple[str, ...]]:
    """The classes, and the labels in rising order. 1, +1 and 1.0 are one label."""
    spelling = {_meaning(text): text for text in reversed(like.labels if like else cells.unique())}
    codes = {meaning: code for code, meaning in enumerate(sorted(spelling))}
    labels = tuple(spelling[meaning] for meaning in codes)
    gaps = MISSING - {"-", "none"} if len(labels) > 2 and not like else {""}
    refuse(cells, cells.str.lower().isin(gaps), "is a missing label. Fill it in or delete the row.")
    if len(labels) == 1:
        raise DataError(f"{cells.name}: every row has the label {labels[0]!r}. See `label`.")
    y = cells.map({text: codes.get(_meaning(text), np.nan) for text in cells.unique()})
    refuse(cells, y.isna(), f"is none of the training file's labels: {listed(labels)}.")
    counts = y.value_counts()
    if not like and len(labels) > (MOST_LABELS if counts.min() >= FEWEST_OF_A_LABEL else 2):
        limits = f"There may be {MOST_LABELS}, each in {FEWEST_OF_A_LABEL} rows or more."
        fault = f"is the rarest of {len(labels):,} labels. {limits}"
        refuse(cells, y == counts.idxmin(), f"{fault} Correct it, or set `label` or `header`.")
    return (2 * y - 1 if len(labels) == 2 else y).to_numpy(float), labels


def _meaning(label: str) -> tuple[bool, float | str]:
    """Numbers go before words."""
    return next(((False, to_number(label, m)) for m in ".," if is_number(label, m)), (True, label))
