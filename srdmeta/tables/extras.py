"""Rows and columns that hold no results: what the user excludes, copies, summaries, and text."""

import warnings
from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..errors import InputError
from ..text import count, listing
from . import measures, names
from .columns import Key, combined
from .draft import Draft, cells
from .options import Options
from .questions import Question, exclude_or_keep, named
from .sheet import BOLD_CELL
from .summaries import is_mean, is_unlike, matches, ranks_of


def is_kept(label: Hashable, options: Options) -> bool:
    return (
        isinstance(label, names.Kept)
        or str(label) in options.keep
        or (isinstance(options.reference, str) and str(label) == options.reference and not options.rule)
    )


def drop_excluded(draft: Draft, options: Options) -> Draft:
    if not options.exclude:
        return draft
    draft.notes.append(f"Left out as asked: {', '.join(options.exclude)}.")
    lines = {
        at for labels in (*draft.labels.values(), draft.shown()) for at in options.named("exclude", labels)
    }
    return draft.without(lines, options.named("exclude", draft.methods))


def drop_copies(draft: Draft) -> Draft:
    """Leave out empty rows without a name, and a row that was pasted twice. Other repeats of a name are refused."""
    if not draft.methods.is_unique:
        raise InputError(
            "The table repeats the name of "
            f"{named('method', draft.methods[draft.methods.duplicated()].unique())}. Give each a name of its own."
        )
    if draft.rows.dtype.kind == "O" and len(blank := np.flatnonzero(np.asarray(draft.rows) == "")):
        draft = draft.without(blank[np.isnan(draft.values[blank]).all(axis=1)])
    if (
        draft.rows.dtype.kind in "iu" and len(draft.labels) == 1
    ):  # Row numbers repeat harmlessly after `concat`.
        return draft
    lines = pd.Series(combined([Key("", labels) for labels in draft.labels.values()], len(draft.values)))
    if not (again := lines.duplicated().to_numpy()).any():
        return draft
    copies = pd.DataFrame(draft.values).assign(line=lines).duplicated().to_numpy()
    if (again & ~copies).any():
        raise InputError(
            f"The table repeats the name of {named('row', draft.shown()[again & ~copies].unique())}. Give "
            "each row a name of its own, or number the runs in a column."
        )
    draft.notes.append(f"Left out a second copy of {named('row', draft.shown()[again].unique())}.")
    return draft.without(np.flatnonzero(again))


def drop_summaries(draft: Draft, options: Options) -> Draft:
    """Leave out what the values prove a summary, and ask about what only looks like one."""
    rows, methods = draft.rows, draft.methods
    suspects = [_suspects(labels, options) for labels in (rows, methods)]
    if not any(suspects) and not any(
        _may_hide_summary(labels[-1], options) for labels in (rows, methods) if len(labels) > 4
    ):
        return draft
    text = np.zeros(draft.values.shape, bool) if draft.odd is None else draft.odd > BOLD_CELL
    aside = [at for at in names.telling(methods) if names.is_count(methods[at])]
    aside += (
        [at for at, name in enumerate(methods) if names.is_reference(name) or name == options.reference]
        if isinstance(options.reference, str)
        else []
    )
    lines = np.delete(np.arange(len(rows)), list(suspects[0]) if len(rows) - len(suspects[0]) > 1 else [])
    across, unsure_across = _judge(
        draft.values[lines].T, text[lines].T, methods, suspects[1], aside, options, False
    )
    real = np.delete(np.arange(len(methods)), across + aside)
    down, unsure = list[int](), list[int]()
    parts = combined(
        [Key("", draft.labels[role]) for role in ("metric", "run") if role in draft.labels], len(rows)
    )
    for part in {*parts[list(suspects[0])], parts[-1]}:
        at = np.flatnonzero(parts == part)
        at = np.arange(len(rows)) if np.isin(at, list(suspects[0])).all() else at
        kinds = {
            int(place): suspects[0][at[place]]
            for place in np.flatnonzero(np.isin(at, list(suspects[0])))
            if parts[at[place]] == part
        }
        found = _judge(
            draft.values[np.ix_(at, real)], text[np.ix_(at, real)], rows[at], kinds, [], options, True
        )
        down += at[found[0]].tolist()
        unsure += (
            [] if "run" in draft.labels else at[found[1]].tolist()
        )  # A row with runs of its own is real.
    doubtful = [
        label for label in (*rows[unsure], *methods[unsure_across]) if str(label) not in options.exclude
    ]
    if doubtful:
        shown = listing(dict.fromkeys(str(label) or "(unnamed)" for label in doubtful), 12)
        raise exclude_or_keep(f"{shown} may sum up the others, but the values do not prove it.", doubtful)
    for at in down + unsure:
        draft.footer = draft.footer or _direction_shown(
            rows[at], draft.values[at, real], draft.values[np.ix_(lines, real)]
        )
    if across and across[-1] == len(methods) - 1 and _may_be_reference(draft, options):
        draft.mean_column = methods[across.pop()]
    for noun, labels in (("row", rows[down].unique()), ("column", methods[across])):
        if len(labels):
            draft.notes.append(
                "Left out the summary "
                f"{named({'row': 'column', 'column': 'row'}[noun] if draft.turned else noun, labels)}."
            )
    return draft.without(down, across)


