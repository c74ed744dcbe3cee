"""The TABLE argument and the reading options, written once for every command that takes a table."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError

if TYPE_CHECKING:
    from ..scores import Scores

EXAMPLE = Path(__file__).parents[1] / "data" / "gromski2014.csv"


def _option(flag: str, text: str, metavar: str | None = None) -> Any:
    return typer.Option(flag, help=text, metavar=metavar, show_default=False)


@dataclass(frozen=True)
class TableSource:
    """What the command line says about the table. Each field is one argument or option."""

    table: Annotated[
        str | None,
        typer.Argument(
            metavar="TABLE",
            help="A table of results: CSV or other text, a workbook, "
            "Markdown or LaTeX; - for standard input.",
            show_default=False,
        ),
    ] = None
    example: Annotated[bool, _option("--example", "Use the example: 7 classifiers, 18 figures of merit.")] = (
        False
    )
    lower_is_better: Annotated[
        bool | None,
        _option(
            "--lower-is-better/--higher-is-better",
            "Lower for errors, losses or times. Higher is assumed, unless the table says otherwise.",
        ),
    ] = None
    lower_in: Annotated[
        list[str] | None, _option("--lower-in", "Lower is better in this row only. Repeatable.", "ROW")
    ] = None
    missing: Annotated[
        str | None, _option("--missing", "Settle missing results: drop-rows, drop-methods or worst.", "HOW")
    ] = None
    exclude: Annotated[
        list[str] | None, _option("--exclude", "Leave out this row or column. Repeatable.", "NAME")
    ] = None
    keep: Annotated[
        list[str] | None,
        _option("--keep", "This row or column holds results, whatever it looks like. Repeatable.", "NAME"),
    ] = None
    sheet: Annotated[
        str | None, _option("--sheet", "Which sheet, or which table of a document: name or number.", "SHEET")
    ] = None
    methods_in: Annotated[
        str | None, _option("--methods-in", "Where the methods are: columns or rows.", "WHERE")
    ] = None
    header: Annotated[
        bool | None, _option("--header/--no-header", "Whether a first row of numbers names the methods.")
    ] = None
    decimal: Annotated[
        str | None, _option("--decimal", "The decimal mark, where 1,234 leaves it open: . or ,", "MARK")
    ] = None
    row_column: Annotated[
        list[str] | None, _option("--row-column", "The column that labels the rows. Repeatable.", "NAME")
    ] = None
    method_column: Annotated[
        list[str] | None,
        _option("--method-column", "Long format: the column of methods. Repeatable.", "NAME"),
    ] = None
    score_column: Annotated[
        str | None, _option("--score-column", "Long format: the column of scores.", "NAME")
    ] = None

    @property
    def path(self) -> Path | None:
        """The input file; None for standard input."""
        if self.example == (self.table is not None):
            raise InputError(
                "Give either a table or --example, not both."
                if self.example
                else "Name a table of results, or try --example."
            )
        if self.table is None:
            return EXAMPLE
        return None if self.table == "-" else Path(self.table).expanduser()

    @property
    def name(self) -> str:
        """A short name for titles."""
        return self.path.name if self.path else "standard input"

    def read(self, reference: str = "best") -> "Scores":
        """Read and check the table, with its notes and direction."""
        source = self.path or "-"
        if self.lower_is_better and self.lower_in:
            raise InputError("Give either --lower-is-better, for all rows, or --lower-in, for some.")

        from ..tables import as_scores, read_table

        frame = read_table(
            source,
            sheet=self.sheet,
            exclude=self.exclude or (),
            keep=self.keep or (),
            methods_in=self.methods_in,
            missing=self.missing,
            header=self.header,
            decimal=self.decimal,
            row_column=self.row_column,
            method_column=self.method_column,
            score_column=self.score_column,
        )
        higher: Any = {None: True, True: False, False: "always"}[self.lower_is_better]
        if self.lower_in:
            insisted = dict.fromkeys(map(str, frame.index), True) if higher == "always" else {}
            higher = insisted | dict.fromkeys(self.lower_in, False)
        return as_scores(frame, higher_is_better=higher, reference=reference)


def takes_table(command: Callable[..., None]) -> Callable[..., None]:
    """Show a command's first parameter, a `TableSource`, to typer as TABLE and the reading options."""
    reading = inspect.signature(TableSource).parameters
    _, *own = inspect.signature(command, eval_str=True).parameters.values()
    table, *options = reading.values()
    parameters = [each.replace(kind=each.KEYWORD_ONLY) for each in (table, *own, *options)]

    @functools.wraps(command)
    def run(**given: Any) -> None:
        source = TableSource(**{name: given.pop(name) for name in reading})
        command(source, **given)

    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
