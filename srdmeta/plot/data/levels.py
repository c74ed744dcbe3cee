"""The data of the figures of the scores' level."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ...analysis.level import Level
from .parts import separations
from .selection import Selection, select

MOST_LINKS = 12


class Joins(NamedTuple):
    """The unseparated pairs of a critical difference diagram, as pairs of positions.

    A bar holds every method from its first to its last, and a link only its two ends. `undrawn` counts the rest.
    """

    bars: np.ndarray
    links: np.ndarray
    undrawn: int


def standing(level: Level) -> pd.Series:
    """The measure of level that figures show, best first. Its name is for an axis."""
    return level.ranking["mean_rank"].sort_values(kind="stable").rename("mean rank")


def shown_by_level(level: Level, **options: Any) -> Selection:
    """The methods of `plot.critical_difference` and `plot.pattern_level`, for their `top` and `highlight`."""
    values = standing(level)
    return select(values.index, str(values.name), **options)


def joins(level: Level, methods: pd.Index) -> Joins:
    """What joins these methods, which are in the order of `standing`. No bar spans a separated pair."""
    separated = separations(level.pairs, methods)
    bars = unseparated_runs(standing(level)[methods].to_numpy(), separated)
    settled = separated | np.tri(len(methods), dtype=bool)
    for first, last in bars:
        settled[first : last + 1, first : last + 1] = True
    links = np.argwhere(~settled)
    drawn = links if len(links) <= MOST_LINKS else links[:0]
    return Joins(bars, drawn, len(links) - len(drawn))


def unseparated_runs(places: np.ndarray, separated: np.ndarray) -> np.ndarray:
    """The first and last method of each longest stretch of the axis that holds no separated pair.

    Methods in equal places stand at one point, so a stretch holds all of them or none.
    """
    m = len(places)
    later = np.triu(separated)
    limit = np.minimum.accumulate(np.where(later.any(axis=1), later.argmax(axis=1), m)[::-1])[::-1]
    starts = np.flatnonzero(np.diff(places, prepend=-np.inf))
    bounds = np.append(starts, m)
    lasts = bounds[bounds.searchsorted(limit[starts], "right") - 1] - 1
    return np.column_stack([starts, lasts])[(lasts > starts) & (np.diff(lasts, prepend=-1) > 0)]
