"""Stratified folds that keep copies and groups together, for the inner search and for `evaluate`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ..errors import InputError

METHODS = ("cv", "bootstrap")
FOLDS = 5
RESAMPLES = 10


def _numbered(keys: Iterable[Any]) -> np.ndarray:
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(key, len(seen)) for key in keys])


def linked_units(X: np.ndarray, groups: ArrayLike | None = None) -> np.ndarray:
    """Number the sets of rows that must stay together: equal rows, and the rows of a group."""
    copies = _numbered(row.tobytes() for row in X + 0.0)  # the sum turns -0.0 into 0.0
    if groups is None:
        return copies
    n, groups = len(X), np.asarray(groups)
    if groups.shape != (n,):
        raise InputError(f"groups needs one value for each of the {n} rows; got the shape {groups.shape}.")
    links = coo_array((np.ones(n), (copies, n + _numbered(groups.tolist()))), shape=(2 * n, 2 * n))
    return _numbered(connected_components(links, directed=False)[1][copies].tolist())


def unit_strata(codes: np.ndarray, units: np.ndarray) -> np.ndarray:
    """The class of each unit, numbered from the rarest. A mixed unit counts for its rarest class."""
    rarity = np.bincount(codes).argsort(kind="stable").argsort()
    strata = np.full(units.max() + 1, len(rarity))
    np.minimum.at(strata, units, rarity[codes])
    return strata


def stratified_places(strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each unit's place in a random order within its stratum. Evenly spaced places give each its share."""
    return np.lexsort((rng.random(len(strata)), strata)).argsort()


def inner_splits(
    X: np.ndarray, codes: np.ndarray | None, groups: ArrayLike | None, method: str = "cv", rng: Any = 0
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Training and test rows, stratified by any class `codes`. No row is tested on a class not trained."""
    units, rng = linked_units(X, groups), np.random.default_rng(rng)
    codes = np.zeros(len(X), dtype=int) if codes is None else codes
    strata = unit_strata(codes, units)
    if method == "cv":
        counts = (stratified_places(strata, rng) % FOLDS != np.arange(FOLDS)[:, None]).astype(int)
    else:
        members = [np.flatnonzero(strata == stratum) for stratum in np.unique(strata)]
        draws = np.hstack([rng.choice(each, (RESAMPLES, len(each))) for each in members])
        counts = np.array([np.bincount(draw, minlength=len(strata)) for draw in draws])
    splits = []
    for copies in counts[:, units]:
        trained = np.bincount(codes, copies) > 0
        test = np.flatnonzero((copies == 0) & trained[codes])
        if len(test) and trained.sum() >= min(2, len(trained)):
            splits.append((np.arange(len(X)).repeat(copies), test))
    return splits
