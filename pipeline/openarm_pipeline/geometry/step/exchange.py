"""The records of an ISO 10303-21 file, parsed only when asked for.

Open CASCADE reads a file with a record missing "successfully", garbles names, and parses all of a file to give a
part of it. So the text is indexed here, and the kernel gets one solid's records at a time.
"""

from __future__ import annotations

import codecs
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry.kernel.records import END
from openarm_pipeline.geometry.step.names import decode_strings

# Some exporters do not double an apostrophe, so a string ends only where a comma or a bracket follows.
_STRING_OR_COMMENT = re.compile(rb"'((?:[^']++|''|'(?!\s*+(?:[,)]|/\*)))*+)'|/\*.*?(?:\*/|\Z)", re.DOTALL)
_RECORD = re.compile(rb"#(\d{1,18})=(!?\w*)(\([^;=]*\));")
_REFERENCE = re.compile(rb"#0*(\d{1,18})")
_STAND_IN = re.compile(rb"'\d+'")
_DATA = re.compile(rb"(?:.*?;)??DATA(?:\([^;]*\))?;", re.DOTALL)
_TOKEN = re.compile(rb"[()]|[^(),]+")
_MOST_BRACKETS = 32
_BLOCK_BYTES = 200_000
_RUN = 10_000

_HEADER = (
    b"ISO-10303-21;HEADER;FILE_DESCRIPTION((''),'2;1');FILE_NAME('','',(''),(''),'','','');"
    b"FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));ENDSEC;DATA;\n"
)
SHELLS = {"CLOSED_SHELL", "OPEN_SHELL"}


class Ref(int):
    """The number of another record."""


class Text(int):
    """The index of a string; `Exchange.text` decodes it."""


