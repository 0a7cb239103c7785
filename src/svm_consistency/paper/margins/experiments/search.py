"""A search for the distributions on which the margin theorems are tightest.

Tightness is the n that a theorem asks for over the n that suffices. A random walk moves atoms,
labels and masses, and keeps each change that does not raise that ratio.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cache
from itertools import product
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import Count, Natural, NonEmpty, Positive, Section
from svm_consistency.checks.streams import stream
from svm_consistency.paper.margins.experiments.atoms import AtomProblem, Layout
from svm_consistency.paper.margins.experiments.guarantee import HARD, Goal
from svm_consistency.paper.margins.experiments.two_atoms import gaussian_pair
from svm_consistency.theory import bounds, cells

Theorem = Literal["thm18", "thm24", "thm25", "cor26"]
MACHINES = {"thm18": "TwoNormSVM", "thm24": "OneNormSVM", "thm25": HARD, "cor26": HARD}
JUST_OVER = 1.002  # atoms matter most when they weigh just over ε together
NEAREST, FURTHEST = 0.1, 5.0  # the kernel is as good as linear below, and as good as 0 beyond
REPORTED_WIDTH = 1e-3


class Walks(Section):
    """One walk for each theorem, number of atoms and c."""

    theorems: NonEmpty[Theorem]
    shape: Literal["free", "star"]
    """`free` atoms move in the plane. A `star` has equal light atoms, each on its own axis."""
    atoms: NonEmpty[Annotated[Count, Field(ge=2, le=128)]]
    moves: Count
    costs: NonEmpty[Positive] | None = None
    """In place of the goal's c."""


@experiment(seconds=26, most_seconds=600)
def worst_cases(
    *, goal: Goal, walks: Annotated[dict[str, Walks], Field(min_length=1)], seed: Natural
) -> Rows:
    """The tightest problem that each walk finds."""
    for name, plan in walks.items():
        for theorem, atoms, c in product(plan.theorems, plan.atoms, plan.costs or [goal.c]):
            rng = stream(seed, "worst case", name, theorem, atoms, str(c))
            walk = _Walk(theorem, goal.model_copy(update={"c": c}), rng)
            best = walk.run(plan.shape == "star", atoms, plan.moves)
            labels = {"theorem": theorem, "shape": plan.shape, "moves": plan.moves}
            yield labels | {"at_goal": c == goal.c} | walk.describe(best)


@dataclass(frozen=True)
class _Candidate:
    problem: AtomProblem
    asked: int
    suffices: int


