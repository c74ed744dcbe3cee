"""Checks of names, parameters and libraries, and the descriptions that several docstrings share."""

from collections.abc import Collection, Mapping
from importlib.util import find_spec
from numbers import Integral, Real
from typing import Any

from ..docstrings import filled_from
from ..errors import InputError

SHARED = {
    "class_components": """n_components : "cv", int, sequence, mapping or None
    One count, or one for each class. "cv" chooses one on 5 inner folds, and widens the limits by
    `widening_` until they hold the members left out. None takes the fewest that hold 80% of a
    class's variance, at most 10. `n_components_` has each class's count.""",
    "components": """n_components : "cv", int or None
    "cv" takes the count with the least error on 5 inner folds. None is 10, or one for each class
    if that is more. Components beyond the rank add nothing; `n_components_` counts the others.""",
    "alpha": """alpha : float
    The share of a class's members that its limit is meant to refuse.""",
    "rule": """gamma : float
    The weight of the orthogonal distance in the forced choice; the score distance has the rest.
squared : bool
    Whether the forced choice squares the two distances, each over its cut-off.""",
    "robpca": """kmax : int
    The most components.
alpha : float
    The share of the rows that is taken to be regular, from 0.5 to 1.
var_explained : float
    Without `n_components`, the fewest components that hold this share of the variance are taken.
ndir : int, optional
    Lines through pairs of rows that measure outlyingness. By default all up to 45 rows, else 250.
nsamp : int
    Random starts of FAST-MCD.""",
    "random_state": """random_state : int or None
    The seed.""",
    "iris": """>>> from sklearn.datasets import load_iris
>>> X, y = load_iris(return_X_y=True)""",
    "diabetes": """>>> from sklearn.datasets import load_diabetes
>>> X, y = load_diabetes(return_X_y=True)""",
}
__test__ = {"iris": SHARED["iris"]}
documented = filled_from(SHARED)


def check_count(option: str, value: Any, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{option} must be a whole number of at least {least}; got {value!r}.")


def check_range(option: str, value: Any, low: float, high: float, *, closed: bool = False) -> None:
    if not (isinstance(value, Real) and (low < float(value) < high or (closed and value in (low, high)))):
        bounds = f"from {low:g} to {high:g}" if closed else f"above {low:g} and below {high:g}"
        raise InputError(f"{option} must be a number {bounds.removesuffix(' and below inf')}; got {value!r}.")


def check_library(library: str, user: str) -> None:
    if not find_spec(library):
        raise InputError(
            f"{user} needs the package {library}, which is not installed. "
            f"Run `pip install {library}`; if it has no release for this Python, use Python 3.14."
        )


def match(kind: str, name: object, known: Collection[str], aliases: Mapping[str, str]) -> str:
    """The known name that `name` means, whatever its case, spaces and hyphens."""

    def key(text: object) -> str:
        return "".join(filter(str.isalnum, str(text).casefold()))

    for written, meant in [*zip(known, known, strict=True), *aliases.items()]:
        if key(written) == key(name) and meant in known:
            return meant
    raise InputError(f"There is no {kind} called {name!r}. Choose from {', '.join(known)}.")
