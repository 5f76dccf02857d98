"""An MJCF as a draft. Whatever a description cannot say is kept for the MJCF alone, or listed."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from lxml import etree

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.emit.numbers import number
from openarm_pipeline.tools.init.importing.draft import (
    Draft,
    Entry,
    LinkDraft,
    actuator_name,
    computed_placement,
    coordinates,
    span,
    tensor_entry,
    tidy,
)
from openarm_pipeline.tools.init.importing.mjcf_extras import Extras, ball_angles
from openarm_pipeline.tools.init.importing.mjcf_shapes import ShapeReader
from openarm_pipeline.tools.init.importing.mjcf_source import MjcfSource
from openarm_pipeline.tools.init.importing.motors import own_motors, passive_figures
from openarm_pipeline.tools.init.importing.tree import (
    GIMBAL_LIMIT,
    add_chain,
    let_float,
    mimic_entry,
    onto_world,
    settle_motion,
)
from openarm_pipeline.tools.init.starter import unused
from openarm_pipeline.tools.pieces import pose_from_matrix
from openarm_validation.model.contacts import masked_pairs, never_tested
from openarm_validation.model.drives import actuators_by_joint, is_linear
from openarm_validation.model.kinematics import travel
from openarm_validation.model.robot import UNLIMITED, WORLD, Coupling, Joint, Link, link_pair
from openarm_validation.text.wording import listed

_DESCRIBED = {"name", "type", "pos", "axis", "range", "limited", "ref", "armature", "damping", "frictionloss"}
_DESCRIBED |= {"actuatorfrcrange", "actuatorfrclimited", "springref", "springdamper"}
_LEFT_OUT = {
    "worldbody//light": "lights",
    "visual/* | statistic[@*]": "the viewer's settings",
    "deformable/*": "flexes and skins",
    "extension/*": "plugins",
    "contact/pair": "the settings of contact pairs",
}


class _Tree:
    """Each body becomes a link in the same frame. A joint that shares it, or lies off it, gets a frame link."""

    def __init__(self, source: MjcfSource, draft: Draft, extras: Extras) -> None:
        self._source, self._model, self._draft, self._extras = source, source.model, draft, extras
        self._links = {name.casefold() for name in source.model.links}
        self._joints = {name.casefold() for name in source.model.joints}
        self.balls: dict[str, tuple[str, int]] = {}
        """For each hinge that stands for a ball joint, that joint and the hinge's place among the three."""

    def _pose(self, link: str) -> Pose:
        return pose_from_matrix(self._model.links[link].X_WL)

    def _settings(self, joint: Joint) -> dict[str, str]:
        stated = self._source.elements["joint", joint.name].attrib
        changes = {key: value for key, value in stated.items() if key not in _DESCRIBED}
        compiled = self._source.compiled.joint(joint.name)
        if len(stated.get("damping", "").split()) > 1:
            self._draft.notes.leave_out("damping that is not linear, of", joint.name)
        if compiled.stiffness[0] and len(stated.get("stiffness", "").split()) < 2:
            changes["stiffness"] = number(compiled.stiffness[0])
        if joint.scalar and (rest := self._source.compiled.qpos_spring[compiled.qposadr[0]]):
            changes["springref"] = number(rest)
        return changes

    def _scalar(self, joint: Joint, axis: list[float]) -> Entry:
        kind = "continuous" if joint.kind == "revolute" and joint.limits == UNLIMITED else joint.kind
        entry = {"name": joint.name, "type": kind, "axis": axis}
        entry |= {} if kind == "continuous" else {"range": span(joint.limits)}
        if joint.reference:
            self._draft.notes.add("joints count as before, but are drawn at zero and not at their `ref`", joint.name)
        home = self._model.keys.get("home", {}).get(joint.name, joint.reference)
        self._extras.present.add(("joint", joint.name))
        return entry | ({"home": home} if home else {})

    def _gimbal(self, joint: Joint) -> Iterator[Entry]:
        compiled = self._source.compiled
        self._draft.notes.add("a ball joint is three hinges about X, Y and Z; the second stops by 80°", joint.name)
        start = compiled.joint(joint.name).qposadr[0]
        home = ball_angles(compiled.key("home").qpos[start : start + 4]) if "home" in self._model.keys else [0, 0, 0]
        for index, axis in enumerate(np.eye(3)):
            name = unused(f"{joint.name}_{'xyz'[index]}", self._joints)
            self.balls[name], most = (joint.name, index), min(joint.limits[1], GIMBAL_LIMIT if index == 1 else math.inf)
            entry: Entry = {"name": name, "type": "continuous", "axis": axis.tolist()}
            entry |= {"type": "revolute", "range": [-most, most]} if math.isfinite(most) else {}
            entry |= {"home": tidy(home[index])} if home[index] else {}
            yield entry | passive_figures(replace(joint, limits=(-most, most)), 0)

    def _chain(self, body: Link, joints: list[Joint], parent: str) -> tuple[list[Entry], list[dict[str, str]]]:
        X_WB, last = self._pose(body.name), self._pose(parent)
        chain, settings = list[Entry](), list[dict[str, str]]()
        for joint in joints:
            X_WL = self._pose(joint.link)
            turns = joint.kind in ("revolute", "ball")
            frame = Pose(X_WB.rotation, X_WL.apply(joint.anchor) if turns else X_WB.position)
            if joint.kind == "floating":
                entries = [{"name": joint.name, "type": "floating"}]
                self._extras.present.add(("joint", joint.name))
                if joint.damping or joint.friction or joint.armature:
                    self._draft.notes.leave_out("the damping, friction and armature of free joints", joint.name)
            elif joint.kind == "ball":
                entries = list(self._gimbal(joint))
            else:
                entries = [self._scalar(joint, coordinates(X_WB.rotation.T @ X_WL.rotation @ joint.axis))]
            first, place = entries[0], computed_placement(last.inverse() @ frame)
            entries[0] = {"name": first["name"], "type": first["type"], **place, **first}
            chain, last = [*chain, *entries], frame
            settings += [{} if joint.kind == "floating" else self._settings(joint)] * len(entries)
        if (rest := computed_placement(last.inverse() @ X_WB)) or not chain:
            chain.append({"name": unused(f"{body.name}_fixed", self._joints), "type": "fixed", **rest})
        return chain, settings

    def add(self, body: Link) -> None:
        joints, above = [body.joint] if body.joint else [], self._model.links[str(body.parent)]
        while above.role == "between" and above.joint:
            joints, above = [above.joint, *joints], self._model.links[str(above.parent)]
        chain, settings = self._chain(body, joints, above.name)
        link = LinkDraft(lines={"inertial": body.line, "joint": body.joint.line if body.joint else None})
        if (own := body.inertial).mass or own.tensor.any():
            link.inertial = {"mass": tidy(own.mass), "com": coordinates(own.com), "tensor": tensor_entry(own.tensor)}
        if body.mass_from == "geometry":
            self._draft.notes.add(
                "inertials that MuJoCo works out from geoms are stated as it finds them, for", body.name
            )
        if len(chain) > 1:
            self._draft.notes.add("frame links carry the joints that share a body or lie off its origin, at", body.name)
        frames = add_chain(self._draft, body.name, link, above.name, chain, self._links)
        if self._source.compiled.opt.density or self._source.compiled.opt.viscosity:
            for frame in frames:
                self._extras.keep_out_of_fluid(frame)
        for joint, changes in zip(chain, settings, strict=False):
            self._extras.change(body.name, "joint", joint["name"], changes)
        stated = self._source.elements["body", body.name].attrib
        own_keys = set(stated) - {"name", "pos", "quat", "childclass"}
        self._extras.change(body.name, "body", body.name, {key: stated[key] for key in sorted(own_keys)})
        self._extras.present.add(("body", body.name))


