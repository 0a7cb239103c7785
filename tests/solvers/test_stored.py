import pickle
from pathlib import Path

import numpy as np


def test_solutions_pickled_by_the_first_release_give_the_same_values():
    stored = pickle.loads((Path(__file__).parent / "stored/solutions-0.1.0.pickle").read_bytes())
    assert len({type(solution.evaluator) for solution, _, _ in stored}) == 5
    for solution, points, values in stored:
        np.testing.assert_allclose(solution.decision_function(points), values, atol=1e-12, rtol=0)
