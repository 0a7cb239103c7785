"""The report's section on each of the user's own kernels, distributions and data sets."""

from itertools import groupby, product
from operator import attrgetter
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svm_consistency.checks.fitting import GAP
from svm_consistency.checks.judge import FITS
from svm_consistency.checks.statistics import worst_case
from svm_consistency.checks.wording import MACHINES, counted, number, upper_bound
from svm_consistency.own.drawing import FLOOR, compare_curves
from svm_consistency.own.rates import rates
from svm_consistency.own.theorems import SCHEDULES_FAULT
from svm_consistency.report import plots
from svm_consistency.report.results import Results
from svm_consistency.report.typesetting import plain
from svm_consistency.theory.cube_targets import CHECK_POINTS, FIT_POINTS

# A name such as 007 or a label such as 1.0 must not be read as a number.
TEXTS = (
    "kernel",
    "kernel_name",
    "distribution",
    "dataset",
    "path",
    "test_path",
    "negative_label",
    "positive_label",
)
LEARNER = ["machine", "c", "beta"]
LIMITS = {
    "reached": "the error came within the tolerance",
    "stalled": "a larger norm gains nothing more",
    "float64": "float64 resolves no larger norm",
    "grid": "the fit has too few points to go on",
}


def items(results: Results, table: str) -> list[Any]:
    """The rows of a table that has one for each item; none, after a run without such items."""
    if not results.has_table(table):
        return []
    return list(results.table(table, dtype=dict.fromkeys(TEXTS, str)).itertuples())


def show_kernel(results: Results, item: Any) -> None:
    cube = f"[{number(item.low)}, {number(item.high)}] in dimension {item.dimension}"
    results.say(f"### {plain(item.kernel)}\n\n{plain(item.definition)} on the cube {plain(cube)}.")
    may_apply = item.universality != "not universal"
    results.say(
        f"**Positive definiteness.** None of {item.gram_matrices} random Gram matrices, of up to "
        f"{item.largest_matrix} points, has a negative eigenvalue beyond rounding. At a unit "
        f"diagonal the least is {number(item.least_eigenvalue)}.\n\n"
        f"**Universality.** {plain(item.reason)}\n\n"
        f"**Schedules.** {_exponent_sentence(item.covering_exponent, may_apply)}"
    )
    if item.truncation > 1e-12:
        results.say(
            f"The series converges slowly. The computations leave out a tail of about "
            f"{number(item.truncation, 2)} of its sum, which smooths the kernel at tiny distances."
        )

    curves = _rows_of(results, "own_approximation", "kernel", item.kernel)
    fits = _rows_of(results, FITS, "curve", f"kernels/{item.kernel}")
    figure, (left, *others) = plots.panels(2 if len(fits) else 1)
    ends = []
    for index, (target, curve) in enumerate(curves.groupby("target", sort=False)):
        left.plot(curve["radius"], curve["error"].clip(FLOOR), label=target, **plots.look(index))
        ends.append((target, curve["error"].min(), LIMITS[curve["limit"].iloc[-1]]))
    plots.log_axes(left)
    left.set(xlabel="largest norm ‖w‖ allowed", ylabel="sup-norm error", title="Approximation")
    left.legend(title="target")
    caption = (
        f"{plain(item.kernel)}. Approximation: the least error of an induced function on the "
        f"{'interval' if item.dimension == 1 else 'whole cube'}, for three targets of height 1."
    )
    if item.dimension > 1:
        caption += (
            f" The function is fitted on {FIT_POINTS} points and judged on {CHECK_POINTS:,} more. "
            "They lie far apart in several dimensions, so the kernel may be able to do better."
        )
    for right in others:
        _learning_curves(right, fits)
        right.set(title="Learning")
        figure.legend(*right.get_legend_handles_labels(), loc="outside lower right", ncols=2)
        caption += (
            " Learning: the excess risk on three slabs of alternating class under label noise. "
            + _curve_note(fits)
        )
    reached = ", ".join(f"{number(error, 2)} for the {target} one" for target, error, _ in ends)
    alt = f"Error against norm for three targets. The least errors are {reached}."
    if others:
        alt += f" Beside it, learning curves. {_ends(worst_case(fits), 'excess_risk')}"
    results.figure(f"own-kernel-{item.kernel}", figure, caption, alt=alt)
    results.show_table(
        pd.DataFrame(ends, columns=["target", "least error", "why the curve ends"]),
        "Where the approximation curves end.",
        f"own-kernel-{item.kernel}.approximation",
    )


def show_distributions(results: Results) -> None:
    for _, kernels in groupby(items(results, "own_distributions"), attrgetter("distribution")):
        _show_distribution(results, list(kernels))


