"""On noise, a classifier must score about 0.5, or else the data must get a question."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold

from srdmeta.errors import InputError
from srdmeta.evaluation import evaluate
from srdmeta.evaluation.columns import Roles
from srdmeta.evaluation.datasets import load_datasets

FILES = Path(__file__).parent / "leaky"
SAMPLE = np.arange(120) // 3
CLASSES = np.where(SAMPLE < 20, "a", "b")
SHUFFLED = np.random.default_rng(1).permutation(120)


def noise(within=None, features=5, seed=0, **columns):
    """40 samples of 3 rows, which differ by `within`; by default as much as any others."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(120, features))
    X = X if within is None else rng.normal(size=(40, features))[SAMPLE] + within * X
    return pd.DataFrame(X).add_prefix("x").assign(**{"class": CLASSES} | columns)


def load(source, **roles):
    (data,) = load_datasets(source, Roles(**roles), [])
    return data


def best_accuracy(source, **options):
    result = evaluate(source, ["1-NN", "CART"], n_jobs=1, cache=False, **{"repeats": 2} | options)
    return result.table("accuracy").max(axis=None)


def keeps_samples(data, samples=SAMPLE):
    return pd.Series(data.units).groupby(samples).nunique().max() == 1 and data.units.max() > 30


@pytest.mark.parametrize(
    ("name", "given", "question", "answer"),
    [
        ("descending_serial", {}, "'serial' runs like", {"ignore": "serial"}),
        ("target_column_as_feature", {"target": "species"}, "'target' has one value", {"ignore": "target"}),
        ("target_column_as_feature", {}, "'species' holds text", {"ignore": "species"}),
        ("replicates_rep1_rep2", {}, "'oil0_rep1', 'oil0_rep2'", {"replicates": "found"}),
        ("replicates_rep1_rep2", {"group": "name"}, "share a stem", {"replicates": "found"}),
        ("replicates_rep1_rep2", {"ignore": "name"}, "far closer", {"replicates": 3}),
        ("group_spelled_in_two_cases", {"group": "name"}, "'OIL0' and 'oil0'", {"replicates": "found"}),
    ],
)
def test_a_leaky_file_gets_a_question_whose_answer_ends_the_leak(name, given, question, answer):
    with pytest.raises(InputError, match=question):
        best_accuracy(FILES / f"{name}.csv", **given)
    assert best_accuracy(FILES / f"{name}.csv", **given | answer) < 0.7


@pytest.mark.parametrize("splits", ["kfold", "loo", "bootstrap", KFold(shuffle=True)])
def test_copies_stay_on_one_side(splits):
    options = {"splits": splits, "repeats": 5 if splits in ("kfold", "bootstrap") else None}
    assert best_accuracy(FILES / "duplicate_rows.csv", **options) < 0.7
    assert best_accuracy(FILES / "duplicate_rows.csv", replicates="none", **options) > 0.85


def test_rows_that_cannot_help_being_equal_are_no_copies():
    X = np.random.default_rng(0).integers(2, size=(200, 3))
    y = np.where(np.arange(200) % 10, X.sum(axis=1) % 2, 0)
    assert load((X, y)).units.max() == 199 and best_accuracy((X, y)) > 0.8


@pytest.mark.parametrize(
    "values",
    [
        SAMPLE,
        np.random.default_rng(0).permutation(9000)[SAMPLE],
        np.random.default_rng(0).normal(70, 9, 40)[SAMPLE],  # the subject's weight
        SAMPLE + 1000 * (CLASSES == "b"),
        np.arange(120) * 3,
        45000 + np.arange(120) / 97,
        np.where(CLASSES == "a", 0.5, -1.5),
    ],
    ids=["subject", "code", "weight", "prefixed", "serial", "time", "class"],
)
@pytest.mark.parametrize("shuffle", [False, True])
def test_a_giveaway_is_found_whatever_it_is_called(values, shuffle):
    frame = noise(Probe=values).iloc[SHUFFLED if shuffle else slice(None)]
    if shuffle and values[0] == 45000:
        assert load(frame).X.shape[1] == 6  # nothing tells it from a very good measurement
        return
    with pytest.raises(InputError, match="the column 'Probe'"):
        load(frame)
    with pytest.raises(InputError, match="the column 5"):
        load((frame.drop(columns="class").to_numpy(), frame["class"].to_numpy()))
    assert load(frame, keep=["Probe"]).X.shape[1] == 6


