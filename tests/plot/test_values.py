"""What is drawn is what was computed: values are read back from the artists."""

import re

import numpy as np
import pytest
from matplotlib.colors import to_hex

import srdmeta
from srdmeta import InputError, plot
from tests.plot.artists import artist, cells, key, named, note, pointed_at, unseparated
from tests.plot.cases import comparison, scores

pytestmark = pytest.mark.usefixtures("detached")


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
    assert "not its side of XX1" in note(ax)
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


@pytest.mark.parametrize("upright", [False, True])
def test_boxes_hold_the_folds_and_tildes_follow_the_pairs(upright):
    result, along, across = comparison("clear"), int(upright), int(not upright)
    ax, folds = plot.cross_validation(result, upright=upright), result.cross_validation.folds
    rows = named(ax.get_xticklabels() if upright else ax.get_yticklabels(), across)
    assert list(rows.values()) == list(result.ranking.index)
    for row, name in rows.items():
        box, median = artist(ax, "boxes").get_paths()[row].vertices, artist(ax, "medians").get_segments()[row]
        least, most = whisker = artist(ax, "ranges").get_segments()[row]
        drawn = [point[along] for point in (least, box.min(axis=0), median[0], box.max(axis=0), most)]
        assert drawn == pytest.approx(folds[name].quantile([0, 0.25, 0.5, 0.75, 1]).tolist())
        assert [each[:4, across].mean() for each in (box, median, whisker)] == pytest.approx([row] * 3)
    alike = [i + 0.5 for i in range(7) if {rows[i], rows[i + 1]} in unseparated(result.pairs)]
    assert 0 < len(alike) < 7
    assert artist(ax, "alike").get_data()[across].tolist() == alike


def test_best_and_worst_are_drawn_beside_the_methods_and_change_no_tilde():
    table = scores(150, 8)
    result = srdmeta.compare(table, extremes=True)
    worst = srdmeta.srd(table.assign(least=table.min(axis=1)))["srd_percent"]["least"]
    assert [bar[1, 0] for bar in artist(plot.srd(result), "extreme").get_segments()] == pytest.approx(
        [0, worst]
    )
    ax, plain = plot.cross_validation(result), plot.cross_validation(comparison("clear"))
    assert list(named(ax.get_yticklabels(), 1).values()) == ["Best", *result.ranking.index, "Worst"]
    assert artist(ax, "medians").get_segments()[-1][0, 0] == pytest.approx(
        result.extremes.folds["Worst"].median()
    )
    assert (artist(ax, "alike").get_ydata() == artist(plain, "alike").get_ydata() + 1).all()


def test_pattern_against_level_names_each_interval():
    result = comparison("clear")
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


@pytest.mark.parametrize(
    "name",
    [
        "covat",
        "srd",
        "cross_validation",
        "gpcm",
        "pattern_level",
        "critical_difference",
        "wins",
        "differences",
    ],
)
def test_a_wrong_argument_is_told_what_to_pass(name):
    with pytest.raises(InputError, match=rf"plot.{name} draws the result of srdmeta.compare.*got DataFrame"):
        getattr(plot, name)(scores(5, 3))
    with pytest.raises(InputError, match="ax must be one matplotlib Axes"):
        getattr(plot, name)(comparison("3"), "figure.png")


@pytest.mark.parametrize("name", ["pattern_level", "critical_difference", "wins", "differences"])
def test_level_figures_need_the_best_reference(name):
    with pytest.raises(InputError, match="reference here is the row mean"):
        getattr(plot, name)(srdmeta.compare(scores(5, 3), reference="mean"))
