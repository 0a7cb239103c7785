"""From a path to text, and on to the reader of its format."""

import io
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

lazy from bs4 import UnicodeDammit
lazy from pandas.io.common import get_handle

from svm_consistency.datasets.dataset import MAX_BYTES, DataError, Dataset
lazy from svm_consistency.datasets import delimited, libsvm, table  # they load pandas


def read_dataset(
    path: str | Path,
    label: str | int | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    ignore: Sequence[str | int] = (),
    keep: Sequence[str | int] = (),
    encoding: str | None = None,
    like: Dataset | None = None,
) -> Dataset:
    """Read delimited text, ARFF or LIBSVM text, perhaps compressed, or raise `DataError`.

    The keys are those of a config's data set. A test file is read `like` its training file.
    """
    try:
        text, encoding = _text(Path(path), encoding)
        # The format is judged on the last rows with a digit, where titles cannot mislead.
        sample = re.findall(r"(?m)^.*\d.*", text)[-40:]
        is_libsvm = libsvm.is_libsvm(sample)
        if like and is_libsvm != like.is_sparse:
            raise DataError("only one of the two files is LIBSVM text. Save both in one format.")
        if not is_libsvm:
            cells, delimiter, layout = delimited.read_cells(text, sample, header, decimal)
            data = table.read_table(cells, delimiter, label, ignore, keep, decimal, like)
            is_guessed = header is None and not delimited.ARFF.match(text)
            if is_guessed and (name := data.columns[0].name) in data.labels:
                raise DataError(f"{name!r} is a label, so the header may be data. Set `header`.")
        elif label not in (None, 1, "1") or header or decimal == "," or ignore:
            raise DataError("LIBSVM text takes no `label`, `header`, `decimal` or `ignore`.")
        else:
            data, layout = libsvm.read_libsvm(text, like), "The file is LIBSVM text."
    except DataError as error:
        raise DataError(f"{path}: {error}") from None
    return replace(data, reading=(f"Encoding: {encoding}.", layout, *data.reading))


def _text(path: Path, encoding: str | None) -> tuple[str, str]:
    """The unpacked text with plain line ends, and its encoding."""
    advice = "Unpack an archive, save a workbook as CSV, or set `encoding`."
    if not path.is_file():
        raise DataError(f"there is no such file. A relative path starts at {Path.cwd()}.")
    try:
        with get_handle(path, "rb", compression="infer", is_text=False) as file:
            content = file.handle.read(MAX_BYTES + 1)
        if encoding is None:  # a byte-order mark goes before these two
            found = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"]).original_encoding
            encoding = found if found and found.startswith("utf") else "cp1252"
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except Exception as error:  # each kind of archive has errors of its own
        raise DataError(f"it cannot be read as text ({error}). {advice}") from None
    if len(content) > MAX_BYTES:
        raise DataError(f"it is past the limit of {MAX_BYTES:,} bytes. Use a part of the rows.")
    if "\0" in text:
        raise DataError(f"it holds a NUL character, which is not text. {advice}")
    return unicodedata.normalize("NFC", text), encoding
