"""Each method's SRD: against random rankings, and over the folds of the cross-validation."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.path import Path

from ..analysis.compare import Comparison
from ..analysis.null import NullDistribution
from .data.parts import with_srd
from .data.patterns import fold_boxes, random_curve, shown_by_srd, srd_bars
from .data.selection import Highlight
from .frame import Frame, beyond
from .names import as_labels, name_columns, name_points, name_rows, set_apart
from .options import documented
from .style import BLUE, FAINT, GREY, HIGHLIGHT, INK, ORANGE, PURPLE, RULE, STEPS, TEXT, widest

# Colour and marker; what follows the name, and the key, after a test; and the key without one.
_BARS = {
    "better": (BLUE, "o", "", "better than random", "closer than random"),
    "not better": (ORANGE, "s", " (n.s.)", "not better (n.s.)", "as far as random"),
    "reversed": (PURPLE, "v", " (rev.)", "reversed (rev.)", "reversed"),
    "extreme": (INK, "D", "", "best, worst of each row", "best, worst of each row"),
}
_BOX, _OTHERS = "#CFE5F3", "#B0B0B0"
_WAVE = np.linspace(-1, 1, 17)
_TILDE: dict[str, Any] = {
    "marker": Path(np.column_stack([_WAVE, -0.22 * np.sin(np.pi * _WAVE)])),
    **{"linestyle": "", "color": INK, "markerfacecolor": "none"},
}


@documented
def srd(
    result: Comparison,
    ax: Axes | None = None,
    *,
    curve: str = "cumulative",
    top: int | None = None,
    highlight: Highlight = None,
) -> Axes:
    """A bar for each method, whose place and height are its SRD, over the SRD of random rankings.

    Parameters
    ----------
    result : Comparison
        If it was made with `extremes=True`, Best and Worst get bars too.
    $ax
    curve : {"cumulative", "density"}, default "cumulative"
        How to draw the distribution of random rankings.
    $top
    $highlight

    $returns

    Notes
    -----
    The bars show the verdicts of the randomisation test. These can differ from a bar's side of XX1, the 5% point:
    by default a method is tested against a reference that does not contain it.

    References
    ----------
    Rácz, Gere, Bajusz and Héberger, RSC Advances 8 (2018), doi:10.1039/c7ra08901e.

    $example
    >>> srdmeta.plot.srd(result, curve="density").get_xlabel()
    'SRD (%)'
    """
    methods, marked, note = shown_by_srd(with_srd(result, "srd"), top=top, highlight=highlight)
    random, bars = random_curve(result.null, curve), srd_bars(result, methods)
    marked, tested = (
        np.flatnonzero(bars.index.isin(methods[marked])).tolist(),
        result.settings["pattern_tested"],
    )
    values, verdicts = bars["srd_percent"].to_numpy(), bars["versus_random"].to_numpy()
    labels = as_labels(bars.index)
    if tested:
        labels = [name + _BARS[own][2] for name, own in zip(labels, verdicts, strict=True)]
    frame = Frame(
        ax, max(140, 7 * len(values)), max(165, 9.2 * len(values)), beside=widest(labels, TEXT) + 50
    )
    ax = frame.ax
    ax.set(xlim=(-1.5, 101.5), ylim=(0, 102), xticks=range(0, 101, 20), yticks=range(0, 101, 20))
    ax.yaxis.tick_right()
    ax.yaxis.set_label_position("right")
    ax.spines["left"].set_visible(False)
    ax.spines["right"].set_visible(True)
    ax.set_xlabel("SRD (%)")
    ax.set_ylabel("SRD; cumulative frequency (%)" if curve == "cumulative" else "SRD; frequency (% of peak)")
    ax.fill_between(*random, color=FAINT, linewidth=0, zorder=0.5)
    ax.plot(*random, color=INK, linewidth=0.8, gid="random", zorder=2)
    xx1 = _draw_landmarks(frame, result.null)
    thickness = float(np.clip(15 / len(values), 0.5, 1.3))
    key: dict[str, Artist] = {}
    for verdict, (colour, marker, _, words, description) in _BARS.items():
        if len(own := values[verdicts == verdict]):
            ax.vlines(own, 0, own, color=colour, linewidth=thickness, gid=verdict, zorder=3)
            dots: dict[str, Any] = {"color": colour, "markersize": 1.2 + 1.6 * thickness, "clip_on": False}
            ax.plot(own, own, marker, markeredgewidth=0, zorder=4, **dots)
            key[words if tested else description] = Line2D(
                [], [], color=colour, marker=marker, markersize=3.5, linestyle=""
            )
    if len(others := result.standings["srd_percent"].drop(methods).round(1).unique()):
        ax.vlines(others, 0, others, color=_OTHERS, linewidth=0.4, gid="others", zorder=1.8)
        key["other methods"] = Line2D([], [], color=_OTHERS, linewidth=1)
    key["random rankings"] = Patch(facecolor=FAINT, edgecolor=INK, linewidth=RULE)
    ax.plot(values[marked], values[marked], **HIGHLIGHT)
    name_points(frame, labels, values, values, details=[f"{value:.1f}" for value in values], marked=marked)
    notes = [note]
    if (((verdicts == "better") != (values < xx1)) & (verdicts != "extreme") & (values != xx1)).any():
        own = "own test" if tested else "own comparison with random rankings"
        notes.append(f"Each method's {own} sets its marker, not its side of XX1.")
    if "coverage" in result.standings:
        notes.append("Each SRD is on the method's own rows, and the curve on all rows.")
    return frame.finish(key, notes)


def _draw_landmarks(frame: Frame, null: NullDistribution) -> float:
    """Draw lines at XX1, Med and XX19, and return XX1 in percent."""
    ax, marks = frame.ax, null.landmarks[["XX1", "Med", "XX19"]] * 100 / null.max_srd
    ax.vlines(marks, 0, 102, color=GREY, linewidth=0.5, linestyles=(0, (4, 2.5)), gid="landmarks", zorder=1.5)
    at = ax.transLimits.transform(np.column_stack([marks, marks]))[:, 0]
    places, rise = set_apart(at, (widest(marks.index, TEXT) + 2) / frame.width, 0, 1), 4
    stubs = [[(line, 0), (place, rise)] for line, place in zip(at, places, strict=True)]
    style: dict[str, Any] = {"transform": beyond(ax, "top"), "clip_on": False}
    ax.add_collection(LineCollection(stubs, colors=GREY, linewidths=0.5, **style), autolim=False)
    for name, place in zip(marks.index, places, strict=True):
        ax.text(place, rise, name, fontsize=TEXT, color=INK, ha="center", va="bottom", **style)
    return float(marks["XX1"])


@documented
def cross_validation(
    result: Comparison,
    ax: Axes | None = None,
    *,
    upright: bool = False,
    top: int | None = None,
    highlight: Highlight = None,
) -> Axes:
    """The median, quartiles and range of each method's SRD over the folds, in order of SRD.

    Parameters
    ----------
    result : Comparison
        If it was made with `extremes=True`, Best comes first and Worst last, in grey.
    $ax
    upright : bool, default False
        Stand the boxes upright, as Rácz et al. do.
    $top
    $highlight

    $returns

    Notes
    -----
    A ~ stands between neighbours that `result.pairs` does not separate, where a test was made.

    References
    ----------
    Rácz, Gere, Bajusz and Héberger, RSC Advances 8 (2018), doi:10.1039/c7ra08901e.

    $example
    >>> srdmeta.plot.cross_validation(result, upright=True).get_ylabel()
    'Cross-validated SRD (%)'
    """
    methods, marked, note = shown_by_srd(with_srd(result, "cross_validation"), top=top, highlight=highlight)
    boxes = fold_boxes(result, methods)
    marked = np.flatnonzero(boxes.index.isin(methods[marked])).tolist()
    least, lower, median, upper, most = boxes[["min", "q1", "median", "q3", "max"]].to_numpy().T
    labels, m, places = as_labels(boxes.index), len(boxes), np.arange(len(boxes))
    length, names = np.clip(17 * m, 66, max(340, 9 * m)), widest(labels, TEXT)
    if upright:
        frame = Frame(ax, max(200, length), 150, beside=30, below=names)
        name_columns(frame, labels, marked=marked)
    else:
        frame = Frame(ax, max(130, length / 2.2), length, beside=names)
        name_rows(frame, labels, marked=marked)
    ax, pitch = frame.ax, (frame.width if upright else frame.height) / m
    reach = np.nanmax(most) - np.nanmin(least) or 10
    limits = (np.nanmin(least) - 0.04 * reach, np.nanmax(most) + 0.07 * reach)
    if upright:
        ax.set(xlim=(-0.5, m - 0.5), ylim=limits, ylabel="Cross-validated SRD (%)")
    else:
        ax.set(xlim=limits, ylim=(m - 0.5, -0.5), xlabel="Cross-validated SRD (%)")
    ax.locator_params(axis="y" if upright else "x", steps=STEPS)
    ax.grid(axis="y" if upright else "x", color=FAINT, linewidth=0.4)
    ax.set_axisbelow(True)

    def shapes(along: list[np.ndarray], across: list[np.ndarray]) -> list[np.ndarray]:
        return list(np.array([across, along] if upright else [along, across]).T)

    roomy = pitch >= 12
    half, line = (0.23 if roomy else 0.33), min(RULE, pitch / 8)
    sides = [places - half, places + half]
    corners = shapes([lower, upper, upper, lower], [sides[0], *sides, sides[1]])
    edges, fills = np.where(boxes["extreme"], [[GREY], [FAINT]], [[BLUE], [_BOX]])
    for collection in (
        LineCollection(shapes([least, most], [places, places]), colors=edges, linewidth=line, gid="ranges"),
        PolyCollection(corners, facecolors=fills, edgecolors=edges, linewidths=line, gid="boxes", zorder=2.5),
        LineCollection(
            shapes([median, median], sides), color=INK, linewidth=1.8 * line, gid="medians", zorder=3
        ),
    ):
        ax.add_collection(collection, autolim=False)
    key: dict[str, Artist] = {"quartiles": Patch(facecolor=_BOX, edgecolor=BLUE, linewidth=RULE)}
    key["range"] = Line2D([], [], color=BLUE, linewidth=RULE)
    if len(alike := np.flatnonzero(boxes["like_next"])):
        # Between the two boxes where there is room, and else just beyond them.
        beside = np.maximum(most[alike], most[alike + 1]) + 0.03 * reach
        at = (median[alike] + median[alike + 1]) / 2 if roomy else beside
        tildes = (alike + 0.5, at) if upright else (at, alike + 0.5)
        ax.plot(*tildes, markersize=min(6, 1.5 * pitch), markeredgewidth=1.3 * line, gid="alike", **_TILDE)
        key["not separated"] = Line2D([], [], markersize=6, markeredgewidth=0.8, **_TILDE)
    return frame.finish(key, [note])
