"""Jaw force and Jacobian over the gripper's stroke, as line charts."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.tools.report.markup import legend, node
from openarm_validation.text.xmlfile import Element

_POINTS = 89
_WIDTH, _HEIGHT = 500, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 42, 488, 10, 236


@dataclass(frozen=True)
class Curve:
    """`travel` is one finger's, in mm. `kind` is a class of the style sheet."""

    kind: str
    label: str
    travel: Array
    values: Array


def _jacobians(gripper: Gripper) -> tuple[Array, Array]:
    linkage, q = gripper.linkage, np.linspace(0, gripper.spec.stroke, _POINTS)
    return q * 1e3, np.array([linkage.jacobian(linkage.angle(each)) for each in q])


def force_curves(gripper: Gripper) -> list[Curve]:
    """On each jaw, in N: the motor's torque is shared by two, so F = τ / 2 J."""
    (q, J), motor, limit = _jacobians(gripper), gripper.motor, gripper.written.force_limit / 2
    return [
        Curve("first", f"at peak torque, {motor.peak_torque:g} N·m", q, motor.peak_torque / (2 * J)),
        Curve("second", f"at rated torque, {motor.rated_torque:g} N·m", q, motor.rated_torque / (2 * J)),
        Curve("model", f"the models' limit, {limit:g} N", q, np.full_like(q, limit)),
    ]


def jacobian_curves(gripper: Gripper) -> list[Curve]:
    """In mm/rad."""
    (q, J), nominal = _jacobians(gripper), 1e3 / gripper.gear_ratio
    return [
        Curve("first", "the linkage", q, J * 1e3),
        Curve("model", f"stroke over motor travel, {nominal:.4g}", q, np.full_like(q, nominal)),
    ]


def _ticks(most: float) -> Array:
    """Round values from zero to `most` or just beyond."""
    power = 10.0 ** math.floor(math.log10(most / 6))
    step = next(factor * power for factor in (1, 2, 5, 10) if most / (factor * power) <= 7)
    return step * np.arange(math.ceil(most / step - 1e-9) + 1, dtype=float)


def _plot(title: str, curves: Sequence[Curve]) -> Element:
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
    axis = "One finger's travel from closed, mm"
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
        for before, now in zip(curves_of(old) if old else (), curves, strict=False)
        if not np.array_equal([before.travel, before.values], [now.travel, now.values])
    ]
    entries = [(curve.kind, curve.label) for curve in curves] + [("old", "old")] * bool(earlier)
    return node("div", node("h3", title), _plot(title, curves + earlier), legend(entries))
