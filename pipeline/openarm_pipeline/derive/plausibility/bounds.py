"""The range that a figure should lie in, and the warning for one that does not."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description import Description
from openarm_pipeline.description.units import UNITS, Figure
from openarm_pipeline.description.yaml_file import Key

# The units that people have in mind when they write none or the wrong one, the likeliest first.
_LIKELY = {
    "length": ("mm", "m", "um"),
    "angle": ("deg", "rad"),
    "mass": ("g", "kg", "mg"),
    "density": ("g/cm3", "kg/m3", "g/mm3", "kg/mm3"),
    "inertia": ("kg cm2", "kg mm2", "g cm2", "g mm2", "kg m2"),
    "time": ("ms", "s", "us"),
    "torque": ("kgf cm", "N cm", "N mm", "N m"),
    "speed": ("mm/s", "m/s"),
    "angular speed": ("rpm", "deg/s", "rad/s"),
}


@dataclass(frozen=True)
class Bound:
    """The size of `figure` should lie from `low` to `high`, in SI, for the `reason`."""

    key: tuple[str, ...]
    figure: Figure
    kind: str
    reason: str
    low: float = 0.0
    high: float = math.inf
    usual: float | None = None
    """With this, the unit that comes nearest to it is suggested, and not the likeliest one that fits."""

    @property
    def holds(self) -> bool:
        return not self.figure or not self.figure.kinds or self.low <= abs(self.figure) <= self.high

    @property
    def number(self) -> float:
        return self.figure / self.figure.factor

    @property
    def as_read(self) -> str:
        unit = next((unit for unit, factor in UNITS[self.kind].items() if factor == self.figure.factor), "")
        return f"{self.number:g} {unit}".strip()

    @property
    def as_meant(self) -> str | None:
        units = UNITS[self.kind]
        values = {unit: abs(self.number) * units[unit] for unit in _LIKELY.get(self.kind, units)}
        fitting = [unit for unit, value in values.items() if self.low <= value <= self.high]
        if usual := self.usual:
            fitting.sort(key=lambda unit: abs(math.log(values[unit] / usual)))
        return f"{self.number:g} {fitting[0]}" if fitting else None


def _where(d: Description, key: tuple[str, ...]) -> str:
    written: Key = ()
    for name in key:
        written = (*written, int(name) if name.isdecimal() and not d.line((*written, name)) else name)
    return f" ({line})" if (line := d.line(written)) else ""


def _warning(d: Description, key: tuple[str, ...], bounds: list[Bound]) -> BuildWarning:
    read = ", ".join(dict.fromkeys(bound.as_read for bound in bounds))
    meant = ", ".join(dict.fromkeys(bound.as_meant for bound in bounds if bound.as_meant))
    reason = bounds[0].reason
    message = f"{read}; did you mean {meant}? {reason[0].upper()}{reason[1:]}" if meant else f"{read}, but {reason}"
    return BuildWarning("implausible", ".".join(key), message + _where(d, key))


def as_warnings(d: Description, bounds: Iterable[Bound]) -> list[BuildWarning]:
    """One for each key that breaks a bound; the entries of a list share it."""
    broken: dict[tuple[str, ...], dict[tuple[str, ...], Bound]] = {}
    for bound in bounds:
        if not bound.holds:
            key = bound.key[:-1] if bound.key[-1].isdecimal() else bound.key
            broken.setdefault(key, {}).setdefault(bound.key, bound)
    return [_warning(d, key, list(entries.values())) for key, entries in broken.items()]
