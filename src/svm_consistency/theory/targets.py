"""The functions that the kernels are asked to approach, and grids on which to ask."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from svm_consistency.theory.approximation import Curve, Function, GramFunction, approximation_curve

Interval = tuple[float, float]

# Check points between two neighbouring fit points, plus one.
REFINEMENT, PLANE_REFINEMENT = 8, 4


def grid(intervals: Sequence[Interval], points: int) -> np.ndarray:
    """A column of `points` Chebyshev points in each interval, both ends included.

    They crowd towards the ends, where a smooth fit on an even grid would swing between points.
    """
    share = (1 - np.cos(np.linspace(0, np.pi, points))) / 2
    return np.concatenate([low * (1 - share) + high * share for low, high in intervals])[:, None]


def nested_grids(
    intervals: Sequence[Interval], points: int, refinement: int = REFINEMENT
) -> tuple[np.ndarray, np.ndarray]:
    """A fit grid of about `points` points in all, and a finer check grid that contains it."""
    gaps = max(points // len(intervals) // 2 * 2, 2)
    return grid(intervals, gaps + 1), grid(intervals, refinement * gaps + 1)


def squared(axis: np.ndarray) -> np.ndarray:
    """All points of the plane whose two coordinates come from this column."""
    return np.stack(np.meshgrid(axis, axis), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Target:
    """A function of one variable on a union of intervals."""

    function: Function
    intervals: tuple[Interval, ...] = ((-1.0, 1.0),)

    def __call__(self, X: np.ndarray) -> np.ndarray:
        return self.function(X[:, 0])

    def moved_to(self, interval: Interval) -> Target:
        """The same shape, with [−1, 1] stretched over another interval."""
        low, high = interval
        if not -np.inf < low < high < np.inf:
            raise ValueError(f"an interval needs finite ends in rising order, not {interval}")
        ends = np.interp(self.intervals, (-1, 1), interval)
        return Target(
            lambda x: self.function(np.interp(x, interval, (-1, 1))),
            tuple((float(start), float(stop)) for start, stop in ends),
        )


TARGETS = {
    "smooth": Target(lambda t: np.sin(np.pi * t)),
    "kinked": Target(np.abs),
    # The gap makes the step a continuous function on a compact set.
    "step": Target(np.sign, ((-1.0, -0.2), (0.2, 1.0))),
}


def target_curve(
    kernel: GramFunction,
    name: str,
    interval: Interval = (-1.0, 1.0),
    points: int = 61,
    tolerance: float = 0.01,
    steps_per_decade: int = 1,
) -> Curve:
    """The approximation curve of one of `TARGETS`, stretched over an interval."""
    if name not in TARGETS:
        raise ValueError(f"unknown target {name!r}: choose from {', '.join(TARGETS)}")
    target = TARGETS[name].moved_to(interval)
    fit_points, check_points = nested_grids(target.intervals, points)
    return approximation_curve(
        kernel, target, fit_points, check_points, tolerance, steps_per_decade
    )


CONE_TIP = 0.3, -0.2


def cone(X: np.ndarray) -> np.ndarray:
    """In any dimension, with a height of 1 on [−1, 1]ᵈ."""
    tip = np.linspace(*CONE_TIP, X.shape[1])
    return np.linalg.norm(X - tip, axis=1) / np.linalg.norm(1 + np.abs(tip))


# By the intervals whose square they live on. None is a function of one direction, or a sum of a
# function of x₁ and one of x₂.
PLANE_TARGETS: dict[tuple[Interval, ...], dict[str, Function]] = {
    ((-1.0, 1.0),): {"wave": lambda X: np.sin(X[:, 0] + 3 * X[:, 0] * X[:, 1]), "cone": cone},
    ((-1.0, -0.3), (0.3, 1.0)): {"checkerboard": lambda X: np.sign(X[:, 0] * X[:, 1])},
}


def plane_grids(intervals: Sequence[Interval], points: int) -> tuple[np.ndarray, np.ndarray]:
    """`nested_grids` on each axis. The check grid also has the cone's tip, where fits err most."""
    fit_axis, check_axis = nested_grids(intervals, points, PLANE_REFINEMENT)
    tip = [[x] for x in CONE_TIP if any(low <= x <= high for low, high in intervals)]
    return squared(fit_axis), squared(np.vstack([check_axis, *tip]))
