"""Markdown in which users' text stays text."""

import re
from collections.abc import Iterable, Sequence

# An underscore inside a word means nothing in Markdown, and link names are full of them.
_ACTIVE = re.compile(r"[\\`*\[\]<>|&~#$!]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)](?= )")


def escape(text: str) -> str:
    """One line of plain text. A zero-width space after `@` keeps it from calling a GitHub user."""
    return _ACTIVE.sub(lambda match: "\\" + match[0], " ".join(text.split())).replace("@", "@&#8203;")


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of plain text cells."""

    def line(cells: Sequence[str]) -> str:
        # A sign at the start of a cell cannot begin a list, so it needs no escape.
        return "| " + " | ".join(re.sub(r"^\\(?=[-+=])", "", escape(cell)) for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])
