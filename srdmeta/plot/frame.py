"""The axes of a figure, with its key. Lengths are in points.

A figure asks for a plot area, draws, and calls `finish`. Matplotlib measures the labels and lays them out.
"""

import textwrap
from collections.abc import Iterable, Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.transforms import (
    Affine2D,
    Bbox,
    BboxBase,
    ScaledTranslation,
    Transform,
    blended_transform_factory,
)

from ..errors import InputError
from .saving import EDGE, new_figure
from .style import COLUMN, INK, PAGE, RULE, TALLEST, TEXT, TITLE, as_typed, widest

_USUAL_MARGINS = np.array([[-36, -28], [6, 6]])  # what matplotlib leaves around a subplot
_KEY_AND_AXIS = 72.0  # an allowance for both in the user's axes, whose height is fixed
_KEY_HANDLE = 3.6 * TEXT


class Frame:
    """New axes with a plot area of at least this size if the page allows, or the user's axes.

    `beside` and `below` allow for long names. A new figure widens to one, one and a half or two columns
    unless it is `exact`. `width` and `height` are what the plot area can count on, and `notes` go into the key.
    """

    def __init__(
        self,
        ax: Axes | None,
        width: float,
        height: float,
        *,
        beside: float = 0.0,
        below: float = 0.0,
        exact: bool = False,
    ) -> None:
        self.notes: list[str] = []
        self._new, self._exact = ax is None, exact
        if ax is None:
            self.width = min(width, max(PAGE - beside - 2 * EDGE, PAGE / 4))
            self.height = min(height, TALLEST - below)
            ax = new_figure(self.width, self.height).add_subplot()
        elif isinstance(ax, Axes):
            slot = _slot(ax)
            self.width = max(slot.width - beside - 2 * EDGE, slot.width / 4)
            self.height = max(slot.height - below - _KEY_AND_AXIS, slot.height / 4)
        else:
            raise InputError(f"ax must be one matplotlib Axes; got {type(ax).__name__}.")
        self.ax = ax
        ax.grid(False)
        ax.tick_params(which="both", labelsize=TEXT, length=2.5, width=RULE, pad=2, colors=INK)
        ax.spines[:].set(linewidth=RULE, color=INK)
        ax.spines[["top", "right"]].set_visible(False)
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.set(fontsize=TITLE, color=INK)
            axis.labelpad = 3

    def finish(self, key: Mapping[str, Artist] | None = None, notes: Iterable[str] = ()) -> Axes:
        """Put the key and the notes on top, and make room for all that lies outside the plot area."""
        ax = self.ax
        if self._new:
            _move(ax, Bbox.from_bounds(0, 0, self.width, self.height))
        box = _in_points(ax, ax.bbox).get_points()
        outer = _in_points(ax, ax.get_tightbbox(for_layout_only=True) or ax.bbox).get_points()
        (left, bottom), (right, top) = np.abs(outer - box)
        if not self._new:
            total = _slot(ax).width
        else:
            needed = min(self.width + left + right + 2 * EDGE, PAGE)
            total = needed if self._exact else next(w for w in (COLUMN, 1.5 * COLUMN, PAGE) if w >= needed)
        self.width = max(total - left - right - 2 * EDGE, total / 4)
        top += self._add_key(key or {}, [*notes, *self.notes], left, right, top)
        if self._new:
            ax.figure.figure.set_size_inches(total / 72, (bottom + self.height + top + 2 * EDGE) / 72)
        elif ax.figure.figure.get_layout_engine() is None:
            # Nothing else will keep the labels off the user's other panels, so the axes draw in.
            inner = _slot(ax).get_points() + np.array(
                [[left + EDGE, bottom + EDGE], [-right - EDGE, -top - EDGE]]
            )
            start, end = box
            low = np.clip(inner[0], start, start + 0.7 * (end - start))
            _move(ax, Bbox([low, np.clip(inner[1], low + (end - start) / 4, end)]))
        return ax

    def _add_key(
        self, key: Mapping[str, Artist], notes: list[str], left: float, right: float, top: float
    ) -> float:
        """Set the key above the other labels, no wider than they and the plot area. Return its height."""
        note = " ".join(filter(None, dict.fromkeys(notes)))
        if not key and not note:
            return 0.0
        ax, span = self.ax, left + self.width + right
        legend = ax.legend(
            key.values(),
            key,
            ncols=_key_columns(list(key), span),
            title=_wrapped(note, span) or None,
            title_fontsize=TEXT,
            alignment="left",
            loc="lower left",
            **{"fontsize": TEXT, "frameon": False, "borderpad": 0, "borderaxespad": 0, "labelcolor": INK},
            **{"handlelength": 1.6, "handletextpad": 0.6, "columnspacing": 1.3, "labelspacing": 0.35},
        )
        for text in (legend.get_title(), *legend.get_texts()):
            text.set(color=INK, **as_typed([text.get_text()]))
        size = _in_points(ax, legend.get_window_extent())
        shift = np.clip(self.width + right - size.width, -left, 0)
        corner = Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans + ScaledTranslation(0, 1, ax.transAxes)  # type: ignore[arg-type]
        legend.set_bbox_to_anchor((shift, top + 4), corner)
        # Matplotlib sets a title above any inset, so this empty one keeps it clear of the key.
        ax.inset_axes((0, 0, 1, top + 4 + size.height), transform=beyond(ax, "top"), visible=False)
        return size.height + 4


def beyond(ax: Axes, side: str) -> Transform:
    """Coordinates for a margin: points outwards from the "left", "right" or "top", and fractions along it.

    What is placed so keeps its distance when the layout resizes the axes.
    """
    points = Affine2D().scale((-1 if side == "left" else 1) / 72) + ax.figure.dpi_scale_trans
    points += ScaledTranslation(float(side == "right"), 1, ax.transAxes)  # type: ignore[arg-type]
    return blended_transform_factory(*((ax.transAxes, points) if side == "top" else (points, ax.transAxes)))


def _in_points(ax: Axes, pixels: BboxBase) -> Bbox:
    return Bbox(pixels.get_points() * 72 / ax.figure.dpi)


def _slot(ax: Axes) -> Bbox:
    """The part of the user's figure that belongs to these axes."""
    whole = _in_points(ax, ax.figure.bbox)
    return Bbox(np.clip(_in_points(ax, ax.bbox).get_points() + _USUAL_MARGINS, whole.min, whole.max))


def _move(ax: Axes, box: Bbox) -> None:
    ax.set_position(
        Bbox(ax.figure.transSubfigure.inverted().transform(box.get_points() * ax.figure.dpi / 72))
    )
    ax.set_in_layout(True)


def _key_columns(labels: list[str], width: float) -> int:
    """As few lines as fit the width, and as few columns as fill those lines."""
    for lines in range(1, len(labels)):
        columns = np.array_split(labels, -(-len(labels) // lines))
        if sum(widest(column, TEXT) + _KEY_HANDLE for column in columns) - TEXT <= width:
            return len(columns)
    return 1


def _wrapped(note: str, width: float) -> str:
    for letters in range(int(2.2 * width / TEXT), 10, -2):
        if widest(lines := textwrap.wrap(note, letters), TEXT) <= width:
            return "\n".join(lines)
    return textwrap.fill(note, 10)
