"""The calls that need no workflow."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from sklearn.linear_model import LogisticRegression

import svm_consistency as sc
from svm_consistency.distributions import BoxMixture, Rule
from svm_consistency.distributions.families import disc, halves, wave
from svm_consistency.kernels import Gaussian
from svm_consistency.own.enclosure import enclosure
from svm_consistency.own.rates import rates


def test_a_power_law_has_its_exponent_as_its_rate():
    rows = [
        {
            "model": power,
            "n": n,
            "seed": seed,
            "excess_risk": n ** (power + seed / 100) * (power < 0),
        }
        for power in (-0.5, -1, 0)
        for n in (10, 100, 1000)
        for seed in range(-3, 4)
    ]
    found = rates(pd.DataFrame(rows).assign(risk=0.5, bayes_risk=0.0), ["model"])
    assert found["slope"].iloc[:2].tolist() == pytest.approx([-0.5, -1], abs=0.005)
    assert -0.53 < found["lower"][-0.5] < -0.505 < -0.495 < found["upper"][-0.5] < -0.47
    assert found.loc[0].isna().all()


def test_curves_of_kernels_and_foreign_classifiers(capsys):
    models = {"ours": Gaussian(), "plain": lambda X, Y: Gaussian()(X, Y), "z": LogisticRegression()}
    curves = sc.learning_curves(halves(noise=0.2), models, np.array([1, 200]), 3, n_jobs=1)
    risks = curves.fits.pivot_table("excess_risk", ["n", "seed"], "model")
    assert risks.loc[1].to_numpy() == pytest.approx(0.3, abs=1e-4)  # a constant rule
    assert risks.loc[200].max().max() < 0.1
    assert risks["plain"].to_numpy() == pytest.approx(risks["ours"].to_numpy(), abs=1e-3)
    assert set(curves.fits.query("n == 200 and model == 'z'")["status"]) == {"fitted"}
    assert [line.get_label() for line in curves.plot(Figure().subplots()).lines] == list(models)
    assert "9/9" in capsys.readouterr().err


def test_a_refused_fit_is_recorded_and_counts_as_wrong():
    coin = BoxMixture([[0], [1]], [[0], [1]], [0.5, 0.5], [0.4, 0.6])
    with pytest.warns(UserWarning, match="4 fits of 'hard' ended as not separable"):
        curves = sc.learning_curves(coin, {"hard": sc.MaxMarginSVM()}, [50, 100], 2, n_jobs=1)
    assert set(curves.fits["status"]) == {"not separable"}
    assert curves.rates.loc["hard", "slope"] == pytest.approx(0, abs=1e-12)


def test_the_sizes_are_those_of_the_report():
    sizes = sc.sample_sizes(halves(gap=1), Gaussian(1))
    assert sizes.loc[["Theorem 18", "Theorem 24", "Theorem 25"], "n"].tolist() == [2782, 1822, 699]
    assert "touch" in sc.sample_sizes(wave()).loc["Theorem 25", "reason"]


def test_the_boxes_around_curved_classes_hold_them():
    P = disc(gap=0.25, low=0, high=3)
    (X, y), (lower, upper, labels) = P.sample(20_000, np.random.default_rng(0)), enclosure(P)
    inside = ((lower <= X[:, None]) & (X[:, None] <= upper)).all(axis=2)
    assert (inside & (labels == y[:, None])).any(axis=1).all()
    assert not (inside & (labels != y[:, None])).any()
    assert enclosure(disc(gap=0.01)) is None


def test_curved_classes_get_a_size():
    row = sc.sample_sizes(disc(radius=0.4, gap=0.4), Gaussian(1)).loc["Theorem 25"]
    assert (row["applies"], 1000 < row["n"] < 1e8) == ("yes", True)


def test_the_boundary_is_drawn_where_the_rule_changes_sign():
    axes = sc.plot_boundary(Rule(lambda X: 0.25 - X[:, 0] ** 2 - (2 * X[:, 1]) ** 2), disc())
    x, y = axes.collections[1].get_paths()[0].vertices.T
    assert np.hypot(x, 2 * y) == pytest.approx(0.5, abs=1e-3)
    line = sc.plot_boundary(Rule(lambda X: 2 * X[:, 0]), halves()).lines[0]
    assert line.get_ydata() == pytest.approx(2 * line.get_xdata())
    with pytest.raises(ValueError, match="not in 3"):
        sc.plot_boundary(Rule(np.sum), halves(3))
