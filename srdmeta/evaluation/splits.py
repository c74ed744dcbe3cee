"""Training and test rows. Every scheme draws whole units: a row with its copies and replicates."""

import copy
from collections.abc import Iterable, Iterator
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ..classifiers.folds import stratified_places, unit_strata
from ..classifiers.parameters import check_count
from ..errors import InputError, check_choice
from ..text import option
from .datasets import Dataset

# The options of each scheme, with their defaults.
SCHEMES: dict[str, dict[str, Any]] = {
    "kfold": {"folds": 5, "repeats": 5},
    "loo": {},
    "bootstrap": {"repeats": 100},
    "holdout": {"repeats": 100, "test_size": 0.3},
    "stratified": {"repeats": 100, "test_size": 0.3},
    "kennard-stone": {"test_size": 0.3},
}


class Split(NamedTuple):
    """One fit and its test. The splits of one repeat are scored together."""

    repeat: int
    fold: int
    test: np.ndarray
    train: np.ndarray | None = None  # None is every other row, which keeps leave-one-out small

    def training_rows(self, data: Dataset) -> np.ndarray:
        """A one-class model is fitted on the rows of its class alone."""
        rows = np.delete(np.arange(len(data.y)), self.test) if self.train is None else self.train
        return rows if data.target_class is None else rows[data.truth[rows] == data.target_class]


def split_options(splits: Any, **given: Any) -> dict[str, Any]:
    """Check the options of a scheme, and fill in those given as None."""
    if isinstance(splits, str):
        check_choice("splits", splits, SCHEMES)
    elif not hasattr(splits, "split") and not isinstance(splits, Iterable):
        raise InputError(
            f"{option('splits')} must be one of {', '.join(SCHEMES)}, a scikit-learn splitter or a list of "
            f"(train, test) rows; got {splits!r}."
        )
    options = dict(SCHEMES[splits]) if isinstance(splits, str) else {}
    for name, value in given.items():
        if value is None:
            continue
        if name not in options:
            users = ", ".join(scheme for scheme, known in SCHEMES.items() if name in known)
            raise InputError(f"{option(name)} does not apply to these splits, only to {users}.")
        if name != "test_size":
            check_count(option(name), value, least=2 if name == "folds" else 1)
        elif not isinstance(value, Real) or not 0 < float(value) < 1:
            raise InputError(
                f"{option(name)} must be a fraction between 0 and 1, such as 0.3; got {value!r}."
            )
        options[name] = value
    return options


def make_splits(
    data: Dataset, splits: Any, options: dict[str, Any], seed: int, notes: list[str]
) -> list[Split]:
    """The splits of one data set. A run with more repeats starts with the splits of one with fewer."""
    if not isinstance(splits, str):
        return _given_splits(data, splits, seed, notes)
    unit = data.units
    n_units = unit.max() + 1
    noun = "rows" if n_units == len(unit) else "groups"
    if n_units < options.get("folds", 2):
        raise InputError(
            f"{data.name} has {n_units} {noun}, too few for {options.get('folds', 2)} folds. "
            "Use fewer folds, or leave-one-out."
        )
    n_test = round(options.get("test_size", 0) * n_units)
    if "test_size" in options and not 0 < n_test < n_units - 1:
        raise InputError(
            f"A test size of {options['test_size']:g} takes {n_test} of the {n_units} {noun} of "
            f"{data.name}. Testing needs at least one and training at least two."
        )
    if splits == "loo":
        return [Split(0, fold, np.flatnonzero(unit == fold)) for fold in range(n_units)]
    if splits == "kennard-stone":
        return [Split(0, 0, np.flatnonzero(~np.isin(unit, _kennard_stone(data, options["test_size"]))))]

    rng = np.random.default_rng(seed)
    # Amounts are stratified by their fifths.
    classes = data.truth if data.labels else np.searchsorted(np.sort(data.y), data.y) * 5 // len(unit)
    strata = unit_strata(classes, unit) if splits != "holdout" else np.zeros(n_units)
    result = []
    for repeat in range(options["repeats"]):
        if splits == "bootstrap":
            result.append(Split(repeat, 0, *_bootstrap(unit, rng)))
            continue
        # Units in random order within their class. Evenly spaced picks give each class its share.
        place = stratified_places(strata, rng)
        if splits == "kfold":
            folds = place[unit] % options["folds"]
            result += [Split(repeat, fold, np.flatnonzero(folds == fold)) for fold in range(options["folds"])]
        else:
            tested = (place * n_test + rng.integers(n_units)) % n_units < n_test
            result.append(Split(repeat, 0, np.flatnonzero(tested[unit])))
    return result


