"""The tree that the joints make of the bodies. USD lists bodies side by side, and a joint may point either way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from openarm_validation.model.kinematics import angle_between, inverse, norm, pose
from openarm_validation.model.robot import WORLD, Array, Joint, Link
from openarm_validation.readers.usd.bodies import Body, body_at, unique_names
from openarm_validation.readers.usd.joints import Freedom, freedoms, read_joint
from openarm_validation.readers.usd.stage import Prim, Stage, rotation, schemas, target, value, vector
from openarm_validation.text.wording import degrees, millimetres

_TYPES = {f"Physics{kind}Joint" for kind in ("", "Fixed", "Revolute", "Prismatic", "Spherical", "Distance")}
_STACKABLE = ("PhysicsRevoluteJoint", "PhysicsPrismaticJoint")
_APART = 1e-4  # in metres and radians: what rounding explains between a body's transform and its joint


@dataclass(frozen=True, eq=False)
class Connection:
    """A joint prim: the link at each end, and the joint's frame J in each."""

    name: str
    prim: Prim
    ends: tuple[str, str]
    X_LJ: tuple[Array, Array]


def _end(stage: Stage, prim: Prim, side: int, bodies: Mapping[Any, Body]) -> tuple[str, Array] | None:
    """A joint that names no body, or a prim that lies on none, holds on to the world."""
    position, turn = vector(prim, f"physics:localPos{side}"), rotation(prim, f"physics:localRot{side}")
    if (path := target(prim, f"physics:body{side}")) is None:
        return WORLD, pose(stage.R_WS @ turn, stage.metre * stage.R_WS @ position)
    if body := bodies.get(path):
        return body.name, pose(turn, body.scale @ position)
    if not (holder := stage.usd.GetPrimAtPath(path)) or not holder.IsActive():
        stage.report("error", "structure", prim.GetName(), f"its body{side} is {path}, which does not exist")
        return None
    X_WH, scale = stage.placement(holder)
    X_WJ, body = X_WH @ pose(turn, scale @ position), body_at(path, bodies)
    return (body.name, inverse(body.X_WB) @ X_WJ) if body else (WORLD, X_WJ)


def find_connections(stage: Stage, bodies: Mapping[Any, Body]) -> list[Connection]:
    prims = [prim for prim in stage.prims if prim.GetTypeName() in _TYPES and value(prim, "physics:jointEnabled", 1)]
    found = []
    for prim, name in zip(prims, unique_names(prims), strict=True):
        first, second = (_end(stage, prim, side, bodies) for side in (0, 1))
        if first and second:
            found.append(Connection(name, prim, (first[0], second[0]), (first[1], second[1])))
    return found


def _check_drawn(stage: Stage, joint: Connection, free: list[Freedom], X_WB: Mapping[str, Array]) -> None:
    """A file may draw a joint anywhere along its travel, but not apart."""
    X_01 = inverse(X_WB[joint.ends[0]] @ joint.X_LJ[0]) @ X_WB[joint.ends[1]] @ joint.X_LJ[1]
    shift = norm(np.delete(X_01[:3, 3], [each.axis for each in free if each.kind == "prismatic"]))
    turning = [each for each in free if each.kind != "prismatic"]
    if not turning:
        turn = float(angle_between(X_01[:3, :3], np.eye(3)))
    elif [each.kind for each in turning] == ["revolute"]:
        turn = 2 * np.arcsin(min(norm(X_01[:3, turning[0].axis] - np.eye(3)[turning[0].axis]) / 2, 1.0))
    else:
        turn = 0.0
    if gaps := [millimetres(shift)] * (shift > _APART) + [degrees(turn)] * bool(turn > _APART):
        drawn = f"its bodies are drawn {' and '.join(gaps)} from where it holds them"
        stage.report("warning", "pose", joint.name, f"{drawn}, and jump there at the first step")


