"""One robot's MJCF file."""

import math
from collections.abc import Iterator, Mapping

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.mjcf.defaults import (
    STIFF,
    actuator_attributes,
    actuator_tag,
    add_defaults,
    joint_attributes,
    joint_class,
)
from openarm_pipeline.emit.mjcf.inertials import inertial_attributes, traced_links
from openarm_pipeline.emit.numbers import coordinates, number, numbers
from openarm_pipeline.emit.obj import MESH_FOLDER, mesh_name
from openarm_pipeline.emit.xml import Element, add
from openarm_pipeline.model.robot import Fragment, Link, Robot, Shape

_SECTIONS = (
    *("compiler", "option", "size", "visual", "statistic", "default", "asset", "worldbody"),
    *("contact", "tendon", "equality", "actuator", "sensor", "keyframe"),
)


def placement(pose: Pose) -> dict[str, str | None]:
    position, rotation = coordinates(pose.position), coordinates(pose.as_wxyz())
    return {"pos": None if position == "0 0 0" else position, "quat": None if rotation == "1 0 0 0" else rotation}


def _geometry(shape: Shape) -> dict[str, str | None]:
    if shape.mesh:
        return {"mesh": shape.mesh.stem, **placement(shape.pose)}
    return {"type": shape.kind, "size": numbers(shape.half_size), **placement(shape.pose)}


def _differing(attributes: xml.Attributes, inherited: xml.Attributes | None) -> dict[str, str | None]:
    return {key: value for key, value in attributes.items() if value != (inherited or {}).get(key)}


def _add_body(
    parent: Element, link: Link, top_class: str, classes: dict[tuple[str, str], xml.Attributes], traced: bool
) -> Element:
    joint = link.joint
    body = add(parent, "body", {"name": link.name, **placement(joint.origin)})
    if joint.parent is None:
        body.set("childclass", top_class)
    if traced:
        xml.comment(body, "MuJoCo refuses a moving body with a mass or a moment of zero, so a trace stands for it.")
    add(body, "inertial", inertial_attributes(link.inertia, traced))
    if joint.floating:
        add(body, "freejoint", name=joint.name)
    if joint.type != "fixed":
        kind = joint_class(joint)
        own = _differing(joint_attributes(joint), classes.get((kind or "", "joint"), classes[top_class, "joint"]))
        limits = numbers(joint.range) if joint.range else None
        add(body, "joint", {"name": joint.name, "class": kind, "axis": coordinates(joint.axis), "range": limits, **own})
    for shape in link.visuals:
        add(body, "geom", {"class": "visual", **_geometry(shape), "material": shape.material})
    for name, shape in zip(link.collision_names(), link.collisions, strict=True):
        add(body, "geom", {"name": name, "class": shape.surface, **_geometry(shape)})
    for site in link.sites:
        looks = {"size": number(site.size), "rgba": numbers(site.color), "group": str(site.group or "") or None}
        add(body, "site", {"name": site.name, **placement(site.pose), **looks})
    for camera in link.cameras:
        optics = {"fovy": number(math.degrees(camera.fovy)), "resolution": numbers(camera.resolution)}
        add(body, "camera", {"name": camera.name, **placement(camera.pose), **optics})
    return body


def _add_assets(top: Element, robot: Robot) -> None:
    asset = add(top, "asset")
    for material, color in robot.materials.items():
        add(asset, "material", name=material, rgba=numbers(color))
    for file in robot.meshes:
        # Inertials are stated, so a mesh need not enclose a volume.
        add(asset, "mesh", name=file.stem, file=mesh_name(file), inertia="shell")


def _add_couplings(top: Element, robot: Robot) -> None:
    tendons = add(top, "tendon")
    for actuator in robot.actuators:
        if actuator.tendon:
            fixed = add(tendons, "fixed", name=actuator.tendon)
            for name in actuator.joints:
                add(fixed, "joint", joint=name, coef=number(1 / len(actuator.joints)))
    equality = add(top, "equality")
    for joint in robot.moving_joints:
        if mimic := joint.mimic:
            line = numbers((mimic.offset, mimic.multiplier, 0, 0, 0))
            joints = {"joint1": joint.name, "joint2": mimic.leader}
            add(equality, "joint", {"name": mimic.name, **joints, "polycoef": line, **STIFF})
    for first, second in robot.loops:
        add(equality, "connect", {"site1": first, "site2": second, **STIFF})


def _add_actuators(top: Element, robot: Robot, classes: dict[tuple[str, str], xml.Attributes]) -> None:
    section = add(top, "actuator")
    joints = {joint.name: joint for joint in robot.moving_joints}
    for actuator in robot.actuators:
        joint, tag = joints[actuator.joints[0]], actuator_tag(actuator)
        kind = joint_class(joint)
        target = {"tendon": actuator.tendon} if actuator.tendon else {"joint": joint.name}
        own = _differing(actuator_attributes(actuator), classes.get((kind or "", tag)))
        if actuator.kp is not None and (limits := actuator.target_range or joint.range):
            own["ctrlrange"] = numbers(limits)
        add(section, tag, {"name": actuator.name, "class": kind, **target, **own})


