"""Second computations of the constants, since Theorem 12 is too loose to notice a wrong one."""

import math

import mpmath
import numpy as np

from svm_consistency.checks.identities import require
from svm_consistency.distributions import BoxMixture
from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.theory.bounds import Bound
from svm_consistency.theory.noise_constants import ProofConstants, noise_limits

CELLS_PER_BALL = {"TwoNormSVM": 1, "OneNormSVM": 4}
COVER_RESERVE = 1.25  # a count may exceed that of the best cubic grid by this factor on each axis
ROUNDING = 1e-6


def checked_bound(proof: ProofConstants, c: float) -> Bound:
    """The theorem's bound at this c, once its covering number and its formula are confirmed."""
    count = proof.covering_number(c)
    require_true_cover(proof.kernel, proof.distribution, proof.delta_star / c**0.5, count)
    bound = proof.bound(c)
    require_printed_formula(bound, proof.machine, count, proof.delta_star)
    return bound


def require_printed_promise(proof: ProofConstants, epsilon: float) -> None:
    """On a few heavy atoms the excess risk is 0, which keeps any promise."""
    boxes = proof.distribution
    q, p = noise_limits(boxes)
    noisy_mass = boxes.mass @ ((boxes.eta > 0) & (boxes.eta < 1))
    require(
        math.isclose(proof.excess_risk, 4 * (p - q) / (1 - 2 * q) * noisy_mass + epsilon),
        "the promise is 4(p* − q*)/(1 − 2q*) P(X⁺) + ε",
    )


def require_true_cover(kernel: Kernel, boxes: BoxMixture, radius: float, count: int) -> None:
    """Where a closed form exists: on atoms that lie apart, and for the Gaussian's round balls."""
    sides = boxes.upper - boxes.lower
    if not sides.any():
        near = kernel.distance(boxes.lower, boxes.lower) <= 2 * radius
        if near.sum() == len(near):
            require(count == len(near), "atoms that lie apart need one ball each")
    elif isinstance(kernel, Gaussian) and radius < 1:
        d = boxes.dimension
        reach = mpmath.sqrt(-mpmath.log1p(-(mpmath.mpf(radius) ** 2) / 2)) / kernel.sigma
        ball = math.pi ** (d / 2) / math.gamma(d / 2 + 1) * reach**d
        require(
            count * ball >= (1 - ROUNDING) * np.prod(sides, axis=1).sum(),
            "the balls of a cover have at least the volume that they cover",
        )
        cube = 2 * reach / math.sqrt(d) / COVER_RESERVE
        grid = sum(math.prod(side / cube + 1 for side in row) for row in sides.tolist())
        require(count <= grid, "a cover needs no more balls than a grid of inscribed cubes")


def require_printed_formula(bound: Bound, machine: str, count: int, delta: float) -> None:
    M = mpmath.mpf(CELLS_PER_BALL[machine] * count)
    ratios = bound.log_factor / mpmath.log(3 * M), bound.rate / (2 * (delta / M) ** 2)
    require(
        [abs(ratio - 1) < ROUNDING for ratio in ratios], "the failure term is 3M exp(−2(δ/M)²n)"
    )
