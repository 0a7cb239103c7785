"""The dual on many free rows, without their kernel matrix: one neighbourhood after another.

Many rows are free only if the kernel is narrow or c is large. The dual is then stiff because
neighbours can nearly cancel, so a block of neighbours settles what a random block cannot.
"""

import numpy as np

from svm_consistency.solvers.block import LARGEST_BLOCK, Block, largest, leads
from svm_consistency.solvers.candidate import Candidate

MOST_SWEEPS = 25  # over the rows in one round, after which the blocks are taken to be too small


class Neighbourhoods:
    """Each call of `improve` is a round of the working-set method."""

    def __init__(self, candidate: Candidate, low: np.ndarray, high: np.ndarray) -> None:
        self.candidate, self.low, self.high = candidate, low, high
        #: The dearer the kernel values, the longer it pays to store them.
        self.dearness = min(max(candidate.evaluator.seconds / 1.6e-9, 1), 3)
        self.size = int(500 * self.dearness)  #: of a block
        self.reduction, self.accuracy = 1.0, 0.0  #: of the violation, in the last round
        self.sweeps = 0.0  #: over the rows, in the last round

    def is_called_for(self) -> bool:
        """Whether the free rows are too many for one block."""
        v = self.candidate.v
        most = 1.25 * self.dearness**2 * self.size
        if 0.8 * len(v) > LARGEST_BLOCK:  # no block can hold the whole problem
            most = min(most, 0.8 * LARGEST_BLOCK)
        elif len(v) < 5 * self.size:  # one can, and is as quick
            return False
        return bool(np.count_nonzero((v > self.low) & (v < self.high)) > most)

    def improve(
        self, residual: np.ndarray, offset: float, enough: float, seconds: float
    ) -> tuple[float, float]:
        """Reduce the violation, at most to the share `enough`. Return the offset and the cost."""
        v = self.candidate.v
        rising, falling = leads(residual, v, self.low, self.high)
        priority = np.maximum(rising - offset, falling + offset)
        priority[(v > self.low) & (v < self.high)] = np.inf
        priority[[rising.argmax(), falling.argmax()]] = np.inf
        spare = int(0.3 * np.count_nonzero(priority == np.inf))
        rows = largest(priority, int(np.count_nonzero(priority > 0)) + spare)

        # Rounds go further while the rows that they leave out hold no surprise.
        violation = rising.max() + falling.max()
        self.reduction = max(self.reduction / 4, 0.003) if violation < 2 * self.accuracy else 0.25
        self.accuracy = max(max(enough, self.reduction) * violation, 1e-13)
        v, residual = v[rows], residual[rows]
        offset, spent = self._sweep(rows, residual, v, offset, seconds)
        if self.sweeps >= MOST_SWEEPS:
            self.size = min(int(1.5 * self.size), LARGEST_BLOCK)
        return offset, spent + self.candidate.assign(rows, v, residual=residual)

    def _sweep(
        self, rows: np.ndarray, residual: np.ndarray, v: np.ndarray, offset: float, seconds: float
    ) -> tuple[float, float]:
        """Solve blocks around the worst violator, changing v and the residual in place."""
        candidate, evaluator = self.candidate, self.candidate.evaluator
        points, ridge = candidate.points[rows], candidate.ridge[rows]
        low, high, diagonal = self.low[rows], self.high[rows], candidate.problem.diagonal[rows]
        single, blur = points.astype(np.float32), evaluator.single_error(points) * diagonal.max()
        # Among many rows, larger blocks do as well, and give several threads enough to share.
        size = min(int(self.size * max(len(rows) / 3000, 1) ** 0.5), len(rows), LARGEST_BLOCK)
        scales, rng = 1 / np.sqrt(diagonal + 1e-300), np.random.default_rng(len(rows))
        space, spent, self.sweeps = np.empty((size, size)), 0.0, 0.0
        while self.sweeps < MOST_SWEEPS and spent < seconds:
            rising, falling = leads(residual, v, low, high)
            violation = rising.max() + falling.max()
            if not violation > self.accuracy:
                break
            priority = np.maximum(rising - offset, falling + offset)
            nearness = np.abs(evaluator.matrix(points, points[[priority.argmax()]])[:, 0]) * scales
            priority = np.where(priority > -0.05 * violation, nearness, priority)
            # A few distant rows tie the block's offset to that of the others.
            distant = rng.integers(len(rows), size=size // 20)
            priority[distant[priority[distant] >= 0]] = np.inf
            priority[[rising.argmax(), falling.argmax()]] = np.inf
            some = largest(priority, size)

            matrix = evaluator.square_matrix(points[some], space)
            matrix.flat[:: size + 1] += ridge[some]
            block = Block(matrix, residual[some], v[some], low[some], high[some])
            block.solve(max(0.04 * violation, 0.1 * self.accuracy), seconds - spent)
            change = block.v - v[some]
            moved = np.flatnonzero(change)
            at = single if blur * np.linalg.norm(change) < 0.01 * self.accuracy else points
            residual -= evaluator.sums(at, at[some[moved]], change[moved].astype(at.dtype))
            residual[some], v[some], offset = block.residual, block.v, block.offset()
            values = size * size + len(rows) * len(moved) * at.itemsize / 8
            spent += block.seconds + values * evaluator.seconds + 2e-4
            self.sweeps += size / len(rows)
        return offset, spent
