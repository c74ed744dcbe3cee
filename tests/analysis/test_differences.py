import numpy as np
import pytest

from srdmeta.analysis.differences import Differences
from srdmeta.analysis.options import rank_table
from srdmeta.kernels.pairs import pair_indices
from tests import naive


def unequal_methods(n, m):
    rng = np.random.default_rng([n, m])
    return (10 * rng.normal(size=(n, 1)) + rng.normal(size=(n, m)) * rng.uniform(2, 10, m)).round()


@pytest.mark.parametrize("n", [10, 60, 300])
def test_a_pvalue_does_not_depend_on_what_else_is_asked(n):
    ranked = rank_table(unequal_methods(n, 25))
    a, b = pair_indices(25)
    differences = Differences(ranked, 0.05, np.random.default_rng(3))
    some = np.random.default_rng(0).permutation(len(a))[:40]
    singly = [differences.pvalues(b[pair], a[pair])[0] for pair in some]
    everything = Differences(ranked, 0.05, np.random.default_rng(3)).all_pairs()[0]
    assert singly == everything[some].tolist() == differences.pvalues(a[some], b[some]).tolist()
    assert differences.pvalues(a[:0], b[:0]).size == 0


def test_drawn_swaps_estimate_the_pvalue_of_all_swaps():
    n = 14
    values = np.random.default_rng(4).normal(size=(n, 1)) + np.random.default_rng(5).normal(size=(n, 2))
    swaps = np.arange(1 << (n - 1))[:, None] >> np.arange(n) & 1
    every = abs(naive.swap_differences(*values.T, values.max(axis=1), swaps))
    drawn = Differences(rank_table(values), 0.05, 0).pvalues(0, 1)[0]
    assert drawn == pytest.approx((every >= every[0]).mean(), abs=0.012)  # three standard errors at most
