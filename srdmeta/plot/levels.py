"""The level of the scores: against their pattern, and as a critical difference diagram."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..analysis.compare import Comparison
from ..analysis.level import Level
from .data.levels import Joins, contenders, joins, shown_by_level, standing
from .data.parts import part_of, with_srd
from .data.selection import Highlight
from .frame import Frame
from .names import LEADER, as_labels, name_points, name_rows
from .options import documented
from .style import BLUE, HIGHLIGHT, INK, ORANGE, PAGE, STEPS, TEXT, UNCLIPPED, widest

_LINK: dict[str, Any] = {"color": BLUE, "linewidth": 0.7, "linestyle": (0, (1, 1.2))}
_DOT: dict[str, Any] = {"marker": "o", "markersize": 2.6, "markeredgewidth": 0.6, "color": BLUE}


@documented
def pattern_level(
    result: Comparison, ax: Axes | None = None, *, top: int | None = None, highlight: Highlight = None
) -> Axes:
    """Each method's SRD, with its interval, against its mean rank. The best corner is the top left.

    Parameters
    ----------
    result : Comparison
        Its reference must be the best score. Where the table has gaps, Elo replaces the mean rank.
    $ax
    $top
    $highlight

    $returns

    $example
    >>> srdmeta.plot.pattern_level(result).get_ylabel()
    'Level: mean rank (1 is best)'
    """
    level = part_of(with_srd(result, "pattern_level"), "pattern_level", Level, "level")
    methods, marked, note = shown_by_level(level, top=top, highlight=highlight)
    values, low, high = result.standings.loc[methods, ["srd_percent", "srd_low", "srd_high"]].to_numpy().T
    measure, m = standing(level)[methods], len(methods)
    heights = measure.to_numpy()
    frame = Frame(ax, max(125, 5 * m), max(140, 10 * m))
    ax, reach = frame.ax, np.nanmax([0, *values, *high]) or 10
    margin = max(np.ptp(heights), 1) * 8 / frame.height * (-1 if measure.name == "Elo" else 1)
    ax.set(xlim=(-0.03 * reach, 1.05 * reach), ylim=(heights[-1] + margin, heights[0] - margin))
    ax.locator_params(steps=STEPS)
    interval = f", {100 - 100 * result.settings['alpha']:g}% interval" if np.isfinite(high).any() else ""
    ax.set_xlabel(f"Pattern: SRD (%){interval}")
    ax.set_ylabel("Level: Elo" if measure.name == "Elo" else "Level: mean rank (1 is best)")
    thickness = float(np.clip(25 / m, 0.5, 1.1))
    ax.hlines(heights, low, high, color=BLUE, linewidth=thickness, gid="intervals")
    caps: dict[str, Any] = {"markersize": 3 * thickness, "markeredgewidth": 0.7 * thickness}
    ax.plot([*low, *high], [*heights, *heights], "|", color=BLUE, **caps)
    ax.plot(
        values, heights, "o", color=BLUE, markersize=1.5 + 2.8 * thickness, markeredgewidth=0, gid="methods"
    )
    ax.plot(values[marked], heights[marked], **HIGHLIGHT)
    details = [f"{value:.1f}%" for value in values]
    name_points(frame, as_labels(methods), values, heights, details=details, marked=marked, right=True)
    return frame.finish(_mark_contenders(ax, level, methods, values, heights), [note])


@documented
def critical_difference(
    result: Comparison | Level, ax: Axes | None = None, *, top: int | None = None, highlight: Highlight = None
) -> Axes:
    """The methods on an axis of mean ranks, with bars over those that are not separated.

    Parameters
    ----------
    result : Comparison or Level
        Where the table has gaps, Elo replaces the mean rank.
    $ax
    $top
    $highlight

    $returns

    Notes
    -----
    A star marks the best method, or diamonds those that may be best. Bars follow `level.pairs`, except that
    pairs with the best method or the control are decided as in the verdict. No bar spans a separated pair;
    dotted links hold the unseparated pairs that no bar can. Figures of merit get no marks, bars or links.

    References
    ----------
    Demšar, Journal of Machine Learning Research 7 (2006) 1-30.

    $example
    >>> ax = srdmeta.plot.critical_difference(result, highlight="SVM")
    >>> [name.get_text() for name in ax.get_yticklabels()]
    ['LDA (1.14)', 'SVM (2.00)']
    """
    level = part_of(result, "critical_difference", Level, "level")
    methods, marked, note = shown_by_level(level, top=top, highlight=highlight)
    measure, m, joined = standing(level)[methods], len(methods), joins(level, methods)
    x, by_elo, half = measure.to_numpy(), measure.name == "Elo", (m + 1) // 2
    digits = 0 if by_elo else 2 if x.max() < 20 else 1
    labels = [f"{name} ({value:.{digits}f})" for name, value in zip(as_labels(methods), x, strict=True)]
    ruler = level.critical_difference if level.settings["adjustment"] == "nemenyi" else 0
    start, end = _axis_ends(x, by_elo, ruler)
    along = (x - start) / (end - start)
    spans = np.array([along[[min(each), max(each)]] for each in (*joined.bars, *joined.links)]).reshape(-1, 2)
    tiers = np.append(_tiers(spans[: len(joined.bars)]), _tiers(spans[len(joined.bars) :]))
    tiers[len(joined.bars) :] += tiers[: len(joined.bars)].max(initial=-1) + 1  # links lie under the bars
    tiers += bool(ruler)
    depth = max(tiers.max(initial=-1) + 1, bool(ruler))
    head = 5 + min(5.5 * depth, max(60, 4.2 * depth))
    names = widest(labels[:half], TEXT) + widest(labels[half:], TEXT)
    frame = Frame(ax, max(1.5 * names, 20 * m), head + 10.5 * half)
    ax, head = frame.ax, min(head, frame.height / 2)
    ax.set(xlim=(start, end), xlabel="Elo" if by_elo else "Mean rank", facecolor="none")
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=STEPS))
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)

    # The better half is named on the left, and the worse half on the right from the last upwards.
    right, row = np.arange(m) >= half, np.minimum(np.arange(m), np.arange(m)[::-1])
    y, edge = head + (row + 0.5) * (frame.height - head) / half, np.where(right, end, start)
    elbows = np.array([[x, x, edge], [0 * y, y, y]]).T
    ax.add_collection(LineCollection(list(elbows), gid="elbows", **LEADER), autolim=False)
    for side in map(np.flatnonzero, (~right, right)):
        fit: dict[str, Any] = {"room": frame.height - head, "small": names > 0.45 * PAGE}
        own = np.flatnonzero(np.isin(side, marked)).tolist()
        name_rows(frame, [labels[i] for i in side], y[side], marked=own, right=right[side[0]], **fit)
    ax.tick_params(axis="y", which="both", pad=3)
    ax.set_ylim(frame.height, 0)

    key = _mark_contenders(ax, level, methods, edge, y)
    key |= _draw_joins(ax, joined, x, tiers, pitch=(head - 5) / max(depth, 1))
    if ruler:
        style: dict[str, Any] = {"color": INK, "linewidth": 0.8, "marker": "|", "markersize": 4, **UNCLIPPED}
        (key[f"critical difference, {ruler:.2f}"],) = ax.plot([start, start + ruler], [5, 5], **style)
    return frame.finish(key, [note, joined.note])


def _axis_ends(x: np.ndarray, by_elo: bool, ruler: float) -> tuple[float, float]:
    """Round values around those of the methods, the better end first."""
    if by_elo:
        return 10 * np.floor(x[0] / 10 + 1), 10 * np.ceil(x[-1] / 10 - 1)
    return np.floor(x[0]), np.ceil(max(x[-1], np.floor(x[0]) + max(ruler, 1)))


def _mark_contenders(
    ax: Axes, level: Level, methods: pd.Index, x: np.ndarray, y: np.ndarray
) -> dict[str, Artist]:
    """Mark the best method, or those that may be, and return the key."""
    own = methods.isin(contenders(level))
    if not own.any():
        return {}
    words, marker, size = ("may be best", "D", 3.4) if level.best is None else ("best", "*", 7.5)
    style: dict[str, Any] = {"color": ORANGE, "markeredgecolor": INK, "markeredgewidth": 0.4, **UNCLIPPED}
    return {words: ax.plot(x[own], y[own], marker, markersize=size, gid="contenders", zorder=4, **style)[0]}


def _draw_joins(ax: Axes, joined: Joins, x: np.ndarray, tiers: np.ndarray, pitch: float) -> dict[str, Artist]:
    """Draw the bars and then the links, each on its tier, and return their key."""
    lines = [
        np.column_stack([x[each], np.full(len(each), 5 + tier * pitch)])
        for each, tier in zip((*joined.bars, *joined.links), tiers, strict=True)
    ]
    bars, links = lines[: len(joined.bars)], lines[len(joined.bars) :]
    key: dict[str, Artist] = {}
    if bars:
        thick: dict[str, Any] = {"color": BLUE, "linewidth": min(2.2, 0.55 * pitch), "capstyle": "round"}
        ax.add_collection(LineCollection(bars, gid="bars", **UNCLIPPED, **thick), autolim=False)
        key["not separated"] = Line2D([], [], color=BLUE, linewidth=2, solid_capstyle="round")
    if links:
        ends = [link[[link[:, 0].argmin(), link[:, 0].argmax()]] for link in links]
        ax.add_collection(LineCollection(ends, **UNCLIPPED, **_LINK), autolim=False)
        dots: dict[str, Any] = {"linestyle": "", **UNCLIPPED, **_DOT}
        ax.plot(*np.vstack([link[1:] for link in links]).T, markerfacecolor="white", gid="linked", **dots)
        ax.plot(*np.array([link[0] for link in links]).T, gid="links", **dots)
        key["\N{BLACK CIRCLE} not separated from each \N{WHITE CIRCLE}"] = Line2D([], [], **_LINK)
    return key


def _tiers(spans: np.ndarray) -> np.ndarray:
    """For each span, in shares of the axis, the first line on which it touches no other."""
    ends: list[float] = []
    tiers = np.zeros(len(spans), int)
    for i in np.argsort(spans[:, 0], kind="stable"):
        tiers[i] = tier = next((k for k, end in enumerate(ends) if end + 0.03 < spans[i, 0]), len(ends))
        ends[tier : tier + 1] = [spans[i, 1]]
    return tiers
