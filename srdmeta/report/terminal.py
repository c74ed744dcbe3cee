"""Results for the terminal. Users' text goes in as `Text`, so it is never read as markup."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

import pandas as pd
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from ..analysis.compare import Comparison
from ..analysis.results import describe
from ..text import printable
from .wording import pvalue_text, ranking_cells, ranking_key, versus_cells, versus_key

_WIDTH = 100  # of prose


def show(result: Comparison, title: str, with_folds: bool = False) -> None:
    """Print what was read, the verdict and the ranking; `with_folds` adds the tests on the fold values."""
    print_parts(_parts(result, title, with_folds))


def print_parts(parts: Iterable[Text]) -> None:
    console = Console(highlight=False)
    width = min(console.width, _WIDTH) if console.is_terminal else _WIDTH
    for part in parts:
        if part.no_wrap:
            print(part.plain, file=console.file)
        else:
            lines = part.wrap(console, width)
            for line in lines:
                line.rstrip()
            console.print(Text("\n").join(lines), soft_wrap=True)


def text(words: object, style: str = "") -> Text:
    return Text(printable(words), style)


def table(cells: pd.DataFrame, left: Collection[str] = ()) -> Text:
    """A line for each row however long its name. Headings break at their first space."""
    columns = [(str(cells.index.name), cells.index, True)]
    columns += [(name, column, name in left or "group" in name) for name, column in cells.items()]
    lines = []
    for heading, values, is_left in columns:
        words = [*["", *heading.split(" ", 1)][-2:], *(" ".join(printable(x).splitlines()) for x in values)]
        width = max(map(cell_len, words))
        gaps = [" " * (width - cell_len(word)) for word in words]
        lines.append([word + gap if is_left else gap + word for word, gap in zip(words, gaps, strict=True)])
    first, second, *body = ("  ".join(line) for line in zip(*lines, strict=True))
    shown = [*([first] if first.strip() else []), second, "─" * cell_len(second), *body]
    return Text("\n".join(map(str.rstrip, shown)), no_wrap=True)


def _parts(result: Comparison, title: str, with_folds: bool) -> Iterator[Text]:
    yield text(f"{title}: {describe(result.settings)}")
    for note in result.notes:
        yield text(f"Note: {note}", "yellow")
    yield text("")
    for number, sentence in enumerate(result.sentences.values()):
        yield text(sentence, "" if number else "bold")
    yield text("")
    yield table(ranking_cells(result))
    yield text("\n" + "\n".join(ranking_key(result)), "dim")
    level, settings = result.level, result.settings
    if level and (result.control is not None or settings["margin"] or settings["rows_are"] == "splits"):
        method = level.leader if result.control is None else settings["control"]
        yield text(f"\n{method} against each rival", "bold")
        yield table(versus_cells(level, level.versus(method)), left=["Outcome"])
        yield text(f"\n{versus_key(level)}", "dim")
    if with_folds and not result.no_srd:
        yield text(f"\nNeighbours by SRD: p-values on the fold values ({settings['folds']}), unadjusted")
        yield table(_neighbours(result))


def _neighbours(result: Comparison) -> pd.DataFrame:
    tests = result.cross_validation.tests.set_index(["a", "b"]).filter(like="_pvalue")
    pairs = list(pairwise(result.standings.index))
    cells = tests.loc[[pair if pair in tests.index else pair[::-1] for pair in pairs]].map(pvalue_text)
    cells.index = pd.Index([f"{a} / {b}" for a, b in pairs], name="Methods")
    return cells.rename(columns=lambda name: name.removesuffix("_pvalue").title().replace("T", "t"))
