"""Where each link sits, and whether a frame that differs moves the robot or only describes it differently.

Walking out from the world at the zero pose, each matched link gets the rigid motion X_AB that lays B's link onto A's.
If the link's frames coincide under its parent's X_AB, nothing has changed. If not, there are two readings: the link was
moved, with all that it carries, or only its frame was chosen differently. The reading under which more of its contents
coincide wins. Children start from that X_AB, so a moved link is reported once, and nothing beyond it.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from openarm_validation.comparison.context import STRUCTURAL, Context
from openarm_validation.comparison.inertials import merged_inertials
from openarm_validation.model.kinematics import angle_between, cross, inverse, norm, pose
from openarm_validation.model.robot import TOKEN_MASS, WORLD, Array, Inertial, Joint, Link, Model
from openarm_validation.text.wording import against, degrees, millimetres


@dataclass
class _Contents:
    """What a link carries, as pairs of A's and B's, each in its own world at the zero pose."""

    inertials: tuple[Inertial, Inertial]
    joints: list[tuple[Joint, Joint]] = field(default_factory=list)
    frames: list[tuple[Array, Array]] = field(default_factory=list)
    centres: tuple[list[Array], list[Array]] = field(default_factory=lambda: ([], []))


def compare_frames(context: Context) -> None:
    match, a, b = context.match, context.a, context.b
    above = _matched_ancestors(context)
    contents: dict[str, _Contents] = {}  # gathered when the first frame differs
    on_the_world = [name for name, parent in above.items() if parent == WORLD]
    # Rounding adds up, like a random walk, over the links since the two files' frames last coincided.
    unanchored = dict.fromkeys(match.links, 0)
    for name, parent in above.items():
        mine, theirs = a.links[name], b.links[match.links[name]]
        inherited = context.X_AB[name] = context.X_AB[parent]
        unanchored[name] = unanchored[parent] + 1
        if "between" in (mine.role, theirs.role):
            continue
        own = mine.X_WL @ inverse(theirs.X_WL)
        if context.gap(mine.X_WL, inherited @ theirs.X_WL, math.sqrt(unanchored[name]))[0]:
            contents = contents or _contents(context, above)
            readings = (own, inherited, *_shifted(inherited, mine, theirs, contents[name]))
            X_AB = context.X_AB[name] = max(readings, key=lambda X: _agreement(context, contents[name], X))
            _report(context, name, inherited, X_AB, is_base=on_the_world == [name])
        else:
            context.X_AB[name] = own
        if context.X_AB[name] is own:
            unanchored[name] = 0
    for first, second in context.joint_pairs:
        _compare_axis(context, first, second, math.sqrt(1 + unanchored[match.in_a.owner[first.link]]))


def _shifted(inherited: Array, mine: Link, theirs: Link, contents: _Contents) -> list[Array]:
    """Two more readings, for a link that was moved and has another frame too: its origins meet, or its COMs do."""
    points = [(mine.X_WL[:3, 3], theirs.X_WL[:3, 3])]
    if all(inertial.mass > TOKEN_MASS for inertial in contents.inertials):
        points.append((contents.inertials[0].com, contents.inertials[1].com))
    return [pose(inherited[:3, :3], in_a - inherited[:3, :3] @ in_b) for in_a, in_b in points]


def _report(context: Context, name: str, inherited: Array, X_AB: Array, is_base: bool) -> None:
    mine, theirs = context.a.links[name], context.b.links[context.match.links[name]]
    # A joint can only be turned or shifted with its link, so a link with a joint that hangs elsewhere is not moved too.
    if any(
        cause.kind == "parent" and cause.subject in (name, mine.joint and mine.joint.name) for cause in context.causes
    ):
        return
    moved, effect = context.gap(mine.X_WL, inherited @ inverse(X_AB) @ mine.X_WL)
    reframed, frame_effect = context.gap(mine.X_WL, X_AB @ theirs.X_WL)
    if moved and is_base and _may_stand_anywhere(context, name, X_AB):
        context.X_AB_base = X_AB
        context.harmless("frame", name, f"the base is {moved}, but one file leaves open where it stands")
    elif moved and mine.joint and mine.joint.named and mine.joint.scalar:
        direction = _about_own_axis(context, mine.joint, inherited, X_AB)
        context.cause("frame", mine.joint.name, f"origin {moved}{direction}", effect)
    elif moved:
        context.cause("frame", name, f"frame {moved}", effect)
    if reframed:
        # A link with no joint and no mass is there for its frame alone.
        bare = not (mine.joint or theirs.joint) and min(mine.inertial.mass, theirs.inertial.mass) <= TOKEN_MASS
        if bare and name not in context.match.inferred_links:
            context.cause("frame", name, f"frame {reframed}; what it carries stays in place", frame_effect)
        else:
            context.reframed.add(name)
            context.harmless("frame", name, f"frame {reframed}, with its contents written to match")


def _about_own_axis(context: Context, joint: Joint, inherited: Array, X_AB: Array) -> str:
    change = inherited @ inverse(X_AB)
    axis, point = _line(context.a, joint, np.eye(4))
    slip = change[:3, :3] @ point + change[:3, 3] - point
    if joint.kind == "revolute":
        along = norm(change[:3, :3] @ axis - axis) <= context.tolerance and norm(slip) <= context.length_tolerance
    else:
        straight = angle_between(change[:3, :3], np.eye(3)) <= context.tolerance
        along = bool(straight) and norm(cross(slip, axis)) <= context.length_tolerance
    return ", in the joint's own direction: its zero differs" if along else ""


def _may_stand_anywhere(context: Context, name: str, X_AB: Array) -> bool:
    """A floating base may start anywhere. A URDF without a world says which way is up, but not where it stands."""
    ends = ((context.a, name), (context.b, context.match.links[name]))
    joints = [model.links[model.heads[link]].joint for model, link in ends]
    if any(joint and joint.kind != "floating" for joint in joints):
        return False
    upright = angle_between(X_AB[:3, :3], np.eye(3)) <= context.tolerance
    return any(joints) or bool(upright and not (context.a.placed and context.b.placed))


def _matched_ancestors(context: Context) -> dict[str, str]:
    nearest, above = {WORLD: WORLD}, {}
    for name, link in context.a.links.items():
        if link.parent is not None:
            nearest[name] = name if name in context.match.links else nearest[link.parent]
            if name in context.match.links:
                above[name] = nearest[link.parent]
    return above


def _contents(context: Context, above: dict[str, str]) -> dict[str, _Contents]:
    match, a, b = context.match, context.a, context.b
    contents = {name: _Contents(pair) for name, pair in merged_inertials(context).items()}
    for name, parent in above.items():
        contents[parent].frames.append((a.links[name].X_WL, b.links[match.links[name]].X_WL))
    for pair in context.moving:
        for link in {match.in_a.owner[pair[0].link], match.in_a.owner[a.links[pair[0].link].parent or WORLD]}:
            contents[link].joints.append(pair)
    for index, side in enumerate(context.sides):
        for shape in side.model.shapes:
            if shape.collides:
                X_WS = side.model.links[shape.link].X_WL @ shape.X_LS
                contents[side.owner[shape.link]].centres[index].append(X_WS[:3, 3])
    return contents


def _agreement(context: Context, contents: _Contents, X_AB: Array) -> float:
    """How many of a link's contents coincide when B's are moved by X_AB."""
    near, R, p = context.length_tolerance, X_AB[:3, :3], X_AB[:3, 3]
    mine, theirs = contents.inertials[0], contents.inertials[1].moved(X_AB)
    votes = []
    if mine.mass > 0 and theirs.mass > 0:
        votes.append(norm(mine.com - theirs.com) <= near)
        votes.append(norm(mine.tensor - theirs.tensor) <= context.tolerance * norm(mine.tensor))
    for first, second in contents.joints:
        tilt, offset, _ = _axis_gap(context, first, second, X_AB)
        votes.append(tilt <= context.tolerance and offset <= near)
    votes += [norm(X_a[:3, 3] - R @ X_b[:3, 3] - p) <= near for X_a, X_b in contents.frames]
    centres_b = np.reshape(contents.centres[1], (-1, 3)) @ R.T + p
    placed = [bool((np.linalg.norm(centres_b - point, axis=1) <= near).any()) for point in contents.centres[0]]
    return sum(votes) + sum(placed) / max(len(placed), 1)


def _line(model: Model, joint: Joint, X: Array) -> tuple[Array, Array]:
    X_WL = X @ model.links[joint.link].X_WL
    return X_WL[:3, :3] @ joint.axis, X_WL[:3, :3] @ joint.anchor + X_WL[:3, 3]


def _axis_gap(context: Context, first: Joint, second: Joint, X_AB: Array) -> tuple[float, float, bool]:
    """The angle and the distance between two joints' lines, and whether they point opposite ways."""
    (axis_a, point_a), (axis_b, point_b) = _line(context.a, first, np.eye(4)), _line(context.b, second, X_AB)
    if first.kind == "ball":
        return 0.0, norm(point_a - point_b), False
    offset = norm(cross(point_a - point_b, axis_a)) if first.kind == "revolute" else 0.0
    return math.atan2(norm(cross(axis_a, axis_b)), abs(axis_a @ axis_b)), offset, bool(axis_a @ axis_b < 0)


def _compare_axis(context: Context, first: Joint, second: Joint, slack: float) -> None:
    owner = context.match.in_a.owner[first.link]
    if first.kind == "floating" or owner != context.match.in_b.owner[second.link]:
        return
    X_AB = context.X_AB[owner]
    tilt, offset, opposite = _axis_gap(context, first, second, X_AB)
    if tilt > slack * context.tolerance:
        angle = np.pi - tilt if opposite else tilt
        axis_b = context.a.links[first.link].X_WL[:3, :3].T @ _line(context.b, second, X_AB)[0]
        axes = against(first.axis.round(12), axis_b.round(12))
        context.cause("axis", first.name, f"axis turned by {degrees(angle)}: {axes}", angle)
    elif opposite:
        context.flipped.add(first.name)
        context.cause("axis", first.name, "axis flipped", STRUCTURAL)
    if offset > slack * context.length_tolerance:
        context.cause("axis", first.name, f"axis displaced by {millimetres(offset)}", offset / context.size)
