import numpy as np
import pytest

from srdmeta import InputError, factor_effects, plot, pool
from tests.analysis.test_factors import PRE, table
from tests.analysis.test_pool import OVERLAPPING, studies

pytestmark = pytest.mark.usefixtures("detached")


def marked(ax, gid):
    return next(artist for artist in ax.get_children() if artist.get_gid() == gid)


def names(ax):
    return [label.get_text() for label in ax.get_yticklabels()]


@pytest.mark.parametrize("rival", [None, "C"])
def test_a_forest_shows_each_study_and_the_pooled_chance(rival):
    result = pool(studies(*OVERLAPPING))
    ax, found = plot.forest(result, "B", rival), result.evidence("B", rival)
    pooled = result.ranking.loc["B"] if rival is None else result.versus("B").loc[rival]
    assert names(ax) == [*(f"{name} (15)" for name in found.index), "Pooled"]
    assert marked(ax, "filled").get_xdata() == pytest.approx(found["chance"].to_numpy())
    assert marked(ax, "pooled").get_xy()[:3, 0] == pytest.approx(pooled[["low", "chance", "high"]].tolist())


def test_a_forest_of_methods_that_never_met():
    result = pool(studies(*["AB"] * 3, *["BC"] * 3, "DE"))
    assert names(plot.forest(result, "A", "C")) == ["Pooled"]
    with pytest.raises(InputError, match="No study links A to D"):
        plot.forest(result, "A", "D")


def test_the_heatmap_and_the_ranking():
    result = pool(studies(*OVERLAPPING))
    cells = plot.studies(result).collections[0].get_array().filled(np.nan)
    np.testing.assert_array_equal(cells, result.study_chances)
    assert marked(plot.pooled_ranking(result), "filled").get_xdata().tolist() == [
        result.ranking.at["A", "chance"]
    ]


@pytest.mark.parametrize(("on", "column"), [("level", "mean"), ("srd", "srd_percent")])
def test_factors(on, column):
    result = factor_effects(table(40, offset=PRE))
    shown = marked(plot.factor_means(result, on=on), "filled").get_xdata()
    assert shown[:3] == pytest.approx(result.levels.loc["pre", column].to_numpy())
    for given, (across, lines) in {(): ("model", "pre"), ("pre",): ("pre", "model")}.items():
        ax = plot.interaction(result, *given, on=on)
        assert ax.get_xlabel() == across
        drawn = np.concatenate([line.get_ydata() for line in ax.lines])
        assert drawn == pytest.approx(result.means(lines, across)[column].to_numpy())


@pytest.mark.parametrize("figure", ["forest", "studies", "pooled_ranking", "factor_means", "interaction"])
def test_the_wrong_result_gets_a_message(figure):
    with pytest.raises(InputError, match="draws the result of"):
        getattr(plot, figure)(table())
