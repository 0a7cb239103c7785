"""Consistency for any noise, on schedules that do not depend on the dimension."""

from dataclasses import replace

import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.outcomes import every
from svm_consistency.checks.wording import counted, number, or_less, out_of, sentences
from svm_consistency.paper.later.experiments.schedules import schedule_map
from svm_consistency.paper.noise.claims import gains


@claim(
    "later-universal-consistency",
    title="Both machines are consistent for every distribution, in every dimension",
    location="Sections 1 and 7 raise the question",
    statement=r"""
Let $k$ be universal. If $c_n \to 0$ and $nc_n \to \infty$, both soft machines are consistent for
every distribution. So $c_n = cn^{\beta-1}$ serves for all $0 < \beta < 1$. The paper's results for
the Gaussian need constant noise and $\beta < 1/d$.""",
    evidence="illustration",
    source="later",
    control=gains.STALLS,
    needs=[schedule_map],
)
def universal_consistency(fits: pd.DataFrame) -> Finding:
    curves = gains.gains(fits)
    covered, beyond = curves[curves["beta"] < 1], curves[curves["beta"] >= 1]
    forbidden = covered[covered["beta"] * covered["dimension"] >= 1]
    values = {
        "curves_that_the_paper_forbids": len(forbidden),
        "largest_dimension": covered["dimension"].max(),
    }
    conclusion = "Learning goes on under noise and schedules that the paper does not cover."
    finding = gains.finding(covered, conclusion, values)
    return replace(
        finding,
        holds=finding.holds if every(forbidden["pulls_away"]) else None,
        detail=sentences(
            finding.detail,
            len(forbidden)
            and r"The schedule has $\beta \ge 1/d$, beyond the paper's results, on "
            f"{out_of(len(forbidden), len(covered), 'curve')}.",
            len(beyond)
            and r"With $\beta \ge 1$, where nothing is claimed, it pulls away on "
            f"{out_of(beyond['pulls_away'].sum(), len(beyond), 'curve')}.",
        ),
        headline=(
            r"**Later work removed the limits of constant noise and $\beta < 1/d$.** On one "
            "family of problems with noise of every level, in up to "
            rf"{counted(covered['dimension'].max(), 'dimension')} and with $\beta$ up to "
            f"{number(covered['beta'].max())}, the mean excess risk at $n$ = "
            f"{number(fits['n'].max())} is {or_less(covered['excess_risk'].max())}."
        ),
    )
