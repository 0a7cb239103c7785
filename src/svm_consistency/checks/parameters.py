"""The types of experiments' arguments: each reads a config value and writes it back as JSON."""

import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

import numpy as np
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from svm_consistency import kernels
from svm_consistency.checks.streams import stream
from svm_consistency.distributions import FAMILIES, Distribution
from svm_consistency.distributions.imported import imported_distribution
from svm_consistency.kernels import Kernel
from svm_consistency.kernels.imported import ImportedKernel
lazy from svm_consistency.kernels import series  # loads mpmath, which most jobs do without

PAPERS_KERNELS: dict[str, Callable[..., Kernel]] = {
    name: getattr(kernels, name)
    for name in ("Gaussian", "Exponential", "Vovk", "StrongFourier", "WeakFourier", "Polynomial")
}
NAMED_KERNELS = PAPERS_KERNELS | {
    name: getattr(kernels, name) for name in ("Matern", "InverseMultiquadric", "NeuralTangent")
}


def _series(kind: str) -> Callable[..., Kernel]:
    def make(sequence: Any) -> Kernel:
        return getattr(series, kind)(sequence)

    return make


KERNELS = {
    **NAMED_KERNELS,
    **{kind: _series(kind) for kind in ("TaylorSeries", "FourierSeries")},
    "ImportedKernel": ImportedKernel,
}
DISTRIBUTIONS = FAMILIES | {"imported": imported_distribution}


class Section(BaseModel):
    """A part of the config. A key that it does not know is a mistake."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _inherit(cls, values: Any, info: ValidationInfo) -> Any:
        """A key such as `epsilon` that the section leaves out comes from the config's top level."""
        shared = (info.context or {}).get("shared", {})
        inherited = {key: shared[key] for key in shared if key in cls.model_fields}
        return {**inherited, **values} if isinstance(values, Mapping) else values


def as_numbers(value: Any) -> Any:
    """YAML reads 1e-3 as text, and --config reads all that is nested as text."""
    if isinstance(value, list):
        return [as_numbers(item) for item in value]
    if isinstance(value, Mapping):
        return {key: as_numbers(item) for key, item in value.items()}
    if isinstance(value, str):
        with suppress(ValueError):
            return int(value)
        with suppress(ValueError):
            number = float(value)
            return int(number) if number.is_integer() and abs(number) < 2**53 else number
    return value


def as_list(value: Any) -> Any:
    """One item may stand for a list of one."""
    return value if isinstance(value, list) else [value]


def _as_number(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("should be a number, not true or false")
    return as_numbers(value)


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,60}", name):
        raise ValueError(f"the name {name!r} is refused: use up to 60 letters, digits, _ and -")
    return name


Number = Annotated[float, BeforeValidator(_as_number), Field(allow_inf_nan=False)]
Positive = Annotated[Number, Field(gt=0)]
Beta = Annotated[Number, Field(ge=-1, le=3)]
Level = Annotated[Number, Field(gt=0, lt=1)]
Text = Annotated[str, Field(coerce_numbers_to_str=True)]
Natural = Annotated[int, BeforeValidator(_as_number), Field(ge=0)]
Count = Annotated[int, BeforeValidator(_as_number), Field(ge=1)]
Name = Annotated[str, Field(coerce_numbers_to_str=True), AfterValidator(_check_name)]
Machine = Literal["OneNormSVM", "TwoNormSVM", "MaxMarginSVM"]
SoftMachine = Literal["OneNormSVM", "TwoNormSVM"]
SOFT_MACHINES: list[Machine] = ["OneNormSVM", "TwoNormSVM"]
Item = TypeVar("Item")
NonEmpty = Annotated[list[Item], Field(min_length=1)]
RISING = AfterValidator(lambda items: sorted(set(items)))
"""For a list: it is sorted, and each item kept once."""


def build(definition: Any, key: str, makers: Mapping[str, Callable[..., Any]]) -> Any:
    """Call the maker that `definition[key]` names, with the other entries as its arguments."""
    if not isinstance(definition, Mapping) or str(definition.get(key)) not in makers:
        raise ValueError(f"should be a mapping whose `{key}` is one of {', '.join(makers)}")
    make = makers[definition[key]]
    arguments = {name: as_numbers(value) for name, value in definition.items() if name != key}
    signature = inspect.signature(make)
    try:
        signature.bind(**arguments)
        return make(**arguments)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "no other key"
        raise ValueError(f"{error}; {definition[key]} takes {known}") from error


