"""The share of a unit cube on which a function is positive, from its values alone.

Several cubes are done together, so that the function is called a few times on many points.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
import scipy

from svm_consistency.distributions.brackets import CubeFunction
from svm_consistency.distributions.quadtree import square_shares

GRID_STEPS = 10_240  # puts a point in every sliver that is 1e-4 wide
SECTIONS = 32  # a bracket shrinks by this factor at each call
INTERVAL_TOLERANCE = 1e-10

SCRAMBLES = 16
STANDARD_ERRORS = 4.1  # Student's t with 15 degrees of freedom, at 99.9%
UNSEEN_POINTS = 7  # a set that would hold 7 points on average is missed once in 1000 times
SOBOL_LEVELS = range(10, 15)  # a scramble has 2^level points
CUBE_TOLERANCE = 3e-3


def estimated_shares(f: CubeFunction, count: int, dimension: int) -> tuple[np.ndarray, np.ndarray]:
    """The volume of {f > 0} in each of `count` unit intervals or squares, and an estimated error.

    The estimate leaves out whatever lies between the points and leaves no trace on them.
    """
    return _interval_shares(f, count) if dimension == 1 else square_shares(f, count)


def _interval_shares(f: CubeFunction, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Bracket every change of sign on a grid, then narrow all the brackets together."""

    def is_positive(cubes: np.ndarray, points: np.ndarray) -> np.ndarray:
        values = f(np.repeat(cubes, points.shape[1]), points.reshape(-1, 1))
        return values.reshape(points.shape) > 0

    grid = np.linspace(0, 1, GRID_STEPS + 1)
    positive = is_positive(np.arange(count), np.tile(grid, (count, 1)))
    cubes, steps = np.nonzero(positive[:, 1:] != positive[:, :-1])
    starts_positive = positive[cubes, steps]
    roots = np.bincount(cubes, minlength=count)

    left, width = grid[steps], 1 / GRID_STEPS
    while roots.max() * width > INTERVAL_TOLERANCE:
        width /= SECTIONS
        inner = is_positive(cubes, left[:, None] + width * np.arange(1, SECTIONS))
        left = left + width * (inner == starts_positive[:, None]).sum(axis=1)

    # The positive part is a union of intervals: add their right ends, subtract their left ends.
    ends = np.where(starts_positive, 1, -1) * (left + width / 2)
    return positive[:, -1] + np.bincount(cubes, ends, minlength=count), roots * width


def sampled_shares(
    f: CubeFunction, cubes: Iterable[int], dimension: int, tolerance: float = CUBE_TOLERANCE
) -> tuple[np.ndarray, np.ndarray]:
    """Randomised quasi-Monte Carlo. Each error is the half-width of a 99.9% interval."""
    shares, errors = np.transpose([_sampled_share(f, cube, dimension, tolerance) for cube in cubes])
    return shares, errors


def _sampled_share(
    f: CubeFunction, cube: int, dimension: int, tolerance: float
) -> tuple[float, float]:
    hits = np.zeros(SCRAMBLES)
    for level in SOBOL_LEVELS:
        points = _new_sobol_points(dimension, level)
        hits += (f(np.full(len(points), cube), points) > 0).reshape(SCRAMBLES, -1).sum(axis=1)
        shares = hits / 2**level
        error = STANDARD_ERRORS * shares.std(ddof=1) / np.sqrt(SCRAMBLES)
        error += UNSEEN_POINTS / (SCRAMBLES * 2**level)
        if error <= tolerance:
            break
    return float(shares.mean()), float(error)


@cache
def _new_sobol_points(dimension: int, level: int) -> np.ndarray:
    """The points that `level` adds to the one before it, scramble after scramble."""
    known = 0 if level == SOBOL_LEVELS[0] else 2 ** (level - 1)
    sequences = (scipy.stats.qmc.Sobol(dimension, rng=seed) for seed in range(SCRAMBLES))
    return np.concatenate([sequence.random_base2(level)[known:] for sequence in sequences])
