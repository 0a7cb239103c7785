"""A user's kernel on a cube: definiteness, the paper's criteria, covers and approximation."""

from typing import Annotated

import numpy as np
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.parameters import Count, KernelParameter, Natural, Number, Section
from svm_consistency.checks.streams import stream
from svm_consistency.kernels.custom import FourierSeries
from svm_consistency.theory.boxes import MAX_DIMENSION
from svm_consistency.theory.cube_targets import cube_curve
from svm_consistency.theory.screening import box_exponent, gram_tests, universality_on
from svm_consistency.theory.targets import TARGETS, target_curve

Dimension = Annotated[Count, Field(le=MAX_DIMENSION)]


class Cube(Section):
    """The set [low, high]^dimension."""

    low: Number
    high: Number
    dimension: Dimension

    @property
    def corners(self) -> tuple[np.ndarray, np.ndarray]:
        return np.full(self.dimension, self.low), np.full(self.dimension, self.high)


@experiment()
def own_kernels(*, kernel: KernelParameter, cube: Cube, seed: Natural) -> Rows:
    rng = stream(seed, "definiteness")
    tests = list(gram_tests(kernel, rng.uniform(cube.low, cube.high, (500, cube.dimension)), rng))
    exponent = box_exponent(kernel, *cube.corners)
    known = universality_on(kernel, *cube.corners)
    yield {
        "definition": repr(kernel),
        **cube.model_dump(),
        "gram_matrices": len(tests),
        "largest_matrix": max(len(points) for points, _ in tests),
        "least_eigenvalue": min(found.smallest for _, found in tests),
        "universality": known.status,
        "reason": known.reason,
        "covering_exponent": exponent,
        "beta_limit": 1 / exponent if exponent else None,
        "truncation": kernel.truncation if isinstance(kernel, FourierSeries) else 0.0,
    }


@experiment()
def own_approximation(*, kernel: KernelParameter, cube: Cube) -> Rows:
    interval = cube.low, cube.high
    for target in TARGETS:
        if cube.dimension == 1:
            curve = target_curve(kernel, target, interval, steps_per_decade=2)
        else:
            curve = cube_curve(kernel, target, interval, cube.dimension)
        yield from ({"target": target, **row} for row in curve.rows())
