"""From evidence to each claim's outcome, and the words for those outcomes."""

from collections.abc import Sequence

import pandas as pd

from ..errors import InputError
from ..text import count, listing
from .claims import Claim
from .evidence import Analysis, Evidence, Undecidable

NOT_CHECKED = "not checked"
OUTCOMES = {
    "reproduced": "It holds on the paper's own input.",
    "differs": "It fails on the paper's own input.",
    "replicated": "It holds when the same question is put to other data.",
    "not replicated": "It fails on other data. That does not show the paper to be wrong about its own.",
    NOT_CHECKED: "It needs something that is not at hand, or a test that these rows do not allow.",
}
HOLDS = ("reproduced", "replicated")


def judge(claims: Sequence[Claim], analysis: Analysis, replication: bool) -> pd.DataFrame:
    """The `claims` of a `Reproduction`."""
    lines = []
    for at, claim in enumerate(claims, 1):
        try:
            lines.append((claim.text, *_both(claim, analysis, replication)))
        except InputError as error:
            raise InputError(f"claim {at}: {error}") from None
    columns = ["claim", "outcome", "found", "default_outcome", "default_found"]
    return pd.DataFrame(lines, pd.RangeIndex(1, len(lines) + 1), columns)


def _both(claim: Claim, analysis: Analysis, replication: bool) -> tuple[str, str, str, str]:
    default = _outcome(claim, analysis.default, replication)
    if analysis.published is None or not (analysis.by_published or default[0] == NOT_CHECKED):
        return *default, "", ""
    outcome, found = _outcome(claim, analysis.published, replication)
    if analysis.by_published:
        return outcome, found, *(("", "") if default[0] == outcome else default)
    if outcome == NOT_CHECKED:
        return *default, "", ""
    beside = f"By the published procedure it would {'hold' if outcome in HOLDS else 'fail'}. {found}"
    return NOT_CHECKED, f"{default[1]} {beside}", "", ""


def _outcome(claim: Claim, evidence: Evidence, replication: bool) -> tuple[str, str]:
    if claim.paper_only and replication:
        return NOT_CHECKED, "It needs the paper's own table."
    try:
        holds, found = claim.check(evidence)
    except Undecidable as reason:
        return NOT_CHECKED, str(reason)
    if replication:
        return "replicated" if holds else "not replicated", found
    return "reproduced" if holds else "differs", found


def tally(claims: pd.DataFrame) -> list[str]:
    """How many claims have each outcome, and what the default tests make of them."""
    counts = claims["outcome"].value_counts().reindex(OUTCOMES).dropna().astype(int)
    parts = [_so_many(number, str(outcome)) for outcome, number in counts.items()]
    sentences = [f"Of {count(len(claims), 'claim')}, {listing(parts)}."]
    if other := disagreeing(claims):
        sentences.append(f"srdmeta's default tests come to the other outcome for {other} of them.")
    if untested := (claims["default_outcome"] == NOT_CHECKED).sum():
        sentences.append(
            f"For {untested} of them there is no default test, since the rows are not independent."
        )
    return sentences


def _so_many(number: int, outcome: str) -> str:
    if outcome == "differs":
        return "1 differs" if number == 1 else f"{number} differ"
    return f"{number} {'is' if number == 1 else 'are'} {outcome}"


def disagreeing(claims: pd.DataFrame) -> int:
    """The number of claims for which the default tests come to the other outcome."""
    return int((~claims["default_outcome"].isin(["", NOT_CHECKED])).sum())


def changes(new: pd.DataFrame, old: pd.DataFrame) -> str:
    """Whether the claims come out on a regenerated table as on the stored one."""
    changed = [
        f"claim {at} is now “{now.outcome}”"
        if now.outcome != before.outcome
        else f"claim {at} is now “{now.default_outcome or now.outcome}” by the default tests"
        for at, now, before in zip(new.index, new.itertuples(), old.itertuples(), strict=True)
        if (now.outcome, now.default_outcome) != (before.outcome, before.default_outcome)
    ]
    if not changed:
        return "No claim's outcome changes."
    return f"The outcome of {count(len(changed), 'claim')} changes: {listing(changed, len(changed))}."
