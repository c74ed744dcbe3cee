"""Runs and metrics of one row become one value, so that the row stays the unit of every test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..scores import Scores
from ..text import count, listing
from .units import rescale, units_differ


def row_numbers(scores: Scores) -> np.ndarray:
    """For each line, a number for its row: the data set, split or figure of merit."""
    splits = scores.run if scores.rows == "splits" else None
    return _numbers(scores, splits, scores.metric if scores.rows == "merits" else None)


def line_numbers(scores: Scores) -> np.ndarray:
    """For each line, a number that the runs of one row under one metric share."""
    return _numbers(scores, scores.metric)


def _numbers(scores: Scores, *axes: pd.Index | None) -> np.ndarray:
    if scores.run is None and scores.metric is None:
        return np.arange(len(scores.values))
    levels = [scores.row_labels, *(axis for axis in axes if axis is not None)]
    return (
        pd.Series(0, range(len(scores.values))).groupby(levels, sort=False, dropna=False).ngroup().to_numpy()
    )


def average_runs(scores: Scores, failed: np.ndarray | None) -> tuple[Scores, np.ndarray | None]:
    """The mean of the runs that there are. A cell has failed where most of its runs did."""
    groups = line_numbers(scores)
    sizes = np.bincount(groups)
    if sizes.max() > 1:
        runs = f"{sizes.min():,} to {sizes.max():,}" if sizes.min() < sizes.max() else f"{sizes.max():,}"
        scores = scores.noting(f"Averaged the {runs} runs of each row. Tests count rows, not runs.")
    merged = replace(_merge(scores, groups, pd.DataFrame(_columns(scores)).groupby(groups).mean()), run=None)
    return merged, _mostly(failed, groups)


def has_metrics(scores: Scores) -> bool:
    """Whether some row stands under several metrics."""
    return scores.metric is not None and row_numbers(scores).max(initial=0) + 1 < len(scores.values)


def merge_metrics(scores: Scores, failed: np.ndarray | None) -> tuple[Scores, np.ndarray | None]:
    """The mean of the metrics, each turned so that higher is better and measured in its scatter between methods."""
    assert scores.metric is not None
    columns, m = _columns(scores), len(scores.methods)
    codes, names = scores.metric.factorize()
    for at in range(len(names)):
        part, lower = columns[codes == at].T, ~scores.higher_is_better[codes == at]
        if units_differ(part[:m], lower):
            part = rescale(part, "unit-length", m)
        part = np.where(lower, -part, part)
        scatter = np.sqrt(np.nanmean(np.square(part[:m] - np.nanmean(part[:m], axis=0))))
        constant = scatter <= 1e-12 * np.nanmax(np.abs(part))
        columns[codes == at] = (part - np.nanmean(part[:m])).T / (np.inf if constant else scatter)
    groups = row_numbers(scores)
    frame = pd.DataFrame(columns)
    lacking = frame.isna() & ~np.isnan(scores.values).all(axis=1, keepdims=True)
    means = frame.groupby(groups).mean().mask(lacking.groupby(groups).any())
    note = (
        f"Over all, {count(len(names), 'metric')} ({listing(names)}) have an equal say: the score is their mean, "
        "each in units of its standard deviation between methods. Tests count rows, not metrics."
    )
    merged = replace(_merge(scores, groups, means), metric=None, higher_is_better=np.ones(len(means), bool))
    return merged.noting(note), _mostly(failed, groups)


def _columns(scores: Scores) -> np.ndarray:
    """The methods, then any reference."""
    return np.column_stack([scores.values, *([] if scores.reference is None else [scores.reference])])


def _merge(scores: Scores, groups: np.ndarray, columns: pd.DataFrame) -> Scores:
    first, values = scores.take(np.unique(groups, return_index=True)[1]), columns.to_numpy()
    if first.reference is None:
        return replace(first, values=values)
    reference = pd.Series(values[:, -1], first.row_labels, name=first.reference.name)
    return replace(first, values=values[:, :-1], reference=reference)


def _mostly(failed: np.ndarray | None, groups: np.ndarray) -> np.ndarray | None:
    return None if failed is None else pd.DataFrame(failed).groupby(groups).mean().to_numpy() > 0.5
