"""The jobs for one of the user's data sets."""

import inspect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from svm_consistency.checks.parameters import NAMED_KERNELS, SOFT_MACHINES, build
from svm_consistency.checks.streams import stream
from svm_consistency.datasets import Dataset
from svm_consistency.jobs.costs import rounded_mb
from svm_consistency.jobs.files import ARCHIVE
from svm_consistency.jobs.job import Call, Fingerprint, Job, Part, Uses
from svm_consistency.jobs.mistakes import at_key, suggestion
from svm_consistency.jobs.parts import experiment_parts
from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.own import defaults
from svm_consistency.own.best import save_best
from svm_consistency.own.datasets import datasets, own_files, training_rows
from svm_consistency.own.fingerprints import kernel_fingerprint
from svm_consistency.own.items import DatasetItem, read_dataset_item
from svm_consistency.theory.screening import refuse_indefinite
lazy from svm_consistency.own.features import in_layout_for, preparation

READING_LIBRARIES = ("beautifulsoup4",)
OwnKernels = Mapping[str, tuple[Kernel, Sequence[Path]]]


@dataclass(frozen=True)
class Candidate:
    name: str
    kernel: Kernel
    tunes_width: bool = False
    files: Sequence[Path] = ()


def dataset_jobs(name: str, entry: Any, own: OwnKernels, seed: int) -> tuple[list[Part], Job]:
    """The parts of the tables, and the job that saves the best pipeline."""
    item = read_dataset_item(name, entry)
    source, files = item.source, [file.absolute() for file in item.files]
    data, test = source.read()
    rows, features = len(data.y), data.dimension
    available = rows if test else training_rows(rows)
    sizes = item.sizes or defaults.sizes_up_to(available)
    if sizes[-1] > available:
        raise ValueError(
            f"`sizes` asks for {sizes[-1]:,} rows, but the training part has "
            f"{available:,} of the file's {rows:,}; lower it"
        )
    betas = list(dict.fromkeys(item.beta)) or [defaults.beta_for(features)]
    with at_key("datasets", name, "kernels"):
        candidates = list(_candidates(item, own))
        _screen([each.kernel for each in candidates], data, seed)

    per_row = data.X.nnz // rows + 1 if data.is_sparse else features
    values = per_row * (rows + (len(test.y) if test else 0))
    reading_mb = (4 * sum(file.stat().st_size for file in files) + 160 * values) // 10**6
    cost: dict[str, Any] = {
        "seconds": 60 + len(betas) * per_row * sizes[-1] ** 2 / 1e8,
        "memory_mb": 600 + reading_mb + rounded_mb(sizes[-1]),
    }
    uses = Uses(files, READING_LIBRARIES)
    (reading,) = experiment_parts(own_files, {"source": source}, uses)
    parts, first_split = [replace(reading, job=replace(reading.job, **cost))], []
    shared = {"source": source, "betas": betas, "sizes": sizes, "c": item.c, "seed": seed}
    for each in candidates:
        call = Fingerprint(kernel_fingerprint, {"kernel": each.kernel, "dimension": features})
        code = Uses([*files, *each.files], READING_LIBRARIES, call) if each.files else uses
        arguments = shared | {"kernel": each.kernel, "tunes_width": each.tunes_width}
        for machine, replicate in product(SOFT_MACHINES, range(item.seeds)):
            fit = {"machine": machine, "replicate": replicate}
            (part,) = experiment_parts(datasets, arguments | fit, code)
            job = replace(part.job, label=f"{name}.{part.job.label}", **cost)
            parts.append(Part(part.table, job, {"dataset": name, "kernel_name": each.name}))
            if replicate == 0:
                first_split.append((job, each))
    parts[0] = Part(reading.table, replace(parts[0].job, label=name), {"dataset": name})

    choice = {
        "kernels": [each.kernel for _, each in first_split],
        "kernel_names": [each.name for _, each in first_split],
    }
    saving = Call(save_best, {"name": name, "source": source, "seed": seed} | choice)
    uses = replace(uses, files=[*files, *(file for each in candidates for file in each.files)])
    return parts, Job(
        "models", name, saving, [job for job, _ in first_split], uses, ARCHIVE, **cost
    )


def _candidates(item: DatasetItem, own: OwnKernels) -> Iterator[Candidate]:
    seen = set()
    for given in item.kernels or [{"name": "Gaussian"}]:
        candidate = _candidate(given, own, item.sigma)
        if candidate.name in seen:
            raise ValueError(f"{candidate.name} is listed twice; remove one")
        seen.add(candidate.name)
        yield candidate


def _candidate(given: Any, own: OwnKernels, sigma: float | None) -> Candidate:
    """A built-in kernel's σ is its own if given, else the entry's, else cross-validated."""
    if not isinstance(given, Mapping):
        if str(given) in own:
            kernel, files = own[str(given)]
            return Candidate(str(given), kernel, files=files)
        if str(given) not in NAMED_KERNELS:
            raise ValueError(f"there is no {given!r}; {suggestion(given, [*own, *NAMED_KERNELS])}")
        given = {"name": given}
    maker = NAMED_KERNELS.get(str(given.get("name")))
    is_open = bool(maker and "sigma" in inspect.signature(maker).parameters.keys() - given.keys())
    kernel = build({**given, "sigma": sigma or 1.0} if is_open else given, "name", NAMED_KERNELS)
    options = ", ".join(f"{key}={value}" for key, value in given.items() if key != "name")
    name = f"{given['name']}({options})" if options else given["name"]
    return Candidate(name, kernel, is_open and sigma is None)


def _screen(kernels: list[Kernel], data: Dataset, seed: int) -> None:
    """Refuse a kernel that is not one on the prepared features."""
    if not (others := [kernel for kernel in kernels if type(kernel) is not Gaussian]):
        return
    prepared, rng = preparation(data).fit_transform(data.X), stream(seed, "definiteness")
    rows = rng.permutation(len(data.y))
    for kernel in others:
        X = in_layout_for(kernel, prepared)
        try:
            if isinstance(X, np.ndarray):
                kernel.check_domain(X)
                refuse_indefinite(kernel, X[rows[:500]], rng)
            else:  # a built-in kernel, which is known to be one
                kernel.check_domain(X[rows[:10]].toarray())
        except ValueError as error:
            raise ValueError(f"{error}.\nIt was tried on the standardised features.") from None
