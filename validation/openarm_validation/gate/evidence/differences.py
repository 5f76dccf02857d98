"""A compiled model against the expected one. Each message gives the model's figure, and then the evidence's."""

from collections.abc import Iterator, Mapping

import numpy as np

from openarm_validation.gate.evidence.expected import Expected
from openarm_validation.gate.gaps import Gap, gap
from openarm_validation.model.drives import efforts
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.robot import UNLIMITED, Inertial, Link, Model, Shape

_SIX = np.triu_indices(3)


def _missing(model: Model, kind: str, name: str) -> Gap:
    return Gap(np.inf, f"{name}: the {model.format} has no such {kind}")


def _in_both(model: Model, expected: Expected) -> Iterator[tuple[str, Link, Link]]:
    """Links that the model lacks are reported once, with the frames."""
    return (
        (f"{n}: in the {model.format},", model.links[n], link) for n, link in expected.links.items() if n in model.links
    )


def inertial_gaps(where: str, found: Inertial, expected: Inertial) -> Iterator[Gap]:
    yield gap(f"{where} the mass (kg)", found.mass, expected.mass)
    if expected.mass:
        yield gap(f"{where} the COM (m)", found.com, expected.com, 1.0)
    yield gap(f"{where} the tensor (kg·m²)", found.tensor[_SIX], expected.tensor[_SIX])


def body_gaps(model: Model, expected: Expected) -> Iterator[Gap]:
    for where, found, link in _in_both(model, expected):
        yield from inertial_gaps(where, found.inertial, link.inertial)


def _frame_gaps(model: Model, kind: str, found: Mapping[str, Link], expected: Mapping[str, Link]) -> Iterator[Gap]:
    for name, link in expected.items():
        if name not in found:
            yield _missing(model, kind, name)
            continue
        where, X_WL = f"{name}: in the {model.format},", found[name].X_WL
        yield gap(f"{where} the position at zero (m)", X_WL[:3, 3], link.X_WL[:3, 3], 1.0)
        yield gap(f"{where} the rotation at zero", X_WL[:3, :3], link.X_WL[:3, :3])
        if link.parent in model.links and model.heads[found[name].parent or name] != model.heads[link.parent or name]:
            yield Gap(np.inf, f"{where} it hangs from {found[name].parent}, not {link.parent}")


def _camera_gaps(model: Model, expected: Expected) -> Iterator[Gap]:
    for b in expected.cameras:
        if (a := model.cameras.get(b.name)) is None or a.link != b.link:
            yield _missing(model, f"camera on {b.link}", b.name)
            continue
        where = f"{b.name}: in the {model.format},"
        yield gap(f"{where} the pose", a.X_LC[:3], b.X_LC[:3], 1.0)
        yield gap(f"{where} the field of view (rad)", a.fovy, b.fovy)
        yield gap(f"{where} the resolution", a.resolution or (), b.resolution or ())


def joint_gaps(model: Model, expected: Expected) -> Iterator[Gap]:
    """All but the motors' figures: frames, cameras, axes, limits, mimics and `home`."""
    yield from _frame_gaps(model, "link", model.links, expected.links)
    yield from _camera_gaps(model, expected)
    for where, found, link in _in_both(model, expected):
        a, b = found.joint, link.joint
        kinds = [f"the {joint.kind} joint {joint.name}" if joint else "no joint" for joint in (a, b)]
        if kinds[0] != kinds[1]:
            yield Gap(np.inf, f"{where} it has {kinds[0]}, not {kinds[1]}")
        elif a and b and b.scalar:
            where = f"{b.name}: in the {model.format},"
            yield gap(f"{where} the axis", a.axis, b.axis)
            yield gap(f"{where} the anchor", a.anchor, b.anchor, 1.0)
            yield gap(f"{where} the range", a.limits, b.limits)
    found_lines = {(c.follower, c.leader): (*c.polynomial, 0.0)[: max(len(c.polynomial), 2)] for c in model.couplings}
    lines = {(c.follower, c.leader): c.polynomial for c in expected.couplings}
    for pair in (*lines, *(pair for pair in found_lines if pair[0] in expected.home)):
        what = f"{pair[0]}: in the {model.format}, the coupling to {pair[1]}"
        yield gap(what, found_lines.get(pair, ()), lines.get(pair, ()), 1.0)
    if isinstance(model.engine, MujocoEngine):
        yield from _frame_gaps(model, "site", model.sites, expected.sites)
        yield from _home_gaps(model, model.engine, expected)


