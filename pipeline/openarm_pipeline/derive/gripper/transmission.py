"""What stands between a gripper's motor and its pads. q is a finger's travel from closed, and φ the motor's angle."""

import math
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Units:
    """Of the figures along q. People read a travel as `scale` times its value, in the unit `shown`."""

    travel: str
    force: str
    kp: str
    kv: str
    armature: str
    shown: str
    scale: float

    def text(self, travel: float) -> str:
        return f"{travel * self.scale:g} {self.shown}".replace(" °", "°")


SLIDING = Units("m", "N", "N/m", "N·s/m", "kg", "mm", 1e3)
TURNING = Units("rad", "N·m", "N·m/rad", "N·m·s/rad", "kg·m²", "°", 180 / math.pi)


@dataclass(frozen=True)
class Extreme:
    jacobian: float
    travel: float


@dataclass(frozen=True)
class Words:
    """For the README and `explain`. A row holds a quantity, its arithmetic and its result."""

    kind: str
    dimensions: str
    equation: str
    rows: tuple[tuple[str, str, str], ...] = ()


class Transmission(Protocol):
    """A frozen dataclass without losses. By virtual work, a torque τ presses each pad with τ / (J dw/dq)."""

    def motor_angle(self, q: float) -> float:
        """φ, from closed."""

    def jacobian_at(self, q: float) -> float:
        """J = dq/dφ."""

    def extremes(self) -> tuple[Extreme, Extreme]:
        """The least and the greatest J of the stroke."""

    def opening(self, q: float) -> float:
        """w: how far the pads' centres have moved apart, in metres."""

    def opening_rate(self, q: float) -> float:
        """dw/dq."""

    def dimensions(self) -> dict[str, float]:
        """For `robot.json` and `explain`."""

    def words(self) -> Words: ...


@dataclass(frozen=True)
class Geared:
    """The motor's side of a transmission whose ratio is the same over the stroke."""

    stroke: float
    motor_travel: float

    def motor_angle(self, q: float) -> float:
        return q / self.jacobian_at(q)

    def jacobian_at(self, q: float) -> float:
        return self.stroke / self.motor_travel

    def extremes(self) -> tuple[Extreme, Extreme]:
        return Extreme(self.jacobian_at(0), 0.0), Extreme(self.jacobian_at(0), 0.0)

    def dimensions(self) -> dict[str, float]:
        return {"stroke": self.stroke}
