import tomllib
from decimal import Decimal

import pandas as pd
import pytest

from srdmeta import InputError
from srdmeta.studies.claims import AnyClaim
from srdmeta.studies.evidence import Evidence, Measure, matching
from srdmeta.studies.evidence import Test as PairTest
from srdmeta.studies.schema import Section, build

NAMES = ["A", "B", "C", "D", "Worst"]
PLACES = pd.Series([0, 1, 5, 7], NAMES[:4])  # on a line, for COVAT


def measure(label, values, higher=True):
    return Measure(label, pd.Series(values, NAMES), higher)


def pvalues(label, *unseparated):
    square = pd.DataFrame(0.01, NAMES, NAMES)
    for a, b in unseparated:
        square.loc[a, b] = square.loc[b, a] = 0.3
    return PairTest(label, square)


EVIDENCE = Evidence(
    {
        "SRD": measure("the SRD", [10.04, 20, 20, 47.8022, 60], higher=False),
        "one: x": measure("x", [0.9, 0.8, 0.7, 0.1, 0.1]),
        "one: y": measure("y", [0.5, 0.8, 0.6, 0.05, 0.05]),
        "Friedman": Measure("the statistic", pd.Series({"": 9.857})),
        **{f"COVAT against {name}": Measure("", (PLACES - at).abs(), False) for name, at in PLACES.items()},
    },
    {"SRD": pvalues("the test", "BC"), "other": pvalues("another test", "BC", "AB")},
    named_only=("Worst",),
)


class OneClaim(Section):
    claim: AnyClaim


def check(settings):
    given = tomllib.loads(f'claim = {{ text = "t", {settings} }}', parse_float=Decimal)
    return build(OneClaim, given).claim.check(EVIDENCE)


@pytest.mark.parametrize(
    ("settings", "holds"),
    [
        ('kind = "value", equals = { D = 47.802, A = 10 }', True),
        ('kind = "value", equals = { D = 47.803 }', False),
        ('kind = "value", equals = { A = 10.0 }', True),
        ('kind = "value", equals = { A = 10.00 }', False),  # a trailing zero is a printed digit
        ('kind = "value", by = "Friedman", equals = 9.86', True),
        ('kind = "value", by = "Friedman", equals = 9.85', False),
        ('kind = "value", by = "one: *", equals = { A = [0.9, 0.5], B = 0.8 }', True),
        ('kind = "value", by = "one: *", equals = { A = [0.5, 0.9] }', False),
        ('kind = "range", max = 50', True),  # Worst is no method
        ('kind = "range", methods = ["*", "Worst"], max = 50', False),
        ('kind = "range", methods = ["B", "C"], min = 20, max = 20', True),
        ('kind = "range", by = "one: *", min = 0.1', False),
        ('kind = "first", methods = "A"', True),
        ('kind = "first", methods = ["A", "B"]', False),  # a tie is no lead
        ('kind = "first", methods = ["C", "A", "B"]', True),
        ('kind = "first", by = "one: *", methods = "A"', False),
        ('kind = "first", by = "one: *", over = "mean", methods = "B"', True),
        ('kind = "first", by = "one: *", over = "range", methods = "B"', True),
        ('kind = "last", methods = "D"', True),
        ('kind = "last", methods = "A"', False),
        ('kind = "last", by = "one: x", methods = "D"', True),
        ('kind = "order", order = ["A", ["C", "B"], "D", "Worst"]', True),
        ('kind = "order", order = ["A", "B", "C"]', False),
        ('kind = "order", order = ["A", "*", "D"]', True),
        ('kind = "order", order = ["D", "*"]', False),
        ('kind = "order", order = ["A", "B"], test = "SRD"', True),
        ('kind = "order", order = ["B", "A"], test = "SRD"', False),
        ('kind = "order", order = ["A", "B"], test = ["SRD", "other"]', False),
        ('kind = "beats", pairs = [["A", "B"], ["C", "D"]]', True),
        ('kind = "beats", pairs = [["A", "B"], ["D", "C"]]', False),
        ('kind = "higher", by = "one: x", than = "one: y"', False),
        ('kind = "higher", by = "one: x", than = "one: y", methods = ["A", "C", "D"]', True),
        ('kind = "not-separated", methods = ["B", "C"], test = "*"', True),
        ('kind = "not-separated", methods = ["A", "B", "C"], test = "other"', False),
        ('kind = "groups", groups = [["B", "C"]]', True),
        ('kind = "groups", groups = [["B", "C"]], test = "other"', False),
        ('kind = "groups", groups = [["A", "B"], ["B", "C"]], test = "other"', True),
        ('kind = "cluster", methods = ["C", "D"]', True),
        ('kind = "cluster", methods = ["A", "B", "C"]', False),
    ],
)
def test_each_kind(settings, holds):
    assert check(settings).holds == holds


@pytest.mark.parametrize(
    ("settings", "text"),
    [
        (
            'kind = "value", equals = { D = 47.80, A = 11.0 }',
            "The SRD is 10.0 for A (printed: 11.0). The rest is as printed.",
        ),
        ('kind = "first", methods = "D"', "By the SRD, A (10.04) comes first; D (47.8) is in place 4 of 4."),
        (
            'kind = "first", by = "one: *", methods = "A"',
            "It fails on 1 of the 2 figures. By y, B (0.8) comes first; A (0.5) is in place 3 of 4.",
        ),
        ('kind = "order", order = ["D", "A"]', "By the SRD, A (10.04) is ahead of D (47.8)."),
        ('kind = "order", order = ["B", "C"]', "By the SRD, B and C tie at 20."),
        ('kind = "range", max = 30', "The SRD is 47.8 for D, where the claim needs at most 30."),
        (
            'kind = "higher", by = "one: y", than = "one: x", methods = ["A", "B"]',
            "Y does not exceed x for A and B. For A it is 0.5 against 0.9.",
        ),
        ('kind = "not-separated", methods = ["A", "B"]', "The test separates A from B (p = 0.010)."),
    ],
)
def test_a_failure_shows_its_numbers(settings, text):
    assert check(settings).text == text


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('kind = "first", methods = "E"', "no method 'E'. Choose from A, B, C or D"),
        ('kind = "first", methods = "*"', "against others"),
        ('kind = "order", order = ["A", "A"]', "name each once"),
        ('kind = "beats", pairs = ["A", "B"]', "against others"),
        ('kind = "first", by = "speed", methods = "A"', "no measure 'speed'"),
        ('kind = "first", by = ["SRD", "one: x"], over = "mean", methods = "A"', "all better when higher"),
        ('kind = "not-separated", methods = "A"', "at least two"),
        ('kind = "groups", groups = [["A", "B"]], test = "F"', "no test 'F'"),
        ('kind = "value", equals = { A = [1, 2] }', "one for each measure"),
        ('kind = "range"', "a min, a max or both"),
        ('kind = "cluster", methods = "*"', "one outside"),
        ('kind = "higher", by = "SRD", than = "one: *"', "as many as"),
    ],
)
def test_a_claim_that_says_nothing_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        check(settings)


def test_only_the_star_is_special_in_a_name():
    known = ["C4.5+m", "C445m", "SVM (linear)", "K*", "KNN"]
    assert matching(["C4.5*", "SVM (*)", "K*"], known, "method") == ["C4.5+m", "SVM (linear)", "K*"]
    assert matching(["a[1]?*"], ["a[1]?b", "a1xb"], "method") == ["a[1]?b"]
