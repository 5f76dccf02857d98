"""The model that the evidence describes for one variant: mirrored, named and mounted."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pinocchio

from openarm_validation.gate.evidence import algebra
from openarm_validation.gate.evidence.algebra import SE3, Inertia
from openarm_validation.gate.evidence.servo import Servo
from openarm_validation.model.drives import reversed_range
from openarm_validation.model.robot import (
    UNLIMITED,
    WORLD,
    Actuator,
    Array,
    Camera,
    Coupling,
    Inertial,
    Joint,
    Link,
    LinkPair,
    Shape,
    link_pair,
)
from openarm_validation.readers import evidence as stated
from openarm_validation.readers.evidence import Evidence, Mount

GAINS = ("kp", "kv")

_IDLE = stated.Motor(rated_torque=0, peak_torque=0, speed=0)


@dataclass
class Expected:
    """Under the names that the models have. A joint's `effort` and `velocity` are None where nothing states them."""

    links: dict[str, Link] = field(default_factory=dict)
    sites: dict[str, Link] = field(default_factory=dict)
    cameras: list[Camera] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)
    """The shapes that collide, but for meshes."""
    frictions: list[tuple[str, int, float]] = field(default_factory=list)
    """A link, 0 for sliding or 1 for torsion, and the coefficient that one of its shapes has."""
    couplings: list[Coupling] = field(default_factory=list)
    actuators: list[Actuator] = field(default_factory=list)
    home: dict[str, float] = field(default_factory=dict)
    excludes: set[LinkPair] = field(default_factory=set)


@dataclass(frozen=True)
class Chain:
    """One mount's copy of a chain."""

    evidence: Evidence
    mount: Mount
    servo: Servo | None

    @cached_property
    def links(self) -> list[str]:
        return [name for name in self.evidence.depth_first(self.mount.root) if name not in self.mount.without]

    def flipped(self, link: str) -> str | None:
        """The coordinate that is mirrored in a link, and in the joints that it carries."""
        mirror = self.evidence.mirror
        return mirror.axis if mirror and self.mount.mirrored and link in mirror.links else None

    def seen(self, X_LF: SE3, link: str) -> SE3:
        axis = self.flipped(link)
        return algebra.mirrored_pose(X_LF, axis) if axis else X_LF

    def is_finger(self, joint: stated.Joint) -> bool:
        return self.evidence.gripper is not None and joint.name in self.evidence.gripper.joints

    def image_axis(self, joint: stated.Joint, axis: str) -> Array:
        """A turn is a pseudovector, which a mirror also reverses."""
        image: Array = algebra.flips(axis) * np.array(joint.axis)
        return image if joint.type == "prismatic" else -image

    def sign(self, joint: stated.Joint) -> int:
        """q here over q in the description, for the same pose or its mirror image."""
        mirror = self.evidence.mirror
        if not (mirror and self.mount.mirrored):
            return 1
        if self.flipped(joint.parent):
            return -1 if joint.name in mirror.reversed_joints else 1
        return -1 if not self.is_finger(joint) and self.image_axis(joint, mirror.axis) @ np.array(joint.axis) < 0 else 1

    def changed(self, joint: stated.Joint) -> stated.Joint:
        change = self.mount.joints.get(joint.name)
        return joint.model_copy(update={k: v for k, v in change or () if v is not None and k not in GAINS})

    def motor(self, joint: stated.Joint, name: str) -> stated.Motor:
        change = self.mount.joints.get(joint.name)
        return self.evidence.motors[name].model_copy(
            update={k: v for k, v in change or () if v is not None and k in GAINS}
        )

    def control_name(self, name: str) -> str:
        mount = self.mount
        if mount.side and "{side}" in name and name not in mount.rename:
            return name.replace("{side}", mount.side)
        return mount.rename.get(name, (mount.prefix if mount.control_prefix is None else mount.control_prefix) + name)


