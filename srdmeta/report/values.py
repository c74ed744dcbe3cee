"""A comparison's unrounded results, for the CSV files and the workbook."""

import pandas as pd

from ..analysis.compare import Comparison
from ..plot.data.pairs import anchor
from .document import Sheet
from .pairs import versus
from .paper import shown_scores


def sheets_of(result: Comparison, all_pairs: bool) -> list[Sheet]:
    sheets = [ranking_sheet(result, all_pairs), results_sheet(result)]
    if result.level:
        sheets.append(
            Sheet("versus", f"{anchor(result.level)} against each rival", _by(versus(result), "rival"))
        )
    if not result.no_srd:
        folds = result.cross_validation.folds
        sheets += [
            Sheet(
                "randomization", "Each method against random rankings", _by(result.randomization, "method")
            ),
            Sheet(
                "folds",
                "Cross-validated SRD in percent, by fold",
                _by(folds.set_axis(folds.index + 1), "fold"),
            ),
        ]
    return sheets + _of_pairs(result) if all_pairs else sheets


def _of_pairs(result: Comparison) -> list[Sheet]:
    sheets = []
    if result.level:
        sheets.append(Sheet("level_pairs", "Whether two methods differ in their scores", result.level.pairs))
    if not result.no_srd:
        sheets += [
            Sheet("pairs", "Whether two methods differ in SRD", result.pairs),
            Sheet(
                "fold_tests",
                "The published tests on the fold values, unadjusted",
                result.cross_validation.tests,
            ),
            Sheet("gpcm_ranking", "GPCM wins and losses", _by(result.gpcm.ranking, "method")),
            Sheet("gpcm_pairs", "GPCM counts and decisions", result.gpcm.pairs),
        ]
    return [
        *sheets,
        Sheet("covat", "SRD in percent between every two methods", _by(result.covat.matrix, "method")),
    ]


def ranking_sheet(result: Comparison, all_pairs: bool, suffix: str = "", under: str = "") -> Sheet:
    ranking = result.ranking if all_pairs else result.standings
    return Sheet(
        f"ranking{suffix}", f"Each method's standing{under}, in order of SRD", _by(ranking, "method")
    )


def results_sheet(result: Comparison, suffix: str = "", under: str = "") -> Sheet:
    means = shown_scores(result).means
    labels = [name or "row" for name in means.index.names]
    values = means.rename_axis(labels).reset_index(allow_duplicates=True)
    return Sheet(
        f"results{suffix}", f"The scores that were compared, as the means of any runs{under}", values
    )


def _by(table: pd.DataFrame, label: str) -> pd.DataFrame:
    return table.rename_axis(label).reset_index(allow_duplicates=True)
