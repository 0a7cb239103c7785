"""Which centres lie within reach of which points, for a kernel that is negligible further away."""

import math

import numpy as np

from svm_consistency.solvers.products.chunks import slices
from svm_consistency.solvers.products.vectors import compile_loop

CELL = 512  # points


def cells(points: np.ndarray) -> list[np.ndarray]:
    """The rows in groups, which are compact if the points are sorted, as a problem's are."""
    found = []
    for strip in slices(len(points), CELL * math.isqrt(len(points) // CELL + 1)):
        order = strip.start + points[strip, min(1, points.shape[1] - 1)].argsort()
        found += [order[cell] for cell in slices(len(order), CELL)]
    return found


@compile_loop
def within_reach(points: np.ndarray, centres: np.ndarray, reach: float) -> np.ndarray:
    """The rows of the centres that are at most so far from the points' bounding box."""
    squares = np.zeros(len(centres))
    for k in range(points.shape[1]):
        low = high = points[0, k]
        for i in range(len(points)):
            low, high = min(low, points[i, k]), max(high, points[i, k])
        for j in range(len(centres)):
            squares[j] += max(low - centres[j, k], centres[j, k] - high, 0.0) ** 2
    near, count = np.empty(len(centres), np.intp), 0
    for j in range(len(centres)):
        near[count] = j
        count += squares[j] <= reach * reach
    return near[:count]
