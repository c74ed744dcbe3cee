"""Each score in its place, by method, row, metric and run, while what it means is still open."""

import unicodedata
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..text import count, listing
from . import limits
from .columns import Block, Key, combined, joined
from .questions import named

AXES = ("study", "row", "metric", "run")


@dataclass
class Draft:
    values: np.ndarray  # lines x methods
    methods: pd.Index
    labels: dict[str, pd.Index]  # by role; there is always "row"
    notes: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)  # what may say what the scores measure
    odd: np.ndarray | None = None  # as in `Numbers`
    factors: pd.DataFrame | None = None
    origin: np.ndarray | None = None  # where each line stood in the input, once some are gone
    turned: bool = False  # the rows were the columns of the input
    splits: bool = False  # the rows are runs on one data set
    folds: int | None = None
    test_size: float | None = None
    footer: int = 0  # the direction that a summary of ranks or wins shows
    corner: str = ""
    prose: str = ""
    is_file: bool = False
    metric_column: bool = False  # a column names the metric of each line
    recorded: Any = None  # the direction in the attrs of a frame, which may be stale
    hints: Sequence[str] = ()  # the headings that come from those attrs
    gone: Sequence[str] = ()  # labels of rows that were left out, which an option may still name
    mean_column: Hashable = None  # a last column of row means, which may be the reference

    @property
    def rows(self) -> pd.Index:
        return self.labels["row"]

    def shown(self, roles: Sequence[str] = AXES) -> pd.Index:
        """One label for each line."""
        return joined([Key("", self.labels[role]) for role in roles if role in self.labels])

    def without(self, lines: Any = (), methods: Any = ()) -> "Draft":
        if not len(lines) and not len(methods):
            return self
        down, across = (
            np.delete(np.arange(size), list(drop))
            for size, drop in zip(self.values.shape, (lines, methods), strict=True)
        )
        return replace(
            self,
            values=self.values[np.ix_(down, across)],
            odd=None if self.odd is None else self.odd[np.ix_(down, across)],
            methods=self.methods[across],
            labels={role: labels[down] for role, labels in self.labels.items()},
            factors=None if self.factors is None else self.factors.iloc[across],
            origin=down if self.origin is None else self.origin[down],
        )


def cells(
    marked: np.ndarray, rows: pd.Index, methods: pd.Index, content: Callable[[int, int], str] | None = None
) -> str:
    """Name the first marked cells as row/method."""
    places = [
        f"{rows[line]}/{methods[at]}" + (f" ({content(line, at)!r})" if content else "")
        for line in np.flatnonzero(marked.any(axis=1))[:6]
        for at in np.flatnonzero(marked[line])[:6]
    ]
    return listing(places if marked.sum() <= 6 else [*places[:5], f"{marked.sum() - 5:,} more"])


