"""Left and right twins, told by their names."""

import re
from collections.abc import Iterator

from openarm_validation.model.drives import DriveDifference, actuators_by_joint, drive_difference
from openarm_validation.model.robot import Model

_LEFT = re.compile(r"(?<![a-z])left|Left|LEFT")
_SHORT_LEFT = re.compile(r"(?<![A-Za-z])[lL](?![A-Za-z0-9])|(?<![A-Za-z])L(?=[A-Z][a-z])|(?<=^[FHR])L(?=_)")
_RIGHT = {"left": "right", "Left": "Right", "LEFT": "RIGHT", "l": "r", "L": "R"}


def opposite(name: str, short: bool = False) -> str | None:
    """The name of the right twin of something on the left. `short` admits l_arm, LArm and FL_hip too."""
    twin, count = (_SHORT_LEFT if short and not _LEFT.search(name) else _LEFT).subn(
        lambda side: _RIGHT[side[0]], name, count=1
    )
    return twin if count else None


def unequal_sides(model: Model, tolerance: float) -> Iterator[tuple[str, str, DriveDifference]]:
    """Joints whose names differ only by left and right but whose actuators differ: left, right, and how."""
    driven = actuators_by_joint(model)
    # One actuator often serves a left and a right finger through a coupling.
    coupled = {frozenset((coupling.follower, coupling.leader)) for coupling in model.couplings}
    for name in driven:
        twin = opposite(name)
        if twin is None or twin not in driven or frozenset((name, twin)) in coupled:
            continue
        if how := drive_difference(driven[name], driven[twin], tolerance, (1, -1)):
            yield name, twin, how
