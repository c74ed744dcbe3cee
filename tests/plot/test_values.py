"""What is drawn is what was computed: values are read back from the artists."""

import re
from itertools import combinations

import numpy as np
import pytest
from matplotlib.colors import to_hex

import srdmeta
from srdmeta import InputError, plot
from srdmeta.plot.data.levels import unseparated_runs
from tests.plot.cases import comparison, scores

pytestmark = pytest.mark.usefixtures("detached")


def artist(ax, gid):
    return next(child for child in ax.get_children() if child.get_gid() == gid)


def named(labels, side):
    """Each tick's name, by the row or column that it stands at."""
    return {int(label.get_position()[side]): label.get_text() for label in labels}


def cells(ax):
    """The colour and the number of each cell, by the names beside and under it."""
    mesh = ax.collections[0]
    rows, columns = named(ax.get_yticklabels(), 1), named(ax.get_xticklabels(), 0)
    for (i, j), value in np.ndenumerate(mesh.get_array()):
        x, y = mesh.get_coordinates()[i, j]
        yield rows[int(y)], columns[int(x)], value, to_hex(mesh.to_rgba(value))


def key(ax):
    legend = ax.get_legend()
    return {
        text.get_text(): handle
        for text, handle in zip(legend.get_texts(), legend.legend_handles, strict=True)
    }


def pointed_at(ax):
    """For each name, the point at the far end of its line, and whether it shares that line."""
    lines, ends = (artist(ax, gid).get_segments() for gid in ("leaders", "leader ends"))
    reaches = [(bracket[0, 1], bracket[-1, 1]) for bracket in artist(ax, "brackets").get_segments()]
    for name in (text for text in ax.texts if not text.get_parse_math()):
        y = name.get_position()[1]
        low, high = next((reach for reach in reaches if reach[0] < y < reach[1]), (y, y))
        (line,) = (line for line, end in zip(lines, ends, strict=True) if low <= end[-1, 1] <= high)
        yield name.get_text(), ax.transLimits.inverted().transform(line[0]), low < high


def unseparated(pairs):
    return {frozenset(pair) for pair in pairs.loc[~pairs["separated"], ["a", "b"]].to_numpy()}


@pytest.mark.parametrize("order", ["sum", "cluster"])
def test_each_heatmap_cell_sits_under_its_own_labels(order):
    result = comparison("awkward")
    matrix, ax = result.covat.matrix, plot.covat(result, order=order)
    assert all(value == matrix.loc[row, column] for row, column, value, _ in cells(ax))
    rows, columns = named(ax.get_yticklabels(), 1), named(ax.get_xticklabels(), 0)
    assert (list(rows.values()) == list(matrix.index)) == (order == "sum")
    assert len(ax.texts) == matrix.size
    for text in ax.texts:
        x, y = map(int, text.get_position())
        assert float(text.get_text()) == pytest.approx(matrix.loc[rows[y], columns[x]], abs=0.051)


def test_a_large_heatmap_numbers_its_rows_and_columns_alike():
    result = comparison("179")
    ax = plot.covat(result.covat, order="cluster")
    at = {row: text[:-1].rsplit(" [", 1) for row, text in named(ax.get_yticklabels(which="both"), 1).items()}
    assert [int(at[i][1]) for i in range(179)] == list(range(1, 180))
    assert all(int(text) == i + 1 for i, text in named(ax.get_xticklabels(), 0).items())
    order, pixels = [at[i][0] for i in range(179)], ax.images[0].get_array()
    step = len(pixels) // 179
    assert ax.images[0].get_extent() == [0, 179, 179, 0]
    assert np.array_equal(pixels[::step, ::step], result.covat.matrix.loc[order, order].astype("float32"))


@pytest.mark.parametrize("order", ["sum", "cluster"])
def test_zone_colours_are_those_of_the_key(order):
    covat = comparison("awkward").covat
    ax = plot.covat(covat, form="zones", order=order)
    colours = {zone: to_hex(patch.get_facecolor()) for zone, patch in key(ax).items()}
    assert len(set(colours.values())) == 6
    assert all(colour == colours[covat.zones.loc[row, column]] for row, column, _, colour in cells(ax))


def test_gpcm_colours_are_those_of_the_key():
    gpcm = comparison("clear").gpcm
    ax, words = plot.gpcm(gpcm), {1: "row wins", -1: "row loses", 0: "no decision"}
    colours = {(row, column): colour for row, column, _, colour in cells(ax)}
    assert set(gpcm.pairs["outcome"]) >= {0, 1}
    for a, b, outcome in gpcm.pairs[["a", "b", "outcome"]].to_numpy():
        assert colours[a, b] == to_hex(key(ax)[words[outcome]].get_facecolor())
        assert colours[b, a] == to_hex(key(ax)[words[-outcome]].get_facecolor())


def test_srd_bars_show_the_real_verdict_whatever_their_side_of_xx1():
    result = comparison("awkward")
    ranking, ax = result.ranking, plot.srd(result)
    xx1 = 100 * result.null.landmarks["XX1"] / result.null.max_srd
    assert ((ranking["srd_percent"] < xx1) & (ranking["versus_random"] == "not better")).any()
    assert "own test decides" in ax.get_legend().get_title().get_text()
    points = {text: (point, shared) for text, point, shared in pointed_at(ax)}
    for verdict, suffix in {"better": "", "not better": " (n.s.)", "reversed": " (rev.)"}.items():
        own = ranking.loc[ranking["versus_random"] == verdict, "srd_percent"]
        assert [tuple(bar[1]) for bar in artist(ax, verdict).get_segments()] == list(
            zip(own, own, strict=True)
        )
        for name, value in own.items():
            point, shared = points.get(name + suffix) or points[f"{name}{suffix} ({value:.1f})"]
            assert point == pytest.approx([value, value], abs=2 if shared else 1e-9)
    assert artist(ax, "landmarks").get_segments()[0][0, 0] == pytest.approx(xx1)


