"""Where tasks run: in this process, in joblib's workers or on a Dask cluster.

Each backend draws tasks only as it needs them, and yields them with their replies in any order.
"""

import copy
import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, islice
from multiprocessing import resource_tracker
from types import ModuleType
from typing import Any, NamedTuple

import cloudpickle
import joblib
import psutil

from .. import progress
from ..errors import InputError
from ..text import option
from .cache import versions
from .datasets import Dataset
from .estimators import Job
from .fitting import Outcome, explain, run_splits
from .splits import Split

SOLO_SECONDS = 1.5  # about what it costs to start workers
_LOST = "A worker died, perhaps for lack of memory. Finished work is kept: run again, with fewer jobs."

Reply = tuple[list[Outcome], str | None]


class Task(NamedTuple):
    data: Dataset
    job: Job
    splits: list[Split]
    origin: Any  # for the sender; it stays in this process


def locally(tasks: Iterator[Task], n_jobs: int | None) -> Iterator[tuple[Task, Reply]]:
    """Left to itself, small work runs here, and workers start once it has proved long enough."""
    workers = joblib.effective_n_jobs(-1 if n_jobs is None else n_jobs)
    deadline = time.monotonic() + (SOLO_SECONDS if n_jobs is None else 0)
    for task in tasks:
        if workers > 1 and time.monotonic() >= deadline:
            yield from _in_workers(task, tasks, workers)
            return
        yield task, interruptible(run_splits, task.data, task.job, task.splits)


def interruptible(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call in a thread: the main thread would not notice Ctrl-C while it is in compiled code."""
    reply: Future[Any] = Future()

    def work() -> None:
        try:
            reply.set_result(function(*arguments))
        except BaseException as error:
            reply.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return reply.result()


def _own_modules() -> Iterator[ModuleType]:
    """The loaded modules that are neither installed nor part of Python or of srdmeta."""
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        ours = name.partition(".")[0] in sys.stdlib_module_names or name.startswith("srdmeta")
        if file and not ours and "-packages" not in file and module.__name__ == name:
            yield module


@lru_cache(maxsize=1)
def _packed(job: Job) -> bytes:
    """A job with the user's own code inside. A worker may lack their module, or hold an older one."""
    with suppress(Exception), ExitStack() as stack:  # a module that cannot travel goes by name
        for module in _own_modules():
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        return cloudpickle.dumps(job)
    try:
        return cloudpickle.dumps(job)
    except Exception as error:
        raise InputError(
            f"{type(job.estimator).__name__} cannot be sent to other processes ({explain(error)}). "
            f"Give {option('n_jobs', 1)}."
        ) from error


def _in_worker(number: int, job: bytes, splits: list[Split], data: Dataset) -> tuple[int, Reply]:
    return number, run_splits(data, cloudpickle.loads(job), splits)


def _in_workers(first: Task, rest: Iterator[Task], workers: int) -> Iterator[tuple[Task, Reply]]:
    sent: dict[int, Task] = {}

    def calls() -> Iterator[Any]:
        for number, task in enumerate(chain([first], rest)):
            sent[number] = task
            yield joblib.delayed(_in_worker)(number, _packed(task.job), task.splits, task.data)

    # joblib keeps its workers only while these arguments stay, so a changed environment reaches them.
    start: Any = {"initializer": _start_worker, "initargs": (os.getpid(), joblib.hash(dict(os.environ)))}
    # No memory-mapped copies of the data: they would need room on a disk.
    sending: Any = {"return_as": "generator_unordered", "batch_size": 1, "max_nbytes": None}
    with joblib.Parallel(workers, **start, **sending) as parallel:
        with _children_ignore_ctrl_c():
            replies = parallel(calls())
        try:
            for number, reply in replies:
                yield sent.pop(number), reply
        except BrokenProcessPool as error:
            raise InputError(_LOST) from error
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks that Ctrl-C cancels
                replies.close()


def _start_worker(parent_id: int, environment: str) -> None:
    """End this worker when its parent ends. A killed parent cannot see to that."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _children_ignore_ctrl_c() -> Iterator[None]:
    """Shield workers while they start up. joblib ends them on Ctrl-C, and each would print a traceback."""
    with ExitStack() as stack:
        if hasattr(signal, "pthread_sigmask"):
            resource_tracker.ensure_running()  # now, because starting it lifts the block
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def on_cluster(tasks: Iterator[Task], scheduler: Any) -> Iterator[tuple[Task, Reply]]:
    try:
        import distributed
    except ImportError as error:
        raise InputError('A scheduler needs Dask: pip install "dask[distributed]".') from error

    with ExitStack() as stack:
        try:
            client = scheduler
            if not isinstance(client, distributed.Client):
                client = stack.enter_context(distributed.Client(scheduler, timeout=10, set_as_default=False))
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask scheduler answers at {scheduler}: {explain(error)}") from error
        if not client.nthreads():
            progress.say("Waiting for a Dask worker to join.")
        try:
            yield from _submit(client, tasks)
        except distributed.KilledWorker as error:
            raise InputError(_LOST) from error
        except (OSError, CancelledError) as error:
            raise InputError("The Dask scheduler was lost. Finished work is kept: run again.") from error
        except (ImportError, RuntimeError) as error:
            raise InputError(
                f"The cluster could not load the work ({explain(error)}). The scheduler and each worker "
                "need srdmeta and the classifiers' libraries."
            ) from error


def _submit(client: Any, tasks: Iterator[Task]) -> Iterator[tuple[Task, Reply]]:
    from distributed import as_completed

    sent: dict[Any, Task] = {}
    running = as_completed(loop=client.loop)
    data = remote = None
    try:
        while True:
            for task in islice(tasks, max(0, 2 * max(1, sum(client.nthreads().values())) - len(sent))):
                if task.data is not data:
                    # The result of a task, not scattered data: the scheduler can make it again if a
                    # worker is lost.
                    data = task.data
                    with warnings.catch_warnings(action="ignore"):  # Dask's advice to scatter
                        remote = client.submit(partial(copy.copy, data), pure=False)
                work = partial(_on_worker, versions(), _packed(task.job), task.splits)
                future = client.submit(work, remote, pure=False)
                sent[future] = task
                running.add(future)
            if not sent:
                return
            for future in running.next_batch():
                yield sent.pop(future), future.result()
    finally:
        for future in sent:
            future.release()


def _on_worker(expected: dict[str, str], job: bytes, splits: list[Split], data: Dataset) -> Reply:
    for name, version in versions().items():
        if version != expected.get(name, version):
            raise InputError(
                f"A Dask worker has {name} {version} and this machine {expected[name]}, so their results "
                "could differ. Install the same version on both."
            )
    return run_splits(data, cloudpickle.loads(job), splits)
