"""Numbers as text: twelve digits, with rounding noise removed so that every machine writes the same bytes."""

import math
from collections.abc import Iterable

DIGITS = 12


def number(value: float) -> str:
    """Twelve significant digits, and never `-0`."""
    return f"{value + 0.0:.{DIGITS}g}"


def numbers(values: Iterable[float]) -> str:
    return " ".join(map(number, values))


def fixed(value: float, places: int) -> str:
    return f"{round(value, places) + 0.0:.{places}f}"


def coordinates(values: Iterable[float]) -> str:
    """Positions, angles and directions, to 1e-12: what lies below is the noise of a rotation."""
    return numbers(round(float(value), DIGITS) for value in values)


def tensor_entries(values: Iterable[float]) -> list[str]:
    """To twelve digits of the largest entry, however small that is."""
    entries = [float(value) for value in values]
    largest = max(map(abs, entries))
    places = DIGITS - 1 - math.floor(math.log10(largest)) if largest else 0
    return [number(round(entry, places)) for entry in entries]
