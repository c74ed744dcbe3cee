"""GPCM counts with one bit for each pair of rows: AND and popcount, across many methods at once."""

import threading
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from ..jit import helper, kernel
from ..pairs import pair_indices
from ..threads import run_in_threads

_TILE = 32  # rows whose bits exist at one time, so that memory does not grow with rows squared
_BLOCK = 128  # methods whose counts stay in the cache together
_PACKED = 4  # rows whose counts share one word, 16 bits each


def seconds_needed(m: int, n: int, tied: bool) -> float:
    """A rough guess, on one core."""
    if n >= 1 << 16:  # a row's counts would not fit their 16 bits
        return np.inf
    return n * (n / 64 + 1) * (m * (m + 30) * (1.5e-10 if tied else 8e-11) + 8e-8)


def count(ranks: np.ndarray, reference: np.ndarray, tied: bool) -> tuple[np.ndarray, ...]:
    """The fields of `Counts`. `tied` says whether any method has ties."""
    m, n = ranks.shape
    by_reference = np.argsort(reference)
    reference = reference[by_reference]
    below, not_above = reference.searchsorted(reference), reference.searchsorted(reference, "right")
    values = np.zeros((-(-n // 64) * 64, m), np.int16)
    values[:n] = (ranks.T[by_reference] >> 1) - (1 << 15)  # halved, the ranks keep their order and ties
    # Word x bit x (method, quarter): 16 comparisons then fill a quarter of every method's word at once.
    quarters = np.ascontiguousarray(values.reshape(-1, 4, 16, m).transpose(0, 2, 3, 1)).reshape(-1, 16, 4 * m)
    # Of the rows that the reference orders against each row: those where a method agrees, and where it ties.
    by_row = np.zeros((2, n, m), np.int64)
    sums = np.zeros((5 if tied else 1, m * (m - 1) // 2), np.int64)
    adding = threading.Lock()

    def count_rows(start: int, stop: int) -> None:
        own = np.zeros_like(sums)
        _count(values, quarters, below, not_above, start, stop, by_row, own)
        with adding:
            np.add(sums, own, out=sums)

    run_in_threads(count_rows, n, seconds_needed(m, n, tied), "GPCM")
    a, b = pair_indices(m)
    agreed, ties = by_row.sum(axis=1) // 2
    both = sums[0]
    only_a, only_b, valid = agreed[a] - both, agreed[b] - both, below.sum()
    if tied:
        _, both_tie, only_b_ties, only_a_ties, squares = sums
        only_a, only_b = only_a - only_b_ties // 2, only_b - only_a_ties // 2
        valid = valid - ties[a] - ties[b] + both_tie
    else:
        shares = by_row[0].astype(float)
        products = shares.T @ shares
        squares = products[a, a] + products[b, b] - 2 * products[a, b]
    return both, only_a, only_b, valid - both - only_a - only_b, squares.astype(float)


def _emit_popcount(context: Any, word: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, words: builder.ctpop(words[0])


_popcount: Any = intrinsic(_emit_popcount)


@helper
def _rows_before(row: int, word: int) -> int:
    """The bits of a word that stand for rows before `row`."""
    taken = row - 64 * word
    return -1 if taken >= 64 else 0 if taken <= 0 else (1 << taken) - 1


@helper
def _compare(own: np.ndarray, others: np.ndarray, lower: np.ndarray, level: np.ndarray) -> None:
    """One word for each method: which of 64 rows lie below its own value, and which tie with it."""
    for lane in range(own.size):
        less = equal = np.uint16(0)
        for bit in range(16):
            other = others[bit, lane]
            less = np.uint16(less | (other < own[lane]) << bit)
            equal = np.uint16(equal | (other == own[lane]) << bit)
        lower[lane], level[lane] = less, equal


@helper
def _set_bits(
    values: np.ndarray,
    quarters: np.ndarray,
    below: np.ndarray,
    not_above: np.ndarray,
    first: int,
    last: int,
    bits: np.ndarray,
    by_row: np.ndarray,
) -> None:
    """(Agreements, ties) x rows x words x methods, among the rows that the reference orders against each."""
    n, m = by_row.shape[1:]
    own, as_quarters = np.empty((last - first, 4 * m), np.int16), bits.view(np.uint16)
    for row in range(first, last):
        for lane in range(4 * m):
            own[row - first, lane] = values[row, lane >> 2]
    for word in range(len(quarters)):
        for row in range(first, last):
            at = row - first
            _compare(own[at], quarters[word], as_quarters[0, at, word], as_quarters[1, at, word])
            under = _rows_before(below[row], word)
            over = _rows_before(n, word) & ~_rows_before(not_above[row], word)
            for method in range(m):
                lower, level = bits[0, at, word, method], bits[1, at, word, method]
                agrees, ties = (lower & under) | (~(lower | level) & over), level & (under | over)
                bits[0, at, word, method], bits[1, at, word, method] = agrees, ties
                by_row[0, row, method] += _popcount(agrees)
                by_row[1, row, method] += _popcount(ties)


@helper
def _add_shared(bits: np.ndarray, below: np.ndarray, total: np.ndarray) -> None:
    """For each pair of methods, count the bits that both have, among the rows below each row of the tile."""
    m, last = bits.shape[2], below.size - 1
    pair = 0
    for a in range(m - 1):
        line = total[pair : pair + m - 1 - a]
        pair += line.size
        for r0 in range(0, last + 1, 4):  # four rows share each visit to the totals
            r1, r2, r3 = min(r0 + 1, last), min(r0 + 2, last), min(r0 + 3, last)
            for word in range((below[r3] + 63) // 64):
                x0 = bits[r0, word, a] & _rows_before(below[r0], word)
                x1 = bits[r1, word, a] & _rows_before(below[r1] * (r1 > r0), word)
                x2 = bits[r2, word, a] & _rows_before(below[r2] * (r2 > r1), word)
                x3 = bits[r3, word, a] & _rows_before(below[r3] * (r3 > r2), word)
                if x0 | x1 | x2 | x3:
                    for later in range(line.size):
                        b = np.uint64(a + 1 + later)
                        line[later] += (
                            _popcount(x0 & bits[r0, word, b])
                            + _popcount(x1 & bits[r1, word, b])
                            + _popcount(x2 & bits[r2, word, b])
                            + _popcount(x3 & bits[r3, word, b])
                        )


@helper
def _add_shared_ties(tie: np.ndarray, below: np.ndarray, total: np.ndarray) -> None:
    """The same for ties, whose words are mostly empty."""
    m = tie.shape[2]
    for row in range(below.size):
        for word in range((below[row] + 63) // 64):
            under = _rows_before(below[row], word)
            for a in range(m - 1):
                ties, pairs = tie[row, word, a] & under, a * (2 * m - a - 1) // 2
                for later in range(m - 1 - a if ties else 0):
                    total[np.uint64(pairs + later)] += _popcount(
                        ties & tie[row, word, np.uint64(a + 1 + later)]
                    )


@helper
def _count_hidden(agree: np.ndarray, tie: np.ndarray, tying: int, agreeing: int, hidden: np.ndarray) -> None:
    """For two blocks of methods, packed by row: the agreements of one method that fall on the ties of another."""
    rows, words, m = agree.shape
    size = min(_BLOCK, m - agreeing)
    for a in range(min(_BLOCK, m - tying)):
        for b in range(size):
            hidden[a, b] = 0
        for row in range(rows):
            for word in range(words):
                ties = tie[row, word, tying + a]
                if ties & (ties - 1):
                    for b in range(size):
                        hidden[a, b] += (
                            _popcount(ties & agree[row, word, np.uint64(agreeing + b)]) << 16 * row
                        )
                elif ties:  # in most tables a word seldom holds two ties, and one needs no count
                    one = 1 << 16 * row
                    for b in range(size):
                        hidden[a, b] += one if ties & agree[row, word, np.uint64(agreeing + b)] else 0


@helper
def _add_shares(agree: np.ndarray, tie: np.ndarray, agreed: np.ndarray, sums: np.ndarray) -> None:
    """With ties, a row's share of B - C depends on both methods. Add it up, with its square."""
    rows, m = agreed.shape
    hidden = np.empty((2, _BLOCK, _BLOCK + 8), np.int64)  # the odd width keeps a column off one cache set
    packed = np.zeros((_TILE // _PACKED, m), np.int64)
    for row in range(rows):
        for a in range(m):
            packed[row // _PACKED, a] += agreed[row, a] << 16 * (row % _PACKED)
    for first_a in range(0, m, _BLOCK):
        for first_b in range(first_a, m, _BLOCK):
            other = int(first_b > first_a)
            for row in range(0, rows, _PACKED):
                end, totals = min(rows, row + _PACKED), packed[row // _PACKED]
                for side in range(other + 1):
                    tying, agreeing = (first_b, first_a) if side else (first_a, first_b)
                    _count_hidden(agree[row:end], tie[row:end], tying, agreeing, hidden[side])
                for a in range(first_a, min(m, first_a + _BLOCK)):
                    start = max(first_b, a + 1)
                    pairs, own = a * (2 * m - a - 3) // 2 + start - 1, np.uint64(a - first_a)
                    for step in range(min(m, first_b + _BLOCK) - start):
                        pair, b = np.uint64(pairs + step), np.uint64(start - first_b + step)
                        of_b, of_a = hidden[0, own, b], hidden[other, b, own]
                        left_a, left_b = totals[a] - of_a, totals[np.uint64(start + step)] - of_b
                        sum_a = sum_b = squares = 0
                        for shift in range(0, 16 * _PACKED, 16):
                            sum_a += of_a >> shift & 0xFFFF
                            sum_b += of_b >> shift & 0xFFFF
                            share = (left_a >> shift & 0xFFFF) - (left_b >> shift & 0xFFFF)
                            squares += share * share
                        sums[2, pair] += sum_a
                        sums[3, pair] += sum_b
                        sums[4, pair] += squares


@kernel
def _count(
    values: np.ndarray,
    quarters: np.ndarray,
    below: np.ndarray,
    not_above: np.ndarray,
    start: int,
    stop: int,
    by_row: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Add rows `start` to `stop` into `sums`. Rows are in the reference's order."""
    bits = np.empty((2, _TILE, len(quarters), values.shape[1]), np.int64)
    for first in range(start, stop, _TILE):
        last = min(stop, first + _TILE)
        _set_bits(values, quarters, below, not_above, first, last, bits, by_row)
        _add_shared(bits[0], below[first:last], sums[0])
        if len(sums) > 1:
            _add_shared_ties(bits[1], below[first:last], sums[1])
            _add_shares(bits[0], bits[1], by_row[0, first:last], sums)
