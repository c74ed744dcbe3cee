import numpy as np
import pandas as pd
import pytest

from srdmeta.errors import InputError
from srdmeta.scores import Scores
from srdmeta.tables import as_scores, read_scores, read_table

from .forms import CLEAN, FILES, asked, with_row

GAPS = CLEAN.mask(np.eye(12, 5, -3, bool) & (np.arange(5) == 0))  # flax/LDA


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        CLEAN.reset_index(),
        CLEAN.reset_index().set_axis(range(5, 17)),
        CLEAN.rename_axis(columns="method"),
        CLEAN.T.rename_axis("method"),
        CLEAN.convert_dtypes(),
        CLEAN.astype(str),
        CLEAN.astype(object),
        CLEAN.astype("float32"),
        CLEAN.astype({"QDA": "Float32", "kNN": "category"}),
        CLEAN.set_axis(pd.CategoricalIndex(CLEAN.index)),
        CLEAN.stack().rename_axis(["dataset", "model"]),
        pd.concat({"accuracy": CLEAN}, axis=1),
        with_row("mean", CLEAN.mean()),
        CLEAN.assign(avg=CLEAN.mean(axis=1)),
        pd.read_csv(FILES / "plus_minus.csv"),
        pd.read_csv(FILES / "semicolon_padded.csv", sep=";"),
    ],
    ids=range(17),
)
def test_what_python_users_pass(table):
    before = table.copy()
    checked = as_scores(table)
    assert (list(checked.row_labels), list(checked.methods)) == (list(CLEAN.index), list(CLEAN.columns))
    assert checked.values.flags.f_contiguous
    assert checked.values.tolist() == CLEAN.to_numpy().tolist()
    assert as_scores(checked) is checked
    assert table.equals(before)


def test_arrays_and_multiindex():
    for array in (CLEAN.to_numpy(), CLEAN.to_numpy().tolist(), np.asfortranarray(CLEAN)):
        assert as_scores(array).values.tolist() == CLEAN.to_numpy().tolist()
    masked = np.ma.masked_less(CLEAN.to_numpy(), 0.56)
    with pytest.raises(InputError, match="missing: 9/3"):
        as_scores(masked)
    table = pd.concat({"accuracy": CLEAN, "gap": 1 - CLEAN})
    checked = as_scores(table, higher_is_better={"gap": True, ("gap", "flax"): False})
    assert list(
        zip(
            checked.metric[~checked.higher_is_better],
            checked.row_labels[~checked.higher_is_better],
            strict=True,
        )
    ) == [("gap", "flax")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("absent.csv", "no file absent.csv"),
        (np.ones(5), "2-D array"),
        (np.ones((3, 3, 3)), "2-D array"),
        (None, "2-D array"),
        (pd.DataFrame(), "empty"),
        (CLEAN[:0].astype(str), "empty"),
        (GAPS.convert_dtypes(), "missing: flax/LDA"),
        (GAPS.astype(object).fillna("oops"), r"flax/LDA \('oops'\)"),
        (CLEAN.set_axis(list("aabcd"), axis=1), "method a"),
        (np.zeros((3, 2001)), "limit is 2,000"),
        (np.broadcast_to(0.5, (100_000, 201)), "limit is 20,000,000"),
        (pd.read_csv(FILES / "metadata_columns.csv", index_col=0), "#samples"),
    ],
    ids=range(12),
)
def test_messages(table, message):
    with pytest.raises(InputError, match=message):
        as_scores(table)


def test_a_file_and_its_frame_agree():
    for path in FILES.glob("*.csv"):
        if "semicolon" not in path.name and "error" not in path.name:
            (questions, scores), (same, of_frame) = asked(path), asked(pd.read_csv(path))
            assert len(questions) == len(same), path.name
            assert list(scores.methods) == list(of_frame.methods)
            np.testing.assert_allclose(scores.values, of_frame.values, rtol=1e-12)
    footed = with_row("Keskiarvo", CLEAN.mean().round(3))
    assert as_scores(footed).values.shape == (12, 5)


@pytest.mark.parametrize("level", ["seed", "restart", "Wiederholung", None])
def test_runs_whatever_their_name(level):
    runs = pd.concat({run: CLEAN + run / 100 for run in range(3)}, names=[level]).swaplevel()
    scores = as_scores(runs)
    assert (scores.row_labels.nunique(), scores.run.nunique(), scores.rows) == (12, 3, "datasets")


def test_options_that_cannot_apply_are_refused():
    for source in (CLEAN, FILES / "clean.csv"):
        with pytest.raises(InputError, match="sheet"):
            as_scores(source, sheet=2)


