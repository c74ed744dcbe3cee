"""A comparison's unrounded results, for the CSV files, the workbook and results.json."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.compare import Comparison
from ..plot.data.pairs import anchor
from .document import Sheet
from .pairs import involving, versus
from .paper import shown_scores


def sheets_of(result: Comparison, kept: list[Hashable] | None) -> list[Sheet]:
    """Tables of pairs hold those of the `kept` methods, or with None all."""

    def of_pairs(name: str, about: str, pairs: pd.DataFrame) -> Sheet:
        return Sheet(
            name, about if kept is None else f"{about}, for some methods only", involving(pairs, kept)
        )

    sheets = [ranking_sheet(result), results_sheet(result)]
    if result.level:
        method = anchor(result.level)
        sheets += [
            Sheet("versus", f"{method} against each rival", _by(versus(result), "rival")),
            of_pairs("level_pairs", "Whether two methods differ in their scores", result.level.pairs),
        ]
    if not result.no_srd:
        folds = result.cross_validation.folds
        sheets += [
            of_pairs("pairs", "Whether two methods differ in SRD", result.pairs),
            Sheet(
                "randomization", "Each method against random rankings", _by(result.randomization, "method")
            ),
            Sheet(
                "folds",
                "Cross-validated SRD in percent, by fold",
                _by(folds.set_axis(range(1, len(folds) + 1)), "fold"),
            ),
            of_pairs(
                "fold_tests",
                "The published tests on the fold values, unadjusted",
                result.cross_validation.tests,
            ),
            Sheet("gpcm_ranking", "GPCM wins and losses", _by(result.gpcm.ranking, "method")),
            of_pairs("gpcm_pairs", "GPCM counts and decisions", result.gpcm.pairs),
        ]
    if kept is None:
        return [
            *sheets,
            Sheet("covat", "SRD in percent between every two methods", _by(result.covat.matrix, "method")),
        ]
    about = "SRD in percent between each method and some others"
    return [*sheets, Sheet("covat", about, _by(result.covat.matrix[kept], "method"))]


def ranking_sheet(result: Comparison, suffix: str = "", under: str = "") -> Sheet:
    return Sheet(
        f"ranking{suffix}", f"Each method's place, SRD and groups{under}", _by(result.ranking, "method")
    )


def results_sheet(result: Comparison, suffix: str = "", under: str = "") -> Sheet:
    means = shown_scores(result).means
    labels = [name or "row" for name in means.index.names]
    values = means.rename_axis(labels).reset_index(allow_duplicates=True)
    return Sheet(
        f"results{suffix}", f"The scores that were compared, as the means of any runs{under}", values
    )


def trimmed(document: dict[str, Any], kept: list[Hashable]) -> dict[str, Any]:
    """The JSON document with only the pairs of these methods, which `pairs_of` then lists."""

    def trim(part: Any) -> Any:
        if isinstance(part, pd.DataFrame) and {"a", "b"} <= set(part.columns):
            return involving(part, kept)
        if isinstance(part, dict) and part.keys() == {"names", "matrix"}:
            rows = np.flatnonzero(np.isin(part["names"], list(map(str, kept))))
            return part | {"rows": [part["names"][at] for at in rows], "matrix": part["matrix"][rows]}
        return {key: trim(own) for key, own in part.items()} if isinstance(part, dict) else part

    return trim(document) | {"pairs_of": list(map(str, kept))}


def _by(table: pd.DataFrame, label: str) -> pd.DataFrame:
    return table.rename_axis(label).reset_index(allow_duplicates=True)
