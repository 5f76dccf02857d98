"""Numbers and lists as the reports print them."""

import math
from collections.abc import Iterable

_MOST_NAMES = 8


def against(a: float | Iterable[float], b: float | Iterable[float], unit: str = "") -> str:
    """'1.37 kg against 0.56 kg', with as many digits as it takes to tell the two apart."""
    for digits in range(4, 18):
        first, second = figure(a, digits), figure(b, digits)
        if first != second:
            break
    suffix = f" {unit}" if unit else ""
    return f"{first}{suffix} against {second}{suffix}"


def figure(value: float | Iterable[float], digits: int = 4) -> str:
    if isinstance(value, Iterable):
        return f"({', '.join(figure(each, digits) for each in value)})"
    return f"{value + 0.0:.{digits}g}"  # adding zero drops the sign of -0


def in_full(figures: tuple[float, ...]) -> str:
    """With nine digits, and a single figure without brackets."""
    return figure(figures if len(figures) > 1 else figures[0], 9)


def masses(a: float, b: float) -> str:
    """Two masses to the gram, or finer where they differ by less."""
    gap = abs(a - b)
    decimals = max(3, math.ceil(-math.log10(gap) - 0.01)) if 0 < gap < math.inf else 3
    return f"{a:.{decimals}f} kg against {b:.{decimals}f} kg"


def millimetres(metres: float) -> str:
    return f"{metres * 1e3:.{3 if abs(metres) < 0.9995 else 6}g} mm"


def degrees(radians: float) -> str:
    return f"{math.degrees(radians):.3g}°"


def listed(names: Iterable[str], most: int = _MOST_NAMES) -> str:
    every = list(names)
    return ", ".join(every[:most]) + (f" and {len(every) - most} more" if len(every) > most else "")


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def printable(text: str) -> str:
    """Names come from other people's files: keep their control characters out of terminals and XML."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
