"""Compute a replication's table from raw data, with a record of what is behind it."""

import json
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from pydantic import BaseModel, ValidationError

from ..errors import InputError
from ..text import option
from .evidence import matching
from .projection import KINDS, project
from .sources import Raw, is_packaged, load_data, without_options
from .study import Classifier, Data, Replication, Run, Study

TABLE, RECORD, PROJECTION = "replication.csv", "replication.json", "replication-lda.csv"
DECIMALS = 6
_NOT_DECIDING = ("about", "credit", "published", "size", "iterations", "projection")


class _Credit(BaseModel):
    name: str
    credit: str
    rows: int
    features: int


class _Record(BaseModel):
    """What a stored record must hold."""

    version: Literal[1]
    srdmeta: str
    seed: int
    recipe: str
    data: list[_Credit]
    notes: list[str]


@dataclass(frozen=True)
class Computed:
    table: pd.DataFrame  # a classifier that failed has NaN
    record: dict[str, Any]
    projection: pd.DataFrame | None = None

    def save(self, folder: Path) -> None:
        self.table.to_csv(folder / TABLE, lineterminator="\n")
        text = json.dumps(self.record, indent=1, ensure_ascii=False)
        (folder / RECORD).write_text(text + "\n", "utf-8")
        if self.projection is not None:
            self.projection.to_csv(folder / PROJECTION, index=False, lineterminator="\n")


def recipe_of(study: Study) -> str:
    """A digest of the settings that decide the table, to notice a table that is older than they are."""
    parts = [part for part in (study.settings.replication, study.settings.resampling) if part]
    return sha256(json.dumps(parts, default=_deciding).encode()).hexdigest()[:16]


def _deciding(section: BaseModel) -> dict[str, Any]:
    """Without the settings that are empty, so that a new setting leaves the digests of older studies alone."""
    return {name: value for name, value in section if value and name not in _NOT_DECIDING}


def stored(study: Study) -> Computed | None:
    """The table in the study's folder, if it has one."""
    table, record, points = map(study.file, (TABLE, RECORD, PROJECTION))
    if not table.is_file():
        return None
    try:
        written = json.loads(record.read_text("utf-8"))
        _Record.model_validate(written, strict=True)
        scores = pd.read_csv(table, index_col=0, dtype={0: str}, keep_default_na=False, na_values="")
        return Computed(scores.astype(float).rename(index=str), written, _stored_points(points))
    except (OSError, ValueError, RecursionError) as error:
        reason = f"{RECORD} is no record of version 1" if isinstance(error, ValidationError) else error
        raise InputError(
            f"The stored table of {study.folder} cannot be read ({reason}). Delete it, and use "
            f"{option('regenerate', True)}."
        ) from None


def _stored_points(path: Path) -> pd.DataFrame | None:
    if not path.is_file():
        return None
    points = pd.read_csv(path, dtype=str, keep_default_na=False)
    if points.shape[1] != 4 or list(points.columns[:2]) != ["kind", "name"] or set(points["kind"]) != KINDS:
        raise ValueError(f"{PROJECTION} needs the scores and loadings on two axes")
    return points.astype(dict.fromkeys(points.columns[2:], float))


def origins(recipe: Replication, rows: pd.Index) -> pd.DataFrame:
    """For each row of a replication's table: the `source` of its data, and whether it scores `training` rows."""

    def after(name: str, label: str) -> str | None:
        """The rest of a label that starts with this name."""
        start = f"{name}: "
        return label.removeprefix(start) if label.startswith(start) else "" if label == name else None

    lines = []
    runs = sorted(recipe.run, key=lambda run: -len(run.label))
    sets = sorted(recipe.data, key=lambda data: -len(data.name))
    for row in rows:
        run = next((run for run in runs if after(run.label, row) is not None), runs[-1])
        rest = after(run.label, row) or row
        data = next((data for data in sets if after(data.name, rest) is not None), sets[0])
        figure = rest if (own := after(data.name, rest)) is None else own or run.metrics[0]
        lines.append((data.source or data.name, figure.startswith("train_")))
    return pd.DataFrame(lines, rows, ["source", "training"])


