"""What an own item gets where its entry says nothing.

A default enters a digest, so it is rounded: its last digits must not differ between machines.
"""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from svm_consistency.checks.parameters import Problem, Schedule
from svm_consistency.checks.streams import stream
from svm_consistency.checks.wording import significant
from svm_consistency.distributions import Distribution
from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.own.distributions import support, support_exponent
from svm_consistency.own.items import KernelItem
from svm_consistency.own.kernels import Cube
from svm_consistency.theory.screening import refuse_indefinite, spread

MOST_TRAINING_ROWS = 20_000


def kernel_cube(kernel: Kernel, item: KernelItem) -> Cube:
    """The entry's cube; by default the first of some usual ones that lies in the domain."""
    if (item.low is None) != (item.high is None):
        raise ValueError("give both `low` and `high`, or neither")
    if item.low is not None and item.high is not None:
        if item.low >= item.high:
            raise ValueError(f"`low` must be below `high`, but is {item.low} to its {item.high}")
        return Cube(low=item.low, high=item.high, dimension=item.dimension)
    halves = [significant(0.9 * 0.7**step / math.sqrt(item.dimension), 1) for step in range(30)]
    for low, high in [(-1, 1), (0, 6), *((-half, half) for half in halves)]:
        cube = Cube(low=low, high=high, dimension=item.dimension)
        with suppress(ValueError):
            kernel.check_domain(np.array(cube.corners))
            return cube
    raise ValueError("no usual cube lies in the kernel's domain; give `low` and `high`")


@contextmanager
def tried_on(cube: Cube) -> Iterator[None]:
    """Add to a refusal of a kernel where it was tried."""
    try:
        yield
    except ValueError as error:
        cube_text = f"[{cube.low:g}, {cube.high:g}]^{cube.dimension}"
        raise ValueError(
            f"{error}.\nIt was tried on {cube_text}, which `low`, `high` and `dimension` set."
        ) from None


def screen(kernel: Kernel, problem: Problem, seed: int) -> np.ndarray:
    """Refuse a kernel that is not one on this problem; otherwise give the points that it passed."""
    problem.check_domain(kernel)
    rng = stream(seed, "definiteness")
    points = np.asarray(problem.distribution.sample(500, rng)[0], dtype=float)
    refuse_indefinite(kernel, points, rng)
    return points


def screened_schedules(kernel: Kernel, problem: Problem, seed: int) -> list[Schedule]:
    points = screen(kernel, problem, seed)
    return schedules_for(kernel, points, support_exponent(kernel, problem.distribution))


def three_slabs(cube: Cube) -> dict[str, Any]:
    """The problem that a kernel learns: the cube cut into slabs +, −, +, under 20% noise."""
    edges = np.linspace(cube.low, cube.high, 4).tolist()
    others = cube.dimension - 1
    return {
        "family": "boxes",
        "lower": [[edge] + [cube.low] * others for edge in edges[:-1]],
        "upper": [[edge] + [cube.high] * others for edge in edges[1:]],
        "mass": [0.3, 0.4, 0.3],
        "eta": [0.8, 0.2, 0.8],
    }


def gaussian_for(distribution: Distribution) -> Gaussian:
    """A Gaussian about as wide as one of the boxes, or a quarter of anything else."""
    boxes = support(distribution)
    lower, upper = distribution.bounding_box
    across = len(boxes.mass) ** (1 / distribution.dimension) if boxes else 4
    sigma = 2 * max(across, 2) / (math.dist(lower, upper) or 1)
    # Theorem 12's w* must climb across the gap, which float64 allows only to a narrow kernel.
    if boxes and boxes.noisy_mass and boxes.class_distance * sigma >= 0.5:
        sigma = max(sigma, 2.5 / boxes.class_distance)
    return Gaussian(significant(sigma, 2))


def schedules_for(kernel: Kernel, points: np.ndarray, exponent: float | None) -> list[Schedule]:
    """Half of the largest β that Theorems 15 and 22 admit, and a fixed c."""
    power = -round(math.log10(spread(kernel, points[:200]) or 1))
    alpha = points.shape[1] if exponent is None else max(exponent, 1)
    return [
        Schedule(c=10 ** (power + 2), beta=significant(0.5 / alpha, 2)),
        Schedule(c=10 ** (power + 1)),
    ]


def beta_for(features: int) -> float:
    """Near the largest β that Corollaries 17 and 23 admit."""
    return significant(0.9 / features, 2)


def sizes_up_to(training_rows: int) -> list[int]:
    largest = min(training_rows, MOST_TRAINING_ROWS)
    steps = (10, 30, 100, 300, 1000, 3000, 10_000)
    return [n for n in steps if largest / 1000 <= n < largest / 1.5] + [largest]
