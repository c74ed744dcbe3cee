"""The Parzen classifier, which is also Specht's probabilistic neural network (PNN)."""

import numpy as np
from numpy.typing import ArrayLike

from .base import Classifier
from .metric import blocks, class_starts, squared_distances
from .parameters import check_range, documented

# Kernel widths to try, over the typical distance from a row to its nearest neighbour. Each halves sigma^2.
WIDTHS = 2.0 ** np.arange(2, -3.5, -0.5)
MOST_LEFT_OUT = 500


@documented
class Parzen(Classifier):
    """The class with the largest sum of Gaussian kernels over its rows.

    Parameters
    ----------
    sigma : float, optional
        The kernels' width. By default `sigma_` is that with the best leave-one-out Brier score.

    Examples
    --------
    $iris
    >>> Parzen().fit(X, y).predict(X[[0, 149]]).tolist()
    [0, 2]
    """

    def __init__(self, sigma: float | None = None) -> None:
        self.sigma = sigma

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        order = np.argsort(codes, kind="stable")
        self._X, self._starts = X[order], class_starts(codes[order])
        self.sigma_ = self._best_width(self._X, codes[order]) if self.sigma is None else self.sigma
        check_range("sigma", self.sigma_, 0, np.inf)

    def _best_width(self, X: np.ndarray, codes: np.ndarray) -> float:
        rows = np.linspace(0, len(X) - 1, min(len(X), MOST_LEFT_OUT)).astype(int)
        squares = squared_distances(X[rows], X)
        # A row leaves with its copies, as in a bootstrap sample: they would favour the narrowest kernel.
        squares[squares <= 1e-12 * np.median(squares)] = np.inf
        squares[np.arange(len(rows)), rows] = np.inf
        nearest = squares.min(axis=1)
        if np.isinf(nearest).any():  # all rows are equal, so any width will do
            return 1.0
        widths = WIDTHS * np.sqrt(np.median(nearest))
        truth = np.eye(len(self.classes_))[codes[rows]]
        kernels, losses = self._kernels(squares, widths[0]), []
        for _ in widths:
            losses.append(np.sum((self._shares(kernels) - truth) ** 2))
            np.maximum(kernels, 1e-150, out=kernels)
            kernels *= kernels  # those of the next width
        return float(widths[np.round(losses, 9).argmin()])

    def _kernels(self, squares: np.ndarray, width: float) -> np.ndarray:
        """Relative to the largest of each row, so that no row's kernels all vanish."""
        squares -= squares.min(axis=1, keepdims=True)
        squares *= -0.5 / width**2
        return np.exp(np.maximum(squares, -700, out=squares), out=squares)  # underflow is slow

    def _shares(self, kernels: np.ndarray) -> np.ndarray:
        sums = np.add.reduceat(kernels, self._starts, axis=1)
        return sums / sums.sum(axis=1, keepdims=True)

    def _costs(self, X: np.ndarray) -> np.ndarray:
        parts = (squared_distances(X[block], self._X) for block in blocks(len(X), len(self._X)))
        return -np.vstack([self._shares(self._kernels(part, self.sigma_)) for part in parts])

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: the posterior probabilities, with the classes' shares as priors."""
        return -self._costs(self._rows(X))
