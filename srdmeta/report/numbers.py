"""Numbers as a reader wants them: few digits, the same for all that stand together."""

import numpy as np
from numpy.typing import ArrayLike

_LARGEST_PLAIN, _SMALLEST_PLAIN = 1e7, 1e-4


def decimals_for(values: ArrayLike, significant: int, spread: float = 0.0) -> int | None:
    """The decimals that give a typical value so many digits, and `spread` two, but no more than the values have.

    None where the values need an exponent.
    """
    values = np.asarray(values, float)
    sizes = np.abs(values[np.isfinite(values) & (values != 0)])
    if not sizes.size:
        return 0
    typical = np.median(sizes)
    if not _SMALLEST_PLAIN <= typical < _LARGEST_PLAIN:
        return None
    most = significant - 1 - int(np.floor(np.log10(typical)))
    if spread > 0:
        most = max(most, min(1 - int(np.floor(np.log10(spread))), most + 4))
    exact = (own for own in range(most) if np.allclose(sizes.round(own), sizes, rtol=1e-12, atol=0))
    return next(exact, max(most, 0))


def number_text(value: float, decimals: int | None) -> str:
    """With a true minus sign. Nothing for NaN, and an exponent where `decimals` is None or the value is huge."""
    if np.isnan(value):
        return ""
    plain = decimals is not None and abs(value) < _LARGEST_PLAIN
    text = f"{value:z.{decimals}f}" if plain else f"{value:z.4g}"
    return text.replace("-", "−").replace("inf", "∞")


def score_text(value: float, decimals: int | None) -> str:
    """A tiny score, such as the best of several losses, must not read as zero."""
    vanishes = decimals is not None and value != 0 and round(value, decimals) == 0
    return number_text(value, None if vanishes else decimals)


def column_text(values: ArrayLike, decimals: int | None) -> list[str]:
    return [number_text(value, decimals) for value in np.asarray(values, float).tolist()]


def interval_text(low: ArrayLike, high: ArrayLike, decimals: int | None) -> list[str]:
    ends = zip(column_text(low, decimals), column_text(high, decimals), strict=True)
    return [f"{start} to {end}" if start and end else "" for start, end in ends]
