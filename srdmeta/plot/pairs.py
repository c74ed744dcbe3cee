"""Methods against each other on the level of their scores: all pairs, one against the rest, and two."""

import textwrap
from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.lines import Line2D

from ..analysis.compare import Comparison
from ..analysis.level import Level
from .data.levels import shown_by_level
from .data.pairs import (
    Wins,
    anchor,
    lower_wins,
    rivals,
    row_by_row,
    shown_in_wins,
    two_methods,
    unit_of,
    wins_among,
)
from .data.parts import UNTESTED, part_of
from .data.selection import Highlight
from .frame import Frame
from .grid import MOST_SHAPES, Grid, swatches
from .intervals import draw_intervals
from .names import as_labels, name_rows
from .options import documented
from .style import BLUE, GREEN, GREY, INK, RULE, STEPS, TEXT, UNCLIPPED, VERMILION, as_typed, widest

_WORSE_TO_BETTER = ("#B35806", "#F1A340", "#FEE0B6", "#FFFFFF", "#D1E5F0", "#67A9CF", "#2166AC")
_UNDECIDED, _EQUIVALENT, _WITHIN_MARGIN = "#C4C4C4", "#74C4A5", "#CDEBDD"
_MINUS, _ABOUT, _SPACE = "\N{MINUS SIGN}", "\N{ALMOST EQUAL TO}", "\N{NO-BREAK SPACE}"
_READING = f"Row {_MINUS} column: blue where the row's method is better."
_MOST_MARKERS = 2000  # rows. More are drawn as an image, which keeps files small


@documented
def wins(
    result: Comparison | Level, ax: Axes | None = None, *, top: int | None = None, highlight: Highlight = None
) -> Axes:
    """Every two methods as a heatmap: the mean difference, wins, ties and losses, and the decision.

    Parameters
    ----------
    result : Comparison or Level
    $ax
    top : int, optional
        How many of the leading methods to show, beside any control. By default all.
    $highlight

    $returns

    Notes
    -----
    The numbers and decisions are those of `level.pairs`. Cells have room for numbers up to about 12 methods.
    Beyond that, colour alone shows the difference, and pairs that are not separated are grey.

    $example
    >>> srdmeta.plot.wins(result).texts[0].get_text().split()
    ['+2.9', '6/0/1']
    """
    level = part_of(result, "wins", Level, "level")
    methods, marked, note = shown_in_wins(level, top=top, highlight=highlight)
    pairs, settings, unit = wins_among(level, methods), level.settings, unit_of(level)
    values, m = unit.factor * pairs.difference, len(methods)
    reach = _colour_reach(values)
    texts = _cell_texts(values, pairs, reach) if m <= MOST_SHAPES else np.array([[""]])
    cell = max(12, 160 / m, widest("\n".join(texts.flat).split("\n"), TEXT) + 4)
    grid = Grid(ax, methods, cell, marked)
    written = m <= MOST_SHAPES and grid.type_size(texts) > 0
    cells, key, notes = values.clip(-reach, reach), {}, [note, _READING]
    within = f"equivalent within {unit.text(settings['margin'])}" if pairs.equivalent.any() else ""
    if written:
        notes.append("Under each difference: its wins/ties/losses.")
        if settings["tested"]:
            notes.append(
                f"*{_SPACE}separated among all pairs." if pairs.separated.any() else "None is separated."
            )
        if within:
            notes.append(f"{_ABOUT}{_SPACE}{within}.")
    elif settings["tested"]:  # the decisions take the palette's colours for values beyond its ends
        cells[~pairs.separated & ~np.isnan(cells)], key["not separated"] = -2 * reach, _UNDECIDED
        if within:
            cells[pairs.equivalent], key[within] = 2 * reach, _EQUIVALENT
    if level.best is not None and not pairs.separated[0, 1:].all():
        notes.append(f"{as_labels(methods[:1])[0]} is best by the tests of its own pairs.")
    palette = LinearSegmentedColormap.from_list("wins", _WORSE_TO_BETTER[:: -1 if lower_wins(level) else 1])
    with_decisions = palette.with_extremes(under=_UNDECIDED, over=_EQUIVALENT, bad="white")
    grid.paint(cells, with_decisions, -1.001 * reach, 1.001 * reach)  # rounding must not pass the ends
    scale = ScalarMappable(Normalize(-reach, reach), palette)
    grid.colour_bar(f"Mean {unit.name}", scale, extend="both", format="{x:g}")
    if written:
        grid.write(texts)
    return grid.finish(swatches(key), [*notes, "" if settings["tested"] else UNTESTED])


def _colour_reach(values: np.ndarray) -> float:
    """Where the colours end: short of the largest differences, or a few poor methods leave the rest white."""
    sizes = np.abs(values[np.isfinite(values)])
    return float(np.quantile(sizes, 0.9) or sizes.max()) if sizes.any() else 1.0


def _cell_texts(values: np.ndarray, pairs: Wins, reach: float) -> np.ndarray:
    places = 2 - int(np.floor(np.log10(reach)))  # three figures for a large difference
    form = f"+.{max(places, 0)}f" if -3 < places < 7 else "+.1e"
    texts = np.full(values.shape, "", object)
    for i, j in np.argwhere(~np.isnan(values)):
        signs = ("*" if pairs.separated[i, j] else "") + (_ABOUT if pairs.equivalent[i, j] else "")
        number = format(values[i, j], form).replace("-", _MINUS)
        texts[i, j] = f"{number}{signs}\n{pairs.wins[i, j]}/{pairs.ties[i, j]}/{pairs.wins[j, i]}"
    return texts


