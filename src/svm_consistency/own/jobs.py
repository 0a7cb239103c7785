"""The jobs for the user's own kernels, distributions and data sets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from svm_consistency.checks.parameters import (
    KERNELS,
    NAMED_KERNELS,
    SOFT_MACHINES,
    Machine,
    Problem,
    Schedule,
    build,
)
from svm_consistency.jobs.grids import MOST_POINTS_IN_A_BLOCK, Curve, Grid
from svm_consistency.jobs.job import Fingerprint, Job, Part, Uses
from svm_consistency.jobs.mistakes import at_key, suggestion
from svm_consistency.jobs.parts import curve_parts, experiment_parts
from svm_consistency.jobs.settings import Settings
from svm_consistency.kernels import Kernel
from svm_consistency.kernels.custom import universality
from svm_consistency.kernels.imported import ImportedKernel
from svm_consistency.own import defaults
from svm_consistency.own.best import saved_files
from svm_consistency.own.dataset_jobs import OwnKernels, dataset_jobs
from svm_consistency.own.distributions import own_distributions, support
from svm_consistency.own.fingerprints import fingerprint
from svm_consistency.own.items import KernelItem, Studied, read_distribution, read_kernel
from svm_consistency.own.kernels import own_approximation, own_kernels
from svm_consistency.own.theorems import own_theorems

SEEDS_IN_A_JOB = 5


@dataclass(frozen=True)
class OwnItem:
    kind: str
    name: str
    parts: list[Part]
    archive: Job | None = None
    """Gives the further `files` that are published."""
    files: Sequence[str] = ()

    @property
    def topic(self) -> str:
        """The tag of its cells in the notebook."""
        return f"own-{self.kind}s"

    @property
    def figure(self) -> str:
        return f"own-{self.kind}-{self.name}"

    @property
    def tables(self) -> list[str]:
        """The names of the tables that own/chapter.py shows on it."""
        kernels = sum(part.table == own_distributions.name for part in self.parts)
        first = {"kernel": "approximation", "distribution": "rates", "dataset": "errors"}[self.kind]
        names = [first, *(f"theorems-{position + 1}" for position in range(kernels))]
        return [f"{self.figure}.{name}" for name in names]


def own_items(settings: Settings) -> list[OwnItem]:
    """Validate the three sections, raising a ConfigError, and give their items' jobs."""
    items = []

    def add(kind: str, name: str, parts: Iterable[Part]) -> None:
        items.append(OwnItem(kind, name, [_named(part, kind, name) for part in parts]))

    kernels = {}
    for name, entry in settings.kernels.items():
        item, definition = read_kernel(name, entry)
        with at_key("kernels", name):
            kernel = _unwrapped(build(definition, "name", KERNELS))
            kernels[name] = kernel, item.files()
            add("kernel", name, _kernel_parts(name, kernel, item, settings.seed))
    for name, entry in settings.distributions.items():
        with at_key("distributions", name):
            add("distribution", name, _distribution_parts(name, entry, kernels, settings))
    for name, entry in settings.datasets.items():
        with at_key("datasets", name):
            parts, best = dataset_jobs(name, entry, kernels, settings.seed)
            items.append(OwnItem("dataset", name, parts, best, saved_files(name)))
    return items


def _unwrapped(kernel: Kernel) -> Kernel:
    """An imported object that is one of our kernels gets that kernel's loops and bounds."""
    if isinstance(kernel, ImportedKernel) and type(kernel.target) in NAMED_KERNELS.values():
        return kernel.target
    return kernel


def _kernel_parts(name: str, kernel: Kernel, item: KernelItem, seed: int) -> Iterator[Part]:
    universality(kernel)  # refuses a negative coefficient
    cube = defaults.kernel_cube(kernel, item)
    problem = Problem.define("three-slabs", defaults.three_slabs(cube))
    with defaults.tried_on(cube):
        schedules = _screen(kernel, problem, item, seed)
    arguments = {"kernel": kernel, "cube": cube}
    uses = _users_code(item.files(), kernel, problem)
    yield from experiment_parts(own_kernels, arguments | {"seed": seed}, uses)
    yield from experiment_parts(own_approximation, arguments, uses)
    if item.curves:
        curve = _curve(problem, kernel, SOFT_MACHINES, schedules)
        yield from curve_parts(f"kernels/{name}", curve, _grids(item), seed, uses)


