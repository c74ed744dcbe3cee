"""Who scores best? SRD sees only the pattern of the scores; these statistics see their level."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import erfc

from ..errors import InputError, check_choice
from ..kernels.paired import EXACT_UP_TO, Paired, summarise
from ..kernels.pairs import pair_indices
from ..tables import ReadOptions
from ..text import listing, option
from . import omnibus
from .adjust import ADJUSTMENTS, holm, shaffer
from .best import Standing, standing
from .docstrings import documented
from .frames import by_pair, labelled
from .groups import letter_groups
from .options import row_scaling_of
from .paired import Columns, Untested, paired_test
from .results import SEED, Result, decision_settings, seed_of, square
from .strengths import elo
from .table import prepare, table_settings
from .units import RATIO_SCALINGS
from .verdict import best_sentences


@dataclass(frozen=True, repr=False, eq=False)
class Level(Result):
    """The result of `level`. Each part is computed when it is first read.

    Attributes
    ----------
    best, contenders, leader
        The method that beats every other one, or None; the methods that may be best; the one in first place.
    ranking
        By method, in order of `place`, with its interval `place_low` to `place_high`: `mean_rank` (1 is best),
        `mean_score` (NaN where rows differ in unit) and the letters of its `group`.
        With gaps, also `elo`, `elo_low`, `elo_high` and `coverage`.
    pairs
        For each pair `a`, `b`: a's `wins`, `ties` and `losses`; the `difference` a - b with its interval `low`
        to `high`; `mean_difference`; Wilcoxon's `w_plus` and `w_minus`; `better`, which is 1 where the scores
        lean to a and -1 where to b; `pvalue`, `pvalue_adjusted` and `separated`. A margin adds
        `pvalue_equivalent` and `equivalent`; splits add `pvalue_nadeau_bengio`.
    control
        `versus` for the control, or None.
    friedman, friedman_uncorrected, iman_davenport
        Each has a `statistic` and a `pvalue`. The last two take no account of ties, as in Demšar.
    critical_difference
        Nemenyi's, in mean ranks. Like the three p-values, it is NaN where rows are not independent.
    """

    _test: Untested
    _seed: int

    @property
    def best(self) -> Hashable | None:
        return None if self._standing.best is None else self.leader

    @property
    def leader(self) -> Hashable:
        return self._methods[self._standing.order[:1]].tolist()[0]

    @property
    def contenders(self) -> list[Hashable]:
        order = self._standing.order
        return self._methods[order[self._standing.contenders[order]]].tolist()

    @cached_property
    def places(self) -> pd.DataFrame:
        """`ranking` without the letters, which take long for many methods."""
        found, table = self._standing, self._test.table
        bounds = {"place_low": found.place_low, "place_high": found.place_high}
        same_unit = self.settings["row_scaling"] == "none" and self.settings["higher_is_better"] is not None
        columns = {
            "place": found.place,
            **(
                bounds
                if self.settings["tested"]
                else dict.fromkeys(bounds, np.full(len(found.place), np.nan))
            ),
            "mean_rank": self._mean_ranks,
            "mean_score": np.nanmean(table.values, axis=1)
            if same_unit
            else np.full(len(found.place), np.nan),
        }
        if not table.complete:
            ratings, reach = self._elo
            columns |= {"elo": ratings, "elo_low": ratings - reach, "elo_high": ratings + reach}
            columns["coverage"] = (table.values == table.values).mean(axis=1)
        return labelled(
            self._methods[found.order], {name: each[found.order] for name, each in columns.items()}
        )

    @cached_property
    def ranking(self) -> pd.DataFrame:
        order = self._standing.order
        return self.places.assign(group=letter_groups(self.separated.to_numpy()[np.ix_(order, order)]))

    @cached_property
    def separated(self) -> pd.DataFrame:
        """The decisions of `pairs` as methods x methods, without the wait for its intervals."""
        m = len(self._methods)
        decisions = self._decide(*pair_indices(m), self._tests, all_pairs=True)["separated"]
        return pd.DataFrame(square(m, decisions), self._methods, self._methods)

    @cached_property
    def pairs(self) -> pd.DataFrame:
        a, b = pair_indices(len(self._methods))
        counts = summarise(self._test.differences(a, b)) if self._exact_below < 1 else self._counts
        return by_pair(self._methods, **self._columns(a, b, counts, all_pairs=True))

    @cached_property
    def control(self) -> pd.DataFrame | None:
        return None if self.settings["control"] is None else self.versus(self.settings["control"])

    def versus(self, method: Hashable) -> pd.DataFrame:
        """One method against each rival, in order of place, adjusted over those tests alone.

        The columns are those of `pairs`, with the method as a. A margin adds the Bayesian probabilities
        `p_better`, `p_equivalent` and `p_worse`.
        """
        own, order = position(self._methods, method, "control"), self._standing.order
        b = order[order != own]
        a = np.full(len(b), own)
        columns = self._columns(a, b, summarise(self._test.differences(a, b)), all_pairs=False)
        if (margin := self.settings["margin"]) is not None:
            chances = self._test.posterior(a, b, margin, self._seed)
            columns |= dict(zip(("p_better", "p_equivalent", "p_worse"), chances, strict=True))
        return labelled(self._methods[b].rename("rival"), columns)

    @property
    def friedman(self) -> omnibus.Test:
        return self._overall[0]

    @property
    def friedman_uncorrected(self) -> omnibus.Test:
        return self._overall[1]

    @property
    def iman_davenport(self) -> omnibus.Test:
        return self._overall[2]

    @property
    def critical_difference(self) -> float:
        m, n = self._row_wins.shape
        if not (self._test.table.independent and self._test.table.complete):
            return np.nan
        return omnibus.critical_z(m, self.settings["alpha"]) * omnibus.rank_error(m, n)

    @property
    def _methods(self) -> pd.Index:
        return self._test.table.methods

    @cached_property
    def _row_wins(self) -> np.ndarray:
        return omnibus.row_wins(self._test.merits)

    @cached_property
    def _mean_ranks(self) -> np.ndarray:
        return omnibus.mean_ranks(self._row_wins)

    @cached_property
    def _overall(self) -> list[omnibus.Test]:
        tests = omnibus.friedman(self._row_wins)
        return [test if self._test.table.independent else test._replace(pvalue=np.nan) for test in tests]

    @cached_property
    def _counts(self) -> Paired:
        return summarise(self._test.differences(*pair_indices(len(self._methods))), self._exact_below)

    @property
    def _exact_below(self) -> float:
        """Places and groups need no exact p-value above alpha, and those take long for many short columns."""
        return (
            self.settings["alpha"]
            if self.settings["rows"] <= EXACT_UP_TO and len(self._methods) > 30
            else 1.0
        )

    @cached_property
    def _tests(self) -> Columns:
        return self._test.test(*pair_indices(len(self._methods)), self._counts)

    @cached_property
    def _elo(self) -> tuple[np.ndarray, np.ndarray]:
        counts = self._counts
        wins = (counts.present + counts.positive - counts.negative) / 2
        matrix = square(len(self._methods), wins, counts.present - wins)
        ratings, reach = elo(matrix, self._row_wins, self.settings["alpha"])
        return ratings, reach if self._test.table.independent else reach * np.nan

    @cached_property
    def _standing(self) -> Standing:
        better, pvalues = self._tests["better"], self._tests["pvalue"]
        beats = square(len(self._methods), np.where(better > 0, pvalues, 1), np.where(better < 0, pvalues, 1))
        np.fill_diagonal(beats, 1)
        merit = -self._mean_ranks if self._test.table.complete else self._elo[0].round(4)
        return standing(beats, merit, np.array(self._methods.tolist(), str), self.settings["alpha"])

    def _decide(self, a: np.ndarray, b: np.ndarray, tests: Columns, all_pairs: bool) -> Columns:
        adjustment, m, pvalues = self.settings["adjustment"], len(self._methods), tests["pvalue"]
        if (
            adjustment == "nemenyi"
        ):  # a test of its own, on the mean ranks; against a control, Bonferroni-Dunn
            z = (self._mean_ranks[b] - self._mean_ranks[a]).round(9) / omnibus.rank_error(
                m, self.settings["rows"]
            )
            tests = {"better": np.sign(z), "pvalue": erfc(np.abs(z) / 2**0.5)}
            adjusted = omnibus.nemenyi(z, m) if all_pairs else np.minimum(tests["pvalue"] * len(z), 1)
        elif adjustment == "none":
            adjusted = pvalues.copy()
        else:
            adjusted = shaffer(pvalues, m) if adjustment == "shaffer" and all_pairs else holm(pvalues)
        return tests | {"pvalue_adjusted": adjusted, "separated": adjusted <= self.settings["alpha"]}

    def _columns(self, a: np.ndarray, b: np.ndarray, counts: Paired, all_pairs: bool) -> Columns:
        decisions = self._decide(a, b, self._test.test(a, b, counts), all_pairs)
        rows, wins, losses = (
            each.astype(np.int64) for each in (counts.present, counts.positive, counts.negative)
        )
        difference, low, high = self._test.estimate(a, b, self.settings["alpha"])
        mean = self._test.mean_difference(a, b)
        if self._test.table.lower.all():  # back to the scores' own sign
            difference, low, high, mean = 0 - difference, 0 - high, 0 - low, 0 - mean
        columns = {"rows": rows, "wins": wins, "ties": rows - wins - losses, "losses": losses}
        columns |= {"difference": difference, "low": low, "high": high, "mean_difference": mean}
        columns |= {"w_plus": counts.w_plus, "w_minus": counts.w_minus}
        columns |= {
            name: each.astype(np.int8 if name == "better" else each.dtype) for name, each in decisions.items()
        }
        if (margin := self.settings["margin"]) is not None:
            pvalues = self._test.equivalence(a, b, margin)
            columns |= {"pvalue_equivalent": pvalues, "equivalent": pvalues <= self.settings["alpha"]}
        return columns

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return best_sentences(self), self.ranking


@documented
def level(
    table: Any,
    *,
    control: Hashable | None = None,
    margin: float | None = None,
    adjustment: str = "holm",
    alpha: float = 0.05,
    row_scaling: str | None = None,
    rng: Any = SEED,
    **options: Unpack[ReadOptions],
) -> Level:
    """Which method scores best, which may, and how any two differ.

    Parameters
    ----------
    $table
    $pairs
    $alpha
    $rng
    $reading

    Returns
    -------
    Level
        With `best`, `contenders`, `ranking`, `pairs`, `control` and the overall tests.

    Notes
    -----
    Wilcoxon's signed-rank test compares methods on independent rows, and a corrected t test on splits.
    Figures of merit from one data set allow no test.

    References
    ----------
    $demsar

    Nadeau and Bengio, Mach. Learn. 52 (2003) 239-281.

    Benavoli, Corani, Demšar and Zaffalon, J. Mach. Learn. Res. 18(77) (2017) 1-36.

    Examples
    --------
    >>> trend = np.linspace(0.6, 0.9, 20)
    >>> table = pd.DataFrame({"good": trend, "poor": trend[::-1] - 0.4, "fair": trend - 0.1})
    >>> level(table, control="fair").control[["wins", "losses", "difference", "separated"]]
           wins  losses  difference  separated
    rival
    good      0      20        -0.1       True
    poor     19       0         0.3       True
    """
    decisions = decision_settings(alpha, published=False)
    table, row_scaling = row_scaling_of(prepare(table, **options).detached(), row_scaling)
    check_choice("adjustment", adjustment, ADJUSTMENTS)
    if adjustment == "nemenyi" and not (table.independent and table.complete):
        raise InputError(
            f"Nemenyi's test needs independent rows without gaps. Use {option('adjustment', 'holm')} here."
        )
    if margin is not None and not 0 < margin < np.inf:
        raise InputError(
            f"{option('margin')} is the largest difference that does not matter, above 0; got {margin!r}."
        )
    if control is not None:
        control = table.methods[[position(table.methods, control, "control")]].tolist()[0]
    test = paired_test(table, row_scaling)
    settings = table_settings(table) | decisions
    settings |= {"tested": table.scores.rows != "merits", "level_test": test.name, "row_scaling": row_scaling}
    settings |= {"difference": "relative" if row_scaling in RATIO_SCALINGS else "absolute"}
    settings |= {"control": control, "margin": margin, "adjustment": adjustment}
    return Level(settings, list(table.notes), test, seed_of(rng))


def position(methods: pd.Index, name: Hashable, purpose: str) -> int:
    """Where a method stands, also if its name is a number that was typed as text."""
    names = methods.tolist()
    if name in names:
        return names.index(name)
    if str(name) in (typed := list(map(str, names))):
        return typed.index(str(name))
    raise InputError(f"{option(purpose)} must be one of the methods {listing(names, 12)}; got {name!r}.")
