"""A quick look at a DataFrame. Where it shows that the steps of `interpret` would change nothing, they are skipped."""

from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from ..scores import Scores
from . import float32, limits, measures, names
from .interpret import with_reference
from .options import Options
from .scale import is_uneven
from .summaries import may_end_in_mean

_SIMPLE = {"higher_is_better", "reference", "missing"}


def plain_scores(frame: pd.DataFrame, options: Options) -> Scores | None:
    """The scores of a frame of numbers whose labels and values raise no doubt; None for any other."""
    rows, methods, higher = frame.index, frame.columns, options.higher_is_better
    said = (name for name, value in options.given.items() if value is not None)
    if not _SIMPLE.issuperset(said) or not isinstance(higher, bool | None) or frame.attrs.keys() - {"notes"}:
        return None
    if rows.nlevels > 1 or methods.nlevels > 1 or not (rows.is_unique and methods.is_unique):
        return None
    labels = [tuple(np.asarray(axis).tolist()) if axis.dtype.kind == "O" else () for axis in (rows, methods)]
    if not _are_plain(*labels, rows.name, methods.name):
        return None
    limits.check_size(len(rows), len(methods))
    values = frame.to_numpy()
    if values.dtype.kind not in "fiu" or min(values.shape) < 2:
        return None
    values, first = np.asfortranarray(values, float), values[:8, 0].tolist()
    sides = zip(labels, (values, values.T), strict=True)
    if (
        first == sorted(set(first))  # It may number the rows.
        or is_uneven(values)
        or any(side and names.may_hide_summary(side) and may_end_in_mean(lines) for side, lines in sides)
        or float32.restore(values) is not values
    ):
        return None
    notes, higher = frame.attrs.get("notes", ()), higher is not False
    scores = Scores(
        values,
        methods=methods,
        row_labels=rows,
        higher_is_better=higher,
        missing=options.missing,
        notes=notes,
    )
    return with_reference(scores, options.reference)


@lru_cache(maxsize=16)
def _are_plain(rows: tuple[Any, ...], methods: tuple[Any, ...], corner: Any, heading: Any) -> bool:
    return not (
        names.telling_among(rows)
        or names.telling_among(methods)
        or any(
            names.heading(name) or names.is_reference(name) or str(name) != str(name).strip()
            for name in methods
        )
        or any(measures.sense(text) < 0 or names.summary_kind(text) for text in (corner, heading) if text)
        or names.heading(corner or "") in ("metric", "run")
        or any(names.heading(side) == "method" for side in str(corner).replace("\\", "/").split("/"))
        or names.heading(heading or "") not in ("counter", "method", None)
        or any(names.names_runs(names.numbered(side)) for side in (rows, methods))
        or names.share_of_methods(rows) - names.share_of_methods(methods) >= 0.25
    )
