"""The first round for a problem that is one block, without the bookkeeping for further ones."""

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.certificate.expansion import Expansion, expand_by_matrix
from svm_consistency.solvers.certificate.record import Record
from svm_consistency.solvers.optimisers.block import Block


def solve_whole(record: Record, seconds: float) -> tuple[Block, Expansion | None]:
    """Return the block, and the function that was submitted unless the time ran out."""
    problem, evaluator = record.problem, record.evaluator
    points = evaluator.lift(problem.X)
    matrix, ridge = evaluator.submatrix(points), problem.ridge(problem.cost, problem.diagonal)
    (v, values), start = np.zeros((2, problem.size)), record.start
    if start is not None:
        v = problem.y * start.alpha
        values = matrix.sums(v) if start.values is None else start.values
    residual = problem.y - values - ridge * v
    block = Block(matrix, ridge, residual, v, *problem.signed_box(), record.cache)
    block.seconds = 0.0 if evaluator.is_stored else 0.6 * problem.size**2 * evaluator.seconds
    if evaluator.is_stored and problem.power == 1:  # the next cost has the same matrix
        record.cache = block.single
    block.solve(0.0 if problem.size <= costs.POLISHED else problem.tol / 2, seconds)
    if block.seconds >= seconds and block.violation() > problem.tol:
        return block, None
    w = expand_by_matrix(problem, evaluator, points, block.v, matrix)
    record.submit(w, np.abs(block.v), w.norm_squared)
    return block, w
