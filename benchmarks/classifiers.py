"""Models against R and scikit-learn, on one core: `python benchmarks/classifiers.py [PART...]`.

A ratio is the other program's time over ours. The parts are forest, pls, tuned and r, which needs R with
rrcov and randomForest. The part `defaults` times nothing, runs only when named, and needs ../shared.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_iris, make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, StratifiedGroupKFold, cross_validate
from threadpoolctl import threadpool_limits
from timing import best_times, print_row

from srdmeta.classifiers import PLS, PLSDA, RandomForest, make, robpca

# R's clock is coarse, so it times batches of calls; like `best_times`, it keeps the fastest.
R_TIMER = """
suppressMessages(library({library})); x <- as.matrix(read.csv("{path}", header = FALSE)); {setup}
run <- function(times) system.time(for (i in seq_len(times)) {call})[["elapsed"]] / times
run(1) -> warm; times <- ceiling(0.05 / max(run(1), 0.001)); cat(min(replicate(3, run(times))))
"""


def run_r(script):
    one_core = ["env", "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"]
    return subprocess.run(
        [*one_core, "Rscript", "-e", script], capture_output=True, text=True, check=True
    ).stdout


def time_r(library, X, call, setup=""):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "x.csv")
        np.savetxt(path, X, delimiter=",")
        return float(run_r(R_TIMER.format(library=library, path=path, setup=setup, call=call)))


def table(rows, variables, classes):
    useful = min(variables, 12)
    return make_classification(
        rows,
        variables,
        n_informative=useful - 4,
        n_redundant=0,
        n_classes=classes,
        class_sep=1.5,
        random_state=0,
    )


FOREST_TABLES = table(127, 12, 4), table(1000, 30, 4)


def spectra(rows, channels, classes):
    """Mixtures of 60 overlapping bands, with noise."""
    rng = np.random.default_rng(0)
    bands = np.exp(-(((np.linspace(0, 1, channels) - rng.random((60, 1))) / 0.02) ** 2))
    y = np.arange(rows) % classes
    amounts = rng.random((classes, 60))[y] + 0.4 * rng.normal(size=(rows, 60))
    return amounts @ bands + 0.01 * rng.normal(size=(rows, channels)), y


def header(*names):
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def versus(theirs, ours):
    return f"{theirs / ours:.2g}x" if theirs < 10 * ours else f"{theirs / ours:.0f}x"


def bench_r():
    if not shutil.which("Rscript"):
        print("\nR is not installed, so the comparisons with it are left out.")
        return
    text = run_r('data(octane, package = "rrcov"); write.table(octane[, -1], row.names = F, col.names = F)')
    sets = [("iris", load_iris().data[:34], 2), ("octane", np.loadtxt(io.StringIO(text)), 2)]
    header("`robpca` against", "`PcaHubert`", "`PcaHubert(mcd = FALSE)`")
    for name, X, k in [*sets, ("simulated spectra", spectra(500, 256, 1)[0], 3)]:
        theirs = [time_r("rrcov", X, f"PcaHubert(x, k = {k}, mcd = {mcd})") for mcd in ("TRUE", "FALSE")]
        (ours,) = best_times(partial(robpca, X, k), seconds=0.2)
        print_row(f"{name}, {len(X)} x {X.shape[1]}", *(versus(each, ours) for each in theirs))
    header("`RandomForest`, 200 trees, against", "R's `randomForest`")
    for X, y in FOREST_TABLES:
        setup = "y <- factor(x[, 1]); x <- x[, -1]"
        r = time_r("randomForest", np.column_stack([y, X]), "randomForest(x, y, ntree = 200)", setup)
        print_row(f"{len(X):,} x {X.shape[1]}", versus(r, *best_times(partial(RandomForest(200).fit, X, y))))


def bench_forest():
    header("`RandomForest`, 200 trees, against", "`RandomForestClassifier`")
    for X, y in FOREST_TABLES:
        fits = (partial(kind(200).fit, X, y) for kind in (RandomForestClassifier, RandomForest))
        print_row(f"{len(X):,} x {X.shape[1]}", versus(*best_times(*fits)))


def bench_pls():
    header("Against scikit-learn's `PLSRegression`", "Ratio")
    X, y = spectra(953, 830, 10)
    baseline = partial(PLSRegression(50, scale=False).fit, X, np.eye(10)[y])
    print_row(
        "`PLSDA(50)`, 953 x 830, 10 classes", versus(*best_times(baseline, partial(PLSDA(50).fit, X, y)))
    )
    X, y = spectra(200, 400, 10)
    folds = [(np.flatnonzero(y % 5 != fold), np.flatnonzero(y % 5 == fold)) for fold in range(5)]
    times = best_times(
        lambda: [cross_validate(PLSRegression(k, scale=False), X, y, cv=folds) for k in range(1, 21)],
        lambda: [PLS(20).fit(X[train], y[train]).predict_each(X[test]) for train, test in folds],
    )
    print_row("`PLS`, 1 to 20 components, 200 x 400, 5 folds (`cross_validate`)", versus(*times))


def bench_tuned():
    header("Tuned on 125 x 10", "Against `GridSearchCV` on the same grid")
    X, y = table(125, 10, 5)
    for name in ("PLS-DA", "PCA-LDA", "SIMCA", "SVM-linear", "SVM-radial"):
        ours = make(name, tune="cv")
        grid = ours.grid(10) if callable(ours.grid) else ours.grid
        prefix = "model__" if hasattr(ours.estimator, "steps") else ""
        search = GridSearchCV(ours.estimator, {prefix + key: list(values) for key, values in grid.items()})
        lean, plain = best_times(partial(ours.fit, X, y), partial(search.fit, X, y), seconds=0.3)
        print_row(name, versus(plain, lean))


def bench_defaults():
    folder = Path(__file__).resolve().parents[2] / "shared/data/datasets"
    frame = pd.read_csv(folder / "nir_mayonnaise.csv.gz")
    y, X = frame.pop("class").to_numpy(), frame.to_numpy()
    groups = pd.read_csv(folder / "groups/nir_mayonnaise.csv").iloc[:, 0].to_numpy()
    splitters = (StratifiedGroupKFold(5, shuffle=True, random_state=seed) for seed in range(5))
    folds = [fold for splitter in splitters for fold in splitter.split(X, y, groups)]
    header(
        "Model",
        "Accuracy, `None`",
        'Accuracy, `"cv"`',
        "Members accepted, `None`",
        'Members accepted, `"cv"`',
    )
    for name in ("PLS-DA", "PCA-LDA", "SIMCA", "DD-SIMCA", "RSIMCA", "UNEQ"):
        right, accepted = {None: [], "cv": []}, {None: [], "cv": []}
        for rule in right:
            for train, test in folds:
                model = make(name, n_components=rule).fit(X[train], y[train], groups[train])
                right[rule] += list(model.predict(X[test]) == y[test])
                if hasattr(model, "membership"):
                    accepted[rule] += list(model.membership(X[test])[y[test, None] == model.classes_])
        print_row(
            name, *(f"{np.mean(each):.2f}" if each else "" for each in (*right.values(), *accepted.values()))
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:] or ("forest", "pls", "tuned", "r"):
            globals()[f"bench_{part}"]()
