"""One RSIMCA fit with its test, as in the example of the rsimca manual."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..report.document import Figure, Table
from ..text import listing
from .evidence import Analysis, Evidence, Extras, Measure
from .findings import capital, number
from .sources import load_data
from .study import RobustModel, Study

_LABELS = {
    "outliers": "the number of training rows that are outliers in their own class",
    "outlying for all": "the number of training rows that are outlying for every class",
    "regular": "the number of regular training rows",
    "error": "the error rate of the regular training rows",
}
_LOWER = ("outliers", "outlying for all", "error")


def analyse(options: RobustModel, study: Study) -> Analysis:
    from ..classifiers import RSIMCA

    raw = load_data(options.data, study)
    X, y = raw.X.to_numpy(), raw.y.to_numpy(str)
    if max(options.train) > len(y) or len(set(options.train)) == len(y):
        raise InputError(f"train must list rows from 1 to {len(y):,}, and leave some to test.")
    train = np.array(options.train) - 1
    test = np.setdiff1d(np.arange(len(y)), train)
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

    measures = {
        name: Measure(_LABELS.get(name, f"the number of test rows {name}"), figures[name], name not in _LOWER)
        for name in figures
    }
    verdict = f"RSIMCA assigns {(predicted == y[test]).sum()} of the {len(test)} test rows rightly."
    key = {name: f"{capital(label)}." for name, label in _LABELS.items()}
    key["called"] = "The number of test rows assigned to that class."
    table = Table("classes", "Training and test rows by class", figures.map(number), key)
    return Analysis(
        Evidence(measures, named_only=("overall",)),
        [verdict],
        [table],
        lambda _: Extras(_figures(model, X[test], y[test])),
    )


def _figures(model: Any, X: np.ndarray, y: np.ndarray) -> list[Figure]:
    from .. import plot

    last_two = model.classes_[-2:].tolist()
    coomans = Figure(
        "coomans",
        f"Distances to {listing(last_two)}",
        "In this Coomans plot a class accepts the rows on the near side of its line. Rows within both lines fit "
        "both classes, and rows beyond both fit neither. Hollow points are test rows.",
        partial(plot.coomans, model, last_two, X=X, y=y),
    )
    maps = [
        Figure(
            f"outlier-map-{at}",
            f"Outliers of {label}",
            "Each training row's distance within the robust model of its class (score distance) and from it "
            "(orthogonal distance). Rows beyond either line count as outliers.",
            partial(plot.outlier_map, model, label),
        )
        for at, label in enumerate(model.classes_, 1)
    ]
    return [coomans, *maps]
