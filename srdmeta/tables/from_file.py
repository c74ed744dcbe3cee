"""A file as a `Sheet`."""

import csv
import io
import os
import re
import warnings
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..text import advised, option
from .cells import decimal_marks, parse
from .exports import from_json
from .formats import WORKBOOKS, decode, grid_of
from .from_frame import split_columns, whole_names
from .grid import Grid, sample
from .header import Body, find_body
from .latex import BOLD
from .options import Options
from .sheet import Sheet
from .workbook import workbook

_LARGE = 1_000_000  # bytes
_GAPS = ("", "NA", "NaN", "nan", "-")
# Before pandas 3.1, the default parser counts leading zeros among its 17 digits.
_PRECISION: Any = (
    {"float_precision": "round_trip"} if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1) else {}
)


def from_file(source: Any, name: str, data: bytes, options: Options) -> Sheet:
    """The content of a file decides its format."""
    path = Path(source).expanduser() if isinstance(source, str | os.PathLike) and source != "-" else None
    if data.startswith(WORKBOOKS):
        sheet = _parsed(workbook(name, data, options.sheet), None, options)
    else:
        text, encoding = decode(name, data, options.encoding)
        if re.match(r"""\s*(?:(?:\[\s*)?\{\s*"|\[\s*\[)""", text):
            sheet = from_json(name, text, options.decimal)
        else:
            grid = grid_of(name, text, options.sheet)
            if options.sheet is not None and grid.delimiter and not options.shared:
                raise InputError(f"{name} is plain text, which has no sheets. Leave out {option('sheet')}.")
            del text  # Its memory then serves the parser.
            large = path and len(data) > _LARGE and path.is_file() and path.stat().st_size == len(data)
            same = large and grid.verbatim and data.isascii() and data.endswith(b"\n")
            sheet = _parsed(grid, path if same else None, options)
        if not options.encoding and not encoding.startswith("utf"):
            sheet.notes.append(
                advised(f"Read the text as {encoding}.", f"If names look wrong, give {option('encoding')}.")
            )
    return replace(sheet, headings=(*sheet.headings, path.name)) if path else sheet


def _parsed(grid: Grid, path: Path | None, options: Options) -> Sheet:
    body = find_body(grid, options.header)
    width, rows, separator = len(body.parts), body.rows, grid.separator
    plain, mark = _plain_columns(grid, body, options.decimal)
    columns = max(width, body.widest)
    source: Path | io.BytesIO
    # Where the rows are all of a file but its first line, pandas reads them from there, on several threads.
    if path and grid.rows[1:-1] == rows:
        source, skip = path, 1
    else:
        source, skip = io.BytesIO("\n".join(rows).encode(errors="replace")), 0
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        frame = pd.read_csv(
            source,
            skiprows=skip,
            names=range(columns),
            dtype=dict.fromkeys(set(range(columns)).difference(plain), object) or None,
            sep=separator,
            decimal=mark if plain and mark else ".",
            quoting=csv.QUOTE_NONE,
            compression=None,
            keep_default_na=False,
            na_values=_GAPS,
            **_PRECISION,
        )
    values = np.empty((width, len(rows)))
    texts = split_columns(frame, values, range(width))

    @cache
    def typed(column: int) -> list[str]:
        if column in texts and column not in plain and all(texts[column]):  # or else NA may be a label
            return list(map(str.strip, texts[column].tolist()))
        pad = separator * column
        return [(row + pad).split(separator, column + 1)[column].strip() for row in rows]

    parts: list[Any] = body.parts
    index = pd.RangeIndex(1, len(rows) + 1)
    sheet = Sheet(whole_names(parts), parts, body.part_names, values, texts, typed, index, notes=body.notes)
    sheet.headings, sheet.prose, sheet.sections = body.headings, grid.prose, body.sections
    sheet.decimal = options.decimal or (mark if len(texts) < width else None)
    sheet.points_in_doubt = grid.delimiter == ";" and mark is None
    return sheet


def _plain_columns(grid: Grid, body: Body, decimal: str | None) -> tuple[list[int], str | None]:
    """The columns that pandas can read as numbers, by a sample of rows, and the decimal mark if it shows."""
    width = len(body.parts)
    some = [row.split(grid.separator)[:width] for row in sample(body.rows, 40)]
    shown = decimal_marks([number for row in some for cell in row[-30:] if (number := parse(cell))])
    mark = decimal or (min(shown) if len(shown) == 1 else None)
    risky = "," * (grid.separator != ",") + "." * (grid.delimiter == ";")
    if mark == grid.separator or (
        mark is None and (shown or any(sign in row for sign in risky for row in body.rows))
    ):
        return [], mark
    wordy = {at for row in some for at, cell in enumerate(row) if not _is_plain(cell, mark or ".")}
    return [at for at in range(width) if at not in wordy], mark


def _is_plain(cell: str, mark: str) -> bool:
    if mark == ",":
        cell = "?" if "." in cell else cell.replace(",", ".")
    try:
        float(cell)
    except ValueError:
        return cell in _GAPS
    return not cell.endswith(BOLD)
