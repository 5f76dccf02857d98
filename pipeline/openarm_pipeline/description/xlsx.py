"""The cells of an XLSX workbook as a person sees them.

openpyxl reads hidden rows and merged cells only by loading a whole workbook, and takes over 12 s before it can
refuse one of 300,000 rows. This reads each sheet as a stream, and stops at the limit.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from lxml import etree

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown
from openarm_pipeline.description.text import read_bytes

_MAX_COLUMNS = 256
_MAX_UNPACKED_BYTES = 50_000_000
_LAST_ROW = 1_048_576  # of any spreadsheet
# The number formats that the standard gives a number to, where they change what a cell means.
_BUILT_IN = {"9": "0%", "10": "0.00%"} | {str(n): "d" for n in (*range(14, 23), *range(27, 37), 45, 46, 47)}
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[[^]]*\]|General', re.IGNORECASE)
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?(\d+)")
_TRUE = ("1", "true")
# zipfile raises RuntimeError for an encrypted member; lxml's errors are SyntaxErrors.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, SyntaxError, OSError)


@dataclass(frozen=True)
class Cell:
    text: str
    suffix: str = ""
    """What a number's format shows beside it, such as `kg`."""
    struck: bool = False
    """Struck through."""
    merged: str = ""
    """The text of a cell above that is merged over this one."""


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[Cell]
    hidden: bool = False


@dataclass(frozen=True)
class _Style:
    number_format: str = ""
    struck: bool = False
    suffix: str = ""


@dataclass(frozen=True)
class _Book:
    archive: zipfile.ZipFile
    strings: list[str] = field(default_factory=list)
    styles: Mapping[str, _Style] = field(default_factory=dict)


def _stream(archive: zipfile.ZipFile, name: str, *tags: str) -> Iterator[Any]:
    with archive.open(name) as file:
        for _, element in etree.iterparse(file, tag=[f"{{*}}{tag}" for tag in tags], resolve_entities=False):
            yield element
            element.clear()


def _related(archive: zipfile.ZipFile, name: str) -> dict[str, list[str]]:
    """The files that one refers to, by the last word of their type."""
    folder, file = posixpath.split(name)
    found: dict[str, list[str]] = {}
    for link in _stream(archive, posixpath.join(folder, "_rels", f"{file}.rels"), "Relationship"):
        target = posixpath.normpath(posixpath.join("/", folder, link.attrib["Target"])).lstrip("/")
        found.setdefault(link.attrib["Type"].rpartition("/")[2], []).append(target)
    return found


