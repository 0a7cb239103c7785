"""Points on which one kernel is fitted many times, as for pairs of classes or folds."""

import copy
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.kernels.rounding import ANALYSED, ROUNDOFF
from svm_consistency.solvers import costs
from svm_consistency.solvers.numbered import NumberedKernel
from svm_consistency.solvers.ordering import distinct_rows
from svm_consistency.solvers.problem import (
    ACCURATE,
    LARGEST,
    check_definite,
    check_kernel,
    examined,
    scaled_gaussian,
)
from svm_consistency.solvers.products.chunks import slices
from svm_consistency.solvers.products.sparse import (
    SPARSE_KERNELS,
    SparseKernel,
    dense,
    has_sparse_range,
    stand_ins,
)
from svm_consistency.solvers.products.stored import StoredKernel
from svm_consistency.solvers.products.table import evaluator_for, quick_evaluator
from svm_consistency.solvers.products.threads import own_threads
from svm_consistency.solvers.solution import Solution

Points = Any  #: a float64 array, or a `csr_array` in canonical form with no stored zeros
SINGLE_ERROR = 1e-7  # a precomputed matrix may have been computed in float32


class TrainingSet:
    """Holds the Gram matrix where that pays. `kernel=None` means that X is the Gram matrix.

    `groups` has a number for each row, negative for those that no fit uses. Rows of one group are
    stored side by side, which makes them quick to read together. `uses` is about the number of
    fits that read a typical value. A `spent` set of the same points gives up its memory.
    """

    def __init__(
        self,
        kernel: Kernel | None,
        X: Points,
        groups: np.ndarray,
        uses: int,
        spent: TrainingSet | None = None,
    ) -> None:
        self.kernel, self.X = copy.copy(kernel), X
        self.numbered: NumberedKernel | None = None
        self.numbers = np.arange(X.shape[0])
        if kernel is None:
            self.numbered = _precomputed(X)
            return
        if issparse(X) and type(kernel) not in SPARSE_KERNELS:
            names = ", ".join(kind.__name__ for kind in SPARSE_KERNELS)
            raise TypeError(f"sparse input needs one of the kernels {names}, not {kernel!r}")
        if issparse(X) and _is_better_dense(kernel, X):
            self.X = X = dense(X)
        # Fresh memory would cost a third as much as the values.
        space = (
            spent.numbered.matrix if spent and isinstance(spent.numbered, StoredKernel) else None
        )
        with own_threads():
            check_kernel(kernel, stand_ins(X) if issparse(X) else X, groups >= 0)
            size = int(np.count_nonzero(groups >= 0))
            if issparse(X):
                self._number_sparse(kernel, X[self._number(groups)], space)
            elif costs.is_worth_storing(size, X.shape[1], type(kernel) in ANALYSED, uses):
                self._store(kernel, X[self._number(groups)], space)

    def _number(self, groups: np.ndarray) -> np.ndarray:
        """Number the distinct points in an order that ignores the rows'. Return a row for each."""
        kept = np.flatnonzero(groups >= 0)
        first, point = distinct_rows(self.X, kept)
        group = np.full(len(first), groups.max())
        np.minimum.at(group, point, groups[kept])
        order = np.argsort(group, kind="stable")
        self.numbers[:] = 0
        self.numbers[kept] = np.argsort(order)[point]
        return first[order]

    def _store(self, kernel: Kernel, points: np.ndarray, space: np.ndarray | None) -> None:
        evaluator = quick_evaluator(examined(kernel, points)[0], points)
        lifted = evaluator.lift(points)
        roundoffs = evaluator.rounding(lifted) ** 2 / ROUNDOFF
        matrix = evaluator.square_matrix(lifted, space)
        self.numbered = StoredKernel(repr(kernel), evaluator.role, matrix, roundoffs)

    def _number_sparse(self, kernel: Kernel, points: csr_array, space: np.ndarray | None) -> None:
        self.numbered = sparse = SparseKernel(kernel, points)
        column = np.arange(float(points.shape[0]))[:, None]
        if len(column) <= costs.LARGEST_WHOLE:
            matrix = evaluator_for("plain", sparse, column).square_matrix(column, space)
            self.numbered = StoredKernel(repr(kernel), sparse.role, matrix, sparse.roundoffs)

    def distinct(self, rows: np.ndarray) -> tuple[Points, np.ndarray]:
        """The points of these rows, each once and whatever the rows' order, and each row's place.

        The points of a precomputed kernel are row numbers.
        """
        if self.numbered is not None:
            _, first, place = np.unique(self.numbers[rows], return_index=True, return_inverse=True)
            kept = rows[first]
        else:
            used, place = np.unique(rows, return_inverse=True)
            kept, point = distinct_rows(self.X, used)
            place = point[place]
        return kept if self.kernel is None else self.X[kept], place

    def values(self, solution: Solution, rows: np.ndarray) -> np.ndarray:
        """A function that was fitted here, at these rows."""
        if isinstance(solution.kernel, NumberedKernel):
            # In rising order, stored values are read three times as fast.
            numbers, place = np.unique(self.numbers[rows], return_inverse=True)
            return solution.decision_function(numbers[:, None])[place]
        return values_at(solution, self.X[rows])


def values_at(solution: Solution, X: Points) -> np.ndarray:
    """A function with dense centres at any points. Sparse ones are made dense a few at a time."""
    chunks = slices(X.shape[0], 2**22 // X.shape[1] + 1)
    return np.concatenate([solution.decision_function(dense(X[rows])) for rows in chunks])


def default_kernel(X: Points, weights: np.ndarray) -> Gaussian:
    """The Gaussian that `solve` takes for `kernel=None`, for dense or sparse rows."""
    first, point = distinct_rows(X, np.flatnonzero(weights))
    X, weights = X[first], np.bincount(point, weights[weights > 0])
    if not issparse(X):
        return scaled_gaussian(X, weights)
    reach, entries = np.abs(X.data).max(initial=1e-300), X.shape[1]
    shares, values = np.repeat(weights / weights.sum(), np.diff(X.indptr)), X.data / reach
    mean = shares @ values / entries
    zeros = np.average(entries - np.diff(X.indptr), weights=weights)
    spread = shares @ (values - mean) ** 2 + zeros * mean**2
    is_constant = X.nnz == 0 or (zeros == 0 and np.ptp(values) == 0)
    return Gaussian(1.0 if is_constant else float(min(spread**-0.5 / reach, LARGEST)))


def _is_better_dense(kernel: Kernel, X: csr_array) -> bool:
    """Whether the rows are nearly full, or of a scale at which only differences stay in range."""
    entries = X.shape[0] * X.shape[1]
    is_extreme = not has_sparse_range(kernel) and entries <= costs.LARGEST_DENSE
    return is_extreme or X.nnz >= costs.DENSE_SHARE * entries


def _precomputed(matrix: np.ndarray) -> StoredKernel:
    """The matrix is the kernel, so its entries have only the error of their last digits."""
    matrix, diagonal = np.require(matrix, float, ["C", "W"]), np.abs(matrix.diagonal())
    kernel = StoredKernel("the kernel matrix", "plain", matrix, ACCURATE / ROUNDOFF * diagonal)
    sample = np.arange(0, len(matrix), len(matrix) // 200 + 1)[:, None]
    gram = kernel.gram(sample, sample)
    if np.abs(gram - gram.T).max() > 10 * SINGLE_ERROR * np.abs(gram).max():
        raise ValueError("the kernel matrix is not symmetric")
    check_definite(kernel, sample, SINGLE_ERROR / ACCURATE)
    return kernel
