"""Blocks that are stored in single precision only."""

import numpy as np
import pytest
from exact import assert_certificate_holds, noisy_sample

from svm_consistency.kernels import Gaussian
from svm_consistency.solvers import MACHINES, costs
from svm_consistency.solvers.certificate.record import Record
from svm_consistency.solvers.problem import pose
from svm_consistency.solvers.working_set.method import WorkingSet
from svm_consistency.solvers.working_set.rounded import RoundedBlock


def method_for(X, y, sigma, machine, c):
    return WorkingSet(Record(pose(Gaussian(sigma), X, y, machine, c, None, 1e-6)[0]))


def finish(monkeypatch, method, machine):
    monkeypatch.setattr(costs, "is_worth_rounding", lambda *_: True)
    problem = method.problem
    with np.errstate(all="ignore"):
        method.run(np.inf)
    arguments = problem.kernel, problem.X, problem.y, machine, problem.cost
    assert_certificate_holds(method.record.best, *arguments)


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize(("rows", "rounds"), [(2000, 3), (1301, 6)], ids=["all", "some"])
def test_a_few_rounds_give_a_true_certificate(monkeypatch, machine, rows, rounds):
    monkeypatch.setattr(costs, "LARGEST_ROUNDED", rows)
    monkeypatch.setattr(costs, "needs_preconditioner", lambda *_: False)
    X = np.random.default_rng(0).normal(size=(1700, 30))
    method = method_for(X, np.sign(X[:, 0]), 0.2, machine, 20.0)
    finish(monkeypatch, method, machine)
    assert method.rounded
    assert method.rounds <= rounds


@pytest.mark.parametrize(
    ("dimension", "sigma", "c", "rows"),
    [(3, 2.0, 1e4, 2000), (30, 0.5, 20.0, 600)],
    ids=["too stiff", "too many free rows"],
)
def test_other_rounds_take_over(monkeypatch, dimension, sigma, c, rows):
    monkeypatch.setattr(costs, "LARGEST_ROUNDED", rows)
    X, y = noisy_sample(Gaussian(), 1500, dimension, 0.2, np.random.default_rng(0))
    method = method_for(X, y, sigma, "OneNormSVM", c)
    finish(monkeypatch, method, "OneNormSVM")
    assert method.has_tried_rounding
    assert method.rounded is None


def test_a_round_that_rounding_misleads_is_undone():
    X, y = noisy_sample(Gaussian(), 1500, 2, 0.2, np.random.default_rng(0))
    candidate = method_for(X, y, 1e-3, "OneNormSVM", 1e12).candidate
    block = RoundedBlock(candidate)
    block.improve(1e-6)
    assert not block.is_converging
    assert candidate.dual() >= 0
