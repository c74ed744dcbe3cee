"""The data of the figures of SRD."""

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ...analysis.compare import Comparison
from ...analysis.covat import Covat
from ...analysis.gpcm import Gpcm
from ...analysis.null import NullDistribution
from ...errors import check_choice
from .parts import among, separations
from .selection import SPELLED_OUT, Highlight, Selection, select

CURVES = ("cumulative", "density")
ORDERS = ("sum", "cluster")
_POINTS = 120  # of the curve


def shown_by_srd(result: Comparison, *, top: int | None = None, highlight: Highlight = None) -> Selection:
    """The methods of `plot.srd` and `plot.cross_validation`. The control and the verdict's leaders are among them."""
    keep = [result.settings["control"]]
    if result.settings["pattern_tested"]:
        keep += result.closest[:SPELLED_OUT]
    if result.settings["tested"]:
        keep += result.contenders[:SPELLED_OUT]
    return select(result.standings.index, "SRD", top=top, highlight=highlight, keep=keep)


def srd_bars(result: Comparison, methods: pd.Index) -> pd.DataFrame:
    """The `srd_percent` and `versus_random` of these methods, in order. Best and Worst are "extreme"."""
    bars = result.standings.loc[methods, ["srd_percent", "versus_random"]]
    if result.extremes is None:
        return bars
    ends = result.extremes.srd_percent.to_frame("srd_percent").assign(versus_random="extreme")
    return pd.concat([ends.iloc[:1], bars, ends.iloc[1:]]).sort_values("srd_percent", kind="stable")


def random_curve(null: NullDistribution, curve: str = "cumulative") -> tuple[np.ndarray, np.ndarray]:
    """The SRD of random rankings in percent, and its cumulative frequency or its frequency against the peak."""
    check_choice("curve", curve, CURVES)
    scale = 100 / null.max_srd
    edges, below = _distribution(null)
    if curve == "density":
        chances = np.diff(below, prepend=0)
        # A chance belongs to the middle of the values that it sums, which keeps the mean in its place.
        return (edges + null.mean - np.average(edges, weights=chances)) * scale, 100 * chances / chances.max()
    if len(edges) > 30:  # steps this fine only look like noise
        return np.array([0, *edges * scale, 100]), np.array([0, *100 * below, 100])
    return np.repeat([0, *edges * scale, 100], 2)[1:-1], np.repeat([0, *100 * below], 2)


def _distribution(null: NullDistribution) -> tuple[np.ndarray, np.ndarray]:
    """Evenly spaced raw SRDs, and the cumulative probability at each.

    Without ties SRD is even, so a step of 2 or a multiple gives every stretch the same number of values.
    """
    low, high = max(null.mean - 4.5 * null.std, 0), min(null.mean + 4.5 * null.std, null.max_srd)
    step = 2 * max(1, round((high - low) / _POINTS / 2))
    edges = np.arange(2 * (low // 2), high + step, step).clip(max=null.max_srd)
    if null.method != "saddlepoint":
        return edges, null.cdf(edges)
    # Each point costs a sweep of a long table, and on the normal scale the curve is all but straight.
    few = np.linspace(edges[0], edges[-1], 7)
    return edges, ndtr(np.interp(edges, few, ndtri(null.cdf(few).clip(1e-12, 1 - 1e-12))))


def fold_boxes(result: Comparison, methods: pd.Index) -> pd.DataFrame:
    """The `min`, `q1`, `median`, `q3` and `max` of each method's SRD over the folds.

    `like_next` says that a test did not separate it from the next. Best and Worst, which are `extreme`,
    stand first and last, so that they part no neighbours.
    """
    boxes = _quartiles(result.cross_validation.folds[methods]).assign(like_next=False, extreme=False)
    if result.settings["pattern_tested"]:
        boxes["like_next"] = [*~separations(result.pairs, methods).diagonal(1), False]
    if result.extremes is None:
        return boxes
    ends = _quartiles(result.extremes.folds).assign(like_next=False, extreme=True)
    return pd.concat([ends.iloc[:1], boxes, ends.iloc[1:]])


def _quartiles(folds: pd.DataFrame) -> pd.DataFrame:
    return folds.quantile([0, 0.25, 0.5, 0.75, 1]).set_axis(["min", "q1", "median", "q3", "max"]).T


def gpcm_outcomes(gpcm: Gpcm) -> pd.DataFrame:
    """`gpcm.outcomes`; or without a test, 1 where the row's method orders more pairs rightly and -1 where fewer."""
    outcomes = gpcm.outcomes
    if gpcm.settings["tested"]:
        return outcomes
    pairs, a, b = among(gpcm.pairs, outcomes.index)
    leads = np.zeros(outcomes.shape, np.int8)
    leads[a, b] = np.sign(pairs["B"] - pairs["C"])
    return pd.DataFrame(leads - leads.T, outcomes.index, outcomes.columns)


def covat_order(covat: Covat, order: str = "sum") -> np.ndarray:
    """The positions in `covat.matrix` of the heatmap's rows."""
    check_choice("order", order, ORDERS)
    distances = covat.matrix.to_numpy()
    if order == "sum":
        return np.arange(len(distances))

    from scipy.cluster.hierarchy import leaves_list, linkage
    from scipy.spatial.distance import squareform

    condensed = squareform(distances, checks=False)
    condensed = np.nan_to_num(condensed, nan=100)  # methods that share no rows are not known to be alike
    # The best order of the leaves takes time with the cube of their number.
    return leaves_list(linkage(condensed, "average", optimal_ordering=len(distances) <= 500))
