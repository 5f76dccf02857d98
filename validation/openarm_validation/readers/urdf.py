"""URDF into a `Model`.

The XML is read here first, because Pinocchio drops mimics and line numbers, and goes on after some errors with a mass
of zero. Where Pinocchio accepts the file, the inertials and all dynamics are its own.
"""

import copy
import os
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio
from lxml import etree

from openarm_validation.model.engines import PinocchioEngine
from openarm_validation.model.robot import WORLD, Inertial, Link, Model
from openarm_validation.model.soundness import inertial_error
from openarm_validation.readers.cameras import urdf_cameras
from openarm_validation.readers.mesh_paths import MeshFinder
from openarm_validation.readers.srdf import with_srdf
from openarm_validation.readers.urdf_elements import ElementReader, color_of
from openarm_validation.readers.urdf_slips import slips
from openarm_validation.results.values import Finding
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.wording import listed
from openarm_validation.text.xmlfile import Element, is_file


def read_urdf(path: Path, root: Element, srdf: Path | None, packages: Mapping[str, Path]) -> Model:
    for element in root.iter(etree.Element):
        if element.tag.startswith("xacro:") or "xacro" in element.tag.rpartition("}")[0]:
            raise InputError(
                "this is a xacro template; expand it with `xacro` first", file=path, line=element.sourceline
            )
    reader = ElementReader(MeshFinder(path, packages), root.get("version", "1.0"))
    link_elements, joint_elements = _by_name(root, "link", reader), _by_name(root, "joint", reader)
    unplaced = {name: reader.link(element) for name, element in link_elements.items()}
    links = _tree(unplaced, joint_elements, reader)
    couplings = tuple(filter(None, map(reader.mimic, joint_elements.values())))
    malformed = any(finding.severity == "error" for finding in reader.findings)
    colors = {material.get("name"): color_of(material) for material in root.iterchildren("material")}
    shapes = tuple(shape for element in link_elements.values() for shape in reader.shapes(element, colors))
    cameras = {camera.name: camera for camera in urdf_cameras(root, links, reader.findings)}

    engine = None
    if not malformed:
        compiled, complaint = _load(root)
        if complaint and not (retry := _load(bare := _without_geometry(root)))[1]:
            reader.findings.append(Finding("warning", "engine", "", f"Pinocchio leaves out geometry: {complaint}"))
            root, (compiled, complaint) = bare, retry
        if complaint:
            reader.error("engine", "", f"Pinocchio refuses the file: {complaint}", None)
        else:
            links = _with_engine_inertials(links, root)
            engine = PinocchioEngine(compiled, Model(path, "URDF", links))
    findings = [*reader.findings, *slips([*link_elements.values(), *joint_elements.values()])]
    findings += filter(None, (inertial_error(link.name, link.inertial, link.line) for link in unplaced.values()))
    if not links:
        return Model(path, "URDF", findings=tuple(findings))

    model = Model(
        path,
        "URDF",
        links,
        shapes,
        couplings,
        cameras=cameras,
        placed=WORLD in unplaced,
        engine=engine,
        findings=tuple(findings),
    )
    if srdf is None and is_file(path.with_suffix(".srdf")):
        srdf = path.with_suffix(".srdf")
    return model if srdf is None else with_srdf(model, srdf)


def _by_name(root: Element, tag: str, reader: ElementReader) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in root.iterchildren(tag):
        name = element.get("name")
        if not name:
            reader.error("structure", "", f"a <{tag}> has no name", element)
        elif name in found:
            reader.error("structure", name, f"a {tag} of this name is on line {found[name].sourceline} too", element)
        else:
            found[name] = element
    return found


def _tree(links: Mapping[str, Link], joints: Mapping[str, Element], reader: ElementReader) -> dict[str, Link]:
    """The links in place, parents first; nothing if the joints do not make them one tree."""
    below: dict[str, list[str]] = {}
    joint_of: dict[str, Element] = {}
    errors = len(reader.findings)
    for name, joint in joints.items():
        parent, child = (str(joint.xpath(f"string({tag}/@link)")) for tag in ("parent", "child"))
        if absent := [end for end in (parent, child) if end not in links]:
            reader.error("structure", name, str(unknown("link", absent[0], links)), joint)
        elif child in joint_of:
            other = joint_of[child].get("name")
            reader.error("structure", child, f"is the child of both {other} and {name}; URDF holds only trees", joint)
        else:
            joint_of[child] = joint
            below.setdefault(parent, []).append(child)
    if len(reader.findings) > errors:
        return {}
    roots = [name for name in links if name not in joint_of]
    if len(roots) != 1:
        reader.error("structure", "", f"a URDF needs one link without a parent, not {listed(roots) or 'none'}", None)
        return {}
    if WORLD in joint_of:
        reader.error("structure", WORLD, "engines take this name for the root, but it has a parent", joint_of[WORLD])
        return {}

    tree = {WORLD: Link(WORLD, None, np.eye(4))}
    tree[roots[0]] = replace(links[roots[0]], parent=None if roots[0] == WORLD else WORLD)
    waiting = [(roots[0], child) for child in reversed(below.get(roots[0], []))]
    while waiting:
        parent, name = waiting.pop()
        element = joint_of[name]
        X_WL = tree[parent].X_WL @ reader.origin(element, element.get("name"))
        tree[name] = replace(links[name], parent=parent, X_WL=X_WL, joint=reader.joint(element, name))
        waiting += [(name, child) for child in reversed(below.get(name, []))]
    if looped := [name for name in links if name not in tree]:
        reader.error("structure", looped[0], f"the joints of {listed(looped)} form a loop", joint_of[looped[0]])
        return {}
    return tree


def _load(root: Element) -> tuple[Any, str]:
    """Pinocchio's model, and the errors that its parser prints from C++ and does not always raise."""
    compiled, failure = None, ""
    sys.stderr.flush()
    with tempfile.TemporaryFile() as log:
        saved = os.dup(2)
        os.dup2(log.fileno(), 2)
        try:
            compiled = pinocchio.buildModelFromXML(etree.tostring(root, encoding="unicode"))
        except (ValueError, RuntimeError) as error:
            failure = str(error)
        finally:
            os.dup2(saved, 2)
            os.close(saved)
        log.seek(0)
        printed = log.read().decode(errors="replace").splitlines()
    errors = [line.removeprefix("Error:").strip() for line in printed if line.startswith("Error:")]
    return compiled, "; ".join(errors[:2]) or failure


def _without_geometry(root: Element) -> Element:
    bare = copy.deepcopy(root)
    etree.strip_elements(bare, "visual", "collision", "material")
    return bare


def _with_engine_inertials(links: Mapping[str, Link], root: Element) -> dict[str, Link]:
    """Pinocchio adds a moving link to its fixed children, but keeps a fixed link's own inertial: so fix every joint."""
    welded = _without_geometry(root)
    child_of = {}
    for number, joint in enumerate(welded.iterchildren("joint")):
        joint.attrib.update({"type": "fixed", "name": f"weld {number}"})
        child_of[joint.get("name")] = joint.find("child").get("link")
    result = dict(links)
    for frame in _load(welded)[0].frames:
        name = frame.name if frame.type == pinocchio.FrameType.BODY else child_of.get(frame.name)
        if name is not None and frame.inertia.mass != 0:
            read = frame.inertia
            result[name] = replace(links[name], inertial=Inertial(read.mass, read.lever.copy(), read.inertia.copy()))
    return result
