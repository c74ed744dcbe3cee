"""Files, DataFrames, arrays and scikit-learn bunches to checked data sets."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ..classifiers.folds import linked_units
from ..errors import InputError
from ..tables import read_columns
from ..text import count, listing, option
from .columns import Roles, ask_about, giveaways, place, refuse_stray_words
from .replicates import find_units, join, spelling_of

BUNDLED = ("iris", "wine", "breast_cancer", "digits")


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    X: np.ndarray  # float64; objects only where a pipeline is to encode text columns
    y: np.ndarray  # floats in a calibration, and never otherwise
    units: np.ndarray  # rows with the same number stay on one side of a split
    labels: list[str] = field(default_factory=list)  # of the classes
    groups: np.ndarray | None = None  # as the user gave them
    columns: list | None = None
    target_class: int | None = None  # the place in `labels` of the one class to model

    @property
    def task(self) -> str:
        if self.y.dtype.kind == "f":
            return "calibration"
        return "classification" if self.target_class is None else "one-class"

    @cached_property
    def classes(self) -> np.ndarray:
        return np.unique(self.y)

    @cached_property
    def truth(self) -> np.ndarray:
        """The target, with classes as their places in `labels`."""
        return self.y if self.task == "calibration" else np.searchsorted(self.classes, self.y)

    def __repr__(self) -> str:
        n_units = self.units.max() + 1
        groups = f" in {count(n_units, 'group')}" if n_units < len(self.y) else ""
        target = f"{len(self.labels)} class{'' if len(self.labels) == 1 else 'es'}"
        if self.task == "calibration":
            target = f"a target from {self.y.min():g} to {self.y.max():g}"
        return (
            f"{self.name}: {count(len(self.y), 'row')}{groups}, {count(self.X.shape[1], 'feature')}, {target}"
        )


def load_datasets(sources: Any, roles: Roles, notes: list[str], **reading: Any) -> list[Dataset]:
    """One source, a list of them or a mapping from names to them. None is scikit-learn's bundled sets."""
    if sources is None:
        sources = list(BUNDLED)
    if isinstance(sources, Mapping) and not _is_bunch(sources):
        names, sources = [str(name) for name in sources], list(sources.values())
    else:
        single = isinstance(sources, str | pd.DataFrame | np.ndarray | Mapping) or _is_arrays(sources)
        sources = [sources] if single or not hasattr(sources, "__iter__") else list(sources)
        names = _names(sources)
    if not sources:
        raise InputError("No data set was given.")
    if twice := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"The data set {listing(twice)} is given twice.")
    own: dict[str, list[str]] = {name: [] for name in names}
    parts = [
        _parts(name, source, roles, own[name], reading) for name, source in zip(names, sources, strict=True)
    ]
    roles.check_all_found()
    datasets = [_checked(name, roles, own[name], *each) for name, each in zip(names, parts, strict=True)]
    notes += [f"{name}: {note}" for name in names for note in own[name]]
    if len(tasks := {data.task: data.name for data in datasets}) > 1:
        raise InputError(
            f"{listing(f'{name} is for {task}' for task, name in tasks.items())}. Run them apart."
        )
    return datasets


def _is_bunch(source: Any) -> bool:
    return isinstance(source, Mapping) and "data" in source and "target" in source


def _is_arrays(source: Any) -> bool:
    """(X, y) or (X, y, groups), as opposed to two or three data sets."""
    if not isinstance(source, tuple | list) or len(source) not in (2, 3):
        return False
    y = source[1]
    if hasattr(y, "shape"):
        return len(y.shape) == 1 or y.shape[1:] == (1,)
    return isinstance(y, list | tuple) and all(label is None or np.isscalar(label) for label in y)


def _names(sources: list) -> list[str]:
    """Files are named without folder and ending, unless two would then share a name."""
    paths = {i: Path(source) for i, source in enumerate(sources) if isinstance(source, str | os.PathLike)}
    stems = {i: Path(path.name.removesuffix(".gz")).stem for i, path in paths.items()}
    times = Counter(stems.values())
    names = {i: stem if times[stem] == 1 else str(paths[i]) for i, stem in stems.items()}
    return [names.get(i, "data" if len(sources) == 1 else f"data {i + 1}") for i in range(len(sources))]


