"""The 1-norm machine on features, by Newton's method on a hinge whose corner is rounded off.

Within `blur` of the margin the loss is quadratic, and the blur shrinks until it no longer matters.
As in the primal-dual method of Chan, Golub and Mulet (1999), each row also has an estimate of its
multiplier, and has curvature while that is not at the proper bound. This keeps the steps long:
some 20 suffice, whatever c and the number of rows.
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
        y, half, bias, is_exact = self.y, self.box / 2, 1.0, False
        for _ in range(MAX_STEPS):
            features = features_for(min(self.blur / 10, max(10 * self.blur**2, gap)) if bias > gap else 0)
            if features.rank >= len(self.primal):
                self.primal, is_exact = padded(self.primal, features.rank), False
            position = np.clip(self.slack / self.blur, -1, 1)
            alpha = half + half * position
            if is_exact:
                break
            penalised = np.append(np.ones(features.rank), 0)
            pull = features.combine(y * alpha) - penalised * self.primal
            side = np.trunc(position)
            softness = (1 - self.estimate * side) / np.maximum(np.abs(self.slack), self.blur)
            # The shift bounds the step in b when no row has curvature.
            shift = penalised + 1e-9 * half.mean() / self.blur
            step = cholesky_solve(cholesky(features.gram(half * softness), shift), pull)
            gain = y * features.times(step)
            self.estimate = np.clip(position - softness * gain, -1, 1)

            w, move = self.primal[:-1], step[:-1]
            length = step_length(
                half / self.blur, self.slack + self.blur, gain, w @ move, move @ move, self.box, 0.03
            )
            self.primal, self.slack = self.primal + length * step, self.slack - length * gain

            near = np.flatnonzero(np.abs(self.slack) < self.blur)
            distance, total = np.abs(self.slack[near]), alpha.sum()
            bias = self.box[near] @ (distance - distance * distance / self.blur) / total
            if bias <= gap:
                reached = np.clip(self.slack / self.blur, -1, 1)
                is_exact = length == 1 and np.abs(reached - position + softness * gain).max() < 1e-7
            elif pull @ step < THR * bias * total:
                self.blur *= max(FAC, 0.6 * gap / bias)
        return half + half * np.clip(self.slack / self.blur, -1, 1)
THR=1;FAC=.15
