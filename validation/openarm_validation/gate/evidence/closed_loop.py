"""A closed-loop gripper against the plain one: the same parts, with the motor on its own joint."""

from collections.abc import Iterator, Mapping

import numpy as np

from openarm_validation.gate.evidence.algebra import Inertia
from openarm_validation.gate.evidence.differences import inertial_gaps
from openarm_validation.gate.gaps import Gap, gap
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.kinematics import inverse, link_poses
from openarm_validation.model.robot import Inertial, Model
from openarm_validation.readers.evidence import Motor
from openarm_validation.readers.manifest import ExactGripper


def closed_loop_gaps(
    model: Model, names: ExactGripper, reference: float, motor: Motor, bodies: Mapping[str, Inertia]
) -> Iterator[Gap]:
    """At the reference opening, hand, fingers, crank and rods add up to the plain hand and fingers."""
    hand, plain = names.hand, (names.hand.link, *names.hand.fingers)
    q = model.keys.get("reference", {})
    needed = {*plain, names.crank, *names.rods, names.crank_joint, *hand.joints, hand.actuator}
    if lacking := needed - {*model.links, *q, *(actuator.name for actuator in model.actuators)}:
        yield Gap(np.inf, f"it lacks {', '.join(sorted(lacking))}, or the key reference")
        return
    yield gap("the fingers' opening in the key reference", [q[j] for j in hand.joints], [reference] * 2, 1.0)
    X_WL = link_poses(model, list(q), np.array([list(q.values())]))
    X_HL = {name: inverse(X_WL[hand.link][0]) @ X[0] for name, X in X_WL.items()}
    found = [model.links[name].inertial.moved(X_HL[name]) for name in (*plain, names.crank, *names.rods)]
    expected = [Inertial(bodies[n].mass, bodies[n].lever, bodies[n].inertia).moved(X_HL[n]) for n in plain]
    yield from inertial_gaps("of the whole gripper,", Inertial.total(found), Inertial.total(expected))
    for name, armature in ((names.crank_joint, motor.armature), *((joint, 0.0) for joint in hand.joints)):
        yield gap(f"{name}: the armature", model.joints[name].armature or 0.0, armature)
    actuator = {each.name: each for each in model.actuators}[hand.actuator]
    yield gap(f"{hand.actuator}: the torque limit", actuator.force, (-motor.peak_torque, motor.peak_torque))
    yield gap(f"{hand.actuator}: the gear on the crank", actuator.gears.get(names.crank_joint, 0.0), 1.0)
    yield gap(f"{hand.actuator}: gain, kp and kv", (actuator.gain, actuator.kp, actuator.kv), (1.0, 0.0, 0.0))
    if isinstance(model.engine, MujocoEngine):
        yield gap("the largest torque in a key", np.abs(model.engine.model.key_ctrl).max(initial=0), 0.0)
