"""The Hodges-Lehmann estimate of a difference, with the interval that inverts Wilcoxon's test.

Both are order statistics of the Walsh averages (d_i + d_j) / 2, i <= j, and are found without listing those.
"""

from functools import cache
from statistics import NormalDist

import numpy as np

from .jit import helper, kernel
from .paired import EXACT_UP_TO, PairedScores
from .threads import run_in_threads

# Two positions that close in on each other, and the number of sums of two that are at most a limit.
Walk = tuple[int, int, int]
# The next guess, NaN once done; two sums that bracket the answer; the step between sums; the last guess and its count.
Search = tuple[float, float, float, float, float, int]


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
def _step(d: np.ndarray, limit: float, walk: Walk, edge: np.ndarray) -> Walk:
    """Without a branch. In the end `edge` holds the last sums within the limit, and from i on the first beyond."""
    i, j, count = walk
    edge[np.uint64(i)] = edge[np.uint64(j)] = total = d[np.uint64(i)] + d[np.uint64(j)]
    within = int(total <= limit)
    return i + within, j - 1 + within, count + (j - i + 1) * within


@helper
def _narrow(search: Search, walk: Walk, edge: np.ndarray, rank: int, both: bool, halve: bool) -> Search:
    """A secant step towards the sum with this rank from the bottom, and with `both` the next one too."""
    guess, low, high, slope, last_guess, last_count = search
    if guess != guess:
        return search
    (split, _, count), below, above = walk, -np.inf, np.inf
    for i in range(split):
        below = max(below, edge[i])
    for total in edge[split:]:
        above = min(above, total)
    if count == rank or (count == rank - 1 and not both):
        return np.nan, below if count == rank else above, above, slope, guess, count
    low, high = (low, below) if count > rank else (above, high)
    if low >= high:
        return np.nan, high, high, slope, guess, count
    if last_count >= 0 and abs(count - last_count) > 8:
        slope = (guess - last_guess) / (count - last_count)
    step = below - slope * (count - rank - 0.5) if count > rank else above + slope * (rank - count - 0.5)
    step = low / 2 + high / 2 if halve or not low <= step < high else step
    return step if step < high else low, low, high, slope, guess, count


@kernel
def _estimate(ordered: np.ndarray, outside: np.ndarray, result: np.ndarray) -> None:
    edges = np.empty((3, ordered.shape[1]))
    for pair in range(ordered.shape[0]):
        n = 0
        for difference in ordered[pair]:
            n += difference == difference
        if n == 0:
            continue
        d, sums, rank = ordered[pair, :n], n * (n + 1) // 2, max(outside[n], 1)
        # First guesses, as for normal differences.
        centre, slope = d[n // 3] + d[2 * n // 3], 2.6 * (d[3 * n // 4] - d[n // 4]) / sums
        reach, low, high = slope * (sums // 2 - rank), 2 * d[0], 2 * d[-1]
        middle = (centre, low, high, slope, 0.0, -1)
        lower = (max(centre - reach, low), low, high, slope, 0.0, -1)
        upper = (min(centre + reach, high), low, high, slope, 0.0, -1)
        x, y, z = edges[0, :n], edges[1, :n], edges[2, :n]
        for turn in range(10_000):
            a = b = c = (0, n - 1, 0)
            for _ in range(n):  # side by side, the three walks do not wait for each other
                a, b, c = _step(d, middle[0], a, x), _step(d, lower[0], b, y), _step(d, upper[0], c, z)
            halve = turn % 8 == 7
            middle = _narrow(middle, a, x, (sums + 1) // 2, sums % 2 == 0, halve)
            lower = _narrow(lower, b, y, rank, False, halve)
            upper = _narrow(upper, c, z, sums + 1 - rank, False, halve)
            if np.isnan(middle[0]) and np.isnan(lower[0]) and np.isnan(upper[0]):
                break
        result[pair, 0] = middle[1] / 2 if sums % 2 else middle[1] / 4 + middle[2] / 4
        if outside[n]:
            result[pair, 1], result[pair, 2] = lower[1] / 2, upper[1] / 2
