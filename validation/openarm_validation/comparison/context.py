"""What the steps of one comparison share: the match, the poses, the results so far, and the scale of effects."""

from functools import cached_property

import numpy as np

from openarm_validation.comparison.matching import Match, Side
from openarm_validation.comparison.settings import Settings
from openarm_validation.model.kinematics import (
    GRAVITY,
    TILTED_GRAVITY,
    angle_between,
    link_poses,
    norm,
    own_weight,
    sample_states,
    static_torques,
)
from openarm_validation.model.robot import WORLD, Array, Joint
from openarm_validation.results.values import Cause, Measure
from openarm_validation.text.wording import degrees, millimetres

# An effect is a share of the robot's largest gravity torque, or of its size. These kinds have no such measure:
# a robot that is put together differently comes first, and what only shows at a limit or in a contact comes late.
STRUCTURAL = 10.0
AT_THE_LIMIT = 0.02
# A brisk move, in rad/s², that turns a difference of inertia into one of torque.
ACCELERATION = 10.0

# Rounding in each figure of a chain adds up at its end.
_ACCUMULATION = 10.0
# Twelve printed digits carry an absolute limit only while a quantity's size times the links in the longest chain stays
# below this; above it, the limit grows in proportion.
_LARGEST_EXACT = 300.0


class Context:
    def __init__(self, match: Match, settings: Settings) -> None:
        self.match, self.settings = match, settings
        self.a, self.b, self.sides = match.a, match.b, (match.in_a, match.in_b)
        self.tolerance = settings.tolerance
        self.size = min(self.a.size, self.b.size)
        self.length_tolerance = settings.tolerance * self.size
        self.causes: list[Cause] = []
        self.measures: list[Measure] = []
        self.unmatched: list[str] = []
        self.notes: list[str] = []
        self.not_compared: list[str] = []
        self.contact_failure = ""

        pairs = [(self.a.joints[first], self.b.joints[second]) for first, second in match.joints.items()]
        self.joint_pairs = [(first, second) for first, second in pairs if first.kind == second.kind]
        self.moving = [(first, second) for first, second in self.joint_pairs if first.scalar]
        self.q, self.v = sample_states([first for first, _ in self.moving], settings.poses, settings.seed)

        # Filled in by the steps. X_AB carries a matched link from B's world into A's, at the zero pose.
        self.X_AB: dict[str, Array] = {WORLD: np.eye(4)}
        self.X_AB_base = np.eye(4)
        self.reframed: set[str] = set()
        self.flipped: set[str] = set()

    def cause(self, kind: str, subject: str, message: str, effect: float) -> None:
        self.causes.append(Cause(kind, subject, message, float(effect)))

    def in_a_world(self, side: Side, link: str) -> Array:
        """A link's pose at the zero pose, with each of B's laid onto its match in A."""
        X_WL = side.model.links[link].X_WL
        return X_WL if side is self.match.in_a else self.X_AB[side.owner[link]] @ X_WL

    def gap(self, X_a: Array, X_b: Array, slack: float = 1.0) -> tuple[str, float]:
        """How far two poses are apart, in words and as an effect; no words if they agree."""
        shift, turn = norm(X_a[:3, 3] - X_b[:3, 3]), float(angle_between(X_a[:3, :3], X_b[:3, :3]))
        parts = [f"moved by {millimetres(shift)}"] * (shift > slack * self.length_tolerance)
        parts += [f"turned by {degrees(turn)}"] * (turn > slack * self.tolerance)
        return " and ".join(parts), max(shift / self.size, turn)

    def withdraw(self, kind: str, subject: str) -> None:
        """Take back a cause, for one that says more."""
        self.causes = [cause for cause in self.causes if (cause.kind, cause.subject) != (kind, subject)]

    def harmless(self, kind: str, subject: str, message: str) -> None:
        """A difference that leaves the robot the same, and counts only in a strict comparison."""
        if self.settings.strict:
            self.cause(kind, subject, message, AT_THE_LIMIT)
        else:
            self.notes.append(f"{subject}: {message}")

    def measure(self, name: str, unit: str, differences: dict[str, float], scale: float) -> None:
        """Record the largest of `differences`, in a quantity whose values reach `scale`."""
        if not differences:
            return
        absolute = self.settings.absolute
        growth = max(1.0, scale * max(self.a.depth, 3) / _LARGEST_EXACT)
        limit = absolute * growth if absolute else _ACCUMULATION * self.tolerance * scale
        where = list(differences)[int(np.argmax(list(differences.values())))]  # argmax prefers NaN, unlike max
        self.measures.append(Measure(name, float(differences[where]), float(limit), unit, where))

    def worth(self, link: str, mass: float, moment: Array) -> tuple[str, float]:
        """Words and effect for the gravity torque of an extra mass and mass × COM on one of A's links."""
        noise = 1e-9 * (abs(mass) * self.size + float(np.linalg.norm(moment)))
        for gravity, condition in ((GRAVITY, ""), (TILTED_GRAVITY, " with the base tilted")):
            torques = static_torques(self.a, self._X_WL, {link: (mass, moment)}, gravity)
            peaks = {name: float(np.abs(torque).max()) for name, torque in reversed(torques.items())}
            shares = {name: self.share(self.a.joints[name], peak) for name, peak in peaks.items() if peak > noise}
            if shares:
                # A hinge says more than a slide, which feels the plain weight.
                name = max(shares, key=lambda n: (self.a.joints[n].kind == "revolute", round(shares[n], 12)))
                rounded = float(f"{peaks[name]:.2g}")
                return f", worth {rounded:g} {self.a.joints[name].effort_unit} at {name}{condition}", shares[name]
        return "; no joint carries it", AT_THE_LIMIT * self.share(None, abs(mass) * self.size)

    def share(self, joint: Joint | None, effort: float) -> float:
        """A torque, or a slide's force, as a share of the largest gravity torque."""
        return effort * (self.size if joint and joint.kind == "prismatic" else 1.0) / self._largest_torque

    @cached_property
    def _X_WL(self) -> dict[str, Array]:
        return link_poses(self.a, [first.name for first, _ in self.moving], self.q)

    @cached_property
    def _largest_torque(self) -> float:
        peaks = [
            float(np.abs(torque).max()) * (self.size if self.a.joints[name].kind == "prismatic" else 1.0)
            for gravity in (GRAVITY, TILTED_GRAVITY)
            for name, torque in static_torques(self.a, self._X_WL, own_weight(self.a), gravity).items()
        ]
        return max([*peaks, 1e-6])
