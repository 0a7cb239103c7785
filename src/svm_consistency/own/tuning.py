"""The choice of c and sigma by cross-validation, from a training part alone.

scikit-learn is imported late, since planning a run reads this module and must not load it.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
lazy from sklearn.metrics import hinge_loss, zero_one_loss
lazy from sklearn.model_selection import StratifiedKFold

from svm_consistency.kernels import Kernel
from svm_consistency.solvers import regularisation
lazy from svm_consistency.estimators.one_against_one import class_scores, winners
lazy from svm_consistency.estimators.search import held_out_path, shared_by_folds
lazy from svm_consistency.own.features import in_layout_for

FOLDS = 3
MOST_ROWS = 2000
_TOLERANCE = 1e-2  # enough to rank the candidates
_MOST_MOVES = 4
# A candidate (i, j) has σ√d = 2^(i/2) and c_n = 10^(j/2).
_WIDTHS, _COSTS = range(-10, 11), range(-4, 9)
_FIRST_WIDTHS, _FIRST_COSTS = (-3, 0, 3), (1, 3)


class Choice(NamedTuple):
    sigma: float | None  # None for a kernel without one
    c: float
    error: float | None  # in cross-validation, if there was one


def with_width(kernel: Kernel, sigma: float | None) -> Kernel:
    return kernel if sigma is None else type(kernel)(**kernel.get_params() | {"sigma": sigma})


def pair_rows(rows: int, classes: int) -> float:
    """The mean n of a machine, which sees one pair of classes."""
    return 2 * rows / classes


def stratified_order(y: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A random order of the rows in which every stretch has the labels in proportion."""
    place = np.empty(len(y))
    for label in np.unique(y):
        count = np.count_nonzero(y == label)
        place[y == label] = (rng.permutation(count) + rng.random()) / count
    return np.argsort(place, kind="stable")


class Validation:
    """Cross-validation on some of the rows, which must be in random order."""

    def __init__(self, X: Any, y: np.ndarray) -> None:
        rows, self.weights = _subsample(y)
        self.X, self.codes = X[rows], np.unique(y[rows], return_inverse=True)[1]

    def losses(
        self, machine: str, kernel: Kernel, cs: Sequence[float], beta: float
    ) -> list[tuple[float, float]]:
        """For each c the error, and the hinge loss, which breaks ties among equal errors."""
        codes, weights = self.codes, self.weights
        folds = list(StratifiedKFold(FOLDS).split(codes, codes))
        training = shared_by_folds(kernel, in_layout_for(kernel, self.X), codes, folds, cs)
        values = np.empty((len(cs), len(codes), math.comb(codes.max() + 1, 2)))
        is_refused = np.zeros(len(cs), bool)

        def solve(subset: Any, c: float) -> Any:
            return subset.solve(machine, regularisation(c, beta, subset.weights.sum()), _TOLERANCE)

        for train, test in folds:
            values[:, test], gaps = held_out_path(
                training, (train, test), codes[train], weights[train], np.array(cs), solve
            )
            is_refused |= np.isnan(gaps)
        return [
            (1.0, math.inf) if refused else self._losses_of(each)
            for each, refused in zip(values, is_refused, strict=True)
        ]

    def _losses_of(self, values: np.ndarray) -> tuple[float, float]:
        if (count := int(self.codes.max()) + 1) > 2:
            scores, predicted = class_scores(values, count), winners(values, count)
        else:
            scores, predicted = values[:, 0], values[:, 0] > 0
        error = zero_one_loss(self.codes, predicted, sample_weight=self.weights)
        return round(error, 12), hinge_loss(self.codes, scores, sample_weight=self.weights)


def choose(
    validation: Validation,
    machine: str,
    kernel: Kernel,
    beta: float,
    tunes_width: bool,
    c: float | None,
) -> Choice:
    """The kernel's σ if that is to be tuned, and `c` if it is not given.

    A coarse grid is followed by steps to the best neighbour. c is chosen at the size of the
    subsample, and the schedule carries it to the other sizes.
    """
    sigma = getattr(kernel, "sigma", None)
    if c and not tunes_width:
        return Choice(sigma, c, None)
    n = pair_rows(len(validation.codes), int(validation.codes.max()) + 1)

    def parameters(width: int, cost: int) -> tuple[float | None, float]:
        return (
            2 ** (width / 2) / math.sqrt(validation.X.shape[1]) if tunes_width else sigma,
            c or 10 ** (cost / 2) / regularisation(1, beta, n),
        )

    losses: dict[tuple[float | None, float], tuple[float, float]] = {}

    def best_of(candidates: Iterable[tuple[int, int]]) -> tuple[int, int]:
        """The candidates of one width are fitted together, as they share their kernel values."""
        chosen = {each: parameters(*each) for each in candidates}
        new = set(chosen.values()) - losses.keys()
        for width in {width for width, _ in new}:
            cs = sorted(cost for other, cost in new if other == width)
            found = validation.losses(machine, with_width(kernel, width), cs, beta)
            losses.update(zip(product([width], cs), found, strict=True))
        return min(chosen, key=lambda each: losses[chosen[each]])

    best = best_of(product(_FIRST_WIDTHS, _FIRST_COSTS))
    for _ in range(_MOST_MOVES):
        width, cost = best
        # A wider kernel wants a larger c, so the good candidates lie along a slope.
        steps = [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (-1, 1), (1, -1)]
        near = [(width + i, cost + j) for i, j in steps]
        best = best_of(each for each in near if each[0] in _WIDTHS and each[1] in _COSTS)
    return Choice(*parameters(*best), losses[parameters(*best)][0])


def _subsample(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Some of the rows, with weights of mean 1 that restore the labels' shares.

    A rare label may fill an equal share: in proportion it would have too few rows to judge by.
    """
    classes = sorted((np.flatnonzero(y == label) for label in np.unique(y)), key=len)
    counts: list[int] = []
    for rows in classes:
        counts.append(min(len(rows), (MOST_ROWS - sum(counts)) // (len(classes) - len(counts))))
    weights = np.repeat(np.divide(list(map(len, classes)), counts), counts)
    chosen = [rows[:count] for rows, count in zip(classes, counts, strict=True)]
    return np.concatenate(chosen), weights / weights.mean()
