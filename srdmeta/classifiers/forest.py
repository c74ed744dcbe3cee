"""Breiman's random forests from scikit-learn's trees, without the set-up that its forests repeat for each."""

from copy import copy
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils import check_random_state

from ..errors import InputError
from .base import Classifier, Model, Regressor
from .parameters import check_count, documented


class _Forest(Model):
    def __init__(
        self, n_estimators: int = 500, *, max_features: int | None = None, random_state: Any = 0
    ) -> None:
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.random_state = random_state

    def _grow(self, X: np.ndarray, targets: np.ndarray, usual_features: int, least_to_split: int) -> None:
        n, p = X.shape
        tried = max(1, usual_features) if self.max_features is None else self.max_features
        check_count("n_estimators", self.n_estimators)
        check_count("max_features", tried)
        if tried > p:
            raise InputError(f"max_features is {tried}, but the data has only {p} variables.")
        # The trees work in single precision with an absolute tolerance, so the units must go.
        self._center = np.sort(X, axis=0)[n // 2]
        spread = np.abs(X - self._center)
        typical = np.sort(spread, axis=0)[n // 2]
        self._scale = np.where(typical > 0, typical, spread.max(axis=0))
        self._scale[self._scale == 0] = 1
        columns, random = np.asfortranarray(self._single(X)), check_random_state(self.random_state)
        tree = DecisionTreeRegressor(
            max_features=tried, min_samples_split=least_to_split, random_state=random
        )
        draws = (np.bincount(random.randint(n, size=n), minlength=n) for _ in range(self.n_estimators))
        with config_context(skip_parameter_validation=True, assume_finite=True):
            self.trees_ = [copy(tree).fit(columns, targets, draw, check_input=False) for draw in draws]

    def _single(self, X: np.ndarray) -> np.ndarray:
        return np.clip((X - self._center) / self._scale, -1e30, 1e30).astype(np.float32)

    def _average(self, X: np.ndarray) -> np.ndarray:
        rows = self._single(X)
        total: Any = sum(each.tree_.value[each.tree_.apply(rows), :, 0] for each in self.trees_)
        return total / len(self.trees_)


@documented
class RandomForest(Classifier, _Forest):
    """Unpruned Gini trees on bootstrap samples.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    max_features : int, optional
        Variables tried at each split. By default the square root of their number, rounded down.
    $random_state

    Examples
    --------
    $iris
    >>> RandomForest(20).fit(X, y).predict_proba(X[:1]).tolist()
    [[1.0, 0.0, 0.0]]
    """

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        # Gini impurity is the variance of the class indicators, and a regression tree starts twice as fast.
        self._grow(X, np.eye(len(self.classes_))[codes], int(np.sqrt(X.shape[1])), 2)

    def _costs(self, X: np.ndarray) -> np.ndarray:
        return -self._average(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: each class's share of the votes."""
        return self._average(self._rows(X))


@documented
class RegressionForest(Regressor, _Forest):
    """Regression trees on bootstrap samples. A node of up to 5 distinct rows is not split.

    Parameters
    ----------
    n_estimators, max_features, random_state
        As for `RandomForest`, but by default a third of the variables are tried at each split.

    Examples
    --------
    $diabetes
    >>> RegressionForest(20).fit(X, y).score(X, y) > 0.8
    True
    """

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        self._mean, self._spread = y.mean(), y.std() or 1
        # In single precision, the same target in another unit has the same values, and so breaks ties alike.
        self._grow(X, ((y - self._mean) / self._spread).astype(np.float32), X.shape[1] // 3, 6)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """One value for each row."""
        return self._average(self._rows(X))[:, 0] * self._spread + self._mean
