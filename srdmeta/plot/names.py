"""The methods' names around a plot area, fitted so that no two collide. Lengths are in points."""

from collections.abc import Collection, Iterable, Sequence
from math import ceil
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.text import Text
from scipy.optimize import isotonic_regression

from ..text import printable
from .frame import Frame, beyond
from .style import GREY, INK, LEADING, SMALL, TEXT, UNCLIPPED, VERMILION, as_typed, widest

_LONGEST = 60  # letters
_APART = 1.8  # lines that are closer than this run together
LEADER: dict[str, Any] = {"color": GREY, "linewidth": 0.4, "zorder": 1, **UNCLIPPED}


def as_labels(methods: Iterable[object]) -> list[str]:
    """Each name on one line. Very long ones lose their middle, unless that would make two alike."""
    names = [printable(method).replace("\n", " ").replace("\t", " ") for method in methods]
    half = _LONGEST // 2
    short = [name if len(name) <= _LONGEST else f"{name[:half]}…{name[1 - half :]}" for name in names]
    return short if len(set(short)) == len(set(names)) else names


def name_rows(
    frame: Frame,
    labels: Sequence[str],
    at: np.ndarray | None = None,
    *,
    marked: Collection[int] = (),
    right: bool = False,
    room: float | None = None,
    small: bool = False,
) -> None:
    """Name evenly spaced rows, by default at 0, 1, 2 and so on. Those at the `marked` positions stand out.

    `room` is the height that the rows take, if it is less than the plot area's.
    """
    size, kept = _fit(frame, len(labels), room or frame.height, marked)
    size = SMALL if small else size
    at = np.arange(len(labels)) if at is None else at
    # The minor ticks serve the right side, so that both sides can have names.
    which, ticks = ("minor" if right else "major"), len(kept) < len(labels)
    frame.ax.yaxis.remove_overlapping_locs = False
    sides = {
        "left": ticks and not right,
        "right": ticks and right,
        "labelleft": not right,
        "labelright": right,
    }
    frame.ax.tick_params(axis="y", which=which, pad=1, labelsize=size, labelrotation=0, **sides)
    frame.ax.set_yticks(at[kept], [labels[i] for i in kept], minor=right, **as_typed(labels))
    _mark(frame.ax.get_yticklabels(minor=right), kept, marked)


def name_columns(
    frame: Frame, labels: Sequence[str], at: np.ndarray | None = None, *, marked: Collection[int] = ()
) -> None:
    """Name evenly spaced columns as `name_rows` does. The names are turned unless they fit side by side."""
    size, kept = _fit(frame, len(labels), frame.width, marked)
    at = np.arange(len(labels)) if at is None else at
    style = as_typed(labels)
    if 1.15 * widest(labels, size) + 2 > frame.width / len(labels):
        style |= {"rotation": 90, "rotation_mode": "anchor", "ha": "right", "va": "center_baseline"}
    frame.ax.tick_params(axis="x", bottom=len(kept) < len(labels), pad=1, labelsize=size)
    frame.ax.set_xticks(at[kept], [labels[i] for i in kept], **style)
    _mark(frame.ax.get_xticklabels(), kept, marked)


def name_points(
    frame: Frame,
    labels: Sequence[str],
    x: np.ndarray,
    y: np.ndarray,
    *,
    details: Sequence[str] | None = None,
    marked: Collection[int] = (),
    right: bool = False,
) -> None:
    """Name points that are sorted by `y` in the margin, with lines that lead to them. Set the limits first.

    Points so close that their lines would merge share one, to a bracket, and the names gain their `details`.
    """
    ax = frame.ax
    size, kept = _fit(frame, len(labels), frame.height, marked)
    points = ax.transLimits.transform(np.column_stack([x, y]))[kept]
    order = slice(None, None, -1 if points[0, 1] > points[-1, 1] else 1)
    gap = min(1.3 * size / frame.height, 1 / len(kept))
    heights = set_apart(points[order, 1], gap, gap / 2, 1 - gap / 2)[order]
    # The farther the names move, the wider their lines fan out.
    fan = float(np.clip(0.3 * frame.height * np.abs(heights - points[:, 1]).max(), 10, 45))
    margin = beyond(ax, "right" if right else "left")
    style: dict[str, Any] = as_typed(labels) | {
        "fontsize": size,
        "color": INK,
        "ha": "left" if right else "right",
    }
    starts = np.flatnonzero(np.abs(np.diff(points[:, 1])) * frame.height > _APART) + 1
    if details and len(starts) + 1 < len(kept):
        labels = [f"{label} ({detail})" for label, detail in zip(labels, details, strict=True)]
    texts = [
        ax.text(fan + 2, height, labels[i], transform=margin, va="center_baseline", **style)
        for i, height in zip(kept, heights, strict=True)
    ]
    _mark(texts, kept, marked)
    inner, outer, brackets = [], [], []
    for group in np.split(np.arange(len(kept)), starts):
        point, (low, high) = points[group[len(group) // 2]], np.sort(heights[group[[0, -1]]])
        inner.append([point, (int(right), point[1])])
        if len(group) > 1:
            outer.append([(0, point[1]), (fan - 2, point[1].clip(low, high))])
            low, high = low - 0.35 * gap, high + 0.35 * gap
            brackets.append([(fan, low), (fan - 2, low), (fan - 2, high), (fan, high)])
        else:
            outer.append([(0, point[1]), (fan - 2, low), (fan, low)])
    for name, lines in {"leaders": inner, "leader ends": outer, "brackets": brackets}.items():
        transform = ax.transAxes if lines is inner else margin
        ax.add_collection(LineCollection(lines, transform=transform, gid=name, **LEADER), autolim=False)


def set_apart(wanted: np.ndarray, gap: float, low: float, high: float) -> np.ndarray:
    """The places nearest to the rising `wanted` ones that are `gap` apart, within the limits if they fit."""
    steps = gap * np.arange(len(wanted))
    return isotonic_regression(wanted - steps).x.clip(low, high - steps[-1]) + steps


def _fit(frame: Frame, count: int, room: float, marked: Collection[int]) -> tuple[float, np.ndarray]:
    """The type size, and which of the names have room. The frame notes it when some have none."""
    if count * TEXT * LEADING <= room:
        return TEXT, np.arange(count)
    step = ceil(count * SMALL * LEADING / max(room, SMALL))
    if step > 1:
        frame.notes.append("Only some methods are named.")
    kept: list[int] = []
    for i in [*marked, *range(0, count, step)]:
        if all(abs(i - other) >= step for other in kept):
            kept.append(i)
    return SMALL, np.sort(kept)


def _mark(texts: Sequence[Text], kept: np.ndarray, marked: Collection[int]) -> None:
    for text, i in zip(texts, kept, strict=True):
        if i in marked:
            text.set(color=VERMILION, fontweight="bold")
