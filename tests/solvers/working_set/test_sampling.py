"""Blocks beside a rare class."""

import numpy as np
import pytest
from exact import assert_certificate_holds
from scipy.spatial.distance import cdist

from svm_consistency.kernels import Gaussian
from svm_consistency.solvers.certificate.record import Record
from svm_consistency.solvers.problem import pose
from svm_consistency.solvers.working_set.method import WorkingSet


def method_for(rare, shift, label):
    X, y = np.random.default_rng(0).normal(size=(5000, 2)), np.full(5000, -label)
    X[:rare], y[:rare] = X[:rare] + shift, label
    return WorkingSet(Record(pose(Gaussian(8**0.5), X, y, "OneNormSVM", 1 / 16, None, 1e-6)[0]))


@pytest.mark.parametrize("shift", [0, -9], ids=["among", "first in order"])
def test_the_first_block_has_the_rare_rows_their_neighbours_and_lonely_rows(shift):
    method = method_for(20, shift, 1)
    method.blocks.improve(1e-6, np.inf, 1.0, 0)
    X, y, is_chosen = method.problem.X, method.problem.y, np.isin(range(5000), method.blocks.rows)
    is_rare = y * y.sum() < 0
    assert is_chosen[is_rare].all()
    X, distances, is_chosen = X[~is_rare], cdist(X[is_rare], X[~is_rare]), is_chosen[~is_rare]
    assert is_chosen[distances.argmin(axis=1)[distances.min(axis=1) < 1]].all()
    assert is_chosen[np.hypot(*X.T) > 2.5].mean() > 2 * is_chosen.mean()


@pytest.mark.parametrize("label", [-1, 1])
def test_neighbours_never_displace_rare_rows(label):
    X, y = np.random.default_rng(0).normal(size=(2500, 100)), np.full(2500, -1)
    y[:116] = 1
    X[:, 0] = 1e-3 * label * y
    method = WorkingSet(Record(pose(Gaussian(0.1), X, y, "OneNormSVM", 1.0, None, 1e-6)[0]))
    method.blocks.improve(1e-6, np.inf, 1.0, 0)
    labels = method.problem.y
    assert np.count_nonzero(labels[method.blocks.rows] * labels.sum() < 0) == 116


@pytest.mark.parametrize("label", [-1, 1])
@pytest.mark.parametrize(("rare", "shift"), [(1, 0), (30, 0), (30, 3)])
def test_a_few_rounds_give_a_true_certificate(rare, shift, label):
    method = method_for(rare, shift, label)
    with np.errstate(all="ignore"):
        method.run(np.inf)
    problem = method.problem
    arguments = problem.kernel, problem.X, problem.y, "OneNormSVM", problem.cost
    assert_certificate_holds(method.record.best, *arguments)
    assert method.rounds <= 12
