import mpmath as mp
import numpy as np
import pytest
from exact import SIX_KERNELS, points_for

from svm_consistency.kernels import Gaussian, StrongFourier, WeakFourier
from svm_consistency.solvers.evaluation import HAS_LONG_DOUBLE, loops
from svm_consistency.solvers.shortcuts import careful_evaluator, fast_evaluator

KERNELS = [*SIX_KERNELS, Gaussian(30.0), StrongFourier(0.98), WeakFourier(0.04)]


def test_the_compiled_exponential_is_within_three_roundoffs():
    rng = np.random.default_rng(0)
    arguments = np.concatenate([rng.uniform(-700, 708, 1000), rng.uniform(-2, 2, 2001)])
    values = arguments.copy()
    loops().exponentiate(values)
    with mp.workdps(30):
        errors = [abs(value / mp.exp(x) - 1) for x, value in zip(arguments, values, strict=True)]
    assert max(errors) <= 3 * 2.0**-53
    vanishing = np.array([-701.0, -1e300, -np.inf])
    loops().exponentiate(vanishing)
    assert not vanishing.any()


@pytest.mark.skipif(not HAS_LONG_DOUBLE, reason="needs a more precise reference")
@pytest.mark.parametrize("kernel", KERNELS, ids=repr)
@pytest.mark.parametrize("dimension", [1, 2, 5])
@pytest.mark.parametrize("choose", [fast_evaluator, careful_evaluator])
def test_sums_stay_within_their_bounds(kernel, dimension, choose):
    rng = np.random.default_rng(0)
    X = points_for(kernel, 301, dimension, rng)  # several tiles, and ragged last ones
    weights = rng.normal(size=131)
    evaluator = choose(kernel, X)
    points = evaluator.lift(X)
    gram = kernel.gram(X.astype(np.longdouble), X[:131].astype(np.longdouble))
    for used in (1, 131):
        arguments = points, points[:used], weights[:used]
        errors = np.abs(evaluator.sums(*arguments) - gram[:, :used] @ weights[:used])
        assert np.all(errors <= evaluator.sum_errors(*arguments))
    bounds = np.outer(evaluator.rounding(points), evaluator.rounding(points[:131]))
    assert np.all(np.abs(evaluator.square_matrix(points)[:, :131] - gram) <= bounds)


@pytest.mark.parametrize(("dtype", "error"), [(np.float32, 1e-6), (np.float64, 1e-14)])
def test_the_symmetric_product(dtype, error):
    rng = np.random.default_rng(0)
    X, weights = rng.normal(size=(901, 6)), rng.normal(size=901) * (np.arange(901) < 500)
    evaluator = fast_evaluator(Gaussian(0.4), X)
    found = evaluator.product(evaluator.lift(X).astype(dtype), weights[:500])
    assert np.abs(found - Gaussian(0.4)(X, X) @ weights).max() < 20 * error
