"""Diagnostic plots of fitted class models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, NullFormatter
from numpy.typing import ArrayLike

from ..errors import InputError
from ..text import listing, printable
from .saving import new_figure
from .style import AS_TYPED, BLUE, GREEN, INK, ORANGE, PURPLE, SKY, VERMILION

# Shapes repeat the distinction for readers who see no colour.
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
MARKERS = "os^DvP<X>"
MOST_LABELS = 12


def _final(model: Any) -> Any:
    """The classifier inside tuned wrappers and pipelines."""
    if hasattr(model, "best_estimator_"):
        return _final(model.best_estimator_)
    return _final(model.steps[-1][1]) if hasattr(model, "steps") else model


def _distances(model: Any, X: ArrayLike) -> np.ndarray:
    if hasattr(model, "distances"):
        return model.distances(X)
    if hasattr(model, "best_estimator_"):
        return _distances(model.best_estimator_, X)
    return _distances(model[-1], model[:-1].transform(X) if len(model) > 1 else X)


def _position(model: Any, label: object) -> int:
    labels = model.classes_.tolist()
    if label not in labels:
        raise InputError(f"Name a class of the model, one of {listing(map(repr, labels))}; got {label!r}.")
    return labels.index(label)


def _axes(ax: Axes | None) -> Axes:
    return new_figure(460, 345).add_subplot() if ax is None else ax


def coomans(
    model: Any,
    classes: Sequence[Any] | None = None,
    *,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The distances to two classes, by default the first two, against each other, on log scales.

    The lines mark a distance of 1. Training rows are filled. New rows `X` are hollow, and take the
    colours of their classes `y` if these are given.
    """
    final = _final(model)
    if not hasattr(final, "distances_"):
        raise InputError(f"coomans needs a fitted class model, such as SIMCA; got {type(final).__name__}.")
    pair = list(final.classes_[:2] if classes is None else np.atleast_1d(np.array(classes, dtype=object)))
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"coomans needs two different classes; got {listing(pair) or 'none'}.")
    columns = [_position(final, label) for label in pair]
    known, training = final.classes_.tolist(), final.distances_
    layers = [(training[final.y_ == label], label, False) for label in known]
    if X is not None and y is None:
        layers.append((_distances(model, X), None, True))
    elif y is not None:
        new, labels = np.empty(0) if X is None else _distances(model, X), np.asarray(y)
        if labels.shape != (len(new),):
            raise InputError(f"y needs one class for each of the {len(new)} rows of X; got {labels.size}.")
        known += [label for label in dict.fromkeys(labels.tolist()) if label not in known]
        layers += [(new[labels == label], label, True) for label in known if (labels == label).any()]
    ax = _axes(ax)
    handles, names = [], []
    for distances, label, is_new in layers:
        index = len(known) if label is None else known.index(label)
        colour = COLOURS[index % len(COLOURS)]
        across, up = np.maximum(distances[:, columns], 1e-3).T  # a log scale has no zero
        style: dict[str, Any] = {"facecolors": "none" if is_new else colour, "edgecolors": colour}
        handles.append(ax.scatter(across, up, s=22, marker=MARKERS[index % len(MARKERS)], alpha=0.8, **style))
        names.append("new rows" if label is None else printable(label) + ", new" * is_new)
    ax.set(xscale="log", yscale="log")
    _draw_limits(ax, 1, 1)
    for axis, label in zip((ax.xaxis, ax.yaxis), pair, strict=True):
        axis.set_label_text(f"Scaled distance to {printable(label)}", **AS_TYPED)
        low, high = axis.get_data_interval()
        marks = (1, 1.5, 2, 3, 5, 7) if high < 10 * low else (1, 2, 5) if high < 300 * low else (1,)
        axis.set_major_locator(LogLocator(subs=marks))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())
    # Names are set afterwards, because a legend may drop those that start with an underscore.
    legend = ax.legend(handles, ["."] * len(names), loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set(text=name, **AS_TYPED)
    return ax


def _draw_limits(ax: Axes, x: float, y: float) -> None:
    ax.axvline(x, color="0.35", linestyle="--", linewidth=1)
    if y:
        ax.axhline(y, color="0.35", linestyle="--", linewidth=1)


def outlier_map(
    model: Any, label: Any = None, *, names: Sequence[Any] | None = None, ax: Axes | None = None
) -> Axes:
    """The score and orthogonal distances of the training rows to a PCA model, with its cut-offs.

    `model` is the result of `robpca`, or a fitted class model with the `label` of one class.
    The farthest outliers carry their `names`: one for each training row, by default numbered from 1.
    """
    pca = final = _final(model)
    if hasattr(final, "models_"):
        label = final.classes_[0] if label is None and len(final.classes_) == 1 else label
        pca, rows = final.models_[_position(final, label)], final.y_ == label
    elif hasattr(pca, "score_distances"):
        rows = np.ones(len(pca.score_distances), dtype=bool)
    else:
        raise InputError(f"outlier_map needs a fitted PCA-based model; got {type(final).__name__}.")
    if names is not None and len(names) != len(rows):
        raise InputError(f"names needs one name for each of the {len(rows)} training rows; got {len(names)}.")
    texts = np.array(list(range(1, len(rows) + 1) if names is None else map(str, names)))[rows]
    x, y = pca.score_distances, pca.orthogonal_distances
    ax = _axes(ax)
    kinds = (x > pca.score_cutoff) + 2 * (y > pca.orthogonal_cutoff)
    for kind, name in enumerate(("regular", "good leverage", "orthogonal outlier", "bad leverage")):
        if (shown := kinds == kind).any():
            colour = COLOURS[(0, 2, 4, 1)[kind]]
            ax.scatter(x[shown], y[shown], s=22, color=colour, marker=MARKERS[kind], alpha=0.8, label=name)
    _draw_limits(ax, pca.score_cutoff, pca.orthogonal_cutoff)
    ax.set(xlabel="Score distance", ylabel="Orthogonal distance")
    width, height = 1.1 * max(x.max(), pca.score_cutoff), 1.08 * max(y.max(), pca.orthogonal_cutoff) or 1
    ax.set(xlim=(0, width), ylim=(-0.02 * height, height))
    placed: list[int] = []
    for row in np.argsort(-np.maximum(x / pca.score_cutoff, y / (pca.orthogonal_cutoff or 1))):
        if not kinds[row] or len(placed) == MOST_LABELS:
            break
        # A name that would cover an earlier one is left out.
        across = 0.02 * width * max(len(str(texts[other])) for other in [row, *placed])
        if not np.any((abs(x[placed] - x[row]) < across) & (abs(y[placed] - y[row]) < 0.03 * height)):
            placed.append(row)
            options: dict[str, Any] = {"textcoords": "offset points", **AS_TYPED}
            ax.annotate(printable(texts[row]), (x[row], y[row]), (4, 2), fontsize="small", **options)
    if label is not None:
        ax.set_title(printable(label), **AS_TYPED)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax
