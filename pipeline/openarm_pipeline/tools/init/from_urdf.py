"""A description that builds the same robot as a URDF."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from lxml import etree

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.packaged import MAIN_FILE
from openarm_pipeline.tools.init.dry_run import dry_run
from openarm_pipeline.tools.init.json_schema import SCHEMA_FILE, schema_text
from openarm_pipeline.tools.init.starter import Starter, description_folder, refuse_existing, robot_name
from openarm_pipeline.tools.init.urdf_links import LinkDraft, convert_links
from openarm_pipeline.tools.init.urdf_shapes import Entry, ShapeConverter
from openarm_pipeline.tools.init.yaml_text import comment, entries, flow, heading
from openarm_validation.linting.rules import structural_findings
from openarm_validation.model.contacts import never_tested
from openarm_validation.model.robot import WORLD, LinkPair, Model, link_pair
from openarm_validation.readers.any_format import read_model
from openarm_validation.text.wording import listed, millimetres
from openarm_validation.text.xmlfile import Element, load_xml

_EXTRA_FILE = "extra_urdf.xml"
# Faults that leave no robot to describe. A wrong inertial or limit, or a lost mesh, is what users come here to mend.
_FATAL_RULES = ("structure", "number", "axis", "mimic")

_HOW_TO_GO_ON = """
# To compute a link from CAD and weighings, delete its `inertial` and give it parts:
#
# weighings: weighings.csv
# cad:
#   robot:
#     file: robot.step
#     frames: {LINK: {xyz: [0, 0, 0]}}  # where one link is in the file
# parts:
#   bracket: {select: PATTERN, mass: 94 g, link: LINK}
#
# A URDF has no actuators, so the MJCF has none until a joint names a motor, with `motor: servo`:
#
# motors:
#   servo: {rated_torque: 1 N m, peak_torque: 3 N m, speed: 60 rpm, kp: 20, kv: 0.5}
#
# For a ROS 2 package beside the URDF:
#
# ros: {package: my_robot_description}
"""


@dataclass(frozen=True)
class _Draft:
    name: str
    source: str
    materials: Mapping[str, list[float]]
    links: Mapping[str, LinkDraft]
    mounts: Mapping[str, Entry]
    world: bool
    files: Mapping[str, bytes]
    left_out: tuple[str, ...]
    excludes: Mapping[LinkPair, str]

    def _variant_lines(self) -> Iterator[str]:
        yield from ["", f"world: {WORLD}"] if self.world else [""]
        yield from ("variants:", f"  {flow(self.name)}:", "    mounts:", *entries(self.mounts, 3))
        if _EXTRA_FILE in self.files:
            yield f"    extra_urdf: [{_EXTRA_FILE}]  # copied into the URDF as it is"
        if self.excludes:
            yield "    exclude:  # pairs of links that never collide"
            yield from (f"      - {flow(pair)}  {comment(why)}" for pair, why in self.excludes.items())

    def folder(self) -> dict[str, bytes]:
        lines = [*heading(self.name, self.source), *entries({"source": self.source}, 0)]
        lines += ["", *(comment(note[0].upper() + note[1:]) for note in self.left_out)] if self.left_out else []
        lines.append(_HOW_TO_GO_ON)
        if self.materials:
            lines += ["materials:", *entries({name: {"color": rgba} for name, rgba in self.materials.items()}, 1), ""]
        lines.append("links:")
        lines.append("\n\n".join("\n".join(link.lines(name)) for name, link in self.links.items()))
        return {**self.files, MAIN_FILE: "\n".join([*lines, *self._variant_lines(), ""]).encode()}


def _read(urdf: Path, packages: Mapping[str, Path]) -> tuple[Element, Model]:
    root = load_xml(urdf)
    if root.tag == "mujoco":
        raise InputError("is MJCF; init reads URDF and STEP", file=urdf)
    model = read_model(urdf, packages=packages)
    faults = [(f.line, str(f)) for f in structural_findings(model) if f.severity == "error" and f.rule in _FATAL_RULES]
    for joint in (joint for joint in model.joints.values() if not joint.scalar):
        faults.append((joint.line, f"{joint.name}: a description has no {joint.kind} joint; make it fixed"))
    if faults:
        raise InputError("\n".join(f"{urdf}{f':{line}' if line else ''}: {text}" for line, text in faults))
    return root, model


def _extras(root: Element) -> list[Element]:
    return [child for child in root.iterchildren(etree.Element) if child.tag not in ("link", "joint", "material")]


def _extra_file(root: Element) -> dict[str, bytes]:
    top = etree.Element("robot")
    top.extend(map(copy.deepcopy, _extras(root)))
    etree.indent(top, space="  ")
    return {_EXTRA_FILE: etree.tostring(top, encoding="utf-8") + b"\n"} if len(top) else {}


def _checked(draft: _Draft, home: Path, validate: bool) -> tuple[dict[LinkPair, str], tuple[str, ...]]:
    """The pairs that overlap at rest, which a build refuses, and what else it would refuse once they are excluded."""
    draft = replace(draft, links={name: link.with_stand_ins() for name, link in draft.links.items()})
    result = dry_run(draft.folder(), home, validate=validate)
    touching = {pair: f"overlap by {millimetres(depth)} at rest" for pair, depth in result.overlaps.items()}
    if touching and validate:
        result = dry_run(replace(draft, excludes={**draft.excludes, **touching}).folder(), home, validate=True)
    return touching, result.problems


def from_urdf(urdf: Path, project: Path, chosen: str | None, packages: Mapping[str, Path]) -> Starter:
    root, model = _read(urdf, packages)
    name = robot_name(chosen, root.get("name") or urdf.stem)
    home = project / description_folder(name)
    refuse_existing(home)
    converter = ShapeConverter(urdf, root, packages)
    links, mounts = convert_links(root, model, converter)
    stated = (model.excludes or frozenset()) - never_tested(replace(model, excludes=None))
    draft = _Draft(
        name,
        urdf.name,
        converter.materials,
        links,
        mounts,
        WORLD in root.xpath("link/@name"),
        converter.files | _extra_file(root),
        tuple(f"left out {why}: {listed(names, len(names))}" for why, names in converter.left_out.items()),
        {link_pair(*pair): "from the SRDF" for pair in sorted(stated) if set(pair) <= links.keys()},
    )
    notes = [f"left out {why}: {listed(names)}" for why, names in converter.left_out.items()]
    if tags := dict.fromkeys(f"<{etree.QName(element).localname}>" for element in _extras(root)):
        notes.append(f"kept for the URDF alone, in {_EXTRA_FILE}: {', '.join(tags)}")
    faults = tuple(f"{urdf}:{fault}" for link in links.values() for fault in link.faults)
    touching, problems = _checked(draft, home, validate=not faults)
    draft = replace(draft, excludes={**draft.excludes, **touching})
    notes += (f"{a} and {b} {how}, so they are excluded from contact" for (a, b), how in touching.items())
    files = draft.folder() | {SCHEMA_FILE: schema_text().encode()}
    return Starter(name, {description_folder(name): files}, tuple(notes), faults + problems)
