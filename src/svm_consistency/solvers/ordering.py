"""Rows in an order that depends on their values alone, found without copying them."""

from typing import Any

import numpy as np

from svm_consistency.solvers.products.vectors import compile_loop, inline


@inline
def _difference(X: np.ndarray, i: int, j: int) -> int:
    """The sign of row i minus row j, in the first coordinate where they differ."""
    for k in range(X.shape[1]):
        if X[i, k] != X[j, k]:
            return 1 if X[i, k] > X[j, k] else -1
    return 0


@inline
def _precedes(X: np.ndarray, i: int, j: int) -> bool:
    sign = _difference(X, i, j)
    return sign < 0 or (sign == 0 and i < j)


@inline
def _merge_sort(X: np.ndarray, rows: np.ndarray, spare: np.ndarray) -> None:
    """Sort these rows in place. Those with the same point rise."""
    count, length = len(rows), 1
    while length < count:
        for start in range(0, count, 2 * length):
            middle, stop = min(start + length, count), min(start + 2 * length, count)
            i, j = start, middle
            for k in range(start, stop):
                is_left = j == stop or (i < middle and _precedes(X, rows[i], rows[j]))
                spare[k], i, j = (rows[i], i + 1, j) if is_left else (rows[j], i, j + 1)
        for k in range(count):
            rows[k] = spare[k]
        length *= 2


@compile_loop
def break_ties(X: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Finish sorting rows whose first coordinates rise, and mark where a new point begins."""
    is_new, spare, start = np.ones(len(rows), np.bool_), np.empty_like(rows), 0
    for stop in range(1, len(rows) + 1):
        if stop == len(rows) or X[rows[stop], 0] != X[rows[start], 0]:
            _merge_sort(X, rows[start:stop], spare)
            for k in range(start + 1, stop):
                is_new[k] = _difference(X, rows[k - 1], rows[k]) != 0
            start = stop
    return is_new


def lexicographic(X: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """These rows in order, and whether each point differs from the one before."""
    ordered = rows[X[:, 0][rows].argsort()]
    return ordered, break_ties(np.require(X, float, ["C", "W"]), ordered)


@compile_loop
def merge_repeats(
    is_new: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray, np.ndarray]:
    """Give one row to each label of each point, for sorted rows.

    It returns the sign that makes the first point with a prevailing label positive, each row's
    new row, and the new rows' last old row and weight. The negative of two twins comes first.
    """
    imbalance = 0.0
    for k in range(len(y)):
        if is_new[k] and imbalance != 0:
            break
        imbalance += y[k] * weights[k]
    sign, count, start = -1.0 if imbalance < 0 else 1.0, 0, 0
    target, last, totals = np.empty(len(y), np.intp), np.empty(len(y), np.intp), np.empty(len(y))
    for stop in range(1, len(y) + 1):
        if stop == len(y) or is_new[stop]:
            for label in (-sign, sign):
                total = 0.0
                for k in range(start, stop):
                    if y[k] == label:
                        target[k], last[count], total = count, k, total + weights[k]
                if total > 0:
                    totals[count], count = total, count + 1
            start = stop
    return sign, target, last[:count], totals[:count]


def distinct_rows(X: Any, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Among these rising rows, dense or sparse: the first with each point, and each one's point."""
    if isinstance(X, np.ndarray):
        ordered, is_new = lexicographic(X, rows)
        return ordered[is_new], (np.cumsum(is_new) - 1)[np.argsort(ordered)]
    spans = map(slice, X.indptr[rows].tolist(), X.indptr[rows + 1].tolist(), strict=True)
    keys = np.array([X.indices[span].tobytes() + X.data[span].tobytes() for span in spans], object)
    _, first, point = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first], point
