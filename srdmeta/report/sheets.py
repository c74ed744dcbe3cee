"""The result tables, as CSV files and as one workbook."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import xlsxwriter

from .. import __version__
from ..errors import InputError
from ..text import printable
from .document import Report, Table
from .rows import text_rows

# Of the whole workbook, whose cells take ten times as long to write as those of a CSV file.
MOST_CELLS = 250_000
_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME = 1_048_576, 16_384, 31  # Excel's limits
_NUMBER = re.compile(r"[-−]?\d+(\.\d+)?", re.ASCII)
_FORMULA = re.compile(r"\s*[=+\-@]|\t")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """As .xlsx, .tsv or else CSV, by the ending of the name."""
    if path.suffix.lower() == ".xlsx":
        if len(table) >= _MOST_ROWS or table.shape[1] > _MOST_COLUMNS:
            raise InputError(
                f"A sheet cannot hold {len(table):,} x {table.shape[1]:,} cells. Write a .csv file."
            )
        with _workbook(path) as book:
            _fill(table, book, "table")
    else:
        write_csv(table, path, "\t" if path.suffix.lower() == ".tsv" else ",")


def write_csv(table: pd.DataFrame, path: Path, separator: str = ",") -> None:
    """UTF-8 with the mark that Excel needs. Text that a spreadsheet would run starts with an apostrophe."""
    writers: list[Callable] = [str if dtype.kind in "fiub" else _field for dtype in table.dtypes]
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        file.write(separator.join(map(_field, table.columns)) + "\n")
        for rows in text_rows(table, writers, ""):
            file.write("\n".join(map(separator.join, rows)) + "\n")


def _field(value: object) -> str:
    text = printable(value)  # a CSV file is often printed in a terminal
    if isinstance(value, str) and _FORMULA.match(text):
        text = f"'{text}"
    # Where the list separator is a semicolon or a tab, those would start a new cell.
    return '"' + text.replace('"', '""') + '"' if re.search('[,;"\t\n]', text) else text


def write_workbook(report: Report, path: Path) -> None:
    """A sheet of contents, the tables for a paper, and a sheet for each table of values that is not too large."""
    entries: list[tuple[str, str, pd.DataFrame, Callable[..., None], str]] = [
        (
            f"{table.name}_formatted",
            table.title,
            table.cells,
            partial(_fill_formatted, table),
            f"{table.name}.md",
        )
        for table in report.blocks(Table)
        if table.for_paper
    ]
    entries += [
        (sheet.name, sheet.about, sheet.values, partial(_fill, sheet.values), f"{sheet.name}.csv")
        for sheet in report.sheets
    ]
    sizes = pd.Series({name: cells.size for name, _, cells, *_ in entries}, dtype=int)
    fits = sizes.sort_values(kind="stable").cumsum() <= MOST_CELLS
    left_out = [("Left out", report.left_out)] if report.left_out else []
    lines = [*report.summary, *left_out, ("Made by", f"srdmeta {__version__}"), ("", "")]
    with _workbook(path) as book:
        contents = book.add_worksheet("contents")
        for name, about, cells, fill, file in entries:
            if fits[name] and cells.shape[1] < _MOST_COLUMNS:
                fill(book, name[:_LONGEST_NAME])
            else:
                about += f". Too large for this workbook: all {len(cells):,} rows are in tables/{file}"
            lines.append((name[:_LONGEST_NAME], about))
        contents.set_column(0, 0, 24)
        contents.set_column(1, 1, 100)
        heading = book.add_format({"bold": True, "valign": "top"})
        prose = book.add_format({"text_wrap": True, "valign": "top"})
        for row, (label, text) in enumerate(lines):
            contents.write_string(row, 0, label, heading)
            contents.write_string(row, 1, _stored(text), prose)


def write_formatted(table: Table, path: Path) -> None:
    """A workbook of one table, as it would stand in a paper."""
    with _workbook(path) as book:
        _fill_formatted(table, book, table.name[:_LONGEST_NAME])


@contextmanager
def _workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    packed = io.BytesIO()  # xlsxwriter would hide a full disk behind an error of its own
    with xlsxwriter.Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same result gives the same file
        yield book
    path.write_bytes(packed.getvalue())


def _fill_formatted(table: Table, book: xlsxwriter.Workbook, name: str) -> None:
    """With the rules of a printed table. A cell that is one number stays a number."""
    style = cache(lambda **properties: book.add_format(properties))
    sheet, lines = book.add_worksheet(name), [table.head(), *table.body(), *table.foot()]
    left = [True, *(name in table.words for name in table.cells.columns)]
    for row, line in enumerate(lines):
        rules = {"top": int(row == 0), "bottom": int(row in (0, len(table.cells), len(lines) - 1))}
        for place, (text, mark) in enumerate(line):
            look = rules | {"bold": row == 0 or mark == "best", "align": "left" if left[place] else "right"}
            if row and not left[place] and (number := _NUMBER.fullmatch(text)):
                digits = "0" + re.sub(r"\d", "0", number[1] or "")
                sheet.write_number(
                    row, place, float(text.replace("−", "-")), style(**look, num_format=digits)
                )
            else:
                sheet.write_string(row, place, _stored(text), style(**look))
    for place, column in enumerate(zip(*lines, strict=True)):
        sheet.set_column(place, place, min(max(len(text) for text, _ in column), 45) + 3)
    sheet.write_string(len(lines) + 1, 0, _stored(f"{table.title}. {table.key_text()}"))
    sheet.freeze_panes(1, 1)
    sheet.hide_gridlines(2)


def _stored(value: object) -> str:
    """A name taken from a file's name can hold bytes that are no text, which a workbook cannot store."""
    return str(value).encode(errors="backslashreplace").decode()


def _fill(table: pd.DataFrame, book: xlsxwriter.Workbook, name: str) -> None:
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})

    def write_any_number(row: int, place: int, number: float) -> None:
        if np.isfinite(number):
            sheet.write_number(row, place, number)
        elif not np.isnan(number):
            sheet.write_string(row, place, str(number))

    writers, columns = [], []
    for place, (heading, column) in enumerate(table.items()):
        values, kind, width = column.tolist(), column.dtype.kind, max(len(str(heading)), 9)
        if kind in "fiu":
            writers.append(sheet.write_number if np.isfinite(column).all() else write_any_number)
        elif kind == "b":
            writers.append(sheet.write_boolean)
        else:
            writers.append(sheet.write_string)
            values = list(map(_stored, column.astype(object).where(column.notna(), "")))
            width = max([width, *map(len, values)])
        columns.append(values)
        sheet.set_column(place, place, min(width, 45) + 2)
        sheet.write_string(0, place, _stored(heading), bold)
    sheet.freeze_panes(1, 2 if list(table.columns[:2]) == ["a", "b"] else 1)
    for row, values in enumerate(zip(*columns, strict=True), 1):
        for place, value in enumerate(values):
            writers[place](row, place, value)
