"""What only MJCF can say, kept in a hand-written file that the build merges into its own."""

import copy
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import mujoco
import numpy as np
from lxml import etree

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit.numbers import coordinates, numbers
from openarm_pipeline.tools.init.importing.draft import Draft, actuator_name, pose_of
from openarm_pipeline.tools.init.importing.mjcf_source import MjcfSource
from openarm_validation.comparison.options import switched_off
from openarm_validation.model.kinematics import rotation_from_wxyz
from openarm_validation.model.robot import WORLD
from openarm_validation.text.xmlfile import Element

EXTRA_FILE = "extra_mjcf.xml"

_OUR_OPTIONS = {"option integrator": "implicitfast", "option cone": "elliptic", "option impratio": (10.0,)}
_KINDS = ("body", "joint", "site", "geom", "tendon", "actuator", "camera", "flex", "mesh", "plugin", "instance")
_OTHER_WORDS = {"jointinparent": "joint", "xbody": "body", "target": "body", "subtree": "body"}
_OTHER_WORDS |= dict.fromkeys(("refsite", "cranksite", "slidersite", "sidesite"), "site")
_SECTIONS = {
    "tendon": "tendons",
    "equality": "equalities",
    "actuator": "actuators",
    "sensor": "sensors",
    "custom": "custom data",
}


def references(element: Element) -> Iterator[tuple[str, str]]:
    """The kind and name of everything that an element or its children name."""
    for each in element.iter(etree.Element):
        for key, name in each.attrib.items():
            word = each.get(key.replace("name", "type"), "") if key in ("objname", "refname") else key.rstrip("12")
            if (kind := _OTHER_WORDS.get(word, word)) in _KINDS:
                yield kind, name


