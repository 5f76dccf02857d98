"""What `robot.json` claims about a model, held against the model itself."""

from collections.abc import Collection, Iterator, Sequence

import mujoco
import numpy as np

from openarm_validation.gate.gaps import LIMIT, as_check, gap
from openarm_validation.model.drives import actuators_by_joint, close, drive_difference, reversed_range
from openarm_validation.model.engines import MujocoEngine, mujoco_warnings
from openarm_validation.model.kinematics import GRAVITY, sample_states
from openarm_validation.model.robot import Model
from openarm_validation.readers.manifest import Gripper, Hand, Mirror, Variant
from openarm_validation.results.values import DEFAULT_POSES, Check
from openarm_validation.text.errors import unknown
from openarm_validation.text.wording import against, counted

Own = Collection[tuple[str, str]]
"""The links and joints of which an arm states a figure for itself, each with the figure's name."""


def claimed_names(name: str, variant: Variant, mjcf: Model) -> Check:
    hands = [arm.hand for arm in variant.arms.values() if arm.hand]
    drives = [drive for arm in variant.arms.values() for drive in arm.drives]
    links = [link for mirror in variant.mirrors for pair in mirror.links for link in (pair.original, pair.image)]
    links += [link for mirror in variant.mirrors for link in mirror.tcps or ()]
    links += [link for arm in variant.arms.values() for link in (arm.base, arm.tcp) if link]
    links += [link for hand in hands for link in (hand.link, *hand.fingers)]
    joints = [joint for mirror in variant.mirrors for pair in mirror.joints for joint in (pair.original, pair.image)]
    joints += [*(joint for hand in hands for joint in hand.joints), *(drive.joint for drive in drives), *variant.home]
    actuators = [hand.actuator for hand in hands] + [drive.actuator for drive in drives]
    missing = [
        str(unknown(kind, each, valid))
        for kind, claimed, valid in (
            ("link", links, mjcf.links.keys()),
            ("joint", joints, mjcf.joints.keys()),
            ("actuator", actuators, dict.fromkeys(actuator.name for actuator in mjcf.actuators).keys()),
        )
        for each in dict.fromkeys(claimed)
        if each not in valid
    ]
    return Check(name, not missing, len(missing), 0, "\n".join(missing))


def total_mass(name: str, variant: Variant, composed: float | None, *models: Model) -> Check:
    """Against the mass `composed` from the evidence, or without any, against what `robot.json` claims."""
    expected = variant.mass if composed is None else composed
    totals = {model.format: model.engine.mass for model in models if model.engine} | {"robot.json": variant.mass}
    apart = max(abs(total - expected) for total in totals.values())
    limit = LIMIT * max(1.0, expected / 100)  # as for the dynamics: twelve digits carry no more
    found = "" if apart <= limit else "".join(f"; the {side} has {total:.12g} kg" for side, total in totals.items())
    return Check(name, apart <= limit, apart, limit, f"{expected:.12g} kg{found}")


def claimed_figures(name: str, variant: Variant, gripper: Gripper | None, models: Sequence[Model]) -> Check:
    """The trials take these from `robot.json`. `models` starts with the MJCF."""
    actuators = {actuator.name: actuator for actuator in models[0].actuators}
    speeds = {n: joint.velocity for model in models for n, joint in model.joints.items() if joint.velocity is not None}
    gaps = []
    for arm in variant.arms.values():
        for drive in arm.drives:
            gaps.append(gap(f"{drive.actuator}: the limit", actuators[drive.actuator].force[1], drive.peak_torque))
            if drive.speed is not None:
                gaps.append(gap(f"{drive.joint}: the speed limit", speeds.get(drive.joint, np.nan), drive.speed))
        if gripper and (hand := arm.hand):
            if (servo := actuators[hand.actuator]).kind == "position servo":
                gaps.append(gap(f"{servo.name}: kp", servo.kp, gripper.kp))
                gaps.append(gap(f"{servo.name}: kv", servo.kv, gripper.kv))
            for joint in hand.joints:
                gaps.append(gap(f"{joint}: the armature", models[0].joints[joint].armature or 0.0, gripper.armature))
                gaps.append(gap(f"{joint}: the speed limit", speeds.get(joint, np.nan), gripper.speed_limit))
    return as_check(name, "the models' limits and gripper gains against those in robot.json", gaps)


