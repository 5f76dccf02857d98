"""YAML as ROS reads it: a parameter's type is that of its text, so a limit of 2 must be written 2.0."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache

from openarm_pipeline.emit.numbers import number
from openarm_pipeline.emit.xml import NOTICE

_KEYWORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null", "inf", "infinity", "nan")


def config_name(variant: str, file: str) -> str:
    return f"config/{variant}/{file}"


def quoted(value: object) -> str:
    """As Python and YAML both read it."""
    return json.dumps(value, ensure_ascii=False)


@cache
def _text(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z][\w/]*", text) and text.lower() not in _KEYWORDS else quoted(text)


def _scalar(value: object) -> str:
    if isinstance(value, float):
        digits, e, exponent = number(value).partition("e")
        return f"{digits}{'' if '.' in digits else '.0'}{e}{exponent}"
    return _text(value) if isinstance(value, str) else str(value).lower()


def _lines(values: Mapping[str, object], indent: str) -> Iterator[str]:
    for key, value in values.items():
        if isinstance(value, Mapping) and value:
            yield f"{indent}{_scalar(key)}:"
            yield from _lines(value, f"{indent}  ")
        elif isinstance(value, list) and value:
            yield f"{indent}{_scalar(key)}:"
            yield from (f"{indent}  - {_scalar(item)}" for item in value)
        else:
            yield f"{indent}{_scalar(key)}: {_scalar(value)}"


def yaml_file(values: Mapping[str, object], *notes: str) -> bytes:
    lines = [*(f"# {note}" for note in (NOTICE, *notes)), *(_lines(values, "") if values else ["{}"])]
    return "".join(f"{line}\n" for line in lines).encode()
