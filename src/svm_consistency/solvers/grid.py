"""Sums of Gaussians in the plane, in time linear in the points and in the centres.

On each axis, exp(−σ²(x − y)²) = 2σ/√π·∫ b(x − t) b(y − t) dt for the bump b(s) = exp(−2σ²s²).
With a step of at most 1/(4σ), the trapezoidal rule errs by a relative 2·exp(−4π²), which is below
one roundoff. All its terms are positive, so nothing cancels.
"""

import functools
import math
from collections.abc import Callable

import numpy as np

from svm_consistency.kernels import Gaussian
from svm_consistency.solvers.chunks import slices
from svm_consistency.solvers.evaluation import merged, roundoff, two_sum
from svm_consistency.solvers.shortcuts import GaussianByDifferences
from svm_consistency.solvers.threads import share

REACH = 4.3  # in units of 1/σ; beyond it the bumps add up to less than a roundoff
CHUNK = 256  # centres whose terms are summed without compensation
MOST_NODES = 400  # on an axis


class GaussianOnGrid(GaussianByDifferences):
    """For centres within the range of X. A few centres are left to the plain formula."""

    def __init__(self, kernel: Gaussian, X: np.ndarray) -> None:
        super().__init__(kernel, 2)
        self.bump = GaussianByDifferences(Gaussian(self.sigma * math.sqrt(2)), 1)
        # A step of few digits has exact multiples.
        fraction, exponent = math.frexp(0.25 / self.sigma)
        step = math.ldexp(math.floor(32 * fraction), exponent - 5)
        self.factor = (2 * self.sigma * step) ** 2 / math.pi
        margin = REACH / self.sigma
        self.nodes = [
            np.arange((x.min() - margin) // step, (x.max() + margin) // step + 2)[:, None] * step
            for x in X.T
        ]
        rows, columns = map(len, self.nodes)
        #: The cost for each point, and for each centre.
        self.grid_seconds = (rows + columns) * 1.8e-9 + rows * columns * 5e-11

    @staticmethod
    def suits(kernel: Gaussian, X: np.ndarray) -> bool:
        """Whether the grid would be small, and its nodes exact."""
        extents = [kernel.sigma * np.ptp(x) + 2 * REACH for x in X.T]
        is_in_range = 1e-100 < kernel.sigma < 1e100 and kernel.sigma * np.abs(X).max() < 1e12
        return len(extents) == 2 and is_in_range and 4.3 * max(extents) < MOST_NODES

    def rounding(self, points: np.ndarray) -> np.ndarray:
        # 40 for the four bumps of a term, its factors and the rule; the rest for the three sums.
        roundoffs = 40 + CHUNK + sum(map(len, self.nodes))
        return np.full(len(points), math.sqrt(roundoff(float) * roundoffs))

    def single_error(self, points: np.ndarray) -> float:
        return np.inf

    def sums_seconds(self, points: int, centres: int) -> float:
        return min((points + centres) * self.grid_seconds, points * centres * self.seconds)

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return self.function(centres, weights)(points)

    def function(
        self, centres: np.ndarray, weights: np.ndarray
    ) -> Callable[[np.ndarray], np.ndarray]:
        if len(centres) * self.seconds < self.grid_seconds:
            return functools.partial(super().sums, centres=centres, weights=weights)
        return functools.partial(self._read, self._spread(centres, weights))

    def _bumps(self, points: np.ndarray) -> list[np.ndarray]:
        """For each axis, a row for each node and a column for each point."""
        pairs = zip(self.nodes, points.T.copy(), strict=True)
        return [self.bump.matrix(nodes, x[:, None]) for nodes, x in pairs]

    def _spread(self, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        def part(batch: slice) -> np.ndarray:
            sums = np.zeros((2, *map(len, self.nodes)))
            for chunk in slices(batch.stop - batch.start, CHUNK):
                across, down = self._bumps(centres[batch][chunk])
                across *= weights[batch][chunk]
                two_sum(across @ down.T, *sums)
            return sums

        batches = slices(len(centres), CHUNK * (len(centres) // (8 * CHUNK) + 1))
        return self.factor * merged(share(part, batches, len(centres) * self.grid_seconds))

    def _read(self, grid: np.ndarray, points: np.ndarray) -> np.ndarray:
        values = np.empty(len(points))

        def fill(rows: slice) -> None:
            across, down = self._bumps(points[rows])
            np.einsum("ij,ij->j", across, grid @ down, out=values[rows])

        share(fill, slices(len(points), 512), len(points) * self.grid_seconds)
        return values
