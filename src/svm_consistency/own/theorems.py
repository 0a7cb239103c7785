"""A user's distribution: which of the paper's theorems apply, and the n that they ask for."""

import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import numpy as np

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.parameters import (
    KernelParameter,
    Level,
    ProblemParameter,
    Schedule,
)
from svm_consistency.distributions import BoxMixture, Distribution, Sampled
from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.kernels.custom import universality
from svm_consistency.own.distributions import support, support_exponent, widest_box
from svm_consistency.own.enclosure import Enclosure, enclosure, unwarped
from svm_consistency.solvers import PrecisionError
from svm_consistency.theory import bounds
from svm_consistency.theory.covers import covering_number
from svm_consistency.theory.margins import population_margin
from svm_consistency.theory.noise_constants import proof_constants
from svm_consistency.theory.screening import universality_on
from svm_consistency.theory.spectra import eigenvalues

MOST_BOXES = 100  # for the constants; each box adds rows to a dense program
SCHEDULES_FAULT = "the schedule's β"  # how a reason starts that another schedule can mend
TWO, ONE, HARD = "TwoNormSVM", "OneNormSVM", "MaxMarginSVM"


@dataclass(frozen=True)
class Hypothesis:
    holds: bool | None  # None: it cannot be checked
    otherwise: str


@dataclass(frozen=True)
class Theorem:
    name: str
    machine: str
    hypotheses: list[Hypothesis]
    conclusion: str
    constants: Callable[[], dict[str, Any]] = dict
    schedule: Schedule | None = None

    def row(self) -> dict[str, Any]:
        failed = [each.otherwise for each in self.hypotheses if each.holds is False]
        doubts = [each.otherwise for each in self.hypotheses if each.holds is None]
        row: dict[str, Any] = {
            "theorem": self.name,
            "machine": self.machine,
            "applies": "no" if failed else "unknown" if doubts else "yes",
            "reason": "; ".join(failed or doubts) or None,
            "conclusion": self.conclusion,
            "c": self.schedule and self.schedule.c,
            "beta": self.schedule and self.schedule.beta,
            **dict.fromkeys(("excess_risk", "margin", "covering_number", "n", "not_computed")),
        }
        try:
            return row if failed else row | self.constants()
        except (ValueError, PrecisionError) as error:
            return row | {"not_computed": str(error)}


@experiment(most_seconds=300)
def own_theorems(
    *,
    problem: ProblemParameter,
    kernel: KernelParameter,
    schedules: list[Schedule],
    epsilon: Level,
    failure: Level,
) -> Rows:
    """X is the support, which gives the smallest constants, or else the bounding box."""
    P = problem.distribution
    for theorem in (
        *_noisy_theorems(kernel, P, schedules, epsilon, failure),
        *_margin_theorems(kernel, P, schedules, epsilon, failure),
    ):
        yield theorem.row() | {"kernel": repr(kernel), "epsilon": epsilon, "failure": failure}


def _noisy_theorems(
    kernel: Kernel, P: Distribution, schedules: list[Schedule], epsilon: float, failure: float
) -> Iterator[Theorem]:
    q_star, p_star = P.noise_range
    noise = f"q* = {q_star:.3g} and p* = {p_star:.3g}"
    ceiling = 0.499 if isinstance(P, Sampled) else 0.5  # random points only come near ½
    bounded = p_star == 0 or 0 < q_star <= p_star < ceiling
    common = [
        _universal(kernel, P),
        Hypothesis(bounded, f"{noise} do not both lie strictly between 0 and ½"),
        _noise_is_known(P),
    ]

    def constants(machine: str) -> dict[str, Any]:
        boxes = _boxes(P)
        if boxes.class_distance == 0:
            raise ValueError("the classes touch, and w* is constructed only for classes apart")
        proof = proof_constants(kernel, boxes, epsilon, machine)
        return {
            "c": proof.c_star,
            "beta": 0.0,
            "excess_risk": proof.excess_risk,
            "covering_number": _as_float(proof.covering_number(proof.c_star)),
            "n": _as_float(proof.bound(proof.c_star).sample_size(failure)),
        }

    boxes = support(P)
    noisy_mass = min(boxes.noisy_mass, 1) if boxes else 1
    limit = "excess risk ≤ ε"
    if bounded and not math.isclose(q_star, p_star):
        floor = bounds.theorem12_excess_risk(p_star, q_star, epsilon, noisy_mass) - epsilon
        limit = f"excess risk ≤ {floor:.3g} + ε" if floor < 1 else "nothing: the bound exceeds 1"
    exponent = support_exponent(kernel, P)
    constant = Hypothesis(math.isclose(q_star, p_star), f"the noise is not constant: {noise}")
    for machine, bound, rate in ((TWO, 12, 15), (ONE, 21, 22)):
        yield Theorem(f"Theorem {bound}", machine, common, limit, partial(constants, machine))
        for schedule in schedules:
            hypotheses = [*common, _admissible(schedule.beta, exponent)]
            yield Theorem(
                f"Theorem {rate}", machine, hypotheses, f"{limit}, as n → ∞", schedule=schedule
            )
            name = "Corollary 16" if machine == TWO else None
            if isinstance(kernel, Gaussian) and schedule.beta < 1 / P.dimension:
                name = "Corollary 17" if machine == TWO else "Corollary 23"
            if name:
                yield Theorem(name, machine, [*hypotheses, constant], "consistent", dict, schedule)


