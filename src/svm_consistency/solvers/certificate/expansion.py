"""Finite sums of images Φ(x), and their inner products, with bounds on the rounding errors."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers.problem import Problem
from svm_consistency.solvers.products.chunks import chunked_sum, slices
from svm_consistency.solvers.products.evaluator import STRIP, Evaluator, rounded
from svm_consistency.solvers.products.submatrix import Submatrix
from svm_consistency.solvers.products.threads import share


class Bounded(NamedTuple):
    """A computed number and a bound on its error."""

    value: float
    error: float

    @property
    def upper(self) -> float:
        return max(self.value + self.error, 0.0)


@dataclass
class Expansion:
    """w = Σ weights[j]·Φ(X[rows[j]]), with ⟨w, Φ(x)⟩ at every training row."""

    evaluator: Evaluator
    rows: np.ndarray
    weights: np.ndarray
    values: np.ndarray
    errors: np.ndarray  #: bounds that also cover one more rounding of each weight, by scaling
    #: A row for each float64 of the weights: a double-double has two with the same centre.
    centres: np.ndarray = field(init=False)
    norm_squared: Bounded = field(init=False)

    def __post_init__(self) -> None:
        self.centres = self.rows if self.weights.itemsize == 8 else self.rows.repeat(2)
        self.norm_squared = self.inner(self.rows, self.weights)

    def inner(self, rows: np.ndarray, weights: np.ndarray) -> Bounded:
        """⟨w, Σ weights[j]·Φ(X[rows[j]])⟩."""
        return _dot(self.evaluator, weights, self.values[rows], self.errors[rows], ROUNDOFF)


def expand(
    evaluator: Evaluator, points: np.ndarray, rows: np.ndarray, weights: np.ndarray
) -> Expansion:
    """Evaluate an expansion afresh at all the (lifted) training points."""
    arguments = points, points[rows], weights
    values = rounded(evaluator.sums(*arguments))
    return Expansion(evaluator, rows, weights, values, evaluator.sum_errors(*arguments))


def expand_by_triangle(
    problem: Problem, evaluator: Evaluator, points: np.ndarray, signed: np.ndarray
) -> Expansion:
    """As `expand`, with each value among the centres used twice, at larger error bounds."""
    rows, weights = problem.terms(signed)
    order = np.concatenate([rows, np.delete(np.arange(len(points)), rows)])
    values, lengths = np.empty(len(points)), np.sqrt(problem.diagonal)
    values[order] = evaluator.product(points[order], weights)
    summing = ROUNDOFF * (STRIP + 2 * len(points) / STRIP) * (np.abs(weights) @ lengths[rows])
    errors = evaluator.sum_errors(points, points[rows], weights) + summing * lengths
    return Expansion(evaluator, rows, weights, values, errors)


def expand_by_matrix(
    problem: Problem,
    evaluator: Evaluator,
    points: np.ndarray,
    signed: np.ndarray,
    matrix: Submatrix,
) -> Expansion:
    """As `expand`, from the kernel matrix of all rows."""
    (rows, weights), rounding = problem.terms(signed), evaluator.rounding(points)
    errors = rounding * (np.abs(weights) @ rounding[rows])
    return Expansion(evaluator, rows, weights, matrix.sums(problem.net(signed)), errors)


def norm_squared(evaluator: Evaluator, points: np.ndarray, weights: np.ndarray) -> Bounded:
    """‖Σ weights[j]·Φ(points[j])‖², from one triangle of the kernel matrix."""
    values = evaluator.precise(np.zeros(len(points)))

    def fill(rows: slice) -> None:
        counted = weights[: rows.stop].copy()
        counted[: rows.start] *= 2
        values[rows] = evaluator.sums(points[rows], points[: rows.stop], counted)

    share(fill, slices(len(points), 256), len(points) ** 2 * evaluator.seconds / 2)
    errors = evaluator.sum_errors(points, points, weights)
    return _dot(evaluator, weights, values, errors, evaluator.roundoff)


def _dot(
    evaluator: Evaluator, weights: np.ndarray, values: np.ndarray, errors: np.ndarray, unit: float
) -> Bounded:
    """weights @ values, where the values have these errors and are stored to this roundoff."""
    value, arrays = evaluator.dot(weights, values), (rounded(weights), rounded(values), errors)
    error = chunked_sum(lambda w, f, e: np.abs(w) * (e + 3 * unit * np.abs(f)), *arrays)
    return Bounded(value, error + ROUNDOFF * abs(value))
