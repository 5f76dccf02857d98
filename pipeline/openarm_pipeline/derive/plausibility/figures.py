"""Bounds on lengths, angles, times, masses and inertias."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.derive.assets import all_shapes
from openarm_pipeline.derive.cad_frames import OpenCad
from openarm_pipeline.derive.mass.priors import PLAUSIBLE_DENSITY
from openarm_pipeline.derive.plausibility.bounds import Bound
from openarm_pipeline.derive.plausibility.size import RobotSize, body_length, mesh_corners
from openarm_pipeline.description import Description
from openarm_pipeline.description.fields import leaves
from openarm_pipeline.description.parts import Inertial
from openarm_pipeline.description.units import Figure

_Key = tuple[str, ...]
_T = TypeVar("_T")

# In robot sizes. Millimetres read as metres are a thousand times too long, so these can be wide.
_FAR = 10
_FAR_AMONG_MILLIMETRES = 1.5
_FINE = 0.1  # for a tolerance
_ROOM = 10.0  # m; where a robot stands does not depend on its size
_FINE_KEYS = {"deflection", "tolerance", "overlap_tolerance", "pad_torsion", "torsion", "rolling", "lead", "wall"}
_SIZE_KEYS = {"box", "sphere", "radius", "length", "stroke", "crank", "rod"}
_TURN = 2 * math.pi * 1.001  # 6.29 is a rounded turn
_STEEL = 8000.0  # kg/m³


def _name(key: _Key) -> str:
    return next(name for name in reversed(key) if not name.isdecimal())


def _about(size: RobotSize) -> str:
    return f"the robot is about {float(f'{size.length:.1g}'):g} m in size"


def _is_whole(figure: Figure) -> bool:
    """Degrees are mostly typed as whole or half numbers, and radians never are."""
    return (2 * figure).is_integer()


def _length_bounds(key: _Key, figure: Figure, size: RobotSize, among_millimetres: bool, far: float) -> Iterator[Bound]:
    """`far` is what may be added to any bound, since the figure is measured from somewhere outside the robot."""
    bound, name = Bound(key, figure, "length", _about(size)), _name(key)
    if name in _FINE_KEYS:
        allowed = 0.001 if "tolerance" in name or name == "deflection" else 0.05
        yield replace(bound, high=max(_FINE * size.length, allowed))
    if among_millimetres and not figure.kind:
        yield replace(bound, high=_FAR_AMONG_MILLIMETRES * size.length + far)
    if not (figure.kind and {"between", "within"} & set(key)):  # "10 m" there stands for an open end
        yield replace(bound, high=_FAR * size.length + far)
    if name in _SIZE_KEYS and figure.factor < 1:
        yield replace(bound, low=min(size.length / 2000, 2e-4), high=_FAR * size.length)


def _angle_bounds(key: _Key, figure: Figure, among_degrees: bool, limit: bool) -> Iterator[Bound]:
    """A `limit` of a joint may be many turns, or a huge number that stands for none."""
    bound = Bound(key, figure, "angle", f"that is {math.degrees(figure):.0f}°")
    eighths = abs(bound.number) / (math.pi / 4)
    if figure.factor == math.pi / 180:
        if round(eighths) in (1, 2, 3, 4, 8) and abs(eighths / round(eighths) - 1) < 1e-3:
            yield replace(bound, reason="that number is a right angle's multiple in radians", low=2 * abs(figure))
    elif not figure.kind and among_degrees and _is_whole(figure):
        yield replace(bound, high=abs(figure) / 2)
    elif not figure.kind and not limit:
        yield replace(bound, high=math.pi if _is_whole(figure) else _TURN * max(1, abs(figure) / 360))
    elif not figure.kind and abs(figure) <= 720 and (_is_whole(figure) or abs(figure) > 8 * _TURN):
        yield replace(bound, high=2 * _TURN)


def _travel_kinds(d: Description) -> dict[_Key, str]:
    """For the start of each key that holds a joint's position, whether that is a length or an angle."""
    kinds = {name: "length" if joint.type == "prismatic" else "angle" for name, joint in d.joints.items()}
    found: dict[_Key, str] = {("links", link, "joint"): kinds[joint] for joint, link in d.joint_links.items()}
    found |= {("cad", name, "saved_at", joint): kinds[joint] for name, cad in d.cad.items() for joint in cad.saved_at}
    if d.gripper:
        found["gripper",] = kinds[d.gripper.joints[0]]
    return found | {
        (*key, "joints", joint): kinds[joint] for key, mount in d.mounts().items() for joint in mount.joints
    }


