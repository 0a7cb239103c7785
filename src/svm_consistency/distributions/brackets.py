"""The share of a unit interval or square on which a function is positive, with a proof.

The values on a grid are joined linearly. If f strays from that surface by at most s, then moving
the surface up and down by s brackets the share. Cells with wide brackets get a finer grid.
"""

import functools
from collections.abc import Callable

import numpy as np

from svm_consistency.distributions.base import lattice

#: f(cubes, points): the value at `points[i]` of the unit cube numbered `cubes[i]`.
CubeFunction = Callable[[np.ndarray, np.ndarray], np.ndarray]
#: stray(cubes, centres, sides, sections): for patches cut into so many sections along each axis,
#: the part of s that a finer grid reduces, and the part that it does not.
Stray = Callable[[np.ndarray, np.ndarray, np.ndarray, int], tuple[np.ndarray, np.ndarray]]

# By dimension. Sections are powers of two, so that lengths and areas add up exactly.
TOLERANCE = {1: 1e-10, 2: 2e-5}
FIRST_PATCHES = {1: 32, 2: 4}  # along each side
MOST_SECTIONS = {1: 256, 2: 8}
POINTS_A_ROUND = {1: 1024, 2: 4096}  # below this, the overhead of a round dominates
POINTS_AT_ONCE = 2**17
SHORTEST_SIDE = 2.0**-44


def bracketed_shares(
    f: CubeFunction, stray: Stray, count: int, dimension: int, most_points: float
) -> tuple[np.ndarray, np.ndarray]:
    """The volume of {f > 0} in each of `count` unit cubes, and a bound on the error of each.

    After `most_points` values of f the bounds are returned as they stand.
    """
    tolerance = TOLERANCE[dimension]
    parents = first_cells(count, dimension, FIRST_PATCHES[dimension], ("reducible_error", float))
    cells, settled, sections = parents[:0], np.zeros(count), 8
    while len(parents):
        points = (sections + 1) ** dimension
        most_points -= points * len(parents)
        found = [cells]
        for start in range(0, len(parents), step := POINTS_AT_ONCE // points):
            volumes, doubtful = _subdivide(f, stray, parents[start : start + step], sections, count)
            settled += volumes
            found.append(doubtful)
        cells = np.concatenate(found)

        cube, error = cells["cube"], cells["reducible_error"]
        remaining = np.bincount(cube, error, count)
        allowance = tolerance / 2 / np.bincount(cube)[cube]
        chosen = np.flatnonzero((remaining[cube] > tolerance) & (error > allowance))
        if not len(chosen):
            break
        sections = _sections(len(chosen), dimension, remaining.max() / tolerance)
        affordable = max(0, int(most_points) // (sections + 1) ** dimension)
        if len(chosen) > affordable:
            chosen = chosen[np.argsort(-error[chosen])[:affordable]]
        parents, cells = cells[chosen], np.delete(cells, chosen)
    volume, error = (np.bincount(cells["cube"], cells[name], count) for name in ("volume", "error"))
    return settled + volume, error


def first_cells(count: int, dimension: int, splits: int, field: tuple[str, type]) -> np.ndarray:
    """`count` unit cubes, cut `splits` times along each side, as records with one more `field`."""
    numbers = [(name, float) for name in ("side", "volume", "error")]
    record = np.dtype([("cube", int), ("corner", float, (dimension,)), *numbers, field])
    cells = np.zeros(count * splits**dimension, record)
    cells["cube"] = np.repeat(np.arange(count), splits**dimension)
    cells["corner"] = np.tile(lattice(splits, dimension) / splits, (count, 1))
    cells["side"] = 1 / splits
    return cells


def grid_values(f: CubeFunction, cells: np.ndarray, sections: int) -> np.ndarray:
    """A row for each cell: f on the grid that cuts each of its sides into so many sections."""
    nodes = lattice(sections + 1, cells["corner"].shape[1])
    points = cells["corner"][:, None] + cells["side"][:, None, None] / sections * nodes
    values = f(np.repeat(cells["cube"], len(nodes)), points.reshape(-1, nodes.shape[1]))
    return values.reshape(len(cells), -1)


def _sections(patches: int, dimension: int, excess: float) -> int:
    """Into how many parts to cut a side. The error falls with the square of that number."""
    cheap = max(4.0, (POINTS_A_ROUND[dimension] / patches) ** (1 / dimension))
    enough = 2 * np.sqrt(excess)
    return 2 ** int(np.log2(min(cheap, enough, MOST_SECTIONS[dimension])))


def _subdivide(
    f: CubeFunction, stray: Stray, patches: np.ndarray, sections: int, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each cube's volume of cells that are surely positive, and the cells that are in doubt."""
    cube, corner, side = patches["cube"], patches["corner"], patches["side"]
    dimension, step = corner.shape[1], side / sections
    with np.errstate(all="ignore"):
        from_grid, from_rounding = stray(cube, corner + side[:, None] / 2, side, sections)
    distance = np.fmin(from_grid + from_rounding, 1e300)  # NaN means no bound
    can_improve = (step > SHORTEST_SIDE) & ((from_grid > from_rounding) | (distance == 1e300))

    # Indexed by corner, cell and patch.
    at_corners = grid_values(f, patches, sections).T[_corner_nodes(sections, dimension)]
    is_positive = at_corners.min(axis=0) > distance
    volumes = np.bincount(cube, is_positive.sum(axis=0) * step**dimension, count)
    cell, patch = np.nonzero(~is_positive & (at_corners.max(axis=0) > -distance))
    shifted = at_corners[:, None, cell, patch] + np.array([[-1], [0], [1]]) * distance[patch]
    least, middle, most = _linear_shares(shifted) * step[patch] ** dimension

    cells = patches[patch]
    cells["side"] = step[patch]
    cells["corner"] += lattice(sections, dimension)[cell] * step[patch, None]
    cells["volume"], cells["error"] = middle, np.maximum(most - middle, middle - least)
    cells["reducible_error"] = cells["error"] * can_improve[patch]
    return volumes, cells


def _linear_shares(corners: np.ndarray) -> np.ndarray:
    """The positive share of each cell, from the values at its two or four corners."""
    if len(corners) == 4:
        return triangle_shares(corners[0], corners[3], corners[1:3]).mean(axis=0)
    positive, size = np.maximum(corners, 0).sum(axis=0), np.abs(corners).sum(axis=0)
    return np.divide(positive, size, out=np.zeros_like(size), where=size > 0)


def triangle_shares(a: np.ndarray, b: np.ndarray, c: np.ndarray) -> np.ndarray:
    """The share of a triangle on which the linear function with these corner values is positive."""
    smaller, larger = np.minimum(a, b), np.maximum(a, b)
    low, middle, high = np.minimum(smaller, c), np.clip(c, smaller, larger), np.maximum(larger, c)
    share = (low > 0).astype(float)
    crossed = (low <= 0) & (high > 0)
    low, middle, high = low[crossed], middle[crossed], high[crossed]
    # The zero line cuts off the one corner whose sign differs from the other two.
    lone, opposite = np.where(middle > 0, (low, high), (high, low))
    cut = lone / (lone - middle) * (lone / (lone - opposite))
    share[crossed] = np.where(middle > 0, 1 - cut, cut)
    return share


@functools.cache
def _corner_nodes(sections: int, dimension: int) -> np.ndarray:
    """For each corner of each cell, its number among the nodes of the patch."""
    nodes = lattice(2, dimension)[:, None] + lattice(sections, dimension)
    return nodes @ (sections + 1) ** np.arange(dimension)[::-1]
