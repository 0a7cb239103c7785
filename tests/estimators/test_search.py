import numpy as np
import pytest
import sklearn.svm
from scipy.sparse import csr_matrix
from sklearn.datasets import make_classification
from sklearn.exceptions import FitFailedWarning
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.utils.estimator_checks import check_estimator

from svm_consistency import SVCCV, PrecisionError
from svm_consistency.kernels import Gaussian
from svm_consistency.solvers import costs, solve
from svm_consistency.solvers.optimisers import block
from svm_consistency.solvers.subset import Subset
from svm_consistency.solvers.training_set import TrainingSet


def test_scikit_learns_checks():
    results = check_estimator(SVCCV([1, 10], [0.5]), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 50


@pytest.mark.parametrize(
    ("classes", "dimension", "form"), [(2, 5, np.array), (3, 30, np.array), (3, 5, csr_matrix)]
)
def test_scores_and_choice_are_those_of_a_grid_search(classes, dimension, form):
    X, y = make_classification(151, dimension, n_informative=3, n_classes=classes, random_state=0)
    X, y, groups = form(X), np.array(list("cab"))[y], np.arange(151) % 7
    Cs, gammas, shared = [10, 0.5, 100, 2], [0.1, 0.02], {"class_weight": {"a": 1.5}}
    ours = SVCCV(Cs, gammas, GroupKFold(3), **shared).fit(X, y, groups=groups)
    grid, model = {"C": Cs, "gamma": gammas}, sklearn.svm.SVC(tol=1e-9, **shared)
    theirs = GridSearchCV(model, grid, cv=GroupKFold(3)).fit(X, y, groups=groups)
    scores = np.array([theirs.cv_results_[f"split{fold}_test_score"] for fold in range(3)])
    np.testing.assert_allclose(ours.scores_, scores.reshape(3, 4, 2).T)
    assert theirs.best_params_ == {"C": ours.C_, "gamma": ours.gamma_}
    assert 0 < ours.duality_gaps_.min() <= ours.duality_gaps_.max() <= 1e-6
    np.testing.assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-3)


@pytest.mark.parametrize("uses", [1, 2], ids=["computed", "stored"])
def test_a_start_at_the_optimum_saves_steps(uses, monkeypatch):
    X, y = make_classification(2000, 30, random_state=0)
    X[1], y[1] = X[0], 1 - y[0]
    steps, pairs = [], block.optimise_pairs
    monkeypatch.setattr(block, "optimise_pairs", lambda *a: steps.append(pairs(*a)) or steps[-1])
    points = TrainingSet(Gaussian(0.2), X, y, uses)
    subset = Subset(points, np.arange(2000), 2.0 * y - 1, np.ones(2000))
    cold = subset.solve("OneNormSVM", 2.0, 1e-6).solution
    assert sum(steps) > 1000
    steps.clear()
    warm = subset.solve("OneNormSVM", 2.0, 1e-6).solution
    assert sum(steps) < 200
    assert warm.objective == pytest.approx(cold.objective, rel=1e-6)


@pytest.mark.parametrize("machine", ["OneNormSVM", "TwoNormSVM"])
def test_a_fit_does_not_depend_on_those_before_it(machine):
    X, y = make_classification(700, 30, flip_y=0.2, random_state=0)
    rows, signs, spent = np.arange(0, 700), 2.0 * y - 1, None
    for kernel in Gaussian(0.05), Gaussian(0.2):
        points = spent = TrainingSet(kernel, X, y, 2, spent)
        subset = Subset(points, rows, signs, np.ones(700))
        for c in 0.1, 0.7, 300, 2, 2:
            cold = solve(kernel, X, signs, machine, c).objective
            assert subset.solve(machine, c, 1e-6).solution.objective == pytest.approx(cold, 1e-6)


def test_a_refused_candidate_scores_nan():
    X, y = np.random.default_rng(0).random((24, 1)), np.arange(24) % 2
    with pytest.warns(FitFailedWarning, match="1 of the 2 candidates"):
        model = SVCCV([1e295, 1], [1]).fit(X, y)
    assert model.C_ == 1
    assert np.isnan(model.scores_[0, 0]).all()
    with pytest.raises(PrecisionError, match="lower the Cs"):
        SVCCV([1e295], [1]).fit(X, y)


@pytest.mark.parametrize("parameters", [{"Cs": []}, {"Cs": 3}, {"Cs": [0]}, {"gammas": ["scale"]}])
def test_a_bad_grid_is_named(parameters):
    with pytest.raises(ValueError, match=f"{next(iter(parameters))} must"):
        SVCCV(**parameters).fit(np.eye(6), np.arange(6) % 2)


@pytest.mark.parametrize("seed", range(3))
def test_a_warm_start_may_be_optimal_already(seed, monkeypatch):
    """With equal classes and a small C, every multiplier follows its bound."""
    monkeypatch.setattr(costs, "is_worth_storing", lambda *_: False)
    y = np.resize([0, 1], 1950)
    X = np.random.default_rng(seed).normal(size=(len(y), 25)) + 0.2 * y[:, None]
    assert SVCCV([0.001, 0.002, 0.01], [0.01, 0.04]).fit(X, y).duality_gaps_.max() <= 1e-6
