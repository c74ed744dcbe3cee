"""The report of a comparison: which sections it has, and what stands in each."""

import re
from collections.abc import Hashable, Iterable
from dataclasses import replace
from pathlib import Path

from ..analysis.compare import Comparison
from ..analysis.results import describe
from ..errors import InputError
from ..plot.data.pairs import anchor
from ..plot.data.selection import Highlight, select
from ..text import option
from . import figures, tables, values
from .answer import answer_blocks, srd_terms
from .document import Block, Items, Paragraph, Report, Section, Verdict
from .folder import FORMATS, save_report
from .json import document
from .methods import methods_paragraph, own_notes
from .options import MOST_METHODS, Options
from .pairs import by_place, pickers, versus
from .paper import results_table
from .wording import overall_tests

_MOST_SCORES = 25_000  # in a table for a paper
_MOST_METRIC_FIGURES = 6


def save(
    result: Comparison,
    folder: str | Path,
    *,
    title: str | None = None,
    formats: Iterable[str] = FORMATS,
    top: int | None = None,
    highlight: Highlight = None,
    upright: bool = False,
    all_pairs: bool = False,
    inputs: Iterable[str | Path] = (),
) -> Path:
    """Write the page of a comparison, with its figures, tables and JSON, into a folder.

    Parameters
    ----------
    result : Comparison
        From `compare`.
    folder : str or Path
        It is made if need be. An earlier report there is replaced whole, or not at all.
    title : str, optional
        Names the table on the page.
    formats : sequence of {"svg", "pdf", "png"}, default ("svg", "pdf")
        Those of the figures. SVG is always written.
    top : int, optional
        How many of the leading methods the figures show; by default 30 of more than 35. Heatmaps show all.
    highlight : label or sequence of labels, optional
        Methods that the figures show and mark, wherever they stand.
    upright : bool, default False
        Whether the boxes of the cross-validation stand upright.
    all_pairs : bool, default False
        Beyond 400 methods, the report leaves out the tables and figures of all pairs, and says so.
        This keeps them, at about 1.5 kB a pair.
    inputs : sequence of str or Path
        Files to protect even if they belong to the earlier report.

    Returns
    -------
    Path
        That of report.html.

    Notes
    -----
    A file in the way that no earlier report wrote raises an `InputError`.

    Examples
    --------
    >>> import tempfile, srdmeta
    >>> result = srdmeta.compare([[0.98, 0.95], [0.99, 0.72], [0.61, 0.69]])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(result, folder, formats=["svg"]).name
    'report.html'
    """
    if not isinstance(result, Comparison):
        raise InputError(f"save writes the result of srdmeta.compare(table); got {type(result).__name__}.")
    report = report_of(
        result, title=title, top=top, highlight=highlight, upright=upright, all_pairs=all_pairs
    )
    return save_report(report, folder, formats=formats, inputs=inputs)


def report_of(
    result: Comparison,
    *,
    title: str | None = None,
    top: int | None = None,
    highlight: Highlight = None,
    upright: bool = False,
    all_pairs: bool = False,
) -> Report:
    """The parts of the report. Its last two sections are the results table and the methods."""
    selection = select(by_place(result), "place", top=top, highlight=highlight)
    marked = selection.methods[selection.marked].tolist()
    options = Options(top, marked, upright, all_pairs or result.settings["methods"] <= MOST_METHODS)
    metrics = _with_suffixes(result)

    sections = [Section("", answer_blocks(result))]
    details = [_metrics(result, metrics, options), _pairs(result, options)]
    if result.level:
        sections += [*_level(result, options), *details, _pattern(result, options)]
    else:
        sections += [_pattern(result, options), *details]
    paragraph, sources = methods_paragraph(result, all_pairs=options.all_pairs)
    sections += [
        Section("Results table", _results(result, metrics)),
        Section("Methods", [Paragraph(paragraph, copy=True), Items(sources, quiet=True)]),
    ]

    sheets = values.sheets_of(result, options.all_pairs)
    for suffix, (name, part) in metrics.items():
        sheets.append(values.ranking_sheet(part, options.all_pairs, suffix, f" by {name}"))
        sheets.append(values.results_sheet(part, suffix, f" by {name}"))
    summary = [("Verdict", result.verdict), ("Table", describe(result.settings))]
    summary += [("Note", note) for note in result.notes]
    json = document(result, all_pairs=options.all_pairs)
    left_out = "" if options.all_pairs else _left_out(result.settings["methods"])
    return Report("Comparison of methods", title, sections, sheets, summary, json, left_out=left_out)


