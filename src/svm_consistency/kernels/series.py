"""Kernels from a user's Taylor or Fourier coefficients, as in Corollaries 10 and 11."""

import math
from functools import cache
from typing import NamedTuple

import mpmath
import numpy as np
import scipy
from numpy.typing import ArrayLike

from svm_consistency.kernels.base import Kernel, as_points
from svm_consistency.kernels.fourier import TWO_PI, FourierKernel
from svm_consistency.kernels.sequences import (
    CHECKED,
    Coefficients,
    Definition,
    read_coefficients,
    refuse_negative,
)
from svm_consistency.kernels.taylor import TaylorKernel

NEGLIGIBLE = 2.0**-56  # a share of a sum that float64 does not see
LARGEST_VALUE = 1e100
FOURIER_TERMS = 2**18
MOST_TRUNCATION = 0.01


class _Series(Kernel):
    """Holds the definition. What derives from it is cached outside, so `set_params` is safe."""

    def __init__(self, sequence: Definition) -> None:
        self.sequence = sequence
        self.check_parameters()

    @property
    def terms(self) -> Coefficients:
        return read_coefficients(self.sequence)

    def coefficients(self, count: int) -> np.ndarray:
        return self.terms.first(count)

    def __getstate__(self) -> dict[str, object]:
        """A kernel from a pickle of version 0.1.0 holds `_terms`, whose class is not public."""
        return {name: value for name, value in vars(self).items() if name != "_terms"}


class _PowerSeries(NamedTuple):
    unit: float  # the series is one in t / unit, so that its coefficients fit float64
    scaled: np.ndarray
    radius: float


class TaylorSeries(_Series, TaylorKernel):
    """k(x, y) = Σ aₙ⟨x, y⟩ⁿ, on the ball where 512 terms give the sum to rounding level.

    `sequence` is a list, a formula in n, or a list that ends with a formula for the other n.
    """

    def check_parameters(self) -> None:
        _power_series(self.terms)

    @property
    def radius(self) -> float:
        return _power_series(self.terms).radius

    def check_domain(self, X: ArrayLike) -> None:
        outside = np.linalg.norm(as_points(X), axis=1) > self.radius
        self._refuse_rows(outside, f"its series can be summed for ‖x‖ ≤ {self.radius:.3g}")

    def profile(self, t: np.ndarray) -> np.ndarray:
        unit, scaled, _ = _power_series(self.terms)
        return _horner(scaled, t / unit)

    def rounding(self, X: np.ndarray) -> np.ndarray:
        # The n-th term passes through 2n operations, and takes the error of t n times.
        unit, scaled, _ = _power_series(self.terms)
        errors = 4 + (3 + X.shape[1]) * np.arange(len(scaled))
        return _horner(scaled * errors, np.sum(X * X, axis=1) / unit)


def _horner(coefficients: np.ndarray, t: np.ndarray) -> np.ndarray:
    """The sum, without the last terms where they are negligible at every t."""
    count = len(coefficients)
    if (largest := np.abs(t).max(initial=0)) <= 1:
        tails = np.cumsum((coefficients * largest ** np.arange(count))[::-1])
        count = int(np.count_nonzero(tails > NEGLIGIBLE * tails[-1]))
    total = np.zeros(t.shape)
    for coefficient in coefficients[:count][::-1]:
        total *= t
        total += coefficient
    return total


