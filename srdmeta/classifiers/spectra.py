"""Spectral preprocessing from chemotools, which is loaded only when asked for."""

from typing import Any, Self

import numpy as np
from chemotools.baseline import AsLs as AsLs
from chemotools.derivative import SavitzkyGolay
from chemotools.scatter import MultiplicativeScatterCorrection, StandardNormalVariate
from numpy.typing import ArrayLike

from ..errors import InputError
from ..text import count


def _not_flat(X: ArrayLike, step: str) -> ArrayLike:
    """Refuse the spectra that a scatter correction would turn into NaN or noise."""
    rows = np.asarray(X)
    if rows.ndim == 2 and (rows == rows[:, :1]).all(axis=1).any():
        raise InputError(f"{step} cannot scale a row whose values are all equal.")
    return X


class SNV(StandardNormalVariate):
    def transform(self, X: ArrayLike, y: None = None) -> np.ndarray:
        return super().transform(_not_flat(X, "SNV"))


class MSC(MultiplicativeScatterCorrection):
    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        rows = np.asarray(X, dtype=float)
        if np.ptp(rows.mean(axis=0)) <= 1e-9 * np.abs(rows).max():
            raise InputError("MSC needs a mean spectrum that is not flat. Put it before autoscale.")
        return super().fit(X)

    def transform(self, X: ArrayLike) -> np.ndarray:
        return super().transform(_not_flat(X, "MSC"))


class Filter(SavitzkyGolay):
    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        if super().fit(X).n_features_in_ < self.window_length:
            raise InputError(
                f"A Savitzky-Golay window of {self.window_length} does not fit in "
                f"{count(self.n_features_in_, 'variable')}. Give a smaller one, as in smooth:5."
            )
        return self


def savitzky_golay(window: int = 11, degree: int = 2, *, deriv: int) -> Filter:
    if window % 2 == 0 or window < 3 or not deriv <= degree < window:
        raise InputError(
            f"A Savitzky-Golay step needs an odd window of at least 3, and a degree from {deriv} to less "
            f"than the window; got the window {window} and the degree {degree}."
        )
    # Padding the ends, which is chemotools' default, would bend a sloping baseline there.
    return Filter(window, degree, deriv, mode="interp")
