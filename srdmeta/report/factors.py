"""Factor effects as tables, JSON and a section of a comparison's report."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from .. import plot
from ..analysis.factors import FactorEffects
from .document import Block, Figure, Items, Paragraph, Report, Section, Sheet, Table, Verdict
from .methods import cited
from .numbers import column_text, decimals_for, interval_text
from .wording import pvalue_text


def document(result: FactorEffects) -> dict[str, Any]:
    """All results, for JSON. Names are always strings."""
    return {
        "verdict": result.verdict,
        "notes": result.notes,
        "score_unit": result.settings["score_unit"],
        "contenders": {name: list(map(str, levels)) for name, levels in result.contenders.items()},
        "tests": result.tests.reset_index(),
        "levels": result.levels.reset_index().astype({"level": str}),
        "anova": None if result.anova is None else result.anova.reset_index(),
    }


def tests_table(result: FactorEffects) -> Table:
    tests = result.tests
    cells: dict[str, Any] = {}
    for name, on in (("Scores", "level"), ("SRD", "srd")):
        cells[f"{name} share %"] = column_text(100 * tests[f"share_{on}"], 0)
        cells[f"{name} p"] = tests[f"pvalue_{on}"].map(pvalue_text)
    key = {"Share": "how much of the variation between the methods a term explains. a:b is an interaction."}
    if result.anova is not None:
        key["SRD p"] = (
            "from the literature's ANOVA on the fold values, which finds effects that are not there."
        )
    frame = pd.DataFrame(
        {name: texts for name, texts in cells.items() if any(texts)}, tests.index
    ).rename_axis("Term")
    return Table("factor_tests", "Factors and interactions", frame, key, sheet="factor_tests", for_paper=True)


def levels_table(result: FactorEffects) -> Table:
    levels, percent = result.levels, f"{100 - 100 * result.settings['alpha']:g}%"
    digits = decimals_for(levels["mean"], 3, np.ptp(levels["mean"].to_numpy()) / 10)
    cells = {f"Mean {result.settings['score_unit']}": column_text(levels["mean"], digits)}
    if levels["low"].notna().any():
        cells[f"{percent} interval"] = interval_text(levels["low"], levels["high"], digits)
    if levels["srd_percent"].notna().any():
        cells["SRD %"] = column_text(levels["srd_percent"], 1)
    if levels["srd_low"].notna().any():
        cells["SRD interval"] = interval_text(levels["srd_low"], levels["srd_high"], 1)
    frame = pd.DataFrame(cells).set_axis(pd.Index([f"{a}: {b}" for a, b in levels.index], name="Level"))
    key = ["Intervals leave out what all methods share in a row, so they serve to compare levels."]
    key = key if levels["low"].notna().any() else []
    return Table("factor_levels", "The mean of each level", frame, key, sheet="factor_levels", for_paper=True)


def add_factors(report: Report, result: FactorEffects) -> None:
    """Put the factors into the report of a comparison, after its first two sections."""
    headline, *details = result.sentences.values()
    data, paragraph = document(result), _methods_paragraph(result)
    blocks: list[Block] = [Verdict(headline, details), tests_table(result), levels_table(result)]
    for on, name in {"level": "the scores", **({} if result.settings["no_srd"] else {"srd": "SRD"})}.items():
        caption = "Each level's mean over the other factors. The line is the mean of all methods."
        draw = partial(plot.factor_means, result, on=on)
        blocks.append(Figure(f"factor_means_{on}", f"Factors and {name}", caption, draw))
        for at, (a, b) in enumerate(result.interactions.values(), 1):
            caption = f"Where the lines are not parallel, the effect of {a} on {name} depends on {b}."
            draw = partial(plot.interaction, result, a, b, on=on)
            blocks.append(Figure(f"interaction_{at}_{on}", f"{a} by {b}: {name}", caption, draw))
    blocks += [Paragraph(paragraph, copy=True), Items(cited(paragraph), quiet=True)]
    report.sections.insert(2, Section("Which factor matters?", blocks, "Factors"))
    report.sheets.append(Sheet("factor_tests", "Whether each factor and interaction matters", data["tests"]))
    report.sheets.append(Sheet("factor_levels", "The mean score and SRD of each level", data["levels"]))
    if result.anova is not None:
        report.sheets.append(Sheet("factor_anova", "The published ANOVA on the fold values", data["anova"]))
    report.summary.insert(1, ("Factors", result.verdict))
    assert report.json is not None
    report.json["factors"] = data


def _methods_paragraph(result: FactorEffects) -> str:
    tests, sentences = result.tests, []
    if tests["pvalue_level"].notna().any():
        splits = " and one for the overlap of the splits" if result.settings["rows_are"] == "splits" else ""
        sentences.append(
            "The factors' effects on the scores were tested by an ANOVA for repeated measures over the rows, "
            f"with the mean of the Greenhouse-Geisser and Huynh-Feldt corrections (Huynh and Feldt, 1976){splits}."
        )
    if result.anova is not None:
        sentences.append("Their effects on SRD were tested by an ANOVA on its cross-validated values.")
    elif tests["pvalue_srd"].notna().any():
        sentences.append(
            "Their effects on SRD were tested by permuting each factor's levels within the rows."
        )
    adjusted = (
        "The p-values are not adjusted." if sentences else "The factors were described, and not tested."
    )
    return " ".join([*sentences, adjusted, *result.notes])
