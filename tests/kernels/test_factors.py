import numpy as np
import pytest

from srdmeta.kernels.factors import permuted_srd
from srdmeta.kernels.ranks import doubled_ranks
from tests import naive


@pytest.mark.parametrize("digits", [0, 1, 9])
def test_each_deal_gives_the_srd_of_the_dealt_scores(digits):
    rng = np.random.default_rng(digits)
    scores, reference = rng.normal(size=(2, 3, 11)).round(digits), rng.normal(size=11).round(digits)
    deals = np.random.default_rng([7, 0]).permuted(np.tile(np.arange(3), (20, 11, 1)), axis=2)
    expected = [
        [[naive.srd(group.T[deal == level], reference) for level in range(3)] for group in scores]
        for deal in deals
    ]
    assert permuted_srd(scores, doubled_ranks(reference), 20, 7).tolist() == expected