def _show_distribution(results: Results, kernels: list[Any]) -> None:
    """`kernels` holds the distribution's row for each of its kernels."""
    item = kernels[0]
    noise = (
        f"The noise level lies between $q^*$ = {number(item.q_star)} and $p^*$ = "
        f"{number(item.p_star)} where it is positive, and the Bayes risk is "
        f"{number(item.bayes_risk)}."
        if item.p_star
        else "The labels are free of noise, so the Bayes risk is 0 and the paper sets "
        "$q^* = p^* = 1/4$ by convention."
    )
    if item.estimated:
        noise += " These values and the risks below are estimates from random points."
    if pd.notna(item.class_distance):
        noise += f" The distance between the Bayes classes is {number(item.class_distance)}."
    results.say(
        f"### {plain(item.distribution)}\n\nA distribution in dimension {item.dimension}. {noise}"
    )

    name = f"own-distribution-{item.distribution}"
    fits = _rows_of(results, FITS, "curve", f"distributions/{item.distribution}")
    fits = fits.assign(name=fits["kernel"].map({row.kernel: row.kernel_name for row in kernels}))
    results.figure(
        name,
        _comparison(fits) if len(kernels) > 1 else _single_kernel(fits),
        f"Learning curves on {plain(item.distribution)}. {_curve_note(fits)}",
        alt=f"Excess risk against sample size. {_ends(worst_case(fits), 'excess_risk')}",
    )
    _show_rates(results, fits, f"{name}.rates")
    every_kernels = _rows_of(results, "own_theorems", "distribution", item.distribution)
    for position, row in enumerate(kernels, 1):
        theorems = every_kernels[every_kernels["kernel"] == row.kernel]
        # Theorem 12 has the hypotheses of Theorem 15, but for the schedule.
        may_apply = (theorems.query("theorem == 'Theorem 12'")["applies"] != "no").all()
        exponent = _exponent_sentence(row.covering_exponent, may_apply)
        results.say(f"**With the kernel** {plain(row.kernel_name)}. {exponent}")
        own_fits = fits[fits["kernel"] == row.kernel]
        _show_theorems(results, theorems, own_fits, f"{name}.theorems-{position}")


def _single_kernel(fits: pd.DataFrame) -> Figure:
    figure, (axes,) = plots.panels(1)
    _learning_curves(axes, fits)
    plots.shared_legend(figure, columns=3)
    return figure


def _comparison(fits: pd.DataFrame) -> Figure:
    """A panel for each machine and schedule. A default schedule's c and β follow the kernel."""
    learners = fits[["name", *LEARNER]].drop_duplicates()
    learners["place"] = learners.groupby(["name", "machine"]).cumcount() + 1
    groups = fits.merge(learners).groupby(["place", "machine"], sort=False)
    figure, panels = plots.panels(len(groups), sharey=True)
    for axes, ((place, machine), group) in zip(panels, groups, strict=True):
        compare_curves(axes, group, "name")
        schedules = group[LEARNER].drop_duplicates().to_numpy()
        shared = len(schedules) == 1
        axes.set_title(
            _learner(*schedules[0]) if shared else f"{MACHINES[machine]}, schedule {place}"
        )
    plots.shared_legend(figure, columns=2)
    return figure


def _show_rates(results: Results, fits: pd.DataFrame, name: str) -> None:
    table = rates(fits, ["name", *LEARNER]).reset_index()
    table["machine"] = [_learner(*learner) for learner in table[LEARNER].to_numpy()]
    results.show_table(
        table.drop(columns=["c", "beta"]).rename(columns={"name": "kernel"}),
        f"The slope of each curve on its logarithmic axes, from $n$ = {number(fits['n'].min())} to "
        f"{number(fits['n'].max())}, with its 95% bootstrap interval over the seeds. It describes "
        "these sizes, not the limit. A curve that reaches 0 has none.",
        name,
    )


