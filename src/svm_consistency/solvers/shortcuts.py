"""Faster evaluators for particular kernels, and the choice among all evaluators."""

from abc import ABC, abstractmethod

import numpy as np

from svm_consistency.kernels import Gaussian, Kernel, StrongFourier, WeakFourier
from svm_consistency.kernels.fourier import TWO_PI, TWO_PI_TAIL
from svm_consistency.solvers.chunks import slices
from svm_consistency.solvers.evaluation import (
    HAS_LONG_DOUBLE,
    SUM_ROUNDOFFS,
    TILE,
    Evaluator,
    PairwiseEvaluator,
    loops,
    roundoff,
)
from svm_consistency.solvers.threads import thread_count

LOG2_E = 1.4426950408889634


class CompiledEvaluator(Evaluator, ABC):
    """A kernel that is one of the formulas of `compiled.kernel_pass`, in either precision."""

    @abstractmethod
    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        """The formula and its constants."""

    def _tile_height(self, points: np.ndarray) -> int:
        return max(4 * TILE // len(points), 128)

    def _chunk_length(self, points: np.ndarray, centres: np.ndarray) -> int:
        # Each chunk transposes the centres anew. The sums do not depend on where chunks end.
        pieces = 1 if thread_count() == 1 else 4 * thread_count()
        return max(min(len(points) // pieces + 1, 2048), 4 * TILE // max(len(centres), 16), 128)

    def _fill(self, centres: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
        none = np.empty(0, out.dtype)
        arguments = out, none, np.empty((2, 0)), none, none
        loops().kernel_pass(*self._formula(), centres, points, *arguments)

    def _sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self._both_ways(points, weights[:0], centres, weights, weights[:0])

    def _both_ways(
        self,
        points: np.ndarray,
        point_weights: np.ndarray,
        centres: np.ndarray,
        weights: np.ndarray,
        at_centres: np.ndarray,
    ) -> np.ndarray:
        sums, no_tile = np.zeros((2, len(points))), np.empty((0, 0), points.dtype)
        arguments = no_tile, weights, sums, point_weights, at_centres
        loops().kernel_pass(*self._formula(), points, centres, *arguments)
        return sums[0] + sums[1]


class GaussianByDifferences(CompiledEvaluator):
    """The Gaussian kernel by its own formula."""

    def __init__(self, kernel: Gaussian, dimension: int) -> None:
        super().__init__(kernel, dimension)
        self.sigma = float(kernel.sigma)
        self.seconds = (1 + 0.06 * dimension) * 1e-9

    def rounding(self, points: np.ndarray) -> np.ndarray:
        # As the kernel's, and one more roundoff for the change to base 2.
        roundoffs = self.kernel.rounding(points[:1]) + 1 + SUM_ROUNDOFFS
        return np.full(len(points), np.sqrt(roundoff(float) * roundoffs))

    def single_error(self, points: np.ndarray) -> float:
        is_in_range = 1e-10 < self.sigma < 1e10
        return (
            roundoff(np.float32) * (1 + self.sigma * np.abs(points).max())
            if is_in_range
            else np.inf
        )

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops().DIFFERENCES, (-(self.sigma**2) * LOG2_E, 0.0, 0.0)


class GaussianByProducts(CompiledEvaluator):
    """The Gaussian's exponent as 2⟨z, z′⟩ − ‖z‖² − ‖z′‖², where z = σ(x − origin).

    That takes a third of the time a coordinate, but it cancels, so the error grows with ‖z‖.
    """

    REACH = 1e5  # the largest ‖z‖ for which the exponent keeps some digits

    def __init__(self, kernel: Gaussian, origin: np.ndarray) -> None:
        super().__init__(kernel, len(origin))
        self.sigma, self.origin = float(kernel.sigma), origin
        self.seconds = (1 + 0.045 * len(origin)) * 1e-9

    def suits(self, X: np.ndarray) -> bool:
        """Whether these points are within reach."""
        return bool(self.sigma * np.abs(X - self.origin).max() * X.shape[1] ** 0.5 < self.REACH)

    def lift(self, X: np.ndarray) -> np.ndarray:
        lifted = np.zeros((len(X), X.shape[1] + 1))
        np.subtract(X, self.origin, out=lifted[:, :-1])
        lifted *= self.sigma * np.sqrt(2 * LOG2_E)
        squares = np.vecdot(lifted, lifted)
        # Training points are within reach. Others so far off that they could overflow get values 0.
        is_far = squares > (10 * self.REACH) ** 2
        lifted[is_far], squares[is_far] = 0, np.inf
        lifted[:, -1] = -0.5 * squares
        return lifted

    def rounding(self, points: np.ndarray) -> np.ndarray:
        # The exponent −s errs by (2d + 10)(‖z‖ + ‖z′‖)² roundoffs, and since ‖z′‖ ≤ ‖z‖ + √s,
        # exp(−s)(‖z‖ + ‖z′‖)² ≤ (2‖z‖ + 1)(2‖z′‖ + 1).
        spread = (2 * points.shape[1] + 8) * (2 * np.sqrt(-points[:, -1] / LOG2_E) + 1) ** 2
        return np.sqrt(roundoff(float) * (spread + 3 + SUM_ROUNDOFFS))

    def single_error(self, points: np.ndarray) -> float:
        is_in_range = points[:, -1].min() > -1e5
        return roundoff(np.float32) * (1 - points[:, -1].mean() / LOG2_E) if is_in_range else np.inf

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        return loops().PRODUCTS, (0.0, 0.0, 0.0)


class FourierByProducts(CompiledEvaluator):
    """Both Fourier kernels from products of two numbers that `lift` finds for each coordinate.

    The strong kernel needs sin((x − y)/2), and the weak one exp(±(x − y)/q).
    """

    def __init__(self, kernel: StrongFourier | WeakFourier, dimension: int) -> None:
        super().__init__(kernel, dimension)
        self.q, self.is_strong = float(kernel.q), isinstance(kernel, StrongFourier)
        self.peak = float(kernel.diagonal(np.zeros((1, dimension)))[0])
        self.steepness = 2 * self.q**0.5 / (1 - self.q) if self.is_strong else 2 * np.pi / self.q
        self.seconds = (0.5 + 0.23 * dimension) * 1e-9

    def lift(self, X: np.ndarray) -> np.ndarray:
        if self.is_strong:
            pairs = np.stack([np.sin(X / 2), np.cos(X / 2)], axis=2) * self.steepness**0.5
        else:
            pairs = np.stack([np.exp(X / self.q), np.exp(-X / self.q)], axis=2)
        return np.ascontiguousarray(pairs.reshape(len(X), 2 * X.shape[1]))

    def rounding(self, points: np.ndarray) -> np.ndarray:
        roundoffs = points.shape[1] / 2 * (24 + 8 * self.steepness) + SUM_ROUNDOFFS
        return np.full(len(points), np.sqrt(roundoff(float) * roundoffs * self.peak))

    def single_error(self, points: np.ndarray) -> float:
        is_in_range = self.steepness < 50 and 1e-10 < self.peak < 1e10
        return (
            roundoff(np.float32) * (1 + self.steepness * self.is_strong) if is_in_range else np.inf
        )

    def _formula(self) -> tuple[int, tuple[float, float, float]]:
        if self.is_strong:
            return loops().QUOTIENTS, (self.peak, 0.0, 0.0)
        wrap = np.exp(-self.steepness)
        return loops().MIXTURES, (self.peak, 1 / (1 + wrap), wrap / (1 + wrap))


class WeakFourierOnCircle(Evaluator):
    """In one dimension this kernel is a sum of products of exp(±x/q), so running sums suffice.

    Long doubles have the range for those factors, and make 4096 plain additions err like two.
    """

    SMALLEST_Q = 0.002

    def __init__(self, kernel: WeakFourier) -> None:
        super().__init__(kernel, 1)
        self.q, self.peak = np.longdouble(kernel.q), kernel.profile(np.zeros(1, np.longdouble))[0]

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        order = np.argsort(centres[:, 0])
        wrap = np.exp(-(np.longdouble(TWO_PI) + TWO_PI_TAIL) / self.q)
        growth, total = np.exp(points[:, 0] / self.q), np.zeros(len(points), np.longdouble)
        for group in slices(len(centres), 4096):
            z, w = centres[order[group], 0], weights[order[group]]
            factor = np.exp(z / self.q)
            terms = np.array([w * factor, w / factor])
            left, right = np.zeros((2, 2, len(z) + 1), np.longdouble)
            left[:, 1:], right[:, -2::-1] = terms.cumsum(axis=1), terms[:, ::-1].cumsum(axis=1)
            place = np.searchsorted(z, points[:, 0])
            total += (left[0] + wrap * right[0])[place] / growth
            total += (right[1] + wrap * left[1])[place] * growth
        return (total * (self.peak / (1 + wrap))).astype(np.float64)

    def product(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.sums(points, points[: len(weights)], weights)


def fast_evaluator(kernel: Kernel, X: np.ndarray) -> Evaluator:
    """A quick float64 evaluator for these training points."""
    count, dimension = X.shape
    if type(kernel) is Gaussian:
        if dimension > 20 and (products := GaussianByProducts(kernel, X.mean(axis=0))).suits(X):
            return products
        return careful_evaluator(kernel, X)
    if type(kernel) is WeakFourier and dimension == 1 and count > 50:
        is_in_range = HAS_LONG_DOUBLE and kernel.q >= WeakFourierOnCircle.SMALLEST_Q
        return WeakFourierOnCircle(kernel) if is_in_range else Evaluator(kernel, dimension)
    if (type(kernel) is StrongFourier or type(kernel) is WeakFourier) and count > 50:
        evaluator = FourierByProducts(kernel, dimension)
        if evaluator.steepness < 200:
            return evaluator
    return Evaluator(kernel, dimension)


def quicker_within(error: float, evaluator: Evaluator, X: np.ndarray) -> Evaluator:
    """A somewhat quicker evaluator if one errs by less than `error`, or else the given one."""
    if type(evaluator) is GaussianByDifferences and X.shape[1] > 2 and X.size > 3000:
        products = GaussianByProducts(Gaussian(evaluator.sigma), X.mean(axis=0))
        sample = products.lift(X[:: len(X) // 100 + 1])
        if products.suits(X) and np.mean(products.rounding(sample)) ** 2 < error:
            return products
    return evaluator


def careful_evaluator(kernel: Kernel, X: np.ndarray) -> Evaluator:
    """The float64 evaluator with the smallest error bounds."""
    if type(kernel) is Gaussian and 1e-100 < kernel.sigma < 1e100:  # σ² must be in range
        return GaussianByDifferences(kernel, X.shape[1])
    return PairwiseEvaluator(kernel, X.shape[1])
