import numpy as np
import pytest
from scipy.stats import rankdata

from srdmeta.kernels.ranks import doubled_ranks
from tests.samples import random_table


@pytest.mark.parametrize("levels", [None, 3, 50])
@pytest.mark.parametrize("shape", [(1, 4), (2, 3), (64, 5), (700, 90), (20_000, 3)])
def test_equal_scipy(shape, levels):
    values = random_table(*shape, levels=levels).to_numpy().T
    assert (doubled_ranks(values) == 2 * rankdata(values, axis=1)).all()


@pytest.mark.parametrize("pair", [(0.1 + 0.2, 0.3), (1 - 0.9999, 1e-4), (0.0, -0.0), (1e20 + 16384, 1e20)])
def test_rounding_noise_ties(pair):
    assert doubled_ranks(np.array([*pair, -1.0])).tolist() == [5, 5, 2]


@pytest.mark.parametrize("pair", [(1e9 + 1, 1e9 + 2), (1e12 + 1, 1e12 + 2), (7e-17, 8e-17), (0.0, 5e-324)])
def test_real_differences_stay(pair):
    assert doubled_ranks(np.array([*pair[::-1], -1.0])).tolist() == [6, 4, 2]


@pytest.mark.parametrize("sign", [1, -1])
def test_values_that_differ_in_the_bits_that_carry_positions(sign):
    values = sign * (1e11 + np.random.default_rng(0).permutation(50_000))
    assert (doubled_ranks(values) == 2 * rankdata(values)).all()


def test_noise_of_a_sum_is_judged_by_its_terms():
    assert doubled_ranks(np.array([0.1 + 0.2 - 0.3, 0.0, 1.0]), np.ones(3)).tolist() == [3, 3, 6]


def test_small_steps_do_not_chain_into_one_tie():
    assert doubled_ranks(1 + 3e-13 * np.arange(6)).tolist() == [3, 3, 7, 7, 11, 11]
