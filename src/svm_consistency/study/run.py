"""A written plan in its results folder: what the rules of the Snakefile ask for."""

import json
import math
import os
import sys
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any, Self

lazy from filelock import FileLock, Timeout

from svm_consistency.jobs.bytecode import check_bytecode_by_content
from svm_consistency.jobs.files import is_whole, write_atomically
from svm_consistency.study.prune import note_work

# These load all claims and their libraries, which a compute node is spared.
lazy from svm_consistency.jobs.mistakes import stop_at_mistakes
lazy from svm_consistency.study.config import load_config
lazy from svm_consistency.study.config_files import check_yaml
lazy from svm_consistency.study.plan import make_plan
lazy from svm_consistency.study.publication import Publication
lazy from svm_consistency.study.written_plan import add_jobs, write_down

PLAN_VARIABLE = "SVM_CONSISTENCY_PLAN"
STAGES = ("compile", "data", "train", "models", "claims", "notebooks", "page")
"""The rules that are not named after an experiment."""
SPARE_MEMORY, SPARE_TIME = 1.5, 4
SNAKEMAKE_MB = 300  # on a compute node, two Snakemake processes stand around the job


class Run:
    """A job is known by its output: a path within the work folder that starts with its rule."""

    publication: Publication
    """Not on a compute node, which publishes nothing."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan, self.jobs = plan, plan["jobs"]
        self.outputs = _by_name(self.jobs)
        self.work, self.folder = Path(plan["work"]), Path(plan["folder"])
        self.plan_file = self.work / plan["file"]
        self.experiments = [r for r in dict.fromkeys(map(rule_of, self.jobs)) if r not in STAGES]
        self.damaged: set[str] = set()
        self.repeated: set[str] = set()

    @classmethod
    def from_config(
        cls, overrides: Mapping[str, Any], project: Path, files: Iterable[Path] = ()
    ) -> Self:
        """Stops the process, without a traceback, at a mistake in the config."""
        check_bytecode_by_content()
        with stop_at_mistakes():
            for file in files:
                check_yaml(Path(file))
            publication = Publication(make_plan(load_config(overrides, project)))
        run = cls(write_down(publication.plan, publication.folder))
        run.publication = publication
        return run

    @classmethod
    def on_compute_node(cls) -> Self:
        return cls(json.loads(Path(os.environ[PLAN_VARIABLE]).read_bytes()))

    def plan_single_file(self, name: str) -> str:
        """Add the least work that gives one published file, and return the last job."""
        plan = self.publication.plan
        job = plan.makers[name].job()
        add_jobs(self.plan, plan, job)
        self.outputs = _by_name(self.jobs)
        self.plan["single_files"][name] = job.output
        return job.output

    def find_repeats(self, last: str, asked: Collection[str], everything: bool) -> None:
        """Among the jobs that lead to `last`, note those that must run although they are done.

        `repeated` are the `damaged` ones, the rules and files that the user has
        `asked` to force, and all that follow from them.
        """
        asked, needed = set(map(os.path.realpath, asked)) | set(asked), {last}
        for output, job in reversed(self.jobs.items()):
            if output in needed:
                needed.update(job["inputs"], job["after"])
        for output in filter(needed.__contains__, self.jobs):
            path = self.work / output
            if path.exists() and not is_whole(path):
                self.damaged.add(output)
            named = everything or not asked.isdisjoint([rule_of(output), os.path.realpath(path)])
            follows = not self.repeated.isdisjoint(self.jobs[output]["inputs"])
            if named or follows or output in self.damaged:
                self.repeated.add(output)

    def start(self) -> None:
        """Take the folder for this process, and leave the plan there for the workers."""
        self._lock = FileLock(self.work / ".lock")
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            sys.exit(f"Another run is using {self.work.parent}: wait for it, or set `results_dir`.")
        note_work(self.plan)
        write_atomically(self.plan_file, json.dumps(self.plan).encode())
        os.environ[PLAN_VARIABLE] = str(self.plan_file.absolute())

    def earlier(self, output: str) -> list[str]:
        """The jobs that must be done before this one."""
        earlier = self.jobs[output]["inputs"] + self.jobs[output]["after"]
        if output in self.repeated or not (self.work / output).exists():
            return earlier
        # Snakemake would repeat a finished job whose sample is drawn again for another.
        return [each for each in earlier if each not in self._awaited]

    def requested_mb(self, output: str, attempt: int) -> int:
        return math.ceil((SNAKEMAKE_MB + self.jobs[output]["memory_mb"] * SPARE_MEMORY) * attempt)

    def requested_minutes(self, output: str, attempt: int) -> int:
        minutes = 2 + self.jobs[output]["most_seconds"] * SPARE_TIME / 60
        return math.ceil(minutes) * 3 ** (attempt - 1)

    @cached_property
    def _awaited(self) -> set[str]:
        """The outputs that are missing now, and may be made in this run."""
        missing = {output for output in self.jobs if not (self.work / output).exists()}
        to_do = {output for output in missing if rule_of(output) != "data"} | self.repeated
        return missing & to_do.union(*(self.jobs[output]["inputs"] for output in to_do))


def rule_of(output: str) -> str:
    return output.partition("/")[0]


def _by_name(outputs: Iterable[str]) -> dict[str, str]:
    """A job's name ends in its digest, so no two rules share one."""
    return {Path(output).stem: output for output in outputs}
