"""A method's place in each of several replications, which claims about all of them count."""

from collections.abc import Mapping

import pandas as pd

from ..analysis.compare import Comparison
from ..errors import InputError
from ..report.document import Table
from ..scores import Scores
from .evidence import Absent, Measure
from .ranking import compared
from .study import Study

# The measures of a summary, each with the end of its label and whether more is better.
_COUNTED = {"better than random": ("in which it beats a random ranking", True)} | {
    f"{statement} by {name}": (f"in which it is {words} by {name}", good)
    for name in ("SRD", "mean rank")
    for statement, words, good in (
        ("first", "first", True),
        ("last", "last", False),
        ("better half", "in the better half", True),
        ("significantly behind", "significantly behind a rival", False),
    )
}


def standings(studies: list[Study], scores: Mapping[str, list[Scores]], *, published: bool) -> pd.DataFrame:
    """By study and method. With `published`, each study that follows the published procedure does so here."""
    lines = {}
    for method, tables in scores.items():
        for study, table in zip(studies, tables, strict=True):
            options = study.settings.ranking
            result = compared(table, options, published=published and options.published)
            lines[study.name, method] = _standing(result, method)
    return pd.DataFrame.from_dict(lines, "index")


def _standing(result: Comparison, method: str) -> dict:
    if result.level is None:
        raise InputError('a summary needs studies whose reference is "best".')
    ranking, m = result.standings, len(result.standings)
    standing: dict = {"methods": m, "better than random": ranking.at[method, "versus_random"] == "better"}
    for name, values, pairs, tested in (
        ("SRD", ranking["srd"], result.pairs, result.settings["pattern_tested"]),
        ("mean rank", ranking["mean_rank"], result.level.pairs, result.settings["tested"]),
    ):
        ahead = values.index[values < values[method]]
        own = pairs[pairs["separated"] & ((pairs["a"] == method) | (pairs["b"] == method))]
        behind = own[["a", "b"]].isin(list(ahead)).any(axis=None)
        standing |= {
            f"place by {name}": len(ahead) + 1,
            f"first by {name}": ahead.empty,
            f"last by {name}": values[method] == values.max(),
            f"better half by {name}": values.rank()[method] <= (m + 1) / 2,
            f"significantly behind by {name}": float(behind if tested else "nan"),
        }
    return standing


def tallies(lines: pd.DataFrame) -> dict[str, Measure | Absent]:
    """For each method, the number of studies of which each statement is true."""
    measures: dict[str, Measure | Absent] = {}
    for name, (words, good) in _COUNTED.items():
        total, untested = len(lines.index.unique(0)), len(lines.index[lines[name].isna()].unique(0))
        counts = lines[name].groupby(level=1, sort=False).sum()
        measures[name] = (
            Absent(
                f"In {untested} of the {total} studies the rows are not independent, and allow no valid test."
            )
            if untested
            else Measure(f"the number of studies {words}", counts, good)
        )
    return measures


def places_table(lines: pd.DataFrame) -> Table:
    cells: dict[str, pd.Series] = {}
    for name in ("mean rank", "SRD"):
        place = lines[f"place by {name}"].astype(str) + " of " + lines["methods"].astype(str)
        place = place.mask(lines[f"significantly behind by {name}"] == 1, "*" + place)
        cells |= {
            f"{method} by {name}": own.droplevel(1) for method, own in place.groupby(level=1, sort=False)
        }
    key = [
        "On all ranked rows, training rows included, as the claims count them.",
        "*: significantly behind a rival, by the default tests. Figures of merit allow none.",
    ]
    return Table(
        "places", "The place in each replication", pd.DataFrame(cells).rename_axis("Replication"), key
    )
