"""The rows of a CSV or XLSX file under their header, however a spreadsheet saved them."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown
from openarm_pipeline.description.text import read_text
from openarm_pipeline.description.units import is_unit
from openarm_pipeline.description.xlsx import Cell, Row, read_workbook

MAX_ROWS = 10_000
_MAX_TITLE_ROWS = 1000
_REQUIRED = ("name", "mass", "parts")
# Each column, and its other names. Those count only in a sheet that lacks the column under its own.
_COLUMNS = {
    "name": ("weighing", "label", "item"),
    "mass": ("weight", "reading", "gross", "gross mass", "gross weight"),
    "unit": ("units", "mass unit"),
    "uncertainty": ("uncertainties", "sigma", "σ", "±", "+/-"),
    "tare": ("tare mass", "tare weight"),
    "parts": ("part",),
    "note": ("notes", "comment", "comments", "remark", "remarks"),
}
# A mass that spans two rows may be of both together, so only these are repeated down a merged cell.
_SHARED = ("unit", "uncertainty", "tare", "note")
_BRACKETED = re.compile(r"([^(\[]*)(?:[(\[](.*)[)\]])?")
_TRAILING = re.compile(r"(.*?)(?:\s+in\s+|\s*[/,]\s*|[\s_]+)([^\s/,_]+)")


@dataclass(frozen=True)
class Column:
    index: int
    unit: str
    """What a heading such as `mass (g)` says."""


@dataclass(frozen=True)
class Sheet:
    header: Row
    columns: dict[str, Column]
    """Those that we know; the others are the user's own."""
    rows: list[Row]
    delimiter: str = ""

    def cell(self, row: Row, column: str | int) -> Cell:
        index = column if isinstance(column, int) else self.columns[column].index if column in self.columns else None
        return row.cells[index] if index is not None and index < len(row.cells) else Cell("")

    def text(self, row: Row, column: str | int) -> str:
        cell = self.cell(row, column)
        return (cell.text or (cell.merged if column in _SHARED else "")).strip()

    def unit(self, column: str) -> str:
        return self.columns[column].unit if column in self.columns else ""


def _heading(text: str) -> tuple[str, str]:
    """`Mass (g)` as `mass` and `g`."""
    match = _BRACKETED.fullmatch(text.strip())
    return (match[1].strip().casefold(), (match[2] or "").strip()) if match else ("", "")


def _loose_heading(text: str) -> tuple[str, str]:
    """`Weight / g`, `mass_g` and `Mass in g` too, as `mass` and `g`."""
    name, unit = _heading(" ".join(text.split())[:100].rstrip(":"))
    if not unit and (match := _TRAILING.fullmatch(name)) and (match[2] == "%" or is_unit(match[2], "mass")):
        name, unit = match[1], match[2]
    name = name.replace("_", " ").strip(" ,/")
    return next((column for column, others in _COLUMNS.items() if name in others), name), unit


def _columns(header: Row, loose: bool) -> dict[str, list[Column]]:
    found: dict[str, list[Column]] = {}
    for read in (_heading, _loose_heading) if loose else (_heading,):
        taken = set(found)
        for index, (name, unit) in enumerate(read(cell.text) for cell in header.cells):
            if name in _COLUMNS and name not in taken:
                found.setdefault(name, []).append(Column(index, unit))
    return found


def _header_index(rows: Sequence[Row], loose: bool) -> int | None:
    titles = enumerate(rows[:_MAX_TITLE_ROWS])
    return next((index for index, row in titles if _columns(row, loose).keys() >= set(_REQUIRED)), None)


def _csv_tables(path: Path) -> Iterator[tuple[list[Row], str]]:
    """The file as read with each delimiter in turn; the right one is that which shows the header."""
    text = read_text(path)
    for delimiter in ",;\t|":
        # Strict, since a quote that is never closed would swallow the rows below it.
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        rows: list[Row] = []
        start = 1
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    rows.append(Row(start, list(map(Cell, cells))))
                if len(rows) > MAX_ROWS + _MAX_TITLE_ROWS:
                    break
                start = reader.line_num + 1
        except csv.Error as error:
            if _header_index(rows, loose=True) is not None:
                raise InputError(f"{error}; check the row's quotation marks", file=shown(path), line=start) from None
        yield rows, delimiter


def _units_under_header(sheet: Sheet) -> dict[str, Column] | None:
    """The columns that get their unit from the first row, if that holds nothing else in the columns that we know."""
    cells = {name: text.strip("()[] -–") for name in sheet.columns if (text := sheet.text(sheet.rows[0], name))}
    cells = {name: unit for name, unit in cells.items() if unit}
    if all((unit == "%" or is_unit(unit, "mass")) and not sheet.unit(name) for name, unit in cells.items()):
        return {name: Column(sheet.columns[name].index, unit) for name, unit in cells.items()}
    return None


def _under_header(path: Path, table: list[Row], start: int, delimiter: str) -> Sheet:
    header, below = table[start], table[start + 1 :]
    if len(below) > MAX_ROWS:
        raise InputError(f"more than the limit of {MAX_ROWS} rows", file=shown(path))
    exact, loose = _columns(header, loose=False), _columns(header, loose=True)
    if twice := [
        n for n, found in loose.items() if len(found) > 1 and (n in _REQUIRED or (n in exact and n != "tare"))
    ]:
        raise InputError(f"the column {twice[0]!r} is there twice", file=shown(path), line=header.number)
    headings = [cell.text for cell in header.cells]
    rows = [row for row in below if [cell.text for cell in row.cells] != headings]
    rows = [row for row in rows if any(cell.text.strip() for cell in row.cells)]
    sheet = Sheet(header, {name: found[0] for name, found in loose.items() if len(found) == 1}, rows, delimiter)
    known = rows and any(sheet.text(rows[0], name) for name in sheet.columns)
    if known and not sheet.text(rows[0], "name") and (units := _units_under_header(sheet)) is not None:
        sheet = replace(sheet, columns=sheet.columns | units, rows=(rows := rows[1:]))
    if "unit" not in exact and not all(is_unit(sheet.text(row, "unit") or "g", "mass") for row in rows):
        del sheet.columns["unit"]  # `units` may also count pieces
    return sheet


def read_sheet(path: Path) -> Sheet:
    """The rows below the first one that names the required columns."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError("save this as .xlsx or .csv", file=shown(path))
    workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    sheets = [(rows, "") for rows in read_workbook(path, MAX_ROWS + _MAX_TITLE_ROWS)] if workbook else []
    for loose in (False, True):
        tables = sheets if workbook else _csv_tables(path)
        found = ((rows, start, mark) for rows, mark in tables if (start := _header_index(rows, loose)) is not None)
        if first := next(found, None):
            if workbook and next(found, None):
                raise InputError(f"several sheets have the columns {', '.join(_REQUIRED)}; keep one", file=shown(path))
            return _under_header(path, *first)
    raise InputError(f"no row names the columns {', '.join(_REQUIRED)}", file=shown(path))
