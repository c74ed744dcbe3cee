import json
import shutil
from html.parser import HTMLParser

import pytest

import srdmeta
from srdmeta import InputError
from srdmeta.report import folder as folder_module
from srdmeta.report import save
from tests.plot.cases import AWKWARD, comparison, scores


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    return comparison("awkward").save(tmp_path_factory.mktemp("report")).parent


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


def test_the_page_is_offline_and_keeps_names_as_text(written):
    page = Page(written / "report.html")
    tags = [tag for tag, _ in page.tags]
    assert tags.count("script") == 2 and tags.count("img") == 7
    addresses = [value for _, given in page.tags for name, value in given.items() if name in ("src", "href")]
    assert all(
        address.startswith(("data:", "#", "tables", "figures/", "results.json")) for address in addresses
    )
    assert set(AWKWARD) <= set(page.texts)


def test_the_same_result_gives_the_same_bytes_in_any_style(written, tmp_path):
    import matplotlib as mpl

    with mpl.rc_context({"font.family": "serif", "savefig.bbox": "tight", "axes.facecolor": "black"}):
        save(comparison("awkward"), tmp_path)
    assert contents(tmp_path) == contents(written)


def test_a_new_report_removes_the_stale_files_of_the_old_and_no_others(earlier, cli, tmp_path):
    (earlier / "figures" / "covat.png").write_text("the user's own")
    table = tmp_path / "table.csv"
    scores(8, 3).assign(Mean=lambda frame: frame.mean(axis=1)).to_csv(table, index=False)
    run = cli("rank", table, "--reference", "median", "--out", earlier, "--figures", "svg", "--json")
    assert json.loads(run.out) == json.loads((earlier / "results.json").read_bytes())
    assert {path.name for path in (earlier / "figures").iterdir()} == {
        *("covat.png", "covat.svg", "covat_zones.svg", "cross_validation.svg", "gpcm.svg", "srd.svg")
    }
    assert not (earlier / "tables" / "level_pairs.csv").exists()
    (note,) = json.loads(run.out)["notes"]
    assert {note, "table.csv"} <= set(Page(earlier / "report.html").texts)


def test_an_interrupted_run_leaves_the_earlier_report_whole(earlier, written, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(folder_module, "to_html", interrupt)
    with pytest.raises(KeyboardInterrupt):
        save(srdmeta.compare(scores(5, 2), reference="mean"), earlier, formats="svg")
    assert contents(earlier) == contents(written)


def test_an_input_is_not_overwritten_even_if_a_report_wrote_it(earlier, written, cli):
    run = cli("rank", earlier / "tables" / "covat.csv", "--out", earlier, "--json")
    assert (run.status, run.out) == (2, "") and "is an input of this run" in run.err
    assert contents(earlier) == contents(written)


def test_python_does_not_overwrite_the_file_that_the_table_came_from(tmp_path):
    scores(6, 3).to_excel(tmp_path / "tables.xlsx", index=False)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"tables\.xlsx would be overwritten"):
        srdmeta.compare(srdmeta.read_table(tmp_path / "tables.xlsx")).save(tmp_path)
    assert contents(tmp_path) == before


def test_bad_arguments_are_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="file is a file"):
        save(comparison("3"), tmp_path / "file" / "out")
    with pytest.raises(InputError, match="png, svg, pdf; got 'eps'"):
        save(comparison("3"), tmp_path, formats=["eps"])
    with pytest.raises(InputError, match="got Covat"):
        save(comparison("3").covat, tmp_path)


def test_tables_written_in_batches_are_the_same(tmp_path, monkeypatch):
    result = srdmeta.compare(scores(6, 4))
    save(result, tmp_path / "whole", formats="svg")
    monkeypatch.setattr("srdmeta.report.rows._BATCH", 3)
    save(result, tmp_path / "batches", formats="svg")
    assert contents(tmp_path / "whole") == contents(tmp_path / "batches")
