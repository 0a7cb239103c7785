"""Theorems 12 and 21 with the constants of the proof: where they bite, and how much they ask."""

from itertools import product
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import Trials, fit
from svm_consistency.checks.parameters import Count, Level, Natural, NonEmpty, Number, Positive
from svm_consistency.checks.streams import stream
from svm_consistency.paper.noise.experiments.cases import MOST_COUNTS, AtomCase, Case
from svm_consistency.paper.noise.experiments.cross_checks import checked_bound
from svm_consistency.theory.later_bounds import oracle_sample_size
from svm_consistency.theory.noise_constants import BOUNDS, ProofConstants

CONSTANT_COLUMNS = [
    "c_star",
    "covering_number",
    "n_asked",
    "n_asked_uncut",
    "n_asked_later",
    "n_suffices",
]


@experiment()
def noisy_atoms(
    *,
    cases: NonEmpty[AtomCase],
    failure: Level,
    c_factors: NonEmpty[Annotated[Number, Field(ge=1)]],
    n_factors: NonEmpty[Count],
    control_c: Positive,
    trials: Count,
    seed: Natural,
) -> Rows:
    """Fits at multiples of c* and of the n from which the bound fails with at most `failure`."""
    for case, machine in product(cases, BOUNDS):
        proof = case.constants(machine)
        runs = [(factor * proof.c_star, False) for factor in c_factors] + [(control_c, True)]
        for (c, is_control), n_factor in product(runs, n_factors):
            bound = checked_bound(proof, max(c, proof.c_star))
            n = min(n_factor * bound.sample_size(failure), MOST_COUNTS)
            samples = case.draw(n, trials, stream(seed, case.problem.name, n))
            fits = (case.fit(counts, machine, c / n) for counts in samples)
            tried = Trials(case.boxes)
            excess = [tried.excess_risk(f) for f in fits if f.model is not None]
            yield case.columns() | {
                "machine": machine,
                **_describe(proof),
                "epsilon": case.epsilon,
                "atom_count": len(case.boxes.mass),
                "control": is_control,
                "c": c,
                "n": float(n),
                "failure_level": failure,
                "failure_bound": None if is_control else bound.failure(n),
                "trials": trials,
                "failures": sum(value > proof.excess_risk for value in excess),
                "uncertified": trials - len(excess),
                "largest_excess_risk": max(excess, default=None),
                **tried.take(),
            }


@experiment(seconds=8, most_seconds=120)
def noisy_tightness(
    *, cases: NonEmpty[Case], failure: Level, largest_n: Count, trials: Count, seed: Natural
) -> Rows:
    """At c = c*, the n that the bound asks for and the least n at which its promise is seen."""
    for case, machine in product(cases, BOUNDS):
        row = case.columns() | {
            "machine": machine,
            "epsilon": case.epsilon,
            "atoms": case.boxes.is_atomic,
            "gap": case.boxes.class_distance,
            "failure_level": failure,
            "trials": trials,
        }
        try:
            proof = case.constants(machine)
        except ValueError:  # there is no w*, which takes too long to find out during validation
            yield row | dict.fromkeys(CONSTANT_COLUMNS) | {"uncertified": 0}
            continue
        found = sufficient_size(case, proof, failure, largest_n, trials, seed)
        uncut = BOUNDS[machine](len(case.boxes.mass), proof.delta_star)
        yield row | {
            **_describe(proof),
            "covering_number": float(proof.covering_number(proof.c_star)),
            "n_asked": float(checked_bound(proof, proof.c_star).sample_size(failure)),
            "n_asked_uncut": float(uncut.sample_size(failure)),
            "n_asked_later": oracle_sample_size(proof, failure),
            **found,
        }


def sufficient_size(
    case: Case, proof: ProofConstants, failure: float, largest_n: int, trials: int, seed: int
) -> dict[str, Any]:
    """The first n, in steps of √2, at which at most the share `failure` of the trials fail.

    An uncertified fit fails. The other columns are on the fits that were tried.
    """
    suffices, uncertified, tried = None, 0, Trials(case.boxes)
    for n in (round(2 ** (step / 2)) for step in range(4, int(2 * np.log2(largest_n)) + 1)):
        failures = 0
        for trial in range(trials):
            X, y = case.problem.sample(n, seed, trial)
            result = fit(case.kernel, X, y, machine=proof.machine, c_n=proof.c_star / n)
            uncertified += result.model is None
            failures += tried.excess_risk(result) > proof.excess_risk
            if failures > failure * trials:
                break
        else:
            suffices = n
            break
    return {"n_suffices": suffices, "uncertified": uncertified, **tried.take()}


def _describe(proof: ProofConstants) -> dict[str, object]:
    return {
        "allowed_excess_risk": proof.excess_risk,
        "w_star_norm": proof.norm,
        "c_star": proof.c_star,
        "delta_star": proof.delta_star,
    }
