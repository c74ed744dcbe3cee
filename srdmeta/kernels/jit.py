"""The one place for JIT policy.

Kernels are serial and release the GIL; `threads.run_in_threads` runs them on several cores. Numba's own
`parallel=True` is avoided: its thread pools break after a fork or under other threads.
Numba's cache does not notice a change to a callee in another file, so a kernel lives with its callees.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core import caching, event

from .. import progress

_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Cache(caching.FunctionCache):
    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk or quota need not stop the work
            super().save_overload(signature, compiled)


def kernel(function: Callable[..., Any], **options: Any) -> Callable[..., Any]:
    """Compile on first use, and keep the machine code where a folder is writable."""
    compiled = njit(**_OPTIONS, **options)(function)
    with suppress(RuntimeError):  # no writable cache folder: compile in each process
        compiled._cache = _Cache(function)
    return compiled


def helper(function: Callable[..., Any]) -> Callable[..., Any]:
    """A function that only kernels of the same file call. It compiles faster, having no Python entry."""
    options: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}
    return njit(**options)(function)


class _CompileNotice(event.Listener):
    told = False

    def on_start(self, started: event.Event) -> None:
        compiled = started.data["dispatcher"]
        if not self.told and compiled.py_func.__module__.startswith("srdmeta."):
            self.told = True
            kept = isinstance(compiled._cache, _Cache)
            later = (
                "Later runs skip this step"
                if kept
                else "To keep them, set NUMBA_CACHE_DIR to a writable folder"
            )
            progress.say(f"Compiling kernels for this machine. {later}.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
