"""Each public function, DataFrame in and labelled result out, beside the best of NumPy and SciPy.

python benchmarks/engine.py [WORK ...]      WORK: srd folds tests covat gpcm null
"""

import sys
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special, stats
from scipy.spatial.distance import pdist, squareform
from timing import SHAPES, best_times, duration, print_row, scores

import srdmeta

SAMPLED_PAIRS = 100  # SciPy's time for all pairs is scaled up from so many
BLAS_CELLS = 1 << 22  # the indicator matrices go through in blocks of this size
BLAS_MOST_BLOCKS = 24  # and their time is scaled up from so many


def plain_srd(values):
    return np.abs(stats.rankdata(values, axis=0) - stats.rankdata(values.max(axis=1))[:, None]).sum(axis=0)


def srd(table):
    def baseline():
        raw = plain_srd(table.to_numpy())
        return pd.DataFrame({"srd": raw, "srd_percent": 100 * raw / (len(table) ** 2 // 2)}, table.columns)

    assert (srdmeta.srd(table)["srd"] == baseline()["srd"]).all()
    return best_times(lambda: srdmeta.srd(table), baseline)


def folds(table):
    def baseline():
        values = table.to_numpy()
        kept = [np.delete(values, block, axis=0) for block in np.array_split(np.arange(len(values)), 7)]
        return pd.DataFrame([100 * plain_srd(x) / (len(x) ** 2 // 2) for x in kept], columns=table.columns)

    assert np.allclose(srdmeta.cross_validate(table).folds, baseline())
    return best_times(lambda: srdmeta.cross_validate(table).folds, baseline)


def tests(table):
    """Our time includes the fold values; SciPy is handed them."""
    values = srdmeta.cross_validate(table).folds.to_numpy().T
    pairs = list(combinations(values, 2))
    sample = pairs[:: len(pairs) // SAMPLED_PAIRS + 1]

    def baseline():
        for a, b in sample:
            if (a != b).any():
                stats.wilcoxon(a, b)
                stats.binomtest(int((a > b).sum()), int((a != b).sum()))

    ours, theirs = best_times(lambda: srdmeta.cross_validate(table).tests, baseline)
    return ours, theirs * len(pairs) / len(sample)


def covat(table):
    def baseline():
        matrix = squareform(pdist(stats.rankdata(table.to_numpy().T, axis=1), "cityblock"))
        order = np.argsort(matrix.sum(axis=1))
        names = table.columns[order]
        return pd.DataFrame(matrix[np.ix_(order, order)] * (100 / (len(table) ** 2 // 2)), names, names)

    assert np.allclose(srdmeta.covat(table).matrix.loc[baseline().index, baseline().index], baseline())
    return best_times(lambda: srdmeta.covat(table), baseline)


def gpcm(table):
    """The baseline gives the counts and McNemar's test; ours has the jackknife and Holm instead."""
    n, m = table.shape
    step = max(1, BLAS_CELLS // (n * m))
    starts = range(0, n, step)
    sample = starts[len(starts) // BLAS_MOST_BLOCKS // 2 :: len(starts) // BLAS_MOST_BLOCKS + 1]
    counts = np.zeros((3, m, m))

    def count():
        counts[:] = 0
        values = table.to_numpy()
        gold = values.max(axis=1)
        for start in sample:
            i, j = np.nonzero(gold[start : start + step, None] > gold)
            upper, lower = values[start + i], values[j]
            agree, disagree = (upper > lower).astype(np.float32), (upper < lower).astype(np.float32)
            counts[:] += agree.T @ agree, agree.T @ disagree, disagree.T @ disagree

    def label():
        a, b = np.triu_indices(m, 1)
        frame = {"A": counts[0, a, b], "B": counts[1, a, b], "C": counts[1, b, a], "D": counts[2, a, b]}
        pvalue = special.erfc(
            abs(frame["B"] - frame["C"]) / np.sqrt(2 * np.maximum(frame["B"] + frame["C"], 1))
        )
        return pd.DataFrame({"a": table.columns[a], "b": table.columns[b], **frame, "pvalue": pvalue})

    ours, counting, labelling = best_times(lambda: srdmeta.gpcm(table).pairs, count, label)
    if len(sample) == len(starts):
        assert (srdmeta.gpcm(table).pairs[list("ABCD")] == label()[list("ABCD")]).all(axis=None)
    return ours, counting * len(starts) / len(sample) + labelling


def null(table):
    values, gold = table.iloc[:, 0], table.max(axis=1)
    points = [0.05, 0.25, 0.5, 0.75, 0.95]

    def baseline():
        rng = np.random.default_rng(0)
        ranks, gold_ranks = (2 * stats.rankdata([values, gold], axis=1)).astype(np.int16)
        block = np.tile(ranks, (10_000, 1))
        sums = [np.abs(rng.permuted(block, axis=1, out=block) - gold_ranks).sum(axis=1) for _ in range(100)]
        return np.quantile(np.concatenate(sums) / 2, points)

    return best_times(lambda: srdmeta.null_distribution(values, gold).ppf(points), baseline)


def main():
    works = {work.__name__: work for work in (srd, folds, tests, covat, gpcm, null)}
    print_row("Work", "Ties", *(f"{n:,} x {m:,}" for n, m in SHAPES))
    print_row(*["---"] * (len(SHAPES) + 2))
    for name in sys.argv[1:] or works:
        for ties in (False, True):
            times = [works[name](scores(*shape, ties)) for shape in SHAPES[: 2 if name == "null" else None]]
            cells = [
                f"{theirs / ours:,.{int(theirs < 10 * ours)}f}x ({duration(ours)})" for ours, theirs in times
            ]
            print_row(name, "yes" if ties else "no", *cells)


if __name__ == "__main__":
    main()
