import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from exact import SIX_KERNELS, noisy_sample, points_for

from svm_consistency.kernels import Gaussian, Polynomial, StrongFourier, WeakFourier
from svm_consistency.solvers import costs, solve
from svm_consistency.solvers.certificate.expansion import expand_by_triangle
from svm_consistency.solvers.problem import pose
from svm_consistency.solvers.products.double_double import DoubleDouble
from svm_consistency.solvers.products.grid import GaussianOnGrid
from svm_consistency.solvers.products.table import evaluator_for

KERNELS = [*SIX_KERNELS, Gaussian(30.0), StrongFourier(0.98), WeakFourier(0.04)]


def precise_gram(kernel, X, Y):
    return kernel.gram(DoubleDouble(X), DoubleDouble(Y))


@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize("dimension", [1, 2, 5, 21])
@pytest.mark.parametrize("role", ["plain", "quick"])
def test_sums_stay_within_their_bounds(kernel, dimension, role):
    rng = np.random.default_rng(0)
    X = points_for(kernel, 301, dimension, rng)  # several tiles, and ragged last ones
    weights = rng.normal(size=131)
    evaluator = evaluator_for(role, kernel, X)
    points = evaluator.lift(X)
    gram = precise_gram(kernel, X, X[:131])
    for used in (1, 131):
        arguments = points, points[:used], weights[:used]
        errors = np.abs(evaluator.sums(*arguments) - gram[:, :used] @ weights[:used])
        assert np.all(errors <= evaluator.sum_errors(*arguments))
    bounds = np.outer(evaluator.rounding(points), evaluator.rounding(points[:131]))
    assert np.all(np.abs(evaluator.square_matrix(points)[:, :131] - gram) <= bounds)


@pytest.mark.parametrize("dimension", [1, 2, 4])
@pytest.mark.parametrize("is_sorted", [True, False])
def test_sums_that_skip_far_centres_stay_within_their_bounds(dimension, is_sorted):
    rng, kernel = np.random.default_rng(0), Gaussian(4.0)
    X = rng.normal(size=(2049, dimension))
    X[0] = 50  # where no centre is within reach
    X = X[X[:, 0].argsort()] if is_sorted else X
    centres, weights = X[5:-5:9].copy(), rng.random(227)
    assert costs.is_worth_screening(len(X), centres, 6 / kernel.sigma)
    evaluator, exact = evaluator_for("plain", kernel, X), precise_gram(kernel, X, centres) @ weights
    errors = np.abs(evaluator.sums(X, centres, weights) - exact)
    assert np.all(errors <= evaluator.sum_errors(X, centres, weights))
    single = evaluator.sums(*(array.astype(np.float32) for array in (X, centres, weights)))
    np.testing.assert_allclose(single, exact.astype(float), atol=5e-5)


@pytest.mark.parametrize("sigma", [1e-3, 0.02, 1.0])
def test_the_matrix_of_wide_rows_stays_within_its_bounds(sigma):
    X, kernel = np.random.default_rng(0).normal(3, size=(9, 4500)), Gaussian(sigma)
    X[1] = X[0] + 1e-3
    evaluator = evaluator_for("quick", kernel, X)
    assert costs.is_wide(*X.shape, evaluator.seconds)
    points = evaluator.lift(X)
    errors = np.abs(evaluator.square_matrix(points) - precise_gram(kernel, X, X))
    assert np.all(errors <= np.outer(*[evaluator.rounding(points)] * 2))


@pytest.mark.parametrize("kernel", SIX_KERNELS, ids=repr)
def test_the_triangle_stays_within_its_bounds(kernel):
    rng = np.random.default_rng(0)
    X, y = noisy_sample(kernel, 801, 2, 0.2, rng)
    problem, _ = pose(kernel, X, y, "OneNormSVM", 1.0, None, 1e-6)
    signed = rng.normal(size=len(y)) * (rng.random(len(y)) < 0.6)
    evaluator = evaluator_for("quick", kernel, X)
    w = expand_by_triangle(problem, evaluator, evaluator.lift(problem.X), signed)
    gram = precise_gram(kernel, problem.X, problem.X)
    assert np.all(np.abs(w.values - gram @ signed) <= w.errors)


