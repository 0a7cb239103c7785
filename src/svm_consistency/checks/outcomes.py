"""Outcomes of checks: True, False, or None where the tables cannot tell."""

import numpy as np
from numpy.typing import ArrayLike

from svm_consistency.checks.claim import Truth


def all_of(*outcomes: Truth | None) -> bool | None:
    """False if one fails; otherwise None if one is undecided."""
    if any(outcome is not None and not outcome for outcome in outcomes):
        return False
    return None if any(outcome is None for outcome in outcomes) else True


def at_most(values: ArrayLike, limit: ArrayLike) -> bool | None:
    """Whether no value exceeds its limit. No values, or a missing one, decide nothing."""
    excess = np.asarray(values, dtype=float) - np.asarray(limit, dtype=float)
    if (excess > 0).any():
        return False
    return True if excess.size and not np.isnan(excess).any() else None


def every(flags: ArrayLike) -> bool:
    """Whether there are flags and all are set. An empty table shows nothing."""
    return bool(np.size(flags) and np.all(flags))


def all_above(values: ArrayLike, limit: ArrayLike) -> bool:
    """Whether there are values and each exceeds its limit, as a control must to be rejected."""
    return every(np.asarray(values, dtype=float) > np.asarray(limit, dtype=float))
