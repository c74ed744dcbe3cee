"""Looking inside pipelines and searches, and a pipeline that passes on the methods of our estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.pipeline import Pipeline
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import has_fit_parameter

from .parameters import documented


def steps_of(estimator: Any) -> list[Any]:
    """The steps of a pipeline, nested ones spelt out. One that fits or predicts its own way is one step."""
    owners = {
        next((base for base in type(estimator).__mro__ if name in vars(base)), None)
        for name in ("fit", "predict")
    }
    if not owners <= {Pipeline, ModelPipeline}:
        return [estimator]
    used = [step for _, step in estimator.steps if step is not None and not isinstance(step, str)]
    return [inner for step in used for inner in steps_of(step)]


def last_step(estimator: Any) -> Any:
    return steps_of(estimator)[-1]


def fitted_steps(estimator: Any) -> list[Any]:
    """`steps_of`, with a fitted search replaced by the steps of its best estimator."""
    *before, last = steps_of(estimator)
    return before + (fitted_steps(last.best_estimator_) if hasattr(last, "best_estimator_") else [last])


def preprocessed(estimator: Any, X: Any) -> Any:
    """The rows as the last of the `fitted_steps` sees them."""
    for step in fitted_steps(estimator)[:-1]:
        X = step.transform(X)
    return X


def fit_with_groups(estimator: Any, X: Any, y: Any, groups: ArrayLike | None) -> Any:
    wanted = groups is not None and has_fit_parameter(estimator, "groups")
    return estimator.fit(X, y, groups=groups) if wanted else estimator.fit(X, y)


@documented
def class_scores(model: Any, X: ArrayLike) -> np.ndarray | None:
    """Scores to compute an AUC from: probabilities where the model has them, else decision values.

    Parameters
    ----------
    model : estimator
        Any fitted classifier.
    X : array_like
        The rows to score.

    Returns
    -------
    ndarray or None
        Rows x `model.classes_`, higher where a row is more like the class. None if there are none.

    Examples
    --------
    $iris
    >>> from srdmeta.classifiers import make
    >>> class_scores(make("SIMCA").fit(X, y), X[[0, 149]]).argmax(axis=1).tolist()
    [0, 2]
    """
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(X))
    by_pair = getattr(fitted_steps(model)[-1], "decision_function_shape", None) == "ovo"
    if not hasattr(model, "decision_function") or (by_pair and len(model.classes_) > 2):
        return None
    scores = np.asarray(model.decision_function(X))
    return np.column_stack([-scores, scores]) if scores.ndim == 1 else scores


def passed_on(name: str, inner: str) -> Any:
    """A method of a wrapper, which exists if the last step of the wrapper's attribute `inner` has it."""

    def method(self: Any, X: ArrayLike) -> np.ndarray:
        return self._call(name, X)

    method.__name__, method.__doc__ = name, f"`{name}` of the model inside."
    return available_if(lambda self: hasattr(last_step(getattr(self, inner)), name))(method)


class ModelPipeline(Pipeline):
    """A `Pipeline` that hands `groups` to its model, and offers those of these methods that the model has."""

    def fit(self, X: ArrayLike, y: Any = None, groups: ArrayLike | None = None, **params: Any) -> Self:
        if groups is not None and has_fit_parameter(self._model, "groups"):
            params[f"{self.steps[-1][0]}__groups"] = groups
        return super().fit(X, y, **params)

    @property
    def _model(self) -> Any:
        return self[-1]

    def _call(self, name: str, X: ArrayLike) -> np.ndarray:
        return getattr(self._model, name)(self[:-1].transform(X))

    distances = passed_on("distances", "_model")
    membership = passed_on("membership", "_model")
    predict_each = passed_on("predict_each", "_model")
