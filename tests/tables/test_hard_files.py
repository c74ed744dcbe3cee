"""Files that mislead a reader, each with its right result, and public files as their authors saved them."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from srdmeta import compare, read_scores, read_table
from srdmeta.errors import InputError

from .forms import asked

HARD = Path(__file__).parent / "hard"


@pytest.mark.parametrize(
    ("name", "options", "question", "higher"),
    [
        ("leaderboard_blank_corner.md", {}, None, True),
        ("dataset_named_like_method.tex", {}, "T_run", True),
        (
            "facts_unlisted_names.csv",
            {},
            "sig_len, burst_len, num_burst, avg_burst_len, burst_ratio and has_spike",
            True,
        ),
        ("cost_column.tex", {}, "Cost", True),
        ("metrics_side_by_side.csv", {"metric": "acc"}, "numInst and acc_Quill - acc_Rondo", True),
        ("direction_in_prose.md", {}, None, False),
        ("best_count_footer.md", {}, "Best", False),
        ("run_log_bookkeeping.csv", {}, "Which are the scores", True),
        ("long_integer_methods.csv", {}, None, True),
        ("html_table_in_markdown.md", {}, None, True),
        ("nested_scores.json", {}, None, True),
        ("weka_plain.txt", {}, None, True),
        ("shaded_subscript.tex", {}, None, True),
        ("side_summary_block.xlsx", {"metric": "Cost"}, "lower seems", False),
        ("identical_duplicate_row.csv", {}, None, True),
    ],
)
def test_the_table_that_a_file_holds(name, options, question, higher):
    questions, scores = asked(HARD / name, **options)
    assert question in " ".join(questions) if question else not questions
    expected, found = pd.read_csv((HARD / name).with_suffix(".expected.csv"), index_col=0), scores.to_frame()
    assert found.shape == expected.shape
    np.testing.assert_allclose(found.loc[expected.index, expected.columns], expected)
    assert (scores.higher_is_better == higher).all()


@pytest.mark.parametrize(
    ("name", "question", "methods", "rows"),
    [
        ("citation_column_blocks_transpose.csv", "numbers of Ref", 4, 4),
        ("one_column_in_percent.csv", "numbers of Bad", 2, 12),
        ("percent_format.xlsx", "numbers of SVM", 2, 6),
        ("numeric_row_labels_ranked_as_method.csv", "shots rises", 3, 5),
        ("direction_eval_loss.csv", "lower seems", 3, 12),
        ("weighted_avg_row_kept.csv", "Weighted avg", 4, 8),
        ("laboratories.csv", "Is it the reference", 5, 14),
        ("long_in_and_out_of_sample_averaged.csv", "in-sample and out-of-sample", 2, 12),
        ("long_failed_runs_ignored.csv", "12 results are missing", 2, 12),
        ("cv_results.csv", "splits of one data set", 4, 100),
        ("merits.csv", "RMSEC, RMSECV, RMSEP, MAEtr, MAEcv, MAEext and PRESS", 10, 14),
        ("long_comma_space.csv", None, 3, 5),
        ("wide_comma_space_names_keep_comma.csv", None, 3, 3),
        ("given_reference.csv", None, 4, 8),
        ("table_of_ranks_refused.csv", None, 3, 6),
    ],
)
def test_one_question_at_most(name, question, methods, rows):
    questions, scores = asked(HARD / name)
    assert [question in text for text in questions] == ([True] if question else [])
    assert scores.to_frame().shape == (rows, methods)
    assert not any("," in method for method in scores.methods)


def test_what_the_answers_give():
    assert asked(HARD / "merits.csv")[1].rows == "merits"
    assert not asked(HARD / "table_of_ranks_refused.csv")[1].higher_is_better.any()
    assert asked(HARD / "long_in_and_out_of_sample_averaged.csv")[1].values[0].tolist() == [0.664, 0.715]
    assert compare(read_scores(HARD / "long_failed_runs_ignored.csv"), missing="worst").best == "Steady"
    assert asked(read_table(HARD / "laboratories.csv"))[1].reference.name == "Average"
    assert list(read_scores(HARD / "laboratories.csv", reference="median").methods) == [
        "L1",
        "L2",
        "L3",
        "L4",
        "L5",
    ]
    assert "hidden" in " ".join(read_scores(HARD / "hidden_cells.xlsx").notes)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (HARD / "uncalculated_formulas.xlsx", "never calculated"),
        (HARD / "huge_repeat.ods", "90,000 lines of 1,000 columns"),
        (io.BytesIO(b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le")), "password"),
    ],
    ids=range(3),
)
def test_workbooks_that_cannot_be_read(source, message):
    with pytest.raises(InputError, match=message):
        read_scores(source)


@pytest.mark.parametrize(
    ("name", "shape", "leader"),
    [
        ("tsb_ad.csv", (180, 23), "CNN"),
        ("open_clip.csv", (38, 121), "ViT-H-14-378-quickgelu dfn5b"),
        ("automlbenchmark.csv", (35, 8), None),
        ("dreamer.json", (62, 14), None),
        ("tser", (63, 5), None),
    ],
)
def test_public_files(shared, name, shape, leader):
    _, scores = asked(shared / "data/result_files" / name)
    assert scores.to_frame().shape == shape
    assert leader in (None, scores.to_frame().mean().idxmax())
    assert scores.higher_is_better.all() == (name != "tser")


def test_plain_public_tables_get_no_question(shared):
    for name in (
        "printed/demsar2006.csv",
        "data/benchmarks/ucr_accuracy.csv",
        "data/benchmarks/benavoli2017_folds.csv",
    ):
        questions, scores = asked(shared / name)
        assert (questions, scores.rows) == ([], "datasets")
    assert len(read_scores(read_table(shared / "printed/sziklai2026/mep.csv"), reference="Rego").methods) == 8
    assert read_scores(shared / "printed/gromski2014.csv").rows == "merits"
    assert read_scores(shared / "printed/sziklai2026/bundesliga.csv", reference="pts").values.shape == (18, 7)
