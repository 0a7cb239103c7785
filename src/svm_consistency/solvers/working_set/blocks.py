"""Rounds of one block each: all free rows, and a random choice of the violators."""

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.optimisers.block import Block, largest
from svm_consistency.solvers.products.submatrix import Submatrix
from svm_consistency.solvers.working_set.candidate import Candidate
from svm_consistency.solvers.working_set.sampling import drawn_priorities

RARE_ACCURACY = 1e-4  # at least; beside a rare class f is so flat that a coarser block tells little


class RandomBlocks:
    """Each call of `improve` is a round of the working-set method."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.problem = candidate, candidate.problem
        self.size = costs.first_block(self.problem.size, self.problem.minority, self.problem.power)
        self.takes_worst = False  #: for a candidate with only a few rows far from optimal
        self.is_rare = costs.is_rare(self.problem.size, self.problem.minority, self.problem.power)
        self.forget()

    def forget(self) -> None:
        """Drop the last block's kernel matrix."""
        self.rows, self.space = np.empty(0, int), np.empty(0)
        self.matrix = Submatrix.whole(np.empty((0, 0)))

    def holds_all_violators(self) -> bool:
        """Whether the last block has every row that is free, or that should move."""
        if len(self.rows) in (0, self.problem.size):
            return len(self.rows) > 0
        return bool(np.delete(self.candidate.excess(), self.rows).max() < 0)

    def improve(self, reduction: float, seconds: float, gap: float, seed: int) -> float:
        """Solve one block, no further than this `reduction` of the gap needs. Return the cost."""
        rising, falling = self.candidate.slopes()
        violation = rising.max() + falling.max()
        is_kept = len(self.rows) > costs.ONE_BLOCK and self.holds_all_violators()
        rows, outside = (
            (self.rows, -np.inf) if is_kept else self._select(rising, falling, gap, seed)
        )

        needed = 0.18 * violation * reduction
        if self.problem.size <= costs.POLISHED:
            accuracy = 0.0
        elif len(rows) == self.problem.size:
            accuracy = needed
        elif outside > 0:  # the next blocks will disturb this one anyway
            accuracy = max(needed, min(0.05 * outside, RARE_ACCURACY if self.is_rare else np.inf))
        else:
            accuracy = max(needed / 5, 1e-7 * violation)
        return self.solve(rows, accuracy, seconds)

    def solve(self, rows: np.ndarray, accuracy: float, seconds: float) -> float:
        """Reduce the violation among these rows to `accuracy`, and return the cost."""
        candidate = self.candidate
        spent = 0.0 if np.array_equal(rows, self.rows) else self._load(rows)
        if len(rows) == self.problem.size and candidate.is_single:
            candidate.refresh(candidate.v, self.matrix)
        residual = candidate.residual()
        vectors = residual[rows], candidate.v[rows], candidate.low[rows], candidate.high[rows]
        block = Block(self.matrix, candidate.ridge[rows], *vectors)
        block.solve(accuracy, seconds)
        spent += block.seconds + candidate.assign(rows, block.v, self.matrix)
        # Without free rows to hold it, a block's offset swings from one class to the other.
        is_held = np.count_nonzero(candidate.is_free()) >= 10
        candidate.offset = block.offset() if is_held else candidate.best_offset()
        return spent

    def _load(self, rows: np.ndarray) -> float:
        """Compute the kernel matrix of these rows, and return the cost."""
        evaluator, count = self.candidate.evaluator, len(rows)
        if len(self.space) < count**2:  # reused, as fresh pages cost more than the values
            self.space = np.empty(min(2 * count, costs.LARGEST_WHOLE, self.problem.size) ** 2)
        space = self.space[: count**2].reshape(count, count)
        self.rows, self.matrix = rows, evaluator.submatrix(self.candidate.points[rows], space)
        return 0.6 * count**2 * evaluator.seconds

    def _select(
        self, rising: np.ndarray, falling: np.ndarray, gap: float, seed: int
    ) -> tuple[np.ndarray, float]:
        """The rows of the next block, and the violation among all others.

        Free rows come first, then violators, then the rows nearest to violating.
        """
        count, offset = self.problem.size, self.candidate.offset
        priority, is_free = np.maximum(rising - offset, falling + offset), rising + falling == 0
        is_first = seed == 0 and not self.candidate.v.any()
        free = int(np.count_nonzero(is_free))
        priority[is_free] = np.inf
        violators = 0 if is_first else int(np.count_nonzero(priority > 0)) - free
        value = self.candidate.evaluator.seconds
        size = costs.next_block(self.size, free, violators, gap, value, self.is_rare)
        bounded = int(np.count_nonzero(self.candidate.v)) - free
        if (
            len(self.rows) == count
            or count * costs.LARGEST_BLOCK <= min(size, costs.LARGEST_BLOCK) * costs.LARGEST_WHOLE
            or costs.is_worth_taking_whole(count, self.size, free, bounded, violators, value)
        ):
            return np.arange(count), -np.inf
        if is_first or (free + violators > size and not self.takes_worst):
            (some,) = ((priority > 0) & ~is_free).nonzero()
            arguments = some, priority[some], self.is_rare, seed
            priority[some] = drawn_priorities(self.candidate, *arguments)
        priority[[rising.argmax(), falling.argmax()]] = np.inf
        rows = largest(priority, size)
        rising[rows] = falling[rows] = -np.inf
        up, down = rising.max() - offset, falling.max() + offset
        # A rare class is all in the block, so the violators outside find their partners there.
        return rows, max(up + down, up, down)
