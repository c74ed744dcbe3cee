"""A square of coloured cells, with a row and a column for each method. Lengths are in points."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from .frame import Frame, beyond
from .names import as_labels, name_columns, name_rows
from .style import GREY, INK, LEADING, PAGE, RULE, SMALL, STEPS, TALLEST, TEXT, TITLE, widest

# Beyond so many methods a shape for each cell makes files large and slow, so the cells are an image.
MOST_SHAPES = 40
_LINE = SMALL * LEADING


class Grid(Frame):
    """Cells at least `cell` wide if the page allows. Row and column i lie from i to i + 1 and fill the axes.

    Where the columns are too narrow for names they go by number, and the rows carry both.
    """

    def __init__(self, ax: Axes | None, methods: pd.Index, cell: float, marked: Collection[int] = ()) -> None:
        labels, m = as_labels(methods), len(methods)
        names = widest(labels, TEXT if m <= MOST_SHAPES else SMALL) + 6
        self._numbered = m * _LINE > PAGE - names - 10
        if self._numbered:
            labels = [f"{label} [{number}]" for number, label in enumerate(labels, 1)]
            super().__init__(ax, 400, np.clip(m * _LINE + 1, 400, TALLEST), exact=True)
        else:
            side = min(max(m * cell, min(m * max(cell, 34), 190)), max(PAGE - names - 10, PAGE / 4))
            super().__init__(ax, side, side, beside=names, below=names, exact=True)
        self._labels, self._marked = labels, marked

    def paint(
        self, cells: np.ndarray, palette: Colormap, low: float, high: float, lines: str = "white"
    ) -> None:
        """Colour the cells and name them. Those that are NaN take the palette's colour for bad values."""
        ax, m, scale = self.ax, len(cells), {"cmap": palette, "vmin": low, "vmax": high}
        self.colours: ScalarMappable
        if m <= MOST_SHAPES:
            import seaborn as sns

            bare = {"cbar": False, "xticklabels": False, "yticklabels": False}
            sns.heatmap(cells, ax=ax, linewidths=0.5, linecolor=lines, **scale, **bare)
            self.colours = ax.collections[-1]
        else:
            times = max(1, 600 // m)  # some PDF viewers blur an image of one pixel a cell
            pixels = cells.astype(np.float32).repeat(times, axis=0).repeat(times, axis=1)
            # Enlarging single-precision values, not colours, takes a gigabyte less for a page at 600 dpi.
            sharp: dict[str, Any] = {"interpolation": "none", "interpolation_stage": "data"}
            self.colours = ax.imshow(pixels, extent=(0, m, m, 0), aspect="auto", **sharp, **scale)  # type: ignore[arg-type]
        ax.spines[:].set(visible=m > MOST_SHAPES or lines != "white", color=GREY, linewidth=0.4)
        self._cells = cells
        self._name()

    def write(self, texts: np.ndarray) -> None:
        """Write in the cells, in black or white as their colours need, if the texts fit."""
        from seaborn.utils import relative_luminance

        if not (size := self.type_size(texts)):
            return
        fills = self.colours.to_rgba(self._cells)
        dark = relative_luminance(fills.reshape(-1, 4)).reshape(texts.shape) < 0.2
        style: dict[str, Any] = {"fontsize": size, "ha": "center", "va": "center", "in_layout": False}
        for (row, column), text in np.ndenumerate(texts):
            if text:
                colour = "white" if dark[row, column] else "black"
                self.ax.text(column + 0.5, row + 0.5, str(text), color=colour, **style)

    def type_size(self, texts: np.ndarray) -> float:
        """The size at which these texts fit their cells, or 0 if that would be too small to read."""
        m, lines = len(texts), [text.split("\n") for text in np.unique(texts)]
        across = (self.width / m - 3) / max(widest([line for own in lines for line in own], 1), 1)
        size = min(TEXT, across, self.height / m / LEADING / max(map(len, lines)))
        return round(size, 1) if size >= SMALL - 0.5 else 0.0

    def colour_bar(self, title: str, scale: ScalarMappable | None = None, **options: Any) -> None:
        """Put a bar of the cells' colours, or of another `scale`, on top."""
        length = min(1.0, 200 / self.width)
        place = self.ax.inset_axes(((1 - length) / 2, 5, length, 5), transform=beyond(self.ax, "top"))
        ticks = MaxNLocator(max(2, int(length * self.width / 36)), steps=STEPS)
        bar = self.ax.figure.colorbar(
            scale or self.colours,
            cax=place,
            orientation="horizontal",
            ticklocation="top",
            ticks=ticks,
            **options,
        )
        bar.set_label(title, fontsize=TITLE, color=INK, labelpad=3)
        place.spines[:].set_linewidth(0.4)
        place.tick_params(labelsize=TEXT, length=2, width=RULE, pad=1, colors=INK)

    def _name(self) -> None:
        labels, marked, m = self._labels, self._marked, len(self._labels)
        centres = np.arange(m) + 0.5
        if self._numbered and self.height < m * _LINE <= 2 * self.height:  # both sides, in turn
            for first in (0, 1):
                own = [at // 2 for at in marked if at % 2 == first]
                name_rows(self, labels[first::2], centres[first::2], marked=own, right=bool(first))
            self.ax.tick_params(axis="y", which="major", left=True)
            self.ax.tick_params(axis="y", which="minor", right=True)
        else:
            name_rows(self, labels, centres, marked=marked)
        if self._numbered:
            numbers = MaxNLocator(6, integer=True, steps=STEPS).tick_values(1, m)
            ticks = np.array([1, *(int(number) for number in numbers if 1 < number <= m)])
            self.ax.set_xticks(ticks - 0.5, map(str, ticks))
            self.ax.set_xlabel("Method, by the number in brackets")
        else:
            name_columns(self, labels, centres, marked=marked)


def swatches(colours: Mapping[str, str]) -> dict[str, Artist]:
    """A key with a box of each colour."""
    return {name: Patch(facecolor=fill, edgecolor=GREY, linewidth=0.4) for name, fill in colours.items()}
