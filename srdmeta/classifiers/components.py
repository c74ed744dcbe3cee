"""Choosing a number of components on the training rows, with one fit a fold for all counts."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from .base import Classifier, Model
from .folds import inner_splits


class ComponentModel(Model):
    """A model whose first components are the smaller models. `_fit` takes its count from `_wanted`."""

    n_components: Any
    _wanted: Any
    _held_out: np.ndarray | None  # the `_losses` of all inner folds

    def _most_components(self) -> int:
        return 20

    def _losses(self, X: np.ndarray, y: np.ndarray, new: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """Fit on X and y. Return the loss of each new row with 1, 2, ... components, counts x rows."""
        raise NotImplementedError

    def _best(self, counts: Sequence[int], losses: np.ndarray) -> int | None:
        return counts[int(losses.sum(axis=1).argmin())]

    def _choose(self, counts: Sequence[int], splits: Iterable[tuple[np.ndarray, ...]]) -> int | None:
        """The best of the counts, or None, the model's rule of thumb, if the splits cannot tell."""
        trial, losses = copy(self), []
        trial._wanted = max(counts)
        for split in splits:
            with suppress(InputError):  # what is wrong with all the rows, the last fit will say
                each = trial._losses(*map(np.asarray, split))
                losses.append(each[np.minimum(counts, len(each)) - 1])
        self._held_out = np.hstack(losses) if losses else None
        return None if self._held_out is None else trial._best(counts, self._held_out)

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Fit the model. While components are chosen, equal rows and those of a group stay together."""
        X, target = self._training(X, y)
        self._wanted, self._held_out = self.n_components, None
        if isinstance(self._wanted, str) and self._wanted == "cv":
            folds = inner_splits(X, target if isinstance(self, Classifier) else None, groups)
            counts = range(1, min(self._most_components(), X.shape[1]) + 1)
            self._wanted = self._choose(counts, ((X[a], target[a], X[b], target[b]) for a, b in folds))
        self._fit(X, target)
        return self
