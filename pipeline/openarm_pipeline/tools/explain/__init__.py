"""`explain`: where each gram of a body comes from, and the arithmetic of the gripper."""

from dataclasses import asdict

from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.building.readme import gripper_arithmetic
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.derive.gripper.servo import Gripper
from openarm_pipeline.description.variants import Mount
from openarm_pipeline.model.variants import make_variants
from openarm_pipeline.tools.explain.body import explain_body, own_figures
from openarm_pipeline.tools.explain.values import Explanation, GripperExplanation
from openarm_pipeline.tools.pieces import described_links

GRIPPER = "gripper"


def _explain_gripper(gripper: Gripper) -> GripperExplanation:
    spec, motor = gripper.spec, gripper.motor
    inputs = gripper.transmission.dimensions() | {"motor_travel": spec.motor_turn, "kp": spec.kp, "kd": spec.kd}
    inputs |= {f"motor_{key}": getattr(motor, key) for key in ("armature", "rated_torque", "peak_torque", "speed")}
    ratios = ("gear_ratio", "min_jacobian", "min_jacobian_at", "max_jacobian", "max_jacobian_at")
    words, stroke = gripper.transmission.words(), gripper.units.text(spec.stroke)
    return GripperExplanation(
        {name: float(value) for name, value in inputs.items()},
        {key: getattr(gripper, key) for key in ratios} | asdict(gripper.computed),
        asdict(gripper.written),
        tuple(map(tuple, gripper_arithmetic(gripper))),
        spec.transmission,
        f"{words.kind}. {words.dimensions}\nq is one finger's travel, from 0 to {stroke}, and φ the motor's angle.",
        words.equation,
    )


def explain(derivation: Derivation, name: str) -> Explanation:
    """A link of the description, else a body or a joint of the first variant that has it, or `gripper`."""
    d, known = derivation.description, described_links(derivation)
    mounts: dict[str, Mount] = {}
    for variant, robot in make_variants(derivation).items():
        links = {link.name: link for link in robot.links}
        for arm in robot.arms:
            mount = d.all_variants()[variant].mounts[arm.label]
            for each in arm.links:
                # A mount without a prefix has the description's names, and what it states is what the models have.
                if each not in known or (each not in mounts and own_figures(links[each], mount)):
                    known[each], mounts[each] = links[each], mount
    joints = {link.joint.name: each for each, link in known.items() if each in mounts and link.joint.type != "fixed"}
    name = name if name in known or name == GRIPPER else joints.get(name, name)
    gripper = derivation.gripper if name == GRIPPER else None
    if name not in known and gripper is None:
        if name == GRIPPER:
            raise InputError(f"{d.name} has no `gripper` block; its links are {', '.join(d.links)}")
        if name in d.parts:
            raise InputError(f"{name!r} is a part; explain its link, {' or '.join(d.parts[name].link)}")
        raise InputError(unknown("body", name, [*[GRIPPER] * bool(derivation.gripper), *known]))
    body = explain_body(derivation, known[name], mounts.get(name)) if name in known else None
    return Explanation(body, _explain_gripper(gripper) if gripper else None)
