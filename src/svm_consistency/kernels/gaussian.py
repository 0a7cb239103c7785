"""The Gaussian kernel of Example 1."""

import numpy as np
from numpy.typing import ArrayLike

from svm_consistency.kernels.base import Kernel, require_between


class Gaussian(Kernel):
    """k(x, y) = exp(−σ²‖x − y‖²). As in the paper, σ is an inverse width."""

    def __init__(self, sigma: float = 1.0) -> None:
        self.sigma = sigma
        self.check_parameters()

    def check_parameters(self) -> None:
        require_between("sigma", self.sigma)

    def gram(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        return np.exp(gaussian_exponent(self.sigma, X, Y))

    def squared_distance(self, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
        return -2 * np.expm1(gaussian_exponent(self.sigma, X, Y))

    def diagonal(self, X: ArrayLike) -> np.ndarray:
        return np.ones(np.shape(X)[0])

    def rounding(self, X: np.ndarray) -> np.ndarray:
        # The exponent s errs by d + 4 relative roundoffs, and s·exp(−s) ≤ 1/e.
        return np.full(len(X), 3 + (X.shape[1] + 4) / np.e)


def gaussian_exponent(sigma: float, X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """−σ²‖x − y‖² for all pairs of rows."""
    # Differences, since ‖x‖² + ‖y‖² − 2⟨x, y⟩ cancels far from the origin.
    exponent = np.zeros_like(X, np.result_type(X, Y, float), "C", shape=(len(X), len(Y)))
    with np.errstate(over="ignore"):
        for x, y in zip(X.T, Y.T, strict=True):
            difference = np.subtract.outer(x, y)
            difference *= float(sigma)
            exponent -= np.square(difference, out=difference)
    return exponent
