"""Share a range of independent work among the cores."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from functools import cache

from numba import config

from .. import progress

WORTH_A_THREAD_SECONDS = 3e-4
CHUNK_SECONDS = 0.1  # Ctrl-C and progress are noticed between chunks

_this_thread = threading.local()


def thread_count() -> int:
    """The usable cores, or NUMBA_NUM_THREADS, which joblib sets for its workers."""
    return int(config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(os.cpu_count(), thread_name_prefix="srdmeta")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)  # a child inherits the pool but not its threads


def run_in_threads(
    work: Callable[[int, int], object], items: int, seconds: float, description: str = ""
) -> None:
    """Call `work(start, stop)` over `range(items)`. `seconds` is a rough guess of the whole on one core.

    The chunks depend on the number of threads, so no result may depend on where they are cut.
    """
    if seconds < WORTH_A_THREAD_SECONDS or items < 2 or getattr(_this_thread, "busy", False):
        work(0, items)
        return
    threads = thread_count()
    chunks = min(items, threads * max(2, round(seconds / CHUNK_SECONDS / threads)))
    waiting = iter(range(chunks))
    finished: list[int] = []

    def run(report: Callable[[], None]) -> None:
        _this_thread.busy = True
        try:
            for chunk in waiting:
                work(items * chunk // chunks, items * (chunk + 1) // chunks)
                finished.append(chunk)
                report()
        finally:
            _this_thread.busy = False
            list(waiting)  # after an error or Ctrl-C, leave nothing for the other threads

    def report() -> None:
        newly = len(finished)
        del finished[:newly]
        advance(newly)

    with progress.task(description, chunks) if description else nullcontext(lambda _: None) as advance:
        others = [_pool().submit(run, lambda: None) for _ in range(threads - 1)]
        try:
            run(report)
        finally:
            started = [other for other in others if not other.cancel()]
            wait(started)
        for other in started:
            other.result()
