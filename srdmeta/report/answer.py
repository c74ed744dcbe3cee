"""The top of a comparison's page: the verdict, what to do about it, and the terms that it uses."""

import math

from ..analysis.compare import Comparison
from ..analysis.results import describe
from ..text import listing
from .document import Block, Items, Verdict
from .terms import ELO, MEAN_RANK, confidence, row_noun

_MOST_NAMED = 8


def answer_blocks(result: Comparison) -> list[Block]:
    """SRD's sentence stands in its own section, unless it is the whole answer."""
    sentences = dict(result.sentences)
    if not result.level:
        return [
            Verdict(sentences.pop("pattern"), list(sentences.values())),
            Items(srd_terms(result) | _facts(result)),
        ]
    del sentences["pattern"]
    return [Verdict(sentences.pop("best"), list(sentences.values())), Items(_advice(result) | _facts(result))]


def srd_terms(result: Comparison) -> dict[str, str]:
    rows = row_noun(result)
    return {
        "Reference": f"What each method is held against: {result.settings['reference_description']}.",
        "SRD": f"The sum of ranking differences. The {rows} are ranked by a method's scores and by the reference, and "
        "the differences between the two ranks are added up. 0% is the same order, and 100% the opposite one. "
        "Adding a constant to a method's scores would not change its order, so a low SRD is no proof of good scores.",
    }


def _advice(result: Comparison) -> dict[str, str]:
    assert result.level
    settings, several = result.settings, len(result.contenders)
    risk = f"{100 * settings['alpha']:g}%"
    if not settings["tested"]:
        advice = {
            "Which to use": "These results cannot say. The ranking describes this data set, and another "
            "sample may change it."
        }
    elif result.best is not None:
        advice = {
            "Which to use": f"{result.best}, as far as these scores go.",
            "How sure": f"It beats each rival by {settings['level_test']}. A method that is not truly the best "
            f"passes all those tests at most about {risk} of the time.",
        }
    else:
        which = f"One of the {several:,} marked “may be best” below"
        if several <= _MOST_NAMED:
            which = listing(result.contenders, several, "or")
        remedy = "by the metric that matters most" if result.metrics else "on other grounds, such as cost"
        advice = {
            "Which to use": f"{which}. These results do not single one out, so choose {remedy}, or gather more data.",
            "How sure": f"The truly best method is among them with about {confidence(result)} confidence, by "
            f"{settings['level_test']}.",
        }
    if settings["tested"] and settings["rows_are"] == "datasets":
        advice["How sure"] += (
            " That test sets two methods side by side in each row, and gives larger wins more weight."
        )
    if "coverage" in result.level.places and (share := result.level.places["coverage"].iloc[0]) < 1:
        advice["Which to use"] += (
            f" {result.level.leader} has results in only {math.floor(100 * share)}% of the {row_noun(result)}, "
            "and nothing is known of it in the rest."
        )
    terms = {"Elo": ELO, "Mean rank": MEAN_RANK}
    return advice | {
        term: meaning for term, meaning in terms.items() if term.lower() in result.sentences["best"].lower()
    }


def _facts(result: Comparison) -> dict[str, str]:
    facts = {"Compared": describe(result.settings)}
    return facts | ({"Notes": " ".join(result.notes)} if result.notes else {})
