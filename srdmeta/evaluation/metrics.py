"""Figures of merit, computed from kept predictions for many splits or repeats at once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice
from .datasets import Dataset


@dataclass(frozen=True)
class Lines:
    """Predictions, each in one part: a split, a repeat, or whatever else is scored as a whole."""

    data: Dataset
    part: np.ndarray
    truth: np.ndarray
    predicted: np.ndarray
    scores: np.ndarray  # lines x classes, or x 0
    accepted: np.ndarray  # likewise

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        """Parts x 1."""
        return np.bincount(self.part, values)[:, None]

    def mean(self, values: np.ndarray) -> np.ndarray:
        return share(self.total(values), self.total())

    def by_class(self, classes: np.ndarray, values: np.ndarray | None = None) -> np.ndarray:
        """Parts x classes: totals, with each line under the class that `classes` gives it."""
        width = len(self.data.labels)
        return np.bincount(self.part * width + classes, values, (self.part.max() + 1) * width).reshape(
            -1, width
        )

    def by_column(self, values: np.ndarray) -> np.ndarray:
        """Parts x classes: totals of lines x classes."""
        return np.hstack([self.total(column) for column in values.T])

    @cached_property
    def own(self) -> np.ndarray:
        return self.truth[:, None] == np.arange(len(self.data.labels))

    @cached_property
    def rows(self) -> np.ndarray:
        return self.by_class(self.truth).astype(float)

    @cached_property
    def right(self) -> np.ndarray:
        return self.by_class(self.truth, self.predicted == self.truth)

    @cached_property
    def assigned(self) -> np.ndarray:
        return self.by_class(self.predicted).astype(float)

    def kept_out(self, let_in: np.ndarray) -> np.ndarray:
        """For each class, the share of the other classes' rows that is not among the number let in."""
        return 1 - share(let_in, self.total() - self.rows)


def share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)


def mean(values: np.ndarray, axis: int) -> np.ndarray:
    """The mean of the values that are defined."""
    return share(np.nansum(values, axis=axis), (~np.isnan(values)).sum(axis=axis))


def _sensitivity(lines: Lines) -> np.ndarray:
    return share(lines.right, lines.rows)


def _specificity(lines: Lines) -> np.ndarray:
    return lines.kept_out(lines.assigned - lines.right)


def _model_sensitivity(lines: Lines) -> np.ndarray:
    if not lines.accepted.size:
        return _sensitivity(lines)
    return share(lines.by_column(lines.accepted & lines.own), lines.rows)


def _model_specificity(lines: Lines) -> np.ndarray:
    if not lines.accepted.size:
        return _specificity(lines)
    return lines.kept_out(lines.by_column(lines.accepted & ~lines.own))


def _specificity_at_100(lines: Lines) -> np.ndarray:
    if not lines.accepted.size or not lines.scores.size:
        return np.full(lines.rows.shape, np.nan)
    limits = pd.DataFrame(np.where(lines.own, lines.scores, np.inf)).groupby(lines.part).transform("min")
    let_in = lines.by_column((lines.scores >= limits.to_numpy()) & ~lines.own)
    return np.where(lines.rows > 0, lines.kept_out(let_in), np.nan)


def _mcc(lines: Lines) -> np.ndarray:
    n, rows, assigned = lines.total()[:, 0].astype(float), lines.rows, lines.assigned
    covariance = lines.right.sum(axis=1) * n - (rows * assigned).sum(axis=1)
    variances = (n**2 - (rows**2).sum(axis=1)) * (n**2 - (assigned**2).sum(axis=1))
    return np.nan_to_num(share(covariance, np.sqrt(variances)))[:, None]


def _auc(lines: Lines) -> np.ndarray:
    """Each class against the rest, from the rank sum of its rows."""
    if not lines.scores.size:
        return np.full(lines.rows.shape, np.nan)
    ranks = pd.DataFrame(lines.scores).groupby(lines.part).rank().to_numpy()
    wins = lines.by_column(ranks * lines.own) - lines.rows * (lines.rows + 1) / 2
    return share(wins, lines.rows * (lines.total() - lines.rows))


