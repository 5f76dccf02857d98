"""The rules of `lint` that need no simulation."""

from collections.abc import Iterator
from pathlib import PurePosixPath

import numpy as np

from openarm_validation.model.drives import efforts, ties, unequal_sides
from openarm_validation.model.kinematics import (
    GRAVITY,
    inverse,
    link_poses,
    norm,
    own_weight,
    sample_states,
    static_torques,
)
from openarm_validation.model.robot import TOKEN_MASS, WORLD, Array, Inertial, Joint, Link, Model, Shape
from openarm_validation.model.shapes import reach, vertices
from openarm_validation.results.values import DEFAULT_TOLERANCE, Finding
from openarm_validation.text.errors import unknown
from openarm_validation.text.wording import figure, listed, millimetres

# Collision shapes often leave out a motor or a cable, so the geometry's box is grown by this share of its diagonal.
_MARGIN = 0.25
# A radius of gyration this many times above, or below, what the geometry allows is a mistake of units.
_TOO_LARGE, _TOO_SMALL = 2.0, 100.0
# Limits beyond two turns each way are more likely degrees; beyond this many metres, millimetres.
_LONGEST_TRAVEL = {"revolute": 4 * np.pi + 0.01, "prismatic": 10.0}
_BOX_DIRECTIONS = np.vstack([np.eye(3), -np.eye(3)])


def structural_findings(model: Model) -> list[Finding]:
    """What reading the file found, and the rules that look at no geometry."""
    joints = (finding for joint in model.joints.values() for finding in _joint_findings(joint))
    return [*model.findings, *_mass_findings(model), *joints, *_coupling_findings(model)]


def static_findings(model: Model) -> list[Finding]:
    findings = structural_findings(model)
    findings += _mesh_findings(model)
    findings += (
        Finding("warning", "sides", left, f"driven unlike {right}: {how}", model.joints[left].line)
        for left, right, how in unequal_sides(model, DEFAULT_TOLERANCE)
    )
    if all(link.mass_from != "unknown" for link in model.links.values()):
        findings += _fit_findings(model)
        findings += _strength_findings(model)
    return findings


def _mass_findings(model: Model) -> Iterator[Finding]:
    with_mass = {
        model.heads[name] for name, link in model.links.items() if link.inertial.mass or link.mass_from == "unknown"
    }
    carrying = set()  # links with some mass further out
    for link in reversed(list(model.links.values())):
        if link.parent and (link.inertial.mass or link.name in carrying):
            carrying.add(link.parent)
    solid = {shape.link for shape in model.shapes if shape.collides}
    for name, link in model.links.items():
        inertial = link.inertial
        if link.joint and link.role == "link" and name not in with_mass:
            if name in carrying:
                yield _warning("massless", link, f"moves with {link.joint.name} but has no mass, which MuJoCo refuses")
            else:
                message = f"moves with {link.joint.name} but has no mass, so the mass matrix is singular"
                yield Finding("error", "massless", name, message, link.line)
        elif model.format == "URDF" and link.mass_from == "nothing" and name != WORLD:
            yield _warning("phantom-mass", link, "has no <inertial>, so PyBullet gives it 1 kg; state a mass of 0")
        elif link.mass_from == "geometry" and name not in solid and not link.joint and inertial.mass > 0:
            message = f"has no <inertial>, so MuJoCo gives it {inertial.mass:.4g} kg from geoms that are only visual"
            yield _warning("phantom-mass", link, message)
        elif inertial.mass > TOKEN_MASS and not inertial.tensor.any():
            yield _warning("tensor", link, f"has {inertial.mass:g} kg but no inertia")
        elif inertial.mass == 0 and inertial.tensor.any():
            yield _warning("tensor", link, "has inertia but no mass")


def _warning(rule: str, part: Link | Joint, message: str) -> Finding:
    return Finding("warning", rule, part.name, message, part.line)


def _joint_findings(joint: Joint) -> Iterator[Finding]:
    low, high = joint.limits
    effort = None if joint.effort is None else joint.effort[1] - joint.effort[0]
    if low > high:
        yield Finding("error", "limits", joint.name, f"lower limit {low:g} is above upper limit {high:g}", joint.line)
    elif low == high:
        yield _warning("limits", joint, f"both limits are {low:g}, so it cannot move")
    elif joint.scalar and _LONGEST_TRAVEL[joint.kind] < max(-low, high) < np.inf:
        guess = "degrees" if joint.kind == "revolute" else "millimetres"
        yield _warning("limits", joint, f"limits of {figure(joint.limits)} {joint.unit} look like {guess}")
    for label, value in (("effort limit", effort), ("velocity limit", joint.velocity)):
        if value == 0:
            yield _warning("limits", joint, f"its {label} is 0, which some engines read as none and others as locked")
        elif value is not None and value < 0:
            yield Finding("error", "limits", joint.name, f"negative {label}", joint.line)
    for label, value in (("damping", joint.damping), ("friction", joint.friction), ("armature", joint.armature)):
        if value is not None and value < 0:
            yield Finding("error", "dynamics", joint.name, f"negative {label}, {value:g}", joint.line)


