"""Set an attribute of MJCF joints or actuators where it lives: on the element, or in a default class."""

from collections.abc import Iterator, Mapping

from lxml import etree

from openarm_pipeline.tools.apply.source import Source
from openarm_pipeline.tools.apply.text import Edit
from openarm_pipeline.tools.apply.values import Figure, agree, write
from openarm_validation.text.xmlfile import Element

# A class has one default actuator, which each of these tags sets.
_ACTUATORS = ("general", "motor", "position", "velocity", "intvelocity", "damper", "cylinder", "muscle", "adhesion")
_GAINS = ("kp", "kv", "dampratio", "gainprm", "biasprm")


def actuator_elements(source: Source) -> list[Element]:
    """In the order of the compiled model's actuators."""
    return [child for section in source.root.iterchildren("actuator") for child in section.iterchildren(etree.Element)]


def _classes(source: Source, element: Element) -> Iterator[Element]:
    """The `<default>` elements that an element inherits from, the nearest first."""
    name = element.get("class") or element.xpath("string(ancestor::*[@childclass][1]/@childclass)")
    for own in source.root.xpath("default//default[@class=$name]", name=name):
        yield from [own, *own.iterancestors("default")][:-1]
    yield from reversed(source.root.findall("default"))


def holder(source: Source, element: Element, key: str) -> Element | None:
    """The element that gives `element` its value of an attribute."""
    tags = ("joint",) if element.tag == "joint" else _ACTUATORS
    inherited = (child for default in _classes(source, element) for child in default.iterchildren(*tags, reversed=True))
    return next((each for each in (element, *inherited) if key in each.attrib), None)


def value(source: Source, element: Element, key: str) -> str | None:
    found = holder(source, element, key)
    return None if found is None else str(found.get(key))


def _heirs(source: Source, default: Element, key: str) -> list[Element]:
    users = source.root.xpath("worldbody//joint") if default.tag == "joint" else actuator_elements(source)
    # A motor sets its own gain, whatever its class says.
    return [u for u in users if holder(source, u, key) is default and not (u.tag == "motor" and key in _GAINS)]


def set_inherited(source: Source, key: str, wanted: Mapping[Element, list[Figure]]) -> dict[Element, list[Edit]]:
    """A class's value is changed only if all who inherit it want the new one; else each gets a value of its own."""
    edits: dict[Element, list[Edit]] = {}
    for element, figures in wanted.items():
        place = holder(source, element, key)
        if place is not None and agree(place.get(key), figures):
            edits[element] = []
            continue
        shared = place is not None and all(wanted.get(heir) == figures for heir in _heirs(source, place, key))
        edits[element] = write(source.tags[place if shared else element], key, figures)
    return edits
