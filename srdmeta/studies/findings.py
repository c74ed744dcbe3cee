"""Whether a claim holds, in sentences with the few numbers that show it."""

from collections.abc import Iterable
from typing import NamedTuple

from ..errors import InputError
from ..report.wording import pvalue_text
from ..text import listing
from .evidence import Evidence, Measure, Test, matching

SHOWN = 4  # the most cases that a sentence spells out


class Finding(NamedTuple):
    holds: bool
    text: str


def number(value: float) -> str:
    return f"{value:.2g}" if abs(value) < 0.01 else f"{value:.4g}" if abs(value) < 1e4 else f"{value:.0f}"


def capital(text: str) -> str:
    """Only for text that starts with a word of ours: kNN must stay kNN."""
    return text[:1].upper() + text[1:]


def amount(measure: Measure, name: str) -> str:
    return number(measure.values[name]) + measure.unit


def with_values(measure: Measure, names: Iterable[str], limit: int = SHOWN) -> str:
    """'A (1) and B (2)'."""
    return listing((f"{name} ({amount(measure, name)})" for name in names), limit)


def for_method(text: str, name: str) -> str:
    """'1 for A'. A measure of the whole table has no name."""
    return f"{text} for {name}" if name not in ("", "overall") else f"{text} {name}".strip()


def together(findings: list[Finding], noun: str) -> Finding:
    """A claim on several measures or tests holds if it holds on each. One of them serves as the example."""
    if len(findings) == 1:
        return findings[0]
    failed, total = [finding for finding in findings if not finding.holds], len(findings)
    every = f"both {noun}" if total == 2 else f"all {total} {noun}"
    if not failed:
        return Finding(True, f"It holds on {every}. One example: {findings[0].text}")
    share = every if len(failed) == total else f"{len(failed)} of the {total} {noun}"
    example = "" if len(failed) == 1 else "One example: "
    return Finding(False, f"It fails on {share}. {example}{failed[0].text}")


def pairs_as_claimed(evidence: Evidence, tests: list[str], apart: dict[tuple[str, str], bool]) -> Finding:
    """`apart` says for each pair whether the claim has it separated."""
    if not apart:
        raise InputError("it needs at least two methods.")
    return together([_pairs(test, evidence.alpha, apart) for test in evidence.tested(tests)], "tests")


def _pairs(test: Test, alpha: float, apart: dict[tuple[str, str], bool]) -> Finding:
    matching({method for pair in apart for method in pair}, test.pvalues.index, "method")
    p = {pair: test.pvalues.at[pair] for pair in apart}
    wrong = [pair for pair in apart if (p[pair] <= alpha) != apart[pair]]
    # The pair that speaks most against the claim.
    a, b = min(wrong or apart, key=lambda pair: -p[pair] if apart[pair] else p[pair])
    shown, name = pvalue_text(p[a, b]), capital(test.label)
    verb = "separates" if p[a, b] <= alpha else "does not separate"
    decision = f"{verb} {a} from {b} (p {f'< {shown[1:]}' if shown.startswith('<') else f'= {shown}'})"
    if len(apart) == 1:
        return Finding(not wrong, f"{name} {decision}.")
    if not wrong:
        return Finding(True, f"{name} decides all {len(apart)} pairs as claimed.")
    share = f"{len(wrong)} of the {len(apart)} pairs {'goes' if len(wrong) == 1 else 'go'} against the claim"
    return Finding(False, f"{name} {decision}; in all, {share}.")
