"""`pool`, and what it returns."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ... import progress
from ...errors import InputError
from ...kernels.pairs import pair_indices
from ...scores import Scores
from ...tables import ReadOptions
from ...text import listing
from ..adjust import holm
from ..best import standing
from ..docstrings import documented
from ..frames import by_pair
from ..results import Result, decision_settings, square
from . import verdict
from .disagreement import findings, heterogeneity, i_squared
from .names import Same, common_names, known_name
from .network import Network, Tested
from .studies import Study, by_study, read_studies, units, votes_of


@dataclass(frozen=True, repr=False, eq=False)
class Pooled(Result):
    """The result of `pool`. Each part is worked out when it is first read. Chances run from 0 to 1.

    Attributes
    ----------
    verdict, sentences
        The answer in words; and the same by topic: best, control, disagreement, leave_one_out.
    best, contenders, leader
        The method that beats every other one, or None; those that may be best; and the strongest.
    ranking
        By method, strongest first: `place`, `chance` of beating a rival in a row, with `low` and `high`;
        `strength` (Bradley-Terry, as log odds); `srd_percent`; `studies`; `i_squared`; and `network`, which
        numbers the sets of linked methods. Nothing compares one network with another.
    pairs
        `a`, `b`, the `chance` that a beats b with `low` and `high`, `direct`, the `studies` that hold both and
        a's `wins`, `ties` and `losses` among them, `pvalue`, Holm's `pvalue_adjusted` and `separated`.
        A pair whose link rests on one study has no test, and NaN there.
    control
        `versus` of the control, or None.
    studies, study_chances, study_srd
        Each study's size and kind; and studies x methods, the share of games won and SRD in percent.
    disagreement
        `i_squared` over all methods, and `tau`, the standard deviation of a method's chance between studies.
    leave_one_out
        By study left out: the `leader`, the `best`, and whether either `changes`.
    """

    _studies: dict[Hashable, Study]
    _units: list[Hashable]
    _methods: pd.Index
    _positions: dict[str, int]  # by every name that the studies give a method
    _network: Network

    @cached_property
    def sentences(self) -> dict[str, str]:
        return verdict.sentences(self)

    @property
    def verdict(self) -> str:
        return " ".join(self.sentences.values())

    @property
    def leader(self) -> Hashable:
        return self._methods[self._order[0]]

    @property
    def focus(self) -> Hashable:
        """The control, or else the leader."""
        return self.leader if self.settings["control"] is None else self.settings["control"]

    @cached_property
    def best(self) -> Hashable | None:
        return self._name(self._network.best(self.settings["alpha"]))

    @cached_property
    def contenders(self) -> list[Hashable]:
        m, angle, pvalues = len(self._methods), self._tested.angle, self._tested.pvalues()
        beats = square(m, np.where(angle > 0, pvalues, 1), np.where(angle < 0, pvalues, 1)) + np.eye(m)
        left = np.ones(m, bool)
        for part in self._network.parts:
            strengths = self._network.strengths[part]
            left[part] = standing(
                beats[np.ix_(part, part)], strengths, part, self.settings["alpha"]
            ).contenders
        return self._methods[self._order[left[self._order]]].tolist()

    @cached_property
    def ranking(self) -> pd.DataFrame:
        network, (q, freedom, _) = self._network, self._heterogeneity
        low, high = network.test_means(self._refits[0]).interval(self.settings["alpha"])
        columns = {
            "chance": network.mean_chances(),
            "low": low,
            "high": high,
            "strength": network.strengths,
            "srd_percent": adjusted_means(self.study_srd[self._methods].to_numpy(), network.part),
            "studies": np.bincount(np.concatenate([study.members for study in self._studies.values()])),
            "i_squared": i_squared(q, freedom),
            "network": network.part + 1,
        }
        ranking = pd.DataFrame(columns, self._methods).iloc[self._order]
        places = ranking["strength"].round(9).groupby(ranking["network"]).rank(method="min", ascending=False)
        ranking.insert(0, "place", places.astype(int))
        return ranking

    @cached_property
    def pairs(self) -> pd.DataFrame:
        return by_pair(self._methods, **self._columns(*pair_indices(len(self._methods)), self._tested))

    @cached_property
    def control(self) -> pd.DataFrame | None:
        return None if self.settings["control"] is None else self.versus(self.settings["control"])

    def versus(self, method: Hashable) -> pd.DataFrame:
        """One method against each rival: the columns of `pairs`, adjusted over these tests alone."""
        own = self._position(method)
        rivals = self._order[self._order != own]
        columns = self._columns(own, rivals, self._network.test(own, rivals))
        return pd.DataFrame(columns, self._methods[rivals].rename("rival"))

    def evidence(self, method: Hashable, rival: Hashable | None = None) -> pd.DataFrame:
        """What each study found for a method, against one rival or all: the lines of a forest plot.

        By study: its `rows`, the `chance` with `low` and `high` (NaN where the rows are splits or merits), and
        what the pooled strengths lead one to expect against that study's rivals (`expected`).
        """
        own, among = self._position(method), np.full(len(self._methods), rival is None)
        among[[own, own if rival is None else self._position(rival, "rival")]] = True
        found = findings(self._studies.values(), self._network, among)
        found = found[found["method"] == own]
        critical = stdtrit(np.maximum(found["rows"] - 1, 1), 1 - self.settings["alpha"] / 2)
        reach = critical * np.sqrt(found["variance"])
        found = found.assign(
            low=(found["chance"] - reach).clip(0), high=(found["chance"] + reach).clip(upper=1)
        )
        return found[["rows", "chance", "low", "high", "expected"]].set_axis(
            self.studies.index[found["study"]]
        )

    def name_of(self, method: Hashable) -> Hashable:
        """The pooled name of a method, given any of those that `same` joined."""
        return self._methods[self._position(method)]

    @cached_property
    def studies(self) -> pd.DataFrame:
        lines = [study.description() for study in self._studies.values()]
        return pd.DataFrame(lines, self.study_chances.index)

    @cached_property
    def study_chances(self) -> pd.DataFrame:
        chances = [study.chances() for study in self._studies.values()]
        return by_study(self._studies, self._methods, chances).iloc[:, self._order]

    @cached_property
    def study_srd(self) -> pd.DataFrame:
        srd = [study.srd_percent() for study in self._studies.values()]
        return by_study(self._studies, self._methods, srd).iloc[:, self._order]

    @cached_property
    def disagreement(self) -> dict[str, float]:
        q, freedom, variance = self._heterogeneity[:, np.isfinite(self._heterogeneity[0])]
        if not len(q):
            return {"i_squared": np.nan, "tau": np.nan}
        tau = np.sqrt(np.average(variance, weights=freedom))
        return {"i_squared": float(i_squared(q.sum(), freedom.sum())), "tau": float(tau)}

    @cached_property
    def leave_one_out(self) -> pd.DataFrame:
        index = pd.Index(self._units, name="without", tupleize_cols=False)
        frame = pd.DataFrame(self._refits[1], index, ["leader", "best"], dtype=object)
        return frame.assign(changes=[found != (self.leader, self.best) for found in self._refits[1]])

    def save(self, folder: str | Path) -> Path:
        """Write the report, figures and tables into a folder, and return the report's path."""
        from ...report.folder import save_report  # a convenience, as in `Comparison.save`
        from ...report.pooled import report_of

        return save_report(report_of(self), folder)

    def _summary(self) -> tuple[str, pd.DataFrame]:
        return self.verdict, self.ranking

    def _footer(self) -> list[str]:
        return [verdict.describe(self.settings), *(f"Note: {note}" for note in self.notes)]

    def _position(self, method: Hashable, keyword: str = "method") -> int:
        return self._positions[known_name(method, self._positions, keyword)]

    def _name(self, position: int | None) -> Hashable | None:
        return None if position is None else self._methods[position]

    @cached_property
    def _order(self) -> np.ndarray:
        part = self._network.part
        return np.lexsort((-self._network.strengths.round(9), part))

    @cached_property
    def _tested(self) -> Tested:
        m = len(self._methods)
        each = [self._network.test(method, np.arange(method + 1, m)) for method in range(m - 1)]
        return Tested(*np.concatenate(each, axis=1))

    @cached_property
    def _record(self) -> np.ndarray:
        """The studies in which one method wins more rows than another; and those in which they are level."""
        record = np.zeros((2, len(self._methods), len(self._methods)), int)
        for study in self._studies.values():
            wins = study.wins
            record[:, study.members[:, None], study.members] += [wins > wins.T, (wins == wins.T) & (wins > 0)]
        return record

    def _columns(self, a: np.ndarray | int, b: np.ndarray, tested: Tested) -> dict[str, np.ndarray]:
        (wins, ties), losses = self._record[:, a, b], self._record[0, b, a]
        (low, high), pvalues = tested.interval(self.settings["alpha"]), tested.pvalues()
        adjusted, studies = holm(pvalues), wins + ties + losses
        return {
            **{"chance": self._network.chance(a, b), "low": low, "high": high},
            **{"direct": studies > 0, "studies": studies, "wins": wins, "ties": ties, "losses": losses},
            **{
                "pvalue": pvalues,
                "pvalue_adjusted": adjusted,
                "separated": adjusted <= self.settings["alpha"],
            },
        }

    @cached_property
    def _heterogeneity(self) -> np.ndarray:
        return heterogeneity(self._studies.values(), self._network)

    @cached_property
    def _refits(self) -> tuple[np.ndarray, list[tuple[Hashable | None, Hashable | None]]]:
        """Without each unit in turn: the mean chances, and the leader and the best."""
        chances, verdicts = [], []
        with progress.task("Leaving out each study", len(self._units)) as advance:
            for unit in range(len(self._units)):
                rest = self._network.without(unit)
                chances.append(rest.mean_chances())
                found = (
                    (rest.by_strength()[0], rest.best(self.settings["alpha"])) if rest.parts else (None, None)
                )
                verdicts.append((self._name(found[0]), self._name(found[1])))
                advance(1)
        return np.array(chances), verdicts


