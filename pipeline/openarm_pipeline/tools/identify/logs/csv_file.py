"""CSV with the columns `time`, `<joint>.pos`, `<joint>.torque` and `<joint>.target`, each with an optional unit."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, pairwise
from pathlib import Path
from typing import TextIO

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.description.text import open_text
from openarm_pipeline.description.units import to_si
from openarm_pipeline.tools.identify.logs.log import Episode, Log, Quantity, Series
from openarm_validation.text.wording import listed

_HEADING = re.compile(r"(?P<name>.*?)\s*(?:[\[(](?P<unit>[^\[\]()]*)[\])])?")
_QUANTITIES: dict[str, Quantity] = {
    "pos": "pos",
    "position": "pos",
    "torque": "torque",
    "effort": "torque",
    "target": "target",
}
_SECONDS = {"": 1.0, "s": 1.0, "sec": 1.0, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ns": 1e-9}
_MOST_TITLE_LINES = 1000
_LINES_AT_ONCE = 20_000
_RESTART = 0.5  # s; a clock that goes back by more than this has begun a new recording
_EXPECTED = "a log has the columns `time`, `<joint>.pos`, `<joint>.torque` and optionally `<joint>.target`"


@dataclass(frozen=True)
class _Column:
    index: int
    heading: str
    key: tuple[str, Quantity] | None
    """None for the time."""
    factor: float
    kind: str | None = None


def _column(index: int, heading: str) -> _Column | None:
    """None for a column of something else."""
    match = _HEADING.fullmatch(" ".join(heading.split()))
    name, unit = (match["name"], (match["unit"] or "").strip()) if match else ("", "")
    if name.casefold() in ("time", "timestamp"):
        if unit.casefold() not in _SECONDS:
            raise ValueError(f"{unit!r} is not a unit of time; choose from s, ms, us, ns")
        return _Column(index, heading, None, _SECONDS[unit.casefold()])
    joint, _, suffix = name.rpartition(".")
    quantity = _QUANTITIES.get(suffix.strip().casefold())
    if not joint or quantity is None:
        return None
    one = to_si(Decimal(1), unit, ("torque", "force") if quantity == "torque" else ("angle", "length"))
    return _Column(index, heading, (joint.strip(), quantity), float(one), one.kind)


def _columns(headings: Sequence[str], path: Path, line: int) -> list[_Column]:
    """The time first."""
    found: dict[tuple[str, Quantity] | None, _Column] = {}
    for index, heading in enumerate(headings):
        try:
            column = _column(index, heading)
        except ValueError as error:
            raise InputError(error, file=path, line=line, key=heading) from None
        if column and column.key in found:
            raise InputError(f"repeats the column {found[column.key].heading!r}", file=path, line=line, key=heading)
        if column:
            found[column.key] = column
    if None not in found or len(found) < 2:
        raise InputError(f"{_EXPECTED}; this has {listed(h[:40] for h in headings) or 'none'}", file=path, line=line)
    return [found.pop(None), *found.values()]


def _header(file: TextIO) -> tuple[list[str], str, int]:
    """The headings, the delimiter and the line's number. Titles, comments and Excel's `sep=` line may come before."""
    found, number = "", 1
    for at, line in enumerate(islice(file, _MOST_TITLE_LINES), 1):
        names_positions = re.search(r"\.pos", line, re.IGNORECASE) and re.search("time", line, re.IGNORECASE)
        if names_positions or (not found and line.strip(",; \t\n") and not line.lower().startswith(("#", "sep="))):
            found, number = line.rstrip("\n").lstrip("# "), at
        if names_positions:
            break
    delimiter = max(",;\t", key=found.count)
    return next(csv.reader([found], delimiter=delimiter, skipinitialspace=True)), delimiter, number


def _cell_by_cell(
    lines: list[str], first: int, delimiter: str, columns: list[_Column], width: int, path: Path
) -> Array:
    """The slow way, which takes empty cells and can say where a fault is."""
    rows = []
    for number, cells in enumerate(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), first):
        if not "".join(cells).strip(" \x1a") or cells[0].lstrip().startswith("#"):
            continue
        if len(cells) <= max(column.index for column in columns) or "".join(cells[width:]).strip():
            raise InputError(f"has {len(cells)} cells, and the header has {width}", file=path, line=number)
        row = []
        for column in columns:
            cell = cells[column.index].strip()
            try:
                row.append(float(cell.replace(",", ".").replace("−", "-") or "nan"))
            except ValueError:
                raise InputError(f"{cell[:40]!r} is not a number", file=path, line=number, key=column.heading) from None
        rows.append(row)
    return np.reshape(rows, (-1, len(columns)))


def _blocks(
    file: TextIO, first: int, delimiter: str, columns: list[_Column], width: int, path: Path
) -> Iterator[Array]:
    used = [column.index for column in columns]
    while lines := list(islice(file, _LINES_AT_ONCE)):
        block = None
        if all(line.count(delimiter) == width - 1 and "#" not in line for line in lines):
            plain = lines if delimiter == "," else [line.replace(",", ".") for line in lines]
            try:
                block = np.loadtxt(plain, delimiter=delimiter, usecols=used, ndmin=2, quotechar='"')
            except ValueError:
                block = None
        yield _cell_by_cell(lines, first, delimiter, columns, width, path) if block is None else block
        first += len(lines)


def _episode(table: Array, columns: list[_Column]) -> Episode:
    time = np.ascontiguousarray(table[:, 0])
    return {c.key: Series.tidied(time, table[:, i], c.kind) for i, c in enumerate(columns) if c.key}


def read_csv(path: Path) -> Log:
    try:
        with open_text(path) as file:
            headings, delimiter, line = _header(file)
            columns = _columns(headings, path, line)
            blocks = _blocks(file, line + 1, delimiter, columns, len(headings), path)
            table = np.concatenate([np.zeros((0, len(columns))), *blocks])
    except (UnicodeError, csv.Error) as error:
        raise InputError(f"cannot be read as CSV ({error}); save it as UTF-8", file=path) from None
    table *= [column.factor for column in columns]
    starts = [0, *(np.flatnonzero(np.diff(table[:, 0]) < -_RESTART) + 1), len(table)]
    episodes = tuple(_episode(table[start:stop], columns) for start, stop in pairwise(starts))
    return Log(path, episodes, "add a column `<joint>.torque` for each joint, with the torque that its motor reports")
