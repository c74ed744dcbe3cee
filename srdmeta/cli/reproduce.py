"""`srdmeta reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..text import printable


def reproduce(
    study: Annotated[
        str | None,
        typer.Argument(
            metavar="[STUDY]",
            help="The name of a study, or a folder with a study.toml. By default all that come with srdmeta.",
            show_default=False,
        ),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="Also write the figures, tables and report here.", metavar="DIR")
    ] = None,
    table: Annotated[
        Path | None, typer.Option(help="Check the claims on your copy of the paper's table.", metavar="FILE")
    ] = None,
    regenerate: Annotated[
        bool,
        typer.Option("--regenerate", help="Compute a replication's table from raw data. --out keeps it."),
    ] = False,
    data: Annotated[
        Path | None,
        typer.Option(help="Regenerate from this raw data, where no package has it.", metavar="FILE"),
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(help="Processes for --regenerate. By default all cores.", metavar="N", min=1)
    ] = None,
) -> None:
    """Check published claims, and print each beside what srdmeta finds."""
    if study is None and (table or regenerate or data):
        raise InputError("--table, --regenerate and --data apply to one study. Name it.")

    from .. import studies
    from ..studies.outcome import check_folder
    from ..studies.study import load
    from ..studies.terminal import show_all, show_one

    chosen = studies.names() if study is None else [study]
    folders = [out.expanduser() / ("" if study else name) for name in chosen] if out else []
    for name, folder in zip(chosen, folders, strict=False):  # before any long work
        check_folder(folder, load(name))
    results = [
        studies.reproduce(name, table=table, regenerate=regenerate, data=data, n_jobs=jobs) for name in chosen
    ]
    pages = [result.save(folder) for result, folder in zip(results, folders, strict=False)]
    if study is None:
        show_all(results, "For a study's ranking, notes and data: srdmeta reproduce NAME")
    else:
        show_one(results[0])
    for page in pages:
        print(f"Wrote {printable(page)}")
