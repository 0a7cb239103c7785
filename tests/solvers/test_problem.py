import numpy as np
import pytest

from svm_consistency.kernels import Gaussian
from svm_consistency.solvers.problem import pose

COUNT = 5000


@pytest.mark.parametrize(("scale", "shift"), [(1, 0), (1e-3, 1e6), (1e-300, 0)])
def test_many_rows_are_sorted_and_merged(scale, shift):
    rng = np.random.default_rng(0)
    x = scale * rng.normal(size=COUNT) + shift
    x[:4] = 0.0, -0.0, x[-1], x[-2]
    y = np.where(x > shift, 1, -1)
    problem, merge = pose(Gaussian(), x[:, None], y, "OneNormSVM", 1.0, None, 1e-6)
    values, counts = np.unique(x, return_counts=True)
    np.testing.assert_array_equal(problem.X[:, 0], values)
    np.testing.assert_array_equal(problem.cost, counts)
    np.testing.assert_allclose(merge.spread(problem.X[:, 0] * counts), x, rtol=1e-15)


@pytest.mark.parametrize("seed", range(20))
def test_repeated_points_are_merged_as_by_counting(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(3, size=(40, 3)).astype(float), rng.choice([-1, 1], 40)
    weights = rng.integers(3, size=40)
    problem, merge = pose(Gaussian(), X, y, "OneNormSVM", 1.0, weights, 1e-6)
    labelled = np.column_stack([X, merge.sign * y]).repeat(weights, axis=0)
    rows, counts = np.unique(labelled, axis=0, return_counts=True)
    np.testing.assert_array_equal(np.column_stack([problem.X, problem.y]), rows)
    np.testing.assert_array_equal(problem.cost, counts)
    is_twin = (rows[1:, :3] == rows[:-1, :3]).all(axis=1)
    np.testing.assert_array_equal(problem.twins, np.flatnonzero(is_twin))
    swapped = pose(Gaussian(), X[::-1], -y[::-1], "OneNormSVM", 1.0, weights[::-1], 1e-6)[0]
    np.testing.assert_array_equal(swapped.y, problem.y)
