import numpy as np
import pytest
from pydantic import TypeAdapter

from svm_consistency.checks.parameters import Problem
from svm_consistency.kernels import Gaussian
from svm_consistency.paper.margins.experiments.separated import (
    NoiseFreeProblem,
    Separated,
    boxes_of,
)
from svm_consistency.solvers import solve
from svm_consistency.theory.boxes import points_in_boxes, unit_lattice
from svm_consistency.theory.covers import partition


@pytest.mark.parametrize("c_n", [0.001, 10])
def test_full_cells_agree_with_brute_force(c_n):
    definition = {"family": "halves", "dimension": 2, "gap": 0.5, "positive_mass": 0.7}
    kernel, problem = Gaussian(1.0), Problem.define("plane", definition)
    row = Separated(kernel, problem, 0.5, is_own_margin=False).run("TwoNormSVM", c_n, 3, 200, 0, 0)

    X, y = problem.sample(200, 0, 0)
    lower, upper = partition(kernel, boxes_of(problem).lower, boxes_of(problem).upper, 0.5)
    full = ((lower[:, None] <= X) & (upper[:, None] >= X)).all(axis=2).sum(axis=1) >= 3
    points = points_in_boxes(lower[full], upper[full], unit_lattice([9, 9])).reshape(-1, 2)
    model = solve(kernel, X, y, machine="TwoNormSVM", c_n=c_n)
    least = (np.sign(points[:, 0]) * model.decision_function(points)).min()

    assert 0 < row["full_cells"] == full.sum() < len(full)
    assert row["cell_floor"] <= least
    assert np.sign(row["cell_floor"]) == np.sign(row["cell_least"]) == np.sign(least)
    assert (least > 0) == (c_n == 10)


def test_noisy_problems_are_refused():
    noisy = Problem.define("noisy", {"family": "halves", "noise": 0.1})
    with pytest.raises(ValueError, match="without noise"):
        TypeAdapter(NoiseFreeProblem).validate_python(noisy)
