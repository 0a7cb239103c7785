"""The tables and lists of the chapter on margins, under the headings that readers see."""

import numpy as np
import pandas as pd

from svm_consistency.checks.wording import counted, number, rounded, sentences
from svm_consistency.paper.margins.claims import exact
from svm_consistency.paper.margins.claims.evidence import tightness
from svm_consistency.paper.margins.claims.phrases import too_few_runs
from svm_consistency.paper.margins.experiments.search import MACHINES
from svm_consistency.paper.margins.figures import THEOREMS
from svm_consistency.report.results import Results

HEADINGS = {
    "margin_lower": r"$\gamma \ge$",
    "cover": "$M$",
    "m": "$m$",
    "ball_cover": "explicit cover",
    "ball_cover_printed": "$2A^d$",
    "n_asked": "$n$ asked",
    "n_asked_corollary26": "$n$ asked",
    "n_suffices": "suffices",
    "runs_at_bound": "runs at $n$ asked",
}


def slabs_of(results: Results, theorem: str) -> pd.DataFrame:
    """The simulated problems for which the theorem names an n, from the easiest."""
    asked = "n_asked_corollary26" if theorem == "cor26" else "n_asked"
    constants = results.table("margin_bounds").dropna(subset=asked)
    own = constants[constants["machine"] == MACHINES[theorem]]
    table = tightness(own, results.table("margin_runs"), asked)
    names = [f"d = {row.dimension}, gap {row.gap:g}" for row in table.itertuples()]
    return table.assign(problem=names).sort_values(["dimension", "gap"], ascending=[True, False])


def tightest_of(results: Results, theorem: str) -> pd.DataFrame:
    """The tightest problem found, as a table of one row, or of none."""
    cases = results.table("worst_cases")
    row = exact.settled(cases[(cases["theorem"] == theorem) & cases["at_goal"]]).head(1)
    names = [f"tightest: {counted(atoms, 'atom')}" for atoms in row["atoms"]]
    return row.assign(problem=names, margin_lower=row["margin"], n_asked_corollary26=row["n_asked"])


def both_ends_of(results: Results, theorem: str) -> pd.DataFrame:
    return pd.concat([tightest_of(results, theorem), slabs_of(results, theorem)], ignore_index=True)


def show_sizes(
    results: Results, theorem: str, name: str, *columns: str, tex: str | None = None
) -> None:
    table = both_ends_of(results, theorem)
    if table.empty:
        return
    hard = MACHINES[theorem] == "MaxMarginSVM"
    goals = dict.fromkeys(
        f"a risk of at most {row.epsilon:g} with probability {1 - row.failure:g}"
        + ("" if hard else f", for $c = {row.c:g}$")
        for row in table.itertuples()
    )
    kernels = "".join(f" The slabs have the kernel `{k}`." for k in set(table["kernel"].dropna()))
    results.show_table(
        table[["problem", "margin_lower", *columns]].rename(columns=HEADINGS),
        sentences(
            f"{name}. The goal is {'; further down, '.join(goals)}.{kernels} Atoms have a Gaussian "
            "kernel whose width the search chose.",
            too_few_runs(table),
        ),
        tex,
    )


def growth_in_words(cases: pd.DataFrame) -> str:
    """A list in Markdown, with an item for each theorem."""

    def ends(name: str, ratios: pd.Series) -> str:
        first, *_, last = (f"{rounded(r)} at ${name}$ = {number(at)}" for at, r in ratios.items())
        return f"The ratio goes from {first} to {last}."

    def law(theorem: str, ratios: pd.Series) -> str:
        doublings = np.log2(ratios.index.to_numpy(dtype=float))
        if MACHINES[theorem] == "MaxMarginSVM":
            return (
                f"Each doubling of $M$ adds about {rounded(np.polyfit(doublings, ratios, 1)[0])}."
            )
        exponent = np.polyfit(doublings, np.log2(ratios), 1)[0]
        return f"Over that range it grows about like $M^{{{exponent:.1f}}}$."

    items = []
    for theorem, own in cases.groupby("theorem"):
        by_cover, by_cost = exact.growth(own)
        if text := sentences(
            len(by_cover) > 1 and ends("M", by_cover),
            len(by_cover) > 2 and law(theorem, by_cover),
            len(by_cost) > 1 and ends("c", by_cost),
        ):
            items.append(f"- **{THEOREMS[theorem]}.** {text}")
    return "\n".join(items)


def inequality_table(shares: dict[str, float]) -> pd.DataFrame:
    return pd.DataFrame(shares.items(), columns=["inequality", "largest left side / right side"])