def _parts(name: str, source: Any, roles: Roles, notes: list[str], reading: dict[str, Any]) -> tuple:
    """The features as a DataFrame, the target, the groups, and the names of classes that are coded 0, 1, ..."""
    if isinstance(source, str) and source in BUNDLED and not Path(source).is_file():
        import sklearn.datasets

        source = getattr(sklearn.datasets, f"load_{source}")()
    if isinstance(source, str | os.PathLike):
        source = _read(name, source, roles, reading)
    if isinstance(source, pd.DataFrame):
        target = roles.target_of(name, source)
        roles.seen |= dict.fromkeys(source.columns)
        notes += source.attrs.get("notes", ())
        if roles.target is None and str(target).lower() != "class":
            notes.append(f"The target is taken from the column {target!r}.")
        if roles.group is not None and roles.group not in source:
            notes.append(f"There is no column {roles.group!r} to group the rows.")
        X = source.drop(columns=[target, roles.group], errors="ignore")
        return X, source[target], source.get(roles.group), []
    if _is_bunch(source):
        X, y, groups = source["data"], source["target"], source.get("groups")
    elif _is_arrays(source):
        X, y, groups = [*source, None][:3]
    else:
        raise InputError(
            f"{name} must be a path, a DataFrame, an (X, y) pair, (X, y, groups) or a scikit-learn bunch; "
            f"got {type(source).__name__}."
        )
    rows = next((part.index for part in (X, y) if isinstance(part, pd.DataFrame | pd.Series)), None)
    if not isinstance(X, pd.DataFrame):
        try:
            X = pd.DataFrame(np.asarray(X.toarray() if hasattr(X, "toarray") else X, dtype=float), copy=False)
        except (TypeError, ValueError) as error:
            raise InputError(f"X of {name} must be rows x features of numbers: {error}") from error
    if roles.group is not None and roles.group in X:
        raise InputError(f"X of {name} holds the column {roles.group!r}. Pass (X, y, groups) without it.")
    roles.seen |= dict.fromkeys(X.columns)
    class_names = list(source.get("target_names", ())) if _is_bunch(source) else []
    return X, _aligned(name, "y", y, rows), _aligned(name, "groups", groups, rows), class_names


def _read(name: str, path: Any, roles: Roles, reading: dict[str, Any]) -> pd.DataFrame:
    frame = read_columns(path, **reading)
    target = roles.target_of(name, frame)
    # Labels are text: as numbers, the samples 1.1 and 1.10 would be one.
    labels = [roles.group] if _is_continuous(name, frame[target], roles) else [target, roles.group]
    coded = [column for column in labels if column in frame and frame[column].dtype.kind == "f"]
    return read_columns(path, text=coded, **reading) if coded else frame


def _aligned(name: str, part: str, values: Any, rows: pd.Index | None) -> Any:
    """A Series goes by its labels, unless it or the rows have none."""
    if rows is None or not isinstance(values, pd.Series | pd.DataFrame) or values.index.equals(rows):
        return values
    if values.index.is_unique and rows.isin(values.index).all():
        return values.loc[rows]
    if not any(index.equals(pd.RangeIndex(len(index))) for index in (rows, values.index)):
        raise InputError(
            f"The labels of {part} are not those of the rows of {name}. Align them, or pass an array."
        )
    return values


def _checked(
    name: str, roles: Roles, notes: list[str], frame: pd.DataFrame, y: Any, groups: Any, class_names: list
) -> Dataset:
    y = _filled(name, "target", y, len(frame))
    continuous = _is_continuous(name, y, roles)
    y = y.to_numpy(float) if continuous else _as_labels(y)
    groups = None if groups is None else _as_labels(_filled(name, "group", groups, len(frame)))
    classes, codes = np.unique(y, return_inverse=True)
    truth = y if continuous else codes

    frame = frame.drop(columns=list(roles.ignore), errors="ignore").infer_objects()
    naming, doubts = roles.sort_out(name, frame)
    notes += [f"The column {column!r} names the samples and is not a feature." for column in naming]
    names = [pd.Index(frame[column]) for column in naming]
    names += [] if frame.index.is_unique and is_numeric_dtype(frame.index) else [frame.index.to_flat_index()]
    frame = frame.drop(columns=[*naming, *doubts])
    if 0 in frame.shape:
        ask_about(name, doubts)
        raise InputError(f"{name} has {count(frame.shape[0], 'row')} and {count(frame.shape[1], 'feature')}.")
    X = roles.values_of(name, frame)
    if roles.kernel and X.shape[0] != X.shape[1]:
        raise InputError(f"A precomputed kernel is rows x rows, but {name} is {X.shape[0]} x {X.shape[1]}.")
    numbers = _as_numbers(X)
    copies = linked_units(numbers)
    if not roles.kernel:
        first = np.unique(copies if groups is None else join(copies, groups), return_index=True)[1]
        first = first if len(first) >= 10 else np.arange(len(X))
        found = giveaways(numbers[first], truth[first], continuous)
        columns = frame.columns.tolist()
        doubts |= {columns[at]: why for at, why in found.items() if columns[at] not in roles.keep}
    ask_about(name, doubts)

    coded = classes.tolist() == list(range(len(class_names)))
    labels = [] if continuous else [str(label) for label in (class_names if coded else classes.tolist())]
    target_class = _check_target(name, labels, truth, roles)
    units = find_units(name, numbers, truth, copies, groups, names, roles.replicates, notes)
    sizes = np.bincount(np.unique(np.column_stack([codes, units]), axis=0)[:, 0])
    if target_class is None and (lone := [repr(label) for at, label in enumerate(labels) if sizes[at] == 1]):
        notes.append(f"A class with one row or group is never both learnt and tested: {listing(lone)}.")
    return Dataset(name, X, y, units, labels, groups, frame.columns.tolist(), target_class)


