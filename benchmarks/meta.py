"""False alarms, power and speed of `pool` and `factor_effects`: the tables of docs/pooling.md.

Usage: python benchmarks/meta.py [pool | factors | speed] [tables for each figure]
The error rates are seeded and take some minutes. `speed` takes seconds.
"""

import sys
import time
from unittest.mock import patch

import numpy as np
import pandas as pd

import srdmeta
from srdmeta import Scores
from srdmeta.analysis.factors import pattern


def studies(
    rng,
    count,
    *,
    lead=0,
    disagreement=0.5,
    methods=6,
    each=5,
    sizes=range(8, 28),
    design="any",
    rows="datasets",
):
    """Scores are a row effect, a method's effect in that study, and standard normal noise.

    Method 0 has the `lead`. The `design` says whether 0 and 1 are in "any" study, "both" in each, or "apart".
    """
    tables = {}
    for study in range(count):
        effects, others = rng.normal(0, disagreement, methods), 2 + rng.permutation(methods - 2)
        effects[: 2 if design == "apart" else 1] += lead
        order = {
            "any": rng.permutation(methods),
            "both": np.r_[0, 1, others],
            "apart": np.r_[int(study % 3 > 0), others],
        }
        chosen, n = order[design][:each], rng.choice(sizes)
        values = rng.normal(size=(n, 1)) + effects[chosen] + rng.normal(size=(n, each))
        tables[study] = Scores(values, methods=chosen, rows=rows)
    return tables


def pooled_rate(tables, count, **case):
    """Percent in which methods 0 and 1 differ at 0.05, unadjusted."""
    rng, found = np.random.default_rng(0), []
    while len(found) < tables:
        drawn = studies(rng, count, **case)
        if {0, 1} <= {name for scores in drawn.values() for name in scores.methods}:
            found.append(srdmeta.pool(drawn).versus(0).at[1, "pvalue"] <= 0.05)
    return 100 * np.mean(found)


def pool_rates(tables):
    cases = {
        "No disagreement": {"disagreement": 0},
        "Disagreement of sd 0.5": {},
        "sd 1": {"disagreement": 1},
        "sd 2": {"disagreement": 2},
        "sd 1 for this pair, 0.2 for the rest": {
            "disagreement": [1, 1, 0.2, 0.2, 0.2, 0.2],
            "design": "both",
        },
        "4 to 200 rows a study": {"sizes": [4, 8, 30, 200]},
        "3 of 10 methods in each study": {"methods": 10, "each": 3},
        "Both lead by 3, and never meet": {"lead": 3, "design": "apart"},
        "Two methods alone, sd 1": {"methods": 2, "each": 2, "disagreement": 1},
        "Two methods alone, sd 2": {"methods": 2, "each": 2, "disagreement": 2},
        "Merits of one data set each, sd 3": {"rows": "merits", "disagreement": 3},
        "*Power:* a lead of 1, both in every study": {"lead": 1, "design": "both"},
        "*Power:* the same, either may be absent": {"lead": 1},
    }
    print("| Percent separated, by number of studies | 3 | 6 | 20 |\n|---|---|---|---|")
    for name, case in cases.items():
        rates = [pooled_rate(tables, count, **case) for count in (3, 6, 20)]
        print(f"| {name} | " + " | ".join(f"{rate:.1f}" for rate in rates) + " |", flush=True)


A, B = np.indices((3, 4)).reshape(2, -1)
COLUMNS = pd.MultiIndex.from_arrays([A, B], names=["a", "b"])