def adjusted_means(table: np.ndarray, part: np.ndarray) -> np.ndarray:
    """Each method's mean had it been in every study of its network, by least squares on study + method."""
    means = np.full(len(part), np.nan)
    present = np.isfinite(table)
    for number in np.unique(part):
        methods = (part == number) & present.any(axis=0)
        cells = np.ix_(present[:, methods].any(axis=1), methods)
        if methods.any():
            values, there = table[cells], present[cells]
            shares = there / there.sum(axis=1, keepdims=True)
            centred = np.nansum(values - np.nanmean(values, axis=1, keepdims=True), axis=0)
            effects = np.linalg.lstsq(np.diag(there.sum(axis=0)) - there.T @ shares, centred, rcond=1e-10)[0]
            means[methods] = effects + np.nanmean(values - effects, axis=1).mean()
    return means.clip(0, 100)


@documented
def pool(
    studies: Mapping[Any, Any] | Sequence[Any] | pd.DataFrame | Scores,
    *,
    control: Hashable | None = None,
    same: Same = (),
    distinct: str | Collection[Any] = (),
    together: Collection[Collection[Any]] = (),
    alpha: float = 0.05,
    **options: Unpack[ReadOptions],
) -> Pooled:
    """Rank the methods of several studies, which need share neither rows, metric nor all methods.

    Parameters
    ----------
    studies : mapping, sequence, DataFrame or Scores
        A table for each study, by name; or one that says which study each line is from (see `study_column`).
    control : label, optional
        A method to test against all others, adjusted over those tests alone.
    same : str, list of str or mapping, optional
        Names of one method, as "1-NN=NN" or `{"1-NN": "NN"}`. The second name is shown.
    distinct : str or list, optional
        Names that are methods of their own, though they differ from another only in case or punctuation.
    together : list, optional
        Groups of studies that are not independent, as when they share data: `["A,B"]` or `[["A", "B"]]`.
        Each group counts as one study.
    $alpha
    **options
        How every table is read, as in `read_scores`. `lower_in` may name studies.

    Returns
    -------
    Pooled

    Notes
    -----
    Methods meet only within a study, row by row. Each study has one vote in a Bradley-Terry model of those
    wins, which also links methods that never met. Tests and intervals come from a jackknife over the studies,
    so they allow for disagreement between them. They need at least three.

    References
    ----------
    Bradley and Terry, Biometrika 39 (1952) 324. Higgins and Thompson, Stat. Med. 21 (2002) 1539.

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> skill = pd.Series({"LDA": 2.0, "kNN": 0.0, "SVM": 0.5})
    >>> studies = {name: pd.DataFrame(rng.normal(size=(12, 3)), columns=skill.index) + skill for name in "ABCD"}
    >>> pool(studies).best
    'LDA'
    """
    decisions = decision_settings(alpha, published=False)
    tables = read_studies(studies, dict(options))
    names = common_names({name: table.methods for name, table in tables.items()}, same, distinct)
    methods = list(dict.fromkeys(names[str(name)] for table in tables.values() for name in table.methods))
    places = {name: at for at, name in enumerate(methods)}
    positions = {text: places[name] for text, name in names.items()}
    if control is not None:
        control = names[known_name(control, names, "control")]
    read = {
        name: Study(table, np.array([positions[str(method)] for method in table.methods]))
        for name, table in tables.items()
    }
    independent, notes = units(read, together)
    network = Network(votes_of(independent.values(), len(methods)))
    if alone := [methods[at] for at in np.flatnonzero(network.part < 0)]:
        raise InputError(f"No row holds both {listing(alone, joint='or')} and another method. Leave it out.")
    sizes = {"studies": len(read), "independent_studies": len(independent), "methods": len(methods)}
    return Pooled(
        sizes | {"control": control} | decisions,
        [*_study_notes(read.items()), *notes],
        read,
        list(independent),
        pd.Index(methods, name="method", tupleize_cols=False),
        positions,
        network,
    )


def _study_notes(studies: Iterable[tuple[Hashable, Study]]) -> list[str]:
    """Each note once, with the studies that it is about."""
    noted: dict[str, list[Hashable]] = {}
    for name, study in studies:
        for note in study.table.notes:
            noted.setdefault(note, []).append(name)
    return [f"In {listing(names)}: {note}" for note, names in noted.items()]
