"""How the gripper's figures come about, as text for the README and `explain`."""

import math
from collections.abc import Iterator

from openarm_pipeline.derive.gripper.servo import Gripper

Row = tuple[str, str, str, float | None]
"""A quantity, its arithmetic, the result, and the figure in the models."""


def _varying_forces(gripper: Gripper) -> Iterator[Row]:
    motor, units, limit = gripper.motor, gripper.units, gripper.computed.force_limit
    least, most = gripper.min_jacobian, gripper.max_jacobian
    at_least, at_most = (abs(q) * units.scale for q in (gripper.min_jacobian_at, gripper.max_jacobian_at))
    yield "Least J", f"at q = {at_least:.4f} {units.shown}", f"{least:.12f} {units.travel}/rad", None
    yield "Greatest J", f"at q = {at_most:.4f} {units.shown}", f"{most:.10f} {units.travel}/rad", None
    yield "Force limit", f"{motor.peak_torque:g} N·m / greatest J", f"{limit:.6f} N", gripper.written.force_limit
    yield "On each jaw", "force limit / 2", f"{limit / 2:.3f} N", gripper.written.force_limit / 2
    yield "At rated torque", f"{motor.rated_torque:g} N·m / greatest J", f"{motor.rated_torque / most:.2f} N", None
    yield "Greatest force", f"{motor.peak_torque:g} N·m / least J", f"{motor.peak_torque / least:.3f} N", None


def _geared_forces(gripper: Gripper) -> Iterator[Row]:
    motor, units, transmission = gripper.motor, gripper.units, gripper.transmission
    limit = f"{gripper.computed.force_limit:.6f} {units.force}"
    yield "J", "1 / g", f"{gripper.max_jacobian:.9g} {units.travel}/rad", None
    yield "Force limit", f"{motor.peak_torque:g} N·m / J", limit, gripper.written.force_limit
    stroke = gripper.spec.stroke
    alike = transmission.opening_rate(0) == transmission.opening_rate(stroke)
    for q in (stroke,) if alike else (0, stroke / 2, stroke):
        rate = transmission.opening_rate(q)
        where = f"{'up to' if alike else 'at'} w = {transmission.opening(q) * 1e3:.1f} mm"
        lever = f"{rate:g}" if alike else f"{rate * 1e3:.2f} mm"
        peak, rated = (gripper.pad_force(torque, q) for torque in (motor.peak_torque, motor.rated_torque))
        yield f"On each pad, {where}", f"force limit / {lever}", f"{peak:.2f} N; {rated:.2f} N rated", None


def arithmetic(gripper: Gripper) -> Iterator[Row]:
    spec, motor, exact, written, units = gripper.spec, gripper.motor, gripper.computed, gripper.written, gripper.units
    nominal = f"{math.degrees(spec.motor_turn):g}° / {units.text(spec.stroke)}"
    yield "Gear ratio g", nominal, f"{gripper.gear_ratio:.6f} rad/{units.travel}", None
    yield "kp", f"{spec.kp:g} N·m/rad × g²", f"{exact.kp:.6f} {units.kp}", written.kp
    yield "kv", f"{spec.kd:g} N·m·s/rad × g²", f"{exact.kv:.6f} {units.kv}", written.kv
    two = len(spec.joints) == 2
    yield (
        f"Armature{', each finger' * two}",
        f"{motor.armature:g} kg·m² × g²{' / 2' * two}{'; another is stated' * (spec.armature is not None)}",
        f"{exact.armature:.9f} {units.armature}",
        written.armature,
    )
    yield from ((*row, None) for row in gripper.transmission.words().rows)
    yield from _geared_forces(gripper) if gripper.geared else _varying_forces(gripper)
    speed = f"{motor.speed:.12g} rad/s × {'J' if gripper.geared else 'least J'}"
    yield "Speed limit", speed, f"{exact.speed_limit:.6f} {units.travel}/s", written.speed_limit
