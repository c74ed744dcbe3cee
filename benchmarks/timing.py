"""Timing and tables that the benchmark scripts share."""

import time
from collections.abc import Callable
from operator import attrgetter

import numpy as np
import pandas as pd

SHAPES = [(27, 11), (121, 179), (1000, 100), (10_000, 100), (1000, 1000)]


def scores(n: int, m: int, ties: bool) -> pd.DataFrame:
    """Accuracies in percent of methods that follow one truth, some closely. With ties, to one decimal."""
    rng = np.random.default_rng([n, m])
    values = 75 + 8 * rng.normal(size=(n, 1)) + rng.normal(size=(n, m)) * rng.uniform(2, 8, m)
    return pd.DataFrame(values.round(1) if ties else values, columns=[f"method {j}" for j in range(m)])


def everything(comparison: object) -> list[object]:
    """Read the parts of a comparison that are worked out on first use, all pairs included."""
    parts = (
        "verdict",
        "ranking",
        "pairs",
        "level.pairs",
        "randomization",
        "cross_validation",
        "covat",
        "gpcm",
    )
    return [attrgetter(part)(comparison) for part in parts]


def best_times(*calls: Callable[[], object], seconds: float = 1.0) -> list[float]:
    """The fastest run of each call. The calls take turns, so that a noisy moment hits them alike."""
    best = [float("inf")] * len(calls)
    spent = [0.0] * len(calls)
    runs = 0
    # The first run may compile or import, so only a very slow call is judged by it alone.
    while waiting := [i for i, total in enumerate(spent) if total < seconds or (runs < 3 and total < 10)]:
        for i in waiting:
            start = time.perf_counter()
            calls[i]()
            took = time.perf_counter() - start
            best[i] = min(best[i], took)
            spent[i] += took
        runs += 1
    return best


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_row(*cells: object) -> None:
    """One row of a Markdown table, ready for the docs."""
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
