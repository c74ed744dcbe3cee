"""Each study on its own: who beats whom there, and which studies count as one."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...errors import InputError
from ...scores import Scores
from ...tables import as_scores
from ...tables.options import as_names
from ...text import count, listing, option
from ..omnibus import row_wins
from ..options import try_to_rank
from ..ranked import Ranked
from ..table import Table, prepare, table_settings
from .network import GAMES, Votes


@dataclass(frozen=True, eq=False)
class Study:
    table: Table
    members: np.ndarray  # the positions of its methods among all

    @property
    def independent_rows(self) -> int:
        """Splits and merits come from one data set, however many there are."""
        return len(self.table.rows) if self.table.independent else 1

    @cached_property
    def ranks(self) -> np.ndarray:
        """Methods x rows: within a row, the higher rank is the better score. NaN is a gap."""
        return row_wins(np.where(self.table.lower, -self.table.values, self.table.values))

    @cached_property
    def wins(self) -> np.ndarray:
        """The rows in which each method beats each other one, a tie as a half."""
        ranks = self.ranks
        wins = np.array([(own > ranks).sum(axis=1) + (own == ranks).sum(axis=1) / 2 for own in ranks])
        np.fill_diagonal(wins, 0)
        return wins

    def chances(self) -> np.ndarray:
        """The share of its comparisons that each method wins."""
        with np.errstate(invalid="ignore"):
            return self.wins.sum(axis=1) / (self.wins + self.wins.T).sum(axis=1)

    def srd_percent(self) -> np.ndarray | float:
        """Against the study's own reference; NaN where that does not order the rows."""
        ranked = try_to_rank(self.table)
        return ranked.srd_percent if isinstance(ranked, Ranked) else np.nan

    def description(self) -> dict[str, Any]:
        settings = table_settings(self.table)
        return {name: settings[name] for name in ("rows", "methods", "direction")} | {
            "rows_are": self.table.scores.rows
        }


def read_studies(studies: Any, options: dict[str, Any]) -> dict[Hashable, Table]:
    """Each study as a checked table. An error names the study that it is about."""
    if isinstance(studies, Scores | pd.DataFrame):
        studies, options = as_scores(studies, tested=False, **options).by("study"), {}
    elif isinstance(studies, list | tuple):
        studies = {f"study {at}": table for at, table in enumerate(studies, 1)}
    if not isinstance(studies, Mapping):
        raise InputError('pool takes the tables by study, as in {"Smith": table, "Lee": other}.')
    if len(studies) < 2:
        raise InputError(
            f"Pooling needs several studies, and got {len(studies)}. Give a table for each, or name the column "
            f"of studies in a long table with {option('study_column')}."
        )
    lower_in, tables = as_names(options.get("lower_in")), {}
    rows = [name for name in lower_in if name not in map(str, studies)]
    for name, table in studies.items():
        direction = (
            {"higher_is_better": False, "lower_in": ()} if str(name) in lower_in else {"lower_in": rows}
        )
        try:
            scores = as_scores(table, tested=False, **options | direction)
            tables[name] = prepare(scores, fewest_rows=1)
        except InputError as error:
            raise InputError(f"In {name}: {error}") from None
    return tables


def units(
    studies: Mapping[Hashable, Study], together: Collection[Collection[Any]]
) -> tuple[dict[Hashable, list[Study]], list[str]]:
    """The independent units of the tests, each with its studies, and notes on them."""
    names = {str(name): name for name in studies}
    groups = []
    for group in [together] if isinstance(together, str) else together:
        if isinstance(group, str):
            group = [name.strip() for name in group.split(",")]
        if len(group) < 2:
            raise InputError(
                f"{option('together')} takes two studies or more for each group, as in "
                f"{option('together', ['A,B', 'C,D'])}; got {listing(group)}."
            )
        if unknown := [str(name) for name in group if str(name) not in names]:
            raise InputError(
                f"{option('together')} names {listing(unknown)}, but the studies are {listing(names, 20)}."
            )
        groups.append([names[str(name)] for name in group])
    copies: dict[tuple[bytes, bytes], list[Hashable]] = {}
    for name, study in studies.items():
        order = study.members.argsort()
        copies.setdefault((study.members[order].tobytes(), study.table.values[order].tobytes()), []).append(
            name
        )
    copied = [group for group in copies.values() if len(group) > 1]
    notes = [f"{listing(group)} hold the same scores, so they count as one study." for group in copied]

    unit = {name: at for at, name in enumerate(studies)}
    for group in groups + copied:
        joined = {unit[name] for name in group}
        unit = {name: min(joined) if at in joined else at for name, at in unit.items()}
    found: dict[int, list[Hashable]] = {}
    for name, at in unit.items():
        found.setdefault(at, []).append(name)
    labelled = {
        group[0] if len(group) == 1 else " + ".join(map(str, group)): [studies[name] for name in group]
        for group in found.values()
    }
    if groups:
        notes.append(f"Dependent studies count as one: {len(studies):,} make {count(len(found), 'unit')}.")
    return labelled, notes + _shared_rows(studies, unit)


def _shared_rows(studies: Mapping[Hashable, Study], unit: Mapping[Hashable, int]) -> list[str]:
    """Rows of the same name may be the same data sets. Labels with digits are mostly counters."""
    users: dict[str, dict[int, Hashable]] = {}
    for name, study in studies.items():
        if study.table.independent:
            for row in study.table.rows.tolist():
                if isinstance(row, str) and not any(map(str.isdigit, row)):
                    users.setdefault(row.casefold(), {})[unit[name]] = name
    shared = {row: names for row, names in users.items() if len(names) > 1}
    if not shared:
        return []
    example = ",".join(map(str, next(iter(shared.values())).values()))
    sharing = dict.fromkeys(name for names in shared.values() for name in names.values())
    return [
        f"{listing(sharing)} have rows of the same name ({listing(shared, 4)}). If those are the same data, the "
        f"intervals are too narrow: count such studies as one, as with {option('together', [example])}."
    ]


def votes_of(units: Collection[list[Study]], methods: int) -> Votes:
    """One vote a unit, whatever its rows. With k methods a pair weighs 2 / k, as in any multi-arm trial."""
    members = [np.unique(np.concatenate([study.members for study in unit])) for unit in units]
    width = max(map(len, members))
    padded, wins = np.zeros((len(units), width), np.intp), np.zeros((len(units), width, width))
    present = np.zeros((len(units), methods), bool)
    for at, (unit, own) in enumerate(zip(units, members, strict=True)):
        padded[at, : len(own)] = own
        for study in unit:
            places, (k, n) = np.searchsorted(own, study.members), study.ranks.shape
            wins[at][np.ix_(places, places)] += study.wins * (GAMES * 2 / (k * n * len(unit)))
            present[at, study.members] |= (study.wins + study.wins.T).any(axis=1)
    rows = [np.mean([len(study.table.rows) for study in unit]) for unit in units]
    independent = [max(study.independent_rows for study in unit) for unit in units]
    return Votes(padded, wins, present, np.array(rows), np.array(independent))


def by_study(studies: Mapping[Hashable, Study], methods: pd.Index, values: list[Any]) -> pd.DataFrame:
    """Studies x methods, from the values of each study's own methods. The rest is NaN."""
    table = np.full((len(studies), len(methods)), np.nan)
    for line, study, own in zip(table, studies.values(), values, strict=True):
        line[study.members] = own
    return pd.DataFrame(table, pd.Index(list(studies), name="study", tupleize_cols=False), methods)