@cache
def _power_series(terms: Coefficients) -> _PowerSeries:
    logs = np.array([mpmath.log(value) for value in terms.exact], dtype=float)
    n = np.arange(len(logs))
    if terms.formula:
        _refuse_factorial_growth(logs)
    last_terms = n >= (CHECKED * 7 // 8 if terms.formula else len(logs))

    def can_be_summed(log_t: float) -> bool:
        sizes = logs + n * log_t
        total, tail = (np.logaddexp.reduce(part) for part in (sizes, sizes[last_terms]))
        return total < math.log(LARGEST_VALUE) and tail - total < math.log(NEGLIGIBLE)

    inside, outside = -100.0, 100.0
    if not can_be_summed(inside):
        raise ValueError(f"the sum of the series exceeds {LARGEST_VALUE:g}; scale it down")
    for _ in range(20):
        middle = (inside + outside) / 2
        inside, outside = (middle, outside) if can_be_summed(middle) else (inside, middle)
    unit = 2.0 ** math.ceil(inside / math.log(2))  # a power of two scales without rounding
    scaled = [value * mpmath.mpf(unit) ** power for power, value in enumerate(terms.exact)]
    return _PowerSeries(unit, np.array(scaled, dtype=float), math.exp(inside / 2))


def _refuse_factorial_growth(logs: np.ndarray) -> None:
    """In a series that converges somewhere, log aₙ cannot keep bending upwards."""
    quarter, half, whole = (logs[n - 16 : n].max() for n in (CHECKED // 4, CHECKED // 2, CHECKED))
    if np.isfinite([quarter, half, whole]).all():
        early, late = (half - quarter) / (CHECKED // 4), (whole - half) / (CHECKED // 2)
        if late - early > 0.1:
            raise ValueError(
                "the coefficients outgrow every geometric sequence, so the series converges "
                "nowhere but at 0. Make them fall faster"
            )


class _CosineSeries(NamedTuple):
    pieces: np.ndarray  # the cubic's four coefficients on each equal piece of [0, π]
    truncation: float


class FourierSeries(_Series, FourierKernel):
    """k(x, y) = ∏ f(|xᵢ − yᵢ|) with f(t) = Σ aₙ cos(nt), for a `sequence` as in `TaylorSeries`.

    f is summed once on a grid, to at most 262,144 terms, and read from the periodic cubic spline.
    That spline's own Fourier coefficients are not negative, so it is a kernel too.
    """

    def check_parameters(self) -> None:
        _cosine_series(self.terms)

    @property
    def truncation(self) -> float:
        """An estimate of the share of f(0) in the terms that are left out."""
        return _cosine_series(self.terms).truncation

    def profile(self, t: np.ndarray) -> np.ndarray:
        pieces = _cosine_series(self.terms).pieces
        count = pieces.shape[1]
        place = np.minimum(t, TWO_PI - t) * (count / np.pi)
        index = np.minimum(place.astype(np.intp), count - 1)
        place -= index
        total = pieces[0].take(index)
        for row in pieces[1:]:
            total *= place
            total += row.take(index)
        return total


@cache
def _cosine_series(terms: Coefficients) -> _CosineSeries:
    a, truncation = terms.first(CHECKED), 0.0
    if terms.formula and not a[CHECKED // 2 :].sum() < NEGLIGIBLE * a.sum():
        a = terms.first(FOURIER_TERMS)
        truncation = _left_out(a)
    if not a.sum() < LARGEST_VALUE:
        raise ValueError(f"the sum of the series exceeds {LARGEST_VALUE:g}; scale it down")
    # A cubic spline with step h errs by about h⁴ max|f⁗| / 384.
    curvature = a @ np.arange(len(a), dtype=float) ** 4 / a.sum()
    wanted = np.pi * (curvature / 384 / NEGLIGIBLE) ** 0.25
    count = 2 ** math.ceil(math.log2(np.clip(wanted, len(a), FOURIER_TERMS)))
    values = np.fft.rfft(a, 2 * count).real
    spline = scipy.interpolate.CubicSpline(np.arange(count + 1), values, bc_type="clamped")
    return _CosineSeries(spline.c, truncation)


def _left_out(a: np.ndarray) -> float:
    """The tail's share, if each further doubling of n adds the same fraction of the last one's."""
    if not np.isfinite(a).all():
        raise ValueError(
            f"the formula overflows at n = {np.isfinite(a).argmin()}, where the series has not "
            "converged. Make the coefficients fall faster, or simplify the formula"
        )
    refuse_negative(np.where(np.abs(a) > NEGLIGIBLE * a.sum(), a, 0))
    earlier, last = a[len(a) // 4 : len(a) // 2].sum(), a[len(a) // 2 :].sum()
    if last < NEGLIGIBLE * a.sum():
        return 0.0
    share = last**2 / (earlier - last) / a.sum() if last < earlier else math.inf
    if share > MOST_TRUNCATION:
        raise ValueError(
            f"the series diverges, or converges too slowly: over {MOST_TRUNCATION:.0%} of its sum "
            f"lies past n = {len(a):,}. Make the coefficients fall at least like 1 / n^1.5"
        )
    return float(share)
