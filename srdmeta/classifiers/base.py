"""What the estimators share: input checks, label coding, and the contract of a class model."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import InputError
from ..text import count


def is_ready(X: Any) -> bool:
    """Whether X needs no conversion and the caller vouches for its values, as `evaluate` does."""
    plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size > 0
    return plain and X.flags.c_contiguous and get_config()["assume_finite"]


class Model(BaseEstimator):
    """A subclass gives `_fit`, and sees checked floats only, with class numbers in the place of labels."""

    _regression = False

    def _fit(self, X: np.ndarray, target: np.ndarray) -> None:
        raise NotImplementedError

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Fit the model to the rows X and their classes or values y."""
        self._fit(*self._training(X, y))
        return self

    def _training(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        plain = type(y) is np.ndarray and y.dtype.kind in ("if" if self._regression else "iU")
        ready = plain and is_ready(X) and y.shape == X.shape[:1]
        options = {"dtype": np.float64, "order": "C", "y_numeric": self._regression}
        X, y = validate_data(self, X, y, skip_check_array=ready, **options)
        if not (ready or self._regression):
            check_classification_targets(y)
        return X, self._encode(y)

    def _encode(self, y: np.ndarray) -> np.ndarray:
        if self._regression:
            return y.astype(float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return codes

    def _rows(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False, skip_check_array=is_ready(X))

    def _loss(self, predicted: np.ndarray, truth: np.ndarray) -> np.ndarray:
        return (predicted - truth) ** 2 if self._regression else predicted != truth


class Regressor(RegressorMixin, Model):
    _regression = True


class Classifier(ClassifierMixin, Model):
    def _costs(self, X: np.ndarray) -> np.ndarray:
        """Rows x classes. The least in a row wins."""
        raise NotImplementedError

    def _choice(self, X: np.ndarray) -> np.ndarray:
        """The costs that decide a prediction, where those are not `_costs`."""
        return self._costs(X)

    def predict(self, X: ArrayLike) -> np.ndarray:
        """One class for each row."""
        costs = self._choice(self._rows(X))
        return self.classes_[costs.argmin(axis=1)]

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: each class's lead over its best rival. Of two classes, the second's alone."""
        costs = self._choice(self._rows(X))
        if len(self.classes_) == 1:
            return -costs
        least, second = np.sort(costs, axis=1).T[:2, :, None]
        leads = np.where(costs == least, second, least) - costs
        return leads[:, 1] if len(self.classes_) == 2 else leads


class ClassModel(Classifier):
    """One model for each class, fitted by `_fit_classes`. `_costs` is 1 on the boundary of a class."""

    has_limits = True  # whether `membership` can refuse a row in every class
    _least_rows = 3

    def _fit_classes(self, X: np.ndarray, codes: np.ndarray, classes: list[np.ndarray]) -> None:
        raise NotImplementedError

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        classes = [X[codes == code] for code in range(len(self.classes_))]
        for label, rows in zip(self.classes_, classes, strict=True):
            if len(rows) < self._least_rows:
                raise InputError(
                    f"Class {label} has {count(len(rows), 'sample')}; "
                    f"{type(self).__name__} needs at least {self._least_rows} in each class."
                )
            if (rows == rows[0]).all():
                raise InputError(f"All rows of class {label} are equal, so it has no spread to model.")
        self.X_, self.y_ = X.copy(), self.classes_[codes]
        self._fit_classes(X, codes, classes)

    def _accepts(self, X: np.ndarray) -> np.ndarray:
        return self._costs(X) <= 1

    def distances(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: the distance to each class, scaled so that its limit is 1."""
        return self._costs(self._rows(X))

    def membership(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: whether each class accepts the row. None, one or several may."""
        return self._accepts(self._rows(X))

    @property
    def distances_(self) -> np.ndarray:
        """`distances` of the training rows."""
        return self._costs(self.X_)

    @property
    def membership_(self) -> np.ndarray:
        """`membership` of the training rows."""
        return self._accepts(self.X_)

    def _by_class(self, option: str, value: Any) -> list[Any]:
        """Spread a setting over the classes: one for all, one each in their order, or keyed by class."""
        labels = self.classes_.tolist()
        if hasattr(value, "keys"):
            if set(value.keys()) == set(labels):
                return [value[label] for label in labels]
        elif np.ndim(value) == 0:
            return [value] * len(labels)
        elif len(value) == len(labels):
            return list(value)
        raise InputError(f"{option} needs one value for each of the classes {labels}; got {value!r}.")
