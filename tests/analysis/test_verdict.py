"""Which method is best, the control, margins and adjustments."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from srdmeta import InputError, Scores, compare, level
from srdmeta.analysis.adjust import shaffer
from srdmeta.analysis.best import standing
from tests.samples import random_table


def led_by(lead, n=20, m=5, seed=0):
    return random_table(n, m, seed) + np.pad(np.atleast_1d(lead), (0, m - np.size(lead)))


def test_a_method_that_wins_every_row_is_best_among_many():
    result = compare(led_by(25, n=10, m=40))
    assert (result.best, result.contenders) == ("m0", ["m0"])
    assert result.verdict.startswith("m0 scores best.")
    assert not result.level.pairs["separated"].any()
    assert result.ranking.loc["m0", ["place", "place_low", "place_high"]].tolist() == [1, 1, 1]


def test_srd_has_no_veto():
    table = led_by(0, m=3).assign(top=np.linspace(9, 10, 20))
    result = compare(table.assign(shadow=table["top"] - 40 + np.tile([0, 0.01], 10)))
    assert result.best == "top"
    assert set(result.closest) == {"top", "shadow"}


def test_two_leaders_are_both_contenders():
    result = compare(led_by([5, 5]))
    first, second = result.contenders
    assert (result.best, {first, second}) == (None, {"m0", "m1"})
    assert result.verdict.startswith(f"{first} has the best mean rank, but {second} may be as good.")
    assert (result.level.places["place_low"].tolist(), result.level.places["place_high"].max()) == (
        [1, 1, 3, 3, 3],
        5,
    )


def test_the_size_of_the_differences_outweighs_wins_by_a_hair():
    b = np.linspace(0.5, 0.8, 60)
    result = compare(pd.DataFrame({"A": b + np.where(np.arange(60) < 28, -0.05, 0.001), "B": b}))
    assert result.ranking["mean_rank"].idxmin() == "A"
    assert result.best == result.level.leader == "B"
    assert "A has the best mean rank, but loses" in result.verdict


def test_a_best_method_with_a_rare_disaster_is_not_said_to_lead_on_average():
    table = led_by(5, m=2)
    table.loc["r3", "m0"] = -200
    assert "That is in the typical row: m1 has a better mean score." in compare(Scores(table)).verdict


def test_too_few_rows_are_named_as_the_cause():
    assert (
        "With 5 rows no difference can be shown: that takes at least 6." in compare(led_by(25, n=5)).verdict
    )
    assert compare(led_by(25, n=6)).best == "m0"


@pytest.mark.parametrize("seed", range(30))
def test_places_agree_with_the_contenders_whatever_the_tests_say(seed):
    rng = np.random.default_rng(seed)
    m = 2 + seed % 7
    pvalues, leans = 10 ** rng.uniform(-4, 0, (m, m)), np.triu(rng.choice([-1, 1], (m, m)), 1)
    beats = np.where(leans - leans.T > 0, pvalues, 1)
    found = standing(beats, rng.integers(0, 3, m).astype(float), np.arange(m), 0.05)
    assert (
        (found.best is not None)
        == (found.contenders.sum() == 1)
        == ((beats <= 0.05).sum(axis=1) == m - 1).any()
    )
    assert ((found.place_low == 1) == found.contenders).all()
    assert ((found.place_low <= found.place) & (found.place <= found.place_high)).all()


@pytest.mark.parametrize("higher", [True, False])
def test_the_control_is_tested_against_each_rival_alone(higher):
    table = led_by([1, 0.5], n=25).round(1)
    control = compare(table if higher else -table, higher_is_better=higher, control="m1").control
    for rival, found in control.iterrows():
        d = (table["m1"] - table[rival]).round(9).to_numpy()
        walsh = ((d[:, None] + d) / 2)[np.triu_indices(len(d))] * (1 if higher else -1)
        assert found[["wins", "ties", "losses"]].tolist() == [(d > 0).sum(), (d == 0).sum(), (d < 0).sum()]
        # 89 is the tabulated critical value for 25 rows.
        assert found[["difference", "low", "high"]].tolist() == pytest.approx(
            [np.median(walsh), *np.sort(walsh)[[89, -90]]]
        )
    assert np.allclose(control["pvalue_adjusted"], multipletests(control["pvalue"], method="holm")[1])


def test_the_interval_leaves_out_zero_exactly_where_the_test_rejects():
    for n in (7, 30, 90):
        pairs = level(random_table(n, 25) + np.linspace(0, 1, 25)).pairs
        assert ((pairs["pvalue"] <= 0.05) == (pairs["low"] * pairs["high"] > 0)).all()


def test_the_control_sentence():
    sentence = compare(led_by([9, 4, 4], n=30, m=4), control="m1").sentences["control"]
    assert (
        sentence == "The control, m1, is better than m3; is worse than m0; and cannot be told apart from m2."
    )


def test_equivalence_is_two_one_sided_tests():
    table = led_by([0, 0, 2], n=40, m=3)
    result = compare(table, control="m0", margin=0.6)
    for pair in result.level.pairs.itertuples():
        d = table[pair.a] - table[pair.b]
        tails = stats.wilcoxon(d + 0.6, alternative="greater"), stats.wilcoxon(d - 0.6, alternative="less")
        assert pair.equivalent == (max(tail.pvalue for tail in tails) <= 0.05)
        assert pair.pvalue_equivalent == pytest.approx(max(tail.pvalue for tail in tails), rel=1e-6, abs=1e-6)
    assert result.control["equivalent"].to_dict() == {"m1": True, "m2": False}
    assert result.sentences["margin"] == "m1 is practically equivalent to m0, that is, within 0.6."


@pytest.mark.parametrize("levels", [None, 10])
def test_the_bayesian_test_equals_its_definition(levels):
    table, margin = random_table(15, 2, levels=levels), 1.0 if levels else 0.4
    d = np.append(0, table["m0"] - table["m1"])
    weights = np.random.default_rng(0).dirichlet([0.5, *[1] * 15], 40_000)
    above, below = (
        ((weights @ np.heaviside(side * (d[:, None] + d) - 2 * margin, 0.5)) * weights).sum(axis=1)
        for side in (1, -1)
    )
    expected = np.bincount(np.argmax([above, 1 - above - below, below], axis=0), minlength=3) / len(weights)
    found = level(table, control="m0", margin=margin).control.loc[
        "m1", ["p_better", "p_equivalent", "p_worse"]
    ]
    assert found.tolist() == pytest.approx(expected, abs=0.012)


def test_shaffers_factors_for_five_methods():
    pvalues = 1e-12 * 10.0 ** np.arange(10)
    assert shaffer(pvalues, 5) / pvalues == pytest.approx([10, 6, 6, 6, 6, 4, 4, 3, 2, 1])


def test_other_adjustments():
    table = led_by([1, 0.5])
    plain, nemenyi = (level(table, adjustment=name, control="m0") for name in ("none", "nemenyi"))
    assert plain.pairs["pvalue_adjusted"].equals(plain.pairs["pvalue"])
    ranks = nemenyi.ranking["mean_rank"]
    gaps = np.array([abs(ranks[a] - ranks[b]) for a, b in itertools.combinations(table, 2)])
    expected = stats.studentized_range.sf(gaps / np.sqrt(5 * 6 / (12 * 20)), 5, np.inf)
    assert nemenyi.pairs["pvalue_adjusted"].tolist() == pytest.approx(expected, rel=1e-6)
    assert (nemenyi.pairs["separated"] == (gaps > nemenyi.critical_difference)).all()
    assert np.allclose(nemenyi.control["pvalue_adjusted"], np.minimum(4 * nemenyi.control["pvalue"], 1))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"control": "x"}, "control must be one of the methods m0, m1"),
        ({"margin": -1}, "above 0"),
        ({"adjustment": "x"}, "holm, shaffer"),
        ({"control": "m0", "reference": "mean"}, "need a reference that means the best score"),
        ({"adjustment": "nemenyi", "rows": "merits"}, "independent rows"),
        ({"shuffle": False, "repeats": 3, "folds": 4}, "shuffle=False"),
    ],
)
def test_options_that_cannot_apply_are_refused(options, words):
    with pytest.raises(InputError, match=words):
        compare(Scores(led_by(0)), **options)


def test_a_constant_best_score_leaves_the_level():
    ranks = np.tile([[1, 2, 3], [1, 3, 2]], (4, 1))
    result = compare(Scores(ranks, methods=list("ABC"), higher_is_better=False))
    assert result.best == "A"
    assert "is 1 in every row" in result.sentences["pattern"]
    assert result.ranking["srd"].isna().all()
    with pytest.raises(InputError, match="no SRD"):
        _ = result.pairs


def test_a_huge_column_does_not_make_a_given_reference_look_fused():
    truth = np.arange(1.0, 9)
    table = pd.DataFrame(
        {
            "A": truth + 0.1,
            "B": [8, 7, 5, 6, 3, 4, 1, 2],
            "C": [9, 7, 8, 5, 6, 3, 4, 1],
            "Mass": 1e6 - 1e5 * truth,
        }
    )
    result = compare(Scores(table, reference=truth))
    assert result.level is None
    assert result.ranking.loc["A", "pvalue"] < 0.001


def test_a_leader_that_chance_could_match_is_explained():
    sentence = compare(np.random.default_rng(1).normal(size=(20, 3)) + np.array([9, 0, 0])).sentences[
        "pattern"
    ]
    assert "0.0%" in sentence
    assert "is itself part of that reference" in sentence


def test_no_part_depends_on_the_order_in_which_parts_are_read():
    table, parts = led_by(0.3, n=40, m=12), ["verdict", "pairs", "ranking", "control"]
    found = []
    for order in (parts, parts[::-1]):
        result = compare(table, control="m3", margin=0.2, rng=np.random.default_rng(1))
        found.append({name: str(getattr(result, name)) for name in order})
    assert found[0] == found[1]


@pytest.mark.parametrize("analysis", [compare, level])
def test_changing_the_table_afterwards_changes_no_result(analysis):
    values = np.array(led_by(1), order="F")
    expected, result = repr(analysis(values.copy())), analysis(values)
    values[:, 0] -= 9
    assert repr(result) == expected
