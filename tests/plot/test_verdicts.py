"""The figures of level say what the verdict and the tables say, for every kind of result."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex, to_rgb

import srdmeta
from srdmeta import InputError, plot
from srdmeta.plot.data import available
from srdmeta.plot.data.levels import joins, shown_by_level, standing, unseparated_runs
from srdmeta.plot.data.patterns import shown_by_srd
from tests.plot.artists import artist, cells, key, named, note, unseparated, words
from tests.plot.cases import comparison, scores

pytestmark = pytest.mark.usefixtures("detached")


def with_gaps():
    table = scores(30, 6)
    table.iloc[:15, 0] = table.iloc[15:, 5] = np.nan  # these two share no row
    return srdmeta.compare(srdmeta.Scores(table, missing="available"), extremes=True)


def with_metrics():
    table = pd.concat({"auc": scores(12, 4), "time": 50 - scores(12, 4, 2)}, names=["metric", "row"])
    return srdmeta.compare(srdmeta.Scores(table, metric="metric", higher_is_better={"time": False}))


KINDS = {
    "gaps": with_gaps,
    "metrics": with_metrics,
    "splits": lambda: srdmeta.compare(scores(20, 4), rows="splits", test_size=0.2, margin=0.3),
    "merits": lambda: srdmeta.compare(scores(12, 4), rows="merits", control="method 2", margin=0.3),
    "given": lambda: srdmeta.compare(scores(12, 4), reference=np.arange(12.0)),
    "no srd": lambda: srdmeta.compare(scores(12, 3).assign(perfect=9.0)),
    "three rows": lambda: srdmeta.compare(scores(3, 2), adjustment="nemenyi"),
}


def joined_in(ax, level):
    """The pairs that bars and links join, going by where they are drawn."""
    at, pairs = standing(level), set()
    for (first, _), (last, _) in bars.get_segments() if (bars := artist(ax, "bars")) else []:
        pairs |= set(map(frozenset, combinations(at.index[at.between(*sorted([first, last]))], 2)))
    if artist(ax, "links"):
        name = dict(zip(at, at.index, strict=True))
        anchors = {y: name[x] for x, y in artist(ax, "links").get_xydata()}
        pairs |= {frozenset([anchors[y], name[x]]) for x, y in artist(ax, "linked").get_xydata()}
    return pairs


def names_in(ax):
    return {label.get_text().rsplit(" (", 1)[0]: label for label in ax.get_yticklabels(which="both")}


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_result_gets_the_figures_that_it_allows_and_a_reason_for_the_rest(kind):
    result = KINDS[kind]()
    allowed = available(result)
    for name in allowed:
        assert getattr(plot, name)(result).has_data()
    for name in {"critical_difference", "differences", "wins", "pattern_level", "srd", "gpcm"} - {*allowed}:
        with pytest.raises(InputError, match=f"plot.{name} "):
            getattr(plot, name)(result)


def test_no_figure_of_merits_suggests_a_test():
    result = KINDS["merits"]()
    for name in available(result):
        ax = getattr(plot, name)(result)
        said = words(ax) + " ".join(text.get_text() for text in ax.texts)
        assert not [
            each for each in ("separated", "n.s.", "interval", "be best", "*", "equivalent") if each in said
        ]
        assert not any(artist(ax, gid) for gid in ("bars", "links", "alike", "contenders"))


def test_without_a_test_gpcm_shows_which_method_orders_more_pairs_rightly():
    gpcm = KINDS["merits"]().gpcm
    ax = plot.gpcm(gpcm)
    assert list(key(ax)) == ["more", "fewer", "as many"]
    for row, column, value, _ in cells(ax):
        if row != column:
            _, only_row, only_column, _ = gpcm.counts(row, column)
            assert value == np.sign(only_row - only_column)


def test_bars_and_links_join_exactly_the_unseparated_pairs():
    level = srdmeta.level(
        scores(61, 20, seed=2).assign(twin=lambda table: table["method 0"][::-1].to_numpy())
    )
    ax, ranks = plot.critical_difference(level), level.ranking["mean_rank"]
    assert level.best is None and ranks.is_unique and artist(ax, "links")
    assert joined_in(ax, level) == unseparated(level.pairs)
    elbows = {(edge, y): x for _, (x, y), (edge, _) in artist(ax, "elbows").get_segments()}
    for minor, edge in enumerate(ax.get_xlim()):
        for label in ax.get_yticklabels(minor=bool(minor)):
            assert elbows[edge, label.get_position()[1]] == ranks[label.get_text().rsplit(" (", 1)[0]]
    marked = [elbows[tuple(point)] for point in artist(ax, "contenders").get_xydata()]
    assert sorted(marked) == sorted(ranks[level.contenders])


def test_no_bar_holds_the_best_method_although_all_pairs_together_separate_nothing():
    table = scores(8, 8)
    result = srdmeta.compare(table.assign(winner=table.max(axis=1) + 5))
    assert result.best == "winner" and not result.level.pairs["separated"].any()
    ax = plot.critical_difference(result)
    assert joined_in(ax, result.level) == set(map(frozenset, combinations(table, 2)))
    assert "best" in key(ax) and "Pairs with winner are decided as in the verdict" in note(ax)
    assert "winner is best by the tests of its own pairs" in note(plot.wins(result))
    assert len(artist(plot.differences(result), "filled").get_xdata()) == 8


def test_the_controls_pairs_are_those_of_its_own_tests():
    level = srdmeta.level(scores(16, 10), control="method 1")
    own = {frozenset(["method 1", rival]) for rival in level.control.index[~level.control["separated"]]}
    assert own != {pair for pair in unseparated(level.pairs) if "method 1" in pair}
    assert own == {pair for pair in joined_in(plot.critical_difference(level), level) if "method 1" in pair}


def test_whatever_the_verdict_names_is_shown():
    result = srdmeta.compare(scores(40, [f"m{i:02}x" for i in range(60)]), control="m45x", margin=1.0)
    on_level = " ".join(result.sentences[topic] for topic in ("best", "control", "margin"))
    ax = plot.critical_difference(result, top=2, highlight="m59x")
    assert {name for name in result.table if name in on_level} | {*result.contenders} <= set(names_in(ax))
    assert [name for name, label in names_in(ax).items() if label.get_fontweight() == "bold"] == ["m59x"]
    assert f"leading 2 of 60 methods by mean rank, and {len(names_in(ax)) - 2} more" in note(ax)
    on_pattern = {name for name in result.table if name in result.sentences["pattern"]}
    assert on_pattern <= set(shown_by_srd(result, top=2).methods)


def test_what_cannot_be_drawn_is_counted():
    level = comparison("179").level
    methods = shown_by_level(level, top=179).methods
    bars, links, said = joins(level, methods)
    drawn = {frozenset(pair) for first, last in bars for pair in combinations(methods[first : last + 1], 2)}
    drawn |= {frozenset(methods[[link[0], other]]) for link in links for other in link[1:]}
    hidden = unseparated(level.pairs) - drawn
    assert said.startswith(f"{len(hidden):,} more pairs") and not any(level.leader in pair for pair in hidden)
    assert "Of the others, 20 may be best too" in shown_by_level(srdmeta.level(scores(4, 60)), top=2).note


@pytest.mark.parametrize(
    ("options", "message"), [({"top": 1}, "at least 2"), ({"highlight": "x"}, "got 'x'")]
)
def test_a_wrong_choice_of_methods_is_explained(options, message):
    with pytest.raises(InputError, match=message):
        plot.srd(comparison("3"), **options)


def test_runs_are_the_longest_stretches_without_a_separated_pair():
    rng = np.random.default_rng(0)
    for _ in range(200):
        ranks, upper = np.sort(rng.integers(1, 8, 8)), np.triu(rng.random((8, 8)) < 0.2, 1)
        stretches = {tuple(np.flatnonzero((ranks >= a) & (ranks <= b))) for a in ranks for b in ranks}
        free = [set(each) for each in stretches if len(each) > 1 and not upper[np.ix_(each, each)].any()]
        longest = sorted([min(each), max(each)] for each in free if not any(each < other for other in free))
        assert unseparated_runs(ranks, upper | upper.T).tolist() == longest


def test_with_gaps_the_axis_is_elo_and_the_best_is_still_on_the_left_and_on_top():
    result = with_gaps()
    ax = plot.critical_difference(result)
    assert ax.get_xlabel() == "Elo" and ax.xaxis_inverted()
    assert [elbow[0, 0] for elbow in artist(ax, "elbows").get_segments()] == sorted(result.ranking["elo"])[
        ::-1
    ]
    assert not plot.pattern_level(result).yaxis_inverted()
    assert "too few rows in common" in key(plot.covat(result, order="cluster"))


@pytest.mark.parametrize("higher", [True, False])
def test_wins_holds_the_tables_own_differences_and_blue_is_better(higher):
    table = scores(40, 5).round(1)
    level = srdmeta.level(table, higher_is_better=higher)
    ax, sign = plot.wins(level), 1 if higher else -1
    names = named(ax.get_yticklabels(), 1)
    assert list(names.values()) == list(level.ranking.index) and len(ax.texts) == 20
    colours = {(row, column): to_rgb(colour) for row, column, _, colour in cells(ax)}
    for text in ax.texts:
        column, row = (names[int(at)] for at in text.get_position())
        (number, counts), lead = text.get_text().split("\n"), sign * (table[row] - table[column])
        assert counts == f"{(lead > 0).sum()}/{(lead == 0).sum()}/{(lead < 0).sum()}"
        assert float(number.replace("−", "-").strip("*")) == pytest.approx(sign * lead.mean(), abs=0.051)
        assert number.endswith("*") == ({row, column} not in unseparated(level.pairs))
        red, _, blue = colours[row, column]
        assert (blue > red) == (lead.mean() > 0)


def test_wins_without_room_for_numbers_shows_the_decisions_in_colour():
    level = srdmeta.level(scores(80, 25), margin=0.2)
    ax = plot.wins(level)
    grey, green = (
        to_hex(key(ax)[name].get_facecolor()) for name in ("not separated", "equivalent within 0.2")
    )
    colours = {(row, column): colour for row, column, _, colour in cells(ax)}
    for a, b, separated, equivalent in level.pairs[["a", "b", "separated", "equivalent"]].to_numpy():
        for colour in (colours[a, b], colours[b, a]):
            assert (colour == grey, colour == green) == (not separated and not equivalent, equivalent)


@pytest.mark.parametrize(("higher", "side"), [(True, "right"), (False, "left")])
def test_differences_are_those_of_the_control(higher, side):
    result = srdmeta.compare(scores(60, 8), control="method 2", margin=0.6, higher_is_better=higher)
    ax = plot.differences(result)
    rivals = result.control.loc[list(named(ax.get_yticklabels(), 1).values())]
    assert len(rivals) == 7 and f"{side} of 0, method 2 is better" in note(ax)
    ends = np.array(artist(ax, "intervals").get_segments())[:, :, 0]
    assert ends == pytest.approx(rivals[["low", "high"]].to_numpy())
    for gid, own in {"filled": rivals["separated"], "equivalent": rivals["equivalent"]}.items():
        x, y = artist(ax, gid).get_data()
        assert own.any() and (list(x), list(y)) == (
            list(rivals["difference"][own]),
            list(np.flatnonzero(own)),
        )
    counts = [label.get_text() for label in ax.get_yticklabels(minor=True)]
    assert counts == [f"{own.wins}/{own.ties}/{own.losses}" for own in rivals.itertuples()]
    assert ax.get_xlim()[0] < -0.6 == artist(ax, "margin").get_x()


def test_scatter_gives_each_row_to_the_method_that_is_better_in_it():
    table = pd.DataFrame(
        {"A": [5, 1, 3, 9, np.nan], "B": [4, 2, 3, 7, 1], "C": [0, 9, 1, 8, 2]}, list("vwxyz")
    )
    result = srdmeta.compare(
        srdmeta.Scores(table, higher_is_better={"w": False, "y": False}, missing="available")
    )
    ax = plot.scatter(result, "A", "B")
    points = {gid: artist(ax, gid).get_xydata().tolist() for gid in ("A wins", "ties", "B wins")}
    assert points == {"A wins": [[4, 5], [2, 1]], "ties": [[3, 3]], "B wins": [[7, 9]]}
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("A", "B") and ax.get_xlim() == ax.get_ylim()
    with pytest.raises(InputError, match="two different methods"):
        plot.scatter(result, "A", "A")


def test_scatter_sets_the_control_against_the_leader_by_default():
    result = srdmeta.compare(scores(30, 5), control="method 3")
    ax = plot.scatter(result)
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("method 3", result.level.leader)
    assert plot.scatter(result, b="method 3").get_ylabel() == result.level.leader
