"""How often the verdict is wrong, and how often it finds the best method. Seeded.

python benchmarks/calibration.py [PART ...]      power, best, splits or rows; all four take about 10 minutes

The part `power` needs the package arch. calibration_srd.py measures the tests on SRD in more settings.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.spatial.distance import cdist

import srdmeta
from srdmeta import Scores

ALPHA = 0.05
NOISE = {
    "normal": lambda rng, n, m: rng.normal(size=(n, m)),
    "ties": lambda rng, n, m: rng.normal(size=(n, m)).round(),
    "skew": lambda rng, n, m: 1 - rng.exponential(size=(n, m)),
    "unequal variances": lambda rng, n, m: (
        rng.normal(size=(n, m)) * np.geomspace(3, 0.3, m)[np.r_[0, m - 1, 1 : m - 1]]
    ),
}
# Equal means, but the noisier method is the better one in most rows: "equal" then depends on the measure.
BOTH = {"skew and unequal variances": lambda rng, n, m: NOISE["skew"](rng, n, m) * np.r_[3, np.ones(m - 1)]}


def percent(outcomes):
    return 100 * pd.DataFrame(outcomes).mean()


def best_named(n, m, lead, equal=1, tables=1000, peers=True):
    """Percent of tables in which a best method is named. The first `equal` methods lead the rest."""
    rng, found = np.random.default_rng([n, m]), []
    for number in range(tables):
        values = 3 * rng.normal(size=(n, 1)) + rng.normal(size=(n, m)) + lead * (np.arange(m) < equal)
        level = srdmeta.level(Scores(values))
        found.append({"srdmeta": level.best is not None and level.best < equal})
        if peers:
            from arch.bootstrap import MCS

            pairs = level.pairs
            own = pairs[(pairs["a"] == level.leader) | (pairs["b"] == level.leader)]
            first, second = np.sort(level.places["mean_rank"])[:2]
            confidence_set = MCS(-values, ALPHA, reps=500, block_size=1, seed=number)
            confidence_set.compute()
            found[-1] |= {
                "Wilcoxon-Holm": own["separated"].all(),
                "Nemenyi": second - first > level.critical_difference,
                "model confidence set": len(confidence_set.included) == 1,
            }
    return percent(found)


def best_errors(n, noise, m, equal, tables=2000):
    """The first `equal` methods are best, and the others far behind."""
    rng, found = np.random.default_rng([n, m, equal, *noise.encode()]), []
    for _ in range(tables):
        values = (
            50 + rng.integers(-9, 9, (n, 1)) + (NOISE | BOTH)[noise](rng, n, m) - 6 * (np.arange(m) >= equal)
        )
        level = srdmeta.level(Scores(values))
        places = level.places.loc[0]
        found.append(
            {
                "best named": level.best is not None,
                "true best left out": 0 not in level.contenders,
                "upper place too good": places["place_high"] < equal,
            }
        )
    return percent(found)


def _lda(X, y, new):
    means = np.array([X[y == k].mean(axis=0) for k in range(4)])
    weights = np.linalg.solve((X - means[y]).T @ (X - means[y]), means.T)
    return (new @ weights - (means.T * weights).sum(axis=0) / 2).argmax(axis=1)


def _cart(X, y, new):
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(random_state=0).fit(X.astype(np.float32), y, check_input=False)
    return tree.predict(new.astype(np.float32), check_input=False)


LEARNERS = {"LDA": _lda, "1-NN": lambda X, y, new: y[cdist(new, X).argmin(axis=1)], "CART": _cart}


def on_splits(learner, rows, features, repeats, folds, shift=1.3, tables=1000):
    """Percent of data sets on which two classifiers are separated. Each sees its own copy of the features.

    Class k is shifted along feature k: by 1.3 for one, and by `shift` for the other. `folds` below 1 is the
    test size of random hold-outs.
    """
    rng, found = np.random.default_rng([rows, features, repeats, int(10 * folds), *learner.encode()]), []
    y, size = np.arange(rows) % 4, folds if folds < 1 else 1 / folds
    for _ in range(tables):
        copies = [rng.normal(size=(rows, features)) + by * np.eye(4, features)[y] for by in (1.3, shift)]
        tests = []
        for _ in range(repeats):
            place = np.lexsort((rng.random(rows), y)).argsort()  # class by class, at random within each
            tests += (
                [place % (rows // 4) < size * rows / 4]
                if folds < 1
                else [place % folds == k for k in range(folds)]
            )
        accuracy = [
            [np.mean(LEARNERS[learner](X[~test], y[~test], X[test]) == y[test]) for X in copies]
            for test in tests
        ]
        pair = srdmeta.level(Scores(accuracy, rows="splits", test_size=size)).pairs.iloc[0]
        naive = srdmeta.level(Scores(accuracy)).best is not None
        found.append(
            {
                "srdmeta": pair["separated"],
                "Nadeau-Bengio": pair["pvalue_nadeau_bengio"] <= ALPHA,
                "Wilcoxon": naive,
            }
        )
    return percent(found)


def _awkward(kind, n, values, rng):
    """`values` draws the methods' scores about each row's own level."""
    rows, m = np.arange(n), 4
    if kind == "correlated metrics":
        shared = values()
        lines = np.vstack(
            [
                shared,
                100 * (shared + 0.3 * rng.normal(size=(n, m))),
                20 - shared + 0.3 * rng.normal(size=(n, m)),
            ]
        )
        metrics = np.repeat(["accuracy", "F1", "error"], n)
        return Scores(lines, row_labels=np.tile(rows, 3), metric=metrics, higher_is_better={"error": False})
    if kind == "runs":
        lines = np.repeat(values(), 5, axis=0) + 0.3 * rng.normal(size=(5 * n, m))
        return Scores(lines, row_labels=rows.repeat(5), run=np.tile(np.arange(5), n))
    if kind == "mixed units":
        return Scores(values() * 10 ** rng.uniform(-3, 3, (n, 1)), higher_is_better=False)
    return Scores(np.where(rng.random((n, m)) < 0.3, np.nan, values()), missing="available")


def on_awkward_rows(kind, n, lead=0.0, tables=1000):
    """Percent of tables of 4 methods in which something is found. The first is better by `lead`."""
    rng, found = np.random.default_rng([n, *kind.encode()]), []
    gain = np.r_[-lead if kind == "mixed units" else lead, 0, 0, 0]
    while len(found) < tables:
        try:
            result = srdmeta.compare(
                _awkward(kind, n, lambda: 10 + rng.normal(size=(n, 1)) + rng.normal(size=(n, 4)) + gain, rng)
            )
            noise = srdmeta.randomization_test(_awkward(kind, n, lambda: 10 + rng.normal(size=(n, 4)), rng))
        except srdmeta.InputError:  # the gaps left too little to compare
            continue
        if len(result.table.columns) < 4:
            continue
        if lead:
            found.append({"best named": result.best == 0})
            continue
        found.append(
            {
                "level, one pair": result.level.pairs["pvalue"][0] <= ALPHA,
                "level, any pair": result.level.pairs["separated"].any(),
                "true best left out": 0 not in result.contenders,
                "Friedman": result.level.friedman.pvalue <= ALPHA,
                "SRD, one pair": result.pairs["pvalue"][0] <= ALPHA,
                "SRD, any pair": result.pairs["separated"].any(),
                "closest left out": 0 not in result.closest,
                "GPCM": result.gpcm.pairs["outcome"].any(),
                "better than random": noise["versus_random"].iloc[0] == "better",
                "reversed": noise["versus_random"].iloc[0] == "reversed",
            }
        )
        if kind == "30% gaps":
            found[-1]["Elo interval misses"] = (
                not result.ranking["elo_low"][0] <= 1000 <= result.ranking["elo_high"][0]
            )
    return percent(found)


SPLITS = [
    *[(learner, 120, 4, 5, 5) for learner in LEARNERS],
    ("LDA", 60, 20, 5, 5),
    *[("1-NN", 120, 4, *plan) for plan in [(1, 10), (10, 10), (5, 2), (30, 0.3)]],
    ("LDA", 120, 4, 5, 5, 1.9),
]
AWKWARD = ["correlated metrics", "runs", "mixed units", "30% gaps"]
PARTS = {
    "power": [
        (
            "Best named: rows, methods, lead, methods that lead",
            best_named,
            [(8, 7, 3.0, 1), (13, 10, 1.8, 1), (27, 11, 1.1, 1), (8, 7, 3.0, 2), (13, 10, 1.8, 2)],
        )
    ],
    "best": [
        (
            "Errors: rows, noise, methods, equally best",
            best_errors,
            [
                (n, noise, *shape)
                for n, noise, shape in product([6, 13, 27, 60, 200], NOISE, [(5, 2), (4, 4), (12, 12)])
            ],
        ),
        ("Equal in the mean alone", best_errors, [(n, *BOTH, 5, 2) for n in (13, 60, 200)]),
    ],
    "splits": [
        (
            "Separated: learner, rows, features, repeats, folds, shift",
            on_splits,
            [(*cell, 1.3)[:6] for cell in SPLITS],
        )
    ],
    "rows": [
        ("False alarms: kind, rows", on_awkward_rows, list(product(AWKWARD, [8, 27, 60]))),
        ("Power: kind, rows, lead", on_awkward_rows, list(product(AWKWARD, [27], [1.1]))),
    ],
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        for title, measure, cells in PARTS[part]:
            rows = Parallel(n_jobs=-1)(delayed(measure)(*cell) for cell in cells)
            frame = pd.DataFrame(rows, pd.MultiIndex.from_tuples(cells))
            print(f"\n{title}\n{frame.round(1).to_string()}", flush=True)
