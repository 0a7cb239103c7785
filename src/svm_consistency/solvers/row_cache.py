"""Rows of the kernel matrix, kept for the multipliers that are likely to move again."""

import numpy as np

from svm_consistency.solvers.evaluation import READING, Evaluator, matrix_sums

LARGEST_CACHE = 2**25  # entries: 268 MB
THRESH = 2e-9


class RowCache:
    """Kernel sums at all the points. It keeps nothing where computing is about as quick."""

    def __init__(self, evaluator: Evaluator, points: np.ndarray) -> None:
        self.evaluator, self.points = evaluator, points
        capacity = min(LARGEST_CACHE // len(points), len(points) // 2)
        self.is_worthwhile = evaluator.seconds > THRESH and evaluator.single_error(points) == np.inf
        self.matrix = np.empty((capacity if self.is_worthwhile else 0, len(points)))
        self.owner = np.full(len(self.matrix), -1)  #: the row in each slot
        self.slot = np.full(len(points), -1)  #: and the reverse

    def sums(self, rows: np.ndarray, weights: np.ndarray, keep: np.ndarray) -> np.ndarray:
        """Σⱼ weights[j]·K[rows[j]]. Afterwards it holds rows that `keep` marks, as many as fit."""
        vacant = np.flatnonzero(self.owner < 0)
        new = rows[keep[rows] & (self.slot[rows] < 0)][: len(vacant)]
        slots = vacant[: len(new)]
        self.owner[slots], self.slot[new] = new, slots
        self.evaluator.fill(self.points[new], self.points, self.matrix, slots)

        is_held = self.slot[rows] >= 0
        total = self.evaluator.sums(self.points, self.points[rows[~is_held]], weights[~is_held])
        total += matrix_sums(self.matrix, weights[is_held], self.slot[rows[is_held]])
        self.seconds = len(self.points) * (
            (np.count_nonzero(~is_held) + len(new)) * self.evaluator.seconds
            + is_held.sum() * READING
        )
        dropped = (self.owner >= 0) & ~keep[self.owner]
        self.slot[self.owner[dropped]], self.owner[dropped] = -1, -1
        return total
