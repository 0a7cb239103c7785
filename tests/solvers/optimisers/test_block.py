import numpy as np
import pytest
from exact import noisy_sample
from sklearn.svm import SVC

from svm_consistency.kernels import Gaussian, Polynomial
from svm_consistency.solvers import costs
from svm_consistency.solvers.optimisers.block import Block
from svm_consistency.solvers.optimisers.diagonal import diagonal_optimum
from svm_consistency.solvers.optimisers.pairs import optimise_pairs
from svm_consistency.solvers.products.submatrix import RowCache, Submatrix


def block_for(matrix, y, box, ridge=0.0):
    low, high = np.where(y < 0, -box, 0.0), np.where(y > 0, box, 0.0)
    return Block(
        Submatrix.whole(matrix), ridge * matrix.diagonal(), 1.0 * y, np.zeros(len(y)), low, high
    )


def assert_optimal(block, y, accuracy):
    """The optimality conditions, from the matrix alone."""
    residual, v = y - block.matrix.rows() @ block.v - block.ridge * block.v, block.v
    assert residual[v < block.high].max() - residual[v > block.low].min() <= accuracy
    assert np.all((block.low <= v) & (v <= block.high))
    assert abs(v.sum()) <= 1e-12 * np.abs(v).sum()


def test_the_active_set_method_finishes_an_ill_conditioned_block():
    X, y = noisy_sample(Gaussian(), 600, 3, 0.2, np.random.default_rng(0))
    matrix = Gaussian(2.0)(X, X)
    block = block_for(matrix, y, 100.0)
    block.solve(accuracy=0.3, seconds=np.inf)
    assert block._active_set(accuracy=1e-6, seconds=np.inf)
    assert_optimal(block, y, 1e-6)
    expected = SVC(C=100.0, kernel="precomputed", tol=1e-8).fit(matrix, y)
    np.testing.assert_allclose(
        matrix @ block.v + block.offset(), expected.decision_function(matrix), atol=5e-3
    )


@pytest.mark.parametrize("seed", range(24))
@pytest.mark.parametrize("kernel", [Gaussian(0.02), Gaussian(1.5), Polynomial(1, 0.0)], ids=repr)
def test_the_active_set_method_needs_no_start_and_no_full_rank(kernel, seed):
    rng = np.random.default_rng(seed)
    X, y = noisy_sample(Gaussian(), int(rng.integers(10, 100)), 1 + seed % 4, 0.25, rng)
    X[0] = 0
    block = block_for(kernel(X, X), y, 10 ** rng.uniform(-2, 4))
    assert block._active_set(accuracy=1e-8, seconds=np.inf)
    assert_optimal(block, y, 2e-8)


def test_a_basis_that_outgrows_its_room_goes_on_in_a_larger_one():
    X, y = noisy_sample(Gaussian(), 300, 6, 0.2, np.random.default_rng(0))
    block, turns = block_for(Gaussian(1.0)(X, X), y, np.inf), 1
    while not block._active_set(accuracy=1e-8, seconds=np.inf):
        turns += 1
    assert turns > 1
    assert_optimal(block, y, 2e-8)


def test_an_unbounded_dual_is_given_up_at_rounding_level():
    X, y = noisy_sample(Gaussian(), 120, 2, 0.3, np.random.default_rng(0))
    block = block_for(X @ X.T, y, np.inf, ridge=1e-15)
    block.solve(accuracy=1e-6, seconds=1.0)
    assert block.seconds < 0.02  # as counted, not as timed
    assert np.abs(block.v).sum() > 1e12


@pytest.mark.parametrize(("box", "positive", "negative"), [(np.inf, 1.5, -0.5), (0.3, 0.3, -0.1)])
def test_a_diagonal_matrix_is_solved_in_one_step(box, positive, negative):
    y = np.resize([1.0, -1, -1, -1], 400)
    block = block_for(np.eye(400), y, box)
    v = diagonal_optimum(np.ones(400), y, block.v, block.low, block.high)
    np.testing.assert_allclose(v, np.where(y > 0, positive, negative), rtol=1e-14)


def test_a_nearly_diagonal_block_costs_a_few_passes():
    X, y = noisy_sample(Gaussian(), 1500, 30, 0.2, np.random.default_rng(0))
    block = block_for(Gaussian(1.0)(X, X), y, 10.0)
    block.solve(accuracy=1e-9, seconds=np.inf)
    assert_optimal(block, y, 1e-9)
    assert block.seconds < costs.pair_updates(5 * len(y), len(y), 8)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("size", [2, 3, 4096, 8193])
def test_pair_updates_can_name_any_row_of_a_block(size, dtype):
    matrix, (residual, v) = Submatrix(np.zeros((1, 1)), np.zeros(size, int)), np.zeros((2, size))
    cache = RowCache.of(matrix, np.zeros(size), 0.0, dtype)  # untouched pages are free
    residual[[-1, -2]] = 1, -1
    optimise_pairs(cache, residual, v, -np.ones(size), np.ones(size), 1e-9, 1)
    assert v[-2:].tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("kernel", "scale", "box", "ridge"),
    [
        (Gaussian(1.0), 1, 1.0, 0.0),
        (Gaussian(1.0), 1, np.inf, 0.1),
        (Gaussian(1e-4), 1, 1e4, 0.0),  # every value rounds to 1 in single precision
        (Gaussian(3.0), 1, 1e4, 0.0),  # its rounding errors exceed the margin
        (Polynomial(2, 1.0), 30, 1.0, 0.0),  # one row's values dwarf the others
    ],
    ids=str,
)
def test_single_precision_leaves_no_trace_in_the_result(kernel, scale, box, ridge):
    X, y = noisy_sample(Gaussian(), 700, 4, 0.2, np.random.default_rng(1))
    X[0] *= scale
    block = block_for(kernel(X, X), y, box, ridge)
    assert block.single
    block.solve(accuracy=1e-8, seconds=np.inf)
    assert_optimal(block, y, 2e-8)


def test_a_block_reads_only_its_own_entries_of_a_larger_matrix():
    rng = np.random.default_rng(0)
    X, y = noisy_sample(Gaussian(), 600, 3, 0.2, rng)
    numbers, source = rng.permutation(900)[:600], np.full((900, 900), np.nan)
    source[np.ix_(numbers, numbers)] = Gaussian(1.0)(X, X)
    whole = block_for(Gaussian(1.0)(X, X), y, 10.0)
    vectors = (each.copy() for each in (whole.ridge, whole.residual, whole.v))
    part = Block(Submatrix(source, numbers), *vectors, whole.low, whole.high)
    for block in whole, part:
        block.solve(accuracy=1e-8, seconds=np.inf)
    np.testing.assert_allclose(part.v, whole.v, atol=1e-5)
