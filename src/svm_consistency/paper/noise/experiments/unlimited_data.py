"""What a soft machine does with unlimited data: its bias, apart from any sample's noise."""

from itertools import product
from typing import Annotated, Self, cast

import numpy as np
from numpy.polynomial import Chebyshev
from pydantic import Field, model_validator

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import Fit, fit, loss_columns
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import ON_THE_LINE, Count, Positive
from svm_consistency.distributions import Rule
from svm_consistency.kernels import Gaussian
from svm_consistency.paper.noise.experiments.cases import SOLID, Boxes, Setting
from svm_consistency.theory.noise_constants import BOUNDS
from svm_consistency.theory.population_fit import PopulationFit

WIDEST = 8  # σ times the length of the support; the features grow like its square
CHECK_COST, CHECK_CELLS, CHECK_TOLERANCE = 100, 2000, 0.01
PROBES = 2001  # on each interval


class LineSetting(Setting):
    problem: Annotated[Boxes, ON_THE_LINE]

    def fit_expectation(self, machine: str, cost: float, cells: int) -> Fit:
        """The expectation is the midpoint rule on `cells` cells an interval."""
        boxes = self.boxes
        midpoints = boxes.lower + (boxes.upper - boxes.lower) * (np.arange(cells) + 0.5) / cells
        X, y = np.tile(midpoints.ravel(), 2)[:, None], np.repeat([-1, 1], midpoints.size)
        weights = np.repeat(boxes.mass * np.array([1 - boxes.eta, boxes.eta]) / cells, cells)
        return fit(self.kernel, X, y, machine=machine, c_n=cost, weights=weights)


class GaussianSetting(LineSetting):
    problem: Annotated[Boxes, ON_THE_LINE, SOLID]

    @model_validator(mode="after")
    def _has_few_features(self) -> Self:
        length = self.boxes.upper.max() - self.boxes.lower.min()
        if not isinstance(self.kernel, Gaussian) or self.kernel.sigma * length > WIDEST:
            raise ValueError(f"the kernel must be a Gaussian with sigma up to {WIDEST / length:g}")
        return self


@experiment()
def unlimited_data(
    *, setting: LineSetting, largest_cost: Positive, steps: Count, cells: Count
) -> Rows:
    """Minimise ‖w‖² + cost * expected loss, for costs from 1 up. The cost stands for n c_n."""
    for machine, cost in product(BOUNDS, np.geomspace(1, largest_cost, steps + 1).tolist()):
        columns = setting.fit_expectation(machine, cost, cells).columns(setting.boxes)
        yield setting.columns() | {"machine": machine, "cost": cost} | columns


@experiment(seconds=6, most_seconds=120)
def extended_bias(
    *, setting: GaussianSetting, decades: Annotated[Count, Field(le=150)], steps_per_decade: Count
) -> Rows:
    """The same for the 2-norm machine in extended precision, up to a cost of 10^`decades`."""
    boxes, sigma = setting.boxes, cast(Gaussian, setting.kernel).sigma
    population = PopulationFit(sigma, boxes, max(10.0**decades, CHECK_COST))
    probes = np.linspace(boxes.lower, boxes.upper, PROBES).ravel()

    f, _ = population.solve(CHECK_COST)
    model = setting.fit_expectation("TwoNormSVM", CHECK_COST, CHECK_CELLS).model
    if model is not None and abs(f(probes)).max() <= 1:
        require(
            abs(model.decision_function(probes[:, None]) - f(probes)) <= CHECK_TOLERANCE,
            "the solver and the closed form agree on the fit to unlimited data",
        )
    for cost in np.logspace(0, decades, decades * steps_per_decade + 1).tolist():
        f, norm = population.solve(cost)
        largest = abs(f(probes)).max()
        rule = _rule(f) if largest <= 1 else None
        excess, error = boxes.excess_risk(rule) if rule else (None, None)
        yield setting.columns() | {
            "machine": "TwoNormSVM",
            "cost": cost,
            "excess_risk": excess,
            "risk_error": error,
            **loss_columns("TwoNormSVM", rule, boxes),
            "norm": norm,
            "largest_value": largest,
        }


def _rule(f: Chebyshev) -> Rule:
    return Rule(lambda X: f(X[:, 0]))
