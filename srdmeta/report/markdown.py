"""A table as Markdown, with its columns lined up."""

import re

from ..text import printable
from .document import Table

_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=//)")


def to_markdown(table: Table) -> str:
    """The table in GitHub's dialect, and its key."""
    lines = [
        [_cell(text, mark) for text, mark in line] for line in (table.head(), *table.body(), *table.foot())
    ]
    widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
    left = [True, *(name in table.words for name in table.cells.columns)]
    lines.insert(
        1,
        [
            "-" * width if words else "-" * (width - 1) + ":"
            for width, words in zip(widths, left, strict=True)
        ],
    )
    rows = (
        " | ".join(
            cell.ljust(width) if words else cell.rjust(width)
            for cell, width, words in zip(line, widths, left, strict=True)
        )
        for line in lines
    )
    return "\n".join([*(f"| {row} |" for row in rows), "", _escape(f"{table.title}. {table.key_text()}"), ""])


def _cell(text: str, mark: str) -> str:
    return f"**{_escape(text)}**" if text and mark == "best" else _escape(text)


def _escape(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", " ".join(printable(text).split()))
