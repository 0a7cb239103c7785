"""From a table's cells to a data set: which columns are the label and the features."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from svm_consistency.datasets import suspects, values
from svm_consistency.datasets.dataset import Column, DataError, Dataset, check_size, listed, refuse

type Key = str | int
type Keys = Sequence[Key]


def read_table(
    table: pd.DataFrame,
    delimiter: str,
    label: Key | None,
    ignore: Keys,
    keep: Keys,
    mark: str | None,
    like: Dataset | None,
) -> Dataset:
    kept = list(table) if like else [_find(table, each, "keep") for each in keep]
    target, *chosen = used = _same_as(like, table) if like else _chosen(table, label, ignore, kept)
    fault = "is past the end of a row that is too short. Write ? for a missing value."
    for column in used:  # such a row may have its values in the wrong columns
        refuse(table[column], table[column].isna(), fault)
    y, labels = values.encode_labels(table[target], like)

    # One number makes a column numeric, so that a typo cannot turn it into categories.
    wordy = [column for column in chosen if not any(map(values.is_number, table[column]))]
    texts = [chosen[i] for i in like.text] if like else wordy
    mark = mark or values.decimal_mark(table[chosen].drop(columns=texts), delimiter)
    word = "comma" if mark == "," else "point"
    reading = [f"The {len(y):,} rows are read with a decimal {word}.", f"The label is {target}."]
    reading += [f"Left out: {column}." for column in table.columns.drop(used)]
    features = {}
    for column, cells in table[chosen].items():
        is_text = column in texts
        feature = cells.mask(cells.isin(["", "?"])) if is_text else values.to_numbers(cells, mark)
        if column not in kept and suspects.is_identifier(column, feature):
            reading.append(f"Left out as an identifier (see `keep`): {column}.")
            continue
        if is_text and not like:
            suspects.check_categories(cells, is_kept=column in kept)
            found = sorted(map(repr, feature.dropna().unique()))
            reading.append(f"One-hot encoded: {column}, with {listed(found)}.")
        if count := feature.isna().sum():
            filling = "the training part's " + ("most frequent text" if is_text else "mean")
            reading.append(f"Gaps, imputed by {filling}: {count:,} in {column}.")
        features[column] = feature
    if not features:
        raise DataError("no column is left as a feature. See `ignore` and `keep`.")
    dimension = sum(cells.nunique() if c in texts else 1 for c, cells in features.items())
    check_size(len(y), like.dimension if like else dimension)
    X, rows = np.column_stack(list(features.values())), table.index.to_numpy()
    text = tuple(i for i, column in enumerate(features) if column in texts)
    columns, width = (target, *features), table.shape[1]
    return Dataset(X, y, labels, tuple(reading), rows, dimension, text, columns, width)


def _chosen(table: pd.DataFrame, label: Key | None, ignore: Keys, kept: list) -> list[Column]:
    """The label's column, then the features'."""
    ignored = [_find(table, each, "ignore") for each in ignore]
    if any(column.name for column in table) and Column(1) not in kept:
        ignored.append(Column(1))  # if it has no name, it holds row names
    usable = [column for column in table if column not in ignored]
    if len(usable) < 2:
        raise DataError("a label column and at least one feature column are needed.")
    target = usable[-1] if label is None else _find(table, label, "label")
    return [target, *(column for column in usable if column != target)]


def _same_as(like: Dataset, table: pd.DataFrame) -> list[Column]:
    """The training file's columns: by name if both files have names, else by position."""
    has_names = any(column.name for column in table)
    if not (has_names and like.columns[0].name) and table.shape[1] != like.width:
        raise DataError(f"it has {table.shape[1]} columns, but the training file has {like.width}.")
    keys = {c: c.name if has_names and c.name else c.position for c in like.columns}
    return [column if column in table else _find(table, keys[column], "test") for column in keys]


def _find(table: pd.DataFrame, wanted: Key, key: str) -> Column:
    """The column that a key gives by name, or by position, which --config passes as text."""
    plain, end = unicodedata.normalize("NFC", str(wanted)).strip(), table.columns[-1].position + 1
    named = [column for column in table if column.name.casefold() == plain.casefold()]
    named = [column for column in named if column.name == wanted] or named
    found = [c for c in table if plain in (str(c.position), str(c.position - end)) or c in named]
    if key == "label":  # as in a file whose columns are named 0, 1, 2, ...
        found = [column for column in found if table[column].nunique() == 2] or found
    if len(found) > 1 and isinstance(wanted, str):
        found = named
    if len(found) != 1:
        raise DataError(
            f"`{key}` needs exactly one column {wanted!r}: a name in quotes, or a position from 1 "
            f"or from -1. The file has {listed(found or list(table))}."
        )
    return found[0]
