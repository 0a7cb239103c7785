"""The soft machines for the Gaussian kernel in two dimensions, on `separable` features."""

import functools

import numpy as np

from svm_consistency.solvers.certificate import Record, balanced, expand
from svm_consistency.solvers.features import padded
from svm_consistency.solvers.grid import GaussianOnGrid
from svm_consistency.solvers.interior import factoring_seconds
from svm_consistency.solvers.least_squares import SquaredSlack
from svm_consistency.solvers.separable import Plane, Separable
from svm_consistency.solvers.smoothing import RoundedHinge

LARGEST_RANK = 3500


class PlaneMethod:
    """Its cost is known in advance, and hardly depends on c."""

    def __init__(self, record: Record, evaluator: GaussianOnGrid) -> None:
        self.record, self.evaluator, problem = record, evaluator, record.problem
        self.plane = Plane(problem.X, evaluator.sigma)
        # What the features leave of k(x, x), times ‖α‖, is about how far the values are off.
        # The 1-norm gap is linear in that, and the 2-norm gap quadratic.
        harmless = 10 * problem.tol if problem.power == 1 else 0.3 * problem.tol**0.5
        self.residual = min(harmless / np.linalg.norm(problem.cost), 1e-4)
        rank, steps = self.plane.rank(self.residual), 15 if problem.power == 1 else 6
        self.seconds = steps * (2 * factoring_seconds(rank) + problem.size * (1e-7 + 5e-10 * rank))
        if rank > LARGEST_RANK:
            self.seconds = np.inf

    def run(self) -> None:
        """Submit a candidate, and one on more features if that fails."""
        problem = self.record.problem
        box = problem.box(problem.cost)
        hinge = RoundedHinge(problem.y, box)
        primal, slack = np.zeros(1), np.ones(problem.size)
        for residual in (self.residual, self.residual / 50):
            self.plane.evaluate(self.plane.rank(residual))
            on = functools.lru_cache(1)(functools.partial(Separable, self.plane))
            if problem.power == 1:
                def features_for(gap):
                    rank = self.plane.rank(max(RF * gap / box.mean(), residual))
                    return on(max(rank, len(hinge.primal) - 1))
                alpha = hinge.minimise(features_for, problem.tol / 3)
            else:
                for rank in self.plane.rank(residual**0.5), self.plane.rank(residual):
                    if rank >= len(primal):
                        newton = SquaredSlack(on(rank), problem.y, problem.cost)
                        primal, slack = newton.minimise(padded(primal, rank), slack)
                alpha = problem.cost * np.maximum(slack, 0)
            alpha = balanced(problem.y, alpha, box)
            weights = problem.net(problem.y * alpha)
            rows = np.flatnonzero(weights)
            w = expand(self.evaluator, problem.X, rows, weights[rows])
            self.record.submit(w, alpha, w.norm_squared())
            if self.record.is_certified or self.plane.rank(residual / 50) > LARGEST_RANK:
                break
RF=.3
