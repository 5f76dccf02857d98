"""Short names and patterns for parts, which outlast a new export where they can."""

import re
from collections.abc import Iterator, Sequence

from openarm_pipeline.geometry import Part, select
from openarm_pipeline.geometry.patterns import bare_name
from openarm_pipeline.tools.init.starter import plain_word

_VERSION = re.compile(r" v\d+(?=:\d+$|$)")


def _spellings(path: str) -> Iterator[str]:
    """From the shortest on. A version number changes with every save, so it comes last."""
    segments = path.split("/")
    for start in reversed(range(len(segments))):
        tail = segments[start:]
        yield "/".join(map(bare_name, tail))
        yield "/".join([*(_VERSION.sub("", segment) for segment in tail[:-1]), bare_name(tail[-1])])
        yield "/".join(_VERSION.sub("", segment) for segment in tail)
        yield "/".join(tail)


def patterns(paths: Sequence[str], wanted: Sequence[Part], parts: Sequence[Part]) -> str | list[str]:
    """Few patterns that together select just `wanted`, which are the parts at or below `paths`."""
    found, left, allowed = [], set(wanted), set(wanted)
    for path in paths:
        below = {part for part in left if part.path == path or part.path.startswith(f"{path}/")}
        fits = (spelling for spelling in _spellings(path) if below <= set(select(parts, spelling)) <= allowed)
        if below:
            chosen = [fit] if (fit := next(fits, None)) else sorted(part.path for part in below)
            found += chosen
            left -= {part for pattern in chosen for part in select(parts, pattern)}
    return found[0] if len(found) == 1 else found


def word(path: str, parts: Sequence[Part], qualified: bool = False) -> str:
    """A name for a description. A part that is alone in its sub-assembly goes by that one's, which says more.

    A `qualified` one starts with the name of its sub-assembly.
    """
    above = path.rpartition("/")[0]
    if "/" in above and all(p.path == path for p in parts if p.path.startswith(f"{above}/")):
        path = above
    segments = path.split("/")[1:] or [path]
    return plain_word("_".join(map(bare_name, segments[-2 if qualified else -1 :])), "part")
