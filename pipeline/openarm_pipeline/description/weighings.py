"""Readings of the scale, and which parts were on it."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.shown import shown
from openarm_pipeline.base.warnings import BuildWarning
from openarm_pipeline.description.readings import is_number, reading
from openarm_pipeline.description.sheet import Sheet, read_sheet
from openarm_pipeline.description.xlsx import Row
from openarm_validation.text.wording import listed as some_of

# Columns whose numbers say nothing of a mass.
_LABELS = re.compile(
    r"#|№|id|n[or]\.?|number|row|index|unnamed: 0|date|time|year|rev(ision)?|version|(serial|part) n.*"
)
_SOME_PIECES = re.compile(r"(\d+)\s*(?:x\s|×)\s*(.+)", re.IGNORECASE)

NOT_YET = "?"  # in place of a mass

_Pieces = tuple[str, int | None]
_Links = Mapping[str, Collection[str]]  # of each part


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


@dataclass(frozen=True)
class Weighings:
    rows: tuple[Weighing, ...] = ()
    warnings: tuple[BuildWarning, ...] = ()
    waiting: frozenset[str] = frozenset()
    """The parts in rows that have no reading yet."""


@lru_cache(maxsize=4096)
def _fold(name: str) -> str:
    return " ".join(name.split()).casefold()


def _terms(cell: str) -> list[str]:
    return [term.strip() for term in re.split(r"[+,;\n]", cell) if term.strip()]


def _whole_link(link: str, links: _Links) -> list[str]:
    """The parts of the link of that name, if there is one."""
    held = {part: own for part, own in links.items() if link in map(_fold, own)}
    if shared := [part for part, own in held.items() if len(own) > 1]:
        raise ValueError(f"the link {link!r} shares {shared[0]} with another; list the parts that were on the scale")
    return list(held)


def _listed(
    row: str, parts: Collection[str], links: _Links, rows: Mapping[str, str]
) -> tuple[list[_Pieces], list[str]]:
    """The parts and the other rows that a row names. `rows` holds each row's `parts` cell."""
    own: list[_Pieces] = []
    nested = []
    for term in _terms(rows[row]):
        some = None if term in parts else _SOME_PIECES.fullmatch(term)
        name, count = (some[2], int(some[1])) if some else (term, None)
        matches = [name] if name in parts else [part for part in parts if _fold(part) == _fold(name)]
        if matches and _fold(name) != row and _fold(rows.get(_fold(name), name)) != _fold(name):
            raise ValueError(f"{name!r} is both a part and a row that holds something else; rename one")
        if not matches and not some and (_fold(name) == row or _fold(name) not in rows):
            matches = _whole_link(_fold(name), links)
        if not matches and not some and _fold(name) in rows:
            nested.append(_fold(name))
            continue
        matches = matches or [part for part in parts if fnmatchcase(_fold(part), _fold(name))]
        if not matches:
            named_links = dict.fromkeys(link for own in links.values() for link in own)
            raise ValueError(unknown("part or row", name, [*parts, *rows, *named_links]))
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


def _first_cell(row: Row) -> tuple[int, str]:
    return next((index, cell.text.strip()) for index, cell in enumerate(row.cells) if cell.text.strip())


def _without_comments(sheet: Sheet) -> list[Row]:
    """A row that starts with `#` is a comment, unless that is a number sign, as in `#2`, or others name the row."""
    figures = {sheet.columns[name].index for name in ("mass", "uncertainty", "tare") if name in sheet.columns}

    def is_comment(row: Row) -> bool:
        (index, first), name = _first_cell(row), sheet.text(row, "name")
        marked = first if first.startswith("#") else name
        numbered = re.match(r"#\d", marked) and index not in figures and sheet.text(row, "parts")
        return marked.startswith("#") and not numbered

    named = {_fold(term) for row in sheet.rows if not is_comment(row) for term in _terms(sheet.text(row, "parts"))}
    named = {name for name in named if name.startswith("#")}
    return [row for row in sheet.rows if not is_comment(row) or _fold(sheet.text(row, "name")) in named]


def _by_name(path: Path, sheet: Sheet) -> dict[str, Row]:
    rows: dict[str, Row] = {}
    for row in _without_comments(sheet):
        name, problem = sheet.text(row, "name"), None
        if sheet.delimiter and (surplus := [c.text for c in row.cells[len(sheet.header.cells) :] if c.text.strip()]):
            problem = f"{surplus[0]!r} stands beyond the last column; put quotes around a cell that holds the delimiter"
        elif not name:
            problem = "the row has no name"
        elif rows.setdefault(_fold(name), row) is not row:
            problem = f"the name {name!r} is taken by line {rows[_fold(name)].number}"
        if problem:
            raise InputError(problem, file=shown(path), line=row.number)
    return rows


