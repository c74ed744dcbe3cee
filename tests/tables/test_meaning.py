"""Runs, splits, metrics, studies and factors stay fields, from any layout and any program's export."""

import io
import json

import numpy as np
import pandas as pd
import pytest

from srdmeta import compare, read_table, results_table, srd
from srdmeta.errors import InputError
from srdmeta.tables import as_scores, interpret
from srdmeta.tables.from_frame import from_frame
from srdmeta.tables.options import Options
from srdmeta.tables.plain import plain_scores

from .forms import CLEAN, TEXT, asked, assert_same, read, with_row

LONG = CLEAN.rename_axis(columns="model").stack().reset_index(name="accuracy")
RUNS = pd.concat([LONG.assign(seed=seed, accuracy=LONG.accuracy + (seed - 1) / 100) for seed in range(3)])
UNKNOWN = CLEAN.set_axis(["Quill", "Rondo", "Sable", "Tarn", "Umber"], axis=1).rename_axis(None)


def test_folds_of_one_or_two_data_sets_are_splits():
    for table in (
        CLEAN[:5].set_axis([f"Fold {at}" for at in range(5)]),
        CLEAN[:5].set_axis(pd.RangeIndex(5, name="fold")),
    ):
        for given in (
            table,
            table.to_csv(),
            CLEAN[:5].T.set_axis([f"fold{at}" for at in range(5)], axis=1).to_csv(),
        ):
            questions, scores = asked(given)
            assert (questions, scores.rows, scores.test_size, scores.values.shape) == (
                [],
                "splits",
                0.2,
                (5, 5),
            )
    two = RUNS[RUNS.dataset.isin(["rice", "flax"])]
    questions, scores = asked(two)
    assert ("What share" in questions[0], scores.rows, scores.run.nunique()) == (True, "splits", 3)
    assert len(srd(two)) == 5  # It tests nothing, so it needs no size.
    assert as_scores(two.assign(test_size=0.3)).test_size == 0.3
    assert as_scores(read_table(two.rename(columns={"seed": "fold"}))).test_size == 1 / 3


def test_only_true_repeats_are_averaged():
    assert_same(read_table(RUNS))
    own_seeds = RUNS.assign(seed=range(len(RUNS)))
    assert_same(read_table(own_seeds))
    assert "do not share their runs" in " ".join(as_scores(RUNS[1:]).notes)
    for failed in (RUNS, own_seeds):
        failed = failed.assign(accuracy=np.r_[np.nan, failed.accuracy[1:]])
        assert asked(failed)[0] == ["1 result is missing: barley/LDA."]
    for setting in (
        RUNS.rename(columns={"seed": "k"}),
        RUNS.assign(seed=RUNS.seed.map({0: "train", 1: "val", 2: "test"})),
    ):
        assert "differ in column" in asked(setting)[0][0]
    assert_same(read_table(RUNS.rename(columns={"seed": "k"}), run_column="k"))


def test_several_metrics_in_any_layout():
    both = pd.concat({"accuracy": CLEAN, "F1": CLEAN / 2}, axis=1)
    long = LONG.assign(F1=LONG.accuracy / 2)
    melted = long.melt(["dataset", "model"], var_name="metric")
    for given in (
        long,
        melted,
        both.to_csv(),
        both.swaplevel(axis=1),
        both.set_axis(both.columns.map("_".join), axis=1),
    ):
        questions, scores = asked(given)
        assert (questions, scores.rows) == ([], "datasets")
        assert_same(scores.by("metric")["F1"].to_frame(), CLEAN / 2)
        assert_same(asked(given, metric="accuracy")[1].to_frame())


def test_a_plain_table_does_not_pass_metrics_off_as_data_sets():
    long = pd.concat([LONG.assign(metric=name) for name in ("Zeta", "Eta")]).rename(
        columns={"accuracy": "value"}
    )
    scores = as_scores(read_table(long), higher_is_better=True)
    assert (scores.row_labels.nunique(), list(scores.metric.unique())) == (12, ["Zeta", "Eta"])


def test_a_measure_of_unknown_direction_is_asked_about():
    assert asked(LONG.rename(columns={"accuracy": "Zeta"}))[0] == [
        "Nothing shows whether higher or lower is better in Zeta."
    ]
    assert asked(LONG.rename(columns={"accuracy": "value"}))[0] == []


