"""The share of support vectors, bracketed for the exact optimum."""

from itertools import product
from typing import Annotated, Self, cast

import numpy as np
from pydantic import model_validator

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import Fit
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import (
    ON_THE_LINE,
    SOFT_MACHINES,
    Count,
    Natural,
    NonEmpty,
    Schedule,
    must,
)
from svm_consistency.kernels import Gaussian
from svm_consistency.paper.later.experiments.fits import Sizes, scheduled_fit
from svm_consistency.paper.noise.experiments.cases import SOLID, Boxes, Setting
from svm_consistency.solvers import Solution
from svm_consistency.theory.support_vectors import count_bracket

# The bracket narrows with the duality gap, and rounding sets a floor to that in proportion to n·cₙ.
TOLERANCE_PER_COST = 2e-14
TOLERANCES = (1e-10, 1e-6)
NOISY = must("have noise", lambda P: P.bayes_risk > 0)


class Intervals(Setting):
    problem: Annotated[Boxes, ON_THE_LINE, SOLID, NOISY]

    @model_validator(mode="after")
    def _has_a_gaussian(self) -> Self:
        if not isinstance(self.kernel, Gaussian):
            raise ValueError(f"{self.problem.name} must have a Gaussian kernel")
        return self


@experiment(seconds=5, most_seconds=600, memory_mb=1000)
def support_shares(
    *,
    cases: NonEmpty[Intervals],
    schedule: Schedule,
    sizes: Sizes,
    control_up_to: Count,
    seed: Natural,
) -> Rows:
    """One growing sample a case. The control is the same c with β = 0."""
    for case, n, machine in product(cases, sizes, SOFT_MACHINES):
        X, y = case.problem.sample(n, seed, 0)
        limit = 2 * case.boxes.bayes_risk if machine == "OneNormSVM" else case.boxes.noisy_mass
        for beta in sorted({schedule.beta, 0} if n <= control_up_to else {schedule.beta}):
            used = Schedule(c=schedule.c, beta=beta)
            tol = np.clip(TOLERANCE_PER_COST * used.c * float(n) ** beta, *TOLERANCES)
            result, row = scheduled_fit(case.problem, case.kernel, machine, used, (X, y), tol=tol)
            lower, upper, by_multipliers = _shares(case, result, X, y, machine, row["c_n"])
            yield row | {
                "limit": limit,
                "share_lower": lower,
                "share_upper": upper,
                "share_by_multipliers": by_multipliers,
            }


def _shares(
    case: Intervals, result: Fit, X: np.ndarray, y: np.ndarray, machine: str, c_n: float
) -> tuple[float, float, float | None]:
    if not isinstance(result.model, Solution):
        return 0, 1 if result.model is None else 0, None
    kernel = cast(Gaussian, case.kernel)
    lower, upper = count_bracket(kernel, result.model, X[:, 0], y, machine, c_n)
    require(lower <= upper, "the margins and the dual agree on the number of support vectors")
    return lower / len(y), upper / len(y), float(np.mean(result.model.alpha > 0))