def _straight(source: MjcfSource, draft: Draft, coupling: Coupling, leader: str) -> tuple[float, float]:
    """Multiplier and offset."""
    if is_linear(coupling):
        return coupling.polynomial[1], coupling.polynomial[0]
    q = np.linspace(*travel(source.model.joints[leader]), 101)
    curve = np.polyval(coupling.polynomial[::-1], q)
    multiplier, offset = np.polyfit(q, curve, 1).tolist()
    miss = f"{np.abs(multiplier * q + offset - curve).max():.2g} {source.model.joints[coupling.follower].unit}"
    draft.notes.add("a mimic is linear, so these follow the nearest line", f"{coupling.follower} (up to {miss} off)")
    return multiplier, offset


def _add_mimics(source: MjcfSource, draft: Draft, extras: Extras) -> set[str]:
    """Returns the joint equalities that are dealt with. Of two coupled joints, one with an actuator leads."""
    joints, driven = draft.joints, actuators_by_joint(source.model)
    elements = [e for e in source.saved.findall("equality/joint") if e.get("active") != "false"]

    def root(name: str) -> str:
        return root(joints[name]["mimic"]["joint"]) if "mimic" in joints[name] else name

    for coupling, element in zip(source.model.couplings, elements, strict=False):
        name, follower, leader = element.get("name"), coupling.follower, coupling.leader
        if leader is None or len(coupling.polynomial) < 2 or root(follower) == root(leader):
            draft.notes.leave_out("equalities that lock a joint, or couple two that are coupled already", name)
            continue
        multiplier, offset = _straight(source, draft, coupling, leader)
        turn_round = "mimic" in joints[follower] or (driven[follower] and not driven[leader])
        if turn_round and "mimic" not in joints[leader] and multiplier:
            follower, leader, multiplier, offset = leader, follower, 1 / multiplier, -offset / multiplier
        if "mimic" in joints[follower]:
            draft.notes.leave_out("equalities between two joints that both follow others", name)
            continue
        joints[follower]["mimic"] = mimic_entry(leader, tidy(multiplier), tidy(offset))
        soft = {"solref": element.get("solref", "0.02 1"), "solimp": element.get("solimp", "0.9 0.95 0.001")}
        joints[follower]["equality"] = name
        etree.SubElement(extras.section("equality", "the softness of mimics"), "joint", name=name, **soft)
    return {element.get("name") for element in elements}


