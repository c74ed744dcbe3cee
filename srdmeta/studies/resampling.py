"""Two ways of splitting compared as in Lee (2020): descriptive figures, paired tests and PCA scores."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..kernels.paired import paired_statistics
from ..report.document import Figure, Sheet, Table
from ..report.wording import pvalue_text
from ..text import option
from .evidence import Analysis, Evidence, Extras, Measure
from .study import Resampling

# By the first word of a measure's name: its label, with a place for the way, and whether higher is better.
_MEANINGS = {
    "mean": ("the mean accuracy of {} sampling", True),
    "sd": ("the sd of accuracy under {} sampling", False),
    "cv": ("the coefficient of variation under {} sampling", False),
    "difference": ("the difference of the mean accuracies", True),
    "interval": ("the {} end of the difference's interval", True),
    "gap": ("the gap between the mean accuracies", False),
    "t": ("the p-value of the t test", True),
    "Wilcoxon": ("the p-value of Wilcoxon's test", True),
    "PCA": ("the distance between the two in the score plot", False),
}


def analyse(accuracy: pd.DataFrame, options: Resampling, ways: list[str]) -> Analysis:
    """`accuracy` has a row for each iteration, and a column "way: components" for each series."""
    if max(options.iterations) > len(accuracy) or accuracy.isna().any(axis=None):
        raise InputError(
            f"each run needs {max(options.iterations):,} repeats, the most iterations asked for."
        )
    columns = [f"{way}: {k}" for way in ways for k in options.components]
    if absent := [name for name in columns if name not in accuracy]:
        raise InputError(f"the stored table has no column {absent[0]!r}. Use {option('regenerate', True)}.")
    series = accuracy[columns].to_numpy().T.reshape(2, len(options.components), -1)
    scores = {r: _pca_scores(series[..., :r]) for r in options.iterations}
    figures = pd.concat(
        {
            r: _figures(series[..., :r], scores[r][0], ways).set_axis(options.components)
            for r in options.iterations
        },
        names=["iterations", "components"],
    )
    measures = {}
    for name, r in product(figures, options.iterations):
        kind, _, way = name.partition(" ")
        label, higher = _MEANINGS[kind]
        measures[f"{name}, {r} iterations"] = Measure(
            f"{label.format(way)} after {r:,} iterations",
            figures.loc[r, name].add_suffix(" components"),
            higher,
        )
    most = max(options.iterations)
    last = figures.loc[most]
    verdict = [
        f"After {most:,} iterations, the mean accuracies of {ways[0]} and {ways[1]} sampling differ "
        f"by at most {100 * last['gap'].max():.2f} percentage points.",
        f"Of {len(figures)} paired t tests, unadjusted, {(figures['t p'] <= 0.05).sum()} reach p = 0.05.",
    ]
    figure = Figure(
        "scores",
        "PCA scores of the series of accuracies",
        "A point is the series of accuracies of one way of splitting, with so many PLS components. A line joins "
        "the two ways at the same count: the shorter it is, the more alike they are, iteration by iteration.",
        partial(_draw, scores, options.components, ways),
    )
    sheet = Sheet("statistics", "The figures of both ways of splitting", figures.reset_index())
    return Analysis(Evidence(measures), verdict, [_table(figures, ways)], lambda _: Extras([figure], [sheet]))


def _figures(series: np.ndarray, scores: np.ndarray, ways: list[str]) -> pd.DataFrame:
    """One row for each count of components. `series` is ways x counts x iterations."""
    from statsmodels.stats.weightstats import DescrStatsW

    columns: dict[str, Any] = {}
    for way, own in zip(ways, series, strict=True):
        described = DescrStatsW(own.T, ddof=1)
        mean, sd = described.mean, described.std
        columns |= {f"mean {way}": mean, f"sd {way}": sd, f"cv {way}": sd / mean}
    differences = DescrStatsW((series[0] - series[1]).T)
    with np.errstate(divide="ignore", invalid="ignore"):
        t_pvalue = np.nan_to_num(differences.ttest_mean()[1], nan=1.0)  # equal series give 0 / 0
    low, high = differences.tconfint_mean()
    wilcoxon = [paired_statistics(pair).wilcoxon_pvalue[0] for pair in series.swapaxes(0, 1)]
    columns |= {"difference": differences.mean, "interval low": low, "interval high": high}
    columns |= {"gap": np.abs(differences.mean), "t p": t_pvalue, "Wilcoxon p": wilcoxon}
    return pd.DataFrame(columns | {"PCA distance": np.linalg.norm(scores[0] - scores[1], axis=1)})


def _pca_scores(series: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each series is an object, and each iteration a variable. Ways x counts x 2, and the variance shares."""
    objects = series.reshape(-1, series.shape[-1])
    left, sizes, _ = np.linalg.svd(objects - objects.mean(axis=0), full_matrices=False)
    scores = left[:, :2] * sizes[:2]
    scores *= np.where(scores[0] > 0, -1, 1)  # signs are arbitrary; this keeps the panels alike
    return scores.reshape(2, -1, 2), sizes[:2] ** 2 / max(np.square(sizes).sum(), 1e-300)


