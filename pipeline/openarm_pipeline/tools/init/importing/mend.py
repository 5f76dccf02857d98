"""Figures that no robot has: what is wrong with each, and the nearest figure that builds."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import TENSOR_KEYS, Array, SpatialInertia
from openarm_pipeline.derive.mass.solids import primitive_solid
from openarm_pipeline.description.links import ShapeSpec
from openarm_pipeline.geometry.filling import convex, filled
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, LinkDraft, coordinates, pose_of, tensor_entry
from openarm_pipeline.tools.init.importing.mend_joints import mend_joint
from openarm_pipeline.tools.pieces import tensor_from_six
from openarm_validation.model.robot import TOKEN_MASS, TRACE, Inertial
from openarm_validation.model.soundness import inertial_error
from openarm_validation.text.wording import figure

# Exporters give a frame a token mass, such as 1e-9 kg with a tensor of as much, to get it past an engine.
_TOKEN_INERTIA = 1e-9
_FAR = 0.25  # of a tensor's norm; one that is further from any real body's says nothing of the link
_THINNEST = 1e-6  # of its trace: the least second moment of a mended tensor, so that no engine rounds it to below zero
_DENSITY = 1000.0
_SMALL_BALL = SpatialInertia(1e-3, tensor=4e-8 * np.eye(3))  # of 1 g and 10 mm radius


@dataclass(frozen=True)
class Fault:
    link: str
    key: Literal["joint", "inertial"]
    subject: str
    reason: str
    mended: Entry
    remedy: str
    """What `mended` is."""


def _tensor(inertial: Entry) -> Array:
    """In the inertial's own axes."""
    return tensor_from_six(tuple(inertial["tensor"][key] for key in TENSOR_KEYS))


def nearest_tensor(tensor: Array, thinnest: float = 0.0) -> Array:
    """By the Frobenius norm. A real body has the moments y² + z², x² + z² and x² + y², with no square below zero."""
    from scipy.optimize import nnls

    moments, axes = np.linalg.eigh(tensor)
    scale, sums = np.abs(moments).max(), 1 - np.eye(3)
    squares = nnls(sums, moments / scale)[0] * scale
    nearest: Array = axes * (sums @ np.maximum(squares, thinnest * squares.sum())) @ axes.T
    return nearest


def _solid(draft: Draft, shape: Entry) -> SpatialInertia:
    if "mesh" not in shape:
        spec = ShapeSpec.model_validate({key: value for key, value in shape.items() if key in ShapeSpec.model_fields})
        return primitive_solid(spec).transformed(spec.pose)
    scale, file = np.multiply(shape.get("scale", [1, 1, 1]), {"m": 1, "mm": 1e-3}[shape["unit"]]), Path(shape["mesh"])
    try:
        solid = filled(convex(draft.meshes[shape["mesh"]].scaled(scale.tolist()), file), file)
    except InputError:  # a flat mesh has no volume
        return SpatialInertia()
    return solid.inertia.transformed(pose_of(shape))


def _geometry(draft: Draft, link: LinkDraft) -> tuple[SpatialInertia, str] | None:
    """At unit density, with each mesh as its convex hull; and the words for it."""
    for kind, shapes in (("visual", link.visuals), ("collision", link.collisions)):
        if (solid := SpatialInertia.from_sum(_solid(draft, shape) for shape in shapes)).mass > 0:
            return solid, f"its {kind} shapes" + (", meshes as their hulls" if any("mesh" in s for s in shapes) else "")
    return None


def _with_real_tensor(draft: Draft, link: LinkDraft, inertial: Entry) -> tuple[Entry, str]:
    tensor = _tensor(inertial)
    nearest = nearest_tensor(tensor, _THINNEST)
    nearest *= np.abs(nearest).max() >= TRACE  # less is noise, and stands for a point mass
    change = float(np.linalg.norm(nearest - tensor) / np.linalg.norm(tensor))
    if change > _FAR and inertial["mass"] and (found := _geometry(draft, link)):
        spread = tensor_entry(found[0].scaled(inertial["mass"] / found[0].mass).tensor, 9)
        remedy = f"the tensor of its mass spread over {found[1]}; the nearest real one was {change:.0%} away"
        return {"mass": inertial["mass"], "com": inertial["com"], "tensor": spread}, remedy
    mended = inertial | {"tensor": tensor_entry(nearest, 9)}
    limiting = {"idealized": True} if not (inertial["mass"] and nearest.any()) else {}
    return mended | limiting, f"the nearest real tensor, {change * 100:.2g} % away"