def _target_accepted(lines: Lines) -> np.ndarray:
    return _sensitivity(lines)[:, [lines.data.target_class or 0]]


def _others_rejected(lines: Lines) -> np.ndarray:
    rejected = share(lines.by_class(lines.truth, lines.predicted < 0), lines.rows)
    return np.delete(rejected, lines.data.target_class or 0, axis=1)


def _rmse(lines: Lines) -> np.ndarray:
    return np.sqrt(lines.mean((lines.predicted - lines.truth) ** 2))


def _squares(lines: Lines) -> np.ndarray:
    """The target's sum of squares about its mean."""
    shifted = lines.truth - pd.Series(lines.truth).groupby(lines.part).transform("first").to_numpy()
    return lines.total((shifted - lines.mean(shifted)[lines.part, 0]) ** 2)  # exactly 0 for equal values


@dataclass(frozen=True)
class Metric:
    terms: Callable[[Lines], np.ndarray] | None  # parts x terms; None for time
    higher_is_better: bool = True
    labels: Callable[[Dataset], list[str]] | None = (
        None  # of the terms, where each is reported and not their mean
    )
    train: bool = False


_TEST_METRICS = {
    "classification": {
        "accuracy": Metric(lambda lines: lines.mean(lines.predicted == lines.truth)),
        "error": Metric(lambda lines: lines.mean(lines.predicted != lines.truth), False),
        "non_error_rate": Metric(_sensitivity),
        "sensitivity": Metric(_sensitivity, labels=lambda data: data.labels),
        "specificity": Metric(_specificity, labels=lambda data: data.labels),
        "mcc": Metric(_mcc),
        "f1": Metric(lambda lines: share(2 * lines.right, lines.rows + lines.assigned)),
        "auc": Metric(_auc),
        "model_sensitivity": Metric(_model_sensitivity),
        "model_specificity": Metric(_model_specificity),
        "efficiency": Metric(lambda lines: (_model_sensitivity(lines) + _model_specificity(lines)) / 2),
    },
    "one-class": {
        "efficiency": Metric(lambda lines: (_target_accepted(lines) + _others_rejected(lines)) / 2),
        "sensitivity": Metric(_target_accepted, labels=lambda data: [data.labels[data.target_class or 0]]),
        "specificity": Metric(
            _others_rejected, labels=lambda data: np.delete(data.labels, data.target_class or 0).tolist()
        ),
        "auc": Metric(lambda lines: _auc(lines)[:, [lines.data.target_class or 0]]),
        "model_sensitivity": Metric(_target_accepted),
        "model_specificity": Metric(_others_rejected),
    },
    "calibration": {
        "rmse": Metric(_rmse, False),
        "mae": Metric(lambda lines: lines.mean(np.abs(lines.predicted - lines.truth)), False),
        "r2": Metric(lambda lines: 1 - share(_rmse(lines) ** 2 * lines.total(), _squares(lines))),
        "bias": Metric(lambda lines: np.abs(lines.mean(lines.predicted - lines.truth)), False),
        "rpd": Metric(lambda lines: share(np.sqrt(share(_squares(lines), lines.total() - 1)), _rmse(lines))),
    },
}
# By task. The first of each is the one that a verdict goes by, unless another is named.
TASK_METRICS = {
    task: metrics
    | {"time": Metric(None, False)}
    | {f"train_{name}": replace(metric, train=True) for name, metric in metrics.items()}
    for task, metrics in _TEST_METRICS.items()
}
TASK_METRICS["classification"]["train_specificity_at_100"] = Metric(_specificity_at_100, train=True)
METRICS = TASK_METRICS["classification"] | TASK_METRICS["calibration"]


def check_metrics(names: str | list[str], task: str | None = None) -> list[str]:
    """One name or several, as a list without repeats."""
    names = [names] if isinstance(names, str) else list(names)
    if not names:
        raise InputError("Name at least one metric.")
    names = list(dict.fromkeys(str(name).lower() for name in names))
    for name in names:
        check_choice("metric", name, TASK_METRICS[task] if task else METRICS)
    return names
