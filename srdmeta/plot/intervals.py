"""Estimates with their intervals, one a row."""

from typing import Any

import numpy as np
from matplotlib.lines import Line2D

from .frame import Frame
from .style import BLUE, FAINT, STEPS


def draw_intervals(
    frame: Frame, estimate: np.ndarray, low: np.ndarray, high: np.ndarray, filled: np.ndarray
) -> tuple[Line2D, Line2D]:
    """Draw rows 0, 1, 2 and so on from the top, and return a filled and a hollow marker for the key.

    An interval that is NaN is left out, and an infinite end runs to the edge. Draw any other marks first.
    """
    ax, rows = frame.ax, np.arange(len(estimate))
    ends = np.concatenate([estimate, low, high])
    ax.update_datalim([(end, 0) for end in ends[np.isfinite(ends)]])
    ax.autoscale_view()
    limits = ax.get_xlim()
    ax.hlines(rows, low.clip(*limits), high.clip(*limits), color=BLUE, linewidth=1, gid="intervals")
    ax.set(xlim=limits, ylim=(len(rows) - 0.5, -0.5), axisbelow=True)
    ax.locator_params(axis="x", steps=STEPS)
    ax.grid(axis="x", color=FAINT, linewidth=0.4)
    dot: dict[str, Any] = {"color": BLUE, "markersize": 3.8, "markeredgewidth": 0.8, "zorder": 3}
    (full,) = ax.plot(estimate[filled], rows[filled], "o", gid="filled", **dot)
    (hollow,) = ax.plot(estimate[~filled], rows[~filled], "o", gid="hollow", markerfacecolor="white", **dot)
    return full, hollow
