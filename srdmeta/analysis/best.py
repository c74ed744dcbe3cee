"""Which method is best, which may be, and which places each may hold, from the tests of all pairs."""

from typing import NamedTuple

import numpy as np


class Standing(NamedTuple):
    """Methods are given by position."""

    best: int | None
    contenders: np.ndarray  # a mask
    order: np.ndarray  # by place
    place: np.ndarray
    place_low: np.ndarray
    place_high: np.ndarray


def rival_threshold(alpha: float, methods: int) -> float:
    """The two-sided p-value at which one of so many methods is ruled out: one-sided, over its rivals."""
    return 2 * alpha / max(2, methods - 1)


def standing(beats: np.ndarray, merit: np.ndarray, names: np.ndarray, alpha: float) -> Standing:
    """Judge the methods. Contenders take the first places, and otherwise the higher `merit` goes first.

    `beats[i, j]` is the unadjusted two-sided p-value where the test of that pair leans to i, and otherwise
    1 or NaN. Methods that share a place are listed by `names`.
    """
    m = len(merit)
    wins = beats <= alpha
    # The claim needs every one of these tests to succeed, so their number calls for no adjustment.
    best = next(iter(np.flatnonzero(wins.sum(axis=1) == m - 1).tolist()), None)
    contenders = _contenders(beats, alpha) if best is None else np.arange(m) == best
    if contenders.sum() == 1:  # the rest fell to one another: those that it does not beat itself stay in
        contenders = ~wins[contenders][0]
    merit = merit.round(9)
    order = np.lexsort((names, -merit, ~contenders))
    starts = np.append(True, (np.diff(merit[order]) != 0) | np.diff(contenders[order]))
    place = np.empty(m, np.int64)
    place[order] = np.maximum.accumulate(np.arange(1, m + 1) * starts)
    clear = beats <= rival_threshold(alpha, m)
    low = np.where(contenders, 1, np.clip(1 + clear.sum(axis=0), 2, place))
    high = np.maximum(m - clear.sum(axis=1), place)
    if best is not None:
        high[best] = 1
    return Standing(best, contenders, order, place, low, high)


def _contenders(beats: np.ndarray, alpha: float) -> np.ndarray:
    """Rule out the beaten, and test again among the fewer that are left."""
    left = np.ones(len(beats), bool)
    while True:
        beaten = (beats[left] <= rival_threshold(alpha, left.sum())).any(axis=0) & left
        if beaten.sum() in (0, left.sum()):  # methods can beat each other in a circle
            return left
        left &= ~beaten
