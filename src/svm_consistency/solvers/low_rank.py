"""The method for kernel matrices of low rank, in time and memory linear in the number of rows.

w is sought in the span of a few pivots, and more are taken if the certificate asks for them.
"""

from dataclasses import replace

import numpy as np

from svm_consistency.solvers.aggregation import SMALL, solve_on_basis
from svm_consistency.solvers.certificate import SUM_ERROR, Bounded, Record, balanced, expand
from svm_consistency.solvers.evaluation import Evaluator, roundoff
from svm_consistency.solvers.pivots import Basis, find_basis
from svm_consistency.solvers.problem import Problem

CHEAP_RANK = 24  # below it, spare pivots cost less than the risk of a second attempt


def _block_size(evaluator: Evaluator) -> int:
    """Terms in a block of the certificate. Long blocks need more kernel values and fewer pivots."""
    return 400 if evaluator.seconds < 1e-8 else 80


def solve_low_rank(record: Record, evaluator: Evaluator, limit: int) -> bool:
    """Try to certify a fit on at most `limit` pivots. Return whether that many sufficed."""
    problem = record.problem
    points = evaluator.lift(problem.X)
    some = slice(None, None, problem.size // 100 + 1)
    noise = evaluator.rounding(points[some]) ** 2 / (problem.diagonal[some] + 1e-300)
    floor = max(float(np.median(noise)) / 2, 8 * roundoff(evaluator.dtype))
    threshold = floor if problem.size <= SMALL else max(_first_threshold(problem, evaluator), floor)
    for _ in range(4):
        found = find_basis(evaluator, points, problem.diagonal, threshold, limit)
        if found is None:
            return False
        basis = found
        if basis.rank < CHEAP_RANK and threshold > 1e-11 > floor:
            threshold = 1e-11
            basis = find_basis(evaluator, points, problem.diagonal, threshold, limit) or basis
        truncation = _solve_on(record, basis, points)
        if record.is_certified or threshold <= floor or not truncation > problem.tol / 10:
            break
        if problem.power and record.floor * roundoff(evaluator.dtype) > problem.tol * roundoff(
            float
        ):
            break
        threshold = max(threshold * min(0.01 * problem.tol / truncation, 0.01), floor)
    # The rounds stop on an estimate of the gap. A near miss that rounding does not explain means
    # that the estimate was too hopeful.
    if problem.tol < record.gap < 1000 * problem.tol and record.floor < problem.tol / 100:
        _solve_on(record, basis, points, aim=0.01)
    return True


def _first_threshold(problem: Problem, evaluator: Evaluator) -> float:
    """A relative residual whose share of the gap is small even if every multiplier is large."""
    if problem.power == 0:
        return 1e-11
    weight = float(problem.cost @ problem.diagonal + 1e-300)
    return min(1e-6, 4 * _block_size(evaluator) * problem.tol / weight)


def _solve_on(record: Record, basis: Basis, points: np.ndarray, aim: float = 1.0) -> float:
    """Submit the optimum on this basis, sought to `aim` times the tolerance.

    Return the part of its gap that more pivots could cure.
    """
    problem = record.problem
    coordinates, alpha = solve_on_basis(replace(problem, tol=aim * problem.tol), basis, points)
    used = basis.leading(len(coordinates))
    w = expand(basis.evaluator, points, used.rows, used.weights(coordinates))
    target = np.pad(w.weights, (0, basis.rank - used.rank))
    alpha = balanced(problem.y, alpha, problem.box(problem.cost))
    rows, weights = problem.terms(problem.y * alpha)
    # With g = ΣαyΦ, ‖g‖² = 2⟨w, g⟩ − ‖w‖² + ‖g − w‖², and only the last term is costly.
    cross, own = w.inner(rows, weights), w.norm_squared()
    known = 2 * cross.value - own.value
    error = 2 * cross.error + own.error + SUM_ERROR * own.upper
    block = max(_block_size(basis.evaluator), 3 * basis.rank)
    for length in (block, max(5 * block, int(1 / (len(rows) * basis.evaluator.seconds + 1e-9)))):
        computed, bound = np.square(basis.distance(points[rows], weights, target, length))
        norm = Bounded(known + computed, error + bound * (1 + SUM_ERROR) - computed)
        solution = record.submit(w, alpha, norm)
        # Longer blocks cancel more residuals and need fewer substitutes, which carry rounding.
        # A second or so spent on them is cheap against a higher rank or long doubles.
        allowed = problem.tol * solution.objective
        is_near = solution.duality_gap < 5 * problem.tol and basis.rank >= 100
        is_rounding = bound - computed > allowed / 2 and record.floor < problem.tol
        if record.is_certified or length > len(rows) or not (is_near or is_rounding):
            break
    if bound > 10 * computed and bound > problem.tol * solution.objective:
        return 0.0
    return min(solution.duality_gap, 1.0)
