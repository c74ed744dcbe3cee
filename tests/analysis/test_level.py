from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from srdmeta import level
from tests import naive
from tests.samples import random_table


def test_demsar():
    result = level(pd.read_csv(Path(__file__).parent / "demsar2006.csv", index_col=0))
    assert result.ranking["mean_rank"].round(3).to_dict() == {
        "C4.5+m+cf": 1.929,
        "C4.5+m": 2.0,
        "C4.5+cf": 2.929,
        "C4.5": 3.143,
    }
    assert result.friedman_uncorrected.statistic == pytest.approx(9.857, abs=5e-4)
    assert result.critical_difference == pytest.approx(1.25, abs=5e-3)
    assert result.pairs.loc[0, ["w_plus", "w_minus"]].tolist() == [12, 93]


def test_garcia_and_herrera(shared):
    table = pd.read_csv(shared / "data/tables/garcia_herrera2008.csv", index_col=0)
    result = level(table)
    assert result.ranking.loc[table.columns, "mean_rank"].round(3).tolist() == [2.1, 3.25, 2.2, 4.333, 3.117]
    assert result.friedman_uncorrected.statistic == pytest.approx(39.647, abs=5e-4)
    assert result.iman_davenport.statistic == pytest.approx(14.309, abs=5e-4)


@pytest.mark.parametrize(("m", "alpha"), [(3, 0.05), (9, 0.1), (179, 0.01)])
def test_equals_scipy(m, alpha):
    table = random_table(20, m, levels=10)
    result = level(table, alpha=alpha)
    assert result.friedman == pytest.approx(tuple(stats.friedmanchisquare(*table.to_numpy().T)))
    q = stats.studentized_range.ppf(1 - alpha, m, np.inf)
    assert result.critical_difference == pytest.approx(q * np.sqrt(m * (m + 1) / 240))


def test_wilcoxon_ties_differences_that_differ_only_by_rounding_noise():
    hundredths = random_table(11, 3, levels=12) + 80
    for pair in level(hundredths / 100).pairs.itertuples():
        differences = hundredths[pair.a] - hundredths[pair.b]
        assert pair.pvalue == pytest.approx(naive.signed_rank_pvalue(differences, keep_zeros=True))


def test_wilcoxon_on_many_rows():
    table = random_table(300, 2, levels=12)
    expected = stats.wilcoxon(table["m0"], table["m1"], zero_method="pratt", correction=True, method="approx")
    assert level(table).pairs["pvalue"].item() == pytest.approx(expected.pvalue)


def test_direction_by_row():
    table = random_table(10, 4)
    flipped = table.mul(np.where(table.index == "r2", -1, 1), axis=0)
    mixed = level(flipped, higher_is_better={"r2": False}).ranking
    assert mixed["mean_rank"].equals(level(table).ranking["mean_rank"])
    assert mixed["mean_score"].isna().all()


def test_identical_methods():
    result = level(np.tile(np.arange(9.0)[:, None], 3))
    assert result.friedman == result.iman_davenport == (0, 1)
    assert (result.pairs["pvalue"] == 1).all()
