import itertools

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

import srdmeta
from srdmeta import InputError, compare
from srdmeta.analysis.groups import letter_groups
from tests import naive
from tests.samples import example, random_table


def by_names(pairs, column):
    return {frozenset((a, b)): value for a, b, value in pairs[["a", "b", column]].to_numpy()}


@pytest.mark.parametrize("published", [False, True])
def test_parts_equal_the_single_functions(published):
    table = random_table(18, 7, levels=30)
    result = compare(table, published=published)
    assert result.settings["mode"] == ("published" if published else "calibrated")
    assert result.srd.equals(srdmeta.srd(table))
    assert result.randomization.equals(srdmeta.randomization_test(table, published=published))
    assert result.cross_validation.folds.equals(srdmeta.cross_validate(table).folds)
    assert result.covat.matrix.equals(srdmeta.covat(table).matrix)
    assert result.gpcm.pairs.equals(srdmeta.gpcm(table, published=published).pairs)
    assert result.table.equals(table)
    if published:
        assert result.pairs["pvalue_adjusted"].equals(result.cross_validation.tests["wilcoxon_pvalue"])
    else:
        holm = multipletests(result.pairs["pvalue"], method="holm")[1]
        assert np.allclose(result.pairs["pvalue_adjusted"], holm)


@pytest.mark.parametrize("levels", [None, 6])
def test_short_tables_get_every_swap(levels):
    table = random_table(9, 3, seed=3, levels=levels)
    swaps = list(itertools.product([0, 1], repeat=9))
    for pair in compare(table).pairs.itertuples():
        differences = abs(naive.swap_differences(table[pair.a], table[pair.b], table.max(axis=1), swaps))
        assert pair.pvalue == (differences >= differences[0]).mean()


def test_intervals_are_the_jackknife():
    table = random_table(30, 3)
    folds, ranking = srdmeta.cross_validate(table, folds="loo").folds, compare(table).ranking
    reach = 2.04523 * np.sqrt(29 * folds.var(ddof=0))
    assert np.allclose((ranking["srd_high"] - ranking["srd_percent"])[reach.index], reach)


@pytest.mark.parametrize("n", [10, 40, 300])
def test_identical_methods_get_p_one(n):
    result = compare(random_table(n, 3).assign(copy=lambda frame: frame["m0"]))
    for pairs in (result.pairs, result.gpcm.pairs, result.level.pairs):
        assert by_names(pairs, "pvalue")[frozenset(("m0", "copy"))] == 1


@pytest.mark.parametrize("reference", ["best", "mean", "m0"])
@pytest.mark.parametrize("shape", [(11, 5), (40, 14)])
def test_order_of_rows_and_columns_changes_nothing(shape, reference):
    table = random_table(*shape, levels=30) * np.linspace(1, 2, shape[1])
    shuffled = table.sample(frac=1, random_state=0).iloc[:, ::-1]
    one, other = compare(table, reference=reference), compare(shuffled, reference=reference)
    assert by_names(one.pairs, "pvalue") == pytest.approx(by_names(other.pairs, "pvalue"))
    assert one.verdict == other.verdict
    pd.testing.assert_frame_equal(one.ranking, other.ranking)


@pytest.mark.parametrize("reference", ["best", "mean", "truth"])
def test_a_difference_in_pattern_shows_through_a_difference_in_level(reference):
    rng = np.random.default_rng(0)
    truth = rng.normal(size=100)
    noise = rng.normal(size=(2, 100))
    table = pd.DataFrame({"top": truth + 50, "low": truth + noise[0] / 5, "noisy": truth + 2 * noise[1] + 20})
    table = table.assign(**{f"more{i}": truth + rng.normal(size=100) / 5 for i in range(4)})
    result = compare(table, reference=truth if reference == "truth" else reference)
    assert by_names(result.pairs, "separated")[frozenset(("low", "noisy"))]


@pytest.mark.parametrize("seed", range(12))
def test_letters_are_shared_exactly_by_unseparated_methods(seed):
    m = 2 + 5 * seed
    separated = np.triu(np.random.default_rng(seed).random((m, m)) < (seed % 4 + 0.5) / 4, 1)
    separated |= separated.T
    letters = [set(own if own.isalpha() else own.split()) for own in letter_groups(separated)]
    assert [[not one & other for other in letters] for one in letters] == separated.tolist()


def test_groups_follow_the_pairs():
    noise = np.random.default_rng(1).normal(size=(60, 9)) * np.arange(9) / 2
    result = compare(random_table(60, 9, noise=0.1) + noise, reference="m0")
    assert result.pairs["separated"].any()
    for pair in result.pairs.itertuples():
        one, other = result.ranking.loc[[pair.a, pair.b], "group"]
        assert set(one).isdisjoint(other) == pair.separated


def test_level_is_shown_only_where_the_reference_means_best():
    table = random_table(12, 4)
    assert compare(table, reference="max").level is not None
    assert compare(table, reference="min", higher_is_better=False).level is not None
    assert compare(table.assign(Reference=table.max(axis=1))).level is not None
    for options in ({"reference": "min"}, {"reference": "mean"}, {"reference": "m0"}, {"scaling": "range"}):
        result = compare(table, **options)
        assert result.level is None
        assert "does not say which method scores better" in result.verdict


def test_results_print_names_as_text():
    result = compare(random_table(8, 3).rename(columns={"m0": "<b>\x1b[31m"}))
    for part in (result, result.covat, result.gpcm, result.level, result.cross_validation):
        assert "on 8 rows (r0, r1, r2, ...); higher is better" in repr(part)
        assert "\x1b" not in repr(part)
        assert "&lt;b&gt;" in part._repr_html_()


@pytest.mark.parametrize(
    "names", [[1, 3, 5], [0.1, 1.0, 10.0], ["a", 2], pd.Categorical(list("abc"))], ids=str
)
def test_names_keep_their_type(names):
    result = compare(random_table(9, len(names)).set_axis(names, axis=1))
    assert {*result.pairs["a"], *result.pairs["b"]} == set(result.ranking.index) == set(names)


def test_bad_alpha():
    with pytest.raises(InputError, match="alpha"):
        compare(example(), alpha=5)


@pytest.mark.parametrize("seed", range(60))
def test_small_awkward_tables_give_numbers_or_a_message(seed):
    rng = np.random.default_rng(seed)
    table = rng.integers(0, 2 + seed % 3, (rng.integers(3, 17), rng.integers(2, 5))) * 10.0 ** rng.choice(
        [-200, 0, 200]
    )
    options = {"reference": ["best", "mean", "median", "consensus"][seed % 4], "published": seed % 5 == 0}
    try:
        result = compare(table, **options)
    except InputError as error:
        assert "in every row" in str(error)
    else:
        assert result.ranking.iloc[:, 6 if result.no_srd else 0 :].notna().all(axis=None)
        for pairs in [result.level.pairs] if result.no_srd else [result.pairs, result.gpcm.pairs]:
            assert pairs["pvalue"].between(0, 1).all()
