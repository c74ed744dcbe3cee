"""A comparison's tables for readers, each with the key to its columns."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from ..analysis.compare import Comparison
from ..text import count
from .document import Table
from .numbers import column_text, decimals_for, interval_text, score_text
from .terms import (
    ELO,
    MEAN_RANK,
    adjustment_name,
    confidence,
    difference_name,
    difference_unit,
    margin_text,
    pair_test_name,
    row_noun,
)
from .wording import has_letters, pvalue_text, tested_without_itself


def ranking_table(result: Comparison) -> Table:
    """By place. It needs a level."""
    assert result.level
    ranking, tested = result.level.places, result.settings["tested"]
    cells, key = {"Place": column_text(ranking["place"], 0)}, {}
    order = "Elo" if "elo" in ranking else "mean rank"
    key["Place"] = f"By {order}" + (", with the methods that may be best first." if tested else ".")
    leading = ranking.index.isin(result.contenders) & tested
    if tested:
        ends = zip(ranking["place_low"], ranking["place_high"], strict=True)
        cells["Could be"] = [f"{low:g}" if low == high else f"{low:g}–{high:g}" for low, high in ends]
        key["Could be"] = (
            f"The places that the tests leave open. Each end holds with about {confidence(result)} confidence."
        )
        standing = "may be best" if result.best is None else "best"
        cells["Verdict"] = np.where(leading, standing, "ruled out").tolist()
        meaning = "the tests do not rule it out" if result.best is None else "it beats every other method"
        key["Verdict"] = (
            f"“{standing.capitalize()}”: {meaning}. “Ruled out”: the tests show that it is not the best."
        )
    if "elo" in ranking:
        cells["Elo"] = column_text(ranking["elo"], 0)
        cells["Elo interval"] = interval_text(ranking["elo_low"], ranking["elo_high"], 0)
        cells["Coverage %"] = column_text(np.floor(100 * ranking["coverage"] + 1e-9), 0)  # 100 means all
        key["Elo"] = ELO
        key["Elo interval"] = f"With {confidence(result)} confidence."
        key["Coverage %"] = f"The share of the {row_noun(result)} in which the method has a result."
    cells["Mean rank"], key["Mean rank"] = column_text(ranking["mean_rank"], 2), MEAN_RANK
    if "elo" in ranking:  # no mean score then: the means of different rows would mislead
        key["Mean rank"] += " A rank among fewer methods is stretched to one among all."
    else:
        cells["Mean score"] = _scores_text(ranking["mean_score"])
        if result.metrics:
            key["Mean score"] = "Of the standardised metrics together; 0 is the average of all methods."
        elif result.settings["missing"] == "worst":
            key["Mean score"] = "A missing result counts as the worst of its row."
    if not result.no_srd:
        cells["SRD %"] = column_text(result.standings["srd_percent"].reindex(ranking.index), 1)
        key["SRD %"] = (
            "The sum of ranking differences: 0 if the method finds the same rows easy and hard as the best scores "
            "do, and 100 for the opposite order. It has no say in the place."
        )
    marks = {"Verdict": np.where(leading, "good", "quiet")}
    return _table("ranking", "Ranking by the scores", ranking.index, cells, key, marks)


def versus_table(result: Comparison, versus: pd.DataFrame, method: Hashable) -> Table:
    """One method against each rival, from `level.versus`."""
    settings, (factor, unit) = result.settings, difference_unit(result)
    difference, low, high = (factor * versus[name] for name in ("difference", "low", "high"))
    # The digits must serve the closest rivals.
    finest = (high - low).fillna(difference.abs()).loc[lambda widths: widths > 0].quantile(0.1)
    size = decimals_for([difference, low, high], 2, np.nan_to_num(finest, posinf=0))
    heading, decision = f"Difference {unit}".strip(), f"{method} is"
    cells = {name.capitalize(): column_text(versus[name], 0) for name in ("wins", "ties", "losses")}
    cells[heading] = column_text(difference, size)
    cells[interval := f"{confidence(result)} interval"] = interval_text(low, high, size)
    key = {
        "Wins": f"The {row_noun(result)} in which {method} scores better than the rival.",
        heading: f"{method} minus the rival: {difference_name(result)}.",
        interval: "For this pair alone, without adjustment.",
    }
    marks = {}
    if settings["tested"]:
        cells["p"] = _pvalues_text(versus["pvalue"])
        key["p"] = f"The chance of so clear a difference between equal methods, by {pair_test_name(result)}."
        if (adjustment := adjustment_name(result, all_pairs=False)) and len(versus) > 1:
            cells["Adjusted p"] = _pvalues_text(versus["pvalue_adjusted"])
            key["Adjusted p"] = f"With {adjustment} for these {count(len(versus), 'test')}."
        if "pvalue_nadeau_bengio" in versus:
            cells["Nadeau-Bengio p"] = _pvalues_text(versus["pvalue_nadeau_bengio"])
            key["Nadeau-Bengio p"] = "By their correction as published, unadjusted. It does not decide here."
        side, clear = np.where(versus["better"] > 0, "better", "worse"), versus["separated"].to_numpy()
        alone = (versus["pvalue"] <= settings["alpha"]).to_numpy() & ~clear
        cells[decision] = np.select(
            [clear, alone], [side, np.char.add(side, " (unadjusted)")], "not separated"
        ).tolist()
        marks[decision] = np.where(clear, np.where(side == "better", "good", "bad"), "quiet")
        key[decision] = "Better or worse than the rival. “Not separated” means undecided, not equal."
        if alone.any():
            key[decision] += " “Unadjusted”: by p alone, which is all that naming the best needs."
    if settings["tested"] and settings["margin"] is not None:
        cells["Equivalent"] = np.where(versus["equivalent"], "yes", "not shown").tolist()
        key["Equivalent"] = f"Two one-sided tests put the difference within ±{margin_text(result)}."
        chances = (100 * versus[["p_better", "p_equivalent", "p_worse"]]).to_numpy()
        cells["Chances %"] = [
            " / ".join(column_text(own, 0)) if np.isfinite(own).all() else "" for own in chances
        ]
        key["Chances %"] = (
            f"Bayesian: that {method} is better by more than the margin / within it / worse by more."
        )
    answers = [
        name for name in (decision, "Equivalent") if name in cells
    ]  # first, where no scrolling hides them
    cells = {name: cells[name] for name in (*answers, *cells)}
    return _table(
        "versus", f"{method} against each rival", versus.index, cells, key, marks, "Rival", "versus"
    )


def metrics_table(result: Comparison) -> Table:
    """Each method's place under each metric."""
    assert result.level
    methods, tested = result.level.places.index, result.settings["tested"]
    parts = [("All metrics", result), *result.metrics.items()]
    places = [column_text(part.standings["place"].reindex(methods), 0) for _, part in parts]
    marks = [np.where(methods.isin(part.contenders) & tested, "best", "") for _, part in parts]
    cells = pd.DataFrame(np.transpose(places), methods.rename("Method"), [str(name) for name, _ in parts])
    key = ["A bold place is that of the best method, or of one that may be best."] if tested else []
    return Table(
        "metrics", "Places by metric", cells, key, marks=pd.DataFrame(np.transpose(marks)), for_paper=True
    )


