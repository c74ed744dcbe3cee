"""Deal the scores of each row among a factor's levels at random, rank again, and take the SRDs."""

import numpy as np

from .jit import kernel
from .ranks import doubled_ranks
from .threads import run_in_threads

_DEALT_AT_ONCE = 1 << 20


def permuted_srd(scores: np.ndarray, reference: np.ndarray, draws: int, seed: int) -> np.ndarray:
    """Draws x groups x levels, from scores that are groups x levels x rows. All groups share each deal."""
    groups, levels, n = scores.shape
    together = doubled_ranks(scores.reshape(groups, -1))
    order = np.argsort(together, axis=1)
    together, rows = np.take_along_axis(together, order, 1), order % n
    cells = rows * levels + order // n
    result = np.empty((draws, groups, levels), np.int64)
    block = max(1, _DEALT_AT_ONCE // (n * levels))

    def work(start: int, stop: int) -> None:
        for at in range(start, stop):
            own = result[at * block : (at + 1) * block]
            deals = np.tile(np.arange(levels, dtype=np.int32), (len(own), n, 1))
            np.random.default_rng([seed, at]).permuted(deals, axis=2, out=deals)
            _dealt_srd(together, cells, reference[rows], deals.reshape(len(own), -1), own)

    run_in_threads(work, -(-draws // block), draws * scores.size * 4e-9, "Testing factors")
    return result


@kernel
def _dealt_srd(
    together: np.ndarray, cells: np.ndarray, reference: np.ndarray, deals: np.ndarray, result: np.ndarray
) -> None:
    """A group's scores are sorted once. A deal only decides which level each of them goes to."""
    size, levels = together.shape[1], result.shape[2]
    before, passed = np.empty(levels, np.int64), np.empty(levels, np.int64)
    for draw in range(deals.shape[0]):
        deal = deals[draw]
        for group in range(together.shape[0]):
            tied, cell, gold, total = together[group], cells[group], reference[group], result[draw, group]
            for level in range(levels):
                passed[level] = total[level] = 0
            start = 0
            while start < size:
                stop = start + 1
                while stop < size and tied[stop] == tied[start]:
                    stop += 1
                if stop - start == 1:
                    level = deal[cell[start]]
                    passed[level] += 1
                    total[level] += abs(2 * passed[level] - gold[start])
                else:
                    for place in range(start, stop):
                        before[deal[cell[place]]] = passed[deal[cell[place]]]
                    for place in range(start, stop):
                        passed[deal[cell[place]]] += 1
                    for place in range(start, stop):
                        level = deal[cell[place]]
                        total[level] += abs(before[level] + passed[level] + 1 - gold[place])
                start = stop
            for level in range(levels):
                total[level] //= 2
