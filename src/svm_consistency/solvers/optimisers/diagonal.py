"""Jacobi's method, for a kernel matrix that is nearly diagonal.

Most rows are then free, and only Σv = 0 ties them together. Pairs and blocks would pass their
shares of that sum around many times, while this moves all rows at once.
"""

import numpy as np
import scipy

from svm_consistency.solvers import costs
from svm_consistency.solvers.products.submatrix import Submatrix


def is_nearly_diagonal(matrix: Submatrix, diagonal: np.ndarray, size: int) -> bool:
    """Whether a typical row is unrelated to `size` others like these. Close pairs may remain."""
    some, lengths = slice(None, None, len(diagonal) // 8 + 1), np.sqrt(diagonal)
    cosines = matrix.rows(some) / lengths / lengths[some, None]
    np.fill_diagonal(cosines[:, some], 0)
    squares = np.sort(np.vecdot(cosines, cosines))
    return bool(squares[len(squares) // 2] * size / len(diagonal) < costs.WEAK_COUPLING)


def diagonal_optimum(
    diagonal: np.ndarray, residual: np.ndarray, v: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """The optimal multipliers with the same sum, if each moved only its own row's value.

    It is v itself if float64 cannot give them, as where k(x, x) is 0.
    """
    ease = 1 / (diagonal + 1e-300)

    def moved(offset: float) -> np.ndarray:
        return np.clip(v + (residual - offset) * ease, low, high)

    if not np.isfinite(residual * ease).all():
        return v
    ends = residual.min(), residual.max()
    best = moved(
        scipy.optimize.brentq(lambda b: (moved(b) - v).sum(), *ends, xtol=1e-16, disp=False)
    )
    share = ease * ((best > low) & (best < high))  # of what rounding has added to the sum
    best = np.clip(best - share / (share.sum() or 1) * (best - v).sum(), low, high)
    return best if abs((best - v).sum()) <= 1e-13 * np.abs(best).sum() else v
