"""The sum of ranking differences."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from .options import TableOptions, rank_table
from .ranked import Ranked


def srd(
    table: Any,
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """How far each method's ranking of the rows is from the reference's. Smaller is closer.

    Parameters
    ----------
    table
        A DataFrame or 2-D array: rows are objects, such as data sets, and columns are methods.
    reference
        "best", "max", "min", "mean", "median", "trimmed-mean", "weighted-mean", "mean-rank", "consensus",
        the name of a column, or one value a row. "best" is the table's own `Reference` column if it has one,
        and otherwise the best score in each row.
    higher_is_better
        False for errors or times. For a mixed table, one bool a row, or a mapping such as `{"time": False}`.
    scaling
        "standardize", "range", "unit-length" or "max": scale each method before the reference is fused.
    weights, trim
        For "weighted-mean", a weight by method (1 where not named). For "trimmed-mean", the share cut from
        each end (0.2).
    missing
        "drop-rows", "drop-methods" or "worst". By default a missing result is an `InputError`.

    Returns
    -------
    `srd` and `srd_percent` by method, in the table's order. `attrs` holds the notes and settings.

    Examples
    --------
    >>> srd(pd.DataFrame({"steady": [1, 2, 3, 4], "erratic": [0, 2.5, 1, 2]}))
             srd  srd_percent
    steady     0          0.0
    erratic    4         50.0
    """
    ranked = rank_table(table, **options)
    return ranked.by_method(srd=ranked.srd.copy(), srd_percent=ranked.srd_percent)


def worked_table(
    table: Any,
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """The working behind `srd`, row by row.

    The columns come in three groups: "reference" (its value and rank), and "rank" and "difference" by method.
    So `worked_table(table)["difference"].sum()` is the SRD.
    """
    ranked = rank_table(table, **options)
    rows = ranked.table.rows

    def work(part: Ranked, present: np.ndarray | slice) -> np.ndarray:
        lines = np.full((2, len(part.ranks), len(rows)), np.nan)
        lines[:, :, present] = part.ranks / 2, np.abs(part.ranks - part.reference_ranks) / 2
        return lines

    ranks, differences = ranked.each_method(lambda part, present: list(work(part, present)))
    groups = {
        "reference": pd.DataFrame({"value": ranked.reference, "rank": ranked.reference_ranks / 2}, rows),
        "rank": pd.DataFrame(ranks.T, rows, ranked.methods),
        "difference": pd.DataFrame(differences.T, rows, ranked.methods),
    }
    frame = pd.concat(groups, axis=1)
    frame.attrs = {"notes": list(ranked.table.notes), "settings": ranked.settings}
    return frame