def _column_doubts(path: Path, sheet: Sheet, rows: Collection[Row]) -> Iterator[BuildWarning]:
    known, where = {column.index for column in sheet.columns.values()}, f"{shown(path)}:{sheet.header.number}"
    for index in range(max((len(row.cells) for row in rows), default=0)):
        heading = sheet.text(sheet.header, index)
        if index in known or _LABELS.fullmatch(_fold(heading)) or index == 0 == len(heading):
            continue
        filled = [text for row in rows if (text := sheet.text(row, index))]
        if filled and 2 * sum(map(is_number, filled)) >= len(filled):
            message = "this column holds numbers, and none of them is used. Give each reading a row of its own, and "
            message += "count pieces in `parts`, as in `4 x screws`"
            yield BuildWarning("sheet-column", heading or f"column {index + 1}", f"{message} ({where})")
    texts = (cell.text for row in rows for cell in row.cells)
    if sheet.delimiter and (word := next((text for text in texts if re.search("[\xa1-\xff]{4}", text)), None)):
        message = f"{word!r:.40} looks garbled; save the sheet as UTF-8 or as .xlsx ({shown(path)})"
        yield BuildWarning("sheet-encoding", path.name, message)


def _stray_parts(
    cell: str, on_scale: Collection[str], parts: Collection[str], rows: Mapping[str, Collection[str]]
) -> bool:
    """Whether a cell names only parts and rows, and among them something that is not on the scale."""
    named: list[str] = []
    for term in _terms(cell):
        some = _SOME_PIECES.fullmatch(term)
        name = _fold(some[2] if some else term)
        found = rows.get(name) or [part for part in parts if fnmatchcase(_fold(part), name)]
        if not found or not re.search(r"\w", name):
            return False
        named += found
    return any(part not in on_scale for part in named)


def _row_doubts(
    sheet: Sheet, key: str, row: Row, parts: Collection[str], expanded: Mapping[str, Collection[str]]
) -> Iterator[tuple[str, str]]:
    if row.hidden or any(sheet.cell(row, column).struck for column in ("name", "mass")):
        state = "hidden" if row.hidden else "struck through"
        yield "sheet-row", f"this row is {state}, but counts; to leave it out, start it with `#`"
    if _first_cell(row)[1].startswith("#") and not _first_cell(sheet.header)[1].startswith("#"):
        yield "sheet-row", "this row counts, since `#2` reads as a number; to leave it out, put a space after the `#`"
    if sheet.delimiter in (",", ";"):
        after = sheet.text(row, sheet.columns["parts"].index + 1)
        if _stray_parts(after, set(expanded[key]), parts, expanded):
            advice = "join parts with +"
            yield "sheet-cell", f"{after!r} is in the column after `parts`, so it is not on the scale; {advice}"
    note = sheet.text(row, "note")
    if sheet.delimiter == "," and is_number(note) and is_number(sheet.text(row, sheet.columns["note"].index - 1)):
        yield "sheet-cell", f"the note is the number {note}; a decimal comma without quotes splits a cell in two"


def read_weighings(path: Path, parts: Collection[str], links: _Links | None = None) -> Weighings:
    """The sheet's rows, with the other rows and the links that they name expanded into `parts`."""
    sheet = read_sheet(path)
    rows, file = _by_name(path, sheet), shown(path)
    figures = (sheet.text(row, column) for row in rows.values() for column in ("mass", "uncertainty", "tare"))
    decimal_comma = any(re.search(r"\d,\d+\D*$", text) for text in figures)
    names = {key: sheet.text(row, "name") for key, row in rows.items()}
    cells = {key: sheet.text(row, "parts") for key, row in rows.items()}
    key = ""
    try:
        listed, readings = {}, {}
        for key, row in rows.items():
            if sheet.text(row, "mass") != NOT_YET:
                readings[key] = reading(sheet, row, decimal_comma)
            listed[key] = _listed(key, parts, links or {}, cells)
        expanded: dict[str, dict[str, int | None]] = {}
        for key in TopologicalSorter({key: nested for key, (_, nested) in listed.items()}).static_order():
            own, nested = listed[key]
            expanded[key] = _once_each([*(item for other in nested for item in expanded[other].items()), *own])
    except CycleError as error:
        circle = " → ".join(repr(names[key]) for key in error.args[1])
        raise InputError(
            f"these rows contain each other: {circle}", file=file, line=rows[error.args[1][0]].number
        ) from None
    except ValueError as error:
        raise InputError(error.args[0], file=file, line=rows[key].number, key=f"row {names[key]!r}") from None
    weighings, warnings = [], list(_column_doubts(path, sheet, rows.values()))
    for key, found in readings.items():
        row, where = rows[key], f"{file}:{rows[key].number}"
        tare = f"Less a tare of {found.tare * 1e3:.10g} g. " if found.tare else ""
        note = (tare + sheet.text(row, "note")).strip()
        weighings.append(Weighing(names[key], found.mass, found.uncertainty, expanded[key], note, where))
        doubts = [*(("sheet-cell", doubt) for doubt in found.doubts), *_row_doubts(sheet, key, row, parts, expanded)]
        warnings += [BuildWarning(rule, names[key], f"{message} ({where})") for rule, message in doubts]
    if waiting := [key for key in rows if key not in readings]:
        message = f"no reading yet for {some_of(names[key] for key in waiting)}, so their masses are guesses ({file})"
        warnings.append(BuildWarning("unweighed", path.name, message))
    return Weighings(tuple(weighings), tuple(warnings), frozenset(part for key in waiting for part in expanded[key]))
