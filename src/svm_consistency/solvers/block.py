"""The dual on a block of rows whose kernel matrix is in memory.

Pairwise updates come first. Once they have cost about as much as the next method would, that has
its turn: an active-set method, a smoothed one, and at last the interior-point method.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svm_consistency.solvers.evaluation import matrix_sums
from svm_consistency.solvers.interior import (
    Dense,
    cholesky,
    cholesky_solve,
    cold_start,
    factoring_seconds,
    interior_point,
)
from svm_consistency.solvers.smoothing import Hinge

LARGEST_BLOCK = 5000  # rows: 200 MB


def leads(
    residual: np.ndarray, v: np.ndarray, low: np.ndarray, high: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What each row gains by rising, and by falling; −∞ where it cannot."""
    return np.where(v < high, residual, -np.inf), np.where(v > low, -residual, -np.inf)


def largest(priority: np.ndarray, count: int) -> np.ndarray:
    """The indices of so many entries of the highest priority, or of all, in ascending order."""
    first = max(len(priority) - count, 0)
    return np.sort(np.argpartition(priority, first)[first:])


@dataclass
class Block:
    """Signed multipliers v = yα in [low, high], whose sum stays as it is.

    The residual is y − Kv, with the ridge in K. At the optimum it equals b on the free rows.
    """

    matrix: np.ndarray
    residual: np.ndarray
    v: np.ndarray
    low: np.ndarray
    high: np.ndarray
    seconds: float = 0.0  #: the estimated cost so far

    def extremes(self) -> tuple[float, float]:
        """The largest residual of a row that can rise, and the least of one that can fall."""
        rising, falling = leads(self.residual, self.v, self.low, self.high)
        return rising.max(), -falling.max()

    def offset(self) -> float:
        """The best guess of b."""
        return sum(self.extremes()) / 2

    def solve(self, accuracy: float, seconds: float) -> None:
        """Reduce the violation to `accuracy`, as far as rounding and the cost allowed permit."""
        from svm_consistency.solvers import pairs  # late, as it loads numba

        size, has_box = len(self.v), np.isfinite(self.high[0] - self.low[0])
        tried_newton = tried_smoothing = False
        steps, shrinks, start = size + 200, 0, self.seconds
        while True:
            taken = pairs.optimise_pairs(
                self.matrix, self.residual, self.v, self.low, self.high, accuracy, steps
            )
            self.seconds += taken * (4e-8 + min(1.1e-9 + 2e-13 * size, 1.8e-9) * size) + 3e-5
            if taken < steps or self.seconds >= seconds:
                return
            top, bottom = self.extremes()
            rises, falls = self.v < self.high, self.v > self.low
            undecided = (rises & (self.residual >= bottom)) | (falls & (self.residual <= top))
            spent, free = self.seconds - start, int(np.count_nonzero(rises & falls))
            factorings = spent / factoring_seconds(free)
            can_smooth = has_box and free > 200  # with fewer, its overhead outweighs its gain
            if size > 64 and 2 <= np.count_nonzero(undecided) < 0.6 * size and shrinks < 4:
                shrinks += 1
                self._solve_part(np.flatnonzero(undecided), accuracy, seconds - self.seconds)
            elif not tried_newton and factorings > 2:
                tried_newton = True
                if self._newton(~falls, ~rises, accuracy, churn=1 / 8 if can_smooth else 1 / 2):
                    return
            elif not tried_smoothing and can_smooth and factorings > 5:
                tried_smoothing = True
                self._smoothed_newton(accuracy)
            elif spent > 10 * factoring_seconds(size):
                self._interior(accuracy)
                return

    def part(self, rows: np.ndarray) -> Self:
        """The block of some of the rows, with the others held fixed."""
        from svm_consistency.solvers import pairs

        matrix = np.empty((len(rows), len(rows)))
        pairs.gather(self.matrix, rows, matrix)
        vectors = self.residual[rows], self.v[rows], self.low[rows], self.high[rows]
        return type(self)(matrix, *vectors)

    def _solve_part(self, rows: np.ndarray, accuracy: float, seconds: float) -> None:
        part, v = self.part(rows), self.v.copy()
        part.solve(accuracy, seconds)
        v[rows] = part.v
        self.seconds += part.seconds
        self._move_to(v)

    def _residual_at(self, v: np.ndarray) -> np.ndarray:
        return self.residual - matrix_sums(self.matrix, v - self.v)

    def _move_to(self, v: np.ndarray) -> None:
        self.residual, self.v = self._residual_at(v), v

    def _newton(
        self,
        at_low: np.ndarray,
        at_high: np.ndarray,
        accuracy: float,
        churn: float,
        v: np.ndarray | None = None,
    ) -> bool:
        """Solve for the free rows and revise the guess of which they are, while that converges.

        It gives up once more than the share `churn` of the guess has to change.
        """
        v, changes = self.v if v is None else v, np.inf
        for _ in range(12):
            v = np.where(at_low, self.low, np.where(at_high, self.high, v))
            free = np.flatnonzero(~(at_low | at_high))
            if len(free) == 0:
                return False
            self.seconds += factoring_seconds(len(free))
            try:
                factor = cholesky(self.part(free).matrix)
            except np.linalg.LinAlgError:
                return False
            right = self._residual_at(v)[free]
            step, offset, response = _keeping_sum(factor, right, np.sum(self.v - v))
            v[free] += step
            v[free] -= response * (np.sum(v - self.v) / response.sum())
            lead = self._residual_at(v) - offset
            new_low = (v < self.low) | (at_low & (lead <= accuracy / 2))
            new_high = (v > self.high) | (at_high & (lead >= -accuracy / 2))
            changed = int(np.sum((new_low != at_low) | (new_high != at_high)))
            if changed == 0 and np.isfinite(lead).all():
                self._move_to(v)
                return True
            if changed >= changes or changed > 2 + churn * len(free):
                return False
            at_low, at_high, changes = new_low, new_high, changed
        return False

    def _smoothed_newton(self, accuracy: float) -> None:
        """The method of `smoothing`, in the dual. It is surer of its steps than `_newton`."""
        top, bottom = self.extremes()
        v, middle = self.v, (top + bottom) / 2
        # A wide blur would leave many rows free that belong at a bound.
        least = max(min(accuracy, (top - bottom) / 100) / 2, 1e-14)
        blur = max((top - bottom) / 20, least)
        hinge = Hinge(self.high - self.low, self.residual - middle, v - self.low, blur)
        for _ in range(30):
            above_low, compliance = hinge.linearise()
            wanted = np.where(above_low < hinge.box, self.low + above_low, self.high)
            pull, soft = wanted - v, np.flatnonzero(compliance)
            if hinge.blur <= least and not np.any(np.abs(pull) > 1e-7 * hinge.box):
                wanted[soft] = np.clip(v, self.low, self.high)[soft]
                self._move_if_better(wanted, middle)
                return
            if len(soft) == 0:
                return
            self.seconds += factoring_seconds(len(soft)) + 2e-4
            try:
                factor = cholesky(self.part(soft).matrix, 1 / compliance[soft])
            except np.linalg.LinAlgError:
                return
            step = np.where(compliance > 0, 0, pull)
            right = pull[soft] / compliance[soft] - matrix_sums(self.matrix, step)[soft]
            step[soft], offset, _ = _keeping_sum(factor, right, np.sum(self.v - v - step))
            gain = matrix_sums(self.matrix, step) + offset
            length = hinge.advance(gain, (v - self.low) @ gain, step @ gain)
            v = v + length * step
            hinge.sharpen(pull @ gain, length, least)

    def _move_if_better(self, v: np.ndarray, offset: float) -> None:
        if (v - self.v) @ (self.residual + self._residual_at(v) - 2 * offset) > 0:
            self._move_to(v)

    def _interior(self, accuracy: float) -> None:
        y = np.where(self.high > 0, 1.0, -1.0)
        box, diagonal = self.high - self.low, self.matrix.diagonal()
        start = 1e3 / (diagonal + 1e-300) + 10 * np.abs(self.v).mean()
        point = interior_point(
            Dense(self.matrix, y, self.v.sum()),
            y * (self.residual + self.matrix @ self.v),
            np.zeros(len(y)),
            *cold_start(start, box),
            accuracy=1e-13,
        )
        self.seconds += 25 * factoring_seconds(len(y))
        v = y * np.minimum(point.alpha, box)
        typical = np.median(point.alpha[point.alpha >= point.alpha.mean()])
        pinned = point.pressure > 1 / typical
        at_zero, at_box = pinned[0], pinned[-1] & ~pinned[0]
        at_low, at_high = np.where(y > 0, at_zero, at_box), np.where(y > 0, at_box, at_zero)
        if not self._newton(at_low, at_high, accuracy, 1 / 2, v):
            self._move_if_better(v, point.primal[0])


def _keeping_sum(
    factor: np.ndarray, right: np.ndarray, total: float
) -> tuple[np.ndarray, float, np.ndarray]:
    """Solve M·step + offset = right with Σstep = total. Return both, and M⁻¹·1."""
    response, step = cholesky_solve(factor, np.ones(len(right))), cholesky_solve(factor, right)
    offset = (step.sum() - total) / response.sum()
    return step - offset * response, offset, response
