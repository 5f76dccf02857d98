"""A variant as xacro: its URDF with `package://` paths, and its ros2_control systems."""

import re

from lxml import etree

from openarm_pipeline.description.ros import RosSpec
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.numbers import coordinates
from openarm_pipeline.emit.urdf import urdf_tree
from openarm_pipeline.emit.xml import Element, add
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.ros import MOCK_ARGUMENT, RosPackage, System

_NAMESPACE = "http://www.ros.org/wiki/xacro"
_MOCK_PLUGIN = "mock_components/GenericSystem"


def xacro_name(variant: str) -> str:
    return f"{variant}.urdf.xacro"


def _literal(text: str) -> str:
    """xacro evaluates `${…}` and `$(…)`, and takes one `$` off a longer run before either bracket."""
    return re.sub(r"\$(?=[{(])", "$$", text)


def _keep_as_text(top: Element) -> None:
    for element in top.iter():
        element.tail = element.tail and _literal(element.tail)
        if isinstance(element.tag, str):
            element.text = element.text and _literal(element.text)
            element.attrib.update({key: _literal(value) for key, value in element.items()})
        elif element.tag is etree.Comment:  # these words would switch on evaluation in the next comments
            element.text = element.text.replace("xacro:eval-comments", "xacro: eval-comments")


def _xacro(parent: Element, tag: str, **attributes: str) -> Element:
    return add(parent, f"{{{_NAMESPACE}}}{tag}", attributes)


def _add_hardware(hardware: Element, ros: RosSpec, system: System) -> None:
    mock = _xacro(hardware, "if", value=f"$(arg {MOCK_ARGUMENT})") if ros.hardware else hardware
    add(mock, "plugin").text = _MOCK_PLUGIN
    if ros.hardware:
        real = _xacro(hardware, "unless", value=f"$(arg {MOCK_ARGUMENT})")
        add(real, "plugin").text = _literal(ros.hardware.plugin)
        for name, value in system.parameters.items():
            argument = system.arguments.get(name)
            add(real, "param", name=_literal(name)).text = f"$(arg {argument})" if argument else _literal(value)


def _add_system(top: Element, ros: RosSpec, system: System) -> None:
    block = add(top, "ros2_control", name=system.name, type="system")
    hardware = add(block, "hardware")
    for joint in system.joints:
        element = add(block, "joint", name=joint.name)
        for name in ros.interfaces:
            add(element, "command_interface", name=name)
        for name in ros.interfaces:
            state = add(element, "state_interface", name=name)
            if name == "position":
                add(state, "param", name="initial_value").text = coordinates([joint.home])
    _keep_as_text(block)
    _add_hardware(hardware, ros, system)


def xacro_file(robot: Robot, package: RosPackage) -> bytes:
    ros, generated = package.spec, package.systems[robot.name]
    plain = urdf_tree(robot)
    for element in plain.xpath(".//mesh[@filename] | .//texture[@filename]"):
        if not re.match(r"/|\w+://", file := element.get("filename")):
            element.set("filename", f"package://{package.name}/{file}")
    _keep_as_text(plain)
    top = etree.Element(plain.tag, plain.attrib, nsmap={"xacro": _NAMESPACE})
    if ros.hardware:
        _xacro(top, "arg", name=MOCK_ARGUMENT, default="true")
    for system in generated:
        for parameter, argument in system.arguments.items():
            _xacro(top, "arg", name=argument, default=_literal(system.parameters[parameter]))
    top.extend(plain)
    for system in generated:
        _add_system(top, ros, system)
    return xml.document(top)
