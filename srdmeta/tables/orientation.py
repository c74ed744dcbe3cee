"""Whether the methods lie along the lines or the columns: by labels, summaries, bold cells and values."""

import re
import warnings

import numpy as np
import pandas as pd

from ..text import listing, option
from . import measures, names
from .columns import Block, Key, joined
from .options import Options
from .questions import Question
from .sheet import BOLD_CELL
from .summaries import holds_ranks, is_unlike


def methods_in_lines(block: Block, side: Key, options: Options) -> bool:
    """Whether `side` names the methods. Where options are shared, `methods_in` counts only in doubt."""
    rows, columns = side.levels, joined(block.across).tolist()
    corner, *top = re.split(r"\s*[\\/]\s*", side.name)
    role = names.heading(corner) or {"method": "row", "row": "method"}.get(
        names.heading(top[0]) or "" if top else ""
    )
    in_rows = names.share_of_methods(rows)
    in_columns = max((names.share_of_methods(key.levels) for key in block.across), key=abs)
    # A corner may head the header instead, as 'Method' does beside LDA and kNN.
    if abs(in_rows - in_columns) >= 0.5 and role == ("row" if in_rows > in_columns else "method"):
        role = None
    numbers = block.sheet.numbers(block.columns.tolist(), block.lines[:2000])
    turned = _evidence(columns, block.across, numbers.values, "columns") | {
        f"their heading is {side.name}": 2 * (role == "method"),
        "their names look like it": int(in_rows - in_columns >= 0.25),
        "a column describes them": int(
            any(map(names.describes_methods, columns)) and not any(map(names.is_reference, columns))
        ),
    }
    straight = sum(_evidence(side.labels[:2000].tolist(), [side], numbers.values.T, "rows").values()) + 2 * (
        role in ("row", "metric", "run", "study")
    )
    straight += 2 * (in_columns - in_rows >= 0.25) + (
        role != "method" and any(map(names.is_reference, columns))
    )
    straight += 3 * (
        holds_ranks(numbers.values.T)
        or (options.rule is None and str(options.reference) in map(str, columns))
    )
    if numbers.odd is not None:
        bold = numbers.odd == BOLD_CELL
        by_column, by_row = _marks_extremes(numbers.values, bold), _marks_extremes(numbers.values.T, bold.T)
        turned["each column has its best in bold"] = 2 * (by_column > max(by_row + 0.25, 0.7))
        straight += 2 * (by_row > max(by_column + 0.25, 0.7))
    votes = sum(turned.values())
    if not block.sheet.is_file and votes == turned["a column sums them up"] == 1:
        return False
    if (
        straight
        and not votes
        and (not block.sheet.is_file or role != "row" or straight > 2 or names.numbered(rows) is not None)
    ):
        return False
    plain = [not (names.summary_kind(name) or names.may_be_fact(name)) for name in columns]
    shape = _shape(numbers.values[plain]) if block.sheet.is_file and options.rule == "best" else 0
    if votes >= straight + (1 if role == "method" else 2) and not (votes == 2 and shape < -3):
        why = listing(reason for reason, weight in turned.items() if weight)
        block.notes.append(
            f"Took the rows as the methods, since {why}. If not, say {option('methods_in', 'columns')}."
        )
        return True
    if not votes and not straight:
        if names.numbered(rows) is not None or (shape <= 0 if block.sheet.has_columns else shape < 0):
            return False
    elif straight > votes and votes < 2 and (shape < 3 or straight > 2):
        return False
    if options.methods_in:
        return options.methods_in == "rows"
    answers = {listing(rows, 4): {"methods_in": "rows"}, f"{listing(columns, 4)} ": {"methods_in": "columns"}}
    likelier = 1 if votes - straight + np.clip(shape, -1.5, 1.5) > 0 else -1
    raise Question("Which are the methods: the rows or the columns?", dict(list(answers.items())[::likelier]))


def _evidence(labels: list, keys: list[Key], values: np.ndarray, side: str) -> dict[str, int]:
    """Why the labels of one side are not the methods, with the weight of each reason."""
    ends = {
        at: names.summary_kind(labels[at])
        for at in range(len(labels))
        if not 2 < at < len(labels) - 4 and labels[at] != ""
    }
    kinds = {at: kind[0] for at, kind in ends.items() if kind and (kind[1] or not measures.sense(labels[at]))}
    ranked = any(
        kind in ("rank", "wins") and is_unlike(values[at], np.delete(values, list(kinds), 0))
        for at, kind in kinds.items()
    )
    crossed = side == "columns" and len(keys) == 1 and measures.split_off(labels)
    return {
        f"the {side} are measures": 3
        * (not crossed and all(measures.are_measures(key.levels) for key in keys)),
        f"the {side} are runs": 3
        * any(names.heading(names.numbered(key.levels) or "?") == "run" for key in keys),
        "the header names data sets": 2 * (side == "columns" and all(key.role == "row" for key in keys)),
        "a column ranks them": 2 * ranked,
        "a column sums them up": int("mean" in kinds.values()),
    }


def _marks_extremes(values: np.ndarray, bold: np.ndarray) -> float:
    """The share of lines in which the bold cells are just the largest, or just the smallest."""
    ends = (np.fmax.reduce(values, axis=1, keepdims=True), np.fmin.reduce(values, axis=1, keepdims=True))
    return float(
        np.mean(bold.any(axis=1) & np.any([(~bold | (values == end)).all(axis=1) for end in ends], axis=0))
    )


def _shape(values: np.ndarray) -> float:
    """How many times more the columns differ than the rows; negative for the reverse, and 0 if it may be chance.

    Data sets mostly differ more than methods do. Past 3, both sides also show a clear effect.
    """
    if min(values.shape) < 2 or max(values.shape) < 3:
        return 0
    with warnings.catch_warnings(action="ignore"):
        ranks = pd.Series(values.ravel()).rank().to_numpy().reshape(values.shape)
        columns, rows = np.nanmean(ranks, axis=1, keepdims=True), np.nanmean(ranks, axis=0, keepdims=True)
        noise = np.nanvar(ranks - columns - rows) * ranks.size / np.prod(np.subtract(ranks.shape, 1))
        clear = [np.nanvar(means, ddof=1) * ranks.size / means.size > 4 * noise for means in (columns, rows)]
        ratio = np.nanstd(columns, ddof=1) / np.nanstd(rows, ddof=1)
        most = np.inf if all(clear) else 2.9
        return (
            min(ratio, most)
            if ratio > 1 and clear[0]
            else -min(1 / ratio, most)
            if ratio < 1 and clear[1]
            else 0
        )
