"""Checks of the trials' options, which name them as the command line does. Light: `--help` imports this."""

import math
from collections.abc import Sequence

from openarm_validation.text.errors import InputError

MASSES = (1e-4, 100.0)  # kg, for the gripper's trials; the carriage that moves the hand must far outweigh the object
_LARGEST = 1000.0  # m, rad or m/s: beyond any robot, and far from overflow


def within(option: str, value: float | None, low: float, high: float, unit: str = "") -> None:
    """Refuses a value outside [low, high], and NaN. None is an option that was not given."""
    if value is not None and not low <= value <= high:
        given = str(value) if isinstance(value, int) else f"{value:.10g}"
        raise InputError(f"{option} is {given}; it must be from {low:.10g} to {high:.10g} {unit}".rstrip())


def positive(**options: float | None) -> None:
    for name, value in options.items():
        if value is not None and not 0 < value < math.inf:
            raise InputError(f"--{name} must be a finite number above zero, not {value:g}")


def finite(option: str, values: Sequence[float], count: int) -> None:
    if len(values) != count or not all(abs(value) <= _LARGEST for value in values):
        given = ",".join(f"{value:g}" for value in values)
        raise InputError(f"{option} is {given}; it must be {count} numbers, none beyond ±{_LARGEST:g}")


def numbers(option: str, text: str) -> tuple[float, ...]:
    """From `0.1,-0.2,3`."""
    try:
        return tuple(float(word) for word in text.split(","))
    except ValueError:
        raise InputError(f"{option} is {text!r}; it must be numbers with commas between, as in 0.1,-0.2") from None


def points(option: str, text: str) -> tuple[tuple[float, ...], ...]:
    """From `0,0 1,0 0,1`."""
    return tuple(numbers(option, word) for word in text.split())
