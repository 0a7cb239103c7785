"""What the tour's experiments share: lists for sliders, and a drawing as one cell of a table."""

import json
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import AfterValidator, Field, ValidationInfo

from svm_consistency.checks.parameters import PAPERS_KERNELS, RISING, KernelParameter, Number
from svm_consistency.kernels import Kernel, Polynomial

T = TypeVar("T")

# Every combination of an explorer's controls goes into the page, which must stay small.
MOST_STOPS, MOST_KERNELS = 40, 6

Stops = Annotated[list[T], Field(min_length=1, max_length=MOST_STOPS), RISING]
"""The values at which a slider stops, rising."""


def _of_the_paper(kernels: list[Kernel]) -> list[Kernel]:
    for kernel in kernels:
        if type(kernel).__name__ not in PAPERS_KERNELS:
            raise ValueError(f"the tour shows only the paper's kernels, and not {kernel!r}")
    return list({repr(kernel): kernel for kernel in kernels}.values())


Kernels = Annotated[
    list[KernelParameter],
    Field(min_length=1, max_length=MOST_KERNELS),
    AfterValidator(_of_the_paper),
]


def _rising(ends: list[float]) -> list[float]:
    if min(np.diff(ends)) <= 0:
        raise ValueError("the numbers must rise")
    return ends


Ends = Annotated[list[Number], Field(min_length=2), AfterValidator(_rising)]


def defined_on(key: str) -> AfterValidator:
    """For kernels: each one's domain holds the `Ends` that stand before them under this key."""

    def check(kernels: list[Kernel], earlier: ValidationInfo) -> list[Kernel]:
        for kernel in kernels if key in earlier.data else []:
            kernel.check_domain(np.reshape(earlier.data[key], (-1, 1)))
        return kernels

    return AfterValidator(check)


def kernel_columns(kernel: Kernel) -> dict[str, object]:
    # Of the paper's kernels, all others are universal, by its Examples 1 to 4.
    return {"kernel": repr(kernel), "universal": not isinstance(kernel, Polynomial)}


def cell(values: ArrayLike, decimals: int = 4) -> str:
    """An array as JSON text, so that a row of a table can hold a whole curve."""
    return json.dumps(np.asarray(values).round(decimals).tolist(), separators=(",", ":"))
