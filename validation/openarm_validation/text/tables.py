"""Tables for the terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len


def columns(header: Sequence[str], rows: Iterable[Sequence[str]], align: str, *, indent: str = "") -> str:
    """`align` has `<` or `>` for each column. A column that is empty in every row is left out."""
    body = [[re.sub(r" *[^\S ]\s*", " ", cell) for cell in row] for row in rows]  # a cell is one line
    used = [index for index in range(len(header)) if not body or any(row[index] for row in body)]
    widths = {index: max(cell_len(row[index]) for row in [header, *body]) for index in used}

    def cell(text: str, index: int) -> str:
        padding = " " * (widths[index] - cell_len(text))
        return text + padding if align[index] == "<" else padding + text

    return "\n".join(
        (indent + "  ".join(cell(row[index], index) for index in used)).rstrip() for row in [header, *body]
    )
