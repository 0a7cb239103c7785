"""Examples 1 to 4: the paper's five universal kernels."""

import pandas as pd

from svm_consistency.checks.claim import Finding, claim
from svm_consistency.paper.kernels.claims.criteria import COSH_CONTROL
from svm_consistency.paper.kernels.claims.evidence import ROUNDING, false_kernel, identity, split
from svm_consistency.paper.kernels.claims.series import SERIES_TABLES, Series
from svm_consistency.paper.kernels.experiments.false_kernels import NEGATIVE_ALPHA, false_kernels
from svm_consistency.paper.kernels.experiments.geometry import feature_geometry

CONSTANT_CONTROL = "The series with the constant term 1 in place of ½ must miss the closed form."


@claim(
    "ex1-gaussian",
    title="Example 1: the Gaussian and exponential kernels",
    location="Section 3",
    statement=r"""
The kernels $\exp\langle x, y \rangle$ and $\exp(-\sigma^2 \|x - y\|^2)$ are universal on every
compact subset of $\mathbb{R}^d$. The first has $a_n = 1/n!$, and the second is the first, rescaled
and normalised:
$$e^{-\sigma^2 \|x - y\|^2} = e^{-\|\sigma x\|^2}\, e^{-\|\sigma y\|^2}\,
e^{\langle \sqrt{2} \sigma x, \sqrt{2} \sigma y \rangle}.$$""",
    evidence="illustration",
    control=COSH_CONTROL,
    needs=[feature_geometry, *SERIES_TABLES],
)
def gaussian(geometry: pd.DataFrame, *tables: pd.DataFrame) -> Finding:
    series = Series.read(tables, ("Gaussian", "Exponential"))
    cosh = series.approaches.of(["Cosh"])
    errors = split(geometry, "factorised")[0]["identity_error"]
    return series.finding(
        also=identity(errors, ROUNDING, "the Gaussian factors through the exponential kernel"),
        control_rejected=cosh.stalls,
        values={"factorisation_error": errors.max(), "cosh_floor": cosh.floor},
    )


@claim(
    "ex2-vovk",
    title="Example 2: Vovk's infinite polynomial",
    location="Section 3",
    statement=r"""
For $\alpha > 0$, the kernel $(1 - \langle x, y \rangle)^{-\alpha}$ is universal on every compact
subset of the open unit ball. Its coefficients are those of the binomial series,
$a_n = \alpha (\alpha + 1) \cdots (\alpha + n - 1) / n!$, and all are positive.""",
    evidence="illustration",
    control=(
        r"With $\alpha = -2$ a quadratic form must be negative, in interval arithmetic: that is no "
        "kernel at all."
    ),
    needs=[false_kernels, *SERIES_TABLES],
)
def vovk(false: pd.DataFrame, *tables: pd.DataFrame) -> Finding:
    is_no_kernel, values = false_kernel(false, NEGATIVE_ALPHA)
    return Series.read(tables, ["Vovk"]).finding(control_rejected=is_no_kernel, values=values)


@claim(
    "ex3-strong-fourier",
    title="Example 3: the strongly regularised Fourier kernel",
    location="Section 3",
    statement=r"""
For $0 < q < 1$, $$f(t) = \frac{1 - q^2}{2 - 4q \cos t + 2q^2}
= \frac{1}{2} + \sum_{n \ge 1} q^n \cos nt,$$
so $\prod_i f(x_i - y_i)$ is universal on every compact subset of $[0, 2\pi)^d$. High frequencies
are all there, but their weight falls geometrically.""",
    evidence="illustration",
    control=CONSTANT_CONTROL,
    needs=SERIES_TABLES,
)
def strong_fourier(*tables: pd.DataFrame) -> Finding:
    return _fourier_example("StrongFourier", *tables)


@claim(
    "ex4-weak-fourier",
    title="Example 4: the weakly regularised Fourier kernel",
    location="Section 3",
    statement=r"""
For $q > 0$ and $|t| \le 2\pi$, $$f(t) = \frac{\pi \cosh((\pi - |t|)/q)}{2q \sinh(\pi/q)}
= \frac{1}{2} + \sum_{n \ge 1} \frac{\cos nt}{1 + q^2 n^2},$$
so $\prod_i f(x_i - y_i)$ is universal on every compact subset of $[0, 2\pi)^d$. The weights fall
only like $1/n^2$, so rough functions come cheap.""",
    evidence="illustration",
    control=CONSTANT_CONTROL,
    needs=SERIES_TABLES,
)
def weak_fourier(*tables: pd.DataFrame) -> Finding:
    return _fourier_example("WeakFourier", *tables)


def _fourier_example(family: str, *tables: pd.DataFrame) -> Finding:
    series = Series.read(tables, [family])
    return series.finding(
        control_rejected=series.rejects("doubled"),
        values={"control_error": series.longest("doubled")["error"].min()},
    )
