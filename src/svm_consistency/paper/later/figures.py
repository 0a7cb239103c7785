"""The figures and tables of the chapter on later results."""

import numpy as np
import pandas as pd
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from svm_consistency.checks.statistics import worst_case
from svm_consistency.checks.wording import MACHINES, extent, number, out_of, span
from svm_consistency.paper.later.claims.rates import slopes
from svm_consistency.paper.noise.claims.gains import gains
from svm_consistency.paper.noise.figures.bounds import problem_label
from svm_consistency.report import plots
from svm_consistency.report.plots import log_axes, look, panels, shared_legend
from svm_consistency.theory.losses import POWERS, calibration_bound

FLOOR = 1e-6  # smaller excess risks and losses are drawn at this
DOTS_A_DECADE = 12
SIZES = {"n_asked": "paper", "n_asked_later": "later", "n_suffices": "suffices"}
LOSSES = {"OneNormSVM": "excess hinge loss", "TwoNormSVM": "excess squared hinge loss"}


def calibration_figure(ordinary: pd.DataFrame, built: pd.DataFrame) -> Figure:
    figure, axes = panels(2, sharey=True)
    losses = pd.concat([ordinary, built])["excess_loss"].clip(lower=FLOOR)
    line = np.array([min([1e-4, *losses / 2]), max([2, *losses * 1.2])])
    kinds = [(ordinary, "all other fits", 2, 0.5), (built, "samples built to be worst", 4, 1)]
    for panel, machine in zip(axes, POWERS, strict=True):
        panel.plot(line, calibration_bound(machine, line), "k", lw=1, label="the bound")
        for index, (fits, label, size, alpha) in enumerate(kinds):
            points = fits.loc[fits["machine"] == machine, ["excess_loss", "excess_risk"]]
            # Of the points that would hide each other, one is drawn.
            points = points.clip(lower=FLOOR)
            hidden = (DOTS_A_DECADE * points.map(np.log10)).round().duplicated()
            x, y = points.to_numpy()[~hidden].T
            panel.plot(x, y, ls="", ms=size, alpha=alpha, label=label, **look(index))
        log_axes(panel)
        panel.set(title=f"{MACHINES[machine]} machine", xlabel=LOSSES[machine])
        panel.set(xlim=line, ylim=(FLOOR / 2, 2))
    axes[1].plot(line, line, "k:", lw=1, label="control: no square root")
    axes[0].set(ylabel="excess risk")
    shared_legend(figure)
    return figure


def uneven_noise_figure(uneven: pd.DataFrame) -> Figure:
    figure, (axes,) = panels(1)
    term = uneven.groupby("noise_spread")["theorem12_term"].max()
    axes.plot(term, "k", marker=".", label="Theorem 12's term, for any n")
    for index, (machine, rows) in enumerate(uneven.groupby("machine")):
        worst, name = rows.groupby("noise_spread").max(numeric_only=True), MACHINES[str(machine)]
        axes.plot(worst["bound"], label=f"{name}: bound from the loss", **look(index))
        axes.plot(worst["excess_risk"], ls=":", mfc="white", label=f"{name}: true", **look(index))
    axes.set_yscale("symlog", linthresh=0.01, linscale=0.5)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.set(xlabel="spread of the noise, p* − q*", ylabel="excess risk", ylim=(-0.001, None))
    shared_legend(figure, columns=3)
    return figure


def schedule_figure(fits: pd.DataFrame) -> Figure:
    """Each schedule at its d and β, coloured by the excess risk at which it ends."""
    figure, axes = panels(2, sharey=True)
    figure.set_figheight(4)
    keys = ["machine", "dimension", "beta"]
    last = worst_case(fits[fits["n"] == fits["n"].max()])
    ends = last.groupby(keys)["excess_risk"].mean().clip(lower=FLOOR).reset_index()
    ends = ends.merge(gains(fits)[[*keys, "pulls_away"]].astype(last[keys].dtypes), how="left")
    norm = LogNorm(min(ends["excess_risk"].min(), 0.01), max(ends["excess_risk"].max(), 0.1))
    d = np.geomspace(0.8, 1.25 * fits["dimension"].max(), 100)
    old = np.minimum(1 / d, 1)
    for panel, machine in zip(axes, POWERS, strict=True):
        panel.fill_between(
            d, 0, old, color=plots.COLOURS[4], alpha=0.35, lw=0, label="2001: β < 1/d"
        )
        panel.fill_between(
            d, old, 1, color=plots.COLOURS[5], alpha=0.25, lw=0, label="derived here: β < 1"
        )
        if machine == "OneNormSVM":
            panel.axhline(0.5, color="k", ls="--", lw=0.8, label="2008, no offset: β < 1/2")
        own = ends[ends["machine"] == machine]
        for marker, rows, label in [
            ("o", own["pulls_away"].eq(True), "pulls away from β = 0"),
            ("X", own["pulls_away"].ne(True), "control, or not seen to pull away"),
        ]:
            x, y, colour = own.loc[rows, ["dimension", "beta", "excess_risk"]].to_numpy(float).T
            dots = panel.scatter(x, y, 110, colour, marker=marker, norm=norm, ec="k", lw=0.5)
            dots.set_label(f"_{label}")
            panel.plot([], [], marker, color="white", mec="k", ms=7, label=label)
        log_axes(panel, y=False)
        dimensions = sorted(set(fits["dimension"]))
        panel.set_xticks(dimensions, map(str, dimensions))
        panel.set(title=f"{MACHINES[machine]} machine", xlabel="dimension d", xlim=d[[0, -1]])
        panel.grid(False)
    axes[0].set(ylabel="exponent β", yticks=sorted(set(fits["beta"])))
    figure.colorbar(dots, ax=axes, label=f"mean excess risk at n = {number(fits['n'].max())}")
    shared_legend(figure, columns=3)
    return figure