def _home_gaps(model: Model, engine: MujocoEngine, expected: Expected) -> Iterator[Gap]:
    if "home" not in model.keys:
        return
    for name, position in expected.home.items():
        yield gap(f"{name}: in the key home, the position", model.keys["home"].get(name, np.nan), position, 1.0)
    controls = engine.model.key("home").ctrl[engine.model.actuator_ctrladr]
    found = {actuator.name: control for actuator, control in zip(model.actuators, controls, strict=True)}
    for actuator in expected.actuators:
        held = expected.home[next(iter(actuator.gears))] if actuator.kind == "position servo" else 0.0
        yield gap(f"{actuator.name}: in the key home, the control", found.get(actuator.name, np.nan), held, 1.0)


def motor_gaps(model: Model, expected: Expected) -> Iterator[Gap]:
    """Each figure that the format can hold."""
    limits = efforts(model)
    driven = {name for actuator in expected.actuators for name in actuator.gears}
    driven |= {coupling.follower for coupling in expected.couplings}
    for _, found, link in _in_both(model, expected):
        if not ((a := found.joint) and (b := link.joint)):
            continue
        where = f"{b.name}: in the {model.format},"
        yield gap(f"{where} the damping", a.damping, b.damping)
        yield gap(f"{where} the friction", a.friction, b.friction)
        if a.armature is not None:
            yield gap(f"{where} the armature", a.armature, b.armature or 0.0)
        if b.velocity is not None and model.format != "MJCF":
            yield gap(f"{where} the speed limit", np.inf if a.velocity is None else a.velocity, b.velocity)
        # In MJCF, the actuators hold the limits of the joints that they drive, and an effort of 0 is no actuator.
        if b.effort and (a.effort or model.format != "MJCF" or (b.name not in driven and any(b.effort))):
            yield gap(f"{where} the effort limit", a.effort or limits.get(b.name) or UNLIMITED, b.effort)


def actuator_gaps(mjcf: Model, expected: Expected) -> Iterator[Gap]:
    found = {actuator.name: actuator for actuator in mjcf.actuators}
    for b in expected.actuators:
        if (a := found.get(b.name)) is None:
            yield _missing(mjcf, "actuator", b.name)
            continue
        if a.gears.keys() != b.gears.keys():
            yield Gap(np.inf, f"{b.name}: acts on {', '.join(a.gears)}, not {', '.join(b.gears)}")
            continue
        yield gap(f"{b.name}: the gear on each joint", [a.gears[name] for name in b.gears], list(b.gears.values()))
        for what, key in (("gain", "gain"), ("kp", "kp"), ("kv", "kv"), ("force limit", "force"), ("range", "control")):
            yield gap(f"{b.name}: the {what}", getattr(a, key), getattr(b, key))


def friction_gaps(engine: MujocoEngine, expected: Expected) -> Iterator[Gap]:
    model, ids = engine.model, {name: index for index, name in enumerate(engine.bodies)}
    for link, index, value in expected.frictions:
        found = model.geom_friction[
            (model.geom_bodyid == ids.get(link, -1)) & (model.geom_contype | model.geom_conaffinity != 0), index
        ]
        nearest = min(found, key=lambda each: abs(each - value), default=np.nan)
        yield gap(f"{link}: the {('sliding', 'torsional')[index]} friction", nearest, value)


def shape_gaps(mjcf: Model, expected: Expected) -> Iterator[Gap]:
    """Stated shapes and excludes. The other formats are held to the MJCF's."""
    found: dict[tuple[str, str], list[Shape]] = {}
    for shape in mjcf.shapes:
        if shape.collides:
            found.setdefault((shape.link, shape.kind), []).append(shape)
    for b in expected.shapes:
        if not (candidates := found.get((b.link, b.kind))):
            yield Gap(np.inf, f"{b.link}: lacks a {b.kind} to collide with")
            continue
        a = candidates.pop(0)
        yield gap(f"{a.name}: half the size (m)", a.size, b.size)
        yield gap(f"{a.name}: the pose", a.X_LS[:3], b.X_LS[:3])
    for first, second in sorted(expected.excludes - (mjcf.excludes or frozenset())):
        yield Gap(np.inf, f"{first} and {second} are not excluded from colliding")
