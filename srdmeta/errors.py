"""The one exception for problems that the user can mend."""

from collections.abc import Collection

from .text import option


class InputError(ValueError):
    """A problem with a table, file or option. The message names the place and the remedy."""


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    """Raise an `InputError` that names the option, what is allowed and what was given."""
    if not isinstance(value, str) or value not in allowed:
        raise InputError(f"{option(name)} must be one of {', '.join(allowed)}; got {value!r}.")
