"""The rows of a CSV or XLSX file under their header, however a spreadsheet saved them."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.description.text import read_bytes, read_text, shown

MAX_ROWS = 10_000
_MAX_COLUMNS = 256
_MAX_UNPACKED_BYTES = 50_000_000
_HEADER = re.compile(r"([^(\[]*)(?:[(\[](.*)[)\]])?")

_Table = list[tuple[int, list[str]]]


@dataclass(frozen=True)
class Sheet:
    """`rows` holds each row's number and its cells by column; `units` what a header such as `mass (g)` says."""

    rows: list[tuple[int, dict[str, str]]]
    units: dict[str, str]


def _csv_tables(path: Path, required: Collection[str]) -> Iterator[_Table]:
    """The file as read with each delimiter in turn; the right one is that which shows the header."""
    text = read_text(path)
    for delimiter in ",;\t|":
        # Strict, since a quote that is never closed would swallow the rows below it.
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        table: _Table = []
        start = 1
        try:
            for cells in reader:
                table.append((start, cells))
                start = reader.line_num + 1
        except csv.Error as error:
            if _header_index(table, required) is not None:
                raise InputError(f"{shown(path)}:{start}: {error}; check the row's quotation marks") from None
        yield table


def _cell_text(value: Any, formula: Any) -> str:
    if isinstance(value, float):
        # The exponent marks it as a number, which no reader can take for thousands.
        return f"{value!r}e0" if "e" not in repr(value) else repr(value)
    # A formula that no spreadsheet has computed yet has no value; showing it makes the error name it.
    return str(value if value is not None else formula or "")


def _xlsx_tables(path: Path) -> list[_Table]:
    import openpyxl

    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
                raise InputError(f"{shown(path)}: unpacks to more than the limit of {_MAX_UNPACKED_BYTES // 10**6} MB")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no values
            books = [openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
            tables = []
            for pair in zip(*(book.worksheets for book in books), strict=True):
                for sheet in pair:
                    sheet.reset_dimensions()
                rows = zip(*(sheet.iter_rows(max_col=_MAX_COLUMNS, values_only=True) for sheet in pair), strict=True)
                filled = ((number, row) for number, row in enumerate(rows, 1) if row[1].count(None) < len(row[1]))
                tables.append([(number, list(map(_cell_text, *row))) for number, row in filled])
            return tables
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{shown(path)}: not a readable .xlsx workbook ({error})") from None


def _heading(cell: str) -> tuple[str, str]:
    """`Mass (g)` as `mass` and `g`."""
    match = _HEADER.fullmatch(cell.strip())
    return (match[1].strip().casefold(), (match[2] or "").strip()) if match else ("", "")


def _header_index(table: _Table, required: Collection[str]) -> int | None:
    return next((i for i, (_, row) in enumerate(table) if {_heading(c)[0] for c in row} >= set(required)), None)


def _under_header(path: Path, table: _Table, columns: Collection[str], required: Collection[str]) -> Sheet | None:
    start = _header_index(table, required)
    if start is None:
        return None
    number, header = table[start]
    names = [_heading(cell)[0] for cell in header]
    if twice := [name for name in columns if names.count(name) > 1]:
        raise InputError(f"{shown(path)}:{number}: the column {twice[0]!r} is there twice")
    rows = []
    for number, cells in table[start + 1 :]:
        if surplus := [cell for cell in cells[len(header) :] if cell.strip()]:
            raise InputError(
                f"{shown(path)}:{number}: {surplus[0]!r} stands beyond the last column; "
                "put quotes around a cell that holds the delimiter"
            )
        row = {name: cell.strip() for name, cell in zip(names, cells, strict=False) if name in columns}
        if any(cell.strip() for cell in cells) and cells != header:
            rows.append((number, dict.fromkeys(columns, "") | row))
    if len(rows) > MAX_ROWS:
        raise InputError(f"{shown(path)}: more than the limit of {MAX_ROWS} rows")
    return Sheet(rows, dict(map(_heading, header)))


def read_sheet(path: Path, columns: Collection[str], required: Collection[str]) -> Sheet:
    """The rows below the first one that names the `required` columns. Other columns are the user's own."""
    if path.suffix.lower() in (".xls", ".ods", ".numbers"):
        raise InputError(f"{shown(path)}: save this as .xlsx or .csv")
    workbook = path.suffix.lower() in (".xlsx", ".xlsm")
    tables = _xlsx_tables(path) if workbook else _csv_tables(path, required)
    sheets = (sheet for table in tables if (sheet := _under_header(path, table, columns, required)))
    first = next(sheets, None)
    if first is None:
        raise InputError(f"{shown(path)}: no row names the columns {', '.join(required)}")
    if workbook and next(sheets, None):
        raise InputError(f"{shown(path)}: several sheets have the columns {', '.join(required)}; keep one")
    return first
