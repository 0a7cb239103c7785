"""The soft machines for the Gaussian kernel in two dimensions, on `separable` features."""

import contextlib
import math
from typing import Self

import numpy as np

from svm_consistency.kernels import Gaussian
from svm_consistency.solvers.certificate import Record
from svm_consistency.solvers.evaluation import Evaluator
from svm_consistency.solvers.features import padded
from svm_consistency.solvers.grid import GaussianOnGrid
from svm_consistency.solvers.interior import factoring_seconds
from svm_consistency.solvers.least_squares import SquaredSlack
from svm_consistency.solvers.problem import Problem
from svm_consistency.solvers.separable import Plane, Separable
from svm_consistency.solvers.shortcuts import GaussianByDifferences
from svm_consistency.solvers.smoothing import PrimalHinge

FEWEST_ROWS = 1500
LARGEST_RANK = 3500
LARGEST_TABLE = 2**27  # values of the axes' functions: 1 GB


class PlaneMethod:
    """Its cost, `seconds`, is known in advance and hardly depends on c."""

    def __init__(self, record: Record, evaluator: Evaluator, plane: Plane) -> None:
        self.record, self.evaluator, self.plane = record, evaluator, plane
        self.problem = problem = record.problem
        # What the features leave of k(x, x), times ‖α‖, is about how far the values are off.
        # The 1-norm gap is linear in that, and the 2-norm gap quadratic.
        harmless = 10 * problem.tol if problem.power == 1 else 0.3 * problem.tol**0.5
        self.residual = min(harmless / float(np.linalg.norm(problem.cost)), 1e-4)
        rank, steps = plane.rank(self.residual), 15 if problem.power == 1 else 6
        self.seconds = steps * (factoring_seconds(rank) + problem.size * (1e-7 + 4e-10 * rank))
        self.seconds += evaluator.sums_seconds(problem.size, problem.size // 2)
        self.is_promising = _is_promising(problem)

    @classmethod
    def suiting(cls, record: Record) -> Self | None:
        """The method for a problem that is within its limits."""
        problem, kernel = record.problem, record.problem.kernel
        if type(kernel) is not Gaussian or not problem.power or problem.size < FEWEST_ROWS:
            return None
        if not GaussianOnGrid.suits(kernel, problem.X):
            return None
        if problem.size < 8000 and not _is_promising(problem):  # not worth the preparation
            return None
        for evaluator in GaussianOnGrid(kernel, problem.X), GaussianByDifferences(kernel, 2):
            allowance = evaluator.rounding(problem.X[:1])[0] ** 2 * problem.cost.sum()
            if 2 * problem.power * allowance < problem.tol:
                method = cls(record, evaluator, Plane(problem.X, kernel.sigma))
                return method if method._fits(method.residual) else None
        return None

    def run(self) -> None:
        """Submit a candidate, and one on more features if that fails."""
        problem = self.problem
        self.hinge = PrimalHinge(problem.y, problem.box(problem.cost))
        self.primal, self.slack = np.zeros(1), np.ones(problem.size)
        minimise = self._one_norm if problem.power == 1 else self._two_norm
        with contextlib.suppress(np.linalg.LinAlgError):
            for residual in self.residual, self.residual / 50:
                if not self.record.is_certified and self._fits(residual):
                    self.plane.evaluate(self.plane.rank(residual))
                    self.record.submit_multipliers(self.evaluator, problem.X, minimise(residual))

    def _fits(self, residual: float) -> bool:
        rank = self.plane.rank(residual)
        return (
            rank <= LARGEST_RANK
            and self.plane.counts(rank).sum() * self.problem.size <= LARGEST_TABLE
        )

    def _one_norm(self, residual: float) -> np.ndarray:
        features = Separable(self.plane, max(len(self.hinge.primal) - 1, 1), is_rough=True)
        typical = self.problem.cost.mean() / 2

        def features_for(gap: float) -> Separable:
            nonlocal features
            if (rank := self.plane.rank(max(0.03 * gap / typical, residual))) > features.rank:
                features = Separable(self.plane, rank, is_rough=True)
            return features

        return self.hinge.minimise(features_for, 0.7 * self.problem.tol)

    def _two_norm(self, residual: float) -> np.ndarray:
        problem = self.problem
        for rank in self.plane.rank(residual**0.5), self.plane.rank(residual):
            if rank >= len(self.primal):
                newton = SquaredSlack(Separable(self.plane, rank), problem.y, problem.cost)
                self.primal, self.slack = newton.minimise(padded(self.primal, rank), self.slack)
        return problem.cost * np.maximum(self.slack, 0)


def _is_promising(problem: Problem) -> bool:
    """Whether there will be many support vectors, judged by how often neighbours' labels differ.

    With few, the 1-norm machine takes more steps here, and less time by the other methods.
    """
    if problem.power == 2:
        return True
    some = slice(None, None, problem.size // 3000 + 1)
    y = problem.y[some]
    strips = np.arange(len(y)) // math.isqrt(len(y))  # the rows are sorted by x₁
    return bool(np.mean(np.diff(y[np.lexsort((problem.X[some, 1], strips))]) != 0) > 0.12)
