"""First measurements of a kernel about which nothing is known, at scales taken from itself."""

from collections.abc import Iterator

import numpy as np

from svm_consistency.kernels import Gaussian, InverseMultiquadric, Kernel, Matern
from svm_consistency.kernels.criteria import Universality, universality
from svm_consistency.theory.boxes import MAX_DIMENSION
from svm_consistency.theory.covers import covering_exponent
from svm_consistency.theory.degeneracy import evidence_against, telling_axes
from svm_consistency.theory.resolution import resolution
from svm_consistency.theory.spectra import Definiteness, definiteness

_SET_SIZES = (1, 2, 3, 4, 8, 32, 128)
_SHRINKAGES = (1, 1, 1, 0.3, 0.1, 0.03, 0.01)
_STEPS = (3e-4, 1e-4)  # short, yet long enough for a d_k that is found by subtraction


def gram_tests(
    kernel: Kernel, pool: np.ndarray, rng: np.random.Generator
) -> Iterator[tuple[np.ndarray, Definiteness]]:
    """Sets of points from the pool and their Gram matrices' definiteness, the small sets first.

    Most sets are drawn towards one of their points, since a narrow function fails only up close.
    """
    for size in _SET_SIZES:
        for shrinkage in _SHRINKAGES:
            points = pool[rng.integers(len(pool), size=size)]
            points = points[0] + shrinkage * (points - points[0])
            yield points, definiteness(kernel(points, points))


def refuse_indefinite(kernel: Kernel, pool: np.ndarray, rng: np.random.Generator) -> None:
    """Raise a ValueError with the smallest set of points found that disproves the kernel."""
    for points, found in gram_tests(kernel, pool, rng):
        if not found.is_symmetric:
            K = kernel(points, points)
            i, j = np.unravel_index(np.abs(K - K.T).argmax(), K.shape)
            raise ValueError(
                f"this function is not symmetric, so it is not a kernel: k(x, y) = {K[i, j]:.17g} "
                f"but k(y, x) = {K[j, i]:.17g} for x = {_short(points[i])}, y = {_short(points[j])}"
            )
        if not found.is_psd:
            where = (
                f"the points {_short(points)} and the weights c = {_short(found.witness)}"
                if points.size <= 8
                else f"{len(points)} random points and an eigenvector c of their Gram matrix"
            )
            raise ValueError(
                f"this function is indefinite, so it is not a kernel: {where} give "
                f"Σ cᵢcⱼ k(xᵢ, xⱼ) = {found.form:.3g} < 0 (the least eigenvalue at a unit diagonal "
                f"is {found.smallest:.3g}). Change the function, or the set on which it is used"
            )


def universality_on(kernel: Kernel, lower: np.ndarray, upper: np.ndarray) -> Universality:
    """What the kernel's form proves, or else what its values on the box speak against."""
    known = universality(kernel)
    if known.status != "unknown":
        return known
    if evidence := evidence_against(kernel, lower, upper):
        reason = f"Not universal, as far as float64 can tell: {evidence}."
        return Universality("not universal", reason)
    return Universality("unknown", f"{known.reason} A search found no evidence against it.")


def local_radii(kernel: Kernel, lower: np.ndarray, upper: np.ndarray) -> list[float]:
    """The d_k of some short steps in a box, the longest first."""
    start = lower + 0.7 * (upper - lower)
    radii = kernel.distance([start], start + np.outer(_STEPS, upper - lower))[0]
    if radii.min() < (least := resolution(kernel, lower, upper)):
        # These are noise. Any radii below the resolution give the law that holds just above it.
        return [least / 100, least / 1000]
    return radii.tolist()


def box_exponent(kernel: Kernel, lower: np.ndarray, upper: np.ndarray) -> float | None:
    """The covering exponent of one box to two decimals, or None if it cannot be measured."""
    if np.array_equal(lower, upper):
        return 0.0
    if len(lower) > MAX_DIMENSION:
        # At short range their d_k goes like the Euclidean distance, or like its power ν < 1.
        power = min(kernel.nu, 1) if isinstance(kernel, Matern) else 1
        is_known = isinstance(kernel, Gaussian | Matern | InverseMultiquadric)
        return float(np.count_nonzero(upper - lower) / power) if is_known else None
    if universality(kernel).status != "universal":
        # Steps in a direction that the kernel ignores need no further balls, so cover a slice.
        is_telling = np.isin(np.arange(len(lower)), telling_axes(kernel, lower, upper))
        inside = lower + 0.7 * (upper - lower)
        lower, upper = np.where(is_telling, lower, inside), np.where(is_telling, upper, inside)
    try:
        exponent = covering_exponent(kernel, [lower], [upper], local_radii(kernel, lower, upper))
    except ValueError:  # d_k vanishes, jumps, or is lost in rounding
        return None
    return round(exponent, 2)


def spread(kernel: Kernel, points: np.ndarray) -> float:
    """The variance of the points' feature vectors: the scale to which c is inverse."""
    return float(np.mean(kernel.distance(points, points) ** 2) / 2)


def _short(array: np.ndarray) -> str:
    return str(np.vectorize(lambda value: float(f"{value:.4g}"))(array).tolist())
