import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.model_selection import KFold, LeaveOneOut, RepeatedKFold, ShuffleSplit

from srdmeta.errors import InputError
from srdmeta.evaluation.datasets import Dataset
from srdmeta.evaluation.splits import SCHEMES, make_splits, split_options

Y = np.repeat([0, 1, 2], [60, 33, 9])
X = np.random.default_rng(0).normal(size=(len(Y), 3))
GROUPS = np.arange(len(Y)) // 3


def dataset(groups=None):
    return Dataset("d", X, Y, np.arange(len(Y)) if groups is None else groups, ["a", "b", "c"], groups)


def made(scheme, groups=None, seed=0, **options):
    return make_splits(dataset(groups), scheme, split_options(scheme, **options), seed, [])


@pytest.mark.parametrize("groups", [None, GROUPS, np.arange(len(Y)) % 7], ids=["rows", "pure", "mixed"])
@pytest.mark.parametrize("scheme", SCHEMES)
def test_no_row_or_group_is_on_both_sides_and_none_is_lost(scheme, groups):
    unit = np.arange(len(Y)) if groups is None else groups
    for split in made(scheme, groups):
        train = split.training_rows(dataset(groups))
        assert len(split.test) and not set(unit[train]) & set(unit[split.test])
        assert {*train, *split.test} == set(range(len(Y)))


def test_kfold_tests_each_row_once_a_repeat_and_shares_out_the_classes():
    splits = made("kfold", folds=7, repeats=3)
    for repeat in range(3):
        tests = [split.test for split in splits if split.repeat == repeat]
        assert sorted(np.concatenate(tests)) == list(range(len(Y)))
        sizes = np.array([np.bincount(Y[test], minlength=3) for test in tests])
        assert np.ptp(sizes, axis=0).max() <= 1 and np.ptp(sizes.sum(axis=1)) <= 1


def test_only_the_stratified_holdout_fixes_the_class_shares():
    sizes = {
        scheme: np.array([np.bincount(Y[split.test], minlength=3) for split in made(scheme)])
        for scheme in ("holdout", "stratified")
    }
    assert all((each.sum(axis=1) == 31).all() for each in sizes.values())
    assert (np.abs(sizes["stratified"] - np.bincount(Y) * 31 / len(Y)) < 1).all()
    assert np.ptp(sizes["holdout"], axis=0).min() > 3


@pytest.mark.parametrize(
    ("scheme", "chance"), [("holdout", 31 / 102), ("stratified", 31 / 102), ("bootstrap", (101 / 102) ** 102)]
)
def test_each_row_is_tested_equally_often(scheme, chance):
    tested = np.bincount(np.concatenate([split.test for split in made(scheme, repeats=2000)])) / 2000
    assert tested == pytest.approx(chance, abs=0.045)


def test_a_bootstrap_sample_has_the_size_of_the_data():
    assert {len(split.train) for split in made("bootstrap")} == {len(Y)}


def test_more_repeats_extend_fewer_and_the_seed_matters():
    def tests(**options):
        return [split.test.tolist() for split in made("stratified", **options)]

    assert tests(repeats=20)[:5] == tests(repeats=5) != tests(repeats=5, seed=1)


def test_kennard_stone_matches_its_definition():
    distances = cdist(X, X)
    chosen = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(chosen) < 71:
        chosen.append(max(set(range(len(X))) - set(chosen), key=lambda row: distances[row, chosen].min()))
    (split,) = made("kennard-stone")
    assert split.training_rows(dataset()).tolist() == sorted(chosen)


@pytest.mark.parametrize(
    ("splitter", "repeats"),
    [(LeaveOneOut(), 1), (RepeatedKFold(n_splits=4, n_repeats=3), 3), (ShuffleSplit(6, test_size=0.5), 6)],
)
def test_a_splitter_is_seeded_and_its_folds_form_repeats(splitter, repeats):
    first, second = made(splitter), made(splitter)
    assert first[-1].repeat + 1 == repeats
    assert all(np.array_equal(a.test, b.test) for a, b in zip(first, second, strict=True))


@pytest.mark.filterwarnings("ignore:The groups parameter")
@pytest.mark.parametrize(
    ("scheme", "options", "message"),
    [
        ("cv", {}, "one of kfold"),
        (5, {}, "splitter"),
        ("loo", {"repeats": 3}, "repeats does not apply"),
        ("kfold", {"folds": 1}, "at least 2"),
        ("kfold", {"folds": 40, "groups": GROUPS}, "34 groups, too few"),
        ("holdout", {"test_size": 30}, "fraction"),
        ("holdout", {"test_size": 0.001}, "takes 0 of"),
        ([([0, 1], [500])], {}, "do not give"),
        ([([0, 1, 2], [2, 3])], {}, "row 2 on both sides"),
        (KFold(shuffle=True), {"groups": GROUPS}, "both sides"),
    ],
)
def test_refusals(scheme, options, message):
    with pytest.raises(InputError, match=message):
        made(scheme, **options)
