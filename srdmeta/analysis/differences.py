"""Do two methods' SRDs differ? A calibrated test for every pair, and an interval for each SRD."""

from typing import Any

import numpy as np
from scipy.special import erfc, stdtrit

from ..kernels.folds import leave_one_out_srd
from ..kernels.pairs import pair_indices
from ..kernels.srd import max_srd
from ..kernels.swaps import LANES, MOST_ROWS, as_lanes, random_lanes, swap_statistics
from .adjust import holm
from .ranked import Ranked
from .references import FROM_RANKS, near_one, scaled
from .results import t_test

MOST_DRAWS = 16384  # for pairs near a decision, and for all pairs of a small table
ALL_SWAPS_UP_TO = 13  # rows
_SMALL_TABLE, _LARGE_TABLE = 2000, 5_000_000  # pairs x rows
_UNLIKE_LEVEL = 0.005


def jackknife_covariance(ranked: Ranked) -> np.ndarray:
    """The covariance of the methods' SRDs in percent, from leaving out one row at a time."""
    n = ranked.n
    values = leave_one_out_srd(ranked.ranks, ranked.reference_ranks).astype(float)
    values -= values.mean(axis=1, keepdims=True)
    return values @ values.T * ((100 / max_srd(n - 1)) ** 2 * (n - 1) / n)


def intervals(ranked: Ranked, covariance: np.ndarray, alpha: float) -> tuple[np.ndarray, np.ndarray]:
    """A 1 - alpha interval for each SRD, in percent."""
    reach = stdtrit(ranked.n - 1, 1 - alpha / 2) * np.sqrt(covariance.diagonal())
    centre = ranked.percent(ranked.srd)
    return np.maximum(centre - reach, 0), np.minimum(centre + reach, 100)


def pair_pvalues(ranked: Ranked, covariance: np.ndarray, alpha: float, rng: Any) -> tuple[np.ndarray, str]:
    """A p-value for each pair, not yet adjusted, and the name of the test."""
    a, b = pair_indices(len(ranked.ranks))
    if ranked.n <= MOST_ROWS:
        return _swap_pvalues(
            ranked, a, b, alpha, rng
        ), "exact swap" if ranked.n <= ALL_SWAPS_UP_TO else "swap"
    error = np.sqrt(np.maximum(covariance[a, a] + covariance[b, b] - 2 * covariance[a, b], 0))
    return t_test(ranked.percent(ranked.srd[a] - ranked.srd[b]), error, ranked.n - 1)[1], "jackknife"


def _swap_pvalues(ranked: Ranked, a: np.ndarray, b: np.ndarray, alpha: float, rng: Any) -> np.ndarray:
    """If two methods are equally good, swapping their scores within rows changes nothing but chance."""
    m, n = ranked.ranks.shape
    # Swaps go to rows by content, so that the order of the table does not matter.
    by_content = np.lexsort((*np.sort(ranked.ranks, axis=0), ranked.reference_ranks))
    scores, ranks = ranked.scores[:, by_content], ranked.ranks[:, by_content]
    # Ranks put methods on one scale. Ties between two methods' ranks would make their mixtures too alike
    # (7% false alarms at 13 rows), so the standardised scores break them.
    aligned = ranks + 1e-3 * scaled(scores, "standardize")
    rule = ranked.fusion.rule if ranked.fusion else None
    use_ranks = np.ones(len(a), bool) if rule is None or rule in FROM_RANKS else _unlike(scores, a, b)
    lines = np.vstack([scores, aligned])
    order = np.argsort(lines, axis=1)
    lines, reference = np.take_along_axis(lines, order, 1), ranked.reference_ranks[by_content]
    pairs, observed = np.stack([a, b], axis=1) + m * use_ranks[:, None], ranked.srd[a] - ranked.srd[b]

    if n <= ALL_SWAPS_UP_TO:  # swapping every row only flips the sign, so half of the swaps serve
        swaps = np.arange(max(LANES, 1 << (n - 1))) >> np.arange(n)[:, None] & 1
        return (
            swap_statistics(lines, order, reference, pairs, observed, as_lanes(swaps)).reached
            / swaps.shape[1]
        )

    generator = np.random.default_rng(rng)

    def sample(chosen: np.ndarray | slice, draws: int) -> tuple[np.ndarray, np.ndarray]:
        lanes = random_lanes(n, draws, generator)
        found = swap_statistics(lines, order, reference, pairs[chosen], observed[chosen], lanes)
        # Holm needs p-values finer than one draw. The normal tail, which is heavier than that of a sum of
        # random signs, picks the place within the step that the count allows.
        normal = erfc(np.maximum(np.abs(observed[chosen]) - 0.5, 0) / np.sqrt(2 * found.variance + 1e-9))
        normal = np.maximum(normal, 0.5 ** (found.differing - 1))
        return normal.clip(found.reached / (draws + 1), (found.reached + 1) / (draws + 1)), normal

    draws = MOST_DRAWS if len(a) * n <= _SMALL_TABLE else 1024 if len(a) * n <= _LARGE_TABLE else LANES
    pvalues, normal = sample(slice(None), draws)
    near = np.ones(len(a), bool)
    while draws < MOST_DRAWS:
        threshold = alpha / max(1, int((holm(pvalues) > alpha).sum()))
        # Three standard errors, of a p-value from the normal tail or of one from a count.
        margin = max(threshold ** (-6 / np.sqrt(2 * draws)), 1 + 3 / np.sqrt(1 + threshold * draws))
        near &= np.minimum(pvalues, normal) < threshold * margin
        near &= np.maximum(pvalues, normal) > threshold / margin
        if not near.any():
            break
        draws *= 4
        pvalues[near], normal[near] = sample(near, draws)
    return pvalues


def _unlike(scores: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Which pairs plainly differ in level or spread.

    Against a fused reference, swapping scores is exact where swapping ranks is not. But mixtures of methods
    on different scales are noise, and would hide any difference.
    """
    scores, n = near_one(scores), scores.shape[1]
    critical = stdtrit(n - 1, 1 - _UNLIKE_LEVEL / 2)
    unlike = np.zeros(len(a), bool)
    for values in (scores, np.abs(scores - scores.mean(axis=1, keepdims=True))):
        values = values - values.mean(axis=0)
        means, covariance = values.mean(axis=1), np.cov(values)
        variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
        unlike |= n * (means[a] - means[b]) ** 2 > critical**2 * np.abs(variance)
    return unlike
