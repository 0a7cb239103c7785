"""When a schedule counts as consistent: it pulls away from the same c with β = 0.

Any curve falls while the sample's noise averages out, even if n·cₙ stays fixed. So a curve is
judged by its gain: the mean excess risk with β = 0 over its own, on the same samples.
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from svm_consistency.checks.claim import Finding
from svm_consistency.checks.outcomes import every
from svm_consistency.checks.statistics import bootstrap_means, percentile_interval
from svm_consistency.checks.wording import listed, number, out_of, sentences, span
from svm_consistency.paper.noise.claims.learning import (
    EXCESS_FLOOR,
    FEWEST_SEEDS,
    FEWEST_SIZES,
    SERIES,
    require_schedules,
)

LEAST_GAIN = 3
LEAST_RISE = 1 + 1e-6  # a level gain must not rise by rounding
# A control stalls if it keeps this share of its excess risk over the second half of the sizes.
STALLED_SHARE = 0.5

STALLS = (
    r"The same $c$ with $\beta = 0$, on the same samples, must stall: its $nc_n$ does not grow, so "
    "more data must not bring it to the Bayes risk."
)

_OUTCOMES = ["pulls_away", "control_stalls", "rises_throughout"]
_COLUMNS = [
    *SERIES,
    *("bayes_risk", "n", "uncertified", "excess_risk", "control_excess_risk"),
    *("early_gain", "gain", "gain_lower", "cost_growth", *_OUTCOMES),
]


def gains(fits: pd.DataFrame) -> pd.DataFrame:
    """One row for each curve with β > 0. One that has no control cannot pull away."""
    require_schedules(fits)
    rows = []
    for key, curve in fits[fits["beta"] > 0].groupby(SERIES, sort=False):
        series = dict(zip(SERIES, key, strict=True))
        control = fits[(fits[SERIES] == pd.Series(series | {"beta": 0})).all(axis=1)]
        pairs = curve.merge(control, on=["n", "seed"], suffixes=("", "_control"))
        rows.append(series | (_compare(pairs) if len(pairs) else dict.fromkeys(_OUTCOMES, False)))
    return pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(_OUTCOMES, bool))


def _compare(pairs: pd.DataFrame) -> dict[str, object]:
    """Every doubt counts against the gain: an uncertified fit, and the error of an integral."""
    bayes_risk = pairs["bayes_risk"].iloc[0]
    pairs = pairs.drop_duplicates(["n", "seed"]).sort_values(["n", "seed"])
    pairs = pairs.assign(
        own=pairs["excess_risk"].fillna(1 - 2 * bayes_risk),
        other=pairs["excess_risk_control"].fillna(0),
    )
    means = pairs.groupby("n")[["own", "other"]].mean()
    gain = means["other"] / means["own"].clip(lower=EXCESS_FLOOR)
    n, middle = means.index[-1], means.index[(len(means) - 1) // 2]
    last = pairs[pairs["n"] == n]
    own = bootstrap_means(last["own"] + last["risk_error"].fillna(0))
    other = bootstrap_means(last["other"] - last["risk_error_control"].fillna(0))
    gain_lower = percentile_interval(other / own.clip(EXCESS_FLOOR))[0]
    rises = gain > LEAST_RISE * gain.shift()
    early_gain = gain.loc[:middle].max()
    enough = len(last) >= FEWEST_SEEDS and len(means) >= FEWEST_SIZES
    # A curve that has reached the Bayes risk has nothing left to gain.
    grows = means["own"][n] <= EXCESS_FLOOR or (
        gain_lower > early_gain and means["own"][n] < means["own"][middle]
    )
    return {
        "bayes_risk": bayes_risk,
        "n": n,
        "uncertified": pairs[["excess_risk", "excess_risk_control"]].isna().sum().sum(),
        "excess_risk": means["own"][n],
        "control_excess_risk": means["other"][n],
        "early_gain": early_gain,
        "gain": gain[n] if means["own"][n] > EXCESS_FLOOR else np.inf,
        "gain_lower": gain_lower,
        "cost_growth": (n / means.index[0]) ** pairs["beta"].iloc[0],
        "pulls_away": enough and grows and gain_lower > LEAST_GAIN,
        "control_stalls": enough
        and percentile_interval(other)[0] > STALLED_SHARE * means["other"][middle] + EXCESS_FLOOR,
        "rises_throughout": (rises | (means["own"] <= EXCESS_FLOOR)).iloc[1:].all(),
    }


def finding(curves: pd.DataFrame, conclusion: str, values: Mapping[str, float]) -> Finding:
    """That each curve pulls away, while its control stalls. No finite curve refutes a limit."""
    return Finding(
        holds=every(curves["pulls_away"]) or None,
        control_rejected=every(curves["control_stalls"]),
        conclusion=conclusion,
        summary=_summary(curves),
        detail=_detail(curves),
        power=_power(curves),
        values={
            "curves": len(curves),
            "curves_that_learn": curves["pulls_away"].sum(),
            "curves_whose_gain_rises_at_every_size": curves["rises_throughout"].sum(),
            "curves_that_reach_the_bayes_risk": np.isinf(curves["gain"].astype(float)).sum(),
            "least_final_gain": curves["gain"].min(),
            "largest_n": curves["n"].max(),
            "largest_final_excess_risk": curves["excess_risk"].max(),
            "least_control_excess_risk": curves["control_excess_risk"].min(),
            "uncertified_fits": curves["uncertified"].sum(),
            **values,
        },
    )


def _summary(curves: pd.DataFrame) -> str:
    compared = curves.dropna(subset="gain")
    if compared.empty:
        return r"No curve of this run has a control with $\beta = 0$."
    weakest = compared.loc[compared["gain"].idxmin()]
    return (
        r"The schedule is seen to pull away from $\beta = 0$ on "
        f"{out_of(curves['pulls_away'].sum(), len(curves), 'curve')}. Where it gains least, the "
        rf"mean excess risk ends at {ending(weakest)} with $\beta = 0$."
    )


def _detail(curves: pd.DataFrame) -> str:
    compared = curves.dropna(subset="gain")
    if compared.empty:
        return ""
    weakest = compared.loc[compared["gain"].idxmin()]
    pauses = compared["rises_throughout"].eq(False).sum()
    return sentences(
        f"The curves have $d$ = {dimensions(curves)}, and end at $n$ = {span(compared['n'])}. The "
        f"least gain at the end of a curve is {number(weakest['gain'], 2)}, in $d$ = "
        f"{number(weakest['dimension'])} at $n$ = {number(weakest['n'])}.",
        pauses
        and "The gain pauses or falls at some step of $n$ on "
        f"{out_of(pauses, len(compared), 'curve')}.",
    )


def dimensions(curves: pd.DataFrame) -> str:
    return listed(np.unique(curves["dimension"]))


def ending(curve: pd.Series) -> str:
    return f"{number(curve['excess_risk'], 2)} against {number(curve['control_excess_risk'], 2)}"


def _power(curves: pd.DataFrame) -> str:
    if curves["gain"].isna().all():
        return "With no pair of curves to compare, the check could notice no floor."
    return (
        f"The curves end at mean excess risks of {span(curves['excess_risk'], 2)}, and a floor "
        f"below a curve's end would pass unseen. Along a curve, $nc_n$ grows by a factor of "
        f"{span(curves['cost_growth'], 2)}. The curves do not test how fast it may grow, "
        "nor the kernel's formula."
    )


def audit_values(audit: pd.DataFrame) -> dict[str, float]:
    """A fit that fails the audit has stopped the run, so this only says how much was audited."""
    return {"audited_fits": audit["recomputed_gap"].count()}
