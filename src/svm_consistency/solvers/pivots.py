"""A few training points whose images span, almost, those of all the others."""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from svm_consistency.solvers.certificate import SUM_ERROR, Bounded, norm_squared
from svm_consistency.solvers.chunks import slices
from svm_consistency.solvers.evaluation import TILE, Evaluator
from svm_consistency.solvers.threads import share

MAX_REFILLS = 6


def _solve_triangular(factor: np.ndarray, right: np.ndarray, transposed: bool) -> np.ndarray:
    if factor.dtype == np.float64 and right.ndim == 2 and len(factor):
        # Solved from the right, so that BLAS takes the row-major array as it is.
        solve = scipy.linalg.blas.dtrsm
        return solve(1.0, factor.T, right.T, side=1, lower=0, trans_a=int(transposed)).T
    if factor.dtype == np.float64 and len(factor):
        return scipy.linalg.blas.dtrsv(factor.T, right, trans=int(not transposed))
    if transposed:
        return _solve_triangular(factor.T[::-1, ::-1], right[::-1], False)[::-1].copy()
    result = np.array(right.T, dtype=factor.dtype, order="C")
    for j, row in enumerate(factor):
        result[..., j] = (result[..., j] - np.dot(result[..., :j], row[:j])) / row[j]
    return result.T


