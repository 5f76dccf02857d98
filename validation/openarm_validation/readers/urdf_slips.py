"""What URDF's readers pass over in silence, though its author meant something by it."""

import difflib
import math
from collections.abc import Iterable, Iterator

from openarm_validation.results.values import Finding
from openarm_validation.text.xmlfile import Element

# Exporters add attributes and elements of their own, so only a near miss of one that is absent is a slip.
_ATTRIBUTES = {
    "origin": ("xyz", "rpy"),
    "limit": ("lower", "upper"),
    "dynamics": ("damping", "friction"),
    "mimic": ("multiplier", "offset"),
    "mesh": ("scale",),
}
_CHILDREN = {
    "joint": ("origin", "axis", "limit", "dynamics", "mimic", "parent", "child"),
    "link": ("inertial", "visual", "collision"),
    "inertial": ("origin", "mass", "inertia"),
    "visual": ("origin", "geometry"),
    "collision": ("origin", "geometry"),
}


def _meant(written: str, absent: list[str]) -> str | None:
    if not absent:
        return None
    shuffled = (name for name in absent if sorted(name) == sorted(written.lower()))
    return next(shuffled, None) or next(iter(difflib.get_close_matches(written.lower(), absent, 1, 0.8)), None)


def _in_degrees(rpy: str) -> bool:
    try:
        return any(angle > math.tau and angle % 5 == 0 for angle in (abs(float(word)) for word in rpy.split()))
    except ValueError:  # reported as malformed
        return False


def _slips(element: Element) -> Iterator[tuple[str, str, Element]]:
    known = _ATTRIBUTES.get(element.tag, ())
    for key in element.keys() if known else ():
        if key not in known and (meant := _meant(key, [name for name in known if name not in element.attrib])):
            yield "structure", f"engines ignore <{element.tag} {key}>; did you mean {meant}?", element
    if element.tag == "origin" and _in_degrees(rpy := element.get("rpy", "")):
        yield "number", f'rpy="{rpy}" is in radians, but looks like degrees', element
    children = [child for child in element if isinstance(child.tag, str)]
    known, tags = _CHILDREN.get(element.tag, ()), [child.tag for child in children]
    for index, child in enumerate(children):
        if child.tag in known and element.tag != "link" and child.tag in tags[:index]:
            yield "structure", f"a second <{child.tag}>, which engines ignore or refuse", child
        elif child.tag not in known and (meant := _meant(child.tag, [name for name in known if name not in tags])):
            yield "structure", f"engines ignore <{child.tag}>; did you mean <{meant}>?", child
        if child.tag in known or element.tag == "geometry":
            yield from _slips(child)


def slips(owners: Iterable[Element]) -> Iterator[Finding]:
    """Of these links and joints."""
    for owner in owners:
        for rule, message, element in _slips(owner):
            yield Finding("warning", rule, owner.get("name"), message, element.sourceline)