def _show_theorems(results: Results, theorems: pd.DataFrame, fits: pd.DataFrame, name: str) -> None:
    usable = theorems[theorems["applies"] != "no"]
    if len(usable):
        table = pd.DataFrame(
            {
                "result": usable["theorem"] + usable["applies"].map({"yes": "", "unknown": " (?)"}),
                "machine": [_learner(row.machine, row.c, row.beta) for row in usable.itertuples()],
                "promise": usable["conclusion"],
                "$n$ asked": [_or_blank(n) for n in usable["n"]],
                "$n$ seen": [_or_blank(_first_success(row, fits)) for row in usable.itertuples()],
            }
        )
        epsilon, failure = (number(usable[level].iloc[0]) for level in ("epsilon", "failure"))
        results.show_table(
            table,
            f"The results whose hypotheses do not fail, for ε = {epsilon}. From the $n$ asked, the "
            f"promise is broken with probability at most {failure}. From the $n$ seen, every seed "
            "of the learning curve with that schedule kept it.",
            name,
        )
    reasons = theorems.assign(reason=theorems["reason"].fillna("").astype(str).str.split("; "))
    reasons = reasons.explode("reason")
    failed = reasons[reasons["applies"] == "no"]
    is_schedules = failed["reason"].str.startswith(SCHEDULES_FAULT)
    ruled_out, misfits = failed[~is_schedules], failed[is_schedules]
    misfits = misfits[~misfits["theorem"].isin(ruled_out["theorem"])]
    notes = [
        ("Not applicable", ruled_out, "reason"),
        ("A schedule outside their range", misfits, "reason"),
        ("Marked (?)", reasons[reasons["applies"] == "unknown"], "reason"),
        ("No sample size", theorems, "not_computed"),
    ]
    lines = [
        f"- **{heading}:** {', '.join(group['theorem'].unique())}, because {plain(reason)}."
        for heading, rows, column in notes
        for reason, group in rows.groupby(column, sort=False)
    ]
    if lines:
        results.say("\n".join(lines))


def _describe_files(results: Results, item: Any) -> None:
    text = (
        f"### {plain(item.dataset)}\n\n{plain(item.path)} has {number(item.rows)} rows of "
        f"{number(item.features)} features, and {item.classes} labels: {plain(item.labels)}."
    )
    if item.classes > 2:
        text += " A machine is fitted to each pair of labels, and the machines vote."
    reading = f"\n\n**How the file was read.** {plain(item.reading)}"
    if pd.isna(item.test_path):
        text += f" Each split holds out {number(item.test_rows)} of the rows."
        if item.repeated_rows:
            text += (
                f" {number(item.repeated_rows)} rows repeat the features of an earlier row, so a "
                "test row may have a copy in the training part, which flatters the test error."
            )
    else:
        text += (
            f" The test part is the {number(item.test_rows)} rows of {plain(item.test_path)}. The "
            "splits differ only in the order of the training rows, so their interval leaves out "
            "the chance in the test rows."
        )
        if item.copied_rows:
            text += (
                f" {number(int(item.copied_rows))} test rows have the features of a training row, "
                "which flatters the test error."
            )
        reading += f"\n\n**How the test file was read.** {plain(item.test_reading)}"
    results.say(text + reading)


def _describe_best(results: Results, name: str) -> None:
    stem = f"own-dataset-{name}"
    for best in items(results, f"{stem}.best"):
        results.say(
            f"**The saved pipeline.** Of the certified fits on the first split at $n$ = "
            f"{number(best.n)}, the least error in cross-validation, "
            f"{number(best.validation_error)}, belongs to {plain(best.kernel_name)} "
            f"({_learner(best.machine, best.c, best.beta)}). The test part had no say in that "
            f"choice, and gives it the error {number(best.test_error)}. It is saved as "
            f"{plain(f'models/{name}.pickle')}, with its test predictions in "
            f"{plain(f'tables/{stem}.predictions.csv')}."
        )


def show_dataset(results: Results, item: Any) -> None:
    fits = _rows_of(results, "datasets", "dataset", item.dataset)
    _describe_files(results, item)

    errors = fits.fillna({"test_error": 1.0, "balanced_error": 1.0})
    # Several kernels get a row of panels for each machine and β, so that no colour repeats.
    compares = fits["kernel_name"].nunique() > 1
    groups = list(errors.groupby(["machine", "beta"])) if compares else [((), errors)]
    figure, panels = plots.panels(2 * len(groups))
    shown = product(groups, ("test_error", "balanced_error"))
    for axes, ((key, group), column) in zip(panels, shown, strict=True):
        if compares:
            plots.mean_curves(axes, group, "kernel_name", column=column)
            axes.set_title(_machine_and_beta(*key))
        else:
            plots.mean_curves(
                axes, group, ["machine", "beta"], label=_machine_and_beta, column=column
            )
        chance = 1 - 1 / item.test_classes
        baseline = fits["majority_error"].mean() if column == "test_error" else chance
        axes.axhline(baseline, color="#8C8C8C", ls="--", label="always the common label")
        axes.set(yscale="linear", xlabel="training rows n")
        axes.set_ylim(bottom=0)
    plots.shared_legend(figure, columns=3)
    results.figure(
        f"own-dataset-{item.dataset}",
        figure,
        f"Held-out error on {plain(item.dataset)}, as the mean of {fits['seed'].nunique()} splits "
        "with its bootstrap interval. The balanced error weighs all labels alike. The Bayes risk "
        f"is unknown.{_uncertified_note(fits)}",
        alt=f"Test error and balanced error against training rows. {_ends(errors, 'test_error')}",
    )
    last = errors[errors["n"] == errors["n"].max()].replace({"machine": MACHINES})
    summary = last.groupby(["kernel_name", "machine", "beta"], as_index=False).agg(
        {"sigma": "median", "c": "median", "test_error": "mean", "balanced_error": "mean"}
    )
    summary["sigma"] = summary["sigma"].map(_or_blank)
    results.show_table(
        summary.set_axis(
            ["kernel", "machine", "β", "σ", "$c$", "test error", "balanced error"], axis=1
        ),
        f"At $n$ = {number(last['n'].iloc[0])}: the median parameters and the mean errors of the "
        f"splits. For the Gaussian, Corollaries 17 and 23 ask for "
        f"0 < β < {number(1 / item.features)}.",
        f"own-dataset-{item.dataset}.errors",
    )
    _describe_best(results, item.dataset)