@pytest.mark.parametrize("case", ["example", "clear", "tall"])
def test_the_curves_are_those_of_random_rankings(case):
    result = comparison(case)
    null = result.null
    x, y = artist(plot.srd(result), "random").get_data()
    assert y == pytest.approx(100 * null.cdf(x * null.max_srd / 100), abs=0.1)
    x, y = artist(plot.srd(result, curve="density"), "random").get_data()
    assert np.average(x, weights=y) == pytest.approx(100 * null.mean / null.max_srd, abs=0.1)


def test_boxes_hold_the_folds_and_tildes_follow_the_verdict():
    result = comparison("clear")
    ax, folds = plot.cross_validation(result), result.cross_validation.folds
    rows = named(ax.get_yticklabels(), 1)
    assert list(rows.values()) == list(result.ranking.index)
    for row, name in rows.items():
        box, median = artist(ax, "boxes").get_paths()[row].vertices, artist(ax, "medians").get_segments()[row]
        whisker = artist(ax, "ranges").get_segments()[row]
        drawn = [whisker[0, 0], box[:, 0].min(), median[0, 0], box[:, 0].max(), whisker[1, 0]]
        assert drawn == pytest.approx(folds[name].quantile([0, 0.25, 0.5, 0.75, 1]).tolist())
        assert [box[:4, 1].mean(), median[:, 1].mean(), whisker[0, 1]] == pytest.approx([row] * 3)
    alike = [i + 0.5 for i in range(7) if {rows[i], rows[i + 1]} in unseparated(result.pairs)]
    assert 0 < len(alike) < 7
    assert artist(ax, "alike").get_ydata().tolist() == alike


def test_pattern_against_level_names_each_interval():
    result = comparison("example")
    ax = plot.pattern_level(result)
    drawn = zip(
        pointed_at(ax),
        artist(ax, "intervals").get_segments(),
        artist(ax, "methods").get_xydata(),
        strict=True,
    )
    for (name, end, shared), interval, point in drawn:
        own = result.ranking.loc[re.sub(r" \([\d.]+%\)$", "", name)]
        assert point.tolist() == [own["srd_percent"], own["mean_rank"]]
        assert interval[:, 0].tolist() == [own["srd_low"], own["srd_high"]]
        assert shared or end == pytest.approx(point)


@pytest.mark.parametrize("case", ["example", "awkward", "clear"])
def test_bars_and_links_join_exactly_the_unseparated_pairs(case):
    level = comparison(case).level
    ax, ranks = plot.critical_difference(level), level.ranking["mean_rank"]
    elbows = [line for each in ax.collections if each.get_gid() == "elbows" for line in each.get_segments()]
    for name, elbow in zip(ax.get_yticklabels() + ax.get_yticklabels(minor=True), elbows, strict=True):
        assert elbow[1].tolist() == [ranks[name.get_text().rsplit(" (", 1)[0]], name.get_position()[1]]
    joined = set()
    for (first, _), (last, _) in artist(ax, "bars").get_segments():
        joined |= set(map(frozenset, combinations(ranks.index[ranks.between(first, last)], 2)))
    assert joined <= unseparated(level.pairs)
    links = sorted(link[:, 0].tolist() for link in artist(ax, "links").get_segments())
    assert links == sorted(sorted(ranks[list(pair)]) for pair in unseparated(level.pairs) - joined)


def test_runs_are_the_longest_stretches_without_a_separated_pair():
    rng = np.random.default_rng(0)
    for _ in range(200):
        ranks, upper = np.sort(rng.integers(1, 8, 8)), np.triu(rng.random((8, 8)) < 0.2, 1)
        stretches = {tuple(np.flatnonzero((ranks >= a) & (ranks <= b))) for a in ranks for b in ranks}
        free = [set(each) for each in stretches if len(each) > 1 and not upper[np.ix_(each, each)].any()]
        longest = sorted([min(each), max(each)] for each in free if not any(each < other for other in free))
        assert unseparated_runs(ranks, upper | upper.T).tolist() == longest


def test_links_too_many_to_draw_are_counted():
    ax = plot.critical_difference(comparison("179"), top=179)
    assert "share no bar are not separated" in ax.get_legend().get_title().get_text()


@pytest.mark.parametrize(
    "name", ["covat", "srd", "cross_validation", "gpcm", "pattern_level", "critical_difference"]
)
def test_a_wrong_argument_is_told_what_to_pass(name):
    with pytest.raises(InputError, match=rf"plot.{name} draws the result of srdmeta.compare.*got DataFrame"):
        getattr(plot, name)(scores(5, 3))
    with pytest.raises(InputError, match="ax must be one matplotlib Axes"):
        getattr(plot, name)(comparison("3"), "figure.png")


@pytest.mark.parametrize("name", ["pattern_level", "critical_difference"])
def test_level_figures_need_the_best_reference(name):
    with pytest.raises(InputError, match="reference here is the row mean"):
        getattr(plot, name)(srdmeta.compare(scores(5, 3), reference="mean"))
