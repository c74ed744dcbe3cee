"""The result of `evaluate`: the predictions, and the scores and tables that follow from them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, check_choice
from ..scores import Scores
from ..text import count, listing, option
from .datasets import Dataset
from .fitting import Fitter
from .metrics import TASK_METRICS, check_metrics
from .records import Record, figure_names
from .runner import Cell

STATISTICS = ("mean", "sd", "cv")
MERITS = "figure of merit"


@dataclass(frozen=True, repr=False)
class Evaluation:
    """How models did on data sets. `to_scores()` gives what `compare` ranks, and `table()` the means.

    Attributes
    ----------
    classifiers : list of str
        The columns of the table, be they classifiers or regressors.
    factors : DataFrame
        The preprocessing and the model of each column.
    failures : DataFrame
        The data set, the model and the reason for each empty cell.
    notes : list of str
        What was inferred or left out, and what the models warned of.
    settings : dict
        The options of the run, and its task: "classification", "one-class" or "calibration".
    """

    classifiers: list[str]
    factors: pd.DataFrame
    failures: pd.DataFrame
    notes: list[str]
    settings: dict[str, Any]
    _datasets: list[Dataset]
    _records: list[Record]
    _class_models: list[Cell]

    @property
    def classes(self) -> dict[str, list[str]]:
        """The classes of each data set."""
        return {data.name: data.labels for data in self._datasets}

    @property
    def finished(self) -> list[tuple[str, str]]:
        """The model and the data set of each cell that has a result."""
        return [(record.column, record.data.name) for record in self._records]

    @property
    def metrics(self) -> list[str]:
        """The metrics that this run can give."""
        known = TASK_METRICS[self.settings["task"]]
        return [name for name, metric in known.items() if self.settings["train"] or not metric.train]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row for each split of each data set and model. A class that a test set lacks is NaN."""
        return self._long("split", ["repeat", "fold"])

    @cached_property
    def pooled(self) -> pd.DataFrame:
        """One row for each repeat, scored on the predictions of all its folds together."""
        return self._long("repeat", ["repeat"])

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Mean, sd and coefficient of variation over the repeats, of every metric."""
        rows = [
            (record.data.name, record.column, figure, *statistics)
            for record in self._records
            for figure, statistics in record.statistics(self.metrics).items()
        ]
        return pd.DataFrame(rows, columns=["dataset", "classifier", "metric", *STATISTICS])

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """One row for each prediction of a test row. Rows count from 0. A one-class model may give "rejected"."""
        frames = []
        for record in self._records:
            lines, labels = record.lines("split"), np.array([*record.data.labels, "rejected"], object)
            frame = (
                record.splits[["repeat", "fold"]].iloc[lines.part].assign(row=record.row[: record.n_tested])
            )
            for name, values in (("truth", lines.truth), ("predicted", lines.predicted)):
                frame[name] = labels[values] if record.data.labels else values
            frames.append(frame)
        return self._stacked(frames)

    def confusion(self, classifier: str | None = None, dataset: str | None = None) -> pd.DataFrame:
        """True classes as rows and predicted ones as columns: the mean count in one repeat.

        The model and the data set may be left out where there is only one.
        """
        record = self._records[self._find(classifier, dataset)]
        lines, labels, target = record.lines("repeat"), record.data.labels, record.data.target_class
        if not labels:
            raise InputError("A calibration has no confusion matrix. See the predictions instead.")
        outcomes = dict(enumerate(labels)) if target is None else {target: "accepted", -1: "rejected"}
        counts = [lines.by_class(lines.truth, lines.predicted == at).mean(axis=0) for at in outcomes]
        predicted = pd.Index(list(outcomes.values()), name="predicted")
        return pd.DataFrame(np.transpose(counts), pd.Index(labels, name="truth"), predicted)

    def plot_acceptance(
        self, classifier: str | None = None, dataset: str | None = None, *, ax: Any = None
    ) -> Any:
        """Draw a one-class model of the first split, with its test rows and all rows of other classes."""
        from ..plot import acceptance

        if self.settings["task"] != "one-class":
            raise InputError(f"An acceptance plot needs a run with {option('target_class')}.")
        cell = self._class_models[self._find(classifier, dataset)]
        data, split = cell.data, cell.splits[0]
        new = np.union1d(split.test, np.flatnonzero(data.truth != data.target_class))
        names = np.array(data.labels)  # in the place of codes
        data = replace(data, y=names[data.truth], target_class=int(sum(names < names[data.target_class])))
        fitted = Fitter(data, cell.job).fit(split)[0]
        return acceptance(fitted, X=data.X[new], y=data.y[new], ax=ax)

    def table(self, metric: str | list[str] | None = None, *, statistic: str = "mean") -> pd.DataFrame:
        """Models as columns; data sets, figures of merit or both as rows. A failed cell is NaN.

        Parameters
        ----------
        metric : str or list of str, optional
            By default accuracy, efficiency or RMSE, and with fewer than three data sets the task's usual others.
        statistic : {"mean", "sd", "cv"}, default "mean"
            Taken over the repeats.

        Returns
        -------
        DataFrame
            The name of its index says what the rows are, and ends in an arrow if lower is better in all.
        """
        check_choice("statistic", statistic, STATISTICS)
        names, known = self._chosen(metric, len(self._datasets) < 3), TASK_METRICS[self.settings["task"]]
        plain = len(names) == 1 and not known[names[0]].labels
        higher: dict[str, bool] = {}
        lines = {}
        for data in self._datasets:
            for name in names:
                for figure in figure_names(name, data):
                    both = f"{data.name}: {figure}" if len(self._datasets) > 1 else figure
                    lines[data.name, figure] = len(higher)
                    higher[data.name if plain else both] = (
                        known[name].higher_is_better and statistic == "mean"
                    )
        values = np.full((len(higher), len(self.classifiers)), np.nan)
        for record in self._records:
            column = self.classifiers.index(record.column)
            for figure, statistics in record.statistics(names).items():
                values[lines[record.data.name, figure], column] = statistics[STATISTICS.index(statistic)]
        corner = (names[0] if statistic == "mean" else f"{statistic} of {names[0]}") if plain else MERITS
        index = pd.Index(list(higher), name=corner if any(higher.values()) else f"{corner} ↓")
        table = pd.DataFrame(self._rounded(values), index, self.classifiers)
        directions = set(higher.values())
        table.attrs["higher_is_better"] = directions.pop() if len(directions) == 1 else higher
        table.attrs["notes"] = self.failure_notes()
        return table

    def to_scores(self, metric: str | list[str] | None = None) -> Scores:
        """The scores with their meaning, for `compare` and every other analysis.

        Parameters
        ----------
        metric : str or list of str, optional
            By default accuracy, efficiency or RMSE.

        Returns
        -------
        Scores
            With three or more data sets, those are the rows, with their means. With fewer, the rows
            are splits, which get a corrected test. Under three splits they are figures of merit, which get
            none. Alternative chains of preprocessing and the models are its factors.
        """
        lines = self.to_lines(metric)
        sizes, notes = lines.get("test_size"), self.failure_notes()
        width = len(self.classifiers)  # each row has a line for every model, in order
        frame = pd.DataFrame(lines["score"].to_numpy().reshape(-1, width))
        failed = frame.isna().all().to_numpy()
        frame, factors = frame.loc[:, ~failed], self.factors[~failed]
        if failed.any():
            notes.append(f"Left out {listing(self.factors.index[failed])}, which gave no score.")
        dataset, split, figure = (
            pd.Index(lines[key].iloc[::width]) for key in ("dataset", "split", "metric")
        )
        # A figure of one class may be on too few data sets for a test.
        rows = "splits" if sizes is not None else "datasets" if figure.value_counts().min() > 2 else "merits"
        axes: Any = {"row_labels": dataset, "run": None if sizes is None else split, "metric": figure}
        if len(self._datasets) == 1:
            axes = {"row_labels": split, "metric": figure}
        if rows == "merits":
            axes = {"row_labels": figure if len(self._datasets) == 1 else dataset + ": " + figure}
        known = TASK_METRICS[self.settings["task"]]
        return Scores(
            frame.to_numpy(),
            methods=factors.index,
            higher_is_better=[known[name.partition(" ")[0]].higher_is_better for name in figure],
            rows=rows,
            test_size=None if sizes is None else sizes.max(),
            factors=factors if factors.shape[1] > 1 else None,
            missing="available" if frame.isna().any(axis=None) else None,
            notes=notes,
            **axes,
        )

    def to_lines(self, metric: str | list[str] | None = None) -> pd.DataFrame:
        """The scores of `to_scores` in long form, one a line, as `srdmeta rank` reads them from a file."""
        if any(len(data.labels) == 1 for data in self._datasets):
            raise InputError("Models cannot be ranked without other classes: one that accepts all would win.")
        few, first = len(self._datasets) < 3, {record.data.name: record for record in self._records}
        if not first:
            raise InputError(f"No model gave a result. {self.failure_notes()[0]}")
        tested = few and all(record.splits["block"].nunique() > 2 for record in first.values())
        names, by = self._chosen(metric, few and not tested), "block" if tested else "repeat"
        frames = []
        for dataset, record in first.items():
            own = {
                each.column: each.figures(names, by) for each in self._records if each.data.name == dataset
            }
            for figure in own[record.column]:
                cells = {
                    column: found[figure][0] if tested else [found[figure][1]]
                    for column, found in own.items()
                }
                values = pd.DataFrame(cells).reindex(columns=self.classifiers).to_numpy()
                # A split without a class has no figure for it, whatever the model.
                split = np.flatnonzero(~np.isnan(values).all(axis=1))
                frame = self.factors.iloc[np.tile(np.arange(len(self.factors)), len(split))]
                frame = frame.assign(metric=figure, score=self._rounded(values[split]).ravel())
                frame.insert(0, "split", (split + 1).repeat(len(self.factors)))
                frame.insert(0, "dataset", dataset)
                frames.append(frame)
        lines = pd.concat(frames, ignore_index=True)
        return lines.assign(test_size=max(record.test_size for record in first.values())) if tested else lines

    def failure_notes(self) -> list[str]:
        return [f"{name} failed on {data}: {why}" for data, name, why in self.failures.to_numpy()]

    def _chosen(self, metric: str | list[str] | None, several: bool) -> list[str]:
        task, most = self.settings["task"], max(len(data.labels) for data in self._datasets)
        if (metric := self.settings["metric"] if metric is None else metric) is not None:
            names = check_metrics(metric, task)
            if absent := [name for name in names if name not in self.metrics]:
                raise InputError(f"{absent[0]} needs the training rows scored: pass train=True to evaluate.")
            return names
        if (
            task == "classification"
        ):  # with two classes, the specificity of one is the sensitivity of the other
            usual = ["accuracy", "sensitivity", "specificity"][:most]
        elif task == "one-class":
            usual = ["efficiency", "sensitivity", "specificity"] if most > 1 else ["sensitivity"]
        else:
            usual = ["rmse", "mae", "r2", "bias", "rpd"]
        return usual if several else usual[:1]

    def _rounded(self, values: np.ndarray) -> np.ndarray:
        """Sums of the same fractions in another order differ in the last bit, and must rank as a tie."""
        return values if self.settings["task"] == "calibration" else values.round(12)

    def _find(self, classifier: str | None, dataset: str | None) -> int:
        found = [
            at for at, (a, b) in enumerate(self.finished) if classifier in (a, None) and dataset in (b, None)
        ]
        if len(found) != 1:
            raise InputError(f"Name one model and data set: {listing(map(repr, self.finished), 12, 'or')}.")
        return found[0]

    def _long(self, by: str, keys: list[str]) -> pd.DataFrame:
        frames = []
        for record in self._records:
            figures = {name: values for name, (values, _) in record.figures(self.metrics, by).items()}
            frames.append(record.splits[keys].drop_duplicates(ignore_index=True).join(pd.DataFrame(figures)))
        return self._stacked(frames)

    def _stacked(self, frames: list[pd.DataFrame]) -> pd.DataFrame:
        """A frame for each record, one under the other, with the data set and the model in front."""
        names = ["dataset", "classifier"]
        if not frames:
            return pd.DataFrame(columns=names)
        stacked = pd.concat(frames, keys=[cell[::-1] for cell in self.finished], names=names)
        return stacked.reset_index(names).reset_index(drop=True)

    def __repr__(self) -> str:
        title = f"{count(len(self.classifiers), 'model')} on {count(len(self._datasets), 'data set')}"
        table = self.table().to_string(float_format="{:#.4g}".format, na_rep="-")
        return "\n".join([title, table, *self.notes, *self.failure_notes()])
