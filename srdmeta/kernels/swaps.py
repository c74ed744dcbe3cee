"""Swap two methods' scores within random rows, rank both again, and see how far their SRDs differ."""

from typing import NamedTuple

import numpy as np

from .jit import helper, kernel
from .ranks import TIE_TOLERANCE
from .threads import run_in_threads

LANES = 256  # draws that advance together, in 16-bit lanes
MOST_ROWS = 256  # 16 bits then hold any SRD difference up to half of the largest SRD

_ODD = np.bitwise_count(np.arange(LANES)[:, None] & np.arange(LANES)) & 1
_HADAMARD = -np.vstack([_ODD, 1 - _ODD], dtype=np.int16)  # Sylvester's, then its negative, as masks


class Swapped(NamedTuple):
    """One value for each pair, over all draws."""

    reached: np.ndarray  # draws whose absolute SRD difference is at least the observed one
    variance: np.ndarray  # of the SRD difference, whose mean is zero
    differing: np.ndarray  # rows where a swap changes anything


def as_lanes(swapped: np.ndarray) -> np.ndarray:
    """Rows x draws of 0 and 1, laid out for `swap_statistics` as masks of 0 and -1."""
    n = len(swapped)
    return -np.ascontiguousarray(swapped.reshape(n, -1, LANES).transpose(1, 0, 2), np.int16)


def balanced_lanes(n: int, draws: int, generator: np.random.Generator) -> np.ndarray:
    """Random swaps in the same layout, balanced as in McCarthy's half-samples.

    Each draw is uniform. Within a block the rows take different lines of a Hadamard matrix, so any two rows
    are swapped together exactly as often as apart. The SRD difference is nearly a sum over rows, and one
    block gives its variance as closely as 16,000 independent draws do, or closer.
    """
    blocks = draws // LANES
    lines = generator.random((blocks, LANES)).argsort(axis=1)[:, :n]
    return _HADAMARD[lines + LANES * generator.integers(0, 2, (blocks, n))]


def swap_statistics(
    scores: np.ndarray,
    order: np.ndarray,
    reference: np.ndarray,
    pairs: np.ndarray,
    observed: np.ndarray,
    lanes: np.ndarray,
) -> Swapped:
    """`pairs` (pairs x 2) names lines of `scores`. Those are sorted, and `order` gives each score's row."""
    result = np.empty((len(pairs), len(Swapped._fields)))
    run_in_threads(
        lambda start, stop: _swap(
            scores, order, reference, pairs[start:stop], observed[start:stop], lanes, result[start:stop]
        ),
        len(pairs),
        len(pairs) * lanes.size * 2e-10,
        "Comparing pairs",
    )
    return Swapped(*result.T)


@helper
def _merge(
    scores: np.ndarray,
    order: np.ndarray,
    a: int,
    b: int,
    rows: np.ndarray,
    sides: np.ndarray,
    ends: np.ndarray,
) -> int:
    """Sort both methods' scores into one list, and note where each group of ties ends."""
    n = scores.shape[1]
    i = j = groups = 0
    lowest = 0.0
    for place in range(2 * n):
        from_b = i == n or (j < n and scores[b, j] < scores[a, i])
        value = scores[b, j] if from_b else scores[a, i]
        rows[place] = order[b, j] if from_b else order[a, i]
        sides[place] = -1 if from_b else 0
        j += from_b
        i += not from_b
        if place == 0 or value - lowest > TIE_TOLERANCE * max(abs(value), abs(lowest)):
            groups += 1
            lowest = value
        ends[groups] = place + 1
    return groups


@helper
def _term(first: int, counts: int, everything: int, gold: int) -> np.int16:
    """The rank difference of a score, added where it goes to the first method and subtracted otherwise."""
    i16 = np.int16
    gap = i16(counts - i16(i16(everything - gold) ^ i16(first & i16(i16(everything - gold) ^ gold))))
    gap = max(gap, i16(-gap))
    return i16(first - i16(gap ^ first))


@kernel
def _swap(
    scores: np.ndarray,
    order: np.ndarray,
    reference: np.ndarray,
    pairs: np.ndarray,
    observed: np.ndarray,
    lanes: np.ndarray,
    result: np.ndarray,
) -> None:
    """Walk the merged list once. A draw only decides which of the two methods each score goes to."""
    n = reference.size
    i16 = np.int16  # Numba widens every sum to 64 bits unless told otherwise
    rows, sides, ends = np.empty(2 * n, np.int64), np.empty(2 * n, np.int16), np.zeros(2 * n + 1, np.int64)
    passed, counts, difference = np.empty(LANES, i16), np.empty(LANES, i16), np.empty(LANES, i16)
    group_of = np.empty((2, n), np.int64)
    for pair in range(pairs.shape[0]):
        groups = _merge(scores, order, pairs[pair, 0], pairs[pair, 1], rows, sides, ends)
        target = 2 * abs(observed[pair])
        reached = squares = np.int64(0)
        for block in range(lanes.shape[0]):
            for lane in range(LANES):
                passed[lane] = difference[lane] = 0  # passed: the scores so far that went to the first method
            for group in range(groups):
                start, stop = ends[group], ends[group + 1]
                # A doubled rank is the method's count of scores before the group, plus that after it, plus 1.
                if stop - start == 1:
                    row, side = rows[start], sides[start]
                    swapped, gold = lanes[block, row], reference[row]
                    for lane in range(LANES):
                        first, count = i16(swapped[lane] ^ side), passed[lane]
                        passed[lane] = after = i16(count - first)
                        difference[lane] += _term(first, i16(count + after), i16(start + stop), i16(gold - 1))
                    continue
                for lane in range(LANES):
                    counts[lane] = passed[lane]
                for place in range(start, stop):
                    swapped, side = lanes[block, rows[place]], sides[place]
                    for lane in range(LANES):
                        passed[lane] -= i16(swapped[lane] ^ side)
                for place in range(start, stop):
                    row, side = rows[place], sides[place]
                    swapped, gold = lanes[block, row], reference[row]
                    for lane in range(LANES):
                        first, both = i16(swapped[lane] ^ side), i16(counts[lane] + passed[lane])
                        difference[lane] += _term(first, both, i16(start + stop), i16(gold - 1))
            for lane in range(LANES):
                size = abs(np.int32(difference[lane]))
                reached += size >= target
                squares += size * size
        for group in range(groups):
            for place in range(ends[group], ends[group + 1]):
                group_of[-sides[place], rows[place]] = group
        differing = 0
        for i in range(n):
            differing += group_of[0, i] != group_of[1, i]
        result[pair, 0] = reached
        result[pair, 1] = squares / (4 * LANES * lanes.shape[0])
        result[pair, 2] = differing
