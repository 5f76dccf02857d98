"""The gate's checks of the models against the evidence in their `robot.json`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from openarm_validation.gate.evidence import differences, looks, solver
from openarm_validation.gate.evidence.algebra import SE3, Inertia
from openarm_validation.gate.evidence.bodies import compose, frames_in_cad
from openarm_validation.gate.evidence.closed_loop import closed_loop_gaps
from openarm_validation.gate.evidence.expected import Chain, Expected, expected_model, mounted_bodies
from openarm_validation.gate.evidence.masses import mass_gaps, weighing_gaps
from openarm_validation.gate.evidence.meshes import bare_image_gaps, drawn_gaps, image_gaps
from openarm_validation.gate.evidence.servo import Servo, servo_figures
from openarm_validation.gate.gaps import LIMIT, Gap, as_check, gap
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.robot import Actuator, Model
from openarm_validation.readers.evidence import Evidence
from openarm_validation.readers.manifest import ExactGripper, Manifest, Variant
from openarm_validation.results.values import Check, Finding
from openarm_validation.text.wording import counted

# Hand-written MJCF in these sections may choose other forces and solver settings than those that every model gets.
_SOLVER_SECTIONS = {"default", "option", "worldbody", "body", "equality", "include"}


@dataclass(frozen=True)
class Derived:
    """What the evidence gives, before any variant mounts it."""

    evidence: Evidence
    frames: Mapping[str, Mapping[str, SE3]]
    bodies: Mapping[str, Inertia]
    servo: Servo | None

    @staticmethod
    def from_evidence(evidence: Evidence, manifest: Manifest) -> "Derived":
        frames = {name: frames_in_cad(evidence, cad) for name, cad in evidence.cad.items()}
        gripper, claimed = evidence.gripper, manifest.gripper
        servo = servo_figures(gripper, evidence.motors[gripper.motor], claimed) if gripper and claimed else None
        return Derived(evidence, frames, compose(evidence, frames), servo)

    def chains(self, variant: str) -> list[Chain]:
        return [Chain(self.evidence, mount, self.servo) for mount in self.evidence.variants[variant].mounts.values()]

    def mass(self, variant: str) -> float:
        mounts = self.evidence.variants[variant].mounts.values()
        chains = ((mounted_bodies(mount, self.bodies), self.evidence.depth_first(mount.root)) for mount in mounts)
        return float(sum(bodies[link].mass for bodies, links in chains for link in links))

    def own_figures(self, variant: str) -> set[tuple[str, str]]:
        """Each link or joint of which one arm states a figure for itself, with that figure's name.

        The evidence vouches for these, so they need not equal the other arm's.
        """
        found = set()
        for mount in self.evidence.variants[variant].mounts.values():
            found |= {(mount.prefix + link, "inertial") for link in mount.inertials}
            for joint, change in mount.joints.items():
                found |= {(mount.prefix + joint, key) for key, value in change if value is not None}
        return found

    def with_motor_gains(self, mjcf: Model) -> Model:
        """With the motors' gains in place of an arm's own, for the checks that hold left against right."""
        evidence, motors = self.evidence, {}
        for mount in (mount for variant in evidence.variants.values() for mount in variant.mounts.values()):
            for name, change in mount.joints.items():
                if (motor := evidence.joints[name].motor) and (change.kp, change.kv) != (None, None):
                    motors[mount.prefix + name] = evidence.motors[motor]

        def reset(each: Actuator) -> Actuator:
            motor = motors.get(next(iter(each.gears), "")) if each.kind == "position servo" else None
            return replace(each, gain=motor.kp, kp=motor.kp, kv=motor.kv) if motor and motor.kp else each

        return replace(mjcf, actuators=tuple(map(reset, mjcf.actuators))) if motors else mjcf


def mass_checks(evidence: Evidence) -> Iterator[Check]:
    if evidence.parts:
        yield as_check("part masses", f"{counted(len(evidence.parts), 'part')}", mass_gaps(evidence))
    if evidence.weighings:
        summary = f"{counted(len(evidence.weighings), 'reading')}, from the parts' masses"
        yield as_check("weighings", summary, weighing_gaps(evidence))


def _unless_overridden(gaps: Iterable[Gap], by_hand: bool) -> Iterator[Gap | Finding]:
    """Hand-written defaults and options may change figures on purpose, so there a difference is a warning."""
    for each in gaps:
        if not by_hand:
            yield each
        elif not each.size <= LIMIT:
            yield Finding("warning", "hand-written", "", f"{each.message}, and hand-written MJCF may be why")


def _check_and_warnings(name: str, summary: str, found: Iterable[Gap | Finding]) -> Iterator[Check | Finding]:
    found = list(found)
    yield as_check(name, summary, (each for each in found if isinstance(each, Gap)))
    yield from (each for each in found if isinstance(each, Finding))


def _fingers(variant: Variant) -> set[str]:
    return {joint for arm in variant.arms.values() if arm.hand for joint in arm.hand.joints}


def _renamed(model: Model, own_names: Mapping[str, str]) -> Model:
    """With its links under the names that `robot.json` has for them."""
    if not (common := {own: name for name, own in own_names.items()}):
        return model
    links = {
        common.get(name, name): replace(
            link, name=common.get(name, name), parent=common.get(link.parent or "", link.parent)
        )
        for name, link in model.links.items()
    }
    shapes = tuple(replace(each, link=common[each.link]) if each.link in common else each for each in model.shapes)
    cameras = {name: replace(each, link=common.get(each.link, each.link)) for name, each in model.cameras.items()}
    return replace(model, links=links, shapes=shapes, cameras=cameras)


def variant_checks(
    name: str, derived: Derived, variant: Variant, models: Sequence[Model], engine: MujocoEngine
) -> Iterator[Check | Finding]:
    """`models` starts with the MJCF, whose engine is `engine`."""
    models = [_renamed(model, variant.files[model.format].link_names) for model in models]
    expected = expected_model(derived.evidence, name, derived.bodies, derived.servo)
    bodies = (each for model in models for each in differences.body_gaps(model, expected))
    yield as_check(f"{name}: inertials = evidence", f"{counted(len(expected.links), 'link')}, composed again", bodies)
    yield _joint_check(name, variant, models, expected)
    yield from _motor_checks(name, derived, variant, models, engine, expected)
    yield from _shape_checks(name, derived, variant, models, engine, expected)


def _joint_check(name: str, variant: Variant, models: Sequence[Model], expected: Expected) -> Check:
    gaps = [each for model in models for each in differences.joint_gaps(model, expected)]
    for joint, q in expected.home.items():
        gaps.append(gap(f"{joint}: robot.json's home", variant.home.get(joint, np.nan), q, 1.0))
    summary = f"frames, axes, ranges, mimics and home of {counted(len(expected.home), 'joint')}"
    return as_check(f"{name}: joints = evidence", summary, gaps)


def _mjcf_motor_gaps(mjcf: Model, expected: Expected, sections: set[str]) -> Iterator[Gap | Finding]:
    motors = chain(differences.motor_gaps(mjcf, expected), differences.actuator_gaps(mjcf, expected))
    yield from _unless_overridden(motors, "default" in sections)
    if isinstance(mjcf.engine, MujocoEngine):
        yield from _unless_overridden(solver.force_gaps(mjcf.engine, expected.links), bool(_SOLVER_SECTIONS & sections))


def _motor_checks(
    name: str, derived: Derived, variant: Variant, models: Sequence[Model], engine: MujocoEngine, expected: Expected
) -> Iterator[Check | Finding]:
    evidence, stated = derived.evidence, derived.evidence.variants[name]
    sections, stepping = set(stated.hand_written), "stepping" not in stated.leave_to_scene
    options = list(differences.friction_gaps(engine, expected))
    if stepping:
        options.append(gap("the timestep", engine.model.opt.timestep, evidence.simulation.timestep))
    if not _SOLVER_SECTIONS & sections:
        options += (*solver.option_gaps(engine, stepping), *solver.stiffness_gaps(engine, _fingers(variant)))
        options += solver.contact_gaps(engine, derived.chains(name))
    found = list(_mjcf_motor_gaps(models[0], expected, sections))
    found += (each for model in models[1:] for each in differences.motor_gaps(model, expected))
    for drive in (drive for arm in variant.arms.values() for drive in arm.drives if drive.motor in evidence.motors):
        rated = min(evidence.motors[drive.motor].rated_torque, drive.peak_torque)
        found.append(gap(f"{drive.joint}: robot.json's rated torque", drive.rated_torque, rated))
    found += _unless_overridden(options, bool({"default", "option"} & sections))
    counts = f"{counted(len(expected.home), 'joint')} and {counted(len(expected.actuators), 'actuator')}"
    yield from _check_and_warnings(
        f"{name}: motors = evidence", f"gains, armature, friction and limits of {counts}", found
    )


def _shape_checks(
    name: str, derived: Derived, variant: Variant, models: Sequence[Model], engine: MujocoEngine, expected: Expected
) -> Iterator[Check | Finding]:
    (mjcf, *others), chains = models, derived.chains(name)
    if not (mjcf.shapes or mjcf.sites or expected.shapes or any(p.drawn for p in derived.evidence.parts.values())):
        return
    changeable = chain(
        looks.color_gaps([mjcf], chains), looks.site_gaps(engine, chains), bare_image_gaps(mjcf, variant.mirrors)
    )
    found = chain(
        differences.shape_gaps(mjcf, expected),
        drawn_gaps(mjcf, chains, derived.frames),
        image_gaps(mjcf, variant.mirrors),
        _unless_overridden(changeable, bool(derived.evidence.variants[name].hand_written)),
        looks.color_gaps(others, chains),
        *(looks.visual_mesh_gaps(mjcf, model) for model in others),
    )
    summary = "stated shapes, drawn parts, colours and mirror images"
    yield from _check_and_warnings(f"{name}: shapes = evidence", summary, found)


def scene_checks(name: str, derived: Derived, scene: Model, engine: MujocoEngine) -> Iterator[Check | Finding]:
    """`name` is that of the variant in the scene, whose own file may leave the timestep to it."""
    gaps = [
        *solver.force_gaps(engine, ()),
        gap("the timestep", engine.model.opt.timestep, derived.evidence.simulation.timestep),
    ]
    found = _unless_overridden(gaps, bool({"option", "include"} & set(derived.evidence.variants[name].hand_written)))
    yield from _check_and_warnings(f"{scene.path.name}: = evidence", "gravity and the timestep", found)


def exact_variant_checks(name: str, derived: Derived, variant: Variant, exact: Model) -> Iterator[Check | Finding]:
    """Outside its grippers it is the plain variant, and each gripper keeps its mass."""
    plain, fingers = expected_model(derived.evidence, name, derived.bodies, derived.servo), _fingers(variant)
    hands = {link for arm in variant.arms.values() if arm.hand for link in (arm.hand.link, *arm.hand.fingers)}
    rest = replace(
        plain,
        links={name: link for name, link in plain.links.items() if name not in hands},
        couplings=[each for each in plain.couplings if each.follower not in fingers],
        actuators=[each for each in plain.actuators if fingers.isdisjoint(each.gears)],
        home={joint: q for joint, q in plain.home.items() if joint not in fingers},
    )
    found = chain(
        differences.body_gaps(exact, rest),
        differences.joint_gaps(exact, rest),
        _mjcf_motor_gaps(exact, rest, set(derived.evidence.variants[name].hand_written)),
        [gap("the total mass (kg)", exact.engine.mass if exact.engine else 0.0, derived.mass(name))],
    )
    summary = "the plain variant's links, joints and motors, and its total mass"
    yield from _check_and_warnings(f"{exact.path.name}: = evidence", summary, found)


def exact_gripper_checks(derived: Derived, names: ExactGripper, exact: Model) -> Iterator[Check]:
    if (gripper := derived.evidence.gripper) and gripper.linkage:
        motor = derived.evidence.motors[gripper.motor]
        gaps = closed_loop_gaps(exact, names, gripper.linkage.reference, motor, derived.bodies)
        if isinstance(exact.engine, MujocoEngine):
            gaps = chain(gaps, solver.stiffness_gaps(exact.engine, names.hand.joints))
        yield as_check(f"{exact.path.name}: = evidence", "its bodies add up to the plain gripper's", gaps)