def _links_of(stage: Stage, stack: list[Connection], parent: Link, X_WB: Mapping[str, Array]) -> Iterator[Link]:
    """The child, after one link for each further way in which the joints of `stack` let it move."""
    first = stack[0]
    inner = first.ends.index(parent.name)
    free = [(joint, freedom) for joint in stack for freedom in freedoms(stage, joint.prim, joint.name)]
    child, X_WL = first.ends[1 - inner], parent.X_WL @ first.X_LJ[inner] @ inverse(first.X_LJ[1 - inner])
    if parent.name == WORLD and not free and value(first.prim, f"physics:localPos{inner}") is None:
        X_WL = X_WB[child]  # as Isaac Sim fixes a base: where it stands
    elif stage.whole and len(stack) == 1:
        _check_drawn(stage, first, [freedom for _, freedom in free], X_WB)
    above = parent.name
    for count, (joint, freedom) in enumerate(reversed(free) if inner else free, 1):
        name = joint.name if len(free) <= len(stack) else f"{joint.name}:{freedom.instance}"
        link, X_CJ = child if count == len(free) else f"{child} ({name})", joint.X_LJ[1 - inner]
        axis = X_CJ[:3, freedom.axis] * (-1 if inner else 1)
        moving = read_joint(stage, joint.prim, freedom, Joint(name, freedom.kind, link, axis, X_CJ[:3, 3]))
        yield Link(link, above, X_WL, joint=moving, role="link" if link == child else "between")
        above = link
    if not free:
        yield Link(child, above, X_WL)


def _stack(joint: Connection, neighbours: list[Connection]) -> list[Connection]:
    """Hinges and slides between the same two bodies add up, as they do in the MJCF that such a file comes from."""
    stack = [each for each in neighbours if each.ends == joint.ends and each.prim.GetTypeName() in _STACKABLE]
    return stack if joint in stack else [joint]


def _unjoined(body: Body) -> Link:
    free = Joint(f"joint of {body.name}", "floating", body.name, np.eye(3)[2], np.zeros(3), named=False)
    return Link(body.name, WORLD, body.X_WB, joint=None if value(body.prim, "physics:kinematicEnabled") else free)


def build_tree(stage: Stage, bodies: Mapping[Any, Body], connections: list[Connection]) -> dict[str, Link]:
    """The links at the zero pose, without inertials. A body that nothing joins to the world floats."""
    X_WB = {body.name: body.X_WB for body in bodies.values()} | {WORLD: np.eye(4)}
    joined: dict[str, list[Connection]] = defaultdict(list)
    loops = []
    for joint in connections:
        if value(joint.prim, "physics:excludeFromArticulation") or joint.prim.GetTypeName() == "PhysicsDistanceJoint":
            loops.append(joint)
        elif joint.ends[0] != joint.ends[1]:
            for end in joint.ends:
                joined[end].append(joint)
    children = {joint.ends[1] for joints in joined.values() for joint in joints}
    bases = sorted(
        bodies.values(),
        key=lambda body: ("PhysicsArticulationRootAPI" not in schemas(body.prim), body.name in children),
    )
    links: dict[str, Link] = {}
    used: set[Connection] = set()
    for root in (Link(WORLD, None, np.eye(4)), *map(_unjoined, bases)):
        if root.name in links:
            continue
        links[root.name] = root
        waiting = [(root.name, joint) for joint in reversed(joined[root.name])]
        while waiting:
            parent, joint = waiting.pop()
            if joint in used:
                continue
            used.add(joint)
            if (child := joint.ends[joint.ends[0] == parent]) in links:
                loops.append(joint)
                continue
            used.update(stack := _stack(joint, joined[parent]))
            links |= {link.name: link for link in _links_of(stage, stack, links[parent], X_WB)}
            # Joints that point away come first, so that a loop is cut where two branches meet.
            waiting += [(child, each) for each in reversed(joined[child]) if each.ends[0] == child]
            waiting[:0] = [(child, each) for each in joined[child] if each.ends[0] != child]
    for joint in loops:
        stage.report("warning", "unread", joint.name, "closes a loop, which is left open here")
    return links


def with_world(stage: Stage, bodies: Mapping[Any, Body]) -> dict[Any, Body]:
    """A body called `world` is the world, as in URDF, if it is fixed at the origin. Else it goes by its path."""
    for path, body in bodies.items():
        if body.name == WORLD:
            fixed = (prim for prim in stage.prims if prim.GetTypeName() == "PhysicsFixedJoint")
            held = any(
                target(prim, "physics:body1") == path
                and not target(prim, "physics:body0")
                and np.allclose(vector(prim, "physics:localPos0"), vector(prim, "physics:localPos1"), 0, 1e-9)
                and np.allclose(rotation(prim, "physics:localRot0"), rotation(prim, "physics:localRot1"), 0, 1e-9)
                for prim in fixed
            )
            if not (held and np.allclose(body.X_WB, np.eye(4), 0, 1e-9)):
                return {**bodies, path: replace(body, name=str(path))}
    return dict(bodies)
