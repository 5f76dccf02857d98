"""The poses of the trials, derived from the model. X is forward and Z is up."""

from collections.abc import Sequence

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.wording import listed
from openarm_validation.trials.arm.robot import Chain, Robot
from openarm_validation.trials.arm.simulation import Simulation
from openarm_validation.trials.inputs import numbers, within

NAMES = ("home", "reach", "side")
_CLEARANCE = 0.02  # of a joint's range, kept from each limit by sampled poses
_MOST_DRAWS = 200  # for each sampled pose
_PULL_HOME = 1e-4  # m/rad²: decides the joints that do not change the reach


def chosen(robot: Robot, chains: Sequence[Chain], pose: str | None) -> dict[str, Array]:
    """The pose by its label, or all the named ones. Arms other than `chains` stay at home."""
    if pose is None:
        return {name: named(robot, chains, name) for name in NAMES}
    return {pose: named(robot, chains, pose)} if pose.isalpha() else {"given": given(robot, chains, pose)}


def named(robot: Robot, chains: Sequence[Chain], name: str) -> Array:
    """`reach` has each TCP as far forward as it goes, and `side` as far out on the side where it is at home."""
    if name not in NAMES:
        raise InputError(f"{unknown('pose', name, NAMES)}, or give joint positions with commas between")
    q = robot.home.copy()
    for chain in () if name == "home" else chains:
        outward = 1.0 if robot.position(chain, robot.home)[1] > 1e-6 else -1.0
        direction = np.array([1.0, 0, 0] if name == "reach" else [0, outward, 0])
        q[chain.columns] = farthest(robot, chain, direction)[chain.columns]
    return q


def given(robot: Robot, chains: Sequence[Chain], text: str) -> Array:
    """`text` runs over each chain's joints in turn."""
    columns = np.concatenate([chain.columns for chain in chains])
    values = numbers(f"--pose for {listed(map(robot.label, chains))}", text, len(columns))
    for column, value in zip(columns, values, strict=True):
        within(f"--pose: {robot.joints[column]}", value, robot.lower[column], robot.upper[column])
    q = robot.home.copy()
    q[columns] = values
    return q


def sampled(sim: Simulation, count: int, seed: int) -> list[Array]:
    """Uniform over the joint ranges, leaving out those in which the robot touches itself."""
    robot, random = sim.robot, np.random.default_rng(seed)
    clearance = _CLEARANCE * (robot.upper - robot.lower)
    draws = (random.uniform(robot.lower + clearance, robot.upper - clearance) for _ in range(_MOST_DRAWS * count))
    poses: list[Array] = []
    for q in draws:
        if not (touching := sim.overlapping(q)):
            poses.append(q)
            if len(poses) == count:
                return poses
    raise InputError(f"{robot.name!r} touches itself in nearly every pose, as do {listed(touching)}")


def collision_notes(sim: Simulation, poses: dict[str, Array]) -> list[str]:
    return [
        f"In the pose {label!r} of {sim.robot.name}, {listed(touching)} overlap; the figures ignore that."
        for label, q in poses.items()
        if (touching := sim.overlapping(q))
    ]


def check_clear(sim: Simulation, q: Array) -> None:
    if touching := sim.overlapping(q):
        raise InputError(f"{listed(touching)} overlap in this pose; give another --pose")


def farthest(robot: Robot, chain: Chain, direction: Array) -> Array:
    """The pose that takes the TCP farthest along a direction, with the other arms at home."""
    from scipy.optimize import minimize

    q, home = robot.home.copy(), robot.home[chain.columns]

    def cost(values: Array) -> tuple[float, Array]:
        q[chain.columns] = values
        away = values - home
        slope = 2 * _PULL_HOME * away - direction @ robot.jacobian(chain, q)[:3]
        return float(_PULL_HOME * away @ away - direction @ robot.position(chain, q)), slope

    lower, upper = robot.lower[chain.columns], robot.upper[chain.columns]
    # Home may be a stationary point, as for an arm that points straight away.
    starts = [home, *(lower + share * (upper - lower) for share in (0.3, 0.7))]
    bounds = list(zip(lower, upper, strict=True))
    found = [minimize(cost, start, jac=True, bounds=bounds, method="SLSQP", tol=1e-13) for start in starts]
    q[chain.columns] = min(found, key=lambda result: result.fun).x
    return q
