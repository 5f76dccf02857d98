"""Warnings about joints, frames and parts that do not fit the CAD."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.link_solids import LinkSolids, link_solids
from openarm_pipeline.description import Description
from openarm_pipeline.description.link_poses import joint_pose, with_mimics
from openarm_pipeline.description.links import JointSpec
from openarm_pipeline.geometry.contact.fit import Island, JointFit, islands, joint_fit
from openarm_pipeline.geometry.contact.mates import MISASSEMBLED, REACH
from openarm_pipeline.geometry.contact.rounds import Line
from openarm_pipeline.geometry.contact.solid import Solid, box_gaps, size_of
from openarm_validation.text.wording import degrees, figure, listed, millimetres

_FRAME_SHIFT, _FRAME_TURN = 5e-4, math.radians(0.25)  # beyond what rounding a few typed figures adds up to
_TURN, _SLIDE = math.radians(20), 5e-3
_LEAST_ROOM = 0.15  # of such a step; with less, the joint is at its limit
_WIDEST_GAP, _WIDEST_GAP_SHARE = 0.01, 0.1  # m, and of the larger link's size; what joins them may not be drawn


@dataclass(frozen=True)
class CadFit:
    warnings: tuple[BuildWarning, ...] = ()
    unchecked: tuple[str, ...] = ()
    """What could not be checked, and why."""


def _point(point: Array) -> str:
    return f"[{', '.join(f'{round(value * 1e3, 2) + 0.0:g} mm' for value in point.tolist())}]"


def _travel(joint: JointSpec, q: float) -> str:
    return millimetres(q) if joint.type == "prismatic" else degrees(q)


def _apart(a: Pose, b: Pose) -> tuple[float, float]:
    """The distance and the angle between two frames."""
    cosine = (np.trace(a.rotation.T @ b.rotation) - 1) / 2
    return float(np.linalg.norm(a.position - b.position)), math.acos(np.clip(cosine, -1, 1))


def _agree(a: Pose, b: Pose) -> bool:
    shift, turn = _apart(a, b)
    return shift <= _FRAME_SHIFT and turn <= _FRAME_TURN


def _position(joint: JointSpec, X_PC: Pose) -> float:
    """The joint's position that comes nearest to this pose."""
    moved, axis = joint.pose.inverse() @ X_PC, np.array(joint.axis or (0, 0, 0))
    if joint.type == "prismatic":
        return float(moved.position @ axis)
    w, *xyz = moved.as_wxyz()
    return 2 * math.atan2(axis @ xyz, w)


def _frame_warnings(derivation: Derivation) -> Iterator[BuildWarning]:
    d = derivation.description
    for name, cad in derivation.cads.items():
        positions = with_mimics(d, d.cad[name].saved_at)
        for link, spec in d.links.items():
            if not (joint := spec.joint) or link not in cad.frames or joint.parent not in cad.frames:
                continue
            X_PC = cad.frames[joint.parent].inverse() @ cad.frames[link]
            expected = joint_pose(joint, positions.get(joint.name, 0.0))
            if _agree(X_PC, expected):
                continue
            (shift, turn), q = _apart(X_PC, expected), _position(joint, X_PC)
            sizes = [millimetres(shift)] * (shift > _FRAME_SHIFT) + [degrees(turn)] * (turn > _FRAME_TURN)
            advice = "the models show it displaced by that much. Correct the joint, or leave the link out of `frames`"
            if _agree(X_PC, joint_pose(joint, q)):
                advice = f"if the file is saved with {joint.name} at {_travel(joint, q)}, say so in `saved_at`"
            where = f"{' and '.join(sizes)} from where {joint.name} puts it"
            yield BuildWarning("frame-off-joint", link, f"cad.{name}.frames has it {where}; {advice}")


def _line(joint: JointSpec, X_WL: Pose) -> Line:
    return Line(X_WL.position, X_WL.rotation @ np.array(joint.axis))


def _is_idler(d: Description, solids: LinkSolids, body: str, group: Sequence[Solid]) -> bool:
    """Whether they sit on the axis of one of the body's joints, against the link across it, as a far bearing does."""
    for link, spec in d.links.items():
        if spec.joint and spec.joint.type in ("revolute", "continuous"):
            sides = {solids.body_of[link], solids.body_of[spec.joint.parent]}
            radii = _line(spec.joint, solids.poses[link]).radii(np.array([solid.inertia.com for solid in group]))
            if body in sides and radii.max() < MISASSEMBLED:
                (other,) = sides - {body}
                across = solids.rigid.get(other, ())
                if across and box_gaps(group, across).min() < REACH and size_of(group) < size_of(across) / 2:
                    return True
    return False


def _island_warnings(solids: LinkSolids, body: str, island: Island, group: Sequence[Solid]) -> Iterator[BuildWarning]:
    others = [solid for other, members in solids.rigid.items() if other != body for solid in members]
    advice = "check its `link`, and where the CAD has it"
    if others and (gaps := box_gaps(group, others).min(axis=0)).min() < min(island.gap, MISASSEMBLED):
        beside = others[int(gaps.argmin())]
        advice = f"it lies beside {beside.name}; does it belong to {solids.owners[beside].link}?"
    for owner in dict.fromkeys(solids.owners[solid] for solid in group):
        if owner.part:  # a link's `visuals` carry no mass
            paths = listed([solid.name for solid in group if solids.owners[solid] == owner], 3)
            apart = f"is on {owner.link}, but hangs {millimetres(island.gap)} from the rest of it ({island.nearest})"
            yield BuildWarning("part-adrift", owner.part, f"{paths} {apart}; {advice}")


