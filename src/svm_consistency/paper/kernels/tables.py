"""The tables of the chapters on kernels, universality and background."""

from collections.abc import Collection, Mapping

import pandas as pd

from svm_consistency.checks.wording import significant
from svm_consistency.paper.kernels.claims.approach import APPROACH_TABLES, Approach
from svm_consistency.paper.kernels.claims.evidence import of_families
from svm_consistency.report.results import Results


def worst_by_case(
    table: pd.DataFrame,
    topic: str,
    columns: Mapping[str, str],
    heading: str = "kernel",
    worst: str = "max",
) -> pd.DataFrame:
    """Each case's worst value in some columns of a topic, under new names, controls last."""
    rows = table[table["topic"] == topic]
    is_control = rows["family"] == "control"
    rows = rows.assign(case=rows["case"].mask(is_control, "control: " + rows["case"]))
    ordered = pd.concat([rows[~is_control], rows[is_control]])
    shown = ordered.groupby("case", sort=False)[list(columns)].agg(worst).reset_index()
    return shown.rename(columns={"case": heading, **columns})


def approach_table(
    results: Results, families: Collection[str], variant: str = "plain"
) -> pd.DataFrame:
    """The least error of each kernel on each target, by either route."""
    tables = (results.table(need.name) for need in APPROACH_TABLES)
    best = Approach.read(*tables).of(families, variant).best
    errors = best.pivot_table("error", index="case", columns="target", sort=False)
    return errors.map(significant).rename_axis("kernel").reset_index()


def series_table(results: Results, family: str) -> pd.DataFrame:
    """The longest feature map in each dimension, and the one with a wrong constant term."""
    maps = of_families(results.table("series_maps"), [family])
    names = {"right": "as stated", "doubled": "control: constant term 1"}
    maps = (
        maps.assign(map=maps["map"].map(names)).dropna().sort_values(["map", "dimension", "degree"])
    )
    columns = {
        "case": "kernel",
        "map": "series",
        "dimension": "$d$",
        "degree": "degree",
        "error": "error",
        "bound": "tail bound",
    }
    return maps.groupby(["case", "map", "dimension"]).tail(1)[list(columns)].rename(columns=columns)
