"""What two pads hold by friction: m ‖a − g‖ ≤ 2 μ N, with N the normal force on each."""

import math
from dataclasses import dataclass

from openarm_validation.trials.motion import MINIMUM_JERK_PEAK


@dataclass(frozen=True)
class FrictionBudget:
    """In SI. An acceleration is None where the grip cannot even hold the mass still."""

    normal_force: float
    friction: float
    mass: float
    gravity: float = 9.81

    @property
    def force(self) -> float:
        return 2 * self.friction * self.normal_force

    @property
    def static_capacity(self) -> float:
        """The largest mass held at rest."""
        return self.force / self.gravity

    @property
    def upward(self) -> float | None:
        return self.force / self.mass - self.gravity if self.mass <= self.static_capacity else None

    @property
    def sideways(self) -> float | None:
        held = self.mass <= self.static_capacity
        return math.sqrt(max((self.force / self.mass) ** 2 - self.gravity**2, 0)) if held else None

    def used(self, x: float, y: float, z: float) -> float:
        """The share of the budget that an acceleration takes, with z up. Above 1 the object slips."""
        return self.mass * math.hypot(x, y, z + self.gravity) / self.force


def shortest_move(distance: float, acceleration: float) -> float:
    """The duration of the fastest minimum-jerk move within an acceleration."""
    return math.sqrt(MINIMUM_JERK_PEAK * distance / acceleration)
