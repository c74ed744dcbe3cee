"""A report written into one folder: its page, figures, tables and JSON."""

from collections.abc import Iterable
from pathlib import Path

from .. import progress
from ..errors import InputError
from ..files import replacing
from ..plot import saving
from .document import Figure, Report, Table
from .json import pieces
from .latex import to_latex
from .markdown import to_markdown
from .page import JSON, to_html
from .sheets import write_csv, write_workbook

MANIFEST = ".srdmeta-report.json"
FORMATS = ("svg", "pdf")


def save_report(
    report: Report,
    folder: str | Path,
    *,
    formats: Iterable[str] = FORMATS,
    inputs: Iterable[str | Path] = (),
) -> Path:
    """Write a report in the place of an earlier one, and return the path of its page."""
    folder, formats = Path(folder).expanduser(), _checked(formats)
    expected = filter(
        None, [report.page, report.workbook, *map(_csv, (sheet.name for sheet in report.sheets))]
    )
    with replacing(folder, MANIFEST, inputs, expected) as scratch:
        write(report, scratch, formats=formats)
    if report.left_out:
        progress.say(report.left_out)
    return folder / report.page


def write(report: Report, folder: Path, *, formats: Iterable[str] = FORMATS) -> None:
    """Write a report's files straight into a folder, such as the scratch folder of `files.replacing`."""
    formats, figures = _checked(formats), report.blocks(Figure)

    def place(name: str) -> Path:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        return folder / name

    with progress.task("Writing the report", len(figures) + 3) as advance:
        boxes = {}
        with saving.for_files():
            for figure in figures:
                ax = figure.draw()
                for kind in formats:
                    saving.write(ax, place(f"figures/{figure.name}.{kind}"))
                boxes[figure.name] = ax.get_position().bounds
                advance(1)
        for sheet in report.sheets:
            write_csv(sheet.values, place(_csv(sheet.name)))
        for table in report.blocks(Table):
            if table.for_paper:
                _write_text(to_latex(table), place(f"tables/{table.name}.tex"))
                _write_text(to_markdown(table), place(f"tables/{table.name}.md"))
        for name, writer in report.files.items():
            writer(place(name))
        advance(1)
        if report.workbook:
            write_workbook(report, place(report.workbook))
        advance(1)
        if report.json is not None:
            with place(JSON).open("w", encoding="ascii") as file:
                file.writelines(
                    pieces(report.json | ({"left_out": report.left_out} if report.left_out else {}))
                )
        _write_text(to_html(report, folder, boxes), place(report.page))


def _checked(formats: Iterable[str]) -> list[str]:
    """The page shows the SVG, so that is always written."""
    formats = list(dict.fromkeys(["svg", *([formats] if isinstance(formats, str) else formats)]))
    for kind in formats:
        if kind not in saving.FORMATS:
            raise InputError(
                f"The format of the figures must be one of {', '.join(saving.FORMATS)}; got {kind!r}."
            )
    return formats


def _csv(name: str) -> str:
    return f"tables/{name}.csv"


def _write_text(text: str, path: Path) -> None:
    path.write_bytes(text.encode(errors="backslashreplace"))
