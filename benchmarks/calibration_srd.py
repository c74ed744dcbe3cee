"""How often each test finds a difference that is not there, and one that is. Seeded.

python benchmarks/calibration_srd.py [TABLES]      2,000 tables a cell by default: about 10 minutes on two cores
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import srdmeta
from srdmeta.analysis.adjust import holm
from srdmeta.analysis.differences import Differences
from srdmeta.analysis.options import rank_table
from srdmeta.analysis.randomization import pvalues_of
from srdmeta.kernels.srd import srd_against

ALPHA = 0.05
ROWS = (8, 13, 27, 60, 200)
SCORES = {
    "continuous": lambda x: x,
    "rounded": lambda x: np.round(80 + 4 * x),
    "ceiling": lambda x: np.minimum(np.round(97 + 6 * x, 1), 100),
    "heavy tails": lambda x: x,
    "offset": lambda x: x + 3 * np.arange(x.shape[1]),
    "scale": lambda x: x * 3.0 ** np.arange(x.shape[1]),
}
GRID = [
    *product(ROWS, ["best", "mean", "external"], list(SCORES)[:4], [4]),
    *product(ROWS, ["external"], ["offset", "scale"], [4]),
]
BEYOND = [
    *product([13, 27], ["median", "mean-rank", "consensus"], ["continuous"], [4]),
    *product([300], ["best", "mean", "external"], ["continuous", "ceiling"], [4]),
    *product([27], ["best", "external"], ["continuous", "ceiling"], [20]),
]
POWER = [
    (n, noise, offset, reference)
    for reference, offset in product(["external", "best"], [0.0, 3.0])
    for n, noise in [(13, 2.5), (27, 2.0), (60, 1.7)]
]


def ranked_tables(n, reference, scores, m, signal, tables, seed):
    """Each method is `signal` x the truth plus its own noise: all equally good, or with no signal all useless."""
    rng = np.random.default_rng([n, m, signal, seed, *(reference + scores).encode()])
    while tables:
        truth = rng.normal(size=n)
        noise = rng.standard_t(2, (n, m)) if scores == "heavy tails" else rng.normal(size=(n, m))
        values = SCORES[scores](truth[:, None] + 0.4 * noise if signal else noise)
        try:
            yield rank_table(
                srdmeta.Scores(values), reference=truth if reference == "external" else reference
            )
            tables -= 1
        except srdmeta.InputError:  # the ceiling made the reference constant, which srdmeta refuses
            continue


def false_alarms(n, reference, scores, m, tables=2000, seed=0):
    """Percent of tables, by test. The steps are those of `compare`, less the ones that decide nothing."""
    found = []
    cell = (n, reference, scores, m)
    noise, equal = (ranked_tables(*cell, signal, tables, seed) for signal in (0, 1))
    for number, (useless, ranked) in enumerate(zip(noise, equal, strict=True)):
        first = useless.ranks[:1]  # one method a table: more would only cost time
        gold = useless.fusion.apart()[1][:1] if useless.fusion else useless.reference_ranks[None]
        differences = Differences(ranked, ALPHA, number)
        pairs, gpcm = differences.all_pairs()[0], srdmeta.gpcm(ranked).pairs
        pvalues = {
            "random": pvalues_of(srd_against(first, gold), first, gold)[0][0],
            "one pair": pairs[0],
            "any pair": holm(pairs).min(),
            "GPCM, one pair": gpcm["pvalue"].iloc[0],
            "GPCM, any pair": gpcm["pvalue_adjusted"].min(),
        }
        if reference == "best":
            level = srdmeta.level(ranked.table)
            pvalues |= {
                "Friedman": level.friedman.pvalue,
                "level, any pair": level.pairs["pvalue_adjusted"].min(),
            }
        low, high = differences.intervals()
        found.append({**pvalues, "low": low[0], "high": high[0], "srd": ranked.percent(ranked.srd).mean()})
    frame = pd.DataFrame(found)
    expected = frame.pop("srd").mean()
    missed = (frame.pop("low") > expected) | (frame.pop("high") < expected)
    return 100 * (frame <= ALPHA).assign(**{"interval misses": missed}).mean()


def published_false_alarms(n, reference, scores, m, tables=2000, seed=0):
    cell = (n, reference, scores, m)
    found = []
    noise, equal = (ranked_tables(*cell, signal, tables, seed) for signal in (0, 1))
    for useless, ranked in zip(noise, equal, strict=True):
        pairs = srdmeta.cross_validate(ranked).tests["wilcoxon_pvalue"]
        gpcm = srdmeta.gpcm(ranked, published=True).pairs["pvalue"]
        random = srdmeta.randomization_test(useless, published=True)["pvalue"].iloc[0]
        found.append([random, pairs[0], pairs.min(), gpcm[0], gpcm.min()])
    tests = ["random", "one pair", "any pair", "GPCM, one pair", "GPCM, any pair"]
    return 100 * (pd.DataFrame(found, columns=tests) <= ALPHA).mean()


def power(n, times_the_noise, offset=0.0, reference="external", tables=2000, seed=0):
    """Percent of tables where two methods are told apart. For "best", a third method always scores highest."""
    rng = np.random.default_rng([n, seed])
    swaps = halvings = 0
    for number in range(tables):
        truth = rng.normal(size=n)
        values = truth[:, None] + 0.4 * rng.normal(size=(n, 2)) * [1, times_the_noise] - [0, offset]
        table = np.column_stack([values, truth + 10]) if reference == "best" else values
        ranked = rank_table(srdmeta.Scores(table), reference="best" if reference == "best" else truth)
        swaps += Differences(ranked, ALPHA, number).pvalues(0, 1)[0] <= ALPHA
        halvings += (
            srdmeta.cross_validate(ranked, folds="halves", rng=number).tests["alpaydin_pvalue"][0] <= ALPHA
        )
    return {"srdmeta": 100 * swaps / tables, "Alpaydin": 100 * halvings / tables}


def report(title, measure, cells, tables):
    print(f"\n{title}", flush=True)
    rows = Parallel(n_jobs=-1, return_as="generator")(
        delayed(measure)(*cell, tables=tables) for cell in cells
    )
    found = {}
    for cell, row in zip(cells, rows, strict=True):
        found[cell] = row
        print(f"{len(found)}/{len(cells)}", cell, *pd.Series(row).round(1), file=sys.stderr, flush=True)
    frame = pd.DataFrame(found).T
    print(frame.round(1).to_string(), flush=True)
    return frame


def main():
    tables = int(sys.argv[1]) if sys.argv[1:] else 2000
    grid = report("False alarms: rows, reference, scores, methods", false_alarms, GRID, tables)
    print("\nHighest by rows\n" + grid.groupby(level=0).max().round(1).to_string())
    report("False alarms beyond the grid", false_alarms, BEYOND, tables)
    continuous = [cell for cell in GRID if cell[2] == "continuous"]
    report("False alarms of the published procedure", published_false_alarms, continuous, tables)
    report("Power: rows, noise, offset, reference", power, POWER, tables)


if __name__ == "__main__":
    main()
