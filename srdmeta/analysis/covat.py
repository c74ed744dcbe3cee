"""Comparison with one variable at a time: every method serves once as the reference."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import ndtr

from ..kernels.null.chain import moments
from ..kernels.srd import max_srd, srd_between
from ..tables import ReadOptions
from .docstrings import documented
from .null import NullDistribution, untied_ranks
from .options import row_scaling_of, scaled_rows
from .randomization import pvalues_of
from .ranked import Ranked, RankedWithGaps
from .references import own_ranks
from .results import Result
from .table import Table, prepare, table_settings

ZONES = ("below XX1", "XX1 to Q1", "Q1 to Med", "Med to Q3", "Q3 to XX19", "above XX19")
_MOST_DISTRIBUTIONS = 1000


@dataclass(frozen=True, repr=False, eq=False)
class Covat(Result):
    """`matrix` holds SRD in percent, sorted by increasing sums as in Rácz et al.; `srd`, the raw values."""

    matrix: pd.DataFrame
    _srd: np.ndarray
    _ranks: np.ndarray
    _order: np.ndarray
    _moments: tuple[np.ndarray, ...] | None  # with gaps: of random rankings of each pair's rows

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
        quarter = np.nan_to_num((below + 1 - above) * 2).astype(int).clip(0, 3)
        zone = np.select([below <= 0.05, above <= 0.05, np.isnan(below)], [0, 5, 6], 1 + quarter)
        return self._labelled(np.array([*ZONES, None], object)[zone])

    @cached_property
    def _tails(self) -> tuple[np.ndarray, np.ndarray, str]:
        if self._moments is not None:
            return self._normal_tails(*self._moments)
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
        return self._normal_tails(
            *(moment[np.ix_(pattern_of, pattern_of)] for moment in moments(patterns, patterns))
        )

    def _normal_tails(self, mean: np.ndarray, std: np.ndarray) -> tuple[np.ndarray, np.ndarray, str]:
        std = np.maximum(std, 1e-9)
        return ndtr((self._srd + 0.5 - mean) / std), ndtr((mean + 0.5 - self._srd) / std), "normal"

    def _labelled(self, cells: np.ndarray) -> pd.DataFrame:
        return pd.DataFrame(cells, self.matrix.index, self.matrix.columns)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return "COVAT: SRD in percent between every two methods", self.matrix


@documented
def covat(
    table: Any,
    *,
    extremes: bool = False,
    published: bool = False,
    row_scaling: str | None = None,
    **options: Unpack[ReadOptions],
) -> Covat:
    """The SRD between every two methods: comparison with one variable at a time.

    Parameters
    ----------
    $table
    extremes : bool, default False
        Add the columns Best and Worst, the best and worst score of each row.
    published : bool, default False
        Place every cell among rankings without ties, and scale no rows unasked.
    $reading

    Returns
    -------
    Covat
        `matrix` holds SRD in percent, the most typical method first, and `srd` the raw values. `pvalues` and
        `zones` place each cell among random rankings.

    References
    ----------
    $racz

    Examples
    --------
    >>> table = pd.DataFrame({"steady": [1, 2, 3, 4], "erratic": [0, 2.5, 1, 2]})
    >>> covat(table).matrix
             erratic  steady
    erratic      0.0    50.0
    steady      50.0     0.0
    """
    table = prepare(table, tested=False, **options)
    table, row_scaling = row_scaling_of(table, row_scaling, table.reference is None and not published)
    name = getattr(table.scores.reference, "name", None)
    return covat_of(table, row_scaling, extremes, published, name)


def covat_of(
    table: Table, row_scaling: str, extremes: bool, published: bool, reference: Hashable = None
) -> Covat:
    """COVAT for a prepared table. A given reference joins the methods under the name `reference`."""
    (values, given), names = scaled_rows(table, row_scaling), table.methods
    lines = [values]
    if given is not None and reference is not None:
        lines, names = [values, given[None]], names.append(pd.Index([reference]))
    if extremes:
        added, ends = extreme_lines(table, values)
        lines, names = [*lines, ends], names.append(added)
    values = np.vstack(lines) if len(lines) > 1 else values
    ranks = own_ranks(values, table.complete)
    largest: Any
    if table.complete:
        srd, largest, chance = srd_between(ranks), max_srd(ranks.shape[1]), []
        sums = srd.sum(axis=1)
    else:
        srd, largest, *chance = _on_shared_rows(table, values, ranks)
        sums = np.nanmean(srd / largest, axis=1)
    order = np.argsort(sums)
    if not np.diff(sums[order]).all():  # equal sums go by name, not by their place in the table
        order = np.lexsort((np.array(names.tolist(), str), sums))
    names = names.take(order)
    srd, largest, *chance = (
        x[order].take(order, axis=1) if np.ndim(x) else x for x in (srd, largest, *chance)
    )
    matrix = pd.DataFrame(srd * 100 / largest, names, names, copy=False)
    settings = table_settings(table) | {
        "extremes": extremes,
        "published": published,
        "row_scaling": row_scaling,
    }
    return Covat(settings, list(table.notes), matrix, srd, ranks, order, tuple(chance) or None)


def extreme_lines(table: Table, values: np.ndarray) -> tuple[pd.Index, np.ndarray]:
    """The names Best and Worst, and the best and the worst score of each row."""
    ends = np.array([np.fmax.reduce(values), np.fmin.reduce(values)])
    names = [f"{name} in row" if name in table.methods else name for name in ("Best", "Worst")]
    return pd.Index(names), np.where(table.lower, ends[::-1], ends)


def _on_shared_rows(table: Table, values: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """Four matrices: the SRD, the largest possible one, and the mean and standard deviation of a random one."""

    def between(part: Ranked, a: np.ndarray, b: np.ndarray) -> list[Any]:
        mean, std = moments(part.ranks, part.ranks)
        return [srd_between(part.ranks)[a, b], max_srd(part.n), mean[a, b], std[a, b]]

    a, b = np.triu_indices(len(ranks))
    ranked = RankedWithGaps(table, values, ranks, values[0], ranks[0], None, {})  # no reference is needed
    matrices = np.empty((4, len(ranks), len(ranks)))
    matrices[:, a, b] = matrices[:, b, a] = ranked.each_pair(a, b, between, [np.nan] * 4)
    return matrices
