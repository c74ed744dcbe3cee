"""Signed-rank, sign and t statistics for every pair of methods."""

import math
from typing import NamedTuple

import numpy as np

from .jit import helper, kernel
from .pairs import pair_indices
from .ranks import TIE_TOLERANCE, doubled_ranks, frozen
from .threads import run_in_threads

EXACT_UP_TO = 64  # non-zero differences; beyond, the normal curve with tie and continuity corrections
_CELLS_AT_ONCE = 1 << 15


class Paired(NamedTuple):
    """One value for each pair a < b, from the differences a - b."""

    w_plus: np.ndarray
    w_minus: np.ndarray
    wilcoxon_pvalue: np.ndarray
    positive: np.ndarray
    negative: np.ndarray
    mean: np.ndarray
    std: np.ndarray


def paired_statistics(values: np.ndarray, divisors: np.ndarray | None = None) -> Paired:
    """Compare the lines of `values`, methods x observations.

    With `divisors`, observations are whole numbers over those: dividing after subtracting keeps equal
    fractions equal. Zero differences are then dropped, as Wilcoxon did and as SRD programs do.
    Without, they are measured scores, which tie within rounding noise. Zero differences then keep their
    ranks, half to each side, as in Demšar (2006).
    """
    m, k = values.shape
    values = frozen(values)
    exact = divisors is not None
    scale = frozen(np.ones(k) if divisors is None else divisors)
    first, second = pair_indices(m)
    result = np.empty((len(first), len(Paired._fields)))
    step = max(1, _CELLS_AT_ONCE // k)

    def compare(start: int, stop: int) -> None:
        scratch = np.empty((3, min(step, stop - start), k))
        for at in range(start, stop, step):
            pairs = slice(at, min(stop, at + step))
            differences, magnitudes, sizes = scratch[:, : pairs.stop - at]
            _subtract(values, scale, exact, first[pairs], second[pairs], differences, magnitudes, sizes)
            _summarise(differences, doubled_ranks(magnitudes, sizes), exact, result[pairs])

    seconds = len(first) * (k * 25e-9 + (k**3 * 6e-11 if k <= EXACT_UP_TO else 0))
    run_in_threads(compare, len(first), seconds, "Wilcoxon tests")
    return Paired(*result.T)


@kernel
def _subtract(
    values: np.ndarray,
    divisors: np.ndarray,
    exact: bool,
    first: np.ndarray,
    second: np.ndarray,
    differences: np.ndarray,
    magnitudes: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for pair in range(first.size):
        x, y = values[first[pair]], values[second[pair]]
        for i in range(x.size):
            size = 0.0 if exact else max(abs(x[i]), abs(y[i]))
            difference = (x[i] - y[i]) / divisors[i]
            zero = abs(difference) <= TIE_TOLERANCE * size
            differences[pair, i] = 0.0 if zero else difference
            magnitudes[pair, i] = -1.0 if zero else abs(difference)  # zeros tie with each other alone
            sizes[pair, i] = 0.0 if zero else min(size, 1e12 * abs(difference))


@helper
def _lower_tail(weights: np.ndarray, observed: int, ways: np.ndarray) -> float:
    """The chance that a random subset of the weights sums to at most `observed`."""
    old, new = ways[0], ways[1]
    old[0] = 1.0
    top = 0
    for weight in weights:
        if weight > observed:
            continue
        reach = min(observed, top + weight)
        for total in range(top + 1, reach + 1):
            old[total] = 0.0
        for total in range(weight):
            new[total] = old[total]
        without, target = old[weight:], new[weight:]
        for total in range(reach + 1 - weight):
            target[total] = without[total] + old[total]
        old, new, top = new, old, reach
    count = 0.0
    for total in range(top + 1):
        count += old[total]
    return math.ldexp(count, -weights.size)


@kernel
def _summarise(differences: np.ndarray, ranks: np.ndarray, drop_zeros: bool, result: np.ndarray) -> None:
    k = differences.shape[1]
    weights = np.empty(EXACT_UP_TO, np.int64)
    ways = np.empty((2, min(k, EXACT_UP_TO) * (k + 1) + 1))
    for pair in range(differences.shape[0]):
        d, rank = differences[pair], ranks[pair]
        positive = negative = 0
        total = 0.0
        for i in range(k):
            positive += d[i] > 0
            negative += d[i] < 0
            total += d[i]
        used = positive + negative
        zeros = k - used
        offset = 2 * zeros if drop_zeros else 0
        plus = minus = squares = odd = 0
        scatter = 0.0
        for i in range(k):
            weight = (rank[i] - offset) * (d[i] != 0)
            plus += weight * (d[i] > 0)
            minus += weight * (d[i] < 0)
            squares += weight * weight
            odd |= weight & 1
            scatter += (d[i] - total / k) ** 2
        if used <= EXACT_UP_TO:
            unit = 2 - odd  # without half ranks the sums need half the room
            filled = 0
            for i in range(k):
                if d[i] != 0:
                    weights[filled] = (rank[i] - offset) // unit
                    filled += 1
            pvalue = 2 * _lower_tail(weights[:used], min(plus, minus) // unit, ways)
        else:
            pvalue = math.erfc((abs(plus - minus) - 2) / math.sqrt(2.0 * squares))
        half_of_zeros = 0.0 if drop_zeros else zeros * (zeros + 1) / 4
        result[pair, 0] = plus / 2 + half_of_zeros
        result[pair, 1] = minus / 2 + half_of_zeros
        result[pair, 2] = min(1.0, pvalue)
        result[pair, 3] = positive
        result[pair, 4] = negative
        result[pair, 5] = total / k
        result[pair, 6] = math.sqrt(scatter / (k - 1))
