"""Small pieces of wording that messages, notes and verdicts share."""

import re
from collections.abc import Callable, Iterable
from contextvars import ContextVar

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def _as_keyword(name: str, value: object) -> str:
    return name if value is ... else f"{name}={value!r}"


# The command line puts its own spelling here, so that no other layer knows a flag.
spelling: ContextVar[Callable[[str, object], str]] = ContextVar("spelling", default=_as_keyword)


def option(name: str, value: object = ...) -> str:
    """An option, with its value if given, as the user at hand would type it."""
    return spelling.get()(name, value)


def listing(items: Iterable[object], limit: int = 6, joint: str = "and") -> str:
    """Join items as in prose: 'a, b and c', or 'a, b and 7 more' past the limit."""
    words = [str(item) for item in items]
    if len(words) > limit:
        words = [*words[: limit - 1], f"{len(words) - limit + 1:,} more"]
    return f" {joint} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def count(number: int, noun: str) -> str:
    """'1 row', '12 rows'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def printable(text: object) -> str:
    """Spell out control characters, so that a user's text cannot drive the terminal."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], str(text))


class Advised(str):
    """A note that ends in advice to the user, which a paper's methods section leaves out."""

    fact: str


def advised(fact: str, advice: str) -> str:
    note = Advised(f"{fact} {advice}")
    note.fact = fact
    return note