def _cells(figures: pd.DataFrame, ways: list[str]) -> pd.DataFrame:
    percent = (100 * figures).map("{:.2f}".format)
    cells = {f"{way} mean %": percent[f"mean {way}"] for way in ways}
    cells |= {f"{way} {name} %": percent[f"{name} {way}"] for name in ("sd", "cv") for way in ways}
    cells["difference, 95% interval"] = percent["interval low"] + " to " + percent["interval high"]
    cells |= {name: figures[name].map(pvalue_text) for name in ("t p", "Wilcoxon p")}
    frame = pd.DataFrame(cells).swaplevel().sort_index()
    return frame.set_axis(pd.Index([f"{k} / {r}" for k, r in frame.index], name="Components / iterations"))


def _table(figures: pd.DataFrame, ways: list[str]) -> Table:
    key = [
        "Accuracy over so many iterations: its mean, standard deviation (sd) and coefficient of variation (cv).",
        f"The difference is {ways[0]} minus {ways[1]}, in percentage points. The paired tests are unadjusted.",
    ]
    return Table("statistics", "The two ways of splitting", _cells(figures, ways), key, sheet="statistics")


def _draw(scores: dict[int, Any], components: list[int], ways: list[str]) -> Any:
    from ..plot.saving import new_figure
    from ..plot.style import BLUE, FAINT, PAGE, SMALL, TEXT, TITLE, VERMILION

    rows = -(-len(scores) // 2)
    figure = new_figure(PAGE, 170 * rows + 20)
    for at, (iterations, (points, shares)) in enumerate(scores.items(), 1):
        ax = figure.add_subplot(rows, 2, at)
        ax.plot(points[..., 0], points[..., 1], color=FAINT, zorder=0)
        for way, own, colour, marker in zip(ways, points, (BLUE, VERMILION), "os", strict=True):
            ax.scatter(own[:, 0], own[:, 1], s=16, color=colour, marker=marker, label=way.replace("$", r"\$"))
            for place, (k, point) in enumerate(zip(components, own, strict=True)):
                offset = (3, -8 if place % 2 else 2)  # neighbouring counts can land on one spot
                ax.annotate(str(k), point, offset, textcoords="offset points", fontsize=SMALL, color=colour)
        ax.set_title(f"{iterations:,} iterations", fontsize=TITLE)
        ax.set_xlabel(f"PC1 ({shares[0]:.0%})", fontsize=TEXT)
        ax.set_ylabel(f"PC2 ({shares[1]:.0%})", fontsize=TEXT)
        ax.tick_params(labelsize=TEXT)
        ax.margins(0.1)
    figure.legend(
        *ax.get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2,
        title="Numbers are PLS components",
        fontsize=TEXT,
        title_fontsize=TEXT,
        frameon=False,
    )
    return ax
