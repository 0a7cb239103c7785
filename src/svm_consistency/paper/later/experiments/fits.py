"""One fit on a schedule, as every table of this chapter has it."""

import math
from typing import Annotated, Any

import numpy as np

from svm_consistency.checks.fitting import Fit, fit
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import RISING, Count, NonEmpty, Problem, Schedule
from svm_consistency.kernels import Kernel
from svm_consistency.solvers import regularisation
from svm_consistency.theory.losses import loss

AUDITED_UP_TO = 2000  # points

Sizes = Annotated[NonEmpty[Count], RISING]


def scheduled_fit(
    problem: Problem,
    kernel: Kernel,
    machine: str,
    schedule: Schedule,
    sample: tuple[np.ndarray, np.ndarray],
    **options: Any,
) -> tuple[Fit, dict[str, Any]]:
    """The fit and its row. The options are those of `solve`."""
    X, y = sample
    c_n = regularisation(schedule.c, schedule.beta, len(y))
    result = fit(kernel, X, y, machine=machine, c_n=c_n, **options)
    if result.model is not None and len(y) <= AUDITED_UP_TO:
        losses = loss(machine, y * result.model.decision_function(X))
        objective = result.model.norm**2 + c_n * losses.sum()
        require(
            math.isclose(objective, result.model.objective, rel_tol=1e-3),
            "a fit's objective is ‖w‖² plus cₙ times the losses of its machine",
        )
    setting = {"c": schedule.c, "beta": schedule.beta, "n": len(y), "c_n": c_n}
    return result, problem.columns(kernel) | result.columns(problem.distribution) | setting


def fading(dimension: int, exponent: float, positive_mass: float) -> Problem:
    """|2η − 1| = |x₁|^exponent on [−1, 1]^d, so the noise takes every level from 0 to 1/2."""
    definition = {"dimension": dimension, "exponent": exponent, "positive_mass": positive_mass}
    return Problem.define(f"fading-{dimension}d-{exponent:g}", {"family": "fading", **definition})
