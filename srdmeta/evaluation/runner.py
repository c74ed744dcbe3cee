"""Cuts the unfinished splits into tasks, and keeps their outcomes as they arrive."""

import hashlib
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from .. import progress
from .backends import Task, interruptible, locally, on_cluster
from .cache import Cache, parameters_key
from .datasets import Dataset
from .estimators import Job, detach_row_wise, picks_columns
from .fitting import Outcome, preprocess
from .splits import Split

TASK_SECONDS = 0.2  # long enough to hide the cost of sending a task, short enough to share work evenly


@dataclass
class Cell:
    """One job on one data set, and how far it has come."""

    name: str
    data: Dataset
    job: Job
    splits: list[Split]
    key: str | None  # None if its results are not cached
    outcomes: dict[int, Outcome] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    pace: float = float("inf")  # seconds a split, once known

    def split_key(self, position: int) -> bytes:
        repeat, fold, test, train = self.splits[position]
        rows = [test] if train is None else [test, train]
        numbers = np.concatenate([[repeat, fold, len(test)], *rows], dtype="<i8")
        return hashlib.blake2b(numbers.tobytes(), digest_size=16).digest()


def run(cells: list[Cell], cache: Cache, n_jobs: int | None, scheduler: Any) -> None:
    """Fill in the outcomes of each cell, or the failure of its first split that fails."""
    for cell in cells:
        if cell.key is not None and (kept := cache.load(cell.key)):
            found = ((i, kept.get(cell.split_key(i))) for i in range(len(cell.splits)))
            cell.outcomes = {i: outcome for i, outcome in found if outcome is not None}
    total, done = sum(len(cell.splits) for cell in cells), sum(len(cell.outcomes) for cell in cells)
    if done:
        progress.say(f"Reusing {done:,} of {total:,} fits from an earlier run.")
    if done == total:
        return
    _preprocess_once([cell for cell in cells if len(cell.outcomes) < len(cell.splits)])
    tasks = _tasks(cells)
    replies: Any = locally(tasks, n_jobs) if scheduler is None else on_cluster(tasks, scheduler)
    with progress.task("Fitting models", total - done) as advance, closing(replies):
        for task, (outcomes, failure) in replies:
            cell, positions = task.origin
            new = dict(zip(positions, outcomes, strict=False))
            if cell.key is not None:
                cache.save(cell.key, {cell.split_key(i): outcome for i, outcome in new.items()})
            if not cell.failures:
                advance(len(new) if failure is None else len(cell.splits) - len(cell.outcomes))
            cell.outcomes |= new
            if failure is not None:
                cell.failures[positions[len(new)]] = failure
            elif outcomes:
                cell.pace = sum(outcome.seconds for outcome in outcomes) / len(outcomes)


def _preprocess_once(cells: list[Cell]) -> None:
    """Run row-wise steps, such as AsLS, once for all splits and all models that share them."""
    done: dict[tuple, Dataset | str] = {}
    for cell in cells:
        steps, rest = detach_row_wise(cell.job.estimator)
        if not steps or picks_columns(cell.job.estimator):
            continue
        key = cell.data.name, parameters_key(steps)
        if key not in done:
            done[key] = interruptible(preprocess, cell.data, steps)
        if isinstance(result := done[key], str):
            cell.failures[0] = result
        else:
            cell.data, cell.job = result, replace(cell.job, estimator=rest)


def _tasks(cells: list[Cell]) -> Iterator[Task]:
    """Each task is cut when a worker is about to need it, so its size follows the pace seen so far."""
    for cell in cells:
        waiting = [i for i in range(len(cell.splits)) if i not in cell.outcomes]
        start = 0
        while start < len(waiting) and not cell.failures:
            size = max(1, int(TASK_SECONDS / (cell.pace + 1e-4)))
            positions = waiting[start : start + size]
            yield Task(cell.data, cell.job, [cell.splits[i] for i in positions], origin=(cell, positions))
            start += size
