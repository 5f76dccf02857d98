"""Tables for the terminal."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len


def columns(header: Sequence[str], rows: Iterable[Sequence[str]], align: str) -> str:
    """`align` has `<` or `>` for each column. Columns without any entry are left out."""
    body = [[" ".join(cell.split()) for cell in row] for row in rows]
    used = [index for index in range(len(header)) if any(row[index] for row in body)]
    widths = {index: max(cell_len(row[index]) for row in [header, *body]) for index in used}

    def cell(text: str, index: int) -> str:
        padding = " " * (widths[index] - cell_len(text))
        return text + padding if align[index] == "<" else padding + text

    return "\n".join("  ".join(cell(row[index], index) for index in used).rstrip() for row in [header, *body])
