"""What `robot.json` claims about a model, held against the model itself."""

from collections.abc import Iterator, Sequence

import mujoco
import numpy as np

from openarm_validation.model.drives import actuators_by_joint, close, drive_difference, reversed_range
from openarm_validation.model.engines import MujocoEngine, mujoco_warnings
from openarm_validation.model.kinematics import GRAVITY, sample_states
from openarm_validation.model.robot import Model
from openarm_validation.readers.manifest import Gripper, Hand, Mirror, Variant
from openarm_validation.results.values import DEFAULT_POSES, Check
from openarm_validation.text.errors import unknown
from openarm_validation.text.wording import against, counted

LIMIT = 1e-9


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


def total_mass(name: str, variant: Variant, *models: Model) -> Check:
    totals = {model.format: model.engine.mass for model in models if model.engine}
    gap = max(abs(total - variant.mass) for total in totals.values())
    limit = LIMIT * max(1.0, variant.mass / 100)  # as for the dynamics: twelve digits carry no more
    found = "" if gap <= limit else "".join(f"; the {side} has {total:.12g} kg" for side, total in totals.items())
    return Check(name, gap <= limit, gap, limit, f"{variant.mass:.12g} kg{found}")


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


def reflection(name: str, mirrors: Sequence[Mirror], mjcf: Model, engine: MujocoEngine) -> Check:
    """Link by link, since parts that are the same on both arms make the two arms' torques differ on correct data."""
    gaps = [gap for mirror in mirrors for gap in _reflection_gaps(mirror, mjcf, engine)]
    faults = [f"{what} by {gap:.3g}" for what, gap in gaps if not gap <= LIMIT]
    faults += [fault for mirror in mirrors for fault in _unequal_joints(mirror, mjcf)]
    links, joints = sum(len(mirror.links) for mirror in mirrors), sum(len(mirror.joints) for mirror in mirrors)
    summary = f"{counted(links, 'pair')} of links, {joints} of joints and their actuators"
    return Check(name, not faults, max((gap for _, gap in gaps), default=0.0), LIMIT, "\n".join([summary, *faults]))


def _reflection_gaps(mirror: Mirror, mjcf: Model, engine: MujocoEngine) -> Iterator[tuple[str, float]]:
    flip = np.where(np.arange(3) == "xyz".index(mirror.axis), -1.0, 1.0)
    for pair in mirror.links:
        original, image = mjcf.links[pair.original].inertial, mjcf.links[pair.image].inertial
        signs = flip if pair.mirrored else np.ones(3)
        expected = f"{'the mirror image of ' if pair.mirrored else ''}{pair.original}'s"
        for what, gap in (
            ("mass (kg)", image.mass - original.mass),
            ("COM (m)", image.com - signs * original.com),
            ("tensor (kg·m²)", image.tensor - np.outer(signs, signs) * original.tensor),
        ):
            yield f"{pair.image}: its {what} differs from {expected}", float(np.abs(gap).max())
    if mirror.tcps:
        pairs = [pair for pair in mirror.joints if mjcf.joints[pair.original].scalar]
        q, _ = sample_states([mjcf.joints[pair.original] for pair in pairs], DEFAULT_POSES, seed=0)
        q = np.hstack([q, q * [pair.sign for pair in pairs]])
        joints = [*(pair.original for pair in pairs), *(pair.image for pair in pairs)]
        X_WL = engine.evaluate(joints, q, np.zeros_like(q), GRAVITY[None]).X_WL
        gap = X_WL[mirror.tcps[1]][:, :3, 3] - flip * X_WL[mirror.tcps[0]][:, :3, 3]
        yield (
            f"{mirror.tcps[1]}: at mirrored poses it misses the image of {mirror.tcps[0]} (m)",
            float(np.abs(gap).max()),
        )


def _unequal_joints(mirror: Mirror, mjcf: Model) -> Iterator[str]:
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
            if not close(found, expected, LIMIT):
                yield f"{pair.image}: {what} {against(found, expected)} from {pair.original}"
        if how := drive_difference(driven[pair.image], driven[pair.original], LIMIT, (pair.sign,)):
            yield f"{pair.image}: driven unlike {pair.original}: {how}"
