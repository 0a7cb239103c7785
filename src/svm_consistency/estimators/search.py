"""C and gamma by cross-validation, with each fit starting from the last."""

import functools
import math
import warnings
from collections.abc import Callable, Sequence, Sized
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import check_cv
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svm_consistency.estimators.inputs import (
    ClassWeight,
    Labels,
    forget_fit,
    new_points,
    training_data,
)
from svm_consistency.estimators.one_against_one import pairs
from svm_consistency.estimators.svc import (
    SVC,
    class_factors,
    scaled_gamma,
    solve_as_svc,
    svc_winners,
)
from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.kernels.base import require_between
from svm_consistency.solvers import PrecisionError
from svm_consistency.solvers.products.threads import own_threads
from svm_consistency.solvers.subset import Fit, Subset
from svm_consistency.solvers.training_set import Points, TrainingSet

Fold = tuple[np.ndarray, np.ndarray]  #: the rows to train on, and those to test on
USUAL_GAMMAS = 4.0 ** np.arange(-2, 3)  # in units of gamma="scale"


class SVCCV(ClassifierMixin, BaseEstimator):
    """`SVC` with the Gaussian kernel, at the C and gamma of the best cross-validated accuracy.

    `gammas=None` is 1/16 to 16 times gamma="scale". A fit sets `C_`, `gamma_`, `Cs_`, `gammas_`,
    `best_score_`, `best_estimator_`, and `scores_` and `duality_gaps_` of the shape
    (gammas, Cs, folds). `class_weight` and `tol` are those of `SVC`.
    """

    def __init__(
        self,
        Cs: ArrayLike = (0.1, 1.0, 10.0, 100.0),
        gammas: ArrayLike | None = None,
        cv: Any = 3,
        *,
        class_weight: ClassWeight = None,
        tol: float = 1e-3,
    ) -> None:
        self.Cs = Cs
        self.gammas = gammas
        self.cv = cv
        self.class_weight = class_weight
        self.tol = tol

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Score every candidate, and refit the best. The weights count in the scores too."""
        forget_fit(self)
        require_between("tol", self.tol)
        points, y = training_data(self, X, y)
        labels, Cs = Labels.of(y, sample_weight), _grid("Cs", self.Cs)
        given = USUAL_GAMMAS * scaled_gamma(points) if self.gammas is None else self.gammas
        gammas = _grid("gammas", given)
        splits = check_cv(self.cv, y, classifier=True).split(points, y, groups)
        folds = [(np.arange(len(y))[train], np.arange(len(y))[test]) for train, test in splits]
        scores, gaps = np.empty((2, len(gammas), len(Cs), len(folds)))
        training = None
        for i, gamma in enumerate(gammas):
            kernel = Gaussian(math.sqrt(gamma))
            training = shared_by_folds(kernel, points, labels.codes, folds, Cs, training)
            for j, (train, test) in enumerate(folds):
                scores[i, :, j], gaps[i, :, j] = self._path(
                    training, y, labels.counts, train, test, Cs
                )
        del training  # or else the refit would hold a second Gram matrix

        means = _mean_scores(scores, self.tol)
        # Ties go to the first C, and then to the first gamma, as in GridSearchCV.
        j, i = divmod(int(np.nanargmax(means.T)), len(gammas))
        best = SVC(C=Cs[j], gamma=gammas[i], class_weight=self.class_weight, tol=self.tol)
        self.best_estimator_ = best.fit(points, y, sample_weight)
        self.C_, self.gamma_, self.best_score_ = float(Cs[j]), float(gammas[i]), float(means[i, j])
        self.Cs_, self.gammas_, self.scores_, self.duality_gaps_ = Cs, gammas, scores, gaps
        self.classes_, self.duality_gap_ = best.classes_, best.duality_gap_
        return self

    def _path(
        self,
        training: TrainingSet,
        y: np.ndarray,
        counts: np.ndarray,
        train: np.ndarray,
        test: np.ndarray,
        Cs: np.ndarray,
    ) -> tuple[np.ndarray, np.ndarray]:
        """One fold's accuracy and largest gap for each C, or NaN where a fit was refused."""
        labels, test = Labels.of(y[train], counts[train]), test[counts[test] > 0]
        if len(test) == 0:
            raise ValueError("a fold has no row of positive weight to test on")
        weights = labels.weighted(class_factors(self.class_weight, labels, y[train]))
        solve = functools.partial(solve_as_svc, tol=self.tol)
        values, gaps = held_out_path(training, (train, test), labels.codes, weights, Cs, solve)
        count = len(labels.classes)
        chosen = [svc_winners(each if count > 2 else each[:, 0], count) for each in values]
        scores = np.average(labels.classes[chosen] == y[test], axis=1, weights=counts[test])
        return np.where(np.isnan(gaps), np.nan, scores), gaps

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """That of `best_estimator_`."""
        check_is_fitted(self)
        return self.best_estimator_.decision_function(new_points(self, X))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """That of `best_estimator_`."""
        check_is_fitted(self)
        return self.best_estimator_.predict(new_points(self, X))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "best_estimator_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def shared_by_folds(
    kernel: Kernel,
    X: Points,
    codes: np.ndarray,
    folds: Sequence[Fold],
    costs: Sized,
    spent: TrainingSet | None = None,
) -> TrainingSet:
    """The points for all fits of a search. A class's rows in one test part lie side by side."""
    part = np.zeros(len(codes), int)
    for number, (_, test) in enumerate(folds):
        part[test] = number
    uses = len(costs) * max(len(folds) - 1, 2)
    return TrainingSet(kernel, X, codes * len(folds) + part, uses, spent)


def held_out_path(
    training: TrainingSet,
    fold: Fold,
    codes: np.ndarray,
    weights: np.ndarray,
    costs: np.ndarray,
    solve: Callable[[Subset, float], Fit],
) -> tuple[np.ndarray, np.ndarray]:
    """Fit one fold at rising costs, each from the last. It serves any kernel and soft machine.

    `codes` and `weights` are those of the fold's training rows. The result is f at its test rows,
    of the shape (costs, rows, pairs), and each cost's largest gap, or NaN if a fit was refused.
    """
    (train, test), count = fold, codes.max() + 1
    values, gaps = np.zeros((len(costs), len(test), math.comb(count, 2))), np.zeros(len(costs))
    with own_threads():
        for pair, (_, _, rows, signs) in enumerate(pairs(codes, count)):
            subset = Subset(training, train[rows], signs, weights[rows])
            for j in np.argsort(costs):
                try:
                    solution = solve(subset, costs[j]).solution
                except PrecisionError:
                    gaps[j] = np.nan
                    continue
                values[j, :, pair] = training.values(solution, test)
                gaps[j] = np.maximum(gaps[j], solution.duality_gap)
    return values, gaps


def _grid(name: str, values: ArrayLike) -> np.ndarray:
    if np.ndim(values) != 1 or np.size(values) == 0:
        raise ValueError(f"{name} must be a list of one or more numbers, not {values!r}")
    for value in np.asarray(values, object):
        require_between(f"each of {name}", value)
    return np.array(values, float)


def _mean_scores(scores: np.ndarray, tol: float) -> np.ndarray:
    means = scores.mean(axis=2)
    if refused := np.count_nonzero(np.isnan(means)):
        message = (
            f"rounding errors prevent a duality gap of {tol:g} for {refused} of the {means.size} "
            "candidates; raise tol, lower the Cs, or centre and scale the features"
        )
        if refused == means.size:
            raise PrecisionError(message)
        warnings.warn(message, FitFailedWarning, stacklevel=3)
    return means
