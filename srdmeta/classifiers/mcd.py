"""Minimum covariance determinant (MCD) estimates (Rousseeuw and Van Driessen 1999).

FAST-MCD runs all its starts at once. With z = (1, x) and M the mean of zz' over a subset, det M is
the determinant of the subset's covariance, and z' inv(M) z is 1 + the squared Mahalanobis distance.
Both M and the distances are linear in the products z_i z_j, so each is one matrix product.
"""

from functools import cache

import numpy as np
from scipy.special import chdtr, chdtri

from ..kernels.jit import kernel
from .subspace import CUTOFF_LEVEL

# Values this close are ties. Rounding must not decide between them, or the data's unit would.
TIE = 1e-9
FINALISTS = 10


@cache
def consistency(share: float, dimensions: int) -> float:
    """The factor that undoes the shrinkage of a normal covariance from keeping its central `share`."""
    return share / chdtr(dimensions + 2, chdtri(dimensions, 1 - share))


@kernel
def _tightest_windows(ordered: np.ndarray, h: int, means: np.ndarray, squares: np.ndarray) -> None:
    """The mean and the sum of squares about it of each sorted row's tightest h consecutive values."""
    n = ordered.shape[1]
    sums, powers = np.empty(n - h + 1), np.empty(n - h + 1)
    for index in range(len(ordered)):
        row = ordered[index]
        # Summing outwards from the values that all windows share keeps a wild value out of the others.
        middle, total, power = row[n // 2], 0.0, 0.0
        sums[n - h] = powers[n - h] = 0.0
        for i in range(n - h - 1, -1, -1):
            gap = row[i] - middle
            sums[i], powers[i] = sums[i + 1] + gap, powers[i + 1] + gap * gap
        squares[index] = np.inf
        for last in range(n - h, n):
            gap = row[last] - middle
            total, power, first = total + gap, power + gap * gap, last - h + 1
            if first >= 0:
                mean = (total + sums[first]) / h
                spread = power + powers[first] - h * mean * mean
                if spread < squares[index] * (1 - TIE):
                    means[index], squares[index] = middle + mean, spread


def univariate_mcd(samples: np.ndarray, h: int) -> tuple[np.ndarray, np.ndarray]:
    """Along the last axis, the location and scale of the h consecutive sorted values of least variance."""
    *shape, n = samples.shape
    means, squares = np.empty((2, samples.size // n))
    _tightest_windows(np.sort(np.ascontiguousarray(samples)).reshape(-1, n), h, means, squares)
    return means.reshape(shape), np.sqrt(np.abs(squares) * (consistency(h / n, 1) / (h - 1))).reshape(shape)


@kernel
def _invert(moments: np.ndarray, size: int, forms: np.ndarray, determinants: np.ndarray) -> None:
    """For each packed lower triangle, its determinant and the coefficients of its inverse's quadratic form.

    A singular matrix gets an infinite determinant, so that it loses.
    """
    for start in range(len(moments)):
        a = forms[start]
        for entry in range(len(a)):
            a[entry] = moments[start, entry]
        determinant = 1.0
        for k in range(size):  # sweeping every pivot leaves minus the inverse
            row_k = k * (k + 1) // 2
            pivot = a[row_k + k]
            if not pivot > 1e-12 * moments[start, row_k + k] + 1e-20 * moments[start, 0]:
                determinant, pivot = np.inf, 1.0
            determinant *= pivot
            inverse = 1 / pivot
            for i in range(size):
                if i != k:
                    row_i = i * (i + 1) // 2
                    factor = a[row_i + k if i > k else row_k + i] * inverse
                    for j in range(i + 1):
                        if j != k:
                            a[row_i + j] -= factor * a[j * (j + 1) // 2 + k if j > k else row_k + j]
            for i in range(size):
                a[i * (i + 1) // 2 + k if i > k else row_k + i] *= inverse
            a[row_k + k] = -inverse
        for i in range(size):
            for j in range(i + 1):
                a[i * (i + 1) // 2 + j] *= -1.0 if i == j else -2.0
        determinants[start] = determinant


@kernel
def _to_weights(distances: np.ndarray, limits: np.ndarray, h: int) -> None:
    """Turn each row of distances into weights 1/h on its h least. Those tied at the limit share."""
    for start in range(len(distances)):
        row = distances[start]
        low, high = limits[start] * (1 - TIE), limits[start] * (1 + TIE)
        below = within = 0
        for i in range(len(row)):
            below += row[i] < low
            within += row[i] <= high
        full, shared = 1 / h, (h - below) / (within - below) / h
        for i in range(len(row)):
            row[i] = full if row[i] < low else shared if row[i] <= high else 0.0


def _evaluate(moments: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The quadratic forms and determinants of the subsets that are not singular."""
    forms, determinants = np.empty_like(moments), np.empty(len(moments))
    _invert(moments, size, forms, determinants)
    sound = determinants < np.inf
    return (forms, determinants) if sound.all() else (forms[sound], determinants[sound])


def _concentrate(forms: np.ndarray, products: np.ndarray, h: int) -> np.ndarray:
    """One C-step for each start: the moments of the h rows that are nearest to it."""
    moments = np.empty_like(forms)
    step = max(FINALISTS, 2**15 // len(products))  # blocks that stay in the processor's cache
    for first in range(0, len(forms), step):
        block = forms[first : first + step] @ products.T
        _to_weights(block, np.sort(block, axis=1)[:, h - 1].copy(), h)
        np.matmul(block, products, out=moments[first : first + step])
    return moments


def mcd_support(X: np.ndarray, h: int, starts: int, rng: np.random.Generator) -> np.ndarray | None:
    """The rows that the reweighted MCD keeps, or None if h rows lie in a hyperplane.

    X should be roughly centred and of unit spread.
    """
    n, k = X.shape
    z = np.column_stack([np.ones(n), X])
    first, second = np.nonzero(np.tri(k + 1, dtype=bool))
    products = np.ascontiguousarray(z[:, first] * z[:, second])
    # Distinct rows at random: sorted draws from a shorter range, moved apart.
    subsets = np.sort(rng.integers(n - k, size=(starts, k + 1)), axis=1) + np.arange(k + 1)
    moments = products[rng.permutation(n)].take(subsets.T, axis=0).mean(axis=0)
    # All rows together are a start too, in case the small subsets are singular.
    forms, determinants = _evaluate(np.vstack([products.mean(axis=0), moments]), k + 1)
    for _ in range(2):
        forms, determinants = _evaluate(_concentrate(forms, products, h), k + 1)
    best = np.argsort(determinants.astype(np.float32), kind="stable")[:FINALISTS]
    forms, determinants = forms[best], determinants[best]
    for _ in range(100):
        before = determinants.sum()
        forms, determinants = _evaluate(_concentrate(forms, products, h), k + 1)
        if determinants.sum() >= before * (1 - TIE):
            break
    if not len(forms):
        return None
    squares = (products @ forms[np.argmax(determinants <= determinants.min() * (1 + TIE))] - 1) * (h - 1) / h
    return squares <= chdtri(k, 1 - CUTOFF_LEVEL) * consistency(h / n, k)
