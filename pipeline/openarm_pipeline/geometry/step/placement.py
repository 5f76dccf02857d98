"""STEP's units and placements, as 4×4 matrices in metres. A matrix may mirror or scale."""

from typing import Any, NamedTuple

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array, Pose, skew
from openarm_pipeline.geometry.step.exchange import Exchange, Ref

_PREFIXES = {None: 1.0, ".KILO.": 1e3, ".DECI.": 0.1, ".CENTI.": 0.01, ".MILLI.": 1e-3, ".MICRO.": 1e-6, ".NANO.": 1e-9}
_MOST_CONVERSIONS = 8
_PARALLEL = 1e-9


class Quantity(NamedTuple):
    name: str
    kind: str
    si_unit: str


LENGTH, ANGLE = Quantity("length", "LENGTH_UNIT", ".METRE."), Quantity("angle", "PLANE_ANGLE_UNIT", ".RADIAN.")


def scale_and_pose(matrix: Array) -> tuple[float, Pose]:
    """A scale, negative for a mirror image, and the rigid motion that follows it."""
    scale = float(np.cbrt(np.linalg.det(matrix[:3, :3])))
    return scale, Pose(matrix[:3, :3] / scale, matrix[:3, 3])


def representation(step: Exchange, number: int) -> tuple[list[int], int]:
    """A representation's items and its context."""
    with step.reading(number):
        _, items, context = step.values(number, "REPRESENTATION")[:3]
        if not isinstance(items, list) or not isinstance(context, Ref):
            raise TypeError(items)
        return items, context


def length_unit(step: Exchange, rep: int) -> float:
    """Metres for each unit of length of a representation. One file may mix units."""
    return assigned_unit(step, representation(step, rep)[1], LENGTH)


def assigned_unit(step: Exchange, context: int, quantity: Quantity) -> float:
    """A context's unit in SI. That of angle may be left out, and is then zero."""
    with step.reading(context):
        assigned = step.record(context).get("GLOBAL_UNIT_ASSIGNED_CONTEXT", [[]])[-1]
        found = {in_si(step, unit, quantity) for unit in assigned if quantity.kind in step.kinds(unit)}
    if len(found) > 1 or (not found and quantity is LENGTH):
        units = f"{'several units' if found else 'no unit'} of {quantity.name}"
        raise InputError(f"record #{context} states {units}; export the file again", file=step.file)
    return max(found, default=0.0)


def in_si(step: Exchange, unit: int, quantity: Quantity = LENGTH) -> float:
    factor = 1.0
    for _ in range(_MOST_CONVERSIONS):
        record = step.record(unit)
        if "SI_UNIT" in record and record["SI_UNIT"][-1] == quantity.si_unit and 0 < factor < np.inf:
            return factor * _PREFIXES[record["SI_UNIT"][-2]]
        *_, value, unit = step.values(record["CONVERSION_BASED_UNIT"][-1], "MEASURE_WITH_UNIT")
        factor *= value[0] if isinstance(value, list) else value
    raise ValueError(unit)


def frame(step: Exchange, number: int, unit: float) -> Array:
    """An `AXIS2_PLACEMENT_3D` or a `CARTESIAN_TRANSFORMATION_OPERATOR_3D`."""
    with step.reading(number):
        matrix = np.eye(4)
        if "AXIS2_PLACEMENT_3D" in step.kinds(number):
            _, origin, z, x = step.values(number)
            matrix[:3, :3] = _axes(step, z, x)
        else:
            x, y, origin, scale, z = step.record(number)["CARTESIAN_TRANSFORMATION_OPERATOR_3D"][-5:]
            axes = _axes(step, z, x)
            if y is not None and vector(step, y) @ axes[:, 1] < 0:
                axes[:, 1] *= -1
            if scale is not None and scale <= 0:
                raise ValueError(scale)
            matrix[:3, :3] = axes * (scale or 1.0)
        matrix[:3, 3] = vector(step, origin) * unit
        return matrix


def _axes(step: Exchange, axis: int | None, reference: int | None) -> Array:
    z = np.array([0.0, 0.0, 1.0]) if axis is None else _unit_vector(vector(step, axis))
    default = np.eye(3)[0 if abs(z[0]) < 1 - _PARALLEL else 1]
    x = default if reference is None else _unit_vector(vector(step, reference))
    x = _unit_vector(x - (x @ z) * z)
    return np.column_stack([x, skew(z) @ x, z])


def vector(step: Exchange, number: int) -> Array:
    coordinates: Any = step.values(number)[1]
    if [type(value) for value in coordinates] != [float] * 3 or not np.isfinite(coordinates).all():
        raise ValueError(coordinates)
    return np.array(coordinates)


def _unit_vector(direction: Array) -> Array:
    length = float(np.linalg.norm(direction))
    if length < _PARALLEL:
        raise ValueError(direction)
    return direction / length


def related(step: Exchange, relationship: int) -> tuple[int, int]:
    """The two representations of a relationship."""
    with step.reading(relationship):
        first, second = step.values(relationship, "REPRESENTATION_RELATIONSHIP")[2:4]
        return int(first), int(second)


def relationship_matrix(step: Exchange, relationship: int) -> Array:
    """From the first representation's coordinates to the second's."""
    first, second = related(step, relationship)
    with step.reading(relationship):
        values = step.record(relationship).get("REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION")
        if values is None:
            return np.eye(4)
        if "ITEM_DEFINED_TRANSFORMATION" not in step.kinds(values[-1]):
            return frame(step, values[-1], length_unit(step, second))
        origin, target = step.values(values[-1])[2:]
        if _are_swapped(step, origin, target, first, second):
            origin, target = target, origin
        X_1O, X_2O = frame(step, origin, length_unit(step, first)), frame(step, target, length_unit(step, second))
        return X_2O @ np.linalg.inv(X_1O)


def _are_swapped(step: Exchange, origin: int, target: int, first: int, second: int) -> bool:
    """Some exporters list the two frames in the wrong order; which representation holds each frame tells."""
    in_first = representation(step, first)[0]
    if origin in in_first or target not in in_first:
        return False
    in_second = representation(step, second)[0]
    return origin in in_second and target not in in_second


def mapped(step: Exchange, item: int, rep: int) -> tuple[int, Array]:
    """The representation that a `MAPPED_ITEM` of `rep` shows, and the matrix from its coordinates to `rep`'s."""
    with step.reading(item):
        source, target = step.values(item, "MAPPED_ITEM")[-2:]
        origin, shown = step.values(source)
        X_SO, X_RO = frame(step, origin, length_unit(step, shown)), frame(step, target, length_unit(step, rep))
        return shown, X_RO @ np.linalg.inv(X_SO)
