"""Do two methods' SRDs differ? A calibrated test for any pair, and an interval for each SRD."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import erfc, stdtrit

from ..kernels.folds import leave_one_out_srd
from ..kernels.pairs import pair_indices, squared_distances
from ..kernels.srd import max_srd
from ..kernels.swaps import LANES, MOST_ROWS, Swapped, as_lanes, balanced_lanes, swap_statistics
from .adjust import holm
from .ranked import Ranked
from .references import FROM_RANKS
from .results import t_test
from .units import near_one, scaled

MOST_DRAWS = 16384  # for pairs near a decision, and for all pairs of a small table
ALL_SWAPS_UP_TO = 13  # rows
_SMALL_TABLE, _LARGE_TABLE = 2000, 5_000_000  # pairs x rows
_UNLIKE_LEVEL = 0.005


def test_for(rows: int) -> str:
    return "exact swap" if rows <= ALL_SWAPS_UP_TO else "swap" if rows <= MOST_ROWS else "jackknife"


class Differences:
    """The tests of one ranked table. A pair's p-value does not depend on which others are asked for, or when.

    Attributes
    ----------
    test
        "exact swap", "swap" or "jackknife", by the number of rows.
    """

    def __init__(self, ranked: Ranked, alpha: float, rng: Any, methods: int | None = None) -> None:
        """`methods` is their number in the whole table, where `ranked` is a part of it."""
        self._methods = methods or len(ranked.ranks)
        self._ranked, self._alpha = ranked, alpha
        self._seed = np.random.default_rng(rng).integers(1 << 62)
        self.test = test_for(ranked.n)

    def intervals(self) -> tuple[np.ndarray, np.ndarray]:
        """A 1 - alpha interval for each SRD, in percent."""
        ranked = self._ranked
        reach = stdtrit(ranked.n - 1, 1 - self._alpha / 2) * np.linalg.norm(self._jackknife, axis=1)
        centre = ranked.percent(ranked.srd)
        return np.maximum(centre - reach, 0), np.minimum(centre + reach, 100)

    def pvalues(self, a: Any, b: Any) -> np.ndarray:
        """The p-value, not adjusted, for the methods at positions `a` and `b`. Either may be one position."""
        ranked = self._ranked
        pairs = np.column_stack([np.minimum(a, b), np.maximum(a, b)]).astype(np.int64, copy=False)
        observed = ranked.srd[pairs[:, 0]] - ranked.srd[pairs[:, 1]]
        if self.test == "jackknife":
            error = np.sqrt(squared_distances(self._jackknife, pairs))
            return t_test(ranked.percent(observed), error, ranked.n - 1)[1]
        if self.test == "swap":
            return self._drawn_pvalues(pairs, observed)
        # Swapping every row only flips the sign, so half of the swaps serve.
        swaps = np.arange(max(LANES, 1 << (ranked.n - 1))) >> np.arange(ranked.n)[:, None] & 1
        return self._swap(self._lines_of(pairs), observed, as_lanes(swaps)).reached / swaps.shape[1]

    def all_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """The p-values of all pairs in the order of `pair_indices`, and the same after Holm's adjustment."""
        pvalues = self.pvalues(*pair_indices(len(self._ranked.ranks)))
        return pvalues, holm(pvalues)

    @cached_property
    def _jackknife(self) -> np.ndarray:
        """Each method's SRD in percent without each row, scaled so that squares add up to its variance."""
        n = self._ranked.n
        values = leave_one_out_srd(self._ranked.ranks, self._ranked.reference_ranks).astype(float)
        values -= values.mean(axis=1, keepdims=True)
        return values * (100 / max_srd(n - 1) * np.sqrt((n - 1) / n))

    def _drawn_pvalues(self, pairs: np.ndarray, observed: np.ndarray) -> np.ndarray:
        """All pairs meet the same swaps, and each stops once more of them could not change a decision."""
        m, n = self._methods, self._ranked.n
        lines, family = self._lines_of(pairs), m * (m - 1) // 2
        # The leader's pairs are also judged on their own, up to alpha. Among all pairs, Holm's threshold
        # stays below this one while a few in a hundred are not separated.
        leads = (self._ranked.srd == self._ranked.srd.min())[pairs].any(axis=1)
        highest = np.where(leads, self._alpha, self._alpha / max(1, family // 32))

        generator = np.random.default_rng(self._seed)
        draws = MOST_DRAWS if family * n <= _SMALL_TABLE else 1024 if family * n <= _LARGE_TABLE else LANES
        reached, variance, differing = self._swap(lines, observed, balanced_lanes(n, draws, generator))
        # Holm needs p-values finer than one draw. The normal tail, which is heavier than that of a sum of
        # random signs, picks the place within the step that the count allows.
        normal = erfc(np.maximum(np.abs(observed) - 0.5, 0) / np.sqrt(2 * variance + 1e-9))
        normal = np.maximum(normal, 0.5 ** (differing - 1))
        pvalues, near = np.empty(len(pairs)), np.arange(len(pairs))
        while True:
            pvalues[near] = normal[near].clip(reached[near] / (draws + 1), (reached[near] + 1) / (draws + 1))
            margin = 1 + 3 / np.sqrt(1 + highest[near] * draws)  # three standard errors of a count
            near = near[np.minimum(pvalues[near], normal[near]) < highest[near] * margin]
            near = near[pvalues[near] > 1 / MOST_DRAWS]  # no count resolves a smaller one
            if draws == MOST_DRAWS or not near.size:
                return pvalues
            lanes = balanced_lanes(n, 3 * draws, generator)
            reached[near] += self._swap(lines[near], observed[near], lanes).reached
            draws *= 4

    def _swap(self, lines: np.ndarray, observed: np.ndarray, lanes: np.ndarray) -> Swapped:
        """If two methods are equally good, swapping their scores within rows changes nothing but chance."""
        return swap_statistics(*self._sorted_lines, lines, observed, lanes)

    @cached_property
    def _sorted_lines(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each method's sorted scores, then each one's sorted ranks; their rows; and the reference's ranks."""
        ranked = self._ranked
        # Swaps go to rows by content, so that the order of the table does not matter.
        by_content = np.lexsort((*np.sort(ranked.ranks, axis=0), ranked.reference_ranks))
        scores, ranks = ranked.scores[:, by_content], ranked.ranks[:, by_content]
        # Ranks put methods on one scale. Ties between two methods' ranks would make their mixtures too alike
        # (7% false alarms at 13 rows), so the standardised scores break them.
        lines = np.vstack([scores, ranks + 1e-3 * scaled(scores, "standardize")])
        order = np.argsort(lines, axis=1)
        return np.take_along_axis(lines, order, 1), order, ranked.reference_ranks[by_content]

    def _lines_of(self, pairs: np.ndarray) -> np.ndarray:
        """The two lines of `_sorted_lines` that each pair swaps."""
        fusion, m = self._ranked.fusion, len(self._ranked.ranks)
        if fusion is None or fusion.rule in FROM_RANKS:
            return pairs + m
        return pairs + m * _unlike(self._ranked.scores, pairs)[:, None]


def _unlike(scores: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Which pairs plainly differ in level or spread.

    Against a fused reference, swapping scores is exact where swapping ranks is not. But mixtures of methods
    on different scales are noise, and would hide any difference.
    """
    scores, n = near_one(scores), scores.shape[1]
    critical = stdtrit(n - 1, 1 - _UNLIKE_LEVEL / 2)
    unlike = np.zeros(len(pairs), bool)
    for values in (scores, np.abs(scores - scores.mean(axis=1, keepdims=True))):
        means = values.mean(axis=1)
        variance = squared_distances(values - means[:, None], pairs) / (n - 1)
        unlike |= n * (means[pairs[:, 0]] - means[pairs[:, 1]]) ** 2 > critical**2 * variance
    return unlike
