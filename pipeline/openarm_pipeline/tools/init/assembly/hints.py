"""What the user says about an assembly."""

from collections.abc import Sequence
from dataclasses import dataclass

from openarm_pipeline.base.errors import InputError, unknown

UPS = {"x": (1, 0, 0), "y": (0, 1, 0), "z": (0, 0, 1), "-x": (-1, 0, 0), "-y": (0, -1, 0), "-z": (0, 0, -1)}


@dataclass(frozen=True)
class Hints:
    """`up` is one of the file's axes, and the others are patterns of parts. What is None is guessed."""

    motors: Sequence[str] = ()
    base: str | None = None
    up: str | None = None
    ignore: Sequence[str] = ()

    def __post_init__(self) -> None:
        if self.up is not None and self.up not in UPS:
            raise InputError(f"--up: {unknown('axis', self.up, UPS)}")
        given = {"--base": self.base is not None, "--up": self.up is not None, "--ignore": bool(self.ignore)}
        if not self.motors and (option := next(filter(given.__getitem__, given), None)):
            raise InputError(f"{option} goes with --motors; without joints, all parts are on one link")
