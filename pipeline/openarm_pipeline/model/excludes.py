"""Which pairs of links must not collide: those that a joint holds together, and those that always touch."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any

from openarm_pipeline.base.reuse import reusable
from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.description import Description
from openarm_pipeline.model.robot import Link, Robot
from openarm_pipeline.model.statics import sample_poses

POSES = 200
ALWAYS = 0.95  # of the poses; a pair that is free more often can really collide

Pair = tuple[str, str]


def _welds(robot: Robot) -> dict[str | None, str | None]:
    """For each link, the first of those that it is fixed to. None is the world."""
    return {None: None} | {link.name: first for first, links in robot.rigid_bodies().items() for link in links}


def adjacent_pairs(robot: Robot) -> Iterator[Pair]:
    """Colliding links that are welded together, or one joint apart.

    MuJoCo skips most of these by itself, but not those of a base fixed to the world; readers of URDF skip none.
    """
    weld = _welds(robot)
    members: dict[str | None, list[str]] = {None: []}
    hinged: dict[str | None, str | None] = {}
    filled: set[str | None] = {None}
    for link in robot.links:
        members.setdefault(weld[link.name], []).extend([link.name] if link.collisions else [])
        if link.collisions or link.inertia.mass or link.joint.floating:
            filled.add(weld[link.name])
        if link.joint.type != "fixed":
            hinged[link.name] = weld[link.joint.parent]
    for names in members.values():
        yield from combinations(names, 2)
    for child, parent in hinged.items():
        while parent not in filled:  # a bare link only chains two joints, as in a universal joint
            parent = hinged[parent]
        yield from product(members[parent], members[child])


def _add_body(parent: Any, link: Link) -> Any:
    import mujoco

    joint = link.joint
    body = parent.add_body(name=link.name, pos=joint.origin.position, quat=joint.origin.as_wxyz())
    body.explicitinertial = True
    body.mass, body.ipos, body.inertia = 1.0, [0.0] * 3, [1.0] * 3  # only the shapes count here
    if joint.floating:
        body.add_freejoint()
    if joint.type != "fixed":
        kind = mujoco.mjtJoint.mjJNT_SLIDE if joint.type == "prismatic" else mujoco.mjtJoint.mjJNT_HINGE
        body.add_joint(name=joint.name, type=kind, axis=joint.axis)
    for shape in link.collisions:
        geom = body.add_geom(pos=shape.pose.position, quat=shape.pose.as_wxyz())
        geom.type = getattr(mujoco.mjtGeom, f"mjGEOM_{shape.kind.upper()}")
        geom.size[: len(shape.size)] = shape.half_size
        geom.meshname = shape.mesh.stem if shape.mesh else ""
    return body


def _collision_model(robot: Robot) -> Any:
    """The robot's joints and collision shapes in MuJoCo."""
    import mujoco

    spec = mujoco.MjSpec()
    bodies: dict[str | None, Any] = {None: spec.worldbody}
    for link in robot.links:
        bodies[link.name] = _add_body(bodies[link.joint.parent], link)
    meshes = {shape.mesh.stem: shape.mesh.mesh for link in robot.links for shape in link.collisions if shape.mesh}
    for stem, mesh in meshes.items():
        shell = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
        spec.add_mesh(name=stem, uservert=mesh.vertices.ravel(), userface=mesh.faces.ravel(), inertia=shell)
    for first, second in robot.excludes:
        spec.add_exclude(bodyname1=first, bodyname2=second)
    return spec.compile()


def touching_pairs(robot: Robot, d: Description) -> list[Pair]:
    """The pairs that touch at nearly all sampled poses."""
    shapes_only = tuple(
        Link(link.name, link.joint, SpatialInertia(), collisions=link.collisions) for link in robot.links
    )
    try:
        return _touching(Robot(robot.name, shapes_only, excludes=robot.excludes))
    except ValueError as error:
        raise d.error((), f"MuJoCo refuses {robot.name}: {' '.join(str(error).split())}") from None


@reusable
def _touching(robot: Robot) -> list[Pair]:
    import mujoco

    model = _collision_model(robot)
    data = mujoco.MjData(model)
    addresses = [model.joint(joint.name).qposadr[0] for joint in robot.moving_joints]
    counts: Counter[tuple[int, ...]] = Counter()
    for q in sample_poses(robot, POSES):
        data.qpos[addresses] = q
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        counts.update({tuple(sorted(pair)) for pair in model.geom_bodyid[data.contact.geom].tolist()})
    return [(model.body(a).name, model.body(b).name) for (a, b), count in counts.items() if count >= ALWAYS * POSES]


def _check_colliding(robot: Robot, d: Description) -> None:
    """A pair that is to collide must be able to, in every format."""
    links, weld = {link.name: link for link in robot.links}, _welds(robot)
    for pair in robot.colliding:
        a, b = weld[pair[0]], weld[pair[1]]
        if bare := [name for name in pair if not links[name].collisions]:
            reason = f"{bare[0]} has no collision shape"
        elif pair in robot.excludes or pair[::-1] in robot.excludes:
            reason = "`exclude` lists them too"
        elif a == b:
            reason = "they are fixed to each other"
        elif a and b and (weld[links[a].joint.parent] == b or weld[links[b].joint.parent] == a):
            reason = "MuJoCo skips two moving links with one joint between them"
        else:
            continue
        key = ("variants", robot.name, "collide")
        own = robot.name in d.variants and pair in d.variants[robot.name].collide
        raise d.error(key if own else ("collide",), f"{pair[0]} and {pair[1]} cannot collide in {robot.name}: {reason}")


def with_excludes(robot: Robot, d: Description) -> Robot:
    """`robot` with the derived excludes beside its stated ones, in the order of its links."""
    _check_colliding(robot, d)
    kept = {frozenset(pair) for pair in robot.colliding}
    order = {link.name: index for index, link in enumerate(robot.links)}

    def joined(*groups: Mapping[Pair, str]) -> Robot:
        pairs = {
            (min(pair, key=order.__getitem__), max(pair, key=order.__getitem__)): why
            for group in groups
            for pair, why in group.items()
            if frozenset(pair) not in kept
        }
        return replace(robot, excludes=dict(sorted(pairs.items(), key=lambda item: [order[name] for name in item[0]])))

    known = joined(robot.excludes, dict.fromkeys(adjacent_pairs(robot), "Adjacent"))
    if sum(bool(link.collisions) for link in robot.links) < 2:
        return known
    return joined(known.excludes, dict.fromkeys(touching_pairs(known, d), "Always"))
