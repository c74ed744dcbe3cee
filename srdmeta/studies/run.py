"""Run a study: get its table, analyse it and judge each claim."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pandas as pd

from ..errors import InputError
from ..text import option
from . import ranking, resampling, robust, summary
from .evidence import Analysis, matching
from .inputs import Input, paper_input, replication_input, summary_input
from .judging import changes, judge
from .outcome import Reproduction
from .replicate import TABLE
from .study import Study, load


def reproduce(
    study: str | os.PathLike,
    *,
    table: str | os.PathLike | None = None,
    regenerate: bool = False,
    data: str | os.PathLike | None = None,
    n_jobs: int | None = None,
) -> Reproduction:
    """Check the published claims of a study.

    Parameters
    ----------
    study : str or Path
        One of `names()`, or a folder with a study.toml.
    table : str or Path, optional
        Your copy of the paper's input, to check the claims on.
    regenerate : bool, default False
        Compute a replication's table from raw data, and note whether it or any outcome differs from the stored
        one. The stored table is not changed.
    data : str or Path, optional
        The raw data, for a study whose data is not in a package. It implies `regenerate`.
    n_jobs : int, optional
        Processes for `regenerate`. By default all cores.

    Returns
    -------
    Reproduction
        With the `claims`, their `counts`, srdmeta's own `verdict`, the `table` and `save(folder)`.

    Examples
    --------
    >>> reproduce("sziklai2026-worked").claims.loc[1, ["outcome", "found"]].tolist()
    ['reproduced', 'The raw SRD is 4 for A, 2 for B and 5 for C.']
    """
    loaded = load(study)
    table, data = (None if path is None else Path(path).expanduser() for path in (table, data))
    regenerate = regenerate or data is not None
    _check_options(loaded, table, regenerate, data)
    given = _input(loaded, table, regenerate, data, n_jobs)
    analysis, claims = _judged(loaded, given)
    if given.before:
        try:
            note = changes(claims, _judged(loaded, given.before)[1])
        except InputError:
            note = "The stored table does not fit the claims, so their outcomes cannot be compared."
        given = replace(given, notes=[*given.notes, note])
    return Reproduction(loaded, given, analysis, claims)


def _check_options(study: Study, table: Path | None, regenerate: bool, data: Path | None) -> None:
    recipe = study.settings.replication
    if table and regenerate:
        raise InputError(
            f"Give either {option('table')}, for the paper's input, or {option('regenerate')} and "
            f"{option('data')}, for a replication."
        )
    if table and not study.settings.table:
        raise InputError(
            f"{study.name} does not start from a paper's table, so {option('table')} does not apply."
        )
    if regenerate and not (recipe or study.settings.summary):
        raise InputError(
            f"{study.name} has no table that srdmeta computed, so there is nothing to regenerate."
        )
    if data and not (recipe and any(each.source is None for each in recipe.data)):
        raise InputError(f"{study.name} names its own raw data, so {option('data')} does not apply.")


def _input(
    study: Study, table: Path | None, regenerate: bool, data: Path | None, n_jobs: int | None
) -> Input:
    settings = study.settings
    if settings.rsimca:
        return Input(f"The paper's own input, fitted afresh: {settings.rsimca.data.name}.", replication=False)
    if settings.summary:
        with _blaming(study):
            return summary_input(study, regenerate, n_jobs)
    if settings.replication and (regenerate or not (table or (settings.table and settings.table.file))):
        return replication_input(study, regenerate, data, n_jobs)
    return paper_input(study, table)


def _judged(study: Study, given: Input) -> tuple[Analysis, pd.DataFrame]:
    with _blaming(study):
        analysis = _analysis(study, given)
        return analysis, judge(study.settings.claim, analysis, given.replication)


def _analysis(study: Study, given: Input) -> Analysis:
    settings, recipe = study.settings, study.settings.replication
    if settings.rsimca:
        return robust.analyse(settings.rsimca, study)
    if settings.summary:
        parts = zip(settings.summary.part, given.parts, strict=True)
        return summary.analyse(
            settings.summary, [summary.Replicated(part, own, read.table) for part, (own, read) in parts]
        )
    if recipe and settings.resampling:
        return resampling.analyse(given.table, settings.resampling, [run.label for run in recipe.run])
    table = given.table
    if recipe and given.replication:
        table = table[matching(recipe.classifiers, table.columns, f"column in {TABLE} for")]
    notes = [given.label, *given.notes] if given.replication else given.notes
    return ranking.analyse(ranking.scores_of(table, settings.ranking, given.rows, notes), settings.ranking)


@contextmanager
def _blaming(study: Study) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{study.path}: {error}") from None
