"""Which violators get a place in a block, where there are too many for all.

The worst ones would be a poor choice: they crowd together, so few of them move.
"""

import numpy as np

from svm_consistency.solvers.products.chunks import slices
from svm_consistency.solvers.working_set.candidate import Candidate

CROWD_SAMPLE = 64  # violators, by which the density of all is judged
NEIGHBOURS = 4  # of each row of a rare class, in the first block


def drawn_priorities(
    candidate: Candidate, rows: np.ndarray, excess: np.ndarray, is_rare: bool, seed: int
) -> np.ndarray:
    """A random positive number for each of these violators, given by how much they violate."""
    problem, rng, claims = candidate.problem, np.random.default_rng(seed), np.ones(len(rows))
    if is_rare:  # f is then so flat that one row settles its neighbours, and lonely ones matter
        points = candidate.working_points.take(rows, axis=0)
        sample = points[rng.integers(len(rows), size=CROWD_SAMPLE)]
        crowd = candidate.evaluator.sums(points, sample, np.ones_like(sample[:, 0]))
        claims = excess / (np.abs(crowd) + 0.2 * problem.diagonal[rows] + 1e-300)
    draw = 1 - rng.random(len(rows))
    if candidate.v.any():
        return claims / draw
    # In the first block, both classes get an equal share.
    classes = (problem.y[rows] > 0).astype(int)
    priorities = claims / np.bincount(classes, claims)[classes] / draw
    if is_rare:
        is_smaller = classes == np.bincount(classes).argmin()
        priorities[_neighbours(candidate, points, is_smaller)] = 2 * priorities.max()
        priorities[is_smaller] = np.inf
    return priorities


def _neighbours(candidate: Candidate, points: np.ndarray, is_smaller: np.ndarray) -> np.ndarray:
    """Rows of the larger class near each of the smaller, which they may all but cancel."""
    rare, (others,), found = points[is_smaller], (~is_smaller).nonzero(), [np.empty(0, int)]
    for first in range(min(NEIGHBOURS, len(others))):
        some = others[first::NEIGHBOURS]
        matrix = candidate.evaluator.against(points.take(some, axis=0))
        for part in slices(len(rare), 2**17 // len(some) + 4):
            found.append(some[matrix(rare[part]).argmax(axis=1)])
    return np.concatenate(found)
