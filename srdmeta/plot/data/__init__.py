"""What each figure shows, as numbers and names. Nothing here loads matplotlib, so a report can share it."""

from ...analysis.compare import Comparison


def available(result: Comparison) -> list[str]:
    """The names of the functions in `plot` that have something to show for this result."""
    level, srd = result.level is not None, not result.no_srd
    allowed = {
        "critical_difference": level,
        "differences": level,
        "wins": level,
        "scatter": level,
        "pattern_level": level and srd,
        "srd": srd,
        "cross_validation": srd,
        "covat": True,
        "gpcm": srd,
    }
    return [name for name, shown in allowed.items() if shown]
