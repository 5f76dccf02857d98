"""Checks of the trials' options, which name them as the command line does. Light: `--help` imports this."""

import math
from collections.abc import Sequence

from openarm_validation.errors import InputError


def within(option: str, value: float, low: float, high: float, unit: str = "") -> None:
    """Refuses a value outside [low, high], and NaN."""
    if not low <= value <= high:
        raise InputError(f"{option} is {value:g}; it must be from {low:g} to {high:g} {unit}".rstrip())


def finite(option: str, values: Sequence[float], count: int) -> None:
    if len(values) != count or not all(map(math.isfinite, values)):
        given = ",".join(f"{value:g}" for value in values)
        raise InputError(f"{option} is {given}; it must be {count} finite numbers")


def numbers(option: str, text: str) -> tuple[float, ...]:
    """From `0.1,-0.2,3`."""
    try:
        return tuple(float(word) for word in text.split(","))
    except ValueError:
        raise InputError(f"{option} is {text!r}; it must be numbers with commas between, as in 0.1,-0.2") from None


def points(option: str, text: str) -> tuple[tuple[float, ...], ...]:
    """From `0,0 1,0 0,1`."""
    return tuple(numbers(option, word) for word in text.split())
