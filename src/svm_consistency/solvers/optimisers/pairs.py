"""Sequential minimal optimisation, in the precision of a block's cached rows."""

import numpy as np

from svm_consistency.solvers.products.submatrix import RowCache, cached_row
from svm_consistency.solvers.products.vectors import (
    Lanes,
    compile_loop,
    filled,
    if_above,
    inline,
    lane_max,
    load,
    store,
    width,
)

OVERSHOOT = 0.6  # of a step between two rows that are alike; anything below 1 raises the dual


@inline
def _larger(a: Lanes, b: Lanes) -> Lanes:
    return if_above(a, b, a, b)


@inline
def _place_of_largest(values: Lanes, places: Lanes) -> int:
    return int(lane_max(if_above(lane_max(values), values, 0.0, places)))


@compile_loop
def optimise_pairs(
    cache: RowCache,
    residual: np.ndarray,
    v: np.ndarray,
    low: np.ndarray,
    high: np.ndarray,
    accuracy: float,
    steps: int,
) -> int:
    """Improve v and its residual in place, and return the number of steps taken.

    Each step raises the coefficient with the largest residual and lowers the partner that
    promises the largest gain (Fan, Chen and Lin). As in successive over-relaxation, it goes past
    the pair's optimum, which saves about a quarter of the steps.
    """
    matrix, size, top, bottom = cache.values, len(v), -np.inf, np.inf
    lanes, length, precision = width(matrix), matrix.shape[1], np.finfo(matrix.dtype)
    space = np.zeros((5, length), matrix.dtype)
    slope, diagonal, counting = space[0], space[1], space[2]
    cannot_rise, cannot_fall = space[3], space[4]
    for k in range(length):
        cannot_rise[k] = 0.0 if k < size and v[k] < high[k] else np.inf
        cannot_fall[k] = 0.0 if k < size and v[k] > low[k] else np.inf
        counting[k] = k
    for k in range(size):
        top = max(top, residual[k] - cannot_rise[k])
        bottom = min(bottom, residual[k] + cannot_fall[k])
    # Measured from the offset, the residuals that matter are small, and keep their digits.
    offset = (top + bottom) / 2 if top - bottom > -np.inf else 0.0
    for k in range(size):
        slope[k], diagonal[k] = residual[k] - offset, cache.diagonal[k] - cache.shift

    first = second = cached_row(cache, 0)  # the first pass takes 0 times this row
    move, step, last = 0.0, 0, (0, 0)
    while True:
        best, where, places = filled(matrix, -np.inf), filled(matrix, 0.0), load(counting, (0,))
        for k in range(0, length, lanes):
            change = load(matrix, (first, k)) - load(matrix, (second, k))
            value = load(slope, (k,)) - change * move
            store(slope, (k,), value)
            value = value - load(cannot_rise, (k,))
            best, where = _larger(value, best), if_above(value, best, places, where)
            places = places + lanes
        i = _place_of_largest(best, where)
        first, top, own = cached_row(cache, i), slope[i] - cannot_rise[i], diagonal[i]
        # The curvature along a pair is taken as positive, and as at least its rounding error.
        least = 8 * precision.eps * abs(own) + 2e-15 * cache.shift + 1e8 * precision.tiny
        best, where, places = filled(matrix, 0.0), filled(matrix, 0.0), load(counting, (0,))
        worst = filled(matrix, 0.0)
        for k in range(0, length, lanes):
            violation = _larger(top - load(slope, (k,)) - load(cannot_fall, (k,)), 0.0)
            curvature = load(diagonal, (k,)) + own - load(matrix, (first, k)) * 2.0
            gain = violation * violation / _larger(curvature, least)
            best, where = _larger(gain, best), if_above(gain, best, places, where)
            worst, places = _larger(violation, worst), places + lanes
        if not (lane_max(worst) > accuracy and lane_max(best) > 0) or step == steps:
            break
        j, step = _place_of_largest(best, where), step + 1
        second, room_i, room_j = cached_row(cache, j), high[i] - v[i], v[j] - low[j]
        along = np.float64(own) + diagonal[j] - 2.0 * matrix[first, j]
        cosine = 1 - along / (cache.diagonal[i] + cache.diagonal[j])
        # Two rows that only take turns would never settle.
        is_relaxed, last = 0 < cosine <= 1 and (j, i) != last, (i, j)
        factor = 1 + OVERSHOOT * np.sqrt(cosine) if is_relaxed else 1.0
        move = min(factor * (top - slope[j]) / max(along, least - along), min(room_i, room_j))
        v[i] = high[i] if move == room_i else min(v[i] + move, high[i])
        v[j] = low[j] if move == room_j else max(v[j] - move, low[j])
        for k in (i, j):
            cannot_rise[k] = 0.0 if v[k] < high[k] else np.inf
            cannot_fall[k] = 0.0 if v[k] > low[k] else np.inf
    for k in range(size):
        residual[k] = slope[k] + offset
    return step
