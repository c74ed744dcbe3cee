"""Options and commands as they are typed, in a form that POSIX shells, cmd.exe and PowerShell all take."""

import os
import re
import shlex
from collections.abc import Mapping, Sequence
from contextvars import ContextVar

typed: ContextVar[Sequence[str]] = ContextVar("typed", default=())  # the arguments of the running command
_RENAMED = {"rng": "seed", "weights": "weight"}


def quoted(word: object) -> str:
    """Double quotes where every shell reads them alike, and otherwise the quoting of this system's shell."""
    text = str(word)
    if re.fullmatch(r"[\w./:+-]+", text):
        return text
    if os.name == "nt" or not re.search(r'["$`\\!]', text):
        return '"' + text.replace('"', '""') + '"'
    return shlex.quote(text)


def as_flag(name: str, value: object = ...) -> str:
    """The command line's spelling of a keyword option."""
    if name == "higher_is_better" and isinstance(value, bool):
        return "--higher-is-better" if value else "--lower-is-better"
    flag = "--" + _RENAMED.get(name, name).replace("_", "-").removeprefix("--")
    if value is ... or value is True:
        return flag
    if value is False:
        return f"--no-{flag[2:]}"
    if isinstance(value, Mapping):
        value = [f"{key}={each}" for key, each in value.items()]
    words = value if isinstance(value, list | tuple) else [value]
    return " ".join(f"{flag}{'=' if str(word).startswith('-') else ' '}{quoted(word)}" for word in words)


def command_with(options: Mapping[str, object]) -> str:
    """The running command, with more options."""
    return " ".join(["srdmeta", *map(quoted, typed.get()), *(as_flag(*option) for option in options.items())])
