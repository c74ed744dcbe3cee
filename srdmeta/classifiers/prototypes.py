"""Classifiers that take the class of the nearest reference row: spectral matching, LVQ, Ward-NN, GA-NN."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.cluster.hierarchy import fcluster, ward
from scipy.spatial.distance import squareform

from ..errors import InputError, check_choice
from ..kernels.jit import kernel
from .base import Classifier
from .metric import blocks, class_starts, squared_distances
from .parameters import check_count, check_range, documented

NEIGHBOURS = 64


class _Nearest(Classifier):
    """`_choose` gives the references and their class numbers, at least one for each class."""

    def _choose(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        raise NotImplementedError

    def _fit(self, X: np.ndarray, codes: np.ndarray) -> None:
        references, codes = self._choose(X, codes)
        order = np.argsort(codes, kind="stable")
        self.prototypes_, self.prototype_labels_ = references[order], self.classes_[codes[order]]
        self._starts = class_starts(codes[order])

    def _costs(self, X: np.ndarray) -> np.ndarray:
        parts = (squared_distances(X[b], self.prototypes_) for b in blocks(len(X), len(self.prototypes_)))
        return np.vstack([np.minimum.reduceat(part, self._starts, axis=1) for part in parts])


class NearestMean(_Nearest):
    """The class whose mean is nearest."""

    def _choose(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        classes = np.arange(len(self.classes_))
        return np.array([X[codes == code].mean(axis=0) for code in classes]), classes


@documented
class SpectralMatching(_Nearest):
    """The class of the nearest library spectrum.

    Parameters
    ----------
    metric : {"euclidean", "angle", "correlation"}
        What nearest means.

    Examples
    --------
    $iris
    >>> SpectralMatching("angle").fit(X, y).predict(X[[0, 149]]).tolist()
    [0, 2]
    """

    def __init__(self, metric: str = "euclidean") -> None:
        self.metric = metric

    def _standard(self, X: np.ndarray) -> np.ndarray:
        """At length 1, distance orders spectra as their angle does; if centred, as their correlation."""
        if self.metric == "euclidean":
            return X
        centered = self.metric == "correlation"
        if (X[:, :1] * centered == X).all(axis=1).any():
            raise InputError(
                f"A row whose values are all {'equal' if centered else 'zero'} has no {self.metric}."
            )
        X = X - X.mean(axis=1, keepdims=True) if centered else X
        return X / np.linalg.norm(X, axis=1, keepdims=True)

    def _choose(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        check_choice("metric", self.metric, ("euclidean", "angle", "correlation"))
        return self._standard(X), codes

    def _costs(self, X: np.ndarray) -> np.ndarray:
        return super()._costs(self._standard(X))

    def best_matches(self, X: ArrayLike) -> np.ndarray:
        """Rows x `classes_`: the distance, the angle in radians or the correlation of the best match."""
        squares = self._costs(self._rows(X))
        if self.metric == "angle":
            return 2 * np.arcsin(np.minimum(np.sqrt(squares) / 2, 1))
        return np.sqrt(squares) if self.metric == "euclidean" else 1 - squares / 2


@kernel
def _train_lvq(
    X: np.ndarray, codes: np.ndarray, book: np.ndarray, owners: np.ndarray, draws: np.ndarray, rate: float
) -> None:
    """`book` is variables x prototypes, so that the distances to all prototypes advance together."""
    p, size = book.shape
    squares = np.empty(size)
    for step in range(len(draws)):
        row = draws[step]
        for w in range(size):
            squares[w] = 0.0
        for j in range(p):
            value, line = X[row, j], book[j]
            for w in range(size):
                squares[w] += (value - line[w]) * (value - line[w])
        best = 0
        for w in range(size):
            if squares[w] < squares[best]:
                best = w
        pull = rate * (len(draws) - step) / len(draws) * (1 if owners[best] == codes[row] else -1)
        for j in range(p):
            book[j, best] += pull * (X[row, j] - book[j, best])


@documented
class LVQ(_Nearest):
    """Kohonen's LVQ1.

    Parameters
    ----------
    per_class : int
        The prototypes of each class, which start as rows drawn at random.
    rate : float
        The first learning rate, which falls to 0.
    steps : int
        Steps for each prototype.
    $random_state

    Examples
    --------
    $iris
    >>> LVQ().fit(X, y).predict(X[[0, 149]]).tolist()
    [0, 2]
    """

    def __init__(
        self, per_class: int = 5, *, rate: float = 0.03, steps: int = 100, random_state: Any = 0
    ) -> None:
        self.per_class = per_class
        self.rate = rate
        self.steps = steps
        self.random_state = random_state

    def _choose(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        check_count("per_class", self.per_class)
        check_count("steps", self.steps, 0)
        check_range("rate", self.rate, 0, 1)
        rng = np.random.default_rng(self.random_state)
        classes = (np.flatnonzero(codes == code) for code in range(len(self.classes_)))
        start = np.concatenate([rng.permutation(rows)[: self.per_class] for rows in classes])
        book, draws = X[start].T.copy(), rng.integers(len(X), size=self.steps * len(start))
        # A read-only array would be one more signature to compile.
        _train_lvq(np.require(X, requirements="W"), codes, book, codes[start], draws, float(self.rate))
        return book.T, codes[start]


@documented
class WardNN(_Nearest):
    """The nearest of the rows that are most central in Ward's clusters of each class.

    Parameters
    ----------
    fraction : float
        A class's number of clusters over its number of rows.

    Examples
    --------
    $iris
    >>> WardNN().fit(X, y).predict(X[[0, 149]]).tolist()
    [0, 2]
    """

    def __init__(self, fraction: float = 0.25) -> None:
        self.fraction = fraction

    def _choose(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        check_range("fraction", self.fraction, 0, 1, closed=True)
        kept = []
        for code in range(len(self.classes_)):
            rows = np.flatnonzero(codes == code)
            squares = squared_distances(X[rows], X[rows])
            clusters, wanted = np.ones(len(rows), dtype=int), round(self.fraction * len(rows))
            if wanted > 1:
                clusters = fcluster(ward(np.sqrt(squareform(squares, checks=False))), wanted, "maxclust")
            # The row nearest to the mean has the least sum of squared distances. In a pair, both have.
            spread = np.sum(squares, axis=1, where=clusters == clusters[:, None]).astype(np.float32)
            order = np.lexsort((spread, clusters))
            kept.append(rows[order[class_starts(clusters[order])]])
        chosen = np.concatenate(kept)
        return X[chosen], codes[chosen]


@kernel
def _count_hits(population: np.ndarray, neighbours: np.ndarray, codes: np.ndarray, hits: np.ndarray) -> None:
    """For each subset, the rows whose nearest other row in the subset is of their class."""
    for member in range(len(population)):
        hits[member] = 0
        for row in range(len(neighbours)):
            for rank in range(neighbours.shape[1]):
                other = neighbours[row, rank]
                if population[member, other] and other != row:
                    hits[member] += codes[other] == codes[row]
                    break


def _neighbours(X: np.ndarray) -> np.ndarray:
    """The nearest rows to each row, in order."""
    lists, most = [], min(NEIGHBOURS, len(X))
    for block in blocks(len(X), len(X)):
        squares = squared_distances(X[block], X)
        near = np.argpartition(squares, most - 1, axis=1)[:, :most]
        lists.append(np.take_along_axis(near, np.take_along_axis(squares, near, 1).argsort(axis=1), 1))
    return np.vstack(lists)


@documented
class GeneticNN(_Nearest):
    """The nearest of the reference rows that a genetic algorithm chooses.

    The fitness of a subset is the number of training rows that it classifies rightly, each without itself.
    Parents win tournaments of two, children get uniform crossover and one mutation, and the best lives on.

    Parameters
    ----------
    penalty : float
        What each row of a subset takes from its fitness.
    population, generations : int
        How many subsets evolve, and for how long.
    $random_state

    Examples
    --------
    $iris
    >>> len(GeneticNN().fit(X, y).prototypes_) < 50
    True
    """

    def __init__(
        self, penalty: float = 0.1, *, population: int = 40, generations: int = 60, random_state: Any = 0
    ) -> None:
        self.penalty = penalty
        self.population = population
        self.generations = generations
        self.random_state = random_state

    def _choose(self, X: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        check_range("penalty", self.penalty, 0, np.inf, closed=True)
        check_count("population", self.population, 2)
        check_count("generations", self.generations)
        # Copies of a row, as in a bootstrap sample, would vouch for each other.
        distinct = list({(row.tobytes(), codes[i]): i for i, row in enumerate(X)}.values())
        X, codes = X[distinct], codes[distinct]
        rng, shape = np.random.default_rng(self.random_state), (self.population, len(X))
        neighbours, hits = _neighbours(X), np.empty(self.population, dtype=int)
        subsets = rng.integers(2, size=shape, dtype=bool)
        for _ in range(self.generations):
            _count_hits(subsets, neighbours, codes, hits)
            fitness = hits - self.penalty * subsets.sum(axis=1)
            best = subsets[fitness.argmax()]
            one, other = rng.integers(self.population, size=(2, 2, self.population))
            mothers, fathers = subsets[np.where(fitness[one] >= fitness[other], one, other)]
            subsets = mothers ^ ((mothers ^ fathers) & rng.integers(2, size=shape, dtype=bool))
            subsets[np.arange(self.population), rng.integers(len(X), size=self.population)] ^= True
            subsets[0] = best
        best |= ~np.isin(codes, codes[best])  # a class that was lost keeps all its rows
        return X[best], codes[best]
