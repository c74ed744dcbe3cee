"""SRD with some rows left out, and the published tests on those values."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from ..kernels.folds import fold_srd
from ..kernels.paired import PairedScores, summarise
from ..kernels.pairs import pair_indices
from ..kernels.srd import max_srd
from .docstrings import documented
from .folds import Folds, are_halvings, make_folds
from .frames import by_pair
from .options import TableOptions, rank_table
from .ranked import Ranked
from .results import SEED, Result, sign_test, t_test


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(Result):
    """`folds` holds SRD in percent, folds x methods; `left_out`, the positions of each fold's absent rows."""

    folds: pd.DataFrame
    left_out: list[np.ndarray]
    _srd: np.ndarray  # methods x folds, over `_largest` by fold
    _largest: np.ndarray

    def wilcoxon(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The published p-value for the methods at these positions."""
        return summarise(PairedScores(self._srd, a, b, self._largest)).wilcoxon_pvalue

    @cached_property
    def tests(self) -> pd.DataFrame:
        """Two-sided Wilcoxon, sign and t tests for each pair, and for halvings Alpaydin's and Dietterich's.

        Folds share most of their rows, so the first three find differences that are not there.
        `compare` has a calibrated test.
        """
        differences = PairedScores(self._srd, *pair_indices(len(self._srd)), self._largest)
        paired, (k, mean, variance) = summarise(differences), differences.moments()
        t, t_pvalue = t_test(mean, np.sqrt(variance / np.maximum(k, 1)), k - 1)
        return by_pair(
            self.folds.columns,
            difference=100 * mean,
            w_plus=paired.w_plus,
            w_minus=paired.w_minus,
            wilcoxon_pvalue=paired.wilcoxon_pvalue,
            sign_pvalue=sign_test(paired.positive, paired.negative),
            t=t,
            t_pvalue=t_pvalue,
            **self._halving_tests() if are_halvings(self.settings["rows"], self.left_out) else {},
        )

    def _halving_tests(self) -> dict[str, np.ndarray]:
        a, b = pair_indices(len(self._srd))
        differences = (self._srd[a] - self._srd[b]) / self._largest
        k = len(self.left_out) // 2
        variance = (np.square(differences[:, ::2] - differences[:, 1::2]) / 2).mean(axis=1)
        squares = np.square(differences).mean(axis=1)
        with np.errstate(divide="ignore", invalid="ignore"):
            f = np.where(squares == 0, 0.0, squares / variance)
        t, t_pvalue = t_test(differences[:, 0], np.sqrt(variance), k)
        return {
            "alpaydin_f": f,
            "alpaydin_pvalue": fdtrc(2 * k, k, f),
            "dietterich_t": t,
            "dietterich_pvalue": t_pvalue,
        }

    def _summary(self) -> tuple[str, pd.DataFrame]:
        spread = self.folds.agg(["median", "min", "max"]).T.sort_values("median")
        return f"Cross-validated SRD in percent, {self.settings['folds']}", spread


@documented
def cross_validate(
    table: Any,
    *,
    folds: Folds = None,
    shuffle: bool | None = None,
    repeats: int | None = None,
    rng: Any = SEED,
    **options: Unpack[TableOptions],
) -> CrossValidation:
    """Leave rows out, rank the rest again and take the SRD. The reference is that of the whole table.

    Parameters
    ----------
    $table
    $folds
    $rng
    $reference
    $reading

    Returns
    -------
    CrossValidation
        `folds` holds SRD in percent, folds x methods; `left_out`, each fold's absent rows; and `tests`, the
        published tests on those values, which find differences that are not there.

    References
    ----------
    $racz

    Examples
    --------
    >>> table = pd.DataFrame({"steady": [1, 2, 3, 4], "erratic": [0, 2.5, 1, 2]})
    >>> cross_validate(table).folds["erratic"].tolist()
    [100.0, 0.0, 50.0, 50.0]
    """
    ranked = rank_table(table, **options)
    return validate(ranked, *make_folds(ranked.n, folds, shuffle, repeats, rng))


def validate(ranked: Ranked, left_out: list[np.ndarray], description: str) -> CrossValidation:
    """SRD without the rows of each fold."""
    if ranked.table.complete:
        srd = fold_srd(ranked.ranks, ranked.reference_ranks, left_out)
        largest = np.asarray(max_srd(ranked.n - np.array([len(fold) for fold in left_out])))
    else:
        (srd,), largest = ranked.each_method(partial(_shares, left_out)), np.ones(len(left_out))
    frame = pd.DataFrame((100 * srd / largest).T, pd.RangeIndex(len(left_out), name="fold"), ranked.methods)
    settings = ranked.settings | {"folds": description}
    return CrossValidation(settings, list(ranked.table.notes), frame, left_out, srd, largest)


def _shares(left_out: list[np.ndarray], part: Ranked, rows: Any) -> list[np.ndarray]:
    """SRD as a share of the largest, on those of its own rows that each fold keeps."""
    own = [np.flatnonzero(np.isin(rows, fold)) for fold in left_out]
    kept = part.n - np.array([len(fold) for fold in own])
    return [fold_srd(part.ranks, part.reference_ranks, own) / np.where(kept > 1, max_srd(kept), np.nan)]
