"""What a claim is, and how a finding becomes a verdict."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, SupportsFloat

import numpy as np

from svm_consistency.checks.experiment import Need
from svm_consistency.checks.wording import sentences

Evidence = Literal["exact", "simulation", "illustration"]
Source = Literal["paper", "background", "later"]
Verdict = Literal["supported", "corrected", "refuted", "inconclusive"]
Truth = bool | np.bool_


@dataclass(frozen=True, kw_only=True)
class Finding:
    holds: Truth | None
    """The statement as printed. False needs a counterexample; None: the grid cannot tell."""
    control_rejected: Truth
    conclusion: str = ""
    """One plain sentence, which leads the summary unless the verdict is inconclusive."""
    summary: str
    """The key figures: a sentence or two of Markdown that stay true whatever the tables hold."""
    detail: str = ""
    """The rest of what was measured, which the report folds away."""
    power: str
    """How wrong the statement could be and still pass, with the run's own figures."""
    headline: str = ""
    """For the report's first screen, if the verdict is not inconclusive."""
    values: Mapping[str, SupportsFloat]
    repair_holds: Truth | None = False
    """The repaired statement, where there is one; None: the grid cannot tell."""

    @property
    def verdict(self) -> Verdict:
        if self.holds is None or not self.control_rejected:
            return "inconclusive"
        if self.holds:
            return "supported"
        if self.repair_holds is None:
            return "inconclusive"
        return "corrected" if self.repair_holds else "refuted"

    @property
    def in_short(self) -> str:
        undecided = self.conclusion and self.verdict == "inconclusive"
        return sentences("This run cannot decide." if undecided else self.conclusion, self.summary)


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    title: str
    location: str = ""
    """Where the paper states it or, if it is not the paper's, uses or raises the matter."""
    statement: str
    """What is printed there, in our words."""
    repair: str = ""
    """What we put in its place if the verdict is "corrected"."""
    evidence: Evidence
    source: Source = "paper"
    control: str
    needs: Sequence[Need]
    check: Callable[..., Finding]
    """Takes one DataFrame for each of `needs`, in their order."""

    @property
    def reference(self) -> str:
        """Where a job finds it. The name is the check's, whose place the claim takes."""
        return f"{self.check.__module__}:{self.check.__name__}"


def claim(id: str, **fields: Any) -> Callable[[Callable[..., Finding]], Claim]:
    """Declare a claim, with the fields of `Claim`. Its texts are Markdown, with TeX in dollars."""
    return lambda check: Claim(id=id, check=check, **fields)
