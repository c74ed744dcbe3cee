import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import hypergeom

from srdmeta import InputError, Scores, null_distribution, randomization_test
from srdmeta.analysis import null as null_module
from srdmeta.analysis.options import rank_table
from srdmeta.analysis.randomization import against_random
from tests import naive
from tests.analysis.test_srd import RSRD_TABLES
from tests.samples import random_table


def assert_equals(null, expected, tolerance, smallest=0.0, at_most=40):
    sums, chances = np.array(list(expected)), np.array(list(expected.values()))
    below, above = chances.cumsum(), chances[::-1].cumsum()[::-1]
    places = np.flatnonzero(np.minimum(below, above) > smallest)
    places = places[:: len(places) // at_most + 1]
    found = null.pvalues(sums[places])
    assert found[0] == pytest.approx(below[places], rel=tolerance, abs=0)
    assert found[1] == pytest.approx(above[places], rel=tolerance, abs=0)
    assert null.mean == pytest.approx(sums @ chances)
    assert null.std == pytest.approx(np.sqrt((sums - null.mean) ** 2 @ chances), abs=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_equals_full_enumeration_under_ties(seed):
    rng = np.random.default_rng(seed)
    values, gold = rng.integers(0, rng.integers(1, 15, (2, 1)), (2, 2 + seed % 7))
    expected, null = naive.null(values, gold), null_distribution(values, gold)
    assert_equals(null, expected, 1e-10)
    reached = np.cumsum(list(expected.values()))
    assert null.ppf(reached.clip(0, 1)).tolist() == list(expected)
    assert (null.cdf(-1), null.cdf(np.inf), null.method) == (0, 1, "exact")


def test_known_points():
    assert null_distribution(27).landmarks[["XX1", "Med", "XX19"]].tolist() == [192, 244, 292]
    assert null_distribution(121).ppf([0.05, 0.5, 0.95]).tolist() == [4414, 4882, 5340]
    assert null_distribution(20).cdf(0) == pytest.approx(1 / 2432902008176640000, rel=1e-9, abs=0)
    assert null_distribution(20).sf(199) == pytest.approx(1 / 184756, rel=1e-9, abs=0)  # 10! 10! / 20!


def test_shortcuts_for_one_pvalue_agree_with_the_whole_distribution():
    values, gold = random_table(90, 2, levels=40).to_numpy().T
    whole = null_distribution(values, gold)
    for point in whole.ppf([1e-40, 1e-6, 1e-4, 0.5, 0.999, 1 - 1e-9]):
        alone = null_distribution(values, gold).pvalues(np.array([point]))
        assert np.allclose(alone, whole.pvalues(np.array([point])), rtol=1e-9, atol=0)


@pytest.mark.parametrize(("n", "ones", "levels"), [(1000, 300, 2), (450, 190, 3)])
def test_few_values_stay_exact_on_long_rankings(n, ones, levels):
    gold = np.random.default_rng(n).integers(0, levels, n)
    null = null_distribution(np.arange(n) < ones, gold)
    assert null.method == "exact"
    assert_equals(null, naive.null_two_levels(ones, gold), 1e-6, smallest=1e-29, at_most=12)


def test_two_values_at_the_size_limit():
    n = 100_000
    values, gold = np.arange(n) < 40_000, np.arange(n) < 55_000
    for overlap in (22_000, 22_200, 22_500):
        shuffled = np.zeros(n)
        shuffled[:overlap] = shuffled[55_000 : 95_000 - overlap] = 1
        found = null_distribution(values, gold).cdf(naive.srd(shuffled, gold))
        assert found == pytest.approx(hypergeom.sf(overlap - 1, n, 55_000, 40_000), rel=1e-4, abs=0)


ROWS = np.arange(215)
LEVELS = np.random.default_rng(0).random((2, 215))


@pytest.mark.parametrize(
    ("values", "gold", "method"),
    [
        (ROWS, ROWS, "saddlepoint"),
        (np.minimum(ROWS, 213), ROWS, "saddlepoint"),
        (np.minimum(ROWS, 100), ROWS // 3, "saddlepoint"),
        (*(LEVELS * 30).astype(int), "saddlepoint"),
        (*(LEVELS * 3).astype(int), "exact"),
        (ROWS * 12 // 215, ROWS * 12 // 215, "exact"),
    ],
)
def test_long_routes_are_within_one_percent_down_to_1e_12(values, gold, method, monkeypatch):
    monkeypatch.setattr(null_module, "_CHEAP_WORK", 0)
    null = null_distribution(values, gold)
    monkeypatch.setattr(null_module, "ALWAYS_EXACT_ROWS", 215)
    exact = null_distribution(values, gold)
    small = np.array([1e-12, 1e-9, 1e-5, 0.05, 0.5])
    points = exact.ppf([*small, *(1 - 2 * small[:-1])])
    assert null.method == method
    assert np.allclose(null.pvalues(points), exact.pvalues(points), rtol=0.01, atol=0)
    assert abs(null.landmarks - exact.landmarks).max() <= 2


def test_many_tie_patterns_take_the_saddlepoint_within_one_percent():
    table = random_table(130, 59, levels=80, noise=3).assign(
        binary=np.arange(130) % 2, rare=np.arange(130) // 120
    )
    gold = table.pop("m0")
    found = randomization_test(table, reference=gold)
    assert found["null_method"].tolist() == ["saddlepoint"] * 59 + ["exact"]
    for name, row in found.iloc[-8:].iterrows():
        exact = null_distribution(table[name], gold)
        assert exact.method == "exact" and row["pvalue"] == pytest.approx(exact.cdf(row["srd"]), rel=0.01)


def test_far_tails_of_long_rankings_are_tiny_and_never_zero():
    table = random_table(3000, 2, noise=0.1).assign(reversed=lambda frame: -frame["m0"])
    found = randomization_test(table, reference="m1")
    assert 0 < found.loc["m0", "pvalue"] <= 1e-30
    assert 0 < found.loc["reversed", "pvalue_reversed"] <= 1e-30
    assert found["versus_random"].tolist() == ["better", "reversed"]


@pytest.mark.parametrize("name", RSRD_TABLES)
def test_agrees_with_rsrd_simulations(shared, name):
    folder = shared / "expected" / "srd" / name
    gold = pd.read_csv(folder / "input.csv").iloc[:, -1]
    simulated = json.loads((folder / "null_quantiles.json").read_text())
    for option, null in (("r", null_distribution(len(gold))), ("n", null_distribution(len(gold), gold))):
        theirs = np.array(list(simulated[option].values())) * null.max_srd
        assert null.landmarks.tolist() == pytest.approx(theirs[:5], abs=2.02)
        assert [null.mean, null.std] == pytest.approx(theirs[5:], rel=3e-3)


@pytest.mark.parametrize("arguments", [(1,), (2.5,), ([1, np.nan],), ([1, 2], [1, 2, 3]), ("many",)])
def test_bad_arguments(arguments):
    with pytest.raises(InputError):
        null_distribution(*arguments)


def test_a_method_is_tested_against_the_others_with_its_own_ties():
    table = random_table(7, 3, levels=4)
    for name, pvalue in randomization_test(table)["pvalue"].items():
        gold = table.drop(columns=name).max(axis=1)
        chances = naive.null(table[name], gold)
        assert pvalue == pytest.approx(
            sum(p for s, p in chances.items() if s <= naive.srd(table[name], gold))
        )


def test_a_constant_method_passes_only_the_published_test():
    table = random_table(27, 3).assign(flat=-9.0)
    assert randomization_test(table).loc["flat", "pvalue"] == 1
    assert randomization_test(table, published=True).loc["flat", "pvalue"] == pytest.approx(0.026, abs=5e-4)


@pytest.mark.parametrize("rule", ["max", "mean"])
def test_a_reference_that_the_user_fused_does_not_vouch_for_noise(rule):
    table = (random_table(27, 4, noise=50) + 500).round(1)
    given = table.assign(Reference=table.agg(rule, axis=1).round(1))
    assert randomization_test(given)["pvalue"].equals(randomization_test(table, reference=rule)["pvalue"])


@pytest.mark.parametrize("gaps", [False, True])
def test_the_leaders_pvalue_alone_is_that_of_the_whole_table(gaps):
    table = random_table(130, 60, levels=80, noise=3)
    ranked = rank_table(Scores(table.mask(gaps & np.eye(130, 60, dtype=bool)), missing="available"))
    alone = against_random(ranked, published=False, leaders_only=True)[1]
    whole = randomization_test(ranked)
    leads = (whole["srd_percent"] == whole["srd_percent"].min()).to_numpy()
    assert np.isnan(alone[~leads]).all() and alone[leads].tolist() == whole["pvalue"][leads].tolist()
    assert set(whole["null_method"]) == {"saddlepoint"}
