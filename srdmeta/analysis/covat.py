"""Comparison with one variable at a time: every method serves once as the reference."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..kernels.null.chain import moments
from ..kernels.ranks import doubled_ranks
from ..kernels.srd import max_srd, srd_between
from ..tables import ReadOptions
from .null import NullDistribution, untied_ranks
from .randomization import pvalues_of
from .ranked import table_settings
from .results import Result
from .table import Table, prepare

ZONES = ("below XX1", "XX1 to Q1", "Q1 to Med", "Med to Q3", "Q3 to XX19", "above XX19")
_MOST_DISTRIBUTIONS = 1000


@dataclass(frozen=True, repr=False, eq=False)
class Covat(Result):
    """`matrix` holds SRD in percent, sorted by increasing sums as in Rácz et al.; `srd`, the raw values."""

    matrix: pd.DataFrame
    _srd: np.ndarray
    _ranks: np.ndarray
    _order: np.ndarray

    @property
    def srd(self) -> pd.DataFrame:
        return self._labelled(self._srd)

    @property
    def pvalues(self) -> pd.DataFrame:
        """For each cell, the chance of so small an SRD between random rankings with the same ties."""
        return self._labelled(self._tails[0])

    @property
    def pvalue_method(self) -> str:
        """The route to `pvalues`. Where too many cells need a distribution of their own, it is "normal"."""
        return self._tails[2]

    @cached_property
    def zones(self) -> pd.DataFrame:
        """Each cell's place in the randomisation distribution, as one of `ZONES`."""
        below, above, _ = self._tails
        quarter = ((below + 1 - above) * 2).astype(int).clip(0, 3)
        zone = np.select([below <= 0.05, above <= 0.05], [0, 5], 1 + quarter)
        return self._labelled(np.array(ZONES, object)[zone])

    @cached_property
    def _tails(self) -> tuple[np.ndarray, np.ndarray, str]:
        ranks, n = self._ranks[self._order], self.settings["rows"]
        patterns, pattern_of = np.unique(np.sort(ranks, axis=1), axis=0, return_inverse=True)
        if self.settings["published"] or len(patterns) == 1:
            pattern = untied_ranks(n) if self.settings["published"] else patterns[0]
            values, places = np.unique(self._srd, return_inverse=True)
            null = NullDistribution(pattern, pattern)
            if null.method == "exact" or len(values) <= _MOST_DISTRIBUTIONS:
                below, above = null.pvalues(values)
                return below[places], above[places], null.method
            patterns, pattern_of = pattern[None], np.zeros(len(ranks), int)
        a, b = np.triu_indices(len(ranks))
        if not self.settings["published"] and len(a) * max(1, n / 60) ** 2 <= 5 * _MOST_DISTRIBUTIONS:
            tails = np.empty((2, *self._srd.shape))
            *found, routes = pvalues_of(self._srd[a, b], ranks[a], ranks[b])
            tails[:, a, b] = tails[:, b, a] = found
            return tails[0], tails[1], ", ".join(sorted(set(routes)))
        mean, std = (moment[np.ix_(pattern_of, pattern_of)] for moment in moments(patterns, patterns))
        std = np.maximum(std, 1e-9)
        return ndtr((self._srd + 0.5 - mean) / std), ndtr((mean + 0.5 - self._srd) / std), "normal"

    def _labelled(self, cells: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(cells, self.matrix.index, self.matrix.columns)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return "COVAT: SRD in percent between every two methods", self.matrix


def covat(
    table: Any,
    *,
    extremes: bool = False,
    published: bool = False,
    **options: Unpack[ReadOptions],
) -> Covat:
    """The SRD between every two columns.

    `extremes=True` adds the columns Best and Worst, the best and worst score of each row.
    `published=True` places every cell in one distribution, that of rankings without ties.
    """
    checked = prepare(table, **options)
    if checked.reference is not None and checked.reference_name is not None:  # a column like any other here
        names = checked.methods.append(pd.Index([checked.reference_name]))
        checked = replace(checked, values=np.vstack([checked.values, checked.reference]), methods=names)
    return covat_of(checked, doubled_ranks(checked.values), extremes, published)


def covat_of(table: Table, ranks: np.ndarray, extremes: bool, published: bool) -> Covat:
    """COVAT for a table that is ranked already."""
    names = table.methods
    if extremes:
        ends = np.array([table.values.max(axis=0), table.values.min(axis=0)])
        ranks = np.vstack([ranks, doubled_ranks(np.where(table.lower, ends[::-1], ends))])
        added = [f"{name} in row" if name in names else name for name in ("Best", "Worst")]
        names = names.append(pd.Index(added))
    srd = srd_between(ranks)
    sums = srd.sum(axis=1)
    order = np.argsort(sums)
    if not np.diff(sums[order]).all():  # equal sums go by name, not by their place in the table
        order = np.lexsort((np.array(names.tolist(), str), sums))
    srd, names = srd[order].take(order, axis=1), names.take(order)
    matrix = pd.DataFrame(srd * 100 / max_srd(ranks.shape[1]), names, names, copy=False)
    settings = table_settings(table) | {"extremes": extremes, "published": published}
    return Covat(settings, list(table.notes), matrix, srd, ranks, order)
