"""The ranges within which the options mean something."""

import math

from openarm_validation.errors import InputError

MASSES = (1e-4, 100.0)  # kg; the carriage that moves the hand must far outweigh the object


def check_positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"--{name} must be a finite number above zero, not {value:g}")


def check_within(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise InputError(f"--{name} must be from {low:g} to {high:g}, not {value:g}")
