"""The figures of the chapter on margins. Each leaves out what a narrowed run did not measure."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from svm_consistency.checks.statistics import binomial_interval, worst_case
from svm_consistency.checks.wording import rounded
from svm_consistency.paper.margins.claims import exact
from svm_consistency.paper.margins.claims.evidence import (
    is_positive,
    positive_risk_decay,
    select_series,
)
from svm_consistency.paper.margins.claims.rates import GUESSING
from svm_consistency.paper.margins.claims.zero_risk import exact_rates
from svm_consistency.paper.margins.experiments.search import MACHINES
from svm_consistency.report.plots import log_axes, look, panels, shared_legend
from svm_consistency.theory import cells
from svm_consistency.theory.later_bounds import margin_constant

SOFT_NAMES = {"TwoNormSVM": "2-norm machine", "OneNormSVM": "1-norm machine"}
THEOREMS = {
    "thm18": "Theorem 18 (2-norm)",
    "thm24": "Theorem 24 (1-norm)",
    "thm25": "Theorem 25 (hard margin)",
}
STEP_NAMES = [
    "1. fill every heavy cell",
    "2. the printed m",
    "3. every cell as light as ε/M",
    "4. the tail inequality",
    "5. the last line",
]
ZERO_RISK_AT = 1e-5


def _plain_log_y(axes: Axes) -> None:
    axes.yaxis.set(major_locator=LogLocator(subs=(1, 2, 5)), major_formatter="{x:g}")


def offsets_figure(profiles: pd.DataFrame) -> Figure:
    samples = profiles[profiles["shift"].abs() <= 1.2].groupby("sample")
    figure, axes = panels(len(samples))
    for panel, (_, profile) in zip(axes, samples, strict=True):
        panel.plot(profile["shift"], profile["objective"])
        panel.set(
            title=f"free support vectors: {profile['free_vectors'].max():g}",
            xlabel="change of the offset b",
            ylabel="1-norm objective",
        )
    return figure


def two_atoms_figure(pair: pd.DataFrame) -> Figure:
    figure, axes = panels(3, columns=3, sharey=True)
    for index, (panel, (theorem, name)) in enumerate(zip(axes, THEOREMS.items(), strict=True)):
        curve, colour = pair[pair["machine"] == MACHINES[theorem]], look(index)["color"]
        panel.plot(curve["n"], np.exp(curve["log_failure_upper"]), color=colour, label="_exact")
        bound = np.exp(curve["log_bound"].clip(upper=0))
        panel.plot(curve["n"], bound, "--", color=colour, label="_bound")
        log_axes(panel)
        panel.set(title=name, xlabel="sample size n", ylim=(1e-8, 3))
    axes[0].set(ylabel="chance of failure")
    return figure


def growth_figure(cases: pd.DataFrame) -> Figure:
    figure, (by_cover, by_cost) = panels(2, sharey=True)
    for index, (theorem, name) in enumerate(THEOREMS.items()):
        with_cover, with_cost = exact.growth(cases[cases["theorem"] == theorem])
        by_cover.plot(with_cover, label=name, **look(index))
        if MACHINES[theorem] in SOFT_NAMES:
            by_cost.plot(1 / with_cost.index, with_cost, **look(index))
    for panel in (by_cover, by_cost):
        log_axes(panel, x=any(np.size(line.get_xdata()) for line in panel.lines))
    by_cover.xaxis.set(major_locator=LogLocator(base=2), major_formatter="{x:g}")
    _plain_log_y(by_cover)
    by_cover.set(xlabel="covering number M", ylabel="n asked / n that suffices")
    by_cost.set(xlabel="1/c, on two atoms")
    shared_legend(figure, columns=3)
    return figure


def step_losses(table: pd.DataFrame) -> pd.DataFrame:
    """The factor by which each step raises n, a row a problem."""
    sizes = table.set_index("problem")[["n_suffices", *cells.STEPS]].dropna().astype(float)
    return (sizes / sizes.shift(axis=1))[cells.STEPS].set_axis(STEP_NAMES, axis=1)


def steps_figure(losses: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1)
    figure.set_figheight(1.4 + 0.3 * len(losses))
    ends, rows = losses.cumprod(axis=1), np.arange(len(losses))
    widest = np.log(ends.max(axis=None))
    for index, step in enumerate(losses):
        factors, right = losses[step].to_numpy(), ends[step].to_numpy()
        left = right / factors
        axes.barh(rows, right - left, left=left, color=look(index)["color"], alpha=0.6, label=step)
        for row in rows[np.log(factors) > widest / 24]:
            middle = np.sqrt(left[row] * right[row])
            axes.text(middle, row, rounded(factors[row]), ha="center", va="center", size=8)
    log_axes(axes, y=False)
    axes.set_yticks(rows, losses.index)
    axes.invert_yaxis()
    axes.grid(visible=False, axis="y")
    axes.set(xlabel="n after each step / n that suffices", xlim=(1, None))
    shared_legend(figure, columns=3)
    return figure


def loads_figure(loads: pd.DataFrame) -> Figure:
    figure, axes = panels(2, sharey=True)
    for panel, (machine, name) in zip(axes, SOFT_NAMES.items(), strict=True):
        own = loads[loads["machine"] == machine]
        for index, (origin, size) in enumerate([("random", 2), ("built", 5)]):
            edges = own[own["origin"] == origin]
            style = {"ls": "", "ms": size, "label": f"{origin} samples", **look(index)}
            panel.plot(edges["norm_share"], edges["load"], **style)
        panel.axhline(cells.SHARP_LOADS[machine], color="k", lw=1, label="sharper limit")
        panel.axhline(cells.printed_load(machine), color="k", lw=1, ls=":", label="paper's limit")
        log_axes(panel, x=False)
        panel.set(title=name, xlabel="t = γ‖w‖", ylim=(0.02, 6), xlim=(0, 1.02))
    _plain_log_y(axes[0])
    axes[0].set(ylabel="load c·m·γ² near z")
    shared_legend(figure)
    return figure


def zero_risk_figure(series: pd.DataFrame, pairs: pd.DataFrame) -> Figure:
    figure, (axes, exact_panel) = panels(2)
    curves = {f"{name}, with a gap": ("zero-risk", machine) for machine, name in SOFT_NAMES.items()}
    curves["2-norm machine, classes touch"] = ("no-gap", "TwoNormSVM")
    for index, (label, selection) in enumerate(curves.items()):
        runs = select_series(series, *selection)
        counts = is_positive(runs).groupby(runs["n"]).agg(["sum", "size"]).query("sum > 0")
        if counts.empty:
            continue
        share = (counts["sum"] / counts["size"]).to_numpy()
        ends = np.array([binomial_interval(*row) for row in counts.to_numpy()]).T
        beside = counts.index.to_numpy() + index - 1  # so that equal points do not hide each other
        axes.errorbar(beside, share, abs(ends - share), ls="", ms=5, label=label, **look(index))
        decay = positive_risk_decay(runs)
        fitted = np.exp(decay.intercept - decay.rate * counts.index.to_numpy())
        axes.plot(beside, fitted, color=look(index)["color"], lw=0.9, label=f"_{label}: fit")
    log_axes(axes, x=False, y=bool(axes.lines))
    _plain_log_y(axes)
    axes.set(xlabel="sample size n", ylabel="share of runs with a positive risk")
    rates = exact_rates(pairs[pairs["machine"] == "TwoNormSVM"]).query("rho > 0")
    least = rates.groupby("light_mass").min()
    exact_panel.plot(least["late_rate"], label="two atoms: at the largest n", **look(5))
    exact_panel.plot(least["rho"], label="two atoms: for all n ≥ mM", **look(3))
    exact_panel.plot(least["zero_risk_rate"], "k:", label="the proof's rate")
    log_axes(exact_panel, x=len(least) > 0, y=len(least) > 0)
    exact_panel.set(xlabel="mass of the light atom", ylabel="rate ρ")
    shared_legend(figure, columns=3)
    return figure


def learning_curve_figure(curves: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1)
    for index, (gap, runs) in enumerate(worst_case(curves).groupby("gap", sort=False)):
        style = look(index)
        by_size = runs["risk"].clip(lower=ZERO_RISK_AT).groupby(runs["n"])
        quantile = by_size.quantile(1 - runs["failure"].iloc[0])
        axes.plot(quantile, label=f"gap {gap:g}", **style)
        axes.fill_between(
            quantile.index, by_size.median(), by_size.max(), color=style["color"], alpha=0.15, lw=0
        )
        numerator = runs["corollary26_constant"].iloc[0]
        n = numerator / np.array([GUESSING, 10 * ZERO_RISK_AT])
        axes.plot(n, numerator / n, ":", color=style["color"], label=f"_gap {gap:g}: Corollary 26")
        later = margin_constant(runs["margin"].iloc[0], runs["failure"].iloc[0])
        n = np.array([(later / GUESSING) ** 2, n[-1]])
        label = f"_gap {gap:g}: later margin bound"
        axes.plot(n, later / np.sqrt(n), "--", color=style["color"], lw=0.9, label=label)
    log_axes(axes)
    axes.set(xlabel="sample size n", ylabel="risk", ylim=(ZERO_RISK_AT / 2, 1))
    shared_legend(figure)
    return figure


def polynomials_figure(risks: pd.DataFrame) -> Figure:
    figure, axes = panels(2, sharey=True)
    on_line = risks[risks["dimension"] == risks["dimension"].min()]
    counts = sorted(on_line["intervals"].unique())
    for panel, (machine, title) in zip(axes, SOFT_NAMES.items(), strict=True):
        fits = on_line[on_line["machine"] == machine]
        polynomial, control = (fits[fits["role"] == role] for role in ("polynomial", "control"))
        for index, (degree, group) in enumerate(polynomial.groupby("degree")):
            floor = group.groupby("intervals")["best_by_search"].first()
            panel.plot(floor, color=look(index)["color"], lw=1, label=f"_degree {degree}: least")
            beside = group["intervals"] * 1.04 ** (index - 1)
            panel.plot(beside, group["risk"], ls="", label=f"degree {degree}", **look(index))
        panel.plot(control["intervals"], control["risk"], "k*", ms=8, label="universal kernel")
        log_axes(panel, y=False)
        panel.set_xticks(counts, map(str, counts))
        panel.set(title=title, xlabel="alternating intervals", ylabel="risk")
    shared_legend(figure)
    return figure
