"""The error that both packages raise for bad input."""

import difflib
from collections.abc import Iterable

_MOST_CHOICES = 30


class InputError(Exception):
    """A file or an argument cannot be used. The message names the cause; the command line exits with 2."""


def unknown(kind: str, name: str, choices: Iterable[str]) -> str:
    """A message for a name that is not among `choices`, with the nearest and the valid ones."""
    valid = list(choices)
    if not valid:
        return f"unknown {kind} {name!r}; there are none"
    nearest = difflib.get_close_matches(name, valid, n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    more = f" and {len(valid) - _MOST_CHOICES} more" if len(valid) > _MOST_CHOICES else ""
    return f"unknown {kind} {name!r}{hint}; choose from {', '.join(valid[:_MOST_CHOICES])}{more}"
