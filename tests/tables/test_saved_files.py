"""One table, saved in the ways that people save it."""

import pandas as pd
import pytest

from srdmeta.errors import InputError
from srdmeta.tables import as_scores, read_table

from .forms import CLEAN, FILES, assert_same, notes


@pytest.mark.parametrize(
    ("name", "options", "scale", "note"),
    [
        ("clean.csv", {}, 1, ""),
        ("plus_minus.csv", {}, 1, "spread"),
        ("brackets_footers.csv", {}, 100, "Mean_Rank and Wins"),
        ("percent_bold.md", {}, 1, "percent"),
        ("booktabs.tex", {}, 1, "row Average"),
        ("semicolon_padded.csv", {}, 1, ""),
        ("float_noise.csv", {}, 1, ""),
        ("float32_title.xlsx", {}, 1, "Screening, second round"),
        ("long.csv", {}, 1, "method from model"),
        ("long_repeats.csv", {"score_column": "score"}, 1, "mean of 3 runs"),
        ("methods_in_rows.csv", {}, 1, "rows as the methods"),
        ("metadata_columns.csv", {"exclude": ["#samples", "#features"]}, 1, "#samples, #features"),
    ],
)
def test_same_as_clean(name, options, scale, note):
    frame = read_table(FILES / name, **options)
    assert frame.shape == CLEAN.shape
    assert_same(frame.loc[CLEAN.index, CLEAN.columns], CLEAN * scale)
    assert note in notes(frame) if note else not notes(frame)
    assert as_scores(frame).notes == tuple(frame.attrs["notes"])


def test_first_column_is_a_method():
    assert_same(read_table(FILES / "no_row_labels.csv"), rows=False)


def test_reference_and_copies_stay():
    assert_same(read_table(FILES / "reference_last.xlsx"), CLEAN.assign(Reference=CLEAN.max(axis=1)))
    assert_same(read_table(FILES / "identical_methods.csv"), CLEAN.assign(LDA_shrunk=CLEAN.LDA))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("long_repeats.csv", "(?s)score and seconds.*score_column="),
        ("metadata_columns.csv", "(?s)#samples and #features.*exclude="),
        ("missing_marks.csv", "(?s)flax/QDA and olive/SIMCA.*available.*worst.*drop-rows.*drop-methods"),
    ],
)
def test_ambiguous(name, message):
    with pytest.raises(InputError, match=message):
        read_table(FILES / name)


def test_public_tables_come_through_untouched(shared):
    paths = [*shared.glob("data/tables/*.csv"), *shared.glob("printed/*.csv")]
    assert len(paths) >= 6
    for path in paths:
        frame = read_table(path, missing="worst")
        assert_same(frame, pd.read_csv(path, index_col=0))
        assert not notes(frame)
    for path in shared.glob("expected/srd/*/input.csv"):
        assert_same(read_table(path), pd.read_csv(path), rows=False)


def test_public_table_with_gaps(shared):
    path = shared / "data/tables/fernandez_delgado2014.csv"
    with pytest.raises(InputError, match="449 results are missing: abalone/"):
        read_table(path)
    naive = pd.read_csv(path, index_col=0)
    assert_same(read_table(path, missing="drop-rows"), naive.dropna())
    assert_same(read_table(path, missing="drop-methods"), naive.dropna(axis=1))
