"""The crank-slider as it is built: a crank and two rods as bodies of their own, closing a loop with each finger.

All new bodies have the hand's axes and stand at q = 0, so the zero pose closes both loops. The crank's joint counts
from there, positive opening.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from openarm_pipeline.base.spatial import Pose, SpatialInertia
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.crank_slider_cad import Mechanism, Rod, in_hand
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.description.link_poses import joint_pose
from openarm_pipeline.model.robot import Actuator, Arm, Joint, Link, Robot, Shape, Site
from openarm_pipeline.model.shapes import ShapeMaker
from openarm_pipeline.model.variants import depth_first

CRANK = "crank"
CRANK_JOINT = "crank_joint"


def rod_name(rod: Rod) -> str:
    return f"{rod.finger}_rod"


def rod_joint_name(rod: Rod) -> str:
    return f"{rod.finger}_rod_joint"


def loop_positions(mechanism: Mechanism, q: float) -> dict[str, float]:
    """The positions of the crank's, rods' and fingers' joints at the opening `q`."""
    crank = mechanism.linkage.motor_angle(q)
    positions = {CRANK_JOINT: crank}
    for rod in mechanism.rods:
        positions[rod_joint_name(rod)] = mechanism.rod_turn(rod, 0) - mechanism.rod_turn(rod, q) - crank
        positions[rod.joint] = q
    return positions


