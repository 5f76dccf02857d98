"""What a STEP file says about its shapes: their volumes and centroids, and which of them are hidden.

The figures are the CAx-IF's geometric validation properties, which the exporter computed from its own model.
"""

from __future__ import annotations

import math
from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.geometry.step import placement
from openarm_pipeline.geometry.step.exchange import Exchange

# Of the volume, and of twice the radius of gyration. As much as the second method may differ before it is refused.
_TOLERANCE = 5e-3


@dataclass(frozen=True, eq=False)
class Stated:
    """In SI. Either may be missing."""

    volume: float | None
    centroid: Array | None

    def moved(self, matrix: Array) -> Stated:
        volume = None if self.volume is None else self.volume * abs(float(np.linalg.det(matrix[:3, :3])))
        return Stated(volume, None if self.centroid is None else matrix[:3, :3] @ self.centroid + matrix[:3, 3])

    def difference(self, measured: SpatialInertia) -> str:
        """In words; empty if they agree."""
        if self.volume is not None and abs(self.volume - measured.mass) > _TOLERANCE * measured.mass:
            return f"{measured.mass * 1e9:.6g} mm³, stated as {self.volume * 1e9:.6g}"
        distance = 0.0 if self.centroid is None else float(np.linalg.norm(self.centroid - measured.com))
        if distance > _TOLERANCE * math.sqrt(2 * np.trace(measured.tensor) / measured.mass):
            return f"{distance * 1e3:.3g} mm from the stated centroid"
        return ""


def read_stated(step: Exchange) -> tuple[dict[int, list[Stated]], list[int]]:
    """The figures by the record of their product, instance or solid; and the records that cannot be read."""
    stated, unreadable = defaultdict(list), []
    for number in step.all("PROPERTY_DEFINITION_REPRESENTATION"):
        try:
            with step.reading(number):
                definition, rep = step.values(number)
                if step.kinds(definition) != {"PROPERTY_DEFINITION"}:
                    continue
                name, _, subject = step.values(definition)
                if step.text(name).lower().replace("_", " ") == "geometric validation property":
                    figures = _figures(step, rep)
                    is_whole = "PRODUCT_DEFINITION_SHAPE" in step.kinds(subject)
                    stated[step.values(subject)[2] if is_whole else subject].append(figures)
        except InputError:  # it cannot change a shape, so the file is still of use
            unreadable.append(number)
    for aspect, solids in _items_of_aspects(step, set(stated)).items():
        if len(solids) == 1:
            stated[solids.pop()] += stated[aspect]
    return dict(stated), unreadable


def _figures(step: Exchange, rep: int) -> Stated:
    volume = centroid = None
    for item in placement.representation(step, rep)[0]:
        values = step.values(
            item, "MEASURE_WITH_UNIT" if "MEASURE_WITH_UNIT" in step.kinds(item) else "REPRESENTATION_ITEM"
        )
        if "VOLUME_MEASURE" in values:
            *_, (value,), unit = values
            volume = value * _cubic_metres(step, unit)
        elif "CARTESIAN_POINT" in step.kinds(item) and step.text(values[0]).lower() in ("centre point", "center point"):
            centroid = placement.vector(step, item) * placement.length_unit(step, rep)
    return Stated(volume, centroid)


def _cubic_metres(step: Exchange, unit: int) -> float:
    if "LENGTH_UNIT" in step.kinds(unit):  # some exporters leave the cube to the reader
        return placement.in_si(step, unit) ** 3
    elements = map(step.values, step.values(unit, "DERIVED_UNIT")[0])
    return float(math.prod(placement.in_si(step, base) ** exponent for base, exponent in elements))


def _items_of_aspects(step: Exchange, aspects: set[int]) -> dict[int, set[int]]:
    """The geometry that each of these shape aspects stands for, in the older notation or in AP242's."""
    items: dict[int, set[int]] = defaultdict(set)
    for number in step.all("SHAPE_DEFINITION_REPRESENTATION") if aspects else ():
        with step.reading(number):
            definition, rep = step.values(number)
            if step.kinds(definition) == {"PROPERTY_DEFINITION"} and (aspect := step.values(definition)[2]) in aspects:
                shown = placement.representation(step, rep)[0]
                items[aspect] |= {item for item in shown if "AXIS2_PLACEMENT_3D" not in step.kinds(item)}
    for number in step.all("GEOMETRIC_ITEM_SPECIFIC_USAGE") if aspects else ():
        *_, aspect, _, item = [None, None, None, *step.values(number, "ITEM_IDENTIFIED_REPRESENTATION_USAGE")]
        if isinstance(aspect, int) and isinstance(item, int) and aspect in aspects:
            items[aspect].add(item)
    return items


def read_hidden(step: Exchange) -> set[int]:
    """The records that are marked invisible: items, representations, and the relationships that place instances."""
    hidden: set[int] = set()
    for number in step.all("INVISIBILITY"):
        with step.reading(number):
            queue = list(step.values(number, "INVISIBILITY")[0])
            for item in queue:
                if item not in hidden and item not in step.missing:
                    hidden.add(item)
                    queue += _styled(step, item)
    return hidden


def _styled(step: Exchange, number: int) -> list[int]:
    """What a layer or a style applies to. A style for one instance applies to that, and not to all of its product."""
    kinds = step.kinds(number)
    if "PRESENTATION_LAYER_ASSIGNMENT" in kinds:
        return list(step.values(number)[2])
    if "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM" in kinds:
        return list(step.values(number, "CONTEXT_DEPENDENT_OVER_RIDING_STYLED_ITEM")[-1][-1:])
    if not kinds & {"STYLED_ITEM", "OVER_RIDING_STYLED_ITEM"}:
        return []
    values = step.values(number, "STYLED_ITEM")
    styles, item = values[1:3] if len(kinds) == 1 else values
    in_context = [
        style for style in styles if style not in step.missing and "PRESENTATION_STYLE_BY_CONTEXT" in step.kinds(style)
    ]
    return [step.values(style)[-1] for style in in_context] or [item] * (item is not None)
