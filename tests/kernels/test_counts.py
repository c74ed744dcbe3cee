"""The kernels that work on ranks, each against its plain definition."""

from itertools import combinations

import numpy as np
import pytest

from srdmeta.kernels.folds import fold_srd, leave_one_out_srd
from srdmeta.kernels.gpcm import bits, trees
from srdmeta.kernels.ranks import doubled_ranks
from srdmeta.kernels.srd import srd_between
from srdmeta.kernels.swaps import as_lanes, swap_statistics
from tests import naive
from tests.samples import random_table

with_and_without_ties = pytest.mark.parametrize("levels", [None, 2, 12])


def columns(n, m, levels, seed=0):
    """Methods x rows, a reference, and the doubled ranks of both."""
    values = random_table(n, m + 1, seed, levels).to_numpy().T
    return values[1:], values[0], doubled_ranks(values[1:]), doubled_ranks(values[0])


@with_and_without_ties
@pytest.mark.parametrize("shape", [(3, 2), (30, 9), (2500, 6), (70_000, 3)])
def test_srd_between(shape, levels):
    values, _, ranks, _ = columns(*shape, levels)
    assert srd_between(ranks).tolist() == [[naive.srd(a, b) for b in values] for a in values]


@with_and_without_ties
@pytest.mark.parametrize("seed", range(8))
def test_leave_one_out(levels, seed):
    n = 3 + 4 * seed
    values, gold, ranks, gold_ranks = columns(n, 3, levels, seed)
    expected = [[naive.srd(np.delete(x, i), np.delete(gold, i)) for i in range(n)] for x in values]
    assert leave_one_out_srd(ranks, gold_ranks).tolist() == expected


@with_and_without_ties
def test_folds(levels):
    values, gold, ranks, gold_ranks = columns(41, 5, levels)
    folds = [np.random.default_rng(size).choice(41, size, replace=False) for size in (1, 6, 20, 39)]
    expected = [[naive.srd(np.delete(x, fold), np.delete(gold, fold)) for fold in folds] for x in values]
    assert fold_srd(ranks, gold_ranks, folds).tolist() == expected


@with_and_without_ties
@pytest.mark.parametrize("route", [bits, trees])
@pytest.mark.parametrize("n", [3, 20, 64, 131])
def test_gpcm_counts(n, route, levels):
    values, gold, ranks, gold_ranks = columns(n, 4, levels)
    *counts, squares = route.count(ranks, gold_ranks, levels is not None)
    assert list(zip(*counts, strict=True)) == [
        naive.gpcm_counts(a, b, gold) for a, b in combinations(values, 2)
    ]
    agree = np.sign(values[:, :, None] - values[:, None]) * np.sign(gold[:, None] - gold)
    by_row = [((a - b) / 2 * (a * b != 0)).sum(axis=1) for a, b in combinations(agree, 2)]
    assert squares.tolist() == np.square(by_row).sum(axis=1).tolist()


@with_and_without_ties
@pytest.mark.parametrize("shape", [(5000, 3), (40_000, 2), (9, 131)])
def test_gpcm_routes_agree_on_tall_and_wide_tables(shape, levels):
    _, _, ranks, gold_ranks = columns(*shape, levels)
    tied = levels is not None
    assert np.array_equal(bits.count(ranks, gold_ranks, tied), trees.count(ranks, gold_ranks, tied))


@with_and_without_ties
@pytest.mark.parametrize("n", [5, 256])
def test_swaps(n, levels):
    values, gold, _, gold_ranks = columns(n, 2, levels)
    swaps = np.random.default_rng(1).integers(0, 2, (n, 256))
    differences = naive.swap_differences(*values, gold, swaps.T)
    observed = differences[:1].astype(np.int64)
    found = swap_statistics(
        np.sort(values), np.argsort(values), gold_ranks, np.array([[0, 1]]), observed, as_lanes(swaps)
    )
    assert found.reached == (abs(differences) >= abs(observed)).sum()
    assert found.variance == np.square(differences).mean()
    assert found.differing == (values[0] != values[1]).sum()
