"""Runs, metrics, splits, merits and units: what a row is decides the test."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import srdmeta
from srdmeta import InputError, Scores, compare, level
from srdmeta.analysis.units import units_differ
from tests.samples import example, random_table

TABLE = random_table(14, 4) + np.array([10.6, 10, 10, 10])


def same_answers(one, other):
    assert one.verdict == other.verdict
    pd.testing.assert_frame_equal(one.ranking, other.ranking)
    pd.testing.assert_frame_equal(one.level.pairs, other.level.pairs)
    pd.testing.assert_frame_equal(one.pairs, other.pairs)
    pd.testing.assert_frame_equal(one.covat.matrix, other.covat.matrix)


def test_runs_do_not_count_as_rows():
    runs = pd.concat({0: TABLE + 1, 1: TABLE - 1}, names=["restart", None])
    result = compare(Scores(runs, run="restart"))
    same_answers(result, compare(TABLE))
    assert result.notes == ["Averaged the 2 runs of each row. Tests count rows, not runs."]


def test_each_metric_has_a_verdict_and_copies_of_one_add_no_evidence():
    lines = pd.concat(
        {"accuracy": TABLE, "percent": 100 * TABLE, "error": 20 - TABLE}, names=["metric", None]
    )
    result, alone = compare(Scores(lines, metric="metric", higher_is_better={"error": False})), compare(TABLE)
    assert result.settings["rows"] == 14
    assert result.level.pairs["pvalue"].tolist() == alone.level.pairs["pvalue"].tolist()
    assert {name: part.contenders for name, part in result.metrics.items()} == dict.fromkeys(
        ["accuracy", "percent", "error"], alone.contenders
    )
    with pytest.raises(InputError, match="unit of one metric"):
        compare(result.scores, margin=0.1)


def test_metrics_that_disagree():
    lines = pd.concat(
        {"accuracy": TABLE.add([9, 0, 0, 0]), "time": TABLE - [0, 0, 0, 6]}, names=["metric", None]
    )
    result = compare(Scores(lines, metric="metric", higher_is_better={"time": False}))
    assert result.sentences["metrics"] == "By accuracy, m0 is best; by time, m3 is best."
    assert set(result.contenders) <= {"m0", "m3"}


def test_several_studies_are_not_stacked():
    with pytest.raises(InputError, match="Use pool"):
        compare(Scores(TABLE, study=["a", "b"] * 7))


def test_the_corrected_test_for_splits():
    table = random_table(25, 2) + np.array([0.8, 0])
    result = compare(table, rows="splits", test_size=0.2)
    pair, d = result.level.pairs.iloc[0], table["m0"] - table["m1"]
    for column, factor in (("pvalue_nadeau_bengio", 1 / 25 + 1 / 4), ("pvalue", 1.6 / 4)):
        assert pair[column] == pytest.approx(2 * stats.t.sf(d.mean() / np.sqrt(d.var() * factor), 24))
    assert pair[["low", "high"]].tolist() == pytest.approx(
        stats.t.interval(0.95, 24, d.mean(), np.sqrt(d.var() * 1.6 / 4))
    )
    assert result.pairs["pvalue"].isna().all()
    assert np.isnan(result.level.friedman.pvalue)
    with pytest.raises(InputError, match="test_size"):
        compare(Scores(table, rows="splits"))


def test_the_splits_of_two_data_sets_are_compared_within_each():
    one, other = random_table(10, 2) + np.array([3, 0]), random_table(10, 2, seed=1) + np.array([53, 50])
    lines = pd.concat({"a": one, "b": other}, names=["data", "split"])
    result = compare(Scores(lines, run="split", rows="splits", test_size=0.1), row_scaling="none")
    d = [table["m0"] - table["m1"] for table in (one, other)]
    welch = stats.ttest_ind(d[0], -d[1], equal_var=False)
    expected = 2 * stats.t.sf(welch.statistic * np.sqrt(0.1 / (0.1 + 1 / 9)), welch.df)
    assert result.level.pairs["pvalue"].item() == pytest.approx(expected)
    assert "these data sets alone" in result.verdict


def test_nadeau_and_bengio_as_in_benavoli(shared):
    folds = pd.read_csv(shared / "data/benchmarks/benavoli2017_folds.csv")
    wide = folds.pivot(index=["dataset", "repeat", "fold"], columns="classifier", values="acc")[
        ["nbc", "aode"]
    ]
    found = {
        name: level(Scores(part, rows="splits", test_size=0.1)).pairs["pvalue_nadeau_bengio"].item()
        for name, part in wide.groupby("dataset")
    }
    named = {name.rpartition("_")[0]: pvalue for name, pvalue in found.items()}
    assert [named[name] for name in ("anneal", "audiology", "cmc")] == pytest.approx(
        [0.001, 0.622, 0.338], abs=1e-3
    )
    assert sum(pvalue < 0.05 for pvalue in found.values()) == 19


def test_merits_get_a_description_and_no_test():
    scores = Scores(example(), rows="merits")
    result = compare(scores, control="LDA")
    assert result.ranking["srd"].tolist() == [10, 27, 30, 32, 38, 41, 42]
    assert (result.best, len(result.contenders)) == (None, 7)
    assert not any(pairs["separated"].any() for pairs in (result.pairs, result.level.pairs, result.control))
    assert not result.gpcm.pairs["outcome"].any()
    assert result.control.loc["SVM (sigmoid)", ["wins", "ties", "losses"]].tolist() == [17, 1, 0]
    assert "allow no test" in result.verdict
    assert compare(scores, published=True).pairs["separated"].any()


@pytest.mark.parametrize("higher", [False, {"r3": False}], ids=["errors", "one time"])
def test_no_result_depends_on_the_unit_of_a_row(higher):
    one, other = (TABLE.mul(10 ** np.random.default_rng(seed).uniform(-4, 4, 14), axis=0) for seed in (0, 1))
    result = compare(Scores(one, higher_is_better=higher))
    same_answers(result, compare(Scores(other, higher_is_better=higher)))
    assert "different units" in result.notes[0]
    raw = srdmeta.srd(result.scores, row_scaling="none")
    assert raw.equals(compare(result.scores, published=True).srd)
    assert not raw.equals(result.srd)


@pytest.mark.parametrize("factor", [60, 1000, 0.001])
def test_one_row_in_another_unit_is_noticed(factor):
    values = TABLE.to_numpy().T * np.r_[factor, np.ones(13)]
    assert units_differ(values, np.ones(14, bool))


@pytest.mark.parametrize("shape", [(4, 10), (3, 300), (20, 2000)], ids=str)
def test_scores_in_one_unit_are_left_alone(shape):
    rng = np.random.default_rng(0)
    for _ in range(20):
        fractions = rng.beta(0.7, 3, shape[1]) * rng.uniform(0.5, 1, shape)
        for values in (rng.normal(size=shape), rng.standard_t(3, shape), fractions, 100 - 100 * fractions):
            assert not units_differ(values, np.zeros(shape[1], bool))


def test_a_mean_of_very_different_scales_needs_an_answer():
    table = Scores(TABLE * [1, 1, 1000, 1])
    with pytest.raises(InputError, match=r"little more than m2.*scaling='standardize'"):
        srdmeta.srd(table, reference="mean")
    assert srdmeta.srd(table, reference="mean", scaling="none").loc["m2", "srd"] == 0
    assert srdmeta.srd(table, reference="mean", scaling="standardize").loc["m2", "srd"] > 0