@documented
def differences(
    result: Comparison | Level, ax: Axes | None = None, *, top: int | None = None, highlight: Highlight = None
) -> Axes:
    """The difference between the control, or else the leader, and each rival, with its interval and any margin.

    Parameters
    ----------
    result : Comparison or Level
    $ax
    $top
    $highlight

    $returns

    Notes
    -----
    The numbers are those of `level.versus`. Each interval holds for its own pair, so it can leave out 0 although
    the marker, which gives the verdict on all rivals together, is hollow.

    $example
    >>> [name.get_text() for name in srdmeta.plot.differences(result).get_yticklabels()]
    ['SVM', 'kNN']
    """
    level = part_of(result, "differences", Level, "level")
    methods, marked, note = shown_by_level(level, top=top, highlight=highlight)
    own, settings, unit = anchor(level), level.settings, unit_of(level)
    table = rivals(level).loc[methods.drop(own)]
    estimate, low, high = unit.factor * table[["difference", "low", "high"]].to_numpy().T
    decided, rows = table["decided"].to_numpy(), np.arange(len(table))
    (name,), labels = as_labels([own]), as_labels(table.index)
    frame = Frame(
        ax, 140, np.clip(13 * len(table), 40, max(260, 9.5 * len(table))), beside=widest(labels, TEXT)
    )
    ax = frame.ax
    ax.axvline(0, color=INK, linewidth=RULE)
    ax.update_datalim([(0, 0)])
    key: dict[str, Artist] = {}
    if (margin := settings["margin"]) is not None:
        reach = unit.factor * margin
        band = ax.axvspan(-reach, reach, color=_WITHIN_MARGIN, linewidth=0, zorder=0, gid="margin")
        key[f"margin, ±{unit.text(margin)}"] = band
    markers = draw_intervals(frame, estimate, low, high, decided | (not settings["tested"]))
    if settings["tested"]:
        words = (
            ("ruled out as best", "may be best") if level.control is None else ("separated", "not separated")
        )
        key = {
            word: mark for word, mark in zip(words, markers, strict=True) if np.size(mark.get_xdata())
        } | key
    if margin is not None and (alike := table["equivalent"].to_numpy()).any():
        style: dict[str, Any] = {
            "color": GREEN,
            "markerfacecolor": "none",
            "markersize": 7,
            "markeredgewidth": 0.8,
        }
        (key["equivalent"],) = ax.plot(estimate[alike], rows[alike], "s", gid="equivalent", **style)
    name_rows(frame, labels, marked=np.flatnonzero(table.index.isin(methods[marked])).tolist())
    counts = [f"{won}/{tied}/{lost}" for won, tied, lost in table[["wins", "ties", "losses"]].to_numpy()]
    name_rows(frame, counts, right=True)
    interval = f", {100 - 100 * settings['alpha']:g}% interval" if np.isfinite(low).any() else ""
    ax.set_xlabel(f"{unit.name.capitalize()}{interval}")
    reading = (
        f"{name} {_MINUS} rival: {'left' if lower_wins(level) else 'right'} of 0, {name} is better. "
        "On the right are its wins/ties/losses."
    )
    return frame.finish(key, [note, reading, "" if settings["tested"] else UNTESTED])


@documented
def scatter(
    result: Comparison, a: Hashable | None = None, b: Hashable | None = None, ax: Axes | None = None
) -> Axes:
    """The scores of two methods against each other, a point for each row that has both.

    Parameters
    ----------
    result : Comparison
    a, b : label, optional
        The methods of the vertical and the horizontal axis. By default the control or else the leader, and
        the best other method.
    $ax

    $returns

    Notes
    -----
    The axes are logarithmic where all scores are positive and span more than a factor of 100.

    $example
    >>> srdmeta.plot.scatter(result, "LDA", "kNN").get_legend().get_texts()[0].get_text()
    'LDA wins: 7'
    """
    pair = two_methods(part_of(result, "scatter", Comparison), a, b)
    points, names = row_by_row(result, *pair), [textwrap.fill(name, 30) for name in as_labels(pair)]
    y, x, better = points[["a", "b", "better"]].to_numpy().T
    frame = Frame(ax, 200, 200, exact=True)
    ax, key = frame.ax, {}
    size = float(np.clip(30 / np.sqrt(len(x) + 1), 1.5, 4))
    kinds = {
        1: (f"{names[0]} wins", BLUE, "o"),
        0: ("ties", GREY, "s"),
        -1: (f"{names[1]} wins", VERMILION, "^"),
    }
    for side, (words, colour, marker) in kinds.items():
        own = better == side
        style: dict[str, Any] = {"color": colour, "marker": marker, "linestyle": "", "markeredgewidth": 0}
        many = len(x) > _MOST_MARKERS
        ax.plot(x[own], y[own], markersize=size, alpha=0.75, gid=words, rasterized=many, **UNCLIPPED, **style)
        key[f"{words}: {own.sum():,}"] = Line2D([], [], markersize=4, **style)
    both = np.append(x, y)
    if len(both) and both.min() > 0 and both.max() > 100 * both.min():  # rows in different units
        ax.set(xscale="log", yscale="log")
        ax.minorticks_off()
    else:
        ax.locator_params(steps=STEPS, nbins=5)
    ax.update_datalim(np.column_stack([both, both]))
    ax.autoscale_view()
    limits = ax.get_xlim()
    ax.plot(limits, limits, color=GREY, linewidth=RULE, zorder=1)
    ax.set(xlim=limits, ylim=limits, box_aspect=1)
    for axis, name in zip((ax.yaxis, ax.xaxis), names, strict=True):
        axis.set_label_text(name, **as_typed([name]))
    direction = (
        "Combined score of all metrics" if "metrics" in result.settings else result.settings["direction"]
    )
    return frame.finish(key, [f"{direction[0].upper()}{direction[1:]}."])