def _machine_and_beta(machine: str, beta: float) -> str:
    return f"{MACHINES[machine]}, β = {beta:g}"


def _rows_of(results: Results, table: str, column: str, name: str) -> pd.DataFrame:
    if not results.has_table(table):
        return pd.DataFrame()
    rows = results.table(table, dtype={column: str})
    return rows[rows[column] == name]


def _exponent_sentence(exponent: float, may_apply: bool = True) -> str:
    """`may_apply` is false if Theorems 15 and 22 fail whatever the schedule."""
    if pd.isna(exponent):
        return "The covering exponent α could not be measured, so the admissible β is unknown."
    if not may_apply:
        return f"The covering exponent comes out as α = {number(exponent)}."
    if exponent == 0:
        return "The covering numbers are bounded, so Theorems 15 and 22 admit every β > 0."
    return (
        f"The covering exponent comes out as α = {number(exponent)}, so for a universal kernel "
        f"Theorems 15 and 22 admit $0 < \\beta < {1 / exponent:.2g}$."
    )


def _learner(machine: str, c: float, beta: float) -> str:
    if pd.isna(c):
        return MACHINES[machine]
    return f"{MACHINES[machine]}, c = {number(c)}" + ("" if beta == 1 else f", β = {beta:g}")


def _learning_curves(axes: Axes, fits: pd.DataFrame) -> None:
    plots.mean_curves(axes, worst_case(fits), LEARNER, label=_learner, floor=FLOOR)
    lowest = axes.get_ylim()[0]
    axes.set_ylim(max(min(lowest, 0.01), FLOOR / 2), 1)


def _curve_note(fits: pd.DataFrame) -> str:
    return (
        f"A learning curve is the mean of {fits['seed'].nunique()} seeds with its bootstrap "
        "interval, under $c_n = c\\,n^{\\beta-1}$, or a fixed $c$ where no β is named. Values "
        f"below {number(FLOOR)} are drawn there.{_uncertified_note(fits)}"
    )


def _uncertified_note(fits: pd.DataFrame) -> str:
    refused, rough = fits["duality_gap"].isna().sum(), (fits["duality_gap"] > GAP).sum()
    note = ""
    if refused:
        note = f" {counted(refused, 'fit')} could not be certified, which counts as wholly wrong."
    if rough:
        note += (
            f" {counted(rough, 'fit')} could be certified only to a duality gap of up to "
            f"{upper_bound(fits['duality_gap'].max())}, as the kernel's formula loses digits."
        )
    return note


def _ends(fits: pd.DataFrame, column: str) -> str:
    """For an alt text: where the curves start and end."""
    means = fits.groupby("n")[column].mean()
    return (
        f"The mean {column.replace('_', ' ')} of all curves is {number(means.iloc[0], 2)} at n = "
        f"{number(means.index[0])}, and {number(means.iloc[-1], 2)} at {number(means.index[-1])}."
    )


def _first_success(theorem: Any, fits: pd.DataFrame) -> float | None:
    """The least n of the curve with the theorem's schedule from which no seed fails."""
    same = fits["machine"] == theorem.machine
    if pd.notna(theorem.c):
        same &= (fits["c"] == theorem.c) & (fits["beta"] == theorem.beta)
    kept = worst_case(fits[same]).groupby("n")["excess_risk"].max() <= theorem.excess_risk
    return next(iter(kept.index[kept[::-1].cummin()[::-1].to_numpy(dtype=bool)]), None)


def _or_blank(value: float | None) -> str:
    return "" if pd.isna(value) else number(value)
