"""The 2-norm machine at high rank, where most rows are support vectors and blocks converge slowly.

Split the kernel matrix into a part of low rank and a rest. Each step holds the rest's contribution
fixed and solves for the other part exactly; Anderson's method extrapolates from the earlier steps.
"""

import numpy as np

from svm_consistency.solvers.evaluation import Evaluator
from svm_consistency.solvers.features import Stored
from svm_consistency.solvers.interior import cholesky
from svm_consistency.solvers.least_squares import SquaredSlack
from svm_consistency.solvers.pivots import Basis, spread
from svm_consistency.solvers.problem import Problem

MAX_STEPS = 150
MEMORY = 30  # earlier steps
LARGEST_FACTOR = 2**26  # entries: 512 MB


def likely_support(problem: Problem, evaluator: Evaluator, points: np.ndarray) -> np.ndarray:
    """The rows that a quick fit of lower rank does not put far beyond the margin."""
    if problem.size > 10_000:
        features, rest = _split_kernel(problem, evaluator, points, density=1.5)
        model = SquaredSlack(features, problem.y, 1 / (1 / problem.cost + rest))
        slack = model.minimise(np.zeros(features.rank + 1), np.ones(problem.size))[1]
        is_near = slack > -0.1 - 1.5 * np.sqrt(rest / problem.diagonal)
        if 0 < is_near.mean() < 0.8:  # a smaller saving is not worth the risk of a miss
            return np.flatnonzero(is_near)
    return np.arange(problem.size)


def _tolerated_error(problem: Problem) -> float:
    """In a kernel value. Errors of random sign add up to about ‖v‖ of them in each sum."""
    return float(0.8 * problem.tol**0.5 / np.linalg.norm(problem.cost * problem.diagonal))


def _split_kernel(
    problem: Problem, evaluator: Evaluator, points: np.ndarray, density: float
) -> tuple[Stored, np.ndarray]:
    """Features on some density·√n rows, more for a small ridge, and the diagonal that they miss."""
    stiff = np.clip(np.mean(problem.cost * problem.diagonal) / 2, 0.1, 100) ** 0.25
    rank = min(density * stiff * problem.size**0.5, LARGEST_FACTOR / problem.size, 2500)
    rows = spread(np.arange(problem.size), int(rank) + 1)
    is_moderate = _tolerated_error(problem) > 1e-7 and 1e-10 < problem.diagonal.mean() < 1e10
    matrix = evaluator.square_matrix(points[rows])
    factor = np.tril(cholesky(matrix, (1e-6 if is_moderate else 1e-11) * matrix.diagonal()))
    basis = Basis(evaluator, rows, points[rows], np.ascontiguousarray(factor))
    features = Stored.from_basis(basis, points, np.float32 if is_moderate else np.float64)
    coordinates = features.matrix[:, :-1]
    return features, np.maximum(
        problem.diagonal - np.einsum("ij,ij->i", coordinates, coordinates), 0
    )


def approach_two_norm(problem: Problem, evaluator: Evaluator, points: np.ndarray) -> np.ndarray:
    """Signed multipliers close to the optimum. The caller certifies them, or goes on from there."""
    y, ridge, rough = problem.y, problem.ridge(problem.cost), points
    if evaluator.single_error(points) < _tolerated_error(problem):
        rough = points.astype(np.float32)
    features, rest = _split_kernel(problem, evaluator, points, density=6)
    # The rest acts like a ridge; allowing for that keeps the steps from overshooting.
    stiffness = ridge + 3 * (rest + rest.mean())
    model = SquaredSlack(features, y, 1 / stiffness)

    v, values, guess = np.zeros((3, problem.size))
    primal, targets, slack = np.zeros(features.rank + 1), *np.ones((2, problem.size))
    history: list[np.ndarray] = []
    best, least, waited = v, np.inf, 0
    for _ in range(MAX_STEPS):
        primal, slack = model.minimise(primal, slack)
        previous, v = v, y * np.maximum(slack, 0) / stiffness
        order = np.argsort(v == previous, kind="stable")
        moved = order[: np.count_nonzero(v != previous)]
        values[order] += evaluator.product(rough[order], (v - previous)[moved])

        low_rank_values = targets - slack - y * primal[-1]
        next_targets = 1 + y * ((stiffness - ridge) * v - values) + low_rank_values
        change = (v - guess) * np.sqrt(stiffness)
        history = [*history[-MEMORY:], np.array([change, v, values + primal[-1], next_targets])]
        _, guess, decisions, mixed_targets = _extrapolate(history)
        targets, slack = mixed_targets, slack + (mixed_targets - targets)

        candidate = np.where((v != 0) & (y * guess > 0), guess, 0)
        gap = _gap(problem, candidate, decisions)
        waited = 0 if gap < least else waited + 1
        if gap < least:
            best, least = candidate, gap
        if not gap > problem.tol / 3 or waited > 10:
            break
    return best


def _gap(problem: Problem, v: np.ndarray, decisions: np.ndarray) -> float:
    alpha, slack = np.abs(v), 1 - problem.y * decisions
    wanted = problem.cost * np.maximum(slack, 0)
    gap = np.square(wanted - alpha) / problem.cost + 2 * alpha * np.maximum(-slack, 0)
    return float(gap.sum() / alpha.sum())


def _extrapolate(history: list[np.ndarray]) -> np.ndarray:
    """The affine combination of the entries whose first row, the step's change, is shortest."""
    changes = np.array([entry[0] for entry in history])
    gram = changes @ changes.T
    weights = np.linalg.solve(gram + np.diag(1e-10 * gram.diagonal() + 1e-300), np.ones(len(gram)))
    return np.tensordot(weights / weights.sum(), history, axes=1)
