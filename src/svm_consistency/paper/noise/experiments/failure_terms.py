"""The failure term 3M exp(-2(δ/M)²n): against exact tails, and along the proof of Theorem 15."""

import math
from itertools import product
from typing import Annotated

import mpmath
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import Count, Natural, NonEmpty, Number, Positive
from svm_consistency.checks.streams import stream
from svm_consistency.kernels import Gaussian, WeakFourier
from svm_consistency.paper.noise.experiments.cases import (
    BOUNDED_NOISE,
    MOST_COUNTS,
    SOLID,
    AtomCase,
    Boxes,
    Case,
)
from svm_consistency.paper.noise.experiments.cross_checks import (
    checked_bound,
    require_printed_formula,
    require_true_cover,
)
from svm_consistency.theory import bounds
from svm_consistency.theory.covers import covering_exponent, covering_number
from svm_consistency.theory.noise_constants import BOUNDS, noise_limits
from svm_consistency.theory.representative import Representative

EXPONENT_RADII = (1e-10, 1e-20)
# d_k grows like the distance for the first, and like its root for the second.
EXPONENT_PER_DIMENSION = {Gaussian: 1, WeakFourier: 2}
EXPONENT_TOLERANCE = 0.01


class SolidCase(Case):
    problem: Annotated[Boxes, BOUNDED_NOISE, SOLID]


@experiment()
def representative_samples(
    *, cases: NonEmpty[AtomCase], exponents: NonEmpty[Positive], draws: Count, seed: Natural
) -> Rows:
    """Lemma 14 on atoms, at the n where (δ/M)²n is each of `exponents`.

    A sample fails if one of its counts falls short. The likeliest such event and the sum over all
    of them enclose the chance of that.
    """
    for case in cases:
        proof = case.constants("TwoNormSVM")
        delta, M = proof.delta_star, proof.covering_number(proof.c_star)
        bound, region = checked_bound(proof, proof.c_star), Representative(case.boxes, delta / M)
        for exponent in exponents:
            n = min(math.ceil(exponent * (M / delta) ** 2), MOST_COUNTS)
            tails = region.shortfall_chances(n)
            samples = case.draw(n, draws, stream(seed, case.problem.name, n))
            yield case.columns() | {
                "delta": delta,
                "covering_number": M,
                "n": n,
                "exponent": (delta / M) ** 2 * n,
                "failure_term": math.exp(bound.log_failure(n)),
                "exact_lower": tails.max(),
                "exact_upper": min(tails.sum(), 1),
                "draws": draws,
                "failures": (~region.contains(samples)).sum(),
            }


@experiment(seconds=5)
def rate_terms(
    *,
    cases: NonEmpty[SolidCase],
    shares: NonEmpty[Annotated[Number, Field(gt=0, le=1.9)]],
    sizes: NonEmpty[Annotated[Number, Field(ge=1, le=1e300)]],
) -> Rows:
    """The failure term under c_n = n^(β-1), where β is each of `shares` times 1/α.

    δ_n is the proof's n^-γ, but at most δ*. For β > 1/α that leaves δ*, the best δ there is.
    """
    for case in cases:
        support = case.boxes.lower, case.boxes.upper
        alpha = covering_exponent(case.kernel, *support, EXPONENT_RADII)
        if known := EXPONENT_PER_DIMENSION.get(type(case.kernel)):
            require(
                math.isclose(alpha, known * case.boxes.dimension, rel_tol=EXPONENT_TOLERANCE),
                "the covering exponent is d for the Gaussian, and 2d for the weak Fourier kernel",
            )
        q_star, p_star = noise_limits(case.boxes)
        delta_star = bounds.theorem12_delta_star(p_star, q_star, case.epsilon)
        for share, n in product(shares, sizes):
            beta, gamma = share / alpha, (1 - share) / (4 * (1 + alpha))
            delta = min(delta_star, n**-gamma)
            radius = delta * n ** (-beta / 2)
            N = covering_number(case.kernel, *support, radius)
            require_true_cover(case.kernel, case.boxes, radius, N)
            for machine in BOUNDS:
                bound = BOUNDS[machine](N, delta)
                require_printed_formula(bound, machine, N, delta)
                yield case.columns() | {
                    "machine": machine,
                    "alpha": alpha,
                    "beta": beta,
                    "share": share,
                    "n": n,
                    "delta": delta,
                    "delta_is_capped": delta == delta_star,
                    "log10_covering_number": math.log10(N),
                    "log10_exponent": float(mpmath.log10(bound.rate * n)),
                    "log_failure_term": bound.log_failure(n),
                    # The proof claims O(exp(-n^(2(1+α)γ))) for M exp(-(δ/M)²n).
                    "log10_printed_exponent": 2 * (1 + alpha) * gamma * math.log10(n),
                }
