"""`factor_effects`, and what it returns."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ...errors import InputError
from ...kernels.folds import leave_one_out_srd
from ...kernels.srd import max_srd
from ...text import listing, option
from ..cross_validation import validate
from ..docstrings import documented
from ..folds import Folds, make_folds
from ..options import TableOptions, row_scaling_of, scaled_rows, try_to_rank
from ..paired import overlap_factor
from ..ranked import Ranked
from ..results import SEED, Result, decision_settings, seed_of
from ..table import Table
from ..units import near_one
from . import verdict
from .design import Design, Term, design_of, effects, freedom, margin, share
from .level import best_level, f_test
from .pattern import permutation_pvalues, published_anova


@dataclass(frozen=True, repr=False, eq=False)
class FactorEffects(Result):
    """The result of `factor_effects`.

    Attributes
    ----------
    verdict, sentences
        The answer in words; and its parts, "level" and "pattern".
    tests
        By term (a factor, or "a:b" for an interaction): `df`, `f_level`, `pvalue_level`, `share_level`,
        `pvalue_srd` and `share_srd`. A share is that of the variation between the methods, from 0 to 1.
    levels
        By factor and level: the `mean` score with `low` and `high`, and `srd_percent` with `srd_low` and
        `srd_high`. The intervals leave out what all methods share in a row, so they serve to compare levels.
    contenders
        By factor, the levels that may score best; one alone is the best. Empty unless the reference means "best".
    anova
        With `published`, the ANOVA on the fold values of SRD; otherwise None.
    """

    tests: pd.DataFrame
    contenders: dict[str, list[Hashable]]
    anova: pd.DataFrame | None
    _design: Design
    _means: dict[
        str, tuple[np.ndarray, np.ndarray]
    ]  # by method, and deviations whose squares sum to a variance

    @property
    def factors(self) -> list[str]:
        return list(self._design.levels)

    @property
    def interactions(self) -> dict[str, tuple[str, str]]:
        """The two factors of each such term, the one with more levels first."""
        pairs = {name: term for name, term in self._design.terms.items() if len(term) == 2}
        sizes, names = self._design.cells.shape, self.factors
        return {
            name: (names[a], names[b]) if sizes[a] >= sizes[b] else (names[b], names[a])
            for name, (a, b) in pairs.items()
        }

    @property
    def sentences(self) -> dict[str, str]:
        return verdict.sentences(self)

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences.values())

    @property
    def levels(self) -> pd.DataFrame:
        return pd.concat({name: self.means(name) for name in self.factors}, names=["factor", "level"])

    def means(self, *factors: str) -> pd.DataFrame:
        """The columns of `levels` for each combination of these factors' levels, averaged over the others."""
        if not factors or not set(factors) <= set(self.factors) or len(set(factors)) < len(factors):
            raise InputError(
                f"Name one or more of the factors {listing(self.factors)}; got {listing(factors)}."
            )
        term: Term = tuple(map(self.factors.index, factors))
        critical = stdtrit(self.settings["rows"] - 1, 1 - self.settings["alpha"] / 2)
        order = np.argsort(np.argsort(term))
        columns: dict[str, np.ndarray] = {}
        for name, prefix in (("mean", ""), ("srd_percent", "srd_")):
            centre, deviations = self._means[name]
            centre = margin(centre[..., None], term)[..., 0].transpose(order).ravel()
            reach = critical * np.hypot.reduce(margin(deviations, term), axis=-1).transpose(order).ravel()
            columns |= {name: centre, f"{prefix}low": centre - reach, f"{prefix}high": centre + reach}
        index = pd.MultiIndex.from_product([self._design.levels[name] for name in factors], names=factors)
        frame = pd.DataFrame(columns, index if len(factors) > 1 else index.get_level_values(0))
        return frame.assign(srd_low=frame["srd_low"].clip(0), srd_high=frame["srd_high"].clip(upper=100))

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return self.verdict, self.tests


