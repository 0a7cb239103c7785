"""The time and memory of jobs whose size the config sets.

The constants are fitted to the CPU time and peak memory of the default and the full config's jobs.
"""

from itertools import product
from typing import TypedDict

from svm_consistency.checks.parameters import Schedule
from svm_consistency.jobs.grids import Curve, Grid
from svm_consistency.kernels import Exponential, Gaussian, Kernel, Polynomial, StrongFourier, Vovk
from svm_consistency.solvers.costs import LARGEST_ROUNDED, LARGEST_WHOLE

SMOOTH_KERNELS = (Gaussian, Exponential, Vovk, StrongFourier, Polynomial)
START_SECONDS, FIT_SECONDS = 1, 0.01
POINT_SECONDS, GROWTH_PER_DIMENSION = 1e-6, 2.5  # the low-rank method
PAIR_SECONDS, HARD_MARGIN_FACTOR = 4e-9, 25  # the working set
STIFF_FROM, STIFFNESS_POWER = 1e4, 0.28  # above this n c_n, time grows with this power of it
START_MB, BLOCKS_MB, BYTES_PER_COORDINATE = 200, 400, 200
PLANE_BYTES, PLANE_MB = 600, 1500  # the plane method's memory for one point, and its cap


class Cost(TypedDict):
    seconds: float
    memory_mb: int


def sample_cost(grid: Grid, dimension: int) -> Cost:
    numbers = grid.block * max(grid.sizes) * (dimension + 1)
    return Cost(seconds=1 + numbers / 1e7, memory_mb=100 + numbers * 40 // 10**6)


def curve_cost(curve: Curve, grid: Grid, dimension: int) -> Cost:
    seconds = sum(
        FIT_SECONDS + _easy_seconds(kernel, n, dimension) * stiffness
        for kernel, machine, n in product(curve.kernels, curve.machines, grid.sizes)
        for stiffness in _stiffnesses(machine, curve.schedules, n)
    )
    low_rank = dimension == 1 and all(type(kernel) in SMOOTH_KERNELS for kernel in curve.kernels)
    points_mb = max(grid.sizes) * dimension * BYTES_PER_COORDINATE // 10**6
    if dimension == 2:
        points_mb += min(max(grid.sizes) * PLANE_BYTES // 10**6, PLANE_MB)
    return Cost(
        seconds=START_SECONDS + grid.block * seconds,
        memory_mb=START_MB
        + points_mb
        + (0 if low_rank else BLOCKS_MB + rounded_mb(max(grid.sizes))),
    )


def rounded_mb(rows: int) -> int:
    """The solver's block in single precision, which only a large problem may need."""
    return 4 * min(rows, LARGEST_ROUNDED) ** 2 // 10**6 if rows > LARGEST_WHOLE else 0


def _easy_seconds(kernel: Kernel, n: int, dimension: int) -> float:
    by_pairs = n**2 * PAIR_SECONDS * dimension
    by_points = n * POINT_SECONDS * GROWTH_PER_DIMENSION ** (dimension - 1)
    return min(by_pairs, by_points) if type(kernel) in SMOOTH_KERNELS else by_pairs


def _stiffnesses(machine: str, schedules: list[Schedule], n: int) -> list[float]:
    """For each of the machine's fits, how much longer a large n c_n makes it."""
    if machine == "MaxMarginSVM":
        return [HARD_MARGIN_FACTOR]
    return [max(1, each.c * n**each.beta / STIFF_FROM) ** STIFFNESS_POWER for each in schedules]
