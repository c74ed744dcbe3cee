"""What a worker does: fit one model on some splits of one data set, and keep what it predicts."""

import copy
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn import clone, config_context
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.svm import SVC
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import ThreadpoolController

from ..classifiers import class_scores
from ..classifiers.pipeline import steps_of
from ..classifiers.preprocessing import Autoscale
from .datasets import Dataset
from .estimators import Job, parts, picks_columns, takes_kernel
from .splits import Split


class Outcome(NamedTuple):
    """One split. Each array has a line for each test row, and then for each training row if those are scored."""

    predicted: np.ndarray  # x counts of components: amounts, or places of classes with -1 for "rejected"
    scores: np.ndarray  # x classes, higher for more alike; no columns if the model has none
    accepted: np.ndarray  # x classes; no columns unless it is a class model
    seconds: float
    warning: str = ""


class Fitter:
    """What all the splits of one job on one data set share."""

    def __init__(self, data: Dataset, job: Job) -> None:
        self.data, self.job, self.kernel = data, job, takes_kernel(job.estimator)
        by_name = picks_columns(job.estimator)
        self.X = pd.DataFrame(data.X, columns=data.columns).infer_objects() if by_name else data.X
        steps = steps_of(job.estimator)
        unseeded = [part for part in parts(job.estimator) if getattr(part, "random_state", 0) is None]
        self.template = job.estimator, steps, unseeded  # copied together, the lists point into the copy
        search = isinstance(steps[-1], GridSearchCV | RandomizedSearchCV)
        self.takes_groups = search or has_fit_parameter(steps[-1], "groups")
        # The data were checked once. Only a step of another kind could bring gaps in.
        others = [part for part in parts(steps) if hasattr(part, "fit") and not isinstance(part, Autoscale)]
        self.finite = len(others) == 1 and data.X.dtype != object and bool(np.isfinite(data.X).all())

    def fit(self, split: Split) -> tuple[Any, list[Any], np.ndarray]:
        """The fitted estimator, its steps and its training rows."""
        estimator, steps, unseeded = copy.deepcopy(self.template)
        for position, part in enumerate(unseeded):
            entropy = [self.job.seed, split.repeat, split.fold, position]
            part.random_state = int(np.random.SeedSequence(entropy).generate_state(1)[0] >> 1)
        train = split.training_rows(self.data)
        # Walking the steps here spares a pipeline's own overhead, which on small data rivals the fit.
        X, y = self._features(train, train), self.data.y[train]
        for step in steps[:-1]:
            X = step.fit_transform(X, y) if hasattr(step, "fit_transform") else step.fit(X, y).transform(X)
        # Replicates, and the copies in a bootstrap sample, stay together in any inner validation too.
        units = self.data.units[train]
        grouped = self.takes_groups and (self.data.groups is not None or np.bincount(units).max() > 1)
        steps[-1].fit(X, y, **({"groups": units} if grouped else {}))
        return estimator, steps, train

    def run(self, split: Split) -> Outcome:
        start = time.perf_counter()
        _, steps, train = self.fit(split)
        *arrays, end = self._apply(steps, split.test, train)
        if self.job.train:
            arrays = list(map(np.concatenate, zip(arrays, self._apply(steps, train, train), strict=False)))
        return Outcome(arrays[0], arrays[1], arrays[2], end - start)

    def _features(self, rows: np.ndarray, train: np.ndarray) -> Any:
        return self.X[np.ix_(rows, train)] if self.kernel else self.X.take(rows, axis=0)

    def _apply(self, steps: list[Any], rows: np.ndarray, train: np.ndarray) -> tuple[Any, ...]:
        """The arrays of an outcome, and the time at which the predictions were there."""
        X, model, data = self._features(rows, train), steps[-1], self.data
        for step in steps[:-1]:
            X = step.transform(X)
        scores = accepted = None
        if (
            data.target_class is not None
        ):  # scikit-learn's outlier detectors predict 1 for a row that they accept
            inside = model.membership(X)[:, 0] if hasattr(model, "membership") else model.predict(X) == 1
            predicted = np.where(inside, data.target_class, -1).astype(np.int32)
        elif self.job.components:
            predicted = self._coded(model.predict_each(X).T)
        elif type(model) in (LinearDiscriminantAnalysis, SVC):
            scores = class_scores(model, X)
            predicted = self._coded(_predict_from(scores, model, X))
        else:
            predicted = self._coded(model.predict(X))
        end = time.perf_counter()
        if predicted.size != len(rows) * (self.job.components or 1):
            raise ValueError(f"It returned {predicted.size} predictions for {len(rows)} rows.")
        if hasattr(model, "membership") and hasattr(model, "classes_"):
            accepted = model.membership(X)
            scores = -model.distances(X) if hasattr(model, "distances") else None
        elif data.target_class is not None:
            scores = model.decision_function(X)[:, None] if hasattr(model, "decision_function") else None
        elif scores is None and hasattr(model, "classes_") and not self.job.components:
            scores = class_scores(model, X)
        wide = []  # over all classes: a rare one may be absent from training
        for values, absent in ((scores, -np.inf), (accepted, False)):
            wide.append(np.full((len(rows), 0 if values is None else len(data.labels)), absent))
            if values is not None:
                wide[-1][
                    :, self._coded(model.classes_) if data.target_class is None else [data.target_class]
                ] = values
        return predicted.reshape(len(rows), -1), *wide, end

    def _coded(self, labels: Any) -> np.ndarray:
        """Predictions in the form of `Dataset.truth`."""
        if self.data.task == "calibration":
            return np.asarray_chkfinite(labels, float)
        classes, labels = self.data.classes, np.asarray(labels)
        places = np.minimum(np.searchsorted(classes, labels), len(classes) - 1)
        if (unknown := classes[places] != labels).any():
            raise ValueError(
                f"It predicted {labels[unknown].tolist()[0]!r}, which is not a class of the data."
            )
        return places.astype(np.int32)


