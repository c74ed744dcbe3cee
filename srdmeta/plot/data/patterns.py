"""The data of the figures of SRD."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from ...analysis.compare import Comparison
from ...analysis.covat import Covat
from ...analysis.null import NullDistribution
from ...errors import check_choice
from .parts import separations
from .selection import Selection, select

CURVES = ("cumulative", "density")
ORDERS = ("sum", "cluster")
_POINTS = 120  # of the curve


def shown_by_srd(result: Comparison, **options: Any) -> Selection:
    """The methods of `plot.srd` and `plot.cross_validation`, which take the same `top` and `highlight`."""
    return select(result.ranking.index, "SRD", **options)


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
    """The `min`, `q1`, `median`, `q3` and `max` of SRD over the folds; and `like_next`, if not separated from it."""
    folds = result.cross_validation.folds[methods]
    boxes = folds.quantile([0, 0.25, 0.5, 0.75, 1]).set_axis(["min", "q1", "median", "q3", "max"]).T
    return boxes.assign(like_next=[*~separations(result.pairs, methods).diagonal(1), False])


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
