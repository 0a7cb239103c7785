"""The plan: every job that the config's claims and the user's own items need."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property, partial

from svm_consistency.checks.claim import Claim
from svm_consistency.checks.experiment import Curves, Experiment, Need, RowsWith
from svm_consistency.checks.fitting import compile_solver
from svm_consistency.checks.judge import judge, table_path
from svm_consistency.jobs.digests import imported_files, source_files
from svm_consistency.jobs.files import ARCHIVE
from svm_consistency.jobs.job import Call, Job, Part, Uses
from svm_consistency.jobs.mistakes import ConfigError
from svm_consistency.jobs.parts import curve_parts, experiment_parts
from svm_consistency.own.jobs import OwnItem, own_items
from svm_consistency.paper.catalogue import ILLUSTRATIONS, all_claims
from svm_consistency.paper.glossary import GLOSSARY, glossary, numbered_parts
from svm_consistency.report.chapters import (
    Chapter,
    execute_chapter,
    figure_paths,
    latex_path,
    read_chapters,
)
from svm_consistency.report.page import build_report
from svm_consistency.report.templates import ASSETS
from svm_consistency.study.config import Config
from svm_consistency.study.paths import PACKAGE
from svm_consistency.study.provenance import provenance

DRAWING_LIBRARIES = ("matplotlib", "mistune", "latex2mathml")
MOST_JOBS = 50_000
ALL_CLAIMS = "all"  # the tag of a cell that reads every claim


@dataclass(frozen=True)
class Maker:
    job: Callable[[], Job]
    """Most runs ask for no single file, so the job is planned only on demand."""
    certain: bool = True
    """False for a figure that a notebook draws only if there is something to show."""


@dataclass(frozen=True)
class Plan:
    config: Config
    chapters: list[Chapter]
    claims: list[Claim]
    paper_parts: list[Part]
    items: list[OwnItem]

    @cached_property
    def parts(self) -> list[Part]:
        return [*self.paper_parts, *(part for item in self.items for part in item.parts)]

    @cached_property
    def topics(self) -> set[str]:
        """The tags of the notebooks' cells that this run shows."""
        topics = {claim.id for claim in self.claims} | {item.topic for item in self.items}
        return topics | {ALL_CLAIMS, *ILLUSTRATIONS} if self.config.has_all_claims else topics

    @cached_property
    def compiled(self) -> Job:
        """Fills numba's cache once, before the jobs that fit."""
        return Job("compile", "solver", Call(compile_solver), seconds=20)

    @cached_property
    def verdicts(self) -> Job:
        return _claims_job("all", self.claims, self.parts, self.items)

    @cached_property
    def report(self) -> Job:
        """Depends on all other jobs, and gives all the files that are published."""
        notebooks = [
            _notebook_job(chapter, self.topics, self.items, self.verdicts)
            for chapter in self.chapters
            if chapter.cells_on(self.topics)
        ]
        return _report_job(self.config, [self.verdicts, *notebooks])

    @cached_property
    def makers(self) -> dict[str, Maker]:
        """For each file that the run may publish, the least work that gives it."""
        makers = {
            "report.html": Maker(lambda: self.report),
            "claims.json": Maker(lambda: self.verdicts),
        }
        for table in dict.fromkeys(part.table for part in self.parts):
            parts = [part for part in self.parts if part.table == table]
            makers[table_path(table)] = Maker(partial(_claims_job, table, [], parts))
        for item in self.items:
            saving = Maker(partial(_claims_job, item.figure, [], [], [item]), certain=False)
            makers |= dict.fromkeys(item.files, saving)
        for chapter in self.chapters:
            if chapter.cells_on(self.topics):
                makers |= self._makers_in(chapter)
        return makers

    def _makers_in(self, chapter: Chapter) -> dict[str, Maker]:
        def maker(topics: Collection[str], items: list[OwnItem], certain: bool = True) -> Maker:
            return Maker(partial(self._excerpt, chapter, topics, items), certain)

        items = [item for item in self.items if item.topic in chapter.topics]
        makers = {chapter.published_path: maker(self.topics & {*chapter.topics}, items)}
        for figure in chapter.figures(self.topics):
            needed = maker(figure.topics or self.topics, [], figure.certain)
            makers |= dict.fromkeys(figure_paths(figure.name), needed)
        for table, topics in chapter.tables(self.topics).items():
            makers[latex_path(table)] = maker(topics or self.topics, [])
        for item in items:
            paths = [*figure_paths(item.figure), *map(latex_path, item.tables)]
            makers |= dict.fromkeys(paths, maker([item.topic], [item]))
        return makers

    def _excerpt(self, chapter: Chapter, topics: Collection[str], items: list[OwnItem]) -> Job:
        """The chapter's cells on these topics, from no more tables than they need."""
        claims = [claim for claim in self.claims if claim.id in topics or ALL_CLAIMS in topics]
        needs = _needs(claims, topics)
        parts = [part for part in self.paper_parts if _is_needed(part, needs)]
        parts += [part for item in items for part in item.parts]
        verdicts = _claims_job(chapter.path.stem, claims, parts, items)
        return _notebook_job(chapter, topics, items, verdicts)

    def jobs(self, last: Job) -> dict[str, Job]:
        """The job and all that it needs, by output, each after its inputs."""
        found = {self.compiled.output: self.compiled}

        def add(job: Job) -> None:
            if job.output not in found:
                for earlier in job.inputs:
                    add(earlier)
                found[job.output] = job

        add(last)
        return found