@dataclass(frozen=True)
class _Walk:
    theorem: str
    goal: Goal
    rng: np.random.Generator

    @property
    def machine(self) -> str:
        return MACHINES[self.theorem]

    def run(self, star: bool, atoms: int, moves: int) -> _Candidate:
        """Rough probabilities steer the walk, and exact ones judge where it ends."""
        best = self._measured(self._start(star, atoms), 1, rough=True)
        for _ in range(moves):
            problem = self._move(best.problem)
            if problem.masses[0] < problem.masses.max() or not self._is_usable(problem.layout):
                continue
            # To be as tight as the best, the problem must still fail at this n.
            n = max(1, -(-self._asked(problem.layout) * best.suffices // best.asked) - 1)
            if problem.fails(n, self.goal.epsilon, self.goal.failure, rough=True):
                best = self._measured(problem, n, rough=True)
        return self._measured(best.problem, best.suffices, rough=False)

    def _measured(self, problem: AtomProblem, guess: int, rough: bool) -> _Candidate:
        """Search outwards from the guess for an n that passes while n − 1 fails."""
        asked = self._asked(problem.layout)

        @cache
        def passes(n: int) -> bool:
            return n > 0 and not problem.fails(n, self.goal.epsilon, self.goal.failure, rough)

        low, high, step = guess - 1, guess, 1
        while passes(low):
            low, high, step = max(0, low - step), low, 2 * step
        while not passes(high) and high <= 2 * asked:
            low, high, step = high, high + step, 2 * step
        first = low + 1 + bisect_left(range(low + 1, high), True, key=passes)
        return _Candidate(problem, asked, first)

    def _asked(self, layout: Layout) -> int:
        if self.theorem != "cor26":
            return self.goal.size_asked(self.machine, layout.cover, layout.margin)
        # Shrinking the atoms into the unit ball multiplies σ by their radius.
        centred = layout.points - (layout.points.min(axis=0) + layout.points.max(axis=0)) / 2
        radius = np.linalg.norm(centred, axis=1).max()
        return self.goal.corollary26_size(radius, layout.margin, centred.shape[1])

    def _start(self, star: bool, atoms: int) -> AtomProblem:
        labels = np.append(-1, np.ones(atoms - 1, dtype=int))
        if star:
            points = np.eye(atoms, atoms - 1, k=-1) * self.rng.uniform(0.5, 1)
        else:
            # Corollary 26 is tightest on the line, since its cover grows with the dimension.
            points = self.rng.uniform(-0.4, 0.4, (atoms, 1 if self.theorem == "cor26" else 2))
            points[:, 0] += self.rng.permutation(atoms)
            labels[2:] = self.rng.choice([-1, 1], atoms - 2)
        light = np.full(atoms - 1, min(self.goal.epsilon * self.rng.uniform(1, 2), 0.5 / atoms))
        layout = Layout(points, labels, self.machine, self.goal.c)
        require(layout.margin > 0, "a universal kernel separates atoms that lie well apart")
        return AtomProblem(layout, np.append(1 - light.sum(), light), star)

    def _move(self, problem: AtomProblem) -> AtomProblem:
        rng, light = self.rng, problem.masses[1:].copy()
        size = math.exp(rng.uniform(math.log(0.03), math.log(1.5)))
        kind = rng.choice(["place", "place", "weigh", "snap"])
        if kind == "place":
            return replace(problem, layout=self._moved(problem.layout, problem.alike, size))
        chosen = rng.permutation(len(light))[: rng.integers(len(light)) + 1]
        factor = math.exp(size * rng.normal())
        if kind == "snap":
            factor = self.goal.epsilon * JUST_OVER / light[chosen].sum()
        light[slice(None) if problem.alike else chosen] *= factor
        return replace(problem, masses=np.append(1 - light.sum(), light))

    def _moved(self, layout: Layout, star: bool, size: float) -> Layout:
        rng, points, labels = self.rng, layout.points.copy(), layout.labels.copy()
        if star or rng.random() < 0.4:
            points *= math.exp(size * rng.normal())
        elif len(labels) > 2 and rng.random() < 0.15:
            labels[rng.integers(2, len(labels))] *= -1
        else:
            points[rng.integers(len(points))] += size * rng.normal(size=points.shape[1])
        return Layout(points, labels, self.machine, self.goal.c)

    @staticmethod
    def _is_usable(layout: Layout) -> bool:
        from_heavy = np.linalg.norm(layout.points[layout.labels > 0] - layout.points[0], axis=1)
        return NEAREST <= from_heavy.min() <= FURTHEST and layout.margin > 0

    def describe(self, best: _Candidate) -> dict[str, Any]:
        problem, layout, goal, n = best.problem, best.problem.layout, self.goal, best.suffices

        def is_narrow(lower: float, upper: float) -> bool:
            return upper - lower <= REPORTED_WIDTH and not lower <= goal.failure < upper

        lower, upper = problem.failure(n, goal.epsilon, is_narrow)
        before = problem.failure(n - 1, goal.epsilon, is_narrow)[0] if n > 1 else 1.0
        if len(problem.masses) == 2 and n > 1:
            distance = float(np.linalg.norm(layout.points[1] - layout.points[0]))
            pair = gaussian_pair(self.machine, distance, goal.c)
            exact_before, exact = (
                math.exp(pair.log_failure(size, problem.masses[1], goal.epsilon)[0])
                for size in (n - 1, n)
            )
            require(
                lower - 1e-9 <= exact <= upper + 1e-9
                and before - 1e-9 <= exact_before
                and math.isclose(4 * layout.margin**2, pair.squared_distance, rel_tol=1e-3),
                "on two atoms the margin and the chance of failure have their closed forms",
            )
        steps: dict[str, Any] = dict.fromkeys(cells.STEPS)
        if self.theorem != "cor26":
            masses = np.bincount(layout.cells, problem.masses)
            steps = goal.steps(self.machine, layout.cover, layout.margin, masses)
        return {
            "machine": self.machine,
            **dict(goal),
            "atoms": len(problem.masses),
            "light_mass": 1 - problem.masses[0],
            "layout": _in_words(problem),
            "margin": layout.margin,
            "cover": layout.cover,
            "m": bounds.points_per_cell(self.machine, layout.margin, goal.c),
            "n_asked": float(best.asked),
            "n_suffices": n,
            "failure_before": before,
            "failure_at": upper,
            **steps,
        }


def _in_words(problem: AtomProblem) -> str:
    points, labels, masses = problem.layout.points, problem.layout.labels, problem.masses
    if problem.alike:
        return f"radius {points[1, 0]:.9g}, each light atom's mass {masses[1]:.9g}"
    return "; ".join(
        f"x = {', '.join(f'{value:.9g}' for value in x)}, y = {label:+d}, mass {mass:.9g}"
        for x, label, mass in zip(points, labels, masses, strict=True)
    )
