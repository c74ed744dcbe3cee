import numpy as np
import pytest
from scipy import stats

from srdmeta.kernels.paired import PairedScores, summarise
from srdmeta.kernels.pairs import pair_indices
from srdmeta.kernels.walsh import hodges_lehmann
from tests import naive


def cases(seed, most):
    """Heavy-tailed scores; some with ties, some with gaps, some compared relatively."""
    rng = np.random.default_rng(seed)
    values = rng.standard_t(2, (3, rng.integers(1, most))).round([12, 1, 0][seed % 3])
    values[rng.random(values.shape) < 0.2 * (seed % 5 == 0)] = np.nan
    pairs = PairedScores(values, *pair_indices(3), relative=seed % 4 == 0)
    a, b = values[pairs.a], values[pairs.b]
    lines = (a - b) / (np.maximum(abs(a) + abs(b), 1e-99) / 2 if pairs.relative else 1)
    return pairs, [line[line == line].round(11) for line in lines]


@pytest.mark.parametrize("seed", range(30))
def test_wilcoxon_equals_every_pattern_of_signs(seed):
    pairs, lines = cases(seed, 11)
    expected = [naive.signed_rank_pvalue(line, keep_zeros=True) for line in lines]
    assert summarise(pairs).wilcoxon_pvalue == pytest.approx(expected)


@pytest.mark.parametrize("n", [30, 50, 64])
@pytest.mark.parametrize("digits", [9, 1, 0])
def test_wilcoxon_is_exact_on_longer_tables(n, digits):
    values = (3 * np.random.default_rng(n).normal(size=(4, n)) + np.arange(4)[:, None]).round(digits)
    found = summarise(pairs := PairedScores(values, *pair_indices(4))).wilcoxon_pvalue
    for pvalue, d in zip(found, (values[pairs.a] - values[pairs.b]).round(9), strict=True):
        ranks, chances = (2 * stats.rankdata(abs(d))).astype(int), np.ones(1)
        for rank in ranks[d != 0]:
            chances = np.convolve(chances, np.r_[0.5, np.zeros(rank - 1), 0.5])
        assert pvalue == pytest.approx(
            min(1, 2 * chances[: min(ranks[d > 0].sum(), ranks[d < 0].sum()) + 1].sum())
        )


@pytest.mark.parametrize("seed", range(40))
def test_the_estimate_and_its_interval_are_walsh_averages(seed):
    pairs, lines = cases(seed, 64)
    for found, d in zip(hodges_lehmann(pairs, 0.1).T, lines, strict=True):
        walsh, chances = np.sort(((d[:, None] + d) / 2)[np.triu_indices(len(d))]), np.ones(1)
        for rank in range(len(d)):
            chances = np.convolve(chances, np.r_[0.5, np.zeros(rank), 0.5])
        k = (chances.cumsum() <= 0.05).sum()
        expected = [np.median(walsh) if len(d) else np.nan, *(walsh[[k - 1, -k]] if k else [np.nan] * 2)]
        assert found == pytest.approx(expected, nan_ok=True, abs=1e-9)
