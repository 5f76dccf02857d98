"""How an arm's gripper holds a cube. C is the cube's frame, with the axes of the grasp frame: y closes and z points."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pinocchio

from openarm_validation.model.kinematics import inverse
from openarm_validation.model.robot import Array
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.gripper.fingers import Fingers, Seat
from openarm_validation.trials.gripper.hand import load_stated_hand
from openarm_validation.trials.gripper.surface import moved
from openarm_validation.trials.inputs import within

_ROOM = 0.4  # of the cube's size: how much wider than it the other fingers open; parallel ones open fully


@dataclass(frozen=True, eq=False)
class CubeGrasp:
    """Parallel fingers hold it at the TCP. Others hold it at their pads, whose place changes as they open."""

    size: float
    fingers: Fingers
    seat: Seat
    X_TC: Any

    @staticmethod
    def of(robot: Robot, chain: Chain, size: float) -> "CubeGrasp":
        hand = load_stated_hand(
            robot.subject.folder / robot.variant.files["MJCF"].model, chain.hand, robot.label(chain)
        )
        fingers = hand.shape
        within("--cube", size, 0.002, 0.95 * fingers.widest, f"m, to fit jaws that open {fingers.widest:.3g} m")
        seat = hand.seat(size, size, "--cube")
        X_TG = robot.between(chain, chain.hand.link) * pinocchio.SE3(inverse(fingers.X_GH))
        centre = np.zeros(3) if fingers.parallel else X_TG.act(seat.centre)
        return CubeGrasp(size, fingers, seat, pinocchio.SE3(X_TG.rotation, centre))

    @property
    def open_travel(self) -> float:
        fingers = self.fingers
        if fingers.parallel:
            return fingers.stroke
        return min(self.seat.travel + _ROOM * self.size / fingers.rate(self.seat.travel), fingers.stroke)

    def target(self, closed: bool) -> float:
        """For the servo. Closing asks for all that its control range allows."""
        return float(-np.inf * self.fingers.opening[0] if closed else self.fingers.positions(self.open_travel)[0])

    def lowest(self, R_WC: Array) -> float:
        """The height of the fingers' lowest point above the cube's centre, as they close."""
        travels = np.linspace(self.seat.travel, self.open_travel, 5)
        points = np.vstack([moved(side.triangles, side.motion(q)) for side in self.fingers.sides for q in travels])
        return float(((points - self.seat.centre) @ R_WC[2]).min())
