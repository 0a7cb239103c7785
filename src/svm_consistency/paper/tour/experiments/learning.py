"""Every fit that the explorer of learning curves can show."""

from itertools import product
from typing import Annotated

import numpy as np
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.fitting import fit
from svm_consistency.checks.parameters import Beta, Count, Natural, Number, Positive
from svm_consistency.checks.streams import stream
from svm_consistency.distributions import BoxMixture
from svm_consistency.paper.tour.experiments.shared import (
    Ends,
    Kernels,
    Stops,
    cell,
    defined_on,
    kernel_columns,
)
from svm_consistency.solvers import regularisation
from svm_consistency.theory.covers import covering_exponent

GRID = 201


def striped(edges: list[float], noise: float) -> BoxMixture:
    """x is uniform, and the class alternates from edge to edge, beginning with −1."""
    ends = np.array(edges)[:, None]
    eta = np.resize([noise, 1 - noise], len(edges) - 1)
    return BoxMixture(ends[:-1], ends[1:], np.diff(edges) / np.ptp(edges), eta)


@experiment(seconds=10)
def tour_learning(
    *,
    edges: Ends,
    kernels: Annotated[Kernels, defined_on("edges")],
    noises: Stops[Annotated[Number, Field(ge=0, lt=0.5)]],
    c: Positive,
    betas: Stops[Beta],
    sizes: Stops[Annotated[Count, Field(le=10_000)]],
    seed: Natural,
) -> Rows:
    """The 1-norm machine on one growing sample. More noise flips more labels of the same points."""
    x = np.linspace(edges[0], edges[-1], GRID)
    yield {"topic": "edges", "x": cell(edges)}
    yield {"topic": "grid", "x": cell(x)}
    exponents = [round(covering_exponent(k, [edges[:1]], [edges[-1:]]), 1) for k in kernels]
    clean = striped(edges, 0.0)
    X, classes = clean.sample(sizes[-1], stream(seed, "tour", "points"))
    draws = stream(seed, "tour", "flips").random(len(X))
    for noise in noises:
        y, P = np.where(draws < noise, -classes, classes), striped(edges, noise)
        yield {"topic": "sample", "noise": noise, "x": cell(X[:, 0]), "y": cell(y)}
        for (kernel, exponent), beta, n in product(
            zip(kernels, exponents, strict=True), betas, sizes
        ):
            c_n = regularisation(c, beta, n)
            result = fit(kernel, X[:n], y[:n], machine="OneNormSVM", c_n=c_n)
            yield {
                "topic": "fit",
                **kernel_columns(kernel),
                "covering_exponent": exponent,
                "noise": noise,
                "c": c,
                "beta": beta,
                "n": n,
                "c_n": c_n,
                **result.columns(P),
                "f": result.model and cell(result.model.decision_function(x[:, None]), 3),
            }
