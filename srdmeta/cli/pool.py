"""`srdmeta pool`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..text import printable
from .reading import TableSource, takes_table


def _option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, show_default=False)


@takes_table
def pool(
    source: TableSource,
    control: Annotated[str | None, _option("Test this method against each of the others.", "METHOD")] = None,
    same: Annotated[
        list[str] | None, _option("Two names of one method; the second is shown. Repeatable.", "NAME=NAME")
    ] = None,
    distinct: Annotated[
        list[str] | None, _option("A method of its own, though its name is like another. Repeatable.", "NAME")
    ] = None,
    together: Annotated[
        list[str] | None, _option("Studies that share data, and count as one. Repeatable.", "STUDY,STUDY")
    ] = None,
    out: Annotated[
        Path | None, _option("Write the report, figures and tables into this folder.", "DIR")
    ] = None,
    figures: Annotated[
        str | None,
        _option("The formats of the figures in that folder, from svg, pdf and png (svg,pdf).", "LIST"),
    ] = None,
    json: Annotated[
        bool, typer.Option("--json", help="Print all results as JSON, and nothing else.")
    ] = False,
    alpha: Annotated[float, typer.Option(help="The accepted rate of false alarms.")] = 0.05,
) -> None:
    """Rank the methods of several studies: a table for each, or one long table with a column of studies."""
    if figures is not None and out is None:
        raise InputError("--figures sets the formats in a report's folder. Name that folder with --out.")
    studies = source.read_each()

    from ..analysis.pooling import pool as pooled
    from ..report.pooled import document, report_of

    names: Any = {"same": same or (), "distinct": distinct or (), "together": together or ()}
    result = pooled(studies, control=control, alpha=alpha, **names)
    if out is not None:  # before any printing, so that a closed pipe costs no file
        from ..report.folder import FORMATS, save_report

        formats = FORMATS if figures is None else figures.lower().replace(",", " ").split()
        page = save_report(report_of(result, title=source.name), out, formats=formats, inputs=source.paths)
    if json:
        from ..report.json import pieces

        sys.stdout.writelines(pieces(document(result)))
        print()
        return
    from ..report.terminal_meta import show_pooled

    show_pooled(result)
    if out is not None:
        print(f"\nReport: {printable(page)}")