def sparseness_figure(shares: pd.DataFrame) -> Figure:
    cases = shares.groupby(["distribution", "kernel"], sort=False)
    figure, axes = panels(len(cases), sharey=True)
    for panel, ((name, _), case) in zip(axes, cases, strict=True):
        for index, machine in enumerate(POWERS):
            rows, style = case[case["machine"] == machine], look(index)
            own, starved = rows[rows["beta"] != 0], rows[rows["beta"] == 0]
            lower, upper, colour = own["share_lower"], own["share_upper"], style["color"]
            label = f"{MACHINES[machine]} machine"
            panel.errorbar(own["n"], (lower + upper) / 2, (upper - lower) / 2, label=label, **style)
            panel.plot(
                starved["n"], starved["share_lower"], ":", color=colour, label=f"_{label}: control"
            )
            panel.axhline(
                rows["limit"].iloc[0], color=colour, ls="--", lw=0.9, label=f"_{label}: limit"
            )
        panel.plot([], [], "k--", lw=0.9, label="its limit")
        panel.plot([], [], "k:", label="control: β = 0")
        log_axes(panel, y=False)
        panel.set(title=name, xlabel="sample size n", ylim=(0, 1.04))
    axes[0].set(ylabel="share of support vectors")
    shared_legend(figure)
    return figure


def rates_figure(fits: pd.DataFrame) -> Figure:
    exponents = fits.groupby("kappa")
    figure, axes = panels(len(exponents), columns=3, sharey=True)
    for panel, (kappa, rows) in zip(axes, exponents, strict=True):
        rows = worst_case(rows)
        plots.mean_curves(panel, rows, "width", label="{} kernel".format, floor=FLOOR)
        n = np.unique(rows["n"])
        start = max(rows.loc[rows["n"] == n[0], "excess_risk"].mean(), FLOOR)
        proven = start * (n / n[0]) ** rows["proven_slope"].iloc[0]
        panel.plot(n, proven, "k--", lw=1, label="proven slope, from the first point")
        panel.set(title=f"κ = {kappa:g}")
        panel.label_outer()
    shared_legend(figure)
    return figure


def rates_table(fits: pd.DataFrame) -> pd.DataFrame:
    curves = slopes(fits)
    return pd.DataFrame(
        {
            r"$\kappa$": curves["kappa"],
            "$q$": curves["q"],
            r"$\alpha$": curves["alpha"],
            "kernel": curves["width"],
            "proven slope": curves["proven_slope"].where(curves["width"] == "narrowing"),
            "measured slope": curves["slope"].round(2),
            "95% interval": [span(ends, 2) for ends in curves[["lower", "upper"]].to_numpy()],
            "last excess risk": curves["excess_risk"],
        }
    )


def bounds_figure(asked: pd.DataFrame) -> Figure:
    """The columns are those of `noisy_sizes` and `margin_sizes`."""
    figure, (axes,) = panels(1)
    figure.set_figheight(1.3 + 0.24 * len(asked))
    places = np.arange(len(asked))
    axes.hlines(
        places, asked["later"], asked["paper"], color="#8C8C8C", lw=0.8, label="_later to paper"
    )
    axes.plot(asked["paper"], places, ls="", ms=5, label="asked by the paper", **look(1))
    axes.plot(asked["later"], places, ls="", ms=5, label="asked by the later bound", **look(0))
    if asked["suffices"].notna().any():
        axes.plot(asked["suffices"], places, "ko", mfc="white", ms=5, label="seen to suffice")
    log_axes(axes, y=False)
    axes.set_yticks(places, asked.index)
    axes.set(xlabel="sample size n", ylim=(len(asked) - 0.5, -0.5))
    shared_legend(figure)
    return figure


def noisy_sizes(tightness: pd.DataFrame) -> pd.DataFrame:
    rows = tightness.dropna(subset="n_asked_later").sort_values("machine", kind="stable")
    labels = [f"{problem_label(row)}, {MACHINES[row['machine']]}" for _, row in rows.iterrows()]
    return rows.rename(columns=SIZES).set_axis(labels)


def margin_sizes(slabs: pd.DataFrame) -> pd.DataFrame:
    """From `margins.claims.evidence.tightness`."""
    rows = slabs.dropna(subset="n_asked_later")
    labels = [f"d = {r.dimension}, gap {r.gap:g}" for r in rows.itertuples()]
    return rows.rename(columns=SIZES).set_axis(labels)


def comparison(asked: pd.DataFrame) -> str:
    gain = asked["paper"] / asked["later"]
    return (
        "**The later bound asks for fewer points in "
        f"{out_of((gain > 1).sum(), len(gain), 'case')}.** It asks for "
        f"{extent(asked['later'])} points, the paper for {extent(asked['paper'])}."
    )
