"""What each study found, beside what the pooled strengths expect of it."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..omnibus import row_wins
from .network import Network
from .studies import Study

_COLUMNS = ["study", "method", "rows", "chance", "expected", "variance"]


def findings(studies: Iterable[Study], network: Network, among: np.ndarray) -> pd.DataFrame:
    """A line for each study and method, by position, with its share of wins over the others `among`, a mask.

    `expected` allows for the rivals that it meets there. The `variance` is NaN unless rows are independent.
    """
    parts = [np.empty((0, len(_COLUMNS)))]
    for at, study in enumerate(studies):
        own = np.flatnonzero(among[study.members])
        wins, members = study.wins[np.ix_(own, own)], study.members[own]
        games = wins + wins.T
        if not games.any():
            continue
        ranks = row_wins(study.ranks[own])
        with np.errstate(divide="ignore", invalid="ignore"):
            shares = ranks / (np.count_nonzero(ranks == ranks, axis=0) - 1)
            rows, rivals = np.count_nonzero(shares == shares, axis=1), np.count_nonzero(games, axis=1)
            squares = np.nansum(np.square(shares - (np.nansum(shares, axis=1) / rows)[:, None]), axis=1)
            # Two more rows that scatter as a random rank does, since a method that always wins shows no scatter.
            variance = (squares + (rivals + 2) / (6 * rivals)) / ((rows + 1) * rows)
            expected = np.nansum(games * network.chance(members[:, None], members), axis=1)
            chances = [wins.sum(axis=1), expected] / games.sum(axis=1)
        variance = variance if study.independent_rows > 1 else np.nan
        parts.append(np.column_stack(np.broadcast_arrays(at, members, rows, *chances, variance))[rivals > 0])
    return pd.DataFrame(np.vstack(parts), columns=_COLUMNS).astype(dict.fromkeys(_COLUMNS[:3], int))


def heterogeneity(studies: Iterable[Study], network: Network) -> np.ndarray:
    """By method: Cochran's Q, its degrees of freedom, and DerSimonian and Laird's variance between studies."""
    # A rival that only one study holds is fitted to that study, and would hide its disagreement.
    found = findings(studies, network, network.votes.present.sum(axis=0) > 1).dropna()
    surprise, variance = (found["chance"] - found["expected"]).to_numpy(), found["variance"].to_numpy()
    result = np.full((3, len(network.part)), np.nan)
    for method, lines in found.groupby("method").indices.items():
        if len(lines) > 1:
            from statsmodels.stats.meta_analysis import combine_effects

            with np.errstate(all="ignore"):  # it leaves a negative variance as it is, and takes its root
                fit = combine_effects(surprise[lines], variance[lines], method_re="dl")
            result[:, method] = fit.q, fit.df, max(fit.tau2, 0)
    return result


def i_squared(q: np.ndarray, freedom: np.ndarray) -> np.ndarray:
    """The share of the scatter between studies that their rows' own scatter does not explain."""
    with np.errstate(invalid="ignore"):
        return 1 - freedom / np.maximum(q, freedom)
