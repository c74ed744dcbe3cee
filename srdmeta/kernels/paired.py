"""The differences between two methods, and their signed-rank and sign statistics."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from .jit import helper, kernel
from .pairs import pair_indices
from .ranks import TIE_TOLERANCE, doubled_ranks, frozen
from .threads import run_in_threads

EXACT_UP_TO = 64  # non-zero differences; beyond, the normal curve with tie and continuity corrections
_CELLS_AT_ONCE = 1 << 14
_ABSENT, _ZERO = -2.0, -1.0  # magnitudes that rank below all others, and tie with their own kind alone


class PairedScores(NamedTuple):
    """The differences a - b + shift between lines of `values`, methods x observations. NaN is absent.

    With `divisors`, observations are whole numbers over those: dividing after subtracting keeps equal
    fractions equal. Without, they are measured scores, which tie within rounding noise.
    A `relative` difference is divided by the mean size of a and b, so it has no unit.
    """

    values: np.ndarray
    a: np.ndarray
    b: np.ndarray
    divisors: np.ndarray | None = None
    relative: bool = False
    shift: float = 0.0

    def blocks(self, start: int, stop: int) -> Iterator[tuple[slice, np.ndarray]]:
        """Some of the pairs at a time: their differences, the magnitudes, and the sizes that set their noise."""
        values, k = frozen(self.values), self.values.shape[1]
        exact = self.divisors is not None
        divisors = frozen(np.ones(k) if self.divisors is None else self.divisors)
        step = max(1, _CELLS_AT_ONCE // k)
        scratch = np.empty((3, min(step, stop - start), k))
        for at in range(start, stop, step):
            pairs = slice(at, min(stop, at + step))
            block = scratch[:, : pairs.stop - at]
            sides = np.array([self.a[pairs], self.b[pairs]], np.int64)
            _subtract(values, sides, divisors, exact, self.relative, float(self.shift), *block)
            yield pairs, block

    def moments(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each pair: the number of differences, their mean and their variance."""
        result = np.empty((3, len(self.a)))

        def describe(start: int, stop: int) -> None:
            for pairs, (signed, _, _) in self.blocks(start, stop):
                absent = np.isnan(signed)
                signed[absent], count = 0, signed.shape[1] - absent.sum(axis=1)
                with np.errstate(all="ignore"):
                    mean = signed.sum(axis=1) / count
                    signed -= mean[:, None]
                    signed[absent] = 0
                    result[:, pairs] = count, mean, np.vecdot(signed, signed) / np.maximum(count - 1, 0)

        run_in_threads(describe, len(self.a), len(self.a) * self.values.shape[1] * 3e-9)
        return result[0], result[1], result[2]


class Paired(NamedTuple):
    """One value for each pair."""

    w_plus: np.ndarray
    w_minus: np.ndarray
    wilcoxon_pvalue: np.ndarray
    positive: np.ndarray
    negative: np.ndarray
    present: np.ndarray


def paired_statistics(values: np.ndarray, divisors: np.ndarray | None = None) -> Paired:
    """The statistics of every pair a < b."""
    return summarise(PairedScores(values, *pair_indices(len(values)), divisors))


def summarise(differences: PairedScores, exact_below: float = 1.0) -> Paired:
    """Among fractions, zero differences are dropped, as Wilcoxon did and as SRD programs do.

    Among scores they keep their ranks, and every one of them counts half to each side.
    P-values that are clearly above `exact_below` may come from the normal curve, which is far quicker.
    """
    pairs, k = len(differences.a), differences.values.shape[1]
    result = np.empty((pairs, len(Paired._fields)))

    def compare(start: int, stop: int) -> None:
        untied = np.zeros(
            k * (k + 1) // 4 + 1 if k <= EXACT_UP_TO else 0
        )  # p-values found so far, by rank sum
        for some, (signed, magnitudes, sizes) in differences.blocks(start, stop):
            # Rounding off the last 9 bits, which are noise, leaves `doubled_ranks` its quick route.
            bits = magnitudes.view(np.int64)
            np.bitwise_and(np.add(bits, 256, out=bits), ~511, out=bits)
            ranks = doubled_ranks(magnitudes, sizes)
            _summarise(signed, ranks, differences.divisors is not None, exact_below, untied, result[some])

    run_in_threads(compare, pairs, pairs * (k * 15e-9 + 3e-6 * (k <= EXACT_UP_TO)), "Wilcoxon tests")
    return Paired(*result.T)


