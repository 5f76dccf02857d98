"""A small arm of boxes with each kind of gripper. Its hand points along −z and its fingers close along y."""

import math
from functools import cache

from openarm_pipeline import build
from support.bench import inertial
from support.projects import scratch_folder, write_description

MOTORS = {
    "arm": {"rated_torque": 15, "peak_torque": 30, "speed": 10, "kp": 200, "kv": 5, "armature": 0.01, "damping": 0.1},
    "grip": {"rated_torque": 1, "peak_torque": 2, "speed": 20, "armature": 0.002},
}
PIVOT, PAD = (0.02, -0.03), -0.11  # y and z of a finger's pivot, and z of the pads' centre
GRIPPERS = {
    "rack": {"transmission": "parallel", "stroke": 0.04, "pinion_radius": "20 mm", "kp": 2, "kd": 0.05},
    "screw": {"transmission": "jaw", "stroke": 0.08, "lead": "200 mm", "kp": 2, "kd": 0.05},
    "pivoting": {"transmission": "pivoting", "stroke": "40 deg", "motor_travel": "60 deg", "kp": 8, "kd": 0.2},
    "jaw": {"transmission": "jaw", "stroke": "70 deg", "motor_travel": "70 deg", "kp": 8, "kd": 0.2},
}
_SMALL = inertial(0.05, (0, 0, -0.06), (2e-5, 2e-5, 1e-5))


def _pad(side, origin=(0, 0)):
    return {"box": [0.02, 0.006, 0.03], "xyz": [0, side * 0.003001 - origin[0], PAD - origin[1]], "pad": True}


def _finger(name, side, turns, direction):
    origin = (side * PIVOT[0], PIVOT[1])
    motion = {"axis": [side * direction, 0, 0]} if turns else {"type": "prismatic", "axis": [0, side * direction, 0]}
    joint = {"name": name, "parent": "hand", "xyz": [0, *origin], **motion}
    return {"joint": joint, "inertial": _SMALL, "collisions": [_pad(side, origin)]}


def _arm(joints):
    """A pan, three pitches, then a roll; the sixth is a yaw before that roll. At home the hand points down."""
    rows = [([0, 0, 1], 0.1, 0), ([0, 1, 0], 0.1, 0.3), ([0, 1, 0], 0.3, 1.3), ([0, 1, 0], 0.3, 0.75)]
    rows += [([1, 0, 0], 0.05, 0)] * (joints - 5) + [([0, 0, 1], 0.05, 0)]
    links, parent = {"base": {"inertial": inertial()}}, "base"
    for number, (axis, length, home) in enumerate(rows, 1):
        name, turned = ("hand", {"rpy": [0, math.pi, 0]}) if number == joints else (f"link{number}", {})
        joint = {"name": f"joint{number}", "parent": parent, "xyz": [0, 0, length], "axis": axis, **turned}
        joint |= {"range": [-2.6, 2.6], "home": home, "motor": "arm"}
        links[name], parent = {"joint": joint, "inertial": inertial(0.3, (0, 0, 0.02), (3e-4,) * 3)}, name
    links["hand"]["collisions"] = [{"box": [0.03, 0.06, 0.02]}]
    tcp = {"name": "tcp_joint", "parent": "hand", "type": "fixed", "xyz": [0, 0, PAD]}
    return links | {"tcp": {"joint": tcp, "frame_only": True, "tcp": True}}


def gripper_blocks(kind, joints=6, **changes):
    """The blocks of a description. `changes` go into its `gripper`."""
    gripper, turns, links = GRIPPERS[kind] | changes, kind in ("pivoting", "jaw"), _arm(joints)
    sides = {"left": 1} if GRIPPERS[kind]["transmission"] == "jaw" else {"left": 1, "right": -1}
    direction = -1 if gripper.get("opens") == "negative" else 1
    links |= {f"{name}_finger": _finger(name, side, turns, direction) for name, side in sides.items()}
    if len(sides) == 1:
        links["hand"]["collisions"].append(_pad(-1))
    gripper = {"joints": list(sides), "motor": "grip", **({"pad_centre": [0, 0, PAD]} if turns else {}), **gripper}
    return {"name": "bench", "motors": MOTORS, "links": links, "gripper": gripper}


def mirrored(blocks):
    """Both a right arm and its image, whose fingers count the other way."""
    mounts = {
        "left": {"root": "base", "prefix": "l_", "mirrored": True, "xyz": [0, 0.5, 0]},
        "right": {"root": "base", "prefix": "r_", "xyz": [0, -0.5, 0]},
    }
    mirror = {"axis": "y", "links": list(blocks["links"]), "reversed_joints": blocks["gripper"]["joints"]}
    return blocks | {"world": "world", "mirror": mirror, "variants": {"bench": {"mounts": mounts}}}


def built(folder, blocks):
    """The folder of the models' robot.json."""
    result = build(write_description(folder / "measurements/bench", **blocks), folder)
    assert result.passed, result.validation.as_text()
    return folder / "mjcf/bench"


@cache
def built_gripper(kind, joints=6):
    """Once in a process. Read only."""
    return built(scratch_folder(), gripper_blocks(kind, joints))
