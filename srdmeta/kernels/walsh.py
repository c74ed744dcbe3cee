"""The Hodges-Lehmann estimate of a difference, with the interval that inverts Wilcoxon's test.

Both are order statistics of the Walsh averages (d_i + d_j) / 2, i <= j, and are found without listing those.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from .jit import helper, kernel
from .paired import EXACT_UP_TO, PairedScores
from .threads import run_in_threads


def hodges_lehmann(differences: PairedScores, alpha: float) -> np.ndarray:
    """The estimate and both ends of its interval, 3 x pairs. The ends are NaN where rows are too few."""
    pairs, k = len(differences.a), differences.values.shape[1]
    result = np.full((pairs, 3), np.nan)
    outside = _outside(k, alpha)

    def estimate(start: int, stop: int) -> None:
        for some, (signed, _, _) in differences.blocks(start, stop):
            signed.sort()  # NaN goes last
            _estimate(signed, outside, result[some])

    run_in_threads(estimate, pairs, pairs * k * 5e-8, "Intervals")
    return result.T


@cache
def _outside(most: int, alpha: float) -> np.ndarray:
    """By the number of differences: the rank, from either end, of the Walsh averages that bound the interval."""
    n = np.arange(most + 1.0)
    reach = NormalDist().inv_cdf(1 - alpha / 2) * np.sqrt(n * (n + 1) * (2 * n + 1) / 24)
    ranks = np.maximum(n * (n + 1) / 4 + 0.5 - reach, 0).astype(np.int64)
    chances = np.ones(1)
    for size in range(1, min(most, EXACT_UP_TO) + 1):
        chances = (np.append(chances, np.zeros(size)) + np.append(np.zeros(size), chances)) / 2
        ranks[size] = np.searchsorted(chances.cumsum(), alpha / 2, "right")
    return ranks


@helper
def _count(d: np.ndarray, limit: float) -> tuple[int, float, float]:
    """How many sums of two are at most the limit, the largest of those, and the smallest of the rest."""
    i, j, count, below, above = 0, d.size - 1, 0, -np.inf, np.inf
    for _ in range(d.size):
        total = d[np.uint64(i)] + d[np.uint64(j)]
        within = int(total <= limit)
        below = max(below, total if within else -np.inf)
        above = min(above, np.inf if within else total)
        count += (j - i + 1) * within
        i, j = i + within, j - 1 + within
    return count, below, above


@helper
def _select(d: np.ndarray, rank: int, guess: float, slope: float) -> tuple[float, float]:
    """The sum of two with this rank from the bottom, and the next one.

    Secant steps, within bounds that are sums themselves. `slope` is a guess of the step from one sum to the next.
    """
    low, high, after = 2 * d[0], 2 * d[-1], 2 * d[-1]
    last_guess, last_count = guess, -1
    for step in range(1000):
        if not low <= guess < high or step % 8 == 7:
            guess = low / 2 + high / 2
        count, below, above = _count(d, guess if guess < high else low)
        if count >= rank:
            high, after = below, below if count > rank else min(above, 2 * d[-1])
        else:
            low = above
        if count == rank or low >= high:
            break
        if last_count >= 0 and abs(count - last_count) > 8:
            slope = (guess - last_guess) / (count - last_count)
        last_guess, last_count = guess, count
        guess = below - slope * (count - rank - 0.5) if count > rank else above + slope * (rank - count - 0.5)
        guess = min(guess, np.nextafter(high, low))
    return high, after


@kernel
def _estimate(ordered: np.ndarray, outside: np.ndarray, result: np.ndarray) -> None:
    for pair in range(ordered.shape[0]):
        n = 0
        for difference in ordered[pair]:
            n += difference == difference
        if n == 0:
            continue
        d, sums = ordered[pair, :n], n * (n + 1) // 2
        slope = 2.6 * (d[3 * n // 4] - d[n // 4]) / sums  # as for normal differences
        middle, after = _select(d, (sums + 1) // 2, d[n // 3] + d[2 * n // 3], slope)
        result[pair, 0] = middle / 2 if sums % 2 else middle / 4 + after / 4
        rank = outside[n]
        if rank > 0:
            reach = slope * (sums // 2 - rank)
            result[pair, 1] = _select(d, rank, middle - reach, slope)[0] / 2
            result[pair, 2] = _select(d, sums + 1 - rank, middle + reach, slope)[0] / 2
