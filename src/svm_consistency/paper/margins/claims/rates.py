"""Corollary 26, and its comparison with margin bounds."""

import math

import numpy as np
import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.outcomes import all_of
from svm_consistency.checks.statistics import log_slopes, percentile_interval, worst_case
from svm_consistency.checks.wording import listed, number, out_of, rounded, sentences, span
from svm_consistency.paper.margins.claims import exact
from svm_consistency.paper.margins.claims.evidence import (
    frequency_test,
    may_exceed,
    require_true_risks,
    select_series,
    tightness,
)
from svm_consistency.paper.margins.claims.phrases import (
    both_ends,
    both_ends_in_detail,
    outcome_in_words,
)
from svm_consistency.paper.margins.experiments.constants import bound_crossings, margin_bounds
from svm_consistency.paper.margins.experiments.runs import margin_runs, margin_series
from svm_consistency.paper.margins.experiments.search import worst_cases

GUESSING = 0.5  # a bound on the risk from here up is vacuous
SPARSE = 0.5  # while n * gap is below this, a sample can hardly tell that there is a gap
SLOPE_TOLERANCE = 0.25  # around -1, for the slope's whole interval
LOG10_REALISTIC_N = 9


def _biting(runs: pd.DataFrame) -> pd.DataFrame:
    return runs[runs["corollary26_risk"] < GUESSING]


def early_slope(curves: pd.DataFrame) -> tuple[float, float, float]:
    """The slope of log mean risk in log n and its interval, before the narrowest gap shows."""
    narrowest = curves[curves["series"] == curves.sort_values("gap")["series"].head(1).max()]
    sparse = worst_case(narrowest[narrowest["n"] * narrowest["gap"] <= SPARSE])
    slopes = log_slopes(sparse.sort_values("replicate"), "risk")
    if np.isnan(slopes).any():
        return math.nan, math.nan, math.nan
    return slopes[0], *percentile_interval(slopes[1:])


@claim(
    "cor26-learning-curve",
    title="Corollary 26: with a margin, the risk falls at least like 1/n",
    location="Section 6",
    statement=r"Let the Gaussian kernel separate $P$ on the unit ball of $\mathbb{R}^d$ with "
    r"margin $\gamma$, and put $A = 16\sigma/\gamma$. For $n \ge 2A^d$, with probability at least "
    r"$1-\delta$, the maximal margin classifier has risk at most "
    r"$\frac{4d}{n} A^d (d\ln A + \ln\frac{2}{\delta})$. In words: ten times the data, a tenth of "
    "the guaranteed risk, with a constant that grows exponentially in the dimension.",
    evidence="simulation",
    control="The 1-norm machine on the starved schedule, on classes of unequal mass: its risk "
    "must be found above the bound.",
    needs=[margin_bounds, worst_cases, margin_runs, margin_series],
)
def learning_curve(
    constants: pd.DataFrame, cases: pd.DataFrame, runs: pd.DataFrame, series: pd.DataFrame
) -> Finding:
    cases = cases[cases["theorem"] == "cor26"]
    curves = select_series(series, "curve-.*", "MaxMarginSVM")
    require_true_risks(curves)
    biting, starved = _biting(curves), _biting(select_series(series, "starved", "OneNormSVM"))
    slabs = tightness(constants.dropna(subset="ball_cover"), runs, "n_asked_corollary26")
    cover_share = (slabs["ball_cover"] / slabs["ball_cover_printed"]).max()
    misses, worst = may_exceed(biting, biting["corollary26_risk"]).sum(), exact.tightest(cases)
    slope, lower, upper = early_slope(curves)
    falls_like_1_over_n = abs(lower + 1) <= SLOPE_TOLERANCE and abs(upper + 1) <= SLOPE_TOLERANCE
    bound_holds = all_of(
        exact.worst_case_test(cases), frequency_test(biting, "corollary26_risk", "failure")
    )
    spare = pd.concat([exact.settled(cases)["ratio"], slabs["ratio"]]).min()
    return Finding(
        # A grid cover that is too large would not show that no smaller one exists, and one
        # problem's slope could not refute a bound.
        holds=all_of(bound_holds, cover_share <= 1 or None, falls_like_1_over_n or None),
        control_rejected=frequency_test(starved, "corollary26_risk", "failure") is False,
        conclusion=outcome_in_words(bound_holds),
        summary=sentences(
            both_ends(worst, slabs),
            not math.isnan(slope)
            and "While the sample is too small to see the narrowest gap, the mean risk goes like "
            f"$n^{{{slope:.2f}}}$.",
        ),
        detail=sentences(
            both_ends_in_detail(worst, slabs),
            len(biting)
            and "At sizes where the bound is below one half, it was exceeded in "
            f"{out_of(misses, len(biting), 'run')}.",
            not math.isnan(slope)
            and f"The exponent is fitted while $n$ times the gap is at most {SPARSE}, and its 95% "
            f"interval is {span([lower, upper])}.",
        ),
        power=sentences(
            not math.isnan(spare)
            and f"A bound up to about {rounded(spare)} times smaller would pass too.",
            f"The slope passes if its whole interval lies within {SLOPE_TOLERANCE} of −1.",
        ),
        values={
            "worst_case_ratio": worst["ratio"],
            "least_ratio": slabs["ratio"].min(),
            "greatest_ratio": slabs["ratio"].max(),
            "spare_factor": spare,
            "runs_where_bound_bites": len(biting),
            "misses": misses,
            "uncertified_fits": curves["risk"].isna().sum(),
            "early_slope": slope,
            "early_slope_lower": lower,
            "early_slope_upper": upper,
            "explicit_cover_over_printed": cover_share,
        },
    )


