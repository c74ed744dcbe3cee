"""The level of the scores: against their pattern, and as a critical difference diagram."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from ..analysis.compare import Comparison
from ..analysis.level import Level
from .data.levels import Joins, joins, shown_by_level, standing
from .data.parts import part_of
from .data.selection import Highlight
from .frame import Frame
from .names import LEADER, as_labels, name_points, name_rows
from .style import BLUE, HIGHLIGHT, STEPS, TEXT, UNCLIPPED, widest

_LINK: dict[str, Any] = {"color": BLUE, "linewidth": 0.8, "linestyle": (0, (1, 1.2))}
_RING: dict[str, Any] = {"marker": "o", "markersize": 2.8, "markerfacecolor": "white", "markeredgewidth": 0.7}


def pattern_level(
    result: Comparison, ax: Axes | None = None, *, top: int | None = None, highlight: Highlight = None
) -> Axes:
    """Each method's SRD, with its interval, against its mean rank. The best corner is the top left."""
    part_of(result, "pattern_level", Comparison)
    level = part_of(result, "pattern_level", Level, "level")
    methods, marked, note = shown_by_level(level, top=top, highlight=highlight)
    values, low, high = result.ranking.loc[methods, ["srd_percent", "srd_low", "srd_high"]].to_numpy().T
    ranks, m = standing(level)[methods].to_numpy(), len(methods)
    frame = Frame(ax, max(125, 5 * m), max(140, 10 * m))
    ax, reach = frame.ax, high.max() or 10
    margin = max(np.ptp(ranks), 1) * 8 / frame.height
    ax.set(xlim=(-0.03 * reach, 1.03 * reach), ylim=(ranks[-1] + margin, ranks[0] - margin))
    ax.locator_params(steps=STEPS)
    ax.set_xlabel(f"Pattern: SRD (%), {100 - 100 * result.settings['alpha']:g}% interval")
    ax.set_ylabel("Level: mean rank (1 is best)")
    thickness = float(np.clip(25 / m, 0.5, 1.1))
    ax.hlines(ranks, low, high, color=BLUE, linewidth=thickness, gid="intervals")
    caps: dict[str, Any] = {"markersize": 3 * thickness, "markeredgewidth": 0.7 * thickness}
    ax.plot([*low, *high], [*ranks, *ranks], "|", color=BLUE, **caps)
    ax.plot(
        values, ranks, "o", color=BLUE, markersize=1.5 + 2.8 * thickness, markeredgewidth=0, gid="methods"
    )
    ax.plot(values[marked], ranks[marked], **HIGHLIGHT)
    details = [f"{value:.1f}%" for value in values]
    name_points(frame, as_labels(methods), values, ranks, details=details, marked=marked, right=True)
    return frame.finish(notes=[note])


def critical_difference(
    result: Comparison | Level, ax: Axes | None = None, *, top: int | None = None, highlight: Highlight = None
) -> Axes:
    """The methods by mean rank, with bars over those that Wilcoxon's test, Holm-adjusted, does not separate.

    No bar spans a separated pair. An unseparated pair that no bar can hold gets a dotted link of its own.
    """
    level = part_of(result, "critical_difference", Level, "level")
    methods, marked, note = shown_by_level(level, top=top, highlight=highlight)
    ranks, m, joined = standing(level)[methods].to_numpy(), len(methods), joins(level, methods)
    digits = 2 if ranks.max() < 20 else 1
    labels = [f"{name} ({rank:.{digits}f})" for name, rank in zip(as_labels(methods), ranks, strict=True)]
    low, high = np.floor(ranks[0]), max(np.ceil(ranks[-1]), np.floor(ranks[0]) + 1)
    spans = ranks[np.vstack([joined.bars, joined.links])]
    tiers = _tiers(spans, clearance=0.03 * (high - low))
    depth, half = tiers.max(initial=-1) + 1, (m + 1) // 2
    head = 5 + min(5.5 * depth, max(60, 3.5 * depth))
    names = widest(labels[:half], TEXT) + widest(labels[half:], TEXT)
    frame = Frame(ax, max(1.5 * names, 20 * m), head + 10.5 * half)
    ax, head = frame.ax, min(head, frame.height / 2)
    ax.set(xlim=(low, high), xlabel="Mean rank", facecolor="none")
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=STEPS))
    ax.spines[["left", "bottom"]].set_visible(False)
    ax.spines["top"].set_visible(True)
    rows = head + (np.arange(half) + 0.5) * (frame.height - head) / half
    for side, edge in ((np.arange(half), low), (np.arange(m - 1, half - 1, -1), high)):
        y = rows[: len(side)]
        elbows = [[(x, 0), (x, row), (edge, row)] for x, row in zip(ranks[side], y, strict=True)]
        ax.add_collection(LineCollection(elbows, gid="elbows", **LEADER), autolim=False)
        own = np.flatnonzero(np.isin(side, marked)).tolist()
        name_rows(
            frame, [labels[i] for i in side], y, marked=own, right=edge == high, room=frame.height - head
        )
    ax.set_ylim(frame.height, 0)
    key = _draw_joins(ax, joined, spans, tiers, pitch=(head - 5) / max(depth, 1))
    undrawn = (
        f"{joined.undrawn:,} pairs that share no bar are not separated either." if joined.undrawn else ""
    )
    return frame.finish(key, [note, undrawn])


def _draw_joins(
    ax: Axes, joined: Joins, spans: np.ndarray, tiers: np.ndarray, pitch: float
) -> dict[str, Artist]:
    """Draw the bars and links, and return their key."""
    lines = np.stack([spans, np.column_stack([tiers, tiers]) * pitch + 5], axis=2)
    bars, links = lines[: len(joined.bars)], lines[len(joined.bars) :]
    thick: dict[str, Any] = {"color": BLUE, "linewidth": min(2.2, 0.55 * pitch), "capstyle": "round"}
    for part, style, name in ((bars, thick, "bars"), (links, _LINK, "links")):
        ax.add_collection(LineCollection(list(part), gid=name, **UNCLIPPED, **style), autolim=False)
    ax.plot(*links.reshape(-1, 2).T, linestyle="", color=BLUE, markeredgecolor=BLUE, **UNCLIPPED, **_RING)
    key: dict[str, Artist] = {}
    if len(bars):
        key["not separated"] = Line2D([], [], color=BLUE, linewidth=2, solid_capstyle="round")
    if len(links):
        key["the two ends are not separated"] = Line2D([], [], **_LINK, **_RING)
    return key


def _tiers(spans: np.ndarray, clearance: float) -> np.ndarray:
    """For each span, the first line on which it touches no other."""
    ends: list[float] = []
    tiers = np.zeros(len(spans), int)
    for i in np.argsort(spans[:, 0], kind="stable"):
        tiers[i] = tier = next((k for k, end in enumerate(ends) if end + clearance < spans[i, 0]), len(ends))
        ends[tier : tier + 1] = [spans[i, 1]]
    return tiers
