"""The problems and kernels that the experiments on noise take, and fits to samples of atoms."""

from typing import Annotated, Self, cast

import numpy as np
from pydantic import model_validator

from svm_consistency.checks.fitting import Fit, fit
from svm_consistency.checks.parameters import (
    IN_DOMAIN,
    KernelParameter,
    Level,
    ProblemParameter,
    Section,
    must,
)
from svm_consistency.distributions import BoxMixture
from svm_consistency.paper.noise.experiments.cross_checks import require_printed_promise
from svm_consistency.theory.noise_constants import (
    BOUNDS,
    ProofConstants,
    noise_limits,
    proof_constants,
)
from svm_consistency.theory.representative import label_chances

MOST_COUNTS = 2**62  # counts are int64, so a larger n is lowered to this
MOST_ATOMS = 8  # for the experiments that try every corner of Fₙ

InDomain = Annotated[ProblemParameter, IN_DOMAIN]
Boxes = Annotated[InDomain, must("be a mixture of boxes", lambda P: isinstance(P, BoxMixture))]
ATOMIC = must("consist of atoms", lambda P: P.is_atomic)
SOLID = must("have no flat box or atom", lambda P: (P.lower < P.upper).all())
FEW = must(f"have at most {MOST_ATOMS} atoms", lambda P: len(P.mass) <= MOST_ATOMS)
BOUNDED_NOISE = must("have a noise level below 1/2 everywhere", lambda P: noise_limits(P)[1] < 0.5)


class Pairing(Section):
    """A problem, and a kernel on it."""

    kernel: KernelParameter
    problem: InDomain

    def columns(self) -> dict[str, object]:
        return self.problem.columns(self.kernel)


class Setting(Pairing):
    """The problem is a mixture of boxes."""

    problem: Boxes

    @property
    def boxes(self) -> BoxMixture:
        return cast(BoxMixture, self.problem.distribution)


class AtomSetting(Setting):
    """On atoms a sample of any size is an array of counts, as in `theory.representative`."""

    problem: Annotated[Boxes, ATOMIC]

    def draw(self, n: int, trials: int, rng: np.random.Generator) -> np.ndarray:
        chances = label_chances(self.boxes).ravel()
        return rng.multinomial(n, chances / chances.sum(), trials).reshape(trials, -1, 2)

    def fit(self, counts: np.ndarray, machine: str, c_n: float) -> Fit:
        """With the counts as weights, which is the machine on the whole sample."""
        atom, is_wrong = np.nonzero(counts)
        y = self.boxes.labels[atom] * (1 - 2 * is_wrong)
        weights = counts[atom, is_wrong].astype(float)
        X = self.boxes.lower[atom]
        return fit(self.kernel, X, y, machine=machine, c_n=c_n, weights=weights)


class Case(Setting):
    """A setting that Theorem 12 covers, with the theorem's ε."""

    problem: Annotated[Boxes, BOUNDED_NOISE]
    epsilon: Level

    def constants(self, machine: str) -> ProofConstants:
        proof = proof_constants(self.kernel, self.boxes, self.epsilon, machine)
        require_printed_promise(proof, self.epsilon)
        return proof


class AtomCase(Case, AtomSetting):
    problem: Annotated[Boxes, ATOMIC, BOUNDED_NOISE]

    @model_validator(mode="after")
    def _has_a_w_star(self) -> Self:
        for machine in BOUNDS:
            self.constants(machine)
        return self


class FewAtoms(AtomCase):
    problem: Annotated[Boxes, ATOMIC, BOUNDED_NOISE, FEW]
