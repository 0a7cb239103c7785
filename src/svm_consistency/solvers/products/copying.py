"""Copies of parts of a matrix, several times as fast as NumPy's.

Unsigned indices spare numba the test for negative ones.
"""

import numpy as np

from svm_consistency.solvers.products.vectors import compile_loop, prefetch


@compile_loop
def gather(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
    """Write these rows and columns of the matrix to the first ones of `out`."""
    for i in range(len(rows)):
        source, target = matrix[rows[i]], out[i]
        for j in range(len(columns)):
            target[j] = source[np.uintp(columns[j])]


@compile_loop
def mirror(matrix: np.ndarray, start: int, stop: int) -> None:
    """Copy what the rows from `start` to `stop` hold below the diagonal across it."""
    for first in range(0, stop, 8):
        for row in range(max(start, first), stop):
            # The processor does not foresee the next eight columns, on either side.
            prefetch(matrix, (row, first + 16))
            prefetch(matrix, (first + 8 + (row & 7), row & ~7))
            for k in range(8):
                i, j = np.uintp(row), np.uintp(first + k)
                if j < i:
                    matrix[j, i] = matrix[i, j]
