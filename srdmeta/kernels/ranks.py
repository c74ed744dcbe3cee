"""Ranks, with ties sharing their mean. Doubled, they are integers, so all later arithmetic is exact."""

import numpy as np

from .jit import kernel
from .threads import run_in_threads

# Relative gap up to which two values are one value plus rounding noise. It joins 1 - 0.9999 with 0.0001
# and numbers saved with 15 digits, and keeps 1e12 + 1 apart from 1e12 + 2.
TIE_TOLERANCE = 4e-13
_KEYS_AT_ONCE = 1 << 14  # stays in the cache between packing, sorting and ranking


def doubled_ranks(values: np.ndarray, sizes: np.ndarray | None = None) -> np.ndarray:
    """Twice the mean ranks along the last axis, as int32.

    Rounding noise is judged against `sizes`: the values themselves, unless they are sums or differences,
    whose noise is that of their terms.
    """
    lines, n = values.size // values.shape[-1], values.shape[-1]
    flat = frozen(values.reshape(lines, n))
    flat_sizes = flat if sizes is None else frozen(sizes.reshape(lines, n))
    ranks = np.empty((lines, n), np.int32)
    position_mask = (1 << n.bit_length()) - 1
    step = max(1, _KEYS_AT_ONCE // n)

    def rank_lines(start: int, stop: int) -> None:
        # NumPy's plain sort is vectorised and several times faster than any argsort,
        # so each position rides in the low bits of its value.
        scratch = np.empty((min(step, stop - start), n), np.int64)
        for first in range(start, stop, step):
            keys = scratch[: stop - first]
            _pack(flat.view(np.int64), first, position_mask, keys)
            keys.sort()
            if not _assign(flat, flat_sizes, first, position_mask, keys, ranks):
                keys[:] = flat[first : first + len(keys)].argsort()  # the low bits mattered
                _assign(flat, flat_sizes, first, position_mask, keys, ranks)

    run_in_threads(rank_lines, lines, values.size * 12e-9)
    return ranks.reshape(values.shape)


def frozen(values: np.ndarray) -> np.ndarray:
    """A read-only float64 view in C order. pandas hands out both kinds, and each would compile anew."""
    view = np.ascontiguousarray(values, np.float64).view()
    view.flags.writeable = False
    return view


@kernel
def _pack(bits: np.ndarray, first: int, position_mask: int, keys: np.ndarray) -> None:
    for line in range(keys.shape[0]):
        source, target = bits[first + line], keys[line]
        for i in range(source.size):
            magnitude = source[i] & 0x7FFFFFFFFFFFFFFF & ~position_mask
            target[i] = (-magnitude if source[i] < 0 else magnitude) | i


@kernel
def _assign(
    values: np.ndarray, sizes: np.ndarray, first: int, position_mask: int, keys: np.ndarray, ranks: np.ndarray
) -> bool:
    """Write ranks from sorted keys. False if the keys turn out not to sort the values.

    Ties come at random, so they are found by arithmetic: a branch on them took three times as long.
    """
    n = keys.shape[1]
    starts, ordered = np.empty(n, np.int32), np.empty(n)
    for line in range(keys.shape[0]):
        x, size, key, rank = values[first + line], sizes[first + line], keys[line], ranks[first + line]
        start, previous, previous_noise = 0, -np.inf, 0.0
        for place in range(n):
            i = np.uint64(key[place] & position_mask)
            ordered[place] = value = x[i]
            if value < previous:
                return False
            noise = TIE_TOLERANCE * abs(size[i])
            limit = max(noise, previous_noise)
            start = max(start, place * (value - previous > limit))
            if value - ordered[np.uint64(start)] > limit and value > previous:
                start = place  # many small steps make a real one
            starts[place], previous, previous_noise = start, value, noise
        stop = n
        for place in range(n - 1, -1, -1):
            start = starts[place]
            rank[np.uint64(key[place] & position_mask)] = start + stop + 1
            stop -= (stop - place) * (start == place)
    return True
