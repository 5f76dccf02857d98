"""The crank-slider from its dimensions, by another route than the pipeline's so that the two check each other."""

import math

import numpy as np
from scipy.optimize import minimize_scalar

from openarm_validation.readers.manifest import Gripper
from openarm_validation.text.errors import InputError


def crank_pin(gripper: Gripper, q: float) -> complex:
    """Where the crank's circle meets the rod's, as (along the slide) + i (across it), from the crank's axis."""
    pivot = _slider_pivot(gripper, q)
    along = (gripper.crank**2 - gripper.rod**2 + abs(pivot) ** 2) / (2 * abs(pivot))
    if abs(along) >= gripper.crank:
        raise InputError(f"robot.json: gripper: the crank and rod cannot reach a finger at {q * 1e3:g} mm")
    return complex(along, math.sqrt(gripper.crank**2 - along**2)) * pivot / abs(pivot)


def _slider_pivot(gripper: Gripper, q: float) -> complex:
    return complex(q + gripper.open_pivot - gripper.stroke, gripper.offset)


def crank_turn(gripper: Gripper, q: float) -> float:
    """The crank's angle from closed."""
    return float(np.angle(crank_pin(gripper, 0) / crank_pin(gripper, q)))


def jacobian(gripper: Gripper, q: float) -> float:
    """J = |dq/dφ| in m/rad: the two ends of a rigid rod move equally fast along it."""
    pin = crank_pin(gripper, q)
    rod = _slider_pivot(gripper, q) - pin
    return abs((1j * pin * rod.conjugate()).real / rod.real)


def weakest(gripper: Gripper) -> float:
    """The finger position of the greatest J, where a torque gives the least force."""
    grid = np.linspace(0, gripper.stroke, 65)
    best = int(np.argmax([jacobian(gripper, q) for q in grid]))
    if best in (0, len(grid) - 1):
        return float(grid[best])
    bounds = grid[best - 1], grid[best + 1]
    return float(minimize_scalar(lambda q: -jacobian(gripper, q), bounds=bounds, options={"xatol": 1e-9}).x)
