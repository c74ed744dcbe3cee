from itertools import permutations

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit

from srdmeta import InputError, Scores, pool, srd

SKILL = pd.Series({"A": 1.5, "B": 0.5, "C": 0.0, "D": -0.5, "E": -1.0})


def study(rng, methods, rows=15, skill=SKILL, disagreement=0.3):
    methods = list(methods)
    means = skill[methods].to_numpy() + rng.normal(0, disagreement, len(methods))
    return pd.DataFrame(
        rng.normal(20, 1, (rows, 1)) + rng.normal(means, 1, (rows, len(methods))), columns=methods
    )


def studies(*designs, seed=0, **options):
    rng = np.random.default_rng(seed)
    return {f"s{at}": study(rng, methods, **options) for at, methods in enumerate(designs)}


OVERLAPPING = ["ABCD", "ABE", "ACDE", "BCD", "ABCDE", "ABD", "ACE", "ABC"]


def test_strengths_agree_with_a_logistic_regression():
    tables = studies(*OVERLAPPING)
    tables["s0"] = tables["s0"].round()  # ties
    lines = [
        (
            (SKILL.index == a) * 1.0 - (SKILL.index == b),
            ((t[a] > t[b]) + (t[a] == t[b]) / 2).mean(),
            1 / t.shape[1],
        )
        for t in tables.values()
        for a, b in permutations(t, 2)
    ]
    design, rates, weights = map(np.array, zip(*lines, strict=True))
    fit = sm.GLM(rates, design[:, 1:], sm.families.Binomial(), var_weights=weights).fit()
    expected = np.append(0, fit.params)
    ranking = pool(tables).ranking.loc[SKILL.index]
    assert ranking["strength"].to_numpy() == pytest.approx(expected - expected.mean(), abs=1e-6)
    assert ranking["chance"].to_numpy() == pytest.approx(
        (expit(expected[:, None] - expected).sum(1) - 0.5) / 4
    )


def test_two_methods_get_a_t_test_on_the_studies_win_rates():
    tables = studies(*["AB"] * 7, rows=200, disagreement=0.6)
    rates = np.array([(table["A"] > table["B"]).mean() for table in tables.values()])
    mean = rates.mean()
    t = np.arcsin(2 * mean - 1) / (stats.sem(rates) / np.sqrt(mean * (1 - mean)))
    pair = pool(tables).pairs.iloc[0]
    assert (pair["chance"], pair["pvalue"]) == pytest.approx((mean, 2 * stats.t.sf(t, 6)), rel=1e-4)
    assert (pair["wins"], pair["losses"]) == ((rates > 0.5).sum(), (rates < 0.5).sum())


def test_the_best_is_named():
    result = pool(studies(*OVERLAPPING))
    assert (result.best, result.contenders) == ("A", ["A"])
    assert result.verdict.startswith("A is best over these studies")
    assert result.ranking["studies"].to_dict() == {"A": 7, "B": 6, "C": 6, "D": 5, "E": 4}
    assert (result.ranking["low"] < result.ranking["chance"]).all()
    assert (
        (result.pairs["pvalue"] <= 0.05) == (result.pairs["low"] >= 0.5) | (result.pairs["high"] <= 0.5)
    ).all()


def test_units_direction_and_order_change_nothing():
    tables = studies(*OVERLAPPING)
    changed = {name: table.iloc[::-1, ::-1] for name, table in reversed(tables.items())}
    changed["s1"] = changed["s1"] * 1000 + 1e5
    changed["s2"] = Scores(-changed["s2"], higher_is_better=False)
    changed["s3"] = 100 - changed["s3"]
    pd.testing.assert_frame_equal(pool(changed, lower_in="s3").ranking, pool(tables).ranking, atol=1e-6)


def test_easy_studies_and_weak_rivals_give_a_method_nothing():
    tables = studies(*["CDE"] * 4, *["ABD"] * 4, rows=80, disagreement=0)
    result = pool({name: table + 50 * ("C" in table) for name, table in tables.items()})
    assert result.study_chances["C"].mean() > result.study_chances["B"].mean()
    assert result.ranking.index.tolist() == list("ABCDE")
    rivals = result.versus("A")
    assert rivals["direct"].to_dict() == {"B": True, "C": False, "D": True, "E": False}
    assert rivals.at["C", "pvalue"] < 0.05


