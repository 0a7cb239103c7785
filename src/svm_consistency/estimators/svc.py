"""scikit-learn's SVC, with certified fits."""

import functools
import math
from typing import Any, Self

import numpy as np
import sklearn.svm
from numpy.typing import ArrayLike
from scipy.sparse import csr_array, csr_matrix, issparse
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import StratifiedKFold
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_consistent_length, check_is_fitted, column_or_1d

from svm_consistency.estimators.inputs import (
    ClassWeight,
    Labels,
    forget_fit,
    new_points,
    training_data,
)
from svm_consistency.estimators.one_against_one import class_scores, solve_pairs, winners
from svm_consistency.kernels import Gaussian, Kernel, Polynomial
from svm_consistency.solvers import PrecisionError
from svm_consistency.solvers.products.chunks import chunked_sum
from svm_consistency.solvers.products.sparse import dense
from svm_consistency.solvers.subset import Fit, Subset
from svm_consistency.solvers.training_set import Points

USUAL_GAP = 1e-6  # a gap of 1e-3 would be coarser than what LIBSVM reaches at its `tol=1e-3`


def solve_as_svc(subset: Subset, C: float, tol: float) -> Fit:
    """Fit to a gap of at most `tol`, and of `USUAL_GAP` too if rounding allows."""
    machine = "MaxMarginSVM" if math.isinf(C) else "OneNormSVM"
    try:
        return subset.solve(machine, 2 * C, min(tol, USUAL_GAP))
    except PrecisionError:
        if tol <= USUAL_GAP:
            raise
    return subset.solve(machine, 2 * C, min(tol, 0.5))


def scaled_gamma(X: Points) -> float:
    """SVC's gamma="scale", which ignores the weights."""
    with np.errstate(all="ignore"):
        variance = _variance(X.data if issparse(X) else X.ravel("K"), math.prod(X.shape))
    if not np.isfinite(variance):
        raise ValueError("the variance of X overflows float64; scale the features down")
    return float(1 / (X.shape[1] * variance)) if variance > 0 else 1.0


def _variance(entries: np.ndarray, count: int) -> float:
    """That of so many numbers, of which those beyond the entries are 0."""
    mean = entries.sum() / count
    squares = chunked_sum(lambda some: np.square(some - mean), entries)
    return (squares + (count - len(entries)) * mean**2) / count


def class_factors(class_weight: ClassWeight, labels: Labels, y: np.ndarray) -> np.ndarray:
    """SVC's `class_weight_`, for which "balanced" counts rows and ignores their weights."""
    if class_weight is None:
        return np.ones(len(labels.classes))
    unweighted = Labels.of(y, None)
    factors = unweighted.factors(class_weight, None)
    return factors[np.searchsorted(unweighted.classes, labels.classes)]


