"""The generalised pair correlation method: which of two methods orders more pairs of rows as the reference does?"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import erfc

from ..errors import InputError, check_choice
from ..kernels.gpcm import Counts, gpcm_counts
from ..kernels.pairs import pair_indices, pair_number
from ..text import listing
from .adjust import holm
from .docstrings import documented
from .frames import by_pair
from .groups import letter_groups
from .options import TableOptions, rank_table
from .ranked import Ranked
from .results import Result, decision_settings, sign_test, square, t_test

ORDERINGS = ("wins", "difference", "weighted")
PUBLISHED_TESTS = ("exact", "mcnemar")


@dataclass(frozen=True, repr=False, eq=False)
class Gpcm(Result):
    """Counts and decisions for every pair of methods. The tables are built on first use."""

    _methods: pd.Index
    _counts: Counts
    _rows: Any  # for each pair, how many rows it shares

    def counts(self, a: Hashable, b: Hashable) -> tuple[int, int, int, int]:
        """(A, B, C, D): the pairs of rows that both, only a, only b and neither order as the reference does."""
        if a == b or a not in self._methods or b not in self._methods:
            raise InputError(f"Name two different methods of {listing(self._methods)}; got {a!r} and {b!r}.")
        i, j = self._methods.get_loc(a), self._methods.get_loc(b)
        pair = pair_number(len(self._methods), min(i, j), max(i, j))
        both, only_low, only_high, neither = (int(column[pair]) for column in self._counts[:4])
        return (both, only_low, only_high, neither) if i < j else (both, only_high, only_low, neither)

    @cached_property
    def ranking(self) -> pd.DataFrame:
        """By method, leader first: `wins`, `losses`, `no_decisions`, `difference` (wins less losses),
        `weighted` (the same with each weighted by 1 - p) and the letters of its `group`."""
        m, outcome = len(self._methods), self._outcome
        outcomes, weights = square(m, outcome, -outcome), outcome * np.nan_to_num(1 - self._pvalues[1])
        wins, losses = (outcomes > 0).sum(axis=1), (outcomes < 0).sum(axis=1)
        columns = {
            "wins": wins,
            "losses": losses,
            "no_decisions": m - 1 - wins - losses,
            "difference": wins - losses,
            "weighted": square(m, weights, -weights).sum(axis=1),
        }
        lead = self._counts.only_a - self._counts.only_b
        keys = (square(m, lead, -lead).sum(axis=1), columns["difference"], columns[self.settings["ordering"]])
        order = np.lexsort((np.array(self._methods.tolist(), str), *(-key.round(9) for key in keys)))
        columns = {name: column[order] for name, column in columns.items()}
        group = letter_groups(outcomes[np.ix_(order, order)] != 0)
        return pd.DataFrame({**columns, "group": group}, self._methods.take(order))

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """`A`, `B`, `C`, `D`; the deciding `pvalue` and `pvalue_adjusted`; `outcome`, which is 1 where a wins,
        -1 where b wins and 0 for no decision."""
        return by_pair(
            self._methods,
            **dict(zip("ABCD", self._counts[:4], strict=True)),
            pvalue=self._pvalues[0],
            pvalue_adjusted=self._pvalues[1],
            outcome=self._outcome,
        )

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Both published tests for each pair: `exact_pvalue` and `mcnemar_pvalue`."""
        return by_pair(self._methods, **{f"{test}_pvalue": self._published(test) for test in PUBLISHED_TESTS})

    @property
    def outcomes(self) -> pd.DataFrame:
        """Methods x methods in ranking order: 1 where the row's method wins, -1 where it loses, else 0."""
        matrix = square(len(self._methods), self._outcome, -self._outcome)
        return pd.DataFrame(matrix, self._methods, self._methods).loc[self.ranking.index, self.ranking.index]

    @cached_property
    def _outcome(self) -> np.ndarray:
        decided = self._pvalues[1] <= self.settings["alpha"]
        return (np.sign(self._counts.only_a - self._counts.only_b) * decided).astype(np.int8)

    @cached_property
    def _pvalues(self) -> tuple[np.ndarray, np.ndarray]:
        if self.settings["published"]:
            pvalues = self._published(self.settings["test"])
            return pvalues, pvalues.copy()
        if self.settings["test"] == "none":
            return np.full(len(self._counts.both), np.nan), np.full(len(self._counts.both), np.nan)
        # B - C sums over pairs of rows, which are not independent: a jackknife over rows gives its variance.
        n, lead = self._rows, (self._counts.only_a - self._counts.only_b).astype(float)
        scatter = np.maximum(self._counts.squares - 4 * lead**2 / n, 0)
        _, pvalues = t_test(lead, np.sqrt(scatter * n * (n - 1)) / (n - 2), n - 1)
        pvalues = np.maximum(
            pvalues, 0.5 ** np.minimum(n - 1, 996)
        )  # n rows hold no more evidence than n signs
        return pvalues, holm(pvalues)

    def _published(self, test: str) -> np.ndarray:
        only_a, only_b = self._counts.only_a, self._counts.only_b
        if test == "exact":
            return sign_test(only_a, only_b)
        return erfc(np.abs(only_a - only_b) / np.sqrt(2 * np.maximum(only_a + only_b, 1)))

    def _summary(self) -> tuple[str, pd.DataFrame]:
        test = self.settings["test"]
        how = "undecided, as the rows are from one data set" if test == "none" else f"by the {test} test"
        return f"GPCM wins and losses in ordering the rows as the reference does, {how}", self.ranking


