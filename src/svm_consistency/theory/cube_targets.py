"""The three targets of the line, on a cube in several dimensions.

Each depends on every axis, and none is a function of one direction or a sum over the axes. So a
kernel that ignores some of the cube's shape cannot reach them.
"""

import itertools

import numpy as np

from svm_consistency.theory.approximation import Curve, Function, GramFunction, approximation_curve
from svm_consistency.theory.targets import cone

FIT_POINTS, CHECK_POINTS = 200, 3000
GAP = 0.2  # the step's points keep this far from its jumps, as on the line


def _wave(U: np.ndarray) -> np.ndarray:
    return np.sin(U[:, 0] + 2 * np.mean(U[:, :-1] * U[:, 1:], axis=1))


def _step(U: np.ndarray) -> np.ndarray:
    return np.sign(U).prod(axis=1)


CUBE_TARGETS: dict[str, Function] = {"smooth": _wave, "kinked": cone, "step": _step}


def cube_curve(
    kernel: GramFunction, name: str, interval: tuple[float, float], dimension: int
) -> Curve:
    """The approximation curve of one of `CUBE_TARGETS`, stretched from [−1, 1]^d over a cube."""
    # Multiples of these roots fill the unit cube evenly (Kronecker's sequence).
    steps = 2 ** (np.arange(1, dimension + 1) / (dimension + 1))
    spread = np.outer(np.arange(1, FIT_POINTS + CHECK_POINTS + 1), steps) % 1
    # The points crowd towards the faces and the jumps, where a fit would otherwise swing.
    if name == "step":
        U = np.sign(spread - 0.5) * np.interp(np.cos(2 * np.pi * spread), (-1, 1), (GAP, 1))
    else:
        U = np.cos(np.pi * spread)
    U = np.vstack([U, list(itertools.product([-1.0, 1.0], repeat=dimension))])

    def stretched(U: np.ndarray, V: np.ndarray) -> np.ndarray:
        return kernel(np.interp(U, (-1, 1), interval), np.interp(V, (-1, 1), interval))

    return approximation_curve(stretched, CUBE_TARGETS[name], U[:FIT_POINTS], U[FIT_POINTS:])
