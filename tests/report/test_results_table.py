import numpy as np
import openpyxl
import pandas as pd
import pytest

import srdmeta
from srdmeta import InputError, Scores, results_table
from tests.report.cases import accuracies, comparison, with_gaps, with_runs


def bold(table):
    return [table.cells.columns[row].tolist() for row in (table.marks == "best").to_numpy()]


@pytest.mark.parametrize(("kind", "best"), [("clear", "max"), ("lower", "min")])
def test_the_best_of_each_row_is_bold(kind, best):
    table = results_table(comparison(kind))
    assert bold(table) == [row.index[row == row.agg(best)].tolist() for _, row in accuracies().iterrows()]
    assert table.cells.astype(float).equals(accuracies())


def test_each_row_has_its_own_direction_and_ties_share_the_bold():
    frame = pd.DataFrame({"A": [0.9, 12.0, 0.7], "B": [0.8, 3500.0, 0.7]}, ["accuracy", "time", "recall"])
    table = results_table(srdmeta.compare(Scores(frame, higher_is_better={"time": False}, rows="merits")))
    assert bold(table) == [["A"], ["A"], ["A", "B"]]
    assert table.cells.to_numpy().tolist() == [["0.9", "0.8"], ["12", "3500"], ["0.7", "0.7"]]


def test_the_footer_has_mean_ranks_and_each_methods_record_against_the_control():
    scores, footer = accuracies(), results_table(comparison("control")).footer
    ranks = scores.rank(axis=1, ascending=False).mean()
    assert footer.loc["Mean rank"].tolist() == [f"{rank:.2f}" for rank in ranks]
    counts = [test(scores["B"], axis=0).sum() for test in (scores.gt, scores.eq, scores.lt)]
    records = {name: "–".join(str(each[name]) for each in counts) for name in "ACD"}
    assert footer.loc["W–T–L"].to_dict() == records | {"B": ""}


def test_the_splits_of_one_data_set_get_their_mean():
    own, footer = accuracies(10)["C"], results_table(comparison("splits")).footer
    assert footer.loc["Mean ± sd", "C"] == f"{own.mean():.4f} ± {own.std():.4f}"


def test_runs_give_the_mean_and_the_sample_standard_deviation():
    runs = with_runs().xs("set 2", level="data")["C"]
    cells = results_table(comparison("runs"), decimals=3).cells
    assert cells.loc["set 2", "C"] == f"{runs.mean():.3f} ± {runs.std(ddof=1):.3f}" and len(cells) == 8


def test_a_cell_that_lacks_a_run_is_marked():
    frame = with_runs()
    frame.loc[(1, "set 2"), "C"] = np.nan
    table = results_table(srdmeta.compare(Scores(frame, run="run", missing="worst")))
    assert table.cells.stack().loc[lambda cells: cells.str.endswith("†")].index.tolist() == [("set 2", "C")]


@pytest.mark.parametrize("kind", ["available", "worst"])
def test_a_missing_result_is_a_dash_even_if_it_was_counted_as_the_worst(kind):
    assert (results_table(comparison(kind)).cells == "–").equals(with_gaps().isna())


def test_rows_that_were_dropped_are_not_shown():
    assert results_table(comparison("dropped")).cells.index.equals(with_gaps().dropna().index)


def test_without_a_best_score_nothing_is_bold_and_the_reference_is_shown():
    table = results_table(comparison("given"))
    assert table.marks is None and table.cells.columns.tolist() == list("ABCD")
    assert table.footer.index.tolist() == ["SRD %"] and table.footer.loc["SRD %", "A"] == ""


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ([0.999912, 0.999957], ["0.999912", "0.999957"]),
        ([81.23456, 79.5], ["81.23", "79.50"]),
        ([-0.00001, 0.5123456], ["−1e−05", "0.5123"]),
        ([-1.5e-9, 2.25e-9], ["−1.5e−09", "2.25e−09"]),
    ],
)
def test_digits_suit_the_scores(row, expected):
    result = srdmeta.compare(Scores(np.array([row] * 3) * [[1], [1.00001], [1.00002]]))
    assert results_table(result).cells.iloc[0].tolist() == expected


def test_markdown_keeps_names_as_text_and_reads_back(tmp_path):
    lines = results_table(comparison("awkward")).to_markdown().splitlines()
    assert r"50%\_a\&b\|c" in lines[0] and r"\</script\>" in lines[0]
    assert len({line.replace(r"\|", "").count("|") for line in lines if line.startswith("|")}) == 1
    (tmp_path / "table.md").write_text(results_table(comparison("clear")).to_markdown(), "utf-8")
    assert srdmeta.read_table(tmp_path / "table.md").to_numpy().tolist() == accuracies().to_numpy().tolist()


def test_the_sheet_has_numbers_bold_and_no_formula(tmp_path):
    result = comparison("awkward")
    sheet = openpyxl.load_workbook(results_table(result).to_excel(tmp_path / "table.xlsx")).active
    head, first, *_ = sheet.rows
    scores = result.table.iloc[0]
    assert [(cell.value, cell.data_type) for cell in head[1:]] == [(name, "s") for name in scores.index]
    assert [(cell.value, cell.number_format) for cell in first[1:]] == [(score, "0.0000") for score in scores]
    assert [cell.font.b for cell in first[1:]] == (scores == scores.max()).tolist()


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(InputError, match="got DataFrame"):
        results_table(accuracies())
    with pytest.raises(InputError, match="decimals must be"):
        results_table(comparison("clear"), decimals=-1)
    with pytest.raises(InputError, match=r"end in \.xlsx"):
        results_table(comparison("clear")).to_excel(tmp_path / "table.csv")