@documented
def gpcm(
    table: Any,
    *,
    alpha: float = 0.05,
    published: bool = False,
    test: str | None = None,
    ordering: str = "weighted",
    **options: Unpack[TableOptions],
) -> Gpcm:
    """Let every two methods compete in ordering pairs of rows as the reference does.

    Parameters
    ----------
    $table
    $alpha
    $published
    test : {"exact", "mcnemar"}, optional
        For the published procedure, which is unadjusted; by default the exact test, conditional on B + C.
    ordering : {"weighted", "wins", "difference"}, default "weighted"
        What orders the ranking: wins less losses weighted by 1 - p, wins alone, or wins less losses.
    $reference
    $reading

    Returns
    -------
    Gpcm
        With `ranking`, `pairs`, `outcomes`, `tests` and `counts(a, b)`.

    Notes
    -----
    This is the generalised pair correlation method. Its wins concern the order of the rows, not the scores.
    Pairs of rows are not independent, so a jackknife test with Holm's adjustment decides by default.

    References
    ----------
    $racz

    Examples
    --------
    >>> table = pd.DataFrame({"steady": [1, 2, 3, 4], "erratic": [0, 2.5, 1, 2]})
    >>> gpcm(table).counts("steady", "erratic")
    (4, 2, 0, 0)
    """
    decisions = decision_settings(alpha, published)
    check_choice("ordering", ordering, ORDERINGS)
    if test is not None:
        check_choice("test", test, PUBLISHED_TESTS)
        if not published:
            raise InputError(f"The {test} test belongs to the published procedure; pass published=True too.")
    ranked = rank_table(table, published=published, **options)
    default = "exact" if published else "jackknife" if ranked.table.independent else "none"
    decisions |= {"test": test or default, "ordering": ordering, "tested": default != "none"}
    rows: Any
    if ranked.table.complete:
        counts, rows = gpcm_counts(ranked.ranks, ranked.reference_ranks), ranked.n
    else:
        *columns, rows = ranked.each_pair(
            *pair_indices(len(ranked.methods)), _shared_counts, [0, 0, 0, 0, 0.0, 3]
        )
        counts = Counts(*columns)
    return Gpcm(ranked.settings | decisions, list(ranked.table.notes), ranked.methods, counts, rows)


def _shared_counts(part: Ranked, a: np.ndarray, b: np.ndarray) -> list[Any]:
    pairs = pair_number(len(part.ranks), a, b)
    return [*(column[pairs] for column in gpcm_counts(part.ranks, part.reference_ranks)), part.n]
