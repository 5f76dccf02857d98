"""A URDF as a draft."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from lxml import etree

from openarm_pipeline.base.spatial import TENSOR_KEYS
from openarm_pipeline.description.fields import UNLIMITED
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, LinkDraft, Notes, coordinates
from openarm_pipeline.tools.init.importing.tree import GIMBAL_LIMIT, add_chain, free_base, mimic_entry, onto_world
from openarm_pipeline.tools.init.importing.urdf_shapes import ShapeConverter, floats
from openarm_pipeline.tools.init.starter import unused
from openarm_validation.model.contacts import never_tested
from openarm_validation.model.robot import WORLD, Joint, Model, link_pair
from openarm_validation.text.xmlfile import Element

EXTRA_FILE = "extra_urdf.xml"

# The reader's warnings that nothing could repeat later, since the description keeps only what engines read.
_SLIPS = ("structure", "number", "axis", "srdf")
# What a description cannot say, by where it stands in a URDF.
_NOT_CARRIED = (
    "link/*[not(self::inertial or self::visual or self::collision)]",
    "link/visual/*[not(self::origin or self::geometry or self::material)]",
    "link/collision/*[not(self::origin or self::geometry)]",
    "link/*/geometry/*/*",
    "link/visual/material/*[not(self::color)]",
    "material/*[not(self::color)]",
    "joint/*[not(self::parent or self::child or self::origin or self::axis or self::limit or self::dynamics "
    "or self::mimic or self::safety_controller or self::calibration)]",
    "joint/dynamics/@*[name() != 'damping' and name() != 'friction']",
    "joint/limit/@*[name() != 'lower' and name() != 'upper' and name() != 'effort' and name() != 'velocity']",
    "joint[@type = 'fixed']/*[self::mimic or self::safety_controller or self::calibration]",
    "joint[@type = 'floating' or @type = 'planar']/*[not(self::parent or self::child or self::origin or self::axis)]",
)


def _inertial(link: Element, converter: ShapeConverter) -> Entry | None:
    if (element := link.find("inertial")) is None:
        return None
    (mass,) = floats(element.find("mass"), "value")
    tensor = {key: floats(element.find("inertia"), f"i{key}")[0] for key in TENSOR_KEYS}
    origin = converter.origin(element)
    stated = {"mass": mass, "com": origin.pop("xyz", [0, 0, 0]), **origin, "tensor": tensor}
    return stated if mass or any(tensor.values()) else None


def _motion(element: Element, joint: Joint, notes: Notes) -> Entry:
    entry: Entry = {"axis": floats(element.find("axis"), "xyz", 1, 0, 0)}
    if element.get("type") != "continuous" and element.find("limit") is not None:
        entry["range"] = list(joint.limits)
    elif element.xpath("limit[@lower != @upper]"):
        notes.leave_out("the position limits of continuous joints, which engines ignore", joint.name)
    figures = {"effort": joint.effort and joint.effort[1], "speed": joint.velocity}
    figures |= {"damping": joint.damping or None, "friction": joint.friction or None}
    entry |= {key: value for key, value in figures.items() if value is not None}
    if (mimic := element.find("mimic")) is not None:
        line = *floats(mimic, "multiplier", 1), *floats(mimic, "offset", 0)
        entry["mimic"] = mimic_entry(mimic.get("joint", ""), *line)
    return entry


def _spelt_out(joint: Joint, taken: set[str]) -> list[Entry]:
    """A planar or floating joint as slides and hinges. A planar joint's axis is its plane's normal."""
    slides, turns = dict(zip("xyz", np.eye(3), strict=True)), dict(zip(("rx", "ry", "rz"), np.eye(3), strict=True))
    if joint.kind == "planar":
        nearest = np.eye(3)[(np.argmax(np.abs(joint.axis)) + 1) % 3]
        along = nearest - nearest @ joint.axis * joint.axis
        along /= np.linalg.norm(along)
        slides, turns = {"x": along, "y": np.cross(joint.axis, along)}, {"turn": joint.axis}
    free = {"range": UNLIMITED, "effort": UNLIMITED, "speed": UNLIMITED}
    chain: list[Entry] = [
        {"name": unused(f"{joint.name}_{ending}", taken), "type": kind, "axis": coordinates(axis), **limits}
        for kind, axes, limits in (("prismatic", slides, free), ("continuous", turns, {}))
        for ending, axis in axes.items()
    ]
    if joint.kind == "floating":
        chain[-2] |= free | {"type": "revolute", "range": [-GIMBAL_LIMIT, GIMBAL_LIMIT]}
    return chain


def _note_what_is_not_carried(root: Element, notes: Notes) -> None:
    for found in root.xpath(" | ".join(_NOT_CARRIED)):
        # An attribute comes back as lxml's string that knows its element.
        element, attribute = (found, "") if etree.iselement(found) else (found.getparent(), f" {found.attrname}")
        what = f"<{etree.QName(element).localname}{attribute}> in <{element.getparent().tag}>"
        owner = next(above for above in element.iterancestors() if above.getparent() is root)
        notes.leave_out(f"{what}, which a description cannot say, on", owner.get("name", ""))


def _keep_extras(draft: Draft, root: Element) -> None:
    extras = [child for child in root.iterchildren(etree.Element) if child.tag not in ("link", "joint", "material")]
    tags = [f"<{element.tag.rpartition('}')[2]}>" for element in extras]
    for joint in root.xpath("joint[@type = 'revolute' or @type = 'continuous' or @type = 'prismatic']"):
        if own := joint.xpath("safety_controller | calibration"):
            extras.append(etree.Element("joint", name=joint.get("name")))
            extras[-1].extend(map(copy.deepcopy, own))
            tags += (f"<{element.tag}>" for element in own)
    if extras:
        top = etree.Element("robot")
        top.extend(map(copy.deepcopy, extras))
        etree.indent(top, space="  ")
        draft.files[EXTRA_FILE] = etree.tostring(top, encoding="utf-8") + b"\n"
        draft.variant["extra_urdf"] = [EXTRA_FILE]
        draft.notes.add(f"kept for the URDF alone, in {EXTRA_FILE}", *tags)


def _add_links(draft: Draft, root: Element, model: Model, converter: ShapeConverter) -> None:
    elements = {link.get("name"): link for link in root.iterchildren("link")}
    joint_to = {joint.find("child").get("link"): joint for joint in root.iterchildren("joint")}
    link_names = {name.casefold() for name in elements}
    joint_names = {joint.get("name").casefold() for joint in joint_to.values()}
    for name in (name for name in model.links if name in elements):
        visuals, collisions = (converter.shapes(elements[name], tag) for tag in ("visual", "collision"))
        link = LinkDraft(None, _inertial(elements[name], converter), visuals, collisions)
        link.lines["inertial"] = model.links[name].line
        if (element := joint_to.get(name)) is None:
            draft.links[name] = link
            continue
        parent, joint = str(model.links[name].parent), model.links[name].joint
        entry = {"name": element.get("name"), "parent": parent, "type": element.get("type")} | converter.origin(element)
        chain, link.lines["joint"] = [entry], element.sourceline
        if joint and joint.scalar:
            entry |= _motion(element, joint, draft.notes)
        elif joint and not (joint.kind == "floating" and free_base(draft, entry)):
            chain = _spelt_out(joint, joint_names)
            chain[0] |= converter.origin(element)
            stop = ", whose pitch stops at 80°" * (joint.kind == "floating")
            draft.notes.add(f"the {joint.kind} joint {joint.name} is a chain{stop}", *(j["name"] for j in chain))
        add_chain(draft, name, link, parent, chain, link_names)


def urdf_draft(urdf: Path, root: Element, model: Model, packages: Mapping[str, Path]) -> Draft:
    draft = Draft()
    for finding in model.findings:
        if finding.severity == "warning" and finding.rule in _SLIPS:
            draft.notes.add(finding.message, finding.subject)
    _note_what_is_not_carried(root, draft.notes)
    _add_links(draft, root, model, ShapeConverter(draft, urdf, root, packages))
    base = next(iter(draft.links))
    mount = unused(f"{base}_mount", {name.casefold() for name in draft.joints})
    if base != WORLD and any(joint["type"] == "floating" for joint in draft.joints.values()):
        draft.links[base].joint = {"name": mount, "parent": WORLD, "type": "fixed"}
        draft.links[WORLD] = LinkDraft()
    if WORLD in draft.links:
        onto_world(draft)
    else:
        draft.mounts["arm"] = {"root": base} | ({} if mount == f"{base}_mount" else {"joint": mount})
    stated = (model.excludes or frozenset()) - never_tested(replace(model, excludes=None))
    draft.excludes = {link_pair(*pair): "From the SRDF" for pair in sorted(stated) if set(pair) <= draft.links.keys()}
    _keep_extras(draft, root)
    return draft
