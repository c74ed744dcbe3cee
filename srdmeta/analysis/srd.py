"""The sum of ranking differences."""

from typing import Any, Unpack

import numpy as np
import pandas as pd

from .docstrings import documented
from .options import TableOptions, rank_table
from .ranked import Ranked


@documented
def srd(
    table: Any,
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """How far each method's ranking of the rows is from the reference's. Smaller is closer.

    Parameters
    ----------
    $table
    $reference
    $reading

    Returns
    -------
    DataFrame
        `srd` and `srd_percent` by method, in the table's order. `attrs` holds the notes and settings.

    Notes
    -----
    The sum of ranking differences (SRD) does not see how high the scores are; `level` does.

    References
    ----------
    $racz

    Examples
    --------
    >>> table = pd.DataFrame({"steady": [1, 2, 3, 4], "erratic": [0, 2.5, 1, 2]})
    >>> srd(table)
             srd  srd_percent
    steady     0          0.0
    erratic    4         50.0
    """
    ranked = rank_table(table, tested=False, **options)
    return ranked.by_method(srd=ranked.srd.copy(), srd_percent=ranked.srd_percent)


@documented
def worked_table(
    table: Any,
    **options: Unpack[TableOptions],
) -> pd.DataFrame:
    """The working behind `srd`, row by row.

    Parameters
    ----------
    $table
    $reference
    $reading

    Returns
    -------
    DataFrame
        Its columns come in three groups: "reference" (its value and rank), and "rank" and "difference" by method.

    Examples
    --------
    >>> table = pd.DataFrame({"steady": [1, 2, 3, 4], "erratic": [0, 2.5, 1, 2]})
    >>> worked_table(table)["difference", "erratic"].tolist()
    [0.0, 2.0, 1.0, 1.0]
    """
    ranked = rank_table(table, tested=False, **options)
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
