"""`explain`: where each gram of a body comes from, and the arithmetic of the gripper."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.building.build import AnyPath
from openarm_pipeline.building.readme import gripper_arithmetic
from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.description import load_description
from openarm_pipeline.tools.explain.body import explain_body
from openarm_pipeline.tools.explain.values import Explanation, GripperExplanation
from openarm_pipeline.tools.pieces import Placed, placed_links

__all__ = ["Explanation", "explain", "explain_derived"]

GRIPPER = "gripper"


def _explain_gripper(gripper: Gripper) -> GripperExplanation:
    spec, motor = gripper.spec, gripper.motor
    inputs = asdict(gripper.linkage) | {key: getattr(spec, key) for key in ("motor_travel", "kp", "kd")}
    inputs |= {f"motor_{key}": getattr(motor, key) for key in ("armature", "rated_torque", "peak_torque", "speed")}
    ratios = ("gear_ratio", "min_jacobian", "min_jacobian_at", "max_jacobian", "max_jacobian_at")
    return GripperExplanation(
        {name: float(value) for name, value in inputs.items()},
        {key: getattr(gripper, key) for key in ratios} | asdict(gripper.computed),
        asdict(gripper.written),
        tuple(map(tuple, gripper_arithmetic(gripper))),
    )


def explain_derived(derivation: Derivation, name: str) -> Explanation:
    """The description's own names come first, then those of each variant in turn."""
    d = derivation.description
    known = {link: Placed(link, link) for link in d.links}
    for placed in (each for variant in d.all_variants() for each in placed_links(d, variant)):
        known.setdefault(placed.name, placed)
    gripper = derivation.gripper if name == GRIPPER else None
    if name not in known and gripper is None:
        if name == GRIPPER:
            raise InputError(f"{d.name} has no `gripper` block; its links are {', '.join(d.links)}")
        if name in d.parts:
            raise InputError(f"{name!r} is a part; explain its link, {' or '.join(d.parts[name].link)}")
        raise InputError(unknown("body", name, [*[GRIPPER] * bool(derivation.gripper), *known]))
    body = explain_body(derivation, known[name]) if name in known else None
    return Explanation(body, _explain_gripper(gripper) if gripper else None)


def explain(
    name: str, description: AnyPath | None = None, *, progress: Callable[[str], None] | None = None
) -> Explanation:
    """Explain a link of the description, a body of its models, or `gripper`. Raises `InputError` for bad input."""
    d = load_description(None if description is None else Path(description).absolute())
    return explain_derived(derive(d, progress), name)
