"""Where a pick takes place, and the moves that make it up."""

import contextlib
import itertools
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pinocchio

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.trials.arm import ik
from openarm_validation.trials.arm.cube import CubeGrasp
from openarm_validation.trials.arm.paths import Move, straight_move
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation

UP = np.array([0.0, 0.0, 1.0])
MOST_YAW = math.radians(20)
# As shares of the arm's length.
_WORKSPACE, _CLEARANCE = (0.15, 0.25), 0.1
_GAP = 0.002  # m, from a finger to the table, and from a fixed jaw to the cube
_MOST_TRAVEL = 0.97  # of the way from the middle of a joint's range to its limit


@dataclass(frozen=True, eq=False)
class Spot:
    """The centre of the cube on the table, and its turn about the vertical from the workspace's heading."""

    position: Array
    yaw: float = 0.0


@dataclass(frozen=True, eq=False)
class Picker:
    """An arm that grasps with its jaws level and its hand tilted down, facing the way that it does at home."""

    robot: Robot
    chain: Chain
    cube: CubeGrasp
    heading: float
    R_WC: Array
    clearance: float
    rise: float
    """How far above its centre the cube is grasped, for the fingers to clear the table."""

    @staticmethod
    def tilted(robot: Robot, chain: Chain, cube: CubeGrasp, tilt: float) -> "Picker":
        _, closing, ahead = (robot.tcp(chain, robot.home) * cube.X_TC).rotation.T
        heading = math.atan2(ahead[1], ahead[0]) if norm(ahead[:2]) > 0.1 else 0.0
        forward, left, _ = yawed(heading).T
        approach = math.cos(tilt) * forward - math.sin(tilt) * UP
        across = left if left @ closing >= 0 else -left
        R_WC = np.column_stack([np.cross(across, approach), across, approach])
        rise = 0.0 if cube.fingers.parallel else max(_GAP - cube.lowest(R_WC) - cube.size / 2, 0)
        return Picker(robot, chain, cube, heading, R_WC, _CLEARANCE * robot.length(chain), rise)

    @property
    def default_size(self) -> Array:
        return np.asarray(self.robot.length(self.chain) * np.array(_WORKSPACE)).round(2)

    def grasp(self, spot: Spot, up: float = 0.0, back: float = 0.0, holding: bool = True) -> Any:
        """The TCP's pose at the cube, or some clearances above it or back along the hand.

        A fixed jaw cannot open, so it keeps a gap unless it is `holding`; the other jaw pushes the cube across that.
        """
        R_WC = yawed(spot.yaw) @ self.R_WC
        aside = 0.0 if holding or len(self.chain.hand.joints) == 2 else _GAP
        offset = self.clearance * (up * UP - back * R_WC[:, 2]) + self.rise * UP - aside * R_WC[:, 1]
        return pinocchio.SE3(R_WC, spot.position + offset) * self.cube.X_TC.inverse()

    def ready(self, centre: Array) -> Array:
        """Joint positions above a point of the table. An error names that point, if it is itself out of reach."""
        ik.solve(self.robot, self.chain, self.grasp(Spot(centre)), self.robot.home)
        return ik.solve(self.robot, self.chain, self.grasp(Spot(centre), up=1), self.robot.home)

    def moves(self, start: Array, source: Spot, goal: Spot, dt: float) -> dict[str, Move]:
        moves = {}
        for name, X_WG, duration in (
            ("hover", self.grasp(source, back=1, holding=False), 0.5),
            ("approach", self.grasp(source, holding=False), 0.4),
            ("lift", self.grasp(source, up=1), 0.4),
            ("carry", self.grasp(goal, up=1), 0.7),
            ("place", self.grasp(goal), 0.4),
            ("retreat", self.grasp(goal, back=1, holding=False), 0.4),
        ):
            try:
                moves[name] = straight_move(self.robot, self.chain, start, X_WG, duration, dt)
            except ik.Unreachable as error:
                raise ik.Unreachable(f"{name}: {error}") from None
            start = moves[name].q[-1]
        return moves


@dataclass(frozen=True, eq=False)
class Workspace:
    """A level rectangle of cube centres: `size` along the world's X and Y."""

    centre: Array
    size: Array

    def at(self, x: float, y: float, yaw: float) -> Spot:
        """Each argument runs from −1 to 1."""
        return Spot(self.centre + np.array([*(self.size * (x, y) / 2), 0]), yaw * MOST_YAW)


def find_centre(picker: Picker, size: Array, sim: Simulation) -> Array:
    """Of a grid about home, the nearest centre whose workspace's corners are well within reach, and free in `sim`."""
    robot, chain = picker.robot, picker.chain
    home, step = (robot.tcp(chain, robot.home) * picker.cube.X_TC).translation, robot.length(chain) / 10
    corners = list(itertools.product((-1, 1), (-1, 1), (-1, 1), ((0, 1), (0, 0), (1, 0))))

    def reaches(workspace: Workspace) -> bool:
        start = picker.ready(workspace.centre)
        for index, (x, y, yaw, (up, back)) in enumerate(corners):
            corners.insert(0, corners.pop(index))  # the corner that fails here is likely to fail the next centre too
            q = ik.solve(robot, chain, picker.grasp(workspace.at(x, y, yaw), up, back), start)
            if np.abs(ik.travel_used(robot, chain, q)).max() > _MOST_TRAVEL or sim.overlapping(q):
                return False
        return True

    grid = itertools.product(range(-4, 3), range(-2, 3), range(-5, 2))
    for offset in sorted(grid, key=lambda offset: math.hypot(*offset)):
        centre: Array = np.round(home + step * yawed(picker.heading) @ offset, 2)
        with contextlib.suppress(ik.Unreachable):
            if reaches(Workspace(centre, size)):
                return centre
    raise ik.Unreachable(
        f"{robot.label(chain)} reaches no whole workspace of {size[0]:.3g} × {size[1]:.3g} m near its home pose; "
        "give --centre, a smaller --size or another --tilt"
    )


def yawed(angle: float) -> Array:
    return np.asarray(pinocchio.exp3(angle * UP))
