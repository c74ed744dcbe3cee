import json
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from srdmeta import InputError, cross_validate
from tests import naive
from tests.analysis.test_srd import RSRD_TABLES
from tests.samples import random_table


def test_published_folds():
    assert list(map(list, cross_validate(random_table(13, 2)).left_out)) == [[i] for i in range(13)]
    blocks = cross_validate(random_table(16, 2)).left_out
    assert list(map(len, blocks)) == [3, 3, 2, 2, 2, 2, 2]
    assert np.concatenate(blocks).tolist() == list(range(16))


@pytest.mark.parametrize(("n", "levels"), [(9, None), (10, 4), (17, None), (30, 5)])
def test_values_and_tests_equal_plain_definitions(n, levels):
    table = random_table(n, 4, n, levels)
    result, gold = cross_validate(table), table.max(axis=1).to_numpy()
    exact = {
        name: np.array([naive.fold_fraction(table[name].to_numpy(), gold, fold) for fold in result.left_out])
        for name in table
    }
    assert np.allclose(result.folds, 100 * pd.DataFrame(exact).astype(float))
    for pair in result.tests.itertuples():
        differences = exact[pair.a] - exact[pair.b]
        signs = stats.binomtest((differences > 0).sum(), (differences != 0).sum())
        assert pair.wilcoxon_pvalue == pytest.approx(naive.signed_rank_pvalue(differences))
        assert pair.sign_pvalue == pytest.approx(signs.pvalue)
        assert pair.t_pvalue == pytest.approx(stats.ttest_1samp(differences.astype(float), 0).pvalue)


def test_many_folds_use_the_normal_curve():
    result = cross_validate(random_table(200, 2), folds="loo")
    differences = (result.folds["m0"] - result.folds["m1"]).round(9)
    expected = stats.wilcoxon(differences, method="approx", correction=True).pvalue
    assert result.tests.loc[0, "wilcoxon_pvalue"] == pytest.approx(expected, rel=1e-9, abs=0)


@pytest.mark.parametrize("folds", [None, "halves"])
def test_identical_methods(folds):
    table = random_table(20, 2).assign(copy=lambda frame: frame["m0"])
    tests = cross_validate(table, folds=folds).tests.set_index(["a", "b"])
    assert (tests.loc["m0", "copy"].filter(like="pvalue") == 1).all()


def test_shuffled_repeats_are_partitions_and_follow_the_seed():
    table = random_table(23, 3)
    result = cross_validate(table, folds=5, shuffle=True, repeats=3)
    assert np.sort(np.concatenate(result.left_out).reshape(3, 23)).tolist() == [list(range(23))] * 3
    assert result.folds.equals(cross_validate(table, folds=5, repeats=3).folds)
    assert not result.folds.equals(cross_validate(table, folds=5, repeats=3, rng=1).folds)


@pytest.mark.parametrize(
    "options",
    [
        {"folds": 1},
        {"folds": 7},
        {"folds": 2.5},
        {"folds": "half"},
        {"folds": [[0], [6]]},
        {"folds": [[0, 0], [1]]},
        {"folds": [[0], []]},
        {"folds": [[0, 1, 2, 3, 4], [5]]},
        {"folds": [[0], [1]], "shuffle": True},
        {"folds": "loo", "repeats": 2},
        {"repeats": 0},
    ],
)
def test_bad_folds(options):
    with pytest.raises(InputError):
        cross_validate(random_table(6, 2), **options)


@pytest.mark.parametrize("name", RSRD_TABLES)
@pytest.mark.parametrize("test", ["Wilcoxon", "Alpaydin", "Dietterich"])
def test_equals_rsrd(shared, name, test):
    folder = shared / "expected" / "srd" / name
    expected, table = json.loads((folder / "cv.json").read_text())[test], pd.read_csv(folder / "input.csv")
    folds, order = expected["removed_rows_0based"], expected["column_order"]
    if test != "Wilcoxon":  # the listed half is the one that the first fold keeps
        folds = [part for half in folds for part in (np.setdiff1d(table.index, half), half)]
    result = cross_validate(table[[*order, "Ref"]], folds=folds)
    assert np.allclose(result.folds / 100, expected["fold_srd"])
    tests = result.tests.set_index(["a", "b"]).loc[list(pairwise(order))]
    if test == "Wilcoxon":
        assert abs(tests["w_plus"] - tests["w_minus"]).tolist() == expected["statistics"]
    else:
        found = tests["alpaydin_f" if test == "Alpaydin" else "dietterich_t"]
        assert found.tolist() == pytest.approx(expected["statistics"])


@pytest.mark.parametrize(("file", "folds"), [("loo", "loo"), ("5fold", 5)])
def test_equals_srdpy(shared, file, folds):
    table = pd.read_csv(shared / "data/tables/srdpy_example.csv", index_col=0)
    expected = pd.read_csv(shared / f"expected/srd/srdpy_example/{file}.csv", index_col=0)
    assert np.allclose(cross_validate(table, reference="mean", folds=folds).folds, expected)
