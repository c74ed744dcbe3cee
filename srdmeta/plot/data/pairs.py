"""The data of the figures that set methods against each other on the level of their scores."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...analysis.compare import Comparison
from ...analysis.level import Level, position
from ...errors import InputError
from .levels import contenders, standing
from .parts import among
from .selection import Highlight, Selection, select


class Wins(NamedTuple):
    """Square matrices, each of the row's method against the column's. `difference` is the mean, row - column."""

    difference: np.ndarray
    wins: np.ndarray
    ties: np.ndarray
    separated: np.ndarray
    equivalent: np.ndarray


class Unit(NamedTuple):
    """How figures show a difference in score: its name, the factor that it is multiplied by, and any sign."""

    name: str
    factor: float = 1
    sign: str = ""

    def text(self, difference: float) -> str:
        return f"{self.factor * difference:.3g}{self.sign}"


def unit_of(level: Level) -> Unit:
    settings = level.settings
    if settings["difference"] == "relative":
        return Unit("relative difference (%)", 100, "%")
    if "metrics" in settings:
        return Unit("difference in combined score")
    return Unit("difference" if settings["row_scaling"] == "none" else "difference in scaled score")


def lower_wins(level: Level) -> bool:
    """Whether a negative difference is the better one."""
    return level.settings["higher_is_better"] is False


def shown_in_wins(level: Level, *, top: int | None = None, highlight: Highlight = None) -> Selection:
    """The rows of `plot.wins`, which are also its columns: by place, and all of them unless `top` is given."""
    order = level.places.index
    keep = [level.settings["control"]]
    return select(order, "place", top=len(order) if top is None else top, highlight=highlight, keep=keep)


def wins_order(level: Level) -> pd.Index:
    """The rows and columns of `plot.wins` when it shows all methods."""
    return shown_in_wins(level).methods


def wins_among(level: Level, methods: pd.Index) -> Wins:
    """`level.pairs` laid out in the order of these methods. The diagonal has no difference."""
    pairs, a, b = among(level.pairs, methods)

    def matrix(own: pd.Series, mirrored: pd.Series, diagonal: float) -> np.ndarray:
        cells = np.full((len(methods), len(methods)), diagonal)
        cells[a, b], cells[b, a] = own, mirrored
        return cells

    mean, equivalent = pairs["mean_difference"], pairs.get("equivalent", False)
    return Wins(
        matrix(mean, 0 - mean, np.nan),
        matrix(pairs["wins"], pairs["losses"], 0),
        matrix(pairs["ties"], pairs["ties"], 0),
        matrix(pairs["separated"], pairs["separated"], False),
        matrix(equivalent, equivalent, False),
    )


def anchor(level: Level) -> Hashable:
    """The method that the others are set against: the control, or else the leader."""
    return level.leader if level.settings["control"] is None else level.settings["control"]


def rivals(level: Level) -> pd.DataFrame:
    """`level.versus` for the `anchor`, in the order of `standing`, with the verdict on each rival in `decided`.

    That is whether it is separated from the control, or without one, whether it is ruled out as the best.
    """
    if level.control is not None:
        frame = level.control.assign(decided=level.control["separated"])
    else:
        frame = level.versus(level.leader)
        frame = frame.assign(decided=~frame.index.isin(contenders(level)) & level.settings["tested"])
    return frame.loc[standing(level).index.drop(anchor(level))]


def two_methods(result: Comparison, a: Hashable | None = None, b: Hashable | None = None) -> list[Hashable]:
    """The methods of `plot.scatter`. Those not named are the control and the leading ones."""
    level, methods = result.level, result.table.columns
    named = {
        key: methods[position(methods, name, key)]
        for key, name in {"a": a, "b": b}.items()
        if name is not None
    }
    if len(set(named.values())) < len(named):
        raise InputError(f"plot.scatter needs two different methods; got {a!r} twice.")
    leading = result.standings.index[:3] if level is None else [anchor(level), *level.places.index[:3]]
    spare = (name for name in dict.fromkeys(leading) if name not in named.values())
    return [named[key] if key in named else next(spare) for key in "ab"]


def row_by_row(result: Comparison, a: Hashable, b: Hashable) -> pd.DataFrame:
    """The scores `a` and `b` in the rows that have both, and `better`: 1 where a's is, -1 where b's is, or 0."""
    table = result.table
    frame = pd.DataFrame({"a": table[a], "b": table[b]})
    frame["better"] = np.sign(frame["a"] - frame["b"]) * np.where(result.lower, -1, 1)
    return frame.dropna()
