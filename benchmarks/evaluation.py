"""`evaluate` against scikit-learn's `cross_validate`, at equal settings on the same splits.

python benchmarks/evaluation.py           the table of speeds, on one core
python benchmarks/evaluation.py alarms    false alarms and power of the verdict on one data set (minutes)
"""

import sys
import tempfile
import time
import warnings

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import Ridge
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold, ShuffleSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, SVR
from threadpoolctl import threadpool_limits
from timing import duration, print_row

from srdmeta import compare, evaluate
from srdmeta.classifiers import make


class SklearnPLSDA(ClassifierMixin, BaseEstimator):
    """PLS-DA as a scikit-learn user writes it."""

    def __init__(self, n_components=10):
        self.n_components = n_components

    def fit(self, X, y):
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.pls_ = PLSRegression(self.n_components, scale=False).fit(X, np.eye(len(self.classes_))[codes])
        return self

    def predict(self, X):
        return self.classes_[self.pls_.predict(X).argmax(axis=1)]


def spectra(n, p, classes=10):
    """Overlapping bands whose heights depend a little on the class, with noise; and one band's height."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=n)
    bands = np.exp(-(((np.arange(p) - rng.uniform(0, p, (60, 1))) / rng.uniform(5, 40, (60, 1))) ** 2))
    heights = 0.5 * rng.normal(size=(classes, 60))[y] + rng.normal(size=(n, 60))
    return heights @ bands + rng.normal(scale=0.05, size=(n, p)), y, heights[:, 0]


def race(label, X, y, splitter, peers, model, **options):
    """One row of the table. `evaluate` starts with an empty cache, so keeping the results is in its time."""

    def theirs(splits):
        for peer in peers:
            cross_validate(peer, X, y, cv=splits, error_score="raise")

    def ours(splits):
        with tempfile.TemporaryDirectory() as cache:
            result = evaluate((X, y), model, splits=splits, n_jobs=1, cache=cache, cache_key="", **options)
        assert result.table(result.metrics[0]).notna().all(axis=None), result.failures

    splits, times = list(splitter.split(X, y)), []
    for call in (theirs, ours):
        call(splits[:1])  # imports
        start = time.process_time()
        call(splits)
        times.append(time.process_time() - start)
    print_row(label, f"{len(splits):,}", *map(duration, times), f"{times[0] / times[1]:.1f}x")


def speeds():
    print_row("Model, rows x features", "Splits", "`cross_validate`", "`evaluate`", "Ratio")
    print_row(*["---"] * 5)
    X, y = make_classification(127, 12, n_informative=8, n_redundant=0, n_classes=4, random_state=0)
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=100, random_state=0)
    race("LDA, 127 x 12", X, y, folds, [LinearDiscriminantAnalysis()], "LDA")
    race("PLS-DA (10), 127 x 12", X, y, folds, [SklearnPLSDA()], make("PLS-DA", n_components=10))
    for name, svm in {"SVM-linear": SVC(kernel="linear"), "SVM-radial": SVC()}.items():
        race(f"{name}, 127 x 12", X, y, folds, [make_pipeline(StandardScaler(), svm)], name)
    X, y, _ = spectra(1361, 830)
    holdout = ShuffleSplit(30, test_size=0.3, random_state=0)
    race(
        "PLS-DA (1 to 50; theirs only 50), 1,361 x 830",
        X,
        y,
        holdout,
        [SklearnPLSDA(50)],
        "PLS-DA",
        components=50,
    )
    X, _, y = spectra(200, 700)
    folds = RepeatedKFold(n_splits=5, n_repeats=5, random_state=0)
    each = [PLSRegression(k, scale=False) for k in range(1, 21)]
    race("PLS (1 to 20), 200 x 700", X, y, folds, each, "PLS", components=20)
    folds = RepeatedKFold(n_splits=10, n_repeats=30, random_state=0)
    for model in (Ridge(), SVR()):
        peer = make_pipeline(StandardScaler(), model)
        race(f"{type(model).__name__}, 200 x 14", X[:, ::50], y, folds, [peer], model, preprocess="autoscale")


class OnCopy:
    """A model that sees one of several equally good copies of the features."""

    def __init__(self, model, copy):
        self.model, self.columns = model, slice(4 * copy, 4 * copy + 4)

    def fit(self, X, y):
        self.model.fit(X[:, self.columns], y)
        return self

    def predict(self, X):
        return self.model.predict(X[:, self.columns])


def separated(model, draw, shifts):
    """Whether the verdict separates the copies. Class k is shifted along feature k."""
    rng, y = np.random.default_rng(draw), np.arange(120) % 4
    X = np.hstack([shift * np.eye(4)[y] + rng.normal(size=(120, 4)) for shift in shifts])
    copies = {str(copy): OnCopy(model, copy) for copy in range(len(shifts))}
    result = evaluate((X, y), copies, rng=draw, n_jobs=1, cache=False)
    verdict = compare(result.to_scores())
    return verdict.best is not None or verdict.level.pairs["separated"].any()


def alarms(draws=400):
    print_row("Model", "Shifts", "Separated")
    print_row(*["---"] * 3)
    for name, shift in [("1-NN", 1.3), ("LDA", 1.9), ("LDA", 1.3), ("CART", 1.3)]:
        hits = [separated(make(name, scale=False), draw, [shift, 1.3]) for draw in range(draws)]
        print_row(name, f"{shift} and 1.3", f"{np.mean(hits):.1%}")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        alarms() if sys.argv[1:] == ["alarms"] else speeds()
