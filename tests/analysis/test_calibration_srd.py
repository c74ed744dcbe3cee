"""A quick form of benchmarks/calibration_srd.py. The bounds allow three standard errors of so few tables."""

import pytest

from benchmarks.calibration_srd import false_alarms, power, published_false_alarms


@pytest.mark.parametrize(
    "cell",
    [(13, "best", "ceiling", 4), (27, "mean", "continuous", 4), (13, "external", "offset", 4)],
    ids=str,
)
def test_false_alarms_stay_near_alpha(cell):
    assert false_alarms(*cell, tables=300).drop("interval misses").max() <= 8.8


def test_the_published_procedure_shows_its_known_false_alarms():
    rates = published_false_alarms(27, "best", "continuous", 4, tables=150)
    assert rates[["random", "one pair"]].min() > 30


def test_power():
    found = power(27, 2.0, tables=300)
    assert found["srdmeta"] > max(38, found["Alpaydin"])
