"""Readings of the scale, and which parts were on it."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.description.sheet import Sheet, read_sheet
from openarm_pipeline.description.text import shown
from openarm_pipeline.description.units import split_quantity, to_si

COLUMNS = ("name", "mass", "unit", "uncertainty", "parts", "note")
_REQUIRED = ("name", "mass", "parts")
_SOME_PIECES = re.compile(r"(\d+)\s*(?:x\s|×)\s*(.+)", re.IGNORECASE)

_Pieces = tuple[str, int | None]


@dataclass(frozen=True)
class Weighing:
    """One reading in kg, with its standard uncertainty.

    `parts` gives, for each part of the description, how many of its pieces were on the scale; None means all.
    """

    name: str
    mass: float
    uncertainty: float
    parts: Mapping[str, int | None]
    note: str = ""
    where: str = ""

    def __str__(self) -> str:
        return f"{self.name!r} ({self.mass * 1e3:.10g} g{', ' if self.where else ''}{self.where})"


def _fold(name: str) -> str:
    return " ".join(name.split()).casefold()


def _kilograms(sheet: Sheet, row: Mapping[str, str], decimal_comma: bool) -> tuple[float, float]:
    """The row's mass and uncertainty. A unit may stand in the cell, in the `unit` column or in the header."""
    if not row["mass"]:
        raise ValueError("the mass is empty")
    number, in_cell = split_quantity(row["mass"], decimal_comma)
    units = [unit for unit in (in_cell, row["unit"], sheet.units["mass"]) if unit]
    if not units:
        raise ValueError(f"the mass {row['mass']!r} has no unit; write it in the cell or in the `unit` column")
    mass, *others = (to_si(number, unit, ("mass",)) for unit in units)
    if any(other != mass for other in others):
        raise ValueError(f"the units {' and '.join(map(repr, units))} contradict each other")
    if not row["uncertainty"]:
        raise ValueError("the uncertainty is empty; half the scale's last digit is a fair guess")
    number, in_cell = split_quantity(re.sub(r"^'?(±|\+/?-)", "", row["uncertainty"]), decimal_comma)
    unit = in_cell or sheet.units.get("uncertainty") or units[0]
    uncertainty = mass * float(number) / 100 if unit == "%" else to_si(number, unit, ("mass",))
    if mass <= 0 or uncertainty <= 0:
        raise ValueError(f"mass and uncertainty must be above zero, not {row['mass']} and {row['uncertainty']}")
    return float(mass), float(uncertainty)


def _listed(row: str, parts: Collection[str], rows: Mapping[str, str]) -> tuple[list[_Pieces], list[str]]:
    """The parts and the other rows that a row names. `rows` holds each row's `parts` cell."""
    own: list[_Pieces] = []
    nested = []
    for term in filter(None, (term.strip() for term in re.split(r"[+,;\n]", rows[row]))):
        some = None if term in parts else _SOME_PIECES.fullmatch(term)
        name, count = (some[2], int(some[1])) if some else (term, None)
        matches = [name] if name in parts else [part for part in parts if _fold(part) == _fold(name)]
        if matches and _fold(name) != row and _fold(rows.get(_fold(name), name)) != _fold(name):
            raise ValueError(f"{name!r} is both a part and a row that holds something else; rename one")
        if not matches and not some and _fold(name) in rows:
            nested.append(_fold(name))
            continue
        matches = matches or [part for part in parts if fnmatchcase(_fold(part), _fold(name))]
        if not matches:
            raise ValueError(unknown("part or row", name, [*parts, *rows]))
        if count == 0:
            raise ValueError(f"{term!r} counts no pieces")
        own += [(part, count) for part in matches]
    if not own and not nested:
        raise ValueError("`parts` is empty; list what was on the scale, joined by +")
    return own, nested


def _once_each(listed: list[_Pieces]) -> dict[str, int | None]:
    parts: dict[str, int | None] = {}
    for name, count in listed:
        before = parts.get(name, 0)
        if name in parts and (count is None or before is None):
            raise ValueError(f"{name!r} is on the scale twice, itself or through another row")
        parts[name] = None if count is None else count + (before or 0)
    return parts


def read_weighings(path: Path, parts: Collection[str]) -> tuple[Weighing, ...]:
    """The sheet's rows, with rows that name other rows expanded into `parts`."""
    sheet = read_sheet(path, COLUMNS, _REQUIRED)
    rows: dict[str, tuple[str, dict[str, str]]] = {}
    for number, row in sheet.rows:
        where, key = f"{shown(path)}:{number}", _fold(row["name"])
        if key.startswith("#") and not row["parts"]:
            continue
        if not key:
            raise InputError(f"{where}: the row has no name")
        if key in rows:
            raise InputError(f"{where}: the name {row['name']!r} is taken by {rows[key][0]}")
        rows[key] = where, row
    decimal_comma = any(re.search(r"\d,\d+\D*$", row[c]) for _, row in rows.values() for c in ("mass", "uncertainty"))
    cells = {key: row["parts"] for key, (_, row) in rows.items()}
    key = ""
    try:
        listed, readings = {}, {}
        for key, (_, row) in rows.items():
            readings[key] = _kilograms(sheet, row, decimal_comma)
            listed[key] = _listed(key, parts, cells)
        expanded: dict[str, dict[str, int | None]] = {}
        for key in TopologicalSorter({key: nested for key, (_, nested) in listed.items()}).static_order():
            own, nested = listed[key]
            expanded[key] = _once_each([*(item for other in nested for item in expanded[other].items()), *own])
    except CycleError as error:
        circle = [rows[key] for key in error.args[1]]
        names = " → ".join(repr(row["name"]) for _, row in circle)
        raise InputError(f"{circle[0][0]}: these rows contain each other: {names}") from None
    except ValueError as error:
        raise InputError(f"{rows[key][0]}: row {rows[key][1]['name']!r}: {error}") from None
    return tuple(
        Weighing(row["name"], *readings[key], expanded[key], row["note"], where) for key, (where, row) in rows.items()
    )
