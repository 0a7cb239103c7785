"""The soft machines for the Gaussian kernel in two dimensions, by Newton's method on features."""

import contextlib
import math
from functools import cached_property

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.method import Method
from svm_consistency.solvers.optimisers.features import padded
from svm_consistency.solvers.optimisers.smoothed_hinge import minimise_hinge
from svm_consistency.solvers.optimisers.squared_hinge import SquaredHinge
from svm_consistency.solvers.plane.features import Eigenfunctions, Separable
from svm_consistency.solvers.products.evaluator import Evaluator
from svm_consistency.solvers.products.table import evaluator_for, listed


class Plane(Method):
    """It has one turn, whose cost is known in advance and hardly depends on c."""

    name = "plane"
    has_run = False

    def suits(self) -> bool:
        is_open = not (self.has_run or self.record.is_beyond_float64)
        return is_open and self.problem.size >= costs.PLANE_ROWS and self.evaluator is not None

    def cost(self) -> float:
        problem, is_first = self.problem, self.record.is_first_round
        if self.evaluator is None or (is_first and not self._has_many_support_vectors()):
            return np.inf
        rank = self.functions.rank(self.residual)
        table = self.functions.counts(rank).sum() * problem.size
        if rank > costs.LARGEST_PLANE_RANK or table > costs.LARGEST_PLANE_TABLE:
            return np.inf
        seconds = costs.plane(problem.size, rank, problem.power)
        seconds += self.evaluator.sums_seconds(problem.size, problem.size // 2)
        if is_first:
            return (seconds - costs.SHORTEST_TURN) / costs.PLANE_FIRST_SHARE
        return seconds / costs.PLANE_LATER_SHARE

    def run(self, budget: float) -> None:
        assert self.evaluator is not None
        self.has_run = True
        self.functions.evaluate(self.functions.rank(self.residual))
        with contextlib.suppress(np.linalg.LinAlgError):
            alpha = self._one_norm() if self.problem.power == 1 else self._two_norm()
            self.record.submit_multipliers(self.evaluator, self.problem.X, alpha)

    @cached_property
    def evaluator(self) -> Evaluator | None:
        """The quickest one whose rounding leaves room for a proof, if the problem has a grid."""
        problem, grid = self.problem, listed("grid", self.problem.kernel)
        if problem.power and grid and grid.suits(problem.kernel, problem.X):
            for role in "grid", "plain":
                evaluator = evaluator_for(role, problem.kernel, problem.X)
                allowance = evaluator.rounding(problem.X[:1])[0] ** 2 * problem.cost.sum()
                if 2 * problem.power * allowance < problem.tol:
                    return evaluator
        return None

    @cached_property
    def functions(self) -> Eigenfunctions:
        return Eigenfunctions(self.problem.X, self.problem.kernel.get_params()["sigma"])

    @cached_property
    def residual(self) -> float:
        """The share of k(x, x) that the features may miss.

        It moves the values by about ‖α‖ times as much. The 1-norm gap is linear in that error,
        and the 2-norm gap is quadratic.
        """
        problem = self.problem
        harmless = 10 * problem.tol if problem.power == 1 else 0.3 * problem.tol**0.5
        return min(harmless / float(np.linalg.norm(problem.cost)), 1e-4)

    def _has_many_support_vectors(self) -> bool:
        """Judged by how often neighbours' labels differ. With few, other methods are quicker."""
        problem = self.problem
        if problem.power == 2:
            return True
        if 2 * problem.minority < costs.NOISY_LABELS * problem.size:
            return False
        some = slice(None, None, problem.size // 3000 + 1)
        y = problem.y[some]
        strips = np.arange(len(y)) // math.isqrt(len(y))  # the rows are sorted by x₁
        differs = np.diff(y[np.lexsort((problem.X[some, 1], strips))]) != 0
        return bool(differs.mean() > costs.NOISY_LABELS)

    def _one_norm(self) -> np.ndarray:
        problem, features = self.problem, Separable(self.functions, 1, is_approximate=True)
        box = problem.box(problem.cost)
        typical = box.mean()

        def features_for(gap: float) -> Separable:
            nonlocal features
            rank = self.functions.rank(max(0.03 * gap / typical, self.residual))
            if rank > features.rank:
                features = Separable(self.functions, rank, is_approximate=True)
            return features

        return minimise_hinge(features_for, problem.y, box, 0.7 * problem.tol)

    def _two_norm(self) -> np.ndarray:
        problem, primal, slack = self.problem, np.zeros(1), np.ones(self.problem.size)
        for rank in map(self.functions.rank, (self.residual**0.5, self.residual)):
            if rank >= len(primal):
                newton = SquaredHinge(Separable(self.functions, rank), problem.y, problem.cost)
                primal, slack = newton.minimise(padded(primal, rank), slack)
        return problem.cost * np.maximum(slack, 0)
