"""Problems with too many free rows for one block."""

import numpy as np
import pytest
from exact import assert_certificate_holds, noisy_sample
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits

from svm_consistency.kernels import Gaussian, StrongFourier, Vovk, WeakFourier
from svm_consistency.solvers import MACHINES, solve
from svm_consistency.solvers.certificate.record import Record
from svm_consistency.solvers.problem import pose
from svm_consistency.solvers.working_set import neighbourhoods
from svm_consistency.solvers.working_set.method import WorkingSet

COST = 20.0


def method_for(kernel, count, dimension, machine="OneNormSVM"):
    X, y = noisy_sample(kernel, count, dimension, 0.2, np.random.default_rng(0))
    problem = pose(kernel, X, y, machine, COST, None, 1e-6)[0]
    return WorkingSet(Record(problem))


def finish(method, machine="OneNormSVM"):
    with np.errstate(all="ignore"):
        method.run(np.inf)
    problem = method.problem
    assert method.neighbourhoods.accuracy > 0, "the method under test had no turn"
    arguments = problem.kernel, problem.X, problem.y, machine, problem.cost
    assert_certificate_holds(method.record.best, *arguments)


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize(
    "kernel", [Gaussian(3.0), StrongFourier(0.7), WeakFourier(0.5), Vovk(12.0)], ids=repr
)
def test_neighbourhoods_reach_a_true_certificate(kernel, machine):
    method = method_for(kernel, 1500, 4, machine)
    method.neighbourhoods.size, method.has_tried_preconditioner = 80, True
    finish(method, machine)


def test_blocks_grow_when_they_are_too_small(monkeypatch):
    monkeypatch.setattr(neighbourhoods, "MOST_SWEEPS", 3)
    method = method_for(Gaussian(3.0), 1500, 4)
    method.neighbourhoods.size = 20
    finish(method)
    assert method.neighbourhoods.size > 20


def test_a_round_that_its_budget_cuts_short_leaves_true_values():
    method = method_for(Gaussian(3.0), 1500, 4)
    method.neighbourhoods.size, method.candidate.is_single = 100, False
    with np.errstate(all="ignore"):
        while method.neighbourhoods.accuracy == 0:
            method.run(method.seconds + 0.001)
    problem, candidate = method.problem, method.candidate
    expected = problem.kernel(problem.X, problem.X) @ candidate.v
    np.testing.assert_allclose(candidate.values, expected, atol=1e-10, rtol=0)
    finish(method)


def test_thousands_of_free_rows_need_no_large_block():
    method = method_for(Gaussian(4.0), 4000, 4)
    finish(method)
    v = method.candidate.v
    assert np.count_nonzero((v > method.candidate.low) & (v < method.candidate.high)) > 2000
    assert len(method.blocks.space) < 2000**2


def test_the_fit_is_that_of_svc_with_any_number_of_threads():
    X, y = noisy_sample(Gaussian(), 3000, 4, 0.2, np.random.default_rng(1))
    with threadpool_limits(1):
        single = solve(Gaussian(4.0), X, y, c_n=COST)
    with threadpool_limits(2):
        double = solve(Gaussian(4.0), X, y, c_n=COST)
    np.testing.assert_array_equal(single.alpha, double.alpha)
    expected = SVC(C=COST / 2, gamma=16, tol=1e-7).fit(X, y).decision_function(X)
    np.testing.assert_allclose(single.decision_function(X), expected, atol=1e-3)
