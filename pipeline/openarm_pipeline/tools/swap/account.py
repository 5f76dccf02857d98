"""A proposal in words, and as data."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate

from openarm_pipeline.tools.swap.pairing import Match
from openarm_pipeline.tools.swap.proposal import Proposal

_WIDTH = 110
_STATUSES = ("same", "moved", "changed", "gone")


def summary(proposal: Proposal) -> str:
    counts: Counter[str] = Counter(match.status for match in proposal.matches)
    outside = f", and {proposal.outside} outside `only`" if proposal.outside else ""
    return ", ".join(f"{counts[status]} {status}" for status in _STATUSES) + f", {len(proposal.new)} new{outside}."


def as_comment(proposal: Proposal) -> str:
    """To stand above the override."""
    lines = "\n".join(_lines(proposal)).splitlines()
    return "".join(f"# {line}".rstrip() + "\n" for line in lines)


def _lines(proposal: Proposal) -> Iterator[str]:
    yield f"Parts: {summary(proposal)}"
    for status in ("moved", "changed"):
        yield from _section(status.capitalize(), [_line(match) for match in proposal.matches if match.status == status])
    gone = [match.old.path for match in proposal.matches if match.new is None]
    yield from _section("Gone", _folded(gone, [match.old.path for match in proposal.matches if match.new]))
    paired = [match.new.path for match in proposal.matches if match.new]
    yield from _section("New, and ignored until they are given to a link", _folded(proposal.new, paired))
    kept = textwrap.wrap(", ".join(_kept(proposal)), _WIDTH, break_long_words=False, break_on_hyphens=False)
    yield from _section("Still taken from the old file", kept)
    yield from _section("Warnings", proposal.warnings)
    yield from _section("This does not build yet", proposal.refusal.splitlines() if proposal.refusal else [])
    effects = [
        f"{effect.link}: mass {effect.mass * 1e3:+z.3f} g, COM {effect.com * 1e3:.3f} mm, tensor {effect.tensor:.3%}"
        for effect in proposal.effects
    ]
    yield from _section("Change of the inertials", effects)


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return ["", f"{title}:", *(f"  {line}" for line in lines)] if lines else []


def _folded(paths: Sequence[str], others: Sequence[str]) -> list[str]:
    """The paths, with one line for a sub-assembly that holds none of the others."""
    mixed = {prefix for path in others for prefix in _prefixes(path)}
    counts = Counter(next(prefix for prefix in _prefixes(path) if prefix not in mixed) for path in paths)
    return [prefix if count == 1 else f"{prefix} ({count} parts)" for prefix, count in counts.items()]


def _prefixes(path: str) -> Iterator[str]:
    return accumulate(path.split("/"), "{}/{}".format)


def _line(match: Match) -> str:
    assert match.new
    growth = f"volume {match.growth:+z.3%}, " if match.status == "changed" else ""
    place = f"{match.shift * 1e3:.3f} mm away" if match.shift >= 1e-6 or growth else "turned in place"
    return f"{match.old.path} -> {match.new.path}: {growth}{place}"


def _kept(proposal: Proposal) -> list[str]:
    return [".".join(map(str, key)) for key in proposal.kept]


def as_dict(proposal: Proposal) -> dict[str, object]:
    return {
        "complete": proposal.is_complete,
        "parts": [
            {
                "old": match.old.path,
                "new": match.new and match.new.path,
                "status": match.status,
                "shift_m": match.new and match.shift,
                "volume_change": match.new and match.growth,
            }
            for match in proposal.matches
        ],
        "new": proposal.new,
        "outside": proposal.outside,
        "kept": _kept(proposal),
        "warnings": proposal.warnings,
        "refusal": proposal.refusal,
        "effects": {
            each.link: {"mass": each.mass, "com": each.com, "tensor": each.tensor} for each in proposal.effects
        },
    }
