"""`evaluate`: from the user's arguments to cells of work, and from finished cells to the result."""

import os
from collections import Counter
from collections.abc import Collection, Iterator
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .. import __version__, progress
from ..classifiers.parameters import check_count
from ..errors import InputError, check_choice
from ..text import listing, option
from .cache import Cache, data_key, parameters_key
from .columns import Roles
from .datasets import load_datasets
from .estimators import (
    Job,
    build,
    name_chains,
    name_models,
    picks_columns,
    registry_models,
    takes_kernel,
    tasks_of,
)
from .metrics import check_metrics
from .records import Record
from .results import Evaluation
from .runner import Cell, run
from .splits import make_splits, split_options


def evaluate(
    datasets: Any = None,
    classifiers: Any = None,
    *,
    splits: Any = "kfold",
    folds: int | None = None,
    repeats: int | None = None,
    test_size: float | None = None,
    target: Any = None,
    target_class: Any = None,
    task: str | None = None,
    group: Any = None,
    replicates: str | int | None = None,
    ignore: str | Collection = (),
    keep: str | Collection = (),
    sheet: str | int | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
    preprocess: Any = (),
    scale: bool = True,
    tune: str | None = None,
    components: int | None = None,
    metric: str | list[str] | None = None,
    train: bool = False,
    rng: Any = 0,
    n_jobs: int | None = None,
    scheduler: Any = None,
    cache: bool | str | os.PathLike = True,
    cache_key: str | None = None,
) -> Evaluation:
    """Run every model on every data set, all on the same splits, and keep the predictions.

    Parameters
    ----------
    datasets : path, DataFrame, (X, y), (X, y, groups), bunch or name; or a list or mapping of these
        By default scikit-learn's iris, wine, breast_cancer and digits.
    classifiers : name or estimator; or a list or mapping of these; or "all"
        Classifiers, class models or regressors. By default the usual ones for the task.
    splits : str, splitter or list of (train, test) rows, default "kfold"
        "kfold", "loo", "bootstrap", "holdout", "stratified" or "kennard-stone".
    folds, repeats, test_size : optional
        By default 5 folds 5 times, or 100 random splits that test on 0.3 of the rows.
    target, group : column, optional
        What to predict, and what marks the replicates that must stay on one side.
    target_class : class, optional
        Fit on this class alone, and test whether each row is accepted.
    task : {"classification", "calibration"}, optional
        For a target whose numbers could be either classes or amounts.
    replicates : int, "found" or "none", optional
        So many rows in a row are one sample; or those that names and values suggest are; or none, not even copies.
    ignore, keep : column or columns
        To leave out; and to use as features although they look like sample numbers or like the target.
    sheet, encoding, decimal : optional
        How to read files, as in `read_table`.
    preprocess : chain or list of chains
        Steps before every model, as "snv+deriv1" or ["snv", "deriv1"]. Several chains, as in
        ["none", "snv+deriv1"] or [["snv"], ["msc"]], are alternatives, each run with each model.
    scale : bool, default True
        Autoscale for those models given by name that depend on the variables' units.
    tune : {"cv", "bootstrap"}, optional
        Add a grid search on the training rows to the models given by name.
    components : int, optional
        Score PLS-DA, PCA-LDA, PLS and PCR with 1, 2, ... this many components, from one fit a split.
    metric : str or list of str, optional
        What the result shows and ranks by default. The others remain available.
    train : bool, default False
        Also score the training rows, as "train_accuracy" and so on.
    rng : int or Generator, default 0
        Seeds the splits, and every estimator whose `random_state` is None.
    n_jobs : int, optional
        Processes. By default all cores, once the work proves long enough to repay starting them.
    scheduler : address or Client, optional
        Run on a Dask cluster.
    cache : bool or path, default True
        The folder for finished work; True for the user's cache folder.
    cache_key : str, optional
        Keep the results of your own estimators too. Change it whenever their code or inputs change.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> result = evaluate("wine", ["LDA", "QDA"], splits="loo", cache=False)
    >>> result.table("accuracy").round(3)
                LDA    QDA
    accuracy
    wine      0.989  0.994
    """
    options = split_options(splits, folds=folds, repeats=repeats, test_size=test_size)
    seed = _checked_seed(rng, n_jobs, components, replicates)
    chains = name_chains(preprocess)
    every = classifiers in ("all", ["all"]) if isinstance(classifiers, str | list) else False
    models = {} if every or classifiers is None else name_models(classifiers)
    own = {name: model for name, model in models.items() if not isinstance(model, str)}
    if tune is not None and own:
        raise InputError(
            f"tune has no grid for {listing(own)}. Leave it out, and pass classifiers.make(name, tune=...) "
            "and a GridSearchCV for the models to tune."
        )
    roles = Roles(target, group, _as_list(ignore), _as_list(keep), replicates, task, target_class)
    _add_needs(roles, models, chains)
    notes: list[str] = []
    loaded = load_datasets(datasets, roles, notes, sheet=sheet, encoding=encoding, decimal=decimal)
    task = loaded[0].task
    models = models or registry_models(task, every)
    if unfit := [name for name, model in models.items() if task not in tasks_of(model)]:
        other = "" if task == "one-class" else f" If that is not the task, say so with {option('task')}."
        raise InputError(
            f"{listing(unfit)} cannot serve for {task}. Choose from {', '.join(registry_models(task, True))}.{other}"
        )
    metric = None if metric is None else check_metrics(metric, task)
    train = bool(train) or any(name.startswith("train_") for name in metric or ())

    jobs, keys, columns = {}, {}, {}
    factors: dict[str, tuple[str, str]] = {}
    for chain, steps in chains.items():
        prefix = f"{chain} " if len(chains) > 1 else ""
        for name, model in models.items():
            estimator, counts = build(
                model, steps, components, tune=tune, scale=scale, regression=task == "calibration"
            )
            jobs[prefix + name] = job = Job(estimator, train, counts, seed)
            if cache and (name not in own or cache_key is not None):
                keys[prefix + name] = parameters_key([vars(job), (name, cache_key) if name in own else None])
            variants = [f"{name} ({k + 1})" for k in range(counts)] if counts else [name]
            columns[prefix + name] = [prefix + variant for variant in variants]
            factors |= {prefix + variant: (chain, variant) for variant in variants}
    if components and not any(job.components for job in jobs.values()):
        raise InputError(f"{option('components')} needs PLS-DA, PCA-LDA, PLS or PCR, without tuning.")

    splits = list(splits) if isinstance(splits, Iterator) else splits
    cells = []
    for data in loaded:
        made, key = make_splits(data, splits, options, seed, notes), data_key(data) if keys else ""
        cells += [
            Cell(name, data, job, made, keys.get(name) and f"{key} {keys[name]}")
            for name, job in jobs.items()
        ]
    for data in loaded:
        progress.say(repr(data))
    run(cells, Cache(cache, notes), n_jobs, scheduler)

    settings = {"task": task, "splits": splits if isinstance(splits, str) else "given", **options}
    settings["preprocess"] = list(chains.values()) if len(chains) > 1 else next(iter(chains.values()))
    settings |= {"scale": scale, "tune": tune, "components": components, "metric": metric, "train": train}
    settings |= {"target_class": target_class, "replicates": replicates, "version": __version__}
    settings["rng"] = int(rng) if isinstance(rng, Integral) else None
    levels = pd.DataFrame(list(factors.values()), list(factors), ["preprocess", "classifier"])
    failures = [(cell.data.name, cell.name, _reason(cell)) for cell in cells if cell.failures]
    finished = [cell for cell in cells if not cell.failures]
    return Evaluation(
        list(factors),
        levels if len(chains) > 1 else levels[["classifier"]],
        pd.DataFrame(failures, columns=["dataset", "classifier", "reason"]),
        notes + [note for cell in finished for note in _warnings(cell)],
        settings,
        loaded,
        [record for cell in finished for record in Record.all_of(cell, columns[cell.name])],
        finished if task == "one-class" else [],
    )


