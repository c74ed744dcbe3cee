"""Which rows each fold of a cross-validation leaves out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..text import count, option

Folds = int | str | Sequence[Sequence[int]] | np.ndarray | None
PUBLISHED_FOLDS = 7
DEFAULT_HALVINGS = 8


def make_folds(
    n: int, folds: Folds, shuffle: bool | None, repeats: int | None, rng: Any
) -> tuple[list[np.ndarray], str]:
    """The positions that each fold leaves out, and a description."""
    if repeats is not None and not (isinstance(repeats, int | np.integer) and repeats >= 1):
        raise InputError(f"repeats must be a whole number, 1 or more; got {repeats!r}.")
    if shuffle is False and ((isinstance(folds, str) and folds == "halves") or (repeats or 1) > 1):
        raise InputError(
            f"Halves and repeats are drawn at random, so they cannot go with {option('shuffle', False)}."
        )
    if folds is None:
        folds = PUBLISHED_FOLDS if n >= 2 * PUBLISHED_FOLDS else n
    elif isinstance(folds, str):
        if folds not in ("loo", "halves"):
            raise InputError(f"folds must be a number, loo, halves or the rows to leave out; got {folds!r}.")
        if folds == "halves":
            shuffle, repeats = True, repeats or DEFAULT_HALVINGS
        folds = 2 if folds == "halves" else n
    if not isinstance(folds, int | np.integer):
        if shuffle or repeats:
            raise InputError("Folds that you give are used as they are, so shuffle and repeats do not apply.")
        left_out, description = _given(n, folds), "given folds"
    elif not 2 <= folds <= n:
        raise InputError(f"folds must be from 2 to the number of rows, {n:,}; got {folds}.")
    elif folds == n:
        if (repeats or 1) > 1:
            raise InputError("Leave-one-out is the same every time. Choose fewer folds to repeat them.")
        left_out, description = list(np.arange(n)[:, None]), "leave-one-out"
    elif shuffle or (repeats or 1) > 1:
        generator, repeats = np.random.default_rng(rng), repeats or 1
        left_out = [
            np.sort(part) for _ in range(repeats) for part in np.array_split(generator.permutation(n), folds)
        ]
        description = count(repeats, "halving") if folds == 2 else f"{repeats} x {folds} shuffled folds"
    else:
        left_out, description = np.array_split(np.arange(n), folds), f"{folds} contiguous blocks"
    if n - max(map(len, left_out)) < 2:
        raise InputError(f"A fold keeps fewer than 2 of the {n} rows. Leave fewer rows out at a time.")
    return left_out, description


def are_halvings(n: int, left_out: list[np.ndarray]) -> bool:
    """Whether the folds alternate between a half of the rows and the other half."""
    return len(left_out) % 2 == 0 and all(
        abs(len(one) - len(other)) <= 1 and len(one) + len(other) == n == len(np.union1d(one, other))
        for one, other in zip(left_out[::2], left_out[1::2], strict=True)
    )


def _given(n: int, folds: Any) -> list[np.ndarray]:
    left_out = [np.asarray(fold) for fold in folds] if np.iterable(folds) else []
    if len(left_out) < 2:
        raise InputError(f"folds must be a number, loo, halves or at least 2 lists of rows; got {folds!r}.")
    for number, fold in enumerate(left_out, 1):
        positions = fold.ndim == 1 and fold.dtype.kind in "iu" and ((fold >= 0) & (fold < n)).all()
        if not positions or len(np.unique(fold)) < len(fold):
            raise InputError(
                f"Fold {number} must list the rows to leave out, each once, by position among the {n:,} rows."
            )
    return left_out
