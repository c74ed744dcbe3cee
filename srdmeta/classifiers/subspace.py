"""The PCA model of a set of rows, and the score and orthogonal distances to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigh
from scipy.special import chdtri, ndtri

from ..errors import InputError
from ..text import count

CUTOFF_LEVEL = 0.975
# A variance below this share of the largest is rounding noise.
NOISE = 1e-13

Estimate = Callable[[np.ndarray], tuple[Any, Any]]  # a location and a scale, along the last axis


def mean_and_sd(values: np.ndarray) -> tuple[Any, Any]:
    return values.mean(axis=-1), values.std(axis=-1, ddof=1)


@dataclass(frozen=True)
class Subspace:
    """A PCA model with the distances of its training rows, as `robpca` returns it.

    Attributes
    ----------
    center, loadings, eigenvalues : ndarray
        The model. `loadings` is variables x components.
    score_distances, orthogonal_distances : ndarray
        One of each for each training row.
    score_cutoff, orthogonal_cutoff : float
        Their 97.5% cut-offs. The second is 0 if the model leaves no residual.
    """

    center: np.ndarray
    loadings: np.ndarray
    eigenvalues: np.ndarray
    score_distances: np.ndarray
    orthogonal_distances: np.ndarray
    score_cutoff: float
    orthogonal_cutoff: float
    estimate: Estimate = field(default=mean_and_sd, repr=False)

    @property
    def n_components(self) -> int:
        return len(self.eigenvalues)

    @property
    def regular(self) -> np.ndarray:
        """Whether each training row is within both cut-offs."""
        return (self.score_distances <= self.score_cutoff) & (
            self.orthogonal_distances <= self.orthogonal_cutoff
        )

    def transform(self, X: ArrayLike) -> np.ndarray:
        """The scores of any rows."""
        return (np.asarray(X, dtype=float) - self.center) @ self.loadings

    def distances(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The score distances and the orthogonal distances of any rows."""
        return project(np.asarray(X, dtype=float) - self.center, self.loadings, self.eigenvalues)

    def distances_each(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`distances` with the first 1, 2, ... components, each as counts x rows."""
        squares = self.transform(X).T ** 2
        away = np.vstack([self.distances(X)[1] ** 2, squares[:0:-1]]).cumsum(axis=0)[::-1]
        return np.sqrt(np.cumsum(squares / self.eigenvalues[:, None], axis=0)), np.sqrt(away)


def project(centered: np.ndarray, loadings: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Score distances and orthogonal distances."""
    scores = centered @ loadings
    within = np.sqrt(scores**2 @ (1 / values))
    if len(values) == centered.shape[1]:
        return within, np.zeros(len(centered))
    residuals = scores @ loadings.T
    residuals -= centered
    return within, np.sqrt(np.einsum("ij,ij->i", residuals, residuals))


def principal_axes(centered: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray, float]:
    """Up to `most` leading eigenvalues and axes of the covariance, without null ones, and its trace."""
    n, p = centered.shape
    product = centered.T @ centered if p <= n else centered @ centered.T
    size = len(product)
    if size > 32 and most < size // 4:
        values, vectors = eigh(product, subset_by_index=(size - most, size - 1), check_finite=False)
    else:
        values, vectors = np.linalg.eigh(product)
    kept = min(most, n - 1, np.count_nonzero(values > NOISE * values[-1]))
    values, vectors = values[::-1][:kept], vectors[:, ::-1][:, :kept]
    axes = np.ascontiguousarray(vectors) if p <= n else centered.T @ (vectors / np.sqrt(values))
    return values / (n - 1), axes, product.trace() / (n - 1)


def leading_axes(
    centered: np.ndarray, wanted: int | None, most: int, share: float, *, residual: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The `wanted` components, or else the fewest, up to `most`, that hold `share` of the variance.

    Rows that span fewer dimensions than there are variables keep one out of the model: without it,
    the orthogonal distance of a new row would have no scale. `residual` keeps one out in any case.
    """
    limit = most if wanted is None else wanted
    values, axes, total = principal_axes(centered, limit + 1)
    if residual or 1 < len(values) < centered.shape[1]:
        limit = min(limit, len(values) - 1)
    if wanted is None:
        limit = min(limit, int(np.searchsorted(values.cumsum(), share * total * (1 - 1e-12))) + 1)
    return values[:limit], axes[:, :limit]


def score_cutoff(components: Any) -> Any:
    return np.sqrt(chdtri(components, 1 - CUTOFF_LEVEL))


def orthogonal_cutoff(distances: np.ndarray, variance: Any, estimate: Estimate) -> Any:
    """The cut-off of the distances along the last axis. Their 2/3 power is about normal."""
    location, scale = estimate(distances ** (2 / 3))
    cutoff = (location + scale * ndtri(CUTOFF_LEVEL)) ** 1.5
    # Rows that lie exactly in the subspace must not be told apart by their rounding errors.
    return np.maximum(cutoff * (1 + 1e-12), np.sqrt(NOISE * variance))


def describe(
    X: np.ndarray, center: np.ndarray, values: np.ndarray, axes: np.ndarray, estimate: Estimate = mean_and_sd
) -> Subspace:
    """Complete a model with the distances of its rows and their cut-offs."""
    within, away = project(X - center, axes, values)
    cutoff = 0.0 if len(values) == X.shape[1] else float(orthogonal_cutoff(away, values.sum(), estimate))
    return Subspace(center, axes, values, within, away, float(score_cutoff(len(values))), cutoff, estimate)


def whitener(centered: np.ndarray) -> np.ndarray:
    """W such that |xW|^2 = x'(X'X)^-1 x. It has one column for each dimension that the rows span."""
    # A constant variable is left with rounding errors when centred, and those must not be scaled up.
    lengths = np.where((centered == centered[0]).all(axis=0), np.inf, np.linalg.norm(centered, axis=0))
    values, axes, _ = principal_axes(centered / lengths, centered.shape[1])
    return axes / np.sqrt(values * (len(centered) - 1)) / lengths[:, None]


def class_whitener(centered: np.ndarray, label: object) -> np.ndarray:
    """`whitener` for a class whose covariance must have an inverse."""
    n, p = centered.shape
    if n <= p:
        reason = f"it has {count(n, 'sample')} for {count(p, 'variable')}"
    elif (matrix := whitener(centered)).shape[1] == p:
        return matrix
    else:
        reason = "within it, a variable is constant or follows from others, or too few rows differ"
    raise InputError(f"The covariance of class {label} is singular: {reason}.")