def _predict_from(scores: np.ndarray | None, model: Any, X: Any) -> np.ndarray:
    """The class with the top score, if each row has a clear one. A second call would cost a fifth of a small fit."""
    # An SVM counts votes, and its scores add less than a third of a vote either way.
    clear = 2 / 3 if isinstance(model, SVC) and len(model.classes_) > 2 else 1e-9
    platt = isinstance(model, SVC) and hasattr(model, "predict_proba")  # those may contradict the votes
    if (
        scores is None
        or platt
        or len(model.classes_) < 2
        or not (np.diff(np.sort(scores))[:, -1] > clear).all()
    ):
        return model.predict(X)
    return model.classes_[scores.argmax(axis=1)]


def run_splits(data: Dataset, job: Job, splits: list[Split]) -> tuple[list[Outcome], str | None]:
    """The outcomes up to the first split that fails, and the reason for that."""
    outcomes: list[Outcome] = []
    fitter = Fitter(data, job)
    with _fit_settings() as warned:
        for split in splits:
            warned.clear()
            try:
                # The parameters are the same for every split, so checking them once is enough.
                with config_context(skip_parameter_validation=bool(outcomes), assume_finite=fitter.finite):
                    with _watch_loading() as loaded:
                        outcome = fitter.run(split)
                    if loaded:
                        warned.clear()
                        outcome = fitter.run(split)
            except Exception as error:  # a model's failure is a result
                return outcomes, explain(error)
            outcomes.append(outcome._replace(warning=warned[0]) if warned else outcome)
    return outcomes, None


def preprocess(data: Dataset, steps: list[Any]) -> Dataset | str:
    """The data set after row-wise steps, or the reason why they fail."""
    X = data.X.copy()  # a step may work in place
    try:
        with _fit_settings():
            for step in steps:
                X = clone(step).fit_transform(X)
    except Exception as error:
        return explain(error)
    return replace(data, X=np.ascontiguousarray(X))


def explain(problem: BaseException) -> str:
    """The first line of an error or a warning."""
    text = str(problem).strip().partition("\n")[0]
    plain = text and isinstance(problem, ValueError | Warning)
    return text if plain else f"{type(problem).__name__}: {text}".removesuffix(": ")


@contextmanager
def _watch_loading() -> Iterator[list]:
    """Yield a list that ends up filled if code was imported or compiled, which spoils a timing."""
    loaded: list = []
    n_modules = len(sys.modules)
    events = sys.modules.get("numba.core.event")
    with events.install_timer("numba:compiler_lock", loaded.append) if events else nullcontext():
        yield loaded
    loaded += range(len(sys.modules) - n_modules)


_lock, _restore = threading.Lock(), ExitStack()
_warned: dict[int, list[str]] = {}  # by thread


@contextmanager
def _fit_settings() -> Iterator[list[str]]:
    """One BLAS thread, so that sums round alike everywhere, and warnings collected in the list yielded.

    Both settings belong to the process, while a Dask worker runs several tasks in threads.
    So the first thread in changes them and the last one out puts them back.
    """
    with _lock:
        if not _warned:
            _restore.enter_context(_thread_pools(len(sys.modules)).limit(limits=1))
            _restore.enter_context(warnings.catch_warnings(action="always"))
            for category in (DeprecationWarning, PendingDeprecationWarning, ResourceWarning):
                warnings.simplefilter("ignore", category)
            show = warnings.showwarning

            def collect(message: Any, *details: Any, **more: Any) -> None:
                if (warned := _warned.get(threading.get_ident())) is None:
                    return show(message, *details, **more)
                warned.append(explain(message))

            warnings.showwarning = collect
        warned = _warned[threading.get_ident()] = []
    try:
        yield warned
    finally:
        with _lock:
            del _warned[threading.get_ident()]
            if not _warned:
                _restore.close()


@cache
def _thread_pools(n_modules: int) -> ThreadpoolController:
    """Finding the pools is slow, and only an import can add one."""
    return ThreadpoolController()
