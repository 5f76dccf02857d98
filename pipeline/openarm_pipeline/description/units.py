"""Numbers with units, as people type them, to SI."""

import math
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

_POUND, _INCH, _STANDARD_GRAVITY = 0.45359237, 0.0254, 9.80665
_POUND_FORCE = _POUND * _STANDARD_GRAVITY

# The first unit of each kind is the SI one, which a bare number has.
UNITS: dict[str, dict[str, float]] = {
    "length": {"m": 1, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "in": _INCH, "inch": _INCH, "ft": 12 * _INCH},
    "angle": {"rad": 1, "deg": math.pi / 180, "mrad": 1e-3, "rev": 2 * math.pi},
    "mass": {"kg": 1, "g": 1e-3, "mg": 1e-6, "lb": _POUND, "oz": _POUND / 16},
    "density": {
        "kg/m3": 1,
        "g/cm3": 1e3,
        "kg/dm3": 1e3,
        "g/mm3": 1e6,
        "kg/mm3": 1e9,
        "lb/in3": _POUND / _INCH**3,
        "lb/ft3": _POUND / (12 * _INCH) ** 3,
    },
    "inertia": {
        "kg m2": 1,
        "kg cm2": 1e-4,
        "kg mm2": 1e-6,
        "g m2": 1e-3,
        "g cm2": 1e-7,
        "g mm2": 1e-9,
        "lb in2": _POUND * _INCH**2,
        "oz in2": _POUND / 16 * _INCH**2,
    },
    "time": {"s": 1, "ms": 1e-3, "us": 1e-6},
    "force": {"N": 1, "kN": 1e3, "kgf": _STANDARD_GRAVITY, "lbf": _POUND_FORCE},
    "torque": {
        "N m": 1,
        "N cm": 1e-2,
        "N mm": 1e-3,
        "mN m": 1e-3,
        "kgf cm": 0.0980665,
        "ozf in": _POUND_FORCE / 16 * _INCH,
        "lbf in": _POUND_FORCE * _INCH,
        "lbf ft": _POUND_FORCE * 12 * _INCH,
    },
    "speed": {"m/s": 1, "cm/s": 1e-2, "mm/s": 1e-3, "in/s": _INCH},
    "angular speed": {"rad/s": 1, "deg/s": math.pi / 180, "rpm": math.pi / 30, "rev/s": 2 * math.pi},
    "stiffness": {"N/m": 1, "N/mm": 1e3},
    "angular stiffness": {"N m/rad": 1, "N m/deg": 180 / math.pi},
    "damping": {"N s/m": 1, "N s/mm": 1e3},
    "angular damping": {"N m s/rad": 1, "N m s/deg": 180 / math.pi},
    "number": {"": 1},
    "fraction": {"": 1, "%": 0.01},
}

