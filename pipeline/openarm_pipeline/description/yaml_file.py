"""One YAML file as plain data, with the line of every key."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.reuse import reusable
from openarm_pipeline.base.shown import shown
from openarm_pipeline.description.text import read_text

MAX_DEPTH = 32
MAX_VALUES = 500_000

Key = tuple[str | int, ...]
_Node = Any  # of ruamel.yaml, which is imported only to parse; its `id` is "mapping", "sequence" or "scalar"


@dataclass(frozen=True)
class Line:
    file: Path
    number: int

    def __str__(self) -> str:
        return f"{shown(self.file)}:{self.number}"


@dataclass(frozen=True)
class Item:
    """A value and where it stands. `value` is None, a bool, text, or a list or dict of items.

    Numbers stay text, so that a link called `007` keeps its name and one parser reads every quantity.
    """

    value: Any
    line: Line
    blank: bool = False
    """Nothing stands after the key, not even `null`."""


def error_at(lines: Mapping[Key, Line], key: Key, file: Path, cause: object) -> InputError:
    """An error at the line of the nearest enclosing key that was written."""
    line = next((lines[key[:size]] for size in range(len(key), 0, -1) if key[:size] in lines), None)
    return InputError(
        cause, file=shown(line.file if line else file), line=line.number if line else None, key=".".join(map(str, key))
    )


class _Converter:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.values = 0
        self.seen: dict[tuple[int, int], tuple[Item, int]] = {}

    def line(self, node: _Node) -> Line:
        return Line(self.file, node.start_mark.line + 1)

    def item(self, node: _Node, depth: int) -> Item:
        """An alias is converted once for each depth, but counted each time."""
        if depth > MAX_DEPTH:
            raise InputError(f"{self.line(node)}: nested deeper than the limit of {MAX_DEPTH} levels")
        before, key = self.values, (id(node), depth)
        if key not in self.seen:
            self.seen[key] = self.convert(node, depth), self.values - before + 1
        item, size = self.seen[key]
        self.values = before + size
        if self.values > MAX_VALUES:
            raise InputError(f"{item.line}: more than the limit of {MAX_VALUES} values, with aliases expanded")
        return item

    def convert(self, node: _Node, depth: int) -> Item:
        line = self.line(node)
        if node.id == "mapping":
            return Item(self.mapping(node, depth), line)
        if node.id == "sequence":
            return Item([self.item(child, depth + 1) for child in node.value], line)
        kind = str(node.tag).rpartition(":")[2]
        if kind == "null":
            return Item(None, line, blank=not node.value)
        return Item(node.value.lower() == "true" if kind == "bool" else self.text(node), line)

    def text(self, node: _Node) -> str:
        """JSON escapes a character beyond U+FFFF as two surrogates, which the parser leaves apart."""
        try:
            return str(node.value.encode("utf-16", "surrogatepass").decode("utf-16"))
        except UnicodeDecodeError:
            raise InputError(f"{self.line(node)}: {node.value!a:.80} holds half of a surrogate pair") from None

    def mapping(self, node: _Node, depth: int) -> dict[str, Item]:
        own: dict[str, Item] = {}
        merged: dict[str, Item] = {}
        for key, child in node.value:
            line = self.line(key)
            if key.id != "scalar":
                raise InputError(f"{line}: a key must be plain text")
            name = self.text(key)
            if name in own:
                raise InputError(f"{line}: duplicate key {name!r}, first on line {own[name].line.number}")
            item = self.item(child, depth + 1)
            if name != "<<" or key.style:  # in quotes it is a name
                own[name] = replace(item, line=line)
                continue
            for base in item.value if isinstance(item.value, list) else [item]:
                if not isinstance(base.value, dict):
                    raise InputError(f"{line}: `<<` merges mappings only")
                merged = base.value | merged
        return merged | own


def _refuse_deep_brackets(text: str, file: Path) -> None:
    """The parser's time grows with the square of the nesting, so a long run of brackets is refused before it."""
    if run := re.search(rf"(?:[\[{{]\s*){{{4 * MAX_DEPTH}}}", text):
        line = Line(file, text.count("\n", 0, run.start()) + 1)
        raise InputError(f"{line}: nested deeper than the limit of {MAX_DEPTH} levels")


def _refuse_many_values(text: str, file: Path) -> None:
    """The parser takes half a minute to reach the limit, so the values that are written out are counted before it."""
    if len(text) > MAX_VALUES:
        bare = re.sub(r""""[^"\n]*"|'[^'\n]*'|#.*""", lambda found: "" if found[0][0] == "#" else "x", text)
        # Each piece between commas and line ends is a value, and so is a list or mapping that opens within it.
        pieces = re.subn(r"[^\s,\]}][^,\n]*", "", bare)[1]
        if pieces + re.subn(r"[\[{] *(?=[^\s\]}])|- +(?=\w+:|- )", "", bare)[1] > MAX_VALUES:
            raise InputError(f"more than the limit of {MAX_VALUES} values", file=shown(file))


def _without_tabs(line: str) -> str:
    """YAML allows tabs except as indentation, but the parser takes none."""
    content = line.lstrip(" \t")
    indentation = line[: len(line) - len(content)] if content and not content.startswith("#") else ""
    return indentation + line[len(indentation) :].replace("\t", " ")


def read_yaml(file: Path) -> Item:
    return _parse(read_text(file), file)


@lru_cache(maxsize=8)  # the reference description extends the description just read, and parsing is a tenth of a build
@reusable
def _parse(text: str, file: Path) -> Item:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import MarkedYAMLError, YAMLError

    _refuse_deep_brackets(text, file)
    _refuse_many_values(text, file)
    text = "\n".join(map(_without_tabs, text.split("\n")))
    try:
        node = YAML(typ="safe", pure=True).compose(text)
    except MarkedYAMLError as error:
        if "\xa0" in text:  # text copied from a web page has no-break spaces, which YAML takes for letters
            return _parse(text.replace("\xa0", " "), file)
        line = Line(file, error.problem_mark.line + 1 if error.problem_mark else 1)
        hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        raise InputError(f"{line}: not valid YAML: {error.problem}{hint}") from None
    except (YAMLError, ValueError, OverflowError) as error:  # the last two for an escape beyond Unicode
        raise InputError(f"{shown(file)}: not valid YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise InputError(f"{shown(file)}: nested deeper than the limit of {MAX_DEPTH} levels") from None
    if node is None or node.id != "mapping":
        raise InputError(f"{shown(file)}: expected keys and values, starting with `format: 1`")
    return _Converter(file).item(node, 0)
