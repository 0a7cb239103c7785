"""Sums of Gaussians in the plane, in time linear in the points and in the centres.

On each axis, exp(−σ²(x − y)²) = 2σ/√π·∫ b(x − t) b(y − t) dt for the bump b(s) = exp(−2σ²s²).
With a step of at most 1/(4σ), the trapezoidal rule errs by a relative 2·exp(−4π²), which is below
one roundoff. All its terms are positive, so nothing cancels.
"""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from svm_consistency.kernels import Gaussian
from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers import costs
from svm_consistency.solvers.products.chunks import merged, slices, two_sum
from svm_consistency.solvers.products.compiled import GaussianByDifferences
from svm_consistency.solvers.products.threads import share

REACH = 4.3  # in units of 1/σ; beyond it the bumps add up to less than a roundoff
GROUP = 256  # centres whose terms are summed without compensation
MOST_NODES = 400  # on an axis


class GaussianOnGrid(GaussianByDifferences):
    """For centres within the range of X. A few centres are left to the plain formula."""

    role = "grid"

    def __init__(self, kernel: Gaussian, X: np.ndarray) -> None:
        super().__init__(kernel, X)
        self.bump = GaussianByDifferences(Gaussian(self.sigma * math.sqrt(2)), X[:, :1])
        # A step of few digits has exact multiples.
        fraction, exponent = math.frexp(0.25 / self.sigma)
        step = math.ldexp(math.floor(32 * fraction), exponent - 5)
        self.factor = (2 * self.sigma * step) ** 2 / math.pi
        margin = REACH / self.sigma
        self.nodes = [
            np.arange((x.min() - margin) // step, (x.max() + margin) // step + 2)[:, None] * step
            for x in X.T
        ]
        self.grid_seconds = costs.grid_point(*map(len, self.nodes))

    @classmethod
    def suits(cls, kernel: Any, X: np.ndarray) -> bool:
        """Whether the grid would be small, and its nodes exact."""
        if X.shape[1] != 2 or not super().suits(kernel, X):
            return False
        extent = max(kernel.sigma * np.ptp(x) for x in X.T) + 2 * REACH
        return bool(kernel.sigma * np.abs(X).max() < 1e12 and 4.3 * extent < MOST_NODES)

    def rounding(self, points: np.ndarray) -> np.ndarray:
        # 40 for the four bumps of a term, its factors and the rule; the rest for the three sums.
        roundoffs = 40 + GROUP + sum(map(len, self.nodes))
        return np.full(len(points), math.sqrt(ROUNDOFF * roundoffs))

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
            return super().function(centres, weights)
        return functools.partial(self._read, self._spread(centres, weights))

    def _bumps(self, points: np.ndarray) -> list[np.ndarray]:
        """For each axis, a row for each node and a column for each point."""
        pairs = zip(self.nodes, points.T.copy(), strict=True)
        return [self.bump.matrix(nodes, x[:, None]) for nodes, x in pairs]

    def _spread(self, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        def part(batch: slice) -> np.ndarray:
            sums = np.zeros((2, *map(len, self.nodes)))
            for chunk in slices(batch.stop - batch.start, GROUP):
                across, down = self._bumps(centres[batch][chunk])
                across *= weights[batch][chunk]
                two_sum(across @ down.T, *sums)
            return sums

        batches = slices(len(centres), GROUP * (len(centres) // (8 * GROUP) + 1))
        return self.factor * merged(share(part, batches, len(centres) * self.grid_seconds))

    def _read(self, grid: np.ndarray, points: np.ndarray) -> np.ndarray:
        values = np.empty(len(points))

        def fill(rows: slice) -> None:
            across, down = self._bumps(points[rows])
            np.einsum("ij,ij->j", across, grid @ down, out=values[rows])

        share(fill, slices(len(points), 512), len(points) * self.grid_seconds)
        return values
