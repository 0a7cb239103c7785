"""Kernel values of sparse rows, from their inner products."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array, issparse

from svm_consistency.kernels import Exponential, Gaussian, Kernel, Polynomial, TaylorKernel, Vovk
from svm_consistency.solvers import costs
from svm_consistency.solvers.errors import PrecisionError
from svm_consistency.solvers.numbered import NumberedKernel, as_numbers
from svm_consistency.solvers.problem import LARGEST
from svm_consistency.solvers.products import loops
from svm_consistency.solvers.products.chunks import CHUNK, slices
from svm_consistency.solvers.products.copying import mirror
from svm_consistency.solvers.products.evaluator import NumberedEvaluator
from svm_consistency.solvers.products.threads import share
from svm_consistency.solvers.products.vectors import (
    BYTES,
    aligned_rows,
    compile_loop,
    filled,
    load,
    store_within,
    width,
)

SPARSE_KERNELS = (Gaussian, Polynomial, Exponential, Vovk)
Compressed = tuple[np.ndarray, np.ndarray, np.ndarray]  #: SciPy's indptr, indices and data


@compile_loop
def inner_products(
    rows: Compressed, columns: Compressed, slots: np.ndarray, common: np.ndarray, out: np.ndarray
) -> None:
    """The product of a CSR matrix, given by some of its `indptr`, and a second one.

    A row of the second whose slot is not negative is also in `common`, with its zeros.
    """
    (starts, features, values), (first, places, others), lanes = rows, columns, width(out)
    entries, found = starts[len(out)] - starts[0], 0
    own_slots, own_values = np.empty(entries + 1, np.intp), np.empty(entries + 1)
    ends = np.zeros(len(out) + 1, np.intp)
    for i in range(len(out)):
        for entry in range(starts[i], starts[i + 1]):
            own_slots[found], own_values[found] = slots[features[entry]], values[entry]
            found += own_slots[found] >= 0
        ends[i + 1] = found
    for j in range(0, out.shape[1], 4 * lanes):  # these columns of `common` stay in the cache
        for i in range(len(out)):
            a = b = c = d = filled(out, 0.0)
            for k in range(np.uintp(ends[i]), np.uintp(ends[i + 1])):
                slot, value = own_slots[k], own_values[k]
                a = a + load(common, (slot, j)) * value
                b = b + load(common, (slot, j + lanes)) * value
                c = c + load(common, (slot, j + 2 * lanes)) * value
                d = d + load(common, (slot, j + 3 * lanes)) * value
            store_within(out, (i, j), a)
            store_within(out, (i, j + lanes), b)
            store_within(out, (i, j + 2 * lanes), c)
            store_within(out, (i, j + 3 * lanes), d)
    for i in range(len(out)):
        for entry in range(starts[i], starts[i + 1]):
            feature, value = features[entry], values[entry]
            if slots[feature] < 0:
                for other in range(np.uintp(first[feature]), np.uintp(first[feature + 1])):
                    out[i, np.uintp(places[other])] += value * others[other]


class SparseColumns:
    """Points that are listed feature by feature, so that only shared features cost time.

    The common features are held in full as well, which lets them be added in vectors.
    """

    def __init__(self, kernel: Kernel, points: csr_array) -> None:
        self.kernel, self.squares, listed = kernel, squared_norms(points), csc_array(points)
        self.by_feature, count = (listed.indptr, listed.indices, listed.data), points.shape[0]
        (common,) = (np.diff(listed.indptr) > costs.COMMON_FEATURE * count).nonzero()
        self.common = aligned_rows(len(common), count + 3 * BYTES // 8, float)
        self.common[:, count:] = 0  # vectors read past the end
        self.common[:, :count] = listed[:, common].T.toarray()
        self.slots = np.full(points.shape[1], -1, np.int32)
        self.slots[common] = np.arange(len(common))

    def tiles(self, X: csr_array, squares: np.ndarray) -> Iterator[tuple[slice, np.ndarray]]:
        """The kernel matrix of a few rows of X at a time, given their squared norms."""
        for rows in slices(len(squares), max(4 * CHUNK // len(self.squares), 4)):
            tile = np.empty((rows.stop - rows.start, len(self.squares)))
            some = X.indptr[rows.start :], X.indices, X.data
            inner_products(some, self.by_feature, self.slots, self.common, tile)
            if isinstance(self.kernel, Gaussian):
                loops.to_gaussian(tile, squares[rows], self.squares, float(self.kernel.sigma))
            yield rows, self.kernel.profile(tile) if isinstance(self.kernel, TaylorKernel) else tile

    def matrix(self, X: csr_array, out: np.ndarray | None = None) -> np.ndarray:
        """The kernel matrix, with a row for each of X."""
        result = np.empty((X.shape[0], len(self.squares))) if out is None else out
        for rows, tile in self.tiles(X, squared_norms(X)):
            result[rows] = tile
        return result


def dense(X: Any) -> np.ndarray:
    return X.toarray() if issparse(X) else X


def squared_norms(X: csr_array) -> np.ndarray:
    is_filled, squares = X.indptr[1:] > X.indptr[:-1], np.zeros(X.shape[0])
    squares[is_filled] = np.add.reduceat(X.data**2, X.indptr[:-1][is_filled])
    return squares


def stand_ins(X: csr_array) -> np.ndarray:
    """Points on a line with the same norms, and so the same k(x, x) and place in the domain."""
    norms = np.sqrt(squared_norms(X))
    if not np.isfinite(norms).all():
        raise PrecisionError("the squares of the sparse rows overflow float64; scale them down")
    return norms[:, None]


def has_sparse_range(kernel: Kernel) -> bool:
    """Whether the squares of σ, and of rows at its scale, are well within float64's range."""
    return not isinstance(kernel, Gaussian) or 1e-100 < kernel.sigma < 1e100


