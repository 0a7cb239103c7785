"""Two radial kernels from after the paper. Both are mixtures of Gaussians of all widths."""

import math
from abc import abstractmethod

import numpy as np
import scipy
from numpy.typing import ArrayLike

from svm_consistency.kernels.base import Kernel, require_between
from svm_consistency.kernels.gaussian import gaussian_exponent

#: For these ν, the Matérn kernel is (1 + at + bt²)·exp(−t) at t = √(2ν)·σr. The values are (a, b).
MATERN_POLYNOMIALS = {0.5: (0.0, 0.0), 1.5: (1.0, 0.0), 2.5: (1.0, 1 / 3)}
LARGEST_NU = 30  # beyond it, the Bessel function overflows where the kernel is not yet 1
FAR = 1000.0  # a t at which every Matérn kernel has underflowed


class RadialKernel(Kernel):
    """k(x, y) = f(σ²‖x − y‖²) with f(0) = 1. As in the paper, σ is an inverse width."""

    sigma: float

    @abstractmethod
    def profile(self, s: np.ndarray) -> np.ndarray:
        """f(s), elementwise."""

    def gram(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        return self.profile(self._squares(X, Y))

    def diagonal(self, X: ArrayLike) -> np.ndarray:
        return np.ones(np.shape(X)[0])

    def _squares(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        return -gaussian_exponent(self.sigma, X, Y)


class Matern(RadialKernel):
    """k(x, y) = 2^(1−ν)/Γ(ν)·t^ν·K_ν(t) at t = √(2ν)·σ‖x − y‖. ν = ½ is the Laplace kernel."""

    def __init__(self, nu: float = 1.5, sigma: float = 1.0) -> None:
        self.nu = nu
        self.sigma = sigma
        self.check_parameters()

    def check_parameters(self) -> None:
        require_between("nu", self.nu, 0, LARGEST_NU)
        require_between("sigma", self.sigma)

    @property
    def has_closed_form(self) -> bool:
        return self.nu in MATERN_POLYNOMIALS

    def profile(self, s: np.ndarray) -> np.ndarray:
        t, nu = self._argument(s), float(self.nu)
        if self.has_closed_form:
            a, b = MATERN_POLYNOMIALS[nu]
            # 3b is 0 or 1, so that no rounded third enters extended precision.
            return (1 + t * (a + t * (3 * b) / 3)) * np.exp(-t)
        with np.errstate(invalid="ignore", over="ignore"):
            values = 2 / math.gamma(nu) * (t / 2) ** nu * scipy.special.kv(nu, t)
        return np.where(np.isfinite(values), values, 1.0)

    def squared_distance(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        if not self.has_closed_form:
            return super().squared_distance(X, Y)
        t, tail = self._argument(self._squares(X, Y)), scipy.special.gammainc
        # 1 − f is a mixture of gamma distribution functions, which do not cancel.
        return 2 * (tail(2, t) / 3 + 2 * tail(3, t) / 3 if self.nu > 2 else tail(self.nu + 0.5, t))

    def rounding(self, X: np.ndarray) -> np.ndarray:
        # For the closed forms: t errs by (d + 7)/2 relative roundoffs, and t·|df/dt| < 2/3.
        return np.full(len(X), 12 + (X.shape[1] + 7) / 3)

    def _argument(self, s: np.ndarray) -> np.ndarray:
        return np.sqrt(np.minimum(s, FAR**2 / (2 * self.nu)) * (2 * float(self.nu)))


class InverseMultiquadric(RadialKernel):
    """k(x, y) = (1 + σ²‖x − y‖²)^−α, also called the rational quadratic kernel."""

    def __init__(self, sigma: float = 1.0, alpha: float = 0.5) -> None:
        self.sigma = sigma
        self.alpha = alpha
        self.check_parameters()

    def check_parameters(self) -> None:
        require_between("sigma", self.sigma)
        require_between("alpha", self.alpha)

    def profile(self, s: np.ndarray) -> np.ndarray:
        return (1 + s) ** -float(self.alpha)

    def squared_distance(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        return -2 * np.expm1(-float(self.alpha) * np.log1p(self._squares(X, Y)))

    def rounding(self, X: np.ndarray) -> np.ndarray:
        # s errs by d + 5 relative roundoffs, and s·|f′(s)| ≤ 1/e. The power multiplies the rest.
        return np.full(len(X), 3 + 3 * self.alpha + (X.shape[1] + 5) / np.e)
