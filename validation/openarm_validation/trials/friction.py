"""What two pads hold by friction: m ‖a − g‖ ≤ 2 μ N, with N the normal force on each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from openarm_validation.trials.motion import MINIMUM_JERK_PEAK


@dataclass(frozen=True)
class FrictionBudget:
    """In SI. An acceleration is None where the grip cannot even hold the mass still.

    Between pads that tilt, the limit depends on the load's direction. `outline` then lists it, against the load's angle
    from straight down, in rising order.
    """

    normal_force: float
    friction: float
    mass: float
    gravity: float = 9.81
    outline: Sequence[tuple[float, float]] = ()

    def limit(self, across: float, down: float) -> float:
        """The largest load in this direction."""
        if not self.outline:
            return 2 * self.friction * self.normal_force
        angles, forces = zip(*self.outline, strict=True)
        return float(np.interp(math.atan2(across, down), angles, forces, period=math.tau))

    def with_margin(self, margin: float) -> "FrictionBudget":
        outline = [(angle, force / margin) for angle, force in self.outline]
        return replace(self, normal_force=self.normal_force / margin, outline=outline)

    @property
    def force(self) -> float:
        return self.limit(0, 1)

    @property
    def static_capacity(self) -> float:
        """The largest mass held at rest."""
        return self.force / self.gravity

    @property
    def upward(self) -> float | None:
        return self.force / self.mass - self.gravity if self.mass <= self.static_capacity else None

    @property
    def sideways(self) -> float | None:
        """In a move that speeds up and slows down alike."""
        if self.mass > self.static_capacity:
            return None
        most = max((force for _, force in self.outline), default=self.force) / self.mass
        return float(brentq(lambda a: max(self.used(a, 0, 0), self.used(-a, 0, 0)) - 1 - 1e-12, 0, 2 * most))

    def used(self, x: float, y: float, z: float) -> float:
        """The share of the budget that an acceleration takes, with z up. Above 1 the object slips."""
        limit = self.limit(-x, z + self.gravity)
        return self.mass * math.hypot(x, y, z + self.gravity) / limit if limit > 0 else math.inf


def shortest_move(distance: float, acceleration: float) -> float:
    """The duration of the fastest minimum-jerk move within an acceleration."""
    return math.sqrt(MINIMUM_JERK_PEAK * distance / acceleration)
