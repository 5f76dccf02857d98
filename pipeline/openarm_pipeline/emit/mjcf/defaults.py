"""The MJCF's default classes: what the joints and actuators of one motor share, and the kinds of geom."""

from openarm_pipeline.description.contacts import ContactSpec
from openarm_pipeline.emit import xml
from openarm_pipeline.emit.numbers import number, numbers
from openarm_pipeline.emit.xml import Element, add
from openarm_pipeline.model.robot import Actuator, Joint, Robot, Shape

# MuJoCo's constraints give way in proportion to force over mass. With its defaults a light finger under a motor's full
# force leaves its twin, its end stop and its linkage by millimetres.
_STIFF_TIME = 0.004
STIFF = {"solref": f"{_STIFF_TIME} 1", "solimp": "0.999 0.9999 0.0001"}
# A pad that stiff at first touch sinks in by a micron, less than the integrator's error on a moving arm: the contact
# then vanishes for single steps, and the other pad kicks the object. This one is as stiff from 0.05 mm on.
_PAD = {**STIFF, "solimp": "0.9 0.9999 0.00005"}

_FINGER_LIMIT = {f"{key}limit": value for key, value in STIFF.items()}
# Open slides rest exactly at their stops, where the coupling's play of nanometres would keep the limit in the solver.
_SLIDE_MARGIN = {"margin": "-1e-07"}

_PLAIN_JOINT = {"type": "hinge", "armature": "0", "damping": "0", "frictionloss": "0"}


def joint_class(joint: Joint) -> str | None:
    return "finger" if joint.finger else joint.motor and f"motor_{joint.motor}"


def joint_attributes(joint: Joint) -> dict[str, str | None]:
    # A driven joint's limit is its actuator's; on any other, it waits for the actuator that a user may add.
    bound = numbers((-joint.effort, joint.effort)) if joint.effort and not joint_class(joint) else None
    return {
        "type": "slide" if joint.type == "prismatic" else "hinge",
        "armature": number(joint.armature),
        "damping": number(joint.damping),
        "frictionloss": number(joint.friction),
        "actuatorfrcrange": bound,
        **(_SLIDE_MARGIN if joint.finger and joint.type == "prismatic" else {}),
        **(_FINGER_LIMIT if joint.finger else {}),
    }


def actuator_tag(actuator: Actuator) -> str:
    return "motor" if actuator.kp is None else "position"


def actuator_attributes(actuator: Actuator) -> dict[str, str | None]:
    bound = numbers((-actuator.limit, actuator.limit))
    if actuator.kp is None:
        return {"ctrlrange": bound, "forcerange": bound}
    return {"kp": number(actuator.kp), "kv": number(actuator.kv), "forcerange": bound}


def _contact_attributes(contact: ContactSpec, shape: Shape, robot: Robot) -> dict[str, str | None]:
    """MuJoCo sets the figures of one attribute together, so those that are not stated repeat the parent class's."""
    solref = (contact.time_constant or (_STIFF_TIME if shape.pad else 0.02), contact.damping_ratio or 1)
    return {
        "condim": "6" if contact.rolling else "4" if contact.torsion else None,
        "priority": None if contact.priority is None else str(contact.priority),
        "friction": numbers(robot.friction(shape)) if contact.stated("friction", "torsion", "rolling") else None,
        "solref": numbers(solref) if contact.stated("time_constant", "damping_ratio") else None,
    }


def _add_contact_classes(parent: Element, robot: Robot, pad: bool) -> None:
    shapes = (shape for link in robot.links for shape in link.collisions if shape.pad == pad)
    for name, shape in {shape.surface: shape for shape in shapes}.items():
        if shape.contact:
            attributes = _contact_attributes(robot.contacts[shape.contact], shape, robot)
            add(add(parent, "default", {"class": name}), "geom", attributes)


def _add_geom_classes(parent: Element, robot: Robot) -> None:
    visual = add(parent, "default", {"class": "visual"})
    add(visual, "geom", type="mesh", contype="0", conaffinity="0", group="2")
    collision = add(parent, "default", {"class": "collision"})
    add(collision, "geom", type="mesh", group="3", rgba="0.9 0.45 0.1 0.5")
    _add_contact_classes(collision, robot, pad=False)
    if any(shape.pad for link in robot.links for shape in link.collisions):
        pad = add(collision, "default", {"class": "pad"})
        xml.comment(pad, "With priority, the pad's friction and stiffness count, whatever it touches.")
        friction = numbers((robot.options.pad_friction, robot.options.pad_torsion))
        add(pad, "geom", {"condim": "4", "priority": "1", "friction": friction, **_PAD, "rgba": "0.1 0.7 0.3 0.7"})
        _add_contact_classes(pad, robot, pad=True)


def add_defaults(top: Element, name: str, robot: Robot) -> dict[tuple[str, str], xml.Attributes]:
    """Adds the class `name` and those below it. Returns what each class gives to each kind of element."""
    outer = add(add(top, "default"), "default", {"class": name})
    given: dict[tuple[str, str], xml.Attributes] = {(name, "joint"): _PLAIN_JOINT}
    classes: dict[str, Element] = {}
    for joint in robot.moving_joints:
        if (kind := joint_class(joint)) and kind not in classes:
            classes[kind] = add(outer, "default", {"class": kind})
            given[kind, "joint"] = joint_attributes(joint)
            add(classes[kind], "joint", {k: v for k, v in given[kind, "joint"].items() if v != _PLAIN_JOINT.get(k)})
    joints = {joint.name: joint for joint in robot.moving_joints}
    for actuator in robot.actuators:
        kind, tag = joint_class(joints[actuator.joints[0]]), actuator_tag(actuator)
        if kind and (kind, tag) not in given:
            given[kind, tag] = actuator_attributes(actuator)
            if actuator.note:
                xml.comment(classes[kind], actuator.note)
            add(classes[kind], tag, given[kind, tag])
    _add_geom_classes(outer, robot)
    return given
