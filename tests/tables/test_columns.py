import io

import numpy as np
import pandas as pd
import pytest

from srdmeta.errors import InputError
from srdmeta.tables import read_columns


def columns(text, /, **options):
    return read_columns(io.StringIO(text), **options)


def test_numbers_and_text():
    frame = columns("Batch 4\nMean;id;x;class\n1,5;a;-;007\n2,5;b;3;NA\n2;c;4;007\n", text=[-1])
    assert frame["Mean"].tolist() == [1.5, 2.5, 2]
    np.testing.assert_array_equal(frame["x"], [np.nan, 3, 4])
    assert frame[["id", "class"]].to_numpy().T.tolist() == [["a", "b", "c"], ["007", "NA", "007"]]
    assert "Batch 4" in frame.attrs["notes"][0]
    assert columns("x,y\n1,2\n3,4o\n5,6")["y"].tolist() == ["2", "4o", "6"]


@pytest.mark.parametrize("text", [",x,y\n0,1.5,a\n1,2.5,b\n", '"x" "y"\n"1" 1.5 "a"\n"2" 2.5 "b"\n'])
def test_saved_index(text):
    frame = columns(text)
    assert frame.to_dict("list") == {"x": [1.5, 2.5], "y": ["a", "b"]}
    assert "index" in frame.attrs["notes"][0]


def test_no_header_loses_no_row():
    frame = columns("5.1,3.5,1.4,setosa\n4.9,3.0,1.4,setosa\n7.0,3.2,4.7,versicolor\n")
    assert frame.shape == (3, 4)


def test_messages():
    for text, wanted, message in (
        ("a,b\n1,2", "c", "nothing named 'c'"),
        ("a,b\n1,2", 5, "position 5"),
        ("a,a\n1,2", 0, "repeats"),
    ):
        with pytest.raises(InputError, match=message):
            columns(text, text=[wanted])


def test_public_data_sets(shared):
    paths = sorted(shared.glob("data/datasets/*.csv*"))
    assert len(paths) >= 27
    for path in paths:
        frame, naive = read_columns(path, text=["class"]), pd.read_csv(path, dtype={"class": str})
        assert list(frame.columns) == list(naive.columns)
        np.testing.assert_allclose(frame.iloc[:, :-1], naive.iloc[:, :-1], rtol=1e-12)
        assert frame["class"].tolist() == naive["class"].tolist()


def test_names_of_rows_and_other_encodings():
    frame = read_columns(io.BytesIO(",x,y\nсыр_1,1.5,a\nсыр_2,2.5,b\n".encode("cp1251")), encoding="cp1251")
    assert (list(frame.index), list(frame.columns)) == (["сыр_1", "сыр_2"], ["x", "y"])
