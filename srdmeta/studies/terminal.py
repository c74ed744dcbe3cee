"""Studies for the terminal. Text from a study goes in as `Text`, so it is never read as markup."""

from collections.abc import Iterator, Mapping

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..report.terminal import print_parts, table, text
from .judging import HOLDS, NOT_CHECKED, OUTCOMES, disagreeing, tally
from .outcome import Reproduction
from .page import key

_WIDEST = 120


def show_one(result: Reproduction) -> None:
    """The claims, then srdmeta's own tables, the notes and the verdict."""
    _show_claims(result)
    print_parts(_details(result))


def show_all(results: list[Reproduction], hint: str) -> None:
    """The claims of each study, then a tally and the answers of the summaries."""
    for result in results:
        _show_claims(result)
    counts = {
        result.study.name: result.counts | {"default disagrees": disagreeing(result.claims)}
        for result in results
    }
    cells = pd.DataFrame(counts).T.map(lambda n: str(n or "")).rename(columns=str.capitalize)
    answers = [text(f"{result.verdict}\n", "bold") for result in results if result.study.settings.summary]
    meanings = [text(f"{outcome.capitalize()}: {meaning}", "dim") for outcome, meaning in OUTCOMES.items()]
    print_parts([table(cells.rename_axis("Study")), text(""), *answers, *meanings, text(hint, "dim")])


def _show_claims(result: Reproduction) -> None:
    print_parts(
        [
            text(f"{result.study.name}: {result.title}", "bold"),
            text(f"{result.study.settings.citation}. {result.input.label}", "dim"),
            *(text(f"Note: {note}", "yellow") for note in result.notes),
        ]
    )
    console = Console(highlight=False)
    console.width = min(console.width, _WIDEST) if console.is_terminal else _WIDEST
    with console.capture() as captured:
        console.print("", _claims(result), "")
    console.file.writelines(line.rstrip(" ") + "\n" for line in captured.get().splitlines())


def _claims(result: Reproduction) -> Table:
    lines = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, expand=True)
    lines.add_column("", justify="right")
    lines.add_column("Outcome", width=14)
    lines.add_column("Published claim", ratio=2, overflow="fold")
    heading = "Evidence, by the published procedure" if result.analysis.by_published else "Evidence"
    lines.add_column(heading, ratio=3, overflow="fold")
    for at, row in enumerate(result.claims.itertuples(), 1):
        style = "dim" if row.outcome == NOT_CHECKED else ""
        outcome = text(row.outcome, style or ("green" if row.outcome in HOLDS else "red"))
        lines.add_row(str(at), outcome, text(row.claim, style), text(row.found, style))
        if row.default_outcome:
            cells = (f"  By the default tests: {row.default_outcome}", row.default_found)
            style = "dim" if row.default_outcome == NOT_CHECKED else "yellow"
            lines.add_row("", "", *(text(cell, style) for cell in cells))
    return lines


def _details(result: Reproduction) -> Iterator[Text]:
    for term, meaning in key(result).items():
        yield text(f"{term}: {meaning}", "dim")
    for own in result.analysis.tables:
        yield text(f"\n{own.title}", "bold")
        yield table(own.cells, own.words)
        lines = (
            [f"{term}: {words}" for term, words in own.key.items()]
            if isinstance(own.key, Mapping)
            else own.key
        )
        yield text("\n" + "\n".join(lines), "dim")
    settings = result.study.settings
    for note in settings.notes:
        yield text(f"\n{note}", "dim")
    if settings.replication and result.input.computed:
        yield text("\n".join(["", settings.replication.about, *result.input.details]), "dim")
    yield text(f"\n{result.verdict}", "bold")
    yield text(" ".join(tally(result.claims)))
