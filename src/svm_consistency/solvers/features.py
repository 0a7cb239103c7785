"""The matrix U with a row (coordinates, 1) for each point, as the primal methods need it."""

from collections.abc import Callable
from typing import Protocol, Self

import numpy as np
import scipy

from svm_consistency.solvers.pivots import Basis
from svm_consistency.solvers.threads import share, slices


class Features(Protocol):
    @property
    def rank(self) -> int:
        """The number of coordinates."""

    def times(self, primal: np.ndarray) -> np.ndarray:
        """U @ primal: the function (w, b) at every point."""

    def combine(self, weights: np.ndarray) -> np.ndarray:
        """weights @ U."""

    def gram(self, weights: np.ndarray) -> np.ndarray:
        """Σ weights[i]·uᵢuᵢᵀ over the rows uᵢ of U, for weights that are not negative.

        Only the upper triangle need be filled, as `cholesky` reads no more.
        """


def padded(primal: np.ndarray, rank: int) -> np.ndarray:
    """The same (w, b) on more coordinates."""
    return np.concatenate([primal[:-1], np.zeros(rank + 1 - len(primal)), primal[-1:]])


def _gram(rows_of: Callable[[np.ndarray], np.ndarray], weights: np.ndarray, rank: int) -> np.ndarray:
    """`Features.gram`, given a function that returns some rows of U in a new array."""
    used, zero = np.flatnonzero(weights), np.zeros((rank + 1, rank + 1))

    def part(batch: slice) -> np.ndarray:
        total = zero.copy()
        for chunk in slices(batch.stop - batch.start, 2048):
            some = used[batch][chunk]
            scaled = rows_of(some)
            scaled *= np.sqrt(weights[some])[:, None].astype(scaled.dtype)
            total += scaled.T @ scaled
        return total

    batches = slices(len(used), min(max(512, len(used) // 8 + 1), 2**16))
    parts = share(part, batches, len(used) * rank**2 / 3e10)
    return sum(parts[1:], parts[0]) if parts else zero


class Recomputed:
    """Coordinates on a basis, computed whenever they are needed."""

    def __init__(self, basis: Basis, points: np.ndarray) -> None:
        self.basis, self.points, self.rank = basis, points, basis.rank

    def times(self, primal: np.ndarray) -> np.ndarray:
        return self.basis.values(self.points, primal[:-1]) + primal[-1]

    def combine(self, weights: np.ndarray) -> np.ndarray:
        basis, used = self.basis, np.flatnonzero(weights)

        def part(chunk: slice) -> np.ndarray:
            tile = basis.evaluator.matrix(basis.centres, self.points[used[chunk]])
            return np.dot(tile, weights[used[chunk]])

        parts = share(part, basis.chunks(len(used)), basis.seconds(len(used)))
        products = sum(parts, np.zeros(basis.rank, self.points.dtype))
        return np.append(basis.coordinates(products), weights.sum()).astype(np.float64)

    def gram(self, weights: np.ndarray) -> np.ndarray:
        return _gram(self._rows, weights, self.rank)

    def _rows(self, some: np.ndarray) -> np.ndarray:
        features = self.basis.features(self.points[some]).astype(np.float64, copy=False)
        return np.vstack([features, np.ones(features.shape[1])]).T


class Stored:
    """U itself, in either precision."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix, self.rank = matrix, matrix.shape[1] - 1

    @classmethod
    def from_coordinates(cls, coordinates: np.ndarray) -> Self:
        return cls(np.column_stack([coordinates, np.ones(len(coordinates))]))

    @classmethod
    def from_basis(cls, basis: Basis, points: np.ndarray, dtype: type) -> Self:
        matrix: np.ndarray = np.ones((len(points), basis.rank + 1), dtype)
        inverse: np.ndarray = basis.coordinates(np.eye(basis.rank)).astype(dtype)
        multiply = scipy.linalg.get_blas_funcs("trmm", [inverse])  # twice as fast as solving

        def fill(chunk: slice) -> None:
            tile: np.ndarray = basis.evaluator.matrix(points[chunk], basis.centres).astype(dtype)
            matrix[chunk, :-1] = multiply(1.0, inverse.T, tile.T, trans_a=1, overwrite_b=1).T

        share(fill, slices(len(points), 512), basis.seconds(len(points)))
        return cls(matrix)

    def times(self, primal: np.ndarray) -> np.ndarray:
        return self.matrix @ primal.astype(self.matrix.dtype, copy=False)

    def combine(self, weights: np.ndarray) -> np.ndarray:
        combined = (weights.astype(self.matrix.dtype, copy=False) @ self.matrix).astype(np.float64)
        combined[-1] = weights.sum()
        return combined

    def gram(self, weights: np.ndarray) -> np.ndarray:
        return _gram(self.matrix.__getitem__, weights, self.rank)
