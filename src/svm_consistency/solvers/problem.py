"""The three machines as one dual problem, on checked, sorted and merged rows.

The dual is to maximise 2Σα − αᵀQα − Σρα² subject to 0 ≤ α ≤ C and Σyα = 0.
"""

import copy
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.kernels.base import as_points, require_between
from svm_consistency.kernels.rounding import ANALYSED, ROUNDOFF, Measured, has_proven_rounding
from svm_consistency.solvers.errors import NotSeparableError, PrecisionError
from svm_consistency.solvers.numbered import NumberedKernel
lazy from svm_consistency.solvers.ordering import lexicographic, merge_repeats  # loads numba

MACHINES = ("OneNormSVM", "TwoNormSVM", "MaxMarginSVM")
LARGEST = 1e290  # leaves room for sums
ACCURATE = 20 * ROUNDOFF  # about the error of a term of a kernel sum, if the formula is accurate


def regularisation(c: float, beta: float, n: float) -> float:
    """The paper's schedule cₙ = c·n^(β−1)."""
    require_between("c", c)
    require_between("beta", beta, -np.inf)
    with np.errstate(over="ignore"):
        return float(c * np.float64(n) ** (beta - 1))


class Problem(NamedTuple):
    """Distinct labelled rows in lexicographic order. A point with both labels has two rows."""

    kernel: Kernel
    X: np.ndarray
    y: np.ndarray
    cost: np.ndarray  #: cₙ times the row's weight; infinite for the hard margin
    power: int  #: of the slack in the loss; 0 for the hard margin
    diagonal: np.ndarray
    twins: np.ndarray  #: rows whose point recurs in the next row
    tol: float
    compact: bool  #: whether few centres are worth some milliseconds
    inaccuracy: float  #: the kernel's rounding error over that of an accurate formula; at least 1

    @property
    def size(self) -> int:
        return len(self.y)

    @property
    def dimension(self) -> float:
        """Infinite if the points are row numbers, which say nothing of the kernel's rank."""
        return np.inf if isinstance(self.kernel, NumberedKernel) else self.X.shape[1]

    @property
    def minority(self) -> int:
        """The number of rows in the smaller class."""
        return int(self.size - abs(self.y.sum())) // 2

    @property
    def mean_cost(self) -> float:
        """The mean of cost·k(x, x). The larger it is, the worse the dual is conditioned."""
        return float(np.mean(self.cost * self.diagonal))

    def box(self, cost: np.ndarray) -> np.ndarray:
        """C for rows of the given costs."""
        return cost / 2 if self.power == 1 else np.full(len(cost), np.inf)

    def signed_box(self) -> tuple[np.ndarray, np.ndarray]:
        """The least and the largest yα of each row."""
        signed = self.y * self.box(self.cost)
        return np.minimum(signed, 0.0), np.maximum(signed, 0.0)

    def ridge(self, cost: np.ndarray, diagonal: np.ndarray, unit: float = ROUNDOFF) -> np.ndarray:
        """ρ for such rows. For the hard margin, one at rounding level keeps the dual bounded."""
        if self.power == 0:
            return 8 * unit * self.inaccuracy * diagonal + 1e-150 * (diagonal == 0)
        return 1 / cost if self.power == 2 else np.zeros(len(cost))

    def part(self, rows: np.ndarray) -> Self:
        """The problem on some of the rows, with twins treated as any others."""
        fields = {name: getattr(self, name)[rows] for name in ("X", "y", "cost", "diagonal")}
        return self._replace(twins=rows[:0], **fields)

    def net(self, signed: np.ndarray) -> np.ndarray:
        """Coefficients of the same function, with those of twins cancelled against each other."""
        if len(self.twins) == 0:
            return signed
        net = signed.copy()
        net[self.twins] += net[self.twins + 1]
        net[self.twins + 1] = 0
        return net

    def terms(self, signed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows whose net coefficient is not 0, and those coefficients."""
        net = self.net(signed)
        (rows,) = net.nonzero()
        return rows, net[rows]


class Merge(NamedTuple):
    """How the caller's rows map to the problem's."""

    size: int  #: the number of the caller's rows
    source: np.ndarray  #: the caller's rows of positive weight, in sorted order
    target: np.ndarray | slice  #: the problem's row for each
    fraction: np.ndarray | float  #: its part of that row's weight
    sign: float  #: −1 if the labels were swapped

    def spread(self, alpha: np.ndarray) -> np.ndarray:
        """Multipliers for the caller's rows."""
        result = np.zeros(self.size)
        result[self.source] = alpha[self.target] * self.fraction
        return result

    def origins(self, rows: np.ndarray) -> np.ndarray:
        """One of the caller's rows for each of these rows of the problem."""
        origin = self.source.copy()
        origin[self.target] = self.source
        return origin[rows]


class Merged(NamedTuple):
    """Sorted distinct rows with their labels and weights, the twins, and the way back."""

    X: np.ndarray
    y: np.ndarray
    weights: np.ndarray
    twins: np.ndarray
    merge: Merge


def checked_weights(weights: ArrayLike | None, count: int) -> np.ndarray:
    """One finite, non-negative weight a row, or a ValueError."""
    if weights is None:
        return np.ones(count)
    values = np.asarray(weights, dtype=np.float64)
    if values.shape != (count,):
        raise ValueError(f"the weights must have the shape ({count},), not {values.shape}")
    if not np.isfinite(values).all():
        raise ValueError("the weights contain NaN or infinity")
    if (values < 0).any():
        raise ValueError("the weights are counts and must not be negative")
    if not values.any():
        raise ValueError("all weights are zero")
    return values


def pose(
    kernel: Kernel | None,
    X: ArrayLike,
    y: ArrayLike,
    machine: str,
    c_n: float | None,
    weights: ArrayLike | None,
    tol: float,
    compact: bool = False,
) -> tuple[Problem, Merge]:
    """Check the input, and bring it to the form of a `Problem`."""
    if not isinstance(kernel, Kernel | None):
        raise ValueError(f"kernel must be a Kernel, such as Gaussian(1.0), not {kernel!r}")
    X, y = as_points(X), np.asarray(y, dtype=np.float64)
    if y.shape != (len(X),) or (np.abs(y) != 1).any():
        raise ValueError("y must hold one label a row, each −1 or 1")
    weights = checked_weights(weights, len(X))
    if kernel is not None:
        check_kernel(kernel, X, weights)
    rows = merge_rows(X, y, weights)
    return pose_merged(copy.copy(kernel), rows, machine, c_n, tol, compact), rows.merge


def pose_merged(
    kernel: Kernel | None,
    rows: Merged,
    machine: str,
    c_n: float | None,
    tol: float,
    compact: bool = False,
) -> Problem:
    """The problem for a kernel and rows that need no checks."""
    if machine not in MACHINES:
        raise ValueError(f"machine must be one of {', '.join(MACHINES)}, not {machine!r}")
    power = {"MaxMarginSVM": 0, "OneNormSVM": 1, "TwoNormSVM": 2}[machine]
    if power:
        require_between("c_n", c_n)
    require_between("tol", tol, 0, 1)
    X, y, weights, twins, _ = rows
    if np.count_nonzero(y > 0) in (0, len(y)):
        raise ValueError("only one class has rows of positive weight; two are needed")
    if power == 0 and len(twins):
        is_numbered = isinstance(kernel, NumberedKernel)
        point = "a point" if is_numbered else f"the point {X[twins[0]].tolist()}"
        raise NotSeparableError(
            f"{point} has both labels, so the margin is 0; use OneNormSVM or TwoNormSVM"
        )
    kernel = scaled_gaussian(X, weights) if kernel is None else kernel
    kernel, diagonal, inaccuracy = examined(kernel, X)
    cost = weights * (c_n if power and c_n else np.inf)
    if power and not 1 / LARGEST < cost.min() <= cost.max() < LARGEST:
        raise PrecisionError("c times a weight leaves the range of float64; bring both nearer to 1")
    return Problem(kernel, X, y, cost, power, diagonal, twins, float(tol), compact, inaccuracy)


def check_kernel(kernel: Kernel, X: np.ndarray, weights: np.ndarray) -> None:
    """Raise a ValueError for a bad parameter, or a row of positive weight outside the domain."""
    kernel.check_parameters()
    # Rows of weight 0 may lie anywhere. Replacing them keeps the row numbers for the message.
    kernel.check_domain(X if weights.all() else np.where(weights[:, None], X, X[weights.argmax()]))


def examined(kernel: Kernel, X: np.ndarray) -> tuple[Kernel, np.ndarray, float]:
    """The kernel with a rounding bound for these sorted rows, its diagonal, and its inaccuracy."""
    if isinstance(kernel, NumberedKernel):
        return kernel, kernel.diagonal(X), 1.0
    diagonal = np.array(kernel.diagonal(X), dtype=np.float64)
    if not diagonal.max() < LARGEST:
        raise PrecisionError(f"{kernel!r} overflows float64 on these points; scale them down")
    inaccuracy = 1.0
    if not has_proven_rounding(kernel):
        kernel = Measured(kernel, X, diagonal)
        inaccuracy = max(kernel.error / ACCURATE, 1.0)
    if type(kernel) not in ANALYSED:
        check_definite(kernel, X[:: len(X) // 200 + 1], inaccuracy)
    return kernel, diagonal, inaccuracy


def scaled_gaussian(X: np.ndarray, weights: np.ndarray) -> Gaussian:
    """σ² = 1/(d·Var X) over all entries, as SVC's gamma="scale", but with weights as counts."""
    deviations = X - X[0, 0]
    reach = np.abs(deviations).max()  # dividing by it keeps the squares within range
    if reach == 0:
        return Gaussian(1.0)
    deviations /= reach
    deviations -= np.average(deviations.mean(axis=1), weights=weights)
    spread = np.average(np.vecdot(deviations, deviations), weights=weights)
    return Gaussian(float(min(spread**-0.5 / reach, LARGEST)))


def check_definite(kernel: Kernel, X: np.ndarray, inaccuracy: float) -> None:
    """Duality needs a positive semi-definite kernel; this catches plain violations on a sample."""
    gram = np.asarray(kernel.gram(X, X), dtype=np.float64)
    excused = (1e-6 + ACCURATE * inaccuracy * len(X)) * np.abs(gram.diagonal()) + 1e-300
    try:
        np.linalg.cholesky(gram + np.diag(excused))
    except np.linalg.LinAlgError:
        raise ValueError(f"{kernel!r} is not positive semi-definite on these points") from None


def merge_rows(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> Merged:
    """The rows of positive weight, in a form that is the same for all equivalent inputs."""
    source, is_new = lexicographic(X, weights.nonzero()[0])
    count, y, weights = len(y), y[source], weights[source]
    if np.count_nonzero(is_new) == len(y):
        sign = float(y[0])
        merge = Merge(count, source, slice(None), 1.0, sign)
        return Merged(X.take(source, axis=0), sign * y, weights, source[:0], merge)
    sign, target, kept, totals = merge_repeats(is_new, y, weights)
    merge = Merge(count, source, target, weights / totals[target], sign)
    point = is_new.cumsum()[kept]
    (twins,) = (point[1:] == point[:-1]).nonzero()
    return Merged(X.take(source[kept], axis=0), sign * y[kept], totals, twins, merge)