def _part_warnings(d: Description, solids: LinkSolids, body: str) -> Iterator[BuildWarning]:
    members = solids.rigid[body]
    if len(members) < 2 or not any(solids.owners[solid].part for solid in members):
        return
    for island in islands(members, solids.bridges.get(body, ())):
        group = [solid for solid in members if solid.name in island.parts]
        if not _is_idler(d, solids, body, group):
            yield from _island_warnings(solids, body, island, group)


def _steps(joint: JointSpec, q: float, limits: tuple[float, float] | None) -> list[float]:
    """A little way from `q` in each direction that the limits allow."""
    step = _SLIDE if joint.type == "prismatic" else _TURN
    low, high = limits or (-math.inf, math.inf)
    return [way for way in (min(step, high - q), max(-step, low - q)) if abs(way) >= _LEAST_ROOM * step]


def _complete(d: Description, solids: LinkSolids, body: str) -> bool:
    """Whether all of the body is in the CAD, as far as the description tells."""
    links = [link for link, owner in solids.body_of.items() if owner == body]
    drawn_otherwise = any(not visual.parts for link in links for visual in d.links[link].visuals)
    return not drawn_otherwise and not solids.bridges.get(body)


def _joint_warning(link: str, joint: JointSpec, fit: JointFit, X_PW: Pose, X_LW: Pose) -> BuildWarning | None:
    both, frame = f"{joint.parent} and {link}", f"in {joint.parent}'s frame"
    if fit.feature:
        direction = figure((X_LW.rotation @ fit.feature_axis).round(4))
        message = (
            f"its axis is {millimetres(round(fit.miss, 5))} and {degrees(round(fit.skew, 5))} off {fit.feature}, where "
            f"{both} meet. That has its centre at {_point(X_PW.apply(fit.feature_centre))} {frame}, and runs along "
            f"{direction}"
        )
        return BuildWarning("joint-off-bore", joint.name, message)
    if fit.beside:
        message = (
            f"it lies {millimetres(fit.beside)} or more from where {both} meet, which is near "
            f"{_point(X_PW.apply(fit.meeting).round(3))} {frame}; check its `xyz`, `axis` and `parent`"
        )
        return BuildWarning("joint-misplaced", joint.name, message)
    if fit.clashing:
        message = (
            f"whichever way it may move, within {_travel(joint, abs(fit.clash_step))} it drives {fit.clashing[1]} into "
            f"{fit.clashing[0]}; check its `xyz` and `axis`, and the `link` of these parts"
        )
        return BuildWarning("joint-jams", joint.name, message)
    return None


def _measure(d: Description, solids: LinkSolids, link: str, joint: JointSpec) -> JointFit:
    parent, child = solids.rigid[solids.body_of[joint.parent]], solids.rigid[link]
    steps = _steps(joint, solids.positions.get(joint.name, 0.0), joint.range)
    line, deflection = _line(joint, solids.poses[link]), max(float(cad.deflection) for cad in d.cad.values())
    return joint_fit(parent, child, line, joint.type == "prismatic", steps, deflection)


def _joint_warnings(
    d: Description, solids: LinkSolids, link: str, joint: JointSpec, fit: JointFit
) -> Iterator[BuildWarning]:
    bodies = solids.body_of[joint.parent], link
    widest = max(_WIDEST_GAP, _WIDEST_GAP_SHARE * max(size_of(solids.rigid[body]) for body in bodies))
    if warning := _joint_warning(link, joint, fit, solids.poses[joint.parent].inverse(), solids.poses[link].inverse()):
        yield warning
    elif fit.gap > widest and not fit.on_bores and all(_complete(d, solids, body) for body in bodies):
        message = (
            f"{joint.parent} and {link} do not meet: their nearest parts, {' and '.join(fit.nearest)}, are "
            f"{millimetres(fit.gap)} apart; check its `parent`, and the `link` of the parts between them"
        )
        yield BuildWarning("joint-misplaced", joint.name, message)


def _drawn(solids: LinkSolids, link: str) -> bool:
    return any(solid.exact for solid in solids.rigid.get(solids.body_of[link], ()))


def check_cad_fit(derivation: Derivation) -> CadFit:
    d = derivation.description
    if not d.cad:
        return CadFit()
    warnings, solids = list(_frame_warnings(derivation)), link_solids(derivation)
    displaced = {solids.body_of[warning.subject] for warning in warnings}  # further warnings would only follow from it
    for body in solids.rigid:
        if body not in displaced:
            warnings += _part_warnings(d, solids, body)
    unchecked: dict[str, list[str]] = defaultdict(list)
    for link, spec in d.links.items():
        if not (joint := spec.joint) or joint.type == "fixed":
            continue
        if link in displaced:
            unchecked["not checked against the CAD, since `frames` disagrees"].append(joint.name)
        elif not (_drawn(solids, joint.parent) and _drawn(solids, link)):
            unchecked["not checked against the CAD, since a link on one side draws no CAD part"].append(joint.name)
        else:
            fit = _measure(d, solids, link, joint)
            warnings += _joint_warnings(d, solids, link, joint, fit)
            if joint.type != "prismatic" and not (fit.on_bores or fit.feature):
                unchecked["checked only roughly, since the meshes show no bore or shaft there"].append(joint.name)
    return CadFit(tuple(warnings), tuple(f"{listed(names)}: {why}" for why, names in unchecked.items()))
