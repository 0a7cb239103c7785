"""The 1-norm machine, by Newton's method on a hinge whose corner is rounded off.

Within `blur` of the margin the loss is quadratic, and the blur shrinks until it no longer matters.
As in the primal-dual method of Chan, Golub and Mulet, each row also has an estimate of its
multiplier, and has curvature while that is not at the proper bound. This keeps the steps long:
under label noise some 20 to 30 suffice, whatever c and the number of rows.
"""

from collections.abc import Callable

import numpy as np

from svm_consistency.solvers.features import Features, padded
from svm_consistency.solvers.interior import cholesky, cholesky_solve
from svm_consistency.solvers.least_squares import step_length

MAX_STEPS = 80


class Hinge:
    """The rows' part in the method, for multipliers between 0 and `box`."""

    def __init__(self, box: np.ndarray, slack: np.ndarray, alpha: np.ndarray, blur: float) -> None:
        self.box, self.slack, self.blur = box, slack, blur
        self.estimate = 2 * alpha / box - 1  #: of each multiplier, from −1 at 0 to 1 at the box

    def linearise(self) -> tuple[np.ndarray, np.ndarray]:
        """The multipliers that the slacks call for, and how fast they should follow the slacks."""
        self.position = np.clip(self.slack / self.blur, -1, 1)
        self.softness = 1 - self.estimate * np.trunc(self.position)
        self.softness /= np.maximum(np.abs(self.slack), self.blur)
        half = self.box / 2
        return half * (1 + self.position), half * self.softness

    def advance(self, gain: np.ndarray, slope: float, curvature: float) -> float:
        """Take the best part of a step that lowers the slacks by `gain`, and return that part."""
        line = self.slack + self.blur, gain, slope, curvature
        length = min(step_length(self.box / (2 * self.blur), *line, self.box, precision=0.03), 1)
        self.estimate += min(2 * length, 1) * (self.position - self.softness * gain - self.estimate)
        np.clip(self.estimate, -1, 1, out=self.estimate)
        self.slack = self.slack - length * gain
        return length

    def bias(self) -> float:
        """The duality gap that the rounding causes."""
        near = np.flatnonzero(np.abs(self.slack) < self.blur)
        distance = np.abs(self.slack[near])
        return float(self.box[near] @ (distance - distance * distance / self.blur))

    def sharpen(self, promised: float, length: float, least: float) -> None:
        """Shrink the blur, down to `least`, if the last step left little to gain at this one."""
        bias = self.bias()
        if length > 0.5 and abs(promised) < 2 * bias:
            self.blur = max(self.blur * max(0.35 * abs(promised / bias) ** 0.25, 0.1), least)


class PrimalHinge:
    """The method on features. It can go on from its last result, with more of them."""

    def __init__(self, y: np.ndarray, box: np.ndarray) -> None:
        self.y, self.primal = y, np.zeros(1)
        self.hinge = Hinge(box, np.ones(len(y)), box / 2, blur=1.0)

    def minimise(self, features_for: Callable[[float], Features], gap: float) -> np.ndarray:
        """Multipliers whose relative gap is about `gap`, or else the last ones.

        `features_for` gives enough features for a relative gap, and never fewer than before.
        """
        hinge, bias = self.hinge, 1.0
        for _ in range(MAX_STEPS):
            within_reach = min(hinge.blur / 10, max(10 * hinge.blur**2, gap))
            features = features_for(within_reach if bias > gap else 0.0)
            self.primal = padded(self.primal, features.rank)
            alpha, compliance = hinge.linearise()
            total, pull = alpha.sum(), features.combine(self.y * alpha)
            pull[:-1] -= self.primal[:-1]
            if bias <= gap and np.linalg.norm(pull) < gap * min(10, total / 10):
                break
            # The last entry bounds the step in b when no row has curvature.
            shift = np.append(np.ones(features.rank), 1e-9 * hinge.box.mean() / hinge.blur)
            step = cholesky_solve(cholesky(features.gram(compliance), shift), pull)
            gain, move = self.y * features.times(step), step[:-1]
            length = hinge.advance(gain, self.primal[:-1] @ move, move @ move)
            self.primal = self.primal + length * step
            if (bias := hinge.bias() / total) > gap:
                hinge.sharpen(pull @ step, length, least=0.7 * gap / bias * hinge.blur)
        return alpha