def _distribution_parts(
    name: str, entry: Any, kernels: OwnKernels, settings: Settings
) -> Iterator[Part]:
    item, definition = read_distribution(name, entry, settings.shared)
    problem, seed, seen = Problem.define(name, definition), settings.seed, set()
    boxes = support(problem.distribution)
    apart = boxes and not boxes.noisy_mass and boxes.class_distance > 0
    machines: list[Machine] = [*SOFT_MACHINES, "MaxMarginSVM"] if apart else SOFT_MACHINES
    for given in item.kernels or [item.kernel]:
        with at_key("distributions", name, "kernels" if item.kernels else "kernel"):
            kernel, label, files = _chosen_kernel(given, kernels, problem)
            if repr(kernel) in seen:
                raise ValueError(f"{kernel!r} is listed twice; remove one")
            seen.add(repr(kernel))
            schedules = _screen(kernel, problem, item, seed)
        uses = _users_code([*item.files(), *files], kernel, problem)
        arguments = {"problem": problem, "kernel": kernel}
        for part in experiment_parts(own_distributions, arguments, uses):
            yield Part(part.table, part.job, {"distribution": name, "kernel_name": label})
        levels = {"schedules": schedules, "epsilon": item.epsilon, "failure": item.failure}
        yield from experiment_parts(own_theorems, arguments | levels, uses)
        curve = _curve(problem, kernel, machines, schedules)
        yield from curve_parts(f"distributions/{name}", curve, _grids(item), seed, uses)


def _chosen_kernel(
    given: Any, kernels: OwnKernels, problem: Problem
) -> tuple[Kernel, str, Sequence[Path]]:
    """The kernel, its name in the report, and the user's files that it depends on."""
    if given is None:
        kernel: Kernel = defaults.gaussian_for(problem.distribution)
    elif isinstance(given, Mapping):
        kernel = build(given, "name", NAMED_KERNELS)
    elif str(given) in kernels:
        kernel, files = kernels[str(given)]
        return kernel, str(given), files
    else:
        known = suggestion(given, kernels) if kernels else "there is none"
        raise ValueError(
            "should be like {name: Gaussian, sigma: 3}, or name an entry of `kernels`; " + known
        )
    return kernel, repr(kernel), []


def _users_code(files: Sequence[Path], kernel: Kernel, problem: Problem) -> Uses:
    if not files:
        return Uses()
    call = Fingerprint(fingerprint, {"kernel": kernel, "problem": problem})
    _ = call.values  # here, a fault in the user's code is reported under its key
    return Uses(files, fingerprint=call)


def _screen(kernel: Kernel, problem: Problem, item: Studied, seed: int) -> list[Schedule]:
    """Refuse a kernel that is not one on this problem; otherwise give the schedules to run."""
    if not item.schedules:
        return defaults.screened_schedules(kernel, problem, seed)
    defaults.screen(kernel, problem, seed)
    return item.schedules


def _curve(
    problem: Problem, kernel: Kernel, machines: list[Machine], schedules: list[Schedule]
) -> Curve:
    return Curve(
        problems=[problem], kernels=[kernel], machines=machines, schedules=schedules, grids=["own"]
    )


def _grids(item: Studied) -> dict[str, Grid]:
    block = min(item.seeds, SEEDS_IN_A_JOB, MOST_POINTS_IN_A_BLOCK // max(item.sizes))
    return {"own": Grid(sizes=item.sizes, seeds=item.seeds, block=block)}


def _named(part: Part, kind: str, name: str) -> Part:
    """With the item's name in the job's label, and as the first column unless a curve's is."""
    job = replace(part.job, label=f"{name}.{part.job.label}".removesuffix(".all"))
    return Part(part.table, job, part.columns or {kind: name})