def _suspects(labels: pd.Index, options: Options) -> dict[int, tuple[str, bool]]:
    return {
        at: kind
        for at in names.telling(labels)
        if (kind := names.summary_kind(labels[at])) and not is_kept(labels[at], options)
    }


def _may_hide_summary(label: Hashable, options: Options) -> bool:
    """Any name may be a summary's, as in another language; but not a numbered one, such as set12."""
    return isinstance(label, str) and not label[-1:].isdigit() and not is_kept(label, options)


def _judge(
    values: np.ndarray,
    text: np.ndarray,
    labels: pd.Index,
    kinds: dict[int, tuple[str, bool]],
    aside: list[int],
    options: Options,
    are_rows: bool,
) -> tuple[list[int], list[int]]:
    """The rows of `values` that are summaries, and those that may be."""
    position, summaries, doubtful = np.arange(len(values)), list[int](), list[int]()
    ordinary = ~np.isin(position, [*kinds, *aside])
    if 2 * len(kinds) > len(values) + 12:  # Very many such names are the table's ordinary names.
        kinds, ordinary = {at: kind for at, kind in kinds.items() if kind[1]}, ~np.isin(position, aside)
    merits = are_rows and measures.are_measures(labels.tolist())
    for at, (kind, exact) in list(kinds.items())[-200:]:
        line, real = values[at], ~np.isin(position, [at, *summaries, *aside])
        before, since = position < at, position > max(summaries, default=-1)
        until = position < min((other for other in kinds if other > at), default=len(values))
        bases = {
            base.tobytes(): base
            for base in (ordinary, real & before, since & before, ~before & real & until, real)
        }
        if not np.isfinite(line).any():
            summaries += [at] if text[at].any() and kind not in ("mean", "level") else []
        elif any(matches(line, values[base], kind) for base in bases.values() if base.sum() > 1):
            summaries.append(at)
        elif ordinary.any() and not (
            measures.sense(labels[at]) and (merits or measures.own_sense(labels[at]) < 0)
        ):
            unlike = is_unlike(line, values[ordinary])
            if kind == "test" and exact and unlike:
                summaries.append(at)
            elif (unlike and (exact or kind in ("rank", "wins"))) or (
                kind == "mean"
                and (
                    (are_rows and (exact or _is_central(line, values[ordinary], 2)))
                    or _is_central(line, values[ordinary], 0.5)
                )
            ):
                doubtful.append(at)
    for at in {*position[-3 if are_rows else -1 :], 0} - {*kinds, *aside}:
        base = values[ordinary & ((position < at) if at else (position > 0))]
        if (
            len(base) > 3
            and values.shape[1] > 2
            and _may_hide_summary(labels[at], options)
            and is_mean(values[at], base)
        ):
            summaries.append(int(at))
    if are_rows and summaries:  # What follows the mean and is unlike the scores is one more footer.
        base = values[ordinary & (position < max(summaries))]
        doubtful += [
            at
            for at in position[max(summaries) + 1 :][-3:]
            if ordinary[at]
            and not measures.sense(labels[at])
            and _may_hide_summary(labels[at], options)
            and len(values) - max(summaries) < 5
            and len(base) > 3
            and is_unlike(values[at], base)
        ]
    return sorted(summaries), doubtful


