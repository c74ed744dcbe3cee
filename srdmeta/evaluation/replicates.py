"""Rows that are one sample. Split apart, they let a model score well on noise by recognising the sample."""

import re
import unicodedata
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.stats import rankdata

from ..classifiers.folds import linked_units
from ..errors import InputError
from ..text import count, listing, option

_PROBES = 200  # rows whose neighbours are examined, before all are
_NEIGHBOURS = 60


def spelling_of(label: object) -> str:
    """What is left of a label without its case and separators, and the padding of numbers in it."""
    text = unicodedata.normalize("NFKC", str(label)).casefold().rstrip(".")
    if not any(map(str.isalpha, text)):
        return text
    parts = re.findall(r"\d+|[^\W\d_]+|[^\w\s.-]|(?<!\w)-|-(?!\w)", re.sub(r"(?<![\d.])0+(?=\d)", "", text))
    return " ".join(parts)


def find_units(
    name: str,
    X: np.ndarray,
    truth: np.ndarray,
    copies: np.ndarray,
    groups: np.ndarray | None,
    names: list[pd.Index],
    answer: str | int | None,
    notes: list[str],
) -> np.ndarray:
    """Number the sets of rows that must stay on one side. `truth` is class numbers, or a target's floats."""
    units = np.arange(len(X)) if groups is None else pd.factorize(groups)[0]
    if answer == "none":
        return units
    if answer is not None and not isinstance(answer, str):
        if len(X) % answer:
            raise InputError(f"The {len(X):,} rows of {name} do not come in sets of {answer}.")
        units = join(units, np.arange(len(X)) // answer)
    joined = join(units, copies)
    if joined.max() < units.max() and not _must_repeat(X):
        lost, units = units.max() - joined.max(), joined
        notes.append(f"Equal rows stay on one side of each split ({count(lost, 'repeated row')}).")
    for sets, evidence, by_chance in _suspicions(X, truth, groups, names, copies):
        if (joined := join(units, sets)).max() >= units.max() * (1 - by_chance):
            continue
        if answer != "found":
            raise InputError(
                f"{name} seems to hold replicates, which must not be split between training and test: "
                f"{evidence}. Give a column with one name for each sample as {option('group')}, or "
                f"{option('replicates', 'found')} to keep such rows together, or "
                f"{option('replicates', 'none')} if they are separate samples."
            )
        units = joined
        notes.append(f"Replicates stay on one side of each split: {evidence}.")
    if units.max() > 0.9 * len(X) and (size := _run_length(X, truth)):
        # Weaker evidence, but keeping neighbours together does no harm where it is wrong.
        units = join(units, np.arange(len(X)) // size)
        notes.append(
            f"Rows come in similar sets of {size}, like replicates, so each set stays on one side of each "
            f"split. {option('replicates', 'none')} splits by row."
        )
    return units


def join(units: np.ndarray, sets: np.ndarray) -> np.ndarray:
    return linked_units(units[:, None].astype(float), sets)


def _must_repeat(X: np.ndarray) -> bool:
    """Whether the columns have so few values that different samples cannot help being equal."""
    levels = 1 + np.count_nonzero(np.diff(np.sort(X.T)), axis=1)
    return bool(levels.max() <= 10 and np.log(levels).sum() < np.log(len(X)))


def _suspicions(
    X: np.ndarray, truth: np.ndarray, groups: np.ndarray | None, names: list[pd.Index], copies: np.ndarray
) -> Iterator[tuple[np.ndarray, str, float]]:
    """Sets of rows that may be one sample each, the evidence, and the share of units that chance may join."""

    def example(sets: np.ndarray, labels: np.ndarray) -> str:
        varied = pd.Series(labels).groupby(sets).transform("nunique").to_numpy()
        return listing(map(repr, pd.unique(labels[sets == sets[varied.argmax()]]).tolist()), 4)

    if groups is not None:
        sets = pd.factorize(pd.Index(groups).map(spelling_of))[0]
        yield sets, f"the groups {example(sets, groups)} differ only in spelling", 0
    for labels in [*names, *([] if groups is None or len(set(groups)) < len(X) else [pd.Index(groups)])]:
        if (stems := _by_name(labels, truth)) is not None:
            yield stems, f"names such as {example(stems, labels.to_numpy())} share a stem and a target", 0
    first = np.unique(copies, return_index=True)[1]
    if (near := _by_value(X[first], truth[first])) is not None:
        rows = example(near[copies], np.arange(1, len(X) + 1))
        chance = 0.1 if near.max() < 0.6 * len(near) else 0.02
        yield near[copies], f"data rows such as {rows} are far closer to each other than to any other", chance


def _share_a_target(sets: np.ndarray, truth: np.ndarray) -> bool:
    """Whether most of the target's variance is between the sets, of which each class has several."""
    continuous = truth.dtype.kind == "f"
    values = pd.DataFrame(truth) if continuous else pd.get_dummies(truth, dtype=float)
    repeats = len(sets) - sets.max() - 1
    if repeats < len(sets) / 10 or sets.max() + 1 < 2 * max(2, values.shape[1]):
        return False
    within = ((values - values.groupby(sets).transform("mean")) ** 2).to_numpy().sum() / repeats
    return bool(within <= 0.1 * values.var().sum())


def _by_name(labels: pd.Index, truth: np.ndarray) -> np.ndarray | None:
    """The smallest sets that come of cutting the names' ends or beginnings, as oil3 of oil3_rep1."""
    words = [re.findall(r"\d+|[^\W\d_]+", str(label).casefold()) for label in labels]
    cuts = [slice(size) for size in range(1, 9)] + [slice(size, None) for size in range(1, 4)]
    cuts += [slice(-size) for size in range(1, 4)]
    options = [pd.factorize(pd.Index([" ".join(each[cut]) for each in words]))[0] for cut in cuts]
    return max((sets for sets in options if _share_a_target(sets, truth)), key=np.max, default=None)


def _standardized(X: np.ndarray) -> np.ndarray:
    centered = X - X.mean(axis=0)
    sd = np.sqrt(np.einsum("ij,ij->j", centered, centered) / len(X))
    return np.divide(centered, np.where(sd > 0, sd, 1), out=centered)


def _by_value(X: np.ndarray, truth: np.ndarray) -> np.ndarray | None:
    """Tight clusters with one target, if the data have more of them than independent rows would."""
    if len(X) < 16:
        return None
    Z = _standardized(X)
    _, distances, surprise = _gaps(Z, truth, np.random.default_rng(0).permutation(len(X))[:_PROBES])
    ratio = distances[:, 1:] / distances[:, :-1]
    shares = [((surprise > 8) & (ratio > least)).any(axis=1).mean() for least in (10, 3)]
    # A few rows with near copies, many with close ones, or most with the same number of fairly close ones.
    if shares[0] < 0.05 and shares[1] < 0.25 and (surprise > 4).mean(axis=0).max() < 2 / 3:
        return None
    clearest = surprise == np.maximum(surprise.max(axis=1, keepdims=True), 4)
    radius = np.median((distances[:, :-1] * ratio**0.25)[clearest])
    links = []
    for rows in np.array_split(np.arange(len(X)), len(X) // _PROBES + 1):
        nearest, distances, surprise = _gaps(Z, truth, rows)
        before_gap = np.arange(surprise.shape[1]) <= surprise.argmax(axis=1, keepdims=True)
        before_gap &= surprise.max(axis=1, keepdims=True) > 4
        row, k = np.nonzero(before_gap | (distances[:, :-1] <= radius))
        links.append([rows[row], nearest[row, k]])
    starts, ends = np.hstack(links)
    graph = coo_array((np.ones(len(starts)), (starts, ends)), shape=(len(X), len(X)))
    sets = connected_components(graph, directed=False)[1]
    # Rows on a grid or along a curve link up into a few long chains.
    return sets if np.bincount(sets).max() <= min(2 * _NEIGHBOURS, len(X) / 4) else None


def _gaps(Z: np.ndarray, truth: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each row's neighbours, their distances, and how surprising the gap after the k-th is.

    Among independent rows, k log(next distance / k-th) is exponential, with one mean for every k.
    The surprise is in units of that mean, and 0 where the gap is slight or the targets differ.
    """
    sizes = np.einsum("ij,ij->i", Z, Z)
    squares = (sizes[rows, None] + sizes - 2 * Z[rows] @ Z.T).clip(1e-12 * Z.shape[1])
    squares[np.arange(len(rows)), rows] = np.inf
    # Rounded, and with the row's number as its last digits, so that ties fall alike on every machine.
    keys = (np.log(squares) * 1e6).round() * len(Z) + np.arange(len(Z))
    nearest = np.argsort(keys, axis=1)[:, : min(_NEIGHBOURS, len(Z) - 1)]
    distances = np.sqrt(np.take_along_axis(squares, nearest, axis=1))
    steps = np.diff(np.log(distances))
    k = np.arange(1, nearest.shape[1])
    usual = np.median((k * steps)[:, min(10, len(k) // 3) : 30]) / np.log(2)
    if truth.dtype.kind == "f":
        alike = np.abs(truth[nearest] - truth[rows, None]) <= 0.2 * truth.std()
    else:  # a tight class is no set of replicates
        alike = truth[nearest] == truth[rows, None]
        alike[:, :-1] &= 3 * k < np.bincount(truth)[truth[rows], None]
    alike = np.logical_and.accumulate(alike, axis=1)[:, :-1] & (steps > np.log(1.25))
    # On a coarse grid most steps are 0, and the others say nothing.
    return nearest, distances, alike * k * steps / (usual if usual > 1e-4 else np.inf)


def _run_length(X: np.ndarray, truth: np.ndarray) -> int | None:
    """The number of rows after which the step to the next row is regularly longer, if there is one."""
    X, truth = X[:600], truth[:600]
    ranks = rankdata(np.linalg.norm(np.diff(_standardized(X), axis=0), axis=1))
    z_scores = {}
    for size in range(2, min(12, len(X) // 8) + 1):
        between = ranks[size - 1 :: size]
        variance = (len(ranks) - len(between)) * (len(ranks) + 1) / (12 * len(between))
        z_scores[size] = (between.mean() - ranks.mean()) / np.sqrt(variance)
    best = max(z_scores, key=lambda size: z_scores[size], default=0)
    return best if best and z_scores[best] > 4 and _share_a_target(np.arange(len(X)) // best, truth) else None
