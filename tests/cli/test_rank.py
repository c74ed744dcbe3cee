import json
import os
import subprocess
import sys

import pytest

from srdmeta import compare, srd
from tests.samples import example, random_table


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.fixture
def file(tmp_path):
    random_table(12, 4).to_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


def test_example_states_size_direction_reference_and_mode(cli):
    run = cli("rank", "--example")
    text = " ".join(run.out.split())
    assert run.status == 0
    for words in (
        "7 methods (LDA, PLS-DA, Random forests, ...) on 18",
        "higher is better",
        "best score in each row",
    ):
        assert words in text
    assert compare(example()).verdict in text
    assert "0.9351 " in text
    assert "published tests" in " ".join(cli("rank", "--example", "--published").out.split())


def test_json(cli, file):
    document = strict(cli("rank", file, "--json", "--control", "m1", "--margin", "0.5").out)
    result = compare(random_table(12, 4), control="m1", margin=0.5)
    assert (document["best"], document["contenders"]) == (result.best, result.contenders)
    assert {each["name"]: each["p_better"] for each in document["control"]} == result.control[
        "p_better"
    ].to_dict()
    assert {method["name"]: method["srd"] for method in document["methods"]} == result.ranking[
        "srd"
    ].to_dict()
    assert document["pairs"] == result.pairs.to_dict("records")
    assert document["level"]["friedman"]["statistic"] == result.level.friedman.statistic
    assert (document["notes"], document["settings"]["mode"]) == ([], "calibrated")


def test_json_has_no_nan_or_infinity(cli, tmp_path):
    (tmp_path / "t.csv").write_text("row,a,b\nx,2,1\ny,4,3\nz,6,5\ntime,7,8\n")
    document = strict(cli("rank", tmp_path / "t.csv", "--lower-in", "time", "--json").out)
    assert document["methods"][0]["mean_score"] is None
    assert document["level"]["iman_davenport"] == {"statistic": None, "pvalue": 0}


@pytest.mark.parametrize(
    ("arguments", "options"),
    [
        ("--lower-is-better", {"higher_is_better": False}),
        ("--reference m1", {"reference": "m1"}),
        ("--reference consensus", {"reference": "consensus"}),
        ("--reference mean --scaling range", {"reference": "mean", "scaling": "range"}),
        ("--reference trimmed-mean --trim 0.25", {"reference": "trimmed-mean", "trim": 0.25}),
        ("--reference weighted-mean --weight m0=9", {"reference": "weighted-mean", "weights": {"m0": 9}}),
    ],
)
def test_options_reach_the_engine(cli, file, arguments, options):
    methods = strict(cli("rank", file, "--json", *arguments.split()).out)["methods"]
    assert {each["name"]: each["srd"] for each in methods} == srd(random_table(12, 4), **options)[
        "srd"
    ].to_dict()


def test_folds(cli, file):
    found = strict(cli("rank", file, "--json", "--folds", "1-3,7;4,5").out)["cross_validation"]["folds"]
    expected = compare(random_table(12, 4), folds=[[0, 1, 2, 6], [3, 4]]).cross_validation.folds
    assert found == expected.to_dict("list")
    assert "Alpaydin" in cli("rank", file, "--folds", "halves").out


@pytest.mark.parametrize(
    "arguments", ["--folds 0-3;4", "--folds x1", "--weight m0", "--alpha 2", "--reference x"]
)
def test_bad_options_end_in_one_message(cli, file, arguments):
    run = cli("rank", file, *arguments.split())
    assert (run.status, run.out, run.err.count("\n")) == (2, "", 1)


def test_names_stay_text(cli, tmp_path):
    names = {"m0": "[red]a[/]", "m1": ":smile:", "m2": "x" * 90}
    random_table(12, 3).rename(columns=names).to_csv(tmp_path / "t.csv")
    lines = cli("rank", tmp_path / "t.csv").out.splitlines()
    assert all(any(line.startswith(f"{name} ") for line in lines) for name in names.values())


def test_help_loads_no_numerical_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "srdmeta", "--help"],
        capture_output=True,
        text=True,
        check=True,
    )
    assert "rank" in run.stdout
    assert "numpy" not in run.stderr


def test_a_closed_pipe_costs_no_report(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "srdmeta", "rank", "--example", "--figures", "svg", "--out", tmp_path]
    run = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert "Traceback" not in run.stderr
    assert (tmp_path / "report.html").exists()