def _far_origins(
    d: Description, cads: Mapping[str, OpenCad], figures: Mapping[_Key, Figure], meshes: Mapping[Path, Mesh]
) -> dict[_Key, float]:
    """For the start of each key whose lengths are measured from outside the robot, how far away that may be."""
    in_files = max((abs(part.unit_inertia.com).max() for cad in cads.values() for part in cad.table.parts), default=0.0)
    found: dict[_Key, float] = {("cad", name, "frames"): 2 * in_files for name in cads}
    found |= {key[:-1]: 2 * in_files for key in figures if _name(key) == "near" or "within" in key}
    found |= {key[:5]: _ROOM for key in figures if key[0] == "variants" and key[4:5] == ("xyz",)}
    for name, link in d.links.items():
        if link.joint and (parent := d.links[link.joint.parent]).frame_only and not parent.joint:
            found["links", name, "joint", "xyz"] = _ROOM
        if link.joint and link.joint.type == "prismatic" and link.frame_only:
            found["links", name, "joint", "range"] = math.inf  # one axis of a base that moves freely
    for key, shape in all_shapes(d):
        if (corners := mesh_corners(shape, meshes)) is not None:
            found[(*map(str, key), "xyz")] = 2 * float(np.abs(corners).max())
    return found


def _by_start(values: Mapping[_Key, _T], key: _Key, default: _T) -> _T:
    return next((values[key[:end]] for end in range(len(key), 0, -1) if key[:end] in values), default)


def figure_bounds(
    d: Description, cads: Mapping[str, OpenCad], size: RobotSize, meshes: Mapping[Path, Mesh]
) -> Iterator[Bound]:
    """Goes by each key's kind of unit, so that a key that is added to the description is checked too."""
    figures = {key: value for key, value in leaves(d) if isinstance(value, Figure) and value and key[-1] != "unit"}
    travel, origins = _travel_kinds(d), _far_origins(d, cads, figures, meshes)
    # The lists, and the blocks, in which some figure has a unit that is not the SI one.
    with_units = {(key[:-1], figure.kind) for key, figure in figures.items() if figure.factor != 1}
    lengths = [figure.factor < 1 for figure in figures.values() if figure.kinds == ("length",)]
    for key, figure in figures.items():
        kind = _by_start(travel, key, figure.kind) if figure.kinds == ("angle", "length") else None
        kind = kind or (figure.kinds[0] if len(figure.kinds) == 1 else None)
        beside = key[-1].isdecimal() and (key[:-1], kind) in with_units
        if kind == "length":
            far = _by_start(origins, key, 0.0)
            usual = abs(figure) >= 1 and 3 * sum(lengths) > len(lengths) and not far and "within" not in key
            yield from _length_bounds(key, figure, size, beside or usual, 0.0 if beside and far == _ROOM else far)
        elif kind == "angle":
            yield from _angle_bounds(key, figure, beside, _name(key) == "range")
        elif kind == "density":
            low, high = PLAUSIBLE_DENSITY
            yield Bound(key, figure, kind, f"materials lie from {low:g} to {high:g} kg/m³", low, high)
        elif key[-1] == "timestep":
            yield Bound(key, figure, "time", "usual steps lie from 0.01 to 20 ms", 1e-5, 0.02)
        elif key[-1] == "time_constant":
            yield Bound(key, figure, "time", "a contact that slow holds nothing up", high=0.5)
        elif kind == "number" and key[-1].endswith("friction"):
            yield Bound(key, figure, kind, "rubber's coefficient of friction is at most about 2", high=10)
        if (figure.uncertainty or 0) > abs(figure) and kind in ("mass", "density"):
            reason = f"its uncertainty is {(figure.uncertainty or 0) / figure:.3g} times that; check the unit of both"
            yield Bound(key, figure, kind, reason, high=0)


