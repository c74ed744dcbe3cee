"""The ways in: to `Scores` for an analysis, or to a DataFrame for the user."""

import os
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar, Unpack

import pandas as pd

from ..errors import InputError
from ..scores import Scores
from ..text import count, listing, option
from . import gaps, measures, names
from .direction import evidence
from .draft import Draft
from .exports import stack
from .formats import read_bytes
from .from_file import from_file
from .from_frame import as_frame, from_frame
from .interpret import arrange, clean, revised, scores_of, with_metrics
from .options import COLUMN_OPTIONS, Options, ReadOptions, as_names
from .plain import plain_scores
from .questions import OpenQuestions, Question, settle
from .scale import ask_about_strangers
from .sheet import Sheet

Result = TypeVar("Result")
_SUFFIXES = {
    ".csv",
    ".tsv",
    ".txt",
    ".dat",
    ".json",
    ".jsonl",
    ".xlsx",
    ".xls",
    ".ods",
    ".tex",
    ".html",
    ".gz",
}


def read_scores(source: Any, **options: Unpack[ReadOptions]) -> Scores:
    """Read results, with what they mean. Gaps stay in, and are not asked about.

    Parameters
    ----------
    source : path, list of paths, open file, DataFrame or 2-D array
        "-" is standard input. Several files, or a folder, hold one method each.
    higher_is_better : bool, mapping or sequence of bool, optional
        For all rows, by metric or row, or row by row. Unsaid, higher is better unless the table says otherwise.
    lower_in : str or list of str, optional
        The metrics, rows, studies or files in which lower is better: names, or patterns such as "RMSE*".
    reference : str or sequence of float, default "best"
        A rule that fuses the methods, a column, or one value for each row.
    missing : {"available", "drop-rows", "drop-methods", "worst"}, optional
        How missing results count.
    rows : {"datasets", "splits", "merits"}, optional
        What a row is. Splits need `test_size`, the share that each tests on, unless they are folds.
    metric : str or list of str, optional
        Which of several metrics to use.
    exclude, keep : str or list of str, optional
        Rows, columns or labels to leave out; and those that hold results, whatever they look like.
    methods_in : {"columns", "rows"}, optional
        Where the methods are.
    row_column, method_column, score_column, run_column, study_column : str or list of str, optional
        The columns that name the rows, the methods, the repeats and the studies, and those of the scores.
    factor_separator : str, optional
        Parts the methods' names into factors, which `factor_names` may name.
    sheet : str or int, optional
        A sheet of a workbook or a table of a document, by name or by number from 1.
    header : bool, optional
        Whether a first row of numbers holds names.
    decimal : {".", ","}, optional
        The decimal mark, where 1,234 leaves it open.
    encoding : str, optional
        For text that is neither Unicode nor Windows-1252.

    Returns
    -------
    Scores
        Its notes say what was left out or inferred.

    Raises
    ------
    InputError
        If the table is ambiguous. One message lists every open question, with the options that answer it.

    Examples
    --------
    >>> import io
    >>> text = "fold,LDA,kNN\\n1,0.91,0.88\\n2,0.95,0.90\\n3,0.89,0.90\\n4,0.93,0.85"
    >>> scores = read_scores(io.StringIO(text))
    >>> scores.rows, scores.test_size
    ('splits', 0.25)
    """
    return _Source(source).settle(lambda source, said: source.scores(said, True), options)


def as_scores(table: Any, *, tested: bool = True, **options: Unpack[ReadOptions]) -> Scores:
    """`read_scores` for an analysis, which must also know how gaps count. If not `tested`, splits need no size."""

    def read(source: _Source, said: Options) -> Scores:
        gaps.ask_about_gaps(scores := source.scores(said, tested))
        return scores

    return _Source(table).settle(read, options)


