"""One fit from end to end: pose the problem, search, and return a solution or say why not."""

import numpy as np
from numpy.typing import ArrayLike

from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.solvers import costs
from svm_consistency.solvers.problem import MACHINES, Merge, pose
from svm_consistency.solvers.products.threads import own_threads
from svm_consistency.solvers.solution import Solution
lazy from svm_consistency.solvers.certificate.record import Record
lazy from svm_consistency.solvers.products import copying, nearby
lazy from svm_consistency.solvers.products.double_double import DoubleDouble
lazy from svm_consistency.solvers.products.table import evaluator_for
lazy from svm_consistency.solvers.strategy import search  # loads numba


def solve(
    kernel: Kernel | None,
    X: ArrayLike,
    y: ArrayLike,
    machine: str = "OneNormSVM",
    c_n: float | None = 1.0,
    weights: ArrayLike | None = None,
    tol: float = 1e-6,
    compact: bool = True,
) -> Solution:
    """Fit one of the three machines to labels ±1, with a relative duality gap of at most `tol`.

    `kernel=None` is the Gaussian whose width follows the data. `weights` are counts, and the hard
    margin ignores `c_n`. With `compact`, small problems in few dimensions spend some milliseconds
    on a function with few centres, which is quick to evaluate.

    Raises ValueError for bad input, NotSeparableError if the hard margin vanishes, and
    PrecisionError if rounding prevents a proof.
    """
    with own_threads():
        problem, merge = pose(kernel, X, y, machine, c_n, weights, tol, compact)
        return solution_of(search(problem), merge)


def solution_of(record: Record, merge: Merge) -> Solution:
    """The certified solution in the caller's terms."""
    solution = record.certified()
    vars(solution).update(  # nobody else holds it yet
        coefficients=merge.sign * solution.coefficients,
        intercept=merge.sign * solution.intercept + 0.0,
        alpha=merge.spread(solution.alpha),
    )
    return solution


def warm_up() -> None:
    """Compile or load from numba's cache all the loops that `solve` may need."""
    X = np.random.default_rng(0).random((costs.PLANE_ROWS, 2))
    y = np.resize([-1, 1], len(X))
    for machine in MACHINES[:2]:
        solve(Gaussian(), X, y, machine)
    solve(Gaussian(), np.eye(30), y[:30])  # has ties, and takes inner products
    solve(Gaussian(), X[:600], y[:600], c_n=1e4, compact=False)  # needs all of a block's optimisers
    solve(Gaussian(1e-6), X[:8], y[:8], c_n=1e9)  # needs extended precision
    DoubleDouble(np.eye(2)).solve_lower(np.ones(2))
    single = X[:2].astype(np.float32)
    evaluator_for("plain", Gaussian(), X).matrix(single, single)
    for precision in (np.float32, np.float64):
        copying.mirror(np.eye(2, dtype=precision), 0, 2)
        nearby.within_reach(X.astype(precision), X.astype(precision), 1.0)
    solve(Gaussian(), X[[0, 0, 1]], y[:3])  # has a repeated point
