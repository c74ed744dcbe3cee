"""GPCM counts for tall tables, from Kendall-type sums in O(n log n) a pair of methods.

Let s be +1 where a method orders two rows as the reference does, -1 where against it, 0 at a tie.
Over the pairs of rows, the sums of s_a |s_b|, |s_a| s_b, s_a s_b and |s_a s_b| fix A, B, C and D.
"""

import numpy as np

from ..jit import kernel
from ..pairs import pair_indices
from ..threads import run_in_threads


def seconds_needed(m: int, n: int, tied: bool) -> float:
    """A rough guess, on one core."""
    return m * (m + 1) / 2 * n * (2e-7 if tied else 4e-8) + 1e-3


def count(ranks: np.ndarray, reference: np.ndarray, tied: bool) -> tuple[np.ndarray, ...]:
    """The fields of `Counts`. `tied` says whether any method has ties."""
    m, n = ranks.shape
    # Halved, the ranks keep their order and ties, and three of them fit one sort key.
    columns = np.vstack([ranks, reference, np.zeros(n, np.int32)]).astype(np.int64) >> 1
    gold, everywhere = m, m + 1
    has_ties = [np.bincount(column).max() > 1 for column in columns]
    bits, rows = n.bit_length(), np.arange(n)

    def concordance(within: int, x: int, y: int, both_ways: bool = True) -> tuple[np.ndarray, int]:
        """By row, the sum of sign(dx) sign(dy) over the rows tied with it in `within`; and the untied pairs.

        One way, each pair of rows counts at only one of them.
        """
        by_row = np.zeros(n, np.int64)
        if not has_ties[within]:
            return by_row, 0
        keys = (columns[within] << bits | columns[x]) << bits | rows
        keys.sort()
        return by_row, _concordance(keys, bits, columns[y], both_ways, by_row)

    alone = [concordance(everywhere, gold, method) for method in range(m)]
    first, second = pair_indices(m)
    counts, squares = np.empty((4, len(first)), np.int64), np.empty(len(first))

    def count_pairs(start: int, stop: int) -> None:
        for pair in range(start, stop):
            a, b = first[pair], second[pair]
            a_where_b_ties, lost = concordance(b, gold, a)
            of_a, of_b = alone[a][0] - a_where_b_ties, alone[b][0] - concordance(a, gold, b)[0]
            valid, p, q = alone[a][1] - lost, of_a.sum() // 2, of_b.sum() // 2
            k = concordance(everywhere, a, b, False)[0].sum() - concordance(gold, a, b, False)[0].sum()
            counts[:, pair] = valid + np.array([p + q + k, p - q - k, q - p - k, k - p - q])
            squares[pair] = np.square((of_a - of_b) / 2).sum()

    run_in_threads(count_pairs, len(first), seconds_needed(m, n, tied), "GPCM")
    return *(counts // 4), squares


@kernel
def _concordance(keys: np.ndarray, bits: int, y: np.ndarray, both_ways: bool, by_row: np.ndarray) -> int:
    """Within each group, pass the rows in order of x and count the y values passed. Keys are group, x and row."""
    n, rows = keys.size, (1 << bits) - 1
    tree = np.zeros(n + 2, np.int32)  # Fenwick's: the counts of values up to any one, in log n steps
    equal = np.zeros(n + 1, np.int32)
    values = np.empty(n, np.int32)
    for place in range(n):
        values[place] = y[keys[place] & rows]
    untied = start = 0
    while start < n:
        stop = start + 1
        while stop < n and keys[stop] >> 2 * bits == keys[start] >> 2 * bits:
            stop += 1
        for way in range(1 + both_ways if stop - start > 1 else 0):
            first, step = (stop - 1, -1) if way else (start, 1)
            entered = 0
            for done in range(1, stop - start):
                place = first + step * done
                if keys[place] >> bits != keys[place - step] >> bits:
                    for earlier in range(entered, done):
                        node = values[first + step * earlier]
                        equal[node] += 1
                        while node <= n:
                            tree[np.uint32(node)] += 1
                            node += node & -node
                    entered = done
                below, node = 0, values[place] - 1
                while node:
                    below += tree[np.uint32(node)]
                    node &= node - 1
                different = entered - equal[values[place]]
                by_row[keys[place] & rows] += step * (2 * below - different)
                untied += different * (1 - way)
            for place in range(start, stop):
                node = values[place]
                equal[node] = 0
                while node <= n and tree[np.uint32(node)]:
                    tree[np.uint32(node)] = 0
                    node += node & -node
        start = stop
    return untied
