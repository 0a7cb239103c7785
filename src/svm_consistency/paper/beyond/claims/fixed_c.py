"""The conjecture that a fixed c suits only problems with a margin."""

import numpy as np
import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.checks.experiment import Curves
from svm_consistency.checks.identities import require
from svm_consistency.checks.outcomes import every
from svm_consistency.checks.wording import (
    kernel_in_words,
    listed,
    lower_bound,
    number,
    out_of,
    sentences,
    span,
)
from svm_consistency.paper.beyond.experiments.fixed_c import fixed_c_atoms
from svm_consistency.paper.noise.claims.gains import audit_values
from svm_consistency.paper.noise.claims.learning import (
    LEARNT_SHARE,
    SERIES,
    fitted_slope,
    summarise,
)
from svm_consistency.paper.noise.experiments.audit import fit_audit

FIXED_CURVES = Curves("fixed-c-*")
MAP_CURVES = Curves("noise-map-*")

LIMIT_TOLERANCE = 0.01  # of f from 2η - 1, at the largest n
GAP_RESERVE = 1e-4


@claim(
    "conj-fixed-c",
    title="The conjecture that a fixed c needs a large margin",
    location="Section 4, after Theorem 18",
    statement=(
        r"After Theorem 18 the paper conjectures that distributions with a large margin are the "
        r"only ones for which a fixed $c_n = c$ suits the 2-norm machine. In words: under noise, "
        r"a $c$ that does not shrink with $n$ is expected to be a poor choice, as it may overfit."
    ),
    evidence="exact",
    control=(
        "The rule that finds a fixed $c$ learning must find the hard margin stuck, "
        "with the weak Fourier kernel under noise."
    ),
    needs=[fixed_c_atoms, FIXED_CURVES, MAP_CURVES, fit_audit],
)
def fixed_c(
    atoms: pd.DataFrame, fits: pd.DataFrame, schedules: pd.DataFrame, audit: pd.DataFrame
) -> Finding:
    on_atoms = summarise(atoms.assign(machine="TwoNormSVM", beta=1.0, c_n=atoms["c"]))
    last = atoms[atoms["n"] == atoms["n"].max()]
    distance, proved_from = last["distance_to_limit"].max(skipna=False), last["proved_from_cost"]
    # Where labels are noisy, no function separates the samples: there is no margin.
    is_proved = (atoms["bayes_risk"] > 0).all() and proved_from.notna().all()
    is_seen = every(on_atoms["learns"]) and distance <= LIMIT_TOLERANCE

    fits = without_margin(fits)
    curves, hard = summarise(fits), summarise(schedules[schedules["machine"] == "MaxMarginSVM"])
    learning, stuck = curves[curves["learns"]], curves[curves["stuck"]]
    on_atoms_words = f"on {span(atoms['atom_count'])} noisy atoms"
    return Finding(
        holds=False if is_proved and is_seen else None,
        control_rejected=every(hard["stuck"]),
        conclusion=(
            f"The conjecture fails {on_atoms_words}: they have no margin, yet every fixed $c$ "
            "learns them."
        ),
        summary=(
            "On continuous problems, where the run is evidence only, a fixed $c$ is seen to learn "
            f"on {out_of(len(learning), len(curves), 'curve')}."
        ),
        detail=sentences(
            f"On the atoms, once $nc$ exceeds {number(proved_from.max())}, the fit is the Bayes "
            f"rule except with a probability of at most {number(atoms['atom_count'].max())} "
            f"exp(−{lower_bound(last['proved_rate'].min())} n)."
            if is_proved
            else "The run has no certified counterexample.",
            len(curves) and f"The continuous curves end at $n$ = {span(curves['n'])}.",
            _where("A fixed $c$ learns, against the conjecture,", learning),
            _where("It is still stuck at the last $n$, as the conjecture would have it,", stuck),
            _where("The run cannot tell", curves[~curves["learns"] & ~curves["stuck"]]),
        ),
        headline=sentences(
            f"**The paper's conjecture fails {on_atoms_words}:** every fixed $c$ learns there, "
            "without a margin. On continuous problems, a fixed $c$ comes near the least possible "
            f"risk on {out_of(len(learning), len(curves), 'curve')}.",
            len(stuck) and f"It still overfits at $n$ = {span(stuck['n'])} {_settings(stuck)}.",
        ),
        power=(
            "The counterexample defeats the word “only” and no more: it proves nothing about "
            "distributions that have a density. A curve that learns differs from the "
            f"Bayes rule on less than {LEARNT_SHARE:.0%} of the mass, and a floor below its end "
            "would pass unseen."
        ),
        values={
            "atoms": atoms["atom_count"].max(),
            "atoms_proved_from_n_times_c": proved_from.max(),
            "atoms_proved_rate": last["proved_rate"].min(),
            "atoms_excess_risk": on_atoms["excess_risk"].max(),
            "atoms_distance_to_limit": distance,
            "curves": len(curves),
            "curves_that_learn": len(learning),
            "curves_that_are_stuck": len(stuck),
            "largest_final_share_that_learns": learning["share"].max(),
            "hard_margin_excess_risk": hard["excess_risk"].min(),
        }
        | erratum_e5(fits)
        | audit_values(audit),
    )


def without_margin(fits: pd.DataFrame) -> pd.DataFrame:
    """The fits of which the conjecture speaks."""
    return fits[(fits["machine"] == "TwoNormSVM") & (fits["beta"] == 1) & (fits["bayes_risk"] > 0)]


def _where(outcome: str, curves: pd.DataFrame) -> str:
    return f"{outcome} {_settings(curves)}." if len(curves) else ""


def _settings(curves: pd.DataFrame) -> str:
    """Kernels with their values of c. The dimensions that share those are named together."""
    named = curves.assign(kernel=curves["kernel"].map(kernel_in_words)).sort_values("c")
    costs = named.groupby(["kernel", "dimension"])["c"].agg(lambda c: listed(c.unique()))
    return "; ".join(
        f"with {kernel} in $d$ = {listed(group['dimension'])} at $c$ = {c}"
        for (kernel, c), group in costs.reset_index().groupby(["kernel", "c"], sort=False)
    )


def erratum_e5(fits: pd.DataFrame) -> dict[str, float]:
    """‖w‖ is the Lipschitz constant for d_k. The paper lets it grow like n; √(cn) bounds it."""
    fits = fits.dropna(subset="norm")
    slopes = [fitted_slope(curve, "norm")[0] for _, curve in fits.groupby(SERIES)]
    shares = fits["norm"] / np.sqrt(fits["c_n"] * fits["n"])
    require(shares <= 1 + GAP_RESERVE, "‖w‖² is at most cn, the objective of f = 0")
    return {
        "e5_fits": len(fits),
        "e5_largest_norm_over_sqrt_cn": shares.max(),
        "e5_largest_growth_exponent": max(slopes, default=np.nan),
    }