def pattern_table(result: Comparison, *, all_pairs: bool = True) -> Table:
    """In order of SRD."""
    ranking, marks = result.standings, {}
    gaps = result.table.isna().any(axis=None)  # raw SRDs on different rows cannot be compared
    cells = {} if gaps else {"SRD": [f"{srd:.12g}" for srd in ranking["srd"]]}
    cells["SRD %"] = column_text(ranking["srd_percent"], 1)
    cells[interval := f"{confidence(result)} interval"] = interval_text(
        ranking["srd_low"], ranking["srd_high"], 1
    )
    cells["p random"] = _pvalues_text(ranking["pvalue"])
    cells["Against random"] = [
        word if word in ("better", "reversed") else "no better" for word in ranking["versus_random"]
    ]
    without = ", with the method left out of the reference" if tested_without_itself(result) else ""
    key = {
        "SRD %": "0 for the same order of the rows as the reference, and 100 for the opposite one.",
        interval: "Of SRD %, from leaving out one row at a time.",
        "p random": f"The chance that a random order is as close{without}.",
        "Against random": "“Better”: closer to the reference than chance would be. “Reversed”: farther.",
    }
    if result.settings["pattern_tested"]:
        near = ranking.index.isin(result.closest)
        word = "closest" if near.sum() == 1 else "may be closest"
        cells["Verdict"], marks["Verdict"] = (
            np.where(near, word, "farther").tolist(),
            np.where(near, "good", "quiet"),
        )
        key["Verdict"] = f"“Farther”: the test puts its SRD above that of {ranking.index[0]}."
    if result.settings["pattern_tested"] and all_pairs:
        if has_letters(result):
            cells["Group"] = result.ranking["group"].tolist()
            key["Group"] = (
                "Methods that share a letter are not separated among all pairs, which can be stricter than the verdict."
            )
        gpcm = result.gpcm.ranking.reindex(ranking.index)
        cells |= {"GPCM wins": column_text(gpcm["wins"], 0), "GPCM losses": column_text(gpcm["losses"], 0)}
        key["GPCM wins"] = (
            "By the generalised pair correlation method: the rivals that order clearly fewer pairs of rows as the "
            "reference does. These wins concern the order of the rows, not the scores."
        )
    return _table("pattern", "Ranking by SRD", ranking.index, cells, key, marks)


def _table(
    name: str,
    title: str,
    methods: pd.Index,
    cells: dict[str, list[str]],
    key: dict[str, str],
    marks: dict[str, np.ndarray],
    corner: str = "Method",
    sheet: str = "ranking",
) -> Table:
    """Columns that are empty go. The key follows the columns."""
    frame = pd.DataFrame({heading: own for heading, own in cells.items() if any(own)}, methods.rename(corner))
    return Table(
        name,
        title,
        frame,
        {heading: key[heading] for heading in frame if heading in key},
        words={*marks, "Equivalent", "Against random", "Group"},
        marks=pd.DataFrame({heading: marks.get(heading, "") for heading in frame}, range(len(frame))),
        sheet=sheet,
        for_paper=True,
    )


def _scores_text(scores: pd.Series) -> list[str]:
    decimals = decimals_for(scores, 4, np.nan_to_num(scores.max() - scores.min()))
    return [score_text(score, decimals) for score in scores.tolist()]


def _pvalues_text(pvalues: pd.Series) -> list[str]:
    return list(map(pvalue_text, pvalues.tolist()))