@kernel
def _subtract(
    values: np.ndarray,
    sides: np.ndarray,
    divisors: np.ndarray,
    exact: bool,
    relative: bool,
    shift: float,
    differences: np.ndarray,
    magnitudes: np.ndarray,
    sizes: np.ndarray,
) -> None:
    for pair in range(sides.shape[1]):
        x, y = values[sides[0, pair]], values[sides[1, pair]]
        signed, magnitude, noise = differences[pair], magnitudes[pair], sizes[pair]
        for i in range(x.size):
            difference, size = x[i] - y[i], max(abs(x[i]), abs(y[i]))
            if exact:
                difference, size = difference / divisors[i], 0.0
            elif relative:
                difference, size = difference / max(abs(x[i]) / 2 + abs(y[i]) / 2, 5e-324), 1.0
            difference += shift
            zero, absent = abs(difference) <= TIE_TOLERANCE * size, difference != difference
            signed[i] = 0.0 if zero else difference
            magnitude[i] = _ABSENT if absent else _ZERO if zero else abs(difference)
            noise[i] = 0.0 if zero or absent else min(size, 1e12 * abs(difference))


@helper
def _lower_tail(weights: np.ndarray, observed: int, ways: np.ndarray) -> float:
    """The chance that a random subset of the weights, which ascend, sums to at most `observed`.

    `old[total]` counts the subsets so far with at most that sum. Above the sum of the weights so far that is all
    of them, and totals that the remaining weights cannot lift to `observed` are of no further use.
    """
    half = np.uint64(ways.size // 2)
    old, new = np.uint64(0), half  # offsets into `ways`: slices would cost more than the sums
    ways[0] = subsets = 1.0
    top, remaining = 0, weights.sum()
    for weight in weights:
        if weight > observed:
            break
        remaining -= weight
        low, reach = max(0, observed - remaining), min(observed, top + weight)
        for total in range(top + 1, reach + 1):
            ways[old + np.uint64(total)] = subsets
        for total in range(low, weight):
            ways[new + np.uint64(total)] = ways[old + np.uint64(total)]
        low = max(low, weight)
        target, without, including = new + np.uint64(low), old + np.uint64(low), old + np.uint64(low - weight)
        for at in range(np.uint64(reach + 1 - low)):
            ways[target + at] = ways[without + at] + ways[including + at]
        old, new, top, subsets = new, old, reach, 2 * subsets
    return math.ldexp(ways[old + np.uint64(top)], -weights.size)


@kernel
def _summarise(
    differences: np.ndarray,
    ranks: np.ndarray,
    drop_zeros: bool,
    exact_below: float,
    untied: np.ndarray,
    result: np.ndarray,
) -> None:
    k = differences.shape[1]
    weights, counts = np.empty(EXACT_UP_TO, np.int64), np.zeros(2 * k + 1, np.int64)
    ways = np.empty(2 * (min(k, EXACT_UP_TO) * (k + 1) + 1))
    for pair in range(differences.shape[0]):
        d, rank = differences[pair], ranks[pair]
        positive = negative = present = plus = minus = squares = 0
        for i in range(k):
            weight = np.int64(rank[i])
            positive += d[i] > 0
            negative += d[i] < 0
            present += d[i] == d[i]
            plus += weight * (d[i] > 0)
            minus += weight * (d[i] < 0)
            squares += weight * weight * (abs(d[i]) > 0)
        used = positive + negative
        zeros = present - used
        offset = 2 * (k - (used if drop_zeros else present))  # the ranks below that do not count
        squares += offset * (used * offset - 2 * (plus + minus))
        plus, minus = plus - offset * positive, minus - offset * negative
        smaller = min(plus, minus)
        no_ties = untied.size > 0 and used == k and 3 * squares == 2 * k * (k + 1) * (2 * k + 1)
        normal = min(1.0, math.erfc((abs(plus - minus) - 2) / math.sqrt(2.0 * squares)))
        if no_ties and untied[smaller // 2] > 0:
            pvalue = untied[smaller // 2]
        elif used > EXACT_UP_TO or (not no_ties and used >= 20 and normal > 2 * exact_below + 0.02):
            pvalue = normal
        else:
            odd = filled = 0
            for i in range(k):
                counts[rank[i] * (abs(d[i]) > 0)] += 1
                odd |= rank[i] & (abs(d[i]) > 0)
            halve = 1 - odd  # without half ranks the sums need half the room
            for value in range(1, 2 * k + 1):
                for _ in range(counts[value]):
                    weights[filled] = (value - offset) >> halve
                    filled += 1
                counts[value] = 0
            pvalue = 2 * _lower_tail(weights[:used], smaller >> halve, ways)
            if no_ties:
                untied[smaller // 2] = pvalue
        half_of_zeros = 0.0 if drop_zeros else zeros * (zeros + 1) / 4
        result[pair, 0] = plus / 2 + half_of_zeros
        result[pair, 1] = minus / 2 + half_of_zeros
        result[pair, 2] = min(1.0, pvalue)
        result[pair, 3] = positive
        result[pair, 4] = negative
        result[pair, 5] = present
