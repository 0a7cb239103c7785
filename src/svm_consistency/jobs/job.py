"""A job: one call of a function, whose output is named by all that it depends on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from svm_consistency.checks.signatures import write_arguments
from svm_consistency.jobs.digests import digest, file_digest, source_files, versions
from svm_consistency.jobs.files import ROWS

NUMERICAL_LIBRARIES = ("numpy", "scipy", "numba", "scikit-learn", "pandas", "clarabel", "mpmath")
FINGERPRINT_DIGITS = 9  # few enough that another processor's rounding seldom shows

source_digest = cache(file_digest)


@dataclass(frozen=True, eq=False)
class Call:
    function: Callable[..., Any]
    arguments: Mapping[str, Any] = field(default_factory=dict)

    @cached_property
    def written(self) -> dict[str, Any]:
        """As plain data, from which a worker repeats it."""
        return {
            "function": f"{self.function.__module__}:{self.function.__name__}",
            "arguments": write_arguments(self.function, self.arguments),
        }


class Fingerprint(Call):
    """A quick call that runs a user's code and gives numbers of a size near 1.

    They change with whatever the code depends on, be it a file or an environment variable.
    """

    @cached_property
    def values(self) -> list[float]:
        # Adding 0 turns -0.0 into 0.0.
        return (np.round(self.function(**self.arguments), FINGERPRINT_DIGITS) + 0).tolist()


@dataclass(frozen=True)
class Uses:
    """What a job depends on besides its inputs and the modules that its function imports."""

    files: Sequence[Path] = ()
    libraries: Sequence[str] = ()
    fingerprint: Fingerprint | None = None


@dataclass(frozen=True, eq=False)
class Job:
    """`function(*paths of inputs, **arguments)` returns an archive, or the rows of a table."""

    rule: str
    label: str
    call: Call
    inputs: Sequence[Job] = ()
    uses: Uses = field(default_factory=Uses)
    suffix: str = ROWS
    seconds: float = 2
    most_seconds: float = 0
    """Where `seconds` does not follow the config: the most that a large one takes."""
    memory_mb: int = 500

    @cached_property
    def sources(self) -> tuple[Path, ...]:
        return (*source_files(self.call.function.__module__), *self.uses.files)

    @cached_property
    def digest(self) -> str:
        return digest(
            self.call.written,
            [job.digest for job in self.inputs],
            [source_digest(file) for file in self.sources],
            versions(*NUMERICAL_LIBRARIES, *self.uses.libraries),
            self.uses.fingerprint and self.uses.fingerprint.values,
        )

    @property
    def output(self) -> str:
        """Relative to the work folder."""
        return f"{self.rule}/{self.label}.{self.digest}{self.suffix}"


@dataclass(frozen=True)
class Part:
    """A job's rows as a part of tables/<table>.csv, behind some constant columns."""

    table: str
    job: Job
    columns: Mapping[str, str] = field(default_factory=dict)
