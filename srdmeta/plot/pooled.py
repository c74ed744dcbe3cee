"""Figures of several studies pooled."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from ..analysis.pooling import Pooled
from ..analysis.pooling.verdict import chance_text
from ..errors import InputError
from ..text import option
from .data.selection import Highlight, select
from .frame import Frame, beyond
from .intervals import draw_intervals
from .names import as_labels, name_columns, name_rows
from .style import BLUE, GREY, INK, ORANGE, RULE, SMALL, TEXT, TITLE, VERMILION, as_typed, widest

_ROW = 11.0  # points
_CELL = 18.0
_CHANCES = LinearSegmentedColormap.from_list("chances", [ORANGE, "#F2F2F2", BLUE])


def forest(
    result: Pooled, method: Hashable | None = None, rival: Hashable | None = None, *, ax: Axes | None = None
) -> Axes:
    """A method's share of wins in each study, and its pooled chance.

    Parameters
    ----------
    result : Pooled
        From `srdmeta.pool`.
    method : label, optional
        By default the control, or else the leader.
    rival : label, optional
        Show the wins over this method alone. The pooled chance then includes indirect evidence.
    ax : Axes, optional
        By default a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> studies = {name: pd.DataFrame(rng.random((9, 2)), columns=["LDA", "kNN"]) for name in "ABC"}
    >>> forest(srdmeta.pool(studies), "LDA", "kNN").get_xlabel()
    'Chance that LDA beats kNN'
    """
    _check(result, "forest")
    method = result.focus if method is None else result.name_of(method)
    if rival is None:
        pooled = result.ranking.loc[method]
    elif (rival := result.name_of(rival)) == method:
        raise InputError(f"{option('rival')} must be another method than {method}.")
    else:
        pooled = result.versus(method).loc[rival]
    chance, low, high = pooled[["chance", "low", "high"]].astype(float)
    if np.isnan(chance):
        raise InputError(f"No study links {method} to {rival}, so there is nothing to draw.")
    found = result.evidence(method, rival)
    k, values = len(found), found[["chance", "low", "high"]].to_numpy()
    labels = [f"{name} ({rows:,})" for name, rows in zip(as_labels(found.index), found["rows"], strict=True)]
    figures = [*(chance_text(*line) for line in values), chance_text(chance, low, high)]

    frame = _chance_frame(ax, k + 1, labels + figures)
    ax, measured = frame.ax, np.isfinite(values[:, 1])
    key: dict[str, Artist] = {}
    if k:
        full, hollow = draw_intervals(frame, values[:, 0], values[:, 1], values[:, 2], measured)
    if measured.any():
        key["study (rows)"] = full
    if not measured.all():
        key["one data set: no interval"] = hollow
    if rival is None:
        tick: dict[str, Any] = {"color": VERMILION, "markersize": 6, "markeredgewidth": 0.9, "zorder": 2.5}
        (key["expected against its rivals there"],) = ax.plot(found["expected"], range(k), "|", **tick)
    if np.isnan(low):
        (key["pooled: too few studies for an interval"],) = ax.plot(chance, k, "D", color=INK, markersize=3.5)
    else:
        ax.fill([low, chance, high, chance], [k, k - 0.32, k, k + 0.32], color=INK, linewidth=0, gid="pooled")
    ax.axhline(k - 0.5, color=GREY, linewidth=0.4)
    ax.set_ylim(k + 0.5, -0.5)
    name_rows(frame, [*labels, "Pooled"])
    name_rows(frame, figures, right=True)
    own, other = as_labels([method, "a rival" if rival is None else rival])
    ax.set_xlabel(f"Chance that {own} beats {other}", **as_typed([own, other]))
    note = "No study holds both, so all evidence is indirect." if not k else ""
    return frame.finish(key, [_intervals(result), note])


def pooled_ranking(
    result: Pooled, *, top: int | None = None, highlight: Highlight = None, ax: Axes | None = None
) -> Axes:
    """Each method's pooled chance of beating a rival, strongest first.

    Parameters
    ----------
    result : Pooled
        From `srdmeta.pool`.
    top : int, optional
        Show so many of the leading methods; by default 30 where there are more than 35.
    highlight : label or list, optional
        Methods to mark, and to show whatever their place. By default the control.
    ax : Axes, optional
        By default a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> pooled_ranking(srdmeta.pool([rng.random((9, 4)) for _ in range(3)])).get_xlabel()
    'Pooled chance of beating a rival'
    """
    methods, marked, note = _shown(result, "pooled_ranking", top, highlight)
    ranking = result.ranking.loc[methods]
    labels = [f"{name} ({n:,})" for name, n in zip(as_labels(methods), ranking["studies"], strict=True)]
    frame = _chance_frame(ax, len(labels), labels)
    chance, low, high = ranking[["chance", "low", "high"]].to_numpy().T
    contending = methods.isin(result.contenders)
    full, hollow = draw_intervals(frame, chance, low, high, contending)
    borders = np.flatnonzero(np.diff(ranking["network"])) + 0.5
    frame.ax.hlines(borders, 0, 1, color=INK, linewidth=RULE)
    name_rows(frame, labels, marked=marked)
    frame.ax.set_xlabel("Pooled chance of beating a rival")
    key: dict[str, Artist] = {"may be best" if result.best is None else "best": full}
    if not contending.all():
        key["ruled out"] = hollow
    apart = "No study links the methods on either side of a line." if len(borders) else ""
    return frame.finish(key, [f"In brackets: studies. {_intervals(result)}", apart, note])


def studies(
    result: Pooled, *, top: int | None = None, highlight: Highlight = None, ax: Axes | None = None
) -> Axes:
    """A heatmap of studies by methods: the share of its comparisons that each method wins in each study.

    Parameters
    ----------
    result, top, highlight, ax
        As in `pooled_ranking`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> len(studies(srdmeta.pool([rng.random((9, 4)) for _ in range(3)])).get_yticks())
    3
    """
    methods, marked, note = _shown(result, "studies", top, highlight)
    table = result.study_chances.loc[:, methods]
    rows, columns, cells = as_labels(table.index), as_labels(methods), table.to_numpy()
    size = max(len(columns) * _CELL, 110), len(rows) * _ROW * 1.2
    frame = Frame(ax, *size, beside=widest(rows, TEXT), below=widest(columns, TEXT), exact=True)
    ax = frame.ax
    mesh = ax.pcolormesh(cells, cmap=_CHANCES, vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    ax.set(xlim=(0, len(columns)), ylim=(len(rows), 0))
    ax.spines[:].set_visible(False)
    if frame.width / len(columns) > widest(["100"], SMALL) + 1 and frame.height / len(rows) > SMALL + 1:
        style: dict[str, Any] = {"fontsize": SMALL, "ha": "center", "va": "center", "in_layout": False}
        for row, column in np.argwhere(np.isfinite(cells)):
            share = cells[row, column]
            ax.text(
                column + 0.5, row + 0.5, f"{100 * share:.0f}", color="white" if share > 0.85 else INK, **style
            )
    name_rows(frame, rows, np.arange(len(rows)) + 0.5)
    name_columns(frame, columns, np.arange(len(columns)) + 0.5, marked=marked)
    length = min(1.0, 160 / frame.width)
    place = ax.inset_axes(((1 - length) / 2, 5, length, 5), transform=beyond(ax, "top"))
    bar = ax.figure.colorbar(
        mesh,
        cax=place,
        orientation="horizontal",
        ticklocation="top",
        ticks=[0, 0.5, 1],
        format=PercentFormatter(1),
    )
    bar.set_label("Comparisons won", fontsize=TITLE, color=INK, labelpad=3)
    place.spines[:].set_linewidth(0.4)
    place.tick_params(labelsize=TEXT, length=2, width=RULE, pad=1, colors=INK)
    return frame.finish(notes=["Blank: not in that study." if np.isnan(cells).any() else "", note])


def _check(result: Any, figure: str) -> None:
    if not isinstance(result, Pooled):
        raise InputError(
            f"plot.{figure} draws the result of srdmeta.pool(studies); got {type(result).__name__}."
        )


def _shown(result: Pooled, figure: str, top: int | None, highlight: Highlight) -> Any:
    _check(result, figure)
    highlight = result.settings["control"] if highlight is None else highlight
    return select(result.ranking.index, "pooled chance", top=top, highlight=highlight)


def _chance_frame(ax: Axes | None, rows: int, labels: list[str]) -> Frame:
    frame = Frame(ax, 130, max(rows * _ROW, 30), beside=2 * widest(labels, TEXT))
    frame.ax.axvline(0.5, color=GREY, linewidth=RULE)
    frame.ax.set_xlim(-0.03, 1.03)
    frame.ax.xaxis.set_major_formatter(PercentFormatter(1))
    return frame


def _intervals(result: Pooled) -> str:
    return f"{100 - 100 * result.settings['alpha']:g}% intervals."
