"""Figures of the factors that methods are made of."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..analysis.factors import FactorEffects
from ..errors import InputError, check_choice
from ..text import listing
from .frame import Frame
from .intervals import draw_intervals
from .names import as_labels, name_columns, name_rows
from .style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, SKY, STEPS, TEXT, VERMILION, as_typed, widest

_COLUMNS = {"level": ["mean", "low", "high"], "srd": ["srd_percent", "srd_low", "srd_high"]}


def factor_means(result: FactorEffects, *, on: str = "level", ax: Axes | None = None) -> Axes:
    """The mean of each level of each factor, with its interval.

    Parameters
    ----------
    result : FactorEffects
        From `srdmeta.factor_effects`.
    on : {"level", "srd"}, default "level"
        Show the scores, or SRD.
    ax : Axes, optional
        By default a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> columns = pd.MultiIndex.from_product([["raw", "SNV"], ["LDA", "SVM"]], names=["scaling", "model"])
    >>> table = pd.DataFrame(np.random.default_rng(0).random((12, 4)), columns=columns)
    >>> factor_means(srdmeta.factor_effects(table)).get_xlabel()
    'Mean score (higher is better)'
    """
    title = _title(result, "factor_means", on)
    levels, pvalues = result.levels, result.tests[f"pvalue_{on}"]
    labels = as_labels(f"{factor}: {level}" for factor, level in levels.index)
    factors = levels.index.get_level_values(0)
    frame = Frame(ax, 150, 11.0 * len(labels), beside=widest(labels, TEXT))
    mean, low, high = levels[_COLUMNS[on]].to_numpy().T
    frame.ax.axvline(mean[factors == factors[0]].mean(), color=GREY, linewidth=0.6)
    real = (pvalues[factors] <= result.settings["alpha"]).to_numpy()
    full, hollow = draw_intervals(frame, mean, low, high, real)
    for border in np.flatnonzero(factors[1:] != factors[:-1]):
        frame.ax.axhline(border + 0.5, color=GREY, linewidth=0.4)
    name_rows(frame, labels)
    frame.ax.set_xlabel(title)
    key: dict[str, Artist] = {"the factor matters": full} if real.any() else {}
    if pvalues.notna().any() and not real.all():
        key["no clear effect"] = hollow
    return frame.finish(key, [_intervals(result, low)])


def interaction(
    result: FactorEffects,
    a: str | None = None,
    b: str | None = None,
    *,
    on: str = "level",
    ax: Axes | None = None,
) -> Axes:
    """The means of two factors' combinations. Lines that are not parallel show an interaction.

    Parameters
    ----------
    result : FactorEffects
        From `srdmeta.factor_effects`.
    a, b : str, optional
        The factor along the axis, and the one with a line for each level. By default the pair that interacts
        most, with the factor that has more levels along the axis.
    on, ax
        As in `factor_means`.

    Returns
    -------
    Axes

    Examples
    --------
    >>> columns = pd.MultiIndex.from_product([["raw", "SNV"], ["LDA", "SVM"]], names=["scaling", "model"])
    >>> table = pd.DataFrame(np.random.default_rng(0).random((12, 4)), columns=columns)
    >>> interaction(srdmeta.factor_effects(table), "model", "scaling").get_xlabel()
    'model'
    """
    title, given = _title(result, "interaction", on), [name for name in (a, b) if name is not None]
    pairs = {term: pair for term, pair in result.interactions.items() if set(given) <= set(pair)}
    if not pairs or (a is not None and a == b):
        raise InputError(f"Name two of the factors {listing(result.factors)}; got {listing(given)}.")
    pair = pairs[str(result.tests.loc[list(pairs), f"share_{on}"].fillna(0).idxmax())]
    across, lines = pair[::-1] if pair[1] == a or pair[0] == b else pair
    means = result.means(lines, across)
    names, labels = (as_labels(means.index.unique(at)) for at in (0, 1))
    mean, low, high = means[_COLUMNS[on]].to_numpy().T.reshape(3, len(names), len(labels))

    frame = Frame(ax, max(170, (12 + 2 * len(names)) * len(labels)), 140, below=widest(labels, TEXT))
    ax, shifts = frame.ax, np.linspace(-1, 1, len(names)) * min(0.25, 0.03 * len(names))
    looks = zip(cycle([BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK]), cycle("os^Dv"))
    key: dict[str, Artist] = {}
    for at, (name, (colour, marker)) in enumerate(zip(names, looks, strict=False)):
        x = np.arange(len(labels)) + shifts[at]
        ax.vlines(x, low[at], high[at], color=colour, linewidth=0.7)
        (key[name],) = ax.plot(x, mean[at], marker=marker, color=colour, linewidth=0.9, markersize=3.2)
    ax.set_xlim(-0.5, len(labels) - 0.5)
    ax.locator_params(axis="y", steps=STEPS)
    name_columns(frame, labels)
    across, lines = as_labels([across, lines])
    ax.set_xlabel(across, **as_typed([across]))
    ax.set_ylabel(title)
    return frame.finish(key, [_intervals(result, low), f"Lines: {lines}."])


def _title(result: Any, figure: str, on: str) -> str:
    """The title of the axis of values, for a result that has them."""
    if not isinstance(result, FactorEffects):
        raise InputError(
            f"plot.{figure} draws the result of srdmeta.factor_effects; got {type(result).__name__}."
        )
    check_choice("on", on, _COLUMNS)
    settings = result.settings
    if on == "srd":
        if settings["no_srd"]:
            raise InputError(f"There is no SRD. {settings['no_srd']}")
        return "Mean SRD, % (lower is closer)"
    better = " (lower is better)" if settings["lower_mean_is_better"] else " (higher is better)"
    return f"Mean {settings['score_unit']}{better if settings['means_best'] else ''}"


def _intervals(result: FactorEffects, low: np.ndarray) -> str:
    return "" if np.isnan(low).all() else f"{100 - 100 * result.settings['alpha']:g}% intervals, within rows."
