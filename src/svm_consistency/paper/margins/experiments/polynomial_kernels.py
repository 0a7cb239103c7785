"""What polynomial kernels cannot learn: Proposition 20, and the remark that ends Section 5."""

from itertools import product
from typing import Annotated, Any

import numpy as np

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import fit
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import (
    SOFT_MACHINES,
    Count,
    KernelParameter,
    Natural,
    NonEmpty,
    Positive,
    Section,
    must,
)
from svm_consistency.distributions import BoxMixture, Rule
from svm_consistency.distributions.base import Classifier
from svm_consistency.kernels import Kernel, Polynomial
from svm_consistency.paper.margins.experiments.separated import NoiseFreeProblem, boxes_of
from svm_consistency.theory import sign_changes
from svm_consistency.theory.lines import Line

ROUNDING = 1e-9
TOLERANCE = 1e-10
CLEAR_SIGN = 1e-3  # well above the error of f at that tolerance


def _are_stripes(boxes: BoxMixture) -> bool:
    return bool(
        (np.diff(boxes.eta) != 0).all()
        and np.allclose(boxes.mass, boxes.mass[0], rtol=ROUNDING, atol=0)
        and (boxes.upper[:-1, 0] < boxes.lower[1:, 0]).all()
        and (np.vstack([boxes.lower, boxes.upper])[:, 1:] == boxes.lower[0, 1:]).all()
    )


STRIPES = must("be `stripes`, with gaps between them", _are_stripes)
ATOMS_ON_LINE = must(
    "be `atoms` on the line, each with some mass",
    lambda P: P.dimension == 1 and P.is_atomic and P.mass.all(),
)


class Universal(Section):
    """A universal kernel, to be run on one of the problems."""

    kernel: KernelParameter
    problem: NoiseFreeProblem


@experiment(most_seconds=600)
def polynomial_risks(
    *,
    problems: NonEmpty[Annotated[NoiseFreeProblem, STRIPES]],
    degrees: NonEmpty[Count],
    control: Universal,
    c: Positive,
    n: Count,
    runs: Count,
    seed: Natural,
) -> Rows:
    """Both soft machines on alternating intervals, beside the best risk of their degree."""
    for problem, degree in product(problems, degrees):
        boxes = boxes_of(problem)
        labels = boxes.labels
        floor = sign_changes.best_polynomial_risk(len(labels), degree)
        by_search = sign_changes.fewest_errors(labels, degree) / len(labels)
        attained = _risk_of_roots_in_first_gaps(boxes, degree)
        require(
            abs(np.array([by_search, attained]) - floor) <= ROUNDING,
            "a formula, a search and an explicit polynomial agree on the least risk",
        )
        floors = {
            "problem": problem.name,
            "dimension": boxes.dimension,
            "intervals": len(labels),
            "degree": degree,
            "best_by_formula": floor,
            "best_by_search": by_search,
            "best_attained": attained,
        }
        kernels: dict[str, Kernel] = {"polynomial": Polynomial(degree, 1.0)}
        if problem.name == control.problem.name and degree == max(degrees):
            kernels["control"] = control.kernel
        for (role, kernel), machine, replicate in product(
            kernels.items(), SOFT_MACHINES, range(runs)
        ):
            result = fit(kernel, *problem.sample(n, seed, replicate), machine=machine, c_n=c)
            run = {"role": role, "kernel": repr(kernel), "machine": machine, "replicate": replicate}
            row: dict[str, Any] = floors | run | result.columns(boxes)
            if role == "polynomial" and result.model is not None:
                require(
                    _is_polynomial(result.model, boxes, degree)
                    and row["risk"] + row["risk_error"] >= floor - ROUNDING,
                    "a fit is a polynomial of its kernel's degree, and no better than the best one",
                )
            yield row


def _is_polynomial(model: Classifier, boxes: BoxMixture, degree: int) -> bool:
    """Along the intervals' line, to well above rounding."""
    nodes = np.polynomial.chebyshev.chebpts1(2 * degree + 4)
    low, high = boxes.bounding_box
    values = model.decision_function(low + (high - low) * (nodes[:, None] + 1) / 2)
    nearest = np.polynomial.Chebyshev.fit(nodes, values, degree)
    return bool(abs(nearest(nodes) - values).max() <= 1e-4 * (1 + abs(values).max()))


def _risk_of_roots_in_first_gaps(boxes: BoxMixture, degree: int) -> float:
    roots = ((boxes.upper[:-1, 0] + boxes.lower[1:, 0]) / 2)[:degree]
    sign = boxes.labels[0]
    return boxes.risk(Rule(lambda X: sign * np.prod(roots - X[:, :1], axis=1)))


@experiment()
def linear_atoms(
    *, problems: NonEmpty[Annotated[NoiseFreeProblem, ATOMS_ON_LINE]], costs: NonEmpty[Positive]
) -> Rows:
    """The linear kernel on a few atoms, with masses as weights: the limit of c_n = c/n."""
    for problem, c, machine in product(problems, sorted(set(costs)), SOFT_MACHINES):
        atoms = boxes_of(problem)
        X, y, line = atoms.lower, atoms.labels, Line(atoms.lower, atoms.labels, atoms.mass)
        options = {"machine": machine, "c_n": c, "weights": atoms.mass, "tol": TOLERANCE}
        result = fit(Polynomial(1, 0.0), X, y, **options)
        described = "; ".join(
            f"x = {x:g}, y = {label:+d}, mass {mass:g}"
            for x, label, mass in zip(X[:, 0], y, atoms.mass, strict=True)
        )
        exact = line.one_norm_risk(c) if machine == "OneNormSVM" else None
        least = line.least_two_norm_risk() if machine == "TwoNormSVM" else None
        row: dict[str, Any] = {
            "problem": problem.name,
            "atoms": described,
            "c": c,
            "machine": machine,
        }
        row |= result.columns(atoms)
        if result.model is not None and abs(result.model.decision_function(X)).min() > CLEAR_SIGN:
            require(
                (exact is None or abs(row["risk"] - exact) <= ROUNDING)
                and (least is None or row["risk"] >= least - ROUNDING),
                "a fit on atoms has the risk that exact arithmetic gives",
            )
        yield row | {
            "exact_risk": None if exact is None else float(exact),
            "least_risk_at_any_c": None if least is None else float(least),
        }
