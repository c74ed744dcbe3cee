import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.anova import AnovaRM, anova_lm

from srdmeta import InputError, Scores, cross_validate, factor_effects, srd

COLUMNS = pd.MultiIndex.from_product(
    [["raw", "snv", "msc"], ["LDA", "SVM", "kNN", "RF"]], names=["pre", "model"]
)
PRE, MODEL = np.indices((3, 4)).reshape(2, -1)


def table(rows=20, offset=0.0, noise=1.0, seed=0, columns=COLUMNS):
    rng = np.random.default_rng(seed)
    errors = rng.normal(0, 0.4, (rows, len(columns)))
    return pd.DataFrame(10 + rng.normal(size=(rows, 1)) + offset + noise * errors, columns=columns)


def long(frame):
    return frame.rename_axis("row").melt(ignore_index=False).reset_index()


def test_f_values_agree_with_statsmodels():
    columns = pd.MultiIndex.from_product([["x", "y"], ["p", "q", "r"], [1, 2]], names=["a", "b", "c"])
    frame = table(columns=columns, offset=np.arange(12) / 20)
    expected = AnovaRM(long(frame), "value", "row", ["a", "b", "c"]).fit().anova_table.drop("a:b:c")
    tests = factor_effects(frame).tests.loc[expected.index]
    assert tests["f_level"].to_numpy() == pytest.approx(expected["F Value"].to_numpy())
    assert tests["df"].tolist() == expected["Num DF"].tolist()
    plain = tests["df"] == 1  # which need no correction
    assert tests["pvalue_level"][plain].to_numpy() == pytest.approx(expected["Pr > F"][plain].to_numpy())


def test_shares_and_means():
    frame = table(offset=0.4 * (MODEL == 1))
    result, percent = factor_effects(frame), srd(frame)["srd_percent"].set_axis(COLUMNS)
    for name, column, values in (("level", "mean", frame.mean()), ("srd", "srd_percent", percent)):
        squares = anova_lm(smf.ols("y ~ pre + model", values.reset_index(name="y")).fit())["sum_sq"]
        assert result.tests[f"share_{name}"].to_numpy() == pytest.approx((squares / squares.sum()).to_numpy())
        assert result.levels.loc["model", column].to_dict() == pytest.approx(
            values.groupby("model").mean().to_dict()
        )
        assert result.means("model", "pre")[column].to_dict() == pytest.approx(values.swaplevel().to_dict())
    lead = frame.xs("SVM", axis=1, level=1).mean(axis=1) - frame.mean(axis=1)
    low, high = stats.ttest_1samp(lead, 0).confidence_interval()
    assert np.ptp(result.levels.loc[("model", "SVM"), ["low", "high"]].to_numpy()) == pytest.approx(
        high - low
    )


def test_the_published_anova_takes_folds_as_replicates():
    frame = table()
    folds = long(cross_validate(frame).folds.set_axis(COLUMNS, axis=1))
    expected = anova_lm(smf.ols("value ~ pre * model", folds).fit())["PR(>F)"].dropna()
    assert factor_effects(frame, published=True).tests["pvalue_srd"].to_dict() == pytest.approx(
        expected.to_dict()
    )
    with pytest.raises(InputError, match="uses folds"):
        factor_effects(frame, folds=5)


@pytest.mark.parametrize(("higher", "level"), [(True, "SVM"), (False, "RF")])
def test_the_sentence_names_the_factor_and_the_level(higher, level):
    result = factor_effects(table(offset=1.0 * (MODEL == 1) - (MODEL == 3)), higher_is_better=higher)
    assert result.contenders["model"] == [level]
    assert result.verdict.startswith("For the scores, model matters most")
    assert f"use {level}. There is no clear effect of pre." in result.verdict


def test_an_interaction_names_the_combination():
    result = factor_effects(table(offset=2.0 * ((MODEL == 2) & (PRE == 1))))
    assert "kNN with snv scores best" in result.verdict


def test_noise_moves_srd_and_not_the_scores():
    tests = factor_effects(table(60, noise=1 + 2 * (PRE == 0))).tests
    assert (tests["pvalue_srd"] <= 0.01).to_dict() == {"pre": True, "model": False, "pre:model": False}
    assert (tests["pvalue_level"] > 0.01).all()


def test_a_shift_hides_no_effect_on_srd():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=(40, 1))
    values = truth + 20 * PRE + rng.normal(0, 0.3 + 0.5 * (PRE == 0), (40, 12))
    assert (
        factor_effects(Scores(values, methods=COLUMNS, reference=truth[:, 0])).tests.at["pre", "pvalue_srd"]
        < 0.01
    )


def test_the_order_of_the_table_changes_nothing():
    frame, rng = table(), np.random.default_rng(0)
    shuffled = frame.iloc[rng.permutation(20), rng.permutation(12)]
    pd.testing.assert_frame_equal(factor_effects(shuffled).tests, factor_effects(frame).tests)


def test_the_unit_of_a_row_changes_nothing():
    frame, units = table(offset=0.3 * PRE), 10.0 ** (np.arange(20) % 5)
    pd.testing.assert_frame_equal(
        *(factor_effects(frame.mul(by, axis=0)).tests for by in (units, units[::-1]))
    )


def test_rows_of_one_data_set():
    frame = table(offset=0.2 * PRE)
    plain = factor_effects(frame).tests
    splits, merits = factor_effects(frame, rows="splits", test_size=0.2), factor_effects(frame, rows="merits")
    assert splits.tests.at["pre", "pvalue_level"] > 100 * plain.at["pre", "pvalue_level"]
    assert splits.tests["pvalue_srd"].isna().all()
    assert merits.tests.filter(like="pvalue").isna().all(axis=None)
    assert "figures of merit allow no test" in merits.verdict


def test_gaps_leave_whole_rows():
    frame = table()
    frame.iloc[0, 0] = np.nan
    result = factor_effects(frame, missing="available")
    pd.testing.assert_frame_equal(result.tests, factor_effects(frame[1:]).tests)
    assert "Left out 1 row" in result.notes[-1]


def test_degenerate_scores():
    same = factor_effects(Scores(table(noise=0)))
    assert (same.tests.filter(like="pvalue") == 1).all(axis=None)
    exact = factor_effects(Scores(table(noise=0, offset=PRE)))
    assert (exact.tests["pvalue_level"] < 0.05).tolist() == [True, False, False]
    capped = table(offset=PRE)
    capped.iloc[:, -1] = 99
    result = factor_effects(Scores(capped))
    assert result.tests["pvalue_srd"].isna().all()
    assert result.contenders["pre"] == ["msc"]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (
            table().drop(columns=[("snv", "RF"), ("raw", "kNN")]),
            r"lacks 2 combinations: raw \+ kNN and snv \+ RF",
        ),
        (table().set_axis(list("abcdefghijkl"), axis=1), "have no factors"),
        (Scores(table()[["snv"]]), "differ only in model"),
    ],
)
def test_a_design_that_will_not_do(frame, message):
    with pytest.raises(InputError, match=message):
        factor_effects(frame)


def test_false_alarms_beside_a_real_effect():
    drawn = (table(12, offset=0.3 * PRE, noise=1 + (PRE == 0), seed=seed) for seed in range(150))
    pvalues = [factor_effects(Scores(frame)).tests.drop("pre").filter(like="pvalue") for frame in drawn]
    assert 0.01 < np.mean(np.array(pvalues) <= 0.05) <= 0.07