class Exchange:
    """A STEP file's records by number. A record's values are floats, `Ref`, `Text`, lists, words, or None for `$`."""

    def __init__(self, file: Path, content: bytes) -> None:
        self.file = file
        self._content = _as_bytes(content)
        self._strings: dict[bytes, int] = {}
        self._records: dict[int, tuple[bytes, bytes]] = {}
        self._parsed: dict[int, dict[str, list[Any]]] = {}
        self._by_kind: dict[str, list[int]] = defaultdict(list)
        absent: set[int] = set()
        for block in _blocks(self._data_sections()):
            self._index(block)
            referenced = set(map(int, _REFERENCE.findall(block)))
            absent |= referenced.difference(self._records)
        absent = absent.difference(self._records)
        for number in self._by_kind.pop("", []):
            for name in self.record(number):
                self._by_kind[name].append(number)
        self.missing = sorted(absent - {0})  # some exporters write #0 for "none"
        self._texts, self.guessed_encoding = decode_strings(list(self._strings))

    def _data_sections(self) -> list[bytes]:
        text = self._without_strings()
        if not text.startswith(b"ISO-10303-21;"):
            raise InputError("is not a STEP file: it does not begin with ISO-10303-21", file=self.file)
        if b"ENDSEC;END-ISO-10303-21" not in text:
            raise InputError("is truncated or damaged: it does not end with END-ISO-10303-21", file=self.file)
        if text.count(b";END-ISO-10303-21") > 1:
            raise InputError("holds several STEP files one after another; split it", file=self.file)
        starts = (_DATA.match(section) for section in text.split(b"ENDSEC;")[:-1])
        return [start.string[start.end() :] for start in starts if start]

    def _without_strings(self) -> bytes:
        """Strings become numbers and comments and blanks go, so that none can be taken for syntax."""
        pieces = _STRING_OR_COMMENT.split(self._content)
        pieces[1::2] = map(functools.cache(self._stand_in), pieces[1::2])
        # In runs, since a join takes 80 bytes for each piece.
        runs = (b"".join(pieces[start : start + _RUN]) for start in range(0, len(pieces), _RUN))
        return b"".join([run.translate(None, b" \t\r\n") for run in runs])

    def _stand_in(self, string: bytes | None) -> bytes:
        if not string:
            return b"" if string is None else b"''"
        return b"'%d'" % self._strings.setdefault(string, len(self._strings))

    def _index(self, block: bytes) -> None:
        pieces = _RECORD.split(block)
        numbers, kinds = list(map(int, pieces[1::4])), pieces[2::4]
        if any(between := pieces[::4]):
            last = [next(reversed(self._records), 0), *numbers][next(i for i, text in enumerate(between) if text)]
            raise self.damaged(last, "is followed by text that is no record")
        if len(set(numbers)) < len(numbers) or not self._records.keys().isdisjoint(numbers):
            counts = Counter(numbers)
            raise self.damaged(next(n for n in numbers if counts[n] > 1 or n in self._records), "is defined twice")
        shared = {kind: kind for kind in set(kinds)}  # one copy of each kind's name, in place of one for each record
        self._records.update(zip(numbers, zip(map(shared.__getitem__, kinds), pieces[3::4], strict=True), strict=True))
        lists = {kind: self._by_kind[kind.decode().upper()] for kind in shared}
        for kind, number in zip(kinds, numbers, strict=True):
            lists[kind].append(number)

    def all(self, *kinds: str) -> list[int]:
        """The numbers of the records of these kinds, rising."""
        return sorted({number for kind in kinds for number in self._by_kind.get(kind, [])})

    def record(self, number: int) -> dict[str, list[Any]]:
        """Values by kind. A complex record has several kinds."""
        kind, body = self._raw(number)
        if number not in self._parsed:
            try:
                values = _parse(body)
                parts = zip(values[::2], values[1::2], strict=True) if not kind else [(kind.decode(), values)]
                self._parsed[number] = {name.upper(): part for name, part in parts}
            except (ValueError, IndexError, AttributeError) as error:
                raise self.damaged(number, "cannot be parsed") from error
        return self._parsed[number]

    def kinds(self, number: int) -> set[str]:
        kind = self._raw(number)[0]
        return {kind.decode().upper()} if kind else set(self.record(number))

    def values(self, number: int, supertype: str = "") -> list[Any]:
        """A simple record's values, or those that a complex one has for `supertype`."""
        record = self.record(number)
        if len(record) == 1:
            return next(iter(record.values()))
        if supertype not in record:
            raise self.damaged(number, "is of an unexpected kind")
        return record[supertype]

    def text(self, value: object) -> str:
        return self._texts[value] if isinstance(value, Text) else ""

    def extract(self, solid: int, context: int) -> bytes:
        """A STEP file of one solid alone, whose first record is its representation.

        Records are numbered in the order found and strings are emptied, so equal solids give equal bytes.
        A shell in place of the solid is written as the solid that it encloses.
        """
        own = [b"#1=SHAPE_REPRESENTATION('',(#2),#3);\n"]
        if self.kinds(solid) <= SHELLS:
            own = [b"#1=SHAPE_REPRESENTATION('',(#2),#4);\n", b"#2=MANIFOLD_SOLID_BREP('',#3);\n"]
        numbers = {b"%d" % old: b"#%d" % new for new, old in enumerate((solid, context), start=len(own) + 1)}
        lines = [_HEADER, *own]
        frontier = list(numbers)
        while frontier:
            records = zip(frontier, self._raws(list(map(int, frontier))), strict=True)
            pieces = _REFERENCE.split(b"".join([b"#%s=%s%s;\n" % (old, kind, body) for old, (kind, body) in records]))
            frontier = [old for old in dict.fromkeys(pieces[1::2]) if old not in numbers]
            numbers |= {old: b"#%d" % new for new, old in enumerate(frontier, start=len(own) + len(numbers) + 1)}
            pieces[1::2] = map(numbers.__getitem__, pieces[1::2])
            lines.append(_STAND_IN.sub(b"''", b"".join(pieces)))
        return b"".join([*lines, END]).replace(b"\n#3=OPEN_SHELL(", b"\n#3=CLOSED_SHELL(", 1)

    def _raws(self, numbers: list[int]) -> list[tuple[bytes, bytes]]:
        try:
            return list(map(self._records.__getitem__, numbers))
        except KeyError as error:
            raise self.damaged(error.args[0], "is referred to, but missing") from None

    def _raw(self, number: int) -> tuple[bytes, bytes]:
        if not isinstance(number, int) or isinstance(number, Text):
            raise TypeError(number)
        return self._raws([number])[0]

    def damaged(self, number: int, fault: str) -> InputError:
        found = re.search(rb"#%d\s*=" % number, self._content) or re.search(rb"#%d\b" % number, self._content)
        line = self._content.count(b"\n", 0, found.start()) + 1 if found else None
        return InputError(f"the file is damaged: record #{number} {fault}; export it again", file=self.file, line=line)

    @contextmanager
    def reading(self, number: int) -> Iterator[None]:
        """Blame a record for values of the wrong number or type, in it or in what it refers to."""
        try:
            yield
        except (ValueError, TypeError, LookupError, ArithmeticError) as error:
            raise self.damaged(number, "has values that the standard does not allow") from error


def _blocks(sections: list[bytes]) -> Iterator[bytes]:
    """Runs of whole records: long enough to be worked on in bulk, and short enough to take little memory."""
    for section in sections:
        start = 0
        while start < len(section):
            end = section.find(b";", start + _BLOCK_BYTES) + 1 or len(section)
            yield section[start:end]
            start = end


def _as_bytes(content: bytes) -> bytes:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace").encode()
    return content.removeprefix(codecs.BOM_UTF8)


def _parse(body: bytes) -> list[Any]:
    """Nested lists. A typed value such as `LENGTH_MEASURE(1.)` gives two items: the word and a list."""
    stack: list[list[Any]] = [[]]
    for token in _TOKEN.findall(body):
        if token == b"(":
            stack.append([])
            if len(stack) > _MOST_BRACKETS:
                raise ValueError(body)
        elif token == b")":
            closed = stack.pop()
            stack[-1].append(closed)
        else:
            stack[-1].append(_value(token))
    ((values,),) = stack
    return list(values)


def _value(token: bytes) -> object:
    first = token[:1]
    if first == b"#":
        return Ref(token[1:])
    if first == b"'":
        return Text(token[1:-1]) if token != b"''" else ""
    if first in b"$*":
        return None
    return float(token) if first in b"+-0123456789" else token.decode("ascii")
