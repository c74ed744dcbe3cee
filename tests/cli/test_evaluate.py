import json
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_wine

from srdmeta import compare, evaluate
from srdmeta.cli.flags import as_flag
from srdmeta.report.sheets import write_table

QUICK = ("-c", "LDA,nmc", "-c", "PLS-DA", "--repeats", 2, "-j", 1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Work in a scratch folder that holds `my wine.csv`, whose samples were measured twice."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SRDMETA_CACHE", str(tmp_path / "cache"))
    X, y = load_wine(return_X_y=True, as_frame=True)
    X.assign(sample=X.index // 2, cultivar=y + 1).to_csv("my wine.csv", index=False)


WINE = ("my wine.csv", "--target", "cultivar", "--group", "sample")


def advice(run):
    return shlex.split(run.err.splitlines()[-1])[1:]


def test_the_table_is_that_of_the_python_call(cli):
    run = cli("evaluate", *WINE, *QUICK, "-o", "out/table.csv", "--summary", "all.xlsx")
    result = evaluate(
        "my wine.csv", ["LDA", "NMC", "PLS-DA"], target="cultivar", group="sample", repeats=2, cache=False
    )
    pd.testing.assert_frame_equal(pd.read_csv("out/table.csv"), result.to_lines(), check_dtype=False)
    assert compare(result.to_scores()).verdict in " ".join(run.out.split())
    assert pd.read_excel("all.xlsx", engine="openpyxl").columns.tolist() == result.summary.columns.tolist()
    assert "178 rows in 89 groups, 13 features, 3 classes" in run.err and "sensitivity 1" in run.out
    assert "Reusing 30 of 30" in cli("evaluate", *WINE, *QUICK).err


@pytest.mark.parametrize(
    ("data", "options", "name"),
    [
        (["2020"], {}, "time.csv"),
        (["time"], {"metric": "error"}, "accuracy.tsv"),
        (["2020", "=2+2"], {"metric": ["mcc", "error"]}, "my table.xlsx"),
        (["2020", "2021", "2022"], {}, "error.csv"),
        (["time", "mean", "=2+2"], {}, "2020.xlsx"),
        (["2020", "time", "mean"], {"metric": "error"}, "-t.csv"),
        (["2020", "time", "mean"], {"metric": ["accuracy", "error"]}, "t.csv"),
        (["2020", "time"], {"metric": ["sensitivity", "error"], "splits": "kennard-stone"}, "t.csv"),
        (["2020", "time", "mean"], {"metric": "sensitivity"}, "t.csv"),
        (["mean"], {"preprocess": ["none", "snv"]}, "t.csv"),
        (["time", "mean", "max"], {"preprocess": ["none", "snv"]}, "t.csv"),
        (["mean", "max"], {"splits": "loo", "metric": "auc"}, "t.csv"),
        (["time"], {"classifiers": ["PLS-DA", "LDA", "NMC"], "components": 2, "metric": "auc"}, "t.csv"),
        (["time"], {"preprocess": ["none", "snv"], "splits": "kennard-stone"}, "t.csv"),
        (["time"], {"target_class": "1", "classifiers": ["URM", "UNEQ"]}, "t.csv"),
        (["time"], {"target": "alcohol", "classifiers": ["PLS", "PCR"]}, "t.csv"),
    ],
)
def test_the_advised_command_gives_the_same_verdict(cli, data, options, name):
    wine = pd.read_csv("my wine.csv").iloc[:, [0, 1, 2, 3, -1]]
    for at, stem in enumerate(data):
        wine.iloc[at::3].to_csv(f"{stem}.csv", index=False)
    paths = [f"{stem}.csv" for stem in data]
    options = {"target": "cultivar", "classifiers": ["LDA", "NMC", "1-NN"], **options}
    options |= {} if "splits" in options else {"repeats": 1}
    flags = [word for each in options.items() for word in shlex.split(as_flag(*each))]
    run = cli("evaluate", *paths, *flags, "-j", 1, f"--out=out/{name}" if name in paths else f"--out={name}")
    assert run.status == 0 and "'" not in run.err.splitlines()[-1], run.err  # cmd.exe knows no single quotes
    ranked = cli(*advice(run), "--json")
    assert ranked.status == 0, ranked.err
    assert json.loads(ranked.out)["verdict"] in " ".join(run.out.split())


def test_names_stay_text(cli):
    pd.read_csv("my wine.csv").assign(cultivar=["=2+2", "@x"] * 89).to_csv("=1+1.csv", index=False)
    cli("evaluate", "=1+1.csv", *WINE[1:], *QUICK, "-o", "t.xlsx", "--predictions", "p.csv")
    assert openpyxl.load_workbook("t.xlsx").active["A2"].data_type == "s"
    assert set(pd.read_csv("p.csv")[["dataset", "truth"]].stack()) == {"'=1+1", "'=2+2", "'@x"}


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx"])
def test_only_an_earlier_output_of_the_same_kind_is_replaced(cli, ending):
    def status(flag, name, *more, data=("iris",)):
        return cli("evaluate", *data, "-c", "LDA", "--repeats", 1, flag, f"{name}.{ending}", *more).status

    for flag in ("-o", "--summary", "--predictions"):
        assert (status(flag, flag[-1] * len(flag)), status(flag, flag[-1] * len(flag))) == (0, 0)
    assert status("--summary", "oo") == 2
    assert status("-o", "oo", data=("iris", "wine", "breast_cancer")) == status("-o", "oo") == 0
    Path(f"oo.{ending}").chmod(0o444)
    assert status("-o", "oo") == 2
    mine, path = pd.DataFrame({"time": [1.5], "depth": [2.5]}), Path(f"mine.{ending}")
    write_table(mine, path)
    before = path.read_bytes()
    assert status("-o", "mine") == 2 and path.read_bytes() == before
    assert status("-o", "mine", "--overwrite") == 0 and path.read_bytes() != before


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_one_class_alone_gives_a_plot_and_no_verdict(cli, name):
    pd.read_csv("my wine.csv").iloc[:58].to_csv("one.csv", index=False)
    command = ["evaluate", "one.csv", *WINE[1:], "--target-class", 1, "-c", "SIMCA", "--repeats", 1]
    for _ in range(2):
        run = cli(*command, "--plot", name, "--confusion")
        assert run.status == 0 and "No verdict" in run.out and "accepted" in run.out
    Path(name).write_text("mine")
    assert cli(*command, "--plot", name).status == 2


def test_a_failed_cell_is_empty_and_the_table_still_ranks(cli):
    pd.read_csv("my wine.csv").drop(columns="sample").iloc[:132].to_csv("rare.csv", index=False)
    run = cli(
        "evaluate", "rare.csv", "iris", "wine", "--target", "cultivar", *QUICK, "-c", "SIMCA", "-o", "t.csv"
    )
    assert run.status == 0 and "SIMCA failed on rare: Class 3" in run.err
    assert pd.read_csv("t.csv")["SIMCA"].isna().tolist() == [True, False, False]
    assert cli(*advice(run)).status == 0
    for data in ([], ["iris", "wine", "breast_cancer"]):  # a model, then a data set, without any result
        models = "SIMCA,UNEQ" if data else "SIMCA,LDA,NMC"
        options = ["--target", "cultivar", "-c", models, "--repeats", 1, "--folds", 3, "-j", 1, "-o", "t.csv"]
        ranked = cli(*advice(cli("evaluate", "rare.csv", *data, *options)))
        assert ranked.status == 0, ranked.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((*WINE, "-o", "./my wine.csv"), "is an input"),
        ((*WINE, "--summary", "my wine.csv"), "is an input"),
        ((*WINE, "-o", "a.csv", "--summary", "a.csv"), "same file"),
        ((*WINE, "-o", "my wine.csv/t.csv"), "is a file"),
        ((*WINE, "-o", "t.doc"), "must end in"),
        ((*WINE, "-m", "luck"), "metric must be one of"),
        ((*WINE, "-c", "magic"), "called 'magic'"),
        ((*WINE, "--plot", "a.png"), "needs --target-class"),
        ((*WINE, "--replicates", "some"), "--replicates"),
        (WINE[:3], "--group"),
        (WINE[:1], "--target"),
        (("absent.csv",), "absent.csv"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, arguments, message):
    run = cli("evaluate", *arguments)
    assert run.status == 2 and message in run.err
    assert [*Path().iterdir()] == [Path("my wine.csv")] and len(pd.read_csv("my wine.csv")) == 178


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_stops_a_fit_that_would_take_minutes(jobs):
    X = pd.read_csv("my wine.csv").drop(columns=["sample", "cultivar"])
    pd.concat([X * 1000] * 9).assign(label=lambda frame: frame.index % 2).to_csv("hard.csv", index=False)
    command = [sys.executable, "-m", "srdmeta", "evaluate", "hard.csv", "-c", "SVM-linear", "--no-scale"]
    with subprocess.Popen(
        [*command, "-j", jobs], stderr=subprocess.PIPE, text=True, process_group=0
    ) as process:
        try:
            assert "1,602 rows" in process.stderr.readline()
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(0.5)
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(15) == 130
            assert process.stderr.read().strip() == "Stopped. The same command resumes from here."
        finally:
            process.kill()