def test_merits_are_rows_of_one_data_set():
    assert as_scores(CLEAN[:3].set_axis(["accuracy", "recall a", "recall b"])).rows == "merits"
    assert as_scores(CLEAN[:3].set_axis(["MMLU acc", "SQuAD F1", "WMT BLEU"])).rows == "datasets"
    classes = [
        f"{merit} {name}" for merit in ("sensitivity", "specificity") for name in ("red", "white", "rosé")
    ]
    assert as_scores(CLEAN[:6].set_axis(classes).rename_axis(None)).rows == "merits"
    assert as_scores(CLEAN, rows="merits").rows == "merits"


def test_studies():
    long = pd.concat([LONG.assign(paper="A"), LONG[LONG.model != "QDA"].assign(paper="B")])
    for scores in (as_scores(long), as_scores(long.rename(columns={"paper": "lab"}), study_column="lab")):
        assert {name: len(each.methods) for name, each in scores.by("study").items()} == {"A": 5, "B": 4}


def test_factors():
    wide = pd.concat({"raw": CLEAN, "SNV": CLEAN / 2}, axis=1, names=["preprocess", "model"]).rename_axis(
        None
    )
    long = wide.rename_axis("dataset").stack([0, 1], future_stack=True).reset_index(name="score")
    joined = wide.set_axis(wide.columns.map("+".join), axis=1)
    named = {"factor_separator": "+", "factor_names": ["preprocess", "model"]}
    for given, options in ((wide, {}), (wide.to_csv(), {}), (long, {}), (joined, named)):
        questions, scores = asked(given, **options)
        assert not questions
        assert scores.factors.reset_index(drop=True).equals(wide.columns.to_frame(index=False))
    with pytest.raises(InputError, match="does not part LDA"):
        as_scores(CLEAN, factor_separator="+")


def test_orientation_without_a_known_name():
    assert asked(UNKNOWN.to_csv())[0] == []
    spread = UNKNOWN.mul(np.linspace(0.5, 1, 12), axis=0)
    questions, scores = asked(spread.T.to_csv())
    assert "rows or the columns" in questions[0]
    assert_same(scores.to_frame(), spread)
    assert asked(read(spread.T.to_csv()))[0] == questions
    assert asked(read(spread.T.to_csv()).T)[0] == []
    assert as_scores(spread.T).values.shape == (5, 12)  # A DataFrame's columns are its methods.
    cells = UNKNOWN.T.astype(str).mask(
        UNKNOWN.T.max() == UNKNOWN.T, r"\textbf{" + UNKNOWN.T.astype(str) + "}"
    )
    assert_same(read(cells.to_latex()), UNKNOWN)


def test_sections_and_namesakes_of_a_leaderboard():
    lines = [
        "|Model|a|b|c|",
        "|-|-|-|-|",
        "|Small|",
        "|P|1.5|2.5|3.5|",
        "|Q|1.1|2.1|3.6|",
        "|Large|",
        "|P|1.6|2.6|3.7|",
        "|Q|1.2|2.2|3.8|",
    ]
    questions, scores = asked("\n".join(lines))
    assert (len(questions), list(scores.methods)) == (1, ["P Small", "Q Small", "P Large", "Q Large"])
    assert list(read("\n".join([*lines[:2], *lines[3:5], lines[6]])).columns) == ["P", "Q", "P (2)"]


def test_layouts_of_public_files():
    pairs = pd.concat(
        {
            f"{name}-L1_{metric}": CLEAN[name] * size
            for name in CLEAN
            for metric, size in (("PSNR", 30), ("SSIM", 1))
        },
        axis=1,
    )
    questions, scores = asked(pairs.rename_axis("Image").to_csv())
    assert (questions, scores.methods[0], list(scores.metric.unique())) == ([], "LDA-L1", ["PSNR", "SSIM"])
    assert_same(read(pd.concat([CLEAN.assign(simulation=at) for at in (1, 2, 3)]).to_csv()))
    numbered = CLEAN.T.set_axis([f"Model {at}" for at in range(5)]).rename_axis("Comparison")
    assert read(numbered.to_csv()).shape == (12, 5)
    assert_same(read(TEXT.replace("0.91", "**_.91_**")))
    assert_same(read(CLEAN.T.rename_axis("Method").assign(Avg=None).to_csv()))
    assert_same(read(CLEAN.assign(**{"": CLEAN.LDA - CLEAN.QDA}).to_csv(), exclude="column 7"))


def test_a_column_that_may_hold_true_values():
    table = CLEAN.assign(Experimental=CLEAN.median(axis=1))
    assert asked(table)[1].reference.name == "Experimental"
    assert len(as_scores(read_table(table, keep="Experimental")).methods) == 6


