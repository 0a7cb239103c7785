"""What a reader returns, the limits on its size, and how a reader words a refusal."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

MAX_BYTES = 250_000_000
MAX_FEATURES, MAX_SPARSE_FEATURES = 5_000, 2_000_000
MAX_VALUES = 25_000_000  # rows times features: 200 MB as a dense array
FEWEST_OF_A_LABEL = 6  # one to test on, and enough to leave every label in every fold


class DataError(ValueError):
    """A file cannot be read without guessing. The message says where, and what to change."""


@dataclass(frozen=True)
class Column:
    position: int  # from 1
    name: str = ""

    def __str__(self) -> str:
        return f"column {self.position}" + (f" ({self.name!r})" if self.name else "")


@dataclass(frozen=True)
class Dataset:
    """Features `X`, classes `y`, and sentences that say how the file was read."""

    X: Any  # floats, with NaN for missing; objects if some are text; or a sparse matrix
    y: np.ndarray  # -1 and +1 for two labels, else 0, 1, 2, ...
    labels: tuple[str, ...]  # as the file spells the classes, in their order
    reading: tuple[str, ...]
    rows: np.ndarray  # the line numbers
    dimension: int  # the number of features, with one for each category of a text column
    text: tuple[int, ...] = ()  # the columns of X that hold categories
    # A test file is read by these.
    columns: tuple[Column, ...] = ()  # the label's, then the features'
    width: int = 0  # with the columns that were left out
    first_index: int = 0  # of LIBSVM text

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.X, np.ndarray)

    def spelt(self, y: np.ndarray) -> np.ndarray:
        return np.array(self.labels)[np.searchsorted(np.unique(self.y), y)]

    def part(self, rows: np.ndarray) -> Self:
        return replace(self, X=self.X[rows], y=self.y[rows], rows=self.rows[rows])


def check_size(rows: int, features: int) -> None:
    if features > MAX_FEATURES or rows * features > MAX_VALUES:
        limit = f"the limit of {MAX_VALUES:,} values or {MAX_FEATURES:,} features"
        raise DataError(f"{rows:,} rows of {features:,} features are past {limit}. Use fewer.")


def refuse(cells: Any, is_faulty: Any, fault: str) -> None:
    """Name the first faulty cell, if there is one, of a Series that is indexed by line."""
    for row, cell in cells[is_faulty].head(1).items():
        raise DataError(f"row {row}, {cells.name}: {(cell or '')[:40]!r} {fault}")


def listed(items: Any) -> str:
    return ", ".join(map(str, items[:12])) + (", …" if len(items) > 12 else "")
