"""The kinds of claim. Each says whether the evidence bears it out, and what was found."""

from decimal import Decimal
from itertools import combinations, pairwise, product
from math import inf
from typing import Annotated, Literal, Self

import pandas as pd
from pydantic import Field, model_validator

from ..errors import InputError
from ..text import listing
from .evidence import Evidence, Measure, Undecidable
from .findings import (
    SHOWN,
    Finding,
    amount,
    capital,
    for_method,
    number,
    pairs_as_claimed,
    together,
    with_values,
)
from .schema import Many, Named, Printed, Section


class Claim(Section):
    text: str
    paper_only: bool = False  # it means nothing on other data

    def check(self, evidence: Evidence) -> Finding:
        raise NotImplementedError

    def named(self, *settings: str) -> list[str]:
        """The names in these of its settings, however they are grouped."""
        values = [value for name, value in self if name in settings and isinstance(value, list | dict)]
        return [
            name for value in values for each in value for name in ([each] if isinstance(each, str) else each)
        ]


class Unchecked(Claim):
    kind: Literal["unchecked"]
    reason: str

    def check(self, evidence: Evidence) -> Finding:
        raise Undecidable(self.reason)


class _OnMeasures(Claim):
    by: Many[str] = ["SRD"]
    over: Literal["mean", "range"] | None = None

    def check(self, evidence: Evidence) -> Finding:
        measures = evidence.measured(self.by, self.over)
        return together([self._check(measure, evidence) for measure in measures], "figures")

    def _check(self, measure: Measure, evidence: Evidence) -> Finding:
        raise NotImplementedError


class Value(_OnMeasures):
    """The values round to those printed. The printed digits are the only tolerance."""

    kind: Literal["value"]
    equals: Printed | Named[Many[Printed]]  # by method: one number, or one for each measure
    paper_only: bool = True

    def check(self, evidence: Evidence) -> Finding:
        measures = evidence.measured(self.by, self.over)
        given = self.equals if isinstance(self.equals, dict) else {"*": [self.equals]}
        if any(len(numbers) not in (1, len(measures)) for numbers in given.values()):
            raise InputError(f"give each method one number, or one for each measure ({len(measures)}).")
        found, total = [], 0
        for at, measure in enumerate(measures):
            printed = {
                name: numbers[at % len(numbers)]
                for pattern, numbers in given.items()
                for name in evidence.methods([pattern], measure.values.index)
            }
            found.append(_as_printed(measure, printed))
            total += len(printed)
        if len(found) > 1 and all(finding.holds for finding in found):
            return Finding(True, f"All {total} values, on {len(found)} figures, are as printed.")
        return together(found, "figures")


def _as_printed(measure: Measure, printed: dict[str, Decimal]) -> Finding:
    right, wrong = [], []
    for name, claimed in printed.items():
        value, digits = measure.values[name], min(max(-int(claimed.as_tuple().exponent), 0), 15)
        text = for_method(f"{value:.{digits}f}{measure.unit}", name)
        if abs(value - float(claimed)) <= 0.5 * 10**-digits * (1 + 1e-9):
            right.append(text)
        else:
            wrong.append(f"{text} (printed: {claimed})")
    rest = " The rest is as printed." if wrong and right else ""
    return Finding(not wrong, f"{capital(measure.label)} is {listing(wrong or right, 2 * SHOWN)}.{rest}")


class Range(_OnMeasures):
    kind: Literal["range"]
    methods: Many[str] = ["*"]
    min: float = -inf
    max: float = inf

    @model_validator(mode="after")
    def _has_limit(self) -> Self:
        if (self.min, self.max) == (-inf, inf):
            raise InputError("a range needs a min, a max or both.")
        return self

    def check(self, evidence: Evidence) -> Finding:
        found, measures = super().check(evidence), evidence.measured(self.by, self.over)
        if not found.holds or len(measures) == 1:
            return found
        values = pd.concat([self._values(measure, evidence) for measure in measures])
        return Finding(True, f"The {len(values)} values run {_span(values)}.")

    def _values(self, measure: Measure, evidence: Evidence) -> pd.Series:
        return measure.values[evidence.methods(self.methods, measure.values.index)]

    def _check(self, measure: Measure, evidence: Evidence) -> Finding:
        values, subject = self._values(measure, evidence), capital(measure.label)
        outside = values.index[~values.between(self.min, self.max)]
        if outside.empty and len(values) > SHOWN:
            return Finding(True, f"{subject} runs {_span(values, measure.unit)} over all {len(values)}.")
        cases = listing((for_method(amount(measure, name), name) for name in outside), SHOWN)
        if outside.empty:
            cases = listing(for_method(amount(measure, name), name) for name in values.index)
            return Finding(True, f"{subject} is {cases}.")
        low, high = number(self.min), number(self.max)
        limit = f"at most {high}" if self.min == -inf else f"at least {low}"
        if -inf < self.min and self.max < inf:
            limit = f"{low} to {high}"
        return Finding(False, f"{subject} is {cases}, where the claim needs {limit}{measure.unit}.")


