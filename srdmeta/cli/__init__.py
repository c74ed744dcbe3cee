"""The `srdmeta` command. Commands import numerical libraries only when they run."""

import atexit
import gc
import io
import os
import sys
from typing import NoReturn

import typer

from .. import __version__, progress
from ..errors import InputError
from ..text import printable, spelling
from .evaluate import evaluate
from .flags import as_flag, typed
from .heatmap import heatmap
from .pool import pool
from .rank import rank
from .reproduce import reproduce

_INTERRUPTED = 130

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _command in (rank, pool, heatmap, evaluate, reproduce):
    app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"srdmeta {__version__}")
        raise typer.Exit


@app.callback()
def _srdmeta(
    context: typer.Context,
    version: bool = typer.Option(
        False, "--version", callback=_show_version, is_eager=True, help="Show the version."
    ),
) -> None:
    """Which of these methods should I use, and is the difference real?"""
    context.call_on_close(_flush)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Bad input ends in one message and status 2; a failure to write, in status 1."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # not every terminal has every letter
    statuses: list[object] = []
    if arguments is None:
        # The libraries' million objects all live to the end: looking for garbage in them is a fifth of a run.
        gc.set_threshold(100_000)
        atexit.register(_leave, statuses)  # before any library registers its own, so that it runs last
    watching, spelt = progress.in_command.set(True), spelling.set(as_flag)
    typed.set(sys.argv[1:] if arguments is None else arguments)
    try:
        app(arguments, prog_name="srdmeta")
    except SystemExit as stop:
        statuses.append(stop.code)
        raise
    except InputError as error:
        _stop(str(error), 2)
    except OSError as error:
        _stop(": ".join(str(part) for part in (error.filename, error.strerror or error) if part) + ".", 1)
    except MemoryError:
        _stop("There is not enough memory for this table.", 1)
    finally:
        progress.in_command.reset(watching)
        spelling.reset(spelt)


def _leave(statuses: list[object]) -> None:
    """After Ctrl-C a fit may still run in its thread, and would crash while Python takes its data apart."""
    if _INTERRUPTED in statuses:
        sys.stderr.flush()
        os._exit(_INTERRUPTED)
    gc.freeze()


def _flush() -> None:
    """Flush while a closed pipe or a full disk can still be handled."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python tries again on exit
        raise


def _stop(message: str, status: int) -> NoReturn:
    print(f"Error: {printable(message)}", file=sys.stderr)
    sys.exit(status)
