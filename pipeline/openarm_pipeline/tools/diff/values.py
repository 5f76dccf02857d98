"""What changed since a revision, from cause to effect, as frozen values. All in SI."""

from dataclasses import asdict, dataclass
from typing import Any

from openarm_validation.text.json_output import JsonResult

Value = float | str | tuple[float, ...] | None


@dataclass(frozen=True)
class Change:
    """One figure or text that differs. An `old` of None means that it was added, and a `new` of None removed."""

    kind: str
    subject: str
    quantity: str
    """Empty if the subject itself was added, removed or renamed."""
    old: Value
    new: Value
    unit: str = ""
    only_in: str | None = None
    """The model file that has this change, if other files of the same robot lack it."""


@dataclass(frozen=True)
class PartChange:
    """A part of the description whose mass differs. `weighings` are the rows that decide it now."""

    name: str
    old_mass: float
    new_mass: float
    origin: str
    weighings: tuple[str, ...]


@dataclass(frozen=True)
class BodyChange:
    """A body of the models, in its own frame. `tensor_change` is relative, by the Frobenius norm."""

    name: str
    old_mass: float
    new_mass: float
    com_shift: float
    tensor_change: float
    only_in: str | None = None


@dataclass(frozen=True)
class TorqueChange:
    """The greatest gravity torque within each model's limits, and the greatest difference at one pose of both.

    `label` is the joint's name in the description. `unit` is N·m, or N on a slide.
    """

    joint: str
    label: str
    unit: str
    old_worst: float | None
    new_worst: float
    largest_change: float | None
    rated: float | None

    @property
    def newly_over_rating(self) -> bool:
        return self.rated is not None and self.old_worst is not None and self.old_worst <= self.rated < self.new_worst


@dataclass(frozen=True)
class ArmEffect:
    """What the change does to one mounted chain. Pairs are old and new; None is what a model does not have."""

    file: str
    arm: str
    mass: tuple[float, float]
    torques: tuple[TorqueChange, ...]
    mass_matrix_change: float | None
    """The greatest |ΔM| / |M| over the sampled poses, by the Frobenius norm, with armature."""
    tcp_shift: float | None
    tcp_turn: float | None
    grip_force: tuple[float | None, float | None]
    """On each pad of the closed gripper, at the actuator's limit."""
    closed_grip_force: tuple[float | None, float | None]
    """On each jaw with nothing but a sheet between them, at the lowest control."""


@dataclass(frozen=True)
class RobotDiff(JsonResult):
    """The working tree against a revision."""

    robot: str
    revision: str
    commit: str
    breaking: tuple[Change, ...]
    """Names, orders and limits in the models."""
    inputs: tuple[Change, ...]
    parts: tuple[PartChange, ...]
    bodies: tuple[BodyChange, ...]
    gripper: tuple[Change, ...]
    settings: tuple[Change, ...]
    """All else in the models: frames, gains, friction, collision shapes."""
    effects: tuple[ArmEffect, ...]
    files: tuple[str, ...]
    """The generated files that differ, below the output directory."""
    uncompared: tuple[str, ...]
    """The model files whose effects are unknown: one side lacks them, or cannot be read."""
    stale: tuple[str, ...]
    """The working tree's generated files and locks that a build would change."""
    previewed: bool
    """The working tree's models were not rebuilt, so the new side is what a build would write."""
    unexplained: bool
    """The inputs do not account for all of the change: the pipeline's code or a hand edit has a part in it."""
    notes: tuple[str, ...]
    """Warnings as sentences, those for the last three fields among them."""
    names: frozenset[str]
    """Of all bodies and joints, for telling whether a pattern may stand for a list of them. Not in the JSON."""

    @property
    def changed(self) -> bool:
        return bool(self.inputs or self.files)

    @property
    def since(self) -> str:
        return self.commit[:7] if self.commit.startswith(self.revision) else f"{self.revision} ({self.commit[:7]})"

    def as_dict(self) -> dict[str, Any]:
        return {"changed": self.changed} | {key: value for key, value in asdict(self).items() if key != "names"}
