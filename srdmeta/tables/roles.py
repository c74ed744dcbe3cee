"""What each column of labels and each row of the header stands for: method, row, metric, run or study."""

import re

import numpy as np
import pandas as pd

from ..text import listing
from . import measures, names
from .columns import Block, Key, combined, groups, joined
from .options import Options
from .orientation import methods_in_lines
from .questions import Question, exclude_or_keep, named

_HELD_OUT = re.compile(r"test|out of|held|hold ?out|ext")
_SUBSET = re.compile(r"train|test|val|dev|cal|(?:in|out of) sample")


def assign_roles(block: Block, options: Options) -> None:
    """Give a role to each key that is needed to tell the scores apart, and leave out the others."""
    size = len(block.lines)
    for key in block.down + block.across:
        key.role = key.role or _role_by_labels(
            key, len(block.down if key in block.down else block.across) > 1
        )
    # A column that says 'RMSE' in every line heads the table, as a title does.
    constant = [
        key
        for key in block.down + block.across
        if len(key.levels) == 1 and key.role != "metric" and not key.given
    ]
    block.headings += [str(key.levels[0]) for key in constant] + [key.name for key in block.across]
    block.down = [key for key in block.down if key not in constant or size == 1]
    block.across = [
        key for key in block.across if key not in constant or all(k in constant for k in block.across)
    ]
    if not block.down:
        block.down = [Key("", block.sheet.index[block.lines], "row")]
    for key in _having(block.down, None):  # 'folds' above names and beside 0, 1, 2 heads the header
        if names.heading(key.name) == "run" and names.numbered(block.across[0].levels) == "":
            block.across[0].name, block.across[0].role, key.name = key.name.strip(":"), "run", ""
    if methods := _method_keys(block, options):
        block.headings += [key.name for key in methods]
        for key in block.down:
            key.role = "method" if key in methods else None if key.role == "method" else key.role
        _columns_beside_methods(block, options)
    else:
        for key in block.down:
            key.role = None if key.role == "method" else key.role
        _columns_of_methods(block, options)
    _tell_lines_apart(block, options, bool(methods))


def _role_by_labels(key: Key, among_others: bool) -> str | None:
    role, stem = names.heading(key.name), names.numbered(key.levels)
    if among_others and role != "row" and names.heading(stem or "?") == "run":
        return "run"
    if role == "run":  # 'train' and 'test' are no repeats, and nor are the names of runs
        return role if stem is not None else None
    if role in (None, "counter"):
        return (
            "metric"
            if among_others and measures.are_measures(key.levels) and not measures.split_off(key.levels)
            else None
        )
    return role


def _having(keys: list[Key], *roles: str | None) -> list[Key]:
    return [key for key in keys if key.role in roles]


def _method_keys(block: Block, options: Options) -> list[Key]:
    """The columns of labels that name the methods; none if the header does."""
    down, size, columns = block.down, len(block.lines), joined(block.across).tolist()
    if given := [key for key in _having(down, "method") if key.given]:
        return given
    said = None if options.shared else options.methods_in
    if said == "columns" or _having(block.across, "method"):
        return []
    # A column that names the winner of each row names no method of a line, and nor does a count of models.
    free = [key for key in _having(down, "method", None) if not {*key.levels} <= {*columns}]
    free = [key for key in free if names.numbered(key.levels) != ""] + [
        key for key in free if names.numbered(key.levels) == ""
    ]
    headed = _having(free, "method")
    headed = [key for key in headed if names.numbered(key.levels) != ""] or headed
    repeating = [key for key in free if len(key.levels) < size]
    known = [key for key in free if names.share_of_methods(key.levels) >= 0.3]
    measured = len(columns) == 1 or options.score_column or _having(block.across, "run")
    measured = (
        measured
        or any(map(_is_score, columns))
        or 2 * sum(bool(measures.sense(name)) for name in columns) >= len(columns)
    )
    wide = max(names.share_of_methods(key.levels) for key in block.across) >= 0.3 and not options.score_column
    others = [key for key in _having(down, "row", "run", "metric") if len(key.levels) < size]
    if (
        not wide
        and not said
        and (
            (headed and headed[0] in repeating and (others or _having(block.across, "run")))
            or (measured and len(repeating + others) > 1 and repeating and not measures.split_off(columns))
        )
    ):
        found = headed or [key for key in known if key in repeating][:1]
        if found or (len(repeating) == 1 and _having(down, "row", "run")):
            return _with_preprocessing(found or repeating, free)
        if len(columns) == 1 or _having(down, "row") or options.score_column:
            answers = {
                listing(key.levels, 4) + " " * at: {"method_column": key.name}
                for at, key in enumerate(sorted(repeating, key=lambda key: len(key.levels))[:6])
            }
            raise Question(
                "The table has one score a line. Which column names the methods?",
                answers | ({"the header does": {"methods_in": "columns"}} if len(columns) > 1 else {}),
            )
    named_rows = _having(down, "row", "metric", "run") if not said else []
    side = (
        headed
        or known
        or named_rows
        or sorted(free, key=lambda key: (names.numbered(key.levels) == "", len(key.levels) < size / 2))
        or down
    )[0]
    if said or methods_in_lines(block, side, options):
        return headed or [side]
    return []


