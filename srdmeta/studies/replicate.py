"""Compute a replication's table from raw data, with a record of what is behind it."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ..errors import InputError
from .sources import is_packaged, load_data, without_options
from .study import Classifier, Data, Replication, Run, Study

TABLE, RECORD = "replication.csv", "replication.json"
RECORD_VERSION = 1
DECIMALS = 6


@dataclass(frozen=True)
class Computed:
    table: pd.DataFrame  # a classifier that failed has NaN
    record: dict[str, Any]

    def save(self, folder: Path) -> None:
        self.table.to_csv(folder / TABLE, lineterminator="\n")
        text = json.dumps(self.record, indent=1, ensure_ascii=False)
        (folder / RECORD).write_text(text + "\n", "utf-8")


def recipe_of(study: Study) -> str:
    """A digest of the settings that decide the table, to notice a table that is older than they are."""
    from hashlib import sha256

    def set_only(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        prose = ("about", "credit", "published", "size", "iterations")
        return {key: value for key, value in pairs if value and key not in prose}

    parts = (study.settings.replication, study.settings.resampling)
    return sha256(
        json.dumps([asdict(part, dict_factory=set_only) for part in parts if part]).encode()
    ).hexdigest()[:16]


def stored(study: Study) -> Computed | None:
    """The table in the study's folder, if it has one."""
    if not (study.folder / TABLE).is_file():
        return None
    try:
        record = json.loads((study.folder / RECORD).read_text("utf-8"))
        if record["version"] != RECORD_VERSION or {"srdmeta", "seed", "recipe", "data", "notes"} - set(
            record
        ):
            raise ValueError(f"{RECORD} is not of version {RECORD_VERSION}")
        table = pd.read_csv(study.folder / TABLE, index_col=0, keep_default_na=False, na_values="")
        return Computed(table.astype(float).rename(index=str), record)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"The stored table of {study.folder} cannot be read ({error}). Delete it, and use --regenerate."
        ) from None


def compute(study: Study, recipe: Replication, supplied: Path | None, n_jobs: int | None) -> Computed:
    from ..evaluation import evaluate
    from ..evaluation.cache import versions
    from ..evaluation.metrics import check_metrics

    for run in recipe.run:  # before the long work
        check_metrics(run.metrics + run.sd)
    loaded = {data.name: load_data(data, study.folder, supplied) for data in recipe.data}
    credits = [_credit(data, *loaded[data.name], supplied) for data in recipe.data]
    estimators = {
        name: _estimator(given, recipe) for name, given in (recipe.classifiers | recipe.extra).items()
    }
    resampling = study.settings.resampling
    # A file that is taken whole may hold sample numbers, which `evaluate` must be free to notice.
    chosen = [data for data in recipe.data if is_packaged(data) or data.features != ["*"]]
    keep = [column for data in chosen for column in loaded[data.name][0].columns]
    parts, notes = [], [f"{name}: {note}" for name, (X, _) in loaded.items() for note in X.attrs["notes"]]
    for run in recipe.run:
        with without_options():
            result = evaluate(
                loaded,
                estimators,
                splits=run.splits,
                folds=run.folds,
                repeats=run.repeats,
                test_size=run.test_size,
                keep=keep,
                components=max(resampling.components) if resampling else None,
                train=any(metric.startswith("train_") for metric in run.metrics + run.sd),
                rng=recipe.seed,
                n_jobs=n_jobs,
            )
        notes += result.failure_notes() + result.notes
        parts.append(
            _by_iteration(result, run, resampling.components) if resampling else _by_figure(result, run)
        )
    # Rounding would break the ties between the differences of single iterations.
    table = pd.concat(parts, axis=1) if resampling else pd.concat(parts).round(DECIMALS)
    libraries = dict(versions())
    record = {"version": RECORD_VERSION, "srdmeta": libraries.pop("srdmeta"), "libraries": libraries}
    record |= {"seed": recipe.seed, "recipe": recipe_of(study), "data": credits}
    return Computed(table, record | {"notes": list(dict.fromkeys(notes))})


def _estimator(given: str | Classifier, recipe: Replication) -> Any:
    from ..classifiers import make

    wanted = Classifier(given) if isinstance(given, str) else given
    steps = recipe.preprocess + wanted.preprocess
    estimator = make(wanted.name, preprocess=steps, tune=recipe.tune, scale=wanted.scale)
    if wanted.select is None:
        return estimator
    from sklearn.feature_selection import SelectKBest
    from sklearn.pipeline import make_pipeline

    from ..evaluation.estimators import steps_of

    *before, _ = steps_of(make("LDA", preprocess=steps))
    model = make(wanted.name, tune=recipe.tune, scale=wanted.scale)
    return make_pipeline(*before, SelectKBest(k=wanted.select), model)


def _credit(data: Data, X: pd.DataFrame, y: pd.Series, supplied: Path | None) -> dict[str, Any]:
    source = data.source or Path(str(supplied)).name
    same = not data.size or list(X.shape) == data.size
    return {
        "name": data.name if same else source,
        "source": source,
        "credit": data.credit if same else "not the study's own data, which has another size",
        "rows": len(X),
        "features": X.shape[1],
        "classes": y.nunique(),
        "incomplete rows left out": X.attrs["incomplete"],
    }


def _by_figure(result: Any, run: Run) -> pd.DataFrame:
    def rows(metrics: list[str], statistic: str) -> pd.DataFrame:
        table = result.table(metrics, statistic=statistic)
        # With one data set, its name would say nothing.
        return (
            table.rename(index=dict.fromkeys(result.classes, metrics[0]))
            if len(result.classes) == 1
            else table
        )

    parts = [rows(run.metrics, "mean")]
    if run.sd:
        parts.append(rows(run.sd, "sd").add_suffix(" sd", axis=0))
    table = pd.concat(parts).rename_axis("figure")
    return table.add_prefix(f"{run.label}: ", axis=0) if run.label else table


def _by_iteration(result: Any, run: Run, components: list[int]) -> pd.DataFrame:
    if len(result.failures):
        raise InputError(result.failure_notes()[0])
    accuracy = result.pooled.pivot(index="repeat", columns="classifier", values="accuracy")
    columns = {f"{run.label}: {k}": accuracy[result.classifiers[k - 1]].to_numpy() for k in components}
    return pd.DataFrame(columns, pd.Index([str(i + 1) for i in accuracy.index], name="iteration"))
