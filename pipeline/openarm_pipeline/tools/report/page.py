"""Put the viewer, its data and the sections into one file that loads nothing else."""

import base64
import hashlib
import html
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from openarm_pipeline.description import Description
from openarm_pipeline.tools.report.markup import Section, as_html, node, soft
from openarm_pipeline.tools.report.scene import Data
from openarm_validation.text.output_file import FileKind
from openarm_validation.text.xmlfile import Element

PAGE = FileKind("an earlier report", rb'<!DOCTYPE html>.*<meta name="generator" content="openarm-models report">')
_SCRIPTS = ("three/three.min.js", "robot.js", "stage.js", "controls.js")


def _asset(name: str) -> str:
    return files(__package__).joinpath(f"assets/{name}").read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _header(d: Description, lead: Element, scene: Data, sections: Sequence[Section]) -> Element:
    first = next(variant for variant in scene["variants"] if variant["name"] == scene["first"])
    robot = Section("Robot", node("span", first["new"]["summary"], id="robot-summary"), [])
    links = (node("a", node("small", each.title), each.summary, href=f"#{each.anchor}") for each in (robot, *sections))
    return node("header", node("h1", d.name), lead, soft(d.about) if d.about else None, node("nav", *links))


def page(d: Description, lead: Element, scene: Data, sections: Sequence[Section]) -> bytes:
    style = _asset("page.css")
    script = "\n".join([f"/* three.js\n{_asset('three/LICENSE')}*/", *map(_asset, _SCRIPTS)])
    blocks = (node("section", node("h2", each.title), *each.content, id=each.anchor) for each in sections)
    return (
        Template(_asset("page.html"))
        .substitute(
            # The browser then runs no other script and makes no request, whatever a name may hold.
            policy=f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}",
            title=html.escape(d.name),
            style=style,
            header=as_html(_header(d, lead, scene, sections)),
            sections="\n".join(map(as_html, blocks)),
            # Only a "<" can end a script element early.
            robots=json.dumps(scene, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
            script=script,
        )
        .encode()
    )
