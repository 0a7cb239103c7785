"""Which method fits a problem: they take turns on a growing budget, until one has a proof."""

from svm_consistency.solvers import costs
from svm_consistency.solvers.certificate.record import Record, Start
from svm_consistency.solvers.low_rank.method import ExtendedPrecision, LowRank
from svm_consistency.solvers.method import Method
from svm_consistency.solvers.plane.method import Plane
from svm_consistency.solvers.problem import Problem
from svm_consistency.solvers.working_set.method import WorkingSet

METHODS: tuple[type[Method], ...] = (Plane, LowRank, ExtendedPrecision, WorkingSet)


def search(problem: Problem, start: Start | None = None) -> Record:
    """The record of a certified fit, or else of all that was tried."""
    record = Record(problem, start)
    methods = [kind(record) for kind in METHODS]
    budget = costs.first_budget(
        problem.size, problem.minority, record.evaluator.seconds, problem.power
    )
    while any(method.suits() for method in methods):
        for method in methods:
            if method.suits() and method.cost() <= budget:
                record.method = method.name
                method.run(budget)
            if record.is_certified:
                return record
        record.is_first_round = False
        budget *= costs.GROWTH
    return record
