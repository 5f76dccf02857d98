"""The errors that both packages raise for bad input. An error holds its facts; nothing parses a message."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

_MOST_CHOICES = 30


@dataclass(frozen=True)
class Unknown:
    """A `value` that is not among the `choices` for its `kind` of name."""

    kind: str
    value: str
    choices: tuple[str, ...]

    def __str__(self) -> str:
        if not self.choices:
            return f"unknown {self.kind} {self.value!r}; there are none"
        hidden = len(self.choices) - _MOST_CHOICES
        shown = ", ".join(self.choices[:_MOST_CHOICES]) + (f" and {hidden} more" if hidden > 0 else "")
        return f"unknown {self.kind} {self.value!r}{did_you_mean(self.value, self.choices)}; choose from {shown}"


class InputError(Exception):
    """A file or an argument cannot be used. It prints as `file:line: key: cause`; the command line exits with 2."""

    def __init__(
        self, cause: object = "", *more: object, file: Path | str | None = None, line: int | None = None, key: str = ""
    ) -> None:
        super().__init__(cause, *more)
        self.cause, self.file, self.line, self.key = cause, file, line, key

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}" if self.file and self.line else self.file
        return ": ".join(str(part) for part in (place, self.key, super().__str__()) if part)


def did_you_mean(name: str, choices: Iterable[str]) -> str:
    """The nearest choice as an aside, if any is near."""
    nearest = difflib.get_close_matches(name, list(choices), n=1)
    return f" (did you mean {nearest[0]!r}?)" if nearest else ""


def unknown(kind: str, name: str, choices: Iterable[str]) -> Unknown:
    return Unknown(kind, name, tuple(choices))
