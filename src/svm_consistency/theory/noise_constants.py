"""The constants that the proofs of Theorems 12 and 21 construct, and what follows from them."""

import math
from dataclasses import dataclass

import numpy as np

from svm_consistency.distributions import BoxMixture
from svm_consistency.kernels import FourierKernel, Gaussian, Kernel
from svm_consistency.theory import bounds
from svm_consistency.theory.covers import covering_number
from svm_consistency.theory.programs import InfeasibleError, minimise
from svm_consistency.theory.spectra import resolved_eigenpairs

BOUNDS = {"TwoNormSVM": bounds.theorem12_bound, "OneNormSVM": bounds.theorem21_bound}

FIT_POINTS, CHECK_POINTS = 120, 2000  # on each interval
BAND_RESERVE = 0.025  # the share of a band kept free at each end, as f swings between fit points


@dataclass(frozen=True)
class ProofConstants:
    """For c >= `c_star`, the excess risk is at most `excess_risk`, unless `bound(c)` fails."""

    kernel: Kernel
    distribution: BoxMixture
    machine: str
    excess_risk: float
    delta_star: float
    norm: float  # of w*
    c_star: float

    def covering_number(self, c: float) -> int:
        """N(δ*/√c) of the support, which is taken as the space X."""
        support = self.distribution.lower, self.distribution.upper
        return covering_number(self.kernel, *support, self.delta_star / math.sqrt(c))

    def bound(self, c: float) -> bounds.Bound:
        return BOUNDS[self.machine](self.covering_number(c), self.delta_star)


def noise_limits(distribution: BoxMixture) -> tuple[float, float]:
    """q* and p*, over the noisy part X⁺. The paper sets both to 1/4 if there is none."""
    return distribution.noise_range if distribution.noisy_mass else (0.25, 0.25)


def proof_constants(
    kernel: Kernel, distribution: BoxMixture, epsilon: float, machine: str
) -> ProofConstants:
    """δ*, w* and c* as in Theorem 12's proof. Theorem 21 names only its w*, and borrows the rest.

    Raises a ValueError if float64 holds no w*, as when the classes touch.
    """
    if machine not in BOUNDS:
        raise ValueError(f"machine must be one of {', '.join(BOUNDS)}, not {machine!r}")
    if not isinstance(distribution, BoxMixture):
        raise ValueError("the proof's constants are constructed for mixtures of boxes only")
    q_star, p_star = noise_limits(distribution)
    delta = bounds.theorem12_delta_star(p_star, q_star, epsilon)

    levels = w_star_levels(distribution, delta, machine)
    norm = least_norm_in_band(kernel, distribution, levels, delta / 2)
    return ProofConstants(
        kernel,
        distribution,
        machine,
        bounds.theorem12_excess_risk(p_star, q_star, epsilon, min(distribution.noisy_mass, 1)),
        delta,
        norm,
        bounds.theorem12_c_star(norm, q_star, epsilon),
    )


def w_star_levels(distribution: BoxMixture, delta: float, machine: str) -> np.ndarray:
    """On each box, w* stays within δ/2 of this value."""
    eta, p_star = distribution.eta, noise_limits(distribution)[1]
    shrunk = (eta > 0) & (eta < 1) & (machine == "TwoNormSVM")
    heights = np.where(shrunk, 1 - 2 * p_star - delta / 2, 1 + delta / 2)
    return np.sign(eta - 0.5) * heights


def least_norm_in_band(
    kernel: Kernel, boxes: BoxMixture, levels: np.ndarray, tolerance: float
) -> float:
    """The norm of a function that stays within `tolerance` of `levels[i]` on box i.

    On atoms and intervals it is the least such norm, but for BAND_RESERVE. In more dimensions the
    function is the product of the least-norm factors along the axes, so the kernel must be a
    product too, and the boxes may differ along the first axis only.
    """
    lower, upper = boxes.lower, boxes.upper
    if boxes.dimension == 1 or boxes.is_atomic:
        return _least_norm(kernel, lower, upper, levels, tolerance)
    side_by_side = (lower[:, 1:] == lower[0, 1:]).all() and (upper[:, 1:] == upper[0, 1:]).all()
    if not (side_by_side and isinstance(kernel, Gaussian | FourierKernel)):
        raise ValueError(
            "in more than one dimension, w* needs a Gaussian or Fourier kernel "
            "and boxes that differ along the first axis only"
        )
    height = np.abs(levels).max()
    share = (1 + tolerance / height) ** (1 / boxes.dimension) - 1  # of relative error, a factor
    norm = _least_norm(kernel, lower[:, :1], upper[:, :1], levels, share * height)
    for axis in range(1, boxes.dimension):
        norm *= _least_norm(kernel, lower[:1, [axis]], upper[:1, [axis]], np.ones(1), share)
    return norm


def _least_norm(
    kernel: Kernel, lower: np.ndarray, upper: np.ndarray, levels: np.ndarray, tolerance: float
) -> float:
    def spread(count: int) -> tuple[np.ndarray, np.ndarray]:
        """Chebyshev points, since the error swings fastest near the ends of an interval."""
        count = count if (upper > lower).any() else 1
        fractions = (1 - np.cos(np.linspace(0, np.pi, count)))[:, None] / 2
        points = lower[:, None] + fractions * (upper - lower)[:, None]
        return points.reshape(-1, lower.shape[1]), np.repeat(levels, count)

    refusal = ValueError(
        f"float64 holds no function of {kernel!r} within {tolerance:.2g} of the classes' levels; "
        "widen the gap between the classes, narrow the kernel or raise epsilon"
    )
    centres, wanted = spread(FIT_POINTS)
    values, vectors = resolved_eigenpairs(kernel(centres, centres))
    # The unknowns are the departures from the least-squares fit, in units of the tolerance.
    nearest = vectors.T @ wanted
    residual = (wanted - vectors @ nearest) / tolerance
    scale = tolerance * np.linalg.norm(nearest / np.sqrt(values)) ** 2
    if not scale > 0:
        raise refusal
    room = np.concatenate([residual, -residual]) + 1 - 2 * BAND_RESERVE
    try:
        departure = minimise(
            np.diag(tolerance**2 / values / scale),
            tolerance * nearest / values / scale,
            at_most=(np.vstack([vectors, -vectors]), room),
        ).x
    except InfeasibleError, ArithmeticError:
        raise refusal from None
    fitted = nearest + tolerance * departure

    points, wanted = spread(CHECK_POINTS)
    if np.abs(kernel(points, centres) @ (vectors @ (fitted / values)) - wanted).max() > tolerance:
        raise refusal
    return float(np.linalg.norm(fitted / np.sqrt(values)))