def best_dimensions(crossings: pd.DataFrame) -> pd.Series:
    """By margin, the largest d at which the bound wins at a realistic n; else 0."""
    wins = crossings["log10_better_from"] <= LOG10_REALISTIC_N
    winning = crossings["dimension"].where(wins, 0)
    return winning.groupby(crossings["margin"]).max()


def _margin_matters(crossings: pd.DataFrame) -> bool | None:
    """Above two dimensions, does each narrower margin move the crossing to a larger n?"""
    high = crossings[crossings["dimension"] > 2].sort_values("margin", ascending=False)
    growth = high.groupby("dimension")["log10_crossing"].pct_change().dropna()
    return bool((growth > 1e-9).all()) if len(growth) else None


@claim(
    "remark-margin-bounds",
    title="After Corollary 26: better than margin bounds only in few dimensions",
    location="Section 6, last paragraph",
    statement=r"Corollary 26 is of order $\gamma^{-d}/n$, and the margin bounds of Shawe-Taylor et "
    r"al. are of order $\gamma^{-2}(\log n)^2/n$. The paper supposes that its own estimate is the "
    "better one at realistic sample sizes only for small $d$. In words: it wins in the end, "
    "having no logarithm, but in many dimensions the end is out of reach.",
    evidence="illustration",
    control=r"With $\gamma^{-2}$ in place of $\gamma^{-d}$, the crossing must be found not to "
    "depend on the margin.",
    needs=[bound_crossings],
)
def against_margin_bounds(crossings: pd.DataFrame) -> Finding:
    corollary, order, control = (
        crossings[crossings["form"] == form] for form in ("corollary", "order", "control")
    )
    best = best_dimensions(corollary)
    only_small = best.min() >= 1 and best.max() < crossings["dimension"].max()
    return Finding(
        holds=all_of(only_small or None, _margin_matters(corollary), _margin_matters(order)),
        control_rejected=_margin_matters(control) is False,
        conclusion="Against a later margin bound, Corollary 26 wins only in few dimensions.",
        summary=f"With up to {number(10.0**LOG10_REALISTIC_N)} points, in the cases tried, the "
        "corollary is "
        + (f"never better above $d$ = {number(best.max())}." if best.max() else "never better."),
        detail=f"The dimensions tried were {listed(sorted(set(crossings['dimension'])))}.",
        power="The remark names no dimension, so it would pass too "
        f"if the corollary won in every dimension below {number(crossings['dimension'].max())}.",
        values={
            "least_best_dimension": best.min(),
            "greatest_best_dimension": best.max(),
            "largest_dimension_tried": crossings["dimension"].max(),
        },
    )
