"""Delimited text and ARFF to a table of texts, with its line numbers and its columns' names."""

import csv
import io
import re

import pandas as pd

from svm_consistency.datasets.dataset import MAX_VALUES, Column, DataError, refuse
from svm_consistency.datasets.values import is_number

DELIMITERS = {"\t": "tabs", ";": "semicolons", "|": "bars", ",": "commas", " ": "blanks"}
HEAD_ROWS = 200  # the layout is judged on these
ARFF = re.compile(r"(?i)(?:\s|%.*+)*+@relation\b(?s:.*?)\n[ \t]*@data\b")
_ATTRIBUTE = re.compile(r"""(?im)^[ \t]*@attribute\s+(?:'(.*?)'|"(.*?)"|(\S+))""")
_QUOTED = re.compile(r"\".*?\"|\B'[^']*'\B")
_DECIMAL_COMMA = re.compile(r"(?!^\S*$)(?<!\S)[-+−]?\d+,[-+\deE]+(?!\S)")  # between blanks


def read_cells(
    text: str, sample: list[str], header: bool | None, mark: str | None
) -> tuple[pd.DataFrame, str, str]:
    """The table, its delimiter, and sentences on how it was found."""
    names, kind = [], "No header."
    if arff := ARFF.match(text):  # below its declarations, it is delimited text
        names, kind = list(map("".join, _ATTRIBUTE.findall(arff[0]))), "The file is ARFF."
        text = "\n" * arff[0].count("\n") + re.sub(r"(?m)^[ \t]*%.*", "", text[arff.end() :])
        sample, header = text.strip().split("\n")[-40:], False
    delimiter = _delimiter(text, sample, mark)
    rows = _split(re.sub(r"\A# (?=[^\W\d])", "", text), delimiter)  # NumPy's header
    start, has_header, width = _layout(rows.head(HEAD_ROWS).fillna(""), header, delimiter)
    reading = f"Columns are separated by {DELIMITERS[delimiter]}. "
    for row, title in rows.loc[: start - 1].iterrows():
        reading += f"Row {row} is a title, not data: {' '.join(title.dropna())[:40]!r}. "
    if has_header:
        names, kind = rows.loc[start].dropna().tolist(), f"Row {start} names the columns."
    return _named(rows.loc[start + has_header :], names, width), delimiter, reading + kind


def _delimiter(text: str, sample: list[str], mark: str | None) -> str:
    """That which sets the most numbers apart. Blanks also pad cells, so they come last."""
    rows = [_QUOTED.sub("0", row.strip()) for row in sample]
    # `Room 1,0` and `2,4 good` have a number whether the comma or the blank ends a column.
    may_be_pairs = all(r.count(",") == 1 and any(map(is_number, r.split(","))) for r in rows)
    if mark != "." and not re.match(r'.*,"?[^\W\d]', text):  # a header such as `name,y` settles it
        rows = [_DECIMAL_COMMA.sub("0", row) for row in rows]
    cells = {d: [cell for row in rows if d in row for cell in row.split(d)] for d in DELIMITERS}
    numbers = {d: sum(is_number(cell.strip()) for cell in cells[d]) for d in DELIMITERS}
    for delimiter in max("\t;|,", key=lambda d: numbers[d]), " ":
        if 2 * numbers[delimiter] >= len(rows) > 0:
            if delimiter == " " and may_be_pairs and not mark:
                fault = "may have a comma between two columns or in a number. Set `decimal`."
                raise DataError(f"a row such as {sample[-1].strip()[:40]!r} {fault}")
            return delimiter
    raise DataError(f"it has no rows of numbers between {', '.join(DELIMITERS.values())}.")


def _split(text: str, delimiter: str) -> pd.DataFrame:
    """The rows that hold anything, with None past their ends, which pandas' parser would hide."""
    opening = rf"""(?m)(?:^|[{delimiter}]) *+("|'(?=[^'\n]*' *(?:[{delimiter}]|$)))"""
    quote = first[1] if "'" in text and (first := re.search(opening, text)) else '"'
    text = re.sub(r"(?m) (?<!  ) *+$", "", text.expandtabs(1)) if delimiter == " " else text
    lines = io.StringIO(re.sub(f"{quote} +(?=[{delimiter}\n])", quote, text))
    reader = csv.reader(
        lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
    )
    rows, line = {}, 1
    try:
        for cells in reader:
            if any(stripped := list(map(str.strip, cells))):
                rows[line] = stripped
            line = reader.line_num + 1
    except csv.Error:
        raise DataError(f"row {line}: a quotation mark is left open or stray.") from None
    if len(rows) * (width := max(map(len, rows.values()), default=0)) > 4 * MAX_VALUES:
        raise DataError(f"{len(rows):,} rows of up to {width:,} cells are past the limit.")
    padded = [cells + [None] * (width - len(cells)) for cells in rows.values()]
    return pd.DataFrame(padded, list(rows), dtype=object)


def _layout(head: pd.DataFrame, header: bool | None, delimiter: str) -> tuple[int, bool, int]:
    """The table's first row, whether that is a header, and the number of columns."""
    filled, numbers = (head != "").sum(axis=1), head.map(is_number).sum(axis=1)
    if not numbers.any():
        raise DataError("the first rows hold no number. Some column must hold plain numbers.")
    usual = filled[numbers > 0].mode().max()
    is_whole = (filled == usual) & (numbers >= numbers[filled == usual].mode().max())
    width = (head[is_whole] != "").any().iloc[::-1].idxmax() + 1
    is_wordy = (numbers == 0) & (filled >= max(2, usual - 1)) & (head.index < is_whole.idxmax())
    misfit = (filled[is_wordy] - usual).abs()
    if delimiter == " ":  # a title's words look like cells, so the last row that fits is taken
        misfit = misfit[filled <= usual].iloc[::-1]
    if header is not False and len(misfit):
        return misfit.idxmin(), True, width
    is_title = (filled != usual) & ((numbers == 0) | head[0].str.startswith("#"))
    start = is_title.idxmin()
    counting = [[str(i + offset) for i in range(usual)] for offset in (0, 1)]
    if header is None and usual > 2 and list(filter(None, head.loc[start])) in counting:
        raise DataError(f"row {start} may be names or data. Set `header: true` or `header: false`.")
    return start, bool(header), width


def _named(data: pd.DataFrame, names: list[str], width: int) -> pd.DataFrame:
    """The columns that have a name, or values in the first rows."""
    count = max((i + 1 for i, name in enumerate(names) if name), default=width)
    is_short = count == width - 1 and names[0]
    if is_short and data[0].is_unique and not data[0].str.match(r"-?\d*[.,]").any():
        names = ["", *names]  # R's write.table gives the row names no cell
    elif not width <= count <= data.shape[1]:
        raise DataError(f"{count} columns are named, but the rows have {width}.")
    data.columns = [Column(i + 1, names[i] if i < len(names) else "") for i in data]
    spare = [c for c in data if not (c.name or (c.position <= width and any(data[c][:HEAD_ROWS])))]
    for _, cells in data[spare].items():
        refuse(cells, cells.astype(bool), "stands outside the columns. Remove or quote it.")
    return data.drop(columns=spare)
