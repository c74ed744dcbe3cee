"""`srdmeta heatmap`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError, check_choice
from ..text import listing, printable
from .reading import TableSource, takes_table

FORMS = ("srd", "zones", "wins")


@takes_table
def heatmap(
    source: TableSource,
    output: Annotated[
        Path, typer.Option("--out", "-o", help="The figure: a .png, .svg or .pdf file.", metavar="FILE")
    ],
    form: Annotated[
        str,
        typer.Option(
            "--form",
            help="srd; zones of the randomisation distribution; or wins: differences, wins, ties and losses.",
            metavar="FORM",
        ),
    ] = "srd",
    highlight: Annotated[
        list[str] | None,
        typer.Option("--highlight", help="Set this method's name in colour. Repeatable.", metavar="NAME"),
    ] = None,
    top: Annotated[
        int | None, typer.Option("--top", help="For wins: show only so many leading methods.", metavar="N")
    ] = None,
    order: Annotated[
        str,
        typer.Option("--order", help="Sort by the sum of SRDs, or cluster like methods.", metavar="ORDER"),
    ] = "sum",
    extremes: Annotated[
        bool, typer.Option("--extremes", help="Add Best and Worst, the best and worst score of each row.")
    ] = False,
    published: Annotated[
        bool,
        typer.Option("--published", help="Take no account of ties in the zones, as Racz et al. (2018) do."),
    ] = False,
) -> None:
    """Draw every two methods as a heatmap: the SRD between them (COVAT), or which scores better."""
    check_choice("--form", form, FORMS)
    of_srd = {"--order": order != "sum", "--extremes": extremes, "--published": published}
    if form == "wins" and any(of_srd.values()):
        flags = listing(flag for flag, given in of_srd.items() if given)
        raise InputError(f"--form wins draws the scores, not SRD. Leave out {flags}.")
    if form != "wins" and top is not None:
        raise InputError(f"--form {form} shows all methods. Leave out --top, or use --form wins.")
    table = source.read(tested=form == "wins")

    from .. import plot
    from ..analysis.covat import covat
    from ..analysis.level import level
    from ..analysis.results import describe
    from ..plot.saving import file_format, for_files

    file_format(output)
    result: Any = level(table) if form == "wins" else covat(table, extremes=extremes, published=published)
    with for_files():
        if form == "wins":
            ax = plot.wins(result, top=top, highlight=highlight)
        else:
            ax = plot.covat(result, form=form, order=order, highlight=highlight)
        path = plot.save(ax, output, inputs=source.paths)
    notes = [f"Note: {note}" for note in result.notes]
    print(printable("\n".join([f"{source.name}: {describe(result.settings)}", *notes, f"Wrote {path}"])))
