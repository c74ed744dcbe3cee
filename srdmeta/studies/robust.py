"""One RSIMCA fit with its test, as in the example of the rsimca manual."""

from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError
from .evidence import Analysis, Evidence, Measure, write_figure
from .findings import number
from .sources import load_data
from .study import RobustModel


def analyse(options: RobustModel, folder: Path) -> Analysis:
    from ..classifiers import RSIMCA

    features, classes = load_data(options.data, folder)
    X, y, train = features.to_numpy(), classes.to_numpy(str), np.array(options.train) - 1
    test = np.setdiff1d(np.arange(len(y)), train)
    if train.min() < 0 or train.max() >= len(y) or not len(test):
        raise InputError(f"train must list rows from 1 to {len(y):,}, and leave some to test.")
    if X.dtype.kind not in "fiu":
        raise InputError(f"the features of {options.data.name} must be numbers.")
    model = RSIMCA(options.components).fit(X[train], y[train])
    predicted = model.predict(X[test])

    def by_class(flags: np.ndarray, truth: np.ndarray) -> list[int]:
        return [*(flags[truth == label].sum() for label in model.classes_), flags.sum()]

    columns = {
        "outliers": by_class(model.weights_ == 0, y[train]),
        "outlying for all": by_class(model.outlying_, y[train]),
        "regular": model.misclassification_["n"],
        "error": model.misclassification_["error"],
    } | {f"called {label}": by_class(predicted == label, y[test]) for label in model.classes_}
    figures = pd.DataFrame(columns).rename_axis("True class")

    def save(folder: Path, title: str) -> None:
        from .. import plot

        last_two = model.classes_[-2:].tolist()
        write_figure(plot.coomans(model, last_two, X=X[test], y=y[test]), folder, "coomans")
        for at, label in enumerate(model.classes_, 1):
            write_figure(plot.outlier_map(model, label), folder, f"outlier-map-{at}")

    measures = {name: Measure(figures[name], not name.startswith(("outl", "error"))) for name in figures}
    verdict = f"RSIMCA assigns {(predicted == y[test]).sum()} of the {len(test)} test rows rightly."
    return Analysis(Evidence(measures, named_only=("overall",)), verdict, figures.map(number), save)