def _bootstrap(unit: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """The out-of-bag rows, and the drawn rows with their copies."""
    n_units = unit.max() + 1
    while True:
        copies = np.bincount(rng.integers(n_units, size=n_units), minlength=n_units)[unit]
        if not copies.all():
            return np.flatnonzero(copies == 0), np.repeat(np.arange(len(unit)), copies)


def _kennard_stone(data: Dataset, test_size: float) -> np.ndarray:
    """The units to train on: the two most distant, then always the one farthest from all chosen."""
    from scipy.spatial.distance import cdist

    if data.X.dtype == object or np.isnan(data.X).any():
        raise InputError(f"Kennard-Stone needs a number in every cell of {data.name}.")
    rows = Split(0, 0, np.empty(0, int)).training_rows(data)
    units, unit = np.unique(data.units[rows], return_inverse=True)
    points = np.zeros((len(units), data.X.shape[1]))
    np.add.at(points, unit, data.X[rows])
    points /= np.bincount(unit)[:, None]
    reach = [cdist(points[i : i + 1], points[i:], "sqeuclidean").max() for i in range(len(points))]
    newest = int(np.argmax(reach))
    nearest = np.full(len(points), np.inf)
    for _ in range(len(units) - round(test_size * len(units))):
        np.minimum(nearest, cdist(points[newest : newest + 1], points, "sqeuclidean")[0], out=nearest)
        nearest[newest] = -1
        newest = int(nearest.argmax())
    return units[nearest < 0]


def _given_splits(data: Dataset, splits: Any, seed: int, notes: list[str]) -> list[Split]:
    """A splitter's or the user's own splits. A run of them that tests every row once is one repeat."""
    rows, unit = np.arange(len(data.y)), data.units
    try:
        if hasattr(splits, "split"):
            splits = copy.deepcopy(splits)
            if getattr(splits, "random_state", 0) is None:
                splits.random_state = seed % 2**32
            splits = splits.split(data.X, data.y, data.groups)
        pairs = [(rows[np.asarray(test)], rows[np.asarray(train)]) for train, test in splits]
    except (IndexError, TypeError, ValueError) as error:
        raise InputError(f"The splits do not give (train, test) rows of {data.name}: {error}") from error
    group = rows if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
    trimmed = 0
    for at, (test, train) in enumerate(pairs):
        if (both := _among(group, train, test)).any():
            raise InputError(
                f"Split {at + 1} of {data.name} has row {train[both][0]}{'' if group is rows else ' or its group'} "
                f"on both sides. Use splits that keep them apart, such as one of {', '.join(SCHEMES)}."
            )
        if (copies := _among(unit, train, test)).any():
            pairs[at], trimmed = (test, train[~copies]), trimmed + 1
    if not pairs or not all(test.size and train.size for test, train in pairs):
        raise InputError(f"Each split of {data.name} needs training rows and test rows.")
    if trimmed:
        notes.append(
            f"{data.name}: {trimmed:,} of the splits were trained without the repeats of their test rows."
        )
    return [
        Split(repeat, fold, *pair)
        for repeat, folds in enumerate(_partitions(pairs, len(rows)))
        for fold, pair in enumerate(folds)
    ]


def _among(sets: np.ndarray, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which of the rows are in one set with any of the others."""
    return np.bincount(sets[others], minlength=len(sets))[sets[rows]] > 0


def _partitions(pairs: list[tuple[np.ndarray, np.ndarray]], n_rows: int) -> Iterator[list]:
    ends = np.cumsum([0] + [len(test) for test, _ in pairs])
    start = 0
    while start < len(pairs):
        stop = int(np.searchsorted(ends, ends[start] + n_rows))
        tested = np.sort(np.concatenate([test for test, _ in pairs[start:stop]]))
        if not np.array_equal(tested, np.arange(n_rows)):
            stop = start + 1
        yield pairs[start:stop]
        start = stop
