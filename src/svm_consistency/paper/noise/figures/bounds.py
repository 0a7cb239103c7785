"""The figures and tables on Theorems 12, 15, 21 and 22 and their proofs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svm_consistency.checks.statistics import binomial_interval
from svm_consistency.checks.wording import MACHINES, extent, kernel_family, number, rounded
from svm_consistency.paper.noise.claims.noisy_bounds import bolder_term
from svm_consistency.paper.noise.claims.proof import LOSSES, loss_factors, step_sizes, step_summary
from svm_consistency.report import plots

THEOREMS = {"TwoNormSVM": "Theorem 12", "OneNormSVM": "Theorem 21"}


def atoms_table(runs: pd.DataFrame, machine: str) -> pd.DataFrame:
    """The runs of a problem and c, pooled over n."""
    groups = runs[runs["machine"] == machine].groupby(["distribution", "c"], sort=False)
    pooled = groups.agg(
        {"c_star": "first", "n": "min", "allowed_excess_risk": "first"}
        | {"largest_excess_risk": "max", "failures": "sum", "uncertified": "sum", "trials": "sum"}
    ).reset_index()
    failed = pooled["failures"] + pooled["uncertified"]
    return pd.DataFrame(
        {
            "problem": pooled["distribution"],
            "$c/c^*$": pooled["c"] / pooled["c_star"],
            "least $n$": pooled["n"],
            "excess allowed": pooled["allowed_excess_risk"],
            "largest seen": pooled["largest_excess_risk"],
            "failed or uncertified": failed.astype(str) + " of " + pooled["trials"].astype(str),
        }
    )


def tightness_table(tightness: pd.DataFrame, machine: str) -> pd.DataFrame:
    rows = tightness[tightness["machine"] == machine]
    return pd.DataFrame(
        {
            "problem": [problem_label(row) for _, row in rows.iterrows()],
            r"$\varepsilon$": rows["epsilon"],
            "$c^*$": rows["c_star"],
            r"$\mathcal N$": rows["covering_number"],
            "$n$ asked": rows["n_asked"],
            "$n$ that suffices": rows["n_suffices"],
            "ratio": rows["n_asked"] / rows["n_suffices"],
        }
    )


def tightness_figure(tightness: pd.DataFrame) -> Figure:
    figure, (axes,) = plots.panels()
    labels = [problem_label(row) for _, row in tightness.iterrows()]
    places = {label: place for place, label in enumerate(dict.fromkeys(labels))}
    tightness = tightness.assign(place=[places[label] for label in labels])
    for index, (machine, rows) in enumerate(tightness.groupby("machine", sort=False)):
        height, look = rows["place"] + 0.24 * index - 0.12, plots.look(index)
        look.update(ls="", ms=5)
        name = f"_{MACHINES[machine]}: suffices to asked"
        axes.hlines(height, rows["n_suffices"], rows["n_asked"], look["color"], lw=0.8, label=name)
        axes.plot(
            rows["n_suffices"], height, mfc="white", label=f"suffices, {MACHINES[machine]}", **look
        )
        axes.plot(rows["n_asked"], height, label=f"asked by {THEOREMS[machine]}", **look)
        cut = rows["n_asked_uncut"].where(~rows["atoms"])
        axes.plot(cut, height, "k|", ms=7, label="asked if each box were one cell")
        later = "asked by a later oracle inequality"
        axes.plot(rows["n_asked_later"], height, "kx", ms=5, label=later)
    plots.log_axes(axes, y=False)
    axes.set_yticks(list(places.values()), list(places))
    axes.set(xlabel="sample size n", ylim=(len(places) - 0.5, -0.5))
    plots.shared_legend(figure, columns=3)
    return figure


def problem_label(row: pd.Series) -> str:
    if row["atoms"]:
        return row["distribution"]
    return f"boxes in d = {row['dimension']}, gap {row['gap']:g}"


def steps_table(steps: pd.DataFrame) -> pd.DataFrame:
    summary = step_summary(steps)
    return pd.DataFrame(
        {
            "inequality": summary.index,
            "samples on which it says something": summary["tested"],
            "from how many problems": summary["problems"],
            "broken": summary["broken"],
            "closest ratio of its sides": summary["closest"].map("{:.2%}".format),
            r"share of its $\delta$ term needed": summary["allowance_used"].map("{:.0%}".format),
            "control samples that break it": summary["broken_outside"],
        }
    )


def losses_figure(losses: pd.DataFrame) -> Figure:
    """One bar a problem, from the n that suffices to the n asked, cut at each step of the proof."""
    figure, (axes,) = plots.panels()
    sizes, factors = step_sizes(losses), loss_factors(losses)
    places = np.arange(len(sizes), dtype=float)
    for index, (step, words) in enumerate(LOSSES.items()):
        starts = sizes[step] / factors[step]
        colour = plots.COLOURS[index]
        axes.barh(places, sizes[step] - starts, 0.5, starts, color=colour, label=words)
        for place, start, factor in zip(places, starts, factors[step], strict=True):
            height = place + (0.37 if index % 2 else -0.35)
            where, side = (start * factor**0.5, height), "center"
            if index == len(LOSSES) - 1:  # the last segments are narrow
                where, side = (1.1 * start * factor, place), "left"
            text = f"×{rounded(factor)}"
            axes.text(*where, text, ha=side, va="center", c=colour, size=8)
    plots.log_axes(axes, y=False)
    axes.set_yticks(places, [f"{name}\nε = {epsilon:g}" for name, _, epsilon in sizes.index])
    axes.set(xlabel="sample size n", xlim=(sizes.min().min() / 2, sizes.max().max() * 5))
    axes.set_ylim(len(sizes) - 0.4, -0.6)
    axes.grid(False, axis="y")
    plots.shared_legend(figure, columns=2)
    return figure


def losses_reading(losses: pd.DataFrame) -> str:
    factors = loss_factors(losses)
    order = np.log(factors).mean().sort_values(ascending=False).index
    first, second, last = (LOSSES[step] for step in order[[0, 1, -1]])
    sizes = [extent(factors[step]) for step in order[[0, 1, -1]]]
    return (
        f"On average over these problems, most is lost in {first}: a factor of {sizes[0]} in $n$. "
        f"Next comes {second}, with a factor of {sizes[1]}. Least is lost in {last}, with a "
        f"factor of {sizes[2]}."
    ).replace("*", r"\*")


def representative_figure(samples: pd.DataFrame) -> Figure:
    groups = samples.groupby("distribution", sort=False)
    figure, panels = plots.panels(len(groups), sharey=True)
    for axes, (name, rows) in zip(panels, groups, strict=True):
        x = rows["exponent"]
        axes.plot(x, rows["failure_term"], label="Lemma 14", **plots.look(0))
        axes.plot(x, bolder_term(rows), ls="--", label="control", **plots.look(1))
        band = rows["exact_lower"], rows["exact_upper"]
        axes.fill_between(x, *band, color=plots.COLOURS[2], alpha=0.5, label="exact tails")
        _frequencies(axes, rows[rows["failures"] > 0])
        plots.log_axes(axes, x=False)
        axes.set(title=name, xlabel="(δ/M)² n", ylabel="P(not representative)", ylim=(1e-8, 20))
    plots.shared_legend(figure)
    return figure


def _frequencies(axes: Axes, rows: pd.DataFrame) -> None:
    frequency = (rows["failures"] / rows["draws"]).to_numpy()
    intervals = np.reshape(
        list(map(binomial_interval, rows["failures"], rows["draws"], strict=True)), (-1, 2)
    )
    errors = np.abs(intervals.T - frequency)
    axes.errorbar(rows["exponent"], frequency, errors, fmt="k.", lw=1, label="simulated")


def rate_table(terms: pd.DataFrame, machine: str) -> pd.DataFrame:
    """The decimal logarithm of the failure term, at the second, the middle and the last n."""
    terms = terms[terms["machine"] == machine]
    sizes = np.unique(terms["n"])
    shown = terms[terms["n"].isin([*sizes[1:2], sizes[len(sizes) // 2], sizes[-1]])]
    keys = ["kernel", "dimension", "alpha", "beta"]
    table = (shown.pivot_table("log_failure_term", keys, "n", sort=False) / np.log(10)).rename(
        columns=lambda n: f"$n$ = {number(n)}"
    )
    table = table.reset_index().assign(kernel=lambda rows: rows["kernel"].map(kernel_family))
    return table.rename(columns={"dimension": "$d$", "alpha": r"$\alpha$", "beta": r"$\beta$"})
