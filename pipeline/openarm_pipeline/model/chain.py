"""One chain of the description as a robot, under the description's own names."""

from collections.abc import Mapping
from dataclasses import replace

from openarm_pipeline.base.spatial import Pose, frozen
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import with_mimics
from openarm_pipeline.description.links import JointSpec
from openarm_pipeline.description.variants import GAIN_KEYS, GEOMETRY_KEYS, PASSIVE_KEYS, Mount
from openarm_pipeline.model.robot import Actuator, Arm, Camera, Coupling, Drive, Hand, Joint, Link, Robot, Site
from openarm_pipeline.model.shapes import LinkShapes


def _changed(joint: JointSpec, mount: Mount) -> JointSpec:
    change = mount.joints.get(joint.name)
    return joint.model_copy(update=change.values(*GEOMETRY_KEYS, *PASSIVE_KEYS)) if change else joint


def _joint(d: Description, spec: JointSpec, home: float, gripper: Gripper | None) -> Joint:
    if spec.axis is None:
        return Joint(spec.name, spec.parent, spec.pose, described=spec.name)
    figures: dict[str, float] = {}
    limits: tuple[float, float] | None = spec.range
    finger = gripper is not None and spec.name in gripper.spec.joints
    if gripper and finger:
        servo, limits = gripper.written, gripper.spec.joint_range
        figures = {"effort": servo.force_limit, "speed": servo.speed_limit, "armature": servo.armature}
    elif spec.motor:
        motor = d.motors[spec.motor]
        figures = {key: getattr(motor, key) for key in ("speed", "armature", "damping", "friction")}
        figures["effort"] = motor.peak_torque
    figures |= {key: getattr(spec, key) for key in spec.stated("effort", "speed", "armature", "damping", "friction")}
    mimic = spec.mimic or (d.mimics.get(spec.name) if finger else None)
    return Joint(
        spec.name,
        spec.parent,
        spec.pose,
        spec.type,
        frozen(spec.axis),
        limits,
        home,
        figures.get("effort"),
        figures.get("speed"),
        figures.get("armature", 0.0),
        figures.get("damping", 0.0),
        figures.get("friction", 0.0),
        Coupling(mimic.joint, mimic.multiplier, mimic.offset, spec.equality) if mimic else None,
        spec.motor,
        finger,
        described=spec.name,
    )


def _joint_actuator(d: Description, spec: JointSpec, motor_name: str, mount: Mount) -> Actuator:
    motor = d.motors[motor_name]
    if change := mount.joints.get(spec.name):
        motor = motor.model_copy(update=change.values(*GAIN_KEYS))
    limit = motor.peak_torque if spec.effort is None else spec.effort
    kp = motor.kp if d.control == "position" else None
    return Actuator(spec.actuator or f"{spec.name}_ctrl", (spec.name,), limit, kp, motor.kv, spec.control_range)


def _gripper_actuator(gripper: Gripper) -> Actuator:
    spec, servo, unit = gripper.spec, gripper.written, gripper.units.travel
    note = (
        f"g = {spec.motor_turn:.6g} rad / {spec.stroke:g} {unit}; kp = {spec.kp:g} g^2; kv = {spec.kd:g} g^2; "
        f"force = {gripper.motor.peak_torque:g} N m / {gripper.max_jacobian:.6g}{' m' * (unit == 'm')}."
    )
    return Actuator(
        spec.actuator,
        spec.joints,
        servo.force_limit,
        servo.kp if spec.control == "position" else None,
        servo.kv,
        spec.control_range,
        spec.tendon if spec.on_tendon else None,
        note,
    )


def _hand(d: Description, links: list[Link]) -> Hand | None:
    by_joint = {link.joint.name: link for link in links}
    if d.gripper is None or d.gripper.joints[0] not in by_joint:
        return None
    hand = d.joints[d.gripper.joints[0]].parent
    fingers = [*(by_joint[joint] for joint in d.gripper.joints), *(link for link in links if link.name == hand)][:2]
    pads = tuple(
        tuple(name for name, shape in zip(link.collision_names(), link.collisions, strict=True) if shape.pad)
        for link in fingers
    )
    return Hand(
        hand, d.gripper.actuator, d.gripper.joints, tuple(link.name for link in fingers), pads, d.gripper.pad_centre
    )


def _arm(d: Description, mount: Mount, links: list[Link], actuators: list[Actuator]) -> Arm:
    moving = {link.joint.name: link.joint for link in links if link.joint.type != "fixed"}
    drives = tuple(
        Drive(joint.name, each.name, motor, min(d.motors[motor].rated_torque, each.limit), each.limit, joint.speed)
        for each in actuators
        if (motor := (joint := moving[each.joints[0]]).motor)
    )
    names = tuple(link.name for link in links)
    tcp = mount.tcp or next((name for name in names if d.links[name].tcp), None)
    return Arm(names[0], names, tuple(moving), drives, tcp, _hand(d, links))


def _link(derivation: Derivation, name: str, joint: Joint, shapes: LinkShapes, mount: Mount) -> Link:
    spec = derivation.description.links[name]
    inertia = (mount.inertials.get(name) or derivation.bodies[name]).inertia
    sites = tuple(
        Site(label, site.pose, site.size, mount.site_color or site.color, site.group)
        for label, site in spec.sites.items()
    )
    cameras = tuple(Camera(label, c.pose, c.fovy, c.resolution) for label, c in spec.cameras.items())
    link = Link(name, joint, inertia, shapes.visuals, shapes.collisions, sites, spec.footing)
    return replace(link, described=name, cameras=cameras, names=spec.names)


def make_chain(derivation: Derivation, shapes: Mapping[str, LinkShapes], mount: Mount) -> Robot:
    """The chain of `mount.root` with the mount's changes to its joints; not yet mirrored, renamed or placed."""
    d, gripper = derivation.description, derivation.gripper
    names = [name for name in d.chains()[mount.root] if name not in mount.without]
    specs = {name: _changed(stated, mount) for name in names if (stated := d.links[name].joint)}
    home = with_mimics(d, {spec.name: spec.home for spec in specs.values() if spec.home is not None})
    links, actuators = [], []
    for name in names:
        spec = specs.get(name)
        joint = _joint(d, spec, home.get(spec.name, 0.0), gripper) if spec else Joint("", None, Pose())
        if joint.range and not joint.mimic and not joint.range[0] <= joint.home <= joint.range[1]:
            message = f"`home` is {joint.home:g}, outside the range {joint.range[0]:g} to {joint.range[1]:g}"
            if mount.geometry.get(joint.name, {}).keys() & {"range", "home"}:
                message += ", as a mount's `joints` changes them"
            raise d.error(("links", name, "joint", "home"), message)
        links.append(_link(derivation, name, joint, shapes[name], mount))
        if spec and spec.motor:
            actuators.append(_joint_actuator(d, spec, spec.motor, mount))
        if spec and gripper and spec.name == gripper.spec.joints[0]:
            actuators.append(_gripper_actuator(gripper))
    excludes = {pair: "User" for pair in d.exclude if set(pair) <= set(names)}
    return Robot(
        mount.root,
        tuple(links),
        tuple(actuators),
        excludes=excludes,
        arms=(_arm(d, mount, links, actuators),),
        colors={name: material.color for name, material in d.materials.items()}
        | {name: color for link in shapes.values() for name, color in link.colors.items()},
        options=d.simulation,
        contacts=d.contacts,
        colliding=tuple(pair for pair in d.collide if set(pair) <= set(names)),
    )
