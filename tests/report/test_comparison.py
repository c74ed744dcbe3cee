"""What the report says for each kind of result. Nothing is drawn here."""

import re
from html import unescape

import pytest

import srdmeta
from srdmeta.report.comparison import report_of
from srdmeta.report.document import Figure, PairPicker, Table
from srdmeta.report.page import fragment
from tests.report.cases import KINDS, accuracies, comparison


def text_of(kind):
    """All that a reader sees, but the drawings and the picker."""
    report = report_of(comparison(kind))
    blocks = [block for block in report.blocks(object) if not isinstance(block, Figure | PairPicker)]
    html = fragment(blocks).partition("</style>")[2]
    captions = [f"{figure.title} {figure.caption}" for figure in report.blocks(Figure)]
    return " ".join([unescape(re.sub("<[^>]+>", " ", html)), *captions])


def table(kind, name):
    return next(table for table in report_of(comparison(kind)).blocks(Table) if table.name == name)


@pytest.mark.parametrize("kind", KINDS)
def test_the_page_has_the_whole_verdict_every_note_and_no_stray_value(kind):
    result, text = comparison(kind), text_of(kind)
    assert all(sentence in text for sentence in [*result.sentences.values(), *result.notes])
    assert not re.search(r"\b(nan|NaN|None|inf)\b", text)
    report = report_of(result)
    sheets = [sheet.name for sheet in report.sheets]
    assert len(set(sheets)) == len(sheets) and {table.sheet for table in report.blocks(Table)} <= {
        *sheets,
        None,
    }
    for parts in map(report.blocks, (Table, Figure)):
        assert len({part.name for part in parts}) == len(parts)


def test_the_top_says_which_method_to_use():
    assert re.search(r"Which to use\s+A, as far", text_of("clear"))
    assert table("clear", "ranking").cells["Verdict"].tolist() == ["best", *["ruled out"] * 3]
    cells = table("close", "ranking").cells
    assert cells.index[cells["Verdict"] == "may be best"].tolist() == comparison("close").contenders


def test_lower_is_better_turns_the_captions_and_the_decisions():
    text = text_of("lower")
    assert not re.search("highest|higher is better|positive favours", text)
    assert (
        "The farther left a point, the more D is ahead" in text and "D scores better in those below" in text
    )
    cells = table("lower", "versus").cells
    assert cells["D is"].eq("better").all() and cells["Difference"].str.startswith("−").all()


def test_the_control_is_set_against_each_rival():
    cells, scores = table("control", "versus").cells, accuracies()
    assert cells["B is"].to_dict() == {"A": "worse", "C": "better", "D": "better"}
    assert cells["Equivalent"].to_dict() == {"A": "yes", "C": "yes", "D": "not shown"}
    assert cells["Wins"].astype(int).tolist() == [(scores["B"] > scores[rival]).sum() for rival in "ACD"]


def test_figures_of_merit_are_only_described():
    assert not re.search(
        r"separated|may be best|ruled out|95% interval|confidence|Wilcoxon|Holm", text_of("merits")
    )


def test_a_given_reference_says_nothing_of_who_scores_better():
    assert not re.search(r"Mean rank|Which to use|Wilcoxon|Bold", text_of("given"))
    assert table("given", "ranking").cells.index.equals(comparison("given").ranking.index)


def test_gaps_bring_elo_and_coverage():
    cells = table("available", "ranking").cells
    assert cells["Coverage %"].to_dict() == {"A": "100", "B": "79", "C": "87", "D": "100"}
    assert (
        cells["Elo"].astype(int).is_monotonic_decreasing and "SRD" not in table("available", "pattern").cells
    )


def test_each_metric_has_its_verdict_and_tables():
    text, places = text_of("metrics"), table("metrics", "metrics").cells
    assert "By accuracy: A scores best" in text and "By Time / s: D scores best" in text
    assert places.loc[list("ABCD"), ["accuracy", "Time / s"]].to_numpy().T.tolist() == [
        list("1234"),
        list("4321"),
    ]
    assert "lower is better" in table("metrics", "results_2_time_s").key_text()


def test_without_srd_the_page_says_why_and_keeps_the_rest():
    names = [figure.name for figure in report_of(comparison("no SRD")).blocks(Figure)]
    assert names == ["critical_difference", "differences", "wins", "scatter"]
    assert "SRD %" not in table("no SRD", "ranking").cells


def test_captions_say_when_methods_are_left_out():
    figures = {figure.name: figure for figure in report_of(comparison("clear"), top=2).blocks(Figure)}
    cut = {name for name, figure in figures.items() if "leading 2 of 4" in figure.caption}
    assert cut == {"critical_difference", "differences", "pattern_level", "srd", "cross_validation"}


def test_a_leader_with_gaps_comes_with_its_coverage():
    scores = accuracies()
    scores.iloc[:6, 0] = float("nan")
    advice = report_of(srdmeta.compare(scores, missing="available")).sections[0].blocks[1].lines
    assert "A has results in only 75% of the rows" in advice["Which to use"]
