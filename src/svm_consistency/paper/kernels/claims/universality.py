"""Definition 4, and Proposition 8, which makes new universal kernels from old ones."""

import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.outcomes import all_above, all_of, at_most
from svm_consistency.checks.wording import (
    counted,
    kernel_in_words,
    lower_bound,
    number,
    or_less,
    out_of,
    sentences,
    upper_bound,
)
from svm_consistency.paper.kernels.claims.approach import APPROACH_TABLES, CLOSE, Approach
from svm_consistency.paper.kernels.claims.evidence import (
    ROUNDING,
    digits,
    identity,
    of_families,
    split,
)
from svm_consistency.paper.kernels.claims.series import is_as_printed
from svm_consistency.paper.kernels.experiments.cases import TAYLOR, UNIVERSAL
from svm_consistency.paper.kernels.experiments.geometry import feature_geometry
from svm_consistency.paper.kernels.experiments.printed import printed_formulas

# The stall and the best polynomial come from different programs on different grids.
SAME_STALL = 0.03


@claim(
    "def4-universality",
    title="Definition 4: universal kernels",
    location="Section 3",
    statement=r"""
A continuous kernel on a compact metric space $X$ is *universal* if for each $f \in C(X)$ and
$\varepsilon > 0$ some $g = \langle w, \Phi(\cdot) \rangle$ has $\|f - g\|_\infty \le \varepsilon$.
The paper's five kernels are universal, and a universal kernel stays so after a continuous,
injective change of variable. Any continuous shape can be drawn, if $\|w\|$ may be large enough.""",
    evidence="illustration",
    control=(
        "A polynomial kernel must stall at the error of the best polynomial of its degree, and a "
        "change of variable that sends $x$ and $-x$ to one point must stall too. In the plane, "
        "the polynomial kernels must miss a target, and so must two kernels that are universal "
        "on both axes."
    ),
    needs=[printed_formulas, *APPROACH_TABLES],
)
def universality(printed: pd.DataFrame, curves: pd.DataFrame, *fits: pd.DataFrame) -> Finding:
    approaches = Approach.read(curves, *fits)
    universal, polynomial = approaches.of(UNIVERSAL), approaches.of(["Polynomial"])
    changed, folded = (approaches.of(UNIVERSAL, name) for name in ("injective", "folded"))
    stalled = polynomial.best[polynomial.best["limit"] == "stalled"]
    mismatch = (stalled["lower"] / stalled["series_error"] - 1).abs()
    blind = approaches.of(["Polynomial", "control"]).best.query("dimension == 2")
    blind_errors = blind.groupby("case")["error"].max()
    rows = universal.best
    by_series = (rows["gram_error"] > rows["mark"]) & (rows["error"] <= rows["mark"])
    headline, prices = _price_of_the_kink(curves)
    return Finding(
        holds=all_of(is_as_printed(printed), universal.succeeds, changed.succeeds),
        control_rejected=polynomial.stalls
        and folded.stalls
        and bool(at_most(mismatch, SAME_STALL))
        and all_above(blind_errors, CLOSE[2]),
        conclusion="Each universal kernel tried passes on every target; a polynomial one stalls.",
        summary=universal.sentence,
        detail=sentences(
            "The pass mark is met for "
            f"{out_of((rows['error'] <= rows['mark']).sum(), len(rows), 'pair')} of a kernel and a "
            "target.",
            by_series.any()
            and f"For {counted(by_series.sum(), 'pair')}, that takes the explicit feature map.",
            "After an injective change of variable, a weak Fourier kernel errs by "
            f"{or_less(changed.worst_error())} on each target on the line.",
        ),
        power=universal.power,
        headline=headline,
        values={
            **universal.values,
            "worst_error_from_gram_matrix": rows.loc[rows["dimension"] == 1, "gram_error"].max(),
            "worst_error_after_change_of_variable": changed.worst_error(),
            "polynomial_floor": polynomial.floor,
            "stall_against_best_polynomial": mismatch.max(),
            "folded_floor": folded.floor,
            "least_control_error_in_plane": blind_errors.min(),
            **prices,
        },
    )


def _price_of_the_kink(curves: pd.DataFrame) -> tuple[str, dict[str, float]]:
    """The largest norm that is proven too small for one kernel, and one that serves another."""
    rows = of_families(curves.query("variant == 'plain' and target == 'kinked'"), UNIVERSAL)
    costly = rows[rows["lower"] > CLOSE[1]].nlargest(1, "radius")
    cheap = rows[rows["error"] <= CLOSE[1]].nsmallest(1, "norm")
    too_small, enough = costly["radius"].max(), cheap["norm"].max()
    values = {"kink_norm_proven_too_small": too_small, "kink_norm_enough": enough}
    if not too_small > enough:
        return "", values
    cheap_kernel, costly_kernel = (
        kernel_in_words(each["case"].item(), is_exact=True) for each in (cheap, costly)
    )
    return (
        f"**Universal does not mean cheap.** To come within {number(CLOSE[1])} of a kink on an "
        f"interval, {cheap_kernel} needs a norm of at most {upper_bound(enough)}, while "
        f"{costly_kernel} is proven to need more than {lower_bound(too_small)}."
    ), values


@claim(
    "prop8-normalised",
    title="Proposition 8: normalising keeps universality",
    location="Section 3",
    statement=r"""
If $k$ is universal, so is $$k^*(x,y) = \frac{k(x,y)}{\sqrt{k(x,x)\,k(y,y)}}.$$ Pushing each
$\Phi(x)$ onto the unit sphere loses nothing. The exponential kernel becomes the Gaussian with
$\sigma = 1/\sqrt{2}$.""",
    evidence="illustration",
    control="Normalising gains nothing either: a normalised polynomial kernel must still stall.",
    needs=[feature_geometry, *APPROACH_TABLES],
)
def normalised(geometry: pd.DataFrame, *tables: pd.DataFrame) -> Finding:
    approaches = Approach.read(*tables)
    taylor, polynomial = (approaches.of(names, "normalised") for names in (TAYLOR, ["Polynomial"]))
    errors = split(geometry, "normalised")[0]["identity_error"]
    return Finding(
        holds=all_of(
            identity(errors, ROUNDING, "the normalised exponential kernel is a Gaussian"),
            taylor.succeeds,
        ),
        control_rejected=polynomial.stalls,
        conclusion="The kernels that were normalised still pass on every target.",
        summary=taylor.sentence,
        detail=f"The normalised exponential kernel equals that Gaussian to {digits(errors.max())}.",
        power=(
            f"A normalised kernel whose errors stop falling just below {number(CLOSE[1])} would "
            "pass as universal."
        ),
        values={
            "identity_error": errors.max(),
            "worst_error": taylor.worst_error(),
            "polynomial_floor": polynomial.floor,
            "pass_mark": CLOSE[1],
        },
    )
