"""How one method fares over several replications, and its variants in its place."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import pandas as pd

from ..analysis.pooling import Pooled, pool
from ..analysis.pooling.verdict import chance_text
from ..report.document import Figure, Table
from ..scores import Scores
from ..text import count, listing
from .evidence import Analysis, Evidence, Extras, Measure, matching
from .ranking import ranked_rows, scores_of
from .replicate import origins, rows_are
from .standings import places_table, standings, tallies
from .study import Part, Study, Summary


@dataclass(frozen=True)
class Replicated:
    """One part of a summary, with its whole table."""

    part: Part
    study: Study
    table: pd.DataFrame

    @property
    def origins(self) -> pd.DataFrame:
        assert self.study.settings.replication
        return origins(self.study.settings.replication, self.table.index)

    def scores(self, options: Summary, method: str) -> Scores:
        """One variant at a time, so that each meets the same rivals."""
        recipe, ranking = self.study.settings.replication, self.study.settings.ranking
        assert recipe
        columns = [matching([name], self.table, "column")[0] for name in self.part.columns or options.methods]
        known = matching(recipe.classifiers, self.table, "column")
        rivals = [name for name in known if name not in columns + self.part.without]
        names = [*(options.same.get(name, name) for name in rivals), method]
        table = self.table[[*rivals, columns[options.methods.index(method)]]].set_axis(names, axis=1)
        rows = rows_are(self.study, table.index)
        return ranked_rows(scores_of(table, ranking, rows, []), ranking)


class Pools(NamedTuple):
    """The same test rows, with each replication as a unit and with each data set as one."""

    by_study: Pooled
    by_data: Pooled | None


def analyse(options: Summary, parts: list[Replicated]) -> Analysis:
    scores = {method: [part.scores(options, method) for part in parts] for method in options.methods}
    studies = [part.study for part in parts]
    default, published = (standings(studies, scores, published=flag) for flag in (False, True))
    verdict, tables, pooled = [f"{options.question} Pooling needs the test rows of two replications."], [], {}
    tested = [part for part in parts if not part.origins["training"].all()]
    pools = {method: _pools(parts, own, method) for method, own in scores.items() if len(tested) > 1}
    if pools:
        verdict, tables = list(_answer(options.question, pools)), [_chances_table(pools)]
        chances = pd.Series({name: own.by_study.ranking.at[name, "chance"] for name, own in pools.items()})
        pooled = {"pooled chance": Measure("the pooled chance of beating a rival", chances)}
    return Analysis(
        Evidence(tallies(default) | pooled),
        verdict,
        [*tables, places_table(default)],
        partial(_extras, pools),
        Evidence(tallies(published) | pooled),
        by_published=any(study.settings.ranking.published for study in studies),
    )


def _pools(parts: list[Replicated], tables: list[Scores], method: str) -> Pools:
    whole, pieces = {}, {}
    sharing: dict[str, list[str]] = {}
    for part, scores in zip(parts, tables, strict=True):
        origin = part.origins.loc[scores.row_labels]
        tested = ~origin["training"].to_numpy(bool)
        if not tested.any():
            continue
        scores, origin = scores.take(tested), origin[tested]
        whole[part.study.name] = replace(scores, rows="datasets" if origin["source"].is_unique else "merits")
        for source in origin["source"].unique():
            name = f"{part.study.name}: {source}"
            pieces[name] = replace(scores.take((origin["source"] == source).to_numpy()), rows="merits")
            sharing.setdefault(source, []).append(name)
    # The study says which names are one method.
    pooled = partial(pool, control=method, distinct={name for scores in tables for name in scores.methods})
    together = [names for names in sharing.values() if len(names) > 1]
    shared = any(together) and len(sharing) > 1
    return Pools(pooled(whole), pooled(pieces, together=together) if shared else None)


def _chance(result: Pooled) -> str:
    return chance_text(*result.ranking.loc[result.focus, ["chance", "low", "high"]])


def _side(pools: Pools) -> str:
    """Below or above an average rival only if both ways of counting say so."""
    low, high = zip(*(each.ranking.loc[each.focus, ["low", "high"]] for each in pools if each), strict=True)
    if all(end < 0.5 for end in high):
        return "worse than"
    return "better than" if all(end > 0.5 for end in low) else "neither clearly better nor worse than"


def _clear_rivals(result: Pooled) -> str:
    rivals = result.versus(result.focus)
    chances = rivals.loc[rivals["separated"], "chance"]
    sides = {"loses significantly to": chances < 0.5, "significantly beats": chances > 0.5}
    return ", and ".join(f"{verb} {listing(chances.index[own])}" for verb, own in sides.items() if own.any())


def _answer(question: str, pools: dict[str, Pools]) -> Iterator[str]:
    (method, own), *variants = pools.items()
    yield f"{question} In these replications {method} is {_side(own)} an average rival."
    yield (
        f"Its pooled chance of beating a rival on test rows is {_chance(own.by_study)} over "
        f"{own.by_study.settings['studies']} replications, where 50% is average."
    )
    if own.by_data:
        yield (
            "The replications share data sets, which that interval ignores. With each of the "
            f"{own.by_data.settings['independent_studies']} data sets counted once, it is {_chance(own.by_data)}."
        )
    if clear := _clear_rivals(own.by_data or own.by_study):
        yield f"Against single rivals, {'by data set, ' if own.by_data else ''}it {clear}."
    for name, other in variants:
        by_data = f", or {_chance(other.by_data)} by data set" if other.by_data else ""
        yield f"In its place {name} is {_side(other)} average, with {_chance(other.by_study)}{by_data}."
    if "disagreement" in own.by_study.sentences:
        yield own.by_study.sentences["disagreement"]


def _chances_table(pools: dict[str, Pools]) -> Table:
    columns = {}
    for method, (by_study, by_data) in pools.items():
        cells = {str(name): f"{share:.0%}" for name, share in by_study.study_chances[method].items()}
        cells["Pooled by replication"] = _chance(by_study)
        if by_data:
            cells["Pooled by data set"] = _chance(by_data)
        share = by_study.disagreement["i_squared"]
        columns[method] = cells if pd.isna(share) else cells | {"I²": f"{share:.0%}"}
    frame = pd.DataFrame(columns).fillna("").rename_axis("Replication")
    key = {
        "Replication": "The share of its comparisons with the rivals that the method wins, on test rows only.",
        "Pooled by replication": "The mean over all rivals, with its 95% interval. Each replication has one vote.",
        "Pooled by data set": "The same, but each data set has one vote, however many replications use it.",
        "I²": "How much of all methods' scatter is more than chance, among replications whose rows are data sets.",
    }
    key = {term: meaning for term, meaning in key.items() if term in ("Replication", *frame.index)}
    return Table("chances", "The chance of beating a rival", frame, key)


def _extras(pools: dict[str, Pools], title: str) -> Extras:
    from .. import plot
    from ..report.pooled import report_of

    if not pools:
        return Extras()
    figures = [
        Figure(
            f"forest_{at}",
            f"{method} in each replication",
            f"The share of its comparisons that {method} wins on test rows; the diamond is its pooled chance. Left "
            "of 50% it loses more often than it wins. A dot far from its tick is a replication that disagrees. "
            "A hollow dot has no interval, since its rows share data.",
            partial(plot.forest, own.by_study),
        )
        for at, (method, own) in enumerate(pools.items(), 1)
    ]
    method, first = next(iter(pools.items()))
    link = f"The full pooled report, for {method} and its {count(len(first.by_study.ranking) - 1, 'rival')}"
    return Extras(figures, reports=[("", link, report_of(first.by_study, title=title))])
