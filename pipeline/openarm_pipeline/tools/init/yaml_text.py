"""YAML for people to edit: values on one line, and comments."""

import math
import re
from collections.abc import Iterable, Mapping

from openarm_pipeline.description.schema import FORMAT
from openarm_pipeline.tools.init.json_schema import SCHEMA_LINE
from openarm_validation.text.wording import printable

_PLAIN = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)\Z)[A-Za-z_][\w./-]*", re.IGNORECASE | re.ASCII)


class Quantity(str):
    """A number with its unit, which needs no quotes."""


def _quoted(text: str) -> str:
    signs = (f"\\{c}" if c in '"\\' else c if c.isprintable() else f"\\U{ord(c):08x}" for c in text)
    return f'"{"".join(signs)}"'


def flow(value: object) -> str:
    """Text, a number, or a list or mapping of such. A number keeps all its digits."""
    if isinstance(value, str):
        return value if isinstance(value, Quantity) or _PLAIN.fullmatch(value) else _quoted(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{flow(key)}: {flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, Iterable):
        return f"[{', '.join(map(flow, value))}]"
    if isinstance(value, float):
        return repr(float(value) + 0.0).removesuffix(".0")
    return str(value).lower()


def entries(values: Mapping[str, object], depth: int) -> list[str]:
    return [f"{'  ' * depth}{flow(key)}: {flow(value)}" for key, value in values.items()]


def comment(text: str, depth: int = 0) -> str:
    """One line, whatever the names in it hold."""
    return f"{'  ' * depth}# {printable(text)}".replace("\n", " ")


def angle(radians: float) -> float | Quantity:
    """In degrees where it is a whole number of them, to the last digits."""
    degrees = round(math.degrees(radians))
    return Quantity(f"{degrees} deg") if degrees and abs(math.radians(degrees) - radians) < 1e-14 else radians


def heading(name: str, source: str) -> list[str]:
    return [
        SCHEMA_LINE,
        comment(f"Started by `openarm-models init` from {source}. A number without a unit is in SI."),
        *entries({"format": FORMAT, "name": name}, 0),
    ]