def saturation(name: str, hands: Sequence[Hand], gripper: Gripper, mjcf: Model, engine: MujocoEngine) -> Check:
    """Ask each gripper for far more than it has, both ways: the force on its fingers must add up to the limit."""
    model, data = engine.model, mujoco.MjData(engine.model)
    index = {actuator.name: i for i, actuator in enumerate(mjcf.actuators)}
    force_limit, unit, gaps, faults = gripper.force_limit, gripper.force_unit, [], []
    for hand in hands:
        actuator = mjcf.actuators[index[hand.actuator]]
        dofs = model.jnt_dofadr[[engine.joint_ids[joint] for joint in hand.joints]]
        for sign in (1, -1):
            # A soft servo does not saturate within its stroke, so the fingers are put far behind its target.
            lag = 4 * force_limit / actuator.kp if actuator.kp > 0 else 0.0
            data.qpos = engine.positions(hand.joints, np.full((1, len(dofs)), -sign * (1.0 + lag)))[0]
            data.ctrl[model.actuator_ctrladr[index[hand.actuator]]] = sign * 1e9
            with mujoco_warnings():
                mujoco.mj_forward(model, data)
            force = float(data.qfrc_actuator[dofs].sum())
            gaps.append(abs(force - sign * force_limit))
            if not gaps[-1] <= LIMIT:
                faults.append(f"{hand.actuator} saturates at {against(force, sign * force_limit, unit)} in robot.json")
    return Check(name, not faults, max(gaps), LIMIT, "\n".join([f"saturates at ±{force_limit:g} {unit}", *faults]))


def reflection(name: str, mirrors: Sequence[Mirror], mjcf: Model, engine: MujocoEngine, own: Own = ()) -> Check:
    """Link by link, since parts that are the same on both arms make the two arms' torques differ on correct data."""
    gaps = [each for mirror in mirrors for each in _reflection_gaps(mirror, mjcf, engine, own)]
    faults = [f"{what} by {apart:.3g}" for what, apart in gaps if not apart <= LIMIT]
    faults += [fault for mirror in mirrors for fault in _unequal_joints(mirror, mjcf, own)]
    links, joints = sum(len(mirror.links) for mirror in mirrors), sum(len(mirror.joints) for mirror in mirrors)
    summary = f"{counted(links, 'pair')} of links, {joints} of joints and their actuators"
    return Check(name, not faults, max((apart for _, apart in gaps), default=0.0), LIMIT, "\n".join([summary, *faults]))


def _reflection_gaps(mirror: Mirror, mjcf: Model, engine: MujocoEngine, own: Own) -> Iterator[tuple[str, float]]:
    flip = np.where(np.arange(3) == "xyz".index(mirror.axis), -1.0, 1.0)
    for pair in mirror.links:
        if (pair.original, "inertial") in own or (pair.image, "inertial") in own:
            continue
        original, image = mjcf.links[pair.original].inertial, mjcf.links[pair.image].inertial
        signs = flip if pair.mirrored else np.ones(3)
        expected = f"{'the mirror image of ' if pair.mirrored else ''}{pair.original}'s"
        for what, apart in (
            ("mass (kg)", image.mass - original.mass),
            ("COM (m)", image.com - signs * original.com),
            ("tensor (kg·m²)", image.tensor - np.outer(signs, signs) * original.tensor),
        ):
            yield f"{pair.image}: its {what} differs from {expected}", float(np.abs(apart).max())
    if mirror.tcps:
        pairs = [pair for pair in mirror.joints if mjcf.joints[pair.original].scalar]
        q, _ = sample_states([mjcf.joints[pair.original] for pair in pairs], DEFAULT_POSES, seed=0)
        q = np.hstack([q, q * [pair.sign for pair in pairs]])
        joints = [*(pair.original for pair in pairs), *(pair.image for pair in pairs)]
        X_WL = engine.evaluate(joints, q, np.zeros_like(q), GRAVITY[None]).X_WL
        apart = X_WL[mirror.tcps[1]][:, :3, 3] - flip * X_WL[mirror.tcps[0]][:, :3, 3]
        yield (
            f"{mirror.tcps[1]}: at mirrored poses it misses the image of {mirror.tcps[0]} (m)",
            float(np.abs(apart).max()),
        )


def _unequal_joints(mirror: Mirror, mjcf: Model, own: Own) -> Iterator[str]:
    driven = actuators_by_joint(mjcf)
    for pair in mirror.joints:
        original, image = mjcf.joints[pair.original], mjcf.joints[pair.image]
        limits = original.limits if pair.sign > 0 else reversed_range(original.limits)
        for what, found, expected in (
            ("limits", image.limits, limits),
            ("damping", image.damping, original.damping),
            ("friction", image.friction, original.friction),
            ("armature", image.armature or 0.0, original.armature or 0.0),
        ):
            apart = (pair.original, what) in own or (pair.image, what) in own
            if not apart and not close(found, expected, LIMIT):
                yield f"{pair.image}: {what} {against(found, expected)} from {pair.original}"
        if how := drive_difference(driven[pair.image], driven[pair.original], LIMIT, (pair.sign,)):
            yield f"{pair.image}: driven unlike {pair.original}: {how}"
