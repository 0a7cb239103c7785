"""The method for any kernel matrix: solve block after block of rows that violate optimality."""

import contextlib
from functools import cached_property

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.certificate.record import Start
from svm_consistency.solvers.method import Method
from svm_consistency.solvers.optimisers.diagonal import is_nearly_diagonal
from svm_consistency.solvers.products.table import quick_evaluator
from svm_consistency.solvers.working_set.blocks import RandomBlocks
from svm_consistency.solvers.working_set.candidate import Candidate
from svm_consistency.solvers.working_set.jacobi import Jacobi
from svm_consistency.solvers.working_set.neighbourhoods import Neighbourhoods
from svm_consistency.solvers.working_set.preconditioned import approach_two_norm
from svm_consistency.solvers.working_set.rounded import RoundedBlock
from svm_consistency.solvers.working_set.whole import solve_whole

MOST_SUBMISSIONS = 3


class WorkingSet(Method):
    """Each turn goes on where the last one stopped, until the total cost reaches the budget.

    A round improves the candidate by one random or rounded block, or by a sweep of neighbourhoods.
    The 2-norm machine may also have one round of the preconditioned iteration.
    """

    name = "working set"
    seconds = 0.0  #: the estimated cost so far
    rounds = submissions = 0
    gap, least_gap = 1.0, np.inf  #: as estimated, without allowances for rounding
    goal = 0.9  #: the share of `tol` at which the candidate is submitted
    idle = 0.0  #: passes over all rows since the gap last halved
    jacobi: Jacobi | None = None
    rounded: RoundedBlock | None = None
    is_exhausted = has_tried_preconditioner = has_tried_rounding = False

    @cached_property
    def candidate(self) -> Candidate:
        problem = self.problem
        harmless = problem.tol / 30 / problem.cost.sum()  # as an error in the kernel's values
        evaluator = self.record.evaluator
        if evaluator.role != "quick":
            evaluator = quick_evaluator(problem.kernel, problem.X, harmless)
        candidate = Candidate(problem, evaluator)
        if self.record.start is not None:
            candidate.assign(np.arange(problem.size), problem.y * self.record.start.alpha)
            candidate.offset = candidate.best_offset()
            self.gap = candidate.estimate_gap(candidate.offset)[0]
        return candidate

    @cached_property
    def blocks(self) -> RandomBlocks:
        return RandomBlocks(self.candidate)

    @cached_property
    def neighbourhoods(self) -> Neighbourhoods:
        return Neighbourhoods(self.candidate)

    def suits(self) -> bool:
        return not self.record.is_beyond_float64

    def run(self, budget: float) -> None:
        # The other methods have had one more turn since it was exhausted.
        self.record.has_stalled = self.is_exhausted
        largest = costs.one_block(self.record.evaluator.is_stored, self.record.start is not None)
        if self.seconds == 0 and self.problem.size <= largest:
            self._begin_whole(budget)
        longest = 2 * budget
        while not (self.record.is_certified or self.is_exhausted):
            if self.candidate.is_refined:  # it is nearer to a proof than any other method
                budget = np.inf
            elif self.gap < costs.NEAR_THE_END * self.problem.tol:
                budget = max(budget, longest)
            if self.seconds >= budget:
                return
            self._improve(budget - self.seconds)
            if self.seconds >= budget:  # the round may have been cut short, or have just finished
                self.gap = self._estimate_gap()[0]
            if self.seconds < budget or self.gap <= self.goal * self.problem.tol:
                self._review()

    def _begin_whole(self, seconds: float) -> None:
        block, w = solve_whole(self.record, seconds)
        self.seconds = block.seconds
        if w is None:
            self.record.start = Start(np.abs(block.v))
        elif not self.record.is_certified:
            self.record.start = None
            self.candidate.take(block.v, w)
            self.candidate.offset = block.offset()
            self._review()

    def _improve(self, seconds: float) -> None:
        candidate, goal = self.candidate, self.goal * self.problem.tol
        if self.gap <= max(goal, 0):  # as a warm start may be
            return
        reduction = max(goal / min(self.gap, 1), 0)  # of the gap, which would reach the goal
        if candidate.is_constant and not self.blocks.is_rare:
            reduction **= 0.5  # as the gap is then quadratic in the violation
        if self.jacobi and self.jacobi.is_converging:
            self.seconds += self.jacobi.improve(goal, seconds)
        elif self._needs_preconditioner():
            self.has_tried_preconditioner = True
            with contextlib.suppress(np.linalg.LinAlgError):
                self.blocks.takes_worst = approach_two_norm(candidate, goal)
        elif self.rounded or self._needs_rounded_block():
            self._improve_rounded(reduction)
        elif not self.blocks.holds_all_violators() and self.neighbourhoods.is_called_for():
            self.seconds += self.neighbourhoods.improve(reduction, seconds)
            self.idle += max(1, self.neighbourhoods.sweeps / 5)
            self.blocks.forget()
        else:
            self.seconds += self.blocks.improve(reduction, seconds, self.gap, self.rounds)
            matrix, size = self.blocks.matrix, self.problem.size
            if self.rounds == 0 and is_nearly_diagonal(matrix, matrix.diagonal(), size):
                self._plan_for_nearly_diagonal()

    def _improve_rounded(self, reduction: float) -> None:
        self.blocks.forget()  # to make room
        block, self.has_tried_rounding = self.rounded or RoundedBlock(self.candidate), True
        self.seconds += block.improve(reduction)
        self.idle += 1
        self.rounded = block if block.is_converging else None

    def _plan_for_nearly_diagonal(self) -> None:
        """All rows will be support vectors. Jacobi's method is cheapest on a stored matrix."""
        if self.problem.size <= costs.LARGEST_WHOLE:
            self.blocks.size = self.problem.size
        else:
            self.jacobi = Jacobi(self.blocks)

    def _needs_preconditioner(self) -> bool:
        problem, candidate = self.problem, self.candidate
        is_possible = problem.power == 2 and problem.size >= costs.ONE_BLOCK and self.rounds > 0
        if self.has_tried_preconditioner or not is_possible:
            return False
        if problem.mean_cost > costs.PRECONDITIONED_COST and problem.size <= costs.LARGEST_BLOCK:
            return False
        with_slack = np.count_nonzero(problem.y * (candidate.values + candidate.offset) < 1)
        support = np.count_nonzero(candidate.v)
        return costs.needs_preconditioner(problem.size, int(with_slack), int(support))

    def _needs_rounded_block(self) -> bool:
        candidate, size = self.candidate, self.problem.size
        if self.has_tried_rounding or not 1e-10 < self.problem.diagonal.max() < 1e10:
            return False
        is_free, value = candidate.is_free(), candidate.evaluator.seconds
        free, violators = int(is_free.sum()), int(((candidate.excess() > 0) & ~is_free).sum())
        return costs.is_worth_rounding(size, len(self.blocks.rows), free, violators, value)

    def _review(self) -> None:
        """After a round: leave single precision or submit the candidate, if the time has come."""
        candidate, tol, cost = self.candidate, self.problem.tol, self.problem.cost
        self.gap, floor = self._estimate_gap()
        # Multipliers only grow, so once rounding rules out a proof it will go on doing so.
        is_hopeless = not floor < max(costs.REFINABLE * tol, 0.02 * (self.problem.power == 0))
        is_stuck = self._has_stopped_improving() or (is_hopeless and self.rounds > 2)
        # Where single precision would spoil the last block's solution, it has to end sooner.
        early = costs.SINGLE_PRECISION_ERROR * (candidate.single_noise(cost) > 100 * tol)
        lead = 1 if candidate.single_noise(candidate.v) < tol else 10
        is_near = self.gap <= max(lead * self.goal * tol, early, floor)
        if candidate.is_single and (is_near or is_stuck):
            candidate.refresh(candidate.v)
            self.gap, floor = self._estimate_gap()
            self.least_gap, self.idle, is_stuck = self.gap, 0.0, False
        if self.gap <= max(self.goal * tol, floor / 100) or is_stuck:
            self._submit(is_last=is_stuck)

    def _submit(self, is_last: bool) -> None:
        self.candidate.submit(self.record)
        if self.record.is_certified:
            return
        self.blocks.forget()  # the candidate has changed its evaluator
        self.submissions += 1
        self.goal = min(self.goal, self.gap / self.problem.tol) / 10
        is_rounding = self._estimate_gap()[0] < self.problem.tol / 1000  # no round would help
        self.is_exhausted = is_last or is_rounding or self.submissions == MOST_SUBMISSIONS

    def _estimate_gap(self) -> tuple[float, float]:
        # The block's offset serves the 1-norm machine, whose best one takes several passes to find.
        offset = self.candidate.offset
        if self.problem.power != 1 or not np.isfinite(offset):
            offset = self.candidate.best_offset()
        return self.candidate.estimate_gap(offset)

    def _has_stopped_improving(self) -> bool:
        """Count the round, and enlarge the blocks if progress is slow."""
        share = len(self.blocks.rows) / self.problem.size
        self.rounds += 1
        self.idle += share
        if self.gap < self.least_gap / 2:
            self.least_gap, self.idle = self.gap, 0.0
        if share < 1 and self.idle > 1.5:
            self.blocks.size = min(int(1.3 * self.blocks.size), costs.LARGEST_BLOCK)
        return self.idle >= 3 if share == 1 else self.idle > 50
