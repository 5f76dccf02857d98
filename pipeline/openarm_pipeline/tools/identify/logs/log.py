"""A log as a value, whichever format it came from."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array

Quantity = Literal["pos", "torque", "target"]
AngleUnit = Literal["rad", "deg"]


@dataclass(frozen=True, eq=False)
class Series:
    """Finite values at rising times in seconds. With a `kind` of unit they are in SI; without, as the log has them."""

    time: Array
    values: Array
    kind: str | None = None

    @staticmethod
    def tidied(time: Array, values: Array, kind: str | None = None) -> "Series":
        """Without missing values and repeated times, which then count as gaps."""
        known = np.isfinite(time) & np.isfinite(values)
        if not known.all():
            time, values = time[known], values[known]
        if (np.diff(time) <= 0).any():
            time, first = np.unique(time, return_index=True)
            values = values[first]
        return Series(time, values, kind)


Episode = Mapping[tuple[str, Quantity], Series]
"""One recording without a break, by the joint's name. Each series has its own times, on one clock."""


@dataclass(frozen=True, eq=False)
class Log:
    path: Path
    episodes: tuple[Episode, ...]
    torque_hint: str
    """How to record torques in this format."""
    angles: AngleUnit = "rad"
    """The format's usual unit, for angles that state none."""
    numbered: bool = False
    """The joints have numbers in place of names, and stand in the model's order."""

    def names(self, quantity: Quantity) -> list[str]:
        found = (name for each in self.episodes for (name, has), s in each.items() if has == quantity and len(s.time))
        return list(dict.fromkeys(found))


def optional_module(name: str, path: Path) -> Any:
    try:
        return import_module(name)
    except ImportError:
        package = name.partition(".")[0]
        raise InputError(f"reading this needs {package}: pip install 'openarm-models[logs]'", file=path) from None
