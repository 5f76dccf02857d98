"""One row's mass, tare and uncertainty. A unit may stand in the cell, its format, the `unit` column or the header."""

import re
from dataclasses import dataclass
from decimal import Decimal

from openarm_pipeline.description.sheet import Sheet
from openarm_pipeline.description.units import is_unit, split_quantity, to_si
from openarm_pipeline.description.xlsx import Row

_RANGE = (1e-15, 1e15)  # kg; beyond it the solver's squares overflow or vanish


@dataclass(frozen=True)
class Reading:
    """In kg. `mass` is without the `tare`."""

    mass: float
    uncertainty: float
    tare: float
    doubts: tuple[str, ...]


def is_number(text: str) -> bool:
    """Whether a cell could be a mass or a count."""
    try:
        unit = split_quantity(re.sub(r"(?<=\d)[.,' ](?=\d{3})", "", text.lstrip("x×± ")))[1]
    except ValueError:
        return False
    return unit.casefold() in ("", "%", "x", "×", "pc", "pcs") or is_unit(unit, "mass")


def _format_unit(sheet: Sheet, row: Row, column: str) -> str:
    suffix = sheet.cell(row, column).suffix
    return suffix if is_unit(suffix, "mass") or (suffix, column) == ("%", "uncertainty") else ""


def _kilograms(number: Decimal, unit: str) -> float:
    return float(to_si(number, unit, ("mass",)))


def _mass(sheet: Sheet, row: Row, decimal_comma: bool, doubts: list[str]) -> tuple[float, str]:
    text, shown = sheet.text(row, "mass"), _format_unit(sheet, row, "mass")
    if not text:
        merged = sheet.cell(row, "mass").merged
        raise ValueError("the mass is merged with the row above; make them one row" if merged else "the mass is empty")
    number, in_cell = split_quantity(text, decimal_comma)
    units = [unit for unit in (in_cell, sheet.text(row, "unit"), sheet.unit("mass")) if unit] or [shown]
    if not units[0]:
        raise ValueError(f"the mass {text!r} has no unit; write it in the cell or in the `unit` column")
    mass, *others = (_kilograms(number, unit) for unit in units)
    if any(other != mass for other in others):
        raise ValueError(f"the units {' and '.join(map(repr, units))} contradict each other")
    if shown and _kilograms(number, shown) != mass:
        doubts.append(f"the mass is read in {units[0]}, but the cell's format shows {shown}")
    return mass, units[0]


def _tare(sheet: Sheet, row: Row, decimal_comma: bool, gross: float, unit: str, doubts: list[str]) -> float:
    text = sheet.text(row, "tare")
    if not text.strip("-–—"):
        return 0.0
    try:
        number, in_cell = split_quantity(text, decimal_comma)
        tare = _kilograms(number, in_cell or _format_unit(sheet, row, "tare") or sheet.unit("tare") or unit)
        if not 0 <= tare < gross:
            raise ValueError(f"{tare * 1e3:g} g is not between zero and the mass")
    except ValueError as error:
        doubts.append(f"the tare is not subtracted: {error}")
        return 0.0
    return tare


def reading(sheet: Sheet, row: Row, decimal_comma: bool) -> Reading:
    """Raises ValueError for a row that cannot be read."""
    doubts: list[str] = []
    gross, mass_unit = _mass(sheet, row, decimal_comma, doubts)
    text = sheet.text(row, "uncertainty")
    if not text:
        raise ValueError("the uncertainty is empty; half the scale's last digit is a fair guess")
    number, in_cell = split_quantity(re.sub(r"^'?(±|\+/?-)", "", text), decimal_comma)
    unit = in_cell or _format_unit(sheet, row, "uncertainty") or sheet.unit("uncertainty") or mass_unit
    uncertainty = gross * float(number) / 100 if unit == "%" else _kilograms(number, unit)
    written = f"not {sheet.text(row, 'mass')} and {text}"
    if gross <= 0 or uncertainty <= 0:
        raise ValueError(f"mass and uncertainty must be above zero, {written}")
    if min(gross, uncertainty) < _RANGE[0] or max(gross, uncertainty) > _RANGE[1]:
        raise ValueError(f"mass and uncertainty must lie between {_RANGE[0]:g} and {_RANGE[1]:g} kg, {written}")
    tare = _tare(sheet, row, decimal_comma, gross, mass_unit, doubts)
    mass = float(Decimal(repr(gross)) - Decimal(repr(tare)))  # so that 104 g less 10 g is the same float as 94 g
    if uncertainty > mass:
        doubts.append(f"the uncertainty, {uncertainty * 1e3:g} g, is above the mass, {mass * 1e3:g} g; check its unit")
    return Reading(mass, uncertainty, tare, tuple(doubts))
