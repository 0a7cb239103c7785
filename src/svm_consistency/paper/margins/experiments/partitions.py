"""Lemma 13 on intervals: cells of a given diameter against balls of that radius."""

import math
from typing import Annotated, Any

import mpmath
import numpy as np

from svm_consistency.checks.experiment import Rows, experiment
from svm_consistency.checks.identities import require
from svm_consistency.checks.parameters import (
    ON_THE_LINE,
    KernelParameter,
    NonEmpty,
    Positive,
    Section,
)
from svm_consistency.kernels import Gaussian, Kernel
from svm_consistency.paper.margins.experiments.cover_check import checked_cover
from svm_consistency.paper.margins.experiments.separated import NoiseFreeProblem, boxes_of
from svm_consistency.theory import covers, intervals
from svm_consistency.theory.boxes import group_distances, points_in_boxes, unit_lattice

LISTED = ["cells_at_least", "cells_built", "widest_cell", "widest_double_cell"]


class PartitionCase(Section):
    kernel: KernelParameter
    problem: Annotated[NoiseFreeProblem, ON_THE_LINE]
    diameters: NonEmpty[Positive]


@experiment(most_seconds=120)
def partition_counts(*, cases: NonEmpty[PartitionCase]) -> Rows:
    """Cells of diameter σ against balls of radius σ and σ/2."""
    for case in cases:
        boxes = boxes_of(case.problem)
        space = case.kernel, boxes.lower, boxes.upper
        for diameter in case.diameters:
            balls, _ = checked_cover(*space, diameter)
            certified = _certified(*space, diameter)
            yield {
                "kernel": repr(case.kernel),
                "problem": case.problem.name,
                "diameter": diameter,
                "balls": balls,
                "balls_of_half_radius": covers.covering_bracket(*space, diameter / 2).lower,
                **(
                    _listed(*space, diameter) if balls <= covers.MAX_WALK else dict.fromkeys(LISTED)
                ),
                "certified_balls": certified[0],
                "certified_cells": certified[1],
            }


def _listed(
    kernel: Kernel, lower: np.ndarray, upper: np.ndarray, diameter: float
) -> dict[str, Any]:
    # Points further apart than σ need a cell each, whatever the cells' shape.
    spread, _ = covers.partition(kernel, lower, upper, diameter * (1 + 1e-6))
    crowded = np.tril(kernel.distance(spread, spread) <= diameter, k=-1).any(axis=1)
    starts, ends = covers.partition(kernel, lower, upper, diameter)

    def widest(starts: np.ndarray, ends: np.ndarray) -> float:
        points = points_in_boxes(starts, ends, unit_lattice([9]))
        return group_distances(kernel, points, points).max() / diameter if len(points) else math.nan

    require(widest(starts, ends) <= 1 + 1e-6, "no cell of a partition is wider than was asked")
    spans = intervals.merged(lower, upper)
    require(
        (ends - starts).sum() >= np.diff(spans).sum() * (1 - 1e-9), "the cells fill the intervals"
    )
    values = (~crowded).sum(), len(starts), widest(starts, ends), widest(starts[:-1], ends[1:])
    return dict(zip(LISTED, values, strict=True))


def _certified(
    kernel: Kernel, lower: np.ndarray, upper: np.ndarray, diameter: float
) -> tuple[int | None, int | None]:
    """For the Gaussian, in interval arithmetic: balls that suffice, and cells that are needed."""
    if not isinstance(kernel, Gaussian) or diameter >= 1:
        return None, None
    iv = mpmath.ctx_iv.MPIntervalContext()
    iv.dps = 50
    # d_k is at most the diameter exactly up to this distance on the line.
    reach = iv.sqrt(-iv.log(1 - iv.mpf(diameter) ** 2 / 2)) / kernel.sigma
    lengths = [(iv.mpf(end) - start) / reach for start, end in intervals.merged(lower, upper)]
    balls = sum(int((length / 2).b) + 1 for length in lengths)
    cells = int(iv.fsum(lengths).a) + 1
    counted = covers.covering_bracket(kernel, lower, upper, diameter)
    require(
        counted.lower <= balls + len(lengths) and cells <= 2 * counted.upper + 1,
        "the Gaussian's covering number has its closed form",
    )
    return balls, cells
