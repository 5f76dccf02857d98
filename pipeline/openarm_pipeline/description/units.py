"""Numbers with units, as people type them, to SI."""

import math
import re
import unicodedata
from decimal import Decimal

_POUND, _INCH = 0.45359237, 0.0254

# The first unit of each kind is the SI one, which a bare number has.
UNITS: dict[str, dict[str, float]] = {
    "length": {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "in": _INCH, "inch": _INCH, "ft": 12 * _INCH},
    "angle": {"rad": 1, "deg": math.pi / 180, "°": math.pi / 180},
    "mass": {"kg": 1, "g": 1e-3, "gram": 1e-3, "grams": 1e-3, "mg": 1e-6, "lb": _POUND, "oz": _POUND / 16},
    "density": {"kg/m3": 1, "g/cm3": 1e3, "g/mm3": 1e6, "lb/in3": _POUND / _INCH**3},
    "inertia": {"kg m2": 1, "kg cm2": 1e-4, "kg mm2": 1e-6, "g cm2": 1e-7, "g mm2": 1e-9, "lb in2": _POUND * _INCH**2},
    "time": {"s": 1, "ms": 1e-3},
    "force": {"N": 1},
    "torque": {"N m": 1, "N cm": 1e-2, "N mm": 1e-3, "kgf cm": 0.0980665},
    "speed": {"m/s": 1, "mm/s": 1e-3},
    "angular speed": {"rad/s": 1, "deg/s": math.pi / 180, "rpm": math.pi / 30},
    "stiffness": {"N/m": 1, "N/mm": 1e3},
    "angular stiffness": {"N m/rad": 1, "N m/deg": 180 / math.pi},
    "damping": {"N s/m": 1},
    "angular damping": {"N m s/rad": 1},
    "number": {"": 1},
}

_QUANTITY = re.compile(r"([-+]?(?:\d[\d.,]*|[.,]\d+))([eE][-+]?\d{1,3})?\s*([^\d\s.,].*)?", re.ASCII)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_GROUPED = r"[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+({point}\d*)?"


class Figure(float):
    """A value in SI that remembers its kind of unit (None if bare), its standard uncertainty and its source."""

    kind: str | None = None
    uncertainty: float | None = None
    source: str | None = None


def _plain(unit: str) -> str:
    return re.sub(r"[\s·*^⋅.-]", "", unicodedata.normalize("NFKC", unit)).replace("μ", "u").casefold()


_FACTORS = {kind: {_plain(unit): factor for unit, factor in units.items()} for kind, units in UNITS.items()}


def _decimal(digits: str, decimal_comma: bool) -> str:
    """The digits with a decimal point and no grouping."""
    for mark, other in (",.", ".,"):
        if not re.fullmatch(_GROUPED.format(group=re.escape(mark), point=re.escape(other)), digits):
            continue
        if other in digits or digits.count(mark) > 1:
            return digits.replace(mark, "").replace(other, ".")
        if mark == "," or decimal_comma:
            whole, fraction = digits.replace(mark, ""), digits.replace(mark, "," if decimal_comma else ".")
            raise ValueError(f"{digits!r} is ambiguous: write {whole} for thousands, or {fraction}0 for a fraction")
    return digits.replace(",", ".")


def split_quantity(text: str, decimal_comma: bool = False) -> tuple[Decimal, str]:
    """The number and the unit's text. `decimal_comma` says that the file writes fractions with a comma elsewhere."""
    tidy = _SPACED_THOUSANDS.sub("", unicodedata.normalize("NFKC", text).replace("−", "-").strip())
    match = _QUANTITY.fullmatch(tidy)
    # Nobody groups thousands before an exponent.
    digits = "" if not match else match[1].replace(",", ".") if match[2] else _decimal(match[1], decimal_comma)
    if not match or digits.count(".") > 1:
        raise ValueError(f"{text!r} is not a number")
    return Decimal(digits + (match[2] or "")), match[3] or ""


def to_si(number: Decimal, unit: str, kinds: tuple[str, ...]) -> Figure:
    """A number in `unit`, which must be of one of the `kinds` or empty."""
    kind = next((kind for kind in kinds if _plain(unit) in _FACTORS[kind]), None) if unit else None
    if unit and kind is None:
        valid = ", ".join(name for kind in kinds for name in UNITS[kind])
        hint = f"choose from {valid}" if valid else "write none"
        raise ValueError(f"{unit!r} is not a unit of {' or '.join(kinds)}; {hint}")
    # In decimal, so that 94 g and 0.094 kg are the same float.
    figure = Figure(number * Decimal(repr(_FACTORS[kind][_plain(unit)])) if kind else number)
    if not math.isfinite(figure):
        raise ValueError(f"{number} is too large")
    figure.kind = kind
    return figure
