"""The paths that only larger problems of high rank take."""

import numpy as np
import pytest
from exact import assert_certificate_holds, noisy_sample

from svm_consistency.kernels import Gaussian, StrongFourier, Vovk
from svm_consistency.solvers.certificate.record import Record
from svm_consistency.solvers.problem import pose
from svm_consistency.solvers.working_set import preconditioned
from svm_consistency.solvers.working_set.candidate import Candidate
from svm_consistency.solvers.working_set.method import WorkingSet


def posed(kernel, count, dimension, machine, noise=0.2):
    X, y = noisy_sample(kernel, count, dimension, noise, np.random.default_rng(0))
    return pose(kernel, X, y, machine, 4.0, None, 1e-6)[0]


def assert_certified(record):
    problem = record.problem
    machine = "OneNormSVM" if problem.power == 1 else "TwoNormSVM"
    arguments = problem.kernel, problem.X, problem.y, machine, problem.cost
    assert_certificate_holds(record.best, *arguments)


def test_a_search_in_single_precision_ends_in_a_true_certificate():
    problem = posed(Gaussian(0.4), 2500, 40, "OneNormSVM")
    method = WorkingSet(Record(problem))
    assert method.candidate.is_single
    with np.errstate(all="ignore"):
        method.run(np.inf)
    assert_certified(method.record)


def test_single_precision_values_never_reach_the_certificate():
    problem = posed(Gaussian(0.4), 2500, 40, "OneNormSVM")
    method = WorkingSet(Record(problem))
    with np.errstate(all="ignore"):
        method.run(0.002)
        assert method.candidate.is_single
        method.candidate.submit(method.record)
    expected = problem.kernel(problem.X, problem.X) @ method.candidate.v
    np.testing.assert_allclose(method.candidate.values, expected, atol=1e-11, rtol=0)


class Unrefined(Gaussian):
    """A subclass has no extended precision."""


def test_a_proof_that_only_rounding_prevents_is_tried_once():
    X, y = noisy_sample(Gaussian(), 150, 5, 0.2, np.random.default_rng(0))
    problem = pose(Unrefined(3.0), X, y, "TwoNormSVM", 1e9, None, 1e-12)[0]
    method = WorkingSet(Record(problem))
    with np.errstate(all="ignore"):
        method.run(np.inf)
    assert not method.record.is_certified
    assert method.submissions == 1


def approached(problem):
    record = Record(problem)
    candidate = Candidate(problem, Record(problem).evaluator)
    with np.errstate(all="ignore"):
        preconditioned.approach_two_norm(candidate, goal=0.9e-6)
        candidate.submit(record)
    return record


@pytest.mark.parametrize("kernel", [Gaussian(1.0), StrongFourier(0.3), Vovk(2.0)], ids=repr)
def test_the_preconditioned_method_needs_no_blocks(kernel):
    assert_certified(approached(posed(kernel, 2000, 5, "TwoNormSVM")))


def test_it_leaves_a_narrow_kernel_to_the_blocks():
    problem = posed(Gaussian(3.0), 2000, 5, "TwoNormSVM")
    candidate = Candidate(problem, Record(problem).evaluator)
    with np.errstate(all="ignore"):
        assert not preconditioned.approach_two_norm(candidate, goal=0.9e-6)
    assert not candidate.v.any()


def test_it_takes_in_rows_that_its_first_guess_missed(monkeypatch):
    monkeypatch.setattr(
        preconditioned, "_likely_support", lambda slack, _: np.flatnonzero(slack > 0.3)
    )
    assert_certified(approached(posed(Gaussian(1.0), 2000, 5, "TwoNormSVM", noise=0.05)))


def test_a_round_that_ends_optimal_as_its_budget_runs_out_is_submitted(monkeypatch):
    """A further round would aim far below rounding level, and spend every later budget on it."""
    method = WorkingSet(Record(posed(Gaussian(1.0), 1300, 4, "OneNormSVM")))
    blocks, rows = method.blocks, np.arange(1300)
    monkeypatch.setattr(blocks, "improve", lambda *_: 1.0 + blocks.solve(rows, 1e-9, np.inf))
    with np.errstate(all="ignore"):
        method.run(1.0)
    assert_certified(method.record)


@pytest.mark.parametrize("seed", range(4))
def test_blocks_without_free_rows_do_not_swing_between_the_classes(seed):
    rng = np.random.default_rng(seed)
    y = np.where(rng.random(3000) < 0.35, 1, -1)
    X = rng.normal(size=(3000, 4)) + y[:, None] / 2
    method = WorkingSet(Record(pose(Gaussian(0.002), X, y, "OneNormSVM", 100.0, None, 1e-6)[0]))
    method.run(np.inf)
    assert method.record.is_certified
    assert method.rounds <= 8
