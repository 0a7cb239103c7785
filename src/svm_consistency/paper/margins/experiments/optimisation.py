"""The three optimisation problems on small samples: how unique their solutions are."""

import math
from itertools import product
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, ValidationInfo, model_validator

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import fit
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import (
    IN_DOMAIN,
    SOFT_MACHINES,
    Count,
    KernelParameter,
    Machine,
    Name,
    Natural,
    NonEmpty,
    Number,
    Positive,
    ProblemParameter,
    Section,
    as_numbers,
)
from svm_consistency.checks.streams import stream
from svm_consistency.kernels import Kernel
from svm_consistency.solvers import Solution
from svm_consistency.theory.losses import POWERS
from svm_consistency.theory.programs import minimise, primal_optimum
from svm_consistency.theory.spectra import gram_factor

TOLERANCE = 1e-10
TEST_POINTS = 40
SHIFTS = np.linspace(-2, 2, 201)
NEGLIGIBLE = 1e-7  # a slack, or a multiplier's share of its box
SAME_OPTIMUM = 1e-3  # far above the error of either solver


ProblemInDomain = Annotated[ProblemParameter, IN_DOMAIN]


@experiment()
def two_norm_solutions(
    *,
    kernels: NonEmpty[KernelParameter],
    problem: ProblemInDomain,
    costs: NonEmpty[Positive],
    n: Count,
    seed: Natural,
) -> Rows:
    """How far f moves with the sample's order, with the feature map, and from its expansion."""
    points, labels = problem.sample(n + TEST_POINTS, seed, 0)
    X, y = points[:n], labels[:n]
    order = stream(seed, "two-norm order").permutation(n)
    for kernel, c in product(kernels, costs):
        result = fit(kernel, X, y, machine="TwoNormSVM", c_n=c / n, tol=TOLERANCE)
        model, features = result.model, gram_factor(kernel(points, points))
        row = {"kernel": repr(kernel), "c": c, "n": n, "status": result.status}
        measures = dict.fromkeys(
            ["by_order", "by_feature_map", "by_expansion", "by_half_c", "norm_share"]
        )
        if isinstance(model, Solution):
            f, as_drawn = model.decision_function(points), np.arange(n)
            by_features, optimum = _general_fit(features, as_drawn, y, c / n)
            _require_optimal(model.objective, optimum)
            # Our solver sorts its sample, so only the general one can be affected by the order.
            others = {
                "by_order": _general_fit(features, order, y, c / n)[0],
                "by_feature_map": by_features,
                "by_expansion": kernel(points, X) @ (y * model.alpha) + model.intercept,
                "by_half_c": _general_fit(features, as_drawn, y, c / n / 2)[0],
            }
            measures = {name: abs(other - f).max() for name, other in others.items()}
            measures["norm_share"] = model.norm / np.sqrt(c)
        yield row | measures


def _general_fit(
    features: np.ndarray, rows: np.ndarray, y: np.ndarray, c_n: float
) -> tuple[np.ndarray, float]:
    """The 2-norm machine's f at every feature vector and its objective, by a general solver.

    The solver is given the sample's rows in this order.
    """
    affine = np.column_stack([features, np.ones(len(features))])
    optimum = primal_optimum(features[rows], y[rows], "TwoNormSVM", c_n)
    return affine @ optimum.x[: affine.shape[1]], optimum.value


def _require_optimal(objective: float, optimum: float) -> None:
    require(
        math.isclose(objective, optimum, rel_tol=SAME_OPTIMUM, abs_tol=1e-6),
        "our solver and a general one reach the same objective",
    )


class Sample(Section):
    """A few labelled points on the line, and the machine that is fitted to them."""

    machine: Machine
    points: NonEmpty[Number]
    labels: list[Annotated[Literal[-1, 1], BeforeValidator(as_numbers)]]
    c: Positive = 1.0

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.points) != len(self.labels):
            raise ValueError("give one label for each point")
        return self


