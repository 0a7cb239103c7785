"""The estimates in the proof of Theorem 12, on atoms, each of which is a cell of its own.

Objectives are divided by c. A sample is given by its `shares`: its counts over n, laid out as in
`representative`. `wrong` marks the proof's set E, where a function differs from the Bayes rule.
"""

from typing import NamedTuple

import numpy as np

from svm_consistency.theory.noise_constants import ProofConstants, noise_limits
from svm_consistency.theory.representative import Representative


class Inequality(NamedTuple):
    """small <= large + allowance, where the allowance holds all the terms in δ."""

    small: float
    large: float
    allowance: float


def squared_slacks(shares: np.ndarray, margins: np.ndarray) -> np.ndarray:
    """(1/n) Σ ξ² on each atom, where `margins` is f times the atom's likelier label."""
    return (shares * np.column_stack([1 - margins, 1 + margins]).clip(0) ** 2).sum(axis=1)


def least_squared_slacks(shares: np.ndarray, wrong: np.ndarray) -> float:
    """The least (1/n) Σ ξ² of any function that is wrong on just these atoms."""
    totals = shares.sum(axis=1)
    best = np.divide(shares @ [1, -1], totals, out=np.zeros(len(totals)), where=totals > 0)
    return squared_slacks(shares, np.where(wrong, best.clip(max=0), best.clip(min=0))).sum()


class Estimates:
    """For this c and δ, with M = `cells`."""

    def __init__(self, proof: ProofConstants, c: float, delta: float, cells: int) -> None:
        self.proof, self.c, self.delta, self.cells = proof, c, delta, cells
        self.atoms = proof.distribution
        self.q_star, self.p_star = noise_limits(self.atoms)

    def comparison(self, shares: np.ndarray) -> float:
        """The objective of w* with the slacks ξ* that the proof gives it."""
        slacks = np.array([2 * self.p_star + self.proof.delta_star, 2 - 2 * self.p_star])
        return self.proof.norm**2 / self.c + (shares[self.atoms.is_noisy] @ slacks**2).sum()

    def from_above(self) -> tuple[float, float]:
        """The right side of (4): its main term, and its term in δ."""
        noise = 4 * self.p_star * (1 - self.p_star) * self.atoms.noisy_mass
        return self.proof.norm**2 / self.c + noise, 27 * self.delta / self.q_star

    def from_below(self, wrong: np.ndarray) -> tuple[float, float]:
        """What (5) to (7) add up to: a main term, and the term in δ that is taken from it."""
        noise = 4 * self.q_star * (1 - self.q_star) * self.atoms.noisy_mass
        return self._price(wrong) + noise, 10 * self.delta / self.q_star

    def inequalities(
        self, shares: np.ndarray, margins: np.ndarray, norm: float, wrong: np.ndarray
    ) -> dict[str, Inequality]:
        """Both sides of (4) to (8) for a fit with these values and this ‖w‖.

        (8) is taken in its first form, with c, which implies the second, with c*.
        """
        atoms, delta, q_star, noisy = self.atoms, self.delta, self.q_star, self.atoms.is_noisy
        slacks = squared_slacks(shares, margins)
        watched = Representative(atoms, delta / self.cells).watched

        def on_noisy_cells(chosen: np.ndarray, loss: float) -> Inequality:
            chosen = chosen & noisy & watched
            least = loss * atoms.mass[chosen].sum()
            allowance = 2 * delta * least + 4 * delta / self.cells * chosen.sum()
            return Inequality(least, slacks[chosen].sum(), allowance)

        above, above_allowance = self.from_above()
        below, below_allowance = self.from_below(wrong)
        price, clean = self._price(wrong), wrong & ~noisy
        return {
            "(4)": Inequality(norm**2 / self.c + slacks.sum(), above, above_allowance),
            "(5)": Inequality(
                atoms.mass[clean].sum(), slacks[clean & watched].sum(), 3 * delta / q_star
            ),
            "(6)": on_noisy_cells(wrong, 1),
            "(7)": on_noisy_cells(~wrong, 4 * q_star * (1 - q_star)),
            "(8)": Inequality(price, above - (below - price), above_allowance + below_allowance),
        }

    def excess_risk(self) -> float:
        """The largest excess risk that the second form of (8) leaves possible."""
        spread = 4 * (self.p_star - self.q_star) * self.atoms.noisy_mass
        price = self.proof.norm**2 / self.proof.c_star + spread + 37 * self.delta / self.q_star
        return price / (1 - 2 * self.q_star)

    def _price(self, wrong: np.ndarray) -> float:
        """P(E⁰) + (1 − 2q*)² P(E⁺): the least that being wrong adds to the squared slacks."""
        weights = np.where(self.atoms.is_noisy, (1 - 2 * self.q_star) ** 2, 1)
        return float((weights * self.atoms.mass)[wrong].sum())