def draft_of(block: Block) -> Draft:
    """Put each number where its labels say. A plain table stays as it is."""
    numbers = block.sheet.numbers(block.columns.tolist(), block.lines)
    notes, shape = block.notes + numbers.notes, numbers.values.shape
    keys = [key for key in block.down + block.across if key.role]
    methods = [key for key in keys if key.role == "method"]
    long = any(key in block.down for key in methods)
    turned = any(key.role == "row" for key in block.across)
    if long:
        parts = {
            role: listing(key.name or "the header" for key in keys if key.role == role)
            for role in ("method", *AXES)
        }
        if not turned:
            notes.append(
                "Read "
                + ", ".join(f"each {role} from {found}" for role, found in parts.items() if found)
                + "."
            )
        if not any(key.role == "run" for key in keys):
            _number_namesakes(block, methods[-1], notes)
    at_method, at_line = ([np.arange(size)] * 2 for size in shape)  # the column and line that label each
    values, odd, absent = numbers.values.T, None if numbers.odd is None else numbers.odd.T, None
    if long or len(methods) < len(block.across):
        (method, at_method), (line, at_line) = (
            _numbered(block, chosen) for chosen in (methods, [key for key in keys if key not in methods])
        )
        limits.check_size(len(at_line[0]), len(at_method[0]), lines=True)
        source = np.full((len(at_line[0]), len(at_method[0])), -1)
        source[line, method] = np.arange(len(line))
        if np.count_nonzero(absent := source < 0) + len(line) > source.size:
            twice = np.setdiff1d(np.arange(len(line)), source)[0]
            place = (key.labels[twice // shape[0] if key in block.down else twice % shape[0]] for key in keys)
            raise InputError(
                f"The table has two results for {listing(place)}. Give each a name of its own, or remove one."
            )
        values = np.where(absent, np.nan, values.ravel()[source])
        odd = None if odd is None else np.where(absent, "", odd.ravel()[source])

    def taken(role: str, at: list[np.ndarray]) -> list[Key]:
        return [key.take(at[key in block.down]) for key in keys if key.role == role]

    found = {role: taken(role, at_line) for role in AXES}
    labels = {
        role: joined(part).rename(part[0].name or None if len(part) == 1 else None)
        for role, part in found.items()
        if part
    }
    splits = "row" not in labels and "study" not in labels and "run" in labels
    if "row" not in labels:
        stand_in = next((role for role in ("study", "run", "metric") if role in labels), None)
        if stand_in is None:
            raise InputError(
                "The table has one score for each method. A comparison needs several, as on several data sets."
            )
        labels["row"] = labels.pop(stand_in)
    parts_of = taken("method", at_method)
    draft = Draft(
        values,
        joined(parts_of).rename(None),
        labels,
        notes,
        block.headings,
        odd,
        turned=turned,
        splits=splits,
    )
    if len(parts_of) > 1:
        draft.factors = pd.DataFrame(
            {key.name or f"factor {at}": key.labels for at, key in enumerate(parts_of, 1)}
        )
    draft.folds = next(
        (len(key.levels) for key in found["run"] if "fold" in f"{key.name}{key.levels[0]}".lower()), None
    )
    draft.corner = str(draft.rows.name or "")
    draft.test_size, draft.origin = block.test_size, block.lines if absent is None else None
    if absent is not None and absent.any():
        _refuse_misspellings(draft.methods)
        _refuse_misspellings(draft.rows.unique())
        if "run" in labels and draft.rows.nunique() > 2:
            return _even_runs(draft, absent)
    return draft


def _numbered(block: Block, keys: list[Key]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Number the cells, line by line, by their labels; and give the column and line where each number is first."""
    lines, width = len(block.lines), len(block.columns)
    down, across = (
        combined([key for key in keys if key in side], size)
        for side, size in ((block.down, lines), (block.across, width))
    )
    firsts = [np.unique(codes, return_index=True)[1] for codes in (across, down)]
    codes = (down[:, None] * len(firsts[0]) + across).ravel()
    return codes, [np.tile(firsts[0], len(firsts[1])), np.repeat(firsts[1], len(firsts[0]))]


def _number_namesakes(block: Block, method: Key, notes: list[str]) -> None:
    """In a list of methods, two lines by one name are two methods, such as two sizes of one model."""
    codes = pd.Series(combined(block.down, len(block.lines)))
    again = codes.groupby(codes).cumcount().to_numpy()
    if again.any() and 2 * np.count_nonzero(again) < len(again):
        notes.append(
            f"Numbered the lines that repeat the name of {named('method', method.labels[again > 0].unique())}."
        )
        method.labels = pd.Index(
            [f"{name} ({at + 1})" if at else name for name, at in zip(method.labels, again, strict=True)]
        )
        del method.codes


def _even_runs(draft: Draft, absent: np.ndarray) -> Draft:
    """Where methods have runs of their own, each gets its mean. A run that failed leaves the result missing."""
    group = combined([Key("", labels) for role, labels in draft.labels.items() if role != "run"], len(absent))
    runs = pd.DataFrame(~absent).groupby(group).sum().to_numpy()
    if ((runs == 0) | (runs == np.bincount(group)[:, None])).all() or (
        draft.odd is not None and (draft.odd > " ").any()
    ):
        return draft
    totals = np.zeros(runs.shape)
    np.add.at(totals, group, np.where(absent, 0, draft.values))
    first = np.unique(group, return_index=True)[1]
    fewest, most = runs[runs > 0].min(), count(int(runs.max()), "run")
    draft.notes.append(
        "The methods do not share their runs. Each score is the mean of "
        f"{most if fewest == runs.max() else f'{fewest} to {most}'}."
    )
    labels = {role: labels[first] for role, labels in draft.labels.items() if role != "run"}
    return replace(draft, values=totals / np.where(runs, runs, np.nan), labels=labels, odd=None)


def _refuse_misspellings(labels: pd.Index) -> None:
    """Two spellings of one name split its results, which then look missing."""
    seen: dict[str, str] = {}
    for label in map(str, labels):
        other = seen.setdefault(unicodedata.normalize("NFKC", label).casefold().strip("."), label)
        if other != label:
            raise InputError(
                f"{other!r} and {label!r} may be one name, and results are missing. Spell them alike, or "
                "tell them apart more clearly."
            )
