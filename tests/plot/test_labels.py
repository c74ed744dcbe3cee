"""No two labels collide, none leaves the figure, and every method is named as typed."""

from functools import partial
from itertools import product

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.text import Text

import srdmeta
from srdmeta import plot
from srdmeta.plot import style
from srdmeta.plot.names import as_labels, set_apart
from srdmeta.plot.style import fonts_for
from tests.plot.cases import comparison, scores

pytestmark = pytest.mark.usefixtures("detached")

LISTS = {
    name: getattr(plot, name)
    for name in ("pattern_level", "critical_difference", "differences", "srd", "cross_validation")
} | {"upright": partial(plot.cross_validation, upright=True)}
MATRICES = {
    "covat": plot.covat,
    "zones": partial(plot.covat, form="zones"),
    "gpcm": plot.gpcm,
    "wins": plot.wins,
}
FIGURES = LISTS | MATRICES


def drawn_labels(figure, monkeypatch):
    """The text that reaches the canvas, with its boxes."""
    found, draw = {}, Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            found[text] = text.get_window_extent(renderer).extents
        draw(text, renderer)

    monkeypatch.setattr(Text, "draw", record)
    FigureCanvasAgg(figure)
    figure.draw_without_rendering()
    return list(found), np.array(list(found.values()))


def assert_clear(figure, texts, boxes):
    low, high = boxes[:, :2], boxes[:, 2:]
    overlap = (np.minimum(high[:, None], high) - np.maximum(low[:, None], low) > 0.01).all(axis=2)
    assert not [(texts[i].get_text(), texts[j].get_text()) for i, j in np.argwhere(np.triu(overlap, 1))]
    outside = (low < 0).any(axis=1) | (high > figure.bbox.max).any(axis=1)
    assert not [texts[i].get_text() for i in np.flatnonzero(outside)]


@pytest.mark.parametrize(
    ("name", "case"), [*product(FIGURES, ["identical", "awkward"]), *product([*LISTS, "wins"], ["179"])]
)
def test_a_new_figure_fits_a_page_and_names_every_method(name, case, monkeypatch):
    result = comparison(case)
    figure = FIGURES[name](result).figure
    texts, boxes = drawn_labels(figure, monkeypatch)
    assert_clear(figure, texts, boxes)
    assert (figure.get_size_inches() * 25.4 <= (183.1, 256)).all()
    assert min(text.get_fontsize() for text in texts) >= 5.5
    plain = [text.get_text() for text in texts if not text.get_parse_math()]
    named = sum(any(method in text for text in plain) for method in result.ranking.index)
    if name in LISTS and len(result.ranking) > 35:
        assert named >= 30
        assert f"leading 30 of {len(result.ranking)} methods" in " ".join(plain).replace("\n", " ")
    else:
        assert named == len(result.ranking)


@pytest.mark.parametrize("layout", ["none", "constrained"])
@pytest.mark.parametrize("name", [*LISTS, "zones", "wins"])
def test_panels_of_the_users_figure_stay_apart(name, layout, monkeypatch):
    figure = Figure((11, 5), layout=layout)
    for ax, case in zip(figure.subplots(1, 2), ("7", "awkward"), strict=True):
        assert FIGURES[name](comparison(case), ax=ax) is ax
        ax.set_title(case)
    assert_clear(figure, *drawn_labels(figure, monkeypatch))


@pytest.mark.parametrize("name", ["srd", "critical_difference", "cross_validation", "covat"])
def test_a_figure_says_so_when_names_do_not_fit(name, monkeypatch):
    figure = Figure((5, 2.5))
    ax = FIGURES[name](comparison("55"), ax=figure.subplots())
    assert_clear(figure, *drawn_labels(figure, monkeypatch))
    assert "Only some methods are named" in ax.get_legend().get_title().get_text().replace("\n", " ")


@pytest.mark.parametrize("name", [*LISTS, "covat"])
def test_a_tight_layout_sees_only_what_is_drawn(name):
    ax = FIGURES[name](comparison("3"), ax=Figure((8, 8)).add_axes((0.5, 0.5, 0.4, 0.4)))
    assert (ax.get_tightbbox().min > 0.35 * ax.figure.bbox.max).all()


def test_labels_move_no_more_than_they_must():
    assert set_apart(np.array([1.0, 5, 5, 5, 9]), 1, 0, 10).tolist() == [1, 4, 5, 6, 9]
    assert set_apart(np.array([0.0, 0, 10, 10]), 1, 0, 10).tolist() == [0, 1, 9, 10]


def test_very_long_names_are_shortened_only_while_they_stay_distinct():
    assert as_labels(["a" * 50 + "b" * 50, "two\nlines"]) == ["a" * 30 + "…" + "b" * 29, "two lines"]
    twins = ["a" * 50 + middle + "b" * 50 for middle in "xy"]
    assert as_labels(twins) == twins


def test_letters_that_the_font_lacks_come_from_another(monkeypatch):
    said = []
    monkeypatch.setattr(style.progress, "say", said.append)
    style._fallbacks.cache_clear()
    assert fonts_for(["Ångström Ω", "two\nlines"]) == ["sans-serif"] and not said
    assert len(fonts_for(["\N{SCRIPT CAPITAL B}\N{MATHEMATICAL BOLD FRAKTUR CAPITAL A}"])) > 1


def test_a_font_that_was_removed_is_passed_over(monkeypatch, tmp_path):
    gone = FontEntry(str(tmp_path / "gone.ttf"), "AAA Sans", weight=400)
    monkeypatch.setattr(fontManager, "ttflist", [gone, *fontManager.ttflist])
    fonts = fonts_for(["\N{MATHEMATICAL BOLD FRAKTUR CAPITAL B}"])
    assert len(fonts) > 1 and gone.name not in fonts


@pytest.mark.parametrize("name", ["wins", "upright"])
def test_named_columns_fit_up_to_the_width_of_a_page(name, monkeypatch):
    figure = FIGURES[name](comparison("55"), **({"top": 55} if name in LISTS else {})).figure
    texts, boxes = drawn_labels(figure, monkeypatch)
    assert_clear(figure, texts, boxes)
    assert {text.get_text() for text in figure.axes[0].get_xticklabels()} == set(comparison("55").table)


@pytest.mark.parametrize("name", ["scatter", "wins", "differences"])
def test_long_names_and_tiny_scores_stay_clear(name, monkeypatch):
    names = [f"_{i} $x$ $ support vector machine with a radial kernel, C = 1, gamma = {i}" for i in range(3)]
    figure = getattr(plot, name)(srdmeta.compare(1e-12 * scores(12, names))).figure
    assert_clear(figure, *drawn_labels(figure, monkeypatch))


def test_names_need_not_be_strings():
    result = srdmeta.compare(scores(8, 3).to_numpy())
    assert {text.get_text() for text in plot.covat(result).get_yticklabels()} == {"0", "1", "2"}


def test_global_settings_are_left_alone(tmp_path):
    before = dict.copy(mpl.rcParams)
    for draw in FIGURES.values():
        ax = draw(comparison("3"))
    plot.save(ax, tmp_path / "figure.svg")
    assert dict.copy(mpl.rcParams) == before
