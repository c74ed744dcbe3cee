"""SRD with some rows left out. The ranks of the rest follow from the full ranks, with no new sort."""

import numpy as np

from .jit import helper, kernel
from .threads import run_in_threads


def fold_srd(ranks: np.ndarray, reference: np.ndarray, left_out: list[np.ndarray]) -> np.ndarray:
    """Methods x folds. Each fold lists the positions of the rows that it leaves out."""
    rows = np.concatenate(left_out).astype(np.int64)
    ends = np.cumsum([0, *map(len, left_out)])
    if all(len(fold) == 1 for fold in left_out):
        return leave_one_out_srd(ranks, reference)[:, rows]
    result = np.empty((len(ranks), len(left_out)), np.int64)
    run_in_threads(
        lambda start, stop: _folds(ranks[start:stop], reference, rows, ends, result[start:stop]),
        len(ranks),
        ranks.size * len(left_out) * 3e-9,
        "Cross-validation",
    )
    return result


def leave_one_out_srd(ranks: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Methods x rows: the SRD without each row, in linear time."""
    result = np.empty(ranks.shape, np.int64)
    run_in_threads(
        lambda start, stop: _leave_one_out(ranks[start:stop], reference, result[start:stop]),
        len(ranks),
        ranks.size * 30e-9,
    )
    return result


@helper
def _rerank(rank: np.ndarray, removed: np.ndarray, drop: np.ndarray, result: np.ndarray) -> None:
    """A removed row lowers the doubled ranks above it by 2, and those tied with it by 1."""
    for value in range(drop.size):
        drop[value] = 0
    for row in removed:
        drop[np.uint32(rank[row])] += 1
    below = 0
    for value in range(drop.size):
        here = drop[value]
        drop[value] = below + here
        below += 2 * here
    for i in range(rank.size):
        result[i] = rank[i] - drop[np.uint32(rank[i])]
    for row in removed:
        result[row] = 0


@kernel
def _folds(
    ranks: np.ndarray, reference: np.ndarray, rows: np.ndarray, ends: np.ndarray, result: np.ndarray
) -> None:
    n = reference.size
    drop, x, y = np.empty(2 * n + 1, np.int32), np.empty(n, np.int32), np.empty(n, np.int32)
    for fold in range(ends.size - 1):
        removed = rows[ends[fold] : ends[fold + 1]]
        _rerank(reference, removed, drop, y)
        for method in range(ranks.shape[0]):
            _rerank(ranks[method], removed, drop, x)
            total = np.int64(0)
            for i in range(n):
                total += abs(np.int32(x[i] - y[i]))
            result[method, fold] = total // 2


@kernel
def _leave_one_out(ranks: np.ndarray, reference: np.ndarray, result: np.ndarray) -> None:
    """Without row k, row i's doubled difference d moves by sign(y_i - y_k) - sign(x_i - x_k).

    Where |d| > 1 its sign holds, so the moves add up apart for x and y. Where d is -1, 0 or 1, y_i is
    x_i - d, so the move depends on x_i alone. Running totals by rank serve both cases.
    """
    n = reference.size
    by_x, by_y = 3, 4  # lines 0 to 2 count the rows with d = -1, 0, 1
    totals = np.empty((5, 2 * n + 2), np.int32)
    for method in range(ranks.shape[0]):
        x, y = ranks[method], reference
        totals[:] = 0
        whole = 0
        for i in range(n):
            d = x[i] - y[i]
            whole += abs(d)
            if abs(d) <= 1:
                totals[d + 1, x[i]] += 1
            else:
                totals[by_x, x[i]] += 1 if d > 0 else -1
                totals[by_y, y[i]] += 1 if d > 0 else -1
        for value in range(1, 2 * n + 2):
            for line in range(5):
                totals[line, value] += totals[line, value - 1]
        for k in range(n):
            total = whole - abs(x[k] - y[k])
            total += totals[by_x, x[k]] + totals[by_x, x[k] - 1] - totals[by_y, y[k]] - totals[by_y, y[k] - 1]
            for d in range(-1, 2):
                low, high = min(x[k], y[k] + d), max(x[k], y[k] + d)
                if low < high:
                    move = 1 if x[k] == high else -1
                    inside = totals[d + 1, high - 1] - totals[d + 1, low]
                    on_ends = totals[d + 1, high] - totals[d + 1, low - 1] - inside
                    total += inside * (abs(d + 2 * move) - abs(d)) + on_ends * (abs(d + move) - abs(d))
            result[method, k] = total // 2
