"""The classifiers of a run: naming them, and looking inside their pipelines."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import make_pipeline

from ..classifiers import DEFAULT, Tuned, make, resolve
from ..classifiers.pipeline import steps_of
from ..errors import InputError
from ..text import listing

# Steps whose output for a row depends on that row alone. AsLS fits only its solver's starting point.
_ROW_WISE = {"sklearn.Normalizer", "chemotools.StandardNormalVariate", "chemotools.AsLs", "srdmeta.SNV"}


def name_classifiers(classifiers: Any) -> dict[str, Any]:
    """One classifier, a list or a mapping, as a mapping from column names to names or estimators."""
    if classifiers is None:
        classifiers = DEFAULT
    if isinstance(classifiers, Mapping):
        names, given = [str(name) for name in classifiers], list(classifiers.values())
    else:
        several = isinstance(classifiers, Iterable) and not isinstance(classifiers, str)
        given = list(classifiers) if several else [classifiers]
        names = [
            resolve(each) if isinstance(each, str) else type(steps_of(each)[-1]).__name__ for each in given
        ]
        times = Counter(names)
        names = [
            name if times[name] == 1 or isinstance(each, str) else " ".join(repr(each).split())
            for name, each in zip(names, given, strict=True)
        ]
    if not given:
        raise InputError("No classifier was given.")
    for each in given:
        usable = hasattr(each, "fit") and hasattr(each, "predict") and not isinstance(each, type)
        if not usable and not isinstance(each, str):
            raise InputError(
                f"A classifier is a name such as 'LDA' or an estimator such as SVC(); got {each!r}."
            )
    if twice := [name for name, n in Counter(names).items() if n > 1]:
        raise InputError(f"The classifier {listing(twice)} is given twice.")
    return dict(zip(names, given, strict=True))


def build(classifier: Any, preprocess: str | Iterable[str], tune: str | None, scale: bool) -> Any:
    """An unfitted estimator of the run's own."""
    if isinstance(classifier, str):
        return make(classifier, preprocess=preprocess, tune=tune, scale=scale)
    *steps, _ = steps_of(make("LDA", preprocess=preprocess, scale=False))
    estimator = clone(classifier, safe=False)
    return make_pipeline(*steps, estimator) if steps else estimator


def parts(thing: Any) -> Iterator[Any]:
    """An estimator and all that is nested in its parameters."""
    if isinstance(thing, list | tuple | dict):
        for each in thing.values() if isinstance(thing, dict) else thing:
            yield from parts(each)
    elif not isinstance(thing, type):
        yield thing
        if hasattr(thing, "get_params"):
            yield from parts(thing.get_params(deep=False))


def picks_columns(estimator: Any) -> bool:
    """Whether it holds a `ColumnTransformer`, which may want columns by name, and text."""
    return any(hasattr(type(part), "named_transformers_") for part in parts(estimator))


def detach_row_wise(estimator: Any) -> tuple[list[Any], Any]:
    """The leading steps that learn nothing from other rows, so need run only once, and the rest."""
    if isinstance(estimator, Tuned):
        search = copy.copy(estimator)
        leading, search.estimator = detach_row_wise(estimator.estimator)
        return leading, search
    steps = steps_of(estimator)
    leading = list(takewhile(_is_row_wise, steps[:-1]))
    if not leading:
        return [], estimator
    rest = steps[len(leading) :]
    # The class of the pipeline stays, for the methods that it passes on.
    return leading, rest[0] if len(rest) == 1 else type(estimator)(make_pipeline(*rest).steps)


def _is_row_wise(step: Any) -> bool:
    return f"{type(step).__module__.partition('.')[0]}.{type(step).__name__}" in _ROW_WISE
