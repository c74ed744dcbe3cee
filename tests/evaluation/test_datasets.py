import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from srdmeta.errors import InputError
from srdmeta.evaluation.columns import Roles
from srdmeta.evaluation.datasets import BUNDLED, load_datasets

X = np.random.default_rng(0).normal(size=(12, 2)).round(3)
Y = ["a", "b"] * 6


def frame(**more):
    return pd.DataFrame({**more, "x1": X[:, 0], "x2": X[:, 1], "class": Y})


def load(source, **roles):
    (data,) = load_datasets(source, Roles(**roles), [])
    return data


def test_every_form_gives_the_same_data(tmp_path):
    frame().to_csv(tmp_path / "plain.csv", index=False)
    frame().to_csv(tmp_path / "indexed.csv")
    frame().to_excel(tmp_path / "book.xlsx", index=False)
    forms = [(X, Y), [X.tolist(), Y], (pd.DataFrame(X), pd.Series(Y, dtype="category")), frame()]
    for form in [*forms, {"data": X, "target": Y}, *(path for path in tmp_path.glob("*.*"))]:
        for source in (form, [form], {"name": form}):
            data = load(source)
            assert np.array_equal(data.X, X) and data.y.tolist() == Y


def test_names(tmp_path):
    paths = [tmp_path / "a" / "d.csv", tmp_path / "b" / "d.csv", tmp_path / "v1.2.csv.gz"]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        frame().to_csv(path, index=False)
    names = [data.name for data in load_datasets([*paths, (X, Y)], Roles(), [])]
    assert names == [str(paths[0]), str(paths[1]), "v1.2", "data 4"]
    assert len(load_datasets([(X, Y), (X, Y)], Roles(), [])) == 2
    assert tuple(data.name for data in load_datasets(None, Roles(), [])) == BUNDLED
    assert load(load_iris(as_frame=True)).labels == ["setosa", "versicolor", "virginica"]


def test_labels_in_files_stay_as_typed(tmp_path):
    frame(batch=["1.1", "1.10", "01"] * 4).assign(**{"class": ["01", "1"] * 6}).to_csv(
        tmp_path / "d.csv", index=False
    )
    data = load(tmp_path / "d.csv", group="batch")
    assert data.labels == ["01", "1"] and data.units.max() == 2 and data.columns == ["x1", "x2"]


@pytest.mark.parametrize(
    "column",
    [{"Sample ID": np.arange(12)[::-1]}, {"patientId": np.arange(12)}, {"file": list("abcdefghijkl")}],
)
def test_sample_names_are_left_out_with_a_note(column):
    notes = []
    (data,) = load_datasets(frame(**column), Roles(), notes)
    assert data.columns == ["x1", "x2"] and next(iter(column)) in notes[0]


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ({"sample": np.arange(12) // 2}, "sample or group number"),
        ({"Batch no.": np.arange(12) % 3}, "sample or group number"),
        ({"Probe": np.arange(100, 112)}, "runs like a sample number"),
        ({"site": ["north", "south"] * 6}, "holds text, such as 'north'"),
        ({"mass": [f"{i}.5 mg" for i in range(12)]}, "holds text"),
        ({"zinc": [*map(str, X[:11, 0]), "n.d."]}, "'n.d.' among its numbers, in data row 12"),
        ({"zinc": [np.nan, *X[1:, 0]]}, "'zinc' of data has no finite number in data row 1"),
    ],
)
def test_a_doubtful_column_needs_the_users_word(column, message):
    with pytest.raises(InputError, match=message):
        load(frame(**column))
    assert load(frame(**column), ignore=list(column)).columns == ["x1", "x2"]


def test_measurements_are_features():
    columns = {"acid": X[:, 0], "LIPID": X[:, 1], "NO": X[:, 0], "ID": X[:, 1], "run": np.arange(12) % 5}
    assert load(frame(**columns), keep=["ID", "run"]).columns == [*columns, "x1", "x2"]


@pytest.mark.parametrize(
    ("source", "roles", "message"),
    [
        (frame(), {"target": "kind"}, "no column 'kind'. Its columns are 'class'"),
        (frame(), {"group": "smaple"}, "No data set has a column 'smaple'"),
        ((X, Y), {"group": "sample"}, "No data set has a column"),
        (frame().drop(columns="class"), {}, "column to predict"),
        ((X, X[:, 0]), {"task": "classification"}, "does not hold classes"),
        ((X, ["a"] * 12), {}, "give target_class='a'"),
        ((X, ["Red.", *["red"] * 5, *["white"] * 6]), {}, "classes 'Red.' and 'red'"),
        ((X, Y[:-1]), {}, "12 rows but 11 target values"),
        ((X, [None, *Y[1:]]), {}, "no target in data row 1"),
        ([(X, Y), (X, X[:, 0])], {}, "Run them apart"),
        (frame()[["class"]], {}, "0 features"),
        (X, {}, "must be a path"),
        (["iris", "iris"], {}, "twice"),
    ],
)
def test_refusals(source, roles, message):
    with pytest.raises(InputError, match=message):
        load(source, **roles)