@documented
def factor_effects(
    table: Any,
    *,
    alpha: float = 0.05,
    published: bool = False,
    folds: Folds = None,
    shuffle: bool | None = None,
    repeats: int | None = None,
    rng: Any = SEED,
    **options: Unpack[TableOptions],
) -> FactorEffects:
    """Where methods are combinations of factors: which factor matters, and which of its levels to use?

    Parameters
    ----------
    table : DataFrame or Scores
        Its columns are a named MultiIndex that holds every combination of the factors once.
    $alpha
    published : bool, default False
        Test SRD as the literature does, by an ANOVA on its fold values. That finds effects that are not there.
    $folds
    $rng
    $reference
    $reading

    Returns
    -------
    FactorEffects

    Notes
    -----
    The scores are tested by an ANOVA for repeated measures that is corrected for unequal variances, and SRD by
    permuting a factor's levels within each row. Splits allow only the first test, and figures of merit neither.

    References
    ----------
    Huynh and Feldt, J. Educ. Stat. 1 (1976) 69.

    Examples
    --------
    >>> columns = pd.MultiIndex.from_product([["raw", "SNV"], ["LDA", "SVM"]], names=["scaling", "model"])
    >>> scores = np.random.default_rng(0).normal([0.7, 0.8, 0.7, 0.8], 0.02, (12, 4))
    >>> factor_effects(pd.DataFrame(scores, columns=columns)).contenders["model"]
    ['SVM']
    """
    decisions, seed = decision_settings(alpha, published), seed_of(rng)
    if not published and (folds is not None or shuffle or repeats):
        raise InputError(f"Of the tests on factors, only that of {option('published', True)} uses folds.")
    ranked = try_to_rank(table, published=published, **options)
    if not ranked.table.complete:  # every term involves every method
        whole: Any = options | {"missing": "drop-rows"}
        ranked = try_to_rank(ranked.table.scores, published=published, **whole)
    checked, means_best = ranked.table, ranked.settings["means_best"]
    design = design_of(checked.scores.factors, checked.methods)
    checked, row_scaling = row_scaling_of(checked, options.get("row_scaling"), means_best)
    scores, sign, unit = _scores(checked, row_scaling)
    scores, terms, overlap = scores[design.cells], design.terms, _overlap(checked)
    n, merits = scores.shape[-1], sign * near_one(scores)

    tests = pd.DataFrame(
        {"df": [freedom(scores, term) for term in terms.values()]}, pd.Index(terms, name="term")
    )
    found = [f_test(effects(merits, term), freedom(scores, term), 1, overlap) for term in terms.values()]
    tests["f_level"], tests["pvalue_level"] = np.transpose(found)
    tests["share_level"] = [share(merits.mean(axis=-1), term) for term in terms.values()]
    contenders = {}
    for axis, (name, levels) in enumerate(design.levels.items() if means_best else ()):
        found_best = best_level(margin(merits, (axis,)), overlap, alpha)
        contenders[name] = levels[found_best.order[found_best.contenders[found_best.order]]].tolist()

    srd, left_out = np.full(design.cells.shape, np.nan), np.full(scores.shape, np.nan)
    anova, pvalues = None, {}
    if isinstance(ranked, Ranked):
        srd = ranked.srd_percent[design.cells]
        if checked.independent:
            left_out = (
                100 * leave_one_out_srd(ranked.ranks, ranked.reference_ranks)[design.cells] / max_srd(n - 1)
            )
        if published:
            values = validate(ranked, *make_folds(n, folds, shuffle, repeats, rng)).folds.to_numpy()
            anova = published_anova(values.T[design.cells], design)
            pvalues = anova["pvalue"].to_dict()
        elif checked.independent:
            pvalues = permutation_pvalues(ranked, design, left_out, seed)
    tests["pvalue_srd"] = pd.Series(pvalues, dtype=float)
    tests["share_srd"] = [share(srd, term) for term in terms.values()]

    means = {
        "mean": (scores.mean(axis=-1), _deviations(scores) * np.sqrt(overlap / (n * (n - 1)))),
        "srd_percent": (srd, _deviations(left_out) * np.sqrt((n - 1) / n)),
    }
    settings = ranked.settings | decisions | {"score_unit": unit, "lower_mean_is_better": sign < 0}
    settings["no_srd"] = None if isinstance(ranked, Ranked) else ranked.reason
    return FactorEffects(settings, [*checked.notes, *design.notes], tests, contenders, anova, design, means)


def _scores(table: Table, row_scaling: str) -> tuple[np.ndarray, int, str]:
    """Scores that can be averaged over the rows; 1 or -1 as higher or lower ones are better; and their name."""
    values, name = scaled_rows(table, row_scaling)[0], "score" if row_scaling == "none" else "scaled score"
    if row_scaling == "unit-length":  # so that a typical score of its row is 1
        values, name = values * np.sqrt(len(values)), "relative score"
    if table.lower.all() or not table.lower.any():
        return values, -1 if table.lower.all() else 1, name
    return (values - values.mean(axis=0)) * np.where(table.lower, -1, 1), 1, f"lead in {name}"


def _overlap(table: Table) -> float:
    """How many times the rows' dependence widens the variance of a mean. NaN where they allow no test."""
    if table.scores.rows != "splits":
        return 1.0 if table.independent else np.nan
    if table.scores.test_size is None:
        raise InputError(
            f"A test on splits needs the share that each tests on, as in {option('test_size', 0.2)}."
        )
    return float(len(table.rows) * overlap_factor(len(table.rows), table.scores.test_size))


def _deviations(values: np.ndarray) -> np.ndarray:
    """What is left of each value beside its method's mean and its row's."""
    values = values - values.mean(axis=-1, keepdims=True)
    return values - values.mean(axis=tuple(range(values.ndim - 1)))
