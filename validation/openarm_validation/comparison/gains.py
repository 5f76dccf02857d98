"""USD's drives against another file's drives or actuators.

A drive acts on one joint, and an MJCF's actuator may act on several. So each set of coupled joints is compared by the
stiffness and damping along its one motion.
"""

from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.model.drives import actuators_by_root, close, gear_at, ties
from openarm_validation.model.robot import Model
from openarm_validation.text.wording import against, listed


def _gains(model: Model) -> dict[str, tuple[float, float] | None]:
    """kp and kv as each joint feels them; None where an actuator has no such figures."""
    tie = ties(model)
    acting = actuators_by_root(model, tie)

    def felt(name: str) -> tuple[float, float] | None:
        found = [(each, gear_at(each, name, tie) ** 2) for each in acting[tie[name].root]]
        if any(each.kind == "general actuator" for each, _ in found):
            return None
        return sum(each.kp * share for each, share in found), sum(each.kv * share for each, share in found)

    return {name: felt(name) for name in model.joints}


def compare_gains(context: Context, explained: set[str]) -> None:
    idle = [side.label for side in context.sides if not side.model.actuators]
    if idle and not context.settings.strict:
        context.not_compared.append(f"the drives' gains: there are none in {' or '.join(idle)}")
        return
    in_a, in_b, tie = _gains(context.a), _gains(context.b), ties(context.a)
    seen, unknown = set(), []
    for first, second in context.moving:
        if first.name in explained or tie[first.name].root in seen:
            continue
        seen.add(tie[first.name].root)
        mine, theirs = in_a[first.name], in_b[second.name]
        if mine is None or theirs is None:
            if mine == theirs:
                unknown.append(first.name)
            else:
                message = f"drive: its gains are no plain stiffness and damping in {'A' if mine is None else 'B'}"
                context.cause("actuator", first.name, message, AT_THE_LIMIT)
            continue
        units = f"{first.effort_unit}/{first.unit}", f"{first.effort_unit}·s/{first.unit}"
        figures = zip(("kp", "kv"), mine, theirs, units, strict=True)
        parts = [f"{name} {against(a, b, unit)}" for name, a, b, unit in figures if not close(a, b, context.tolerance)]
        if parts:
            context.cause("actuator", first.name, f"drive: {', '.join(parts)}", AT_THE_LIMIT)
    if unknown:
        context.not_compared.append(f"the gains of acceleration drives and general actuators, on {listed(unknown)}")
