"""What each study found, beside what the pooled strengths expect of it."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from .network import Network
from .studies import Study


class Findings(NamedTuple):
    """One entry for each study that compares the method."""

    studies: list[Hashable]
    rows: np.ndarray
    chance: np.ndarray
    expected: np.ndarray  # against that study's rivals
    variance: np.ndarray  # NaN where the rows are not independent


def findings(
    studies: Mapping[Hashable, Study], network: Network, method: int, rivals: np.ndarray
) -> Findings:
    """A method's share of wins against those of the `rivals`, a mask over all methods, that each study has."""
    names, found = [], []
    for name, study in studies.items():
        if method not in study.places:
            continue
        own = study.places[method]
        games = (study.wins[own] + study.wins[:, own]) * rivals[study.members]
        if not (met := games > 0).any():
            continue
        shares, k = study.shares(own, met), met.sum()
        # Two more rows that scatter as a random rank does, since a method that always wins shows no scatter.
        scatter = (len(shares) * shares.var() + (k + 2) / (6 * k)) / (len(shares) + 1)
        expected = np.average(network.chance(method, study.members[met]), weights=games[met])
        variance = scatter / len(shares) if study.independent_rows > 1 else np.nan
        names.append(name)
        found.append((len(shares), study.wins[own, met].sum() / games.sum(), expected, variance))
    rows, *rest = np.reshape(found, (-1, 4)).T
    return Findings(names, rows.astype(int), *rest)


def heterogeneity(found: Findings) -> tuple[float, float, float]:
    """Cochran's Q, its degrees of freedom, and DerSimonian and Laird's variance between studies."""
    usable = np.isfinite(found.variance)
    if usable.sum() < 2:
        return np.nan, np.nan, np.nan
    from statsmodels.stats.meta_analysis import combine_effects

    with np.errstate(all="ignore"):  # it leaves a negative variance as it is, and takes its root
        fit = combine_effects((found.chance - found.expected)[usable], found.variance[usable], method_re="dl")
    return fit.q, fit.df, max(fit.tau2, 0)


def i_squared(q: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The share of the scatter between studies that their rows' own scatter does not explain."""
    with np.errstate(invalid="ignore"):
        return 1 - freedom / np.maximum(q, freedom)
