"""The order in which every result lists the pairs of methods, and distances for chosen pairs."""

from functools import lru_cache, partial
from typing import Any

import numpy as np

from .jit import kernel
from .threads import run_in_threads


@lru_cache(maxsize=2)
def pair_indices(m: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and second method of each pair a < b: (0, 1), (0, 2), ..., (1, 2), ..."""
    first, second = np.triu_indices(m, 1)
    first.flags.writeable = second.flags.writeable = False  # callers share them
    return first, second


def squared_distances(lines: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """The sum of squared differences between the two lines that each of `pairs` (pairs x 2) names."""
    lines, result = np.ascontiguousarray(lines), np.empty(len(pairs))
    run_in_threads(
        lambda start, stop: _squared_distances(lines, pairs[start:stop], result[start:stop]),
        len(pairs),
        len(pairs) * lines.shape[1] * 2e-10,
    )
    return result


@partial(kernel, fastmath={"reassoc"})  # a sum in any order can be vectorised
def _squared_distances(lines: np.ndarray, pairs: np.ndarray, result: np.ndarray) -> None:
    for pair in range(pairs.shape[0]):
        a, b = pairs[pair, 0], pairs[pair, 1]
        total = 0.0
        for i in range(lines.shape[1]):
            difference = lines[a, i] - lines[b, i]
            total += difference * difference
        result[pair] = total


def pair_number(m: int, a: Any, b: Any) -> Any:
    """Where the pair a < b stands in that order."""
    return a * (2 * m - a - 3) // 2 + b - 1
