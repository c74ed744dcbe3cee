"""Missing results, in every analysis."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import srdmeta
from srdmeta import InputError, Scores, compare, level
from tests import naive
from tests.samples import random_table

WHOLE = random_table(24, 5, levels=20) + np.array([42, 41, 40, 40, 39])
GAPS = WHOLE.mask((np.random.default_rng(0).random(WHOLE.shape) < 0.3) & [False, False, True, True, True])


def available(table):
    return Scores(table, missing="available")


@pytest.mark.parametrize("rule", ["best", "mean", "median"])
def test_each_method_is_judged_on_its_own_rows(rule):
    result = compare(available(GAPS), reference=rule, folds=4)
    gold = GAPS.agg("max" if rule == "best" else rule, axis=1).round(9)
    for name, column in GAPS.items():
        own = column.notna()
        others = GAPS.drop(columns=name).agg("max" if rule == "best" else rule, axis=1).round(9)
        srd = naive.srd(column[own], gold[own])
        assert result.srd.loc[name].tolist() == pytest.approx([srd, 100 * srd / (own.sum() ** 2 // 2)])
        assert result.worked_table["difference"][name].sum() == srd
        alone = srdmeta.randomization_test(
            Scores(pd.concat([column, -column.rename("x")], axis=1)[own], reference=others[own])
        )
        assert result.randomization.loc[name, "pvalue"] == pytest.approx(alone.loc[name, "pvalue"])
        kept = own & (np.arange(24) >= 6)
        assert result.cross_validation.folds.loc[0, name] == pytest.approx(
            100 * naive.srd(column[kept], gold[kept]) / (kept.sum() ** 2 // 2)
        )


def test_each_pair_is_judged_on_the_rows_that_it_shares():
    result = compare(available(GAPS))
    for pair in result.level.pairs.itertuples():
        shared = GAPS[[pair.a, pair.b]].dropna()
        first, second, gold = shared[pair.a], shared[pair.b], GAPS.max(axis=1)[shared.index]
        pd.testing.assert_series_equal(
            result.level.pairs.loc[pair.Index][:13], level(shared).pairs.loc[0][:13], check_names=False
        )
        assert result.covat.srd.loc[pair.a, pair.b] == naive.srd(first, second)
        assert result.gpcm.counts(pair.a, pair.b) == naive.gpcm_counts(
            *(x.to_numpy() for x in (first, second, gold))
        )
        difference = 100 * (naive.srd(first, gold) - naive.srd(second, gold)) / (len(shared) ** 2 // 2)
        assert result.pairs.loc[pair.Index, "difference"] == pytest.approx(difference)


def test_elo_maximises_the_bradley_terry_likelihood():
    values = GAPS.to_numpy()
    wins = np.nansum((np.sign(values[:, :, None] - values[:, None]) + 1) / 2, axis=0)
    fit = optimize.minimize(
        lambda s: -(wins * special.log_expit(s[:, None] - s)).sum() + s.sum() ** 2, np.zeros(5)
    )
    ranking = level(available(GAPS)).ranking.loc[GAPS.columns]
    assert ranking["elo"].tolist() == pytest.approx(1000 + 400 * fit.x / np.log(10), abs=0.01)
    assert ranking["coverage"].tolist() == GAPS.notna().mean().tolist()


def test_easy_rows_gain_a_method_nothing():
    table = WHOLE.assign(picky=(WHOLE.min(axis=1) - 1).where(WHOLE["m0"] > WHOLE["m0"].quantile(0.7)))
    ranking = level(available(table)).ranking
    assert ranking.index[-1] == "picky"
    assert np.isfinite(ranking[["elo_low", "elo_high"]]).all(axis=None)  # although it never wins


def test_skillings_mack_is_friedman_where_a_gap_changes_nothing():
    table = random_table(12, 4)
    padded = pd.concat([table, pd.DataFrame([[1.0, 1, np.nan, np.nan]], ["tie"], table.columns)])
    assert level(available(padded)).friedman == pytest.approx(
        tuple(stats.friedmanchisquare(*table.T.to_numpy()))
    )


def test_what_cannot_be_compared_is_named():
    table = GAPS.assign(rare=[1.0, 2, *[np.nan] * 22])
    table.loc["lonely"] = [1.0, *[np.nan] * 5]
    notes = " ".join(compare(available(table)).notes)
    assert "1 row with fewer than 2 results: lonely" in notes
    assert "1 method with fewer than 3 results: rare" in notes
    apart = pd.concat([WHOLE.iloc[:9, :2], WHOLE.iloc[9:, 2:]])
    with pytest.raises(InputError, match="No row links m0 and m1 with m2, m3 and m4"):
        compare(available(apart))


@pytest.mark.parametrize("higher", [True, False])
@pytest.mark.parametrize("row_scaling", ["none", "unit-length"])
def test_a_failure_is_worse_than_any_result(higher, row_scaling):
    steady = np.linspace(0.6, 0.9, 20)
    table = pd.DataFrame({"Crashy": np.where(np.arange(20) < 12, np.nan, steady + 0.02), "Steady": steady})
    scores = Scores(table if higher else 1 - table, higher_is_better=higher, missing="worst")
    result = compare(scores, row_scaling=row_scaling)
    assert result.best == "Steady"
    assert result.level.pairs.loc[0, ["wins", "ties", "losses"]].tolist() == [8, 0, 12]


def test_failed_runs_count_against_a_method():
    runs = pd.concat(dict.fromkeys(range(5), WHOLE), names=["seed", None])
    runs["flaky"] = (runs["m0"] + 50).where(runs.index.get_level_values("seed") == 0)
    failing = level(Scores(runs, run="seed", missing="worst")).ranking
    assert failing.index[-1] == failing["mean_score"].idxmin() == "flaky"
    assert level(Scores(runs, run="seed", missing="available")).best == "flaky"
    assert "flaky" not in level(Scores(runs, run="seed", missing="drop-methods")).ranking.index


def test_dropping_every_row_of_runs_ends_in_a_message():
    runs = pd.concat({0: WHOLE, 1: WHOLE.assign(m0=np.nan)}, names=["seed", None])
    with pytest.raises(InputError, match=r"has 0 rows.*Left out 24 rows"):
        compare(Scores(runs, run="seed", missing="drop-rows"))


def test_dropping():
    assert compare(Scores(GAPS), missing="drop-rows").table.equals(GAPS.dropna())
    assert compare(Scores(GAPS), missing="drop-methods").table.equals(GAPS[["m0", "m1"]])
    with pytest.raises(InputError, match=r"(?s)r0/m2.*available"):
        compare(Scores(GAPS))
    with pytest.raises(InputError, match="reference is missing"):
        compare(Scores(GAPS, reference="m2", missing="worst"))
