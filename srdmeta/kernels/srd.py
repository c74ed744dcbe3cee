"""Sums of ranking differences from doubled ranks (methods x rows).

Rank differences add up to zero, so an SRD is twice a sum of halves: a whole number, ties or not.
"""

import numpy as np

from .jit import kernel
from .threads import run_in_threads

_ROWS_AT_ONCE = 1024  # five such stretches fit the fastest cache, and their sums fit 32 bits


def max_srd(n: int | np.ndarray) -> int | np.ndarray:
    """The SRD of a reversed ranking, which is 100%."""
    return n * n // 2


def srd_against(ranks: np.ndarray, references: np.ndarray) -> np.ndarray:
    """The SRD of each method against one reference, or against a reference of its own."""
    result = np.empty(len(ranks), np.int64)
    _against(ranks, np.atleast_2d(references), result)
    return result


def srd_between(ranks: np.ndarray) -> np.ndarray:
    """The SRD between every two methods."""
    m, n = ranks.shape
    shared = np.zeros((m, m), np.int64)
    fours = (m + 3) // 4
    run_in_threads(
        lambda start, stop: _between(ranks, start, stop, shared), fours, m * m * n * 3e-11, "COVAT"
    )
    return shared


@kernel
def _against(ranks: np.ndarray, references: np.ndarray, result: np.ndarray) -> None:
    for method in range(ranks.shape[0]):
        rank, reference = ranks[method], references[method % references.shape[0]]
        total = np.int64(0)
        for i in range(rank.size):
            total += abs(np.int32(rank[i] - reference[i]))
        result[method] = total // 2


@kernel
def _between(ranks: np.ndarray, start: int, stop: int, result: np.ndarray) -> None:
    """Four methods at a time meet all later ones. |x - y| = x + y - 2 min(x, y), and x + y has a known sum."""
    m, n = ranks.shape
    fours = (m + 3) // 4
    for turn in range(start, stop):
        # Early methods have the most partners: taking both ends in turn evens out the chunks.
        a0 = 4 * (fours - 1 - turn // 2 if turn % 2 else turn // 2)
        a1, a2, a3 = min(a0 + 1, m - 1), min(a0 + 2, m - 1), min(a0 + 3, m - 1)
        least = np.zeros((4, m), np.int64)
        for first in range(0, n, _ROWS_AT_ONCE):
            last = min(n, first + _ROWS_AT_ONCE)
            x0, x1 = ranks[a0, first:last], ranks[a1, first:last]
            x2, x3 = ranks[a2, first:last], ranks[a3, first:last]
            for b in range(a0, m):
                y = ranks[b, first:last]
                s0 = s1 = s2 = s3 = np.int32(0)
                for i in range(y.size):
                    s0 = np.int32(s0 + min(x0[i], y[i]))
                    s1 = np.int32(s1 + min(x1[i], y[i]))
                    s2 = np.int32(s2 + min(x2[i], y[i]))
                    s3 = np.int32(s3 + min(x3[i], y[i]))
                least[0, b] += s0
                least[1, b] += s1
                least[2, b] += s2
                least[3, b] += s3
        for b in range(a0, m):
            for a in range(a0, a3 + 1):
                result[a, b] = result[b, a] = n * (n + 1) - least[a - a0, b]