def _check_points(samples: dict[str, Sample], info: ValidationInfo) -> dict[str, Sample]:
    if kernel := info.data.get("kernel"):
        for sample in samples.values():
            kernel.check_domain(np.array(sample.points)[:, None])
    return samples


@experiment()
def offset_profiles(
    *,
    kernel: KernelParameter,
    samples: Annotated[dict[Name, Sample], AfterValidator(_check_points)],
) -> Rows:
    """The objective as b moves from a solution. It is strictly convex in w, so w cannot move."""
    for name, sample in samples.items():
        X, y = np.array(sample.points)[:, None], np.array(sample.labels)
        result = fit(kernel, X, y, machine=sample.machine, c_n=sample.c, tol=TOLERANCE)
        row = {
            "sample": name,
            "machine": sample.machine,
            "labels": len(set(y)),
            "status": result.status,
        }
        if (model := result.model) is None:
            yield row | dict.fromkeys(["free_vectors", "shift", "objective"])
            continue
        free = None
        if isinstance(model, Solution) and sample.machine == "OneNormSVM":
            share = model.alpha / (sample.c / 2)
            free = ((share > NEGLIGIBLE) & (share < 1 - NEGLIGIBLE)).sum()
        slacks = np.maximum(0, 1 - y * (model.decision_function(X) + SHIFTS[:, None]))
        if sample.machine == "MaxMarginSVM":
            losses = np.where(slacks.max(axis=1) > NEGLIGIBLE, np.inf, 0)
        else:
            losses = sample.c * (slacks ** POWERS[sample.machine]).sum(axis=1)
        optimum = primal_optimum(gram_factor(kernel(X, X)), y, sample.machine, sample.c).value
        _require_optimal(model.norm**2 + losses[len(SHIFTS) // 2], optimum)
        for shift, loss in zip(SHIFTS, losses, strict=True):
            yield row | {"free_vectors": free, "shift": shift, "objective": model.norm**2 + loss}


@experiment()
def hard_margin_limits(
    *,
    kernel: KernelParameter,
    problem: ProblemInDomain,
    costs: NonEmpty[Positive],
    n: Count,
    seed: Natural,
) -> Rows:
    """The soft machines' distance from the maximal margin solution, and that solution's margin."""
    points, labels = problem.sample(n + TEST_POINTS, seed, 0)
    X, y = points[:n], labels[:n]
    hard = fit(kernel, X, y, machine="MaxMarginSVM", tol=TOLERANCE).model
    clash = fit(kernel, np.vstack([X, X[:1]]), np.append(y, -y[0]), machine="MaxMarginSVM")
    require(clash.model is None, "no hyperplane separates a point from itself")
    margin = distance = None
    if isinstance(hard, Solution):
        margin, distance = 1 / hard.norm, _hull_distance(kernel, X, y)
        require(y * hard.decision_function(X) >= 1 - SAME_OPTIMUM, "a hard margin has no slack")
        _require_optimal(2 * margin, distance)
    geometry = {"margin": margin, "hull_distance": distance, "status_with_clash": clash.status}
    for machine, c in product(SOFT_MACHINES, costs):
        soft = fit(kernel, X, y, machine=machine, c_n=c, tol=TOLERANCE)
        difference = None
        if hard is not None and soft.model is not None:
            difference = abs(
                soft.model.decision_function(points) - hard.decision_function(points)
            ).max()
        yield {
            "machine": machine,
            "c": c,
            "difference": difference,
            "status": soft.status,
        } | geometry


def _hull_distance(kernel: Kernel, X: np.ndarray, y: np.ndarray) -> float:
    """The distance between the convex hulls of the two classes' feature vectors."""
    optimum = minimise(
        2 * np.outer(y, y) * kernel(X, X),
        np.zeros(len(y)),
        at_most=(-np.eye(len(y)), np.zeros(len(y))),
        equal=(np.array([y > 0, y < 0], dtype=float), np.ones(2)),
    )
    return float(np.sqrt(optimum.value))
