"""The duality gap against the exact kernel, with every rounding error counted against us."""

import math

import numpy as np

from svm_consistency.kernels.rounding import ROUNDOFF, unmeasured
from svm_consistency.solvers.certificate.expansion import Bounded, Expansion
from svm_consistency.solvers.certificate.offset import best_offset, best_scale, loss
from svm_consistency.solvers.problem import ACCURATE, Problem
from svm_consistency.solvers.products.chunks import SUM_ERROR, chunked_sum
from svm_consistency.solvers.products.compensated import ZERO, plus, value_of
from svm_consistency.solvers.products.vectors import compile_loop
from svm_consistency.solvers.solution import Solution


def balanced(problem: Problem, alpha: np.ndarray) -> np.ndarray:
    """α inside its box and with Σyα = 0 to rounding, moving free multipliers if they suffice."""
    y, box = problem.y, problem.box(problem.cost)
    alpha = np.clip(alpha, 0, box)
    excess = chunked_sum(np.multiply, y, alpha)
    if excess == 0:
        return alpha
    free = np.flatnonzero((alpha > 0) & (alpha < box))
    room = np.minimum(alpha[free], box[free] - alpha[free])
    if room.sum() > 2 * abs(excess):
        alpha[free] -= y[free] * room * (excess / room.sum())
        return alpha
    if abs(excess) > 4 * ROUNDOFF * alpha.sum():
        heavier = y * excess > 0
        alpha[heavier] *= alpha[~heavier].sum() / alpha[heavier].sum()
    return alpha


@compile_loop
def dual_terms(
    y: np.ndarray, cost: np.ndarray, diagonal: np.ndarray, alpha: np.ndarray, norm_squared: float
) -> tuple[float, float, float]:
    """Bounds for an exactly feasible α′ ≤ α, given an upper one on ‖ΣαyΦ‖².

    They are Σα′ from below, and ‖Σα′yΦ‖² and Σα′²/cost from above. Shrinking the heavier class by
    the imbalance of α gives such an α′.
    """
    total = imbalance = squares = ZERO
    length = 0.0
    for i in range(len(y)):
        total, imbalance = plus(total, alpha[i]), plus(imbalance, y[i] * alpha[i])
        squares = plus(squares, alpha[i] / cost[i] * alpha[i])
        length += alpha[i] * np.sqrt(diagonal[i])
    if total[0] == 0:
        return 0.0, 0.0, 0.0
    shrink = 2 * (abs(value_of(imbalance)) / total[0] + 2 * SUM_ERROR)
    moved = np.sqrt(norm_squared) + shrink * length
    return value_of(total) * (1 - shrink), moved * moved, value_of(squares)


@compile_loop
def primal_terms(
    y: np.ndarray,
    cost: np.ndarray,
    power: int,
    tol: float,
    values: np.ndarray,
    errors: np.ndarray,
    norm_squared: float,
) -> tuple[float, float, float, float]:
    """The best offset and scale for w, and then its loss: as computed, and from above."""
    worst, margins = np.empty(len(y)), np.empty(len(y))
    for i in range(len(y)):
        worst[i] = values[i] - y[i] * (errors[i] + 4 * ROUNDOFF * abs(values[i]))
    offset = best_offset(y, cost, power, worst)
    for i in range(len(y)):
        margin = y[i] * (worst[i] + offset)
        margins[i] = margin - 4 * ROUNDOFF * (abs(offset) + abs(margin))
    scale = best_scale(cost, power, tol, margins, norm_squared)
    upper = loss(cost, power, scale, margins)
    for i in range(len(y)):
        margins[i] = y[i] * (values[i] + offset)
    return offset, scale, loss(cost, power, scale, margins), upper


def dual_bound(problem: Problem, alpha: np.ndarray, norm: Bounded) -> float:
    """A lower bound on the optimum, from α and the squared norm of ΣαyΦ."""
    total, quadratic, ridge = dual_terms(
        problem.y, problem.cost, problem.diagonal, alpha, norm.upper
    )
    return 2 * total - (quadratic + (ridge if problem.power == 2 else 0)) * (1 + SUM_ERROR)


def margin_bound(problem: Problem, alpha: np.ndarray, norm: Bounded) -> float:
    """An upper bound on the margin of any separating function: half the classes' distance."""
    total, quadratic, _ = dual_terms(problem.y, problem.cost, problem.diagonal, alpha, norm.upper)
    return quadratic**0.5 / total if total > 0 else np.inf


def certify(
    problem: Problem, w: Expansion, alpha: np.ndarray, dual_norm: Bounded, method: str
) -> Solution:
    """Give w the best offset and scale, and bound the gap between that function and α."""
    norm = w.norm_squared
    offset, scale, penalty, most = primal_terms(
        problem.y, problem.cost, problem.power, problem.tol, w.values, w.errors, norm.upper
    )
    upper = (scale * scale * norm.upper + most) * (1 + SUM_ERROR)
    objective = scale * scale * max(norm.value, 0) + penalty
    difference = upper - dual_bound(problem, alpha, dual_norm)
    if min(norm.value + 1e3 * norm.error, dual_norm.value + 1e3 * dual_norm.error) < 0:
        raise ValueError(f"{problem.kernel!r} is not positive semi-definite on these points")
    is_sound = 0 < objective < np.inf and not math.isnan(difference)
    is_whole = len(w.centres) == problem.size and (w.centres == np.arange(problem.size)).all()
    return Solution(
        kernel=unmeasured(problem.kernel),
        centres=problem.X if is_whole else problem.X.take(w.centres, axis=0),
        coefficients=np.asarray(scale * w.weights).view(float),
        intercept=scale * offset,
        norm=scale * math.sqrt(max(norm.value, 0)),
        objective=objective,
        alpha=alpha,
        duality_gap=max(difference, 0) / objective if is_sound else np.inf,
        method=method,
        evaluation=w.evaluator.role,
    )


def rounding_floor(problem: Problem, alpha: np.ndarray) -> float:
    """The relative allowance for multipliers of this size under the best float64 evaluator."""
    net = problem.net(problem.y * alpha)
    length = chunked_sum(lambda v, k: np.abs(v) * np.sqrt(k), net, problem.diagonal)
    return float(ACCURATE * problem.inaccuracy * length / (2 * alpha.sum() + 1e-300) * length)