def _add_excludes(source: MjcfSource, draft: Draft, masked: set[tuple[str, str]], holder: str | None) -> None:
    model = source.model
    stated = dict.fromkeys(sorted(model.excludes or ()), "From the MJCF")
    implied = dict.fromkeys(
        sorted(masked - never_tested(model) - stated.keys()), "By the MJCF's contype and conaffinity"
    )
    for pair, why in (stated | implied).items():
        first, second = (holder if name == WORLD else name for name in pair)
        if first and second and first != second:
            draft.excludes[link_pair(first, second)] = why


def _order_controls(source: MjcfSource, draft: Draft, extras: Extras, motors: set[str]) -> list[str]:
    order = [each.name for each in source.model.actuators if ("actuator", each.name) in extras.present]
    usual = [actuator_name(joint) for joint in draft.mounted_joints() if "motor" in joint]
    others = [name for name in order if name not in motors]
    if order != usual + others:
        draft.variant["ctrl_order"] = order
    if others:
        draft.notes.add(
            "these actuators are no plain servo or motor of one joint, so their joints have no `motor`", *others
        )
    return order


def mjcf_draft(source: MjcfSource, floating: bool) -> Draft:
    model, draft = source.model, Draft({WORLD: LinkDraft()})
    if unknown := [name for name, link in model.links.items() if link.mass_from == "unknown"]:
        lost = listed(each.subject for each in model.findings if each.rule == "mesh" and each.severity == "error")
        raise InputError(f"the mass of {listed(unknown)} comes from meshes that are missing: {lost}", file=model.path)
    if len(model.links) == 1:
        raise InputError("has no <body>; if it is part of a model, give the file that includes it", file=model.path)
    for finding in (each for each in model.findings if each.severity == "warning" and each.rule != "engine"):
        draft.notes.add(finding.message, finding.subject)
    extras = Extras(source, draft)
    extras.present.add(("body", WORLD))
    extras.add_options()
    tree = _Tree(source, draft, extras)
    for link in (link for link in model.links.values() if link.role == "link" and link.parent):
        tree.add(link)
    masked, whole = masked_pairs(model, source.compiled)
    if not whole:
        draft.notes.leave_out("contype and conaffinity; two links collide with all their shapes, or with none")
    shapes = ShapeReader(source, draft, extras, keep_masks=whole)
    shapes.add_geoms()
    shapes.add_sites()
    shapes.add_cameras()
    described = {"actuator": own_motors(draft, model, source.spec, model.path.name)}
    described["equality"] = _add_mimics(source, draft, extras)
    extras.add_sections(described)
    world = draft.links[WORLD]
    onto_world(draft)
    if floating:
        let_float(draft)
    _add_excludes(source, draft, masked, next((name for name, link in draft.links.items() if link is world), None))
    settle_motion(draft)
    extras.add_keys(_order_controls(source, draft, extras, described["actuator"]), tree.balls)
    extras.write()
    order = dict.fromkeys(tree.balls.get(joint["name"], (joint["name"],))[0] for joint in draft.mounted_joints())
    if list(order) != list(model.joints):
        draft.notes.add("the joints have other places in `qpos`")
    for path, what in _LEFT_OUT.items():
        if source.saved.xpath(path):
            draft.notes.leave_out(what)
    draft.settings["simulation"] = {"timestep": float(source.compiled.opt.timestep)}
    return draft
