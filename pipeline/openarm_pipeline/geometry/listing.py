"""Parts as a table for a terminal."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.contact.rounds import Round, bolt_circles
from openarm_pipeline.geometry.table import Bore, Part
from openarm_validation.text.tables import columns

Row = tuple[str, ...]
Boxes = Mapping[Part, Array]  # the lowest and highest corner of every part, or of none

_HEADINGS = ("part", "count", "volume mm³", "x mm", "y mm", "z mm", "box x mm", "box y mm", "box z mm")


def render(
    parts: Sequence[Part], bores: Mapping[Part, Sequence[Bore]], boxes: Boxes, *, depth: int | None, flat: bool
) -> str:
    """A tree, or full paths if `flat`. An assembly's row has its parts' count, volume, centroid and box."""
    rows = list(_rows(parts, bores, boxes, 0, depth or math.inf, flat))
    if flat or len({part.path.partition("/")[0] for part in parts}) > 1:
        rows.append(_row("total", parts, boxes))
    return columns(_HEADINGS, rows, "<>>>>>>>>")


def _rows(
    parts: Sequence[Part], bores: Mapping[Part, Sequence[Bore]], boxes: Boxes, level: int, depth: float, flat: bool
) -> Iterator[Row]:
    groups: dict[str, list[Part]] = {}
    for part in parts:
        groups.setdefault(part.path.split("/")[level], []).append(part)
    indent = "" if flat else "  " * level
    for name, members in groups.items():
        segments = members[0].path.split("/")
        label = "/".join(segments[: level + 1]) if flat else indent + name
        if len(segments) == level + 1:
            yield _row(label, members, boxes)
            holes = list(map(Round.from_bore, bores.get(members[0], ())))
            yield from (_round_row(indent, found) for found in (*holes, *bolt_circles(holes)))
        elif level + 1 >= depth:
            yield _row(label + "/", members, boxes)
        else:
            if not flat:
                yield _row(label + "/", members, boxes)
            yield from _rows(members, bores, boxes, level + 1, depth, flat)


def _row(label: str, parts: Sequence[Part], boxes: Boxes) -> Row:
    volumes = np.array([part.unit_inertia.mass for part in parts])
    centroid = volumes @ np.array([part.unit_inertia.com for part in parts]) / volumes.sum()
    spans = ["", "", ""]
    if boxes:
        spans = [
            f"{min(axis) * 1e3:z.2f} to {max(axis) * 1e3:z.2f}" for axis in np.vstack([boxes[part] for part in parts]).T
        ]
    return label, str(len(parts)), f"{volumes.sum() * 1e9:.3f}", *_millimetres(centroid), *spans


def _round_row(indent: str, bore: Round) -> Row:
    axis = ", ".join(f"{round(value, 4) + 0.0:g}" for value in bore.axis.tolist())
    size = f"mm of {len(bore.holes)} holes" if bore.holes else f"× {bore.length * 1e3:.4g} mm"
    label = f"{indent}  {'circle' if bore.holes else 'bore'} Ø{bore.diameter * 1e3:.6g} {size} along ({axis})"
    return label, "", "", *_millimetres(bore.centre), "", "", ""


def _millimetres(point: Array) -> list[str]:
    return [f"{value * 1e3:z.3f}" for value in point.tolist()]