@dataclass(frozen=True)
class Basis:
    """Pivot rows and the Cholesky factor of their kernel matrix: an orthonormal basis."""

    evaluator: Evaluator
    rows: np.ndarray
    centres: np.ndarray  #: the pivots, lifted
    factor: np.ndarray

    @property
    def rank(self) -> int:
        return len(self.rows)

    def leading(self, rank: int) -> "Basis":
        """The basis of the first pivots, whose coordinates are the first ones of this."""
        factor = np.ascontiguousarray(self.factor[:rank, :rank])
        return Basis(self.evaluator, self.rows[:rank], self.centres[:rank], factor)

    def chunks(self, count: int) -> list[slice]:
        """Slices of rows whose kernel values against the pivots fit the cache."""
        return slices(count, max(256, 2 * TILE // max(self.rank, 1)))

    def coordinates(self, kernel_values: np.ndarray) -> np.ndarray:
        """From inner products with the pivots to coordinates, column by column."""
        return _solve_triangular(self.factor, kernel_values, transposed=False)

    def features(self, points: np.ndarray) -> np.ndarray:
        """The coordinates of each point's image, as a column."""
        return self.coordinates(self.evaluator.matrix(self.centres, points))

    def weights(self, coordinates: np.ndarray) -> np.ndarray:
        """From coordinates to weights on the pivots."""
        return _solve_triangular(self.factor, coordinates, transposed=True)

    def values(self, points: np.ndarray, coordinates: np.ndarray) -> np.ndarray:
        """The function with these coordinates, at each point."""
        values = self.evaluator.sums(points, self.centres, self.weights(coordinates))
        return values.astype(np.float64, copy=False)

    def seconds(self, count: int) -> float:
        """The rough cost of `features` for so many points."""
        return count * self.rank * (self.evaluator.seconds + self.rank * 5e-11)

    def distance(
        self, points: np.ndarray, weights: np.ndarray, target: np.ndarray, block: int
    ) -> tuple[float, float]:
        """‖Σ weights·Φ(points) − Σ target·Φ(pivots)‖, without and with allowance for rounding.

        Both are upper bounds, found in linear time. Each block of terms is replaced by an
        expansion on the pivots, and the norm of the difference is computed. The triangle
        inequality holds whatever those expansions are, so the factor need not be accurate.
        """
        evaluator, count = self.evaluator, len(points) // block + 1

        def replace(first: int) -> tuple[np.ndarray, Bounded]:
            # Strided blocks resemble the whole, so their terms cancel as the whole's do.
            part, part_weights = points[first::count].copy(), weights[first::count].copy()
            substitute = target
            if count > 1:
                products = np.dot(evaluator.matrix(self.centres, part), part_weights)
                substitute = self.weights(self.coordinates(products))
            both = np.concatenate([part, self.centres]), np.append(part_weights, -substitute)
            return substitute, norm_squared(evaluator, *both)

        results = share(replace, range(count), len(points) * block * evaluator.seconds)
        norms, summing = [rest for _, rest in results], 0.0
        if count > 1:
            terms = np.column_stack([-target, *(substitute for substitute, _ in results)])
            norms.append(norm_squared(evaluator, self.centres, terms.sum(axis=1)))
            lengths = np.sqrt(np.sum(self.factor**2, axis=1))
            summing = 2 * SUM_ERROR * float(lengths @ np.abs(terms).sum(axis=1))
        computed = math.fsum(max(norm.value, 0) ** 0.5 for norm in norms)
        return computed, math.fsum(norm.upper**0.5 for norm in norms) + summing


def _factorise(
    evaluator: Evaluator, points: np.ndarray, pool: np.ndarray, threshold: float, limit: int
) -> Basis | None:
    """Cholesky's method on the pool, largest residual first, until each is relatively small.

    It stops at half of a pool that is only a sample, and gives None if `limit` looks too low.
    """
    members = points[pool]
    matrix = evaluator.square_matrix(members)
    residual = matrix.diagonal().copy()
    negligible = threshold * residual
    enough = len(pool) if len(pool) == len(points) else len(pool) // 2 + 1
    columns = np.empty((len(pool), min(limit, enough)), matrix.dtype, order="F")
    chosen: list[int] = []
    while True:
        residual[residual <= negligible] = 0
        pivot, rank = int(residual.argmax()), len(chosen)
        if not residual[pivot] > 0 or rank == enough:
            factor = np.ascontiguousarray(np.tril(columns[chosen, :rank]))
            return Basis(evaluator, pool[chosen], members[chosen], factor)
        if rank == limit:
            return None
        if (
            15 <= rank == limit // 3 < len(points) / 4
            and np.mean(residual > negligible * threshold**-0.7) > 0.1
        ):
            return None
        column = matrix[pivot] - np.dot(columns[:, :rank], columns[pivot, :rank])
        if column[pivot] > negligible[pivot] / 2:
            column /= np.sqrt(column[pivot])
            columns[:, rank] = column
            residual -= column * column
            chosen.append(pivot)
        residual[pivot] = 0


def spread(rows: np.ndarray, count: int) -> np.ndarray:
    """At most `count` of the rows, evenly spaced."""
    return rows[np.linspace(0, len(rows) - 1, min(count, len(rows))).astype(int)]


def find_basis(
    evaluator: Evaluator, points: np.ndarray, diagonal: np.ndarray, threshold: float, limit: int
) -> Basis | None:
    """Pivots that leave each row about `threshold` of its squared norm; None past `limit` of them.

    They are chosen from a pool, which is topped up with the rows that they serve worst.
    """
    everyone = suspects = np.arange(len(points))
    pool, refills = spread(everyone, min(3 * limit + 10, 400)), 0
    while True:
        basis = _factorise(evaluator, points, pool, threshold, limit)
        if basis is None or len(pool) == len(points):
            return basis
        if basis.rank > len(pool) // 2:
            pool = np.union1d(pool, spread(everyone, int(1.3 * len(pool)) + 1))
            continue
        some = suspects if refills else slice(None)
        left = _relative_residuals(basis, points[some], diagonal[some])
        is_poor = left > 30 * threshold + 100 * basis.rank * np.finfo(points.dtype).eps
        if np.sum(left[is_poor]) <= threshold * len(points) or refills == MAX_REFILLS:
            return basis
        suspects, left, refills = suspects[is_poor], left[is_poor], refills + 1
        worst = suspects[np.argsort(-left)[: basis.rank // 2 + 50]]
        pool = np.unique(np.concatenate([pool, worst, spread(suspects, basis.rank // 2 + 100)]))


def _relative_residuals(basis: Basis, points: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
    def fill(rows: slice) -> None:
        features = basis.features(points[rows])
        captured = np.einsum("ij,ij->j", features, features) / diagonal[rows]
        # `diagonal` is a float64, so it blurs residuals below its own rounding.
        left[rows] = np.where(diagonal[rows] > 0, 1 - captured, 0) - 4 * np.finfo(float).eps

    left = np.empty(len(points), points.dtype)
    share(fill, basis.chunks(len(points)), basis.seconds(len(points)))
    return left
