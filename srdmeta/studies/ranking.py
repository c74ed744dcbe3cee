"""The usual analysis of a study: `compare` on its table, by the paper's procedure and by srdmeta's own."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from ..analysis.compare import Comparison, compare
from ..analysis.covat import covat
from ..analysis.level import Level
from ..analysis.table import Table, prepare
from ..errors import InputError
from ..report.wording import ranking_cells
from ..scores import Scores
from .evidence import Analysis, Evidence, Measure, matching, write_figure
from .study import Ranking

WORST = "Worst"


def checked(frame: pd.DataFrame, options: Ranking, missing: str | None = None) -> tuple[Table, Table]:
    """The whole table, and the rows of it that are ranked."""
    frame = frame.rename(index=str, columns=str)
    lower = matching(options.lower_in, frame.index, "row")
    higher = [options.higher_is_better and row not in lower for row in frame.index]
    whole = prepare(
        Scores(frame, higher_is_better=higher, missing=missing, notes=frame.attrs.get("notes", ()))
    )
    kept = ~whole.rows.isin(matching(options.unranked, frame.index, "row"))
    ranked = pd.DataFrame(whole.values.T, whole.rows, whole.methods)[kept]
    return whole, prepare(Scores(ranked, higher_is_better=~whole.lower[kept], notes=whole.notes))


def compared(table: Table, options: Ranking, published: bool) -> Comparison:
    return compare(
        table, reference=options.reference, alpha=options.alpha, folds=options.folds, published=published
    )


def analyse(frame: pd.DataFrame, options: Ranking, missing: str | None = None) -> Analysis:
    whole, table = checked(frame, options, missing)
    rows = {
        str(row): Measure(pd.Series(values, whole.methods), not lower)
        for row, values, lower in zip(whole.rows, whole.values.T, whole.lower, strict=True)
    }
    default = compared(table, options, False)
    full = _with_worst(table) if options.worst else table
    added = (WORST,) if options.worst else ()
    calibrated = _evidence(compared(full, options, False) if added else default, default.level, rows, added)
    verdict, cells = default.verdict, ranking_cells(default)
    to_split = frame if options.split else frame.iloc[:0]
    if not options.published:
        return Analysis(calibrated, verdict, cells, partial(_save, to_split, table, default, None))
    published = compared(full, options, True)
    save = partial(_save, to_split, table, default, published)
    return Analysis(_evidence(published, default.level, rows, added), verdict, cells, save, calibrated)


def _with_worst(table: Table) -> Table:
    if WORST in table.methods:
        raise InputError(f"the table has a column {WORST} already. Remove it, or the setting worst.")
    worst = np.where(table.lower, table.values.max(axis=0), table.values.min(axis=0))
    return replace(
        table, values=np.vstack([table.values, worst]), methods=table.methods.append(pd.Index([WORST]))
    )


def _square(pairs: pd.DataFrame, above: str, below: str | None = None) -> pd.DataFrame:
    """A column of values by pair as a matrix; `below` gives them from b's side."""
    names = pd.Index(pd.unique(pairs[["a", "b"]].to_numpy().ravel()))
    a, b = names.get_indexer(pairs["a"]), names.get_indexer(pairs["b"])
    cells = np.full((len(names), len(names)), np.nan)
    cells[a, b], cells[b, a] = pairs[above], pairs[below or above]
    return pd.DataFrame(cells, names, names)


def _against(name: str, matrix: pd.DataFrame, higher: bool) -> dict[str, Measure]:
    return {f"{name} against {method}": Measure(matrix[method].dropna(), higher) for method in matrix}


def _evidence(
    result: Comparison, level: Level | None, rows: dict[str, Measure], added: tuple[str, ...]
) -> Evidence:
    """`level` is that of the real methods: Worst would shift their mean ranks."""
    ranking, gpcm = result.ranking, result.gpcm.ranking
    by_srd, by_gpcm = ([name for name in frame.index if name not in added] for frame in (ranking, gpcm))
    shared = {f"top {k}": len({*by_srd[:k]} & {*by_gpcm[:k]}) for k in range(1, len(by_srd) + 1)}
    measures = {
        "SRD": Measure(ranking["srd_percent"], False),
        "p random": Measure(ranking["pvalue"], False),
        "fold variance": Measure(result.cross_validation.folds.var().round(9), False),
        "GPCM": Measure(gpcm["weighted"].round(9)),
        "GPCM wins": Measure(gpcm["wins"]),
        "GPCM losses": Measure(gpcm["losses"], False),
        "shared by SRD and GPCM": Measure(pd.Series(shared)),
    }
    tests = {
        "SRD": _square(result.pairs, "pvalue_adjusted"),
        "GPCM": _square(result.gpcm.pairs, "pvalue_adjusted"),
    }
    for test in ("sign", "t"):
        published = result.settings["published"]
        tests[f"SRD {test}"] = (
            _square(result.cross_validation.tests, f"{test}_pvalue") if published else tests["SRD"]
        )
    if level:
        measures |= _level_measures(level)
        tests["level"] = _square(level.pairs, "pvalue_adjusted")
    measures |= _against("COVAT", result.covat.matrix, False) | _against(
        "COVAT p", result.covat.pvalues, False
    )
    rows = {row: measure for row, measure in rows.items() if row not in measures}
    return Evidence(measures | rows, tests, result.settings["alpha"], added)


def _level_measures(level: Level) -> dict[str, Measure]:
    whole = {
        "Friedman": level.friedman_uncorrected.statistic,
        "Iman-Davenport": level.iman_davenport.statistic,
        "critical difference": level.critical_difference,
    }
    return {
        "mean rank": Measure(level.ranking["mean_rank"], False),
        **{name: Measure(pd.Series({"": value})) for name, value in whole.items()},
        **_against("rank sum", _square(level.pairs, "w_plus", "w_minus"), True),
    }


def _save(
    to_split: pd.DataFrame,
    table: Table,
    default: Comparison,
    published: Comparison | None,
    folder: Path,
    title: str,
) -> None:
    from .. import plot
    from ..report import save
    from ..report.sheets import write_csv

    save(default, folder, title=title)
    # Rows named "part: figure" get a table for each part, with the methods down the side.
    prefixes = to_split.index.astype(str).str.extract(r"^(.+?): ", expand=False)
    for number, prefix in enumerate(prefixes.dropna().unique(), 1):
        part = to_split[prefixes == prefix].T.rename(columns=lambda row: row.partition(": ")[2])
        write_csv(part.rename_axis(prefix).reset_index(allow_duplicates=True), folder / f"table-{number}.csv")
    if published:
        save(published, folder / "published", title=title)
        extremes = covat(table, extremes=True, published=True)
        for form in ("srd", "zones"):
            write_figure(plot.covat(extremes, form=form), folder / "published", f"covat-extremes-{form}")
