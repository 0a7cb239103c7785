"""The best offset b, and the best scale of (w, b), for a given w.

The arguments `y`, `cost`, `power` and `tol` are those of the `Problem`.
"""

import numpy as np

from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers.products.compensated import ZERO, plus, value_of
from svm_consistency.solvers.products.vectors import compile_loop, inline


@compile_loop
def best_offset(y: np.ndarray, cost: np.ndarray, power: int, values: np.ndarray) -> float:
    """The b that minimises the loss of values + b: the midpoint, if a whole interval does."""
    low, high = np.inf, -np.inf
    for i in range(len(y)):
        kink = y[i] - values[i]  # the b at which the row has margin 1
        if not abs(kink) < np.inf:
            return np.nan
        low, high = min(low, kink if y[i] < 0 else np.inf), max(high, kink if y[i] > 0 else -np.inf)
    if power == 0 or not low < high:
        return (low + high) / 2
    if power == 1:
        return _weighted_quantile(y, cost, values, np.empty(len(y)), np.empty(len(y)))
    offset = min(max(0.0, low), high)
    for _ in range(200):  # Newton's method, kept inside a bracket
        moment = weight = 0.0
        for i in range(len(y)):
            kink = y[i] - values[i]
            active = cost[i] if y[i] * (kink - offset) > 0 else 0.0
            moment, weight = moment + active * kink, weight + active
        proposal = moment / weight
        if abs(proposal - offset) <= 1e-15 * (1 + abs(offset)):
            break
        low, high = (offset, high) if proposal > offset else (low, offset)
        offset = proposal if low < proposal < high else (low + high) / 2
    return offset


@inline
def _weighted_quantile(
    y: np.ndarray, cost: np.ndarray, values: np.ndarray, kinks: np.ndarray, signed: np.ndarray
) -> float:
    """The hinge loss is least where the negative rows' kinks below b outweigh the positive above.

    Quickselect finds that kink. The last two arrays are work space.
    """
    count, draw, first, is_flat = len(y), 1, np.nan, False
    for i in range(count):
        kinks[i], signed[i] = y[i] - values[i], y[i] * cost[i]
    # Summed from opposite ends, so that heavy rows without loss cannot swamp light ones.
    below = above = ZERO
    while count:
        draw = draw * 48271 % 2147483647
        pivot, rising, falling, ties = kinks[draw % count], below, above, ZERO
        for i in range(count):
            negative, positive = max(-signed[i], 0.0), max(signed[i], 0.0)
            rising = plus(rising, negative * (kinks[i] <= pivot))
            falling = plus(falling, positive * (kinks[i] > pivot))
            if kinks[i] == pivot:
                ties = plus(ties, positive)
        slope = value_of(rising) - value_of(falling)
        noise, side, kept = 8 * ROUNDOFF * min(rising[0], falling[0]), 1.0, 0
        if slope >= -noise:
            first, is_flat, side = pivot, slope <= noise, -1.0
            above = plus(plus(falling, ties[0]), ties[1])
        else:
            below = rising
        for i in range(count):
            kinks[kept], signed[kept] = kinks[i], signed[i]
            kept += side * kinks[i] > side * pivot
        count = kept
    last = np.inf if is_flat else first
    for i in range(len(y) * is_flat):
        last = min(last, y[i] - values[i] if y[i] - values[i] > first else np.inf)
    return (first + last) / 2


@inline
def loss(cost: np.ndarray, power: int, scale: float, margins: np.ndarray) -> float:
    """The soft machines' penalty for these margins times `scale`; 0 for the hard one."""
    total = ZERO
    for i in range(len(cost) if power else 0):
        slack = 1 - scale * margins[i]
        slack = 0.0 if slack < 0 else slack  # NaN stays
        total = plus(total, cost[i] * slack * (slack if power == 2 else 1.0))
    return value_of(total)


@inline
def best_scale(
    cost: np.ndarray, power: int, tol: float, margins: np.ndarray, norm_squared: float
) -> float:
    """A factor on (w, b) that lifts the margins just below 1, where that pays.

    It is infinite if the hard margin is not met by any factor.
    """
    if power == 0:
        smallest = np.inf
        for margin in margins:
            smallest = min(smallest, margin if margin > 0 else 0.0)
        return (1 + 1e-15) / smallest
    penalties = at_stake = 0.0
    reach = max(tol, 1e-3)  # beyond tol too, so that a refusal can say what would have passed
    for i in range(len(cost)):
        slack = max(1 - margins[i], 0.0)
        penalty = cost[i] * slack * (slack if power == 2 else 1.0)
        penalties, at_stake = penalties + penalty, at_stake + penalty * (slack < reach)
    if not at_stake > 0.05 * tol * (norm_squared + penalties):
        return 1.0
    low, high, increase = 1e-15, reach, 0.0
    while high > 1.5 * low:
        descent = 0.0
        for i in range(len(cost)):
            slack = max(1 - (1 + increase) * margins[i], 0.0)
            descent += cost[i] * margins[i] * (2 * slack if power == 2 else 1.0 * (slack > 0))
        if descent > 2 * (1 + increase) * norm_squared:
            low = max(low, increase)
        elif increase == 0:
            return 1.0
        else:
            high = increase
        increase = np.sqrt(low * high)
    return 1 + high + 1e-15


@compile_loop
def scaled_objective(
    cost: np.ndarray, power: int, tol: float, margins: np.ndarray, norm_squared: float
) -> float:
    """The primal value at the best scale."""
    own_cost, own_margins, count = np.empty(len(cost)), np.empty(len(cost)), 0
    for i in range(len(cost)):  # a soft margin is only scaled up, so rows beyond it have no say
        own_cost[count], own_margins[count] = cost[i], margins[i]
        count += (power == 0) | (not margins[i] >= 1)
    scale = best_scale(own_cost[:count], power, tol, own_margins[:count], norm_squared)
    return scale * scale * norm_squared + loss(own_cost[:count], power, scale, own_margins[:count])