def _as_numbers(X: np.ndarray) -> np.ndarray:
    """For the search for leaks alone: text as arbitrary codes, and gaps as the column's median."""
    if X.dtype != object and not np.isnan(X).any():
        return X
    frame = pd.DataFrame(X).infer_objects()
    frame = frame.apply(lambda cells: cells if is_numeric_dtype(cells) else pd.factorize(cells)[0]).astype(
        float
    )
    return frame.fillna(frame.median()).fillna(0).to_numpy()


def _filled(name: str, kind: str, values: Any, n_rows: int) -> pd.Series:
    cells = pd.Series(
        np.asarray(values, dtype=object).ravel(), name=getattr(values, "name", None)
    ).infer_objects()
    if len(cells) != n_rows:
        raise InputError(f"{name} has {count(n_rows, 'row')} but {count(len(cells), f'{kind} value')}.")
    missing = (cells.isna() | cells.astype(str).str.strip().isin(["", "inf", "-inf"])).to_numpy()
    if missing.any():
        raise InputError(f"{name} has no {kind} in {place(missing)}. Fill it in, or remove the row.")
    return cells


def _as_labels(cells: pd.Series) -> np.ndarray:
    """Whole numbers, or fixed-width text, which scikit-learn sorts far faster than objects."""
    if cells.dtype.kind in "biuf" and (cells.astype(float) % 1 == 0).all():
        return cells.to_numpy(np.int64 if cells.dtype.kind == "f" else None)
    return np.strings.strip(np.asarray(cells, dtype=str))


def _is_continuous(name: str, y: pd.Series, roles: Roles) -> bool:
    """Whether the target is a quantity. Where its values leave that open, the choice of models decides."""
    sizes, stated = y.value_counts(), "classification" if roles.target_class is not None else roles.task
    if y.dtype.kind not in "iuf":
        if (task := stated or roles.models_task) == "calibration" or (not task and len(sizes) > 20):
            refuse_stray_words(name, y)
        if stated == "calibration":
            raise InputError(f"A calibration needs numbers, but the target of {name} holds {y.iloc[0]!r}.")
        return False
    whole, few = (y.dropna() % 1 == 0).all(), 2 * len(sizes) <= len(y)
    like_codes = whole and (len(sizes) <= 5 or (len(sizes) <= 20 and y.max() - y.min() < 2 * len(sizes)))
    if not stated and few and (len(sizes) <= 2 or like_codes or str(y.name).lower() == "class"):
        return False
    if task := stated or roles.models_task:
        return task == "calibration"
    if not few or (len(sizes) > 10 and (not whole or (sizes == 1).mean() > 0.2)):
        return True
    raise InputError(
        f"The target of {name} has {len(sizes)} different values, from {y.min():g} to {y.max():g}. Give "
        f"{option('task', 'calibration')} if they are amounts, "
        f"or {option('task', 'classification')} if they are classes."
    )


def _check_target(name: str, labels: list[str], truth: np.ndarray, roles: Roles) -> int | None:
    """Refuse a target that cannot be learnt. Return the place of the target class, if there is one."""
    if 2 * len(labels) > len(truth):
        raise InputError(
            f"The target of {name} has {len(labels):,} different values in {len(truth):,} rows, so it does "
            f"not hold classes. Name another column with {option('target')}, or choose regressors."
        )
    spellings: dict[str, str] = {}
    for label in labels:
        # Short codes, such as the genotypes Aa and aa, may differ in case alone.
        if len(label) > 2 and (other := spellings.setdefault(spelling_of(label), label)) != label:
            raise InputError(
                f"{name} has the classes {other!r} and {label!r}. Spell them alike if they are one "
                "class, and rename one if they are two."
            )
    if roles.target_class is None:
        if np.ptp(truth) == 0:
            remedy = (
                f" To model that class alone, give {option('target_class', labels[0])}." if labels else ""
            )
            raise InputError(f"The target of {name} is the same in every row.{remedy}")
        return None
    if (wanted := str(roles.target_class)) not in labels:
        raise InputError(f"{name} has no class {wanted!r}. Its classes are {listing(map(repr, labels), 12)}.")
    return labels.index(wanted)
