"""When a learning curve counts as coming near the Bayes risk, and when as stuck above it.

A curve is judged by its `share`: its excess risk over the largest possible one, 1 - 2 * Bayes risk.
Under constant noise that is the mass on which it differs from the Bayes rule. So one threshold
serves all noise levels.
"""

import numpy as np
import pandas as pd

from svm_consistency.checks.identities import require
from svm_consistency.checks.statistics import (
    log_slopes,
    mean_curve,
    percentile_interval,
    worst_case,
)

LEARNT_SHARE = 0.05
STUCK_SHARE = 0.10
FEWEST_SEEDS, FEWEST_SIZES = 5, 3
# Risks are integrated to about this, so smaller means are not told apart in a slope.
EXCESS_FLOOR = 1e-9

SERIES = ["distribution", "dimension", "kernel", "machine", "c", "beta"]
_COLUMNS = [
    *SERIES,
    *("bayes_risk", "n", "uncertified", "excess_risk", "lower", "upper"),
    *("share", "slope", "slope_lower", "slope_upper", "learns", "stuck"),
]


def summarise(fits: pd.DataFrame) -> pd.DataFrame:
    """One row a curve: its end, its log-log slope, their intervals, and what they show."""
    require_schedules(fits)
    rows = [
        dict(zip(SERIES, key, strict=True)) | _summarise_curve(curve.sort_values(["n", "seed"]))
        for key, curve in fits.groupby(SERIES, sort=False, dropna=False)
    ]
    outcomes = dict.fromkeys(["learns", "stuck"], bool)
    return pd.DataFrame(rows, columns=_COLUMNS).astype(outcomes)


def _summarise_curve(fits: pd.DataFrame) -> dict[str, object]:
    bayes_risk = fits["bayes_risk"].iloc[0]
    most = 1 - 2 * bayes_risk
    last = fits[fits["n"] == fits["n"].max()]
    end = mean_curve(worst_case(last)).iloc[0]
    # For a curve that is meant to fail, the worst case is that an uncertified fit was perfect.
    kindest = mean_curve(last.fillna({"excess_risk": 0.0})).iloc[0]
    slope, slope_lower, slope_upper = fitted_slope(worst_case(fits))
    enough = len(last) >= FEWEST_SEEDS and fits["n"].nunique() >= FEWEST_SIZES
    falls = slope_upper < 0 or end["upper"] <= EXCESS_FLOOR
    learns = enough and falls and end["upper"] < LEARNT_SHARE * most
    return {
        "bayes_risk": bayes_risk,
        "n": end["n"],
        "uncertified": fits["risk"].isna().sum(),
        "excess_risk": end["mean"],
        "lower": end["lower"],
        "upper": end["upper"],
        "share": end["mean"] / most if most else np.nan,
        "slope": slope,
        "slope_lower": slope_lower,
        "slope_upper": slope_upper,
        "learns": learns,
        "stuck": enough and kindest["lower"] > STUCK_SHARE * most,
    }


def fitted_slope(fits: pd.DataFrame, column: str = "excess_risk") -> tuple[float, float, float]:
    """The slope of log mean against log n, and its bootstrap interval."""
    slopes = log_slopes(fits.sort_values("seed"), column, EXCESS_FLOOR)
    slopes = slopes.round(9) + 0.0  # a level curve must not fall by rounding
    return float(slopes[0]), *percentile_interval(slopes[1:])


def require_schedules(fits: pd.DataFrame) -> None:
    soft = fits.dropna(subset="beta")
    printed = soft["c"] * soft["n"].astype(float) ** (soft["beta"] - 1)
    require(np.isclose(soft["c_n"], printed, atol=0), "each fit of a curve has cₙ = c·n^(β−1)")
