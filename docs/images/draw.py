"""Draw the pictures of the manual: python docs/images/draw.py"""

from pathlib import Path

import srdmeta
from srdmeta import plot
from srdmeta.plot.saving import for_files

HERE = Path(__file__).parent

result = srdmeta.compare(srdmeta.read_scores(HERE.parents[1] / "case_studies/racz2018-1/replication.csv"))
with for_files():
    for name, ax in {
        "critical_difference": plot.critical_difference(result),
        "differences": plot.differences(result),
        "wins": plot.wins(result, top=6),
        "scatter": plot.scatter(result),
        "pattern_level": plot.pattern_level(result),
        "srd": plot.srd(result),
        "cross_validation": plot.cross_validation(result, upright=True),
        "heatmap": plot.covat(result),
    }.items():
        plot.save(ax, HERE / f"{name}.png", dpi=150)