def _read_kernel(value: Any) -> Kernel:
    return value if isinstance(value, Kernel) else build(value, "name", KERNELS)


def _write_kernel(kernel: Kernel) -> dict[str, Any]:
    return {"name": type(kernel).__name__, **kernel.get_params()}


KernelParameter = Annotated[
    Kernel,
    PlainValidator(_read_kernel, json_schema_input_type=dict[str, Any]),
    PlainSerializer(_write_kernel),
]
"""A kernel, written in the config as `{name: Gaussian, sigma: 3}`."""


@dataclass(frozen=True)
class Problem:
    """A distribution with the name from which its random streams come."""

    name: str
    definition: Mapping[str, Any]
    distribution: Distribution

    @classmethod
    def define(cls, name: str, definition: Any) -> Problem:
        distribution = build(definition, "family", DISTRIBUTIONS)
        return cls(name, as_numbers(definition), distribution)

    def sample(self, n: int, seed: int, replicate: int) -> tuple[np.ndarray, np.ndarray]:
        return self.distribution.sample(n, stream(seed, self.name, replicate))

    def columns(self, kernel: Kernel) -> dict[str, Any]:
        """The first columns of a row about this problem under a kernel."""
        dimension = self.distribution.dimension
        return {"distribution": self.name, "dimension": dimension, "kernel": repr(kernel)}

    def check_domain(self, kernel: Kernel) -> None:
        """Raise a ValueError unless the support lies in the kernel's domain."""
        support = self.distribution
        corners = (support.lower, support.upper) if hasattr(support, "lower") else None  # type: ignore[attr-defined]
        lower, upper = map(np.atleast_2d, corners or support.bounding_box)
        farthest = np.where(abs(lower) > abs(upper), lower, upper)
        points = np.vstack([lower, upper, farthest])
        try:
            kernel.check_domain(points)
        except ValueError as error:
            if row := re.fullmatch(r"row (\d+) is outside the domain of .*?\): (.*)", str(error)):
                error = ValueError(
                    f"{row[2]}, but it has the corner {points[int(row[1])].tolist()}"
                )
            raise ValueError(
                f"{self.name} reaches outside the domain of {kernel}: {error}. "
                "Move or shrink it, or choose another kernel"
            ) from None


def _read_problem(value: Any, info: ValidationInfo) -> Problem:
    if isinstance(value, Problem):
        return value
    if info.context is None:
        return Problem.define(**value)
    problems: Mapping[str, Problem] = info.context["problems"]
    if str(value) not in problems:
        raise ValueError(f"{value!r} is not defined: name an entry of `problems`, or add it there")
    return problems[str(value)]


def _write_problem(problem: Problem) -> dict[str, Any]:
    return {"name": problem.name, "definition": problem.definition}


ProblemParameter = Annotated[
    Problem,
    PlainValidator(_read_problem, json_schema_input_type=str),
    PlainSerializer(_write_problem),
]
"""A problem, written in the config as the name of an entry of `problems`."""


def _check_domain(problem: Problem, earlier: ValidationInfo) -> Problem:
    for value in earlier.data.values():
        for kernel in as_list(getattr(value, "kernel", value)):
            if isinstance(kernel, Kernel):
                problem.check_domain(kernel)
    return problem


IN_DOMAIN = AfterValidator(_check_domain)
"""For a problem: it lies in the domain of each kernel that stands before it in its section."""


def must(demand: str, holds: Callable[[Any], Any]) -> AfterValidator:
    """For a problem: its distribution passes a test, which `demand` words, as in "have noise"."""

    def check(problem: Problem) -> Problem:
        if not holds(problem.distribution):
            raise ValueError(f"{problem.name} must {demand}")
        return problem

    return AfterValidator(check)


ON_THE_LINE = must("lie on the line", lambda P: P.dimension == 1)


class Schedule(Section):
    """The sequence c_n = c n^(beta - 1). beta = 1 is a fixed c."""

    c: Positive
    beta: Beta = 1.0
