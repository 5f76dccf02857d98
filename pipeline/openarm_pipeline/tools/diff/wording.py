"""Changes in words, and the one sentence with which a diff begins."""

import math
from collections.abc import Collection, Iterator, Sequence
from os.path import commonprefix

from openarm_pipeline.tools.diff.inputs import PRESENT
from openarm_pipeline.tools.diff.models import same
from openarm_pipeline.tools.diff.values import Change, RobotDiff, Value
from openarm_validation.text.wording import counted, figure, listed

_MOST_CHARACTERS = 300
_UNITS = {
    "kg": ("g", 1e3),
    "m": ("mm", 1e3),
    "m3": ("mm³", 1e9),
    "m5": ("mm⁵", 1e15),
    "rad": ("°", 180 / math.pi),
    "kg/m3": ("kg/m³", 1.0),
    "kg m2": ("kg·m²", 1.0),
}


def _scaled(value: float | tuple[float, ...], factor: float) -> float | list[float]:
    return [each * factor for each in value] if isinstance(value, tuple) else value * factor


def describe(old: Value, new: Value, unit: str = "", digits: int = 6, step: bool = True) -> str:
    """'312 → 322 g (+10)', with as many digits as it takes to tell the two apart."""
    name, factor = _UNITS.get(unit, (unit if unit.startswith("in ") else unit.replace(" ", "·"), 1.0))

    def text(value: Value, digits: int) -> str:
        if isinstance(value, str):
            return value if len(value) <= _MOST_CHARACTERS else value[:_MOST_CHARACTERS] + "…"
        return "" if value is None else figure(_scaled(value, factor), digits)

    suffix = name if name in ("", "°") else f" {name}"
    if old is None or new is None:
        value = text(new if old is None else old, digits)
        return ("added" if old is None else "removed") + ("" if value == PRESENT else f": {value}{suffix}")
    digits = next((n for n in range(digits, 13) if text(old, n) != text(new, n)), digits)
    gain = f" ({(new - old) * factor:+.4g})" if step and isinstance(old, float) and isinstance(new, float) else ""
    return f"{text(old, digits)} → {text(new, digits)}{suffix}{gain}"


def what_changed(change: Change, step: bool = True) -> str:
    renamed = not change.quantity and change.old == change.subject
    text = f"renamed to {change.new}" if renamed else describe(change.old, change.new, change.unit, step=step)
    return f"{change.quantity}: {text}" if change.quantity else text


def folded(names: Sequence[str], known: Collection[str]) -> str:
    """'arm_*_finger (all 6)', where that pattern fits these names and no other that is `known`."""
    if len(names) > 2 and all(name in known for name in names):
        words = [name.split("_") for name in names]
        first = len(commonprefix(words))  # noqa: RUF071
        last = len(commonprefix([each[first:][::-1] for each in words]))  # noqa: RUF071
        start, end = "".join(f"{word}_" for word in words[0][:first]), "_".join(words[0][len(words[0]) - last :])
        end = "_" * bool(end and all(len(each) > first + last for each in words)) + end
        if {name for name in known if name.startswith(start) and name.endswith(end)} == set(names) and (start or end):
            return f"{start}*{end} (all {len(names)})"
    return listed(names)


def _named(change: Change) -> str:
    return f"{change.kind} {change.subject} ({what_changed(change, step=False)})"


def _effects(diff: RobotDiff) -> Iterator[str]:
    torques = [torque for arm in diff.effects for torque in arm.torques if torque.largest_change]
    if torques:
        worst = max(torques, key=lambda torque: (torque.unit != "N", round(torque.largest_change or 0, 9)))
        what = "the load of gravity" if worst.unit == "N" else "gravity torques"
        yield f"{what} by up to {worst.largest_change:.3g} {worst.unit} ({worst.label})"
    elif diff.bodies:
        yield f"the inertial of {folded(list(dict.fromkeys(body.name for body in diff.bodies)), diff.names)}"
    if shift := max((arm.tcp_shift or 0 for arm in diff.effects), default=0):
        yield f"the TCP's position by up to {shift * 1e3:.3g} mm"
    elif turn := max((arm.tcp_turn or 0 for arm in diff.effects), default=0):
        yield f"the TCP's orientation by up to {math.degrees(turn):.3g}°"
    grips = (arm.grip_force for arm in diff.effects)
    if grip := next((pair for pair in grips if not same(*pair)), None):
        yield f"the grip force ({describe(*grip, 'N', digits=4, step=False)})"
    if settings := dict.fromkeys(c.subject if c.kind == "setting" else c.quantity for c in diff.settings):
        yield f"{'other ' * bool(diff.effects)}settings ({'; '.join(list(settings)[:3])}{'; …' * (len(settings) > 3)})"


def _action(diff: RobotDiff) -> str:
    """The most urgent."""
    if diff.breaking:
        return "Check the code that uses these models"
    if overloaded := dict.fromkeys(t.label for arm in diff.effects for t in arm.torques if t.newly_over_rating):
        return f"Check the motor of {listed(overloaded, 3)}, which gravity now loads beyond its rating"
    if diff.uncompared:
        return f"Compare {listed(diff.uncompared, 3)} by hand"
    if diff.unexplained:
        return "Find out what else changed the models" if diff.inputs else "Find out what changed the models"
    if diff.stale:
        return "Build before you merge"
    return "Confirm the new input" + "s" * (len(diff.inputs) > 1) if diff.files else "Nothing to test again"


def headline(diff: RobotDiff) -> tuple[str, str]:
    """What a reviewer should do, and why. Together they are one sentence."""
    cause = f"the edit to {_named(diff.inputs[0])}" if diff.inputs else "something other than an input"
    if len(diff.inputs) > 1:
        cause = f"the edit to {listed(dict.fromkeys(f'{c.kind} {c.subject}' for c in diff.inputs), 3)}"
    cause += ", with some other cause," * bool(diff.inputs and diff.unexplained)
    effects = list(_effects(diff))
    if diff.breaking:
        more = f" and {counted(len(diff.breaking) - 1, 'other')}" * (len(diff.breaking) > 1)
        effects.insert(0, f"names, orders or limits, in {_named(diff.breaking[0])}{more}")
    elif not diff.files:
        return _action(diff), f"{cause} leaves the models as they are."
    *first, last = effects or [counted(len(diff.files), "generated file")]
    safe = ", and no name, order or limit" * (not diff.breaking and not diff.uncompared)
    return _action(diff), f"{cause} changes {', '.join(first) + ' and ' if first else ''}{last}{safe}."
