"""Preprocessing steps by name, and chains of them."""

import re
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.preprocessing import Normalizer
from sklearn.utils.validation import check_is_fitted, validate_data

from ..errors import InputError
from ..text import option
from .base import is_ready
from .parameters import check_library, match

_FILTERS = {"smooth": 0, "deriv1": 1, "deriv2": 2}  # Savitzky-Golay, by the order of the derivative
_ALIASES = {"savgol": "smooth", "d1": "deriv1", "d2": "deriv2"}
# A row's output depends on that row alone. AsLS fits only its solver's starting point.
_ROW_WISE = {
    "sklearn": {"Normalizer"},
    "chemotools": {"StandardNormalVariate", "AsLs", "SavitzkyGolay", "SavitzkyGolayFilter"},
    "srdmeta": {"SNV", "Filter"},
}


class Autoscale(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Mean 0 and variance 1. `StandardScaler` does the same, but takes as long as fitting a small model."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True  # for a user's model that takes gaps
        return tags

    def _checked(self, X: ArrayLike, *, reset: bool) -> np.ndarray:
        options = {"dtype": np.float64, "ensure_all_finite": "allow-nan"}
        return validate_data(self, X, reset=reset, skip_check_array=is_ready(X), **options)

    def _divisors(self, variances: np.ndarray) -> np.ndarray:
        return np.sqrt(variances)

    def fit_transform(self, X: ArrayLike, y: Any = None) -> np.ndarray:
        rows = self._checked(X, reset=True)
        mean = np.nanmean if np.isnan(rows).any() else np.mean
        self.mean_ = mean(rows, axis=0)
        centered = rows - self.mean_
        self.var_ = mean(centered**2, axis=0)
        # Centring leaves a constant variable with rounding errors, which must not be scaled up.
        self.var_[self.var_ <= (len(rows) * np.finfo(float).eps * self.mean_) ** 2] = 0
        self.scale_ = self._divisors(self.var_)
        self.scale_[self.scale_ == 0] = 1
        return centered / self.scale_

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        return (self._checked(X, reset=False) - self.mean_) / self.scale_


class CommonScale(Autoscale):
    """Divide all variables by one number, so that their variances average 1 and keep their proportions."""

    def _divisors(self, variances: np.ndarray) -> np.ndarray:
        return np.full_like(variances, np.sqrt(variances.mean()))


def _spectral(step: str, kind: str, **fixed: Any) -> Callable[..., Any]:
    def build(*numbers: int) -> Any:
        check_library("chemotools", f"The step {step}")
        return getattr(import_module(".spectra", __package__), kind)(*numbers, **fixed)

    return build


PREPROCESSING: Mapping[str, Callable[..., Any]] = {
    "autoscale": Autoscale,
    "snv": _spectral("snv", "SNV"),
    "unit-length": Normalizer,
    "asls": _spectral("asls", "AsLs", lam=1e6, penalty=0.05),
    "msc": _spectral("msc", "MSC"),
    **{name: _spectral(name, "savitzky_golay", deriv=order) for name, order in _FILTERS.items()},
}


def chain(preprocess: str | Iterable[str]) -> list[tuple[str, Any]]:
    """The names and new transformers of steps such as "snv+deriv1:15" or ["snv", "deriv1:15"]."""
    texts = [preprocess] if isinstance(preprocess, str) else map(str, preprocess)
    steps: dict[str, Any] = {}
    for text in (part for each in texts for part in re.split("[+,]", each)):
        typed, *numbers = map(str.strip, text.split(":"))
        name = match("preprocessing step", typed, [*PREPROCESSING, "none"], _ALIASES)
        if len(numbers) > (2 if name in _FILTERS else 0) or not all(map(str.isdecimal, numbers)):
            raise InputError(
                f"Cannot read the step {text!r}. Only {', '.join(_FILTERS)} take numbers: "
                "a window, as in deriv1:15, or a window and a degree, as in deriv1:15:3."
            )
        if (label := ":".join([name, *numbers])) in steps:
            raise InputError(f"{option('preprocess')} names the step {label} twice.")
        if name != "none":
            steps[label] = PREPROCESSING[name](*map(int, numbers))
    return list(steps.items())


def is_row_wise(step: Any) -> bool:
    """Whether a step learns nothing from other rows, so that it may run once, before any split."""
    return type(step).__name__ in _ROW_WISE.get(type(step).__module__.partition(".")[0], ())
