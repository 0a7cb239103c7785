import tracemalloc

import numpy as np
import pytest
from scipy.sparse import coo_array, csr_array, random_array

from svm_consistency import SVC, MaxMarginSVM, OneNormSVM, TwoNormSVM
from svm_consistency.kernels import Exponential, Gaussian, Polynomial, Vovk, WeakFourier
from svm_consistency.kernels.rounding import ROUNDOFF
from svm_consistency.solvers import costs
from svm_consistency.solvers.products.sparse import SparseKernel

KERNELS = [Gaussian(2.0), Polynomial(2, 0.5), Exponential(), Vovk(2.0)]


def sample(count=80, width=60, density=0.15):
    return random_array((count, width), density=density, format="csr", rng=0) / 4


@pytest.mark.parametrize("kernel", [None, *KERNELS], ids=repr)
@pytest.mark.parametrize("machine", [OneNormSVM, TwoNormSVM, MaxMarginSVM])
@pytest.mark.parametrize("classes", [2, 3])
def test_sparse_and_dense_rows_give_the_same_function(kernel, machine, classes):
    X, y, weights = sample(), np.arange(80) % classes, np.arange(80) % 5
    sparse, dense = (machine(kernel).fit(rows, y, weights) for rows in (X, X.toarray()))
    assert set(sparse.solution_.evaluations) == {"sparse"}
    assert np.shape(sparse.objective_) == np.shape(dense.objective_)
    np.testing.assert_allclose(sparse.objective_, dense.objective_, rtol=2e-6)
    expected = dense.decision_function(X.toarray())
    for model, rows in (sparse, X), (sparse, X.toarray()), (dense, X):
        np.testing.assert_allclose(model.decision_function(rows), expected, atol=1e-5)


@pytest.mark.parametrize("machine", [OneNormSVM, TwoNormSVM])
def test_without_a_stored_gram_matrix(machine, monkeypatch):
    X, y = sample(1500), np.arange(1500) % 2
    expected = machine().fit(X.toarray(), y).objective_
    monkeypatch.setattr(costs, "LARGEST_WHOLE", 1499)
    monkeypatch.setattr(costs, "LARGEST_BLOCK", 1400)
    model = machine().fit(X, y)
    assert model.solution_.evaluations == ("sparse",)
    assert model.objective_ == pytest.approx(expected, rel=2e-6)


@pytest.mark.parametrize(
    ("kernel", "shift"), [*((kernel, 0) for kernel in KERNELS), (Gaussian(), 300)], ids=repr
)
def test_rounding_is_within_its_bound(kernel, shift):
    if np.finfo("g").nmant < 63:
        pytest.skip("needs long doubles")
    X, numbers = sample(), np.arange(80)[:, None]
    X = csr_array(X + shift * (np.arange(60) < 5))
    sparse, precise = SparseKernel(kernel, X), X.toarray().astype("g")
    errors = np.abs(sparse.gram(numbers, numbers) - kernel.gram(precise, precise))
    assert (errors <= ROUNDOFF * sparse.pairwise_rounding(numbers, numbers)).all()


def test_wide_rows_stay_sparse():
    X, y = sample(300, 10**6, 2e-5), np.arange(300) % 3
    SVC().fit(X[:9], y[:9]).predict(X[:9])
    tracemalloc.start()
    score = SVC(C=10).fit(X, y).score(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score == 1
    assert peak < 8 * X.shape[0] * X.shape[1] / 50


def test_repeated_entries_stored_zeros_and_empty_rows():
    X = coo_array(([1.0, 1.0, 0.0, 2.0, 3.0], ([0, 0, 0, 1, 2], [1, 1, 0, 1, 0])), (4, 2))
    expected = TwoNormSVM().fit(X.toarray(), [0, 1, 1, 0]).decision_function(X.toarray())
    found = TwoNormSVM().fit(X, [0, 1, 1, 0]).decision_function(X)
    np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.parametrize("y", [[0, 1, 0, 1, 0, 1], [0, 1, 2, 0, 1, 2], [0, 1, 2, 2, 2, 2]])
@pytest.mark.parametrize("model", [SVC(), SVC(kernel="linear"), TwoNormSVM()])
def test_rows_that_are_all_empty(model, y):
    X = csr_array((6, 30))
    expected = model.fit(X.toarray(), y).decision_function(X.toarray())
    np.testing.assert_allclose(model.fit(X, y).decision_function(X), expected, atol=1e-9)


def test_rows_far_from_the_origin_are_fitted_as_dense_ones():
    X, y = sample().toarray() + 1e6 * (np.arange(60) == 0), np.arange(80) % 3
    model = OneNormSVM(Gaussian(), c=10)
    expected = model.fit(X, y).decision_function(X)
    found = model.fit(csr_array(X), y).decision_function(csr_array(X))
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("scale", [1e-170, 1e170])
def test_the_default_kernel_ignores_the_unit_of_sparse_rows(scale):
    X, y = sample(), np.arange(80) % 2
    expected = OneNormSVM(c=10).fit(X, y).decision_function(X)
    found = OneNormSVM(c=10).fit(scale * X, y).decision_function(scale * X)
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("machine", [OneNormSVM, TwoNormSVM])
def test_a_point_with_both_labels_has_one_stored_row_for_both(machine):
    rng, X = np.random.default_rng(0), np.zeros((300, 40))
    y = rng.integers(2, size=300)
    X[:, :3] = rng.normal(size=(300, 3)) + 2 * y[:, None]
    X, y, model = np.r_[X, X[:30]], np.r_[y, 1 - y[:30]], machine(Polynomial(1, 0.0), c=0.01)
    expected = model.fit(X, y).objective_
    assert model.fit(csr_array(X), y).objective_ == pytest.approx(expected, rel=2e-6)
    assert model.solution_.evaluations == ("sparse",)


def test_other_kernels_are_refused():
    with pytest.raises(TypeError, match="sparse input needs one of the kernels Gaussian"):
        OneNormSVM(WeakFourier()).fit(sample(), np.arange(80) % 2)