def _joint(chain: Chain, joint: stated.Joint, link: str) -> Joint:
    motor = chain.evidence.motors[joint.motor] if joint.motor else _IDLE
    figures = {"effort": motor.peak_torque, "speed": motor.speed} if joint.motor else {}
    figures |= {"armature": motor.armature, "damping": motor.damping, "friction": motor.friction}
    axis, limits = np.array(joint.axis), joint.range or UNLIMITED
    if (servo := chain.servo) and chain.is_finger(joint):
        figures |= {"effort": servo.force_limit, "speed": servo.speed_limit, "armature": servo.armature}
        limits = servo.limits
    figures |= {key: value for key, value in joint if key in (*figures, "effort", "speed") and value is not None}
    if mirrored := chain.flipped(joint.parent):
        axis = chain.sign(joint) * chain.image_axis(joint, mirrored)
        limits = limits if chain.sign(joint) > 0 else reversed_range(limits)
    return Joint(
        chain.mount.prefix + joint.name,
        "prismatic" if joint.type == "prismatic" else "revolute",
        chain.mount.prefix + link,
        axis,
        np.zeros(3),
        limits,
        (-figures["effort"], figures["effort"]) if "effort" in figures else None,
        figures.get("speed"),
        figures["damping"],
        figures["friction"],
        figures["armature"],
    )


def _actuator(
    name: str, gears: Mapping[str, float], limit: float, servo: tuple[float, float] | None, targets: tuple[float, float]
) -> Actuator:
    if servo is None:
        return Actuator(name, "motor", gears, 1.0, 0.0, 0.0, (-limit, limit), (-limit, limit))
    return Actuator(name, "position servo", gears, servo[0], *servo, targets, (-limit, limit))


def _actuators(chain: Chain, joint: stated.Joint, placed: Joint) -> Iterator[Actuator]:
    evidence, gripper, servo = chain.evidence, chain.evidence.gripper, chain.servo
    if joint.motor and placed.effort:
        motor, name = chain.motor(joint, joint.motor), chain.control_name(joint.actuator or f"{joint.name}_ctrl")
        gains = (motor.kp, motor.kv) if evidence.control == "position" and motor.kp is not None else None
        targets = joint.control_range or placed.limits
        if joint.control_range and chain.flipped(joint.parent) and chain.sign(joint) < 0:
            targets = reversed_range(targets)
        yield _actuator(name, {placed.name: 1.0}, placed.effort[1], gains, targets)
    if gripper and servo and joint.name == gripper.joints[0]:
        driven = gripper.joints if gripper.drive == "tendon" else gripper.joints[:1]
        gears = {chain.mount.prefix + each: 1 / len(driven) for each in driven}
        gains = (servo.kp, servo.kv) if gripper.control == "position" else None
        targets = gripper.control_range or servo.limits
        targets = targets if chain.sign(joint) > 0 else reversed_range(targets)
        yield _actuator(chain.control_name(gripper.actuator), gears, servo.force_limit, gains, targets)


def _primitives(chain: Chain, link: str) -> Iterator[Shape]:
    for shape in chain.evidence.links[link].collisions:
        name, X_LS = chain.mount.prefix + link, chain.seen(algebra.placement(shape), link).homogeneous
        if shape.box:
            yield Shape("", name, "box", np.array(shape.box) / 2, X_LS, True)
        elif rod := shape.cylinder or shape.capsule:
            kind = "cylinder" if shape.cylinder else "capsule"
            yield Shape("", name, kind, np.array([rod.radius, rod.length / 2]), X_LS, True)
        elif shape.sphere:
            yield Shape("", name, "sphere", np.array([shape.sphere]), X_LS, True)


def _cameras(chain: Chain, link: str) -> Iterator[Camera]:
    # A mirror takes the line of sight and the picture's up with it, so the camera's X is the axis to reverse.
    signs = algebra.flips(axis) * algebra.flips("x") if (axis := chain.flipped(link)) else np.ones(3)
    for label, camera in chain.evidence.links[link].cameras.items():
        X_LC = chain.seen(algebra.placement(camera), link).homogeneous * np.append(signs, 1.0)
        yield Camera(chain.control_name(label), chain.mount.prefix + link, X_LC, camera.fovy, camera.resolution)


