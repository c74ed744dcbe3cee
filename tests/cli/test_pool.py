import json

import pandas as pd
import pytest

from srdmeta import factor_effects, pool
from tests.analysis.test_factors import MODEL, table
from tests.analysis.test_pool import OVERLAPPING, studies

TABLES = {
    name: frame.rename(lambda at: f"set {at}").rename_axis("data set")
    for name, frame in studies(*OVERLAPPING).items()
}


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


def chances(run):
    assert run.status == 0, run.err
    return {method["name"]: method["chance"] for method in strict(run.out)["methods"]}


@pytest.fixture
def files(tmp_path):
    for name, frame in TABLES.items():
        frame.to_csv(tmp_path / f"{name}.csv")
    return [tmp_path / f"{name}.csv" for name in TABLES]


def test_files_and_one_long_file_give_the_result_of_python(cli, files, tmp_path):
    expected = pytest.approx(pool(TABLES).ranking["chance"].to_dict())
    assert chances(cli("pool", *files, "--json")) == expected
    long = pd.concat(TABLES, names=["study"]).melt(var_name="method", value_name="score", ignore_index=False)
    long.dropna().to_csv(tmp_path / "long.csv")
    assert chances(cli("pool", tmp_path / "long.csv", "--study-column", "study", "--json")) == expected


def test_each_study_has_its_own_direction_and_spelling(cli, files):
    (100 - TABLES["s0"]).rename(columns={"A": "a."}).to_csv(files[0])
    run = cli("pool", *files, "--lower-in", "s0")
    assert run.status == 2
    assert '--same "a.=A"' in run.err
    run = cli("pool", *files, "--lower-in", "s0", "--same", "a.=A", "--json")
    assert chances(run) == pytest.approx(pool(TABLES).ranking["chance"].to_dict())


def test_the_terminal_and_the_report(cli, files, tmp_path):
    run = cli(
        "pool", *files, "--control", "B", "--together", "s1,s2", "--out", tmp_path / "out", "--figures", "svg"
    )
    text = " ".join(run.out.split())
    for words in ("8 studies, counted as 7", "A is best", "B against each rival", "direct"):
        assert words in text
    saved = strict((tmp_path / "out" / "results.json").read_text())
    assert (saved["best"], saved["settings"]["control"], len(saved["pairs"])) == ("A", "B", 10)
    assert {path.stem for path in (tmp_path / "out").glob("figures/*")} == {
        "forest",
        "pooled_ranking",
        "studies",
    }
    assert "A is best" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")


def test_bad_input(cli, files):
    for arguments, message in (([files[0]], "several studies"), ([*files, "--figures", "png"], "--out")):
        run = cli("pool", *arguments)
        assert (run.status, message in run.err) == (2, True)


def test_rank_with_factors(cli, tmp_path):
    frame, path = table(offset=MODEL == 1).rename(lambda at: f"set {at}"), tmp_path / "table.csv"
    frame.to_csv(path)
    run = cli("rank", path, "--factors", "--out", tmp_path / "out", "--figures", "svg")
    assert "model matters most" in " ".join(run.out.split())
    assert (tmp_path / "out" / "figures" / "interaction_1_srd.svg").exists()
    found = strict(cli("rank", path, "--factors", "--json").out)["factors"]
    assert found == strict((tmp_path / "out" / "results.json").read_text())["factors"]
    pd.testing.assert_frame_equal(pd.DataFrame(found["tests"]).set_index("term"), factor_effects(frame).tests)
    assert len(strict(cli("rank", path, "--factors", "--published", "--json").out)["factors"]["anova"]) == 4
