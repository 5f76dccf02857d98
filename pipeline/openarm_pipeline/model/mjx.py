"""The variants as MJX can step them. It tests every pair of shapes in every step, so few shapes collide."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from openarm_pipeline.base import layout
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description.mjx import MjxSpec
from openarm_pipeline.model.primitives import primitive_shapes
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.shapes import LinkShapes
from openarm_pipeline.model.variants import assemble, make_chains


@dataclass(frozen=True)
class MjxRobot:
    """Its links touch the scene and not each other, but the pads touch the `obstacles`, and `idle` links nothing."""

    robot: Robot
    idle: frozenset[str]
    obstacles: frozenset[str]


def _with_contacts(robot: Robot, spec: MjxSpec) -> MjxRobot:
    fixed: set[str | None] = {None}
    floating: set[str | None] = set()
    hands: set[str | None] = {arm.hand.link for arm in robot.arms if arm.hand}
    for link in robot.links:
        joint = link.joint
        if joint.parent in fixed and joint.welds:
            fixed.add(link.name)
        if joint.parent in floating or joint.floating:
            floating.add(link.name)
        if joint.parent in hands:
            hands.add(link.name)
    if spec.links is None:
        further = floating | {name for arm in robot.arms if not arm.hand for name in arm.links}
    else:
        further = {link.name for link in robot.links if link.described in spec.links}
    obstacles = frozenset(link.name for link in robot.links if link.described in spec.obstacles)
    idle = {link.name for link in robot.links} - fixed - hands - further - obstacles
    return MjxRobot(robot, frozenset(idle), obstacles)


def mjx_variants(
    derivation: Derivation, shapes: Mapping[str, LinkShapes], variants: Mapping[str, Robot]
) -> dict[str, MjxRobot]:
    """By the name of the variant; none unless the description asks for them."""
    if (spec := derivation.description.mjx) is None:
        return {}
    primitives, found = primitive_shapes(derivation.description, shapes), {}
    for name, full in variants.items():
        robot = assemble(derivation, name, make_chains(derivation, name, primitives))
        found[name] = _with_contacts(replace(robot, name=layout.mjx_variant(name), excludes=full.excludes), spec)
    return found
