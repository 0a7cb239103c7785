"""Long arrays, piece by piece. Fresh memory for each temporary would cost more than the work."""

from collections.abc import Callable

import numpy as np

from svm_consistency.kernels.rounding import ROUNDOFF

CHUNK = 2**15  # entries, to fit the second-level cache
SUM_ERROR = 64 * ROUNDOFF  # bounds NumPy's pairwise sum of up to 2⁴⁰ terms, each a few operations
SUM_ROUNDOFFS = 16  # of a kernel sum: 12 within a group, the rest for its total and the weights


def slices(count: int, size: int) -> list[slice]:
    """Consecutive slices of at most `size` that cover range(count)."""
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def chunked_sum(terms: Callable[..., np.ndarray], *arrays: np.ndarray) -> float:
    """The pairwise sum of terms(*arrays), with temporaries that stay in the cache."""
    if len(arrays[0]) <= CHUNK:
        return float(terms(*arrays).sum())
    chunks = slices(len(arrays[0]), CHUNK)
    return float(np.sum([terms(*(array[rows] for array in arrays)).sum() for rows in chunks]))


def chunked(formula: Callable[..., np.ndarray], *arrays: np.ndarray) -> np.ndarray:
    """formula(*arrays), entry by entry, with temporaries that stay in the cache."""
    if len(arrays[0]) <= CHUNK:
        return formula(*arrays)
    result = np.empty(len(arrays[0]), formula(*(array[:1] for array in arrays)).dtype)
    for rows in slices(len(result), CHUNK):
        result[rows] = formula(*(array[rows] for array in arrays))
    return result


def two_sum(part: np.ndarray, total: np.ndarray, carry: np.ndarray) -> None:
    """Add `part` to `total`, and what that rounds away to `carry`."""
    new = total + part
    kept = new - total
    carry += (total - (new - kept)) + (part - kept)
    total[:] = new


def merged(sums: list[np.ndarray]) -> np.ndarray:
    """The value of several compensated sums together, each a total and a carry."""
    total, carry = sums[0][0], sums[0][1]
    for other_total, other_carry in sums[1:]:
        two_sum(other_total, total, carry)
        carry += other_carry
    return total + carry
