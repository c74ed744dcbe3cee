"""Pooled studies and factor effects for the terminal, from the same tables as their reports."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from rich.text import Text

from ..analysis.factors import FactorEffects
from ..analysis.pooling import Pooled
from ..analysis.pooling.verdict import describe
from .document import Table
from .factors import levels_table, tests_table
from .pooled import ranking_table, rivals_table, studies_table
from .terminal import print_parts, table, text


def show_pooled(result: Pooled) -> None:
    """Print the studies as they were read, the verdict, the ranking, and the control's or leader's rivals."""
    parts = [text(describe(result.settings)), *_notes(result.notes), *_titled(studies_table(result))]
    parts += [*_verdict(result.sentences.values()), *_titled(ranking_table(result))]
    if result.control is not None or result.versus(result.leader)["pvalue"].notna().any():
        parts += _titled(rivals_table(result))
    print_parts(parts)


def show_factors(result: FactorEffects, noted: Collection[str]) -> None:
    """Print the factors below a comparison, which has shown the notes in `noted`."""
    parts = [
        *_verdict(result.sentences.values()),
        *_notes(note for note in result.notes if note not in noted),
    ]
    print_parts([*parts, *_titled(tests_table(result)), *_titled(levels_table(result))])


def _notes(notes: Iterable[str]) -> list[Text]:
    return [text(f"Note: {note}", "yellow") for note in notes]


def _verdict(sentences: Iterable[str]) -> list[Text]:
    first, *others = sentences
    return [text(f"\n{first}", "bold"), *map(text, others)]


def _titled(block: Table) -> Iterator[Text]:
    yield text(f"\n{block.title}", "bold")
    yield table(block.cells, block.words)
    key = (
        [f"{term}: {meaning}" for term, meaning in block.key.items()]
        if isinstance(block.key, Mapping)
        else block.key
    )
    if key:
        yield text("\n" + "\n".join(key), "dim")
