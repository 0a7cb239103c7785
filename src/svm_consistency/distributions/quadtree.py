"""The area on which a function is positive in a unit square, by adaptive subdivision.

A cell holds 5 x 5 values of f, joined linearly over triangles. Its second differences say how far
f strays from that surface. Moving the surface up and down by so much brackets the area, and
reveals an island that lies between the points. Cells with wide brackets are split, and so are
cells where f does not look smooth, since there the second differences prove nothing.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from svm_consistency.distributions.base import lattice
from svm_consistency.distributions.brackets import (
    CubeFunction,
    first_cells,
    grid_values,
    triangle_shares,
)

TOLERANCE = 2e-5
FIRST_SPLITS = 8  # along each side, which gives a first grid of step 1/64
ROUGH_SIDE = 1 / 64  # rough cells end on a grid of step 1/256: a disc of area 2.4e-5 is hit
MAX_SPLITS = 250_000  # for each square; past this the error is reported as it stands
SPLITS_AT_ONCE = 4096


def square_shares(f: CubeFunction, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The area of {f > 0} in each of `count` unit squares, and the error of each area."""

    def by_square(cells: np.ndarray, field: str) -> np.ndarray:
        return np.bincount(cells["cube"], cells[field], minlength=count)

    parents = first_cells(count, 2, FIRST_SPLITS, ("rough", bool))
    cells, settled_area, splits = parents[:0], np.zeros(count), np.zeros(count)
    while len(parents):
        batches = range(0, len(parents), SPLITS_AT_ONCE)
        cells = np.concatenate(
            [cells, *(_split(f, parents[start : start + SPLITS_AT_ONCE]) for start in batches)]
        )
        settled = (cells["error"] == 0) & ~cells["rough"]
        settled_area += by_square(cells[settled], "volume")
        cells = cells[~settled]

        square = cells["cube"]
        unfinished = by_square(cells, "error") > TOLERANCE
        allowance = TOLERANCE / np.bincount(square, minlength=count)[square]
        chosen = cells["rough"] | (unfinished[square] & (cells["error"] > allowance))
        splits += np.bincount(square[chosen], minlength=count)
        chosen &= splits[square] <= MAX_SPLITS
        parents, cells = cells[chosen], cells[~chosen]
    return settled_area + by_square(cells, "volume"), by_square(cells, "error")


def _split(f: CubeFunction, parents: np.ndarray) -> np.ndarray:
    """The four quarters of each parent, measured on one 9 x 9 grid."""
    values = grid_values(f, parents, 8).reshape(-1, 9, 9)
    quarters = sliding_window_view(values, (5, 5), axis=(1, 2))[:, ::4, ::4].reshape(-1, 5, 5)
    patches = np.ascontiguousarray(quarters.transpose(1, 2, 0))  # cells last: long inner loops

    cells = np.repeat(parents, 4)
    cells["side"] /= 2
    cells["corner"] += cells["side"][:, None] * np.tile(lattice(2, 2), (len(parents), 1))
    share, error, smooth = _measure(patches)
    cells["volume"] = share * cells["side"] ** 2
    cells["error"] = error * cells["side"] ** 2
    cells["rough"] = ~smooth & (cells["side"] > ROUGH_SIDE)
    return cells


def _measure(patches: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The positive share of each 5 x 5 patch, its error, and whether f looks smooth there."""

    def largest_difference(along_x: int, along_y: int) -> np.ndarray:
        differences = np.diff(np.diff(patches, along_x, axis=0), along_y, axis=1)
        return np.abs(differences).max(axis=(0, 1))

    second = largest_difference(2, 0) + largest_difference(0, 2) + 2 * largest_difference(1, 1)
    # Strict, so that a plateau is rough: it gives no warning of an island.
    smooth = largest_difference(4, 0) + largest_difference(0, 4) < second / 5
    # A quadratic strays by at most 1/8 of its second differences, a jump by all of them.
    stray = second * np.where(smooth, 1 / 6, 1)

    lowest, highest = patches.min(axis=(0, 1)), patches.max(axis=(0, 1))
    share, error = (lowest > 0).astype(float), np.zeros(len(lowest))
    near = (lowest <= stray) & (highest > -stray)
    shifts = np.array([[-1], [0], [1]]) * stray[near]
    least, middle, most = _linear_share(patches[:, :, None, near] + shifts)
    share[near], error[near] = middle, np.maximum(most - middle, middle - least)
    return share, error, smooth


def _linear_share(patches: np.ndarray) -> np.ndarray:
    """The positive share of the surface that joins the values linearly over triangles."""
    others = np.stack([patches[1:, :-1], patches[:-1, 1:]])
    return triangle_shares(patches[:-1, :-1], patches[1:, 1:], others).mean(axis=(0, 1, 2))
