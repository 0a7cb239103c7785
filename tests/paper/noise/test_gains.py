"""The rule for consistency, on pairs of curves whose answer is known."""

import numpy as np
import pandas as pd
import pytest

from svm_consistency.checks.identities import FailedIdentity
from svm_consistency.paper.noise.claims.gains import finding, gains


def pair(own, control, seeds=8):
    rng = np.random.default_rng(0)
    fits = pd.DataFrame(
        {"n": n, "seed": seed, "beta": beta, "excess_risk": excess(n) * rng.uniform(0.9, 1.1)}
        for beta, excess in [(0.5, own), (0, control)]
        for n in (100, 1000, 10_000, 100_000)
        for seed in range(seeds)
    )
    setting = {"distribution": "P", "dimension": 1, "kernel": "k", "machine": "m", "c": 1}
    return fits.assign(**setting, bayes_risk=0.2, risk_error=0, c_n=fits["n"] ** (fits["beta"] - 1))


def outcome(fits):
    curves = gains(fits)
    found = finding(curves, "", {})
    return found.holds, found.control_rejected


def falling(n):
    return n**-0.5


def level(n):
    return 0.1


@pytest.mark.parametrize(
    ("fits", "expected"),
    [
        (pair(falling, level), (True, True)),
        (pair(lambda n: 0, level), (True, True)),
        (pair(falling, falling), (None, False)),  # an easy problem, or beta is ignored
        (pair(lambda n: 0, lambda n: 0), (None, False)),
        (pair(lambda n: max(falling(n), 0.04), level), (None, True)),
        (pair(lambda n: 0.001, level), (None, True)),  # far ahead, but not more and more
        (pair(lambda n: 0.001, lambda n: 0.001 * n**0.3), (None, True)),  # only the control moves
        (pair(falling, level, seeds=4), (None, False)),
        (pair(falling, level).query("beta > 0"), (None, False)),
        (pair(falling, level).assign(risk_error=0.03), (None, True)),
    ],
)
def test_outcomes(fits, expected):
    assert outcome(fits) == expected


def test_the_gain_is_the_ratio_of_the_last_means():
    assert gains(pair(falling, level))["gain"].item() == pytest.approx(0.1 * 10**2.5, rel=0.1)


def test_an_uncertified_fit_counts_against_the_gain():
    fits = pair(falling, level)
    fits.loc[fits.query("beta > 0").index[-1], "excess_risk"] = np.nan
    assert outcome(fits) == (None, True)


def test_a_fit_off_its_schedule_stops_the_run():
    with pytest.raises(FailedIdentity):
        gains(pair(falling, level).assign(c_n=1))


def test_a_gain_that_pauses_does_not_rise_at_every_size():
    fits = pair(falling, level)
    assert gains(fits)["rises_throughout"].item()
    paused = np.where(fits["beta"] > 0, fits["n"].clip(upper=10_000) ** -0.5, 0.1)
    assert not gains(fits.assign(excess_risk=paused))["rises_throughout"].item()
