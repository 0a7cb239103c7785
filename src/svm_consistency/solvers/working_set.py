"""The method for kernel matrices of high rank: solve block after block of the worst violators."""

import contextlib

import numpy as np

from svm_consistency.solvers.block import LARGEST_BLOCK, Block, largest, leads
from svm_consistency.solvers.candidate import Candidate
from svm_consistency.solvers.certificate import Record
from svm_consistency.solvers.evaluation import Evaluator
from svm_consistency.solvers.neighbourhoods import Neighbourhoods
from svm_consistency.solvers.offset import best_offset
from svm_consistency.solvers.preconditioned import approach_two_norm

WHOLE = 1200  # a problem up to this size is a single block
POLISHED = 200  # a problem up to this size is solved to rounding level


class WorkingSet:
    """Can be run for a while, and resumed."""

    def __init__(self, record: Record, evaluator: Evaluator) -> None:
        self.record, self.problem = record, record.problem
        problem = self.problem
        box = problem.box(problem.cost)
        self.low, self.high = np.where(problem.y > 0, 0, -box), np.where(problem.y > 0, box, 0)
        self.candidate = Candidate(problem, evaluator)
        self.neighbourhoods = Neighbourhoods(self.candidate, self.low, self.high)
        self.seconds = 0.0  #: the estimated cost so far
        self.is_exhausted = self.has_jumped = False
        self.may_jump = problem.power == 2 and problem.size >= WHOLE
        self.size = problem.size if problem.size <= WHOLE else max(350, int(7 * problem.size**0.5))
        # A hard margin has few support vectors, or the block will grow with them.
        if problem.power == 0 and problem.size > WHOLE:
            self.size = min(self.size, 600)
        self.offset = 0.0
        self.least_gap, self.waited, self.rounds = np.inf, 0.0, 0
        self.goal, self.gap, self.attempts = 0.9 * problem.tol, 1.0, 0
        self.rows, self.matrix, self.space = np.empty(0, int), np.empty((0, 0)), np.empty(0)

    def run(self, seconds: float = np.inf) -> None:
        """Go on until the fit is certified, nothing more can be done, or the cost is reached."""
        candidate = self.candidate
        while not (self.record.is_certified or self.is_exhausted) and self.seconds < seconds:
            if self._has_many_squared_slacks():
                self._jump()
            else:
                self._improve(seconds - self.seconds)
            if self.seconds >= seconds:
                return
            self.gap, floor = self._estimate_gap()
            # Multipliers only grow, so once rounding rules out a proof it will go on doing so.
            is_hopeless = not floor < max(100 * self.problem.tol, 0.02 * (self.problem.power == 0))
            is_stuck = self._watch_progress() or (is_hopeless and self.rounds > 2)
            # Where the noise would spoil the last block's solution, it has to go before that.
            is_noisy = candidate.noise > 100 * self.problem.tol
            is_near = self.gap <= max(10 * self.goal, 3e-3 * is_noisy, floor)
            if candidate.is_rough and (is_near or is_stuck):
                candidate.refresh(candidate.v)
                self.gap, floor = self._estimate_gap()
                self.least_gap, self.waited, is_stuck = self.gap, 0.0, False
            if self.gap <= max(self.goal, floor / 100) or is_stuck:
                self._submit(is_last=is_stuck)

    def _submit(self, is_last: bool) -> None:
        self.candidate.submit(self.record)
        if self.record.is_certified:
            return
        self.rows = self.rows[:0]  # the matrix may be another evaluator's
        self.attempts += 1
        self.goal = min(self.goal, self.gap) / 10
        is_rounding = self._estimate_gap()[0] < self.problem.tol / 1000  # no round would help
        self.is_exhausted = is_last or is_rounding or self.attempts == 3

    def _estimate_gap(self) -> tuple[float, float]:
        # The block's offset serves the 1-norm machine, whose best one may take a sort to find.
        offset, values = self.offset, self.candidate.values
        if self.problem.power != 1 or not np.isfinite(offset):
            offset = best_offset(self.problem, values)
        return self.candidate.estimate_gap(offset)

    def _has_many_squared_slacks(self) -> bool:
        problem = self.problem
        if not self.may_jump or self.rounds == 0:
            return False
        if problem.size <= LARGEST_BLOCK and np.mean(problem.cost * problem.diagonal) > 300:
            return False  # it would take more steps than factorising the whole matrix costs
        with_slack = np.mean(problem.y * (self.candidate.values + self.offset) < 1)
        is_dense = np.count_nonzero(self.candidate.v) > max(2500, problem.size / 10)
        return bool(with_slack > max(0.4, 1500 / problem.size) or is_dense)

    def _jump(self) -> None:
        self.may_jump = False
        with contextlib.suppress(np.linalg.LinAlgError):
            if (offset := approach_two_norm(self.candidate, self.goal)) is not None:
                self.offset, self.has_jumped = offset, True

    def _improve(self, seconds: float) -> None:
        candidate = self.candidate
        residual = self.problem.y - candidate.values - candidate.ridge * candidate.v
        shortfall = max(self.goal / min(self.gap, 1), 0)
        if self.neighbourhoods.is_called_for():
            self._solve_neighbourhoods(residual, shortfall, seconds)
        else:
            self._solve_block(residual, shortfall, seconds)

    def _solve_neighbourhoods(self, residual: np.ndarray, shortfall: float, seconds: float) -> None:
        # The 2-norm machine's gap is quadratic in the violation.
        enough = shortfall ** (1 / max(self.problem.power, 1)) / 2
        self.offset, cost = self.neighbourhoods.improve(residual, self.offset, enough, seconds)
        self.seconds += cost
        self.rows = self.rows[:0]
        self.waited += max(1, self.neighbourhoods.sweeps / 5)

    def _solve_block(self, residual: np.ndarray, shortfall: float, seconds: float) -> None:
        problem, candidate, v = self.problem, self.candidate, self.candidate.v
        rising, falling = leads(residual, v, self.low, self.high)
        violation = rising.max() + falling.max()
        rows, left_out = self._select(rising, falling)
        if not np.array_equal(rows, self.rows):
            if len(self.space) < len(rows) ** 2:  # reused, as fresh pages cost more than the values
                self.space = np.empty(min(2 * len(rows), LARGEST_BLOCK * 5 // 4, problem.size) ** 2)
            space = self.space[: len(rows) ** 2].reshape(len(rows), -1)
            self.matrix = candidate.evaluator.square_matrix(candidate.points[rows], space)
            self.rows = rows
            self.seconds += 0.6 * len(rows) ** 2 * candidate.evaluator.seconds
        diagonal = self.matrix.diagonal().copy()
        np.fill_diagonal(self.matrix, diagonal + candidate.ridge[rows])
        block = Block(self.matrix, residual[rows], v[rows], self.low[rows], self.high[rows])

        needed = 0.05 * violation * shortfall
        if problem.size <= POLISHED:
            accuracy = 1e-13
        elif len(rows) == problem.size:
            accuracy = needed
        elif left_out > 0:
            accuracy = max(needed, 0.08 * left_out)
        else:
            accuracy = max(needed / 5, 1e-6 * violation)
        block.solve(max(accuracy, 1e-13), seconds)
        self.offset = block.offset()
        self.seconds += block.seconds
        np.fill_diagonal(self.matrix, diagonal)
        self.seconds += candidate.assign(rows, block.v, self.matrix)

    def _select(self, rising: np.ndarray, falling: np.ndarray) -> tuple[np.ndarray, float]:
        """The rows of the next block, and the violation among all others.

        Free rows come first, then violators at random, then the rows nearest to violating. The
        worst violators would be a poor choice: they crowd together, so few of them end up moving.
        """
        count = self.problem.size
        is_free = (rising > -np.inf) & (falling > -np.inf)
        free = int(np.count_nonzero(is_free))
        size = int(self.size * (1.6 if self.gap < 0.25 else 1))
        size = min(max(size, free + size // 2, int(1.5 * free)), LARGEST_BLOCK)
        if size >= 0.8 * count:
            return np.arange(count), -np.inf
        if len(self.rows) and self.gap < 1e-3:  # the block at hand will do if no other row violates
            top, bottom = np.delete([rising, falling], self.rows, 1).max(axis=1, initial=-np.inf)
            if max(top - self.offset, bottom + self.offset) < 0:
                return self.rows, top + bottom
        priority = np.maximum(rising - self.offset, falling + self.offset)
        draw = np.random.default_rng(self.rounds).random(count)
        if self.rounds == 0:  # give both classes their share
            positive = self.problem.y > 0
            draw *= np.where(positive, np.count_nonzero(positive), np.count_nonzero(~positive))
            draw = 1 / draw
        extremes = [rising.argmax(), falling.argmax()]
        if not self.has_jumped:  # after a jump only a few rows are far from optimal
            priority = np.where(priority > 0, draw, priority)
        priority[is_free] = priority[extremes] = np.inf
        rows = largest(priority, size)
        return rows, np.delete(rising, rows).max() + np.delete(falling, rows).max()

    def _watch_progress(self) -> bool:
        """Enlarge the blocks when progress is slow, and say if it has ceased."""
        self.rounds += 1
        self.waited += len(self.rows) / self.problem.size
        if self.gap < self.least_gap / 2:
            self.least_gap, self.waited = self.gap, 0.0
        if len(self.rows) == self.problem.size:
            return self.waited >= 3
        if self.waited > 1.5:
            self.size = min(int(1.3 * self.size), LARGEST_BLOCK)
        return self.waited > 50
