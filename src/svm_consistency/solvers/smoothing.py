"""The 1-norm machine on features, by Newton's method on a hinge whose corner is rounded off.

Within `blur` of the margin the loss is quadratic, and the blur shrinks until it no longer matters.
As in the primal-dual method of Chan, Golub and Mulet (1999), each row also has an estimate of its
multiplier, and has curvature while that is not at the proper bound. This keeps the steps long:
some 20 to 30 suffice, whatever c and the number of rows.
"""

from collections.abc import Callable

import numpy as np

from svm_consistency.solvers.features import Features, padded
from svm_consistency.solvers.interior import cholesky, cholesky_solve
from svm_consistency.solvers.least_squares import step_length

MAX_STEPS = 80


class RoundedHinge:
    """Can go on from its last result, with more features."""

    def __init__(self, y: np.ndarray, box: np.ndarray) -> None:
        self.y, self.box, self.blur = y, box, 1.0
        self.primal, self.slack = np.zeros(1), np.ones(len(y))
        self.estimate = np.zeros(len(y))  #: of each multiplier, from −1 at 0 to 1 at the box

    def minimise(self, features_for: Callable[[float], Features], gap: float) -> np.ndarray:
        """Multipliers whose relative gap is about `gap`, or else the last ones.

        `features_for` gives enough features for a relative gap, and never fewer than before.
        """
        bias = 1.0
        for _ in range(MAX_STEPS):
            within_reach = min(self.blur / 10, max(10 * self.blur**2, gap))
            features = features_for(within_reach if bias > gap else 0.0)
            self.primal = padded(self.primal, features.rank)
            position = np.clip(self.slack / self.blur, -1, 1)
            alpha = self.box / 2 * (1 + position)
            total, pull = alpha.sum(), features.combine(self.y * alpha)
            pull[:-1] -= self.primal[:-1]
            if bias <= gap and np.linalg.norm(pull) < gap * min(10, total / 10):
                break
            gained, length = self._step(features, position, pull)

            near = np.flatnonzero(np.abs(self.slack) < self.blur)
            distance = np.abs(self.slack[near])
            bias = self.box[near] @ (distance - distance * distance / self.blur) / total
            if bias > gap and length > 0.5 and gained < 2 * bias * total:
                self.blur *= max(0.35 * (gained / bias / total) ** 0.25, 0.1, 0.7 * gap / bias)
        return alpha

    def _step(
        self, features: Features, position: np.ndarray, pull: np.ndarray
    ) -> tuple[float, float]:
        """Return what the full step promised, and the part of it that was taken."""
        half, blur = self.box / 2, self.blur
        softness = (1 - self.estimate * np.trunc(position)) / np.maximum(np.abs(self.slack), blur)
        # The last entry bounds the step in b when no row has curvature.
        shift = np.append(np.ones(features.rank), 1e-9 * half.mean() / blur)
        step = cholesky_solve(cholesky(features.gram(half * softness), shift), pull)
        gain, w, move = self.y * features.times(step), self.primal[:-1], step[:-1]
        line = self.slack + blur, gain, w @ move, move @ move
        length = step_length(half / blur, *line, box=self.box, precision=0.03)

        self.estimate += min(2 * length, 1) * (position - softness * gain - self.estimate)
        np.clip(self.estimate, -1, 1, out=self.estimate)
        self.primal, self.slack = self.primal + length * step, self.slack - length * gain
        return abs(float(pull @ step)), length
