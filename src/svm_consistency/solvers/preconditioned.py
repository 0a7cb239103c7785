"""The 2-norm machine at high rank, where most rows are support vectors and blocks converge slowly.

Split the kernel matrix into a part of low rank and a rest. Each step holds the rest's contribution
fixed and solves for the other part exactly; Anderson's method extrapolates from the earlier steps.
"""

import numpy as np

from svm_consistency.solvers.evaluation import Evaluator
from svm_consistency.solvers.features import padded
from svm_consistency.solvers.least_squares import SquaredSlack
from svm_consistency.solvers.nystrom import extend_features
from svm_consistency.solvers.problem import Problem

MAX_STEPS = 150
MEMORY = 30  # earlier steps
LARGEST_FACTOR = 2**26  # entries: 512 MB


class Preconditioned:
    """Starts with a quick fit of low rank, which tells the rows that are likely to have slack."""

    def __init__(self, problem: Problem, evaluator: Evaluator, points: np.ndarray) -> None:
        self.problem, self.evaluator = problem, evaluator
        # Errors of random sign in the kernel values add up to about ‖v‖ of them in each sum.
        tolerated = 0.8 * problem.tol**0.5 / np.linalg.norm(problem.cost * problem.diagonal)
        is_single = evaluator.single_error(points) < tolerated
        self.points = points.astype(np.float32) if is_single else points
        is_moderate = tolerated > 1e-7 and 1e-10 < problem.diagonal.mean() < 1e10
        none = np.empty((problem.size, 0), np.float32 if is_moderate else np.float64)
        self.features, rest = extend_features(
            evaluator, self.points, problem.diagonal, none, _rank(problem, density=1.5)
        )
        model = SquaredSlack(self.features, problem.y, 1 / (1 / problem.cost + rest))
        self.primal, self.slack = model.minimise(
            np.zeros(self.features.rank + 1), np.ones(problem.size), accuracy=0.2
        )
        self.likely = np.flatnonzero(self.slack > -0.1 - 1.5 * np.sqrt(rest / problem.diagonal))
        if not 0 < len(self.likely) < 0.9 * problem.size:  # not worth the risk of a miss
            self.likely = np.arange(problem.size)
        self.rows = self.likely[:0]

    def approach(self, rows: np.ndarray, start: tuple[np.ndarray, ...] | None) -> np.ndarray:
        """Signed multipliers close to the optimum on these rows, for the caller to certify.

        `start` may hold earlier multipliers, their values and the offset.
        """
        problem, points = self.problem.part(rows), self.points[rows]
        y, ridge = problem.y, problem.ridge(problem.cost)
        if not np.array_equal(rows, self.rows):
            known, rank = self.features.matrix[rows, :-1], _rank(problem, density=6)
            features, rest = extend_features(self.evaluator, points, problem.diagonal, known, rank)
            # The rest acts like a ridge; allowing for that keeps the steps from overshooting.
            self.rows, self.model = (
                rows,
                SquaredSlack(features, y, 1 / (ridge + 2 * (rest + rest.mean()))),
            )
        model, features, stiffness = self.model, self.model.features, 1 / self.model.cost

        if start is None:
            v, values = np.zeros((2, problem.size))
            primal, slack = padded(self.primal, features.rank), self.slack[rows]
            targets = np.ones(problem.size)
        else:
            v, values = start[0][rows], start[1][rows]
            primal = np.append(features.combine(v)[:-1], start[2])
            slack = 1 + y * ((stiffness - ridge) * v - values - primal[-1])
            targets = slack + y * features.times(primal)
        is_far = np.zeros(problem.size, bool)
        history: list[np.ndarray] = []
        best, least, waited = (v, values), np.inf, 0
        for _ in range(MAX_STEPS):
            # Which rows have slack settles along with the rest, unless progress falters.
            if waited > 1:
                primal, slack = model.minimise(primal, slack)
            step, gain = model.newton_step(primal, slack)
            primal, slack = primal + step, slack - gain
            previous, v = v, y * slack * model.active / stiffness
            # Rows that are far beyond the margin are taken to stay there.
            is_far |= (v == 0) & (previous == 0) & (slack < -0.03 - 5 * least**0.5)
            moved = np.flatnonzero(v != previous)
            order = np.concatenate([moved, np.flatnonzero((v == previous) & ~is_far)])
            values[order] += self.evaluator.product(points[order], (v - previous)[moved])
            values[is_far] = 2 * y[is_far] - primal[-1]

            low_rank_values = targets - slack - y * primal[-1]
            next_targets = 1 + y * ((stiffness - ridge) * v - values) + low_rank_values
            decisions = values + primal[-1]
            residual = (v * ridge - y * np.maximum(1 - y * decisions, 0)) / np.sqrt(ridge)
            history = [*history[-MEMORY:], np.array([residual, v, decisions, next_targets])]
            _, guess, decisions, mixed_targets = _extrapolate(history)
            targets, slack = mixed_targets, slack + (mixed_targets - targets)

            gap = _gap(problem, guess, decisions)
            waited = 0 if gap < least else waited + 1
            if gap < least:
                best, least = (guess, decisions), gap
            if not gap > 0.6 * problem.tol or waited > 10:
                break
        return self._feasible(*best)

    def _feasible(self, v: np.ndarray, decisions: np.ndarray) -> np.ndarray:
        """Drop the multipliers of the wrong sign, and let the others make up for them."""
        model = self.model
        slack = 1 - model.y * decisions
        slack = np.where(slack > 0, model.y * v / model.cost, slack)
        slack = model.minimise(model.features.combine(v), slack, accuracy=1e-8)[1]
        return model.y * model.cost * np.maximum(slack, 0)


def _rank(problem: Problem, density: float) -> int:
    """Some density·√n, and more for a small ridge."""
    stiff = np.clip(np.mean(problem.cost * problem.diagonal) / 2, 0.1, 100) ** 0.25
    return int(min(density * stiff * problem.size**0.5, LARGEST_FACTOR / problem.size, 2500)) + 1


def _gap(problem: Problem, v: np.ndarray, decisions: np.ndarray) -> float:
    """The relative gap, once the rows beyond the margin have lost their multipliers."""
    wanted = problem.cost * np.maximum(1 - problem.y * decisions, 0)
    return float(np.sum(np.square(wanted - problem.y * v) / problem.cost) / np.abs(v).sum())


def _extrapolate(history: list[np.ndarray]) -> np.ndarray:
    """The affine combination of the entries whose first row, the residual, is shortest."""
    residuals = np.array([entry[0] for entry in history])
    gram = residuals @ residuals.T
    weights = np.linalg.solve(gram + np.diag(1e-10 * gram.diagonal() + 1e-300), np.ones(len(gram)))
    return np.tensordot(weights / weights.sum(), history, axes=1)
