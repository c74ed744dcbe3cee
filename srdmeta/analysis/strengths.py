"""Bradley-Terry strengths, which order methods that have results on different rows, and their Elo scale."""

import numpy as np
from scipy.special import expit, stdtrit

ELO_CENTRE, ELO_UNIT = 1000, 400 / np.log(10)


def reachable(links: np.ndarray) -> np.ndarray:
    """Which methods a chain of links leads to from the first."""
    reached = newly = np.arange(len(links)) == 0
    while newly.any():
        newly = links[newly].any(axis=0) & ~reached
        reached = reached | newly
    return reached


def bradley_terry(wins: np.ndarray, start: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Log strengths that sum to zero, and their covariance if every game were independent.

    `wins[i, j]` counts i's wins over j, a tie as a half. Games must link all methods.
    """
    m = len(wins)
    if not (reachable(wins > 0).all() and reachable(wins.T > 0).all()):
        # Some methods never lose to the rest, so no strength would be high enough: add a drawn game a method.
        wins = wins + (wins + wins.T > 0) * 0.5 / (m - 1)
    games, total = wins + wins.T, wins.sum(axis=1)
    strengths = np.zeros(m) if start is None else start - start.mean()
    for _ in range(200):
        chances = expit(strengths[:, None] - strengths)
        weights = games * chances * chances.T
        information = np.diag(weights.sum(axis=1)) - weights + 1 / m  # the constant pins the sum
        step = np.linalg.solve(information, total - (games * chances).sum(axis=1))
        largest = np.abs(step).max()
        strengths += step / max(1, largest / 2)
        if largest < 1e-7:
            break
    return strengths, np.linalg.inv(information) - 1 / m


def elo(wins: np.ndarray, row_wins: np.ndarray, alpha: float) -> tuple[np.ndarray, np.ndarray]:
    """Ratings, and how far their 1 - alpha intervals reach to either side.

    `row_wins` is methods x rows: how many others each beats there, NaN without a result. The games of one row
    are not independent, so the interval comes from the scatter between rows (a sandwich estimate).
    """
    strengths, covariance = bradley_terry(wins)
    present = ~np.isnan(row_wins)
    expected = expit(strengths[:, None] - strengths) @ present - 0.5
    influence = covariance @ np.where(present, row_wins - expected, 0)
    rows = present.sum(axis=1)
    # A method that wins every game has no scatter, and is still uncertain.
    variance = np.maximum(np.square(influence).sum(axis=1) * rows / (rows - 1), covariance.diagonal())
    return ELO_CENTRE + ELO_UNIT * strengths, ELO_UNIT * stdtrit(rows - 1, 1 - alpha / 2) * np.sqrt(variance)
