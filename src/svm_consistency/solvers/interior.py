"""A primal-dual interior-point method, for a dense or a factored kernel matrix.

Its number of steps hardly depends on c or on the conditioning, unlike that of pairwise updates.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import scipy

from svm_consistency.solvers.features import Features

MAX_STEPS = 150
PATIENCE = 12  # steps without progress


def factoring_seconds(size: int) -> float:
    """The rough cost of `cholesky`."""
    return 6e-5 + 4e-9 * size**2 + 1e-11 * size**3


def cholesky(matrix: np.ndarray, shift: np.ndarray | float = 0.0) -> np.ndarray:
    """The factor of matrix + diag(shift), with the diagonal inflated until there is one."""
    diagonal = matrix.diagonal() + shift + 1e-300
    for inflation in (1e-15, 1e-14, 1e-13, 1e-11, 1e-8, 1e-4):
        trial = matrix.copy()
        trial.flat[:: len(trial) + 1] = diagonal * (1 + inflation)
        factor, failed = scipy.linalg.lapack.dpotrf(trial.T, lower=1, clean=0, overwrite_a=1)
        if not failed:
            return factor
    raise np.linalg.LinAlgError("the matrix is not positive semi-definite")


def cholesky_solve(factor: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Solve for one vector with a factor from `cholesky`."""
    triangular = scipy.linalg.blas.dtrsv
    return triangular(factor, triangular(factor, right, lower=1), lower=1, trans=1)