def test_all_doubtful_columns_are_in_one_question():
    frame = noise(site=["n", "s"] * 60, is_a=1 * (CLASSES == "a"), Probe=np.arange(120))
    with pytest.raises(InputError, match=r"'site'.*'is_a'.*'Probe'"):
        load(frame)


def test_what_is_constant_within_a_given_group_is_no_giveaway():
    frame = noise(who=SAMPLE, weight=np.random.default_rng(0).normal(70, 9, 40)[SAMPLE])
    assert keeps_samples(load(frame, group="who"))


@pytest.mark.parametrize("other", [lambda y: (10 * y).round(2), np.exp, lambda y: y > 0])
def test_an_amount_on_another_scale_is_found(other):
    y = np.random.default_rng(5).normal(size=120)
    with pytest.raises(InputError, match="'z' is the target on another scale"):
        load(noise(y=y, z=other(y)), target="y", ignore=["class"])


@pytest.mark.parametrize(
    "form", ["oil{0}_{1}", "S{0:03}{2}", "rep{1} of {0}.spc", "m{0}-{1}-scan{3}", "{0}-{1}"]
)
@pytest.mark.parametrize("index", [False, True])
def test_names_alone_reveal_replicates(form, index):
    frame = noise(sample=[form.format(i // 3, i % 3, "abc"[i % 3], i) for i in range(120)]).iloc[SHUFFLED]
    frame = frame.set_index("sample") if index else frame
    with pytest.raises(InputError, match="share a stem"):
        load(frame)
    assert keeps_samples(load(frame, replicates="found"), SAMPLE[SHUFFLED])


@pytest.mark.parametrize("form", ["S{0:03}", "{1}_{2}", "{1}{2}.spc", "run 2024 {0}"])
def test_other_names_do_not(form):
    assert load(noise(name=[form.format(i, CLASSES[i], i % 60) for i in range(120)])).units.max() == 119


@pytest.mark.parametrize(("features", "within"), [(2, 0.01), (5, 0.1), (20, 0.3), (300, 0.6)])
@pytest.mark.parametrize("amounts", [False, True])
def test_values_alone_reveal_replicates(features, within, amounts):
    frame = noise(within, features).rename(columns={"class": "target"})
    if amounts:
        frame["target"] = np.random.default_rng(2).normal(size=40)[SAMPLE]
    with pytest.raises(InputError, match="far closer"):
        load(frame.iloc[SHUFFLED])
    assert keeps_samples(load(frame.iloc[SHUFFLED], replicates="found"), SAMPLE[SHUFFLED])


def test_a_few_near_copies_are_found():
    frame = noise()
    again = frame.iloc[::12].assign(x0=frame["x0"] + 1e-3)
    with pytest.raises(InputError, match="far closer"):
        load(pd.concat([frame, again], ignore_index=True))


def test_loose_replicates_in_a_row_stay_together_unasked():
    assert keeps_samples(load(noise(0.5)))


def test_independent_rows_get_no_question():
    for seed in range(40):
        assert load(noise(features=seed % 8 + 1, seed=seed)).units.max() == 119


def test_signs_are_no_matter_of_spelling():
    assert len(load(noise(**{"class": ["-20 C", "20 C", "ER+", "ER-"] * 30})).labels) == 4


def test_series_go_by_their_labels():
    frame = noise(0.01).iloc[SHUFFLED]
    data = load((frame.drop(columns="class"), pd.Series(CLASSES), pd.Series(SAMPLE)))
    assert keeps_samples(data, SAMPLE[SHUFFLED]) and data.y.tolist() == frame["class"].tolist()
    with pytest.raises(InputError, match="labels of groups"):
        load((frame.drop(columns="class"), frame["class"], pd.Series(SAMPLE).add_prefix("s")))


def test_the_public_sets_load_whole_and_get_no_question(shared):
    paths = sorted((shared / "data" / "datasets").glob("*.csv*"))
    assert len(paths) == 27
    for path in paths:
        data = load(path)
        assert data.task == "classification"
        assert np.allclose(data.X, pd.read_csv(path).iloc[:, :-1], rtol=1e-14, atol=0)
        if path.name.startswith("nir_mayonnaise"):
            assert np.array_equal(data.units, np.arange(162) // 3)