def test_a_method_called_mean_stays_unless_it_is_near_the_mean():
    assert "Mean" in as_scores(CLEAN.rename(columns={"SIMCA": "Mean"})).methods
    assert "may sum up" in asked(CLEAN.assign(Mean=CLEAN @ [0.25, 0.25, 0.25, 0.15, 0.1]))[0][0]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.to_json(orient="index"),
        CLEAN.to_json(orient="split"),
        CLEAN.reset_index().to_json(orient="records"),
        LONG.to_json(orient="records", lines=True),
        json.dumps({"created": "today", "results": LONG.to_dict("records")}),
        json.dumps(CLEAN.reset_index().to_dict("list")),
        json.dumps(
            {row: {name: [x - 0.01, x + 0.01] for name, x in line.items()} for row, line in CLEAN.iterrows()}
        ),
        json.dumps(
            {name: {row: {"accuracy": x} for row, x in column.items()} for name, column in CLEAN.items()}
        ),
        CLEAN.to_html(),
        f"<html><body><h1>Accuracy</h1>{LONG.set_index(['dataset', 'model']).to_html()}</body></html>",
        # MLflow's search_runs, and a table of runs from Weights & Biases
        RUNS.set_axis(["params.dataset", "params.model", "metrics.accuracy", "params.seed"], axis=1)
        .assign(
            run_id=[f"r{at:x}z" for at in range(180)],
            experiment_id=7,
            status="FINISHED",
            **{"params.lr": 0.1},
        )
        .to_csv(index=False),
        RUNS.assign(Name=[f"run-{at}" for at in range(180)], State="finished", Notes="-").to_csv(
            index=False, quoting=1
        ),
    ],
    ids=range(12),
)
def test_exports(text):
    assert_same(read(text))


def test_a_search_of_scikit_learn():
    results = {"param_C": [1, 10], "params": [{"C": 1}, {"C": 10}], "mean_fit_time": [3.0, 4.0]}
    results |= {f"split{at}_{part}_score": [at / 10, at / 9] for at in range(5) for part in ("test", "train")}
    scores = as_scores(pd.DataFrame(results))
    assert (list(scores.methods), scores.rows, scores.test_size) == (["C=1", "C=10"], "splits", 0.2)
    assert scores.values[:, 0].tolist() == [0, 0.1, 0.2, 0.3, 0.4]


def test_one_file_a_method(tmp_path):
    for name in CLEAN:
        CLEAN[name].rename("accuracy").to_csv(tmp_path / f"results_{name}_test.csv")
    assert_same(read_table(tmp_path)[CLEAN.columns])
    assert_same(read_table([tmp_path / f"results_{name}_test.csv" for name in CLEAN]))
    (tmp_path / "other.csv").write_text(TEXT)
    with pytest.raises(InputError, match="other columns"):
        read_table(tmp_path)


def test_one_file_a_data_set(tmp_path):
    for name, lines in RUNS.groupby("dataset"):
        lines.drop(columns="dataset").to_csv(tmp_path / f"{name}.csv", index=False)
    assert_same(read_table(tmp_path))


def test_our_own_tables_read_back():
    table = results_table(compare(CLEAN))
    for text in (table.to_markdown(), table.to_latex()):
        questions, scores = asked(text)
        assert not questions
        assert_same(scores.to_frame()[CLEAN.columns])


def test_the_quick_look_changes_nothing():
    rng, taken = np.random.default_rng(0), 0
    for _ in range(60):
        rows, methods = rng.integers(3, 12), rng.integers(2, 6)
        table = CLEAN.iloc[:rows, :methods] * 0 + rng.uniform(rng.choice([0, 0.5]), 1, (rows, methods)).round(
            rng.integers(1, 5)
        )
        table = with_row("Keskiarvo", table.mean().round(4), table) if rng.random() < 0.2 else table
        if quick := plain_scores(table, Options({})):
            draft = interpret.clean(interpret.arrange(from_frame(table), Options({})), Options({}))
            full = interpret.scores_of(draft, Options({}), tested=True)
            assert (full.to_frame().equals(quick.to_frame()), full.notes, full.rows) == (True, (), quick.rows)
            taken += 1
    assert taken > 20


def test_a_stream_is_read_once_for_all_questions():
    with pytest.raises(InputError, match=r"(?s)1\. .*2\. .*add: higher_is_better=False, missing='available'"):
        as_scores(io.StringIO("RMSE\n" + TEXT.replace("0.64", "-")))
