"""Features of the Gaussian kernel in the plane, as products of eigenfunctions of the two axes.

The product of two such features is again a function of x₁ times one of x₂. So a table of the
rows' Chebyshev moments gives the Gram matrix of the features, at a cost for each row that is
linear in the rank, not quadratic.
"""

from collections.abc import Callable

import numpy as np
from numpy.polynomial import chebyshev

from svm_consistency.solvers.evaluation import loops
from svm_consistency.solvers.threads import share, slices

CHUNK = 1000  # rows
PRODUCT = 6e-11  # seconds for a term of a matrix product


class Axis:
    """The kernel's eigenfunctions on the range of a coordinate. Function 0 is the constant 1."""

    def __init__(self, x: np.ndarray, sigma: float) -> None:
        radius = max(np.ptp(x) / 2, 1e-3 / sigma)
        self.x = (x - (x.min() + np.ptp(x) / 2)) / radius
        count = int(20 * sigma * radius) + 20  # resolves the products of two eigenfunctions
        nodes = chebyshev.chebpts1(count)
        self.interpolation = chebyshev.chebvander(nodes, count - 1) * (2 / count)
        self.interpolation[:, 0] /= 2
        # Mostly the rows' own distribution, so that few functions serve them well.
        cells = np.searchsorted((nodes[1:] + nodes[:-1]) / 2, self.x[:: len(x) // 2000 + 1])
        root = np.sqrt(0.9 * np.bincount(cells, minlength=count) / len(cells) + 0.1 / count)
        matrix = np.exp(-np.square(sigma * radius * (nodes[:, None] - nodes)))
        energy, vectors = np.linalg.eigh(root[:, None] * matrix * root)
        kept = np.flatnonzero(energy > 1e-15)[::-1]
        self.energy = energy[kept]  #: the mean square of each function from 1 on
        self.at_nodes = np.vstack([np.ones(count), (vectors[:, kept] * np.sqrt(self.energy)).T / root])
        self.values = np.empty((0, len(x)))  #: of the first functions, at the rows

    def series(self, at_nodes: np.ndarray, error: float) -> np.ndarray:
        """The Chebyshev coefficients of some functions, as far as they exceed `error`."""
        coefficients = at_nodes @ self.interpolation
        last = np.flatnonzero(np.abs(coefficients).max(axis=0) > error)[-1]
        return coefficients[:, : max(last + 1, 2)].copy()

    def polynomials(self, count: int, rows: np.ndarray | slice, scales: np.ndarray) -> np.ndarray:
        """The first Chebyshev polynomials at some rows, each column times its scale."""
        table = np.empty((count, len(scales)))
        loops().chebyshev_table(self.x[rows], scales, table)
        return table

    def evaluate(self, count: int) -> None:
        """Fill `values` with so many functions."""
        series = self.series(self.at_nodes[:count], 1e-13)
        self.values = np.empty((count, len(self.x)))

        def fill(rows: slice) -> None:
            ones = np.ones(rows.stop - rows.start)
            self.values[:, rows] = series @ self.polynomials(series.shape[1], rows, ones)

        share(fill, slices(len(self.x), CHUNK), len(self.x) * series.size * PRODUCT)


class Plane:
    """All products of the axes' eigenfunctions, largest first."""

    def __init__(self, X: np.ndarray, sigma: float) -> None:
        self.axes = [Axis(x, sigma) for x in X.T]
        energy = np.outer(*(axis.energy for axis in self.axes))
        order = np.argsort(-energy, axis=None, kind="stable")
        self.factors = np.array(np.unravel_index(order, energy.shape)) + 1
        self.tails = np.cumsum(energy.ravel()[order][::-1])[::-1]

    def rank(self, residual: float) -> int:
        """The number of features that leave about so much of k(x, x) = 1."""
        return max(int(np.count_nonzero(self.tails > residual)), 1)

    def evaluate(self, rank: int) -> None:
        """Prepare for up to so many features."""
        for axis, factors in zip(self.axes, self.factors, strict=True):
            axis.evaluate(factors[:rank].max() + 1)


class Separable:
    """The plane's leading features: a `Features`."""

    def __init__(self, plane: Plane, rank: int) -> None:
        self.rank, self.axes = rank, plane.axes
        self.factors = np.pad(plane.factors[:, :rank], ((0, 0), (0, 1)))  # the offset comes last
        self.values, self.products, pairs = [], [], []
        for axis, factors in zip(plane.axes, self.factors, strict=True):
            count = factors.max() + 1
            i, j = np.triu_indices(count)
            error = max(GE * plane.tails[rank - 1], 1e-14)
            self.products.append(axis.series(axis.at_nodes[i] * axis.at_nodes[j], error))
            self.values.append(axis.values[:count])
            pair = np.empty((count, count), np.intp)
            pair[i, j] = pair[j, i] = np.arange(len(i))
            pairs.append(pair[factors].take(factors, axis=1))
        #: Where each entry of the Gram matrix is, among those for a pair on either axis.
        self.entries = pairs[0] * len(self.products[1]) + pairs[1]

    def times(self, primal: np.ndarray) -> np.ndarray:
        across, down = self.values
        table = np.zeros((len(across), len(down)))
        table[*self.factors] = primal

        def part(rows: slice) -> np.ndarray:
            return np.einsum("ij,ij->j", across[:, rows], table @ down[:, rows])

        return np.concatenate(_in_chunks(part, across.shape[1], table.size))

    def combine(self, weights: np.ndarray) -> np.ndarray:
        across, down = self.values

        def part(rows: slice) -> np.ndarray:
            return (across[:, rows] * weights[rows]) @ down[:, rows].T

        return sum(_in_chunks(part, len(weights), len(across) * len(down)))[*self.factors]

    def gram(self, weights: np.ndarray) -> np.ndarray:
        used, (first, second) = np.flatnonzero(weights), self.axes
        shape = self.products[0].shape[1], self.products[1].shape[1]

        def part(chunk: slice) -> np.ndarray:
            rows = used[chunk]
            across = first.polynomials(shape[0], rows, weights[rows])
            return across @ second.polynomials(shape[1], rows, np.ones(len(rows))).T

        moments = sum(_in_chunks(part, len(used), shape[0] * shape[1]), np.zeros(shape))
        return (self.products[0] @ moments @ self.products[1].T).take(self.entries)


def _in_chunks(part: Callable[[slice], np.ndarray], count: int, size: int) -> list[np.ndarray]:
    """Results for chunks of the rows, each of which costs `size` multiplications."""
    return share(part, slices(count, CHUNK), count * size * PRODUCT)
GE=1e-3
