"""The crank-slider from its dimensions, by another route than the pipeline's so that the two check each other.

A point of the linkage's plane is (along the slide) + i (across it), from the crank's axis.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from openarm_validation.model.robot import Array


@dataclass(frozen=True)
class CrankSlider:
    crank: float
    rod: float
    offset: float
    open_pivot: float
    stroke: float

    def _pin_and_pivot(self, q: Array | float) -> tuple[Any, Any]:
        """The pin is where the crank's circle meets the rod's; not a number where they do not."""
        pivot = np.asarray(q) + self.open_pivot - self.stroke + 1j * self.offset
        along = (self.crank**2 - self.rod**2 + abs(pivot) ** 2) / (2 * abs(pivot))
        with np.errstate(invalid="ignore"):
            return (along + 1j * np.sqrt(self.crank**2 - along**2)) * pivot / abs(pivot), pivot

    def turn(self, q: float) -> float:
        """The crank's angle from closed."""
        return float(np.angle(self._pin_and_pivot(0)[0] / self._pin_and_pivot(q)[0]))

    def jacobian(self, q: Array | float) -> Array:
        """J = |dq/dφ| in m/rad: the two ends of a rigid rod move equally fast along it."""
        pin, pivot = self._pin_and_pivot(q)
        return np.asarray(np.abs((1j * pin * (pivot - pin).conjugate()).real / (pivot - pin).real))

    def extremes(self) -> Array:
        """The finger positions of the least and the greatest J, each found on ever finer grids."""
        found = []
        for sign in (-1, 1):
            q = np.linspace(0, self.stroke, 513)
            for _ in range(3):
                best = int(np.argmax(sign * self.jacobian(q)))
                q = np.linspace(q[max(best - 1, 0)], q[min(best + 1, len(q) - 1)], len(q))
            found.append(q[np.argmax(sign * self.jacobian(q))])
        return np.array(found)