def _is_score(name: object) -> bool:
    return measures.words(name) in ("score", "value", "result")


def _with_preprocessing(methods: list[Key], free: list[Key]) -> list[Key]:
    return [key for key in free if key in methods or measures.words(key.name).startswith("preprocess")]


def _columns_of_methods(block: Block, options: Options) -> None:
    """The header names the methods, perhaps with metrics, as in acc_LDA."""
    labels = block.across[0].labels.tolist()
    if len(block.across) == 1 and (pairs := measures.split_off(labels)):
        if strays := [
            label for label, pair in zip(labels, pairs, strict=True) if not pair and label not in options.keep
        ]:
            raise exclude_or_keep(
                f"The columns pair a method with a metric, except {listing(strays, 12)}.", strays
            )
        if all(pairs):
            block.across = [
                Key(role, pd.Index(side), role)
                for role, side in zip(
                    ("method", "metric"), zip(*filter(None, pairs), strict=True), strict=True
                )
            ]
    free = _having(block.across, None) if _having(block.across, "method", None) else block.across[-1:]
    for key in free:
        key.role = (
            "row"
            if len(free) > 1
            and names.share_of_methods(key.levels) <= -0.3
            and key is not max(free, key=lambda key: names.share_of_methods(key.levels))
            else "method"
        )


def _columns_beside_methods(block: Block, options: Options) -> None:
    """The lines name the methods, so the columns are rows, runs or metrics."""
    labels = joined(block.across).tolist()
    methods = _having(block.down, "method")
    long = _having(block.down, "row") or [key for key in _having(block.down, None) if _crosses(key, methods)]
    long = long and groups(*methods) < len(block.lines)
    for key in block.across:
        stem = names.numbered(key.levels)
        if names.heading(stem or "?") == "run" or (long and stem == "" and str(key.levels[0]) in "01"):
            key.role, key.name = "run", key.name or stem or "run"
    if len(block.across) > 1 or _having(block.across, "run"):
        for key in _having(block.across, None, "method"):
            key.role = "row"
        return
    scored = [name for name in labels if measures.sense(name) or _is_score(name)]
    chosen = options.named("score_column", labels) or (options.named("metric", labels) if long else [])
    runs = _having(block.down, "run") and groups(*methods) < len(block.lines)
    if not (
        chosen or len(labels) == 1 or (long and (scored or _having(block.down, "row"))) or (runs and scored)
    ):
        block.across[0].role = "row"
        return
    scores = [name for name in labels if names.spread_of(name) is None] or labels
    plain = all(measures.sense(name) > 0 and not _SUBSET.search(measures.words(name)) for name in scores)
    if not chosen and len(scores) > 1 and not plain:
        order = sorted(
            scores,
            key=lambda name: (
                measures.words(name) != "score",
                not _is_score(name),
                not measures.sense(name),
                bool(re.search("time|sec|dur", measures.words(name))),
                "train" in measures.words(name),
                not _HELD_OUT.search(measures.words(name)),
                measures.sense(name) < 0,
                block.sheet.gaps(name),
            ),
        )
        answers = {f"rank by {name}": {"score_column": str(name)} for name in order[:8]}
        if not scored:
            answers["each column is a method"] = {"methods_in": "columns"}
        raise Question(
            f"The lines hold several numbers: {listing(scores, 12)}. Which are the scores? Name one or more.",
            answers,
        )
    stay = np.isin(range(len(labels)), chosen or [labels.index(name) for name in scores])
    if not stay.all():
        block.notes.append(f"Left out {named('column', np.array(labels, object)[~stay])}.")
    block.keep_columns(stay)
    block.across[0].role = "metric"
    if stay.sum() == 1:
        block.headings.append(str(block.across.pop().labels[0]))


