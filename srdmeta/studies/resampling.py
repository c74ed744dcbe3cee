"""Two ways of splitting compared as in Lee (2020): descriptive figures, paired tests and PCA scores."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..kernels.paired import paired_statistics
from ..report.wording import pvalue_text
from .evidence import Analysis, Evidence, Measure, write_figure
from .study import Resampling

_LOWER = ("sd", "cv", "gap", "PCA")  # measures that are better when smaller


def analyse(accuracy: pd.DataFrame, options: Resampling, ways: list[str]) -> Analysis:
    """`accuracy` has a row for each iteration, and a column "way: components" for each series."""
    if max(options.iterations) > len(accuracy) or accuracy.isna().any(axis=None):
        raise InputError(
            f"each run needs {max(options.iterations):,} repeats, the most iterations asked for."
        )
    columns = [f"{way}: {k}" for way in ways for k in options.components]
    if absent := [name for name in columns if name not in accuracy]:
        raise InputError(f"the stored table has no column {absent[0]!r}. Use --regenerate.")
    series = accuracy[columns].to_numpy().T.reshape(2, len(options.components), -1)
    scores = {r: _pca_scores(series[..., :r]) for r in options.iterations}
    figures = pd.concat(
        {
            r: _figures(series[..., :r], scores[r][0], ways).set_axis(options.components)
            for r in options.iterations
        },
        names=["iterations", "components"],
    )
    measures = {
        f"{name}, {r} iterations": Measure(
            figures.loc[r, name].add_suffix(" components"), not name.startswith(_LOWER)
        )
        for name in figures
        for r in options.iterations
    }
    most = max(options.iterations)
    last = figures.loc[most]
    verdict = (
        f"After {most:,} iterations, the mean accuracies of {ways[0]} and {ways[1]} sampling differ "
        f"by at most {100 * last['gap'].max():.2f} percentage points. Of {len(figures)} paired t tests, "
        f"unadjusted, {(figures['t p'] <= 0.05).sum()} reach p = 0.05."
    )
    save = partial(_save, figures, scores, options.components, ways)
    return Analysis(Evidence(measures), verdict, _cells(figures, ways), save)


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


def _save(
    figures: pd.DataFrame,
    scores: dict[int, Any],
    components: list[int],
    ways: list[str],
    folder: Path,
    title: str,
) -> None:
    from ..plot.saving import new_figure
    from ..plot.style import AS_TYPED, BLUE, FAINT, PAGE, SMALL, TEXT, TITLE, VERMILION
    from ..report.sheets import write_csv

    write_csv(figures.reset_index(), folder / "statistics.csv")
    rows = -(-len(scores) // 2)
    figure = new_figure(PAGE, 170 * rows + 20)
    figure.suptitle(title, fontsize=TITLE, **AS_TYPED)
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
    write_figure(ax, folder, "scores")