def _margin_theorems(
    kernel: Kernel, P: Distribution, schedules: list[Schedule], epsilon: float, failure: float
) -> Iterator[Theorem]:
    boxes, p_star = support(P), P.noise_range[1]
    curved = None if boxes else enclosure(P)
    common = [
        _universal(kernel, P),
        Hypothesis(p_star == 0, f"the labels are noisy: p* = {p_star:.3g}"),
        _noise_is_known(P),
        _apart(P, curved),
    ]

    @cache
    def margin_and_cover() -> tuple[float, int]:
        # An enclosure has cost more of the margin already than the wider tolerance does.
        B, tol = (curved, 0.05) if curved else (_boxes(P), 1e-3)
        margin = population_margin(kernel, B.lower, B.upper, B.labels, tol)
        if margin.lower <= 0:
            raise ValueError(f"the margin could only be placed between 0 and {margin.upper:.3g}")
        lower, upper = map(np.atleast_2d, P.bounding_box) if curved else (B.lower, B.upper)
        return margin.lower, covering_number(kernel, lower, upper, margin.lower / 2)

    def constants(bound: Callable[[int, float], bounds.Bound]) -> dict[str, Any]:
        margin, cover = margin_and_cover()
        return {
            "excess_risk": epsilon,
            "margin": margin,
            "covering_number": _as_float(cover),
            "n": _as_float(bound(cover, margin).sample_size(failure)),
        }

    def theorem(
        name: str, machine: str, bound: Any, *more: Hypothesis, schedule: Schedule | None = None
    ) -> Theorem:
        hypotheses = [*common, *more]
        return Theorem(name, machine, hypotheses, "risk ≤ ε", partial(constants, bound), schedule)

    for schedule in [each for each in schedules if each.beta == 1] or [Schedule(c=1)]:
        for name, machine in (("Theorem 18", TWO), ("Theorem 24", ONE)):
            fixed = partial(bounds.margin_bound, machine, c=schedule.c, epsilon=epsilon)
            yield theorem(name, machine, fixed, schedule=schedule)
        yield Theorem("Theorem 19", TWO, common, "risk 0, as n → ∞", schedule=schedule)
    yield theorem("Theorem 25", HARD, lambda cover, _: bounds.theorem25_bound(cover, epsilon))
    corners = (boxes.lower, boxes.upper) if boxes else P.bounding_box
    in_ball = np.linalg.norm(np.abs(corners).max(axis=0), axis=-1).max() <= 1
    yield theorem(
        "Corollary 26",
        HARD,
        lambda _, margin: bounds.corollary26_bound(
            kernel.get_params()["sigma"], margin, P.dimension, epsilon
        ),
        Hypothesis(isinstance(kernel, Gaussian), "the kernel is not the Gaussian"),
        Hypothesis(
            bool(in_ball) if boxes or in_ball else None, "the support's box leaves the unit ball"
        ),
    )


def _universal(kernel: Kernel, P: Distribution) -> Hypothesis:
    boxes = support(P)
    # Evidence against the kernel counts only if it comes from within the support.
    status = (universality_on(kernel, *widest_box(P)) if boxes else universality(kernel)).status
    if status != "universal" and boxes and np.array_equal(boxes.lower, boxes.upper):
        # On finitely many points, universal means that the Gram matrix has full rank.
        atoms = boxes.lower
        if len(atoms) <= MOST_BOXES and len(eigenvalues(kernel(atoms, atoms))) == len(atoms):
            return Hypothesis(True, "")
        status = "unknown"
    if status == "unknown":
        return Hypothesis(None, "the kernel is not known to be universal")
    return Hypothesis(status == "universal", "the kernel is not universal")


def _apart(P: Distribution, curved: Enclosure | None) -> Hypothesis:
    boxes, warps = unwarped(P)
    if boxes and (not warps or boxes.class_distance == 0):  # a smooth map parts nothing
        return Hypothesis(boxes.class_distance > 0, "the classes touch")
    return Hypothesis(True if curved else None, "the classes could not be shown to lie apart")


def _noise_is_known(P: Distribution) -> Hypothesis:
    return Hypothesis(None if isinstance(P, Sampled) else True, "p* and q* are only estimates")


def _admissible(beta: float, exponent: float | None) -> Hypothesis:
    if beta <= 0:
        return Hypothesis(False, f"{SCHEDULES_FAULT} = {beta:g} is not positive")
    if exponent is None:
        return Hypothesis(None, "the covering exponent α could not be measured")
    product = beta * exponent
    if 0.95 < product < 1.05 and beta != 1:  # a measured α is good to a few per cent
        return Hypothesis(None, f"{SCHEDULES_FAULT} = {beta:g} is too near 1/α to tell")
    return Hypothesis(product <= 0.95, f"{SCHEDULES_FAULT} = {beta:g} is not below 1/α")


def _boxes(P: Distribution) -> BoxMixture:
    boxes = support(P)
    if boxes is None or len(boxes.mass) > MOST_BOXES:
        raise ValueError(f"the constants are computed for mixtures of up to {MOST_BOXES} boxes")
    return boxes


def _as_float(count: int) -> float:
    return float(count) if count < sys.float_info.max else math.inf
