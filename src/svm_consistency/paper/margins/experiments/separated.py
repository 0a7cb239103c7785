"""Classes that lie apart: their constants in Theorems 18, 24 and 25, and one run on them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, cast

import numpy as np

from svm_consistency.checks.fitting import fit
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import IN_DOMAIN, NonEmpty, Problem, ProblemParameter, must
from svm_consistency.checks.streams import stream
from svm_consistency.distributions import BoxMixture
from svm_consistency.kernels import Kernel
from svm_consistency.paper.margins.experiments.guarantee import HARD
from svm_consistency.solvers import NotSeparableError, PrecisionError, Solution
from svm_consistency.theory import bounds
from svm_consistency.theory.boxes import MAX_DIMENSION, group_distances
from svm_consistency.theory.covers import covering_number, grid_shapes
from svm_consistency.theory.margins import Margin, least_value, population_margin

MARGIN_TOLERANCE = 1e-3
TEST_POINTS = 100

NOISE_FREE = must(
    "be a mixture of boxes, of two classes, without noise",
    lambda P: isinstance(P, BoxMixture) and set(P.eta) == {0, 1},
)
FEW_AXES = must(f"have at most {MAX_DIMENSION} dimensions", lambda P: P.dimension <= MAX_DIMENSION)
NoiseFreeProblem = Annotated[ProblemParameter, NOISE_FREE, FEW_AXES, IN_DOMAIN]
Groups = NonEmpty[NonEmpty[NoiseFreeProblem]]


def boxes_of(problem: Problem) -> BoxMixture:
    return cast(BoxMixture, problem.distribution)


def margin_of(kernel: Kernel, problem: Problem) -> Margin:
    """Its lower end is 0 if no margin can be certified. The theorems then promise nothing."""
    boxes = boxes_of(problem)
    try:
        return population_margin(kernel, boxes.lower, boxes.upper, boxes.labels, MARGIN_TOLERANCE)
    except NotSeparableError, PrecisionError:
        return Margin(0.0, np.nan)


@dataclass(frozen=True)
class Separated:
    """A problem cut into cells of d_k-diameter γ, which is what the printed M = N(γ/2) counts."""

    kernel: Kernel
    problem: Problem
    margin: float
    is_own_margin: bool = True

    @cached_property
    def boxes(self) -> BoxMixture:
        return boxes_of(self.problem)

    @cached_property
    def gap(self) -> float:
        """The distance between the classes, rounded so that equal gaps compare equal."""
        return round(self.boxes.class_distance, 12)

    @cached_property
    def in_unit_ball(self) -> bool:
        furthest = np.maximum(abs(self.boxes.lower), abs(self.boxes.upper))
        return bool(np.linalg.norm(furthest, axis=1).max() <= 1)

    @cached_property
    def cover(self) -> int:
        """The theorems' M."""
        return covering_number(self.kernel, self.boxes.lower, self.boxes.upper, self.margin / 2)

    @cached_property
    def shapes(self) -> np.ndarray:
        return np.array(grid_shapes(self.kernel, self.boxes.lower, self.boxes.upper, self.margin))

    def points_per_cell(self, machine: str, c: float) -> int | None:
        return bounds.points_per_cell(machine, self.margin, c) if self.margin else None

    def run(
        self, machine: str, c_n: float, m: int | None, n: int, seed: int, replicate: int
    ) -> dict[str, Any]:
        """Fit one sample: its risk, and the least of y f over the cells that hold m points."""
        X, y = self.problem.sample(n, seed, replicate)
        result = fit(self.kernel, X, y, machine=machine, c_n=c_n)
        row = {
            "problem": self.problem.name,
            "machine": machine,
            "c_n": None if machine == HARD else c_n,
            "n": n,
            "replicate": replicate,
            **result.columns(self.boxes),
            "test_errors": None,
            "m": m,
            "full_cells": 0,
            **dict.fromkeys(["cell_floor", "cell_least", "plus_sign_slack", "minus_sign_slack"]),
        }
        if m is not None:
            lower, upper, labels, witnesses = self._full_cells(X, y, m)
            row["full_cells"] = len(labels)
        if (model := result.model) is None:
            return row
        require(
            not self.is_own_margin or model.objective * self.margin**2 <= 1 + 1e-4,
            "no solution costs more than the hyperplane that separates the whole classes",
        )
        rng = stream(seed, "test", self.problem.name, machine, n, replicate)
        fresh, fresh_labels = self.boxes.sample(TEST_POINTS, rng)
        row["test_errors"] = ((model.decision_function(fresh) > 0) != (fresh_labels > 0)).sum()
        if not row["full_cells"]:
            return row
        if isinstance(model, Solution):
            row["cell_floor"], row["cell_least"] = self._least(model, lower, upper, labels)
            if machine == HARD:
                row |= self._proof_slacks(model, witnesses, lower, labels)
        else:
            row["cell_floor"] = row["cell_least"] = (labels * model.intercept).min()
        return row

    def _full_cells(self, X: np.ndarray, y: np.ndarray, m: int) -> tuple[np.ndarray, ...]:
        """The corners and label of each cell that holds m points, and one of those points."""
        parts = []
        for low, high, label, shape in zip(
            self.boxes.lower, self.boxes.upper, self.boxes.labels, self.shapes, strict=True
        ):
            points = X[(y == label) & ((low <= X) & (high >= X)).all(axis=1)]
            side = (high - low) / shape
            index = np.minimum((points - low) // np.where(side > 0, side, 1), shape - 1)
            _, first, counts = np.unique(index, return_index=True, return_counts=True, axis=0)
            full = first[counts >= m]
            starts = low + index[full] * side
            ends = np.minimum(starts + side, high)
            parts.append((starts, ends, np.full(len(full), label), points[full]))
        return tuple(map(np.concatenate, zip(*parts, strict=True)))

    def _least(
        self, model: Solution, lower: np.ndarray, upper: np.ndarray, labels: np.ndarray
    ) -> tuple[float, float]:
        """A floor under y f on the cells, and a value of it near enough to share its sign."""
        found = [
            least_value(
                self.kernel,
                model,
                sign,
                lower[labels == sign],
                upper[labels == sign],
                lambda least: abs(least) / 2,
            )
            for sign in np.unique(labels)
        ]
        return min(least.lower for least in found), min(least.values[0] for least in found)

    def _proof_slacks(
        self, model: Solution, points: np.ndarray, corners: np.ndarray, labels: np.ndarray
    ) -> dict[str, float]:
        """The least of y f(z) - (1 ± ‖w‖ d_k(x, z)), for a sample x and a corner z of its cell."""
        distances = group_distances(self.kernel, points[:, None], corners[:, None]).ravel()
        above_one = labels * model.decision_function(corners) - 1
        return {
            "plus_sign_slack": (above_one - model.norm * distances).min(),
            "minus_sign_slack": (above_one + model.norm * distances).min(),
        }
