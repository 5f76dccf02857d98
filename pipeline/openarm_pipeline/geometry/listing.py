"""Parts as a table for a terminal."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.table import Bore, Part

Row = tuple[str, ...]

_HEADINGS = ("part", "count", "volume mm³", "x mm", "y mm", "z mm")


def render(parts: Sequence[Part], bores: Mapping[Part, Sequence[Bore]], *, depth: int | None, flat: bool) -> str:
    """A tree, or full paths if `flat`. An assembly's row has its parts' count, volume and centroid."""
    rows = [_HEADINGS, *_rows(parts, bores, 0, depth or math.inf, flat)]
    if flat or len({part.path.partition("/")[0] for part in parts}) > 1:
        rows.append(_row("total", parts))
    widths = [max(_width(row[column]) for row in rows) for column in range(len(_HEADINGS))]
    lines = []
    for name, *figures in rows:
        cells = (figure.rjust(width) for figure, width in zip(figures, widths[1:], strict=True))
        lines.append("  ".join([name + " " * (widths[0] - _width(name)), *cells]).rstrip())
    return "\n".join(lines)


def _rows(
    parts: Sequence[Part], bores: Mapping[Part, Sequence[Bore]], level: int, depth: float, flat: bool
) -> Iterator[Row]:
    groups: dict[str, list[Part]] = {}
    for part in parts:
        groups.setdefault(part.path.split("/")[level], []).append(part)
    indent = "" if flat else "  " * level
    for name, members in groups.items():
        segments = members[0].path.split("/")
        label = "/".join(segments[: level + 1]) if flat else indent + name
        if len(segments) == level + 1:
            yield _row(label, members)
            yield from (_bore_row(indent, bore) for bore in bores.get(members[0], ()))
        elif level + 1 >= depth:
            yield _row(label + "/", members)
        else:
            if not flat:
                yield _row(label + "/", members)
            yield from _rows(members, bores, level + 1, depth, flat)


def _row(label: str, parts: Sequence[Part]) -> Row:
    volumes = np.array([part.unit_inertia.mass for part in parts])
    centroid = volumes @ np.array([part.unit_inertia.com for part in parts]) / volumes.sum()
    return label, str(len(parts)), f"{volumes.sum() * 1e9:.3f}", *_millimetres(centroid)


def _bore_row(indent: str, bore: Bore) -> Row:
    axis = ", ".join(f"{round(value, 4) + 0.0:g}" for value in bore.axis.tolist())
    label = f"{indent}  bore Ø{bore.diameter * 1e3:.6g} × {bore.length * 1e3:.4g} mm along ({axis})"
    return label, "", "", *_millimetres(bore.centre)


def _millimetres(point: Array) -> list[str]:
    return [f"{value * 1e3:z.3f}" for value in point.tolist()]


def _width(text: str) -> int:
    """Columns on a terminal, where most East Asian characters take two."""
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)
