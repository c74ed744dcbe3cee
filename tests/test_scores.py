import numpy as np
import pandas as pd
import pytest

from srdmeta import InputError, Scores, compare
from tests.samples import random_table

INDEX = pd.MultiIndex.from_product([["iris", "wine"], ["f1", "time"], [0, 1]], names=["data", "what", "try"])
FRAME = pd.DataFrame({"a": np.arange(8.0), "b": [1, np.nan, *range(6)]}, INDEX)


def test_names_mean_nothing_in_scores_that_a_user_builds():
    table = (
        random_table(8, 3)
        .set_axis(["Average", "#samples", "Reference"], axis=1)
        .rename({"r0": "RMSE", "r1": "Mean"})
    )
    result = compare(Scores(table))
    assert result.table.equals(table)
    assert (result.notes, result.settings["direction"]) == ([], "higher is better")


def test_levels_become_fields():
    scores = Scores(FRAME, metric="what", run="try", higher_is_better={"time": False})
    assert scores.row_labels.tolist() == ["iris"] * 4 + ["wine"] * 4
    assert scores.higher_is_better.tolist() == [True, True, False, False] * 2
    assert scores.to_frame(runs=True).equals(FRAME)
    f1 = scores.by("metric")["f1"].to_frame()
    assert f1.equals(
        pd.DataFrame({"a": [0.5, 4.5], "b": [np.nan, 2.5]}, pd.Index(["iris", "wine"], name="data"))
    )


def test_a_multiindex_of_columns_gives_the_factors():
    columns = pd.MultiIndex.from_product([["raw", "snv"], ["LDA", "kNN"]], names=["preprocess", "model"])
    scores = Scores(random_table(5, 4).set_axis(columns, axis=1)).take(methods=[1, 2])
    assert scores.factors.to_dict("index") == {
        "raw kNN": {"preprocess": "raw", "model": "kNN"},
        "snv LDA": {"preprocess": "snv", "model": "LDA"},
    }


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"rows": "folds"}, "datasets, splits, merits"),
        ({"test_size": 20}, "share"),
        ({"run": "seed"}, "level of the index"),
        ({"metric": ["f1"]}, "1 label for 8 lines"),
        ({"methods": ["a", "a"]}, "repeats the method a"),
        ({"higher_is_better": {"loss": False}, "metric": "what"}, "'loss'.*f1 and time"),
        ({"reference": "c"}, "a and b"),
    ],
)
def test_bad_fields_are_named(options, words):
    with pytest.raises(InputError, match=words):
        Scores(FRAME, **options)
