"""Scores in different units: when rows are, and how lines of scores are put on one scale."""

import numpy as np

SCALINGS = ("none", "standardize", "range", "unit-length", "max")
RATIO_SCALINGS = ("unit-length", "max")  # these keep the ratio of any two scores


def near_one(values: np.ndarray, axis: int | None = None) -> np.ndarray:
    """Scale by a power of two, which is exact, so that squares neither overflow nor vanish."""
    return np.ldexp(values, -np.frexp(np.fmax.reduce(np.abs(values), axis=axis, keepdims=True))[1])


def scaled(values: np.ndarray, scaling: str, measured: int | None = None) -> np.ndarray:
    """Put the lines on one scale, judged by their first `measured` values. No line's own ranking changes."""
    values = near_one(values, axis=1)
    sample = values[:, :measured]
    low, high = np.fmin.reduce(sample, axis=1, keepdims=True), np.fmax.reduce(sample, axis=1, keepdims=True)
    present = ~np.isnan(sample)
    size = present.sum(axis=1, keepdims=True)
    if scaling == "standardize":
        values = (values - sample.sum(axis=1, keepdims=True, where=present) / size) * (high > low)
        squares = np.square(values[:, :measured]).sum(axis=1, keepdims=True, where=present)
        unit = np.sqrt(squares / np.maximum(size - 1, 1))
    elif scaling == "range":
        values, unit = values - low, high - low
    elif scaling == "unit-length":  # as if each gap held a typical value
        unit = np.sqrt(np.square(sample).sum(axis=1, keepdims=True, where=present) * (sample.shape[1] / size))
    else:
        unit = np.maximum(high, -low)
    return values / np.where(unit > 0, unit, 1)


def rescale(values: np.ndarray, scaling: str, methods: int | None = None) -> np.ndarray:
    """Put the rows of a table, methods x rows, on one scale. Lines past `methods` go along and have no say."""
    return np.ascontiguousarray(scaled(values.T, scaling, methods).T)


def units_differ(values: np.ndarray, lower: np.ndarray, merits: bool = False) -> bool:
    """Whether the rows of a table, methods x rows, are evidently in different units."""
    if 0 < np.count_nonzero(lower) < len(lower):
        return True
    high, low = np.fmax.reduce(values), np.fmin.reduce(values)
    sizes = np.maximum(high, -low)
    ordered = np.sort(sizes[sizes > 0])
    if len(ordered) < 2 or ordered[-1] <= 3 * ordered[0]:
        return False
    small, typical, large = (ordered[int(share * len(ordered))] for share in (0.1, 0.5, 0.9))
    if ordered[-1] <= 1:  # fractions, among which error rates may well lie far apart
        return bool(large > 1000 * small)
    if merits or large > 50 * small:
        return True
    # One wild score does not make a row large, and scores near zero that scatter as usual do not make it small.
    if any(
        2 * (row > 30 * typical).sum() > (row == row).sum() for row in np.abs(values.T[sizes > 30 * typical])
    ):
        return True
    apart = ordered[:-1][(ordered[1:] > 10 * ordered[:-1]) & (30 * ordered[:-1] < typical)]
    ranges = high - low
    return len(apart) > 0 and bool(
        10 * ranges[sizes <= apart[-1]].max() <= np.median(ranges[sizes > apart[-1]])
    )