def mesh_bounds(d: Description, size: RobotSize, meshes: Mapping[Path, Mesh]) -> Iterator[Bound]:
    for key, shape in all_shapes(d):
        if (corners := mesh_corners(shape, meshes)) is not None and shape.unit:
            length = float(np.ptp(corners, axis=0).max())
            written = Figure(length)
            written.kinds, written.factor = shape.unit.kinds, shape.unit.factor
            reason = f"that is the mesh's size in this unit and scale, and {_about(size)}"
            low = min(size.length / 200, 1e-3) if max(map(abs, shape.factors)) < 0.01 else 0
            yield Bound((*map(str, key), "unit"), written, "length", reason, low, _FAR * size.length)


def _inertial_bounds(key: _Key, inertial: Inertial, size: RobotSize) -> Iterator[Bound]:
    length, mass = body_length(inertial.inertia), inertial.mass
    name = max(("xx", "yy", "zz"), key=lambda name: getattr(inertial.tensor, name))
    moment: Figure = getattr(inertial.tensor, name)
    if moment < 1e-5 * size.mass * size.length**2 and moment.factor == 1:
        return  # it cannot matter, and URDFs give such placeholders to frames
    reason = f"with this mass and tensor the body is {length:.3g} m long, and {_about(size)}"
    if length > _FAR * size.length and mass.factor < 1 and mass < 1e-3 * size.mass and not moment.kind:
        yield Bound((*key, "mass"), mass, "mass", reason, low=mass * (length / _FAR / size.length) ** 2)
    elif length > _FAR * size.length:
        scale = moment * (size.length / length) ** 2  # what a body as long as the robot's size would have
        yield Bound((*key, "tensor", name), moment, "inertia", reason, high=scale * _FAR**2, usual=scale / 2)
    elif moment.factor < 1:
        # The most compact body is a ball: I = 2/5 m r².
        least = 0.4 * mass * np.cbrt(3 * mass / (4 * math.pi * PLAUSIBLE_DENSITY[1])) ** 2
        yield Bound((*key, "tensor", name), moment, "inertia", "no body of this mass is that compact", low=least / 3)


def _heaviest(inertial: Inertial, size: RobotSize, others: float) -> float:
    """Tensors in URDFs are often placeholders, so one counts only for a link that outweighs all others by far."""
    length = body_length(inertial.inertia)
    by_robot = _STEEL * max(4 * size.measured, length) ** 3 if size.measured else math.inf
    return min(by_robot, max(10 * others, 30 * _STEEL * length**3) if others > 0 else math.inf)


def mass_bounds(d: Description, size: RobotSize) -> Iterator[Bound]:
    """A part with a volume has its density checked instead."""
    stated: dict[_Key, Inertial] = {}
    for block, entries in (("links", d.links), ("parts", d.parts)):
        stated |= {(block, name, "inertial"): each.inertial for name, each in entries.items() if each.inertial}
    for key, mount in d.mounts().items():
        stated |= {(*key, "inertials", link): inertial for link, inertial in mount.inertials.items()}
    for key, inertial in stated.items():
        if inertial.mass.factor >= 1:
            others = size.mass - (0 if key[0] == "variants" else inertial.mass)  # the size holds no mount's own mass
            reason = "a body of its size, even of solid steel, weighs less"
            yield Bound((*key, "mass"), inertial.mass, "mass", reason, high=_heaviest(inertial, size, others))
        yield from _inertial_bounds(key, inertial, size)
    for name, part in d.parts.items():
        if part.points and part.mass and not part.mass.kind and size.mass > part.mass:
            reason = f"all the rest of the robot weighs {size.mass - part.mass:.3g} kg"
            yield Bound(("parts", name, "mass"), part.mass, "mass", reason, high=size.mass - part.mass)
    for name in ("rated", "peak") if d.payload and size.mass else ():
        reason = f"the robot itself weighs {size.mass:.3g} kg"
        yield Bound(("payload", name), getattr(d.payload, name), "mass", reason, size.mass / 1000, 20 * size.mass)
