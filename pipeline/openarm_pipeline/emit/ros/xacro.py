"""A variant as xacro: its URDF with `package://` paths, and its ros2_control systems."""

import re
from collections.abc import Sequence

from lxml import etree

from openarm_pipeline.description.ros import RosSpec
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.numbers import coordinates
from openarm_pipeline.emit.obj import MESH_FOLDER, mesh_name
from openarm_pipeline.emit.ros.macros import add_xacro, keep_as_text, literal, quoted, say_if, xacro_root
from openarm_pipeline.emit.ros.materials import Painted
from openarm_pipeline.emit.xml import Element, add
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.ros import (
    CONTROL_ARGUMENT,
    FAKE_ARGUMENT,
    MOCK_ARGUMENT,
    RosPackage,
    System,
    hardware_arguments,
    has_own_control,
)

_MOCK_PLUGIN = "mock_components/GenericSystem"
_UNSET = "unset"


def _free_root(top: Element, robot: Robot) -> None:
    """KDL drops a root's inertial with a warning, so a root's mass moves to a link that is fixed to it."""
    name = robot.world or robot.links[0].name
    root = top.xpath("link[@name=$name]", name=name)[0]
    inertial = root.find("inertial")
    root.remove(inertial)
    root.text = None
    if robot.world or not robot.links[0].inertia.mass:
        return
    taken, carrier = set(top.xpath("link/@name | joint/@name")), f"{name}_inertia"
    while {carrier, f"{carrier}_joint"} & taken:
        carrier += "_"
    joint = add(top, "joint", name=f"{carrier}_joint", type="fixed")
    add(joint, "parent", link=name)
    add(joint, "child", link=carrier)
    link = add(top, "link", name=carrier)
    link.append(inertial)
    root.addnext(joint)
    joint.addnext(link)


def _add_arguments(top: Element, systems: Sequence[System]) -> None:
    fake, mock = quoted(FAKE_ARGUMENT), quoted(MOCK_ARGUMENT)
    add_xacro(top, "arg", name=CONTROL_ARGUMENT, default="true")
    xml.comment(top, "Two names for one switch. The hardware is a mock unless one of them is false.")
    add_xacro(top, "arg", name=FAKE_ARGUMENT, default=_UNSET)
    add_xacro(top, "arg", name=MOCK_ARGUMENT, default=f"${{'true' if {fake} == '{_UNSET}' else {fake}}}")
    for argument in hardware_arguments(systems):
        default = literal(argument.default)
        if argument.alias:
            add_xacro(top, "arg", name=argument.alias, default=default)
            default = f"$(arg {argument.alias})"
        add_xacro(top, "arg", name=argument.name, default=default)
    message = f"{FAKE_ARGUMENT} and {MOCK_ARGUMENT} disagree; give only one"
    say_if(top, f"{fake}.lower() not in ('{_UNSET}', {mock}.lower())", "fatal", message)


def _add_hardware(hardware: Element, system: System) -> None:
    add(add_xacro(hardware, "if", value=f"$(arg {MOCK_ARGUMENT})"), "plugin").text = _MOCK_PLUGIN
    real, plugin = add_xacro(hardware, "unless", value=f"$(arg {MOCK_ARGUMENT})"), system.plugin
    if not plugin.default:
        message = f"real hardware was asked for, but the description names no plugin; give {plugin.name}:=PLUGIN"
        say_if(real, f"not {quoted(plugin.name)}", "fatal", message)
    add(real, "plugin").text = f"$(arg {plugin.name})"
    for name, value in system.parameters.items():
        add(real, "param", name=literal(name)).text = (
            literal(value) if isinstance(value, str) else f"$(arg {value.name})"
        )


def _add_system(parent: Element, ros: RosSpec, system: System) -> None:
    block = add(parent, "ros2_control", name=system.name, type="system")
    hardware = add(block, "hardware")
    for joint in system.joints:
        element = add(block, "joint", name=joint.name)
        for name in ros.interfaces:
            add(element, "command_interface", name=name)
        for name in ros.interfaces:
            state = add(element, "state_interface", name=name)
            if name == "position":
                add(state, "param", name="initial_value").text = coordinates([joint.home])
    keep_as_text(block)
    _add_hardware(hardware, system)


def _paint(top: Element, painted: Painted) -> None:
    for visual in top.xpath("link/visual[material][geometry/mesh]"):
        mesh = visual.find("geometry/mesh")
        if file := painted.get((mesh.get("filename"), visual.find("material").get("name"))):
            mesh.set("filename", f"{MESH_FOLDER}/{mesh_name(file)}")


def xacro_file(robot: Robot, urdf: bytes, package: RosPackage, painted: Painted) -> bytes:
    systems = package.systems[robot.name]
    plain = etree.fromstring(urdf)
    _paint(plain, painted)
    _free_root(plain, robot)
    for element in plain.xpath(".//mesh[@filename] | .//texture[@filename]"):
        if not re.match(r"/|\w+://", file := element.get("filename")):
            element.set("filename", f"package://{package.name}/{file}")
    keep_as_text(plain)
    top = xacro_root(robot.name)
    if systems:
        _add_arguments(top, systems)
    elif has_own_control(robot):
        for name in (FAKE_ARGUMENT, MOCK_ARGUMENT):
            add_xacro(top, "arg", name=name, default=_UNSET)
            message = f"{name} cannot change the hardware, whose ros2_control block is hand-written"
            say_if(top, f"{quoted(name)} != '{_UNSET}'", "fatal", message)
    top.extend(plain)
    for system in systems:
        _add_system(add_xacro(top, "if", value=f"$(arg {CONTROL_ARGUMENT})"), package.spec, system)
    return xml.document(top)