# Other ways to write a word of a unit, and a whole unit. Datasheets give torque in "kg cm" and mean kilogram-force.
_WORDS = {
    "m": "met(er|re)s?",
    "cm": "centimet(er|re)s?",
    "mm": "millimet(er|re)s?",
    "um": "micromet(er|re)s?|microns?",
    "in": "inch(es)?",
    "ft": "foot|feet",
    "rad": "rads|radians?",
    "deg": "degs|degrees?|°",
    "rev": "revs|revolutions?|turns?",
    "kg": "kgs|kilos?|kilogram(me)?s?",
    "g": "gram(me)?s?|gramm|gms?",
    "mg": "milligram(me)?s?",
    "lb": "lbs|lbm|pounds?",
    "oz": "ounces?",
    "s": "secs?|seconds?",
    "ms": "msecs?|milliseconds?",
    "n": "newtons?",
    "cm3": "cc|ml",
    "/": "per",
}
_WORD = re.compile("|".join(rf"(?<![a-z])({pattern.replace('(', '(?:')})(?![a-z])" for pattern in _WORDS.values()))
_ALSO = {
    "in": ('"',),
    "kg/m3": ("kg m-3", "g/l"),
    "g/cm3": ("g cm-3", "kg/l"),
    "kgf cm": ("kg cm",),
    "ozf in": ("oz in", "in oz"),
    "lbf in": ("lb in", "in lb", "in lbf"),
    "lbf ft": ("lb ft", "ft lb", "ft lbf"),
    "rpm": ("rev/min", "r/min"),
    "rev/s": ("rps",),
    "N s/m": ("N/(m/s)",),
    "N m s/rad": ("N m/(rad/s)", "N m s"),
}
_QUANTITY = re.compile(r"([-+]?(?:\d[\d.,]*|[.,]\d+))([eE][-+]?\d{1,3})?\s*([^\d\s.,].*)?", re.ASCII)
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[ '’](?=\d{3}(?!\d))")
_GROUPED = r"[-+]?[1-9]\d{{0,2}}({group}\d{{3}})+({point}\d*)?"


class Figure(float):
    """A value in SI that remembers how it was written, its standard uncertainty and its source."""

    kind: str | None = None
    """The kind of its unit; None if it is bare."""
    kinds: tuple[str, ...] = ()
    """The kinds that its key takes; none if nobody wrote it."""
    factor: float = 1
    """Its unit, in SI."""
    uncertainty: float | None = None
    source: str | None = None


@lru_cache(maxsize=256)
def _plain(unit: str) -> str:
    # º, the ordinal indicator, is what many keyboards offer for a degree.
    text = unicodedata.normalize("NFKC", unit.replace("º", "°")).casefold().replace("μ", "u").replace("−", "-")
    return re.sub(r"[\s·*^⋅∙•.-]", "", _WORD.sub(lambda word: list(_WORDS)[(word.lastindex or 1) - 1], text))


_FACTORS = {
    kind: {_plain(name): factor for unit, factor in units.items() for name in (unit, *_ALSO.get(unit, ()))}
    for kind, units in UNITS.items()
}


def is_unit(unit: str, kind: str) -> bool:
    return _plain(unit) in _FACTORS[kind]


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


@lru_cache(maxsize=4096)
def split_quantity(text: str, decimal_comma: bool = False) -> tuple[Decimal, str]:
    """The number and the unit's text. `decimal_comma` says that the file writes fractions with a comma elsewhere."""
    # Normalizing would make digits of a footnote's ¹, a power's ³ and a ①, so those stay, and are refused.
    wide = "".join(c if c == "º" or unicodedata.category(c) == "No" else unicodedata.normalize("NFKC", c) for c in text)
    tidy = _SPACED_THOUSANDS.sub("", wide.replace("−", "-").strip())
    match = _QUANTITY.fullmatch(tidy)
    # Nobody groups thousands before an exponent.
    digits = "" if not match else match[1].replace(",", ".") if match[2] else _decimal(match[1], decimal_comma)
    if not match or digits.count(".") > 1 or (match[3] or " ")[0].isnumeric():
        raise ValueError(f"{text!r} is not a number")
    return Decimal(digits + (match[2] or "")), match[3] or ""


def to_si(number: Decimal, unit: str, kinds: tuple[str, ...]) -> Figure:
    """A number in `unit`, which must be of one of the `kinds` or empty."""
    if number > 0 and "angular speed" in kinds and _plain(unit) == "s/60deg":  # as hobby servos' datasheets have it
        number, unit = 60 / number, "deg/s"
    kind = next((kind for kind in kinds if is_unit(unit, kind)), None) if unit else None
    if unit and kind is None:
        valid = ", ".join(name for kind in kinds for name in UNITS[kind])
        hint = f"choose from {valid}" if valid else "write none"
        raise ValueError(f"{unit!r} is not a unit of {' or '.join(kinds)}; {hint}")
    # In decimal, so that 94 g and 0.094 kg are the same float.
    factor = _FACTORS[kind][_plain(unit)] if kind else 1
    figure = Figure(number * Decimal(repr(factor)) if kind else number)
    if not math.isfinite(figure):
        raise ValueError(f"{number} is too large")
    figure.kind, figure.kinds, figure.factor = kind, kinds, factor
    return figure