def _is_central(line: np.ndarray, base: np.ndarray, deviations: float) -> bool:
    """Whether a row stays near the mean of the others, as a weighted mean does."""
    with warnings.catch_warnings(action="ignore"):
        return bool(
            np.mean(np.abs(line - np.nanmean(base, axis=0)) > deviations * np.nanstd(base, axis=0)) <= 0.1
        )


def _direction_shown(label: Hashable, line: np.ndarray, base: np.ndarray) -> int:
    """Which way a footer of ranks or wins says that the scores run, even if it is not quite exact."""
    kind, _ = names.summary_kind(label) or ("", False)
    won = measures.words(label) != "losses" and (
        kind == "wins" or ("best" in measures.words(label) and is_unlike(line, base))
    )
    if not (won or kind == "rank"):
        return 0
    with warnings.catch_warnings(action="ignore"):
        agreement = pd.Series(line).corr(pd.Series(np.nanmean(ranks_of(base, "average"), axis=0)))
    return int(np.sign(agreement)) * (1 if won else -1) if abs(agreement) > 0.6 else 0


def _may_be_reference(draft: Draft, options: Options) -> bool:
    """A last column of row means is the reference in a table of measurements, and a summary in one of scores."""
    kind, _ = names.summary_kind(draft.methods[-1]) or ("mean", False)
    about = [str(draft.rows.name or ""), *draft.headings]
    scored = any(
        measures.sense(text) or measures.words(text).startswith(("data", "task", "bench")) for text in about
    )
    scored = (
        scored
        or names.share_of_methods(draft.methods.tolist()) > 0
        or measures.are_measures(draft.rows.tolist())
    )
    return (
        kind == "mean"
        and options.rule == "best"
        and options.higher_is_better is None
        and not (scored or draft.turned)
    )


def refuse_text(draft: Draft) -> None:
    """Name the text that is still there once the summaries have gone, and what is infinite."""
    if draft.odd is not None and (text := (odd := draft.odd) > BOLD_CELL).any():
        places = cells(text, draft.shown(), draft.methods, lambda line, at: odd[line, at][:40])
        message = f"Text stands in place of a number in {count(int(text.sum()), 'cell')}: {places}."
        rows, methods = text.mean(axis=1) >= 0.5, text.mean(axis=0) >= 0.5
        if text[~rows][:, ~methods].any() or rows.all() or methods.all():
            rows = text.any(axis=1) if not methods.any() or methods.all() else rows
        names_ = [
            str(label)
            for label in (
                *draft.rows[rows].unique(),
                *draft.methods[
                    methods & ~text[rows].all(axis=0)
                    if rows.any() and text[~rows].any()
                    else methods & ~rows.any()
                ],
            )
        ]
        raise Question(
            f"{message} Correct it, or empty the cell if the result is missing; or else:",
            {"leave them out": {"exclude": names_}},
        )
    if (infinite := np.isinf(draft.values)).any():
        places = cells(infinite, draft.shown(), draft.methods)
        raise InputError(
            f"The table has {count(int(infinite.sum()), 'infinite value')}: {places}. Put a number there, "
            "or empty the cell if the method failed."
        )