def _coupling_findings(model: Model) -> Iterator[Finding]:
    movable = [name for name, joint in model.joints.items() if joint.scalar]
    leaders = {coupling.follower: coupling.leader for coupling in model.couplings}
    for coupling in model.couplings:
        name, leader = coupling.follower, coupling.leader
        if leader is None or name not in model.joints:
            continue
        if leader not in movable:
            message = f"mimics an {unknown('moving joint', leader, movable)}"
            yield Finding("error", "mimic", name, message, coupling.line)
            continue
        seen, step = {name}, leaders.get(name)
        while step is not None and step not in seen:
            seen.add(step)
            step = leaders.get(step)
        limits = np.array(model.joints[name].limits)
        if step == name and model.format == "URDF":
            yield Finding("error", "mimic", name, "mimics itself, directly or through other joints", coupling.line)
        elif np.isfinite([*limits, *model.joints[leader].limits]).all():
            asked = np.polyval(coupling.polynomial[::-1], np.linspace(*model.joints[leader].limits, 33))
            slack = 0.01 * np.ptp(limits)
            if asked.min() < limits[0] - slack or asked.max() > limits[1] + slack:
                span = figure((asked.min(), asked.max()))
                message = f"following {leader} takes it over {span}, beyond its limits {figure(limits)}"
                yield Finding("warning", "mimic", name, message, coupling.line)


def _mesh_findings(model: Model) -> Iterator[Finding]:
    meshes = {(shape.mesh, shape.collides, *shape.size): shape for shape in model.shapes if shape.mesh}.values()
    for shape in meshes:
        if not shape.size.all():
            yield Finding("error", "scale", shape.link, f"scale {figure(shape.size)} flattens {shape.mesh}", shape.line)
        if shape.collides and shape.file and vertices(shape) is None:
            yield Finding("error", "mesh", str(shape.mesh), "holds no mesh that can be read", shape.line)
    # A mirrored arm has dozens of these, and they have one remedy.
    if mirrored := [shape for shape in meshes if (shape.size < 0).any()]:
        files = listed(dict.fromkeys(PurePosixPath(str(shape.mesh)).name for shape in mirrored), 4)
        message = f"a negative scale, which not every engine applies, on {files}; mirror the files instead"
        yield Finding("warning", "scale", "", message, mirrored[0].line)


def _fit_findings(model: Model) -> Iterator[Finding]:
    """Each inertial against the geometry of its rigid body; welded links often share out mass and shapes freely."""
    shapes: dict[str, list[Shape]] = {}
    for shape in model.shapes:
        shapes.setdefault(model.heads[shape.link], []).append(shape)
    for name, link in model.links.items():
        if link.mass_from != "inertial" or link.inertial.mass <= TOKEN_MASS:
            continue
        welded = shapes.get(model.heads[name], [])
        own = [shape for shape in welded if shape.link == name]
        # Visual meshes are large, so they are read only when the collision shapes leave a doubt.
        for candidates in ([shape for shape in own if shape.collides], own, welded):
            box = _bounds(model, link, candidates)
            if box is not None and not _misfit(link.inertial, box):
                break
        else:
            if box is not None and (misfit := _misfit(link.inertial, box)):
                yield _warning(misfit[0], link, misfit[1])


def _bounds(model: Model, link: Link, shapes: list[Shape]) -> Array | None:
    """The least and greatest corner of a box around the shapes, in the link's frame; None unless all are known."""
    X_LW = inverse(link.X_WL)
    bounded = (shape for shape in shapes if shape.kind not in ("plane", "hfield"))
    reaches = [reach(shape, X_LW @ model.links[shape.link].X_WL, _BOX_DIRECTIONS) for shape in bounded]
    known = [each for each in reaches if each is not None]
    if not known or len(known) < len(reaches):
        return None
    furthest = np.max(known, axis=0)
    return np.array([-furthest[3:], furthest[:3]])


def _misfit(inertial: Inertial, box: Array) -> tuple[str, str] | None:
    diagonal = norm(box[1] - box[0])
    outside = norm(inertial.com - np.clip(inertial.com, *box))
    if outside > _MARGIN * diagonal:
        return "com", f"its COM lies {millimetres(outside)} outside its geometry, {millimetres(diagonal)} across"
    # trace(I) = 2 Σ m r², and the mean of r² about the COM cannot exceed that of the box's corners about its centre.
    gyration = float(np.sqrt(max(np.trace(inertial.tensor), 0.0) / (2 * inertial.mass)))
    if gyration > _TOO_LARGE * diagonal / 2 or 0 < gyration < diagonal / 2 / _TOO_SMALL:
        verdict = "large" if gyration > diagonal / 2 else "small"
        return "inertia-size", (
            f"its inertia is far too {verdict} for its geometry: a radius of gyration of {millimetres(gyration)} "
            f"in a body {millimetres(diagonal)} across; check the units of both"
        )
    return None


def _strength_findings(model: Model) -> Iterator[Finding]:
    """Joints too weak for the robot's own weight at most poses: a mass or a limit is off by a large factor."""
    joints = [joint for joint in model.joints.values() if joint.scalar]
    if len(joints) < len(model.joints) or not joints:
        return  # a floating robot does not hang from its base
    q, _ = sample_states(joints, 30, seed=0)
    torques = static_torques(model, link_poses(model, [joint.name for joint in joints], q), own_weight(model), GRAVITY)
    limits, tie = efforts(model), ties(model)
    coupled = {tie[name].root for name in tie if tie[name].root != name}
    for joint in joints:
        limit, needed = limits[joint.name], float(np.median(np.abs(torques[joint.name])))
        if limit and tie[joint.name].root not in coupled and 0 < (most := max(map(abs, limit))) < needed:
            message = (
                f"cannot hold the robot's own weight at most poses: the median load is {needed:.3g} "
                f"{joint.effort_unit} and its limit {most:g}"
            )
            yield _warning("strength", joint, message)
