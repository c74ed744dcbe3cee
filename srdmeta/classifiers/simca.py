"""Class models with an ordinary PCA for each class: SIMCA, DD-SIMCA, UNEQ and CSIMCA."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtri, fdtri

from ..errors import InputError
from .base import ClassModel
from .components import ComponentModel
from .parameters import check_count, check_range, documented
from .subspace import NOISE, Subspace, describe, leading_axes, orthogonal_cutoff, principal_axes, score_cutoff

Components = int | str | Sequence[int] | Mapping[Any, int] | None

# The rule of thumb, for `n_components=None`.
VARIANCE_SHARE, MOST_COMPONENTS = 0.8, 10
_FAR = 1e100  # from a class that is too small for a model in an inner fold


class SubspaceModel(ClassModel, ComponentModel):
    """Each class is a `Subspace`, kept in `models_`.

    `cutoffs_`, classes x 2, says where a class's boundary meets the axes of the score and the orthogonal
    distance; inf is never. Between them it is an ellipse, or a box if the model is `rectangular`.
    """

    rectangular = False
    _limits_both = True
    _needs_residual = False

    def __init__(self, n_components: Components = "cv", *, alpha: float = 0.05) -> None:
        self.n_components = n_components
        self.alpha = alpha

    def _level(self) -> float:
        """The share of its members that a class is meant to refuse."""
        check_range("alpha", self.alpha, 0, 1)
        return self.alpha

    def _cutoffs(self, model: Subspace, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        """2 x counts, from the training rows' distances with 1, 2, ... components."""
        raise NotImplementedError

    def _subspace(self, rows: np.ndarray, wanted: int | None) -> Subspace:
        center = rows.mean(axis=0)
        axes = leading_axes(
            rows - center, wanted, MOST_COMPONENTS, VARIANCE_SHARE, residual=self._needs_residual
        )
        if not len(axes[0]):
            raise InputError(
                f"Its rows lie on a line (n_features = {len(center)}), which leaves no residual."
            )
        return describe(rows, center, *axes)

    def _fit_classes(self, X: np.ndarray, codes: np.ndarray, classes: list[np.ndarray]) -> None:
        self.models_, cutoffs = [], []
        counts = self._by_class("n_components", self._wanted)
        for label, rows, wanted in zip(self.classes_, classes, counts, strict=True):
            if wanted is not None:
                check_count("n_components", wanted)
            try:
                self.models_.append(model := self._subspace(rows, wanted))
            except InputError as error:
                raise InputError(f"Class {label} cannot be modelled. {error}") from None
            cutoffs.append(self._cutoffs(model, *model.distances_each(rows))[:, -1])
        self.n_components_ = np.array([model.n_components for model in self.models_])
        self.widening_ = self._widening()
        self.cutoffs_ = np.array(cutoffs) * self.widening_

    def _widening(self) -> float:
        """The factor on all cut-offs that lets them accept their share of the members that were held out.

        Limits from the training rows shrink with each component. A common factor keeps the forced choice.
        """
        if self._held_out is None or self.n_components_.max() > len(self._held_out):
            return 1.0
        reach = self._held_out[self.n_components_.max() - 1, :, 1]
        reach = reach[reach < _FAR]
        return max(1.0, float(np.quantile(reach, 1 - self._level()))) if len(reach) else 1.0

    def _largest(self, rows: np.ndarray) -> Subspace | None:
        """The model of one class in an inner fold, with as many components as the rows allow."""
        if len(rows) >= self._least_rows and np.ptp(rows, axis=0).any():
            for wanted in range(min(self._wanted, rows.shape[1]), 0, -1):
                with suppress(InputError):
                    return self._subspace(rows, wanted)
        return None

    def _losses(self, X: np.ndarray, y: np.ndarray, new: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """Counts x rows x 2: whether the forced choice is wrong, and the `_reach` in the row's own class."""
        codes, counts = self._encode(y), np.arange(self._wanted)
        scaled = np.full((2, len(counts), len(new), len(self.classes_)), _FAR)
        for code in range(len(self.classes_)):
            if model := self._largest(rows := X[codes == code]):
                each = (
                    model.distances_each(new) / self._cutoffs(model, *model.distances_each(rows))[..., None]
                )
                scaled[..., code] = each[:, np.minimum(counts, model.n_components - 1)]
        own = np.searchsorted(self.classes_, truth)
        wrong = self._combined(*scaled).argmin(axis=-1) != own
        return np.dstack([wrong, self._reach(*scaled[..., np.arange(len(new)), own])])

    def _best(self, counts: Sequence[int], losses: np.ndarray) -> int | None:
        """With one class alone, the most components that refuse no more new members than they should."""
        if len(self.classes_) > 1:
            return super()._best(counts, losses[..., 0])
        if not self._limits_both:  # more components then need not make the model stricter
            return None
        level, refused = self._level(), losses[..., 1] > 1
        sound = refused.mean(axis=1) <= level + np.sqrt(level * (1 - level) / refused.shape[1])
        return max(compress(counts, sound), default=super()._best(counts, refused))

    def _scaled(self, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        within, away = np.array([model.distances(X) for model in self.models_]).transpose(1, 2, 0)
        return within / self.cutoffs_[:, 0], away / self.cutoffs_[:, 1]

    def _reach(self, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        """From scaled distances, a number that is 1 on the boundary."""
        return np.maximum(within, away) if self.rectangular else np.sqrt(within**2 + away**2)

    def _combined(self, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        return self._reach(within, away)

    def _costs(self, X: np.ndarray) -> np.ndarray:
        return self._combined(*self._scaled(X))

    def _accepts(self, X: np.ndarray) -> np.ndarray:
        return self._reach(*self._scaled(X)) <= 1

    def scaled_distances(self, X: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """The score and the orthogonal distances over `cutoffs_`, each rows x `classes_`."""
        return self._scaled(self._rows(X))


def _sizes(model: Subspace) -> tuple[int, int, np.ndarray]:
    """The numbers of rows and variables, and the counts of components."""
    return len(model.score_distances), len(model.center), np.arange(1, model.n_components + 1)


@documented
class SIMCA(SubspaceModel):
    """Wold's SIMCA: a class accepts a row whose residual variance passes an F test.

    Parameters
    ----------
    $class_components
    $alpha

    References
    ----------
    Wold (1976), Pattern Recognition 8, 127.

    Examples
    --------
    $iris
    >>> SIMCA(2).fit(X, y).membership(X[:1]).tolist()
    [[True, False, False]]
    """

    _limits_both = False
    _needs_residual = True

    def _cutoffs(self, model: Subspace, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        n, p, k = _sizes(model)
        free = min(p, n - 1) - k
        squares = np.sum(away**2, axis=1) / (n - k - 1) * fdtri(free, free * (n - k - 1), 1 - self._level())
        return np.array([k * np.inf, np.sqrt(squares)])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = True  # in two variables, a class is an endless strip
        return tags


def _moment_fit(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The scale and degrees of freedom of scaled chi-squared variables, along the last axis."""
    mean = values.mean(axis=-1)
    return mean, np.clip(2 / np.maximum(values.var(axis=-1, ddof=1) / mean**2, 1e-9), 1, 250).round()


def _quartile_fit(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`_moment_fit` from the median and the interquartile range (Pomerantsev and Rodionova)."""
    low, median, high = np.quantile(values, [0.25, 0.5, 0.75], axis=-1)
    spread = high - low
    ratio = np.clip(spread / median, 0.19457, 2.6856)
    freedom = np.where(ratio > 0.19457, np.exp((1.380948 * np.log(2.68631 / ratio)) ** 1.185785).round(), 100)
    low, middle, high = (chdtri(freedom, share) for share in (0.75, 0.5, 0.25))
    return freedom / 2 * (median / middle + spread / (high - low)), freedom


@documented
class DDSIMCA(SubspaceModel):
    """Data-driven SIMCA: both squared distances are taken as scaled chi-squared, and added.

    Parameters
    ----------
    $class_components
    $alpha
    gamma : float
        The level at which `outliers_` flags training rows as outliers of their own class.
    robust : bool
        Fit `scales_` and `freedom_`, each classes x (score, orthogonal), from quartiles.

    Examples
    --------
    $iris
    >>> DDSIMCA(2).fit(X[:50], y[:50]).membership(X[[0, 50]]).tolist()
    [[True], [False]]
    """

    def __init__(
        self,
        n_components: Components = "cv",
        *,
        alpha: float = 0.05,
        gamma: float = 0.01,
        robust: bool = False,
    ) -> None:
        super().__init__(n_components, alpha=alpha)
        self.gamma = gamma
        self.robust = robust

    def _chi_squared(self, model: Subspace, within: np.ndarray, away: np.ndarray) -> tuple[np.ndarray, ...]:
        """Scales and degrees of freedom, each 2 x counts. A model of full rank has no orthogonal distance."""
        _, p, k = _sizes(model)
        floors = NOISE * np.array([np.ones(len(k)), model.eigenvalues.cumsum()])[..., None]
        fit = _quartile_fit if self.robust else _moment_fit
        scales, freedom = fit(np.maximum(np.square([within, away]), floors))
        scales[1, k == p], freedom[1, k == p] = 1, 0
        return scales, freedom.astype(int)

    def _cutoffs(self, model: Subspace, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        scales, freedom = self._chi_squared(model, within, away)
        with np.errstate(divide="ignore"):
            return np.sqrt(chdtri(freedom.sum(axis=0), self._level()) * scales / freedom)

    def _fit_classes(self, X: np.ndarray, codes: np.ndarray, classes: list[np.ndarray]) -> None:
        check_range("gamma", self.gamma, 0, 1)
        super()._fit_classes(X, codes, classes)
        pairs = zip(self.models_, classes, strict=True)
        fits = [[part[:, -1] for part in self._chi_squared(m, *m.distances_each(rows))] for m, rows in pairs]
        self.scales_, self.freedom_ = map(np.array, zip(*fits, strict=True))
        total = self.freedom_.sum(axis=1)
        self.limits_ = chdtri(total, self.alpha)
        far = chdtri(total, 1 - (1 - self.gamma) ** (1 / np.bincount(codes)))
        self.outliers_ = ((self._costs(X) * self.widening_) ** 2 * self.limits_ > far)[
            np.arange(len(X)), codes
        ]


@documented
class UNEQ(SubspaceModel):
    """Unequal dispersed classes: a class accepts a row within its Hotelling T^2 limit.

    Parameters
    ----------
    n_components : "cv", int, sequence, mapping or None
        As for `SIMCA`, but None keeps every component, up to half the number of a class's rows.
    $alpha

    Examples
    --------
    $iris
    >>> UNEQ(4).fit(X, y).membership(X[:1]).tolist()
    [[True, False, False]]
    """

    _limits_both = False

    def _subspace(self, rows: np.ndarray, wanted: int | None) -> Subspace:
        center = rows.mean(axis=0)
        values, axes, _ = principal_axes(rows - center, wanted or len(rows) // 2)
        return describe(rows, center, values, axes)

    def _cutoffs(self, model: Subspace, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        n, _, k = _sizes(model)
        return np.array([np.sqrt(k * (n - 1) / (n - k) * fdtri(k, n - k, 1 - self._level())), k * np.inf])


@documented
class CSIMCA(SubspaceModel):
    """The rule of `RSIMCA` on ordinary PCA models: a class accepts a row within both 97.5% cut-offs.

    Parameters
    ----------
    $class_components
    $rule

    Examples
    --------
    $iris
    >>> CSIMCA(2).fit(X, y).predict(X[[0, 149]]).tolist()
    [0, 2]
    """

    rectangular = True

    def __init__(self, n_components: Components = "cv", *, gamma: float = 0.5, squared: bool = True) -> None:
        self.n_components = n_components
        self.gamma = gamma
        self.squared = squared

    def _level(self) -> float:
        return 0.05  # 2.5% at each cut-off

    def _cutoffs(self, model: Subspace, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        check_range("gamma", self.gamma, 0, 1, closed=True)
        _, p, k = _sizes(model)
        orthogonal = orthogonal_cutoff(away, model.eigenvalues.cumsum(), model.estimate)
        return np.array([score_cutoff(k), np.where(k < p, orthogonal, np.inf)])

    def _combined(self, within: np.ndarray, away: np.ndarray) -> np.ndarray:
        power = 2 if self.squared else 1
        return self.gamma * away**power + (1 - self.gamma) * within**power
