"""Some labelled rows of a training set, fitted at one cost after another."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import issparse

from svm_consistency.kernels import Kernel
from svm_consistency.solvers import costs
from svm_consistency.solvers.certificate.record import Start
from svm_consistency.solvers.errors import NotSeparableError, PrecisionError
from svm_consistency.solvers.fitting import solution_of
from svm_consistency.solvers.problem import Merged, merge_rows, pose_merged
from svm_consistency.solvers.products.sparse import dense
from svm_consistency.solvers.products.threads import own_threads
from svm_consistency.solvers.solution import Solution
from svm_consistency.solvers.strategy import search
from svm_consistency.solvers.training_set import TrainingSet


class Fit(NamedTuple):
    """A certified fit on some rows of a training set."""

    solution: Solution  #: its kernel and centres are in row numbers, if the fit's were
    centres: np.ndarray  #: as rows of the training set


class Subset:
    """A pair of classes or a fold, with labels ±1. Each fit starts from the one before."""

    def __init__(
        self, training: TrainingSet, rows: np.ndarray, y: np.ndarray, weights: np.ndarray
    ) -> None:
        self.training, self.rows, self.y, self.weights = training, rows, y, weights
        self.paths: dict[bool, _Path] = {}  #: by whether the points are row numbers

    def solve(self, machine: str, c_n: float | None, tol: float) -> Fit:
        """As `solvers.solve`."""
        training = self.training
        if training.numbered is not None:
            try:
                return self._solve(True, machine, c_n, tol)
            except PrecisionError, NotSeparableError:
                # The points themselves allow sharper bounds and extended precision.
                is_large = len(self.rows) * training.X.shape[1] > costs.LARGEST_DENSE
                if training.kernel is None or (is_large and issparse(training.X)):
                    raise
        return self._solve(False, machine, c_n, tol)

    def _solve(self, is_numbered: bool, machine: str, c_n: float | None, tol: float) -> Fit:
        training, rows = self.training, self.rows
        with own_threads():
            if is_numbered not in self.paths:
                if is_numbered:
                    X = training.numbers[rows, None].astype(float)
                else:
                    is_all = np.array_equal(rows, np.arange(training.X.shape[0]))
                    X = dense(training.X if is_all else training.X[rows])
                kernel = training.numbered if is_numbered else training.kernel
                self.paths[is_numbered] = _Path(kernel, merge_rows(X, self.y, self.weights))
            solution, centres = self.paths[is_numbered].solve(machine, c_n, tol)
        return Fit(solution, rows[centres])


class _Path:
    """Fits of one kernel on the same rows."""

    def __init__(self, kernel: Kernel | None, rows: Merged) -> None:
        self.kernel, self.rows = kernel, rows
        self.last: tuple[Start, np.ndarray] | None = None  #: an optimum, and its rows' costs

    def solve(self, machine: str, c_n: float | None, tol: float) -> tuple[Solution, np.ndarray]:
        """The solution, and its centres as the caller's rows."""
        problem, merge = pose_merged(self.kernel, self.rows, machine, c_n, tol), self.rows.merge
        record = search(problem, _start(*self.last, problem.cost) if self.last else None)
        self.last = record.optimum(), problem.cost
        return solution_of(record, merge), merge.origins(record.centres)


def _start(optimum: Start, cost: np.ndarray, new_cost: np.ndarray) -> Start:
    """For other costs. If most multipliers were at their bound, they are likely to follow it."""
    loads, growth = optimum.alpha / cost, new_cost[0] / cost[0]
    bounded = np.count_nonzero(loads > 0.999 * loads.max())
    is_following = growth < 1 or 2 * bounded > np.count_nonzero(loads)
    return optimum.scaled(growth) if is_following else optimum
