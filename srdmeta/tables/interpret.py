"""The one step from a file, a DataFrame or an array to `Scores`."""

import os
from dataclasses import replace
from typing import Any, TypedDict, Unpack

import numpy as np
import pandas as pd

from ..errors import InputError
from ..scores import REFERENCE_RULES, Direction, Reference, Scores
from ..text import listing
from .check import check_table
from .names import is_reference
from .read import read_table


class ReadOptions(TypedDict, total=False):
    """What a user may say about a table, to `read_scores` or to any analysis."""

    higher_is_better: Direction | None
    reference: Reference
    missing: str | None
    rows: str | None
    test_size: float | None


def read_scores(source: Any, **options: Unpack[ReadOptions]) -> Scores:
    """Read results from a file, a DataFrame or an array."""
    return as_scores(read_table(source) if isinstance(source, str | os.PathLike) else source, **options)


def as_scores(table: Any, **options: Unpack[ReadOptions]) -> Scores:
    """Scores ready for an analysis. Their `reference` is set exactly when it is given and not to be fused."""
    reference: Any = options.pop("reference", "best")
    given: Any = {name: value for name, value in options.items() if value is not None}
    if isinstance(table, Scores):
        scores = replace(table, **given) if given else table
    else:
        checked = check_table(
            table, higher_is_better=given.pop("higher_is_better", True), missing=given.pop("missing", None)
        )
        if (
            checked.kept is not None
            and isinstance(reference, list | np.ndarray)
            and len(reference) == len(table)
        ):
            reference = np.asarray(reference)[checked.kept]
        own = next(filter(is_reference, checked.methods.tolist()), None)
        scores = Scores(
            checked.values.T,
            methods=checked.methods,
            row_labels=checked.rows,
            higher_is_better=~checked.lower,
            reference=own,
            notes=checked.notes,
            **given,
        )
        if own is not None and isinstance(reference, str) and reference in ("best", own):
            scores = scores.noting(f"The column {own} is taken as the reference, not as a method.")
    return _with_reference(scores, reference)


def _with_reference(scores: Scores, reference: Any) -> Scores:
    own = None if scores.reference is None else scores.reference.name
    if not isinstance(reference, str) and np.ndim(reference):
        reference = reference.rename(None) if isinstance(reference, pd.Series) else reference
    elif str(reference) in ("best", str(own)):
        return scores
    elif (rule := str(reference).replace("_", "-")) in REFERENCE_RULES:
        if reference in scores.methods:
            scores = scores.noting(
                f"The reference is {REFERENCE_RULES[rule]}; the column {reference} is ranked as a method."
            )
        reference = None
    elif matches := [name for name in scores.methods if str(name) == str(reference)]:
        reference = matches[0]
    else:
        raise InputError(
            f"reference must be one of {', '.join(REFERENCE_RULES)}, a column ({listing(scores.methods)}) "
            f"or one value a row; got {reference!r}."
        )
    if own is not None:
        scores = scores.noting(f"The column {own} is left out, as another reference is used.")
    return scores if reference is None and scores.reference is None else replace(scores, reference=reference)
