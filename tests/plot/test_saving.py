import subprocess
import sys
from xml.etree import ElementTree

import matplotlib.pyplot as plt
import pytest

from srdmeta import InputError, plot
from tests.plot.cases import AWKWARD, comparison


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def svg_texts(path):
    return {element.text for element in ElementTree.parse(path).iterfind(".//{*}text")}


def test_text_stays_editable_with_the_figures_own_savefig(tmp_path):
    figure = plot.gpcm(comparison("awkward")).figure
    assert figure is plt.gcf()
    figure.savefig(tmp_path / "figure.svg")
    figure.savefig(tmp_path / "figure.pdf")
    assert svg_texts(tmp_path / "figure.svg") >= set(AWKWARD)
    pdf = (tmp_path / "figure.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_save_keeps_text_editable_in_the_users_own_figure(tmp_path):
    path = plot.save(plot.gpcm(comparison("awkward"), plt.subplots()[1]), tmp_path / "new" / "figure.SVG")
    assert svg_texts(path) >= set(AWKWARD)


def test_a_title_is_not_cut_off(tmp_path):
    ax = plot.gpcm(comparison("3"))
    ax.set_title("Wins")
    svg = ElementTree.parse(plot.save(ax, tmp_path / "figure.svg"))
    assert next(float(text.get("y")) for text in svg.iterfind(".//{*}text") if text.text == "Wins") > 10


def test_save_names_the_formats(tmp_path):
    with pytest.raises(InputError, match=r"\.png, \.svg or \.pdf"):
        plot.save(plt.subplots()[1], tmp_path / "figure.jpg")
    assert not list(tmp_path.iterdir())


def test_importing_costs_nothing():
    code = (
        "import sys, srdmeta.plot; assert 'numpy' not in sys.modules; "
        "import srdmeta.plot.data.pairs, srdmeta.plot.data.patterns, srdmeta.report.terminal, srdmeta.report.json; "
        "assert not {'matplotlib', 'seaborn', 'jinja2', 'xlsxwriter'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