def _qpos(robot: Robot, positions: Mapping[str, float]) -> Iterator[float]:
    for joint in (link.joint for link in robot.links):
        if joint.floating:
            yield from (*joint.origin.position, *joint.origin.as_wxyz())
        elif joint.type != "fixed":
            yield positions[joint.name]


def add_keys(top: Element, robot: Robot) -> None:
    section = add(top, "keyframe")
    home = {joint.name: joint.home for joint in robot.moving_joints}
    for name, changes in {"home": {}, **robot.keys}.items():
        positions = {**home, **changes}
        held = {each.name: 0 if each.kp is None else positions[each.joints[0]] for each in robot.actuators}
        controls = (dict.fromkeys(robot.ctrl_order, 0.0) | held).values()
        qpos = _qpos(robot, positions)
        add(section, "key", name=name, qpos=coordinates(qpos) or None, ctrl=coordinates(controls) or None)


def _graft(parent: Element, child: Element, named: Mapping[tuple[str, str], Element], fragment: Fragment) -> None:
    """An element with the tag and name of one of ours sets its attributes on that, and puts its children into it."""
    name = child.get("name") if isinstance(child.tag, str) else None
    if name and (ours := named.get((child.tag, name))) is not None:
        ours.attrib.update(child.attrib)
        for inner in list(child):
            _graft(ours, inner, named, fragment)
    elif child.tag == "body" and child.keys() == ["name"] and parent.tag == "worldbody":
        cause = f"{unknown('body', str(name), [own for tag, own in named if tag == 'body'])}. A new one needs a `pos`"
        raise InputError(cause, file=fragment.file, line=child.sourceline)
    else:
        parent.append(child)


def _order_actuators(section: Element, robot: Robot) -> None:
    names = [each.get("name") for each in section]
    if strangers := [name for name in robot.ctrl_order if name not in names]:
        raise InputError(
            unknown("actuator", strangers[0], filter(None, names)), key=f"variants.{robot.name}.ctrl_order"
        )
    rank = {name: index for index, name in enumerate(dict.fromkeys(robot.ctrl_order))}
    section[:] = sorted(section, key=lambda each: rank.get(each.get("name"), len(rank)))


def _merge(top: Element, fragment: Fragment) -> None:
    """Adds a hand-written file's sections to ours."""
    named = {part.tag: {(e.tag, e.get("name")): e for e in part.xpath(".//*[@name]")} for part in top}
    for section in (section for section in xml.children(fragment) if isinstance(section.tag, str)):
        if section.tag == "body":  # MuJoCo would read it as the world, whatever its name
            _graft(top.find("worldbody"), section, named["worldbody"], fragment)
            continue
        if section.tag == "include" or (ours := top.find(section.tag)) is None:
            ours = add(top, section.tag)
        ours.attrib.update(section.attrib)
        for child in list(section):
            _graft(ours, child, named.get(section.tag, {}), fragment)


def stepping(robot: Robot) -> dict[str, str | None]:
    return {"timestep": number(robot.options.timestep), "integrator": "implicitfast"}


def mjcf_file(robot: Robot) -> bytes:
    return xml.document(mjcf_tree(robot))


def mjcf_tree(robot: Robot) -> Element:
    top = xml.root("mujoco", {"model": robot.name})
    add(top, "compiler", angle="radian", meshdir=MESH_FOLDER, autolimits="true", inertiafromgeom="false")
    add(top, "option", {} if "stepping" in robot.left_to_scene else stepping(robot), cone="elliptic", impratio="10")
    top_class = "robot"
    classes = add_defaults(top, top_class, robot)
    _add_assets(top, robot)
    bodies: dict[str | None, Element] = {None: add(top, "worldbody")}
    traced = traced_links(robot)
    for link in robot.links:
        bodies[link.name] = _add_body(bodies[link.joint.parent], link, top_class, classes, link.name in traced)
    contact = add(top, "contact")
    for first, second in robot.excludes:
        add(contact, "exclude", body1=first, body2=second)
    _add_couplings(top, robot)
    _add_actuators(top, robot, classes)
    if "keys" not in robot.left_to_scene:
        add_keys(top, robot)
    for fragment in robot.extras.get("mjcf", ()):
        _merge(top, fragment)
    _order_actuators(top.find("actuator"), robot)
    filled = [section for section in top if len(section) or section.attrib]
    top[:] = sorted(filled, key=lambda section: (*_SECTIONS, section.tag).index(section.tag))
    return top
