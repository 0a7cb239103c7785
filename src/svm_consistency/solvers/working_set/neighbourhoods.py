"""The dual on many free rows, without their kernel matrix: one neighbourhood after another.

Many rows are free only if the kernel is narrow or c is large. The dual is then ill-conditioned,
because the terms of neighbours can nearly cancel. A block of neighbours resolves that, and a random
block does not.
"""

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.optimisers.block import Block, largest, slopes
from svm_consistency.solvers.working_set.candidate import Candidate

MOST_SWEEPS = 25  # over the rows in one round, after which the blocks are taken to be too small


class Neighbourhoods:
    """Each call of `improve` is a round of the working-set method."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate, self.low, self.high = candidate, candidate.low, candidate.high
        self.size = int(costs.NEIGHBOURHOOD * costs.relative_value(candidate.evaluator.seconds))
        self.reduction, self.accuracy = 1.0, 0.0  #: of the violation, in the last round
        self.sweeps = 0.0  #: over the rows, in the last round

    def is_called_for(self) -> bool:
        """Whether the free rows are too many for one block."""
        problem, v, value = (
            self.candidate.problem,
            self.candidate.v,
            self.candidate.evaluator.seconds,
        )
        free = int(np.count_nonzero(self.candidate.is_free()))
        is_rare = costs.is_rare(problem.size, problem.minority, problem.power)
        return costs.needs_neighbourhoods(len(v), free, self.size, value, is_rare)

    def improve(self, reduction: float, seconds: float) -> float:
        """Sweep, no further than this `reduction` of the gap needs. Return the cost."""
        v, residual, offset = self.candidate.v, self.candidate.residual(), self.candidate.offset
        rising, falling = slopes(residual, v, self.low, self.high)
        violation = rising.max() + falling.max()
        priority = np.maximum(rising - offset, falling + offset)
        priority[self.candidate.is_free()] = np.inf
        priority[[rising.argmax(), falling.argmax()]] = np.inf
        free = int(np.count_nonzero(priority == np.inf))
        violators = int(np.count_nonzero(priority > 0)) - free
        # Where not all violators fit, chance keeps the worst crowds from taking every place.
        priority *= 1 - np.random.default_rng(free).random(len(v)) * (priority > 0)
        rows = largest(priority, costs.swept_rows(free, violators, violation))

        # The 2-norm machine's gap is quadratic in the violation.
        enough = reduction ** (1 / max(self.candidate.problem.power, 1)) / 2
        # A round aims lower than the last one, unless the rows left out of that undid its work.
        self.reduction = max(self.reduction / 4, 0.003) if violation < 2 * self.accuracy else 0.25
        self.accuracy = max(max(enough, self.reduction) * violation, 1e-13)
        v, residual = v[rows], residual[rows]
        self.candidate.offset, spent = self._sweep(rows, residual, v, offset, seconds)
        if self.sweeps >= MOST_SWEEPS:
            self.size = min(int(1.5 * self.size), costs.LARGEST_BLOCK)
        return spent + self.candidate.assign(rows, v, residual=residual)

    def _sweep(
        self, rows: np.ndarray, residual: np.ndarray, v: np.ndarray, offset: float, seconds: float
    ) -> tuple[float, float]:
        """Solve blocks around the worst violator, changing v and the residual in place."""
        candidate, evaluator = self.candidate, self.candidate.evaluator
        points, ridge = candidate.points[rows], candidate.ridge[rows]
        low, high, diagonal = self.low[rows], self.high[rows], candidate.problem.diagonal[rows]
        single = points.astype(np.float32)
        single_error = evaluator.single_error(points) * diagonal.max()
        # Among many rows, larger blocks do as well, and give several threads enough to share.
        size = min(int(self.size * max(len(rows) / 3000, 1) ** 0.5), len(rows), costs.LARGEST_BLOCK)
        scales, rng = 1 / np.sqrt(diagonal + 1e-300), np.random.default_rng(len(rows))
        space, spent, self.sweeps = np.empty((size, size)), 0.0, 0.0
        # Unrelated rows fill a block in turns. Ever new company lets their offsets agree.
        waited = rng.random(len(rows))
        while self.sweeps < MOST_SWEEPS and spent < seconds:
            rising, falling = slopes(residual, v, low, high)
            violation = rising.max() + falling.max()
            if not violation > self.accuracy:
                break
            priority = np.maximum(rising - offset, falling + offset)
            similarity = (
                np.abs(evaluator.matrix(points, points[[priority.argmax()]])[:, 0]) * scales
            )
            similarity += costs.UNRELATED * waited
            priority = np.where(priority > -0.05 * violation, similarity, priority)
            # A few distant rows tie the block's offset to that of the others.
            distant = rng.integers(len(rows), size=size // 20)
            priority[distant[priority[distant] >= 0]] = np.inf
            priority[[rising.argmax(), falling.argmax()]] = np.inf
            some = largest(priority, size)
            waited += size / len(rows)
            waited[some] = -rng.random(size)

            matrix = evaluator.submatrix(points[some], space)
            block = Block(matrix, ridge[some], residual[some], v[some], low[some], high[some])
            block.solve(max(0.04 * violation, 0.1 * self.accuracy), seconds - spent)
            change = block.v - v[some]
            moved = np.flatnonzero(change)
            is_harmless = single_error * np.linalg.norm(change) < 0.01 * self.accuracy
            at = single if is_harmless else points
            residual -= evaluator.sums(at, at[some[moved]], change[moved].astype(at.dtype))
            residual[some], v[some], offset = block.residual, block.v, block.offset()
            values = size * size + len(rows) * len(moved) * at.itemsize / 8
            spent += block.seconds + values * evaluator.seconds + costs.STEP_OVERHEAD
            self.sweeps += size / len(rows)
        return offset, spent
