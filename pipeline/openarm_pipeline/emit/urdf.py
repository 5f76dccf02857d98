"""A robot as URDF."""

import math

from openarm_pipeline.base import layout
from openarm_pipeline.base.spatial import TENSOR_KEYS, Pose, SpatialInertia, frozen
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.numbers import coordinates, number, numbers, tensor_entries
from openarm_pipeline.emit.obj import MESH_FOLDER, mesh_files, mesh_name
from openarm_pipeline.emit.srdf import srdf_tree
from openarm_pipeline.emit.xml import Element, add
from openarm_pipeline.model.robot import Camera, Joint, Link, MeshFile, Robot, Shape
from openarm_pipeline.model.robot_set import RobotSet
from openarm_validation.model.robot import NO_LIMIT

# Gazebo's camera looks along its +X with +Z up; ours along -Z with +Y up.
_GAZEBO_CAMERA = Pose(frozen([[0, -1, 0], [0, 0, 1], [-1, 0, 0]]))


def _add_origin(parent: Element, pose: Pose) -> None:
    add(parent, "origin", xyz=coordinates(pose.position), rpy=coordinates(pose.as_rpy()))


def inertia_attributes(inertia: SpatialInertia) -> dict[str, str]:
    keys = sorted(TENSOR_KEYS)
    entries = tensor_entries(inertia.tensor[TENSOR_KEYS[key]] for key in keys)
    return {f"i{key}": entry for key, entry in zip(keys, entries, strict=True)}


def _add_inertial(link: Element, inertia: SpatialInertia) -> None:
    """Also where it is zero: some engines give a kilogram to a link that has none."""
    inertial = add(link, "inertial")
    _add_origin(inertial, Pose(position=inertia.com))
    add(inertial, "mass", value=number(inertia.mass))
    add(inertial, "inertia", inertia_attributes(inertia))


def _add_shape(element: Element, shape: Shape) -> None:
    _add_origin(element, shape.pose)
    geometry = add(element, "geometry")
    if shape.mesh:
        add(geometry, "mesh", filename=f"{MESH_FOLDER}/{mesh_name(shape.mesh)}")
    elif shape.kind == "box":
        add(geometry, "box", size=numbers(shape.size))
    else:
        add(geometry, shape.kind, dict(zip(("radius", "length"), map(number, shape.size), strict=False)))
    if shape.material:
        add(element, "material", name=shape.material)


def _add_link(top: Element, link: Link) -> None:
    element = add(top, "link", name=link.name)
    _add_inertial(element, link.inertia)
    for shape in (piece for each in link.visuals for piece in each.plain):
        _add_shape(add(element, "visual"), shape)
    for name, shape in zip(link.collision_names(), link.collisions, strict=True):
        for ending, piece in zip(("", "_end_0", "_end_1"), shape.plain, strict=False):
            _add_shape(add(element, "collision", name=name + ending), piece)


def _add_joint(top: Element, joint: Joint, parent: str, child: str) -> None:
    element = add(top, "joint", name=joint.name, type="floating" if joint.floating else joint.type)
    add(element, "parent", link=parent)
    add(element, "child", link=child)
    _add_origin(element, joint.origin)
    if joint.type == "fixed":
        return
    add(element, "axis", xyz=coordinates(joint.axis))
    if joint.effort is not None or joint.speed is not None:  # URDF takes both or neither
        effort, speed = (NO_LIMIT if each is None else each for each in (joint.effort, joint.speed))
        limits = dict(zip(("lower", "upper"), map(number, joint.range or ()), strict=False))
        add(element, "limit", limits, effort=number(effort), velocity=number(speed))
    if joint.damping or joint.friction:
        add(element, "dynamics", damping=number(joint.damping), friction=number(joint.friction))
    if mimic := joint.mimic:
        add(element, "mimic", joint=mimic.leader, multiplier=number(mimic.multiplier), offset=number(mimic.offset))


def _add_camera(top: Element, link: str, camera: Camera) -> None:
    """URDF has no camera of its own, so this is Gazebo's."""
    sensor = add(add(top, "gazebo", reference=link), "sensor", name=camera.name, type="camera")
    pose, (width, height) = camera.pose @ _GAZEBO_CAMERA, camera.resolution
    add(sensor, "pose").text = coordinates([*pose.position, *pose.as_rpy()])
    optics = add(sensor, "camera")
    add(optics, "horizontal_fov").text = number(2 * math.atan(math.tan(camera.fovy / 2) * width / height))
    image = add(optics, "image")
    add(image, "width").text, add(image, "height").text = str(width), str(height)


def _merge(top: Element, elements: list[Element]) -> None:
    """A hand-written `<joint>` that only names one of ours puts its children into it."""
    joints = {joint.get("name"): joint for joint in top.iterchildren("joint")}
    for element in elements:
        if element.tag == "joint" and element.keys() == ["name"] and element.get("name") in joints:
            joints[element.get("name")].extend(element)
        else:
            top.append(element)


def urdf_tree(robot: Robot) -> Element:
    top = xml.root("robot", {"name": robot.name})
    for material, color in robot.materials.items():
        add(add(top, "material", name=material), "color", rgba=numbers(color))
    if robot.world:
        _add_inertial(add(top, "link", name=robot.world), SpatialInertia())
    for link in robot.links:
        if parent := link.joint.parent or robot.world:
            _add_joint(top, link.joint, parent, link.name)
        _add_link(top, link)
        for camera in link.cameras:
            _add_camera(top, link.name, camera)
    for fragment in robot.extras.get("urdf", ()):
        _merge(top, xml.children(fragment))
    return top


def urdf_file(robot: Robot) -> bytes:
    return xml.document(urdf_tree(robot))


def urdf_files(robots: RobotSet) -> dict[str, bytes | MeshFile]:
    files: dict[str, bytes | MeshFile] = {**mesh_files(robots.variants.values())}
    for name, robot in robots.variants.items():
        files[layout.model_file("urdf", name)] = urdf_file(robot)
        files[layout.srdf_file(name)] = xml.document(
            srdf_tree(robot, robots.ros.planning[name] if robots.ros else None)
        )
    return files