def _as_list(names: Any) -> list:
    return [names] if isinstance(names, str | int) else list(names)


def _checked_seed(rng: Any, n_jobs: Any, components: Any, replicates: Any) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, Integral) or n_jobs == 0):
        raise InputError(
            f"{option('n_jobs')} must be a number of processes, or -1 for all cores; got {n_jobs!r}."
        )
    if components is not None:
        check_count(option("components"), components)
    if replicates not in (None, "found", "none"):
        check_count(f"{option('replicates')}, unless it is found or none,", replicates)
    try:
        return int(np.random.default_rng(rng).integers(2**63))
    except (TypeError, ValueError) as error:
        raise InputError(
            f"{option('rng')} must be a whole number from 0 up, or a Generator; got {rng!r}."
        ) from error


def _add_needs(roles: Roles, models: dict[str, Any], chains: dict[str, list[str]]) -> None:
    """Record what the choice of models says about the data."""
    if roles.task is not None:
        check_choice(
            "task", roles.task, ["classification", "calibration"][: 2 if roles.target_class is None else 1]
        )
    if not pd.api.types.is_hashable(roles.group):
        raise InputError("group names a column. Pass the groups themselves as (X, y, groups).")
    own = [model for model in models.values() if not isinstance(model, str)]
    tasks = {"classification", "calibration"}.intersection(*map(tasks_of, models.values()))
    roles.models_task = tasks.pop() if len(tasks) == 1 else None
    roles.allow_missing, roles.allow_text = bool(own), any(map(picks_columns, own))
    roles.kernel = any(map(takes_kernel, own))
    if roles.kernel and (any(chains.values()) or not all(map(takes_kernel, models.values()))):
        raise InputError("A precomputed kernel suits no other models and no preprocessing. Run those apart.")


def _reason(cell: Cell) -> str:
    """A mean over the splits that happened to work would flatter, so one failure empties the cell."""
    first = min(cell.failures)
    return cell.failures[first] + (f" (split {first + 1:,} of {len(cell.splits):,})" if first else "")


def _warnings(cell: Cell) -> list[str]:
    texts = Counter(cell.outcomes[i].warning for i in range(len(cell.splits)) if cell.outcomes[i].warning)
    share = f"{texts.total():,} of {len(cell.splits):,} fits"
    return [f"{cell.name} warned on {cell.data.name} in {share}: {text}" for text, _ in texts.most_common(1)]
