"""What only MJCF can say: options, flags, gravity compensation, equalities and tendons."""

from openarm_validation.comparison.constraints import compare_constraints
from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.comparison.matching import Side
from openarm_validation.model.drives import close
from openarm_validation.model.robot import UNLIMITED, Figures, Model
from openarm_validation.text.wording import against, listed


def compare_options(context: Context) -> None:
    a, b = context.a, context.b
    if "MJCF" not in (a.format, b.format):
        if a.format != b.format:
            context.not_compared.append("the drives' gains, which URDF cannot express")
        elif a.format == "URDF":
            context.not_compared.append("<transmission>, <ros2_control>, and all of <gazebo> but its cameras")
        return
    if a.format == b.format:
        _compare_values(context)
        compare_constraints(context)
        return
    lacking = a.format if b.format == "MJCF" else b.format
    beyond = (
        "actuator types and gains, and solver options" if lacking == "URDF" else "control ranges and solver options"
    )
    context.not_compared.append(f"{beyond}, which {lacking} cannot express")
    for side, other in zip(context.sides, (b, a), strict=True):
        if (model := side.model).format != "MJCF":
            continue
        special = [*model.extras, *(constraint.label for constraint in model.constraints if constraint.figures)]
        for flag in model.disabled:
            if lost := switched_off(flag, other):
                message = f"disabled in {side.label}, which switches off the {listed(lost)} that the other file states"
                context.cause("option", f"flag {flag}", message, 5 * AT_THE_LIMIT)
            else:
                special.append(f"the disabled flag {flag}")
        if special:
            context.not_compared.append(f"{listed(special)}, which {lacking} cannot express")


# A flag that drops the joint equalities shows as a difference in the couplings.
_SWITCHED_OFF = {
    "constraint": ("joint limits", "friction"),
    "limit": ("joint limits",),
    "frictionloss": ("friction",),
    "damper": ("damping",),
    "actuation": ("effort limits",),
}


def switched_off(flag: str, model: Model) -> list[str]:
    """What the model states that a disabled flag of MJCF would switch off."""
    joints = model.joints.values()
    stated = {
        "joint limits": any(joint.limits != UNLIMITED for joint in joints),
        "friction": any(joint.friction for joint in joints),
        "damping": any(joint.damping for joint in joints),
        "effort limits": any(any(joint.effort or ()) for joint in joints),
    }
    return [what for what in _SWITCHED_OFF.get(flag, ()) if stated[what]]


def _extras(side: Side) -> Figures:
    """Under A's names."""
    keys = ((key.partition(" of "), value) for key, value in side.model.extras.items())
    return {f"{what} of {side.name_in_a(name)}": value for (what, _, name), value in keys}


def _compare_values(context: Context) -> None:
    a, b = context.a, context.b
    for flag in dict.fromkeys((*a.disabled, *b.disabled)):
        if (flag in a.disabled) != (flag in b.disabled):
            context.cause("option", f"flag {flag}", f"disabled only in {'AB'[flag in b.disabled]}", 5 * AT_THE_LIMIT)
    in_a, in_b = ({**side.model.options, **_extras(side)} for side in context.sides)
    for name in in_a | in_b:
        mine, theirs = in_a.get(name), in_b.get(name)
        if name.startswith("margin of "):  # it moves a limit, so it is held to a limit's tolerance
            first, second = (float(each[0]) if each else 0.0 for each in (mine, theirs))
            differs = abs(first - second) > min(context.tolerance, context.length_tolerance)
            message = against(first, second) if differs else ""
        elif mine is None or theirs is None:
            message = f"only in {'B' if mine is None else 'A'}"
        elif isinstance(mine, str) or isinstance(theirs, str):
            message = "" if mine == theirs else f"{mine} against {theirs}"
        elif close(mine, theirs, context.tolerance):
            message = ""
        else:
            message = against(mine[0], theirs[0]) if len(mine) == len(theirs) == 1 else against(mine, theirs)
        if message:
            context.cause("option", name, message, 5 * AT_THE_LIMIT)
