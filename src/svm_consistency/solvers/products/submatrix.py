"""Some rows and the same columns of a kernel matrix in memory, read where they are."""

from typing import NamedTuple, Self

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.products import loops
from svm_consistency.solvers.products.chunks import merged, slices
from svm_consistency.solvers.products.copying import gather
from svm_consistency.solvers.products.threads import share
from svm_consistency.solvers.products.vectors import aligned_rows, inline


class Submatrix(NamedTuple):
    """source[numbers][:, numbers]."""

    source: np.ndarray
    numbers: np.ndarray

    @classmethod
    def whole(cls, matrix: np.ndarray) -> Self:
        return cls(matrix, np.arange(len(matrix)))

    def part(self, rows: np.ndarray) -> Submatrix:
        return Submatrix(self.source, self.numbers[rows])

    def diagonal(self) -> np.ndarray:
        return self.source.diagonal()[self.numbers]

    def rows(self, some: slice = slice(None)) -> np.ndarray:
        """A copy of these rows."""
        numbers = self.numbers[some].copy()
        out = np.empty((len(numbers), len(self.numbers)))
        gather(self.source, numbers, self.numbers, out)
        return out

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """weights @ matrix."""
        (rows,) = weights.nonzero()
        return stored_sums(self.source, self.numbers[rows], weights[rows], self.numbers)


def stored_sums(
    matrix: np.ndarray, rows: np.ndarray, weights: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """weights @ matrix[rows][:, columns], as accurate as `Evaluator.sums`."""

    def part(some: slice) -> np.ndarray:
        sums = np.zeros((2, len(columns)))
        loops.accumulate(matrix, rows[some], columns, weights[some], sums[0], sums[1])
        return sums

    batches = slices(max(len(rows), 1), max(256, 2**20 // max(len(columns), 1)))
    return merged(share(part, batches, len(rows) * len(columns) * costs.READING))


class RowCache(NamedTuple):
    """The rows of matrix + diag(ridge) − shift that an optimiser has asked for, side by side.

    Most rows are never asked for. Each is padded with zeros to whole vectors.
    """

    source: np.ndarray
    numbers: np.ndarray
    diagonal: np.ndarray  #: with the ridge
    shift: float
    values: np.ndarray
    slots: np.ndarray  #: 1 + each row's place in `values`, or 0; and last, the places in use

    @classmethod
    def of(cls, matrix: Submatrix, diagonal: np.ndarray, shift: float, dtype: type) -> Self:
        size = len(diagonal)
        values = aligned_rows(size, size, dtype)
        return cls(*matrix, diagonal, shift, values, np.zeros(size + 1, np.intp))

    @classmethod
    def filled(cls, values: np.ndarray, diagonal: np.ndarray) -> Self:
        """Of a padded matrix, which it takes over."""
        np.fill_diagonal(values, diagonal)
        return cls(
            np.empty((0, 0)),
            np.empty(0, np.intp),
            diagonal,
            0.0,
            values,
            np.arange(1, len(values) + 2),
        )


@inline
def cached_row(cache: RowCache, i: int) -> int:
    """The place of row i in `cache.values`."""
    source, numbers, diagonal, shift, values, slots = cache
    if slots[i] == 0:
        slot, row = np.uintp(slots[-1]), np.uintp(numbers[i])
        slots[i] = slots[-1] = slots[-1] + 1
        for j in range(len(numbers)):
            values[slot, j] = source[row, np.uintp(numbers[j])] - shift
        for j in range(len(numbers), values.shape[1]):
            values[slot, j] = 0.0
        values[slot, i] = diagonal[i] - shift
    return slots[i] - 1
