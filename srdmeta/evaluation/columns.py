"""What each column of a data set is for: target, group, sample name or feature."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..errors import InputError
from ..text import listing, option

_IDENTIFIER = re.compile(
    r"|#|unnamed.*|.*[^a-z]id|id[^a-z].*|id|(?-i:[Nn]o|.*[a-z]I[Dd])\.?|nr\.?|number|index|(sample|specimen|spectrum"
    r"|subject|patient|group|batch|lot|replicate|rep|run|row|case|obs|object)s?[^a-z]*(id|no|nr|num|number|name|code)?\.?",
    re.IGNORECASE,
)


def place(rows: np.ndarray) -> str:
    """Name the marked rows, counting from 1 below the header."""
    return f"data row{'s' if rows.sum() > 1 else ''} {listing(np.flatnonzero(rows) + 1, limit=4)}"


def refuse_stray_words(name: str, cells: pd.Series) -> None:
    filled = cells.notna().to_numpy()
    words = filled & pd.to_numeric(cells.astype(str), errors="coerce").isna().to_numpy()
    if 0 < words.sum() < filled.sum() / 2:
        raise InputError(
            f"The column {cells.name!r} of {name} has {cells[words].iloc[0]!r} among its numbers, in "
            f"{place(words)}. Correct that, or remove the row or the column."
        )


@dataclass
class Roles:
    """What the user has said about all data sets, in options and by the choice of models."""

    target: Any = None
    group: Any = None
    ignore: Collection = ()
    keep: Collection = ()
    replicates: str | int | None = None
    task: str | None = None
    target_class: Any = None
    models_task: str | None = None  # what the models are for, if that is plain
    allow_missing: bool = False  # the user's own estimators may impute
    allow_text: bool = False  # or encode text
    kernel: bool = False  # X is rows x rows
    seen: dict = field(default_factory=dict, init=False)

    def target_of(self, name: str, frame: pd.DataFrame) -> Any:
        """The named column; failing that one with a usual name, or a last column of text."""
        if twice := list(frame.columns[frame.columns.duplicated()]):
            raise InputError(f"{name} has more than one column {listing(map(repr, twice))}. Rename them.")
        if self.target is not None and self.target == self.group:
            raise InputError(f"The column {self.target!r} cannot be both the target and the group.")
        free = [column for column in frame.columns if column != self.group and column not in self.ignore]
        if self.target is None:
            usual = [column for column in free if str(column).strip().lower() in ("class", "target", "label")]
            found = usual or [column for column in free[-1:] if not is_numeric_dtype(frame[column])]
            problem = f"Name the column to predict in {name} with {option('target')}"
        else:
            found = [column for column in frame.columns if column == self.target]
            problem = f"{name} has no column {self.target!r}"
        if len(found) == 1:
            return found[0]
        fewest_values_first = frame.nunique().sort_values(kind="stable").index
        raise InputError(f"{problem}. Its columns are {listing(map(repr, fewest_values_first), 8)}.")

    def sort_out(self, name: str, frame: pd.DataFrame) -> tuple[list, dict[Any, str]]:
        """The columns that name the samples, and those whose heading or text leaves their role in doubt."""
        names, doubts = [], {}
        for column, kind in frame.dtypes.items():
            headed = _IDENTIFIER.fullmatch(str(column).strip())
            if column in self.keep or (is_numeric_dtype(kind) and not headed):
                continue
            cells = frame[column]
            if is_numeric_dtype(kind):
                unique = cells.is_unique and (cells % 1 == 0).all()
                doubt = "is headed like a sample or group number"
            else:
                # Text with a digit in front, such as '3.2 mg', is more likely a measurement than a name.
                unique = cells.is_unique and (headed or not cells.astype(str).str.match(r"\W*\d").all())
                doubt = f"holds text, such as {listing(map(repr, cells.dropna().iloc[:1]))}"
                if not headed:
                    refuse_stray_words(name, cells)
            if unique:
                names.append(column)
            elif headed or not self.allow_text:
                doubts[column] = doubt
        return names, doubts

    def values_of(self, name: str, frame: pd.DataFrame) -> np.ndarray:
        """The features as one array."""
        text = [column for column, kind in frame.dtypes.items() if not is_numeric_dtype(kind)]
        if text and self.allow_text:
            return frame.to_numpy(dtype=object)
        if text:
            raise InputError(f"The column {text[0]!r} of {name} holds text. Code it as numbers.")
        values = np.ascontiguousarray(frame.to_numpy(dtype=np.float64, na_value=np.nan))
        bad = np.isinf(values) if self.allow_missing else ~np.isfinite(values)
        if bad.any():
            first = int(bad.any(axis=0).argmax())
            raise InputError(
                f"The column {frame.columns.tolist()[first]!r} of {name} has no finite number in "
                f"{place(bad[:, first])}. Fill it in, or remove the row or the column."
            )
        return values

    def check_all_found(self) -> None:
        """A misspelt group would leak replicates, so each named column must exist somewhere."""
        for column in [self.target, self.group, *self.ignore, *self.keep]:
            if column is not None and column not in self.seen:
                known = listing(map(repr, self.seen), 12)
                raise InputError(f"No data set has a column {column!r}. The columns are {known}.")


def ask_about(name: str, doubts: dict[Any, str]) -> None:
    """One question for all the columns of a data set that are in doubt."""
    if doubts:
        reasons = listing([f"the column {column!r} {why}" for column, why in doubts.items()], 8)
        raise InputError(
            f"In {name}, {reasons}. Give such a column as {option('group')} if it marks replicates, as "
            f"{option('ignore')} to leave it out, or as {option('keep')} if it is a measurement in numbers."
        )


def giveaways(X: np.ndarray, truth: np.ndarray, continuous: bool) -> dict[int, str]:
    """The columns whose values give the target away, and how. X has one row for each independent unit."""
    if len(X) < 10 or X.shape[1] < 2 or np.ptp(truth) == 0:
        return {}
    ordered, steps = np.sort(X.T), np.diff(X.T)
    levels = 1 + np.count_nonzero(np.diff(ordered), axis=1)
    varied = (ordered[:, 3] < ordered[:, -1]) & (ordered[:, 0] < ordered[:, -4])  # in more than a few rows
    in_order: Any = (steps >= 0).all(axis=1) | (steps <= 0).all(axis=1)
    suspects = varied & (in_order | (3 * levels <= 2 * len(X)) | (X[:10] % 1 == 0).all(axis=0))
    codes = np.unique(truth, return_inverse=True)[1]
    found = {at: _giveaway(X[:, at], codes, in_order[at]) for at in np.flatnonzero(suspects).tolist()}
    if continuous and len(X) >= 20:
        steps = np.diff(X[np.argsort(truth, kind="stable")].T)[:, np.diff(np.sort(truth)) > 0]
        follows = varied & ((steps >= 0).all(axis=1) | (steps <= 0).all(axis=1))
        close = np.abs((truth - truth.mean()) @ X) > 0.99 * len(X) * truth.std() * X.std(axis=0)
        if (follows | (close & varied)).sum() <= min(
            3, X.shape[1] / 3
        ):  # more are the channels of a clean signal
            found |= dict.fromkeys(np.flatnonzero(follows).tolist(), "is the target on another scale")
    return {at: why for at, why in found.items() if why}


def _giveaway(values: np.ndarray, codes: np.ndarray, in_order: bool) -> str | None:
    order = np.argsort(values, kind="stable")
    gaps, changes = np.diff(values[order]), np.diff(codes[order]) != 0
    n_classes, repeats = codes.max() + 1, np.count_nonzero(gaps == 0)
    whole, gap = (values % 1 == 0).all(), np.median(gaps[gaps > 0])
    classes_in_blocks = changes.sum() < n_classes <= len(values) / 2
    if not repeats:
        counts = whole and (in_order or gap == 1 or (classes_in_blocks and gap <= 10))
        return "runs like a sample number or a time" if counts or (in_order and classes_in_blocks) else None
    example = np.empty(n_classes)
    example[codes] = values
    if (example[codes] == values).all() and 2 * n_classes <= len(values):
        return "has one value for each value of the target, like a code for it"
    # A good measurement may also part the classes, but it does so in blocks, and not in whole steps.
    like_a_label = not classes_in_blocks or in_order or (whole and gap <= 3)
    by_chance = repeats * (1 - np.sum((np.bincount(codes) / len(codes)) ** 2))  # repeats with another target
    if like_a_label and repeats >= len(values) / 3 and by_chance >= 6 and not changes[gaps == 0].any():
        return "repeats its values only in rows with the same target, like a subject's number"
    return None
