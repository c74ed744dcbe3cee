"""A lean grid search on the training rows."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import clone, is_regressor
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from ..errors import InputError, check_choice
from .base import Model
from .components import ComponentModel
from .folds import METHODS, inner_splits
from .parameters import documented
from .pipeline import fit_with_groups, last_step, passed_on, steps_of

Settings = Mapping[str, Sequence[Any]]
Grid = Settings | Callable[[int], Settings]


@documented
class Tuned(Model):
    """Choose the settings with the least loss on inner splits, then fit them on all the rows.

    The loss is the number of errors, or for a regressor the squared error.

    Parameters
    ----------
    estimator : estimator
        A classifier or a regressor, or a pipeline that ends in one.
    grid : mapping or callable
        Values by parameter of the last step, or a function from the number of variables to such a
        mapping. A tie goes to the earlier values.
    method : {"cv", "bootstrap"}
        5 stratified folds, or 10 resamples that are tested out of bag.
    trial : mapping, optional
        Settings for the search alone, such as a smaller forest.
    $random_state

    Examples
    --------
    $iris
    >>> from sklearn.svm import SVC
    >>> Tuned(SVC(), {"gamma": [1000, 0.1]}).fit(X, y).best_params_
    {'gamma': 0.1}
    """

    def __init__(
        self,
        estimator: Any,
        grid: Grid,
        *,
        method: str = "cv",
        trial: Mapping[str, Any] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.estimator = estimator
        self.grid = grid
        self.method = method
        self.trial = trial
        self.random_state = random_state

    def __sklearn_tags__(self) -> Any:
        tags, inner = super().__sklearn_tags__(), get_tags(last_step(self.estimator))
        tags.estimator_type, tags.target_tags.required = inner.estimator_type, True
        tags.classifier_tags, tags.regressor_tags = inner.classifier_tags, inner.regressor_tags
        return tags

    @property
    def _regression(self) -> bool:  # type: ignore[override]
        return is_regressor(last_step(self.estimator))

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Rows with the same value of `groups`, and equal rows, stay on one side of each inner split."""
        check_choice("method", self.method, METHODS)
        rows, target = self._training(X, y)
        codes, y = (None, target) if self._regression else (target, self.classes_[target])
        grid = self.grid(rows.shape[1]) if callable(self.grid) else self.grid
        candidates = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
        if not candidates:
            raise InputError(f"Each parameter of the grid needs at least one value; got {grid!r}.")
        self.best_params_ = candidates[0]
        if len(candidates) > 1:
            splits = inner_splits(rows, codes, groups, self.method, self.random_state)
            if not splits:
                raise InputError("Cannot tune: with 1 sample or group in a class, none is left to test on.")
            self.best_params_ = self._search(candidates, [self._prepare(rows, y, *each) for each in splits])
        self.best_estimator_ = clone(self.estimator)
        last_step(self.best_estimator_).set_params(**self.best_params_)
        fit_with_groups(self.best_estimator_, X, y, groups)
        return self

    def _prepare(self, X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> tuple[Any, ...]:
        """Preprocess one split, once for all candidates."""
        fitting, testing = X[train], X[test]
        for step in map(clone, steps_of(self.estimator)[:-1]):
            fitting, testing = step.fit_transform(fitting, y[train]), step.transform(testing)
        return fitting, y[train], testing, y[test]

    def _search(self, candidates: list[dict[str, Any]], splits: list[tuple[Any, ...]]) -> dict[str, Any]:
        model = clone(last_step(self.estimator)).set_params(**(self.trial or {}))
        counts: Any = [each.get("n_components") if len(each) == 1 else None for each in candidates]
        if isinstance(model, ComponentModel) and all(isinstance(k, int) and k > 0 for k in counts):
            return {"n_components": model._choose(counts, splits)}
        best, least, failure = None, np.inf, None
        for candidate in candidates:
            model.set_params(**candidate)
            loss = 0.0
            try:
                for number, (X, y, new, truth) in enumerate(splits):
                    with config_context(skip_parameter_validation=number > 0):
                        loss += self._loss(model.fit(X, y).predict(new).ravel(), truth).sum()
                    if not loss < least:  # it can no longer win
                        break
                else:
                    best, least = candidate, loss
            except ValueError as error:
                if isinstance(error, TypeError):  # scikit-learn's error for an invalid setting is both
                    raise
                failure = failure or error
            if least == 0:
                break
        if best is None:
            raise InputError(f"No setting could be fitted on the inner splits of the tuning. {failure}")
        return best

    def _call(self, name: str, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return getattr(self.best_estimator_, name)(X)

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The accuracy of a classifier, or the R^2 of a regressor."""
        check_is_fitted(self)
        return self.best_estimator_.score(X, y, sample_weight=sample_weight)

    predict = passed_on("predict", "estimator")
    predict_proba = passed_on("predict_proba", "estimator")
    decision_function = passed_on("decision_function", "estimator")
    distances = passed_on("distances", "estimator")
    membership = passed_on("membership", "estimator")