@pytest.mark.parametrize("kernel", [Gaussian(0.4), StrongFourier(0.5), WeakFourier(1.0)], ids=repr)
@pytest.mark.parametrize("dimension", [2, 6])
def test_single_precision_errs_about_as_announced(kernel, dimension):
    X = points_for(kernel, 901, dimension, np.random.default_rng(0))
    evaluator, gram = evaluator_for("quick", kernel, X), kernel(X, X)
    points = evaluator.lift(X)
    single, error = points.astype(np.float32), evaluator.single_error(points) * gram.max()
    assert error / 10 < np.abs(evaluator.matrix(single, single) - gram).max() < 20 * error
    weights = np.resize([1.0, -1.0], 500)
    found = evaluator.product(single, weights)
    assert np.abs(found - gram[:, :500] @ weights).max() < 20 * error * np.linalg.norm(weights)


@pytest.mark.parametrize("count", [1, 3, 7, 8, 9, 15, 17, 31, 33, 65])
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_ragged_tile_leaves_the_next_row_alone(count, dtype):
    X = np.random.default_rng(0).normal(size=(count, 3)).astype(dtype)
    space = np.full((count + 1, count), -1, dtype)
    evaluator_for("plain", Gaussian(), X).matrix(X, X, space[:-1])
    np.testing.assert_allclose(space[:-1], Gaussian()(X, X), atol=1e-6)
    assert np.all(space[-1] == -1)


@pytest.mark.parametrize(("sigma", "shift"), [(0.01, 0), (1.0, 0), (3.0, 1e9), (11.0, -7.3)])
@pytest.mark.filterwarnings("ignore:overflow", "ignore:invalid")
def test_sums_on_the_grid_stay_within_their_bounds(sigma, shift):
    rng = np.random.default_rng(0)
    kernel, centres = Gaussian(sigma), rng.uniform(-1, 1, (700, 2)) + shift
    points = np.vstack([centres[:300], rng.normal(size=(300, 2)) * 2 / sigma + shift, [[1e200, 0]]])
    evaluator = GaussianOnGrid(kernel, centres)
    evaluator.grid_seconds = 0  # so that even short sums use the grid
    gram = precise_gram(kernel, points, centres)
    for weights in rng.normal(size=700), np.ones(700), np.eye(700)[5]:
        errors = np.abs(evaluator.sums(points, centres, weights) - gram @ weights)
        assert np.all(errors <= evaluator.sum_errors(points, centres, weights) / 10)


def test_points_too_far_for_the_product_form_get_the_intercept():
    X, y = noisy_sample(Gaussian(), 100, 30, 0.1, np.random.default_rng(0))
    solution = solve(Gaussian(0.2), X, y)
    far = np.outer([1e4, -1e9, 1e200, 1.7e308], np.ones(30))
    np.testing.assert_array_equal(solution.decision_function(far), solution.intercept)


def test_all_this_holds_on_a_processor_without_wide_vectors(request):
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-n0",
        Path(__file__).parent,
        "-k",
        f"not {request.node.name} and not threads",
    ]
    subprocess.run(command, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, check=True)


@pytest.mark.parametrize("kernel", [Gaussian(0.1), Polynomial(3, 0.5)], ids=repr)
@pytest.mark.parametrize("dimension", [511, 512, 513, 1100])
def test_long_rows_that_are_mostly_zeros(kernel, dimension):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(301, dimension)) * (rng.random((301, dimension)) < 0.1)
    evaluator, weights = evaluator_for("quick", kernel, X), rng.normal(size=150)
    points, gram = evaluator.lift(X), kernel(X, X)
    scale = np.abs(gram).max()
    np.testing.assert_allclose(evaluator.square_matrix(points), gram, atol=1e-13 * scale)
    for sums in evaluator.sums(points, points[:150], weights), evaluator.product(points, weights):
        np.testing.assert_allclose(sums, gram[:, :150] @ weights, atol=1e-12 * scale)
