"""Ranks within rows, with the tests on them in Demšar (2006): Friedman, Iman-Davenport and Nemenyi."""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc, fdtrc, ndtr

from ..kernels.ranks import doubled_ranks


class Test(NamedTuple):
    statistic: float
    pvalue: float


def row_wins(merits: np.ndarray) -> np.ndarray:
    """Methods x rows: how many others each method beats in the row, a tie as a half. NaN without a result."""
    absent = np.isnan(merits)
    if not absent.any():
        return doubled_ranks(merits.T).T / 2 - 1
    # Gaps go to the top, where they move no other rank.
    return np.where(absent, np.nan, doubled_ranks(np.where(absent, np.finfo(float).max, merits).T).T / 2 - 1)


def mean_ranks(wins: np.ndarray) -> np.ndarray:
    """1 is best. A rank among fewer methods counts as the rank to be expected from it among all."""
    m, present = len(wins), (wins == wins).sum(axis=0)
    return np.nanmean((present - wins) * ((m + 1) / (present + 1)), axis=1)


def friedman(wins: np.ndarray) -> tuple[Test, Test, Test]:
    """Friedman's test with and without the correction for ties, and Iman and Davenport's F from the latter.

    With gaps it is Skillings and Mack's test, which is Friedman's where there are none.
    """
    m, n = wins.shape
    present = wins == wins
    sizes = present.sum(axis=0)
    centred = np.where(present, wins - (sizes - 1) / 2, 0)
    squares = np.square(centred).sum(axis=0)
    if present.all():
        between = np.square(centred.sum(axis=1)).sum()
        corrected, plain = (m - 1) * between / max(squares.sum(), 0.25), 12 * between / (n * m * (m + 1))
    else:
        sums = centred @ np.sqrt(12 / (sizes + 1))
        meetings = [
            (present * share) @ present.T for share in (12 * squares / np.maximum(sizes**3 - sizes, 1), 1.0)
        ]
        corrected, plain = (
            sums @ np.linalg.pinv(np.diag(met.sum(axis=1)) - met, hermitian=True) @ sums for met in meetings
        )
    with np.errstate(divide="ignore"):
        f = (n - 1) * plain / np.maximum(n * (m - 1) - plain, 0) if present.all() else np.nan
    return (
        Test(float(corrected), float(chdtrc(m - 1, corrected))),
        Test(float(plain), float(chdtrc(m - 1, plain))),
        Test(float(f), float(fdtrc(m - 1, (m - 1) * (n - 1), f))),
    )


def rank_error(m: int, n: int) -> float:
    """The standard error of a difference of two mean ranks."""
    return (m * (m + 1) / (6 * n)) ** 0.5


def nemenyi(z: np.ndarray, m: int) -> np.ndarray:
    """The chance that some two of m equal methods differ by so many standard errors.

    It is the tail of the range of m normal values. That of scipy.stats takes milliseconds a value.
    """
    values, places = np.unique(np.abs(z).round(9), return_inverse=True)
    top, step = np.linspace(-9, 15, 481, retstep=True)
    density = m * step * np.exp(-(top**2) / 2) / np.sqrt(2 * np.pi) * ndtr(top) ** (m - 1)
    with np.errstate(divide="ignore"):
        tails = [-np.expm1((m - 1) * np.log1p(-ndtr(top - 2**0.5 * q) / ndtr(top))) @ density for q in values]
    return np.minimum(tails, 1)[places]


@cache
def critical_z(m: int, alpha: float) -> float:
    """Where `nemenyi` reaches alpha."""
    low, high = 0.0, 12.0
    for _ in range(32):
        middle = (low + high) / 2
        low, high = (middle, high) if nemenyi(np.array([middle]), m)[0] > alpha else (low, middle)
    return low
