"""Where each tag and attribute stands in an XML file's text, and edits that leave every other byte as it is.

An XML library would write the file anew in its own quoting, line ends and spacing.
"""

import codecs
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lxml import etree

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown
from openarm_validation.text.xmlfile import Element, parse_xml

_ATTRIBUTE = r"""(?P<space>\s+)(?P<key>[^\s=<>/]+)\s*=\s*(?P<quote>["'])(?P<value>.*?)(?P=quote)"""
_MARKUP = re.compile(
    r"""<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!(?:"[^"]*"|'[^']*'|[^<>"'])*"""
    r"""|<(?P<name>[^\s<>/]+)(?P<attributes>(?:\s+[^\s=<>/]+\s*=\s*(?:"[^"]*"|'[^']*'))*)(?P<close>\s*/?>)""",
    re.DOTALL,
)
_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass(frozen=True)
class Edit:
    """Puts `text` in place of the characters from `start` to `end`."""

    path: Path
    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Document:
    """A file's text, with its byte order mark and line ends."""

    path: Path
    text: str = field(repr=False)
    encoding: str

    @staticmethod
    def from_bytes(path: Path, content: bytes) -> "Document":
        declared = parse_xml(content).getroottree().docinfo.encoding
        encoding = _MARKS.get(content[:2], declared or "utf-8")
        try:
            document = Document(path, content.decode(encoding), encoding)
            if document.as_bytes() == content:
                return document
        except (LookupError, UnicodeError):
            pass
        raise InputError(f"cannot be written back unchanged as {encoding}; save it as UTF-8", file=shown(path))

    def as_bytes(self) -> bytes:
        return self.text.encode(self.encoding)

    def edited(self, edits: Iterable[Edit]) -> "Document":
        """With those edits that are to this file. Equal ones count once; insertions at one place keep their order."""
        pieces, done = [], 0
        for edit in sorted(dict.fromkeys(e for e in edits if e.path == self.path), key=lambda e: (e.start, e.end)):
            if edit.start < done:
                line = self.text.count("\n", 0, edit.start) + 1
                raise InputError("this one place would need two different values", file=shown(self.path), line=line)
            pieces += [self.text[done : edit.start], edit.text]
            done = edit.end
        return Document(self.path, "".join([*pieces, self.text[done:]]), self.encoding)

    def tags(self) -> dict[Element, "Tag"]:
        """The elements of a new tree, the root first, each with its start tag."""
        elements = list(parse_xml(self.as_bytes()).iter(etree.Element))
        starts = [Tag(self, match) for match in _MARKUP.finditer(self.text) if match["name"]]
        if len(starts) != len(elements):
            raise InputError("its markup cannot be edited in place; remove its DOCTYPE", file=shown(self.path))
        return dict(zip(elements, starts, strict=True))


@dataclass(frozen=True)
class Tag:
    """A start tag. Values are numbers and keywords of ours, so they need no escapes."""

    document: Document
    match: re.Match[str]

    @property
    def _attributes(self) -> dict[str, re.Match[str]]:
        found = re.compile(_ATTRIBUTE, re.DOTALL).finditer(self.document.text, *self.match.span("attributes"))
        return {attribute["key"]: attribute for attribute in found}

    @property
    def _quote(self) -> str:
        return next((attribute["quote"] for attribute in self._attributes.values()), '"')

    def _edit(self, start: int, end: int, text: str) -> Edit:
        return Edit(self.document.path, start, end, text)

    def written(self, key: str) -> str | None:
        attribute = self._attributes.get(key)
        return attribute["value"] if attribute else None

    def set(self, key: str, value: str) -> list[Edit]:
        if attribute := self._attributes.get(key):
            return [] if attribute["value"] == value else [self._edit(*attribute.span("value"), value)]
        end = self.match.end("attributes")
        return [self._edit(end, end, f" {key}={self._quote}{value}{self._quote}")]

    def rename(self, key: str, new_key: str, value: str) -> list[Edit]:
        return [self._edit(*self._attributes[key].span("key"), new_key), *self.set(key, value)]

    def remove(self, key: str) -> list[Edit]:
        attribute = self._attributes.get(key)
        return [self._edit(*attribute.span(), "")] if attribute else []

    def insert(self, lines: Sequence[tuple[int, str]]) -> list[Edit]:
        """New first children, each at its depth below this tag, indented and quoted as their neighbours are."""
        text, start, end = self.document.text, self.match.start(), self.match.end()
        newline = "\r\n" if "\r\n" in text else "\n"
        before = text[text.rfind("\n", 0, start) + 1 : start]
        own = before[: len(before) - len(before.lstrip(" \t"))]
        empty = self.match["close"].endswith("/>")
        following = None if empty else re.compile(r"[^\n]*\n(?:[ \t\r]*\n)*([ \t]*)").match(text, end)
        deeper = following[1].removeprefix(own) if following and following[1].startswith(own) else ""
        step = deeper or ("\t" if "\t" in own else "  ")
        block = "".join(f"{newline}{own}{step * depth}{line}" for depth, line in lines).replace('"', self._quote)
        if empty:
            return [self._edit(self.match.start("close"), end, f">{block}{newline}{own}</{self.match['name']}>")]
        # A comment on the tag's own line stays with it.
        remark = re.compile(r"[ \t]*(?:<!--(?:(?!-->).)*-->[ \t]*)*(?=\r?\n)").match(text, end)
        place = remark.end() if remark else end
        return [self._edit(place, place, block)]
