"""Kernel matrices and kernel sums, tile by tile, with bounds on their rounding errors."""

import copy
import functools
from collections.abc import Callable
from types import ModuleType

import numpy as np

from svm_consistency.kernels import FourierKernel, Kernel
from svm_consistency.solvers.chunks import slices
from svm_consistency.solvers.threads import share

HAS_LONG_DOUBLE = np.finfo(np.longdouble).nmant >= 63
TILE = 2**15  # entries, to fit the second-level cache
STRIP = 384  # rows of the kernel matrix that `product` takes at a time
READING = 4e-10  # seconds to read a stored kernel value
SUM_ROUNDOFFS = 16  # 12 within a group of terms, the rest for its total and for scaled weights


@functools.cache
def loops() -> ModuleType:
    """The compiled loops over kernel values, imported late because numba takes a while to load."""
    from svm_consistency.solvers import compiled

    return compiled


@functools.cache
def roundoff(dtype: type | np.dtype) -> float:
    """The largest relative error of one operation."""
    return float(np.finfo(dtype).epsneg)


def matrix_sums(matrix: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """weights @ matrix, as accurate as `Evaluator.sums`."""
    rows = np.flatnonzero(weights)

    def part(some: slice) -> np.ndarray:
        sums = np.zeros((2, matrix.shape[1]))
        loops().accumulate(matrix, rows[some], weights[rows[some]], *sums)
        return sums

    batches = slices(max(len(rows), 1), max(256, 2**20 // matrix.shape[1]))
    return merged(share(part, batches, len(rows) * matrix.shape[1] * READING))


def merged(sums: list[np.ndarray]) -> np.ndarray:
    """The value of several compensated sums together, each a total and a carry."""
    total, carry = sums[0]
    for other_total, other_carry in sums[1:]:
        two_sum(other_total, total, carry)
        carry += other_carry
    return total + carry


def _fast_exp(values: np.ndarray) -> np.ndarray:
    if not values.max(initial=0) < 709:
        return np.exp(values)
    result = np.array(values, order="C")
    loops().exponentiate(result.reshape(-1))
    return result


class Evaluator:
    """Evaluates any kernel in float64 through its own formula.

    Every method but `lift` takes lifted points, which may be indexed by row like plain ones.
    """

    dtype: type = np.float64

    def __init__(self, kernel: Kernel, dimension: int) -> None:
        self.kernel = copy.copy(kernel)
        #: The rough cost of one kernel value, for choosing between methods.
        is_product = isinstance(kernel, FourierKernel)
        self.seconds = 1e-9 * (10 * dimension if is_product else 2 + 0.1 * dimension)
        if kernel.supports_long_double and self.dtype is np.float64:
            self.kernel.exp = _fast_exp

    def lift(self, X: np.ndarray) -> np.ndarray:
        """The points in the form that this evaluator works on."""
        # Writeable, as numba would compile anew for a read-only array.
        return np.require(X, self.dtype, ["C", "W"])

    def rounding(self, points: np.ndarray) -> np.ndarray:
        """Per row e(x): a term w·k(x, y) of a sum errs by at most |w| e(x) e(y)."""
        roundoffs = self.kernel.rounding(points) + SUM_ROUNDOFFS * self.kernel.diagonal(points)
        return np.sqrt(roundoff(self.dtype) * np.abs(roundoffs))

    def matrix(
        self, centres: np.ndarray, points: np.ndarray, out: np.ndarray | None = None
    ) -> np.ndarray:
        """The kernel matrix, with a row for each centre."""
        result = np.empty((len(centres), len(points)), points.dtype) if out is None else out
        share(
            lambda rows: self._fill(centres[rows], points, result[rows]),
            slices(len(centres), self._tile_height(points)),
            result.size * self.seconds,
        )
        return result

    def square_matrix(self, points: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The kernel matrix of one set of points, from one triangle where that pays."""
        if self.seconds < 2e-9 or len(points) < 300 or points.dtype != np.float64:
            return self.matrix(points, points, out)
        result = np.empty((len(points), len(points))) if out is None else out

        def fill(rows: slice) -> None:
            self._fill(points[rows], points[: rows.stop], result[rows])
            loops().mirror(result, rows.start, rows.stop)

        share(fill, slices(len(points), 128)[::-1], result.size * self.seconds / 2)
        return result

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Σⱼ weights[j]·k(centres[j], x) for each point x."""
        total: np.ndarray = np.empty(len(points), self.dtype)

        def fill(rows: slice) -> None:
            total[rows] = self._sums(points[rows], centres, weights)

        chunks = slices(len(points), self._chunk_length(points, centres))
        share(fill, chunks, len(points) * len(centres) * self.seconds)
        return total

    def sums_seconds(self, points: int, centres: int) -> float:
        """The rough cost of `sums`."""
        return points * centres * self.seconds

    def function(
        self, centres: np.ndarray, weights: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        """`sums` as a function of the points, prepared for many calls."""
        return functools.partial(self.sums, centres=centres, weights=weights)

    def sum_errors(
        self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """A bound on the error of `sums` at each point."""
        return self.rounding(points) * (np.abs(weights) @ self.rounding(centres))

    def product(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K @ weights from one triangle of K, where the weights are those of the first rows.

        Its sums are longer than those of `sums`: up to STRIP + 2·len(points)/STRIP roundoffs more.
        """
        count, padded = len(points), np.zeros(len(points), points.dtype)
        padded[: len(weights)] = weights

        def strip(rows: slice) -> np.ndarray:
            total, later = np.zeros(count - rows.start, points.dtype), slice(rows.stop, None)
            own, at_later = np.split(total, [rows.stop - rows.start])
            own += self._sums(points[rows], points[rows], padded[rows])
            own += self._both_ways(
                points[rows], padded[rows], points[later], padded[later], at_later
            )
            return total

        result, strips = np.zeros(count), slices(len(weights), STRIP)
        for batch in slices(len(strips), 32):
            seconds = STRIP * len(strips[batch]) * count * self.seconds / 2
            for total in share(strip, strips[batch], seconds):
                result[count - len(total) :] += total
        return result

    def single_error(self, points: np.ndarray) -> float:
        """The typical relative error if the points are cast to float32; infinite if barred."""
        return np.inf

    def _tile_height(self, points: np.ndarray) -> int:
        return max(TILE // len(points), min(4 * points.shape[1], 256), 16)

    def _chunk_length(self, points: np.ndarray, centres: np.ndarray) -> int:
        return max(256, TILE // max(len(centres), 16))

    def _fill(self, centres: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
        """Write the first columns of `out`: all, or else a multiple of 32."""
        out[:, : len(points)] = self._tile(centres, points)

    def _tile(self, centres: np.ndarray, points: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(self.kernel.gram(centres, points), dtype=self.dtype)

    def _sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        sums: np.ndarray = np.zeros((2, len(points)), self.dtype)
        for group in slices(len(centres), max(16, TILE // len(points))):
            self._accumulate(self._tile(centres[group], points), weights[group], *sums)
        return sums[0] + sums[1]

    def _both_ways(
        self,
        points: np.ndarray,
        point_weights: np.ndarray,
        centres: np.ndarray,
        weights: np.ndarray,
        at_centres: np.ndarray,
    ) -> np.ndarray:
        """Return K @ weights, and add point_weights @ K to `at_centres`."""
        total = np.zeros(len(points))
        for group in slices(len(centres), STRIP):
            tile = self._tile(points, centres[group])
            total += tile @ weights[group]
            at_centres[group] += point_weights @ tile
        return total

    def _accumulate(
        self, tile: np.ndarray, weights: np.ndarray, total: np.ndarray, carry: np.ndarray
    ) -> None:
        loops().accumulate(tile, np.arange(len(tile)), weights, total, carry)


class PairwiseEvaluator(Evaluator):
    """Bounds errors pair by pair: slower, and far sharper where the diagonal spans decades."""

    def sum_errors(
        self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        scales = self.rounding(points)
        if scales.max(initial=0) <= 2 * scales.min(initial=np.inf):
            return super().sum_errors(points, centres, weights)
        errors: np.ndarray = np.zeros(len(points), self.dtype)
        for rows in slices(len(points), max(64, TILE // max(len(centres), 1))):
            roundoffs = self.kernel.pairwise_rounding(points[rows], centres)
            roundoffs = roundoffs + SUM_ROUNDOFFS * np.abs(self.kernel.gram(points[rows], centres))
            errors[rows] = roundoffs @ np.abs(weights)
        return roundoff(self.dtype) * errors


class LongDoubleEvaluator(PairwiseEvaluator):
    """Three more digits on x86, at some fifty times the cost."""

    dtype = np.longdouble

    def __init__(self, kernel: Kernel, dimension: int) -> None:
        super().__init__(kernel, dimension)
        self.seconds *= 15

    def _accumulate(
        self, tile: np.ndarray, weights: np.ndarray, total: np.ndarray, carry: np.ndarray
    ) -> None:
        for group in slices(len(tile), 12):
            part = np.dot(weights[group], tile[group])
            two_sum(part, total, carry)


def two_sum(part: np.ndarray, total: np.ndarray, carry: np.ndarray) -> None:
    """Add `part` to `total`, and what that rounds away to `carry`."""
    new = total + part
    kept = new - total
    carry += (total - (new - kept)) + (part - kept)
    total[:] = new
