import json
import shutil
import tarfile
from html.parser import HTMLParser
from pathlib import Path

import matplotlib.figure
import openpyxl
import pytest

import srdmeta
from srdmeta import InputError
from srdmeta.report import comparison as comparison_module
from srdmeta.report import folder as folder_module
from srdmeta.report import save
from srdmeta.report.document import Figure
from tests.report.cases import AWKWARD, accuracies, comparison


@pytest.fixture
def undrawn(monkeypatch):
    """Stand-ins for the figures, where a test is about the other files."""

    def write(ax, path):
        path.write_text('<svg width="9pt" height="9pt"/>')

    def figure(self, name, title, caption, draw, cells=()):
        real(self, name, title, caption, lambda: blank, cells)

    real, blank = Figure.__init__, matplotlib.figure.Figure().add_subplot()
    monkeypatch.setattr(Figure, "__init__", figure)
    monkeypatch.setattr("srdmeta.plot.saving.write", write)


@pytest.fixture
def earlier(written, tmp_path):
    return shutil.copytree(written, tmp_path / "out")


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text)


def test_every_link_of_the_page_leads_into_it_or_its_folder(written):
    page = Page(written / "report.html")
    anchors = {f"#{given['id']}" for _, given in page.tags if "id" in given}
    addresses = {value for _, given in page.tags for name, value in given.items() if name in ("src", "href")}
    files = {address for address in addresses - anchors if not address.startswith("data:")}
    assert files == contents(written).keys() - {"report.html", ".srdmeta-report.json"}
    assert set(AWKWARD) <= set(page.texts)


def test_the_same_result_gives_the_same_bytes_in_any_style(written, tmp_path):
    import matplotlib as mpl

    with mpl.rc_context({"font.family": "serif", "savefig.bbox": "tight", "axes.facecolor": "black"}):
        save(comparison("awkward"), tmp_path)
    assert contents(tmp_path) == contents(written)


def test_a_report_of_the_first_release_is_replaced_cleanly(cli, tmp_path, undrawn):
    with tarfile.open(Path(__file__).with_name("report_of_0.1.0.tar.xz")) as archive:
        archive.extractall(tmp_path / "old", filter="data")
    (tmp_path / "old/figures/covat.png").write_text("the user's own")
    accuracies().to_csv(tmp_path / "table.csv")
    for name in ("old", "new"):
        options = ["--reference", "median", "--out", tmp_path / name, "--figures", "svg", "--json"]
        run = cli("rank", tmp_path / "table.csv", *options)
        assert json.loads(run.out) == json.loads((tmp_path / name / "results.json").read_bytes())
    assert contents(tmp_path / "old") == contents(tmp_path / "new") | {"figures/covat.png": b"the user's own"}
    assert "table.csv" in Page(tmp_path / "old/report.html").texts


@pytest.mark.parametrize("reference", ["best", "median"])
def test_a_large_report_says_what_it_leaves_out(cli, tmp_path, monkeypatch, undrawn, reference):
    monkeypatch.setattr(comparison_module, "MOST_METHODS", 3)
    accuracies().to_csv(tmp_path / "table.csv")
    options = ["rank", tmp_path / "table.csv", "--reference", reference, "--figures", "svg", "--out"]
    runs = [cli(*options, tmp_path / "brief"), cli(*options, tmp_path / "whole", "--all-pairs")]
    brief, whole = (
        json.loads((tmp_path / name / "results.json").read_bytes()) for name in ("brief", "whole")
    )
    said = brief["left_out"]
    assert (
        "--all-pairs" in said and said in runs[0].err and said in Page(tmp_path / "brief/report.html").texts
    )
    assert dict(openpyxl.load_workbook(tmp_path / "brief/tables.xlsx")["contents"].values)["Left out"] == said
    assert "left_out" not in whole and "--all-pairs" not in runs[1].err
    assert brief["verdict"] == whole["verdict"] and brief["pairs"] is None and len(whole["pairs"]) == 6
    assert all(
        own.items() < full.items() for own, full in zip(brief["methods"], whole["methods"], strict=True)
    )
    lacking = {
        Path(name).stem for name in contents(tmp_path / "whole").keys() - contents(tmp_path / "brief").keys()
    }
    assert lacking - {"wins", "level_pairs"} == {
        *(
            "pairs",
            "fold_tests",
            "covat",
            "covat_zones",
            "gpcm",
            "gpcm_pairs",
            "gpcm_ranking",
            "cross_validation",
        )
    }


def test_a_large_report_never_computes_the_tables_of_pairs(tmp_path, monkeypatch):
    monkeypatch.setattr(comparison_module, "MOST_METHODS", 3)
    result = srdmeta.compare(accuracies())
    for owner, name in [
        (result.level, "pairs"),
        *((result, name) for name in ("pairs", "ranking", "covat", "gpcm")),
    ]:
        monkeypatch.setattr(type(owner), name, property(lambda _, name=name: pytest.fail(f"{name} was read")))
    assert save(result, tmp_path, formats="svg").is_file()


@pytest.mark.parametrize(
    "option", [["--figures", "png"], ["--top", "3"], ["--highlight", "LDA"], ["--upright"], ["--all-pairs"]]
)
def test_an_option_of_the_report_needs_a_folder(cli, option):
    run = cli("rank", "--example", *option)
    assert (run.status, run.out) == (2, "") and option[0] in run.err and "--out" in run.err


def test_an_interrupted_run_leaves_the_earlier_report_whole(earlier, written, monkeypatch, undrawn):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(folder_module, "to_html", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(comparison("given"), earlier, formats="svg")
    assert contents(earlier) == contents(written)


def test_an_input_is_not_overwritten_even_if_a_report_wrote_it(earlier, written, cli):
    run = cli("rank", earlier / "tables" / "covat.csv", "--out", earlier, "--json")
    assert (run.status, run.out) == (2, "") and "is an input of this run" in run.err
    assert contents(earlier) == contents(written)


def test_python_does_not_overwrite_the_file_that_the_table_came_from(tmp_path):
    accuracies().to_excel(tmp_path / "tables.xlsx")
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"tables\.xlsx would be overwritten"):
        srdmeta.compare(srdmeta.read_table(tmp_path / "tables.xlsx")).save(tmp_path)
    assert contents(tmp_path) == before


def test_bad_arguments_are_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is a file"):
        save(comparison("clear"), tmp_path / "file" / "out")
    with pytest.raises(InputError, match="png, svg, pdf; got 'eps'"):
        save(comparison("clear"), tmp_path, formats=["eps"])
    with pytest.raises(InputError, match="got Covat"):
        save(comparison("clear").covat, tmp_path)


def test_tables_written_in_batches_are_the_same(tmp_path, monkeypatch, undrawn):
    result = comparison("clear")
    save(result, tmp_path / "whole", formats="svg")
    monkeypatch.setattr("srdmeta.report.rows._BATCH", 3)
    save(result, tmp_path / "batches", formats="svg")
    assert contents(tmp_path / "whole") == contents(tmp_path / "batches")
