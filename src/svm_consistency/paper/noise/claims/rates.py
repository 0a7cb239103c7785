"""Theorems 15 and 22 and Corollary 16: the sequences c_n that suit a kernel's covering numbers."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.experiment import Curves
from svm_consistency.checks.outcomes import every
from svm_consistency.checks.wording import kernel_family, number, out_of, sentences, span
from svm_consistency.paper.noise.claims import gains
from svm_consistency.paper.noise.claims.learning import summarise
from svm_consistency.paper.noise.experiments.audit import fit_audit
from svm_consistency.paper.noise.experiments.failure_terms import rate_terms

KERNEL_CURVES = Curves("ladder-kernels-*")
ROUGH_CURVES = Curves("noise-map-rough*")

ALPHA_ERROR = 1e-3  # so that β = 1/α is left out, even if α is measured a hair too small
VANISHED = math.log(1e-100)  # a failure term below this has reached its limit, 0
OVERFITTING_BETA = 2  # c_n grows like n

DIVERGES = (
    rf"For $\beta > 1/\alpha$ the failure term must grow with $n$ and end above 1. {gains.STALLS}"
)


@claim(
    "thm15-rate",
    title="Theorem 15: how fast the 2-norm machine's n·cₙ may grow",
    location="Section 4",
    statement=(
        r"Let $k$ be universal with $\mathcal N((X,d_k),\varepsilon) = O(\varepsilon^{-\alpha})$. "
        r"If $nc_n \to \infty$ and $c_n = O(n^{\beta-1})$ with $0 < \beta < 1/\alpha$, then the "
        r"probability of Theorem 12's guarantee tends to 1. In words: it is enough that the weight "
        r"of the data grows, but more slowly than the sample fills the cells that the kernel tells "
        r"apart."
    ),
    evidence="illustration",
    control=DIVERGES,
    needs=[rate_terms, KERNEL_CURVES, fit_audit],
)
def two_norm_rate(terms: pd.DataFrame, fits: pd.DataFrame, audit: pd.DataFrame) -> Finding:
    return _rate(terms, fits, "TwoNormSVM", erratum_e4(terms) | gains.audit_values(audit))


@claim(
    "thm22-rate",
    title="Theorem 22: the same sequences suit the 1-norm machine",
    location="Section 5",
    statement=(
        r"Theorem 15 holds for the 1-norm machine too: under the same hypothesis on covers, if "
        r"$nc_n \to \infty$ and $c_n = O(n^{\beta-1})$ with $0 < \beta < 1/\alpha$, the "
        r"probability of Theorem 21's guarantee tends to 1."
    ),
    evidence="illustration",
    control=DIVERGES,
    needs=[rate_terms, KERNEL_CURVES, fit_audit],
)
def one_norm_rate(terms: pd.DataFrame, fits: pd.DataFrame, audit: pd.DataFrame) -> Finding:
    return _rate(terms, fits, "OneNormSVM", gains.audit_values(audit))


@claim(
    "cor16-constant-noise",
    title="Corollary 16: consistency under constant noise, if covering numbers grow polynomially",
    location="Section 4",
    statement=(
        r"Let $k$ be universal with $\mathcal N((X,d_k),\varepsilon) = O(\varepsilon^{-\alpha})$, "
        r"and let $c_n$ be as in Theorem 15. Then the risk of the 2-norm machine tends in "
        r"probability to the Bayes risk whenever $q^* = p^* < 1/2$. In words: if labels are "
        r"flipped at one rate everywhere, such a kernel learns the best rule."
    ),
    evidence="illustration",
    control=(
        f"{gains.STALLS} On the other side, the weak Fourier kernel with $c_n$ of order $n$ must "
        "overfit, and stay far from it too."
    ),
    needs=[rate_terms, KERNEL_CURVES, ROUGH_CURVES, fit_audit],
)
def constant_noise(
    terms: pd.DataFrame, fits: pd.DataFrame, rough: pd.DataFrame, audit: pd.DataFrame
) -> Finding:
    curves = covered_by_theorem(gains.gains(fits[fits["machine"] == "TwoNormSVM"]), terms)
    overfitting = summarise(
        rough[(rough["machine"] == "TwoNormSVM") & (rough["beta"] >= OVERFITTING_BETA)]
    )
    values = {
        "kernels": curves["family"].nunique(),
        "overfitting_excess_risk": overfitting["excess_risk"].min(),
    }
    conclusion = "The machine keeps learning on each curve tried that the corollary covers."
    finding = gains.finding(curves, conclusion, values | gains.audit_values(audit))
    noise = len(curves) and f"The noise level is {span(curves['bayes_risk'])}."
    return replace(
        finding,
        control_rejected=finding.control_rejected and every(overfitting["stuck"]),
        detail=sentences(finding.detail, noise),
    )


def _rate(terms: pd.DataFrame, fits: pd.DataFrame, machine: str, more: dict[str, float]) -> Finding:
    curves = covered_by_theorem(gains.gains(fits[fits["machine"] == machine]), terms)
    terms = terms[terms["machine"] == machine].sort_values("n")
    paths = terms.groupby(["distribution", "kernel", "share"])["log_failure_term"]
    ends = paths.agg(["first", "last"]).reset_index()
    inside, outside = ends[ends["share"] < 1], ends[ends["share"] > 1]
    vanished = inside["last"] < VANISHED
    diverges = every(outside["last"] > np.maximum(outside["first"], 0))
    vacuous = terms[(terms["share"] < 1) & (terms["log_failure_term"] >= 0)]
    below, above = inside["share"].max(), outside["share"].min()
    conclusion = (
        r"With $\beta < 1/\alpha$, the proof's bound on the chance of failure fades, and the "
        "machine keeps learning on the curves tried."
    )
    finding = gains.finding(curves, conclusion, more)
    return replace(
        finding,
        holds=finding.holds if every(vanished) else None,
        control_rejected=diverges and finding.control_rejected,
        detail=sentences(
            f"At $n$ = {number(terms['n'].max())} the proof's failure term is below "
            f"{number(math.exp(VANISHED))} in {out_of(vanished.sum(), len(inside), 'case')} with "
            r"$\beta < 1/\alpha$.",
            finding.detail,
        ),
        power=(
            rf"The failure term is followed at $\alpha\beta$ = {number(below)} and "
            f"{number(above)}, so any threshold between these would pass in place of 1. "
            f"{finding.power}"
        ),
        values={
            "terms_followed": len(inside),
            "terms_that_vanish": vanished.sum(),
            "largest_vacuous_n": vacuous["n"].max(),
            "largest_alpha_beta_below_1": below,
            "least_alpha_beta_above_1": above,
            **finding.values,
        },
    )


def covered_by_theorem(curves: pd.DataFrame, terms: pd.DataFrame) -> pd.DataFrame:
    """The curves with 0 < β < 1/α, for the α measured on their family of kernels and their d."""
    curves, terms = (
        table.assign(family=table["kernel"].map(kernel_family)).astype(
            {"family": str, "dimension": int}
        )
        for table in (curves, terms)
    )
    curves = curves.merge(terms.groupby(["family", "dimension"], as_index=False)["alpha"].max())
    return curves[(curves["beta"] > 0) & (curves["beta"] * curves["alpha"] < 1 - ALPHA_ERROR)]


def erratum_e4(terms: pd.DataFrame) -> dict[str, float]:
    """The proof says M exp(-(δ/M)²n) = O(exp(-n^s)). That needs (δ/M)²n / n^s to reach 1.

    The ratio settles at a constant instead. Below 1, the left side outgrows any such bound.
    """
    terms = terms[(terms["machine"] == "TwoNormSVM") & ~terms["delta_is_capped"]]
    if terms.empty:
        return {}
    terms = terms.assign(
        ratio=10 ** (terms["log10_exponent"] - terms["log10_printed_exponent"]) / 2
    )
    last = terms[terms["n"] == terms["n"].max()]
    return {
        "e4_n": last["n"].max(),
        "e4_largest_exponent_ratio": last["ratio"].max(),
        "e4_least_exponent_ratio": last["ratio"].min(),
        "e4_cases": len(last),
        "e4_cases_that_break_the_printed_order": (last["ratio"] < 1).sum(),
    }
