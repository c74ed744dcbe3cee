"""Does a term move SRD? A permutation test, and the literature's ANOVA on the fold values."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import chdtrc, chdtri

from ...kernels.factors import permuted_srd
from ..ranked import Ranked
from ..units import near_one, scaled
from .design import Design, Term, effects, freedom
from .level import effective_freedom, f_test

MOST_DRAWS, FEWEST_DRAWS = 1999, 399
_WORK = 2e7  # draws x scores
_UNLIKE = 0.005


def permutation_pvalues(ranked: Ranked, design: Design, left_out: np.ndarray, seed: int) -> dict[str, float]:
    """By term. `left_out` holds the SRDs without each row, laid out by the design.

    If a factor does nothing, dealing each row's scores among its levels changes nothing but chance, whatever the
    other factors do. An interaction must stand out whichever of its factors is dealt.
    """
    # Deals go by content, so that the order of the table does not matter.
    cells = design.cells[np.ix_(*(np.argsort(levels.astype(str)) for levels in design.levels.values()))]
    rows = np.lexsort((*ranked.ranks[cells.ravel()], ranked.reference_ranks))
    scores, ranks, reference = ranked.scores[:, rows], ranked.ranks[:, rows], ranked.reference_ranks[rows]
    # Mixtures of methods on different scales are noise. Ranks have one scale, but their ties must be broken.
    aligned = ranks + 1e-3 * scaled(scores, "standardize")
    draws = int(np.clip(_WORK / scores.size, FEWEST_DRAWS, MOST_DRAWS))
    pvalues = dict.fromkeys(design.terms, 0.0)
    for axis in range(cells.ndim):
        moved = np.moveaxis(cells, axis, -1)
        groups = moved.reshape(-1, cells.shape[axis])
        dealt = permuted_srd((aligned if _unlike(scores[groups]) else scores)[groups], reference, draws, seed)
        dealt = np.moveaxis(dealt.reshape(draws, *moved.shape), (0, -1), (-1, axis))
        for name, term in design.terms.items():
            if axis in term:
                pvalues[name] = max(pvalues[name], _pvalue(ranked.srd[cells], dealt, left_out, term))
    return pvalues


def _pvalue(srd: np.ndarray, dealt: np.ndarray, left_out: np.ndarray, term: Term) -> float:
    observed, null = (
        np.square(effects(srd[..., None], term)).sum(),
        np.square(effects(dealt, term)).sum(axis=0),
    )
    if observed < 1e-12:
        return 1.0
    # Deals treat all levels as equally alike. Where some are near twins, a large sum of squares is less rare,
    # so it counts as the one that is as rare on the full degrees of freedom.
    full, mean = freedom(dealt, term), max(null.mean(), observed / len(null))
    effective = effective_freedom(effects(left_out, term), full)
    tail = chdtrc(effective, effective * observed / mean)
    observed = min(observed, mean * chdtri(full, tail) / full)
    return (1 + np.count_nonzero(null >= observed * (1 - 1e-9))) / (len(null) + 1)


def _unlike(scores: np.ndarray) -> bool:
    """Whether the levels plainly differ in score or spread within some group. `scores` is groups x levels x rows."""
    scores, (groups, levels, n) = near_one(scores), scores.shape
    for values in (scores, np.abs(scores - scores.mean(axis=2, keepdims=True))):
        within = (values - values.mean(axis=1, keepdims=True)).reshape(-1, n)
        if f_test(within, groups * (levels - 1), 1)[1] < _UNLIKE:
            return True
    return False


def published_anova(folds: np.ndarray, design: Design) -> pd.DataFrame:
    """The fold values, laid out by the design, taken as independent replicates."""
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    # Users' names stay out of the formula, which is evaluated as code.
    places = np.indices(folds.shape).reshape(folds.ndim, -1)[:-1]
    data = pd.DataFrame({f"x{axis}": codes for axis, codes in enumerate(places)} | {"srd": folds.ravel()})
    terms = {":".join(f"C(x{axis})" for axis in term): name for name, term in design.terms.items()}
    whole = " * ".join(f"C(x{axis})" for axis in range(len(places)))
    with np.errstate(divide="ignore", invalid="ignore"):
        table: Any = anova_lm(ols(f"srd ~ {whole}", data).fit())
    table = table.loc[[*terms, "Residual"]].rename(terms).rename(columns={"F": "f", "PR(>F)": "pvalue"})
    return table.rename_axis("term")
