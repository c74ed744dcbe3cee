"""The figures of a comparison's report, and how to read each."""

from collections.abc import Hashable
from functools import partial
from typing import Any

from .. import plot
from ..analysis.compare import Comparison
from ..plot.data.levels import shown_by_level
from ..plot.data.pairs import anchor, two_methods, wins_order
from ..plot.data.patterns import shown_by_srd
from .document import Figure
from .options import Options
from .terms import adjustment_name, confidence, pair_test_name, row_noun
from .wording import tested_without_itself


def differences(result: Comparison, options: Options, name: str = "differences", under: str = "") -> Figure:
    """`under` names the metric, if it is one of several."""
    assert result.level
    method, settings = anchor(result.level), result.settings
    side = "left" if settings["higher_is_better"] is False else "right"
    caption = [f"The farther {side} a point, the more {method} is ahead of that rival."]
    if settings["tested"]:
        decision = "ruled out as the best" if result.control is None else f"separated from {method}"
        caption.append(
            f"A line is the {confidence(result)} interval for that pair alone. A filled point marks a rival that is "
            f"{decision}, which allows for the number of rivals."
        )
    if settings["margin"] is not None:
        caption.append("Differences within the band are too small to matter.")
    caption.append(shown_by_level(result.level, **options.shown).note)
    title = f"How far {method} is from each rival" + (f", by {under}" if under else "")
    return _figure(name, title, caption, partial(plot.differences, result, **options.shown))


def critical_difference(result: Comparison, options: Options) -> Figure:
    assert result.level
    caption = ["The leading methods are on the left."]
    if result.settings["tested"]:
        adjustment = adjustment_name(result)
        caption.append(
            f"A bar spans methods that are not separated: {pair_test_name(result)}, "
            f"{f'with {adjustment}' if adjustment else 'without adjustment'}, cannot tell which is better. "
            "That does not show them to be equal."
        )
    else:
        caption.append("Nothing was tested, so there are no bars.")
    caption.append(shown_by_level(result.level, **options.shown).note)
    title = "Critical difference diagram" if result.settings["tested"] else "Mean ranks"
    return _figure(
        "critical_difference", title, caption, partial(plot.critical_difference, result, **options.shown)
    )


def wins(result: Comparison, options: Options) -> Figure:
    assert result.level
    caption = "A cell is blue where the method of its row scores better on average than that of its column."
    if result.settings["tested"]:
        caption += " The decisions are tests of the pairs, and can lean the other way where a few rows sway the mean."
    draw = partial(plot.wins, result, highlight=options.highlight)
    return Figure("wins", "Every two methods", caption, draw, wins_order(result.level).tolist())


def scatter(result: Comparison) -> Figure:
    a, b = two_methods(result)
    side = {True: "above", False: "below"}.get(result.settings["higher_is_better"])
    wins = (
        f"{a} scores better in those {side} the line."
        if side
        else "The colour says which method scores better."
    )
    caption = f"The points are the {row_noun(result)}. {wins}"
    return Figure("scatter", f"{a} against {b}", caption, partial(plot.scatter, result, a, b))


def of_pattern(result: Comparison, options: Options) -> list[Figure]:
    """The figures of SRD and its relatives."""
    settings, figures = result.settings, []
    left_out = shown_by_srd(result, **options.shown).note
    if result.level:
        caption = [
            "Methods near the top score best, and methods on the left order the rows most as the reference does.",
            shown_by_level(result.level, **options.shown).note,
        ]
        figures.append(
            _figure(
                "pattern_level",
                "Pattern against scores",
                caption,
                partial(plot.pattern_level, result, **options.shown),
            )
        )

    caption = [
        "The shorter a bar and the farther left, the closer the method is to the reference. The curve is the SRD "
        "of random rankings, with its 5% point (XX1), median (Med) and 95% point (XX19)."
    ]
    if tested_without_itself(result):
        caption.append(
            "Colour and shape give each method's own test, against the reference without that method, so a bar "
            "left of XX1 can still be no better than random."
        )
    figures.append(
        _figure(
            "srd",
            "SRD against random rankings",
            [*caption, left_out],
            partial(plot.srd, result, **options.shown),
        )
    )

    if not options.all_pairs:
        return figures

    caption = [f"The median, quartiles and range of SRD when rows are left out ({settings['folds']})."]
    if settings["pattern_tested"]:
        caption.append("Neighbours with ~ between them are not separated.")
    if not settings["published"]:
        caption.append("Folds share most rows, so boxes that lie apart prove nothing.")
    draw = partial(plot.cross_validation, result, upright=options.upright, **options.shown)
    figures.append(_figure("cross_validation", "Cross-validated SRD", [*caption, left_out], draw))

    return figures + _heatmaps(result, options.highlight)


def _heatmaps(result: Comparison, highlight: list[Hashable]) -> list[Figure]:
    settings, figures = result.settings, []
    order = result.covat.matrix.index.tolist()
    alike = (
        "In COVAT, comparison with one variable at a time, each method serves once as the reference. Blue pairs "
        "order the rows most alike and red pairs least; the most typical method is first."
    )
    draw = partial(plot.covat, result, highlight=highlight)
    figures.append(Figure("covat", "SRD between methods (COVAT)", alike, draw, order))
    zones = (
        "White pairs are more alike than 95% of random rankings. The darker a cell, the farther its SRD lies into "
        "the random distribution, and pairs above XX19 order the rows in opposite ways."
    )
    if result.covat.pvalue_method == "normal":
        zones += " Places come from the normal approximation."
    figures.append(
        Figure("covat_zones", "COVAT against random rankings", zones, partial(draw, form="zones"), order)
    )

    if settings["pattern_tested"]:
        gpcm = result.gpcm.ranking
        contest = (
            "The method of a row wins against that of a column if it orders significantly more pairs of rows as the "
            "reference does. That concerns the order of the rows, and not who scores better."
        )
        if not gpcm["wins"].any():
            contest += " Here no pair is decided."
        draw = partial(plot.gpcm, result, highlight=highlight)
        figures.append(
            Figure("gpcm", "Wins and losses in ordering the rows (GPCM)", contest, draw, gpcm.index.tolist())
        )
    return figures


def _figure(name: str, title: str, sentences: list[str], draw: Any) -> Figure:
    return Figure(name, title, " ".join(filter(None, sentences)), draw)
