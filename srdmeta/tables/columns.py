"""A sheet as a block of numbers, with the labels that tell its lines apart and those that tell its columns apart."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import InputError
from ..text import listing, option
from . import measures, names
from .options import COLUMN_OPTIONS, Options
from .questions import Question, named
from .sheet import Sheet

_STATISTIC = re.compile(r"(?i)[ _.]\(?(?:mean|avg)\)?$|^(?:mean|avg)[ _.]")


@dataclass(eq=False)
class Key:
    """A column of labels, or a row of the header."""

    name: str
    labels: pd.Index
    role: str | None = None  # method, row, metric, run or study
    given: bool = False  # by the user

    @cached_property
    def codes(self) -> np.ndarray:
        return self.labels.factorize(use_na_sentinel=False)[0]

    @cached_property
    def levels(self) -> list[Hashable]:
        return self.labels.unique().tolist()

    def take(self, at: np.ndarray) -> "Key":
        return Key(self.name, self.labels[at], self.role, self.given)


def combined(keys: Sequence[Key], size: int) -> np.ndarray:
    """Number the combinations of labels in order of appearance."""
    codes = keys[0].codes if keys else np.zeros(size, int)
    for key in keys[1:]:
        codes = pd.factorize(codes * size + key.codes)[0]
    return codes


def groups(*keys: Key) -> int:
    return int(combined(keys, len(keys[0].labels)).max()) + 1 if keys else 1


def joined(keys: Sequence[Key]) -> pd.Index:
    if len(keys) == 1:
        return keys[0].labels
    parts = zip(*(key.labels.tolist() for key in keys), strict=True)
    return pd.Index([" ".join(str(part) for part in label if part != "") for label in parts])


@dataclass
class Block:
    sheet: Sheet
    columns: np.ndarray  # where the numbers stand in the sheet
    lines: np.ndarray
    down: list[Key]
    across: list[Key]
    notes: list[str]
    headings: list[str] = field(default_factory=list)  # what may say what the scores measure
    test_size: float | None = None

    def keep_lines(self, stay: np.ndarray) -> None:
        if not stay.all():
            self.lines, self.down = self.lines[stay], [key.take(stay) for key in self.down]

    def keep_columns(self, stay: np.ndarray) -> None:
        if not stay.all():
            self.columns, self.across = self.columns[stay], [key.take(stay) for key in self.across]


def block_of(sheet: Sheet, options: Options) -> Block:
    """Sort the columns into labels and numbers, and leave out what the user excludes, and spreads."""
    given = {
        at: name.removesuffix("_column") for name in COLUMN_OPTIONS for at in options.named(name, sheet.names)
    }
    options.check_found(*COLUMN_OPTIONS)
    notes = list(sheet.notes)
    labels, numeric = _sort(sheet, given, options, notes)
    down = [Key(str(sheet.names[at]), sheet.labels(at), given.get(at), at in given) for at in labels]
    if not numeric:
        raise InputError(
            "The table has no column of numbers. It needs one for each method, or one of scores."
        )
    last = [key.labels[-1] for key in down if key.labels[-1] != ""]
    total = len(down) > 1 and len(numeric) == 1 and len(last) == 1 and names.summary_kind(last[0])
    for at, key in enumerate(down[:-1]):  # A merged cell holds its label in its first line only.
        cells = key.labels.tolist()
        if cells[0] != "" and "" in cells and (at == 0 or names.heading(key.name) or key.given):
            above = ""
            down[at] = Key(
                key.name, pd.Index([above := cell or above for cell in cells]), key.role, key.given
            )
    if sheet.sections:
        down.append(Key("section", pd.Index(sheet.sections)))
    heads = zip(*(sheet.parts[at] for at in numeric), strict=True)
    across = [Key(name, pd.Index(list(level))) for name, level in zip(sheet.part_names, heads, strict=True)]
    block = Block(
        sheet, np.array(numeric), np.arange(sheet.values.shape[1]), down, across, notes, [*sheet.headings]
    )
    if total:
        notes.append(f"Left out the summary row {last[0]}.")
        block.keep_lines(block.lines < block.lines[-1])
    for keys, keep in ((block.down, block.keep_lines), (block.across, block.keep_columns)):
        if (
            len(keys) > 1 and options.exclude
        ):  # Single rows go later, as a footer may first show the direction.
            stay = np.ones(len(keys[0].labels), bool)
            stay[[at for key in keys for at in options.named("exclude", key.labels)]] = False
            keep(stay)
    if not len(block.lines) or not len(block.columns):
        raise InputError(f"{option('exclude')} leaves nothing of the table.")
    for at in [at for at, name in enumerate(sheet.names) if name == "test_size" and at in labels]:
        block.test_size = float(np.nanmean(sheet.numbers([at]).values))
        block.down = [key for key in block.down if key.name != "test_size"]
    _drop_spreads(block, options)
    return block


def is_counting(values: np.ndarray) -> bool:
    """0, 1, 2, ... or 1, 2, 3, ..."""
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _is_whole(values: np.ndarray) -> bool:
    return not (np.abs(values - np.rint(values)) > 0).any()


def _sort(
    sheet: Sheet, given: dict[int, str], options: Options, notes: list[str]
) -> tuple[list[int], list[int]]:
    labels: list[int] = []
    numeric: list[int] = []
    excluded, kept = options.named("exclude", sheet.names), options.named("keep", sheet.names)
    logged = any(str(name).startswith("metrics.") for name in sheet.names)  # as MLflow marks its results
    beside = False
    for at, name in enumerate(sheet.names):
        kind, blank = sheet.kind(at), names.is_blank(name)
        beside = blank and (beside or (kind == "empty" and bool(numeric)))
        if at in excluded or (kind == "empty" and (blank or names.heading(name))):
            continue
        if beside:
            notes.append("Left out the cells beside the table.")
        elif blank and any(
            sheet.texts.get(column, [""])[0].strip() in ("±", "+/-") for column in (at, at - 1)
        ):
            notes.append("Left out the spreads that follow ±.")
        elif given.get(at) == "score" or at in kept or isinstance(name, names.Kept):
            numeric.append(at)
        elif (
            at in given
            or at < sheet.levels
            or kind == "text"
            or name == "test_size"
            or (logged and not str(name).startswith("metrics."))
            or (kind == "mixed" and (not numeric + labels or names.heading(name) or names.may_be_fact(name)))
            or (
                kind != "empty"
                and isinstance(name, str)
                and _holds_labels(sheet, at, not numeric, not labels)
            )
        ):
            labels.append(at)
        elif blank:
            raise InputError(f"Column {at + 1} holds numbers but has no name. Give it one, or delete it.")
        else:
            numeric.append(at)
    free = [at for at in numeric if at not in kept and at not in given and isinstance(sheet.names[at], str)]
    if len(numeric) > 2 and numeric[0] in free and _numbers_the_rows(sheet, numeric, bool(labels)):
        labels.append(numeric.pop(0))
    elif labels and len(numeric) > 1:
        for at in _settings(sheet, labels, [at for at in free if at != numeric[-1] or len(numeric) == 2]):
            labels.append(numeric.pop(numeric.index(at)))
    if (
        len(labels) == 1
        and not given
        and not sheet.levels
        and sheet.kind(labels[0]) == "numbers"
        and not names.is_blank(name := sheet.names[labels[0]])
    ):
        notes.append(
            f"Took the numbers in column {name} as row labels. If it is a method, say {option('keep', name)}."
        )
    return sorted(labels), numeric


def _holds_labels(sheet: Sheet, column: int, leading: bool, first: bool) -> bool:
    """Whether a column of numbers labels the rows, as its name may suggest."""
    name, values = sheet.names[column], sheet.values[column]
    if not (role := names.heading(name)):
        return False
    whole = _is_whole(values)
    if names.is_blank(name):
        return leading and (whole or first)
    if column in sheet.texts:  # such as 007 and 1e3 among words, or decorated scores
        whole = not any(mark in cell for cell in sheet.typed(column) for mark in ".,±%(")
    if leading and first:
        return whole or role == "row"
    # 'Model' beside 'Baseline' and 'No' beside 'SNV' are methods, unless they count or repeat as labels do.
    return whole and (
        role in ("run", "row") or is_counting(values) or 3 * len(set(sheet.typed(column))) <= len(values)
    )


def _numbers_the_rows(sheet: Sheet, numeric: list[int], labelled: bool) -> bool:
    """Whether the first column of numbers counts the rows. One that rises as a setting does is asked about."""
    name, values = str(sheet.names[numeric[0]]), sheet.values[numeric[0]]
    if len(values) < 3 or not np.isfinite(values).all() or not (values[1:] > values[:-1]).all():
        return False
    others = sheet.numbers(numeric[1:]).values
    whole = _is_whole(others)
    if not whole and (
        is_counting(values) or (_is_whole(values) and not labelled and measures.is_measure(name))
    ):
        return True
    even = len(values) > 5 and np.allclose(np.diff(values), values[1] - values[0], atol=0)
    ranks = whole and not (others > len(values)).any()  # Then the first method may well be in order.
    if (
        labelled
        or ranks
        or not (even or (_is_whole(values) and not whole))
        or (even and np.allclose(np.diff(others[0], 2), 0))
    ):
        return False
    answers = {"it labels the rows": {"row_column": name}, "it is a method": {"keep": name}}
    raise Question(f"Column {name} rises from row to row, as a setting does.", answers)


def _settings(sheet: Sheet, labels: list[int], candidates: list[int]) -> list[int]:
    """Where labels repeat, the columns of numbers that tell the lines apart with a few evenly used values."""
    keys, found, size = [Key("", sheet.labels(at)) for at in labels], list[int](), sheet.values.shape[1]
    keys = [
        key
        for key, at in zip(keys, labels, strict=True)
        if len(key.levels) < size
        or (not found and len(labels) == 1)
        or names.heading(sheet.names[at]) in ("row", "method")
    ]
    for at in candidates:
        if 3 * (before := groups(*keys)) > 2 * size:
            break
        key = Key("", sheet.labels(at))
        uses = np.bincount(key.codes)
        if (
            uses.min() > 1
            and 4 * uses.min() >= uses.max()
            and groups(*keys, key) >= 1.5 * before
            and not measures.sense(sheet.names[at])
            and len(found) + 1 < len(candidates) + (len(candidates) < len(sheet.names) - len(labels))
        ):
            keys.append(key)
            found.append(at)
    return found


def _drop_spreads(block: Block, options: Options) -> None:
    """Leave out standard deviations that have columns or lines of their own, as in LDA_mean, LDA_std."""
    for noun, keys in (("column", block.across), ("row", block.down)):
        if not any(names.spread_of(label) is not None for key in keys for label in key.levels[-40:]):
            continue
        labels = joined(keys).tolist()
        spreads = {
            at: of
            for at, name in enumerate(labels)
            if (of := names.spread_of(name)) is not None and name not in options.keep
        }
        stems = {
            measures.words(_STATISTIC.sub("", str(name))): at
            for at, name in enumerate(labels)
            if at not in spreads
        }
        owners = {
            at: stems.get(of, -1) if of else at - 1 if len(spreads) > 1 else -1 for at, of in spreads.items()
        }
        values = block.sheet.numbers(block.columns.tolist(), block.lines).values
        size = np.nan_to_num(np.abs(values), posinf=0).mean(axis=int(noun == "column"))
        # One such column is a method, as 'CART 1 SE' beside 'CART 1' is, unless its values are far smaller.
        regular = 2 * len(spreads) >= len(labels) > 2
        if drop := [
            at for at, owner in owners.items() if owner >= 0 and (regular or size[at] < size[owner] / 2)
        ]:
            block.notes.append(f"Left out the spread or rank in {named(noun, [labels[at] for at in drop])}.")
            (block.keep_columns if noun == "column" else block.keep_lines)(~np.isin(range(len(labels)), drop))
            bare = block.across[0].labels.astype(str).str.replace(_STATISTIC, "", regex=True)
            if noun == "column" and len(keys) == 1 and bare.is_unique:
                block.across = [Key(keys[0].name, bare)]
    for key in block.down:
        if (
            len(block.down) > 1
            and (key.role or names.heading(key.name)) == "run"
            and names.numbered(key.levels) is not None
            and (summaries := [label for label in key.levels if label != "" and names.summary_kind(label)])
        ):
            block.notes.append(f"Left out the lines whose {key.name} is {listing(summaries, joint='or')}.")
            return block.keep_lines(~key.labels.isin(summaries))
