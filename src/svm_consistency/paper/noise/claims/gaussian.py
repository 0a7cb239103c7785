"""Corollaries 17 and 23: with the Gaussian kernel, the dimension says which sequences are safe."""

from dataclasses import replace

import numpy as np
import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.experiment import Curves
from svm_consistency.checks.identities import require
from svm_consistency.checks.outcomes import all_of
from svm_consistency.checks.wording import listed, lower_bound, number, sentences
from svm_consistency.paper.noise.claims import gains
from svm_consistency.paper.noise.experiments.audit import fit_audit
from svm_consistency.paper.noise.experiments.gaussian_metric import gaussian_metric
from svm_consistency.paper.noise.experiments.unlimited_data import extended_bias, unlimited_data

GAUSSIAN_CURVES = Curves("ladder-gaussian-*")
BIAS_CURVES = Curves("noise-bias*")

ROUNDING = 1e-12
BIAS_PARTS = 4  # the costs are cut into so many stretches of equally many decades
LEAST_BIAS_COST = 1e30


@claim(
    "cor17-gaussian",
    title="Corollary 17: the Gaussian 2-norm machine is consistent under constant noise",
    location="Section 4",
    statement=(
        r"On a compact $X \subset \mathbb R^d$, the 2-norm machine with a Gaussian kernel is "
        r"consistent under constant noise if $nc_n \to \infty$ and $c_n = O(n^{\beta-1})$ with "
        r"$0 < \beta < 1/d$. The reason is $d_k(x,y) \le \sqrt 2\,\sigma \|x-y\|$, so that the "
        r"dimension alone says which sequences are safe."
    ),
    evidence="illustration",
    control=gains.STALLS,
    needs=[gaussian_metric, GAUSSIAN_CURVES, fit_audit, unlimited_data, extended_bias, BIAS_CURVES],
)
def two_norm_gaussian(
    metric: pd.DataFrame,
    fits: pd.DataFrame,
    audit: pd.DataFrame,
    limits: pd.DataFrame,
    bias: pd.DataFrame,
    _pictured: pd.DataFrame,
) -> Finding:
    finding = _gaussian(metric, _covered(fits, "TwoNormSVM"), audit)
    peaks, cost = bias_peaks(bias), bias["cost"].max()
    dies_away = cost >= LEAST_BIAS_COST and (np.diff(peaks["peak"]) < 0).all()
    late = peaks.dropna().iloc[1:]
    swings = [number(peak, 2) for peak in late["peak"]]
    ends = limits[limits["machine"] == "TwoNormSVM"].sort_values("cost")["excess_risk"]
    return replace(
        finding,
        holds=all_of(finding.holds, True if dies_away else None),
        conclusion=f"{finding.conclusion} "
        "With unlimited data its excess risk swings as $nc_n$ grows, in ever lower peaks.",
        detail=sentences(
            finding.detail,
            len(late) == BIAS_PARTS - 1
            and f"With unlimited data, the largest bias in {len(late)} successive stretches of "
            f"$nc_n$, from {number(late['start'].min())} to {number(cost)}, is in turn "
            f"{listed(swings)}.",
        ),
        power=finding.power
        + (" The bias only has to fall, so it too could have a floor." if dies_away else ""),
        values={
            **finding.values,
            "final_excess_risk_with_unlimited_data": ends.iloc[-1],
            "largest_cost_in_extended_precision": cost,
            "largest_bias_in_the_last_stretch": peaks["peak"].iloc[-1],
        },
    )


@claim(
    "cor23-gaussian",
    title="Corollary 23: so is the Gaussian 1-norm machine",
    location="Section 5",
    statement=(
        r"Corollary 17 holds for the 1-norm machine too: with a Gaussian kernel, "
        r"$nc_n \to \infty$ and $c_n = O(n^{\beta-1})$ for some $0 < \beta < 1/d$, it is "
        r"consistent under constant noise. This is the machine that LIBSVM trains."
    ),
    evidence="illustration",
    control=gains.STALLS,
    needs=[gaussian_metric, GAUSSIAN_CURVES, fit_audit],
)
def one_norm_gaussian(metric: pd.DataFrame, fits: pd.DataFrame, audit: pd.DataFrame) -> Finding:
    curves = _covered(fits, "OneNormSVM")
    finding = _gaussian(metric, curves, audit)
    if finding.verdict != "supported":
        return finding
    longest = curves.sort_values(["n", "excess_risk"]).iloc[-1]
    return replace(
        finding,
        headline=(
            "**The paper's schedules keep learning under noise, where a small fixed $nc_n$ "
            "stalls.** On problems built to show this, the usual SVM ends ahead by a factor of at "
            f"least {lower_bound(curves['gain'].min())}, in $d$ = {gains.dimensions(curves)}. "
            f"With {number(longest['n'])} points in $d$ = {number(longest['dimension'])}, its mean "
            f"excess risk is {gains.ending(longest)} with $nc_n$ held at {number(longest['c'])}."
        ),
    )


def _covered(fits: pd.DataFrame, machine: str) -> pd.DataFrame:
    curves = gains.gains(fits[fits["machine"] == machine])
    return curves[curves["beta"] * curves["dimension"] < 1]


def _gaussian(metric: pd.DataFrame, curves: pd.DataFrame, audit: pd.DataFrame) -> Finding:
    ratio = metric["largest_ratio"].max()
    require(ratio <= 1 + ROUNDING, "the Gaussian's d_k(x, y) is at most √2 σ‖x − y‖")
    values = {"largest_metric_ratio": ratio} | gains.audit_values(audit)
    return gains.finding(curves, "More data helps the machine in each dimension tried.", values)


def bias_peaks(bias: pd.DataFrame) -> pd.DataFrame:
    """The `start`, `end` and `peak` of each stretch. A cost that has no solution leaves no peak."""
    edges = np.geomspace(bias["cost"].min(), bias["cost"].max(), BIAS_PARTS + 1)
    stretches = pd.DataFrame({"start": edges[:-1], "end": edges[1:]})
    peaks = [
        bias["excess_risk"][bias["cost"].between(*ends)].max(skipna=False)
        for ends in stretches.to_numpy()
    ]
    return stretches.assign(peak=peaks)