def _left_out(methods: int) -> str:
    return (
        f"{methods:,} methods make {methods * (methods - 1) // 2:,} pairs, so this report leaves out what needs each "
        "of them: the tables of pairs, letter groups, COVAT, GPCM, the heatmaps and the box plot. The verdict and "
        f"the places do not change. {option('all_pairs', True)} adds the rest."
    )


def _with_suffixes(result: Comparison) -> dict[str, tuple[Hashable, Comparison]]:
    """Each metric, by the ending of its files' names. The number keeps them apart on any file system."""
    return {
        f"_{number}_{re.sub('[^a-z0-9]+', '_', str(name).lower()).strip('_')[:10]}".rstrip("_"): (name, part)
        for number, (name, part) in enumerate(result.metrics.items(), 1)
    }


def _level(result: Comparison, options: Options) -> list[Section]:
    assert result.level
    method = anchor(result.level)
    role = "leader" if result.control is None else "control"
    table = tables.versus_table(result, versus(result), method)
    ranking: list[Block] = [tables.ranking_table(result), figures.critical_difference(result, options)]
    if tests := overall_tests(result.level):
        ranking.append(Paragraph(tests, quiet=True))
    return [
        Section("Ranking", ranking),
        Section(
            f"The {role} against the rest",
            [figures.differences(result, options), table],
            short=role.capitalize(),
        ),
    ]


def _metrics(
    result: Comparison, metrics: dict[str, tuple[Hashable, Comparison]], options: Options
) -> Section:
    blocks: list[Block] = [tables.metrics_table(result)] if metrics and result.level else []
    for suffix, (name, part) in metrics.items():
        first, *others = part.sentences.values()
        blocks += [
            Verdict(f"By {name}: {first}", others[:-1]),
            Items([f"{part.settings['direction'].capitalize()}.", *own_notes(part, result)], quiet=True),
        ]
        table = (
            tables.ranking_table(part)
            if part.level
            else tables.pattern_table(part, all_pairs=options.all_pairs)
        )
        blocks.append(
            replace(table, name=f"ranking{suffix}", sheet=f"ranking{suffix}", title=f"Ranking by {name}")
        )
        if part.level and len(metrics) <= _MOST_METRIC_FIGURES:
            own = replace(options, highlight=[each for each in options.highlight if each in by_place(part)])
            blocks.append(figures.differences(part, own, f"differences{suffix}", str(name)))
    return Section("Each metric", blocks)


def _pairs(result: Comparison, options: Options) -> Section:
    blocks: list[Block] = [*pickers(result, options)]
    if result.level and options.all_pairs:
        blocks.append(figures.wins(result, options))
    if result.level:
        blocks.append(figures.scatter(result))
    return Section("Any two methods", blocks, short="Pairs")


def _pattern(result: Comparison, options: Options) -> Section:
    title, short = "Who follows the reference most closely", "SRD"
    if result.no_srd:
        return Section(title, [Paragraph(result.sentences["pattern"]), Items(srd_terms(result))], short)
    table, drawn = (
        tables.pattern_table(result, all_pairs=options.all_pairs),
        figures.of_pattern(result, options),
    )
    if not result.level:
        return Section("Ranking", [replace(table, name="ranking"), *drawn])
    return Section(
        title, [Verdict(result.sentences["pattern"]), Items(srd_terms(result)), table, *drawn], short
    )


def _results(result: Comparison, metrics: dict[str, tuple[Hashable, Comparison]]) -> list[Block]:
    size = result.settings["rows"] * result.settings["methods"] * max(len(metrics), 1)
    if size > _MOST_SCORES:
        return [Paragraph(f"The {size:,} scores are too many for a page. They are in tables/results.csv.")]
    return [
        replace(
            results_table(part), name=f"results{suffix}", sheet=f"results{suffix}", title=f"Results by {name}"
        )
        for suffix, (name, part) in metrics.items()
    ] or [results_table(result)]
