"""Short patterns that select exactly some parts."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from openarm_pipeline.geometry.patterns import bare_name, matching

_VERSION = re.compile(r" v\d+(?=(?: ?\(\d+\))?(?::\d+)?(?:#\d+)?$)")


def cover(paths: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """Patterns that together match the `wanted` paths and no other of `paths`, without Fusion's versions."""
    target, left, patterns = set(wanted), set(wanted), []
    for path in paths:
        if path in left:
            exact = (
                (pattern, found)
                for pattern in _candidates(path)
                if path in (found := {paths[index] for index in matching(paths, pattern)}) and found <= target
            )
            pattern, found = max(exact, key=lambda candidate: len(candidate[1] & left))  # the first of equals
            patterns.append(pattern)
            left -= found
    return patterns


def selector(paths: Sequence[str], wanted: Sequence[str]) -> str | list[str]:
    """Their `cover` as a description writes it: one pattern stands alone."""
    patterns = cover(paths, wanted)
    return patterns[0] if len(patterns) == 1 else patterns


def _candidates(path: str) -> Iterator[str]:
    """From the most telling to the full path, which always works."""
    names = [_VERSION.sub("", name) for name in path.split("/")]
    for end in range(len(names), 0, -1):
        last = names[end - 1]
        family = re.sub(r"(?<=[_ -])\d+$", "*", bare_name(last))
        for name in dict.fromkeys([bare_name(last), last, family]):
            for start in range(end - 1, -1, -1):
                yield "/".join([*names[start : end - 1], name])
    yield path


def enclosing(paths: Sequence[str], wanted: Sequence[str]) -> list[str]:
    """An `only` for the smallest sub-assembly that holds all the wanted parts; none if that is the whole file."""
    levels = zip(*(path.split("/") for path in wanted), strict=False)
    names = [level[0] for level in takewhile(lambda level: len(set(level)) == 1, levels)]
    prefix = "/".join(names) + "/"
    inside = [index for index, path in enumerate(paths) if (path + "/").startswith(prefix)]
    if len(inside) < len(paths):
        for pattern in ("/".join(_VERSION.sub("", name) for name in names), "/".join(names)):
            if matching(paths, "/" + pattern) == inside:
                return ["/" + pattern]
    return []
