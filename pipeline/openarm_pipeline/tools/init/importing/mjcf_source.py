"""An MJCF as MuJoCo compiles it, and as it writes it again: with includes, attachments and copies resolved."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import mujoco
from lxml import etree

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.init.starter import plain_word, unused
from openarm_validation.model.engines import mujoco_warnings
from openarm_validation.model.robot import Model
from openarm_validation.readers.any_format import computable
from openarm_validation.readers.mjcf import compile_file, compiled_model
from openarm_validation.text.xmlfile import Element

_Class = dict[str, dict[str, str]]  # by tag, the attributes


@dataclass(frozen=True)
class MjcfSource:
    original: Model
    model: Model
    """The same, with a name for everything."""
    invented: frozenset[str]
    """The names that the file does not have."""
    spec: Any
    compiled: Any
    saved: Element
    """Without default classes: each element states all that it has. Its numbers have six digits."""
    elements: Mapping[tuple[str, str], Element]
    """Of the bodies' tree and the assets, by tag and name."""


def class_word(element: Any, fallback: str) -> str:
    """A name from the element's default class, which is often named after its motor or its surface."""
    name = element.classname.name if element.classname else "main"
    return fallback if name == "main" else plain_word(name.removeprefix("motor_"), fallback)


def _over(inherited: Mapping[str, str], own: Mapping[str, str]) -> dict[str, str]:
    """A list of numbers that ends early keeps the rest of its class's."""
    merged = {**inherited, **own}
    for key in inherited.keys() & set(own):
        if (words := own[key].split()) and words[0].lstrip("-.")[:1].isdigit():
            merged[key] = " ".join([*words, *inherited[key].split()[len(words) :]])
    return merged


def _classes(default: Element, inherited: _Class) -> Iterator[tuple[str, _Class]]:
    own = inherited | {e.tag: _over(inherited.get(e.tag, {}), e.attrib) for e in default if e.tag != "default"}
    yield default.get("class", "main"), own
    for inner in default.iterchildren("default"):
        yield from _classes(inner, own)


def _without_defaults(top: Element) -> Element:
    classes = {name: each for default in top.findall("default") for name, each in _classes(default, {})}
    etree.strip_elements(top, "default")
    shared = {"tendon": "tendon", "equality": "equality", "actuator": "general"}
    for element in top.xpath("worldbody//* | asset/* | tendon/* | equality/* | actuator/*"):
        above = (each.get("childclass") for each in element.iterancestors())
        given = classes.get(element.attrib.pop("class", None) or next(filter(None, above), "main"), {})
        inherited = given.get(shared.get(element.getparent().tag, element.tag), {})
        element.attrib.update(_over(inherited, element.attrib))
    return top


def _name_everything(spec: Any) -> Iterator[str]:
    kinds = {"body": spec.bodies, "joint": spec.joints, "geom": spec.geoms, "site": spec.sites}
    kinds |= {"camera": spec.cameras, "actuator": spec.actuators, "equality": spec.equalities}
    for kind, elements in kinds.items():
        taken = {element.name.casefold() for element in elements}
        for element in (element for element in elements if not element.name):
            element.name = unused(f"{kind}_{element.id}", taken)
            yield element.name


def read_source(path: Path, root: Element, visuals: bool = True) -> MjcfSource:
    result = compile_file(path, root, visuals)
    original = computable(compiled_model(path, root, result))
    if not original.links:
        raise InputError("; ".join(str(each) for each in original.findings if each.severity == "error"), file=path)
    spec, plain = result.spec, mujoco.MjSpec().compiler
    invented = frozenset(_name_everything(spec))
    for setting in ("savecompiled", "savecanonical"):
        setattr(spec.compiler, setting, getattr(plain, setting))
    try:
        with mujoco_warnings(), warnings.catch_warnings(action="ignore"):  # the first compilation has them
            result = replace(result, model=spec.compile())
            saved = etree.fromstring(spec.to_xml(), etree.XMLParser(huge_tree=True, remove_comments=True))
    except (ValueError, mujoco.FatalError) as error:
        raise InputError(f"MuJoCo cannot write it out again: {' '.join(str(error).split())}", file=path) from None
    elements = {(e.tag, e.get("name")): e for e in _without_defaults(saved).xpath("worldbody//* | asset/*")}
    return MjcfSource(original, compiled_model(path, root, result), invented, spec, result.model, saved, elements)
