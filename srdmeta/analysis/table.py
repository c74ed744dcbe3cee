"""`Scores` as the kernels take them: one number for each method and row."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..errors import InputError
from ..scores import Scores
from ..tables import ReadOptions, as_scores
from ..text import listing


@dataclass(frozen=True)
class Table:
    values: np.ndarray  # float64, methods x rows, C order. Never written to: it may be the user's memory.
    rows: pd.Index
    methods: pd.Index
    lower: np.ndarray  # by row: lower is better there
    notes: tuple[str, ...]
    reference: np.ndarray | None  # where the user gave one
    reference_name: Hashable
    scores: Scores


def prepare(table: Any, **options: Unpack[ReadOptions]) -> Table:
    """Interpret a table, and check that it can be analysed. A `Table` passes through."""
    if isinstance(table, Table):
        return table
    scores = as_scores(table, **options)
    if scores.missing == "worst":
        worst = np.where(scores.higher_is_better, np.nanmin(scores.values, 1), np.nanmax(scores.values, 1))
        scores = replace(scores, values=np.where(np.isnan(scores.values), worst[:, None], scores.values))
    if len(scores.methods) < 2:
        raise InputError("Beside the reference, the table has fewer than 2 methods. Add one to compare.")
    reference, name = None, None
    if scores.reference is not None:
        reference, name = scores.reference.to_numpy(), scores.reference.name
        if not np.isfinite(reference).all():
            places = listing(scores.row_labels[~np.isfinite(reference)])
            raise InputError(
                f"The reference is missing or infinite in row {places}. Fill it in or drop the row."
            )
    lower = ~scores.higher_is_better
    return Table(
        scores.values.T, scores.row_labels, scores.methods, lower, scores.notes, reference, name, scores
    )
