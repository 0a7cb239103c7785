"""The one style of all figures, and the plots that several chapters draw."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import matplotlib as mpl
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svm_consistency.checks.statistics import mean_curve

# Okabe and Ito's palette. Markers and dashes differ too, for print.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#8C8C8C"]
MARKERS = ["o", "s", "^", "D", "v", "P", "X", "*"]
KERNEL_FAMILIES = (
    "Gaussian",
    "Exponential",
    "Vovk",
    "StrongFourier",
    "WeakFourier",
    "Polynomial",
    "Cosh",
)
WIDTH, PANEL_HEIGHT = 7.0, 2.9
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlesize": 10,
    "grid.color": "#E8E8E8",
    "figure.constrained_layout.hspace": 0.06,
    "font.size": 9.5,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.4,
    "lines.markersize": 3.5,
    "image.cmap": "cividis",
    "savefig.dpi": 150,
    "svg.hashsalt": "svm-consistency",
}


def panels(count: int = 1, columns: int = 2, **options: Any) -> tuple[Figure, list[Axes]]:
    """A figure of the page's width. The options are those of `Figure.subplots`."""
    mpl.rcParams.update(STYLE)
    columns = min(count, columns)
    rows = -(-count // columns)
    figure = Figure(figsize=(WIDTH, PANEL_HEIGHT * rows + 0.4), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def look(index: int) -> dict[str, Any]:
    """The colour and marker of a figure's index-th series."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def kernel_look(kernel: str) -> dict[str, Any]:
    """The same colour and marker for a family of kernels, in every chapter."""
    return look(KERNEL_FAMILIES.index(kernel.partition("(")[0]))


def log_axes(axes: Axes, x: bool = True, y: bool = True) -> None:
    """Logarithmic scales without minor ticks, which are most of the time that drawing takes."""
    if x:
        axes.set_xscale("log")
    if y:
        axes.set_yscale("log")
    axes.minorticks_off()


def mean_curves(
    axes: Axes,
    table: pd.DataFrame,
    by: str | Sequence[str],
    *,
    label: Callable[..., str] = str,
    column: str = "excess_risk",
    floor: float | None = None,
) -> None:
    """Mean of the column against n for each group, with its bootstrap band, on log axes.

    `label` gets the group's values of `by`. Means below `floor` are drawn at it.
    """
    keys = [by] if isinstance(by, str) else list(by)
    for index, (key, group) in enumerate(table.groupby(keys, sort=False, dropna=False)):
        curve = mean_curve(group, column)
        mean, lower, upper = (curve[name].clip(lower=floor) for name in ("mean", "lower", "upper"))
        style = look(index)
        axes.plot(curve["n"], mean, label=label(*key), **style)
        band = axes.fill_between(curve["n"], lower, upper, color=style["color"], alpha=0.18, lw=0)
        band.set_label(f"_{label(*key)}")
    log_axes(axes)
    axes.set(xlabel="sample size n", ylabel=column.replace("_", " "))


def shared_legend(figure: Figure, columns: int = 4) -> None:
    """One legend under the panels, with each label once."""
    entries: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    figure.legend(entries.values(), entries.keys(), loc="outside lower center", ncols=columns)


def data_panels(figure: Figure) -> list[Axes]:
    """The figure's axes, without its colour bars."""
    return [axes for axes in figure.axes if axes.get_label() != "<colorbar>"]


def axis_label(axes: Axes, name: Literal["x", "y"]) -> str:
    """Its own label, or else that of the first panel which shares the axis."""
    sharing = getattr(axes, f"get_shared_{name}_axes")().get_siblings(axes)
    labels = [getattr(each, f"get_{name}label")() for each in [axes, *sharing]]
    return next(filter(None, labels), "")
