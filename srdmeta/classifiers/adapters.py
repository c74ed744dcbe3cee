"""scikit-learn estimators that need more than settings to act as the papers' do."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVR
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from .subspace import class_whitener


class MahalanobisLDA(LinearDiscriminantAnalysis):
    """LDA without priors: the class whose mean is nearest in the pooled Mahalanobis distance."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        super().fit(X, y)
        logs = np.log(self.priors_)
        self.intercept_ -= logs[1] - logs[0] if len(logs) == 2 else logs
        return self


class QDA(QuadraticDiscriminantAnalysis):
    """QDA that judges a covariance singular whatever the variables' units, and says why. Use `tol=0`."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        rows, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        for label in np.unique(labels):
            members = rows[labels == label]
            class_whitener(members - members.mean(axis=0), label)
        return super().fit(X, y)


class ScaledSVR(SVR):
    """SVR on the standardised target, so that `C` and `epsilon` mean the same in any unit."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        target = validate_data(self, X, y, y_numeric=True)[1].astype(float)
        self._mean, self._spread = target.mean(), target.std() or 1
        return super().fit(X, (target - self._mean) / self._spread)

    def predict(self, X: ArrayLike) -> np.ndarray:
        return super().predict(X) * self._spread + self._mean


class Network(MLPClassifier):
    """A network for which `max_iter` is a rule to stop by, and a large `batch_size` means all rows.

    scikit-learn warns of both.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            return super().fit(X, y)
