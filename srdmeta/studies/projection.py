"""LDA scores and loadings for an equal split of the samples, as in Figure 2 of Gromski et al. (2014)."""

from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..report.document import Figure

SCORES, LOADINGS = ("training", "test"), "loading"
KINDS = {*SCORES, LOADINGS}


def project(X: pd.DataFrame, y: pd.Series, seed: int) -> pd.DataFrame:
    """A line for each sample and each variable: its `kind`, its class or `name`, and its place on two axes."""
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    from sklearn.model_selection import train_test_split
    from sklearn.preprocessing import StandardScaler

    X = X.select_dtypes("number")
    if y.nunique() < 3 or X.shape[1] < 2 or y.value_counts().min() < 4:
        raise InputError("A projection needs two variables, and three classes of at least 4 rows.")
    train, test = train_test_split(np.arange(len(y)), test_size=0.5, stratify=y, random_state=seed)
    scaled = StandardScaler().fit(X.iloc[train]).transform(X)
    model = LinearDiscriminantAnalysis().fit(scaled[train], y.iloc[train])
    loadings = model.scalings_[:, :2]
    signs = np.sign(loadings[np.abs(loadings).argmax(axis=0), [0, 1]])  # they are arbitrary otherwise
    # Releases of scikit-learn differ in the divisor of the scatter within classes, and so in the axes' unit.
    residuals = scaled[train] - model.means_[model.classes_.searchsorted(y.iloc[train])]
    points = (
        np.vstack([model.transform(scaled)[:, :2], loadings]) * signs / (residuals @ loadings).std(axis=0)
    )
    axes = [f"LD{at} ({share:.0%})" for at, share in enumerate(model.explained_variance_ratio_[:2], 1)]
    kinds = [SCORES[row in test] for row in range(len(y))] + [LOADINGS] * len(loadings)
    frame = pd.DataFrame({"kind": kinds, "name": [*y, *X.columns]})
    return frame.join(pd.DataFrame(points.round(4), columns=axes))


def figures(points: pd.DataFrame) -> list[Figure]:
    return [
        Figure(
            "lda_scores",
            "LDA scores",
            "LDA was fitted to half of each class (filled points), and the other half was projected into it "
            "(open points). Open points that lie among the filled ones of their colour are easy to classify. "
            "Each axis names its share of the variance between the classes.",
            lambda: _scores(points[points["kind"] != LOADINGS]),
        ),
        Figure(
            "lda_loadings",
            "LDA loadings",
            "The weight of each autoscaled variable in the same two discriminants. The farther from the centre, "
            "the more it counts. Correlated variables can get large weights of opposite sign.",
            lambda: _loadings(points[points["kind"] == LOADINGS]),
        ),
    ]


def _frame(points: pd.DataFrame, beside: float = 0) -> Any:
    from ..plot.frame import Frame
    from ..plot.names import as_labels
    from ..plot.style import as_typed

    frame, names = Frame(None, 220, 190, beside=beside), as_labels(points.columns[2:])
    frame.ax.set_xlabel(names[0], **as_typed(names))
    frame.ax.set_ylabel(names[1], **as_typed(names))
    return frame


def _scores(points: pd.DataFrame) -> Any:
    from ..plot.names import as_labels
    from ..plot.style import BLUE, GREEN, INK, ORANGE, VERMILION

    frame = _frame(points)
    key: dict[str, Any] = {}
    styles = zip(cycle((BLUE, VERMILION, GREEN, ORANGE, INK)), cycle("os^Dv<>"))
    for (name, own), (colour, marker) in zip(points.groupby("name"), styles, strict=False):
        for kind, face in zip(SCORES, (colour, "none"), strict=True):
            x, y = own[own["kind"] == kind].iloc[:, 2:].to_numpy().T
            (line,) = frame.ax.plot(x, y, marker, color=colour, mfc=face, markersize=3.5, mew=0.6)
            key.setdefault(as_labels([name])[0], line)
    return frame.finish(key, ["Filled: training set. Open: test set."])


def _loadings(points: pd.DataFrame) -> Any:
    from ..plot.names import as_labels, name_points
    from ..plot.style import BLUE, GREY, RULE, TEXT, widest

    points = points.sort_values(points.columns[3])
    labels, (x, y) = as_labels(points["name"]), points.iloc[:, 2:].to_numpy().T
    frame = _frame(points, widest(labels, TEXT))
    frame.ax.axhline(0, color=GREY, linewidth=RULE, linestyle=":")
    frame.ax.axvline(0, color=GREY, linewidth=RULE, linestyle=":")
    frame.ax.plot(x, y, "o", color=BLUE, markersize=3.5)
    frame.ax.autoscale_view()
    name_points(frame, labels, x, y, right=True)
    return frame.finish()