def read_studies(paths: list[Any], **options: Unpack[ReadOptions]) -> dict[Hashable, Scores]:
    """Each file as a study, or as the studies that it names. An option applies where it fits."""
    files = files_of(paths)
    stems = [Path(Path(path).name.removesuffix(".gz")).stem for path in files]
    sources = {
        stem if stems.count(stem) == 1 else str(path): _Source(path)
        for stem, path in zip(stems, files, strict=True)
    }

    def read(given: dict[str, Any]) -> dict[Hashable, Scores]:
        found, said = {}, Options(given)
        for name, source in sources.items():
            said.shared = str(name) if len(sources) > 1 else ""
            try:
                gaps.ask_about_gaps(scores := source.scores(said, False))
            except Question as question:
                raise Question(f"{name}: {question.text}", question.answers) from None
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
            for study, part in scores.by("study").items():
                found[name if study is None else f"{name}: {study}" if said.shared else study] = part
        said.shared = ""
        said.check_found("exclude", "keep", "lower_in", *COLUMN_OPTIONS)
        return found

    return settle(read, options)


def read_table(source: Any, **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Read results as a plain table, with a column for each method.

    Runs are averaged, and a row with several metrics becomes several rows. `read_scores` keeps them apart.

    Parameters
    ----------
    source, **options
        As for `read_scores`, but for those on direction, reference, factors and what a row is, which an
        analysis takes. With `missing="worst"` or `"available"` the gaps stay NaN, marked for the analysis.

    Returns
    -------
    DataFrame
        `attrs["notes"]` says what was left out or inferred.

    Examples
    --------
    >>> import io
    >>> read_table(io.StringIO("Model;iris;wine;glass\\nLDA;0,98;0,99;0,61\\nkNN;0,96;0,71;0,69"))
            LDA   kNN
    iris   0.98  0.96
    wine   0.99  0.71
    glass  0.61  0.69
    """
    for name in (
        "higher_is_better",
        "lower_in",
        "reference",
        "rows",
        "test_size",
        "factor_separator",
        "factor_names",
    ):
        if name in options:
            raise InputError(
                f"A DataFrame cannot hold {option(name)}. Give it to the analysis, or to read_scores."
            )
    return _Source(source).settle(lambda source, said: _frame(source.draft(said), said), options)


def _frame(draft: Draft, options: Options) -> pd.DataFrame:
    draft = with_metrics(draft, options) if options.metric else draft
    ask_about_strangers(draft, options, by_values=False)
    labels, notes = dict(draft.labels), draft.notes
    guess, _, _ = evidence(draft, measures.are_measures(draft.rows.tolist()))
    lower = dict.fromkeys(map(str, draft.shown(("row", "metric"))[guess < 0]), False)
    if "metric" in labels:
        metrics = labels.pop("metric")
        labels["row"] = draft.shown(("row", "metric")) if metrics.nunique() > 1 else draft.rows
    scores = Scores(
        draft.values, methods=draft.methods, row_labels=labels.pop("row"), missing=options.missing, **labels
    )
    splits = scores.run is not None and draft.rows.nunique() <= 2
    frame = scores.to_frame(runs=splits)
    if len(frame) < len(draft.values):
        notes.append(f"Each score is the mean of {count(round(len(draft.values) / len(frame)), 'run')}.")
    gaps.ask_about_gaps(scores)
    dropped: list[str] = []
    if options.missing in ("drop-rows", "drop-methods"):
        noun, axis = ("row", 0) if options.missing == "drop-rows" else ("method", 1)
        if (gone := frame.isna().any(axis=1 - axis).to_numpy()).any():
            dropped = [str(label) for label in frame.axes[axis][gone]]
            notes.append(
                f"Left out {count(len(dropped), noun)} with missing results: {listing(dropped, 12)}."
            )
            frame = frame.loc[:, ~gone] if axis else frame.loc[~gone]
    elif options.missing:
        frame = pd.DataFrame(gaps.marked(frame.to_numpy(), options.missing), frame.index, frame.columns)
    if len(frame) < 3 or frame.shape[1] < 2:
        found = count(len(frame), "row") if len(frame) < 3 else count(frame.shape[1], "method")
        raise InputError(
            f"The table has {found}; a comparison needs at least 3 rows and 2 methods. {' '.join(notes)}".strip()
        )
    # What the user has settled stands in the labels, so that an analysis does not ask again.
    if options.keep:
        frame.index, frame.columns = (
            pd.Index(
                [names.Kept(label) if label in options.keep else label for label in axis],
                object,
                name=axis.name,
            )
            if axis.isin(options.keep).any()
            else axis
            for axis in frame.axes
        )
    if options.methods_in or options.method_column or draft.turned:
        frame.columns = frame.columns.rename("method")
    frame.attrs = {"notes": list(dict.fromkeys(notes))}
    hints = {
        "headings": [text for text in draft.headings if measures.sense(text)],
        "dropped": [*draft.gone, *dropped],
        "higher_is_better": lower,
    }
    frame.attrs |= {name: hint for name, hint in hints.items() if hint} | (
        {"higher_is_better": False} if (guess < 0).all() else {}
    )
    return frame


def files_of(paths: Any) -> list[Any]:
    """The given paths, with each folder replaced by the tables in it."""
    files = []
    for path in paths:
        if not (folder := Path(path).expanduser()).is_dir():
            files.append(path)
        elif found := sorted(
            each for each in folder.iterdir() if each.suffix.lower() in _SUFFIXES and each.name[0] not in ".~"
        ):
            files += found
        else:
            raise InputError(f"{path} is a folder without tables. Name the files that hold the results.")
    if len({Path(path).expanduser().resolve() for path in files}) < len(files):
        raise InputError("A file is named twice. Name each once.")
    return files


class _Source:
    """Any input. It is loaded once, however often it is read with other answers."""

    def __init__(self, source: Any) -> None:
        self.table: Any = source
        self.files: list[tuple[Any, str, bytes]] = []
        self.sheets: dict[Any, Sheet] = {}
        if isinstance(source, (pd.DataFrame, Scores)):
            return
        self.table, paths = None, source if isinstance(source, list | tuple) and source else [source]
        if all(isinstance(path, str | os.PathLike) for path in paths):
            self.files = [(path, *read_bytes(path)) for path in files_of(paths)]
        elif hasattr(source, "readline"):
            self.files = [(source, *read_bytes(source))]
        else:
            self.table = as_frame(source)

    def settle(self, read: Callable[["_Source", Options], Result], given: Mapping[str, Any]) -> Result:
        try:
            return settle(lambda options: read(self, Options(options)), given)
        except OpenQuestions as questions:
            if self.sheets and "sheet" not in questions.likeliest:
                questions.corner = next(iter(self.sheets.values())).corner()
            raise

    def scores(self, options: Options, tested: bool) -> Scores:
        if isinstance(self.table, Scores):
            return revised(self.table, options)
        plain = None if self.table is None else plain_scores(self.table, options)
        return plain or scores_of(self.draft(options), options, tested=tested)

    def draft(self, options: Options) -> Draft:
        frame = self.table.to_frame(runs=True) if isinstance(self.table, Scores) else self.table
        if frame is None:
            return clean(arrange(self.sheet(options), options), options)
        draft = arrange(from_frame(frame, options.decimal), options)
        if attrs := frame.attrs:  # They may be stale, so they raise questions and answer none.
            draft.notes[:0], draft.hints = attrs.get("notes", ()), as_names(attrs.get("headings"))
            draft.headings += draft.hints
            draft.recorded, draft.gone = attrs.get("higher_is_better"), as_names(attrs.get("dropped"))
        return clean(draft, options)

    def sheet(self, options: Options) -> Sheet:
        if (key := (options.sheet, options.header, options.decimal)) not in self.sheets:
            sheets = {file[0]: from_file(*file, options) for file in self.files}
            self.sheets[key] = (
                stack({Path(path): sheet for path, sheet in sheets.items()})
                if len(sheets) > 1
                else sheets.popitem()[1]
            )
        return replace(self.sheets[key])
