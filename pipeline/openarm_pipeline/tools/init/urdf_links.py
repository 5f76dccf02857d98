"""A URDF's links and joints as a description's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from lxml import etree
from pydantic import ValidationError

from openarm_pipeline.base.spatial import TENSOR_KEYS
from openarm_pipeline.description.parts import Inertial
from openarm_pipeline.tools.init.starter import unused
from openarm_pipeline.tools.init.urdf_joints import joint_entry, joint_faults, with_stand_in_limits
from openarm_pipeline.tools.init.urdf_shapes import Entry, ShapeConverter, floats, placement
from openarm_pipeline.tools.init.yaml_text import comment, entries, flow
from openarm_validation.model.robot import WORLD, Model
from openarm_validation.text.xmlfile import Element

# Exporters give a frame a token mass, such as 1e-9 kg with no inertia, to get it past an engine.
_TOKEN_MASS, _TOKEN_INERTIA = 1e-6, 1e-9
_STAND_IN: Entry = {"mass": 1, "com": [0, 0, 0], "tensor": {"xx": 1, "yy": 1, "zz": 1, "xy": 0, "xz": 0, "yz": 0}}

# What a description cannot say, by where it stands in a URDF.
_NOT_CARRIED = (
    "link/*[not(self::inertial or self::visual or self::collision)]",
    "link/visual/*[not(self::origin or self::geometry or self::material)]",
    "link/collision/*[not(self::origin or self::geometry)]",
    "link/*/geometry/*/*",
    "link/visual/material/*[not(self::color)]",
    "material/*[not(self::color)]",
    "joint/*[not(self::parent or self::child or self::origin or self::axis or self::limit or self::dynamics "
    "or self::mimic)]",
    "joint/dynamics/@*[name() != 'damping' and name() != 'friction']",
    "joint/limit/@*[name() != 'lower' and name() != 'upper' and name() != 'effort' and name() != 'velocity']",
    "joint[@type = 'fixed']/mimic",
)


@dataclass(frozen=True)
class LinkDraft:
    joint: Entry | None = None
    inertial: Entry | None = None
    shapes: Mapping[str, list[Entry]] = field(default_factory=dict)
    inertial_faults: tuple[str, ...] = ()
    joint_faults: tuple[str, ...] = ()

    @property
    def faults(self) -> tuple[str, ...]:
        """Why this link will not build, each starting with its line in the URDF."""
        return self.joint_faults + self.inertial_faults

    def with_stand_ins(self) -> "LinkDraft":
        """Made-up figures in place of the faulty ones, for finding what touches at rest. Never written."""
        joint = with_stand_in_limits(self.joint) if self.joint and self.joint_faults else self.joint
        return replace(self, joint=joint, inertial=_STAND_IN if self.inertial_faults else self.inertial)

    def lines(self, name: str) -> Iterator[str]:
        yield f"  {flow(name)}:"
        yield from (comment(f"FIX THIS: line {fault}", 2) for fault in self.faults)
        for key, block in (("joint", self.joint), ("inertial", self.inertial)):
            yield from (f"    {key}:", *entries(block, 3)) if block else ()
        if not self.inertial:
            yield "    frame_only: true"
        for key, shapes in self.shapes.items():
            yield from (f"    {key}:", *(f"      - {flow(shape)}" for shape in shapes)) if shapes else ()


def _inertial(link: Element, converter: ShapeConverter) -> LinkDraft:
    element, name = link.find("inertial"), link.get("name")
    if element is None:
        return LinkDraft()
    (mass,) = floats(element.find("mass"), "value")
    tensor = {key: floats(element.find("inertia"), f"i{key}")[0] for key in TENSOR_KEYS}
    if not mass and not any(tensor.values()):
        return LinkDraft()
    origin = placement(element, converter.reader)
    stated: Entry = {"mass": mass, "com": origin.pop("xyz", [0, 0, 0]), **origin, "tensor": tensor}
    try:
        Inertial.model_validate(stated)
    except ValidationError as error:
        if 0 <= mass <= _TOKEN_MASS and max(map(abs, tensor.values())) <= _TOKEN_INERTIA:
            converter.leave_out("token masses that no real body has, from the frames", f"{name} ({mass:g} kg)")
            return LinkDraft()
        reason = error.errors()[0]["msg"].removeprefix("Value error, ")
        if mass == 0:
            reason = "it has inertia but no mass; give it a `mass`, or `frame_only: true` in place of `inertial`"
        elif mass < 0:
            reason = "its mass is below zero"
        return LinkDraft(inertial=stated, inertial_faults=(f"{element.sourceline}: {name}: {reason}",))
    return LinkDraft(inertial=stated)


def _note_what_is_not_carried(root: Element, converter: ShapeConverter) -> None:
    for found in root.xpath(" | ".join(_NOT_CARRIED)):
        # An attribute comes back as lxml's string that knows its element.
        element, attribute = (found, "") if etree.iselement(found) else (found.getparent(), f" {found.attrname}")
        what = f"<{etree.QName(element).localname}{attribute}> in <{element.getparent().tag}>"
        owner = next(above for above in element.iterancestors() if above.getparent() is root)
        converter.leave_out(f"{what}, which a description cannot say, on", owner.get("name", ""))


def _onto_world(links: dict[str, LinkDraft], joints: set[str]) -> tuple[dict[str, LinkDraft], dict[str, Entry]]:
    """A description has no link called `world`: each chain that is fixed to it is a mount.

    Whatever else the URDF gives to the world goes to a new link at the origin.
    """
    world, mounts = links.pop(WORLD), dict[str, Entry]()
    holder = unused("world_base", {name.casefold() for name in links})
    needed = bool(world.inertial or any(world.shapes.values()))
    for name, link in links.items():
        if link.joint and link.joint["parent"] == WORLD:
            if link.joint["type"] == "fixed":
                pose = {key: value for key, value in link.joint.items() if key in ("xyz", "rpy")}
                mounts[name], links[name] = (
                    {"root": name, "joint": link.joint["name"], **pose},
                    replace(link, joint=None),
                )
            else:
                needed, links[name] = True, replace(link, joint=link.joint | {"parent": holder})
    if needed or not mounts:
        joint = unused(f"{holder}_joint", {name.casefold() for name in joints})
        return {holder: world, **links}, {holder: {"root": holder, "joint": joint}, **mounts}
    return links, mounts


def convert_links(
    root: Element, model: Model, converter: ShapeConverter
) -> tuple[dict[str, LinkDraft], dict[str, Entry]]:
    """The links, parents first, and the mounts."""
    elements = {link.get("name"): link for link in root.iterchildren("link")}
    joint_to = {joint.find("child").get("link"): joint for joint in root.iterchildren("joint")}
    _note_what_is_not_carried(root, converter)
    links = {}
    for name in (name for name in model.links if name in elements):
        shapes = {f"{tag}s": converter.shapes(elements[name], tag) for tag in ("visual", "collision")}
        links[name] = replace(_inertial(elements[name], converter), shapes=shapes)
        if (element := joint_to.get(name)) is not None:
            entry = joint_entry(element, str(model.links[name].parent), model, converter.reader)
            links[name] = replace(links[name], joint=entry, joint_faults=joint_faults(element, entry, model))
    weighty = {model.heads[name] for name, link in links.items() if link.inertial}
    for name, moving in ((name, model.links[name].joint) for name in links if name not in weighty):
        if moving:
            remedy = "replace its `frame_only` by an `inertial` or parts"
            reason = f"it moves with {moving.name} but has no mass, which MuJoCo refuses; {remedy}"
            links[name] = replace(links[name], inertial_faults=(f"{elements[name].sourceline}: {name}: {reason}",))
    joints = {joint.get("name") for joint in joint_to.values()}
    if WORLD in links:
        return _onto_world(links, joints)
    base = next(iter(links))
    clash = {"joint": unused(f"{base}_mount", {n.casefold() for n in joints})} if f"{base}_mount" in joints else {}
    return links, {"arm": {"root": base, **clash}}
