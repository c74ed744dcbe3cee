"""Diagnostic plots of fitted class models."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, LogLocator, NullFormatter
from numpy.typing import ArrayLike

from ..classifiers.parameters import documented
from ..classifiers.pipeline import fitted_steps, preprocessed
from ..errors import InputError
from ..text import listing, printable
from .frame import Frame
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, SMALL, TITLE, VERMILION, as_typed

# Shapes repeat the distinction for readers who see no colour.
COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
MARKERS = "os^DvP<X>"
MOST_LABELS = 12
_LIMIT: dict[str, Any] = {"color": GREY, "linestyle": "--", "linewidth": 0.8}
_SIZE = 260, 200


def _class_model(model: Any, figure: str) -> Any:
    final = fitted_steps(model)[-1]
    if not hasattr(final, "membership") or not hasattr(final, "y_"):
        raise InputError(f"{figure} needs a fitted class model, such as SIMCA; got {type(final).__name__}.")
    return final


def _position(model: Any, label: object) -> int:
    labels = model.classes_.tolist()
    if label is None and len(labels) == 1:
        return 0
    if label not in labels:
        raise InputError(f"Name a class of the model, one of {listing(map(repr, labels))}; got {label!r}.")
    return labels.index(label)


def _style(index: int, *, filled: bool = True) -> dict[str, Any]:
    colour, marker = COLOURS[index % len(COLOURS)], MARKERS[index % len(MARKERS)]
    face = colour if filled else "none"
    return {"facecolors": face, "edgecolors": colour, "marker": marker, "s": 12, "lw": 0.7, "alpha": 0.8}


def _layers(model: Any, X: Any, y: Any, trained: list[Any]) -> list[tuple[str, Any, dict[str, Any]]]:
    """The name, preprocessed rows and style of the training rows of some classes, then of the new rows."""
    final = fitted_steps(model)[-1]
    training = final.X_
    if hasattr(final, "feature_names_in_"):
        training = pd.DataFrame(training, columns=final.feature_names_in_)
    layers = [(printable(each), training[final.y_ == each], _style(i)) for i, each in enumerate(trained)]
    new = np.empty(0) if X is None else preprocessed(model, X)
    new = new if isinstance(new, pd.DataFrame) else np.asarray(new)
    labels = np.full(len(new), None) if y is None else np.asarray(y)
    if labels.shape != (len(new),):
        raise InputError(f"y needs one class for each of the {len(new)} rows of X; got {labels.size}.")
    for index, label in enumerate([*trained, *sorted(set(labels.tolist()) - set(trained), key=str)]):
        if (rows := labels == label).any():
            name = "new rows" if label is None else f"{printable(label)}, new"
            layers.append((name, new[rows], _style(index, filled=False)))
    return layers


def _draw_boundary(ax: Axes, across: float, up: float, rectangular: bool) -> None:
    """The boundary that meets the axes at these distances, where inf is never."""
    if rectangular or np.inf in (across, up):
        for line, at in ((ax.axvline, across), (ax.axhline, up)):
            if at < np.inf:
                line(at, **_LIMIT)
    else:
        angles = np.linspace(0, np.pi / 2, 400)
        ax.plot(across * np.cos(angles), up * np.sin(angles), scalex=False, scaley=False, **_LIMIT)


def _log_axes(ax: Axes, *titles: str) -> None:
    """Make the x axis logarithmic, and with a second title the y axis too. The limit, 1, stays in view."""
    ax.set(xscale="log", yscale="log" if len(titles) > 1 else "linear")
    ax.update_datalim([(1, 1)])
    ax.autoscale_view()
    for axis, title in zip((ax.xaxis, ax.yaxis), titles, strict=False):
        axis.set_label_text(title, **as_typed([title]))
        low, high = axis.get_view_interval()
        marks = (1, 1.5, 2, 3, 5, 7) if high < 10 * low else (1, 2, 5) if high < 300 * low else (1,)
        axis.set_major_locator(AutoLocator() if high < 3 * low else LogLocator(subs=marks))
        axis.set_major_formatter("{x:g}")
        axis.set_minor_formatter(NullFormatter())


def _from_zero(ax: Axes) -> None:
    """Scales that are linear around the boundary and logarithmic far beyond it."""
    ax.update_datalim([(0, 0), (1.1, 1.1)])
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        high = 1.08 * axis.get_data_interval()[1]
        if high > 4:
            marks = np.outer(10.0 ** np.arange(np.log10(high)), (1, 2, 5) if high < 300 else 1).ravel()
            ax.set(**{f"{name}scale": "asinh"})
            axis.set_ticks([0, *marks], [f"{mark:g}" for mark in (0, *marks)])
            axis.set_ticks([], minor=True)
        ax.set(**{f"{name}lim": (0, high * 1.2 if high > 4 else high)})


def _drawable(distances: Any) -> np.ndarray:
    return np.maximum(distances, 1e-3)  # a log scale has no zero


@documented
def coomans(
    model: Any,
    classes: Sequence[Any] | None = None,
    *,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The distances to two classes against each other, on log scales. The lines mark a distance of 1.

    Parameters
    ----------
    model : estimator
        A fitted class model, also inside a pipeline or a search. Its training rows are drawn filled.
    classes : pair of labels, optional
        By default the first two.
    X, y : array_like, optional
        New rows, which are drawn hollow, and their classes.
    ax : Axes, optional
        Where to draw. By default in a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    $iris
    >>> from srdmeta.classifiers import SIMCA
    >>> ax = coomans(SIMCA(2).fit(X[::2], y[::2]), (1, 2), X=X[1::2], y=y[1::2])
    """
    final = _class_model(model, "coomans")
    pair = list(final.classes_[:2] if classes is None else np.atleast_1d(np.array(classes, dtype=object)))
    if len(pair) != 2 or pair[0] == pair[1]:
        raise InputError(f"coomans needs two different classes; got {listing(pair) or 'none'}.")
    columns = [_position(final, label) for label in pair]
    layers = _layers(model, X, y, final.classes_.tolist())
    frame = Frame(ax, *_SIZE)
    key = {
        name: frame.ax.scatter(*_drawable(final.distances(rows)[:, columns].T), **style)
        for name, rows, style in layers
    }
    _log_axes(frame.ax, *(f"Scaled distance to {printable(label)}" for label in pair))
    _draw_boundary(frame.ax, 1, 1, True)
    return frame.finish(key)


