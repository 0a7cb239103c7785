"""What every kernel offers, given only its formula."""

import copy
import inspect
import math
from abc import ABC, abstractmethod
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

lazy from svm_consistency.kernels.algebra import Product, Sum, as_operand  # it imports this module


def as_points(X: ArrayLike) -> np.ndarray:
    """Return X as a finite float64 array with one point a row, or raise a ValueError."""
    points = np.asarray(X, dtype=np.float64)
    if points.ndim != 2 or points.shape[1] == 0:
        raise ValueError(f"points must have the shape (count, dimension), not {points.shape}")
    if not np.isfinite(points).all():
        raise ValueError("the points contain NaN or infinity")
    return points


def require_between(name: str, value: Any, low: float = 0, high: float = math.inf) -> None:
    """Raise a ValueError unless the parameter is a number in the open interval (low, high)."""
    is_number = isinstance(value, (float, Real)) and not isinstance(value, bool)
    if not (is_number and low < float(value) < high):
        wanted = f"above {low}" if high == math.inf else f"strictly between {low} and {high}"
        raise ValueError(f"{name} must be a finite number {wanted}, not {value!r}")


class Kernel(ABC):
    """A positive semi-definite kernel.

    A subclass defines `gram` and stores each argument of its `__init__` under the same name.
    """

    def __init_subclass__(cls) -> None:
        """A subclass that replaces a formula loses the shortcuts that were derived from it."""
        super().__init_subclass__()
        for formula in ("gram", "profile"):
            owners = [base for base in cls.__mro__ if formula in vars(base)]
            if len(owners) < 2 or hasattr(vars(owners[1])[formula], "__isabstractmethod__"):
                continue
            later = cls.__mro__[: cls.__mro__.index(owners[0]) + 1]
            for name in ("diagonal", "squared_distance", "rounding", "pairwise_rounding"):
                if not any(name in vars(base) for base in later):
                    setattr(cls, name, getattr(Kernel, name))

    @abstractmethod
    def gram(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """The formula: k(x, y) for all pairs of rows of two float arrays, with no checks."""

    def __call__(self, X: ArrayLike, Y: ArrayLike) -> np.ndarray:
        """The Gram matrix, of shape (len(X), len(Y))."""
        return self.gram(*self._checked_pair(X, Y))

    def distance(self, X: ArrayLike, Y: ArrayLike) -> np.ndarray:
        """The kernel's metric d_k(x, y) = ‖Φ(x) − Φ(y)‖, of shape (len(X), len(Y))."""
        return np.sqrt(np.maximum(self.squared_distance(*self._checked_pair(X, Y)), 0))

    def squared_distance(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """d_k², with no checks. This default loses half the digits of d_k for close points."""
        return self.diagonal(X)[:, None] + self.diagonal(Y) - 2 * self.gram(X, Y)

    def diagonal(self, X: ArrayLike) -> np.ndarray:
        """k(x, x) for each row."""
        points = as_points(X)
        blocks = np.array_split(points, len(points) // 32 + 1)
        return np.concatenate([np.diagonal(self.gram(block, block)) for block in blocks])

    def rounding(self, X: np.ndarray) -> np.ndarray:
        """Per row r(x), such that `gram` errs by at most √(r(x) r(y)) unit roundoffs.

        The default suits a formula without cancellation. The solver trusts a bound only in the
        class that defines it, and otherwise measures the error.
        """
        return (16 + 4 * X.shape[1]) * np.abs(self.diagonal(X))

    def pairwise_rounding(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        """The same bound pair by pair, which a kernel may be able to sharpen."""
        return np.outer(np.sqrt(self.rounding(X)), np.sqrt(self.rounding(Y)))

    def check_domain(self, X: ArrayLike) -> None:
        """Raise a ValueError if a row of X is outside the kernel's domain."""
        as_points(X)

    def check_parameters(self) -> None:  # noqa: B027  (a kernel need not have parameters)
        """Raise a ValueError if a parameter is out of range."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The constructor's arguments, as scikit-learn expects them."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change parameters in place; a bad name or value changes nothing."""
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{self!r} has no parameter {', '.join(sorted(unknown))}")
        trial = copy.copy(self)
        vars(trial).update(params)
        trial.check_parameters()
        vars(self).update(params)
        return self

    def __add__(self, other: Kernel | float) -> Kernel:
        return Sum(self, as_operand(other))

    def __mul__(self, other: Kernel | float) -> Kernel:
        return Product(self, as_operand(other))

    __radd__, __rmul__ = __add__, __mul__

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({arguments})"

    def _checked_pair(self, X: ArrayLike, Y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        self.check_parameters()
        X, Y = as_points(X), as_points(Y)
        if X.shape[1] != Y.shape[1]:
            raise ValueError(f"the points' dimensions differ: {X.shape[1]} and {Y.shape[1]}")
        self.check_domain(X)
        self.check_domain(Y)
        return X, Y

    def _refuse_rows(self, outside: np.ndarray | np.bool, domain: str) -> None:
        if outside.any():
            raise ValueError(f"row {outside.argmax()} is outside the domain of {self!r}: {domain}")
