"""Methods against methods on pattern: the COVAT heatmap and the GPCM matrix."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap

from ..analysis.compare import Comparison
from ..analysis.covat import ZONES, Covat
from ..analysis.gpcm import Gpcm
from ..errors import check_choice
from .data.parts import part_of, with_srd
from .data.patterns import covat_order, gpcm_outcomes
from .data.selection import Highlight, positions
from .grid import MOST_SHAPES, Grid, swatches
from .options import documented
from .style import BLUE, FAINT, ORANGE

FORMS = ("srd", "zones")
# White for pairs that are more alike than chance, as in Rácz et al.; then darker with each zone.
ZONE_COLOURS = ("#FFFFFF", "#FEF0B8", "#FEC44F", "#EC7014", "#993404", "#3B1A5A")
_UNKNOWN = "#B0B0B0"


@documented
def covat(
    result: Comparison | Covat,
    ax: Axes | None = None,
    *,
    form: str = "srd",
    order: str = "sum",
    highlight: Highlight = None,
) -> Axes:
    """The SRD between every two methods, as a heatmap.

    Parameters
    ----------
    result : Comparison or Covat
    $ax
    form : {"srd", "zones"}, default "srd"
        Colour from blue to red by SRD, or by the cell's place in the randomisation distribution.
    order : {"sum", "cluster"}, default "sum"
        Sort by the sum of SRDs, as Rácz et al. do, or put like methods side by side.
    $highlight

    $returns

    References
    ----------
    Rácz, Gere, Bajusz and Héberger, RSC Advances 8 (2018), doi:10.1039/c7ra08901e.

    $example
    >>> len(srdmeta.plot.covat(result, form="zones").texts)
    9
    """
    check_choice("form", form, FORMS)
    part = part_of(result, "covat", Covat, "covat")
    places = covat_order(part, order)
    values = part.matrix.to_numpy()[np.ix_(places, places)]
    unknown, key = np.isnan(values), {}
    methods = part.matrix.index[places]
    grid = Grid(ax, methods, 19, positions(methods, highlight))
    if form == "zones":
        zones = pd.Index(ZONES, object).get_indexer(part.zones.to_numpy()[np.ix_(places, places)].ravel())
        cells = np.where(unknown, np.nan, zones.reshape(values.shape))
        grid.paint(cells, ListedColormap(ZONE_COLOURS).with_extremes(bad=_UNKNOWN), -0.5, 5.5, FAINT)
        key = dict(zip(ZONES, ZONE_COLOURS, strict=True))
    else:
        palette = colormaps["RdYlBu_r"].with_extremes(bad=_UNKNOWN)
        grid.paint(values, palette, 0, values.max(where=~unknown, initial=0) or 100)
        grid.colour_bar("SRD (%)")
    if len(values) <= MOST_SHAPES:
        texts = np.char.mod("%.1f", values)
        grid.write(np.select([unknown, texts == "100.0"], ["", "100"], texts))
    if unknown.any():
        key["too few rows in common"] = _UNKNOWN
    return grid.finish(swatches(key))


@documented
def gpcm(result: Comparison | Gpcm, ax: Axes | None = None, *, highlight: Highlight = None) -> Axes:
    """Whether the method of each row wins against that of each column in GPCM, loses, or neither.

    Parameters
    ----------
    result : Comparison or Gpcm
    $ax
    $highlight

    $returns

    Notes
    -----
    A method wins by ordering significantly more pairs of rows as the reference does. Where no test was made,
    the cells only say which orders more. For wins on the scores, see `wins`.

    $example
    >>> len(srdmeta.plot.gpcm(result).get_yticklabels())
    3
    """
    if isinstance(result, Comparison):
        with_srd(result, "gpcm")
    part = part_of(result, "gpcm", Gpcm, "gpcm")
    outcomes, tested = gpcm_outcomes(part), part.settings["tested"]
    cells = outcomes.to_numpy(np.float32, copy=True)
    np.fill_diagonal(cells, 2)
    grid = Grid(ax, outcomes.index, 12, positions(outcomes.index, highlight))
    grid.paint(cells, ListedColormap([ORANGE, FAINT, BLUE, "white"]), -1.5, 2.5)
    if len(cells) <= MOST_SHAPES:
        signs = ["W", "L"] if tested else ["+", "\N{MINUS SIGN}"]
        grid.write(np.select([cells == 1, cells == -1], signs, ""))
    words = ("row wins", "row loses", "no decision") if tested else ("more", "fewer", "as many")
    untested = "No test was made. The pairs of rows that the row's method orders as the reference does:"
    return grid.finish(
        swatches(dict(zip(words, (BLUE, ORANGE, FAINT), strict=True))), [] if tested else [untested]
    )
