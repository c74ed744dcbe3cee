"""A booktabs table, in a document that pdflatex compiles."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from .. import __version__
from ..text import printable
from .document import Table

_PAGE_WIDTH, _WRAPPED_WIDTH = 500, 139  # points
_WIDTHS = dict.fromkeys(" .,-()iljtf", 3.4) | dict.fromkeys("ABCDEFGHKLMNOPQRTUVWXYZmw%&#@<>+=", 7.5)
_MOST_ON_A_PAGE = 36  # lines
_LONGEST_ON_A_LINE = 24  # letters of a name
_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau "
    "upsilon varphi chi psi omega A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P Sigma T Upsilon Phi X "
    "Psi Omega times pm leq geq neq approx infty rightarrow leftarrow cdot sim"
)
_MATH = dict(zip("αβγδεζηθικλμνξοπρςστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ×±≤≥≠≈∞→←·~", _GREEK.split(), strict=True))
_WORDS = (
    "ss ae AE oe OE o O l L i th TH dh DH dj DJ textbackslash textasciicircum textless textgreater textbar"
)
_LETTERS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{sign: f"\\{word}{{}}" for sign, word in zip("ßæÆœŒøØłŁıþÞðÐđĐ\\^<>|", _WORDS.split(), strict=True)},
    **{sign: f"$\\{word}$" if len(word) > 1 else word for sign, word in _MATH.items()},
    # After \\ or a rule, [ and * would be read as options.
    **{"[": "{[}", "]": "{]}", "*": "{*}", "`": r"\textasciigrave{}", '"': r"\textquotedbl{}"},
    **{"–": "--", "—": "---", "−": "$-$", "‘": "`", "’": "'", "“": "``", "”": "''", "°": r"$^\circ$"},
    **{
        "\n": " ",
        "\t": " ",
        "†": r"\dag{}",
        "®": r"\textregistered{}",
        "€": r"\texteuro{}",
        "£": r"\pounds{}",
    },
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0326\u0327\u0328",
        "`'^~=u.\"rHvdcck",
        strict=True,
    )
)
_PLAIN = re.compile(r"[\w .()/+:;=]*", re.ASCII)
_NEED_T1 = (r"\k{", r"\th{", r"\TH{", r"\dh{", r"\DH{", r"\dj{", r"\DJ{", r"\textquotedbl")


def escape(text: object) -> str:
    """Text as plain ASCII for LaTeX. A character that pdflatex has no glyph for becomes its code point."""
    if _PLAIN.fullmatch(plain := str(text)):
        return plain.replace("_", r"\_")
    # pylatexenc's table will not do: nearly half of its commands need packages or fonts that a paper may lack.
    parts: list[str] = []
    for letter in unicodedata.normalize("NFC", printable(text)):
        form = unicodedata.decomposition(letter)
        pieces: list[str] = []
        for piece in unicodedata.normalize("NFKD", letter):
            if piece in _ACCENTS and pieces:
                pieces[-1] = f"\\{_ACCENTS[piece]}{{{pieces[-1]}}}"
            else:
                pieces.append(_LETTERS.get(piece, piece))
        written = "".join(pieces)
        if not written.isascii():
            written = f"{{[}}U+{ord(letter):04X}{{]}}"
        elif form.startswith(("<super>", "<sub>")):
            written = f"\\text{'super' if form.startswith('<super>') else 'sub'}script{{{written}}}"
        elif letter in "-'," and parts[-1:] == [letter]:
            parts.append("{}")  # two would merge into a dash or a quotation mark
        parts.append(written)
    return "".join(parts)


def _spelt(text: str) -> str:
    """With the code points that `escape` will write, so that the text can be measured and wrapped."""
    if text.isascii():
        return text
    letters = unicodedata.normalize("NFC", text)
    return "".join(f"[U+{ord(letter):04X}]" if "U+" in escape(letter) else letter for letter in letters)


def to_latex(table: Table) -> str:
    """A whole document. Its table needs only the packages that it names, and can be copied into a paper.

    A table that is too long for a page runs over several, and one that is too wide is cut into parts.
    """
    lines = [
        [(_spelt(text), mark) for text, mark in line] for line in (table.head(), *table.body(), *table.foot())
    ]
    label_width = max(len(line[0][0]) for line in lines)
    wraps = label_width > _LONGEST_ON_A_LINE
    long = len(lines) * (1 + wraps) > _MOST_ON_A_PAGE
    labels = [_breakable(line[0][0]) if wraps else escape(line[0][0]) for line in lines]
    first = _Column(r">{\raggedright}p{4.6cm}" if wraps else "l", labels[:1], labels[1:], 0)
    columns = [
        _column(cells, name in table.words)
        for name, cells in zip(table.cells.columns, list(zip(*lines, strict=True))[1:], strict=True)
    ]
    parts = _side_by_side(
        columns, _PAGE_WIDTH - (_WRAPPED_WIDTH if wraps else _width(line[0][0] for line in lines))
    )
    text = []
    for number, part in enumerate(parts, 1):
        title, label = escape(table.title), f"tab:{table.name}"
        if len(parts) > 1:
            title, label = f"{title} (part {number} of {len(parts)})", f"{label}-{number}"
        caption = rf"\caption{{{title}.}}\label{{{label}}}"
        text += _environment([first, *part], len(table.cells), caption, escape(table.key_text()), long)
        if len(parts) > 1 and not long:
            text.append(r"\clearpage")  # LaTeX holds back only so many floats
    packages = ["booktabs", *(["array"] if wraps else []), *(["longtable"] if long else [])]
    needs_t1 = any(command in line for line in text for command in _NEED_T1)
    return "\n".join(
        [
            f"% Made by srdmeta {__version__}. For a paper, copy the table and load the packages below.",
            r"\documentclass[a4paper]{article}",
            r"\usepackage[margin=18mm]{geometry} % for this page only",
            *([r"\usepackage[T1]{fontenc}"] if needs_t1 else []),
            rf"\usepackage{{{','.join(packages)}}}",
            r"\begin{document}",
            "",
            *text,
            "",
            "\\end{document}\n",
        ]
    )


class _Column(NamedTuple):
    layout: str
    heading: list[str]  # line by line
    cells: list[str]
    width: float


def _column(line: Sequence[tuple[str, str]], words: bool) -> _Column:
    (name, _), *cells = line
    longest = max(len(text) for text, _ in cells)
    pieces = textwrap.wrap(name, max(longest, 7), break_long_words=False, break_on_hyphens=False)
    heading = [part for piece in pieces for part in textwrap.wrap(piece, _LONGEST_ON_A_LINE)]
    written = [escape(text) if words else _number(text) for text, _ in cells]
    return _Column(
        "l" if words else "r",
        list(map(escape, heading)),
        [
            rf"\textbf{{{text}}}" if mark == "best" else text
            for text, (_, mark) in zip(written, cells, strict=True)
        ],
        _width([*heading, *{text for text, _ in cells}]),
    )


def _width(texts: Iterable[str]) -> float:
    """About the width of a column in points, in small type and with room for bold digits."""
    return 8 + max(
        sum(_WIDTHS.get(letter, 5.3 if letter.isascii() else 7.5) for letter in text) for text in texts
    )


def _side_by_side(columns: list[_Column], room: float) -> list[list[_Column]]:
    parts: list[list[_Column]] = [[]]
    for column in columns:
        if parts[-1] and sum(own.width for own in parts[-1]) + column.width > room:
            parts.append([])
        parts[-1].append(column)
    return parts


def _environment(columns: list[_Column], body_length: int, caption: str, key: str, long: bool) -> list[str]:
    layout = "@{}" + "".join(column.layout for column in columns) + "@{}"
    depth = max(len(column.heading) for column in columns)
    headings = ([""] * (depth - len(column.heading)) + column.heading for column in columns)
    head = [r"\toprule", *map(_row, zip(*headings, strict=True)), r"\midrule"]
    body = list(map(_row, zip(*(column.cells for column in columns), strict=True)))
    if len(body) > body_length:
        body.insert(body_length, r"\midrule")
    key = rf"\par\medskip\noindent\parbox{{\linewidth}}{{\footnotesize\raggedright {key}}}"
    tight = r"\small\setlength{\tabcolsep}{4pt}"
    if long:
        start = ["% Compile twice, so that the columns line up.", r"\begingroup" + tight]
        start += [
            r"\setlength{\LTcapwidth}{\linewidth}",
            rf"\begin{{longtable}}{{{layout}}}",
            caption + r"\\",
        ]
        start += [*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"]
        return [*start, *body, r"\end{longtable}", key, r"\endgroup"]
    start = [r"\begin{table}[htbp]", r"\centering" + tight, caption, r"\medskip"]
    start += [rf"\begin{{tabular}}{{{layout}}}", *head]
    return [*start, *body, r"\bottomrule", r"\end{tabular}", key, r"\end{table}"]


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _breakable(name: object) -> str:
    """A name that can wrap after an underscore or, where nothing else helps, within a long word."""
    parts = re.sub(r"(_|[^\s_]{16})(?=[^\s_])", "\\1\0", printable(name)).split("\0")
    return r"\penalty900{}".join(map(escape, parts))


@lru_cache(4096)
def _number(cell: str) -> str:
    """With a true minus sign, and a dash for a range."""
    return escape(re.sub(r"(?<=\d)-", "–", re.sub("^-", "−", cell)))
