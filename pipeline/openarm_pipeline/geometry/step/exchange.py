"""The records of an ISO 10303-21 file, parsed only when asked for.

Open CASCADE reads a file with a record missing "successfully", garbles names, and parses all of a file to give a
part of it. So the text is indexed here, and the kernel gets one solid's records at a time.
"""

from __future__ import annotations

import codecs
import functools
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.geometry.step.index import Index
from openarm_pipeline.geometry.step.names import decode_strings

# Some exporters do not double an apostrophe, so a string ends only where a comma or a bracket follows.
_STRING = re.compile(rb"'((?:[^']++|''|'(?!\s*+(?:[,)]|/\*)))*+)'")
_STRING_OR_COMMENT = re.compile(_STRING.pattern + rb"|/\*.*?(?:\*/|\Z)", re.DOTALL)
_STAND_IN = re.compile(rb"'\d+'")
_DATA = re.compile(rb"(?:.*?;)??DATA(?:\([^;]*\))?;", re.DOTALL)
_TOKEN = re.compile(rb"[()]|[^(),]+")
_MOST_BRACKETS = 32
_RUN = 10_000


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
        self._index = Index(self._data_sections(), self.damaged)
        self._written = functools.cache(self._index.record)
        self._parsed: dict[int, dict[str, list[Any]]] = {}
        self._complex: dict[str, list[int]] = defaultdict(list)  # by each of their kinds
        for number in self._index.of_kind(""):
            for kind in self.record(number):
                self._complex[kind].append(number)
        self.missing = self._index.absent() - {0}  # some exporters write #0 for "none"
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
        # Most files have comments only near their start, and strings alone are found sooner.
        *pieces, rest = _STRING_OR_COMMENT.split(self._content, maxsplit=_RUN)
        pieces += (_STRING_OR_COMMENT if b"/*" in rest else _STRING).split(rest)
        pieces[1::2] = map(functools.cache(self._stand_in), pieces[1::2])
        # In runs, since a join takes 80 bytes for each piece.
        runs = (b"".join(pieces[start : start + _RUN]) for start in range(0, len(pieces), _RUN))
        return b"".join([run.translate(None, b" \t\r\n") for run in runs])

    def _stand_in(self, string: bytes | None) -> bytes:
        if not string:
            return b"" if string is None else b"''"
        return b"'%d'" % self._strings.setdefault(string, len(self._strings))

    def all(self, *kinds: str) -> list[int]:
        """The numbers of the records of these kinds, rising."""
        return sorted({number for kind in kinds for number in self._index.of_kind(kind) + self._complex[kind]})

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

    def renumbered(self, roots: list[int], first: int) -> bytes:
        """These records and all that they need, one to a line and numbered from `first` in the order found.

        Strings are emptied, so equal solids give equal bytes.
        """
        if any(type(root) not in (int, Ref) for root in roots):
            raise TypeError(roots)
        return _STAND_IN.sub(b"''", self._index.renumbered(roots, first)).replace(b";", b";\n")

    def _raw(self, number: int) -> tuple[bytes, bytes]:
        if not isinstance(number, int) or isinstance(number, Text):
            raise TypeError(number)
        return self._written(number)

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
