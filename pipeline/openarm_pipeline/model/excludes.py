"""Which pairs of links must not collide: those that a joint holds together, and those that always touch."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product

from openarm_pipeline.description import Description
from openarm_pipeline.emit.mjcf.robot import mjcf_file
from openarm_pipeline.emit.obj import mesh_name
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.statics import sample_poses

POSES = 200
ALWAYS = 0.95  # of the poses; a pair that is free more often can really collide

Pair = tuple[str, str]


def adjacent_pairs(robot: Robot) -> Iterator[Pair]:
    """Colliding links that are welded together, or one joint apart.

    MuJoCo skips most of these by itself, but not those of a base fixed to the world; readers of URDF skip none.
    """
    weld: dict[str | None, str | None] = {None: None}
    members: dict[str | None, list[str]] = {None: []}
    hinged = []
    for link in robot.links:
        fixed = link.joint.type == "fixed"
        weld[link.name] = weld[link.joint.parent] if fixed else link.name
        members.setdefault(weld[link.name], []).extend([link.name] if link.collisions else [])
        if not fixed:
            hinged.append((weld[link.joint.parent], link.name))
    for names in members.values():
        yield from combinations(names, 2)
    for parent, child in hinged:
        yield from product(members[parent], members[child])


def touching_pairs(robot: Robot, d: Description, meshes: Mapping[str, bytes]) -> list[Pair]:
    """The pairs that touch at nearly all sampled poses. `meshes` holds the OBJ files by name."""
    import mujoco

    bare = replace(robot, links=tuple(replace(link, visuals=()) for link in robot.links))
    assets = {mesh_name(file): meshes[mesh_name(file)] for file in bare.meshes}
    try:
        model = mujoco.MjModel.from_xml_string(mjcf_file(bare, d).decode(), assets)
    except ValueError as error:
        raise d.error((), f"MuJoCo refuses {robot.name}: {' '.join(str(error).split())}") from None
    data = mujoco.MjData(model)
    counts: Counter[tuple[int, ...]] = Counter()
    for q in sample_poses(robot, POSES):
        data.qpos[:] = q
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        counts.update({tuple(sorted(pair)) for pair in model.geom_bodyid[data.contact.geom].tolist()})
    return [(model.body(a).name, model.body(b).name) for (a, b), count in counts.items() if count >= ALWAYS * POSES]


def with_excludes(robot: Robot, d: Description, meshes: Mapping[str, bytes]) -> Robot:
    """`robot` with the derived excludes beside its stated ones, in the order of its links."""
    order = {link.name: index for index, link in enumerate(robot.links)}

    def joined(*groups: Mapping[Pair, str]) -> Robot:
        pairs = {
            (min(p, key=order.__getitem__), max(p, key=order.__getitem__)): why for g in groups for p, why in g.items()
        }
        return replace(robot, excludes=dict(sorted(pairs.items(), key=lambda item: [order[name] for name in item[0]])))

    known = joined(robot.excludes, dict.fromkeys(adjacent_pairs(robot), "Adjacent"))
    if sum(bool(link.collisions) for link in robot.links) < 2:
        return known
    return joined(known.excludes, dict.fromkeys(touching_pairs(known, d, meshes), "Always"))