@dataclass(frozen=True)
class ExactGripper:
    derivation: Derivation
    gripper: Gripper
    mechanism: Mechanism
    looks: Mapping[str, tuple[Shape, ...]]
    """Of the crank and each rod, as saved, in the hand's frame."""

    @staticmethod
    def from_derivation(derivation: Derivation, shapes: ShapeMaker) -> "ExactGripper | None":
        gripper, mechanism = derivation.gripper, derivation.mechanism
        if gripper is None or mechanism is None:
            return None
        groups = {CRANK: mechanism.crank} | {rod_name(rod): (rod.part,) for rod in mechanism.rods}
        looks = {name: shapes.part_visuals(name, parts, mechanism.hand) for name, parts in groups.items()}
        return ExactGripper(derivation, gripper, mechanism, looks)

    def _moving_link(self, name: str, parts: tuple[str, ...], joint: Joint, X_LS: Pose) -> Link:
        """A link of `parts`, where X_LS takes them from their saved place in the hand into the link's frame."""
        masses, placed = self.derivation.allocation.masses, self.derivation.parts
        saved = SpatialInertia.from_sum(in_hand(placed[p], self.mechanism.hand).scaled(masses[p]) for p in parts)
        visuals = tuple(replace(shape, pose=X_LS) for shape in self.looks[name])
        return Link(name, joint, saved.transformed(X_LS), visuals)

    def _crank(self, home: Mapping[str, float]) -> Link:
        mechanism, motor = self.mechanism, self.gripper.motor
        X_HC = Pose(position=mechanism.centre)
        joint = Joint(
            CRANK_JOINT,
            mechanism.hand,
            X_HC,
            "revolute",
            -mechanism.axis,
            (0.0, loop_positions(mechanism, self.gripper.spec.stroke)[CRANK_JOINT]),
            home[CRANK_JOINT],
            motor.peak_torque,
            motor.speed,
            motor.armature,
            linkage=True,
        )
        return self._moving_link(CRANK, mechanism.crank, joint, X_HC.inverse() @ mechanism.crank_motion(0))

    def _rod(self, rod: Rod, home: Mapping[str, float]) -> Link:
        mechanism, name = self.mechanism, rod_joint_name(rod)
        pin = mechanism.crank_motion(0).apply(rod.crank_pivot)
        X_CR = Pose(position=pin - mechanism.centre)
        joint = Joint(name, CRANK, X_CR, "continuous", -mechanism.axis, home=home[name], linkage=True)
        link = self._moving_link(rod_name(rod), (rod.part,), joint, Pose(position=-pin) @ mechanism.rod_motion(rod, 0))
        end = rod.slider_pivot - mechanism.saved * rod.slide - pin
        return replace(link, sites=(Site(f"{rod_name(rod)}_end", Pose(position=end)),))

    def _without_linkage(self, link: Link) -> Link:
        """The hand or a finger, less its share of crank and rods. It works on a stated inertial too."""
        pieces = self.derivation.bodies[link.name].pieces
        removed = [pieces[name].scaled(-1) for name in self.mechanism.moving_parts if name in pieces]
        inertia = SpatialInertia.from_sum([link.inertia, *removed])
        if reason := inertia.impossibility():
            message = f"less the crank and rods, no real body has this inertia: {reason}"
            raise self.derivation.description.error(("links", link.name), message)
        return replace(link, inertia=inertia)

    def _finger(self, link: Link, rod: Rod) -> Link:
        X_HF = joint_pose(self.derivation.description.joints[rod.joint], self.mechanism.saved)
        pivot = Site(f"{rod.finger}_pivot", Pose(position=X_HF.inverse().apply(rod.slider_pivot)))
        joint = replace(link.joint, armature=0.0, mimic=None, effort=None)
        return replace(self._without_linkage(link), joint=joint, sites=(*link.sites, pivot))

    def _actuator(self, servo: bool) -> Actuator:
        spec, stroke = self.gripper.spec, self.gripper.spec.stroke
        travel = loop_positions(self.mechanism, stroke)[CRANK_JOINT]
        low, high = spec.control_range or (0.0, stroke)
        targets = (low * self.gripper.gear_ratio, travel + (high - stroke) * self.gripper.gear_ratio)
        kp = spec.kp if servo else None
        return Actuator(spec.actuator, (CRANK_JOINT,), self.gripper.motor.peak_torque, kp, spec.kd, targets)

    def put_into(self, chain: Robot) -> Robot:
        """`chain` with its reduced gripper replaced, if it has one."""
        mechanism, spec = self.mechanism, self.gripper.spec
        links = {link.name: link for link in chain.links}
        if mechanism.hand not in links:
            return chain
        home = loop_positions(mechanism, links[mechanism.rods[0].finger].joint.home)
        links[mechanism.hand] = self._without_linkage(links[mechanism.hand])
        links |= {rod.finger: self._finger(links[rod.finger], rod) for rod in mechanism.rods}
        added = [self._crank(home), *(self._rod(rod, home) for rod in mechanism.rods)]
        if taken := [link.name for link in added if link.name in links]:
            raise self.derivation.description.error(("links", taken[0]), "the exact gripper needs this name")
        crank_drive = self._actuator(servo=spec.control == "position")
        return replace(
            chain,
            links=depth_first([*links.values(), *added]),
            actuators=tuple(crank_drive if old.joints == spec.joints else old for old in chain.actuators),
            loops=tuple((f"{rod_name(rod)}_end", f"{rod.finger}_pivot") for rod in mechanism.rods),
        )

    def alone(self, name: str, chain: Robot) -> Robot:
        """The hand of `chain` and all on it, fixed at the origin, with the motor's torque on the crank."""
        whole = self.put_into(chain)
        kept: dict[str, Link] = {}
        for link in whole.links:
            if link.name == self.mechanism.hand:
                kept[link.name] = replace(link, joint=Joint("mount", None, Pose()))
            elif link.joint.parent in kept:
                kept[link.name] = link
        excludes = {pair: reason for pair, reason in whole.excludes.items() if set(pair) <= kept.keys()}
        keys = {"reference": loop_positions(self.mechanism, self.mechanism.reference)}
        joints = tuple(link.joint.name for link in kept.values() if link.joint.type != "fixed")
        return replace(
            whole,
            name=name,
            links=tuple(kept.values()),
            actuators=(self._actuator(servo=False),),
            excludes=excludes,
            colliding=tuple(pair for pair in whole.colliding if set(pair) <= kept.keys()),
            keys=keys,
            arms=(Arm(name, tuple(kept), joints, (), None, chain.arms[0].hand),),
        )
