"""The paper's three machines as scikit-learn classifiers."""

import copy
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from svm_consistency.estimators.inputs import (
    ClassWeight,
    Labels,
    forget_fit,
    new_points,
    training_data,
)
from svm_consistency.estimators.one_against_one import (
    PairwiseSolution,
    class_scores,
    solve_pairs,
    winners,
)
from svm_consistency.kernels import Gaussian, Kernel, as_kernel
from svm_consistency.solvers import Solution, regularisation, solve
from svm_consistency.solvers.products.sparse import SPARSE_KERNELS
from svm_consistency.solvers.subset import Fit, Subset
from svm_consistency.solvers.training_set import Points, default_kernel, values_at

KernelLike = Kernel | Callable[[np.ndarray, np.ndarray], Any] | None


class _Machine(ClassifierMixin, BaseEstimator):
    kernel: KernelLike
    tol: float
    _machine: str
    # Models that were pickled without these two find them here.
    class_weight: ClassWeight = None
    decision_function_shape = "ovr"

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Fit each pair of classes. Weights are counts: a weight of 2 is a row given twice.

        Raises PrecisionError if a duality gap of `tol` cannot be certified.
        """
        forget_fit(self)
        if (shape := self.decision_function_shape) not in ("ovr", "ovo"):
            raise ValueError(f"decision_function_shape must be 'ovr' or 'ovo', not {shape!r}")
        points, targets = training_data(self, X, y)
        labels = Labels.of(targets, sample_weight)
        solution = self._solve(points, labels)
        self.classes_ = labels.classes
        self.solution_ = solution
        self.objective_ = solution.objective
        self.alpha_ = solution.alpha
        self.duality_gap_ = solution.duality_gap
        self.norm_ = solution.norm
        self.intercept_ = solution.intercept
        return self

    def _solve(self, X: Points, labels: Labels) -> Solution | PairwiseSolution:
        kernel, counts, weights = self._own_kernel(), labels.counts, labels.counts
        if self.class_weight is not None:
            weights = labels.weighted(labels.factors(self.class_weight, counts))
        is_plain = len(labels.classes) == 2 and not issparse(X)
        if kernel is None and not (is_plain and weights is counts):
            kernel = default_kernel(X, counts)
        if is_plain:
            y, c_n = np.where(labels.codes == 1, 1.0, -1.0), self._regularisation(counts.sum())
            return solve(kernel, X, y, self._machine, c_n, weights, self.tol, compact=False)

        def solve_pair(pair: Subset) -> Fit:
            c_n = self._regularisation(counts[pair.rows].sum())
            return pair.solve(self._machine, c_n, self.tol)

        return solve_pairs(kernel, X, labels, weights, solve_pair)

    def _own_kernel(self) -> Kernel | None:
        if self.kernel is None:
            return None
        # A later change to a scikit-learn kernel must not reach the fitted model.
        is_mutable = hasattr(self.kernel, "set_params") and not isinstance(self.kernel, Kernel)
        return as_kernel(copy.deepcopy(self.kernel) if is_mutable else self.kernel)

    @property
    def kernel_(self) -> Kernel | None:
        """The kernel of the fit. For `kernel=None`, it shows the width that was chosen."""
        return self.solution_.kernel

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """f(x), which is positive for `classes_[1]`; for several classes, SVC's columns."""
        values = self._values(X)
        is_by_class = values.ndim == 2 and self.decision_function_shape == "ovr"
        return class_scores(values, len(self.classes_)) if is_by_class else values

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the most votes. A tie, or f(x) = 0 for two classes, gives the first."""
        values = self._values(X)
        chosen = winners(values, len(self.classes_)) if values.ndim == 2 else values > 0
        return self.classes_[chosen.astype(int)]

    def _values(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self, "solution_")
        points, solution = new_points(self, X), self.solution_
        if isinstance(solution, Solution) and issparse(points):
            return values_at(solution, points)
        return solution.decision_function(points)

    def set_params(self, **params: Any) -> Self:
        """Set parameters. `kernel__sigma` changes a copy, as other models may share the kernel."""
        names = [name for name in params if name.startswith("kernel__")]
        if nested := {name.removeprefix("kernel__"): params.pop(name) for name in names}:
            params["kernel"] = _changed(params.get("kernel", self.kernel), nested)
        return super().set_params(**params)

    def _regularisation(self, n: float) -> float | None:
        return None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "solution_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self.kernel is None or type(self.kernel) in SPARSE_KERNELS
        return tags


def _changed(kernel: Any, params: dict[str, Any]) -> Any:
    """A copy with these parameters. A bad value is left for `fit`, so that a search goes on."""
    kernel = Gaussian(1.0) if kernel is None else kernel
    if not hasattr(kernel, "set_params"):
        raise ValueError(f"the kernel {kernel!r} has no parameter {', '.join(params)}")
    if not isinstance(kernel, Kernel):
        return copy.deepcopy(kernel).set_params(**params)
    kernel = copy.copy(kernel)
    try:
        kernel.set_params(**params)
    except ValueError:
        if params.keys() - kernel.get_params().keys():
            raise
        vars(kernel).update(params)
    return kernel


class _SoftMachine(_Machine):
    def __init__(
        self,
        kernel: KernelLike = None,
        c: float = 1.0,
        beta: float = 1.0,
        tol: float = 1e-6,
        *,
        class_weight: ClassWeight = None,
        decision_function_shape: str = "ovr",
    ) -> None:
        self.kernel = kernel
        self.c = c
        self.beta = beta
        self.tol = tol
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape

    def _regularisation(self, n: float) -> float:
        return regularisation(self.c, self.beta, n)


class OneNormSVM(_SoftMachine):
    """Minimises ⟨w, w⟩ + cₙ Σ sᵢξᵢ, with cₙ = c·n^(β−1) and n the sum of the weights sᵢ.

    `kernel=None` is the Gaussian with σ² = 1/(d·Var X), as SVC's gamma="scale". `tol` bounds the
    relative duality gap. With β = 1 this is scikit-learn's SVC at C = c/2. A fit sets `kernel_`,
    `objective_`, `alpha_`, `duality_gap_`, `norm_`, `intercept_`, `classes_` and `solution_`.
    """

    _machine = "OneNormSVM"


class TwoNormSVM(_SoftMachine):
    """Minimises ⟨w, w⟩ + cₙ Σ sᵢξᵢ². Parameters and attributes are those of `OneNormSVM`."""

    _machine = "TwoNormSVM"


class MaxMarginSVM(_Machine):
    """Minimises ⟨w, w⟩ subject to yᵢf(xᵢ) ≥ 1. The margin is 1/`norm_`.

    `fit` raises NotSeparableError if there is no margin above rounding level. Parameters and
    attributes are those of `OneNormSVM`.
    """

    _machine = "MaxMarginSVM"

    def __init__(
        self,
        kernel: KernelLike = None,
        tol: float = 1e-6,
        *,
        class_weight: ClassWeight = None,
        decision_function_shape: str = "ovr",
    ) -> None:
        self.kernel = kernel
        self.tol = tol
        self.class_weight = class_weight
        self.decision_function_shape = decision_function_shape
