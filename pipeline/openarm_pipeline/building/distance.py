"""How far a build lies from another description of the same robot, such as the published one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from openarm_pipeline.base.distance import BodyDistance, body_distance
from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.description import Description, load_description
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.statics import gravity_torques, sample_poses
from openarm_pipeline.model.variants import make_variants
from openarm_validation.results.values import Check

POSES = 1000


@dataclass(frozen=True)
class Distance:
    name: str
    bodies: tuple[BodyDistance, ...]
    """The links that differ."""
    torque_error: float
    """The largest difference in gravity torque at a turning joint, in N·m, over the variants that both have alike."""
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


def derive_reference(d: Description, file: Path) -> Derivation:
    """The description that `d` is measured against.

    If it extends `d` and states a link's inertial, that counts as written: a `symmetrize` or `diagonal` that it only
    inherits would move both sides alike, and so hide itself.
    """
    theirs = load_description(file)

    def inherited(link: str, key: str) -> bool:
        return theirs.line(("links", link, key)) == d.line(("links", link, key))

    links = dict(theirs.links)
    for name, link in theirs.links.items():
        if link.inertial and name in d.links and link.inertial != d.links[name].inertial:
            undone = {key: off for key, off in (("symmetrize", None), ("diagonal", False)) if inherited(name, key)}
            links[name] = link.model_copy(update=undone)
    return derive(theirs.model_copy(update={"links": links}))


def _link_distance(name: str, ours: Derivation, theirs: Derivation) -> BodyDistance:
    """A link that one side lacks has no mass there."""
    absent = (ours.bodies.get(name) or theirs.bodies[name]).inertia.scaled(0.0)
    a, b = (side.bodies[name].inertia if name in side.bodies else absent for side in (ours, theirs))
    return body_distance(name, a, b)


def measure_distance(ours: Derivation, variants: Mapping[str, Robot], theirs: Derivation) -> Distance:
    d = ours.description
    other_variants = make_variants(theirs)
    bodies = [_link_distance(name, ours, theirs) for name in {**ours.bodies, **theirs.bodies}]
    errors, peaks = [], []
    for name, robot in variants.items():
        other = other_variants.get(name)
        if other is None or [j.name for j in robot.moving_joints] != [j.name for j in other.moving_joints]:
            continue
        q, turning = sample_poses(robot, POSES), [joint.type != "prismatic" for joint in robot.moving_joints]
        expected = gravity_torques(other, q)[:, turning]
        errors.append(np.abs(gravity_torques(robot, q)[:, turning] - expected).max(initial=0))
        peaks.append(np.abs(expected).max(initial=0))
    if not errors:
        raise d.error(("yardstick",), "has no variant with the same name and joints; set `yardstick: null`")
    differing = tuple(body for body in bodies if max(abs(body.mass), body.com, body.tensor) > 1e-12)
    return Distance(theirs.description.file.name, differing, float(max(errors)), float(max(peaks)))


def limit_checks(d: Description, distance: Distance | None) -> Iterator[Check]:
    """One for each of the description's `yardstick_limits`. They are not inherited: an extension is another robot."""
    limits, line = d.yardstick_limits, d.line(("yardstick_limits",))
    if limits is None or (line and line.file != d.file):
        return
    if distance is None:
        raise d.error(("yardstick_limits",), "needs a `yardstick` to measure from")
    for key, unit in (("mass", "kg"), ("com", "m"), ("tensor", "of the tensor"), ("torque", "N·m")):
        if (limit := getattr(limits, key)) is None:
            continue
        if key == "torque":
            value, where = distance.torque_error, "any joint"
        else:
            value, where = max(((abs(getattr(b, key)), b.link) for b in distance.bodies), default=(0.0, "any link"))
        detail = f"{value:.3g} {unit} at {where}; the limit is yardstick_limits.{key}"
        yield Check(f"distance to {distance.name}: {key}", value <= limit, value, float(limit), detail)
