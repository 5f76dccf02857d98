"""Build and print XML that reads as if written by hand."""

import re
from collections.abc import Mapping
from copy import deepcopy
from itertools import pairwise
from typing import Any

from lxml import etree

from openarm_pipeline.model.robot import Fragment

Element = Any
Attributes = Mapping[str, str | None]

NOTICE = "Written by `openarm-models build`. Change the description, not this file."


def _stated(attributes: Attributes | None) -> dict[str, str]:
    return {key: value for key, value in (attributes or {}).items() if value is not None}


def root(tag: str, attributes: Attributes) -> Element:
    return etree.Element(tag, _stated(attributes))


def add(parent: Element, tag: str, attributes: Attributes | None = None, **more: str | None) -> Element:
    """A new last child. Attributes that are None are left out."""
    return etree.SubElement(parent, tag, _stated(attributes) | _stated(more))


def comment(parent: Element, text: str) -> None:
    parent.append(etree.Comment(f" {re.sub('-(?=-)', '- ', text)} "))


def children(fragment: Fragment) -> list[Element]:
    """A copy of what a hand-written file's root holds."""
    return list(deepcopy(fragment.root))


def document(top: Element) -> bytes:
    """Indented by two spaces, with a blank line between the top level's blocks."""
    etree.indent(top, space="  ")
    for block, following in pairwise(top):
        if isinstance(block.tag, str) and (len(block) or len(following)):
            block.tail = "\n\n  "
    body = re.sub(r"[ \t]+\n", "\n", etree.tostring(top, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n<!-- {NOTICE} -->\n{body}\n'.encode()
