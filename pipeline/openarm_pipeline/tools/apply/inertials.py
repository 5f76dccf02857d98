"""Write one inertial into a body or a link, in the form that the file already uses."""

from collections.abc import Iterable
from functools import partial
from itertools import permutations

import numpy as np

from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, Pose, SpatialInertia
from openarm_pipeline.emit.mjcf.inertials import inertial_attributes
from openarm_pipeline.tools.apply.result import Change, Plan
from openarm_pipeline.tools.apply.source import Source
from openarm_pipeline.tools.apply.text import Edit, Tag
from openarm_pipeline.tools.apply.values import READ_BACK, Figure, as_text, lengths, moments, plain, write
from openarm_validation.model.kinematics import norm, rotation_from_wxyz
from openarm_validation.model.robot import Model
from openarm_validation.readers.mesh_paths import MeshFinder
from openarm_validation.readers.urdf_elements import ElementReader
from openarm_validation.text.xmlfile import Element

_ORIENTATIONS = ("quat", "axisangle", "euler", "xyaxes", "zaxis")
# A tensor that is rebuilt from moments and axes of twelve digits each, relative to its largest entry.
_REBUILT = 2e-11
_DEPTH = "count(ancestor-or-self::body)"

Edits = dict[str, list[Edit]]
"""By what they change, in words."""


def _element(tag: str, attributes: Iterable[tuple[str, str]]) -> str:
    return f"<{tag} " + " ".join(f'{key}="{value}"' for key, value in attributes) + "/>"


def _entries(tensor: Array) -> list[Figure]:
    return moments(tensor[index] for index in TENSOR_KEYS.values())


def _alike(tensor: Array, wanted: Array) -> bool:
    return bool(np.abs(tensor - wanted).max() <= _REBUILT * np.abs(wanted).max())


def _principal_axes(tensor: Array, near: Array) -> Array:
    """Of all the ways to order and direct them, the rotation nearest to `near`, so that the numbers change little."""
    vectors = np.linalg.eigh(tensor)[1]
    ordered = (vectors[:, order] for order in permutations(range(3)))
    R: Array = max(ordered, key=lambda R: float(np.abs(np.diag(near.T @ R)).sum()))
    R = R * np.where(np.diag(near.T @ R) < 0, -1, 1)
    R[:, 2] = np.cross(R[:, 0], R[:, 1])
    return R


def _mjcf_tensor(tag: Tag, inertial: Element, tensor: Array, compiled: Array) -> list[Edit]:
    if "fullinertia" in inertial.attrib or "diaginertia" not in inertial.attrib:
        return write(tag, "fullinertia", _entries(tensor))
    orientation = next((key for key in _ORIENTATIONS if key in inertial.attrib), None)
    if orientation in (None, "quat"):
        quaternion = np.array(inertial.get("quat", "1 0 0 0").split(), dtype=float)
        R = rotation_from_wxyz(quaternion) if quaternion.any() else np.eye(3)
        diagonal = np.diag(R.T @ tensor @ R)
        if _alike(R @ np.diag(diagonal) @ R.T, tensor):
            return [] if orientation and _alike(compiled, tensor) else write(tag, "diaginertia", moments(diagonal))
        if orientation:
            R = _principal_axes(tensor, R)
            axes = write(tag, "quat", lengths(Pose(R).as_wxyz()))
            return axes + write(tag, "diaginertia", moments(np.diag(R.T @ tensor @ R)))
    elif _alike(compiled, tensor):
        return []
    return tag.rename("diaginertia", "fullinertia", as_text(_entries(tensor))) + tag.remove(orientation or "")


def _mjcf_edits(source: Source, body: Element, inertia: SpatialInertia) -> Edits:
    inertial = body.find("inertial")
    if inertial is None:
        line = _element("inertial", inertial_attributes(inertia).items())
        return {"a new inertial": source.tags[body].insert([(1, line)])}
    tag, compiled = source.tags[inertial], source.model.links[body.get("name")].inertial.tensor
    return {
        "mass": write(tag, "mass", plain(inertia.mass)),
        "COM": write(tag, "pos", lengths(inertia.com)),
        "tensor": _mjcf_tensor(tag, inertial, inertia.tensor, compiled),
    }


def _urdf_edits(source: Source, link: Element, inertia: SpatialInertia) -> Edits:
    """The inertial's `rpy` stays, and the tensor is written in its axes."""
    inertial, R = link.find("inertial"), np.eye(3)
    if inertial is not None:
        reader = ElementReader(MeshFinder(source.model.path, {}), source.root.get("version", "1.0"))
        R = reader.origin(inertial, link.get("name"))[:3, :3]
    tensor = sorted(zip(TENSOR_KEYS, _entries(R.T @ inertia.tensor @ R), strict=True))
    children = {
        ("COM", "origin"): {"xyz": lengths(inertia.com)},
        ("mass", "mass"): {"value": plain(inertia.mass)},
        ("tensor", "inertia"): {f"i{key}": [entry] for key, entry in tensor},
    }
    lines = {tag: _element(tag, ((k, as_text(f)) for k, f in values.items())) for (_, tag), values in children.items()}
    if inertial is None:
        block = [(1, "<inertial>"), *((2, line) for line in lines.values()), (1, "</inertial>")]
        return {"a new inertial": source.tags[link].insert(block)}
    edits: Edits = {"mass": [], "COM": [], "tensor": []}
    missing = []
    for (what, tag), values in children.items():
        if (child := inertial.find(tag)) is not None:
            edits[what] = [e for key, f in values.items() for e in write(source.tags[child], key, f, absent="0 0 0")]
        elif tag != "origin" or as_text(values["xyz"]) != "0 0 0":
            missing.append(tag)
    if missing:
        edits[f"a new {' and '.join(missing)}"] = source.tags[inertial].insert([(1, lines[tag]) for tag in missing])
    return edits


def _holds(name: str, wanted: SpatialInertia, model: Model) -> bool:
    read = model.links[name].inertial
    return (
        abs(read.mass - wanted.mass) <= READ_BACK * wanted.mass
        and norm(read.com - wanted.com) <= READ_BACK
        and norm(read.tensor - wanted.tensor) <= READ_BACK * norm(wanted.tensor)
    )


def plan_inertial(source: Source, name: str, inertia: SpatialInertia, plan: Plan) -> None:
    urdf = source.model.format == "URDF"
    element = source.named("link" if urdf else "body", name)
    if element is None:
        plan.refuse(name, "has no <body> of that name; if it is attached, apply to its own file, with --prefix")
    elif not urdf and element.xpath("frame//inertial[count(ancestor::body) = $n]", n=element.xpath(_DEPTH)):
        plan.refuse(name, "its <inertial> lies in a <frame>; put it directly in the body")
    else:
        edits = (_urdf_edits if urdf else _mjcf_edits)(source, element, inertia)
        what = ", ".join(key for key in edits if edits[key]) or "inertial"
        every = [edit for some in edits.values() for edit in some]
        plan.changes.append(Change(name, what, every, partial(_holds, name, inertia)))