def test_pooled_srd_is_the_least_squares_mean():
    tables = studies(*OVERLAPPING)
    long = pd.concat({name: srd(table)["srd_percent"] for name, table in tables.items()})
    names, methods = (pd.get_dummies(long.index.get_level_values(at), dtype=float) for at in (0, 1))
    fit = sm.OLS(long.to_numpy(), methods.join(names.iloc[:, 1:])).fit().params
    expected = fit[SKILL.index] + fit.drop(SKILL.index).sum() / len(tables)
    assert pool(tables).ranking["srd_percent"].to_dict() == pytest.approx(expected.to_dict())


def test_a_study_without_srd_still_votes():
    tables = studies(*["ABC"] * 3)
    tables["s0"]["A"] = 100.0
    result = pool(tables)
    assert result.study_srd.loc["s0"].isna().all()
    assert result.study_chances.at["s0", "A"] == 1
    assert result.ranking["srd_percent"].notna().all()


def test_methods_that_nothing_links_are_not_ranked_against_each_other():
    result = pool(studies(*["ABC"] * 4, *["DE"] * 3))
    assert result.best is None
    assert {"A", "D"} <= set(result.contenders)
    assert result.ranking.loc[["A", "D"], ["network", "place"]].to_numpy().tolist() == [[1, 1], [2, 1]]
    assert result.versus("A").loc[["D", "E"], ["chance", "pvalue"]].isna().all(axis=None)
    assert "A leads B and C; D leads E" in result.verdict


def test_a_link_through_one_study_has_no_test():
    result = pool(studies(*["AB"] * 4, *["DE"] * 4, "BD"))
    assert result.versus("A")["pvalue"].notna().to_dict() == {"B": True, "D": False, "E": False}
    assert result.best is None
    assert "single study" in result.verdict


def test_too_few_studies():
    result = pool(studies("AE", "AE", rows=100))
    assert result.pairs["pvalue"].isna().all()
    assert (result.best, result.contenders) == (None, ["A", "E"])
    assert "too few independent studies" in result.verdict
    with pytest.raises(InputError, match="several studies"):
        pool(studies("AB"))


@pytest.mark.parametrize("rows", ["merits", "splits"])
@pytest.mark.parametrize(("count", "best"), [(5, None), (7, "A")])
def test_a_table_from_one_data_set_is_one_observation(rows, count, best):
    tables = studies(*["AE"] * count, skill=SKILL * 5)
    result = pool({name: Scores(table, rows=rows) for name, table in tables.items()})
    assert result.best == best
    assert result.pairs.at[0, "pvalue"] >= 2 / 2**count - 1e-9
    assert result.evidence("A")["low"].isna().all()


def test_gaps_count_on_the_rows_that_there_are():
    tables = studies(*["ABC"] * 3)
    gappy = tables["s0"]
    gappy.loc[:5, "A"] = np.nan
    with pytest.raises(InputError, match=r"(?s)s0.*missing"):
        pool(tables)
    found = pool(tables, missing="available").evidence("A", "B").loc["s0"]
    assert (found["rows"], found["chance"]) == pytest.approx((9, (gappy["A"] > gappy["B"]).sum() / 9))


def test_studies_that_go_together_are_one():
    tables = studies(*["ABC"] * 4)
    alone = pool(tables).pairs[["chance", "pvalue"]]
    for copy, together in (
        (tables["s0"] * 2, ["s0,again"]),
        (tables["s0"] * 2, [["s0", "again"]]),
        (tables["s0"], ()),
    ):
        result = pool(tables | {"again": copy}, together=together)
        pd.testing.assert_frame_equal(result.pairs[["chance", "pvalue"]], alone)
        assert result.leave_one_out.index[0] == "s0 + again"
    with pytest.raises(InputError, match="names s9"):
        pool(tables, together=["s0,s9"])


def test_shared_data_sets_are_pointed_out():
    tables = {name: t.set_axis(["iris", "wine", name]) for name, t in studies(*["AB"] * 3, rows=3).items()}
    assert "rows of the same name (iris and wine)" in pool(tables).notes[-1]