def _string(element: Any) -> str:
    """Without the phonetic guides that Japanese Excel saves in `rPh`."""
    text = "".join(t.text or "" for t in element.iter("{*}t") if not t.getparent().tag.endswith("rPh"))
    return re.sub(r"_x(00[0-9A-Fa-f]{2})_", lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def _styles(archive: zipfile.ZipFile, name: str) -> Iterator[dict[str, _Style]]:
    for root in _stream(archive, name, "styleSheet"):
        own = {each.get("numFmtId"): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
        fonts = [font.find("{*}strike") for font in root.iterfind("{*}fonts/{*}font")]
        struck = {str(i) for i, strike in enumerate(fonts) if strike is not None and strike.get("val", "1") in _TRUE}
        styles = {}
        for index, style in enumerate(root.iterfind("{*}cellXfs/{*}xf")):
            code = (own.get(style.get("numFmtId")) or _BUILT_IN.get(style.get("numFmtId"), "")).partition(";")[0]
            suffix = "".join(map("".join, _LITERAL.findall(code))).strip(" ±")
            styles[str(index)] = _Style(_LITERAL.sub("", code), style.get("fontId") in struck, suffix)
        yield styles


def _number(value: str, number_format: str) -> str:
    if "%" in number_format:
        return f"{float(value) * 100:.13e} %"
    if re.search("[dmyhs]", number_format, re.IGNORECASE):
        return "a date or time"
    if value.lstrip("-").isdecimal():
        return value
    text = repr(float(value))
    return text if "e" in text else f"{text}e0"  # with an exponent, no reader can take 1.234 for thousands


def _cell(book: _Book, element: Any) -> Cell:
    style, kind = book.styles.get(element.get("s", "0"), _Style()), element.get("t", "n")
    value = element.findtext("{*}v")
    if kind == "inlineStr":
        return Cell(_string(element), struck=style.struck)
    if not value:
        # A formula that no spreadsheet has computed yet has no value; showing it makes the error name it.
        formula = element.findtext("{*}f")
        return Cell("" if formula is None or (kind == "str" and value is not None) else f"={formula}")
    if kind == "n":
        return Cell(_number(value, style.number_format), style.suffix, style.struck)
    text = book.strings[int(value)] if kind == "s" else str(value in _TRUE) if kind == "b" else value
    return Cell(text, struck=style.struck)


def _position(reference: str) -> tuple[int, int]:
    """`B3` as row 3 and column 1."""
    match = _REFERENCE.fullmatch(reference)
    if not match:
        raise ValueError(f"{reference!r} is no cell")
    return int(match[2]), sum((ord(letter) - 64) * 26**place for place, letter in enumerate(match[1][::-1])) - 1


def _put(cells: list[Cell], column: int, cell: Cell) -> None:
    cells += [Cell("")] * (column + 1 - len(cells))
    cells[column] = cell


def _cells(book: _Book, row: Any) -> list[Cell]:
    cells: list[Cell] = []
    column = -1
    for element in row.iterchildren("{*}c"):
        column = _position(element.get("r"))[1] if element.get("r") else column + 1
        if len(element) and column < _MAX_COLUMNS and (cell := _cell(book, element)).text:
            _put(cells, column, cell)
    return cells


def _merge_down(rows: Mapping[int, Row], reference: str) -> None:
    (top, column), (bottom, _) = map(_position, (reference.partition(":")[0], reference.rpartition(":")[2]))
    if top in rows and column < len(rows[top].cells):
        first = rows[top].cells[column]
        below = range(top + 1, bottom + 1)
        for number in (n for n in (below if len(below) < len(rows) else rows) if n in below and n in rows):
            cells = rows[number].cells
            if column >= len(cells) or not cells[column].text:
                _put(cells, column, replace(first, text="", merged=first.text))


def _rows(book: _Book, name: str, limit: int) -> list[Row]:
    rows: dict[int, Row] = {}
    number = 0
    for element in _stream(book.archive, name, "row", "mergeCell"):
        if element.tag.endswith("mergeCell"):
            _merge_down(rows, element.attrib["ref"])
            continue
        number = int(element.get("r", number + 1))
        if number > _LAST_ROW:
            raise ValueError(f"row {number} is beyond a sheet's last, {_LAST_ROW}")
        if cells := _cells(book, element):
            rows[number] = Row(number, cells, element.get("hidden") in _TRUE or float(element.get("ht", 1)) == 0)
        if len(rows) > limit:
            break
    return list(rows.values())


def read_workbook(path: Path, limit: int) -> list[list[Row]]:
    """Each sheet's rows that hold something. Of a sheet with more than `limit`, only one more is read."""
    try:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path))) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(
                    f"unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 10**6} MB", file=shown(path)
                )
            files = _related(archive, _related(archive, "")["officeDocument"][0])
            strings = [
                _string(each) for name in files.get("sharedStrings", ()) for each in _stream(archive, name, "si")
            ]
            styles = next((each for name in files.get("styles", ()) for each in _styles(archive, name)), {})
            return [_rows(_Book(archive, strings, styles), name, limit) for name in files.get("worksheet", ())]
    except _DAMAGE as error:
        raise InputError(f"not a readable .xlsx workbook ({error})", file=shown(path)) from None