def _guessed_inertial(draft: Draft, link: LinkDraft) -> tuple[Entry, str]:
    found = _geometry(draft, link)
    body = found[0].scaled(_DENSITY) if found else _SMALL_BALL
    guess = {
        "mass": float(f"{body.mass:.6g}"),
        "com": coordinates(body.com.round(6)),
        "tensor": tensor_entry(body.tensor, 9),
    }
    basis = f"from {found[1]}, at {_DENSITY:g} kg/m³" if found else "as a ball of 10 mm radius, for it has no shapes"
    return guess, f"a guess of {figure(body.mass, 3)} kg, {basis}"


def _idealize(draft: Draft, name: str, inertial: Entry) -> None:
    """Says in the description that a limit of real bodies is meant, and takes out what rounding has added."""
    tensor = _tensor(inertial)
    if 0 < np.abs(tensor).max() < TRACE:
        inertial["tensor"] = tensor_entry(tensor := 0 * tensor)
        draft.notes.add(f"tensors below {TRACE:g} kg·m² are noise that MuJoCo refuses, and are zero now", name)
    if SpatialInertia(inertial["mass"], tensor=tensor).impossibility(idealized=True):
        inertial["tensor"] = tensor_entry(tensor := nearest_tensor(tensor))
        draft.notes.add("tensors that rounding made impossible are the nearest real ones, under 0.002 % away", name)
    least, _, most = np.linalg.eigvalsh(tensor)
    if not inertial["mass"] or least <= 1e-11 * most:
        inertial["idealized"] = True
        kind = "tensors without mass" if not inertial["mass"] else "thin rods" if most else "point masses"
        draft.notes.add(f"{kind} are kept, as `idealized`", f"{name} ({inertial['mass']:g} kg)" if not most else name)


def _inertial_fault(draft: Draft, name: str, link: LinkDraft) -> Fault | None:
    if (inertial := link.inertial) is None:
        return None
    mass, tensor = inertial["mass"], _tensor(inertial)
    impossible = inertial_error(name, Inertial(abs(mass), np.zeros(3), tensor))
    if not impossible and mass >= 0:
        _idealize(draft, name, inertial)
        return None
    if 0 <= mass <= TOKEN_MASS and np.abs(tensor).max() <= _TOKEN_INERTIA:
        draft.notes.leave_out("token masses that no real body has, from the frames", f"{name} ({mass:g} kg)")
        link.inertial = None
        return None
    mended, reasons, remedies = inertial | {"mass": abs(mass)}, [], []
    if mass < 0:
        reasons, remedies = ["its mass is below zero"], ["the mass without its sign"]
    if why := SpatialInertia(abs(mass) or 1, tensor=tensor).impossibility(idealized=True):
        mended, remedy = _with_real_tensor(draft, link, mended)
        reasons, remedies = [*reasons, f"no real body has this inertia: {why}"], [*remedies, remedy]
    elif np.linalg.eigvalsh(tensor)[0] <= 0:
        mended["idealized"] = True
    return Fault(name, "inertial", name, ", and ".join(reasons), mended, ", and ".join(remedies))


def _massless_faults(draft: Draft) -> Iterator[Fault]:
    """A link that moves needs mass, on itself or further out."""
    floating = {m["root"]: m.get("joint", "its floating base") for m in draft.mounts.values() if m.get("floating")}
    carrying, solid = set(), set()
    for name, link in reversed(draft.links.items()):
        welded = link.joint is not None and link.joint["type"] == "fixed"
        if link.inertial and link.inertial["mass"]:
            carrying.add(name)
            solid.add(name)
        if (mover := floating.get(name) or (link.joint and not welded and link.joint["name"])) and name not in solid:
            if name in carrying:
                draft.notes.add(
                    "links without mass between joints are kept; MuJoCo needs some, so there they have 1e-14", name
                )
            else:
                carrying.add(name)
                reason = f"it moves with {mover} but has no mass, and carries none"
                yield Fault(name, "inertial", name, reason, *_guessed_inertial(draft, link))
        if link.joint and name in carrying:
            carrying.add(link.joint["parent"])
        if link.joint and welded and name in solid:
            solid.add(link.joint["parent"])


def find_faults(draft: Draft) -> list[Fault]:
    """Also marks the inertials that are sound but only a limit of real ones."""
    faults = []
    moving = {name: joint for name, joint in draft.joints.items() if joint["type"] != "fixed"}
    for name, link in draft.links.items():
        if link.joint and link.joint["name"] in moving:
            mended = copy.deepcopy(link.joint)
            if found := list(mend_joint(mended, link.joint, moving)):
                reason, remedy = (", and ".join(words) for words in zip(*found, strict=True))
                faults.append(Fault(name, "joint", mended["name"], reason, mended, remedy))
        faults += filter(None, [_inertial_fault(draft, name, link)])
    # A guessed inertial replaces all of the old one, so its tensor needs no mending.
    massless = {(fault.link, fault.key): fault for fault in _massless_faults(draft)}
    return [*(fault for fault in faults if (fault.link, fault.key) not in massless), *reversed(massless.values())]
