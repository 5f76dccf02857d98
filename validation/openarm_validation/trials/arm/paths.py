"""Moves in joint space and along straight lines, timed by the minimum-jerk profile."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pinocchio
from scipy.interpolate import CubicSpline

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.trials.arm import ik
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.motion import minimum_jerk

PEAK_RATE = minimum_jerk(0.5, 1.0)[1]
_SPEED_SHARE = 0.5
_KNOT_DISTANCE, _KNOT_ANGLE = 0.025, 0.15


@dataclass(frozen=True, eq=False)
class Move:
    """Joint positions, velocities and accelerations, with a row for each time step."""

    time: Array
    q: Array
    v: Array
    a: Array


def between(X_WA: Any, X_WB: Any, share: float) -> Any:
    """On the straight line, turned by slerp: R = R_A exp(s log(R_Aᵀ R_B))."""
    turn = pinocchio.exp3(share * pinocchio.log3(X_WA.rotation.T @ X_WB.rotation))
    return pinocchio.SE3(X_WA.rotation @ turn, (1 - share) * X_WA.translation + share * X_WB.translation)


def joint_move(start: Array, end: Array, duration: float, dt: float) -> Move:
    return _timed(CubicSpline([0, 1], [start, end]), duration, dt)


def straight_move(robot: Robot, chain: Chain, start: Array, X_WG: Any, duration: float, dt: float) -> Move:
    """The TCP's move to a goal. It takes longer than `duration` where a joint would need over half its speed."""
    X_WS = robot.tcp(chain, start)
    error = ik.pose_error(X_WS, X_WG)
    shares = np.linspace(0, 1, 4 + int(max(norm(error[:3]) / _KNOT_DISTANCE, norm(error[3:]) / _KNOT_ANGLE)))
    knots = [start]
    for share in shares[1:]:
        knots.append(ik.solve(robot, chain, between(X_WS, X_WG, share), knots[-1]))
    path = CubicSpline(shares, knots)
    shortest = PEAK_RATE * np.max(np.abs(path(np.linspace(0, 1, 50), 1)) / (_SPEED_SHARE * robot.speed))
    return _timed(path, max(duration, float(shortest)), dt)


def _timed(path: Callable[..., Array], duration: float, dt: float) -> Move:
    time = np.arange(round(duration / dt) + 1, dtype=np.float64) * dt
    s, rate, acceleration = np.array([minimum_jerk(t, duration) for t in time.tolist()]).T
    slope = path(s, 1)
    return Move(time, path(s), slope * rate[:, None], slope * acceleration[:, None] + path(s, 2) * rate[:, None] ** 2)
