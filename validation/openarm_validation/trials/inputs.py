"""Checks of the trials' options, which name them as the command line does. Light: `--help` imports this."""

from openarm_validation.text.errors import InputError

_LARGEST = 1000.0  # m, rad or m/s: beyond any robot, and far from overflow


def within(option: str, value: float | None, low: float, high: float, unit: str = "") -> None:
    """Refuses a value outside [low, high], and NaN. None is an option that was not given."""
    if value is not None and not low <= value <= high:
        given = str(value) if isinstance(value, int) else f"{value:.10g}"
        raise InputError(f"{option} is {given}; it must be from {low:.10g} to {high:.10g} {unit}".rstrip())


def numbers(option: str, text: str, count: int) -> tuple[float, ...]:
    """From `0.1,-0.2,3`."""
    try:
        values = tuple(float(word) for word in text.split(","))
    except ValueError:
        raise InputError(f"{option} is {text!r}; it must be numbers with commas between, as in 0.1,-0.2") from None
    if len(values) != count or not all(abs(value) <= _LARGEST for value in values):
        raise InputError(f"{option} is {text}; it must be {count} numbers, none beyond ±{_LARGEST:g}")
    return values


def points(option: str, text: str) -> tuple[tuple[float, ...], ...]:
    """From `0,0 1,0 0,1`."""
    return tuple(numbers(f"a corner of {option}", word, 2) for word in text.split())