def _crosses(key: Key, others: list[Key]) -> bool:
    """Whether most labels of a key occur with most combinations of the others."""
    both = groups(*others, key)
    return both > max(len(key.levels), groups(*others)) and both >= 0.6 * len(key.levels) * groups(*others)


def _tell_lines_apart(block: Block, options: Options, turned: bool) -> None:
    """Keep the keys that are needed, and settle what those without a role are. Only true repeats are runs."""
    size, used = len(block.lines), list[Key]()
    for role in ("method", "study", "row", "metric", "run"):
        for key in sorted(_having(block.down, role), key=lambda key: role == "run" and "seed" in key.name):
            beside = used if role == "run" else _having(used, role)
            if key.given or not beside or groups(*beside, key) > groups(*beside):
                used.append(key)
    free = _having(block.down, None)
    # A saved index, a time stamp or the name of a run tells all lines apart, and says nothing.
    numbers = [key for key in free if len(key.levels) == size and names.numbered(key.levels) == ""]
    free = [
        key
        for key in free
        if key not in numbers and not (turned and _having(used, "row") and 2 * len(key.levels) > size)
    ]
    if not used and (
        unique := [key for key in free if len(key.levels) == size] or ([] if free else numbers[-1:])
    ):
        free = unique[:1]
    methods = _having(used, "method")
    for key in sorted(free, key=lambda key: not (methods and _crosses(key, methods))):
        if used and groups(*used, key) == groups(*used):
            continue
        key.role = _role_of_setting(block, key, used, methods)
        used.append(key)
    if unused := [key.name or str(block.down.index(key) + 1) for key in block.down if key not in used]:
        block.notes.append(
            f"Left out {named('column', unused)}, which only "
            f"{'label or describe' if len(unused) > 1 else 'labels or describes'} the lines."
        )
    block.down = [key for key in block.down if key in used]
    if groups(*used) < size and (
        (turned and _having(used, "row", "run")) or {*options.exclude} & {*block.sheet.names}
    ):
        repeats = pd.Series(codes := combined(used, size)).groupby(codes).cumcount()
        if (
            _having(used, "run")
            or 2 * (repeats > 0).sum() >= size
            or not _having(block.across, "row", "method")
        ):
            block.down.append(Key("repeat", pd.Index(repeats + 1), "run"))


def _role_of_setting(block: Block, key: Key, used: list[Key], methods: list[Key]) -> str:
    """The role of a key that is needed although its heading says nothing."""
    rows = _having(used + block.across, "row")
    subsets = all(_SUBSET.match(measures.words(label)) for label in key.levels) and bool(used)
    counts = (
        names.numbered(key.levels) is not None
        and bool(rows)
        and _crosses(key, rows[:1] if rows[0] in used else used)
    )
    if (
        not methods
        and counts
        and sorted(map(str, key.levels))
        in (sorted(map(str, range(start, start + len(key.levels)))) for start in (0, 1))
    ):
        return "run"
    if not subsets:
        if not methods and not counts:
            return "row"
        if methods and not _having(used, "row") and not _crosses(key, methods):
            return "method"
        if methods and not rows:
            return "row"
    best = next((label for label in key.levels if _HELD_OUT.search(measures.words(label))), key.levels[-1])
    answers = {
        f"use {best} alone": {"exclude": [str(label) for label in key.levels if label != best]},
        "they are different methods": {"method_column": [each.name for each in (*methods, key)]},
        "they are different data sets": {"row_column": key.name},
        "they are repeats": {"run_column": key.name},
    }
    unfit = [not subsets, not methods, False, subsets]
    raise Question(
        f"A method has several scores for one row, which differ in column {key.name}: {listing(key.levels)}.",
        {meaning: answer for (meaning, answer), skip in zip(answers.items(), unfit, strict=True) if not skip},
    )
