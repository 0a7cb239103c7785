"""LIBSVM text, `label index:value ...`, to sparse rows. scikit-learn parses it."""

import io
import re
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
lazy from sklearn.datasets import load_svmlight_file  # slow to import

from svm_consistency.datasets.dataset import MAX_SPARSE_FEATURES, DataError, Dataset
from svm_consistency.datasets.values import encode_labels


def is_libsvm(sample: list[str]) -> bool:
    row = re.compile(r"\s*[^\s,]+(\s+(\d+|qid):[^\s:,;|]*)+\s*(#.*)?")
    return 2 * sum(bool(row.fullmatch(line)) for line in sample) > sum(":" in s for s in sample)


def read_libsvm(text: str, like: Dataset | None) -> Dataset:
    lines = pd.Series([line.partition("#")[0].strip() for line in ["", *text.split("\n")]])
    lines = lines[lines != ""]
    if (stored := _parse(lines)) is None:
        while (half := len(lines) // 2) > 0:  # scikit-learn names no row, so halve the search
            lines = lines.iloc[:half] if _parse(lines.iloc[:half]) is None else lines.iloc[half:]
        rule = "a numeric label, then `index:value` with rising indices and finite numbers"
        raise DataError(f"row {lines.index[0]}: LIBSVM text needs {rule}. Correct the row.")
    if stored.shape[1] > MAX_SPARSE_FEATURES + 1:
        raise DataError(f"its indices go past the limit of {MAX_SPARSE_FEATURES:,}. Use fewer.")
    y, labels = encode_labels(lines.str.split(n=1).str[0].rename("column 1"), like)
    # Indices start at 0 or at 1, and a test file alone need not show which.
    first = like.first_index if like else int(stored.indices.min() > 0)
    X = stored[:, first:]
    X.resize(len(y), (like.X if like else X).shape[1])
    reading = [f"Its {len(y):,} rows stay sparse, so are scaled but not centred."]
    if X.nnz < stored.nnz:
        reading.append("Indices outside the training file's range are left out.")
    rows = lines.index.to_numpy()
    return Dataset(X, y, labels, tuple(reading), rows, X.shape[1], first_index=first)


def _parse(lines: pd.Series) -> Any:
    """The features, or None if some row is faulty."""
    with suppress(ValueError, OverflowError):
        X, y = load_svmlight_file(io.BytesIO("\n".join(lines).encode()), zero_based=True)
        return X if np.isfinite(X.data).all() and np.isfinite(y).all() else None
