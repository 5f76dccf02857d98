"""Inverse kinematics within the joint limits, on Pinocchio's Jacobians."""

from typing import Any

import numpy as np
import pinocchio

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import degrees, figure, listed, millimetres
from openarm_validation.trials.arm.robot import Chain, Robot

TOLERANCE = 1e-6  # m and rad
_SHORT_TOLERANCE = 1e-4  # fewer than six joints cannot make up for a file that rounds a right angle
_ITERATIONS, _CENTRING_ITERATIONS = 40, 12
_LONGEST_STEP = 0.4  # of half a joint's range


class Unreachable(InputError):
    """No joint positions within the limits were found for a target."""


def pose_error(X_WT: Any, X_WG: Any) -> Array:
    """From the TCP to its goal, in world axes: translation, then rotation vector."""
    return np.concatenate([X_WG.translation - X_WT.translation, pinocchio.log3(X_WG.rotation @ X_WT.rotation.T)])


def travel_used(robot: Robot, chain: Chain, q: Array) -> Array:
    """The chain's joints on a scale from −1 at the lower limit to 1 at the upper."""
    return np.asarray(((2 * q - robot.lower - robot.upper) / (robot.upper - robot.lower))[chain.columns])


def solve(robot: Robot, chain: Chain, X_WG: Any, start: Array) -> Array:
    """Joint positions that put the TCP at the goal, found from `start`. Other arms stay.

    Damped Newton steps on the barrier −Σ log(1 − u²), with u as in `travel_used`, subject to J Δq = error.
    So no iterate leaves the limits, and a redundant arm uses its freedom to keep away from them.
    """
    half = (robot.upper - robot.lower)[chain.columns] / 2
    middle = robot.lower[chain.columns] + half
    q, u = start.copy(), np.clip(travel_used(robot, chain, start), -0.98, 0.98)
    tolerance = TOLERANCE if robot.freedom(chain) >= 6 else _SHORT_TOLERANCE
    for iteration in range(_ITERATIONS):
        q[chain.columns] = middle + half * u
        error = pose_error(robot.tcp(chain, q), X_WG)
        size, centring = norm(error), iteration < _CENTRING_ITERATIONS
        if size < tolerance and not centring:
            return q
        J = robot.jacobian(chain, q) * half
        freedom = (1 - u**2) ** 2 / (1 + u**2)
        inward = -0.5 * centring * u * (1 - u**2) / (1 + u**2)
        damped = (J * freedom) @ J.T + (0.01 * size**2 + 1e-9) * np.eye(6)
        step = inward + freedom * (J.T @ np.linalg.solve(damped, error - J @ inward))
        step *= _LONGEST_STEP / max(np.abs(step).max(), _LONGEST_STEP)
        u = np.clip(u + step, (u - 1) / 2, (u + 1) / 2)
    stopped = [robot.joints[column] for column in chain.columns[np.abs(u) > 0.95]]
    raise Unreachable(
        f"{robot.label(chain)} cannot reach {figure(np.round(X_WG.translation, 3))} m in the orientation asked for: "
        f"the TCP stays {millimetres(norm(error[:3]))} and {degrees(norm(error[3:]))} away"
        + (f", with {listed(stopped)} near a limit" if stopped else "")
    )
