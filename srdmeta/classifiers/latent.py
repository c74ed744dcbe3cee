"""Linear models on latent variables: PLS-DA, PCA-LDA, PLS and PCR. One fit holds all smaller counts."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import solve_triangular

from ..errors import InputError
from .base import Classifier, Regressor
from .components import ComponentModel
from .parameters import check_count, check_library, documented
from .subspace import principal_axes


class _Latent(ComponentModel):
    """The outputs are `_base` plus, for each component, its score times `y_loadings_` plus `_offsets`."""

    x_rotations_: np.ndarray
    y_loadings_: np.ndarray

    def __init__(self, n_components: int | str | None = "cv") -> None:
        self.n_components = n_components

    def _targets(self, target: np.ndarray) -> np.ndarray:
        """Rows x outputs."""
        raise NotImplementedError

    def _decompose(self, centered: np.ndarray, targets: np.ndarray, most: int) -> None:
        """Set `x_rotations_` and `y_loadings_`."""
        raise NotImplementedError

    def _decide(self, outputs: np.ndarray) -> np.ndarray:
        """Predictions from outputs, which are on the last axis."""
        raise NotImplementedError

    def _fit(self, X: np.ndarray, target: np.ndarray) -> None:
        targets = self._targets(target)
        wanted = max(10, targets.shape[1]) if self._wanted is None else self._wanted
        check_count("n_components", wanted)
        self.mean_, self._base, self._offsets = X.mean(axis=0), targets.mean(axis=0), np.zeros(1)
        centered = X - self.mean_
        if np.linalg.norm(centered) <= 1e-14 * np.sqrt(len(X)) * np.linalg.norm(self.mean_):
            raise InputError(f"All rows are equal (n_samples = {len(X)}), so there is nothing to fit.")
        self._decompose(centered, targets - self._base, min(wanted, len(X) - 1, X.shape[1]))
        self.n_components_ = self.x_rotations_.shape[1]

    def _scores(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ self.x_rotations_

    def _outputs(self, X: np.ndarray) -> np.ndarray:
        return self._scores(X) @ self.y_loadings_.T + (self._base + self._offsets.sum(axis=0))

    def _each(self, X: np.ndarray) -> np.ndarray:
        parts = self._scores(X).T[:, :, None] * self.y_loadings_.T[:, None] + self._offsets[:, None]
        parts[0] += self._base
        return self._decide(np.cumsum(parts, axis=0, out=parts))

    def _losses(self, X: np.ndarray, y: np.ndarray, new: np.ndarray, truth: np.ndarray) -> np.ndarray:
        self._fit(X, self._encode(y))
        return self._loss(self._each(new), truth)

    def scores(self, X: ArrayLike) -> np.ndarray:
        """Rows x components: the latent variables."""
        return self._scores(self._rows(X))

    def predict_each(self, X: ArrayLike) -> np.ndarray:
        """Component counts x rows: the predictions with 1, 2, ... `n_components` components."""
        each = self._each(self._rows(X))
        return each[np.minimum(np.arange(self._wanted or len(each)), len(each) - 1)]


class _Discriminant(Classifier, _Latent):
    def _targets(self, target: np.ndarray) -> np.ndarray:
        if len(self.classes_) < 2:
            raise InputError(f"{type(self).__name__} needs at least two classes; got one class.")
        return np.eye(len(self.classes_))[target]

    def _decide(self, outputs: np.ndarray) -> np.ndarray:
        return self.classes_[outputs.argmax(axis=-1)]

    def _costs(self, X: np.ndarray) -> np.ndarray:
        return -self._outputs(X)


class _Calibration(Regressor, _Latent):
    def _targets(self, target: np.ndarray) -> np.ndarray:
        return target[:, None]

    def _decide(self, outputs: np.ndarray) -> np.ndarray:
        return outputs[..., 0]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """One value for each row."""
        return self._outputs(self._rows(X))[:, 0]


class _PartialLeastSquares(_Latent):
    def _most_components(self) -> int:
        return max(20, 2 * len(getattr(self, "classes_", ())))

    def _decompose(self, centered: np.ndarray, targets: np.ndarray, most: int) -> None:
        check_library("ikpls", type(self).__name__)
        from ikpls.numpy import PLS

        # ikpls stops at an absolute tolerance. Y carries both units, since it is the smaller array.
        size = np.linalg.norm(centered) * np.abs(targets).max() or 1
        pls: Any = PLS(algorithm=1, center_X=False, center_Y=False, scale_X=False, scale_Y=False, copy=False)
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # the rank was reached
            kept = pls.fit(centered, targets / size, most).max_stable_components
        if not kept:
            raise InputError("No variable varies with the target, so PLS has nothing to fit.")
        self.x_weights_, self.x_loadings_, self.x_rotations_, self.x_scores_ = (
            matrix[:, :kept] for matrix in (pls.W, pls.P, pls.R, pls.T)
        )
        self.y_loadings_ = pls.Q[:, :kept] * size

    @property
    def vip_(self) -> np.ndarray:
        """Each variable's importance in the projection. The squares average 1."""
        explained = np.sum(self.y_loadings_**2, axis=0) * np.sum(self.x_scores_**2, axis=0)
        return np.sqrt(self.n_features_in_ * self.x_weights_**2 @ explained / explained.sum())


