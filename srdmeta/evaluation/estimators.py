"""The models of a run: naming them, crossing them with preprocessing, and looking inside them."""

import copy
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

from .. import classifiers as registry
from ..classifiers.pipeline import ModelPipeline, steps_of
from ..classifiers.preprocessing import chain, is_row_wise
from ..errors import InputError
from ..text import listing, option


@dataclass(frozen=True, eq=False)
class Job:
    """One model after one chain of preprocessing, and what to record of it."""

    estimator: Any
    train: bool
    components: int | None  # score each count up to this
    seed: int


def name_models(models: Any) -> dict[str, Any]:
    """One model, a list or a mapping, as a mapping from column names to registry names or estimators."""
    if isinstance(models, Mapping):
        names, given = [str(name) for name in models], list(models.values())
    else:
        several = isinstance(models, Iterable) and not isinstance(models, str) and not hasattr(models, "fit")
        given = list(models) if several else [models]
        names = [registry.resolve(m) if isinstance(m, str) else type(steps_of(m)[-1]).__name__ for m in given]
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
            raise InputError(f"A model is a name such as 'LDA' or an estimator such as SVC(); got {each!r}.")
    if twice := [name for name, n in Counter(names).items() if n > 1]:
        raise InputError(f"The model {listing(twice)} is given twice.")
    return dict(zip(names, given, strict=True))


def registry_models(task: str, every: bool) -> dict[str, str]:
    """The usual models for a task, or all of them, as far as their libraries are installed."""
    names: Any = {
        "classification": (registry.DEFAULT, registry.REGISTRY),
        "one-class": (registry.DEFAULT_ONE_CLASS, registry.ONE_CLASS),
        "calibration": (registry.DEFAULT_REGRESSORS, registry.REGRESSORS),
    }
    return {name: name for name in names[task][every] if registry.available(name)}


def tasks_of(model: Any) -> set[str]:
    """What a registry name or an estimator can do."""
    if isinstance(model, str):
        name, tasks = registry.resolve(model), set()
        with suppress(InputError):
            registry.resolve(model, regression=True)
            tasks.add("calibration")
        if name in registry.REGISTRY:
            tasks.add("classification")
        return tasks | {"one-class"} if name in registry.ONE_CLASS else tasks
    kind = getattr(_tags(model), "estimator_type", None)
    known = {"classifier": "classification", "regressor": "calibration", "outlier_detector": "one-class"}
    tasks = {known[kind]} if kind in known else {"classification", "calibration"}
    return tasks | {"one-class"} if hasattr(steps_of(model)[-1], "membership") else tasks


def _tags(model: Any) -> Any:
    with suppress(AttributeError):  # an estimator need not descend from scikit-learn's
        return get_tags(model)


def takes_kernel(model: Any) -> bool:
    return (tags := _tags(model)) is not None and tags.input_tags.pairwise


def picks_columns(estimator: Any) -> bool:
    """Whether it holds a `ColumnTransformer`, which may want columns by name, and text."""
    return any(hasattr(type(part), "named_transformers_") for part in parts(estimator))


def name_chains(preprocess: Any) -> dict[str, list[str]]:
    """The alternative chains by label. A flat list of single steps is one chain."""
    given = [preprocess] if isinstance(preprocess, str) else list(preprocess or ())
    flat = all(isinstance(each, str) and len(chain(each)) == 1 for each in given)
    chains = [[name for name, _ in chain(each)] for each in ([given] if flat else given)]
    named = {"+".join(steps) or "none": steps for steps in chains}
    if len(named) < len(chains):
        raise InputError(f"{option('preprocess')} gives the same chain twice.")
    return named


def build(model: Any, steps: list[str], components: int | None, **settings: Any) -> tuple[Any, int | None]:
    """An unfitted estimator of the run's own, and `components` if one fit of it serves each count."""
    if isinstance(model, str):
        estimator = registry.make(model, preprocess=steps, **settings)
    else:
        estimator = clone(model, safe=False)
        estimator = ModelPipeline([*chain(steps), ("model", estimator)]) if steps else estimator
    if not components or not hasattr(last := steps_of(estimator)[-1], "predict_each"):
        return estimator, None
    last.n_components = components
    return estimator, components


def parts(thing: Any) -> Iterator[Any]:
    """An estimator and all that is nested in its parameters."""
    if isinstance(thing, list | tuple | dict):
        for each in thing.values() if isinstance(thing, dict) else thing:
            yield from parts(each)
    elif not isinstance(thing, type):
        yield thing
        if hasattr(thing, "get_params"):
            yield from parts(thing.get_params(deep=False))


def detach_row_wise(estimator: Any) -> tuple[list[Any], Any]:
    """The leading steps that learn nothing from other rows, so need run only once, and the rest."""
    if isinstance(estimator, registry.Tuned):
        search = copy.copy(estimator)
        leading, search.estimator = detach_row_wise(estimator.estimator)
        return leading, search
    steps = steps_of(estimator)
    leading = list(takewhile(is_row_wise, steps[:-1]))
    if not leading:
        return [], estimator
    rest = steps[len(leading) :]
    return leading, rest[0] if len(rest) == 1 else ModelPipeline(make_pipeline(*rest).steps)
