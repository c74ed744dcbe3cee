"""A table that says that lower is better is never ranked upside down by default."""

import json

import pandas as pd
import pytest

from srdmeta.errors import InputError
from srdmeta.tables import as_scores, read_table

from .forms import CLEAN, FILES, TEXT, asked, read, with_row

LONG = CLEAN.rename_axis(columns="method").stack().reset_index(name="score")


@pytest.mark.parametrize(
    ("text", "place"),
    [
        *[
            (CLEAN.rename_axis(corner).to_csv(), corner)
            for corner in (
                "error",
                "train_error",
                "time",
                "Error rate (%)",
                "RMSECV",
                "log-loss",
                "eval_loss",
                "Top-1 error",
                "SEP",
                "PRESS",
                "bias",
                "LOD",
                "AIC",
                "testError",
                "MedAE",
            )
        ],
        (CLEAN.T.rename_axis("MAE").to_csv(), "MAE"),
        ("Table 2. Test error (%) of five classifiers\n" + TEXT, "Table 2"),
        (LONG.rename(columns={"score": "val_loss"}).to_csv(index=False), "val_loss"),
        (pd.concat({"MSE": CLEAN}, axis=1).to_csv(), "MSE"),
        (CLEAN.add_suffix("_rmse").to_csv(), "LDA_rmse"),
    ],
    ids=range(20),
)
def test_whole_table(text, place):
    frame = read(text, methods_in="rows" if text.startswith("MAE") else None)
    with pytest.raises(InputError, match=r"(?s)higher_is_better=False.*higher_is_better=True") as refusal:
        as_scores(frame)
    assert place in str(refusal.value)
    for given in (False, True, "always"):
        assert (as_scores(frame, higher_is_better=given).higher_is_better == bool(given)).all()
    assert as_scores(frame, reference="median").higher_is_better.all()


def test_name_of_a_sheet(tmp_path):
    CLEAN.to_excel(tmp_path / "t.xlsx", sheet_name="RMSE")
    with pytest.raises(InputError, match="headed 'RMSE'"):
        as_scores(read_table(tmp_path / "t.xlsx"))


@pytest.mark.parametrize(
    "row", ["Time (s)", "runtime", "iris: train_error", "Mean absolute error", "iris MSE"]
)
def test_single_rows(row):
    table = with_row(row, [0.3, 0.1, 0.2, 0.5, 0.4])
    for unsaid in (None, {"flax": False}):
        with pytest.raises(InputError, match=r"(?s)in row .*lower_in="):
            as_scores(table, higher_is_better=unsaid)
    assert as_scores(table, higher_is_better={row: False}).higher_is_better.sum() == 12
    assert as_scores(table, higher_is_better={row: True}).higher_is_better.all()


def test_measures_crossed_with_data_sets():
    table = pd.concat({"accuracy": CLEAN, "test error": 1 - CLEAN})
    joined = table.set_axis([f"{row}: {metric}" for metric, row in table.index])
    for given in (joined, read_table(table), read_table(table.swaplevel())):
        questions, scores = asked(given)
        assert questions == ["Lower seems to be better in metric test error."]
        assert list(scores.row_labels) == [*CLEAN.index] * 2
        assert scores.higher_is_better.tolist() == [True] * 12 + [False] * 12
        assert as_scores(given, metric="accuracy").values.tolist() == CLEAN.to_numpy().tolist()
    assert as_scores(joined, lower_in="*error").higher_is_better.sum() == 12


def bold(table, best):
    cells = table.astype(str).mask(table.eq(best(table, axis=1), axis=0), "**" + table.astype(str) + "**")
    rows = [["dataset", *table], ["---"] * 6, *cells.reset_index().to_numpy()]
    return "\n".join("|".join(row) for row in rows)


@pytest.mark.parametrize(
    ("text", "questions", "higher"),
    [
        (CLEAN.rename_axis("FID ↓").to_csv(), 0, False),
        ("Scores (lower is better)\n" + TEXT, 0, False),
        (LONG.assign(metric="RMSE").to_csv(index=False), 0, False),
        (LONG.assign(metric="RMSE", score=-LONG.score).to_csv(index=False), 1, False),
        (bold(CLEAN, pd.DataFrame.max), 0, True),
        (bold(CLEAN, pd.DataFrame.min), 1, False),
        ("# Test error\n\n" + bold(CLEAN, pd.DataFrame.min), 0, False),
        ("# Test error\n\n" + bold(CLEAN, pd.DataFrame.max), 1, False),
        ("We minimise a loss.\n\n" + bold(CLEAN, pd.DataFrame.max), 0, True),
        (with_row("Avg. rank", CLEAN.rank(axis=1).mean().round(2)).to_csv(), 1, False),
        (CLEAN.to_latex(caption="Perplexity of five models"), 1, False),
        (TEXT + "\nNote: values are RMSE.", 1, False),
    ],
    ids=range(12),
)
def test_proof_acts_and_a_hint_asks(text, questions, higher):
    found, scores = asked(text)
    assert len(found) == questions
    assert (scores.higher_is_better == higher).all()


def test_name_of_the_file(tmp_path):
    CLEAN.to_csv(path := tmp_path / "test_rmse.csv")
    assert "test_rmse.csv" in asked(path)[0][0]


def test_attrs_raise_the_question_and_never_answer_it():
    errors = read("Error (lower is better)\n" + TEXT)
    assert len(asked(1 - errors)[0]) == 1
    assert as_scores(1 - errors, higher_is_better=True).higher_is_better.all()


def test_an_unknown_merit_is_judged_by_the_known():
    merits = CLEAN[:4].set_axis(["accuracy", "F1", "AUC", "MCC"])
    assert asked(with_row("Zeta", merits.mean() ** 2, merits))[0] == []
    assert asked(with_row("Zeta", 1 - merits.mean(), merits))[0] == ["Lower seems to be better in row Zeta."]


def test_words_that_say_nothing():
    rows = ["weight loss", "weight gain", "hair loss", "time series", "time use", "non_error_rate"]
    rows += [
        "iris: non_error_rate",
        "neg_mean_squared_error",
        "sensitivity loss",
        "terror",
        "maes",
        "Timeline",
    ]
    tables = [CLEAN.set_axis(rows), CLEAN.rename(columns={"LDA": "MSE"}), read_table(FILES / "clean.csv")]
    for moments in (range(12), [f"{at} min" for at in range(12)], pd.date_range("2024-01-01", periods=12)):
        timed = CLEAN.set_axis(moments).rename_axis("time")
        tables += [timed, read(timed.to_csv(), row_column="time")]
    for table in tables:
        assert as_scores(table).higher_is_better.all()


def test_insisting_beside_single_rows(cli, tmp_path):
    with_row("time", [5, 4, 3, 2, 1], with_row("loss", [0.1, 0.2, 0.3, 0.5, 0.4])).to_csv(tmp_path / "t.csv")
    assert "row loss" in cli("rank", tmp_path / "t.csv", "--lower-in", "time").err
    ranked = cli("rank", tmp_path / "t.csv", "--lower-in", "time", "--higher-is-better", "--json")
    assert json.loads(ranked.out)["settings"]["lower_in"] == ["time"]
