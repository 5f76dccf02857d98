"""How far a build lies from another description of the same robot, such as the published one."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.derive.mass.inertia import tensor_distance
from openarm_pipeline.description import load_description
from openarm_pipeline.model.robots import make_variants
from openarm_pipeline.model.statics import gravity_torques, sample_poses
from openarm_pipeline.model.variants import Variant

POSES = 1000


@dataclass(frozen=True)
class BodyDistance:
    """Ours less theirs in kg; the COMs' distance in m; the tensors' relative distance by the Frobenius norm."""

    link: str
    mass: float
    com: float
    tensor: float


@dataclass(frozen=True)
class Yardstick:
    name: str
    bodies: tuple[BodyDistance, ...]
    """The links that differ."""
    torque_error: float
    """The largest difference in gravity torque at any turning joint of any variant, in N·m."""
    peak_torque: float

    def as_table(self) -> tuple[list[str], list[list[str]]]:
        rows = [
            [body.link, f"{round(body.mass * 1e3, 4) + 0.0:+.4f}", f"{body.com * 1e3:.3f}", f"{body.tensor * 100:.2f}"]
            for body in self.bodies
        ]
        return ["Link", "Mass, g", "COM, mm", "Tensor, %"], rows

    def torque_line(self) -> str:
        share = f", {self.torque_error / self.peak_torque * 100:.4f} %" if self.peak_torque else ""
        return (
            f"Gravity torques differ by at most {self.torque_error:.5f} N·m over {POSES} seeded poses{share} "
            f"of the largest joint's peak, {self.peak_torque:.2f} N·m."
        )


def measure_yardstick(ours: Derivation, variants: Mapping[str, Variant]) -> Yardstick | None:
    d = ours.description
    if d.yardstick is None:
        return None
    theirs = derive(load_description(d.yardstick))
    other_variants = make_variants(theirs)
    bodies = []
    for name, body in ours.bodies.items():
        if name in theirs.bodies:
            a, b = body.inertia, theirs.bodies[name].inertia
            bodies.append(
                BodyDistance(name, a.mass - b.mass, float(np.linalg.norm(a.com - b.com)), tensor_distance(a, b))
            )
    errors, peaks = [], []
    for name, variant in variants.items():
        robot, other = variant.robot, other_variants[name].robot if name in other_variants else None
        if other is None or [j.name for j in robot.moving_joints] != [j.name for j in other.moving_joints]:
            continue
        q, turning = sample_poses(robot, POSES), [joint.type != "prismatic" for joint in robot.moving_joints]
        expected = gravity_torques(other, q)[:, turning]
        errors.append(np.abs(gravity_torques(robot, q)[:, turning] - expected).max(initial=0))
        peaks.append(np.abs(expected).max(initial=0))
    if not errors:
        raise d.error(("yardstick",), "has no variant with the same name and joints; set `yardstick: null`")
    differing = tuple(body for body in bodies if max(abs(body.mass), body.com, body.tensor) > 1e-12)
    return Yardstick(d.yardstick.name, differing, float(max(errors)), float(max(peaks)))