def make_plan(config: Config) -> Plan:
    chapters = read_chapters(config.project / "notebooks")
    claims = _in_reading_order(config.claims, chapters)
    plan = Plan(config, chapters, claims, list(_paper_parts(config)), own_items(config.settings))
    if not plan.parts:
        raise ConfigError(
            "nothing to run: set `paper: true` and list `claims`, "
            "or add your own `kernels`, `distributions` or `datasets`"
        )
    return plan


def _needs(claims: Iterable[Claim], topics: Iterable[str]) -> list[Need]:
    illustrations = [need for topic in topics for need in ILLUSTRATIONS.get(topic, [])]
    return [*(need for claim in claims for need in claim.needs), *illustrations]


def _is_needed(part: Part, needs: Iterable[Need]) -> bool:
    return any(
        fnmatchcase(part.columns.get("curve", ""), need.pattern)
        if isinstance(need, Curves)
        else isinstance(need, RowsWith) or need.name == part.table
        for need in needs
    )


def _in_reading_order(claims: list[Claim], chapters: list[Chapter]) -> list[Claim]:
    order = [topic for chapter in chapters for topic in chapter.topics] + list(all_claims())
    return sorted(claims, key=lambda claim: order.index(claim.id))


def _paper_parts(config: Config) -> Iterator[Part]:
    settings = config.settings
    needs = _needs(config.claims, ILLUSTRATIONS if config.has_all_claims else [])
    experiments = {need.name: need for need in needs if isinstance(need, Experiment)}
    for name in sorted(experiments):
        parts = list(experiment_parts(experiments[name], config.arguments[name]))
        if not parts:
            raise ConfigError(
                f"experiments.{name}.{experiments[name].split}: is empty; add an item"
            )
        yield from parts

    curves = _planned_curves(config, {need.pattern for need in needs if isinstance(need, Curves)})
    for name in curves:
        yield from curve_parts(name, config.curves[name], settings.grids, settings.seed)


def _planned_curves(config: Config, patterns: set[str]) -> list[str]:
    """Those that the claims need; with all claims, also those that none of them needs."""
    grids = config.settings.grids
    jobs = {
        name: len(curve.problems) * sum(len(list(grids[key].blocks())) for key in curve.grids)
        for name, curve in config.curves.items()
    }
    for pattern in sorted(patterns):
        if not any(count for name, count in jobs.items() if fnmatchcase(name, pattern)):
            raise ConfigError(
                f"curves: a claim needs {pattern}; give it a problem and a grid with sizes"
            )
    if config.has_all_claims:
        patterns = {"*"}
    planned = [name for name in jobs if any(fnmatchcase(name, pattern) for pattern in patterns)]
    if (total := sum(jobs[name] for name in planned)) > MOST_JOBS:
        raise ConfigError(
            f"grids: {total:,} training jobs are past the limit of {MOST_JOBS:,}; "
            "lower `seeds` or raise `block`"
        )
    return planned


def _claims_job(
    label: str, claims: list[Claim], parts: list[Part], items: Iterable[OwnItem] = ()
) -> Job:
    arguments = {
        "claims": [claim.reference for claim in claims],
        "parts": [(part.table, part.columns) for part in parts],
    }
    code = {file for claim in claims for file in source_files(claim.check.__module__)}
    inputs = [part.job for part in parts] + [item.archive for item in items if item.archive]
    return Job("claims", label, Call(judge, arguments), inputs, Uses(sorted(code)), ARCHIVE, 5)


def _notebook_job(
    chapter: Chapter, topics: Collection[str], items: list[OwnItem], verdicts: Job
) -> Job:
    tables = list(chapter.tables(topics))
    tables += [table for item in items if item.topic in chapter.topics for table in item.tables]
    arguments = {"path": chapter.published_path, "cells": chapter.cells_on(topics)}
    call = Call(execute_chapter, arguments | {"tables": tables})
    files = [*imported_files(chapter.code, PACKAGE), ASSETS / "fragments.html"]
    # A chapter's package may keep scripts and styles, which its notebook puts into the page.
    folders = sorted({file.parent / "assets" for file in files} - {ASSETS})
    files += [file for folder in folders for file in sorted(folder.rglob("*.*"))]
    uses = Uses(files, DRAWING_LIBRARIES)
    return Job("notebooks", chapter.path.stem, call, [verdicts], uses, ARCHIVE, 8)


def _report_job(config: Config, inputs: list[Job]) -> Job:
    reference = config.project / "reference/claims.json"
    arguments = {
        "provenance": provenance(config),
        "reference": json.loads(reference.read_bytes()) if reference.exists() else [],
        "glossary": glossary(),
        "parts": numbered_parts(),
    }
    uses = Uses(
        [*sorted(ASSETS.iterdir()), GLOSSARY], (*DRAWING_LIBRARIES, "nbconvert", "beautifulsoup4")
    )
    return Job("page", "report", Call(build_report, arguments), inputs, uses, ARCHIVE, 5)
