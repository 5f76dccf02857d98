"""The one way in which a result is printed as JSON."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

JSON_FORMAT = 1


class JsonResult:
    """For dataclasses that a command prints. The JSON holds the fields, after `passed` where there is a verdict."""

    def as_dict(self) -> dict[str, Any]:
        verdict = {"passed": self.passed} if hasattr(self, "passed") else {}
        return verdict | asdict(self)  # type: ignore[call-overload, no-any-return]

    def as_json(self) -> str:
        return to_json(self.as_dict())


def to_json(document: Mapping[str, Any], *, indent: int | None = 2) -> str:
    """`document` under a first key `format`. A saved file that has a version of its own gives that key itself."""
    return json.dumps(_plain({"format": JSON_FORMAT, **document}), indent=indent, allow_nan=False)


def _plain(value: Any) -> Any:
    """numpy's values become Python's. JSON has no NaN or infinity: they become null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
