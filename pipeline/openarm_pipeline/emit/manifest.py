"""`robot.json`. Its keys are those of `openarm_validation.readers.manifest`."""

import json
from dataclasses import asdict
from itertools import repeat
from typing import Any

from openarm_pipeline.base import layout
from openarm_pipeline.emit.numbers import number
from openarm_pipeline.model.naming import other_names
from openarm_pipeline.model.robot import Arm, Mirror, Robot
from openarm_pipeline.model.robot_set import RobotSet

FORMAT = 1

Record = dict[str, Any]


def _arm(arm: Arm) -> Record:
    drives = [asdict(drive) for drive in arm.drives]
    return {"base": arm.links[0], "drives": drives, "tcp": arm.tcp, "hand": arm.hand and asdict(arm.hand)}


def _base(robot: Robot) -> Record | None:
    for link in robot.links:
        if link.footing:
            return {"link": link.name, "footprint": link.footing.footprint, "bolts": link.footing.bolts}
    return None


def _mirror(robot: Robot, mirror: Mirror) -> Record:
    flipped = {link.name for link in robot.links if link.mirror}
    original, image = mirror.original, mirror.image
    links = zip(original.links, image.links, strict=True)
    joints = zip(original.joints, image.joints, mirror.signs, strict=True)
    return {
        "axis": mirror.axis,
        "links": [{"original": a, "image": b, "mirrored": b in flipped} for a, b in links],
        "joints": [{"original": a, "image": b, "sign": sign} for a, b, sign in joints],
        "tcps": [original.tcp, image.tcp] if mirror.facing and original.tcp else None,
    }


def _variant(robots: RobotSet, robot: Robot) -> Record:
    def path(file_format: str, file: str) -> str:
        folder = layout.folder(file_format, robots.name)
        return file if folder == layout.main_folder(robots.name) else f"../../{folder}/{file}"

    exact = robots.exact_variants.get(robot.name)
    return {
        **{name: path(name, layout.model_file(name, robot.name)) for name in robots.formats},
        "srdf": path("urdf", layout.srdf_file(robot.name)),
        "exact_mjcf": exact and layout.model_file("mjcf", exact.name),
        "mjx": layout.model_file("mjcf", robots.mjx[robot.name].robot.name) if robots.mjx else None,
        "mass": robot.mass,
        "home": {joint.name: joint.home for joint in robot.moving_joints},
        "arms": {arm.label: _arm(arm) for arm in robot.arms if arm.joints},
        "base": _base(robot),
        "mirrors": [_mirror(robot, mirror) for mirror in robot.mirrors],
        "link_names": {name: names for name in robots.formats if (names := other_names(robot, name))} or None,
        "contact_free": None if robot.contact_free == Robot.contact_free else robot.contact_free,
        "overlap_tolerance": robot.overlap_tolerance or None,
    }


def _gripper(robots: RobotSet) -> Record | None:
    gripper = robots.gripper
    if gripper is None:
        return None
    record: Record = {
        "transmission": None if gripper.spec.linkage else gripper.spec.transmission,
        **gripper.transmission.dimensions(),
        "turns": True if gripper.spec.pad_centre else None,
        "motor_travel": gripper.spec.motor_turn,
        "motor_inertia": gripper.motor.armature,
        "rated_torque": gripper.motor.rated_torque,
        "peak_torque": gripper.motor.peak_torque,
        "gear_ratio": gripper.gear_ratio,
        "min_jacobian": gripper.min_jacobian,
        "max_jacobian": gripper.max_jacobian,
        **asdict(gripper.written),
    }
    if (exact := robots.exact_gripper) and (hand := exact.arms[0].hand):
        crank, *rods = (link for link in exact.links if link.joint.linkage)
        record["exact"] = {
            "mjcf": layout.model_file("mjcf", exact.name),
            "hand": asdict(hand),
            "crank": crank.name,
            "crank_joint": crank.joint.name,
            "rods": [rod.name for rod in rods],
            "rod_joints": [rod.joint.name for rod in rods],
        }
    return record


def _tidy(value: Any) -> Any:
    """Without nulls, and with numbers as the models have them."""
    if isinstance(value, dict):
        return {key: _tidy(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return [_tidy(item) for item in value]
    return float(number(value)) if isinstance(value, float) else value


def _lines(value: Any, indent: str = "") -> str:
    """JSON with each value on one line if it fits, and so with each list of numbers."""
    flat = json.dumps(value, ensure_ascii=False)
    figures = isinstance(value, list) and all(isinstance(item, float) for item in value)
    if figures or not isinstance(value, dict | list) or len(indent + flat) <= 110:
        return flat
    inner = indent + "  "
    keys = [json.dumps(key, ensure_ascii=False) + ": " for key in value] if isinstance(value, dict) else repeat("")
    items = value.values() if isinstance(value, dict) else value
    body = ",\n".join(inner + key + _lines(item, inner) for key, item in zip(keys, items, strict=False))
    return f"{flat[0]}\n{body}\n{indent}{flat[-1]}"


def manifest_file(robots: RobotSet) -> bytes:
    manifest = {
        "format": FORMAT,
        "name": robots.name,
        "scene": layout.SCENE,
        "scene_variant": robots.scene,
        "mjx_scene": layout.MJX_SCENE if robots.mjx else None,
        "variants": {name: _variant(robots, robot) for name, robot in robots.variants.items()},
        "gripper": _gripper(robots),
        "payload": robots.payload and {key: value for key, value in robots.payload if key != "source"},
        "evidence": robots.evidence,
    }
    return f"{_lines(_tidy(manifest))}\n".encode()
