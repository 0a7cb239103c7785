"""Where a run's files go, and which of them it must write."""

import re
from pathlib import Path

from svm_consistency.jobs.digests import digest
from svm_consistency.jobs.mistakes import ConfigError
from svm_consistency.paper.catalogue import all_claims
from svm_consistency.study.manifest import Manifest
from svm_consistency.study.plan import Plan

OTHER_STUDIES = "other-studies"
LONGEST_NAME = 80


def folder_for(plan: Plan) -> Path:
    """The results folder, or a folder within it where the plan would replace another study."""
    results = plan.config.settings.results
    is_there = any((results / name).exists() for name in ("report.html", "claims.json"))
    held = Manifest.read(results) if is_there else Manifest()
    claims, items = [claim.id for claim in plan.claims], [item.figure for item in plan.items]
    drops_claims = all_claims().keys() & set(held.claims) - set(claims)
    # A study in which some own items have changed is still the same study.
    drops_items = held.items and set(held.items).isdisjoint(items)
    if not (drops_claims or drops_items):
        return results
    name = "+".join((["paper"] if len(claims) == len(all_claims()) else claims) + items)
    if len(name) > LONGEST_NAME:
        name = f"{name[:LONGEST_NAME]}.{digest(name)}"
    return results / OTHER_STUDIES / name


class Publication:
    """Raises a ConfigError if the plan's files would replace the user's."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.folder = plan, folder_for(plan)
        self._manifest = Manifest.read(self.folder)
        self._refuse_users_files()
        self.untouched = {
            name for name in self._manifest.files if self._manifest.is_untouched(self.folder, name)
        }
        self._promised = [name for name, maker in plan.makers.items() if maker.certain]

    @property
    def outputs(self) -> list[str]:
        """Snakemake may delete an output, so a file that the user has changed is none."""
        return [
            name
            for name in self._promised
            if name in self.untouched or not (self.folder / name).exists()
        ]

    @property
    def single_targets(self) -> str:
        """A pattern for their names. report.html links to all the others, so it comes with them."""
        names = sorted(self.plan.makers.keys() - ({"report.html"} & set(self.outputs)))
        return "|".join(map(re.escape, names))

    def is_current(self, name: str) -> bool:
        source, maker = self._manifest.sources.get(name), self.plan.makers.get(name)
        return name in self.untouched and (
            source == self.plan.report.output
            or (maker is not None and source == maker.job().output)
        )

    @property
    def is_all_current(self) -> bool:
        return all(map(self.is_current, [*self._promised, *self._manifest.files]))

    def _refuse_users_files(self) -> None:
        ours = [self.folder / name for name in self._manifest.files]
        new = [self.folder / name for name in self.plan.makers if name not in self._manifest.files]
        read = {file.resolve() for part in self.plan.parts for file in part.job.uses.files}
        if inputs := [path for path in ours + new if path.resolve() in read]:
            raise ConfigError(
                f"results_dir: the study reads {inputs[0]}, which its results would replace; "
                "choose another folder, or move the file"
            )
        in_the_way = [path for path in new if path.exists()]
        in_the_way += filter(Path.is_file, {path.parent for path in new})
        if in_the_way:
            more = f" and {len(in_the_way) - 1} more" if len(in_the_way) > 1 else ""
            raise ConfigError(
                f"results_dir: the results would replace {in_the_way[0]}{more}, which no run has "
                "written there; choose another folder, or move what is in the way"
            )
