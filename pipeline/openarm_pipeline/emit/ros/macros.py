"""The few words of xacro's language that the package uses."""

import re

from lxml import etree

from openarm_pipeline.emit.xml import Element, add

_NAMESPACE = "http://www.ros.org/wiki/xacro"


def xacro_root(robot: str) -> Element:
    return etree.Element("robot", {"name": literal(robot)}, nsmap={"xacro": _NAMESPACE})


def add_xacro(parent: Element, tag: str, **attributes: str) -> Element:
    return add(parent, f"{{{_NAMESPACE}}}{tag}", attributes)


def quoted(argument: str) -> str:
    """An argument's value, as a string in an expression."""
    return f"'$(arg {argument})'"


def say_if(parent: Element, condition: str, level: str, message: str) -> None:
    """`level` is `warning`, or `fatal` to stop. The message may hold `$(arg …)`, but no quote or brace."""
    add_xacro(parent, "if", value=f"${{{condition}}}").text = f"${{xacro.{level}('{message}')}}"


def literal(text: str) -> str:
    """xacro evaluates `${…}` and `$(…)`, and takes one `$` off a longer run before either bracket."""
    return re.sub(r"\$(?=[{(])", "$$", text)


def keep_as_text(top: Element) -> None:
    for element in top.xpath("descendant-or-self::*[@*[contains(., '$')] or text()[contains(., '$')]]"):
        element.text = element.text and literal(element.text)
        element.attrib.update({key: literal(value) for key, value in element.items()})
        for child in element:
            child.tail = child.tail and literal(child.tail)
    for comment in top.iter(etree.Comment):  # these words would switch on evaluation in the next comments
        comment.text = comment.text.replace("xacro:eval-comments", "xacro: eval-comments")
