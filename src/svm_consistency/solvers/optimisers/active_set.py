"""An active-set method on a block's kernel matrix, after Lawson and Hanson.

It solves exactly for a basis of rows. A row leaves the basis when it meets a bound, and the worst
violators enter. Each change updates a Cholesky factor, so ill-conditioning costs no more steps.
"""

from typing import NamedTuple

import numpy as np
import scipy

from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers.products.submatrix import RowCache, Submatrix, cached_row
from svm_consistency.solvers.products.vectors import (
    BYTES,
    compile_loop,
    filled,
    inline,
    lane_sum,
    load,
    width,
)

LEAST_PIVOT = 1e-14  # of a diagonal entry; smaller ones are rounding errors


class Factor(NamedTuple):
    """UᵀU = K + shift on the basis, with room to grow.

    The shift has no effect while Σv is fixed. It lets a linear kernel have d + 1 free rows.
    """

    upper: np.ndarray
    rows: np.ndarray
    shift: float


def factorise(matrix: Submatrix, diagonal: np.ndarray, free: np.ndarray) -> tuple[Factor, int]:
    """A basis of those free rows that are independent, and its size."""
    shift, room = float(np.sort(diagonal)[len(diagonal) // 2]) + 1e-300, len(free) * 5 // 4 + 100
    room = min(room, len(diagonal))
    factor = Factor(np.zeros((room, room + BYTES // 8)), np.zeros(room, np.intp), shift)
    if len(free) == 0:
        return factor, 0
    scaled = matrix.part(free).rows()
    np.fill_diagonal(scaled, diagonal[free])
    scaled += shift
    lengths = np.sqrt(scaled.diagonal())
    scaled /= lengths
    scaled /= lengths[:, None]
    lower, order, rank, _ = scipy.linalg.lapack.dpstrf(scaled.T, LEAST_PIVOT, 1, overwrite_a=1)
    order = order[:rank] - 1
    np.multiply(lower.T[:rank, :rank], lengths[order], out=factor.upper[:rank, :rank])
    factor.rows[:rank] = free[order]
    return factor, rank


@inline
def _solve_forward(upper: np.ndarray, count: int, x: np.ndarray) -> None:
    """x ← U⁻ᵀx."""
    for i in range(count):
        x[i] = known = x[i] / upper[i, i]
        for k in range(np.uintp(i + 1), np.uintp(count)):
            x[k] -= known * upper[i, k]


@inline
def _solve_backward(upper: np.ndarray, count: int, right: np.ndarray, x: np.ndarray) -> None:
    """x ← U⁻¹·right."""
    lanes = width(x)
    for k in range(count + lanes):
        x[k] = 0.0
    for i in range(count - 1, -1, -1):
        known = filled(x, 0.0)
        for k in range(i // lanes * lanes, count, lanes):  # x is still 0 up to i
            known = known + load(upper, (i, k)) * load(x, (k,))
        x[i] = (right[i] - lane_sum(known)) / upper[i, i]


@inline
def _enter(
    factor: Factor, count: int, cache: RowCache, row: int, ones: np.ndarray, column: np.ndarray
) -> None:
    """Append a row to the basis, and an entry to `ones`, which is U⁻ᵀ·1."""
    upper, rows, shift = factor
    slot = cached_row(cache, row)
    for k in range(count):
        column[k] = cache.values[slot, rows[k]] + shift
    _solve_forward(upper, count, column)
    pivot, one = cache.diagonal[row] + shift, 1.0
    least = LEAST_PIVOT * pivot
    for k in range(count):
        upper[k, count] = column[k]
        pivot, one = pivot - column[k] * column[k], one - column[k] * ones[k]
    upper[count, count] = length = np.sqrt(max(pivot, least))
    rows[count], ones[count] = row, one / length


@inline
def _leave(factor: Factor, count: int, place: int, solved: np.ndarray, carry: np.ndarray) -> None:
    """Take a row from the basis by Givens rotations, which also turn the two vectors U⁻ᵀ·x."""
    upper, rows, _ = factor
    last, one = np.uintp(count - 1), np.uintp(1)
    for k in range(np.uintp(place), last):
        carry[k], rows[k] = upper[place, k + one], rows[k + one]
    for i in range(place):
        for k in range(np.uintp(place), last):
            upper[i, k] = upper[i, k + one]
    for i in range(place, count - 1):
        length = np.sqrt(carry[i] ** 2 + upper[i + 1, i + 1] ** 2)
        cosine, sine = carry[i] / length, upper[i + 1, i + 1] / length
        for k in range(np.uintp(i), last):
            a, b = carry[k], upper[i + 1, k + one]
            upper[i, k], carry[k] = cosine * a + sine * b, cosine * b - sine * a
        for k in range(2):
            a, b = solved[k, i], solved[k, i + 1]
            solved[k, i], solved[k, i + 1] = cosine * a + sine * b, cosine * b - sine * a


@inline
def _step(
    factor: Factor,
    count: int,
    solved: np.ndarray,
    step: np.ndarray,
    v: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
) -> int:
    """Move towards the optimum on the basis. Return the place that met its bound, or −1."""
    upper, rows, _ = factor
    along = norm = mean = 0.0
    for k in range(count):
        along, norm = along + solved[0, k] * solved[1, k], norm + solved[0, k] ** 2
    for k in range(count):
        solved[1, k] -= along / norm * solved[0, k]
    _solve_backward(upper, count, solved[1], step)
    for k in range(count):
        mean += step[k] / count  # which is 0 but for rounding
    length, blocking = 1.0, -1
    for k in range(count):
        step[k], row = step[k] - mean, rows[k]
        room = high[row] - v[row] if step[k] > 0 else v[row] - low[row]
        if room < length * abs(step[k]):
            length, blocking = room / abs(step[k]), k
    for k in range(count):
        row = rows[k]
        v[row] += step[k] * (np.inf if k == blocking else length)
        v[row] = min(max(v[row], low[row]), high[row])
        solved[1, k] *= 1 - length
    return blocking


@compile_loop
def optimise_basis(
    cache: RowCache,
    residual: np.ndarray,
    v: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    factor: Factor,
    count: int,
    accuracy: float,
    allowed: float,
) -> tuple[float, bool]:
    """Improve v and its residual in place, for at most about `allowed` multiply-adds.

    Return their number, and whether it has done all that rounding permits.
    """
    upper, rows, shift = factor
    size, work, offset, added = len(v), 0.0, 0.0, 0
    noise = 0.0  # that the steps have left in a typical residual
    entering = 4 + count // 100  # rows at a time; the worst violators crowd together
    solved = np.zeros((2, upper.shape[1]))  # U⁻ᵀ·1 and U⁻ᵀ·residual
    spare = np.zeros(upper.shape[1])
    before, excess = v.copy(), np.zeros(size)
    for k in range(count):
        solved[0, k] = 1.0
    _solve_forward(upper, count, solved[0])
    while True:
        for k in range(count):
            solved[1, k] = residual[rows[k]] - offset
        _solve_forward(upper, count, solved[1])
        while count > 1:
            place = _step(factor, count, solved, spare, v, low, high)
            if place < 0:
                break
            _leave(factor, count, place, solved, spare)
            count, work = count - 1, work + 1.5 * count * (count + 40)
        work += (count + 10) * (count + size)

        gain = 0.0
        for i in range(size):
            gain += (v[i] - before[i]) * (residual[i] - offset)
        for i in range(size):
            change = v[i] - before[i]
            if change != 0:
                noise += ROUNDOFF * abs(change) * np.sqrt(shift * cache.diagonal[i])
                slot = cached_row(cache, i)
                for k in range(size):
                    residual[k] -= change * cache.values[slot, k]
        for i in range(size):
            gain += (v[i] - before[i]) * (residual[i] - offset)
            before[i] = v[i]

        top, bottom, first = -np.inf, np.inf, 0
        for i in range(size):
            if v[i] < high[i] and residual[i] > top:
                top, first = residual[i], i
            bottom = min(bottom, residual[i] if v[i] > low[i] else np.inf)
        is_stuck = not gain > 0 and (added == 1 or (added > 1 and count > 1))
        if is_stuck or not top - bottom > max(accuracy, noise):
            return work, True
        if work > allowed or count + entering >= len(rows) < size:
            return work, False
        added = entering
        if count <= 1:  # at a vertex, only the worst pair is sure to move
            _enter(factor, 0, cache, first, solved[0], spare)
            count = added = 1
        offset = residual[rows[0]]
        for i in range(size):
            slope = residual[i] - offset
            excess[i] = max(slope if v[i] < high[i] else 0.0, -slope if v[i] > low[i] else 0.0)
        for k in range(count):
            excess[rows[k]] = 0.0
        for _ in range(added):
            worst = 0
            for i in range(size):
                worst = i if excess[i] > excess[worst] else worst
            if not excess[worst] > accuracy / 2:
                break
            _enter(factor, count, cache, worst, solved[0], spare)
            count, excess[worst], work = count + 1, 0.0, work + count * count / 2 + size
