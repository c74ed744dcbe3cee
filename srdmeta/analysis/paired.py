"""Does one method score better than another? One test for each kind of row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import stdtr, stdtrit

from ..errors import InputError
from ..kernels.bayes import bayesian_signed_rank
from ..kernels.paired import Paired, PairedScores, summarise
from ..kernels.walsh import hodges_lehmann
from ..text import option
from .results import t_test
from .table import Table
from .units import RATIO_SCALINGS, near_one, rescale

Columns = dict[str, np.ndarray]
# With many repeats Nadeau and Bengio's factor falls to test size / training size. Learners that memorise,
# such as 1-NN, vary more than that between data sets, by about this much.
_UNSTABLE_LEARNER = 1.6


def overlap_factor(splits: Any, test_size: float, floor: float = _UNSTABLE_LEARNER) -> Any:
    """The variance of a mean over splits, as a multiple of that between them. `floor=0` gives Nadeau and Bengio's."""
    ratio = test_size / (1 - test_size)
    return np.maximum(1 / splits + ratio, floor * ratio)


@dataclass(frozen=True)
class Untested:
    """Figures of merit from one data set allow a description only. In `merits`, higher is better."""

    merits: np.ndarray
    relative: bool
    table: Table
    name = "none"

    def differences(self, a: np.ndarray, b: np.ndarray) -> PairedScores:
        return PairedScores(self.merits, a, b, relative=self.relative)

    def mean_difference(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        if self.relative or not self.table.complete:
            return self.differences(a, b).moments()[1]
        means = self.merits.mean(axis=1)
        return means[a] - means[b]

    def test(self, a: np.ndarray, b: np.ndarray, counts: Paired) -> Columns:
        """The two-sided `pvalue`, and whether the scores lean to a (`better` is 1) or to b (-1)."""
        return {"better": np.sign(counts.w_plus - counts.w_minus), "pvalue": np.full(len(a), np.nan)}

    def estimate(self, a: np.ndarray, b: np.ndarray, alpha: float) -> np.ndarray:
        """How much better a is, and both ends of the interval."""
        return hodges_lehmann(self.differences(a, b), alpha) * [[1], [np.nan], [np.nan]]

    def equivalence(self, a: np.ndarray, b: np.ndarray, margin: float) -> np.ndarray:
        """The larger p-value of the two one-sided tests that the difference is within the margin."""
        return np.full(len(a), np.nan)

    def posterior(self, a: np.ndarray, b: np.ndarray, margin: float, seed: int) -> np.ndarray:
        """The chances that a is better by more than the margin, within it, and worse."""
        return np.full((3, len(a)), np.nan)


class SignedRank(Untested):
    """Independent rows."""

    name = "Wilcoxon's signed-rank test"

    def test(self, a: np.ndarray, b: np.ndarray, counts: Paired) -> Columns:
        return super().test(a, b, counts) | {"pvalue": counts.wilcoxon_pvalue}

    def estimate(self, a: np.ndarray, b: np.ndarray, alpha: float) -> np.ndarray:
        return hodges_lehmann(self.differences(a, b), alpha)

    def equivalence(self, a: np.ndarray, b: np.ndarray, margin: float) -> np.ndarray:
        tails = []
        for first, second in ((a, b), (b, a)):
            found = summarise(self.differences(first, second)._replace(shift=margin))
            half = found.wilcoxon_pvalue / 2
            tails.append(np.where(found.w_plus > found.w_minus, half, 1 - half))
        return np.maximum(*tails)

    def posterior(self, a: np.ndarray, b: np.ndarray, margin: float, seed: int) -> np.ndarray:
        lines = np.vstack([block[0].copy() for _, block in self.differences(a, b).blocks(0, len(a))])
        return bayesian_signed_rank(lines, margin, seed).T


class CorrectedT(Untested):
    """Splits, which share training rows. Of several data sets it tests the mean over just those."""

    name = "a t test corrected for the overlap of the splits"

    def test(self, a: np.ndarray, b: np.ndarray, counts: Paired) -> Columns:
        mean, error, freedom = self._mean(a, b)
        pvalues = [t_test(mean, error, freedom)[1], t_test(*self._mean(a, b, floor=0))[1]]
        pvalue, published = (np.where(np.isnan(p), 1, np.maximum(p, 1e-300)) for p in pvalues)
        return {"better": np.sign(np.nan_to_num(mean)), "pvalue": pvalue, "pvalue_nadeau_bengio": published}

    def estimate(self, a: np.ndarray, b: np.ndarray, alpha: float) -> np.ndarray:
        mean, error, freedom = self._mean(a, b)
        reach = error * stdtrit(freedom, 1 - alpha / 2)
        return np.array([mean, mean - reach, mean + reach])

    def equivalence(self, a: np.ndarray, b: np.ndarray, margin: float) -> np.ndarray:
        return self.posterior(a, b, margin, 0)[::2].max(axis=0)

    def posterior(self, a: np.ndarray, b: np.ndarray, margin: float, seed: int) -> np.ndarray:
        """Under a flat prior the mean follows Student's curve: the Bayesian correlated t test."""
        mean, error, freedom = self._mean(a, b)
        with np.errstate(divide="ignore", invalid="ignore"):
            above, below = (stdtr(freedom, (side * mean - margin) / error) for side in (1, -1))
        return np.array([above, 1 - above - below, below])

    def _mean(
        self, a: np.ndarray, b: np.ndarray, floor: float = _UNSTABLE_LEARNER
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The mean difference, its standard error and the degrees of freedom."""
        size, data_set = self.table.scores.test_size, self.table.data_set
        assert size is not None and data_set is not None
        parts = [
            PairedScores(self.merits[:, data_set == at], a, b, relative=self.relative).moments()
            for at in np.unique(data_set)
        ]
        splits, means, variances = np.swapaxes(parts, 0, 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            variances = variances * overlap_factor(splits, size, floor)
            # Satterthwaite's degrees of freedom, which for one data set are the splits less one.
            shares = np.nan_to_num(variances / variances.sum(axis=0), nan=1 / len(parts))
            freedom = 1 / (shares**2 / (splits - 1)).sum(axis=0)
        mean = np.where(
            np.abs(means.mean(axis=0)) <= 1e-12 * np.sqrt(variances.max(axis=0)), 0, means.mean(axis=0)
        )
        return mean, np.sqrt(variances.sum(axis=0)) / len(parts), freedom


def paired_test(table: Table, row_scaling: str) -> Untested:
    """The test that suits the table's rows, on scores that are turned so that higher is better."""
    relative, values = row_scaling in RATIO_SCALINGS, table.values
    if row_scaling != "none":
        values = near_one(values, axis=0) if relative else rescale(values, row_scaling)
    merits = np.where(table.lower, -values, values) if table.lower.any() else values
    if table.failed is not None:  # a failure loses by more than any result does
        worst = merits.min(axis=0)
        heavy = 1e100 if relative else 1.001 * max(np.ptp(merits, axis=0).max(), 1e-6 * np.abs(worst).max())
        merits = np.where(table.failed, worst - heavy, merits)
    if table.scores.rows == "splits" and table.scores.test_size is None:
        raise InputError(
            "A test on splits needs the share of the data that each split tests on. "
            f"For 5-fold cross-validation, say {option('test_size', 0.2)}."
        )
    kind = {"datasets": SignedRank, "splits": CorrectedT, "merits": Untested}[table.scores.rows]
    return kind(merits, relative, table)