def _span(values: pd.Series, unit: str = "") -> str:
    return f"from {number(values.min())}{unit} to {number(values.max())}{unit}"


class Higher(Claim):
    """For each method, the measures `by` exceed those in `than`: pair by pair, or all against one."""

    kind: Literal["higher"]
    by: Many[str]
    than: Many[str]
    methods: Many[str] = ["*"]

    def check(self, evidence: Evidence) -> Finding:
        highs, lows = evidence.measured(self.by), evidence.measured(self.than)
        if len(lows) not in (1, len(highs)):
            raise InputError(f"than must name one measure, or as many as by does ({len(highs)}).")
        pairs = zip(highs, lows * len(highs), strict=False)
        return together([self._check(high, low, evidence) for high, low in pairs], "comparisons")

    def _check(self, high: Measure, low: Measure, evidence: Evidence) -> Finding:
        methods = evidence.methods(self.methods, high.values.index.intersection(low.values.index))
        gaps = (high.values - low.values)[methods]
        least, others = gaps.idxmin(), gaps.index[~(gaps > 0)]
        subject, one, other = capital(high.label), amount(high, least), amount(low, least)
        if len(gaps) == 1:
            text = f"{subject} is {for_method(one, least)}, and {low.label} is {other}."
        elif others.empty:
            text = (
                f"{subject} exceeds {low.label} in all {len(gaps)} cases. The margin is narrowest for {least}, "
                f"with {one} against {other}."
            )
        else:
            text = (
                f"{subject} does not exceed {low.label} for {listing(others, SHOWN)}. "
                f"For {least} it is {one} against {other}."
            )
        return Finding(others.empty, text)


def _best_first(measure: Measure, names: list[str]) -> pd.Series:
    return measure.values[names].sort_values(ascending=not measure.higher_is_better, kind="stable")


def _in_order(measure: Measure, tiers: list[list[str]]) -> bool:
    """Whether each method of a tier is strictly better than each of the next."""
    named = [name for tier in tiers for name in tier]
    if len(tiers) < 2 or not all(tiers) or len(set(named)) < len(named):
        raise InputError("it must set some methods against others, and name each once.")
    merit = measure.values if measure.higher_is_better else -measure.values
    return all(merit[better].min() > merit[worse].max() for better, worse in pairwise(tiers))


def _order_text(measure: Measure, names: list[str]) -> str:
    ranked = _best_first(measure, names)
    if ranked.nunique() == 1:
        return f"{listing(ranked.index, SHOWN)} tie at {amount(measure, names[0])}"
    if len(ranked) == 2:
        return " is ahead of ".join(with_values(measure, [name]) for name in ranked.index)
    return f"the order from the best is {with_values(measure, ranked.index, 3 * SHOWN)}"


class _Tiers(_OnMeasures):
    """The tiers are in order and, with `test`, separated from each other."""

    test: Many[str] = []

    def _tiers(self, evidence: Evidence, known: pd.Index) -> list[list[str]]:
        raise NotImplementedError

    def _describe(self, measure: Measure, tiers: list[list[str]]) -> str:
        return _order_text(measure, [name for tier in tiers for name in tier])

    def _check(self, measure: Measure, evidence: Evidence) -> Finding:
        tiers = self._tiers(evidence, measure.values.index)
        ordered = _in_order(measure, tiers)
        text = f"By {measure.label}, {self._describe(measure, tiers)}."
        if not ordered or not self.test:
            return Finding(ordered, text)
        pairs = [pair for better, worse in combinations(tiers, 2) for pair in product(better, worse)]
        apart = pairs_as_claimed(evidence, self.test, dict.fromkeys(pairs, True))
        return Finding(apart.holds, f"{text} {apart.text}")


class Order(_Tiers):
    kind: Literal["order"]
    order: Many[Many[str]]

    def _tiers(self, evidence: Evidence, known: pd.Index) -> list[list[str]]:
        tiers = [evidence.methods(tier, known) if tier != ["*"] else [] for tier in self.order]
        rest = [name for name in evidence.methods(["*"], known) if not any(name in tier for tier in tiers)]
        return [tier or rest for tier in tiers]


