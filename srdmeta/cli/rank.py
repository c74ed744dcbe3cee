"""`srdmeta rank`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..errors import InputError
from ..text import listing, option, printable
from .reading import TableSource, takes_table


def _option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar)


@takes_table
def rank(
    source: TableSource,
    reference: Annotated[
        str,
        _option(
            "best, max, min, mean, median, trimmed-mean, weighted-mean, mean-rank, consensus, or a column.",
            "NAME",
        ),
    ] = "best",
    control: Annotated[str | None, _option("Test this method against each of the others.", "METHOD")] = None,
    margin: Annotated[
        float | None, _option("The largest difference in score that does not matter in practice.", "NUMBER")
    ] = None,
    factors: Annotated[
        bool, typer.Option("--factors", help="Where methods are combinations: say which factor matters.")
    ] = False,
    out: Annotated[
        Path | None, _option("Write the report, figures and tables into this folder.", "DIR")
    ] = None,
    figures: Annotated[
        str | None, _option("The formats of the figures there, from svg, pdf and png (svg,pdf).", "LIST")
    ] = None,
    top: Annotated[int | None, _option("How many leading methods the figures show (30).", "N")] = None,
    highlight: Annotated[
        list[str] | None, _option("Show and mark this method in the figures. Repeatable.", "METHOD")
    ] = None,
    upright: Annotated[bool, typer.Option("--upright", help="Stand the box plot upright.")] = False,
    all_pairs: Annotated[
        bool, typer.Option("--all-pairs", help="Keep the tables and figures of all pairs beyond 400 methods.")
    ] = False,
    json: Annotated[
        bool, typer.Option("--json", help="Print all results as JSON, and nothing else.")
    ] = False,
    published: Annotated[
        bool, typer.Option("--published", help="Decide as Racz et al. (2018) do, to reproduce a paper.")
    ] = False,
    alpha: Annotated[float, _option("The accepted rate of false alarms.")] = 0.05,
    adjustment: Annotated[str, _option("For many pairs: holm, shaffer, nemenyi or none.", "HOW")] = "holm",
    row_scaling: Annotated[
        str | None,
        _option(
            "Make rows in different units comparable: unit-length, max, standardize, range or none. "
            "By default unit-length, where the units differ.",
            "HOW",
        ),
    ] = None,
    extremes: Annotated[
        bool,
        typer.Option("--extremes", help="Add Best and Worst, the extremes of each row, to the SRD figures."),
    ] = False,
    scaling: Annotated[
        str | None,
        _option("Scale methods before fusing them: standardize, range, unit-length, max or none.", "HOW"),
    ] = None,
    weight: Annotated[
        list[str] | None, _option("For weighted-mean; 1 where not named. Repeatable.", "METHOD=NUMBER")
    ] = None,
    trim: Annotated[float | None, _option("For trimmed-mean: the share cut from each end (0.2).")] = None,
    folds: Annotated[
        str | None,
        _option(
            "A number of folds, loo, halves, or the rows that each leaves out, as in '1-3;4,5;6-9'.", "FOLDS"
        ),
    ] = None,
    shuffle: Annotated[bool, typer.Option("--shuffle", help="Draw the folds at random.")] = False,
    repeats: Annotated[int | None, _option("Draw the folds so many times.")] = None,
    seed: Annotated[int, typer.Option(help="Seed for swaps and shuffled folds.", min=0)] = 0,
) -> None:
    """Rank the methods of a table, and say which differences are real."""
    for_report: dict[str, Any] = {
        "top": top,
        "highlight": highlight,
        "upright": upright,
        "all_pairs": all_pairs,
    }
    given = [
        option(name)
        for name, value in ({"figures": figures} | for_report).items()
        if value is not None and value is not False
    ]
    if given and out is None:
        raise InputError(f"Only the report uses {listing(given)}. Add --out DIR to write it.")
    table = source.read(reference)

    from ..analysis.compare import compare

    shared: dict[str, Any] = {
        **{"reference": reference, "alpha": alpha, "published": published, "rng": seed},
        **{"row_scaling": row_scaling, "scaling": scaling, "trim": trim},
        "weights": dict(map(_weight, weight)) if weight else None,
    }
    folding: Any = {"folds": _folds(folds, len(table.values)), "shuffle": shuffle or None, "repeats": repeats}
    result = compare(
        table, control=control, margin=margin, adjustment=adjustment, extremes=extremes, **shared, **folding
    )
    effects = None
    if factors:
        from ..analysis.factors import factor_effects
        from ..report import factors as factors_report

        effects = factor_effects(table, **shared, **(folding if published else {}))
    if out is not None:  # before any printing, so that a closed pipe costs no file
        from ..report.comparison import report_of
        from ..report.folder import save_report

        report = report_of(result, title=source.name, **for_report)
        if effects:
            factors_report.add_factors(report, effects)
        formats = ("svg,pdf" if figures is None else figures).lower().replace(",", " ").split()
        inputs = source.paths
        page = save_report(report, out, formats=formats, inputs=inputs)
    if json:
        from ..report.json import document, pieces

        more = {"factors": factors_report.document(effects)} if effects else {}
        sys.stdout.writelines(pieces(document(result) | more))
        print()
        return
    from ..report.terminal import show

    show(result, source.name, with_folds=bool(published or folds or shuffle or repeats))
    if effects:
        from ..report.terminal_meta import show_factors

        show_factors(effects, result.notes)
    if out is not None:
        print(f"\nReport: {printable(page)}")


def _weight(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        return name, float(number)
    except ValueError:
        raise InputError(f"--weight takes METHOD=NUMBER, such as LDA=2; got {text!r}.") from None


def _folds(text: str | None, n: int) -> Any:
    if text is None or text.isalpha():
        return text
    try:
        if ";" not in text:
            return int(text)
        folds = [
            [[int(end) for end in part.split("-", 1)] for part in fold.split(",")] for fold in text.split(";")
        ]
        if all(1 <= ends[0] <= ends[-1] <= n for fold in folds for ends in fold):
            return [[row for ends in fold for row in range(ends[0] - 1, ends[-1])] for fold in folds]
    except ValueError:
        pass
    raise InputError(
        f"--folds takes a number, loo, halves, or rows from 1 to {n} as in '1-3;4,5'; got {text!r}."
    )
