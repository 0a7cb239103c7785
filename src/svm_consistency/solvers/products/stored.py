"""Kernel values that are read from a Gram matrix in memory."""

import numpy as np

from svm_consistency.solvers import costs
from svm_consistency.solvers.numbered import NumberedKernel, as_numbers
from svm_consistency.solvers.products.copying import gather
from svm_consistency.solvers.products.evaluator import NumberedEvaluator
from svm_consistency.solvers.products.submatrix import Submatrix, stored_sums


class StoredKernel(NumberedKernel):
    """k(i, j) = matrix[i, j]."""

    seconds = costs.STORED_VALUE

    def __init__(self, name: str, role: str, matrix: np.ndarray, roundoffs: np.ndarray) -> None:
        super().__init__(name, role, matrix.diagonal().copy(), roundoffs)
        self.matrix = matrix

    def fill(self, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
        gather(self.matrix, rows, columns, out)


class StoredEvaluator(NumberedEvaluator):
    """Reads the values where they are."""

    kernel: StoredKernel
    is_stored = True

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return stored_sums(self.kernel.matrix, as_numbers(centres), weights, as_numbers(points))

    def submatrix(self, points: np.ndarray, out: np.ndarray | None = None) -> Submatrix:
        return Submatrix(self.kernel.matrix, as_numbers(points))
