"""Choosing parts by a glob over the segments of their paths."""

from __future__ import annotations

import functools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.geometry.table import Part

# Fusion's version, Fusion's or Onshape's instance number, and our ordinal.
_SUFFIXES = re.compile(r"(.+?)( v\d+)?( ?\(\d+\)(?=:))?(:\d+| <\d+>)?(#\d+)?", re.DOTALL)


def select(parts: Sequence[Part], pattern: str) -> tuple[Part, ...]:
    """The parts that match, in their order.

    `*` and `?` match within a segment and `**` matches any number of segments. A pattern may start at any depth,
    unless it starts with `/`, and takes everything below what it matches. The suffixes ` v3`, `:1`, ` <1>` and `#2`
    may be left out. A part's full path selects that part alone.
    """
    return tuple(parts[index] for index in matching([part.path for part in parts], pattern))


def matching(paths: Sequence[str], pattern: str) -> list[int]:
    """The indices of the paths that match, in rising order."""
    return _tree(tuple(paths)).matching(pattern)


def within(paths: Sequence[str], only: Sequence[str]) -> set[int]:
    """The indices of the paths that match one of the patterns (all, if there is none) and no `!pattern`."""
    wanted = [pattern for pattern in only if not pattern.startswith("!")]
    chosen = {index for pattern in wanted for index in matching(paths, pattern)} if wanted else set(range(len(paths)))
    return chosen - {index for pattern in only if pattern.startswith("!") for index in matching(paths, pattern[1:])}


def require_matches(paths: Sequence[str], patterns: Sequence[str], file: Path) -> None:
    for pattern in patterns:
        if not matching(paths, pattern.removeprefix("!")):
            names = dict.fromkeys(bare_name(name) for path in paths for name in path.split("/"))
            choices = unknown("name", pattern.split("/")[-1], names)
            raise InputError(f"no part matches {pattern!r}: {choices}", file=file)


def bare_name(name: str) -> str:
    """A path segment without its optional suffixes."""
    return _spellings(name)[0]


def _spellings(name: str) -> list[str]:
    match = _SUFFIXES.fullmatch(name)
    if not match:
        return [name]
    stem, version, copy, instance, ordinal = match.groups("")
    # "(1)" marks another component than the one without it, so it is never optional.
    choices = product(("", version), (copy,), ("", instance), ("", ordinal))
    return list(dict.fromkeys(stem + "".join(suffixes) for suffixes in choices))


@dataclass(eq=False)
class _Node:
    parent: _Node | None
    children: dict[str, _Node] = field(default_factory=dict)
    below: list[int] = field(default_factory=list)


class _Tree:
    """Paths indexed by name, so that a pattern costs what it matches and not what the file holds."""

    def __init__(self, paths: tuple[str, ...]) -> None:
        self._exact = {path: index for index, path in enumerate(paths)}
        self._root = _Node(None, below=list(range(len(paths))))
        self._named: dict[str, list[_Node]] = defaultdict(list)
        for index, path in enumerate(paths):
            node = self._root
            for name in path.split("/"):
                if name not in node.children:
                    node.children[name] = _Node(node)
                    for spelling in _spellings(name):
                        self._named[spelling].append(node.children[name])
                node = node.children[name]
                node.below.append(index)
        self._names = "\n".join(self._named)

    def matching(self, pattern: str) -> list[int]:
        pattern = unicodedata.normalize("NFC", pattern)
        if pattern in self._exact:
            return [self._exact[pattern]]
        segments = [segment for segment in pattern.split("/") if segment]
        if not segments:
            return []
        nodes, any_depth = {self._root}, not pattern.startswith("/")
        for segment in segments:
            if segment != "**":
                nodes = {node for node in self._called(segment) if _is_under(node, nodes, any_depth)}
            any_depth = segment == "**"
        return sorted({index for node in nodes for index in node.below})

    def _called(self, glob: str) -> list[_Node]:
        if "*" not in glob and "?" not in glob:
            return self._named.get(glob, [])
        first, *rest = (re.escape(piece).replace(r"\?", ".") for piece in glob.split("*"))
        # Atomic groups keep a pattern of many stars from backtracking for ever.
        middle = "".join(f"(?>.*?{piece})" for piece in rest[:-1])
        last = f".*{rest[-1]}" if rest else ""
        names = re.findall(f"^{first}{middle}{last}$", self._names, re.MULTILINE)
        return [node for name in names for node in self._named.get(name, [])]


def _is_under(node: _Node, ancestors: set[_Node], any_depth: bool) -> bool:
    parent = node.parent
    while any_depth and parent is not None and parent not in ancestors:
        parent = parent.parent
    return parent in ancestors


_tree = functools.lru_cache(maxsize=16)(_Tree)
