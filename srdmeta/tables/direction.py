"""Whether higher or lower is better in each line: as the user says, as the table proves, or else a question."""

import re
from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..scores import Scores
from ..text import listing, option
from . import measures, names
from .draft import Draft
from .options import Options, unknown
from .questions import Question, named
from .sheet import BOLD_CELL
from .summaries import holds_ranks


def said(draft: Draft, options: Options) -> np.ndarray:
    """For each line, 1 or -1 where the user gave its direction, and otherwise 0."""
    higher, size = options.higher_is_better, len(draft.values)
    signs = np.zeros(size, int)
    if isinstance(higher, Mapping | pd.Series):
        flags = Scores(
            np.empty((len(higher), 0)), higher_is_better=[flag for _, flag in higher.items()]
        ).higher_is_better
        for label, flag in zip(higher.keys(), flags, strict=True):
            label = " ".join(map(str, label)) if isinstance(label, tuple) else str(label)
            signs[_matching(draft, options, "higher_is_better", label)] = 1 if flag else -1
    elif isinstance(higher, bool | np.bool_) or (isinstance(higher, str) and higher == "always"):
        signs += 1 if higher else -1
        if not higher and options.lower_in:
            raise InputError(
                f"Give either {option('higher_is_better', False)}, for all rows, or {option('lower_in')}, "
                "for some."
            )
    elif higher is not None:
        higher = (
            np.asarray(higher)[draft.origin]
            if draft.origin is not None and np.ndim(higher) and len(higher) > size
            else higher
        )
        signs += np.where(Scores(np.empty((size, 0)), higher_is_better=higher).higher_is_better, 1, -1)
    for pattern in options.lower_in:
        signs[_matching(draft, options, "lower_in", pattern)] = -1
    return signs


def _matching(draft: Draft, options: Options, name: str, pattern: str) -> np.ndarray:
    """The lines that a name or a pattern means: by row, metric or study, or all by a heading or the file's name."""
    axes = [
        *(labels.map(str) for role, labels in draft.labels.items() if role != "run"),
        draft.shown(("row", "metric")).map(str),
    ]
    wild = name == "lower_in" and any(sign in pattern for sign in "*?")
    for fits in (
        lambda label: label == pattern,
        lambda label: (
            fnmatchcase(label.lower(), pattern.lower().replace("[", "[[]"))
            if wild
            else sorted(measures.words(label).split()) == sorted(measures.words(pattern).split())
        ),
    ):
        lines = np.any(
            [axis.isin([label for label in axis.unique() if fits(label)]) for axis in axes], axis=0
        )
        if lines.any() or any(map(fits, [*draft.headings, *draft.gone])):
            options.found.add(pattern)
            return lines if lines.any() else np.full(len(lines), any(map(fits, draft.headings)))
    if not options.shared:
        raise unknown(option(name), pattern, (label for axis in axes[::-1][1:] for label in axis.unique()))
    return np.zeros(len(draft.values), bool)


def evidence(draft: Draft, merits: bool) -> tuple[np.ndarray, np.ndarray, str]:
    """For each line, the direction that the table suggests (0 for none), and whether it is sure; and why, if lower."""
    size, labels = len(draft.values), draft.labels.get("metric", draft.rows)
    own, sure, why = np.zeros(size, int), np.zeros(size, bool), ""
    if measures.stated(draft.corner) < 0:
        return own - 1, ~sure, why
    if merits or "metric" in draft.labels or names.telling(labels):
        codes, levels = labels.factorize()
        sense = measures.sense if merits or "metric" in draft.labels else measures.own_sense
        own = np.array([sense(label) for label in levels])[codes]
        # A field that names the metric of each score is as plain as an arrow, unless the scores are negated.
        field = draft.metric_column
        sure = np.array(
            [
                bool(measures.stated(label))
                or (field and measures.is_measure(str(label).rpartition(": ")[2]))
                for label in levels
            ]
        )[codes]
        sure &= (
            ~pd.Series((draft.values < 0).any(axis=1)).groupby(codes).transform("any").to_numpy()
            | np.array([bool(measures.stated(label)) for label in levels])[codes]
        )
    whole, stated, why = _headed(draft, own.any())
    bold = _bold(draft)
    shown = draft.footer or (
        int(np.sign(bold.sum())) if abs(bold.sum()) >= max(0.7 * np.count_nonzero(bold), 3) else 0
    )
    if whole < 0 and why.startswith("The text") and shown > 0:
        whole = 0
    if shown < 0 and not whole and not own.any():
        why = "The footer" if draft.footer else "The bold cells"
        why += " of the table" + (" ranks lower scores first" if draft.footer else " are the lowest")
    guess = np.where(own, own, whole)
    marked = bold if own.any() or merits else np.full(size, shown)
    sure = (
        (sure | (stated & (own == 0) & (not own.any())) | (marked == guess))
        & (marked * guess >= 0)
        & (guess != 0)
    )
    guess = np.where((marked < 0) & ~sure, -1, guess)
    if isinstance(draft.recorded, Mapping):
        hinted = (
            draft.shown(("row", "metric"))
            .map(measures.words)
            .isin([measures.words(label) for label, flag in draft.recorded.items() if not flag])
        )
        guess = np.where(hinted & ~sure, -1, guess)
    elif draft.recorded is False and not (guess < 0).all():
        guess, why = np.where(sure, guess, -1), "The table's attrs['higher_is_better'] is False"
    return guess, sure, why


