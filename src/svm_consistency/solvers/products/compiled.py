"""The evaluators whose kernel values come from the compiled loop, in single or double precision."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np

from svm_consistency.kernels import Kernel, StrongFourier
from svm_consistency.kernels.radial import MATERN_POLYNOMIALS
from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers import costs
from svm_consistency.solvers.products import loops
from svm_consistency.solvers.products.chunks import CHUNK, SUM_ROUNDOFFS, slices
from svm_consistency.solvers.products.evaluator import Evaluator
from svm_consistency.solvers.products.loops import LOG2_E
from svm_consistency.solvers.products.nearby import cells, within_reach
from svm_consistency.solvers.products.threads import share, thread_count
from svm_consistency.solvers.products.vectors import BYTES

SINGLE_ROUNDOFF = 2.0**-24
ALL = 2**62  # centres


class Panels:
    """Points that `loops.transpose` has laid out, which may be cut like their array."""

    def __init__(self, array: np.ndarray, count: int) -> None:
        self.array, self.count = array, count

    @classmethod
    def of(cls, points: np.ndarray) -> Self:
        lanes = BYTES // points.itemsize
        array = np.empty((-(-len(points) // lanes), points.shape[1], lanes), points.dtype)
        loops.transpose(points, array)
        return cls(array, len(points))

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, rows: slice) -> Panels:
        (start, stop, _), lanes = rows.indices(self.count), self.array.shape[2]
        return Panels(self.array[-(-start // lanes) : -(-stop // lanes)], stop - start)


def _sample(X: np.ndarray) -> np.ndarray:
    """Some 32 rows, without the first and last: in sorted order, those are outliers."""
    step = len(X) // 32 + 1
    return X[step // 2 :: step]


def _product_seconds(X: np.ndarray) -> float:
    """The loop skips a coordinate that is 0 in four rows."""
    if X.shape[1] <= costs.PRODUCTS_DIMENSION:
        return costs.compiled_value("products", X.shape[1])
    zeros = np.count_nonzero(X == 0, axis=0) / len(X)
    return costs.compiled_value("products", X.shape[1] - float(np.square(zeros * zeros).sum()))


class CompiledEvaluator(Evaluator, ABC):
    """A kernel that is one of the formulas of `loops.kernel_pass`."""

    @abstractmethod
    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        """The formula and its constants."""

    def _columns(self, points: np.ndarray) -> Panels:
        return Panels.of(points)

    def _tile_height(self, points: np.ndarray) -> int:
        return max(16 * CHUNK // len(points), 128)

    def _chunk_length(self, points: np.ndarray, centres: np.ndarray) -> int:
        # Each chunk reads all the centres anew. Chunks end between groups of four rows, so
        # the sums do not depend on their length.
        pieces = 1 if thread_count() == 1 else 4 * thread_count()
        length = max(min(len(points) // pieces + 4, 2048), 4 * CHUNK // max(len(centres), 16), 128)
        return length // 4 * 4

    def _fill(self, centres: np.ndarray, points: Any, out: np.ndarray, ahead: int = ALL) -> None:
        none = np.empty(0, out.dtype)
        arguments = out, none, np.empty((2, 0)), none, none
        loops.kernel_pass(*self._formula(), centres, points.array, ahead, *arguments)

    def _fill_triangle(self, centres: np.ndarray, points: Any, out: np.ndarray) -> None:
        self._fill(centres, points, out, len(points) - len(centres))

    def _sums(self, points: np.ndarray, centres: Any, weights: np.ndarray) -> np.ndarray:
        return self._both_ways(points, weights[:0], centres, weights, weights[:0])

    def _both_ways(
        self,
        points: np.ndarray,
        point_weights: np.ndarray,
        centres: Any,
        weights: np.ndarray,
        at_centres: np.ndarray,
    ) -> np.ndarray:
        sums, no_tile = np.zeros((2, len(points))), np.empty((0, 0), points.dtype)
        arguments = no_tile, weights, sums, point_weights, at_centres
        loops.kernel_pass(*self._formula(), points, centres.array, ALL, *arguments)
        return sums[0] + sums[1]


class ByDifferences(CompiledEvaluator, ABC):
    """A kernel of σ‖x − y‖ by its own formula."""

    cost = "differences"

    def __init__(self, kernel: Any, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.sigma = float(kernel.sigma)
        self.seconds = costs.compiled_value(self.cost, X.shape[1])

    @classmethod
    def suits(cls, kernel: Any, X: np.ndarray) -> bool:
        return bool(1e-100 < kernel.sigma < 1e100)  # σ² must be in range

    def rounding(self, points: np.ndarray) -> np.ndarray:
        # As the kernel's, and one more roundoff for the change to base 2.
        roundoffs = self.kernel.rounding(points[:1]) + 1 + SUM_ROUNDOFFS
        return np.full(len(points), np.sqrt(ROUNDOFF * roundoffs))

    def single_error(self, points: np.ndarray) -> float:
        error = SINGLE_ROUNDOFF * (1 + self.sigma * np.abs(points).max())
        return error if 1e-10 < self.sigma < 1e10 else np.inf


class GaussianByDifferences(ByDifferences):
    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops.DIFFERENCES, (-(self.sigma**2) * LOG2_E, 0.0, 0.0)

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """It may skip kernel values of about two roundoffs, which `rounding` more than covers."""
        reach = (6 if points.dtype == np.float64 else 4) / self.sigma
        if not costs.is_worth_screening(len(points), centres, reach):
            return super().sums(points, centres, weights)
        total = np.empty(len(points))

        def fill(rows: np.ndarray) -> None:
            own = points.take(rows, axis=0)
            near = within_reach(own, centres, reach)
            total[rows] = self._sums(own, Panels.of(centres.take(near, axis=0)), weights[near])

        share(fill, cells(points), self.sums_seconds(len(points), len(centres)) / 10)
        return total


class MaternByDifferences(ByDifferences):
    cost = "roots"

    def __init__(self, kernel: Any, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.nu = float(kernel.nu)

    @classmethod
    def suits(cls, kernel: Any, X: np.ndarray) -> bool:
        return kernel.has_closed_form and super().suits(kernel, X)

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops.MATERN, (2 * self.nu * self.sigma**2, *MATERN_POLYNOMIALS[self.nu])


class MultiquadricByDifferences(ByDifferences):
    """For the powers that a root and a few products give."""

    cost = "roots"
    LARGEST_ALPHA = 8

    def __init__(self, kernel: Any, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.whole, self.half = divmod(2 * float(kernel.alpha), 2)

    @classmethod
    def suits(cls, kernel: Any, X: np.ndarray) -> bool:
        is_simple = kernel.alpha % 0.5 == 0 and kernel.alpha <= cls.LARGEST_ALPHA
        return is_simple and super().suits(kernel, X)

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops.MULTIQUADRIC, (self.sigma**2, self.whole, self.half)


class GaussianByProducts(CompiledEvaluator):
    """The Gaussian's exponent as 2⟨z, z′⟩ − ‖z‖² − ‖z′‖², where z = σ(x − origin).

    That takes a third of the time a coordinate, but it cancels, so the error grows with ‖z‖.
    """

    role = "quick"
    REACH = 1e5  # the largest ‖z‖ for which the exponent keeps some digits

    def __init__(self, kernel: Any, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.sigma, self.origin = float(kernel.sigma), self._origin(X)
        self.seconds = _product_seconds(_sample(X) - self.origin)

    @staticmethod
    def _origin(X: np.ndarray) -> np.ndarray:
        """About the mean, but 0 in coordinates that are often 0, which keeps them so."""
        sample = _sample(X)
        return sample.mean(axis=0) * (3 * np.count_nonzero(sample, axis=0) > 2 * len(sample))

    @classmethod
    def suits(cls, kernel: Any, X: np.ndarray) -> bool:
        limit = cls.REACH / kernel.sigma / X.shape[1] ** 0.5
        if 4 * np.vdot(X, X) < limit * limit:  # quick, and usually enough
            return True
        return bool(np.abs(X - cls._origin(X)).max() < limit)

    @classmethod
    def pays(cls, kernel: Kernel, X: np.ndarray, harmless: float) -> bool:
        if X.shape[1] > costs.PRODUCTS_DIMENSION:
            return True
        if X.shape[1] <= 2 or X.size <= costs.PRODUCTS_ENTRIES or harmless == 0:
            return False
        sample = X[:: len(X) // 100 + 1]
        trial = cls(kernel, sample)
        return bool(np.mean(trial.rounding(trial.lift(sample))) ** 2 < harmless)

    def lift(self, X: np.ndarray) -> np.ndarray:
        lifted, scale = np.empty((len(X), X.shape[1] + 1)), self.sigma * (2 * LOG2_E) ** 0.5
        loops.lift(self.precise(X), self.origin, scale, (10 * self.REACH) ** 2, lifted)
        return lifted

    def rounding(self, points: np.ndarray) -> np.ndarray:
        # The exponent −s errs by (2d + 10)(‖z‖ + ‖z′‖)² roundoffs, and since ‖z′‖ ≤ ‖z‖ + √s,
        # exp(−s)(‖z‖ + ‖z′‖)² ≤ (2‖z‖ + 1)(2‖z′‖ + 1).
        spread = (2 * points.shape[1] + 8) * (2 * np.sqrt(-points[:, -1] / LOG2_E) + 1) ** 2
        return np.sqrt(ROUNDOFF * (spread + 3 + SUM_ROUNDOFFS))

    def single_error(self, points: np.ndarray) -> float:
        is_in_range = points[:, -1].min() > -1e5
        return SINGLE_ROUNDOFF * (1 - points[:, -1].mean() / LOG2_E) if is_in_range else np.inf

    def square_matrix(self, points: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        if not costs.is_wide(len(points), points.shape[1], self.seconds):
            return super().square_matrix(points, out)
        z, last = points[:, :-1], points[:, -1]
        parts = share(
            lambda some: z[:, some] @ z[:, some].T,
            slices(z.shape[1], max(4 * len(z), 2048)),
            len(z) ** 2 * self.seconds / 2,
        )
        return np.exp2(sum(parts) + (last + last[:, None]), out=out)

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops.PRODUCTS, (0.0, 0.0, 0.0)


class PolynomialByProducts(CompiledEvaluator):
    """Its own formula, within its own bounds."""

    def __init__(self, kernel: Any, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.degree, self.offset = float(kernel.degree), float(kernel.offset)
        self.seconds = _product_seconds(_sample(X))

    @classmethod
    def suits(cls, kernel: Any, X: np.ndarray) -> bool:
        return bool(kernel.degree <= 16 and len(X))  # repeated squaring is quicker beyond

    def single_error(self, points: np.ndarray) -> float:
        is_in_range = 1e-10 < self.kernel.diagonal(points).max() < 1e20
        return 2 * self.degree * SINGLE_ROUNDOFF if is_in_range else np.inf

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops.POWER, (self.offset, self.degree, 0.0)


class FourierByProducts(CompiledEvaluator):
    """Both Fourier kernels from products of two numbers that `lift` finds for each coordinate.

    The strong kernel needs sin((x − y)/2), and the weak one exp(±(x − y)/q).
    """

    role = "quick"

    def __init__(self, kernel: Any, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.q, self.is_strong = float(kernel.q), isinstance(kernel, StrongFourier)
        self.peak = float(kernel.diagonal(np.zeros((1, X.shape[1])))[0])
        #: About the largest slope of log f, by which errors in the arguments are magnified.
        self.steepness = 2 * self.q**0.5 / (1 - self.q) if self.is_strong else 2 * np.pi / self.q
        self.seconds = costs.compiled_value("Fourier", X.shape[1])

    @classmethod
    def suits(cls, kernel: Kernel, X: np.ndarray) -> bool:
        return cls(kernel, X).steepness < 200

    @classmethod
    def pays(cls, kernel: Kernel, X: np.ndarray, harmless: float) -> bool:
        return len(X) > costs.FOURIER_ROWS

    def lift(self, X: np.ndarray) -> np.ndarray:
        if self.is_strong:
            pairs = np.stack([np.sin(X / 2), np.cos(X / 2)], axis=2) * self.steepness**0.5
        else:
            pairs = np.stack([np.exp(X / self.q), np.exp(-X / self.q)], axis=2)
        return np.ascontiguousarray(pairs.reshape(len(X), 2 * X.shape[1]))

    def rounding(self, points: np.ndarray) -> np.ndarray:
        roundoffs = points.shape[1] / 2 * (24 + 8 * self.steepness) + SUM_ROUNDOFFS
        return np.full(len(points), np.sqrt(ROUNDOFF * roundoffs * self.peak))

    def single_error(self, points: np.ndarray) -> float:
        error = SINGLE_ROUNDOFF * (1 + self.steepness * self.is_strong)
        return error if self.steepness < 50 and 1e-10 < self.peak < 1e10 else np.inf

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        if self.is_strong:
            return loops.QUOTIENTS, (self.peak, 0.0, 0.0)
        wrap = np.exp(-self.steepness)
        return loops.MIXTURES, (self.peak, 1 / (1 + wrap), wrap / (1 + wrap))
