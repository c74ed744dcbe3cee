"""How large a table may be."""

from ..errors import InputError
from ..text import count, option

ROWS = 100_000
METHODS = 2_000
CELLS = 20_000_000
# Files: after decompression. Long formats take many more lines than the table has rows.
BYTES = 400_000_000
LINES = 2_000_000


def check_size(rows: int, methods: int, lines: bool = False) -> None:
    """Refuse a table of results that is past a limit. With `lines`, a row counts once for each run and metric."""
    if methods > METHODS:
        raise InputError(
            f"The table has {methods:,} methods; the limit is {METHODS:,}. If its methods are in rows, "
            f"say {option('methods_in', 'rows')}; otherwise compare fewer at a time."
        )
    for size, limit, noun in ((rows, LINES if lines else ROWS, "rows"), (rows * methods, CELLS, "cells")):
        if size > limit:
            raise InputError(
                f"The table has {size:,} {noun}; the limit is {limit:,}. Use a sample of its rows."
            )


def check_file(lines: int, columns: int) -> None:
    """Refuse, before its cells are parsed, a file too large to hold a table within the limits."""
    # The margins leave room for headers, labels and summaries.
    if lines > LINES or columns > ROWS + 100 or (lines - 10) * (columns - 2) > CELLS:
        size = count(lines, "line") + (f" of {columns:,} columns" if columns > 1 else "")
        raise InputError(
            f"The file has {size}; the limits are {LINES:,} lines, {ROWS:,} columns and {CELLS:,} cells. "
            "Use a part of it."
        )


def check_bytes(size: int) -> None:
    if size > BYTES:
        raise InputError(
            f"The file holds more than the limit of {BYTES // 10**6:,} MB, counted after decompression. "
            "Use a part of it."
        )