def _frictions(chain: Chain, link: str) -> Iterator[tuple[str, int, float]]:
    pads = chain.evidence.simulation
    for shape in chain.evidence.links[link].collisions:
        own = chain.evidence.contacts[shape.contact] if shape.contact else stated.Contact()
        for index, (value, of_pads) in enumerate([(own.friction, pads.pad_friction), (own.torsion, pads.pad_torsion)]):
            if value or shape.pad:
                yield chain.mount.prefix + link, index, value or of_pads


def _add_motion(expected: Expected, chain: Chain, joints: Mapping[str, stated.Joint]) -> None:
    prefix, mimics = chain.mount.prefix, chain.evidence.mimics
    for name, joint in joints.items():
        sign, home = chain.sign(joint), joint.home or 0.0
        if mimic := mimics.get(name):
            leader = joints[mimic.joint]
            line = (sign * mimic.offset, sign * chain.sign(leader) * mimic.multiplier)
            expected.couplings.append(Coupling(prefix + name, prefix + mimic.joint, line))
            home = mimic.multiplier * (leader.home or 0.0) + mimic.offset
        expected.home[prefix + name] = sign * home


def mounted_bodies(mount: Mount, bodies: Mapping[str, Inertia]) -> dict[str, Inertia]:
    return {**bodies, **{name: algebra.stated(inertial) for name, inertial in mount.inertials.items()}}


def _add_chain(expected: Expected, chain: Chain, bodies: Mapping[str, Inertia]) -> None:
    evidence, mount, moving = chain.evidence, chain.mount, {}
    for name in chain.links:
        link, placed = evidence.links[name], None
        if link.joint is None:
            parent, X_PL = mount.parent or WORLD, algebra.placement(mount)
            if mount.floating:
                label, moved = mount.joint or f"{mount.prefix}{name}_mount", mount.prefix + name
                placed = Joint(label, "floating", moved, np.zeros(3), np.zeros(3))
        else:
            joint = chain.changed(link.joint)
            parent, X_PL = mount.prefix + joint.parent, chain.seen(algebra.placement(joint), joint.parent)
            if joint.type != "fixed":
                moving[joint.name], placed = joint, _joint(chain, joint, name)
                expected.actuators += _actuators(chain, joint, placed)
        X_WL = X_PL if parent == WORLD else pinocchio.SE3(expected.links[parent].X_WL) * X_PL
        body = algebra.mirrored_inertia(bodies[name], axis) if (axis := chain.flipped(name)) else bodies[name]
        inertial = Inertial(body.mass, np.array(body.lever), np.array(body.inertia))
        expected.links[mount.prefix + name] = Link(mount.prefix + name, parent, X_WL.homogeneous, inertial, placed)
        expected.shapes += _primitives(chain, name)
        expected.cameras += _cameras(chain, name)
        expected.frictions += _frictions(chain, name)
        for label, site in link.sites.items():
            X_WS, emitted = X_WL * chain.seen(algebra.placement(site), name), chain.control_name(label)
            expected.sites[emitted] = Link(emitted, mount.prefix + name, X_WS.homogeneous, role="site")
    _add_motion(expected, chain, moving)
    own = (pair for pair in evidence.exclude if set(pair) <= set(chain.links))
    expected.excludes |= {link_pair(mount.prefix + a, mount.prefix + b) for a, b in own}


def expected_model(evidence: Evidence, variant: str, bodies: Mapping[str, Inertia], servo: Servo | None) -> Expected:
    expected = Expected(excludes={link_pair(*pair) for pair in evidence.variants[variant].exclude})
    for mount in evidence.variants[variant].mounts.values():
        _add_chain(expected, Chain(evidence, mount, servo), mounted_bodies(mount, bodies))
    return expected
