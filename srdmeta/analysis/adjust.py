"""P-values adjusted for the number of tests."""

from functools import cache

import numpy as np

ADJUSTMENTS = ("holm", "shaffer", "nemenyi", "none")


def holm(pvalues: np.ndarray) -> np.ndarray:
    """Holm's adjustment. That of statsmodels costs a second to import, and collects garbage on each call."""
    return _step_down(pvalues, np.arange(np.count_nonzero(pvalues == pvalues), 0, -1))


def shaffer(pvalues: np.ndarray, methods: int) -> np.ndarray:
    """Shaffer's static adjustment for all pairs: only some numbers of pairs can be equal at once."""
    possible, left = _equal_pairs(methods), np.arange(len(pvalues), 0, -1)
    factors = possible[np.searchsorted(possible, left, "right") - 1]
    return _step_down(pvalues, factors[: np.count_nonzero(pvalues == pvalues)])


def _step_down(pvalues: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """NaN, for a test that could not be made, sorts last and stays."""
    order = np.argsort(pvalues)[: len(factors)]
    adjusted = np.full(len(pvalues), np.nan)
    adjusted[order] = np.maximum.accumulate(pvalues[order] * factors)
    return np.minimum(adjusted, 1)


@cache
def _equal_pairs(methods: int) -> np.ndarray:
    """The numbers of equal pairs that groups of equal methods can make. Python's integers serve as bit sets."""
    sets = [1]
    for total in range(1, methods + 1):
        found = 0
        for size in range(1, total + 1):
            found |= sets[total - size] << (size * (size - 1) // 2)
        sets.append(found)
    return np.flatnonzero(np.array(list(f"{sets[-1]:b}"[::-1])) == "1")
