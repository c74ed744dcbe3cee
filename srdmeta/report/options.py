"""What a comparison's report is asked to show."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

# Pairs take about 1.5 kB each in the files, so 400 methods take 120 MB and 2,000 would take 3 GB.
MOST_METHODS = 400


@dataclass(frozen=True)
class Options:
    top: int | None
    highlight: list[Hashable]
    upright: bool
    all_pairs: bool  # whether the report has the parts that need every pair of methods

    @property
    def shown(self) -> dict[str, Any]:
        """The options by which a figure chooses its methods."""
        return {"top": self.top, "highlight": self.highlight}
