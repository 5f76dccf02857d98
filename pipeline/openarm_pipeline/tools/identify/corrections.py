"""A log under the model's names and in SI, with the corrections that the user has stated."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.tools.identify.logs.log import AngleUnit, Episode, Log, Quantity, Series
from openarm_validation.model.robot import Joint

_KINDS = {"revolute": ("angle", "torque"), "prismatic": ("length", "force")}


@dataclass(frozen=True)
class Corrections:
    """Joints go by the model's names."""

    angles: AngleUnit | None = None
    """The unit of angles that state none; by default the format's."""
    reverse: frozenset[str] = frozenset()
    """Joints whose position, target and torque count the other way."""
    reverse_torque: frozenset[str] = frozenset()
    zero: Mapping[str, float] = field(default_factory=dict)
    """Added to the position, after any reversal."""
    delay: float = 0.0
    """By how many seconds the torques are logged later than the positions."""


def _corrected(series: Series, quantity: Quantity, joint: Joint, log: Log, corrections: Corrections) -> Series:
    if series.kind and series.kind not in _KINDS[joint.kind]:
        raise InputError(
            f"is {joint.kind}, and its {quantity} has a unit of {series.kind}", file=log.path, key=joint.name
        )
    factor = -1.0 if joint.name in corrections.reverse else 1.0
    if quantity == "torque":
        factor *= -1.0 if joint.name in corrections.reverse_torque else 1.0
        time = series.time - corrections.delay if corrections.delay else series.time
        return Series(time, series.values if factor == 1 else factor * series.values)
    if joint.kind == "revolute" and series.kind is None and (corrections.angles or log.angles) == "deg":
        factor *= math.pi / 180
    zero = corrections.zero.get(joint.name, 0.0)
    values = series.values if (factor, zero) == (1, 0) else factor * series.values + zero
    wraps = joint.kind == "revolute" and np.isinf(joint.limits).all() and np.ptp(values) < 2.001 * math.pi
    return Series(series.time, np.unwrap(values) if wraps else values)


def corrected(
    log: Log, names: Mapping[str, str], joints: Mapping[str, Joint], corrections: Corrections
) -> list[Episode]:
    """`names` gives each joint's name in the log. A torque that is always zero was not measured, and is dropped."""
    joint_of = {name: joints[joint] for joint, name in names.items()}
    return [
        {
            (joint_of[name].name, quantity): _corrected(series, quantity, joint_of[name], log, corrections)
            for (name, quantity), series in episode.items()
            if name in joint_of and (series.values.any() if quantity == "torque" else len(series.values))
        }
        for episode in log.episodes
    ]