class Extras:
    def __init__(self, source: MjcfSource, draft: Draft) -> None:
        self._source, self._draft = source, draft
        self._top = etree.Element("mujoco")
        self._bodies: dict[str, Element] = {}
        self.present: set[tuple[str, str]] = set()
        """The kind and name of all that the built MJCF will have."""

    def section(self, tag: str, *what: str) -> Element:
        self._draft.notes.add(f"kept for the MJCF alone, in {EXTRA_FILE}", *what)
        found = self._top.find(tag)
        return etree.SubElement(self._top, tag) if found is None else found

    def body(self, name: str, *what: str) -> Element:
        world = self.section("worldbody", *what)
        if name != WORLD and name not in self._bodies:
            self._bodies[name] = etree.SubElement(world, "body", name=name)
        return self._bodies.get(name, world)

    def change(self, body: str, tag: str, name: str, attributes: Mapping[str, str]) -> None:
        """Sets attributes on an element that the build writes."""
        if attributes:
            parent = self.body(body, *(f"{tag} {key}" for key in attributes))
            (parent if tag == "body" else etree.SubElement(parent, tag, name=name)).attrib.update(attributes)

    def keep(self, body: str, element: Element, position: Any, quaternion: Any, what: str, **more: str) -> None:
        """An element that the description does not have, at its pose in the body."""
        dropped = ("pos", "quat", "fromto", "material", "mass", "density")
        attributes = {key: value for key, value in element.attrib.items() if key not in dropped}
        placed = {"pos": coordinates(position), "quat": coordinates(quaternion)}
        etree.SubElement(self.body(body, what), element.tag, {**attributes, **placed, **more})
        self.present.add((element.tag, element.get("name")))

    def keep_out_of_fluid(self, frame: str) -> None:
        """MuJoCo drags a body as the box of its inertia, metres wide for a trace, unless a geom has a fluid shape."""
        speck = {"size": "1e-12", "contype": "0", "conaffinity": "0", "group": "4", "fluidshape": "ellipsoid"}
        etree.SubElement(self.body(frame, "specks that keep frame links out of the fluid"), "geom", speck)

    def _attributes(self, path: str, but: str = "") -> dict[str, str]:
        return {key: value for each in self._source.saved.findall(path) for key, value in each.items() if key != but}

    def add_options(self) -> None:
        source, leave_out = self._source, self._draft.notes.leave_out
        stated = self._attributes("option", but="timestep")
        for key, value in source.model.options.items():
            if key != "option timestep" and (key.split()[1] in stated or value != _OUR_OPTIONS.get(key, value)):
                stated[key.split()[1]] = value if isinstance(value, str) else numbers(value)
        if stated:
            self.section("option", "solver options").attrib.update(stated)
        flags = self._attributes("option/flag")
        for name in [n for n in flags if n in ("filterparent", "actuation") or switched_off(n, source.model)]:
            leave_out("flags that switch off what the other formats keep", name)
            flags |= {"contact": "disable"} if name == "constraint" else {}
            del flags[name]
        if flags:
            etree.SubElement(self.section("option", "flags"), "flag", flags)
        if sizes := self._attributes("size", but="nkey"):
            self.section("size", "sizes").attrib.update(sizes)

    def _pin_loop(self, element: Element) -> None:
        """MuJoCo closes a loop where the file draws it, and the built file draws each joint at zero."""
        data = self._source.compiled.eq(element.get("name")).data
        if element.tag == "weld" and "body1" in element.attrib:
            element.attrib.update({"anchor": coordinates(data[:3]), "relpose": coordinates(data[3:10])})
        elif element.tag == "connect" and "body1" in element.attrib:
            del element.attrib["anchor"]
            for end, point in (("1", data[:3]), ("2", data[3:6])):
                site, body = f"{element.get('name')}_end_{end}", element.attrib.pop(f"body{end}", WORLD)
                etree.SubElement(self.body(body, "equalities"), "site", name=site, pos=coordinates(point), group="4")
                element.set(f"site{end}", site)
        elif element.tag == "tendon" and any(joint.reference for joint in self._source.model.joints.values()):
            self._draft.notes.add("these equalities now count from the zero pose, not from `ref`", element.get("name"))

    def add_sections(self, described: Mapping[str, Collection[str]]) -> None:
        """`described` has, by section, the names that the description holds."""
        for tag, what in _SECTIONS.items():
            for element in map(copy.deepcopy, self._source.saved.findall(f"{tag}/*")):
                name = element.get("name", "")
                if name in described.get(tag, ()):
                    self.present.add((tag, name))
                elif element.tag == "plugin" or not self.present.issuperset(references(element)):
                    self._draft.notes.leave_out(f"{what} that need something which is left out", name or element.tag)
                else:
                    self._add(tag, what, element)

    def _add(self, tag: str, what: str, element: Element) -> None:
        for key in ("material", *(("width", "rgba") if element.tag == "fixed" else ())):
            element.attrib.pop(key, None)
        if tag == "equality":
            self._pin_loop(element)
        elif tag == "actuator" and "tendon" not in element.attrib:  # the joint's figures have these
            etree.strip_attributes(element, "damping", "armature")
        self.section(tag, what).append(element)
        self.present.add((tag, element.get("name", "")))

    def _qpos(self, key: int, balls: Mapping[str, tuple[str, int]], home: bool) -> Iterator[float]:
        model, joints = self._source.compiled, self._draft.joints
        for joint in self._draft.mounted_joints():
            if joint["name"] not in balls and joint["name"] not in self._source.model.joints:  # it floats on request
                yield from (*pose_of(joint).position, *pose_of(joint).as_wxyz())
                continue
            name, turn = balls.get(joint["name"], (joint["name"], None))
            values = model.key_qpos[key, model.joint(name).qposadr[0] :]
            if joint["type"] == "floating":
                yield from values[:7]
            elif not home:
                yield values[0] if turn is None else ball_angles(values[:4])[turn]
            elif mimic := joint.get("mimic"):
                yield mimic.get("multiplier", 1) * joints[mimic["joint"]].get("home", 0) + mimic.get("offset", 0)
            else:
                yield joint.get("home", 0)

    def add_keys(self, order: list[str], balls: Mapping[str, tuple[str, int]]) -> None:
        """`order` is that of `ctrl`. `balls` has, for each hinge that stands for a ball joint, that and its place."""
        model, draft = self._source.compiled, self._draft
        servos = {actuator_name(joint): joint for joint in draft.joints.values() if "motor" in joint}
        for key in range(model.nkey):
            name = model.key(key).name
            if not name and f"#{key}" not in self._source.model.keys:
                continue
            slots = {each: model.actuator_ctrladr[model.actuator(each).id] for each in order}
            controls = {each: model.key_ctrl[key, slot] for each, slot in slots.items()}
            stated = {"qpos": coordinates(self._qpos(key, balls, name == "home"))}
            if name == "home":
                held = {n: j.get("home", 0) * ("control" not in draft.settings) for n, j in servos.items()}
                if off := [each for each, value in held.items() if abs(controls[each] - value) > 1e-4]:
                    draft.notes.add("in the key home, servos hold their joints and motors are off, unlike", *off)
                controls |= held
                stated = stated if self._base_moves(key) else {}
            if name != "home" or any(value for each, value in controls.items() if each not in servos):
                stated["ctrl"] = coordinates(controls.values())
            if stated := {attribute: text for attribute, text in stated.items() if text}:
                etree.SubElement(self.section("keyframe", "keyframes"), "key", {"name": name or f"key_{key}", **stated})
            if model.key_qvel[key].any() or model.key_act[key].any() or model.key_time[key] or model.nmocap:
                draft.notes.leave_out("all but the positions and controls of the keyframes", name or f"key_{key}")

    def _base_moves(self, key: int) -> bool:
        model = self._source.compiled
        starts = model.jnt_qposadr[model.jnt_type == int(mujoco.mjtJoint.mjJNT_FREE)]
        return any(not np.allclose(model.key_qpos[key, i : i + 7], model.qpos0[i : i + 7]) for i in starts)

    def write(self) -> None:
        if len(self._top):
            etree.indent(self._top, space="  ")
            self._draft.files[EXTRA_FILE] = etree.tostring(self._top, encoding="utf-8") + b"\n"
            self._draft.variant["extra_mjcf"] = [EXTRA_FILE]


def ball_angles(wxyz: Any) -> list[float]:
    """Of hinges about X, then Y, then Z."""
    return [-angle for angle in Pose(rotation_from_wxyz(wxyz).T).as_rpy().tolist()]
