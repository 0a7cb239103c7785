"""What the methods have proved about one problem, and what they have learnt on the way."""

from typing import NamedTuple

import numpy as np

from svm_consistency.kernels.rounding import Measured
from svm_consistency.solvers import costs
from svm_consistency.solvers.certificate.expansion import Bounded, Expansion, expand
from svm_consistency.solvers.certificate.gap import balanced, certify, margin_bound, rounding_floor
from svm_consistency.solvers.errors import NotSeparableError, PrecisionError
from svm_consistency.solvers.problem import Problem
from svm_consistency.solvers.products.evaluator import Evaluator
from svm_consistency.solvers.products.submatrix import RowCache
from svm_consistency.solvers.products.table import quick_evaluator
from svm_consistency.solvers.solution import Solution


class Start(NamedTuple):
    """Multipliers that are near the optimum, and what is known of them. It only guides a search."""

    alpha: np.ndarray
    values: np.ndarray | None = None  #: those of ΣαyΦ
    cache: RowCache | None = None  #: rows of the kernel matrix in single precision

    def scaled(self, factor: float) -> Start:
        values = None if self.values is None else factor * self.values
        return Start(factor * self.alpha, values, self.cache)


class Record:
    """Every candidate passes through `submit`, so no method marks its own work."""

    def __init__(self, problem: Problem, start: Start | None = None) -> None:
        self.problem, self.evaluator = problem, quick_evaluator(problem.kernel, problem.X)
        self.best: Solution | None = None
        self.centres = np.empty(0, int)  #: those of the best solution, as rows of the problem
        self.values: np.ndarray | None = None  #: those of its ΣαyΦ, if they were computed
        self.cache = start and start.cache
        if start is not None:  # which is feasible only up to rounding
            box = problem.box(problem.cost)
            alpha = np.where(start.alpha > (1 - 1e-12) * box, box, start.alpha)
            start = start._replace(alpha=balanced(problem, alpha))
        self.start = start  #: which a method may begin with
        self.method, self.is_first_round = "", True  #: whose turn it is
        #: The least margin bound among those that rounding alone explains.
        self.vanishing_margin = np.inf
        #: About the least gap that float64 could certify, judged by the last candidate.
        self.floor = 0.0
        self.has_low_rank = False  #: whether a few pivots span all rows, to rounding level
        self.has_stalled = False  #: whether the methods in float64 have done all that they can

    @property
    def gap(self) -> float:
        return self.best.duality_gap if self.best else np.inf

    @property
    def is_certified(self) -> bool:
        return self.gap <= self.problem.tol

    @property
    def is_beyond_float64(self) -> bool:
        """Whether more work in float64 is futile. A hard margin goes on until it has a bound."""
        problem = self.problem
        is_explained = problem.power > 0 or self.vanishing_margin < np.inf
        is_hopeless = self.floor > costs.hopeless_floor(problem.size) * problem.tol
        return self.has_stalled or (is_hopeless and is_explained)

    def submit(self, w: Expansion, alpha: np.ndarray, dual_norm: Bounded) -> Solution:
        """Certify a candidate, keep it if it is the best so far, and return it."""
        problem = self.problem
        solution = certify(problem, w, alpha, dual_norm, self.method)
        if solution.duality_gap < self.gap:
            self.best, self.centres = solution, w.centres
            self.values = w.values if dual_norm is w.norm_squared else None
        if self.is_certified:
            return solution
        if len(w.rows) and problem.power == 1 and dual_norm.upper < problem.tol * 2 * alpha.sum():
            # Where one class cancels the other, a constant is optimal, and w only adds ripples.
            nothing = np.zeros(problem.size)
            self.submit(
                Expansion(w.evaluator, w.rows[:0], nothing[:0], nothing, nothing), alpha, dual_norm
            )
        self.floor = rounding_floor(problem, alpha)
        if problem.power == 0 and dual_norm.value <= 16 * dual_norm.error:
            level = margin_bound(problem, alpha, dual_norm)
            self.vanishing_margin = min(self.vanishing_margin, level)
        return solution

    def submit_multipliers(
        self, evaluator: Evaluator, points: np.ndarray, alpha: np.ndarray
    ) -> tuple[np.ndarray, Expansion]:
        """Submit w = ΣαyΦ, evaluated afresh. Return α, made feasible, and w."""
        alpha = balanced(self.problem, alpha)
        w = expand(evaluator, points, *self.problem.terms(self.problem.y * alpha))
        self.submit(w, alpha, w.norm_squared)
        return alpha, w

    def optimum(self) -> Start:
        """The certified multipliers, as the start of a similar problem."""
        return Start(self.certified().alpha, self.values, self.cache)

    def certified(self) -> Solution:
        """The certified solution, or an error that says why there is none."""
        if self.best and self.is_certified:
            return self.best
        kernel, tol = self.problem.kernel, self.problem.tol
        advice = kernel.advice() if isinstance(kernel, Measured) else ""
        if self.vanishing_margin < np.inf and self.gap > 0.5:
            raise NotSeparableError(
                f"under {kernel!r} no margin above {self.vanishing_margin:.1e}, which is rounding "
                f"level, separates the classes; use OneNormSVM or TwoNormSVM{advice}"
            )
        remedies = ["centre and scale the features"]
        remedies.append("lower c or the weights" if self.problem.power else "use a soft margin")
        reached = "no useful bound was found"
        if self.gap < 0.1:  # only then can another tol help
            reached = f"the best was {self.gap:.1e}"
            remedies.append("raise tol")
        raise PrecisionError(
            f"rounding errors prevent a duality gap of {tol:g} under {kernel!r} ({reached}); "
            f"{', or '.join(remedies)}{advice}"
        )
