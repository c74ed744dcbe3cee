"""A comparison of every kind that the page must be right for."""

from functools import cache

import numpy as np
import pandas as pd

import srdmeta
from srdmeta import Scores

AWKWARD = [
    "</script><b id=injected>",
    "=1+1",
    "50%_a&b|c",
    "[red]*",
    "_under $x$ $",
    "Żółć Ångström",
    "α-β ν-SVM Ω",
    'it\'s "tuned" \\n',
    "Support vector machine, radial (tuned C)",
    "{{ 7 * 7 }}",
    "<!-- open",
    "@sum",
    "plain",
]


def accuracies(rows=24, methods="ABCD", step=0.02, seed=0):
    """Each method is worse than the one before by `step`."""
    rng, m = np.random.default_rng(seed), len(methods)
    values = rng.uniform(0.6, 0.9, (rows, 1)) - step * np.arange(m) + rng.normal(0, 0.015, (rows, m))
    return pd.DataFrame(values.round(4), [f"set {i}" for i in range(rows)], list(methods))


def with_gaps():
    table = accuracies()
    table.iloc[:5, 1] = table.iloc[3:6, 2] = np.nan
    return table


def with_runs():
    return pd.concat({run: accuracies(8, seed=run) for run in range(3)}, names=["run", "data"])


def two_metrics(**options):
    parts = {"accuracy": accuracies(12, step=0.04), "Time / s": 100 * accuracies(12, step=0.04, seed=1)}
    frame = pd.concat(parts, names=["metric", "data"])
    return Scores(frame, metric="metric", higher_is_better={"Time / s": False}, **options)


KINDS = {
    "clear": lambda: srdmeta.compare(accuracies()),
    "close": lambda: srdmeta.compare(accuracies(step=0.002)),
    "two": lambda: srdmeta.compare(accuracies(3, "AB")),
    "identical": lambda: srdmeta.compare(pd.DataFrame({"one": [1, 2, 3], "two": [1, 2, 3]})),
    "numbered": lambda: srdmeta.compare(Scores(accuracies(methods=[7, 2, "C", 0.5])), control=2),
    "awkward": lambda: srdmeta.compare(accuracies(20, AWKWARD, step=0.006), margin=0.02),
    "lower": lambda: srdmeta.compare(accuracies(), higher_is_better=False),
    "control": lambda: srdmeta.compare(accuracies(), control="B", margin=0.03),
    "nemenyi": lambda: srdmeta.compare(accuracies(), control="B", adjustment="nemenyi"),
    "published": lambda: srdmeta.compare(accuracies(), published=True, extremes=True),
    "units": lambda: srdmeta.compare(
        accuracies().mul(10.0 ** (np.arange(24) % 6), axis=0), higher_is_better=True
    ),
    "available": lambda: srdmeta.compare(Scores(with_gaps(), missing="available")),
    "worst": lambda: srdmeta.compare(Scores(with_gaps(), missing="worst")),
    "dropped": lambda: srdmeta.compare(Scores(with_gaps(), missing="drop-rows")),
    "runs": lambda: srdmeta.compare(Scores(with_runs(), run="run")),
    "metrics": lambda: srdmeta.compare(two_metrics()),
    "metrics and a mean": lambda: srdmeta.compare(two_metrics(), reference="mean"),
    "splits": lambda: srdmeta.compare(Scores(accuracies(10), rows="splits", test_size=0.2)),
    "merits": lambda: srdmeta.compare(Scores(accuracies(), rows="merits")),
    "given": lambda: srdmeta.compare(Scores(accuracies(), reference="A")),
    "no SRD": lambda: srdmeta.compare(accuracies().assign(A=1.0)),
}


@cache
def comparison(kind):
    return KINDS[kind]()