def rows_are(study: Study, rows: pd.Index) -> str:
    """Data sets, if each ranked row has data of its own. Otherwise they are figures of merit."""
    assert study.settings.replication is not None
    ranked = rows.drop(matching(study.settings.ranking.unranked, rows, "row"))
    return "datasets" if origins(study.settings.replication, ranked)["source"].is_unique else "merits"


def compute(study: Study, recipe: Replication, supplied: Path | None, n_jobs: int | None) -> Computed:
    from ..evaluation import evaluate
    from ..evaluation.cache import versions
    from ..evaluation.metrics import check_metrics

    for run in recipe.run:  # before the long work
        check_metrics(run.metrics + run.sd)
    raw = {data.name: load_data(data, study, supplied) for data in recipe.data}
    loaded = {name: (own.X, own.y) for name, own in raw.items()}
    credits = [_credit(data, raw[data.name], supplied) for data in recipe.data]
    points = project(*loaded[recipe.data[0].name], recipe.seed) if recipe.projection else None
    estimators = {
        name: _estimator(given, recipe) for name, given in (recipe.classifiers | recipe.extra).items()
    }
    resampling = study.settings.resampling
    # A file that is taken whole may hold sample numbers, which `evaluate` must be free to notice.
    chosen = [data for data in recipe.data if is_packaged(data) or data.features != ["*"]]
    keep = [column for data in chosen for column in loaded[data.name][0].columns]
    parts, notes = [], [f"{name}: {note}" for name, own in raw.items() for note in own.notes]
    for run in recipe.run:
        with without_options("replicates"):
            result = evaluate(
                loaded,
                estimators,
                splits=run.splits,
                folds=run.folds,
                repeats=run.repeats,
                test_size=run.test_size,
                keep=keep,
                replicates=recipe.replicates,
                components=max(resampling.components) if resampling else None,
                train=any(metric.startswith("train_") for metric in run.metrics + run.sd),
                rng=recipe.seed,
                n_jobs=n_jobs,
                cache_key="study",  # the estimators are our own, and their code is in the key
            )
        notes += result.failure_notes() + result.notes
        parts.append(
            _by_iteration(result, run, resampling.components) if resampling else _by_figure(result, run)
        )
    # Rounding would break the ties between the differences of single iterations.
    table = pd.concat(parts, axis=1) if resampling else pd.concat(parts).round(DECIMALS)
    libraries = dict(versions())
    record = {"version": 1, "srdmeta": libraries.pop("srdmeta"), "libraries": libraries}
    record |= {"seed": recipe.seed, "recipe": recipe_of(study), "data": credits}
    return Computed(table, record | {"notes": list(dict.fromkeys(notes))}, points)


def _estimator(given: str | Classifier, recipe: Replication) -> Any:
    from ..classifiers import make

    wanted = Classifier(name=given) if isinstance(given, str) else given
    steps = recipe.preprocess + wanted.preprocess
    estimator = make(wanted.name, preprocess=steps, tune=recipe.tune, scale=wanted.scale)
    if wanted.select is None:
        return estimator
    from sklearn.feature_selection import SelectKBest
    from sklearn.pipeline import make_pipeline

    from ..classifiers.pipeline import steps_of

    *before, _ = steps_of(make("LDA", preprocess=steps))
    model = make(wanted.name, tune=recipe.tune, scale=wanted.scale)
    return make_pipeline(*before, SelectKBest(k=wanted.select), model)


def _credit(data: Data, raw: Raw, supplied: Path | None) -> dict[str, Any]:
    X, y = raw.X, raw.y
    source = data.source or Path(str(supplied)).name
    same = not data.size or list(X.shape) == data.size
    return {
        "name": data.name if same else source,
        "source": source,
        "credit": data.credit if same else "not the study's own data, which has another size",
        "rows": len(X),
        "features": X.shape[1],
        "classes": y.nunique(),
        "incomplete rows left out": raw.incomplete,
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
