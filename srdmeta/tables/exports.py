"""Results that programs save in shapes of their own: JSON, scikit-learn's searches, and one file a method."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from . import names
from .from_frame import from_frame, to_frame
from .sheet import Sheet

_SPLIT = re.compile(r"split(\d+)_test_(.+)")
_SCALARS = (str, int, float, bool, type(None))


def from_json(name: str, text: str, decimal: str | None) -> Sheet:
    """JSON or JSON Lines: records, or scores nested by their labels. A list of numbers holds runs."""
    documents, decoder, at = [], json.JSONDecoder(), 0
    try:
        while start := re.compile(r"\S").search(text, at):
            document, at = decoder.raw_decode(text, start.start())
            documents.append(document)
        top, skipped = documents if len(documents) > 1 else documents[0], dict[str, None]()
        if isinstance(top, dict) and {"columns", "data"} <= top.keys():  # as pandas and wandb save a table
            frame = pd.DataFrame(top["data"], top.get("index"), top["columns"])
        elif isinstance(top, list) and isinstance(top[0], list):
            frame = (
                pd.DataFrame(top[1:], columns=top[0]) if isinstance(top[0][-1], str) else pd.DataFrame(top)
            )
        else:
            frame = pd.DataFrame(_records(top, {}, skipped))
    except (ValueError, TypeError, IndexError, RecursionError) as error:
        raise InputError(f"{name} holds JSON that cannot be read as a table: {error}.") from None
    if "level 1" in frame and "run" in frame and frame.shape[1] > 3 and frame["level 1"].nunique() == 1:
        frame = frame.drop(columns="level 1")
    sheet = replace(from_frame(frame, decimal), is_file=True, has_columns="level 1" not in frame)
    if skipped:
        sheet.notes.append(
            f"Left out the entries {', '.join(list(skipped)[:8])}, which stand beside the results."
        )
    return sheet


def _records(node: Any, labels: dict[str, str], skipped: dict[str, None]) -> Iterator[dict[str, Any]]:
    if isinstance(node, list):
        for each in node:
            record = pd.json_normalize(each).iloc[0].to_dict() if dict in map(type, each.values()) else each
            yield from _lines(labels | record)
        return
    nested = {
        key: each
        for key, each in node.items()
        if each and (isinstance(each, dict) or (isinstance(each, list) and isinstance(each[0], dict)))
    }
    if sum(isinstance(each, int | float) for each in node.values()) > len(nested) * 3 or not nested:
        yield from _lines(labels | {key: each for key, each in node.items() if key not in nested})
        skipped |= dict.fromkeys(nested)
        return
    skipped |= dict.fromkeys(key for key in node if key not in nested)
    for key, each in nested.items():
        yield from _records(each, labels | {f"level {len(labels) + 1}": key}, skipped)


def _lines(record: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """One line for each place in the lists of a record."""
    lists = {key: each for key, each in record.items() if isinstance(each, list)}
    single = {key: each for key, each in record.items() if isinstance(each, _SCALARS)}
    columns = len({len(each) for each in lists.values()}) == 1 and not single
    lists = {
        key: each
        for key, each in lists.items()
        if columns or all(isinstance(x, int | float | None) for x in each)
    }
    for at in range(max(map(len, lists.values()), default=0)):
        places = {
            key: each[at] if isinstance(each[at], _SCALARS) else str(each[at])
            for key, each in lists.items()
            if at < len(each)
        }
        yield single | ({} if columns else {"run": at + 1}) | places
    if not any(lists.values()):
        yield single


def unfold_search(sheet: Sheet) -> Sheet:
    """scikit-learn's `cv_results_` with a column for each setting tried; any other sheet as it is."""
    heads = [str(name) for name in sheet.names]
    splits = {at: match for at, name in enumerate(heads) if (match := _SPLIT.fullmatch(name))}
    settings = {name[6:]: sheet.typed(at) for at, name in enumerate(heads) if name.startswith("param_")}
    settings = {name: cells for name, cells in settings.items() if len(set(cells)) > 1}
    if not splits or not settings:
        return sheet
    parts = [[cell and f"{name}={cell}" for cell in cells] for name, cells in settings.items()]
    size = len({match[1] for match in splits.values()})
    # Up to ten splits are the folds of one cross-validation, as they are by default.
    levels = ["fold" if size <= 10 else "split", "metric"]
    lines = pd.MultiIndex.from_tuples([(int(match[1]), match[2]) for match in splits.values()], names=levels)
    methods = pd.MultiIndex.from_arrays(parts, names=list(settings))
    frame = pd.DataFrame(sheet.numbers(list(splits)).values, lines, methods)
    frame = frame if len(lines) > size else frame.droplevel("metric")
    note = "Read the test score of each split of a scikit-learn search; left out its times and summaries."
    return replace(from_frame(frame), notes=[*sheet.notes, note])


def stack(sheets: dict[Any, Sheet]) -> Sheet:
    """Several files as one sheet, with a column for what differs between their names."""
    paths, (first, *_) = [Path(path).absolute() for path in sheets], sheets.values()
    stems = [re.split(r"(?<=[_/ .-])|(?=[_/ .-])", path.as_posix()) for path in paths]
    forwards, backwards = (zip_longest(*(stem[::step] for stem in stems)) for step in (1, -1))
    start, end = ([len({*parts}) == 1 for parts in order].index(False) for order in (forwards, backwards))
    labels = ["".join(stem[start : len(stem) - end]).strip("_/ .-") for stem in stems]
    labels = [label or path.stem for label, path in zip(labels, paths, strict=True)]
    frames = [to_frame(sheet) for sheet in sheets.values()]
    heads = list(frames[0])
    if all(frame.shape[1] == 2 for frame in frames) and len({frame.columns[1] for frame in frames}) > 1:
        frames = [frame.set_axis([heads[0], "score"], axis=1) for frame in frames]
    for path, frame in zip(paths, frames, strict=True):
        if not frame.columns.is_unique or 2 * len({*frame} & {*frames[0]}) <= len({*frame} | {*frames[0]}):
            raise InputError(
                f"{path.name} has other columns than {paths[0].name}, so they make no one table."
            )
    # The files are the methods, unless they name methods inside.
    inside = "method" in map(names.heading, heads) or names.share_of_methods(heads[1:]) >= 0.3
    frame = pd.concat(frames, keys=labels, names=["source file" if inside else "method"]).droplevel(1)
    notes = [note for sheet in sheets.values() for note in sheet.notes]
    notes.insert(0, f"Read {len(sheets)} files, told apart by their names.")
    common = "".join(stems[0][len(stems[0]) - end :]), Path("".join(stems[0][:start])).name
    sheet = replace(from_frame(frame.reset_index()), notes=notes, is_file=True)
    return replace(sheet, headings=(*common, *first.headings[:-1]), prose=first.prose)
