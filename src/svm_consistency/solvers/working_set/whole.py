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
    block = Block(matrix, ridge, problem.y.copy(), np.zeros(problem.size), *problem.signed_box())
    block.seconds = 0.0 if evaluator.is_stored else 0.6 * problem.size**2 * evaluator.seconds
    if record.start is not None:
        block.move_to(problem.y * record.start)
    block.solve(0.0 if problem.size <= costs.POLISHED else problem.tol / 2, seconds)
    if block.seconds >= seconds and block.violation() > problem.tol:
        return block, None
    w = expand_by_matrix(problem, evaluator, points, block.v, matrix)
    record.submit(w, np.abs(block.v), w.norm_squared)
    return block, w
