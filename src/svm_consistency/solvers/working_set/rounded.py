"""Rounds on a block that fits in memory only if its kernel matrix is rounded to float32.

This is for costly kernels with many free rows, where smaller blocks would compute each value
many times.
"""

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.optimisers.block import SINGLE_REDUCTION, largest
from svm_consistency.solvers.optimisers.pairs import optimise_pairs
from svm_consistency.solvers.products.submatrix import RowCache
from svm_consistency.solvers.products.vectors import aligned_rows
from svm_consistency.solvers.working_set.candidate import Candidate

MOST_STEPS = 8  # for each row; pairs that need more in one round are too slow for the problem


class RoundedBlock:
    """Iterative refinement: pairs run on the rounded matrix, and then the values are renewed."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.is_converging = candidate, True
        size = min(candidate.problem.size, costs.LARGEST_ROUNDED)
        self.matrix, self.rows = aligned_rows(size, size, np.float32), np.empty(0, int)
        self.matrix[:, size:] = 0

    def improve(self, reduction: float) -> float:
        """Take a round, no further than this `reduction` of the gap needs. Return the cost."""
        candidate, size, values = self.candidate, len(self.matrix), 0.0
        before = self._violation(slice(None))
        if not self._violation(self.rows) > before / 3:  # the worst violators lie outside
            self._load()
            values = size**2 / 2
        rows, old, dual = self.rows, candidate.v, candidate.dual()
        own, accuracy = old[rows], before * max(SINGLE_REDUCTION, reduction / 8)
        state = candidate.residual()[rows], own, candidate.low[rows], candidate.high[rows]
        steps, v = optimise_pairs(self.cache, *state, accuracy, MOST_STEPS * size), old.copy()
        v[rows] = own
        candidate.refresh(v)
        has_room = size == len(v) or int(candidate.is_free().sum()) < 0.9 * size
        self.is_converging = has_room and self._violation(rows) < max(before / 30, 2 * accuracy)
        if not (self.is_converging or candidate.dual() > dual):  # rounding has misled the pairs
            candidate.refresh(old)
        candidate.offset = candidate.best_offset()
        values += len(v) * np.count_nonzero(v)
        return costs.pair_updates(steps, size, 4) + values * candidate.evaluator.seconds

    def _load(self) -> None:
        """Take the free rows, the violators, and the rows nearest to violating."""
        candidate = self.candidate
        priority = np.where(candidate.is_free(), np.inf, candidate.excess())
        self.rows = rows = largest(priority, len(self.matrix))
        candidate.evaluator.square_matrix(candidate.points[rows], self.matrix)
        diagonal = candidate.problem.diagonal[rows] + candidate.ridge[rows]
        self.cache = RowCache.filled(self.matrix, diagonal)

    def _violation(self, rows: np.ndarray | slice) -> float:
        rising, falling = self.candidate.slopes()
        return rising[rows].max(initial=-np.inf) + falling[rows].max(initial=-np.inf)
