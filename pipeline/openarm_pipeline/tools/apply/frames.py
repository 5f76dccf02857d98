"""Where our frame of each link lies in the file's frame of it.

A frame that differs has two readings: only the frame was chosen differently and the body stayed, or the body was moved
with all that it carries. `compare` lets the inertials help to decide; here they are what is stale, so only joints and
frames count. A is our world and B the file's, both at the zero pose.
"""

from dataclasses import dataclass

import numpy as np

from openarm_pipeline.tools.apply.fitting import Fit
from openarm_pipeline.tools.apply.result import Choices, among
from openarm_validation.model.kinematics import angle_between, inverse, norm
from openarm_validation.model.robot import WORLD, Array, Joint
from openarm_validation.results.values import DEFAULT_TOLERANCE
from openarm_validation.text.wording import degrees, millimetres

# Rounding in each frame of a chain adds up at its end.
_ALONG_A_CHAIN = 10 * DEFAULT_TOLERANCE


@dataclass(frozen=True)
class Frame:
    """`X_TO` is our frame O in their frame T, or None if they are one. With `refused`, `remark` says why."""

    X_TO: Array | None = None
    remark: str = ""
    refused: bool = False


def _gap(fit: Fit, name: str, X_AB: Array, tolerance: float) -> str:
    """How far the file's frame of a link is from ours, in words; none if they agree."""
    X_AO, X_AT = fit.match.a.links[name].X_WL, X_AB @ fit.match.b.links[fit.links[name]].X_WL
    shift, turn = norm(X_AO[:3, 3] - X_AT[:3, 3]), float(angle_between(X_AO[:3, :3], X_AT[:3, :3]))
    shifted = [f"shifted by {millimetres(shift)}"] * (shift > tolerance * fit.match.a.size)
    return " and ".join(shifted + [f"turned by {degrees(turn)}"] * (turn > tolerance))


def _joints(fit: Fit, name: str) -> tuple[Joint, Joint] | None:
    mine = fit.match.a.links[name].joint
    theirs = fit.match.joints.get(mine.name) if mine else None
    return (mine, fit.match.b.joints[theirs]) if mine and theirs else None


def _line(X_AL: Array, joint: Joint) -> tuple[Array, Array]:
    return X_AL[:3, :3] @ joint.axis, X_AL[:3, :3] @ joint.anchor + X_AL[:3, 3]


def _alignment(fit: Fit, mine: Joint, theirs: Joint, X_AB: Array) -> int:
    """1 if two joints make the same motion, -1 if the opposite one, else 0. A slide has a direction but no place."""
    axis, point = _line(fit.match.a.links[mine.link].X_WL, mine)
    other_axis, other_point = _line(X_AB @ fit.match.b.links[theirs.link].X_WL, theirs)
    offset = norm(np.cross(point - other_point, axis)) / fit.match.a.size if mine.kind == "revolute" else 0.0
    same = mine.kind == theirs.kind and max(norm(np.cross(axis, other_axis)), offset) <= _ALONG_A_CHAIN
    return int(np.sign(axis @ other_axis)) if same else 0


def _evidence(fit: Fit, name: str, X_AB: Array) -> tuple[int, int]:
    """How many joints, and how many frames, beyond a link lie where ours do."""
    beyond = fit.descendants(name)
    joints = [pair for link in beyond if (pair := _joints(fit, link))]
    frames = [link for link in beyond if link in fit.links]
    return (
        sum(_alignment(fit, *pair, X_AB) != 0 for pair in joints),
        sum(not _gap(fit, link, X_AB, _ALONG_A_CHAIN) for link in frames),
    )


def _same_zero(fit: Fit, name: str, mine: Joint, theirs: Joint, X_AB: Array) -> bool:
    """Whether a joint that lies where ours does also counts from the same position."""
    sign = _alignment(fit, mine, theirs, X_AB)
    if np.isfinite([*mine.limits, *theirs.limits]).all():
        return bool(np.allclose(mine.limits, sorted(sign * np.array(theirs.limits)), rtol=0, atol=_ALONG_A_CHAIN))
    # With no limits to tell, a frame that is only shifted still shows that a hinge was not turned.
    R_AO, R_BT = fit.match.a.links[name].X_WL[:3, :3], fit.match.b.links[fit.links[name]].X_WL[:3, :3]
    return mine.kind == "revolute" and bool(angle_between(R_AO, X_AB[:3, :3] @ R_BT) <= DEFAULT_TOLERANCE)


def _doubt(fit: Fit, name: str, X_AB: Array, vouched: bool) -> str | None:
    """Why a link cannot be taken to have stayed in place. `vouched`: what it carries shows that it has."""
    if fit.match.in_a.mover[name] != fit.match.in_b.mover[fit.links[name]]:
        return "and another joint moves it"
    if pair := _joints(fit, name):
        if not _alignment(fit, *pair, X_AB):
            return "and its joint does not lie where ours does"
        if not vouched and not _same_zero(fit, name, *pair, X_AB):
            return "and its joint's limits do not show that it has our zero"
    carried = [
        pair
        for link in fit.descendants(name)
        if (pair := _joints(fit, link)) and fit.match.in_a.owner[fit.match.a.links[link].parent or WORLD] == name
    ]
    if carried and not any(_alignment(fit, *pair, X_AB) for pair in carried):
        return "and the joints that it carries do not lie where ours do"
    return None


def find_frames(fit: Fit, choices: Choices) -> dict[str, Frame]:
    """For each of our links that the file has. Each is judged against the nearest one above it."""
    X_AB = {WORLD: np.eye(4)}
    frames = {}
    for name, link in fit.match.a.links.items():
        if link.parent is None:
            continue
        stayed = X_AB[name] = X_AB[link.parent]
        if name not in fit.links:
            continue
        X_BT = fit.match.b.links[fit.links[name]].X_WL
        moved = link.X_WL @ inverse(X_BT)
        if not (gap := _gap(fit, name, stayed, DEFAULT_TOLERANCE)):
            X_AB[name], frames[name] = moved, Frame()
            continue
        for_staying, for_moving = _evidence(fit, name, stayed), _evidence(fit, name, moved)
        carries_along = for_moving > for_staying and for_moving[1] > 0
        # Where a robot or an arm stands is its owner's choice.
        is_base = name in fit.mount_roots or fit.match.in_a.owner[link.parent] == WORLD
        hint = "if it has our frame and only sits elsewhere, say --moved"
        if among(name, choices.moved) or (carries_along and is_base):
            X_AB[name], frames[name] = moved, Frame(None, f"is mounted elsewhere ({gap}); written as we have it")
        elif for_moving > for_staying:
            X_AB[name] = moved if carries_along else stayed
            frames[name] = Frame(None, f"its frame is {gap}, and what it carries went with it; {hint}", refused=True)
        elif doubt := _doubt(fit, name, stayed, vouched=for_staying[0] > for_moving[0]):
            frames[name] = Frame(None, f"its frame is {gap}, {doubt}; {hint}", refused=True)
        else:
            X_TO = inverse(stayed @ X_BT) @ link.X_WL
            frames[name] = Frame(X_TO, f"its frame is {gap}; re-expressed, so that the mass lies where ours does")
    return frames
