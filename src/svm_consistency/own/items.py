"""The config's entries under `kernels`, `distributions` and `datasets`."""

import inspect
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field

from svm_consistency.checks.parameters import (
    NAMED_KERNELS,
    RISING,
    Beta,
    Count,
    Level,
    Number,
    Positive,
    Schedule,
    Section,
    Text,
    as_list,
)
from svm_consistency.distributions import FAMILIES
from svm_consistency.jobs.digests import source_files
from svm_consistency.jobs.grids import Size
from svm_consistency.jobs.mistakes import ConfigError, at_key, suggestion
from svm_consistency.kernels.imported import split_path
from svm_consistency.own.datasets import Source
from svm_consistency.own.kernels import Dimension

MOST_SEEDS = 1000
MOST_KERNELS = 8  # a figure has so many colours


def _existing(path: str) -> str:
    if not Path(path).expanduser().is_file():
        raise ValueError(f"there is no file {path!r}; a relative path starts at {Path.cwd()}")
    return path


Item = TypeVar("Item")
Some = Annotated[list[Item], BeforeValidator(as_list)]
"""A list, for which one item may stand."""
Sizes = Annotated[Some[Size], Field(min_length=1, max_length=100), RISING]
Kernels = Annotated[Some[Any], Field(max_length=MOST_KERNELS)]
Seeds = Annotated[Count, Field(le=MOST_SEEDS)]


class Studied(Section):
    """What kernels and distributions share: learning curves, and perhaps a user's code."""

    schedules: Some[Schedule] = Field(default_factory=list)
    sizes: Sizes = Field(default_factory=lambda: [3, 10, 30, 100, 300, 1000, 3000])
    seeds: Seeds = 5
    object: Text | None = None
    arguments: dict[str, Any] | None = None
    reads: Some[Annotated[Text, AfterValidator(_existing)]] = Field(default_factory=list)

    def files(self) -> list[Path]:
        """The user's code and what it reads, on which the results depend."""
        code = source_files(split_path(self.object)[0]) if self.object else ()
        return [*code, *(Path(path).expanduser().absolute() for path in self.reads)]


class KernelItem(Studied):
    taylor: Any = None
    fourier: Any = None
    name: Text | None = None
    low: Number | None = None
    high: Number | None = None
    dimension: Dimension = 1
    curves: bool = True
    sizes: Sizes = Field(default_factory=lambda: [10, 30, 100, 300, 1000])


class DistributionItem(Studied):
    family: Text | None = None
    kernel: Any = None
    kernels: Kernels = Field(default_factory=list)
    epsilon: Level = 0.05
    failure: Level = 0.05


class DatasetItem(Source):
    kernels: Kernels = Field(default_factory=list)
    sigma: Positive | None = None
    c: Positive | None = None
    beta: Annotated[Some[Beta], Field(max_length=10)] = Field(default_factory=list)
    sizes: Sizes | None = None
    seeds: Seeds = 3

    @property
    def source(self) -> Source:
        return Source(**{key: getattr(self, key) for key in Source.model_fields})


def read_kernel(name: str, entry: Any) -> tuple[KernelItem, dict[str, Any]]:
    """The entry's options, and its kernel in the form that `parameters.build` takes."""
    key = "kernels", name
    entry = _mapping(key, entry, "{taylor: 1 / factorial(n)}")
    own, rest = _sort_keys(key, entry, KernelItem, _arguments(key, entry, "name", NAMED_KERNELS))
    with at_key(*key, model=KernelItem):
        item = KernelItem.model_validate(own)
        definitions = {
            "taylor": {"name": "TaylorSeries", "sequence": item.taylor},
            "fourier": {"name": "FourierSeries", "sequence": item.fourier},
            "object": {"name": "ImportedKernel", "path": item.object, "arguments": item.arguments},
            "name": {"name": item.name, **rest},
        }
        given = [kind for kind in definitions if getattr(item, kind) is not None]
        if len(given) != 1:
            raise ValueError(f"give exactly one of {', '.join(f'`{k}`' for k in definitions)}")
        _check_arguments(item)
    return item, definitions[given[0]]


def read_distribution(
    name: str, entry: Any, shared: Mapping[str, Any] | None = None
) -> tuple[DistributionItem, dict[str, Any]]:
    """The entry's options, and its distribution in the form that `Problem.define` takes."""
    key = "distributions", name
    entry = _mapping(key, entry, "{points: [-1, 1], mass: [0.5, 0.5], eta: [0.2, 0.8]}")
    if "object" not in entry:
        entry = {"family": "atoms" if "points" in entry else "boxes", **entry}
    own, rest = _sort_keys(key, entry, DistributionItem, _arguments(key, entry, "family", FAMILIES))
    with at_key(*key, model=DistributionItem):
        item = DistributionItem.model_validate(own, context={"shared": shared or {}})
        if item.object and item.family:
            raise ValueError("give `object` or `family`, not both")
        if item.kernel is not None and item.kernels:
            raise ValueError("give `kernel` or `kernels`, not both")
        _check_arguments(item)
    if item.object:
        return item, {"family": "imported", "path": item.object, "arguments": item.arguments}
    for corner in {"lower", "upper"} & rest.keys():  # on the line, a number is a corner
        rest[corner] = [as_list(row) for row in as_list(rest[corner])]
    return item, {"family": item.family, **rest}


def read_dataset_item(name: str, entry: Any) -> DatasetItem:
    with at_key("datasets", name, model=DatasetItem):
        return DatasetItem.model_validate({"path": entry} if isinstance(entry, str) else entry)


def _mapping(key: tuple[str, str], entry: Any, example: str) -> Mapping[str, Any]:
    if not isinstance(entry, Mapping):
        raise ConfigError(f"{'.'.join(key)}: should be a mapping, such as {example}")
    return entry


def _arguments(
    key: tuple[str, str], entry: Mapping[str, Any], kind: str, makers: Mapping[str, Any]
) -> list[str]:
    """The keys of the built-in kernel or family that the entry names, if it names one."""
    if kind not in entry:
        return []
    if str(entry[kind]) not in makers:
        hint = suggestion(entry[kind], makers)
        raise ConfigError(f"{'.'.join(key)}.{kind}: there is no {entry[kind]!r}; {hint}")
    return list(inspect.signature(makers[entry[kind]]).parameters)


def _sort_keys(
    key: tuple[str, str], entry: Mapping[str, Any], model: type[Section], arguments: Iterable[str]
) -> tuple[dict[str, Any], dict[str, Any]]:
    """The entries that are options of the model, and those that are arguments of a maker."""
    known = [*arguments, *model.model_fields]
    for name in entry:
        if name not in known:
            raise ConfigError(f"{'.'.join(key)}.{name}: unknown key; {suggestion(name, known)}")
    own = {name: value for name, value in entry.items() if name in model.model_fields}
    return own, {name: value for name, value in entry.items() if name not in own}


def _check_arguments(item: Studied) -> None:
    if item.arguments and not item.object:
        raise ValueError("`arguments` belongs to an `object`; remove it")
