"""Fits on which to compare excess risk and excess loss: ordinary ones, and the worst."""

from collections.abc import Iterator
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import fit
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import (
    SOFT_MACHINES,
    Count,
    Natural,
    NonEmpty,
    Number,
    Problem,
    Schedule,
)
from svm_consistency.kernels import Gaussian
from svm_consistency.paper.later.experiments.fits import Sizes, scheduled_fit
from svm_consistency.paper.noise.experiments.cases import Pairing
from svm_consistency.theory.bounds import theorem12_excess_risk

LIGHT_MASS = 0.2
KERNEL = Gaussian(1.0)
SQUARED_DISTANCE = 2 - 2 / np.e  # between the atoms 0 and 1, in the kernel's metric


@experiment(most_seconds=120)
def calibration_fits(
    *, cases: NonEmpty[Pairing], schedule: Schedule, sizes: Sizes, seeds: Count, seed: Natural
) -> Rows:
    for case, machine, n, replicate in product(cases, SOFT_MACHINES, sizes, range(seeds)):
        sample = case.problem.sample(n, seed, replicate)
        _, row = scheduled_fit(case.problem, case.kernel, machine, schedule, sample)
        yield row | {"seed": replicate} | _theorem12(case.problem)


def _theorem12(problem: Problem) -> dict[str, float | None]:
    """The excess risk that Theorems 12 and 21 allow however large n is, where they apply."""
    q_star, p_star = problem.distribution.noise_range
    noisy_mass, term = getattr(problem.distribution, "noisy_mass", 0), None
    if noisy_mass and p_star < 0.5:
        term = theorem12_excess_risk(p_star, q_star, 1, min(noisy_mass, 1)) - 1
    return {"noise_spread": p_star - q_star, "theorem12_term": term}


class Trap(NamedTuple):
    """Two atoms, and a sample that leaves f just on the wrong side of 0."""

    machine: str
    mass: np.ndarray
    sample_eta: np.ndarray
    cost: float
    excess_loss: float  # in closed form


def _traps(lead: float, miss: float) -> Iterator[Trap]:
    """Atom 0 is positive and atom 1 negative, with |2η − 1| = `lead`. f errs by `miss`."""
    # A sample in exact proportions, and a cost that just fails to pull the light atom's f below 0.
    pull = LIGHT_MASS * lead * SQUARED_DISTANCE / 2
    mass, signs = np.array([1 - LIGHT_MASS, LIGHT_MASS]), np.array([1, -1])
    excess = LIGHT_MASS * lead * (1 + miss)
    yield Trap("OneNormSVM", mass, (1 + signs * lead) / 2, (1 - miss) / pull, excess)
    # Labels that lean slightly the wrong way on both atoms, and a cost that halves their mean.
    misleading = (1 - signs * 2 * miss) / 2
    yield Trap("TwoNormSVM", np.full(2, 0.5), misleading, 4 / SQUARED_DISTANCE, (lead + miss) ** 2)


@experiment()
def calibration_extremes(
    *,
    noise_levels: NonEmpty[Annotated[Number, Field(ge=0, le=0.49)]],
    misses: NonEmpty[Annotated[Number, Field(ge=1e-4, lt=0.5)]],
) -> Rows:
    X, y = np.array([[0.0], [1.0], [0.0], [1.0]]), np.array([1, 1, -1, -1])
    for noise, miss in product(noise_levels, misses):
        for trap in _traps(1 - 2 * noise, miss):
            atoms = {"points": [0, 1], "mass": trap.mass.tolist(), "eta": [1 - noise, noise]}
            problem = Problem.define(f"two-atoms-{noise:g}", {"family": "atoms", **atoms})
            shares = np.concatenate(
                [trap.mass * trap.sample_eta, trap.mass * (1 - trap.sample_eta)]
            )
            options = {"machine": trap.machine, "c_n": trap.cost, "weights": shares, "tol": 1e-10}
            row = fit(KERNEL, X, y, **options).columns(problem.distribution)
            require(
                row["excess_loss"] is None
                or np.isclose(row["excess_loss"], trap.excess_loss, rtol=1e-3, atol=1e-6),
                "on two atoms the excess loss has its closed form",
            )
            yield problem.columns(KERNEL) | row | {"noise": noise, "miss": miss}
