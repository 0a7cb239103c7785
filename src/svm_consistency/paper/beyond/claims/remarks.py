"""What the paper remarks about noise, and does not prove."""

import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.experiment import Curves
from svm_consistency.checks.outcomes import every
from svm_consistency.checks.wording import number, span
from svm_consistency.paper.beyond.experiments.boundaries import decision_boundaries
from svm_consistency.paper.noise.claims import gains
from svm_consistency.paper.noise.claims.learning import STUCK_SHARE, summarise
from svm_consistency.paper.noise.claims.rates import ROUGH_CURVES
from svm_consistency.paper.noise.experiments.audit import fit_audit

SOFT_CURVES = Curves("noise-soft-rough*")
VARYING_CURVES = Curves("varying-noise-*")


@claim(
    "remark-noise-overfits",
    title="The hard margin overfits under noise",
    location="Section 6, before Theorem 25",
    statement=(
        "Section 6 cites the view that the maximal margin classifier works poorly without a large "
        "margin. In words: a universal kernel separates any sample of distinct points, wrong "
        "labels included, and pays for the wrong ones on new points."
    ),
    evidence="simulation",
    control=(
        r"The soft machines with $0 < \beta < 1/2$, on the same samples and with the same kernel, "
        "must not overfit: their curves must learn."
    ),
    needs=[ROUGH_CURVES, SOFT_CURVES, fit_audit],
)
def noise_overfits(fits: pd.DataFrame, soft_fits: pd.DataFrame, audit: pd.DataFrame) -> Finding:
    hard, soft = map(summarise, hard_and_soft(fits, soft_fits))
    bayes_risk = hard["bayes_risk"].mean()
    risk, soft_risk = ((c["bayes_risk"] + c["excess_risk"]).mean() for c in (hard, soft))
    least = bayes_risk + STUCK_SHARE * (1 - 2 * bayes_risk)
    return Finding(
        holds=every(hard["stuck"]) or None,
        control_rejected=every(soft["learns"]),
        conclusion="The hard margin overfits, and the soft machines on the same samples do not.",
        summary=(
            f"At $n$ = {span([*hard['n'], *soft['n']])}, the mean risk is {number(risk)} without "
            f"slack and {number(soft_risk)} with it. The Bayes risk is {number(bayes_risk)}."
            if len(soft)
            else "No sample of this run was given to both a hard and a soft margin."
        ),
        power=(
            f"Any risk clearly above {number(least)} would count as poor. A hard margin that "
            f"recovered beyond n = {number(hard['n'].max())} would pass too."
            if len(hard)
            else "With no fit of the hard margin, the check could notice nothing."
        ),
        values={
            "hard_margin_risk": risk,
            "soft_margin_risk": soft_risk,
            "bayes_risk": bayes_risk,
            "least_risk_that_counts_as_poor": least,
            "nearest_neighbour_limit": 2 * bayes_risk * (1 - bayes_risk),
            "uncertified_fits": hard["uncertified"].sum() + soft["uncertified"].sum(),
        }
        | gains.audit_values(audit),
    )


def hard_and_soft(fits: pd.DataFrame, soft: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The hard margin's fits, and those of the soft machines on the very same samples."""
    hard = fits[fits["machine"] == "MaxMarginSVM"]
    samples = hard[["distribution", "kernel", "n", "seed"]]
    return hard, soft[(soft["beta"] > 0) & (soft["beta"] < 0.5)].merge(samples)


@claim(
    "remark-universal",
    title="The closing remark: the 1-norm machine is consistent for any noise",
    location="Section 7, closing remark",
    statement=(
        r"The paper ends by announcing that the 1-norm machine is universally consistent. In "
        r"words: with a suitable $c_n$ its risk tends to the Bayes risk even where the noise "
        r"varies and touches $1/2$, which Theorem 21 excludes."
    ),
    evidence="illustration",
    control=gains.STALLS,
    needs=[VARYING_CURVES, decision_boundaries, fit_audit],
)
def universal(fits: pd.DataFrame, boundaries: pd.DataFrame, audit: pd.DataFrame) -> Finding:
    curves = gains.gains(fits[fits["machine"] == "OneNormSVM"])
    pictured = boundaries[boundaries["n"] == boundaries["n"].max()]
    values = {"largest_pictured_final_excess_risk": pictured["excess_risk"].max(skipna=False)}
    conclusion = "The 1-norm machine keeps learning on the problems tried."
    return gains.finding(curves, conclusion, values | gains.audit_values(audit))