def _headed(draft: Draft, labelled: bool) -> tuple[int, bool, str]:
    """What the headings say of the whole table, whether they state it outright, and where."""
    corner = draft.corner
    # Above 0, 5, 10 or dates, 'time' names the rows and not the scores.
    moments = measures.words(corner).startswith(("time", "sec")) and all(
        re.search(r"\d", str(row)) for row in draft.rows[:50]
    )
    texts = [text for text in (*draft.headings, "" if moments else corner) if text]
    # 'Accuracy and cost' says nothing of the scores once the column of costs is gone.
    explained = {measures.cost_word(label) for label in draft.gone} - {None}
    texts = [text for text in texts if measures.cost_word(text) not in explained]
    methods = draft.methods.tolist() if len(names.telling(draft.methods)) == len(draft.methods) else []
    if methods and all(measures.own_sense(name) < 0 for name in methods):
        texts.append(methods[0])
    if lower := [text for text in texts if measures.sense(text, prose=len(text) > 60) < 0]:
        signs = {measures.stated(text) for text in texts if text not in draft.hints}
        return -1, -1 in signs and 1 not in signs, f"The table is headed {lower[0][:80]!r}"
    if holds_ranks(draft.values) and (draft.is_file or "rank" in corner.lower()):
        return -1, any("rank" in text.lower() for text in texts), "The table holds ranks"
    if any(
        measures.words(text) in ("rank", "ranks", "mean rank", "average rank")
        for text in texts
        if text != corner
    ):
        return -1, False, "The table holds ranks"
    if labelled or any(measures.sense(text) > 0 for text in texts):
        return 0, False, ""
    if draft.prose and measures.sense(draft.prose, prose=True) < 0:
        return (
            -1,
            measures.stated(draft.prose) < 0
            and measures.sense(measures.words(draft.prose).replace("better", "")) < 0,
            "The text around the table speaks of an error or a cost",
        )
    return 0, False, ""


def _bold(draft: Draft) -> np.ndarray:
    """For each line, 1 if its highest score is bold and its lowest is not, and -1 for the reverse."""
    if draft.odd is None:
        return np.zeros(len(draft.values), int)
    highest, lowest = (
        ((draft.odd == BOLD_CELL) & (draft.values == end.reduce(draft.values, axis=1, keepdims=True))).any(
            axis=1
        )
        for end in (np.fmax, np.fmin)
    )
    return highest.astype(int) - lowest


def higher_is_better(draft: Draft, options: Options, merits: bool, needed: bool) -> np.ndarray:
    """The direction of each line. Where it is `needed`, an unproved hint of lower is a question."""
    signs = said(draft, options)
    if signs.all():
        return signs > 0
    guess, sure, why = evidence(draft, merits)
    measured = merits or ("metric" in draft.labels and draft.labels["metric"].nunique() > 1)
    if not measured and not guess.any():
        return signs >= 0
    labels = draft.labels.get("metric", draft.rows)
    unsaid = signs == 0
    lower, unknown_ = unsaid & (guess < 0) & ~sure, np.zeros(len(signs), bool)
    if (
        measured
        and (blank := unsaid & (guess == 0)).any()
        and (known := np.where(unsaid, guess, signs)).any()
    ):
        agreement = _agreement(draft.values, known, labels)
        lower, unknown_ = lower | (blank & (agreement < -0.3)), blank & ~(np.abs(agreement) > 0.3)
    if needed and (lower.any() or unknown_.any()):
        raise _question(draft, options, labels, lower, unknown_, why)
    if (proved := unsaid & (guess < 0) & sure).any():
        where = "" if proved.all() else f" in {listing(labels[proved].unique(), 12)}"
        draft.notes.append(f"Took lower as better{where}, as the table says.")
    return (signs >= 0) & ~proved


def _agreement(values: np.ndarray, known: np.ndarray, labels: pd.Index) -> np.ndarray:
    """How closely the measure of each line orders the methods as those of known direction do."""
    ranks = pd.DataFrame(values).rank(axis=1, pct=True) - 0.5
    consensus = ranks.mul(known, axis=0)[known != 0].mean()
    with np.errstate(all="ignore"):
        return ranks.groupby(labels.factorize()[0]).transform("mean").corrwith(consensus, axis=1).to_numpy()


def _question(
    draft: Draft, options: Options, labels: pd.Index, lower: np.ndarray, unknown_: np.ndarray, why: str
) -> Question:
    higher: dict[str, Any] = {"higher_is_better": True}
    if lower.all():
        text = f"{why or 'The table has only ' + listing(labels.unique())}, so lower seems to be better."
        answer = (
            {"lower_in": draft.headings[-1]}
            if options.shared and draft.headings
            else {"lower_in": "*"}
            if options.lower_in or options.shared
            else {"higher_is_better": False}
        )
        return Question(text, {"lower is better": answer, "higher is better": higher})
    noun = "metric" if "metric" in draft.labels else "column" if draft.turned else "row"
    costs, others = ([str(label) for label in labels[lines].unique()] for lines in (lower, unknown_))
    text = (
        f"Lower seems to be better in {noun}{'s' if len(costs) > 1 else ''} {listing(costs, 30)}. "
        if costs
        else ""
    )
    text += f"Nothing shows whether higher is better in {named(noun, others)}." if others else ""
    answers: dict[str, dict[str, Any]] = {}
    if costs:
        answers["lower is better there, and higher elsewhere"] = {"lower_in": costs} | (
            higher if others else {}
        )
    answers["higher is better throughout"] = higher
    if others:
        answers["lower is better in all these"] = {"lower_in": costs + others}
    return Question(text.strip(), answers | {"leave them out": {"exclude": costs + others}})
