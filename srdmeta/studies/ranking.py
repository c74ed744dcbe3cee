"""The usual analysis of a study: `compare` on its table, by srdmeta's tests and by the published procedure."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.compare import Comparison, compare
from ..analysis.table import prepare
from ..errors import InputError
from ..report.document import Figure, Sheet
from ..report.tables import pattern_table, ranking_table
from ..scores import REFERENCE_RULES, Scores
from .evidence import Analysis, Extras, Measure, matching
from .measures import evidence_of
from .study import Ranking

WORST = "Worst"
_PAPER_FIGURES = ("srd", "cross_validation", "covat", "covat_zones", "gpcm")


def scores_of(table: pd.DataFrame, options: Ranking, rows: str, notes: list[str]) -> Scores:
    """The whole table with its meaning. `rows` holds unless the study says otherwise. Gaps are failed runs."""
    table = table.rename(index=str, columns=str)
    lower = matching(options.lower_in, table.index, "row")
    given = options.reference.replace("_", "-") not in REFERENCE_RULES
    return Scores(
        table,
        higher_is_better=[options.higher_is_better and row not in lower for row in table.index],
        rows=options.rows or rows,
        test_size=options.test_size,
        reference=options.reference if given else None,
        missing="worst" if table.isna().any(axis=None) else None,
        notes=notes,
    )


def ranked_rows(scores: Scores, options: Ranking) -> Scores:
    return scores.take(~scores.row_labels.isin(matching(options.unranked, scores.row_labels, "row")))


def compared(scores: Scores, options: Ranking, *, published: bool, extremes: bool = False) -> Comparison:
    folds = options.folds
    if isinstance(folds, list):
        if max(map(max, folds), default=0) > len(scores.values):
            raise InputError(f"folds must list rows from 1 to {len(scores.values):,}.")
        folds = [[row - 1 for row in fold] for fold in folds]
    rule: Any = {"reference": options.reference} if scores.reference is None else {}
    result = compare(scores, alpha=options.alpha, folds=folds, published=published, extremes=extremes, **rule)
    if result.no_srd:
        raise InputError(result.no_srd)
    return result


def analyse(whole: Scores, options: Ranking) -> Analysis:
    filled = prepare(whole)
    rows = {
        row: Measure(f"“{row}”", pd.Series(values, filled.methods), not lower)
        for row, values, lower in zip(whole.row_labels, filled.values.T, filled.lower, strict=True)
    }
    scores = ranked_rows(whole, options)
    default = compared(scores, options, published=False)
    full, added = (_with_worst(default), (WORST,)) if options.worst else (scores, ())
    own, published = (
        evidence_of(compared(full, options, published=flag), default.level, rows, added)
        for flag in (False, True)
    )
    table = ranking_table(default) if default.level else pattern_table(default)
    return Analysis(
        own,
        list(default.sentences.values()),
        [replace(table, for_paper=False)],
        partial(_extras, whole, default, options),
        published,
        options.published,
        [note for note in default.notes if note not in whole.notes],
    )


def _with_worst(result: Comparison) -> Scores:
    """The worst score of each row as one more method, so that claims can test against it."""
    scores, table = result.scores, result.table
    if WORST in table:
        raise InputError(f"the table has a column {WORST} already. Remove it, or the setting worst.")
    worst = np.where(result.lower, table.max(axis=1), table.min(axis=1))
    values = np.column_stack([table, worst])
    return replace(scores, values=values, methods=table.columns.append(pd.Index([WORST])), missing=None)


def _extras(whole: Scores, default: Comparison, options: Ranking, title: str) -> Extras:
    from ..report.comparison import report_of

    report = report_of(default, title=title)
    reports = [("", "The full report, by srdmeta's default tests", report)]
    wanted = ("critical_difference", "pattern_level") if default.level else ("srd",)
    figures = [figure for figure in report.blocks(Figure) if figure.name in wanted]
    if options.published:
        result = compared(default.scores, options, published=True, extremes=default.level is not None)
        report = report_of(result, title=title, upright=True)
        reports.append(("published", "The full report, by the published procedure", report))
        figures = [
            replace(
                figure,
                name=f"published_{figure.name}",
                title=f"{figure.title}, by the published procedure",
                cells=(),
            )
            for figure in report.blocks(Figure)
            if figure.name in _PAPER_FIGURES
        ]
    return Extras(figures, _parts(whole.to_frame()) if options.split else [], reports)


def _parts(table: pd.DataFrame) -> list[Sheet]:
    """Rows named "part: figure" give a table for each part, with the methods down the side."""
    sheets, prefixes = [], table.index.str.extract(r"^(.+?): ", expand=False)
    for number, prefix in enumerate(prefixes.dropna().unique(), 1):
        part = table[prefixes == prefix].T.rename(columns=lambda row: row.partition(": ")[2])
        part = part.rename_axis(prefix).reset_index(allow_duplicates=True)
        sheets.append(Sheet(f"table-{number}", f"The rows of {prefix}", part))
    return sheets
