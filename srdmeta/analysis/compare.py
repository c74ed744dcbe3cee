"""Every analysis, on one ranking of the table."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..kernels.pairs import pair_indices
from .covat import Covat, covat_of
from .cross_validation import CrossValidation, cross_validate
from .differences import Differences
from .folds import Folds
from .frames import by_pair
from .gpcm import Gpcm, gpcm
from .groups import letter_groups
from .level import Level, level
from .null import NullDistribution, untied_ranks
from .randomization import randomization_test
from .ranked import Ranked, TableOptions, rank_table
from .results import SEED, Result, decision_settings, square
from .srd import srd, worked_table
from .verdict import verdict


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Result):
    """The result of `compare`.

    Attributes
    ----------
    verdict, best
        Two or three sentences; and the method that leads on pattern and level and is separated from all
        others on level, or None.
    ranking
        By method, in order of SRD: `srd`, `srd_percent` with its interval `srd_low` to `srd_high`, `pvalue`,
        `versus_random` and `group`; with a level, also `mean_rank`, `mean_score` and `level_group`.
    pairs
        `a`, `b`, `difference` (SRD in percent, a - b), `pvalue`, `pvalue_adjusted` and `separated`.
    level
        None unless the reference means "best".
    randomization, cross_validation, covat, gpcm
        What the functions of those names return.
    """

    verdict: str
    best: Hashable | None
    ranking: pd.DataFrame
    pairs: pd.DataFrame
    level: Level | None
    randomization: pd.DataFrame
    cross_validation: CrossValidation
    covat: Covat
    gpcm: Gpcm
    _ranked: Ranked

    @property
    def table(self) -> pd.DataFrame:
        """The scores that were ranked."""
        table = self._ranked.table
        return pd.DataFrame(table.values.T, table.rows, table.methods, copy=True)

    @property
    def srd(self) -> pd.DataFrame:
        return srd(self._ranked)

    @property
    def worked_table(self) -> pd.DataFrame:
        return worked_table(self._ranked)

    @cached_property
    def null(self) -> NullDistribution:
        """Random numbers against the reference: the curve that SRD plots show, and the published test."""
        return NullDistribution(untied_ranks(self._ranked.n), self._ranked.reference_ranks)

    def save(self, folder: str | Path) -> Path:
        """Write the report, figures and tables into a folder, and return the report's path."""
        from ..report import save  # a convenience: the one place where this layer calls a later one

        return save(self, folder)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return self.verdict, self.ranking


def compare(
    table: Any,
    *,
    alpha: float = 0.05,
    published: bool = False,
    folds: Folds = None,
    shuffle: bool = False,
    repeats: int | None = None,
    rng: Any = SEED,
    **options: Unpack[TableOptions],
) -> Comparison:
    """Rank the methods of a table, and say which differences are real.

    Calibrated tests decide. `published=True` decides as Rácz et al. (2018) do, so that a paper can be
    reproduced; that procedure finds many differences that are not there. `folds`, `shuffle` and `repeats`
    are those of `cross_validate`, and the other options those of `srd`.

    Examples
    --------
    >>> trend = np.linspace(0.6, 0.9, 20)
    >>> compare(pd.DataFrame({"good": trend, "poor": trend[::-1] - 0.4, "fair": trend - 0.1})).best
    'good'
    """
    decisions = decision_settings(alpha, published)
    ranked = rank_table(table, **options)
    methods, m = ranked.methods, len(ranked.methods)
    validation = cross_validate(ranked, folds=folds, shuffle=shuffle, repeats=repeats, rng=rng)
    random = randomization_test(ranked, alpha=alpha, published=published)
    levels = level(ranked.table, alpha=alpha) if ranked.means_best else None

    differences = Differences(ranked, alpha, rng)
    if published:
        pvalues = validation.tests["wilcoxon_pvalue"].to_numpy(copy=True)
        adjusted = pvalues.copy()
        pair_test = "Wilcoxon on fold values"
    else:
        pvalues, adjusted = differences.all_pairs()
        pair_test = differences.test
    a, b = pair_indices(m)
    difference = ranked.percent(ranked.srd[a] - ranked.srd[b])
    separated = adjusted <= alpha
    pairs = by_pair(
        methods, difference=difference, pvalue=pvalues, pvalue_adjusted=adjusted, separated=separated
    )

    low, high = differences.intervals()
    by_level = {}
    if levels:
        places = levels.ranking.index.get_indexer(methods)
        by_level = {name: column.to_numpy()[places] for name, column in levels.ranking.items()}
        by_level["level_group"] = by_level.pop("group")
    order = np.lexsort((np.array(methods.tolist(), str), by_level.get("mean_rank", ranked.srd), ranked.srd))
    group = np.empty(m, object)
    group[order] = letter_groups(square(m, separated)[np.ix_(order, order)])
    columns = {"srd": ranked.srd, "srd_percent": ranked.percent(ranked.srd), "srd_low": low, "srd_high": high}
    columns |= (
        {name: random[name].to_numpy() for name in ("pvalue", "versus_random")} | {"group": group} | by_level
    )
    ranking = pd.DataFrame({name: column[order] for name, column in columns.items()}, methods.take(order))

    seed = int(rng) if isinstance(rng, int | np.integer) else None
    return Comparison(
        validation.settings | decisions | {"pair_test": pair_test, "seed": seed},
        list(ranked.table.notes),
        *verdict(ranking, pairs, levels),
        ranking,
        pairs,
        levels,
        random,
        validation,
        covat_of(ranked.table, ranked.ranks, extremes=False, published=published),
        gpcm(ranked, alpha=alpha, published=published),
        ranked,
    )
