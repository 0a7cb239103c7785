"""Kernel matrices and kernel sums, tile by tile, with bounds on their rounding errors."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from svm_consistency.kernels import Kernel
from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers import costs
from svm_consistency.solvers.numbered import NumberedKernel, as_numbers
from svm_consistency.solvers.products import compensated, loops
from svm_consistency.solvers.products.chunks import CHUNK, SUM_ROUNDOFFS, slices
from svm_consistency.solvers.products.copying import mirror
from svm_consistency.solvers.products.submatrix import Submatrix
from svm_consistency.solvers.products.threads import share

ALIGNED = 32  # `_columns` may be cut at multiples of this
STRIP = 384  # rows of the kernel matrix that `product` takes at a time


def rounded(values: np.ndarray) -> np.ndarray:
    """The values in float64, whichever evaluator gave them."""
    return values.astype(float, copy=False)


class Evaluator:
    """Evaluates any kernel in float64 through its own formula.

    Every method but `lift` takes lifted points, which may be indexed by row like plain ones.
    """

    role = "plain"  #: see `table`
    roundoff = ROUNDOFF
    is_stored = False  #: whether the values are read from memory, so that a block costs nothing
    TRIANGLE_ROWS = 128  #: that `square_matrix` takes at a time

    def __init__(self, kernel: Kernel, X: np.ndarray) -> None:
        self.kernel = kernel
        self.seconds = costs.formula_value(kernel, X.shape[1])  #: for one kernel value

    @classmethod
    def suits(cls, kernel: Kernel, X: np.ndarray) -> bool:
        """Whether its error bounds hold for centres among these points."""
        return True

    @classmethod
    def pays(cls, kernel: Kernel, X: np.ndarray, harmless: float) -> bool:
        """Whether it is worth its error bounds, if those below `harmless` do not matter."""
        return True

    def precise(self, values: np.ndarray) -> np.ndarray:
        """The values in this evaluator's precision."""
        values = np.ascontiguousarray(values, float)
        return values if values.flags.writeable else values.copy()  # or numba would compile anew

    def lift(self, X: np.ndarray) -> np.ndarray:
        """The points in the form that this evaluator works on."""
        return self.precise(X)

    def rounding(self, points: np.ndarray) -> np.ndarray:
        """Per row e(x): a term w·k(x, y) of a sum errs by at most |w| e(x) e(y)."""
        roundoffs = self.kernel.rounding(points) + SUM_ROUNDOFFS * self.kernel.diagonal(points)
        return np.sqrt(self.roundoff * np.abs(roundoffs))

    def matrix(
        self, centres: np.ndarray, points: np.ndarray, out: np.ndarray | None = None
    ) -> np.ndarray:
        """The kernel matrix, with a row for each centre."""
        return self.against(points)(centres, out)

    def against(self, points: np.ndarray) -> Callable[..., np.ndarray]:
        """`matrix` as a function of the centres and `out`, prepared for many calls."""
        columns, height = self._columns(points), self._tile_height(points)

        def matrix(centres: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
            shape = len(centres), len(columns)
            result = np.empty_like(centres, order="C", shape=shape) if out is None else out
            share(
                lambda rows: self._fill(centres[rows], columns, result[rows]),
                slices(len(centres), height),
                result.size * self.seconds,
            )
            return result

        return matrix

    def square_matrix(self, points: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        """The kernel matrix of one set of points, from one triangle where that pays.

        For a large one, `out` may be of float32 and have spare columns.
        """
        if not costs.is_worth_mirroring(len(points), self.seconds) or points.dtype != np.float64:
            return self.matrix(points, points, out)
        result = np.empty((len(points), len(points))) if out is None else out
        columns = self._columns(points)

        def fill(rows: slice) -> None:
            is_rounded = result.dtype != points.dtype
            strip = np.zeros((len(points[rows]), rows.stop)) if is_rounded else result[rows]
            self._fill_triangle(points[rows], columns[: rows.stop], strip)
            if is_rounded:
                result[rows, : rows.stop] = strip
            mirror(result, rows.start, rows.stop)

        share(fill, slices(len(points), self.TRIANGLE_ROWS)[::-1], result.size * self.seconds / 2)
        return result

    def submatrix(self, points: np.ndarray, out: np.ndarray | None = None) -> Submatrix:
        """As `square_matrix`, but values that are in memory already are not copied."""
        return Submatrix.whole(self.square_matrix(points, out))

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Σⱼ weights[j]·k(centres[j], x) for each point x."""
        return self._shared_sums(points, self._columns(centres), weights)

    def sums_seconds(self, points: int, centres: int) -> float:
        """The rough cost of `sums`."""
        return points * centres * self.seconds

    def function(
        self, centres: np.ndarray, weights: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        """`sums` as a function of the points, prepared for many calls."""
        return functools.partial(self._shared_sums, centres=self._columns(centres), weights=weights)

    def sum_errors(
        self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray
    ) -> np.ndarray:
        """A bound on the error of `sums` at each point."""
        return self.rounding(points) * (np.abs(weights) @ self.rounding(centres))

    def dot(self, weights: np.ndarray, values: np.ndarray) -> float:
        """weights @ values, within two roundoffs of |weights| @ |values| and one of float64."""
        return compensated.dot(weights, values)

    def product(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """K @ weights from one triangle of K, where the weights are those of the first rows.

        Its sums are longer than those of `sums`: up to STRIP + 2·len(points)/STRIP roundoffs more.
        """
        count, padded = len(points), np.zeros(len(points), points.dtype)
        padded[: len(weights)], columns = weights, self._columns(points)

        def strip(rows: slice) -> np.ndarray:
            total, later = np.zeros(count - rows.start, points.dtype), slice(rows.stop, None)
            own, at_later = np.split(total, [rows.stop - rows.start])
            own += self._sums(points[rows], columns[rows], padded[rows])
            own += self._both_ways(
                points[rows], padded[rows], columns[later], padded[later], at_later
            )
            return total

        weighted = min(-(-len(weights) // ALIGNED) * ALIGNED, count)
        result, strips = np.zeros(count), slices(weighted, STRIP)
        for batch in slices(len(strips), 32):
            seconds = STRIP * len(strips[batch]) * count * self.seconds / 2
            for total in share(strip, strips[batch], seconds):
                result[count - len(total) :] += total
        return result

    def single_error(self, points: np.ndarray) -> float:
        """The typical relative error if the points are cast to float32; infinite if barred."""
        return np.inf

    def _columns(self, points: np.ndarray) -> Any:
        """The points in the form that the methods below take for their second set."""
        return points

    def _shared_sums(self, points: np.ndarray, centres: Any, weights: np.ndarray) -> np.ndarray:
        total = self.precise(np.empty(len(points)))

        def fill(rows: slice) -> None:
            total[rows] = self._sums(points[rows], centres, weights)

        chunks = slices(len(points), self._chunk_length(points, centres))
        share(fill, chunks, len(points) * len(centres) * self.seconds)
        return total

    def _tile_height(self, points: np.ndarray) -> int:
        return max(CHUNK // len(points), min(4 * points.shape[1], 256), 16)

    def _chunk_length(self, points: np.ndarray, centres: np.ndarray) -> int:
        return max(256, CHUNK // max(len(centres), 16))

    def _fill(self, centres: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
        """Write the first columns of `out`: all, or else a multiple of `ALIGNED`."""
        out[:, : len(points)] = self.kernel.gram(centres, points)

    def _fill_triangle(self, centres: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
        """`_fill` up to the diagonal at least, where the centres are the last of the points."""
        self._fill(centres, points, out)

    def _sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        sums = np.zeros((2, len(points)))
        for group in slices(len(centres), max(16, CHUNK // len(points))):
            tile = self.precise(self.kernel.gram(centres[group], points))
            loops.accumulate(tile, *map(np.arange, tile.shape), weights[group], *sums)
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
            tile = self.kernel.gram(points, centres[group])
            total += tile @ weights[group]
            at_centres[group] += point_weights @ tile
        return total


class NumberedEvaluator(Evaluator):
    """For a kernel on row numbers. Its role is that of the evaluator behind the kernel."""

    kernel: NumberedKernel

    def __init__(self, kernel: NumberedKernel, X: np.ndarray) -> None:
        self.kernel, self.seconds, self.role = kernel, kernel.seconds, kernel.role

    def rounding(self, points: np.ndarray) -> np.ndarray:
        return self.kernel.term_errors[as_numbers(points)]

    def function(
        self, centres: np.ndarray, weights: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        return functools.partial(self.sums, centres=centres, weights=weights)

    def product(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.sums(points, points[: len(weights)], weights)

    def _fill(self, centres: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
        self.kernel.fill(as_numbers(centres), as_numbers(points), out)