def factorial(rng, n, *, offset=0.0, noise=1.0, twins=0.0, given=False, skew=False, digits=None):
    """Twelve methods in a 3 x 4 design, each the truth plus noise of sd 0.4."""
    truth = rng.normal(size=(n, 1))
    errors = rng.exponential(size=(n, 12)) if skew else rng.normal(size=(n, 12))
    if twins:  # two pairs of b's levels share most of their noise
        errors = np.sqrt(1 - twins) * errors + np.sqrt(twins) * rng.normal(size=(n, 6))[:, 2 * A + B // 2]
    values = truth + offset + 0.4 * noise * errors
    values = values if digits is None else values.round(digits)
    return Scores(values, methods=COLUMNS, reference=truth[:, 0] if given else None)


def factor_rates(tables, n, published=False, **case):
    """Percent of tables in which each term is significant."""
    rng = np.random.default_rng(0)
    found = [
        srdmeta.factor_effects(factorial(rng, n, **case), published=published, rng=seed).tests.filter(
            like="pvalue"
        )
        for seed in range(tables)
    ]
    return pd.DataFrame(100 * np.mean(np.array(found) <= 0.05, axis=0), found[0].index, ["level", "srd"])


def factors_rates(tables):
    every, rest = ["a", "b", "a:b"], ["b", "a:b"]
    crossed = np.array([[1.8, 1, 1.8, 1], [1, 1.8, 1, 1.8], [1.8, 1, 1, 1.8]]).ravel()
    # The terms that have no effect on the scores, and those that have none on SRD.
    cases = {
        "No effect": ({}, every, every),
        "Skewed noise, rounded to whole numbers": ({"skew": True, "digits": 0}, every, every),
        "Levels that are near twins": ({"twins": 0.9}, every, every),
        "`a` shifts the scores": ({"offset": 0.5 * A}, rest, rest),
        "`a` doubles the noise": ({"noise": 1 + (A == 0)}, every, rest),
        "`a` shifts the scores, `b` doubles the noise; given reference": (
            {"offset": 0.5 * A, "noise": 1 + (B == 0), "given": True},
            rest,
            ["a", "a:b"],
        ),
        "Both shift the scores; given reference": (
            {"offset": 0.5 * A + 0.3 * B, "given": True},
            ["a:b"],
            every,
        ),
        "Both add noise; given reference": (
            {"noise": 1 + 0.5 * (A == 0) + 0.5 * (B == 0), "given": True},
            every,
            ["a:b"],
        ),
        "`b` and `a:b` change the noise": ({"noise": crossed}, every, ["a"]),
    }
    print(
        "| Most false alarms of any term without effect, scores / SRD | 8 rows | 27 | 60 |\n|---|---|---|---|"
    )
    for name, (case, level, srd) in cases.items():
        # Fewer permutations give the same false alarms in a tenth of the time.
        with patch.multiple(pattern, MOST_DRAWS=199, FEWEST_DRAWS=199):
            rates = [factor_rates(tables, n, **case) for n in (8, 27, 60)]
        cells = [f"{rate['level'][level].max():.1f} / {rate['srd'][srd].max():.1f}" for rate in rates]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    others = {
        "*Power,* SRD: one level of `a` 1.6 times as noisy": (
            {"noise": 1 + 0.6 * (A == 0)},
            "a",
            "srd",
            tables,
        ),
        "*Power,* SRD of `a:b`: as in the last case": ({"noise": crossed}, "a:b", "srd", tables // 5),
        "*Power,* scores: one level of `a` higher by 0.15": (
            {"offset": 0.15 * (A == 0)},
            "a",
            "level",
            tables // 5,
        ),
        "*Published* ANOVA on the folds, no effect": ({"published": True}, "a", "srd", tables // 10),
    }
    for name, (case, term, on, size) in others.items():
        cells = [f"{factor_rates(size, n, **case).at[term, on]:.1f}" for n in (8, 27, 60)]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


def speed(_):
    rng = np.random.default_rng(0)

    def table(rows, columns):
        return pd.DataFrame(
            rng.normal(size=(rows, 1)) + rng.normal(0, 0.4, (rows, len(columns))), columns=columns
        )

    names = pd.Index([f"method {at}" for at in range(200)])
    many = {study: table(30, names[rng.permutation(200)[:20]]) for study in range(100)}
    crossed, leaderboard = (
        table(100, pd.MultiIndex.from_product([range(4), range(4), range(6)])),
        table(121, names[:179]),
    )

    def read(result, *parts):
        return [getattr(result, part) for part in ("verdict", *parts)]

    work = {
        "`compare` at 121 x 179, all pairs": lambda: read(
            srdmeta.compare(leaderboard), "ranking", "pairs", "covat", "gpcm"
        ),
        "`pool`: 100 studies of 30 x 20, 200 methods in all": lambda: read(
            srdmeta.pool(many), "ranking", "pairs"
        ),
        "`factor_effects` at 100 x 96": lambda: read(srdmeta.factor_effects(crossed), "levels"),
    }
    times = {}
    for name, run in work.items():
        for _ in range(4):
            start = time.perf_counter()
            run()
            times[name] = min(times.get(name, np.inf), time.perf_counter() - start)
    print("| Work | Seconds | Against the first line |\n|---|---|---|")
    for name, seconds in times.items():
        print(f"| {name} | {seconds:.2f} | {seconds / next(iter(times.values())):.1f} times |")


if __name__ == "__main__":
    parts = {"pool": pool_rates, "factors": factors_rates, "speed": speed}
    for part in sys.argv[1:2] or parts:
        parts[part](int(sys.argv[2]) if sys.argv[2:] else 1000)
        print()