def test_a_reference_goes_with_its_rows():
    table = pd.concat({"a": CLEAN, "b": CLEAN / 2})
    assert as_scores(table, reference=table.LDA).reference.tolist() == table.LDA.tolist()
    assert "Ref" in read_table(CLEAN.assign(Ref=GAPS.LDA), missing="drop-methods")


def test_directions_as_given():
    flags = CLEAN.index != "hops"
    footed = with_row("Mean", CLEAN.mean())
    for given in (flags, list(flags), {"hops": False}, pd.Series(flags, CLEAN.index)[::-1]):
        assert as_scores(CLEAN, higher_is_better=given).higher_is_better.tolist() == flags.tolist()
    assert as_scores(footed, higher_is_better=[*flags, True]).higher_is_better.tolist() == flags.tolist()
    assert as_scores(footed, reference=list(range(13))).reference.tolist() == list(range(12))
    assert as_scores(
        read_table(GAPS, missing="drop-rows"), higher_is_better={"flax": False}
    ).higher_is_better.all()
    for given, message in (({"hop": False}, "'hops'"), ([True] * 3, "3 values"), ("no", "must be")):
        with pytest.raises(InputError, match=message):
            as_scores(CLEAN, higher_is_better=given)


@pytest.mark.parametrize("missing", ["worst", "available"])
def test_the_choice_for_gaps_stays_with_those_gaps(missing):
    frame = read_table(GAPS, missing=missing)
    assert frame.isna().sum().sum() == 1
    for derived in (
        frame,
        frame.rename(columns=str.lower) * 100,
        1 - frame,
        pd.concat([frame[:6], frame[6:]]),
    ):
        derived.attrs = {}
        assert as_scores(derived).missing == missing
    for other in (frame.mask(frame < 0.56), frame.fillna(0.5).mask(frame > 0.98)):
        with pytest.raises(InputError, match="missing: "):
            as_scores(other)
    assert read_scores(GAPS).missing is None


def test_scores_are_taken_as_they_are():
    table = with_row("Mean", CLEAN.mean()).assign(N=150.0).rename_axis("error")
    scores = Scores(table)
    assert as_scores(scores) is scores
    revised = as_scores(scores, exclude=["N", "Mean"], lower_in="h*", missing="worst")
    assert (revised.values.shape, revised.missing) == ((12, 5), "worst")
    assert list(revised.row_labels[~revised.higher_is_better]) == ["honey", "hops"]
    with pytest.raises(InputError, match="already read"):
        as_scores(scores, methods_in="rows")
    with pytest.raises(TypeError, match="exlcude"):
        as_scores(table, exlcude="N")


@pytest.mark.parametrize("rows", [20, 3000])
def test_float32_copies_tie(rows):
    values = np.r_[0.91, 1 / 3, 91.3, 1234.56, -2 / 7, np.random.default_rng(0).integers(1, 999, rows) / 997]
    for copy in (values.astype("float32"), values.astype("float32").astype(float)):
        checked = as_scores(pd.DataFrame({"a": values, "b": copy}))
        assert checked.values.T.tolist() == [values.tolist()] * 2


@pytest.mark.parametrize("form", ["{!s}", "{:.9g}", "{:.15g}", "{:.17g}"])
def test_printed_float32_copies_tie(form):
    values = [0.91, 1 / 3, 91.3, 2 / 7, 5 / 11]
    table = pd.DataFrame({"a": values, "b": [form.format(np.float32(value)) for value in values]})
    assert read_table(table).b.tolist() == values


def test_close_numbers_stay_apart():
    pairs = [(1e9 + 1, 1e9 + 2), (1e9, 1e9 + 1), (7e-17, 8e-17), (1, 0.99999999), (0.5, 0.50000001)]
    pairs += [(0.91, 0.91000001), (1000000.125, 1000000.13), (0.12345678, 0.123456781), (1e300, 1e301)]
    assert as_scores(np.array(pairs), reference="mean").values.tolist() == [list(pair) for pair in pairs]
    assert read_table(np.array(pairs)).to_numpy().tolist() == [list(pair) for pair in pairs]


def test_a_table_that_is_all_float32_gets_its_short_numbers_back():
    typed = np.random.default_rng(0).integers(-99_999, 99_999, (3000, 4)) / 1000
    typed[0] = 0, 2**24, 1.5e-12, 0.91
    checked = as_scores(typed.astype("float32"))
    assert checked.values.tolist() == typed.tolist() and "float32" in checked.notes[0]
    assert as_scores(pd.DataFrame(np.arange(12, dtype="float32").reshape(4, 3) / 4)).notes == ()
