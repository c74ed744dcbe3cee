import shutil
from xml.etree import ElementTree

import pandas as pd
import pytest

from srdmeta.cli.reading import EXAMPLE
from tests.plot.cases import scores


@pytest.mark.parametrize(("kind", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_each_format_is_written_the_same_every_time(cli, tmp_path, kind, start):
    paths = [tmp_path / f"{name}.{kind}" for name in ("first", "second")]
    for path in paths:
        assert f"Wrote {path}" in cli("heatmap", "--example", "-o", path).out
    assert paths[0].read_bytes().startswith(start)
    assert paths[0].read_bytes() == paths[1].read_bytes()


def test_options_reach_the_figure(cli, tmp_path):
    options = ["--extremes", "--form", "zones", "--order", "cluster", "--exclude", "LDA", "--published"]
    assert cli("heatmap", "--example", "-o", tmp_path / "map.svg", *options).status == 0
    texts = {element.text for element in ElementTree.parse(tmp_path / "map.svg").iterfind(".//{*}text")}
    assert {"Best", "Worst", "below XX1", "PLS-DA"} <= texts and "LDA" not in texts


def test_wins_shows_the_leading_methods_and_the_highlighted(cli, tmp_path):
    options = ["--form", "wins", "--top", "2", "--highlight", "PLS-DA"]
    assert cli("heatmap", "--example", "-o", tmp_path / "map.svg", *options).status == 0
    texts = {element.text for element in ElementTree.parse(tmp_path / "map.svg").iterfind(".//{*}text")}
    assert {"LDA", "SVM (polynomial)", "PLS-DA"} <= texts and "Random forests" not in texts
    table = pd.read_csv(EXAMPLE, index_col=0)
    lead = table["LDA"] - table["PLS-DA"]
    assert f"{(lead > 0).sum()}/{(lead == 0).sum()}/{(lead < 0).sum()}" in texts


def test_only_wins_needs_the_size_of_the_splits(cli, tmp_path):
    scores(10, 3).rename_axis("split").to_csv(table := tmp_path / "splits.csv")
    command = ["heatmap", table, "--rows", "splits", "-o", tmp_path / "map.svg"]
    assert cli(*command).status == 0
    assert "--test-size" in cli(*command, "--form", "wins").err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "map.jpg"], ".png, .svg or .pdf"),
        (["-o", "map.png", "--form", "red"], "srd, zones"),
        (["-o", "map.png", "--order", "name"], "sum, cluster"),
        (["-o", "map.png", "--form", "wins", "--extremes"], "Leave out --extremes"),
        (["-o", "map.png", "--top", "3"], "Leave out --top"),
        (["-o", "map.png", "--highlight", "QDA"], "--highlight must be one of"),
        (["-o", "table.svg"], "is an input of this run"),
    ],
)
def test_bad_options_end_in_one_message(cli, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE, "table.svg")
    run = cli("heatmap", "table.svg", *options)
    assert run.status == 2 and message in run.err
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [EXAMPLE.read_bytes()]
