"""The rule for learning curves, on curves whose answer is known."""

import numpy as np
import pandas as pd
import pytest

from svm_consistency.checks.outcomes import every
from svm_consistency.paper.noise.claims.learning import summarise


def curve(excess, seeds=20, bayes_risk=0.2):
    rng = np.random.default_rng(0)
    fits = pd.DataFrame(
        {"n": n, "seed": seed, "excess_risk": excess(n) * rng.uniform(0.8, 1.2)}
        for n in (100, 1000, 10_000)
        for seed in range(seeds)
    )
    setting = {
        "distribution": "P",
        "dimension": 1,
        "kernel": "k",
        "machine": "m",
        "c": 1,
        "beta": 1,
        "c_n": 1,
    }
    return fits.assign(**setting, bayes_risk=bayes_risk, risk=fits["excess_risk"] + bayes_risk)


def outcome(fits):
    curves = summarise(fits)
    return every(curves["learns"]) or None, every(curves["stuck"])


def test_the_slope_of_a_power_law():
    (row,) = summarise(curve(lambda n: n**-0.5)).itertuples()
    assert row.slope_lower < -0.5 < row.slope_upper < row.slope_lower + 0.05
    assert row.lower < 0.01 < row.upper


@pytest.mark.parametrize(
    ("fits", "expected"),
    [
        (curve(lambda n: n**-0.5), (True, False)),
        (curve(lambda n: 0.0), (True, False)),
        (curve(lambda n: 0.12), (None, True)),
        (curve(lambda n: 1e-4 * n**0.1), (None, False)),  # low, but rising
        (curve(lambda n: 4.5 * n**-0.5), (None, False)),  # falling, but not yet low
        (curve(lambda n: n**-0.5, bayes_risk=0.42), (None, False)),  # low, but not for this noise
        (curve(lambda n: n**-0.5, seeds=4), (None, False)),
        (curve(lambda n: 0.12, seeds=4), (None, False)),
        (curve(lambda n: 0.0).iloc[:0], (None, False)),
    ],
)
def test_outcomes(fits, expected):
    assert outcome(fits) == expected


def test_uncertified_fits_help_neither_a_claim_nor_its_control():
    for excess, lost in [(lambda n: n**-0.5, 1), (lambda n: 0.12, 10)]:
        fits = curve(excess)
        fits.loc[fits.index[-lost:], ["risk", "excess_risk"]] = np.nan
        assert outcome(fits) == (None, False)
        assert summarise(fits)["uncertified"].item() == lost
