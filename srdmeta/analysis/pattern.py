"""Which method follows the reference most closely, and which others may?"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..kernels.pairs import pair_indices
from .adjust import holm
from .best import rival_threshold
from .cross_validation import CrossValidation, validate
from .differences import Differences, test_for
from .frames import by_pair, labelled
from .groups import letter_groups
from .randomization import against_random, randomization_test
from .ranked import Ranked
from .results import square


@dataclass(frozen=True)
class Pattern:
    """The SRD side of a comparison. Equal SRDs are in order of `places`."""

    ranked: Ranked
    settings: dict[str, Any]
    left_out: list[np.ndarray]
    seed: int
    places: np.ndarray | None

    @staticmethod
    def test_name(settings: dict[str, Any]) -> str:
        if not settings["pattern_tested"]:
            return "none"
        return "Wilcoxon on fold values" if settings["published"] else test_for(settings["rows"])

    @cached_property
    def order(self) -> np.ndarray:
        percent = self.ranked.srd_percent
        names = np.array(self.ranked.methods.tolist(), str)
        return np.lexsort((names, percent if self.places is None else self.places, percent))

    @cached_property
    def closest(self) -> list[Hashable]:
        """The leader, and the methods that it does not rule out. It needs the leader's pairs alone."""
        leader, rivals, alpha = self.order[0], self.order[1:], self.settings["alpha"]
        difference, pvalues = self._test(np.full(len(rivals), leader), rivals)
        pvalues = np.where(difference < 0, pvalues, 1)
        out = pvalues <= alpha
        if not (self.settings["published"] or out.all()):
            out = pvalues <= rival_threshold(alpha, len(self.order))
        return self.ranked.methods[[leader, *rivals[~out]]].tolist()

    @cached_property
    def randomization(self) -> pd.DataFrame:
        return randomization_test(
            self.ranked, alpha=self.settings["alpha"], published=self.settings["published"]
        )

    @property
    def leader_may_be_random(self) -> bool:
        pvalues = against_random(self.ranked, self.settings["published"], leaders_only=True)[1]
        return bool(pvalues[self.order[0]] > self.settings["alpha"])

    @cached_property
    def cross_validation(self) -> CrossValidation:
        return validate(self.ranked, self.left_out, self.settings["folds"])

    @cached_property
    def standings(self) -> pd.DataFrame:
        ranked = self.ranked
        low = high = np.full(len(self.order), np.nan)
        if ranked.table.independent:
            low, high = ranked.each_method(lambda part, _: self._differences(part).intervals())
        columns = {"srd": ranked.srd, "srd_percent": ranked.srd_percent, "srd_low": low, "srd_high": high}
        columns |= {name: self.randomization[name].to_numpy() for name in ("pvalue", "versus_random")}
        return labelled(
            ranked.methods[self.order], {name: each[self.order] for name, each in columns.items()}
        )

    @cached_property
    def pairs(self) -> pd.DataFrame:
        difference, pvalues = self._test(*pair_indices(len(self.order)))
        adjusted = pvalues.copy() if self.settings["published"] else holm(pvalues)
        separated = adjusted <= self.settings["alpha"]
        return by_pair(
            self.ranked.methods,
            difference=difference,
            pvalue=pvalues,
            pvalue_adjusted=adjusted,
            separated=separated,
        )

    @property
    def groups(self) -> list[str]:
        separated = square(len(self.order), self.pairs["separated"].to_numpy())
        return letter_groups(separated[np.ix_(self.order, self.order)])

    def _differences(self, part: Ranked) -> Differences:
        return Differences(part, self.settings["alpha"], self.seed, methods=len(self.order))

    def _test(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The difference in SRD percent, and its p-value."""
        calibrated = self.settings["pattern_tested"] and not self.settings["published"]

        def test(part: Ranked, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            pvalues = self._differences(part).pvalues(a, b) if calibrated else np.full(len(a), np.nan)
            return part.percent(part.srd[a] - part.srd[b]), pvalues

        difference, pvalues = self.ranked.each_pair(
            a, b, test, lacking=[np.nan, 1.0 if calibrated else np.nan]
        )
        return difference, self.cross_validation.wilcoxon(a, b) if self.settings["published"] else pvalues