class End(_Tiers):
    kind: Literal["first", "last"]
    methods: Many[str]

    def _tiers(self, evidence: Evidence, known: pd.Index) -> list[list[str]]:
        chosen = evidence.methods(self.methods, known)
        rest = [name for name in evidence.methods(["*"], known) if name not in chosen]
        return [chosen, rest] if self.kind == "first" else [rest, chosen]

    def _describe(self, measure: Measure, tiers: list[list[str]]) -> str:
        ranked = _best_first(measure, tiers[0] + tiers[1])
        places = ranked.rank(method="min", ascending=not measure.higher_is_better).astype(int)
        ranked, chosen = (ranked, tiers[0]) if self.kind == "first" else (ranked.iloc[::-1], tiers[1])
        ends = ranked.index[ranked.isin(ranked.iloc[: len(chosen)])]
        if ranked.nunique() == 1:
            return f"all {len(ranked)} methods tie at {amount(measure, ends[0])}"
        verb = "comes" if len(ends) == 1 else "come"
        text = f"{with_values(measure, ends, SHOWN + 1)} {verb} {self.kind}"
        if len(ends) > len(chosen):
            text += ", with a tie"
        if others := [name for name in ranked.index if name in chosen and name not in ends]:
            where = "is in place" if len(others) == 1 else "are in places"
            text += (
                f"; {with_values(measure, others)} {where} {listing(places[others], SHOWN)} of {len(ranked)}"
            )
        return text


class Beats(_OnMeasures):
    """In each pair, the first method is strictly better than the second."""

    kind: Literal["beats"]
    pairs: Many[Many[str]]

    def _check(self, measure: Measure, evidence: Evidence) -> Finding:
        right: list[str] = []
        wrong: list[str] = []
        for pair in self.pairs:
            tiers = [evidence.methods([name], measure.values.index) for name in pair]
            found = right if _in_order(measure, tiers) else wrong
            found.append(_order_text(measure, [name for tier in tiers for name in tier]))
        tally = f"It fails for {len(wrong)} of the {len(self.pairs)} pairs. " if wrong and right else ""
        return Finding(not wrong, f"{tally}By {measure.label}, {'; '.join((wrong or right)[:SHOWN])}.")


class _OnPairs(Claim):
    test: Many[str] = ["SRD"]

    def _known(self, evidence: Evidence) -> pd.Index:
        return evidence.tested(self.test)[0].pvalues.index


class NotSeparated(_OnPairs):
    kind: Literal["not-separated"]
    methods: Many[str]

    def check(self, evidence: Evidence) -> Finding:
        pairs = combinations(evidence.methods(self.methods, self._known(evidence)), 2)
        return pairs_as_claimed(evidence, self.test, dict.fromkeys(pairs, False))


class Groups(_OnPairs):
    """No pair within a group is separated, and every other pair of methods is."""

    kind: Literal["groups"]
    groups: Many[Many[str]]

    def check(self, evidence: Evidence) -> Finding:
        known = self._known(evidence)
        groups = [evidence.methods(group, known) for group in self.groups]
        methods = evidence.methods(["*", *(name for group in groups for name in group)], known)
        apart = {
            (a, b): not any(a in group and b in group for group in groups)
            for a, b in combinations(methods, 2)
        }
        return pairs_as_claimed(evidence, self.test, apart)


class Cluster(Claim):
    """In COVAT, each of the methods is closer to all its fellows than to any other method."""

    kind: Literal["cluster"]
    methods: Many[str]

    def check(self, evidence: Evidence) -> Finding:
        known = evidence.measured(["COVAT against *"])[0].values.index
        members = evidence.methods(self.methods, known)
        others = [name for name in evidence.methods(["*"], known) if name not in members]
        if len(members) < 2 or not others:
            raise InputError("a cluster needs two or more methods, and one outside it.")
        for member in members:
            (srd,) = evidence.measured([f"COVAT against {member}"])
            fellow, other = srd.values[members].drop(member).idxmax(), srd.values[others].idxmin()
            if srd.values[other] <= srd.values[fellow]:
                near, far = (with_values(srd, [name]) for name in (other, fellow))
                return Finding(False, f"In COVAT, {member} is at least as close to {near} as to {far}.")
        return Finding(True, "In COVAT, each is closer to its fellows than to any other method.")


AnyClaim = Annotated[
    Value | Range | Higher | Order | Beats | End | NotSeparated | Groups | Cluster | Unchecked,
    Field(discriminator="kind"),
]
