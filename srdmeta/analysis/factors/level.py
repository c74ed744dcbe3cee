"""Does a term move the scores? An ANOVA for repeated measures, with the rows as its subjects."""

import numpy as np
from scipy.special import fdtrc

from ..best import Standing, standing
from ..results import t_test


def effective_freedom(effects: np.ndarray, freedom: int) -> float:
    """The degrees of freedom, which are fewer where some levels are more alike than others.

    With few rows Greenhouse and Geisser's estimate is too low and Huynh and Feldt's too high, so this is their mean.
    """
    n = effects.shape[1]
    centred = effects - effects.mean(axis=1, keepdims=True)
    scatter = centred @ centred.T if len(centred) < n else centred.T @ centred
    if not scatter.any():
        return freedom
    scatter /= scatter.trace()
    greenhouse = 1 / np.square(scatter).sum()
    huynh = np.clip((n * greenhouse - 2) / max(n - 1 - greenhouse, 1e-9), 1, freedom)
    return float(greenhouse + huynh) / 2


def f_test(effects: np.ndarray, freedom: int, size: float, overlap: float = 1.0) -> tuple[float, float]:
    """F and its p-value. `size` is that of the scores, and `overlap` how many times dependence widens a variance."""
    n, means = effects.shape[1], effects.mean(axis=1, keepdims=True)
    if np.abs(means).max() <= 1e-12 * size:
        return 0.0, 1.0 if overlap == overlap else np.nan
    with np.errstate(divide="ignore"):
        f = n * (n - 1) * np.square(means).sum() / np.square(effects - means).sum()
    effective = effective_freedom(effects, freedom)
    return float(f), float(np.maximum(fdtrc(effective, effective * (n - 1), f / overlap), 1e-300))


def best_level(merits: np.ndarray, overlap: float, alpha: float) -> Standing:
    """The rule for the best method, on paired t tests between levels. `merits` is levels x rows."""
    k, n = merits.shape
    means, covariance = merits.mean(axis=1), np.cov(merits - merits.mean(axis=0))
    leads = (means[:, None] - means).ravel()
    variance = np.abs(covariance.diagonal()[:, None] + covariance.diagonal() - 2 * covariance).ravel()
    pvalues = t_test(leads, np.sqrt(overlap * variance / n), n - 1)[1]
    beats = np.where(leads > 1e-12 * np.abs(merits).max(), pvalues, 1).reshape(k, k)
    return standing(beats, means, np.arange(k), alpha)
