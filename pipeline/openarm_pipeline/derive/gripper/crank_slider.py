"""The crank-slider: y(φ) = r cos φ + sqrt(L² − (r sin φ − e)²), in metres and radians."""

import math
from dataclasses import asdict, dataclass
from itertools import pairwise

from openarm_pipeline.derive.gripper.transmission import SLIDING, Extreme, Words
from openarm_pipeline.description import Description
from openarm_pipeline.description.gripper import LinkageSpec

_GRID = 256  # J is a low-order function of φ, so its extrema lie many cells apart
_AT_DEAD_CENTRE = 1e-9  # m; keeps rounding from letting a stroke end exactly on one


@dataclass(frozen=True)
class Linkage:
    """A finger at `q` has its slider pivot at y = q + open_pivot − stroke. The crank angle φ falls as q rises."""

    crank: float
    rod: float
    offset: float
    open_pivot: float
    stroke: float
    reference: float = 0.0
    """The finger position at which crank and rods are frozen into the links."""

    def pivot(self, q: float) -> float:
        return q + self.open_pivot - self.stroke

    def angle(self, q: float) -> float:
        """φ, by the law of cosines in the triangle of crank axis, crank pivot and slider pivot."""
        y = self.pivot(q)
        reach = math.hypot(y, self.offset)
        cosine = (self.crank**2 + reach**2 - self.rod**2) / (2 * self.crank * reach)
        return math.atan2(self.offset, y) + math.acos(cosine)

    def _rod_span(self, angle: float) -> tuple[float, float]:
        """The rod's extent across the slide and along it."""
        across = self.crank * math.sin(angle) - self.offset
        return across, math.sqrt(self.rod**2 - across**2)

    def travel(self, angle: float) -> float:
        """q at the crank angle φ."""
        return self.crank * math.cos(angle) + self._rod_span(angle)[1] - self.pivot(0)

    def jacobian(self, angle: float) -> float:
        """J = −dq/dφ, in m/rad."""
        across, along = self._rod_span(angle)
        return self.crank * (math.sin(angle) + math.cos(angle) * across / along)

    def _jacobian_slope(self, angle: float) -> float:
        across, along = self._rod_span(angle)
        x, y = self.crank * math.cos(angle), self.crank * math.sin(angle)
        return x - y * across / along + (x * self.rod) ** 2 / along**3

    def _stationary(self, low: float, high: float) -> float:
        rising = self._jacobian_slope(low) > 0
        while low < (middle := (low + high) / 2) < high:
            low, high = (middle, high) if (self._jacobian_slope(middle) > 0) == rising else (low, middle)
        return middle

    def extreme_angles(self) -> tuple[float, float]:
        """The crank angles of the least and of the greatest J: at an end of the stroke, or where dJ/dφ = 0."""
        first, last = self.angle(self.stroke), self.angle(0)
        grid = [first + (last - first) * step / _GRID for step in range(_GRID + 1)]
        turning = [(a, b) for a, b in pairwise(grid) if self._jacobian_slope(a) * self._jacobian_slope(b) <= 0]
        candidates = [first, last, *(self._stationary(a, b) for a, b in turning)]
        return min(candidates, key=self.jacobian), max(candidates, key=self.jacobian)

    def motor_angle(self, q: float) -> float:
        return self.angle(0) - self.angle(q)

    def jacobian_at(self, q: float) -> float:
        return self.jacobian(self.angle(q))

    def extremes(self) -> tuple[Extreme, Extreme]:
        least, greatest = (Extreme(self.jacobian(angle), self.travel(angle)) for angle in self.extreme_angles())
        return least, greatest

    def opening(self, q: float) -> float:
        return 2 * q

    def opening_rate(self, q: float) -> float:
        return 2

    def dimensions(self) -> dict[str, float]:
        return asdict(self)

    def words(self) -> Words:
        r, L, e, closed, stroke = map(SLIDING.text, (self.crank, self.rod, self.offset, self.pivot(0), self.stroke))
        return Words(
            "a crank-slider",
            f"The crank r is {r}, the rod L {L} and the slider's offset e {e}.",
            f"q(φ) = r cos φ + sqrt(L² − (r sin φ − e)²) − {closed}        J = |dq/dφ|",
            (("True crank travel", f"φ(0) − φ({stroke})", f"{math.degrees(self.motor_angle(self.stroke)):.2f}°"),),
        )

    def fault(self) -> str | None:
        """Why the linkage cannot drive its whole stroke, or None."""
        closed, opened = self.pivot(0), self.open_pivot
        farthest = math.hypot(max(-closed, opened), self.offset)
        nearest = math.hypot(max(closed, 0), self.offset)
        stretched, folded = self.crank + self.rod, abs(self.crank - self.rod)
        if farthest >= stretched - _AT_DEAD_CENTRE or nearest <= folded + _AT_DEAD_CENTRE:
            return (
                f"cannot reach its stroke: the slider pivot runs from {nearest * 1e3:.4g} to {farthest * 1e3:.4g} mm "
                f"from the crank's axis, and must stay strictly between the dead centres at {folded * 1e3:.4g} and "
                f"{stretched * 1e3:.4g} mm"
            )
        heights = [height for height in (self.offset + self.rod, self.offset - self.rod) if abs(height) <= self.crank]
        square = [side * math.sqrt(self.crank**2 - height**2) - closed for height in heights for side in (1, -1)]
        for q in (0, self.stroke, *(q for q in square if 0 <= q <= self.stroke)):
            if self.pivot(q) - self.crank * math.cos(self.angle(q)) <= _AT_DEAD_CENTRE:
                return f"passes a dead centre: at q = {q * 1e3:.4g} mm the rod is square to the slide, or beyond"
        return None


def crank_slider(d: Description, sizes: LinkageSpec, stroke: float) -> Linkage:
    linkage = Linkage(sizes.crank, sizes.rod, sizes.offset, sizes.open_pivot, stroke, sizes.reference)
    if fault := linkage.fault():
        raise d.error(("gripper", "linkage"), f"the linkage {fault}")
    return linkage
