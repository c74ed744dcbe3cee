import shutil

import pandas as pd
import pytest

from srdmeta.studies import names
from srdmeta.studies.study import SHIPPED, load


def words(text):
    return " ".join(text.split())


def test_all_studies_and_then_a_summary(cli):
    done = cli("reproduce")
    assert done.status == 0
    claims, _, summary = done.out.rpartition("Reproduced  ")
    assert len(names()) == 15
    for name in names():
        assert f"{name}: " in claims and name in summary
    assert "Is SIMCA a reasonable choice of classifier?" in summary
    assert "By the default tests" in claims


def test_one_study_shows_claims_ranking_and_notes(cli):
    out = words(cli("reproduce", "demsar2006").out)
    assert "differs Friedman's statistic is 9.28 Friedman's statistic is 9.86 (printed: 9.28)." in out
    assert "C4.5+m+cf has the best mean rank" in out and "In the row voting" in out
    assert out.endswith("Of 8 claims, 5 are reproduced and 3 differ.")


def test_out_writes_both_reports_and_a_table_that_can_be_stored(cli, tmp_path):
    assert cli("reproduce", "racz2018-4", "--out", tmp_path).status == 0
    for name in ("report.html", "published/report.html", "claims.html"):
        assert "(replication)" in (tmp_path / name).read_text("utf-8")
    assert "Worst" in (tmp_path / "figures/published_covat_zones.svg").read_text("utf-8")
    for name in ("replication.csv", "replication.json"):
        assert (tmp_path / name).read_bytes() == (SHIPPED / "racz2018-4" / name).read_bytes()
    assert len(pd.read_csv(tmp_path / "tables/claims.csv")) == 6


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("lee2020", "figures/scores.svg"),
        ("rsimca-iris", "figures/coomans.pdf"),
        ("racz2018-summary", "figures/forest_3.svg"),
    ],
)
def test_out_for_the_other_analyses(cli, tmp_path, name, file):
    assert cli("reproduce", name, "--out", tmp_path).status == 0
    assert (tmp_path / file).stat().st_size > 100


def test_gromskis_tables_are_laid_out_as_in_the_paper_and_text_stays_text(cli, tmp_path):
    folder = shutil.copytree(load("gromski2014").folder, tmp_path / "mine")
    hostile = '\n[[claim]]\ntext = "=<b>[red]\\u001b"\nkind = "unchecked"\nreason = "none"\n'
    with (folder / "study.toml").open("a") as file:
        file.write(hostile)
    done = cli("reproduce", folder, "--out", tmp_path / "out")
    assert r"=<b>[red]\x1b" in done.out
    assert "=&lt;b&gt;[red]" in (tmp_path / "out/claims.html").read_text("utf-8")
    assert "'=<b>" in (tmp_path / "out/tables/claims.csv").read_text("utf-8")
    second = pd.read_csv(tmp_path / "out/tables/table-2.csv", index_col="bootstrap")
    assert second.shape == (7, 11)
    assert second.loc["SVM (sigmoid)", ["seconds", "accuracy", "sensitivity propanol"]].tolist() == [
        43.42,
        0.7988,
        0.64,
    ]


def test_out_never_replaces_a_users_file(cli, tmp_path):
    (tmp_path / "claims.html").write_text("mine")
    done = cli("reproduce", "lee2020", "--out", tmp_path)
    assert done.status == 2 and "would be overwritten" in done.err
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("claims.html", "mine")]

    earlier = tmp_path / "earlier"
    for name in ("lee2020", "rsimca-iris"):
        assert cli("reproduce", name, "--out", earlier).status == 0
    assert not (earlier / "figures/scores.svg").exists()
    (earlier / "replication.csv").write_text("mine")
    assert "not from an earlier run" in cli("reproduce", "lee2020", "--out", earlier).err
    copy = shutil.copy(SHIPPED / "sziklai2026-worked/table.csv", earlier / "tables/claims.csv")
    done = cli("reproduce", "sziklai2026-worked", "--table", copy, "--out", earlier)
    assert done.status == 2 and "is an input" in done.err

    own = shutil.copytree(load("racz2018-4").folder, tmp_path / "own")
    assert "own folder" in cli("reproduce", own, "--regenerate", "--out", own).err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["racz"], "nor one of demsar2006"),
        (["--regenerate"], "Name it"),
        (["demsar2006", "--regenerate"], "nothing to regenerate"),
        (["lee2020", "--regenerate"], "--data. It is the set fruit of the R package rrcov"),
        (["lee2020", "--table", "t.csv"], "--table does not apply"),
        (["racz2018-1", "--data", "d.csv"], "--data does not apply"),
        (["racz2018-1", "--table", "t.csv", "--regenerate"], "either --table"),
        (["racz2018-1", "--table", "absent.csv"], "absent.csv"),
        (["lee2020", "--data", SHIPPED / "demsar2006/table.csv"], "class"),
        (["racz2018-1", "--table", SHIPPED / "demsar2006/table.csv"], "Name the columns QDA, D-CAIMAN"),
        (["racz2018-4", "--regenerate", "--out", SHIPPED / "new"], "part of the srdmeta installation"),
    ],
)
def test_bad_input_gets_one_message(cli, arguments, message):
    done = cli("reproduce", *arguments)
    assert (done.status, done.out) == (2, "")
    assert message in done.err and done.err.count("\n") == 1
