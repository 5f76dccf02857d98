"""Jaw force and Jacobian over the gripper's stroke, as line charts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.derive.gripper.transmission import SLIDING
from openarm_pipeline.tools.report.markup import legend, node
from openarm_validation.text.xmlfile import Element

_POINTS = 89
_WIDTH, _HEIGHT = 500, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 488, 10, 236


@dataclass(frozen=True)
class Curve:
    """`travel` is one finger's, in mm or degrees. `kind` is a class of the style sheet."""

    kind: str
    label: str
    travel: Array
    values: Array


def _curve(gripper: Gripper, kind: str, label: str, value_at: Callable[[float], float]) -> Curve:
    q = np.linspace(0, gripper.spec.stroke, _POINTS)
    return Curve(kind, label, q * gripper.units.scale, np.array([value_at(each) for each in q]))


def force_curves(gripper: Gripper) -> list[Curve]:
    """On each pad, in N."""
    peak, rated = gripper.motor.peak_torque, gripper.motor.rated_torque
    limit = "the models' limit" + (f", {gripper.model_pad_force(0):g} N" if gripper.units is SLIDING else "")
    return [
        _curve(gripper, "first", f"at peak torque, {peak:g} N·m", partial(gripper.pad_force, peak)),
        _curve(gripper, "second", f"at rated torque, {rated:g} N·m", partial(gripper.pad_force, rated)),
        _curve(gripper, "model", limit, gripper.model_pad_force),
    ]


def jacobian_curves(gripper: Gripper) -> list[Curve]:
    """For one radian of the motor."""
    scale = gripper.units.scale
    nominal = scale / gripper.gear_ratio
    return [
        _curve(gripper, "first", "the linkage", lambda q: scale * gripper.transmission.jacobian_at(q)),
        _curve(gripper, "model", f"stroke over motor travel, {nominal:.4g}", lambda _: nominal),
    ]


def opening_curves(gripper: Gripper) -> list[Curve]:
    """In mm."""
    return [_curve(gripper, "first", "between the pads' centres", lambda q: 1e3 * gripper.transmission.opening(q))]


def _ticks(most: float) -> Array:
    """Round values from zero to `most` or just beyond."""
    power = 10.0 ** math.floor(math.log10(most / 6))
    step = next(factor * power for factor in (1, 2, 5, 10) if most / (factor * power) <= 7)
    return step * np.arange(math.ceil(most / step - 1e-9) + 1, dtype=float)


def _plot(title: str, curves: Sequence[Curve], unit: str) -> Element:
    stroke, levels = max(curve.travel[-1] for curve in curves), _ticks(max(curve.values.max() for curve in curves))

    def x(travel: float) -> float:
        return float(_LEFT + (_RIGHT - _LEFT) * travel / stroke)

    def y(value: float) -> float:
        return float(_BOTTOM + (_TOP - _BOTTOM) * value / levels[-1])

    svg = node("svg", viewBox=f"0 0 {_WIDTH} {_HEIGHT}", class_="chart", role="img", aria_label=title)
    for level in levels:
        svg.append(node("line", x1=_LEFT, x2=_RIGHT, y1=y(level), y2=y(level)))
        svg.append(node("text", f"{level:g}", x=_LEFT - 6, y=y(level) + 4, text_anchor="end", class_="soft"))
    for tick in (tick for tick in _ticks(stroke) if tick <= stroke * (1 + 1e-9)):
        svg.append(node("line", x1=x(tick), x2=x(tick), y1=_TOP, y2=_BOTTOM))
        svg.append(node("text", f"{tick:g}", x=x(tick), y=_BOTTOM + 18, text_anchor="middle", class_="soft"))
    axis = f"One finger's travel from closed, {unit}"
    svg.append(node("text", axis, x=x(stroke / 2), y=_HEIGHT - 5, text_anchor="middle", class_="soft"))
    for curve in curves:
        points = " ".join(f"{x(q):.1f},{y(value):.1f}" for q, value in zip(curve.travel, curve.values, strict=True))
        svg.append(node("polyline", node("title", curve.label), points=points, class_=curve.kind))
    return svg


def chart(title: str, curves_of: Callable[[Gripper], list[Curve]], new: Gripper, old: Gripper | None) -> Element:
    """The old gripper's curves are drawn only where they differ."""
    curves = curves_of(new)
    earlier = [
        replace(before, kind="old", label=f"old: {before.label}")
        for before, now in zip(curves_of(old) if old and old.units is new.units else (), curves, strict=False)
        if not np.array_equal([before.travel, before.values], [now.travel, now.values])
    ]
    entries = [(curve.kind, curve.label) for curve in curves] + [("old", "old")] * bool(earlier)
    return node("div", node("h3", title), _plot(title, curves + earlier, new.units.shown), legend(entries))
