"""Inverse kinematics over the carrier's position and one arm, with the ZMP kept inside the support."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from openarm_validation.model.kinematics import norm
from openarm_validation.model.robot import Array
from openarm_validation.results.values import at_most
from openarm_validation.text.wording import figure, listed, millimetres
from openarm_validation.trials.arm.ik import TOLERANCE, Unreachable
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation, load_spec
from openarm_validation.trials.arm.standing import ZMP_LIMIT, FreeStanding
from openarm_validation.trials.arm.support import Support
from openarm_validation.trials.inputs import numbers, within
from openarm_validation.trials.result import Cell, Table, TrialResult

TCP_LIMIT = 0.001
_JOINT_CLEARANCE = 0.02  # of each range


def target_above(option: str, text: str, floor: float) -> Array:
    x, y, z = numbers(option, text, 3)
    within(f"the height of {option}", z, 0, 100, "m")
    return np.array([x, y, z + floor])


@dataclass(frozen=True, eq=False)
class Reach:
    """A target for the TCP. The carrier may move between `lower` and `upper` without turning.

    A cart's support `rolls` along with it; a walker's feet stay where they are. `robot` carries the load.
    """

    robot: Robot
    chain: Chain
    support: Support
    rolls: bool
    lower: Array
    upper: Array
    target: Array
    margin: float
    asked: bool
    """Whether the user gave the target. If not, a robot that cannot reach it gets a note and no error."""

    def seen_from(self, offset: Array) -> Support:
        """The support in the frame of a carrier that has moved."""
        return self.support if self.rolls else self.support.moved(-offset)

    def solve(self) -> tuple[Array, Array]:
        """The carrier's offset and the joint positions: nearest to home, and for a walker to standing straight."""
        robot, chain = self.robot, self.chain
        home, span = robot.home[chain.columns], (robot.upper - robot.lower)[chain.columns]
        lower = np.r_[self.lower, robot.lower[chain.columns] + _JOINT_CLEARANCE * span]
        upper = np.r_[self.upper, robot.upper[chain.columns] - _JOINT_CLEARANCE * span]
        rest = np.r_[0, 0, 0, home]
        weights = np.r_[np.full(3, 0.0 if self.rolls else robot.length(chain) ** -2), (2 / span) ** 2]

        def pose(x: Array) -> Array:
            q = robot.home.copy()
            q[chain.columns] = x[3:]
            return q

        def miss(x: Array) -> Array:
            return x[:3] + robot.position(chain, pose(x)) - self.target

        def spare(x: Array) -> Array:
            return self.seen_from(x[:3]).margins(robot.com(pose(x))) - self.margin

        def fault(x: Array) -> float:
            return max(norm(miss(x)), -float(spare(x).min()))

        tried = []
        for posture in (home, (lower[3:] + upper[3:]) / 2):
            start = np.r_[0, 0, 0, posture]
            start[:3] = -miss(start) if self.rolls else 0
            x = minimize(
                lambda x: (weights @ (x - rest) ** 2, 2 * weights * (x - rest)),
                np.clip(start, lower, upper),
                jac=True,
                method="SLSQP",
                bounds=list(zip(lower, upper, strict=True)),
                constraints=[{"type": "eq", "fun": miss}, {"type": "ineq", "fun": spare}],
                tol=1e-9,
            ).x
            if fault(x) < TOLERANCE:
                return x[:3], pose(x)
            tried.append(x)
        x, shown = min(tried, key=fault), self.target - (0, 0, self.support.floor)
        where = "a cart whose wheels stop short of it," if self.rolls else "the walker"
        raise Unreachable(
            f"{robot.label(chain)} cannot reach {figure(shown)} m from {where} with "
            f"the ZMP {millimetres(self.margin)} inside the support: the search ended {millimetres(norm(miss(x)))} "
            f"from the target, with a margin of {millimetres(float(spare(x).min()) + self.margin)}"
        )

    def report(self, title: str, load: float, ballast: tuple[float, Array] | None = None) -> TrialResult:
        """Solves, and stands the result up in MuJoCo."""
        robot, chain, kind = self.robot, self.chain, "cart" if self.rolls else "walker"
        try:
            offset, q = self.solve()
        except Unreachable as error:
            if self.asked:
                raise
            option = "--target" if self.rolls else "--low-target"
            return TrialResult(kind, robot.name, [], [], [f"The default target is left out; give {option}. {error}."])
        support, com = self.seen_from(offset), robot.com(q)
        free = FreeStanding(robot, support, q, load, [chain], ballast)
        centre = free.pressure_centre()
        gap = np.inf if centre is None else norm(centre - com[:2])
        miss = norm(free.sim.position(chain) + offset - self.target)
        touching = Simulation(robot, load_spec(robot)).overlapping(q)
        strain = 100 * float(np.max(np.abs(robot.holding(q)) / robot.peak))
        rows: list[list[Cell]] = [
            ["target, m", figure(np.round(self.target - (0, 0, self.support.floor), 4))],
            [f"the {'cart' if self.rolls else 'torso'} moves by, m", figure(offset.round(4))],
            [f"joints of {robot.label(chain)}", figure(q[chain.columns].round(3))],
            ["ZMP margin, mm", 1e3 * support.margin(com)],
            ["ZMP margin in MuJoCo, mm", None if centre is None else 1e3 * support.margin(centre)],
            ["largest torque, % of the rated", 100 * np.max(np.abs(robot.holding(q)) / robot.rated)],
            ["overlapping links", listed(touching) or "none"],
        ]
        limits = [
            at_most(f"{kind}: TCP from its target in MuJoCo", 1e3 * miss, 1e3 * TCP_LIMIT, "mm"),
            at_most(f"{kind}: ZMP at the target against MuJoCo", 1e3 * gap, 1e3 * ZMP_LIMIT, "mm"),
            at_most(f"{kind}: pairs of links that overlap at the target", len(touching), 0),
            at_most(f"{kind}: torque at the target, of the motor's peak", strain, 100, "%"),
        ]
        return TrialResult(kind, robot.name, [Table(title, ("quantity", "value"), rows)], limits)
