"""All the robots of one description."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from openarm_pipeline.base import layout
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.description import Description
from openarm_pipeline.description.schema import PayloadSpec
from openarm_pipeline.model.chain import make_chain
from openarm_pipeline.model.closed_loop import ExactGripper
from openarm_pipeline.model.evidence import Record, evidence
from openarm_pipeline.model.excludes import with_excludes
from openarm_pipeline.model.mjx import MjxRobot, mjx_variants
from openarm_pipeline.model.naming import named_in
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.ros import RosPackage, ros_package
from openarm_pipeline.model.shapes import LinkShapes, ShapeMaker
from openarm_pipeline.model.variants import assemble, make_chains


@dataclass(frozen=True)
class RobotSet:
    name: str
    variants: Mapping[str, Robot]
    exact_variants: Mapping[str, Robot]
    """The same with closed-loop grippers, by the name of each variant that asks for them."""
    exact_gripper: Robot | None
    """The closed-loop gripper alone."""
    scene: str
    """The variant that stands in the scene."""
    gripper: Gripper | None
    payload: PayloadSpec | None
    ros: RosPackage | None
    evidence: Record
    shapes: Mapping[str, LinkShapes]
    """By the description's link."""
    formats: tuple[str, ...]
    """Those that the description asks for."""
    mjx: Mapping[str, MjxRobot] = field(default_factory=dict)
    """By the name of the variant, if the description asks for them."""

    @property
    def robots(self) -> list[Robot]:
        alone = [self.exact_gripper] if self.exact_gripper else []
        return [*self.variants.values(), *alone, *self.exact_variants.values()]

    def named_in(self, file_format: str) -> "RobotSet":
        """With the variants' links under that format's names."""
        return replace(self, variants={name: named_in(robot, file_format) for name, robot in self.variants.items()})


def _check_file_names(d: Description, robots: list[Robot]) -> None:
    taken = {layout.SCENE}
    for robot in robots:
        name = layout.model_file("mjcf", robot.name).lower()
        if name in taken:
            raise d.error(("variants",), f"two files would be called {name}; rename the variant")
        taken.add(name)


def make_robots(derivation: Derivation, progress: Callable[[str], None] | None = None) -> RobotSet:
    """Needs a derivation with its assets."""
    d, maker = derivation.description, ShapeMaker(derivation, progress)
    shapes = {link: maker.link_shapes(link) for link in d.links}
    exact = ExactGripper.from_derivation(derivation, maker)
    variants: dict[str, Robot] = {}
    exact_variants: dict[str, Robot] = {}
    alone = None
    for name, spec in d.all_variants().items():
        chains = make_chains(derivation, name, shapes)
        variants[name] = with_excludes(assemble(derivation, name, chains), d)
        if exact and alone is None and (handed := [label for label, chain in chains.items() if chain.arms[0].hand]):
            as_described = make_chain(derivation, shapes, spec.mounts[handed[0]].model_copy(update={"inertials": {}}))
            alone = with_excludes(exact.alone(layout.EXACT_GRIPPER, as_described), d)
        if exact and spec.exact_gripper:
            closed = assemble(derivation, name, {label: exact.put_into(chain) for label, chain in chains.items()})
            exact_variants[name] = with_excludes(replace(closed, name=layout.exact_variant(name)), d)
    ros = ros_package(d, {name: named_in(robot, "urdf") for name, robot in variants.items()})
    scene, gripper = d.scene_variant, derivation.gripper
    robots = RobotSet(
        d.name, variants, exact_variants, alone, scene, gripper, d.payload, ros, evidence(derivation), shapes, d.formats
    )
    mjx = mjx_variants(derivation, shapes, variants)
    _check_file_names(d, [*robots.robots, *(each.robot for each in mjx.values())])
    return replace(robots, mjx=mjx)
