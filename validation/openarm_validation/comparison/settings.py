"""The options of a comparison."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from openarm_validation.results.values import DEFAULT_POSES, DEFAULT_TOLERANCE
from openarm_validation.text.errors import InputError, unknown

# The kinds of cause that a user may accept. A file that cannot be read, or dynamics that differ for no known reason,
# are not among them.
KINDS = (
    *("missing", "name", "parent", "joint-type", "axis", "frame", "mass", "com", "tensor"),
    *("limits", "effort", "velocity", "damping", "friction", "armature", "spring", "coupling", "actuator", "option"),
    *("collision", "exclude", "contact", "camera"),
)
_MOST_POSES = 10_000


@dataclass(frozen=True)
class Settings:
    """How to compare.

    `tolerance` is relative: to a figure itself, to the robot's size for lengths, and to one radian for angles.
    `absolute`, if given, bounds the differences in frames, inertials and dynamics, in SI units.
    `poses` are drawn with `seed`, and come on top of the zero pose and both limits.
    The prefixes are dropped from each file's names before matching; `mapping` pairs a name in A with one in B.
    Causes of a kind in `ignore` are listed but do not count.
    With `strict`, both files must have the same links, with the same names, frames and inertials.
    Without `contacts`, shapes and excludes are compared, but not what touches at each pose.
    """

    tolerance: float = DEFAULT_TOLERANCE
    absolute: float | None = None
    poses: int = DEFAULT_POSES
    seed: int = 0
    prefix_a: str = ""
    prefix_b: str = ""
    mapping: Mapping[str, str] = field(default_factory=dict)
    ignore: frozenset[str] = frozenset()
    strict: bool = False
    contacts: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.tolerance < 1:
            raise InputError(f"the tolerance is relative and must lie between 0 and 1, not {self.tolerance}")
        if self.absolute is not None and not 0 < self.absolute < math.inf:
            raise InputError(f"the absolute limit must be a number above 0, not {self.absolute}")
        if not 0 <= self.poses <= _MOST_POSES:
            raise InputError(f"the number of poses must be from 0 to {_MOST_POSES}, not {self.poses}")
        if self.seed < 0:
            raise InputError(f"the seed must not be negative, as {self.seed} is")
        if others := self.ignore.difference(KINDS):
            raise InputError(unknown("kind of cause", min(others), KINDS))
