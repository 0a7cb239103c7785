"""One machine for each pair of classes, in LIBSVM's order and with its signs and votes."""

import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from itertools import accumulate, combinations, pairwise
from typing import Any

import numpy as np
from scipy.sparse import issparse

from svm_consistency.estimators.inputs import Labels, canonical
from svm_consistency.kernels import Kernel
from svm_consistency.kernels.base import as_points
from svm_consistency.solvers import NotSeparableError, PrecisionError
from svm_consistency.solvers.numbered import NumberedKernel
from svm_consistency.solvers.products.shared import SharedSums
from svm_consistency.solvers.products.threads import own_threads
from svm_consistency.solvers.subset import Fit, Subset
from svm_consistency.solvers.training_set import Points, TrainingSet


@dataclass(frozen=True, eq=False)
class PairwiseSolution:
    """For pair p, f(x) = Σⱼ coefficients[p][j]·k(centres[terms[p][j]], x) + intercept[p].

    With two classes, `intercept`, `norm`, `objective`, `alpha` and the values of f have no axis
    for the pairs, as in a `Solution`.
    """

    kernel: Kernel | None  #: None for a precomputed one
    centres: Points  #: each held once for all pairs; row numbers, for a precomputed kernel
    terms: tuple[np.ndarray, ...]
    coefficients: tuple[np.ndarray, ...]
    intercept: Any
    norm: Any
    objective: Any
    alpha: np.ndarray  #: a row's multipliers against each of the other classes, in their order
    duality_gaps: np.ndarray
    methods: tuple[str, ...]
    evaluations: tuple[str, ...]

    @property
    def duality_gap(self) -> float:
        """The largest among the pairs."""
        return float(self.duality_gaps.max())

    @property
    def method(self) -> str:
        """The names of the methods that gave the pairs' fits."""
        return ", ".join(sorted(set(self.methods)))

    def decision_function(self, X: Points) -> np.ndarray:
        """f at each row of X, with a column for each pair."""
        X = canonical(X.astype(float, copy=False)) if issparse(X) else as_points(X)
        if self.kernel is None and issparse(X):
            raise TypeError("Sparse precomputed kernels are not supported.")
        width = self.alpha.shape[-1] if self.kernel is None else self.centres.shape[1]
        if X.shape[1] != width:
            raise ValueError(f"expected {width} features, not {X.shape[1]}")
        with own_threads():
            values = self._sums(X) + self.intercept
        if not np.isfinite(values).all():
            raise PrecisionError(f"{self.kernel!r} overflows float64 on these points")
        return values if len(self.terms) > 1 else values[:, 0]

    @functools.cached_property
    def _sums(self) -> SharedSums:
        return SharedSums(
            self.kernel, self.centres, self.terms, self.coefficients, self.evaluations
        )

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}


def pairs(codes: np.ndarray, count: int) -> Iterator[tuple[int, int, np.ndarray, np.ndarray]]:
    """Two classes, their rows and the labels ±1: +1 for the first, unless there are only two."""
    if count == 2:
        (rows,) = (codes >= 0).nonzero()
        yield 0, 1, rows, 2.0 * codes[rows] - 1
        return
    members = [np.flatnonzero(codes == code) for code in range(count)]
    for first, second in combinations(range(count), 2):
        rows = np.concatenate([members[first], members[second]])
        y = np.ones(len(rows))
        y[len(members[first]) :] = -1
        yield first, second, rows, y


def solve_pairs(
    kernel: Kernel | None,
    X: Points,
    labels: Labels,
    weights: np.ndarray,
    solve_pair: Callable[[Subset], Fit],
) -> PairwiseSolution:
    """Call `solve_pair` for each pair of classes, and put the fits together."""
    with own_threads():
        points = TrainingSet(kernel, X, labels.codes, uses=min(len(labels.classes) - 1, 2))
        return _solve_pairs(points, labels, weights, solve_pair)


def _solve_pairs(
    points: TrainingSet, labels: Labels, weights: np.ndarray, solve_pair: Callable[[Subset], Fit]
) -> PairwiseSolution:
    count, found = len(labels.classes), []
    alpha = np.zeros((count - 1, len(labels.codes)))
    for first, second, rows, y in pairs(labels.codes, count):
        try:
            solution, centres = solve_pair(Subset(points, rows, y, weights[rows]))
        except (NotSeparableError, PrecisionError) as error:
            if count == 2:
                raise
            names = labels.classes[[first, second]].tolist()
            raise type(error)(f"for the classes {names[0]!r} and {names[1]!r}, {error}") from None
        split = np.count_nonzero(y > 0)  # the first class's rows; of two classes, any will do
        alpha[second - 1][rows[:split]] = solution.alpha[:split]
        alpha[first][rows[split:]] = solution.alpha[split:]
        found.append(vars(solution) | {"rows": centres})

    def each(name: str) -> tuple[Any, ...]:
        return tuple(fit[name] for fit in found)

    def numbers(name: str) -> Any:
        return np.array(each(name)) if count > 2 else each(name)[0]

    rows, ends = np.concatenate(each("rows")), accumulate(map(len, each("rows")), initial=0)
    centres, terms = found[0]["centres"], np.arange(len(rows))
    if count > 2 or isinstance(found[0]["kernel"], NumberedKernel) or issparse(points.X):
        centres, terms = points.distinct(rows)
    return PairwiseSolution(
        kernel=points.kernel,
        centres=centres,
        terms=tuple(terms[start:stop] for start, stop in pairwise(ends)),
        coefficients=each("coefficients"),
        intercept=numbers("intercept"),
        norm=numbers("norm"),
        objective=numbers("objective"),
        alpha=alpha if count > 2 else alpha[0],
        duality_gaps=np.array(each("duality_gap")),
        methods=each("method"),
        evaluations=each("evaluation"),
    )


@functools.cache
def _classes_of_pairs(count: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(count, 1)


def _votes(is_for_first: np.ndarray, count: int) -> np.ndarray:
    first, second = _classes_of_pairs(count)
    places = np.where(is_for_first, first, second) + count * np.arange(len(is_for_first))[:, None]
    return np.bincount(places.ravel(), minlength=count * len(places)).reshape(-1, count)


def winners(values: np.ndarray, count: int) -> np.ndarray:
    """The first of the classes with the most votes, for each row of the pairs' values."""
    return _votes(values > 0, count).argmax(axis=1)


def class_scores(values: np.ndarray, count: int) -> np.ndarray:
    """SVC's "ovr" shape: a class's votes, plus its summed values squeezed into (−1/3, 1/3)."""
    first, second = _classes_of_pairs(count)
    sums = np.zeros((count, len(values)))
    np.add.at(sums, first, values.T)
    np.subtract.at(sums, second, values.T)
    return _votes(values >= 0, count) + sums.T / (3 * (np.abs(sums.T) + 1))
