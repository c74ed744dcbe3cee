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
    """Write ranks from sorted keys. False if the keys turn out not to sort the values."""
    n = keys.shape[1]
    for line in range(keys.shape[0]):
        x, size, key, rank = values[first + line], sizes[first + line], keys[line], ranks[first + line]
        start = 0
        while start < n:
            lowest = np.uint64(key[start] & position_mask)
            previous = x[lowest]
            stop = start + 1
            while stop < n:
                i = np.uint64(key[stop] & position_mask)
                if x[i] < previous:
                    return False
                if x[i] - x[lowest] > TIE_TOLERANCE * max(abs(size[i]), abs(size[lowest])):
                    break
                previous = x[i]
                stop += 1
            rank[lowest] = start + stop + 1
            for place in range(start + 1, stop):
                rank[np.uint64(key[place] & position_mask)] = start + stop + 1
            start = stop
    return True
