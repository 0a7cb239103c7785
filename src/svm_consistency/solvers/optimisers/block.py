"""The dual on a block of rows whose kernel matrix is in memory.

Sequential minimal optimisation comes first. Once it has cost as much as factorising the free rows
would, an active-set method has its turn. A nearly diagonal matrix gets Jacobi's method.
"""

import itertools
from typing import NamedTuple

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.optimisers.active_set import factorise, optimise_basis
from svm_consistency.solvers.optimisers.diagonal import diagonal_optimum, is_nearly_diagonal
from svm_consistency.solvers.optimisers.pairs import optimise_pairs
from svm_consistency.solvers.products.submatrix import RowCache, Submatrix
from svm_consistency.solvers.products.vectors import compile_loop

SINGLE_REDUCTION = 1e-4  # of the violation, after which single precision's residual is too rough


@compile_loop
def slopes(
    residual: np.ndarray, v: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The dual's slope as each multiplier rises, and as it falls; −∞ where its bound forbids it."""
    rising, falling = np.empty(len(v)), np.empty(len(v))
    for k in range(len(v)):
        rising[k] = residual[k] - (0.0 if v[k] < high[k] else np.inf)
        falling[k] = -residual[k] - (0.0 if v[k] > low[k] else np.inf)
    return rising, falling


def largest(priority: np.ndarray, count: int) -> np.ndarray:
    """The indices of so many entries of the highest priority, or of all, in ascending order."""
    first = max(len(priority) - count, 0)
    return np.sort(np.argpartition(priority, first)[first:])


class _Exact(NamedTuple):
    """A block's state before its steps in single precision."""

    v: np.ndarray
    residual: np.ndarray
    violation: float


class Block:
    """Signed multipliers v = yα in [low, high], whose sum stays as it is.

    The residual is y − Kv − ridge·v. At the optimum it equals b on the free rows.
    """

    def __init__(
        self,
        matrix: Submatrix,
        ridge: np.ndarray,
        residual: np.ndarray,
        v: np.ndarray,
        low: np.ndarray,
        high: np.ndarray,
        single: RowCache | None = None,
    ) -> None:
        self.matrix, self.ridge, self.diagonal = matrix, ridge, matrix.diagonal() + ridge
        self.residual, self.v, self.low, self.high = residual, v, low, high
        self.seconds = 0.0  #: the estimated cost so far
        self.double = RowCache.of(matrix, self.diagonal, 0.0, np.float64)
        self.single = single
        self.exact: _Exact | None = None
        if not single and len(v) > costs.SINGLE_BLOCK and 1e-10 < self.diagonal.max() < 1e10:
            # The shift has no effect while Σv is fixed, and lets a flat kernel keep its digits.
            self.single = RowCache.of(matrix, self.diagonal, matrix.diagonal().min(), np.float32)

    def extremes(self) -> tuple[float, float]:
        """The largest residual of a row that can rise, and the least of one that can fall."""
        rising, falling = slopes(self.residual, self.v, self.low, self.high)
        return rising.max(), -falling.max()

    def offset(self) -> float:
        """The best guess of b."""
        return sum(self.extremes()) / 2

    def violation(self) -> float:
        """How far it is from optimal."""
        top, bottom = self.extremes()
        return top - bottom

    def solve(self, accuracy: float, seconds: float) -> None:
        """Reduce the violation to `accuracy`, as far as rounding and the cost allowed permit."""
        size, accuracy, start = len(self.v), max(accuracy, 1e-13), self.seconds
        shrinks, patience, is_done, first = 0, 0.0, False, np.inf
        for batch in itertools.count():
            # Pairs have the last word, as a factorisation may have needed a larger diagonal.
            if self._pairs(accuracy) or is_done or self.seconds >= seconds:
                return self._refresh()
            top, bottom = self.extremes()
            first = top - bottom if batch == 0 else first
            rises, falls = self.v < self.high, self.v > self.low
            undecided = (rises & (self.residual >= bottom)) | (falls & (self.residual <= top))
            spent, free = self.seconds - start, int(np.count_nonzero(rises & falls))
            is_mostly_free = batch == 0 and 3 * free > size > costs.POLISHED
            if is_mostly_free and is_nearly_diagonal(self.matrix, self.diagonal, size):
                self._jacobi(accuracy)
            elif shrinks < 4 and costs.is_worth_shrinking(size, int(np.count_nonzero(undecided))):
                shrinks += 1
                self._solve_part(np.flatnonzero(undecided), accuracy, seconds - self.seconds)
            elif spent > patience and costs.is_worth_factorising(
                free, spent, np.log(first / (top - bottom)) / np.log(first / accuracy)
            ):
                allowed = min(costs.ACTIVE_SET_SHARE * spent, seconds - self.seconds)
                is_done = self._active_set(accuracy, allowed)
                patience = 1.3 * (self.seconds - start)

    def _pairs(self, accuracy: float) -> bool:
        """Take a batch of steps, and return whether they reached the accuracy."""
        cache, steps, goal = self.single or self.double, len(self.v) // 2 + 200, accuracy
        if self.single:
            self.exact = self.exact or _Exact(self.v.copy(), self.residual.copy(), self.violation())
            goal = max(accuracy, SINGLE_REDUCTION * self.exact.violation)
        taken = optimise_pairs(cache, self.residual, self.v, self.low, self.high, goal, steps)
        self.seconds += costs.pair_updates(taken, len(self.v), cache.values.itemsize)
        if taken == steps or not self.exact:
            return taken < steps
        before = self.exact.violation
        self._refresh()
        if not (violation := self.violation()) < before / 10:
            self.single = None
        return violation <= 1.5 * accuracy

    def _refresh(self) -> None:
        """Compute the residual in double precision. Steps in single that did harm are undone."""
        if self.exact:
            v, (self.v, self.residual, _), self.exact = self.v, self.exact, None
            if not self._move_if_better(v) > 0:
                self.single = None

    def _solve_part(self, rows: np.ndarray, accuracy: float, seconds: float) -> None:
        """Shrinking: solve for some of the rows, with the others held fixed."""
        self._refresh()
        vectors = self.ridge, self.residual, self.v, self.low, self.high
        part, v = Block(self.matrix.part(rows), *(each[rows] for each in vectors)), self.v.copy()
        part.solve(accuracy, seconds)
        v[rows] = part.v
        self.seconds += part.seconds
        self.residual, self.v = self._residual_at(v), v

    def _residual_at(self, v: np.ndarray) -> np.ndarray:
        change = v - self.v
        return self.residual - self.matrix.sums(change) - self.ridge * change

    def _active_set(self, accuracy: float, seconds: float) -> bool:
        """Return whether it has done all that it can."""
        self._refresh()
        self.single = None  # the problem is too stiff for it, and the factor needs the memory
        (free,) = ((self.v > self.low) & (self.v < self.high)).nonzero()
        v, basis = self.v.copy(), factorise(self.matrix, self.diagonal, free)
        state = self.double, self.residual.copy(), v, self.low, self.high
        work, is_done = optimise_basis(*state, *basis, accuracy, seconds / costs.ROTATING)
        self.seconds += costs.factorisation(len(free)) + work * costs.ROTATING
        self._move_if_better(v)
        return is_done

    def _jacobi(self, accuracy: float) -> None:
        """Step for as long as that converges faster than pairs would."""
        self._refresh()
        gain, last = np.inf, np.inf
        while 0 < gain <= last / 4 and self.violation() > accuracy:
            v = diagonal_optimum(self.diagonal, self.residual, self.v, self.low, self.high)
            gain, last = self._move_if_better(v), gain
            self.seconds += len(v) ** 2 * costs.READING + costs.STEP_OVERHEAD

    def _move_if_better(self, v: np.ndarray) -> float:
        """Return what the dual would gain."""
        residual = self._residual_at(v)
        gain = float((v - self.v) @ (self.residual + residual - 2 * self.offset()))
        if gain > 0:
            self.residual, self.v = residual, v
        return gain