class System(Protocol):
    """The linear algebra of a Newton step. `primal` holds the unknowns beside α."""

    primal: np.ndarray

    def margins(self, alpha: np.ndarray) -> tuple[np.ndarray, float]:
        """Each row's margin, and the part of the duality gap that no row accounts for."""

    def factorise(self, curvature: np.ndarray) -> None:
        """Prepare to solve with Q + diag(curvature)."""

    def solve(self, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The steps in α and in `primal`."""


class Factored:
    """Q = AAᵀ for rows A = y·U. w is an unknown of its own, so huge multipliers cannot blur it."""

    def __init__(self, features: Features, y: np.ndarray) -> None:
        self.features, self.y = features, y
        self.primal = np.zeros(features.rank + 1)  # w, then b
        self.penalised = np.append(np.ones(features.rank), 0)

    def margins(self, alpha: np.ndarray) -> tuple[np.ndarray, float]:
        self.mismatch = self.features.combine(self.y * alpha) - self.penalised * self.primal
        in_w, imbalance = self.mismatch[:-1], abs(self.mismatch[-1])
        unaccounted = in_w @ in_w + 2 * imbalance * (1 + abs(self.primal[-1]))
        return self.y * self.features.times(self.primal), unaccounted

    def factorise(self, curvature: np.ndarray) -> None:
        compliance = 1 / curvature
        self.signed = self.y * compliance
        self.factor = cholesky(self.features.gram(compliance), self.penalised)

    def solve(self, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pull = self.features.combine(self.signed * right) + self.mismatch
        step = cholesky_solve(self.factor, pull)
        return self.signed * (self.y * right - self.features.times(step)), step


class Dense:
    """Q = yyᵀ∘K, under the constraint Σyα = balance."""

    def __init__(self, matrix: np.ndarray, y: np.ndarray, balance: float) -> None:
        self.matrix, self.y, self.balance = matrix, y, balance
        self.primal = np.zeros(1)  # b

    def margins(self, alpha: np.ndarray) -> tuple[np.ndarray, float]:
        self.shortfall = self.balance - self.y @ alpha
        margins = self.y * (self.matrix @ (self.y * alpha) + self.primal[0])
        return margins, 2 * abs(self.shortfall) * (1 + abs(self.primal[0]))

    def factorise(self, curvature: np.ndarray) -> None:
        self.factor = cholesky(self.matrix, curvature)
        self.response = cholesky_solve(self.factor, np.ones(len(self.y)))

    def solve(self, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        step = cholesky_solve(self.factor, self.y * right)
        offset = (step.sum() - self.shortfall) / self.response.sum()
        return self.y * (step - offset * self.response), np.array([offset])


@dataclass(frozen=True)
class Iterate:
    """The best point of a run."""

    alpha: np.ndarray
    primal: np.ndarray
    pressure: np.ndarray  #: price over room, for the bound 0 and, in a second row, for the box
    gap: float


def cold_start(size: np.ndarray, box: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Room and price for multipliers that may reach `size`; too large is safer than too small."""
    alpha = np.minimum(size, box / 2)
    room = np.array([alpha, box - alpha] if np.isfinite(box[0]) else [alpha])
    return room, alpha.mean() / room


def central_start(
    slack: np.ndarray, box: np.ndarray, barrier: float
) -> tuple[np.ndarray, np.ndarray]:
    """Room and price that suit these slacks, with every product equal to `barrier`."""
    pull = np.abs(slack) * box / barrier
    near = 2 * box / (2 + pull + np.hypot(2, pull))
    room = np.where(slack > 0, [box - near, near], [near, box - near])
    return room, barrier / room


def interior_point(
    system: System,
    targets: np.ndarray,
    ridge: np.ndarray,
    room: np.ndarray,
    price: np.ndarray,
    accuracy: float,
) -> Iterate:
    """Maximise 2·targets·α − αᵀQα − Σρα² by Mehrotra's method, to a gap of accuracy·Σα.

    `room` is the distance of α from 0 and, in a second row, from its box if it has one.
    `price` holds the multipliers of those bounds.
    """
    side = np.array([1.0, -1.0])[: len(room)]
    best, least, waited = Iterate(room[0], system.primal, price / room, np.inf), np.inf, 0
    peak, initial = 0.0, room[0].sum()
    for _ in range(MAX_STEPS):
        alpha = room[0]
        margins, gap = system.margins(alpha)
        slack = targets - margins - ridge * alpha
        pressure, products, total = price / room, np.vdot(price, room), alpha.sum()
        gap = (gap + 2 * products + 2 * alpha @ np.abs(slack + side @ price)) / total
        # While Σα moves by decades, the relative gap stands still though all is well.
        waited = 0 if gap < 0.9 * least or not peak / 2 < total < 2 * peak else waited + 1
        peak = total if waited == 0 else peak
        if gap < least or gap > 1e-2 < least:
            best, least = Iterate(alpha, system.primal, pressure, gap), gap
        if not gap > accuracy or waited > (PATIENCE if least > 1e-8 else 2):
            break
        if total > 30 * initial and gap > 0.1:  # growing is slow, and shrinking is quick
            box = room.sum(axis=0) if len(room) == 2 else np.full(len(alpha), np.inf)
            room, price = cold_start(1e3 * (alpha + alpha.mean()), box)
            initial, system.primal = room[0].sum(), np.zeros_like(system.primal)
            continue
        try:
            system.factorise(ridge + pressure.sum(axis=0))
        except np.linalg.LinAlgError:
            break

        move = side[:, None] * system.solve(slack)[0]
        reprice = -price - pressure * move
        length = _longest_step(room, move, price, reprice)
        hoped = np.vdot(room + length * move, price + length * reprice)
        aim = ((hoped / products) ** 3 * products / room.size - move * reprice) / room

        step, primal_step = system.solve(slack + side @ aim)
        move = side[:, None] * step
        reprice = aim - price - pressure * move
        length = 0.995 * _longest_step(room, move, price, reprice)
        room, price = room + length * move, price + length * reprice
        system.primal = system.primal + length * primal_step
    return best


def _longest_step(
    room: np.ndarray, move: np.ndarray, price: np.ndarray, reprice: np.ndarray
) -> float:
    return -1 / min((move / room).min(), (reprice / price).min(), -1.0)
