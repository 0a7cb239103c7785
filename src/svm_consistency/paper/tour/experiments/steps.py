"""Every function that the explorer of a step can show."""

from typing import Annotated

import numpy as np
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.parameters import Positive
from svm_consistency.paper.kernels.experiments.approximation import FitPoints
from svm_consistency.paper.tour.experiments.shared import (
    Ends,
    Kernels,
    Stops,
    cell,
    defined_on,
    kernel_columns,
)
from svm_consistency.theory.approximation import approximation_curve
from svm_consistency.theory.targets import TARGETS, nested_grids

GRID = 201


@experiment(seconds=3)
def tour_steps(
    *,
    interval: Annotated[Ends, Field(max_length=2)],
    kernels: Annotated[Kernels, defined_on("interval")],
    radii: Stops[Annotated[Positive, Field(ge=0.01, le=1e6)]],
    points: FitPoints,
) -> Rows:
    """For each kernel and bound on ‖w‖, the function found nearest to a step, and a floor."""
    low, high = interval
    step, x = TARGETS["step"].moved_to((low, high)), np.linspace(low, high, GRID)
    fit_points, check_points = nested_grids(step.intervals, points)
    yield {"topic": "edges", "x": cell(np.ravel(step.intervals))}
    yield {"topic": "grid", "x": cell(x)}
    for kernel in kernels:
        curve = approximation_curve(kernel, step, fit_points, check_points, radii=radii)
        functions = curve.coefficients @ kernel(fit_points, x[:, None])
        for index, radius in enumerate(radii):
            # A curve ends early once the step is met. Its last function serves the larger radii.
            last = min(index, len(functions) - 1)
            yield {
                "topic": "fit",
                **kernel_columns(kernel),
                "radius": radius,
                "norm": curve.norm[last],
                "error": curve.error[last],
                "lower": curve.lower[last] if last == index else 0.0,
                "f": cell(functions[last]),
            }
