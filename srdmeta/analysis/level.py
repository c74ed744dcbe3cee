"""Who scores highest? SRD sees only the pattern of the scores; these statistics see their level."""

from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple, Unpack

import numpy as np
import pandas as pd
from scipy.special import chdtrc, fdtrc, ndtr

from ..kernels.paired import paired_statistics
from ..kernels.ranks import doubled_ranks
from ..tables import ReadOptions
from .adjust import holm
from .frames import by_pair
from .groups import letter_groups
from .ranked import table_settings
from .results import Result, decision_settings, square
from .table import prepare


class Test(NamedTuple):
    statistic: float
    pvalue: float


@dataclass(frozen=True, repr=False, eq=False)
class Level(Result):
    """The methods' ranks within rows, with the tests of Demšar (2006).

    Attributes
    ----------
    ranking
        `mean_rank` (1 is best), `mean_score` (NaN where rows differ in direction) and `group`, leader first.
    pairs
        Wilcoxon's test on the scores: `w_plus` (the ranks where a is better), `w_minus`, `pvalue`,
        Holm's `pvalue_adjusted` and `separated`. The letter groups follow it.
    friedman, friedman_uncorrected, iman_davenport
        Each has a `statistic` and a `pvalue`. The last two take no account of ties, as in Demšar.
    critical_difference
        Nemenyi's, in mean ranks.
    """

    ranking: pd.DataFrame
    pairs: pd.DataFrame
    friedman: Test
    friedman_uncorrected: Test
    iman_davenport: Test
    critical_difference: float

    def describe_tests(self) -> str:
        """The overall tests, in one line."""
        tests = {
            "Friedman": self.friedman,
            "without tie correction": self.friedman_uncorrected,
            "Iman-Davenport": self.iman_davenport,
        }
        parts = [f"{name} {test.statistic:.2f} (p = {test.pvalue:.2g})" for name, test in tests.items()]
        return f"{', '.join(parts)}; Nemenyi's critical difference {self.critical_difference:.2f}"

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return self.describe_tests(), self.ranking


def level(table: Any, *, alpha: float = 0.05, **options: Unpack[ReadOptions]) -> Level:
    """Compare the level of the methods' scores: mean ranks, Friedman, Nemenyi and Wilcoxon-Holm."""
    decisions = decision_settings(alpha, published=False)
    checked = prepare(table, **options)
    merits, methods = np.where(checked.lower, -checked.values, checked.values), checked.methods
    m, n = merits.shape
    centred = (m + 1) - doubled_ranks(merits.T).astype(np.int64)
    mean_rank = (centred.mean(axis=0) + m + 1) / 2
    between, total = np.square(centred.sum(axis=0, dtype=float)).sum(), np.square(centred).sum()
    corrected, plain = (m - 1) * between / max(total, 1), 3 * between / (n * m * (m + 1))
    with np.errstate(divide="ignore"):
        f = (n - 1) * plain / np.maximum(n * (m - 1) - plain, 0)

    paired = paired_statistics(merits)
    adjusted = holm(paired.wilcoxon_pvalue)
    pairs = by_pair(
        methods,
        w_plus=paired.w_plus,
        w_minus=paired.w_minus,
        pvalue=paired.wilcoxon_pvalue,
        pvalue_adjusted=adjusted,
        separated=adjusted <= alpha,
    )
    mixed = checked.lower.any() and not checked.lower.all()
    order = np.lexsort((np.array(methods.tolist(), str), mean_rank))
    ranking = {
        "mean_rank": mean_rank[order],
        "mean_score": np.nan if mixed else checked.values.mean(axis=1)[order],
        "group": letter_groups(square(m, adjusted <= alpha)[np.ix_(order, order)]),
    }
    return Level(
        table_settings(checked) | decisions,
        list(checked.notes),
        pd.DataFrame(ranking, methods.take(order)),
        pairs,
        friedman=Test(float(corrected), float(chdtrc(m - 1, corrected))),
        friedman_uncorrected=Test(float(plain), float(chdtrc(m - 1, plain))),
        iman_davenport=Test(float(f), float(fdtrc(m - 1, (m - 1) * (n - 1), f))),
        critical_difference=_normal_range(m, alpha) * (m * (m + 1) / (12 * n)) ** 0.5,
    )


@cache
def _normal_range(m: int, alpha: float) -> float:
    """The range that m normal values exceed with chance alpha. Importing scipy.stats would double a run's time."""
    z, step = np.linspace(-9, 9, 361, retstep=True)
    weights, lowest = m * step * np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi), ndtr(z)
    low, high = 0.0, 16.0
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if weights @ (ndtr(z + middle) - lowest) ** (m - 1) < 1 - alpha else (low, middle)
        )
    return low