@documented
def acceptance(
    model: Any,
    label: Any = None,
    *,
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The boundary of one class, with its training rows, new rows, and how many of each it accepts.

    A PCA-based model is drawn in the plane of its score and orthogonal distances. Any other, and one
    that has no orthogonal distance, gets a strip of distances for each class.

    Parameters
    ----------
    model, X, y, ax
        As for `coomans`.
    label : optional
        The class. Not needed if the model has only one.

    Returns
    -------
    Axes

    Examples
    --------
    $iris
    >>> from srdmeta.classifiers import make
    >>> ax = acceptance(make("DD-SIMCA").fit(X[50:80], y[50:80]), X=X[80:], y=y[80:])
    """
    final = _class_model(model, "acceptance")
    if not final.has_limits:
        raise InputError(f"{type(final).__name__} assigns every row to one class, so it has no boundary.")
    column = _position(final, label)
    label = final.classes_.tolist()[column]
    layers, target = _layers(model, X, y, [label]), printable(label)
    planar = hasattr(final, "models_") and final.models_[column].orthogonal_cutoff > 0
    frame = Frame(ax, _SIZE[0], _SIZE[1] if planar else 22 * len(layers) + 10)
    ax, key = frame.ax, {}
    if planar:
        # A distance that the model does not limit is scaled by its usual cut-off, only to be shown.
        pca, cutoffs = final.models_[column], final.cutoffs_[column]
        units = np.where(cutoffs < np.inf, cutoffs, (pca.score_cutoff, pca.orthogonal_cutoff))
    for strip, (name, rows, style) in enumerate(layers):
        if planar:
            points = pca.distances(rows) / units[:, None]
        else:
            distances = (
                final.scaled_distances(rows)[0] if hasattr(final, "models_") else final.distances(rows)
            )
            spread = (np.arange(len(rows)) * 0.618 + 0.5) % 1 - 0.5  # even, and the same in every run
            points = np.array([_drawable(distances[:, column]), strip + 0.7 * spread])
        accepted = final.membership(rows)[:, column].sum()
        key[f"{name}: {accepted:,} of {len(rows):,} accepted"] = ax.scatter(*points, **style)
    if planar:
        _from_zero(ax)
        ax.set(xlabel="Scaled score distance", ylabel="Scaled orthogonal distance")
        across, up = cutoffs / units
        _draw_boundary(ax, across, up, final.rectangular)
    else:
        _log_axes(ax, f"Scaled distance to {target}")
        ax.set(yticks=[], ylim=(len(layers) - 0.4, -0.6))
        _draw_boundary(ax, 1, np.inf, True)
    return frame.finish(key, [f"Dashed: the boundary of {target}. Filled: its training rows."])


@documented
def outlier_map(
    model: Any, label: Any = None, *, names: Sequence[Any] | None = None, ax: Axes | None = None
) -> Axes:
    """The score and orthogonal distances of a class's training rows, with those that the model refuses.

    Parameters
    ----------
    model : estimator or Subspace
        A fitted PCA-based class model, or the result of `robpca`.
    label, ax
        As for `acceptance`.
    names : sequence, optional
        One for each training row, by default numbered from 1. The farthest refused rows carry theirs.

    Returns
    -------
    Axes

    Examples
    --------
    $iris
    >>> from srdmeta.classifiers import DDSIMCA
    >>> ax = outlier_map(DDSIMCA(2).fit(X, y), 0)
    """
    pca = final = fitted_steps(model)[-1]
    if hasattr(final, "models_"):
        column = _position(final, label)
        pca, rows, rectangular = final.models_[column], final.y_ == final.classes_[column], final.rectangular
        (across, up), refused = final.cutoffs_[column], ~final.membership_[rows, column]
    elif hasattr(pca, "score_distances"):
        rows, rectangular = np.ones(len(pca.regular), dtype=bool), True
        across, up, refused = pca.score_cutoff, pca.orthogonal_cutoff or np.inf, ~pca.regular
    else:
        raise InputError(f"outlier_map needs a fitted PCA-based model; got {type(final).__name__}.")
    if names is not None and len(names) != len(rows):
        raise InputError(f"names needs one name for each of the {len(rows)} training rows; got {len(names)}.")
    texts = np.array([printable(name) for name in (range(1, len(rows) + 1) if names is None else names)])[
        rows
    ]
    x, y = pca.score_distances, pca.orthogonal_distances
    kinds = {"regular": ~refused, "refused": refused}
    if rectangular:
        wide, high = refused & (x > across), refused & (y > up)
        kinds = {"regular": ~refused, "bad leverage": wide & high, "good leverage": refused & ~high}
        kinds["orthogonal outlier"] = high & ~wide
    frame = Frame(ax, *_SIZE)
    ax = frame.ax
    key = {
        kind: ax.scatter(x[shown], y[shown], **_style(index))
        for index, (kind, shown) in enumerate(kinds.items())
        if shown.any()
    }
    _draw_boundary(ax, across, up, rectangular)
    width, height = (1.1 * max(d.max(), at if at < np.inf else 0) or 1 for d, at in ((x, across), (y, up)))
    ax.set(
        xlabel="Score distance", ylabel="Orthogonal distance", xlim=(0, width), ylim=(-height / 50, height)
    )
    placed: list[int] = []
    farthest = [row for row in np.argsort(-np.hypot(x / across, y / up)) if refused[row]]
    for row in farthest:
        # A name that would cover an earlier one is left out.
        room = 0.02 * width * max(len(texts[other]) for other in [row, *placed])
        covers = (abs(x[placed] - x[row]) < room) & (abs(y[placed] - y[row]) < 0.035 * height)
        if len(placed) < MOST_LABELS and not covers.any():
            placed.append(row)
            options = {"textcoords": "offset points", "fontsize": SMALL, **as_typed([texts[row]])}
            ax.annotate(texts[row], (x[row], y[row]), (3, 1.5), **options)
    if label is not None:
        ax.set_title(printable(label), fontsize=TITLE, **as_typed([printable(label)]))
    return frame.finish(key)
