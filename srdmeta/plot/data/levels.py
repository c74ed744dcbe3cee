"""The data of the figures of the scores' level."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...analysis.level import Level
from ...text import listing
from .parts import UNTESTED
from .selection import SPELLED_OUT, Highlight, Selection, select

_MOST_CONTENDERS = 40  # that a figure shows unasked
_MOST_LINKS = 30


class Joins(NamedTuple):
    """The unseparated pairs of a critical difference diagram, by position among its methods.

    A bar holds every method from its first to its last. A link joins its first method with each of the others.
    """

    bars: np.ndarray
    links: list[np.ndarray]
    note: str


def standing(level: Level) -> pd.Series:
    """Each method's Elo where the table has gaps, and else its mean rank; best first, and named for an axis."""
    if "elo" in level.places:
        return level.places["elo"].sort_values(ascending=False, kind="stable").rename("Elo")
    return level.places["mean_rank"].sort_values(kind="stable").rename("mean rank")


def contenders(level: Level) -> list[Hashable]:
    """The methods that may be best, if a test was made."""
    return level.contenders if level.settings["tested"] else []


def shown_by_level(level: Level, *, top: int | None = None, highlight: Highlight = None) -> Selection:
    """The methods of `plot.critical_difference`, `plot.pattern_level` and `plot.differences`.

    The contenders, and all that the verdict names on level, are among them whatever `top` is.
    """
    values, named = standing(level), contenders(level)
    keep = [level.leader, *named[:_MOST_CONTENDERS]]
    if level.control is not None:
        outcomes = level.control["better"] * level.control["separated"]
        keep += [level.settings["control"], *outcomes.groupby(outcomes).head(SPELLED_OUT).index]
    if level.settings["margin"] is not None:
        rivals = level.versus(level.leader) if level.control is None else level.control
        keep += rivals.index[rivals["equivalent"]][:SPELLED_OUT].tolist()
    shown = select(values.index, str(values.name), top=top, highlight=highlight, keep=keep)
    if absent := len(named) - shown.methods.isin(named).sum():
        return shown._replace(note=f"{shown.note} Of the others, {absent:,} may be best too.")
    return shown


def joins(level: Level, methods: pd.Index) -> Joins:
    """What joins these methods, which are in the order of `standing`. Nothing does where no test was made."""
    if not level.settings["tested"]:
        return Joins(np.empty((0, 2), int), [], UNTESTED)
    separated, notes = _separations(level, methods)
    bars = unseparated_runs(standing(level)[methods].to_numpy(), separated)
    left = ~separated & ~np.eye(len(methods), dtype=bool)
    for first, last in bars:
        left[first : last + 1, first : last + 1] = False
    links: list[np.ndarray] = []
    # The leader and the control go first, so that no pair which the verdict names is left out.
    for own in np.argsort(~methods.isin([level.leader, level.settings["control"]]), kind="stable"):
        if left[own].any() and len(links) < _MOST_LINKS:
            links.append(np.append(own, np.flatnonzero(left[own])))
            left[own] = left[:, own] = False
    if left.any():
        notes.append(f"{left.sum() // 2:,} more pairs are not separated, and not drawn.")
    return Joins(bars, links, " ".join(notes))


def _separations(level: Level, methods: pd.Index) -> tuple[np.ndarray, list[str]]:
    """The decisions on all pairs, except where the verdict has its own: for the best method and the control."""
    of_all = level.separated.loc[methods, methods].to_numpy()
    separated, own_tests = of_all.copy(), {}
    if level.best is not None:
        own_tests[level.best] = methods != level.best
    if level.control is not None:
        own_tests[level.settings["control"]] = level.control["separated"].reindex(methods, fill_value=False)
    for method, decisions in own_tests.items():
        separated[methods.get_loc(method)] = separated[:, methods.get_loc(method)] = decisions
    changed = [method for method in own_tests if (separated != of_all)[methods.get_loc(method)].any()]
    note = f"Pairs with {listing(changed, joint='or')} are decided as in the verdict, not among all pairs."
    return separated, [note] if changed else []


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
