"""The report of a comparison."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pandas as pd

from ..analysis.compare import Comparison
from ..analysis.results import describe
from ..errors import InputError
from .document import Figure, Items, Paragraph, Report, Section, Sheet, Table, Verdict
from .figures import FIGURES, figures_of
from .folder import FORMATS, save_report
from .json import document
from .methods import methods_paragraph
from .wording import ranking_cells, ranking_key

TABLES: dict[str, tuple[str, Callable[[Comparison], pd.DataFrame | None]]] = {
    "ranking": ("Each method's SRD, verdicts and groups", lambda r: _by(r.ranking, "method")),
    "pairs": ("Whether two methods differ in SRD", lambda r: r.pairs),
    "level_pairs": ("Whether two methods differ in level", lambda r: r.level.pairs if r.level else None),
    "randomization": ("Each method against random rankings", lambda r: _by(r.randomization, "method")),
    "folds": ("Cross-validated SRD in percent, by fold", lambda r: _folds(r.cross_validation.folds)),
    "fold_tests": ("The published tests on the fold values, unadjusted", lambda r: r.cross_validation.tests),
    "covat": ("SRD in percent between every two methods", lambda r: _by(r.covat.matrix, "method")),
    "gpcm_ranking": ("GPCM wins and losses", lambda r: _by(r.gpcm.ranking, "method")),
    "gpcm_pairs": ("GPCM counts and decisions", lambda r: r.gpcm.pairs),
}


def tables_of(result: Comparison) -> dict[str, pd.DataFrame]:
    """The tables that this result has. Their labels are ordinary columns."""
    return {name: table for name, (_, build) in TABLES.items() if (table := build(result)) is not None}


def _by(table: pd.DataFrame, label: str) -> pd.DataFrame:
    return table.rename_axis(label).reset_index(allow_duplicates=True)


def _folds(folds: pd.DataFrame) -> pd.DataFrame:
    return _by(folds.set_axis(range(1, len(folds) + 1)), "fold")


def report_of(result: Comparison, *, title: str | None = None) -> Report:
    paragraph, sources = methods_paragraph(result)
    ranking = Table(
        "ranking", "Ranking", ranking_cells(result), ranking_key(result), sheet="ranking", for_paper=True
    )
    figures = [Figure(*figure, partial(FIGURES[figure.name], result)) for figure in figures_of(result)]
    sections = [
        Section("", [Verdict(result.verdict), Paragraph(describe(result.settings), quiet=True)]),
        Section("Ranking", [ranking]),
        Section("Figures", figures),
        Section("Notes", [Items(result.notes)]),
        Section("Methods", [Paragraph(paragraph, copy=True), Items(sources, quiet=True)]),
    ]
    sheets = [Sheet(name, TABLES[name][0], table) for name, table in tables_of(result).items()]
    summary = [("Verdict", result.verdict), ("Table", describe(result.settings))]
    summary += [("Note", note) for note in result.notes]
    return Report("Comparison of methods", title, sections, sheets, summary, document(result))


def save(
    result: Comparison,
    folder: str | Path,
    *,
    title: str | None = None,
    formats: Iterable[str] = FORMATS,
    inputs: Iterable[str | Path] = (),
) -> Path:
    """Write the report, its figures and its tables into a folder, and return the path of report.html."""
    if not isinstance(result, Comparison):
        raise InputError(f"save writes the result of srdmeta.compare(table); got {type(result).__name__}.")
    return save_report(report_of(result, title=title), folder, formats=formats, inputs=inputs)
