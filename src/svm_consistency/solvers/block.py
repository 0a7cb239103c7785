"""The dual on a block of rows whose kernel matrix is in memory.

Pairwise updates come first. Once they have cost as much as Newton's method would, it takes over.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from svm_consistency.solvers.interior import (
    Dense,
    cholesky,
    cholesky_solve,
    cold_start,
    factoring_seconds,
    interior_point,
)

LARGEST_BLOCK = 5000  # rows: 200 MB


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
        top = np.where(self.v < self.high, self.residual, -np.inf).max()
        return top, np.where(self.v > self.low, self.residual, np.inf).min()

    def solve(self, accuracy: float, seconds: float) -> None:
        """Reduce the violation to `accuracy`, as far as rounding and the cost allowed permit."""
        from svm_consistency.solvers import pairs  # late, as it loads numba

        size, tried_newton = len(self.v), False
        steps, shrinks, start = size + 200, 0, self.seconds
        while True:
            taken = pairs.optimise_pairs(
                self.matrix, self.residual, self.v, self.low, self.high, accuracy, steps
            )
            self.seconds += taken * (4e-8 + 1.2e-9 * size) + 3e-5
            if taken < steps or self.seconds >= seconds:
                return
            top, bottom = self.extremes()
            rises, falls = self.v < self.high, self.v > self.low
            undecided = (rises & (self.residual >= bottom)) | (falls & (self.residual <= top))
            spent = self.seconds - start
            if size > 64 and 2 <= np.count_nonzero(undecided) < 0.6 * size and shrinks < 4:
                shrinks += 1
                self._solve_part(np.flatnonzero(undecided), accuracy, seconds - self.seconds)
            elif not tried_newton and spent > 2 * factoring_seconds(int(np.sum(rises & falls))):
                tried_newton = True
                if self._newton(self.v <= self.low, self.v >= self.high, accuracy):
                    return
            elif spent > 10 * factoring_seconds(size):
                self._interior(accuracy)
                return

    def part(self, rows: np.ndarray) -> Self:
        """The block of some of the rows, with the others held fixed."""
        from svm_consistency.solvers import pairs

        matrix = np.empty((len(rows), len(rows)))
        pairs.gather(self.matrix, rows, matrix)
        return type(self)(
            matrix, self.residual[rows], self.v[rows], self.low[rows], self.high[rows]
        )

    def _solve_part(self, rows: np.ndarray, accuracy: float, seconds: float) -> None:
        part, v = self.part(rows), self.v.copy()
        part.solve(accuracy, seconds)
        v[rows] = part.v
        self.seconds += part.seconds
        self._move_to(v)

    def _residual_at(self, v: np.ndarray) -> np.ndarray:
        return self.residual - self.matrix @ (v - self.v)

    def _move_to(self, v: np.ndarray) -> None:
        self.residual, self.v = self._residual_at(v), v

    def _newton(
        self, at_low: np.ndarray, at_high: np.ndarray, accuracy: float, v: np.ndarray | None = None
    ) -> bool:
        """Solve for the free rows and revise the guess of which they are, while that converges."""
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
            response = cholesky_solve(factor, np.ones(len(free)))
            step = cholesky_solve(factor, self._residual_at(v)[free])
            offset = (step.sum() + np.sum(v - self.v)) / response.sum()
            v[free] += step - offset * response
            v[free] -= response * (np.sum(v - self.v) / response.sum())
            lead = self._residual_at(v) - offset
            new_low = (v < self.low) | (at_low & (lead <= accuracy / 2))
            new_high = (v > self.high) | (at_high & (lead >= -accuracy / 2))
            changed = int(np.sum((new_low != at_low) | (new_high != at_high)))
            if changed == 0 and np.isfinite(lead).all():
                self._move_to(v)
                return True
            if changed >= changes or changed > 2 + len(free) / 2:
                return False
            at_low, at_high, changes = new_low, new_high, changed
        return False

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
        pinned = point.price / point.room > 1 / np.median(
            point.alpha[point.alpha >= point.alpha.mean()]
        )
        at_zero, at_box = pinned[0], pinned[-1] & ~pinned[0]
        at_low, at_high = np.where(y > 0, at_zero, at_box), np.where(y > 0, at_box, at_zero)
        if self._newton(at_low, at_high, accuracy, v):
            return
        change = v - self.v
        if change @ (self.residual + self._residual_at(v) - 2 * point.primal[0]) > 0:
            self._move_to(v)