class SVC(sklearn.svm.SVC):
    """scikit-learn's `SVC`, whose parameters and attributes it has, on this package's solver.

    `tol` bounds the relative duality gap, and a fit also sets `duality_gap_` and `solution_`.
    `shrinking`, `cache_size`, `max_iter` and `verbose` have no effect. "sigmoid" is refused.
    """

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit each pair of classes, or raise PrecisionError if `tol` cannot be certified."""
        forget_fit(self)
        self._validate_params()
        points, targets = self._training_data(X, y)
        labels = Labels.of(targets, sample_weight)
        factors = class_factors(self.class_weight, labels, targets)
        kernel, scale = self._kernel(points)
        solve = functools.partial(solve_as_svc, C=self.C * scale, tol=self.tol)
        solution = solve_pairs(kernel, self._seen(points), labels, labels.weighted(factors), solve)
        if self._has_probabilities():
            self.calibrated_ = self._calibrated(X, targets, sample_weight)
        self.classes_, self.class_weight_ = labels.classes, factors
        self.shape_fit_ = (
            getattr(X, "shape", (len(targets),)) if self._is_function() else points.shape
        )
        self.solution_, self.duality_gap_ = solution, solution.duality_gap
        self.intercept_ = np.atleast_1d(solution.intercept)
        self.fit_status_, self.n_iter_ = 0, np.ones(len(self.intercept_), np.int32)
        self._set_support(points, labels.codes, np.atleast_2d(solution.alpha) / scale)
        return self

    def _training_data(self, X: Any, y: Any) -> tuple[Points, np.ndarray]:
        if self._is_function():  # whose inputs may be anything, such as strings
            check_consistent_length(X, y)
            points, y = self._function_values(X, X), column_or_1d(y, warn=True)
            self._function_inputs = X
        else:
            points, y = training_data(self, X, y)
        if self._is_function() or self.kernel == "precomputed":
            if issparse(points):
                raise TypeError("Sparse precomputed kernels are not supported.")
            if points.shape != (len(y), len(y)):
                raise ValueError(f"a kernel matrix must be square, not {points.shape}")
        return points, y

    def _is_function(self) -> bool:
        return callable(self.kernel) and not isinstance(self.kernel, Kernel)

    def _function_values(self, X: Any, Y: Any) -> np.ndarray:
        values = np.asarray(dense(self.kernel(X, Y)), np.float64)
        if not np.isfinite(values).all():
            raise ValueError("the kernel's values contain NaN or infinity")
        return values

    def _kernel(self, X: Points) -> tuple[Kernel | None, float]:
        """A kernel, and the factor that makes it SVC's. That factor moves into C."""
        self._is_constant = False
        if isinstance(self.kernel, Kernel):
            return self.kernel, 1.0
        if self.kernel == "precomputed" or callable(self.kernel):
            return None, 1.0
        if self.kernel == "linear":
            return Polynomial(1, 0.0), 1.0
        if self.kernel == "sigmoid":
            raise ValueError(
                "the sigmoid kernel is not positive semi-definite, so its problem is not convex "
                "and no fit can be proved optimal; use kernel='rbf'"
            )
        gamma = scaled_gamma(X) if self.gamma == "scale" else self.gamma
        self._gamma = gamma = 1 / X.shape[1] if gamma == "auto" else float(gamma)
        if gamma == 0 or (self.kernel == "poly" and self.degree == 0):
            self._is_constant = True
            return Gaussian(), 1.0
        if self.kernel == "rbf":
            return Gaussian(math.sqrt(gamma)), 1.0
        if self.coef0 < 0 and self.degree > 1:
            raise ValueError(
                "with a negative coef0 the polynomial kernel is not positive semi-definite, so "
                "no fit can be proved optimal"
            )
        # At degree 1 the offset has no effect, since Σyα = 0.
        return Polynomial(self.degree, max(self.coef0, 0) / gamma), gamma**self.degree

    def _seen(self, X: Points) -> Points:
        """The points as the kernel sees them. To a constant one they are all the same."""
        return np.zeros((X.shape[0], 1)) if self._is_constant else X

    def _set_support(self, X: Points, codes: np.ndarray, alpha: np.ndarray) -> None:
        rows = np.flatnonzero(alpha.any(axis=0))
        rows = rows[np.argsort(codes[rows], kind="stable")]
        is_first = np.arange(len(alpha))[:, None] >= codes[rows]  # in the pair of that multiplier
        signed = np.where(is_first, 1, -1) * alpha[:, rows] * (1 if len(alpha) > 1 else -1)
        self.support_ = rows.astype(np.int32)
        self._n_support = np.bincount(codes[rows], minlength=len(alpha) + 1).astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if self.solution_.kernel is None else X[rows]
        self.dual_coef_ = signed
        if issparse(X):
            self.support_vectors_, self.dual_coef_ = _sparse(X[rows]), _sparse(signed)

    @property
    def n_support_(self) -> np.ndarray:
        """The number of support vectors of each class."""
        check_is_fitted(self)
        return self._n_support

    @property
    def coef_(self) -> Any:
        """w for each pair of classes, if the kernel is linear."""
        if self.kernel != "linear":
            raise AttributeError("coef_ is only available when using a linear kernel")
        solution = self.solution_
        ends = np.cumsum([0, *map(len, solution.terms)])
        parts = np.concatenate(solution.coefficients), np.concatenate(solution.terms), ends
        w = csr_array(parts, (len(ends) - 1, solution.centres.shape[0])) @ solution.centres
        w = _sparse(w) if issparse(self.support_vectors_) else w
        (w.data if issparse(w) else w).flags.writeable = False
        return w

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x), which is positive for `classes_[1]`; for several classes, a table of values."""
        values = self._values(X)
        is_by_class = values.ndim == 2 and self.decision_function_shape == "ovr"
        return class_scores(values, len(self.classes_)) if is_by_class else values

    def predict(self, X: Any) -> np.ndarray:
        """The class with the most votes."""
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        values = self._values(X)
        if self.break_ties and values.ndim == 2:
            return self.classes_[class_scores(values, len(self.classes_)).argmax(axis=1)]
        return self.classes_[svc_winners(values, len(self.classes_))]

    def _values(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        if not self._is_function():
            points = new_points(self, X)
            return self.solution_.decision_function(self._seen(points))
        points = self._function_values(X, self._function_inputs)
        if points.shape[1:] != self.shape_fit_[:1]:
            raise ValueError(
                f"the kernel gave the shape {points.shape}, but needs a column for each of the "
                f"{self.shape_fit_[0]} training rows"
            )
        return self.solution_.decision_function(points)

    def _has_probabilities(self) -> bool:
        return self.probability != "deprecated" and bool(self.probability)

    def _calibrated(self, X: Any, y: np.ndarray, weights: Any) -> Any:
        rarest = np.unique(y, return_counts=True)[1].min()
        folds = [(np.arange(len(y)),) * 2]  # a class of one row cannot be held out
        if rarest > 1:
            folds = StratifiedKFold(min(rarest, 5), shuffle=True, random_state=self.random_state)
        plain = clone(self).set_params(probability=False, decision_function_shape="ovr")
        return CalibratedClassifierCV(plain, cv=folds, ensemble=False).fit(X, y, weights)

    @available_if(_has_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Platt's probabilities, from `CalibratedClassifierCV`."""
        check_is_fitted(self)
        if not hasattr(self, "calibrated_"):
            raise NotFittedError(
                "predict_proba is not available when fitted with probability=False"
            )
        return self.calibrated_.predict_proba(X)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "solution_")


def svc_winners(values: np.ndarray, count: int) -> np.ndarray:
    """The place of each predicted class. Of two classes, LIBSVM gives f(x) = 0 to the second."""
    return winners(values, count) if values.ndim == 2 else (values >= 0).astype(int)


def _sparse(matrix: Any) -> Any:
    """In the kind of container that scikit-learn is set to return."""
    is_array = sklearn.get_config().get("sparse_interface") == "sparray"
    return csr_array(matrix) if is_array else csr_matrix(matrix)
