"""Numbers and counts as the report prints them, in words that read well for any value."""

import decimal
import math
import numbers
import re
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

MACHINES = {"TwoNormSVM": "2-norm", "OneNormSVM": "1-norm", "MaxMarginSVM": "hard margin"}
KERNELS = {
    "Exponential": "exponential",
    "Polynomial": "polynomial",
    "StrongFourier": "strong Fourier",
    "WeakFourier": "weak Fourier",
}
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def number(value: object, digits: int = 3) -> str:
    """0.0123, 2,782 or 1.46 × 10⁹: plain text, for use outside TeX."""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if value is not None and not isinstance(value, numbers.Real):
        return str(value)
    if value is None or math.isnan(real := float(value)):
        return "n/a"
    sign, size = "−" if real < 0 else "", abs(real)
    if math.isinf(size):
        return f"{sign}∞"
    if (size < 1e8 and size.is_integer()) or 10**digits - 0.5 <= size < 1e5:
        return f"{sign}{size:,.0f}"
    if 1e-4 <= size < 1e5:
        return f"{sign}{size:.{digits}g}"
    mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
    power = f"10{str(int(exponent)).translate(SUPERSCRIPTS)}"
    return sign + (power if float(mantissa) == 1 else f"{float(mantissa):g}\xa0×\xa0{power}")


def span(values: ArrayLike, digits: int = 3) -> str:
    """The least and the largest value, as "2 to 5", or as one number if they print alike."""
    known = [value for value in np.asarray(values, dtype=float).ravel() if not math.isnan(value)]
    ends = (number(end(known, default=None), digits) for end in (min, max))
    return " to ".join(dict.fromkeys(ends))


def upper_bound(value: float, digits: int = 2) -> str:
    """Rounded up, so that "at most" or "within" stays true of the printed number."""
    return _rounded_towards(decimal.ROUND_CEILING, value, digits)


def lower_bound(value: float, digits: int = 2) -> str:
    """Rounded down, so that "at least" stays true of the printed number."""
    return _rounded_towards(decimal.ROUND_FLOOR, value, digits)


def or_less(value: float, digits: int = 2) -> str:
    """Such as "0.5 or less", for a quantity that cannot be negative."""
    return f"{upper_bound(value, digits)} or less" if value else "0"


def bracket(lower: float, upper: float, digits: int = 3) -> str:
    """Rounded outwards, as "2 to 5", or as one number if the ends print alike."""
    return " to ".join(dict.fromkeys([lower_bound(lower, digits), upper_bound(upper, digits)]))


def _rounded_towards(direction: str, value: float, digits: int) -> str:
    # The last digits of a float are noise, and must not turn 0.75 into 0.74.
    bound = decimal.Context(digits, direction).create_decimal(f"{value:.9g}")
    return number(float(bound), digits)


def significant(value: float, digits: int = 2) -> float:
    """Two digits suit a ratio of sample sizes that are known to tens of per cent."""
    return float(f"{value:.{digits}g}")


def rounded(value: float) -> str:
    return number(significant(value))


def extent(values: Iterable[float]) -> str:
    return span(list(map(significant, values)))


def listed(items: Iterable[object]) -> str:
    *others, last = map(number, items)
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: float, noun: str, plural: str = "") -> str:
    """Such as "1 fit", "2 fits" or "no fits"."""
    return f"{number(count) if count else 'no'} {noun if count == 1 else plural or f'{noun}s'}"


def out_of(count: float, total: float, noun: str, plural: str = "") -> str:
    """Such as "all 5 runs" or "2 of 5 runs". Its number varies, so it suits no verb's subject."""
    if total <= 1:
        return f"the one {noun}" if count else f"no {noun}"
    whole = counted(total, noun, plural)
    if total == 2 and count != 1:
        return f"both {whole.removeprefix('2 ')}" if count else f"neither {noun}"
    if count == total:
        return f"all {whole}"
    return f"{number(count)} of {whole}" if count else f"none of the {whole}"


def kernel_family(kernel: str) -> str:
    """Such as "weak Fourier", for a kernel as a table names it."""
    family = kernel.partition("(")[0]
    return KERNELS.get(family, family)


def _kernel_parameters(kernel: str) -> str:
    text = kernel.partition("(")[2].removesuffix(")")
    text = re.sub(r", offset=1(\.0)?$", "", text).replace("degree=", "degree ")
    return text.replace("sigma", "σ").replace("alpha", "α").replace("=", " = ")


def kernel_label(kernel: str) -> str:
    """Such as "Gaussian, σ = 6"."""
    return ", ".join(filter(None, [kernel_family(kernel), _kernel_parameters(kernel)]))


def kernel_in_words(kernel: str, is_exact: bool = False) -> str:
    """Such as "the weak Fourier kernel", which is followed by "with q = 1" if it must be exact."""
    parameters = _kernel_parameters(kernel) if is_exact else ""
    return f"the {kernel_family(kernel)} kernel" + (f" with {parameters}" if parameters else "")


def sentences(*parts: object) -> str:
    """Those parts that are text, so that `condition and "A sentence."` may stand for one."""
    return " ".join(part for part in parts if isinstance(part, str) and part)
