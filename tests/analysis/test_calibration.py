"""A quick form of benchmarks/calibration.py. The bounds allow three standard errors of so few tables."""

import pytest

from benchmarks.calibration import AWKWARD, best_errors, best_named, on_awkward_rows, on_splits


@pytest.mark.parametrize(("cell", "least"), [((8, 7, 3.0), 95), ((13, 10, 1.8), 82), ((27, 11, 1.1), 74)])
def test_the_best_is_named(cell, least):
    assert best_named(*cell, tables=300, peers=False)["srdmeta"] >= least


@pytest.mark.parametrize(
    "cell", [(6, "ties", 5, 2), (27, "skew", 4, 4), (60, "unequal variances", 5, 2)], ids=str
)
def test_the_best_is_seldom_named_falsely_or_left_out(cell):
    assert best_errors(*cell, tables=400).max() <= 8.3


def test_splits():
    equal = on_splits("1-NN", 120, 4, 5, 5, tables=150)
    assert equal["srdmeta"] <= 10 < 35 <= equal["Wilcoxon"]
    assert on_splits("LDA", 120, 4, 5, 5, shift=1.9, tables=100)["srdmeta"] >= 42


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_rows(kind):
    assert on_awkward_rows(kind, 13, tables=80).max() <= 12.5