@pytest.mark.parametrize("seed", range(4))
def test_leaving_a_study_out_is_pooling_the_rest(seed):
    tables = studies(*OVERLAPPING[:6], seed=seed, disagreement=0.5)
    result = pool(tables)
    for name, line in result.leave_one_out.iterrows():
        rest = pool({other: table for other, table in tables.items() if other != name})
        assert (line["leader"], line["best"]) == (rest.leader, rest.best)
        assert line["changes"] == ((rest.leader, rest.best) != (result.leader, result.best))
        assert (rest.best is not None) == (len(rest.contenders) == 1)


def test_disagreement_is_measured():
    calm, wild = (pool(studies(*["ABCDE"] * 12, rows=30, disagreement=sd)) for sd in (0, 1))
    assert calm.disagreement["i_squared"] < 0.25 < 0.8 < wild.disagreement["i_squared"]
    assert wild.disagreement["tau"] == pytest.approx(wild.study_chances.std().mean(), rel=0.2)
    assert "disagree little" in calm.verdict
    assert "disagree widely" in wild.verdict


def test_the_control_is_adjusted_over_its_own_tests():
    result = pool(studies(*OVERLAPPING), control="C")
    expected = sm.stats.multipletests(result.control["pvalue"], method="holm")[1]
    assert result.control["pvalue_adjusted"].to_numpy() == pytest.approx(expected)
    assert "loses to A" in result.sentences["control"]
    with pytest.raises(InputError, match="control names 'Z'"):
        pool(studies(*OVERLAPPING), control="Z")


def test_names():
    tables = studies(*["ABC"] * 3)

    def renamed(*names):
        return {
            key: t.rename(columns={"A": name}) for (key, t), name in zip(tables.items(), names, strict=True)
        }

    with pytest.raises(InputError, match=r"1nn \(in s2\) and 1-NN \(in s0\).*same=\['1nn=1-NN'\].*distinct"):
        pool(renamed("1-NN", "1-NN", "1nn"))
    assert len(pool(renamed("1-NN", "1-NN", "1nn"), distinct="1nn").ranking) == 4
    for same in (["k=1=NN", "1-NN=k=1"], {"1-NN": "NN", "k=1": "NN"}):
        result = pool(renamed("1-NN", "NN", "k=1"), same=same, control="1-NN")
        assert (result.ranking.at["NN", "studies"], result.focus) == (3, "NN")
    assert len(pool({key: t.rename(columns={"B": "A+"}) for key, t in tables.items()}).ranking) == 3
    for same, message in (("A=B", "both in s0"), ("A=Z", "names 'Z'"), ("A", "two names")):
        with pytest.raises(InputError, match=message):
            pool(tables, same=same)


def test_scores_may_hold_all_studies():
    tables = studies(*OVERLAPPING)
    stacked = Scores(pd.concat(tables, names=["paper", "row"]), study="paper")
    pd.testing.assert_frame_equal(pool(stacked).ranking, pool(tables).ranking)
    long = stacked.to_frame().melt(var_name="method", value_name="score", ignore_index=False).dropna()
    pd.testing.assert_frame_equal(
        pool(long.reset_index(), study_column="paper").ranking, pool(tables).ranking
    )


def test_a_study_may_be_a_single_row():
    result = pool([Scores(table[:1]) for table in studies(*["AE"] * 8, skill=SKILL * 5).values()])
    assert result.best == "A"
    assert result.ranking["srd_percent"].isna().all()
    assert result.evidence("A")["low"].isna().all()


@pytest.mark.parametrize(
    ("count", "lead", "disagreement", "least", "most"),
    [(3, 0, 0.5, 0, 0.08), (8, 0, 1, 0.01, 0.08), (6, 1, 0.5, 0.6, 0.8)],
)
def test_error_rates(count, lead, disagreement, least, most):
    rng, found = np.random.default_rng(0), []
    for _ in range(300):
        means = rng.normal([lead, 0, 0, 0, 0], disagreement, (count, 5))
        drawn = [Scores(rng.normal(own, 1, (rng.integers(8, 28), 5))) for own in means]
        found.append(pool(drawn).versus(0).at[1, "pvalue"] <= 0.05)
    assert least <= np.mean(found) <= most
