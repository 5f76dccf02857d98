"""HTML and SVG as trees, so that users' text stays text."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lxml import etree

from openarm_validation.text.wording import printable
from openarm_validation.text.xmlfile import Element

Child = Element | str | None


@dataclass(frozen=True)
class Section:
    """`summary` stands in the page's head, as a link to the section."""

    title: str
    summary: Child
    content: list[Child]

    @property
    def anchor(self) -> str:
        return self.title.lower().replace(" ", "-")


def node(tag: str, *children: Child, **attributes: str | float) -> Element:
    """`class_` becomes `class`, and `stroke_width` `stroke-width`. Children that are None are left out."""
    element = etree.Element(tag)
    for key, value in attributes.items():
        if value != "":
            element.set(
                key.strip("_").replace("_", "-"), printable(value) if isinstance(value, str) else f"{value:.5g}"
            )
    for child in children:
        if isinstance(child, str) and len(element):
            element[-1].tail = (element[-1].tail or "") + printable(child)
        elif isinstance(child, str):
            element.text = (element.text or "") + printable(child)
        elif child is not None:
            element.append(child)
    return element


def as_html(element: Element) -> str:
    return str(etree.tostring(element, method="html", encoding="unicode"))


def fitted(table: Element) -> Element:
    """On a narrow screen each row becomes a block, in which each cell shows its column's heading."""
    headings = ["".join(cell.itertext()) for cell in table.iter("th")]
    for row in table.iter("tr"):
        for cell, heading in zip(row.iter("td"), headings, strict=False):
            cell.set("data-label", heading)
    return node("div", table, class_="scroll")


def table(columns: dict[str, str], rows: Iterable[Sequence[Child]]) -> Element:
    """`columns` gives each heading its class: `number`, `text` for sentences, or none."""
    kinds = columns.values()
    head = node("tr", *(node("th", heading, class_=kind) for heading, kind in columns.items()))
    body = (node("tr", *(node("td", cell, class_=k) for cell, k in zip(row, kinds, strict=True))) for row in rows)
    return fitted(node("table", node("thead", head), node("tbody", *body)))


def legend(entries: Iterable[tuple[str, str]]) -> Element:
    """Each entry is a class, which gives its colour, and its words."""
    return node("ul", *(node("li", words, class_=kind) for kind, words in entries), class_="legend")


def bar(share: float, kind: str = "") -> Element:
    """`share` of the width, in the colour of the class `kind` or of its parent's."""
    return node(
        "svg", node("rect", width=f"{100 * share:.2f}%", height="100%"), class_=f"bar {kind}", aria_hidden="true"
    )


def with_code(text: str) -> list[Child]:
    """The text, with each key that stands in backticks set as code."""
    return [node("code", part) if index % 2 else part for index, part in enumerate(re.split(r"`(\w+)`", text))]


def note(text: str) -> Element:
    return node("blockquote", node("p", text))


def soft(text: str) -> Element:
    return node("p", text, class_="soft")


def grams(kilograms: float) -> str:
    return f"{kilograms * 1e3:.2f}" if kilograms >= 1e-3 else f"{kilograms * 1e3:.3g}"