@documented
class PLSDA(_Discriminant, _PartialLeastSquares):
    """PLS2 regression on class indicators; the largest output wins. Variables are centred, not scaled.

    Parameters
    ----------
    $components

    Examples
    --------
    $iris
    >>> PLSDA(3).fit(X, y).predict_each(X[[60]]).tolist()
    [[0], [1], [1]]
    """

    def outputs(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: the fitted class indicators."""
        return self._outputs(self._rows(X))


@documented
class PLS(_Calibration, _PartialLeastSquares):
    """Partial least squares regression of one target. Variables are centred, not scaled.

    Parameters
    ----------
    $components

    Examples
    --------
    $diabetes
    >>> PLS(3).fit(X, y).predict_each(X[:1]).round().tolist()
    [[179.0], [206.0], [201.0]]
    """


@documented
class PCR(_Calibration):
    """Least squares on the leading principal components. Variables are centred, not scaled.

    Parameters
    ----------
    $components

    Examples
    --------
    $diabetes
    >>> round(PCR(4).fit(X, y).score(X, y), 2)
    0.5
    """

    def _most_components(self) -> int:
        return 40

    def _decompose(self, centered: np.ndarray, targets: np.ndarray, most: int) -> None:
        values, self.x_rotations_, _ = principal_axes(centered, most)
        self.y_loadings_ = targets.T @ centered @ self.x_rotations_ / (values * (len(centered) - 1))


@documented
class PCALDA(_Discriminant):
    """Linear discriminant analysis on the leading principal components, with class shares as priors.

    Parameters
    ----------
    $components

    Examples
    --------
    $iris
    >>> PCALDA(2).fit(X, y).score(X, y)
    0.96
    """

    def _most_components(self) -> int:
        return 40

    def _decompose(self, centered: np.ndarray, targets: np.ndarray, most: int) -> None:
        n, shares = len(centered), self._base
        freedom = max(1, n - len(shares))
        values, axes, _ = principal_axes(centered, min(most, freedom))
        axes = axes / np.sqrt(values)
        scores = centered @ axes
        means = targets.T @ scores / (n * shares[:, None])
        within = scores - targets @ means
        # A triangular whitening leaves the first scores as a smaller model would have them.
        # The ridge serves a component with no spread within the classes.
        root = np.linalg.cholesky(within.T @ within / freedom + 1e-10 * np.eye(len(values)))
        whitening = solve_triangular(root, np.eye(len(values)), lower=True).T
        self.x_rotations_, self.y_loadings_ = axes @ whitening, means @ whitening
        self._base, self._offsets = np.log(shares), -(self.y_loadings_.T**2) / 2
