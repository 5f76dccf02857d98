"""The single elements of a URDF, with a finding for each value that is missing or malformed."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np
import pinocchio

from openarm_validation.model.kinematics import norm, pose, rotation_from_wxyz
from openarm_validation.model.robot import UNLIMITED, Array, Coupling, Figures, Inertial, Joint, Link, Range, Shape
from openarm_validation.readers.mesh_paths import PACKAGE, MeshFinder
from openarm_validation.results.values import Finding
from openarm_validation.text.errors import unknown
from openarm_validation.text.wording import figure
from openarm_validation.text.xmlfile import Element, is_file

_JOINT_TYPES = ("revolute", "continuous", "prismatic", "planar", "floating", "fixed")
_TENSOR = ("ixx", "ixy", "ixz", "ixy", "iyy", "iyz", "ixz", "iyz", "izz")


class ElementReader:
    """After a finding it goes on with a stand-in value, so that one run reports every fault."""

    def __init__(self, meshes: MeshFinder, version: str) -> None:
        self.findings: list[Finding] = []
        self._meshes = meshes
        self._version = version
        self._reported: set[str] = set()

    def error(self, rule: str, subject: str, message: str, element: Element | None) -> None:
        self.findings.append(Finding("error", rule, subject, message, None if element is None else element.sourceline))

    def numbers(self, element: Element | None, key: str, owner: str, *default: float, needed: bool = False) -> Array:
        text = None if element is None else element.get(key)
        if element is None or text is None:
            if needed and element is not None:
                self.error("number", owner, f"<{element.tag}> has no {key}", element)
            return np.array(default, dtype=float)
        try:
            values = [float(word) for word in text.split()]
        except ValueError:
            values = []
        if len(values) == len(default) and all(map(math.isfinite, values)):
            return np.array(values)
        wanted = "a finite number" if len(default) == 1 else f"{len(default)} finite numbers"
        self.error("number", owner, f'<{element.tag} {key}="{text}"> is not {wanted}', element)
        return np.array(default, dtype=float)

    def number(self, element: Element | None, key: str, owner: str, default: float = 0, needed: bool = False) -> float:
        return float(self.numbers(element, key, owner, default, needed=needed)[0])

    def origin(self, parent: Element, owner: str) -> Array:
        element = parent.find("origin")
        rotation = pinocchio.rpy.rpyToMatrix(self.numbers(element, "rpy", owner, 0, 0, 0))
        if element is not None and "quat_xyzw" in element.attrib:
            xyzw = self.numbers(element, "quat_xyzw", owner, 0, 0, 0, 1)
            if self._version == "1.0" or not xyzw.any():
                self.error("number", owner, 'quat_xyzw needs <robot version="1.1"> and a length above zero', element)
            else:
                rotation = rotation_from_wxyz(np.roll(xyzw, 1))
        return pose(rotation, self.numbers(element, "xyz", owner, 0, 0, 0))

    def link(self, element: Element) -> Link:
        """A link that is not yet placed in a tree."""
        name, inertials = element.get("name"), element.findall("inertial")
        if not inertials:
            return Link(name, None, np.eye(4), line=element.sourceline)
        stated = inertials[0]
        if len(inertials) > 1:
            self.error("structure", name, "a second <inertial>, which engines ignore", inertials[1])
        for tag in ("mass", "inertia"):
            if stated.find(tag) is None:
                self.error("number", name, f"<inertial> has no <{tag}>", stated)
        mass = self.number(stated.find("mass"), "value", name, needed=True)
        entries = {key: self.number(stated.find("inertia"), key, name, needed=True) for key in dict.fromkeys(_TENSOR)}
        tensor = np.array([entries[key] for key in _TENSOR]).reshape(3, 3)
        inertial = Inertial(mass, np.zeros(3), tensor).moved(self.origin(stated, name))
        return Link(name, None, np.eye(4), inertial, mass_from="inertial", line=stated.sourceline)

    def joint(self, element: Element, link: str) -> Joint | None:
        name, written = element.get("name"), element.get("type", "")
        if written not in _JOINT_TYPES:
            self.error("structure", name, str(unknown("joint type", written, _JOINT_TYPES)), element)
        if written not in _JOINT_TYPES[:-1]:
            return None
        axis = self.numbers(element.find("axis"), "xyz", name, 1, 0, 0)
        if written != "floating" and element.xpath("axis[1][not(@xyz)]"):
            message = "its <axis> has no xyz: Pinocchio reads no axis, MuJoCo refuses the file, and the default is X"
            self.findings.append(Finding("warning", "axis", name, message, element.sourceline))
        if not axis.any():
            if written != "floating":
                self.error("axis", name, "its axis has zero length", element)
            axis = np.array([1.0, 0.0, 0.0])
        limit, dynamics = element.find("limit"), element.find("dynamics")
        limits = UNLIMITED
        if written in ("revolute", "prismatic"):
            if limit is None:
                self.error("limits", name, f"a {written} joint needs a <limit>", element)
            else:
                limits = (self.number(limit, "lower", name), self.number(limit, "upper", name))
        elif written == "continuous" and (bounds := _stated_bounds(limit)):
            message = f"is continuous, so engines ignore its limits {figure(bounds)}; make it revolute, or drop them"
            self.findings.append(Finding("warning", "limits", name, message, element.sourceline))
        effort = None if limit is None or "effort" not in limit.attrib else self.number(limit, "effort", name)
        return Joint(
            name,
            "revolute" if written == "continuous" else written,
            link,
            axis / norm(axis),
            np.zeros(3),
            limits,
            effort=None if effort is None else (-effort, effort),
            velocity=None if limit is None or "velocity" not in limit.attrib else self.number(limit, "velocity", name),
            damping=self.number(dynamics, "damping", name),
            friction=self.number(dynamics, "friction", name),
            line=element.sourceline,
            safety=_numbers_of(element.find("safety_controller")),
        )

    def mimic(self, joint: Element) -> Coupling | None:
        name, mimic = joint.get("name"), joint.find("mimic")
        if mimic is None or joint.get("type") == "fixed":
            return None
        polynomial = (self.number(mimic, "offset", name), self.number(mimic, "multiplier", name, 1.0))
        return Coupling(name, mimic.get("joint", ""), polynomial, mimic.sourceline)

    def shapes(self, link: Element, colors: Mapping[str, tuple[float, ...]]) -> Iterator[Shape]:
        """`colors` are those of the robot's own materials, which count before a visual's."""
        owner = link.get("name")
        for element in link.iterchildren("visual", "collision"):
            form = element.find("geometry/*")
            if form is None:
                self.error("geometry", owner, f"<{element.tag}> has no geometry", element)
                continue
            mesh = form.get("filename", "") if form.tag == "mesh" else None
            material = element.find("material")
            yield Shape(
                element.get("name", ""),
                owner,
                form.tag,
                self._size(form, owner),
                self.origin(element, owner),
                collides=element.tag == "collision",
                mesh=mesh,
                file=None if mesh is None else self._find(mesh, form),
                line=form.sourceline,
                color=() if material is None else colors.get(material.get("name")) or color_of(material),
            )

    def _size(self, form: Element, owner: str) -> Array:
        match form.tag:
            case "mesh":
                return self.numbers(form, "scale", owner, 1, 1, 1)
            case "box":
                size = self.numbers(form, "size", owner, 1, 1, 1, needed=True) / 2
            case "sphere":
                size = self.numbers(form, "radius", owner, 1, needed=True)
            case "cylinder" | "capsule":
                size = np.array([self.number(form, key, owner, 1, True) for key in ("radius", "length")]) / (1, 2)
            case _:
                return np.zeros(0)  # an engine's own extension; Pinocchio has the last word
        if (size <= 0).any():
            self.error("geometry", owner, f"a {form.tag} whose size is not above zero", form)
        return size

    def _find(self, written: str, form: Element) -> Path | None:
        path = self._meshes.locate(written)
        if path is not None and is_file(path):
            return path
        package = written.removeprefix(PACKAGE).lstrip("/").partition("/")[0]
        if path is not None:
            finding = Finding("error", "mesh", written, "no such file", form.sourceline)
        elif written.startswith(PACKAGE):
            message = f"not found, so its meshes are not checked; give its folder with --package {package}=DIR"
            finding = Finding("warning", "mesh", PACKAGE + package, message, form.sourceline)
        else:
            finding = Finding("warning", "mesh", written, "a URL, which is not fetched or checked", form.sourceline)
        if finding.subject not in self._reported:
            self._reported.add(finding.subject)
            self.findings.append(finding)
        return None


def color_of(material: Element) -> tuple[float, ...]:
    color = material.find("color")
    with suppress(ValueError):
        return () if color is None else tuple(map(float, color.get("rgba", "").split()))
    return ()


def _numbers_of(element: Element | None) -> Figures:
    """The attributes that hold a number. Pinocchio reports those that should and do not."""
    found = {}
    for key, text in () if element is None else element.attrib.items():
        with suppress(ValueError):
            found[key] = (float(text),)
    return found


def _stated_bounds(limit: Element | None) -> Range | None:
    """Limits that would stop a hinge short of a full turn. Exporters write 0 and 0, or ±π, to mean none."""
    (low,), (high,) = (_numbers_of(limit).get(key, (0.0,)) for key in ("lower", "upper"))
    return (low, high) if 0 < high - low < 2 * math.pi - 0.01 else None
