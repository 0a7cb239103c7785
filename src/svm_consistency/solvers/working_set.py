"""The method for kernel matrices of high rank: solve block after block of the worst violators."""

import contextlib

import numpy as np

from svm_consistency.solvers.block import Block
from svm_consistency.solvers.certificate import (
    Expansion,
    Record,
    balanced,
    expand_by_triangle,
    rounding_floor,
)
from svm_consistency.solvers.evaluation import Evaluator, matrix_sums, roundoff
from svm_consistency.solvers.offset import best_offset, best_stretch, loss
from svm_consistency.solvers.preconditioned import Preconditioned
from svm_consistency.solvers.row_cache import RowCache
from svm_consistency.solvers.shortcuts import careful_evaluator

WHOLE = 1200  # a problem up to this size is a single block
LARGEST_BLOCK = 5000  # 200 MB
POLISHED = 200  # a problem up to this size is solved to rounding level


class WorkingSet:
    """Can be run for a while, and resumed."""

    def __init__(self, record: Record, evaluator: Evaluator) -> None:
        self.record, self.problem = record, record.problem
        problem = self.problem
        self.box = problem.box(problem.cost)
        self.low = np.where(problem.y > 0, 0, -self.box)
        self.high = np.where(problem.y > 0, self.box, 0)
        self.ridge = problem.ridge(problem.cost)
        if problem.power == 0:  # a ridge at rounding level keeps the dual bounded
            self.ridge = 8 * roundoff(float) * problem.diagonal + 1e-150 * (problem.diagonal == 0)
        self.v, self.values = np.zeros(problem.size), np.zeros(problem.size)
        self.errors = np.zeros(problem.size)
        self._use(evaluator)
        self.seconds = 0.0  #: the estimated cost so far
        self.is_exhausted = self.has_jumped = False
        self.size = problem.size if problem.size <= WHOLE else max(350, int(7 * problem.size**0.5))
        if (
            problem.power == 0 and problem.size > WHOLE
        ):  # few support vectors, or the block will grow with them
            self.size = min(self.size, 600)
        #: About how far the values stray while they are updated in single precision.
        self.noise = evaluator.single_error(self.points) * np.linalg.norm(
            problem.cost * problem.diagonal
        )
        is_rough = problem.size > 2 * WHOLE and self.noise < 3e-3
        self.single = self.points.astype(np.float32) if is_rough else None
        self.offset = 0.0
        self.least_gap, self.waited, self.rounds = np.inf, 0.0, 0
        self.goal, self.gap, self.attempts = 0.9 * problem.tol, 1.0, 0
        self.rows, self.matrix, self.space = np.empty(0, int), np.empty((0, 0)), np.empty(0)

    def _use(self, evaluator: Evaluator) -> None:
        self.evaluator, self.points = evaluator, evaluator.lift(self.problem.X)
        self.rounding, self.cache = (
            evaluator.rounding(self.points),
            RowCache(evaluator, self.points),
        )

    def run(self, seconds: float = np.inf) -> None:
        """Go on until the fit is certified, nothing more can be done, or the cost is reached."""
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
            is_near = self.gap <= max(10 * self.goal, self.noise / 10, floor)
            if self.single is not None and (is_near or is_stuck):
                self._refresh(self.v)
                self.gap, floor = self._estimate_gap()
                self.least_gap, self.waited, is_stuck = self.gap, 0.0, False
            if self.gap <= max(self.goal, floor / 100) or is_stuck:
                self._certify()
                self.attempts += 1
                self.goal = min(self.goal, self.gap) / 10
                self.is_exhausted = is_stuck or self.attempts == 3

    def _has_many_squared_slacks(self) -> bool:
        problem = self.problem
        if problem.power != 2 or self.has_jumped or self.rounds == 0 or problem.size < 1200:
            return False
        if problem.size <= LARGEST_BLOCK and np.mean(problem.cost * problem.diagonal) > 300:
            return False  # it would take more steps than factorising the whole matrix costs
        with_slack = np.mean(problem.y * (self.values + self.offset) < 1)
        is_dense = np.count_nonzero(self.v) > max(2500, problem.size / 10)
        return bool(with_slack > max(0.4, 1500 / problem.size) or is_dense)

    def _jump(self) -> None:
        """Start afresh from the preconditioned method's result."""
        problem, self.has_jumped = self.problem, True
        with contextlib.suppress(np.linalg.LinAlgError):
            method = Preconditioned(problem, self.evaluator, self.points)
            rows, start = method.likely, None
            for _ in range(3):
                v = np.zeros(problem.size)
                v[rows] = method.approach(rows, start)
                self._refresh(problem.y * balanced(problem.y, np.abs(v), self.box))
                self.offset = best_offset(problem, self.values)
                slack = 1 - problem.y * (self.values + self.offset)
                missed = np.delete(problem.cost * np.maximum(slack, 0) ** 2, rows).sum()
                # Blocks are quick to take in a few rows, and slow to correct all the others.
                excused = min(missed / np.abs(v).sum(), 10 * problem.tol)
                if not self._estimate_gap()[0] > self.goal + excused:
                    break
                if missed > 0:
                    rows = np.flatnonzero((slack > -0.1) | (self.v != 0))
                start = self.v, self.values, self.offset

    def _refresh(self, v: np.ndarray) -> None:
        """Take these multipliers, and evaluate their function afresh in double precision."""
        w = expand_by_triangle(self.problem, self.evaluator, self.points, v)
        self.v, self.values, self.errors, self.single = v, w.values, w.errors, None

    def _improve(self, seconds: float) -> None:
        problem = self.problem
        residual = problem.y - self.values - self.ridge * self.v
        rising = np.where(self.v < self.high, residual, -np.inf)
        falling = np.where(self.v > self.low, -residual, -np.inf)
        violation = rising.max() + falling.max()
        rows, left_out = self._select(rising, falling)
        if not np.array_equal(rows, self.rows):
            if len(self.space) < len(rows) ** 2:  # reused, as fresh pages cost more than the values
                self.space = np.empty(min(2 * len(rows), LARGEST_BLOCK * 5 // 4, problem.size) ** 2)
            space = self.space[: len(rows) ** 2].reshape(len(rows), -1)
            self.rows, self.matrix = rows, self.evaluator.square_matrix(self.points[rows], space)
            self.seconds += 0.6 * len(rows) ** 2 * self.evaluator.seconds
        diagonal = self.matrix.diagonal().copy()
        np.fill_diagonal(self.matrix, diagonal + self.ridge[rows])
        block = Block(self.matrix, residual[rows], self.v[rows], self.low[rows], self.high[rows])

        needed = 0.05 * violation * self.goal / min(self.gap, 1)
        if problem.size <= POLISHED:
            accuracy = 1e-13
        elif len(rows) == problem.size:
            accuracy = needed
        elif left_out > 0:
            accuracy = max(needed, 0.08 * left_out)
        else:
            accuracy = max(needed, 1e-5 * violation)
        block.solve(max(accuracy, 1e-13), seconds)
        self.offset = sum(block.extremes()) / 2
        self.seconds += block.seconds
        np.fill_diagonal(self.matrix, diagonal)
        self._assign(rows, block.v)

    def _select(self, rising: np.ndarray, falling: np.ndarray) -> tuple[np.ndarray, float]:
        """The rows of the next block, and the violation among all others.

        Free rows come first, then violators at random, then the rows nearest to violating. The
        worst violators would be a poor choice: they crowd together, so few of them end up moving.
        """
        count = self.problem.size
        is_free = (self.v > self.low) & (self.v < self.high)
        free = int(np.count_nonzero(is_free))
        size = int(self.size * (1.6 if self.gap < 0.25 else 1))
        size = min(max(size, free + size // 2, int(1.5 * free)), LARGEST_BLOCK)
        if self.has_jumped and free > LARGEST_BLOCK:
            size = min(2 * self.size, LARGEST_BLOCK)
        if size >= 0.8 * count:
            return np.arange(count), -np.inf
        if len(self.rows) and self.gap < 1e-3:  # the block at hand will do if no other row violates
            top, bottom = (
                np.delete(side, self.rows).max(initial=-np.inf) for side in (rising, falling)
            )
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
        if free < 0.8 * size:
            priority[is_free] = np.inf
        priority[extremes] = np.inf
        order = np.argpartition(priority, count - size)
        others = order[: count - size]
        return np.sort(order[count - size :]), rising[others].max() + falling[others].max()

    def _assign(self, rows: np.ndarray, v: np.ndarray) -> None:
        """Set some multipliers, and update every value and its error bound."""
        before = self.problem.net(self.v).copy()
        self.v[rows] = v
        change = self.problem.net(self.v) - before
        moved = np.flatnonzero(change)
        others = np.ones(self.problem.size, bool)
        if np.count_nonzero(change[rows]) == len(moved) and 8 * len(rows) > len(others):
            others[rows] = False
        if others.any() and self.single is None and self.cache.is_worthwhile:
            is_free = (self.v > self.low) & (self.v < self.high)
            self.values += self.cache.sums(moved, change[moved], keep=is_free)
            self.seconds += self.cache.seconds
        else:
            if not others.all():
                self.values[rows] += matrix_sums(self.matrix, change[rows])
            points = self.points if self.single is None else self.single
            outside = points if others.all() else points[others]
            self.values[others] += self.evaluator.sums(
                outside, points[moved], change[moved].astype(points.dtype)
            )
            self.seconds += len(outside) * len(moved) * self.evaluator.seconds * points.itemsize / 8
        self.errors += self.rounding * (np.abs(change[moved]) @ self.rounding[moved])
        self.errors += roundoff(float) * np.abs(self.values)
        self.seconds += 5e-8 * len(change) + 2e-4

    def _estimate_gap(self) -> tuple[float, float]:
        """The relative gap without allowances, and roughly what those would add."""
        problem, alpha = self.problem, np.abs(self.v)
        norm = float(self.v @ self.values)
        offset = best_offset(problem, self.values)
        margins = problem.y * (self.values + offset)
        stretch = best_stretch(problem, margins, norm)
        primal = stretch * stretch * norm + loss(problem, stretch * margins)
        dual = 2 * alpha.sum() - norm - (self.ridge * alpha) @ alpha
        gap = 1 - dual / primal if 0 < primal < np.inf else 1.0
        return gap, rounding_floor(problem, alpha)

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

    def _certify(self) -> None:
        problem = self.problem
        alpha = np.abs(self.v)
        w = Expansion(self.evaluator, *problem.terms(self.v), self.values, self.errors)
        if abs(self.v.sum()) <= 1e-14 * alpha.sum():
            self.record.submit(w, alpha, w.norm_squared())
            if self.record.is_certified:
                return
        # Shed the errors that the updates have piled up.
        self._use(careful_evaluator(problem.kernel, problem.X))
        alpha, w = self.record.submit_multipliers(self.evaluator, self.points, alpha)
        self.v, self.values, self.errors = problem.y * alpha, w.values, w.errors
        self.rows = self.rows[:0]
