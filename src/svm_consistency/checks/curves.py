"""The training stage: learning curves on a block of samples."""

from itertools import product
from pathlib import Path
from typing import Any

from svm_consistency.checks.experiment import Rows
from svm_consistency.checks.fitting import fit_or_settle
from svm_consistency.checks.parameters import (
    Count,
    KernelParameter,
    Machine,
    Natural,
    ProblemParameter,
    Schedule,
)
from svm_consistency.checks.samples import load_sample
from svm_consistency.solvers import regularisation


def learning_curves(
    samples: Path,
    *,
    problem: ProblemParameter,
    kernels: list[KernelParameter],
    machines: list[Machine],
    schedules: list[Schedule],
    sizes: list[Count],
    replicates: list[Natural],
) -> Rows:
    learners = [
        (machine, schedule)
        for machine in machines
        for schedule in ([None] if machine == "MaxMarginSVM" else schedules)
    ]
    for replicate in replicates:
        X, y = load_sample(samples, replicate)
        for kernel, n, (machine, schedule) in product(kernels, sizes, learners):
            c_n = schedule and regularisation(schedule.c, schedule.beta, n)
            options: dict[str, Any] = {"c_n": c_n} if schedule else {}
            setting = {
                **problem.columns(kernel),
                "machine": machine,
                "c": schedule and schedule.c,
                "beta": schedule and schedule.beta,
                "n": n,
                "seed": replicate,
                "c_n": c_n,
            }
            try:
                result = fit_or_settle(kernel, X[:n], y[:n], machine=machine, **options)
                yield setting | result.columns(problem.distribution)
            except Exception as error:
                error.add_note(", ".join(f"{key} = {value}" for key, value in setting.items()))
                raise