class SparseKernel(NumberedKernel):
    """k(i, j) = kernel(X[i], X[j]), for one of `SPARSE_KERNELS`."""

    def __init__(self, kernel: Kernel, X: csr_array) -> None:
        if not has_sparse_range(kernel):
            raise PrecisionError(f"{kernel!r} is out of range for sparse rows; rescale them")
        norms, terms = stand_ins(X), np.diff(X.indptr).max()
        if isinstance(kernel, Gaussian):  # see `GaussianByProducts.rounding`
            roundoffs = (terms + 10) * (2 * kernel.sigma * norms[:, 0] + 1) ** 2 + 3
        else:  # an inner product errs by one roundoff a term, and a stand-in has one term
            roundoffs = (terms + 1) * kernel.rounding(norms)
        if not roundoffs.max() < LARGEST:
            raise PrecisionError(f"{kernel!r} overflows float64 on these points; scale them down")
        super().__init__(repr(kernel), "sparse", kernel.diagonal(norms), roundoffs)
        # Hashed features leave most columns empty, and each column costs time in every tile.
        _, features, counts = np.unique(X.indices, return_inverse=True, return_counts=True)
        parts = X.data, features.astype(X.indices.dtype), X.indptr
        self.kernel, self.X = kernel, csr_array(parts, (X.shape[0], max(len(counts), 1)))
        self.seconds = costs.sparse_value(counts / X.shape[0])

    def columns(self, numbers: np.ndarray) -> SparseColumns:
        return SparseColumns(self.kernel, self.X[numbers])

    def fill(self, rows: np.ndarray, columns: np.ndarray, out: np.ndarray) -> None:
        if 8 * len(rows) < len(columns):  # listing by feature is the slow part
            out[:, : len(columns)] = self.columns(rows).matrix(self.X[columns]).T
        elif len(columns):
            self.columns(columns).matrix(self.X[rows], out[:, : len(columns)])


class SparseEvaluator(NumberedEvaluator):
    """Lists so many points by feature as fit the cache, and takes all others past them."""

    kernel: SparseKernel
    LISTED = 1024

    def square_matrix(self, points: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
        numbers, count = as_numbers(points), len(points)
        result, X = np.empty((count, count)) if out is None else out, self.kernel.X[numbers]

        def fill(some: slice) -> None:
            self.kernel.columns(numbers[some]).matrix(X[some.start :], result[some.start :, some])

        share(fill, slices(count, self.LISTED), result.size * self.seconds / 2)
        strips = slices(count, self.TRIANGLE_ROWS)
        share(
            lambda rows: mirror(result, rows.start, rows.stop), strips, result.size * costs.READING
        )
        return result

    def sums(self, points: np.ndarray, centres: np.ndarray, weights: np.ndarray) -> np.ndarray:
        numbers, X = as_numbers(points), self.kernel.X[as_numbers(centres)]
        squares, sums = squared_norms(X), np.zeros((2, len(points)))

        def fill(some: slice) -> None:
            for rows, tile in self.kernel.columns(numbers[some]).tiles(X, squares):
                loops.accumulate(tile, *map(np.arange, tile.shape), weights[rows], *sums[:, some])

        share(fill, slices(len(points), self.LISTED), len(points) * len(centres) * self.seconds)
        return sums[0] + sums[1]

    def _tile_height(self, points: np.ndarray) -> int:
        return self.LISTED
