"""Multipliers that change step by step, with the values of their function kept up to date."""

import numpy as np

from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers import costs
from svm_consistency.solvers.certificate.expansion import (
    Expansion,
    expand,
    expand_by_matrix,
    expand_by_triangle,
)
from svm_consistency.solvers.certificate.gap import rounding_floor
from svm_consistency.solvers.certificate.offset import best_offset, scaled_objective
from svm_consistency.solvers.certificate.record import Record
from svm_consistency.solvers.optimisers.block import slopes
from svm_consistency.solvers.problem import Problem
from svm_consistency.solvers.products.chunks import SUM_ROUNDOFFS
from svm_consistency.solvers.products.evaluator import Evaluator, rounded
from svm_consistency.solvers.products.extended import Extended
from svm_consistency.solvers.products.submatrix import Submatrix
from svm_consistency.solvers.products.table import evaluator_for, listed


class Candidate:
    """Signed multipliers v = yα, and ⟨Σ vΦ, Φ(x)⟩ at every row.

    Where c allows, the values start out in single precision, with no error bound.
    """

    def __init__(self, problem: Problem, evaluator: Evaluator) -> None:
        self.problem = problem
        self.v, self.values, self.errors = np.zeros((3, problem.size))
        self.offset, self.ridge = 0.0, problem.ridge(problem.cost, problem.diagonal)
        self.low, self.high = problem.signed_box()
        self._use(evaluator)
        self.is_refined = False
        self.extended: Evaluator | None = None  #: for a function that float64 evaluates poorly
        self.is_constant = False  #: whether a constant function is about optimal
        self.single_error, self.single = np.inf, self.points  #: see `Evaluator.single_error`
        if problem.size >= costs.ONE_BLOCK:
            self.single_error = evaluator.single_error(self.points)
            self.single = self.points.astype(np.float32)
        is_harmless = self.single_noise(problem.cost) < costs.SINGLE_PRECISION_ERROR
        self.is_single = (
            is_harmless and problem.size * evaluator.seconds > costs.SINGLE_PRECISION_ROW
        )

    def _use(self, evaluator: Evaluator) -> None:
        self.evaluator, self.points = evaluator, evaluator.lift(self.problem.X)
        self.rounding = evaluator.rounding(self.points)

    @property
    def working_points(self) -> np.ndarray:
        """The lifted points, in the precision of the values."""
        return self.single if self.is_single else self.points

    def single_noise(self, v: np.ndarray) -> float:
        """About the error of values in single precision. Errors of random sign add up like ‖v‖."""
        return self.single_error * float(np.linalg.norm(v * self.problem.diagonal))

    def residual(self) -> np.ndarray:
        """Half the dual's gradient in v."""
        return self.problem.y - self.values - self.ridge * self.v

    def slopes(self) -> tuple[np.ndarray, np.ndarray]:
        """The dual's slope as each multiplier rises, and as it falls."""
        return slopes(self.residual(), self.v, self.low, self.high)

    def excess(self) -> np.ndarray:
        """By how much each row violates optimality at the offset; negative if it does not."""
        rising, falling = self.slopes()
        return np.maximum(rising - self.offset, falling + self.offset)

    def is_free(self) -> np.ndarray:
        return (self.v > self.low) & (self.v < self.high)

    def assign(
        self,
        rows: np.ndarray,
        v: np.ndarray,
        matrix: Submatrix | None = None,
        residual: np.ndarray | None = None,
    ) -> float:
        """Set the multipliers of some rows, and return the cost.

        The kernel matrix of those rows saves work, and so does their approximate residual.
        """
        before = self.problem.net(self.v).copy()
        self.v[rows] = v
        change = self.problem.net(self.v) - before
        (moved,) = (change != 0).nonzero()
        others = np.ones(self.problem.size, bool)
        is_covered = np.count_nonzero(change[rows]) == len(moved)
        is_quicker = 8 * len(rows) > len(others) and not self.evaluator.is_stored
        if matrix is not None and is_covered and is_quicker:
            self.values[rows] += matrix.sums(change[rows])
            others[rows] = False
        elif residual is not None and self.is_single:
            self.values[rows] = self.problem.y[rows] - self.ridge[rows] * v - residual
            others[rows] = False
        points = self.working_points
        is_all = others.all()
        outside = points if is_all else points.compress(others, axis=0)
        if len(outside):
            weights = change[moved].astype(points.dtype)
            self.values[slice(None) if is_all else others] += self.evaluator.sums(
                outside, points[moved], weights
            )
        self.errors += self.rounding * (np.abs(change[moved]) @ self.rounding[moved])
        self.errors += ROUNDOFF * np.abs(self.values)
        sums = len(outside) * len(moved) * self.evaluator.seconds * points.itemsize / 8
        return sums + costs.ROW_UPDATE * len(change) + costs.STEP_OVERHEAD

    def refresh(self, v: np.ndarray, matrix: Submatrix | None = None) -> None:
        """Take these multipliers, and evaluate their function afresh in double precision.

        `matrix` is the kernel matrix of all rows, if there is one.
        """
        arguments = self.problem, self.evaluator, self.points, v
        if matrix is not None:
            self.take(v, expand_by_matrix(*arguments, matrix))
        elif 4 * np.count_nonzero(v) > len(v):
            self.take(v, expand_by_triangle(*arguments))
        else:
            self.take(v, expand(self.evaluator, self.points, *self.problem.terms(v)))

    def take(self, v: np.ndarray, w: Expansion) -> None:
        """Take these multipliers, whose function is w."""
        self.v, self.values, self.errors, self.is_single = v, w.values, w.errors, False

    def best_offset(self) -> float:
        return best_offset(self.problem.y, self.problem.cost, self.problem.power, self.values)

    def dual(self) -> float:
        """Its value, without allowances."""
        return float(self.v @ (2 * self.problem.y - self.values - self.ridge * self.v))

    def estimate_gap(self, offset: float) -> tuple[float, float]:
        """The relative gap at this offset without allowances, and roughly what those would add."""
        problem, alpha = self.problem, np.abs(self.v)
        norm = float(self.v @ self.values)
        margins = problem.y * (self.values + offset)
        primal = scaled_objective(problem.cost, problem.power, problem.tol, margins, norm)
        constant = problem.cost.sum() - abs(problem.cost @ problem.y)  # which `Record` tries too
        self.is_constant = (
            problem.power == 1 and constant < primal and norm < 30 * problem.tol * constant
        )
        primal = constant if self.is_constant else primal
        gap = 1 - self.dual() / primal if 0 < primal < np.inf else 1.0
        return gap, rounding_floor(problem, alpha)

    def submit(self, record: Record) -> None:
        """Have it certified. If that fails, it goes on with more accurate values."""
        problem, alpha = self.problem, np.abs(self.v)
        is_balanced = abs(self.v.sum()) <= 1e-14 * alpha.sum()
        has_bounds = self.is_refined or (is_balanced and not self.is_single)
        if has_bounds:
            self._submit_values(record)
        if not (record.is_certified or (has_bounds and self._has_least_errors())):
            self._use(evaluator_for("plain", problem.kernel, problem.X))
            alpha, w = record.submit_multipliers(self.evaluator, self.points, alpha)
            self.take(problem.y * alpha, w)
        if not record.is_certified and self._refine():
            self._submit_values(record)

    def _has_least_errors(self) -> bool:
        """Whether the plain evaluator would give the values about as well, if it started afresh."""
        fresh = self.rounding.max() * (np.abs(self.problem.net(self.v)) @ self.rounding)
        return self.is_refined or (
            self.evaluator.role != "quick" and self.errors.max() < 1.1 * fresh
        )

    def _submit_values(self, record: Record) -> None:
        evaluator, (rows, weights) = self.extended or self.evaluator, self.problem.terms(self.v)
        w = Expansion(evaluator, rows, evaluator.precise(weights), self.values, self.errors)
        record.submit(w, np.abs(self.v), w.norm_squared)

    def _refine(self) -> bool:
        """Iterative refinement: take extended precision for the values whose errors matter.

        The steps that follow are small, and so are their errors in float64. Return whether the
        candidate was near enough to the optimum for that.
        """
        problem, offset = self.problem, self.best_offset()
        gap, floor = self.estimate_gap(offset)
        is_near = max(gap, floor) < costs.REFINABLE * problem.tol
        matters = (problem.y * (self.values + offset) < 1.01 + 2 * self.errors) | (self.v != 0)
        (rough,) = (matters & (self.errors > problem.tol / 20)).nonzero()
        if not (is_near and len(rough) and listed("extended", problem.kernel)):
            return False
        extended, (rows, weights) = Extended(problem.kernel, problem.X), problem.terms(self.v)
        arguments = extended.lift(problem.X[rough]), extended.lift(problem.X[rows]), weights
        self.values[rough] = rounded(extended.sums(*arguments))
        errors, self.is_refined = extended.sum_errors(*arguments), True
        if floor > problem.tol:
            self.extended = extended
        if self.extended is None:
            # Scaling w rounds each weight to float64, which moves a value by up to a roundoff of
            # Σ|weight·k|. Both the errors of the extended sum and Cauchy-Schwarz bound that sum.
            lengths = np.sqrt(problem.diagonal)
            by_lengths = lengths[rough] * (np.abs(weights) @ lengths[rows])
            errors += ROUNDOFF * np.minimum(errors / SUM_ROUNDOFFS / extended.roundoff, by_lengths)
        self.errors[rough] = errors
        return True
