"""`robot.json`. Its keys are those of `openarm_validation.readers.manifest`."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from itertools import product, repeat
from typing import Any

from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description import Description
from openarm_pipeline.description.variants import Mount
from openarm_pipeline.emit import layout
from openarm_pipeline.emit.numbers import number
from openarm_pipeline.model.closed_loop import CRANK, CRANK_JOINT, rod_joint_name, rod_name
from openarm_pipeline.model.mirror import joint_signs
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.variants import Variant, control_name

FORMAT = 1

Record = dict[str, Any]


def _hand(d: Description, robot: Robot, mount: Mount) -> Record | None:
    links = {link.joint.name: link for link in robot.links}
    if d.gripper is None or d.gripper.joints[0] not in links:
        return None
    fingers = [links[joint] for joint in d.gripper.joints]
    pads = [zip(finger.collision_names(), finger.collisions, strict=True) for finger in fingers]
    return {
        "link": mount.prefix + d.joints[d.gripper.joints[0]].parent,
        "actuator": control_name(mount, d.gripper.actuator),
        "joints": [mount.prefix + finger.joint.name for finger in fingers],
        "fingers": [mount.prefix + finger.name for finger in fingers],
        "pads": [[mount.prefix + name for name, shape in shapes if shape.pad] for shapes in pads],
    }


def _tcp(d: Description, chain: Robot, mount: Mount) -> str | None:
    return next((mount.prefix + link.name for link in chain.links if d.links[link.name].tcp), None)


def _arm(d: Description, chain: Robot, mount: Mount) -> Record:
    actuators = {actuator.joints[0]: actuator for actuator in chain.actuators}
    drives = [
        {
            "joint": mount.prefix + joint.name,
            "actuator": control_name(mount, actuators[joint.name].name),
            "motor": joint.motor,
            "rated_torque": min(d.motors[joint.motor].rated_torque, actuators[joint.name].limit),
            "peak_torque": actuators[joint.name].limit,
            "speed": joint.speed,
        }
        for joint in chain.moving_joints
        if joint.motor
    ]
    hand = _hand(d, chain, mount)
    return {"base": mount.prefix + mount.root, "drives": drives, "tcp": _tcp(d, chain, mount), "hand": hand}


def _base(d: Description, variant: Variant) -> Record | None:
    for label, mount in variant.spec.mounts.items():
        for link in variant.chains[label].links:
            if footing := d.links[link.name].footing:
                return {"link": mount.prefix + link.name, "footprint": footing.footprint, "bolts": footing.bolts}
    return None


def _mirrors(d: Description, variant: Variant) -> Iterator[Record]:
    """Each mirrored mount with the one that it is the image of."""
    for (label, original), image in product(variant.spec.mounts.items(), variant.spec.mounts.values()):
        alike = (original.root, original.parent, original.joints) == (image.root, image.parent, image.joints)
        if not (d.mirror and alike and image.mirrored and not original.mirrored):
            continue
        chain = variant.chains[label]
        apart = original.pose.mirrored(d.mirror.axis).inverse() @ image.pose
        facing = abs(apart.position).max() < 1e-12 and abs(apart.as_rpy()).max() < 1e-12
        tcps = [_tcp(d, chain, mount) for mount in (original, image)]
        yield {
            "axis": d.mirror.axis,
            "links": [
                {"original": original.prefix + name, "image": image.prefix + name, "mirrored": name in d.mirror.links}
                for name in (link.name for link in chain.links)
            ],
            "joints": [
                {"original": original.prefix + name, "image": image.prefix + name, "sign": sign}
                for name, sign in joint_signs(chain, d.mirror).items()
            ],
            "tcps": tcps if facing and all(tcps) else None,
        }


def _variant(d: Description, name: str, variant: Variant) -> Record:
    urdf_folder = f"../../{layout.urdf_folder(d)}"
    chains = {label: chain for label, chain in variant.chains.items() if chain.moving_joints}
    return {
        "mjcf": layout.mjcf_name(name),
        "urdf": f"{urdf_folder}/{layout.urdf_name(name)}",
        "srdf": f"{urdf_folder}/{layout.srdf_name(name)}",
        "exact_mjcf": layout.mjcf_name(layout.exact_variant(name)) if variant.spec.exact_gripper else None,
        "mass": variant.robot.mass,
        "home": {joint.name: joint.home for joint in variant.robot.moving_joints},
        "arms": {label: _arm(d, chain, variant.spec.mounts[label]) for label, chain in chains.items()},
        "base": _base(d, variant),
        "mirrors": list(_mirrors(d, variant)),
    }


def _gripper(derivation: Derivation, exact: Robot | None) -> Record | None:
    gripper, mechanism = derivation.gripper, derivation.mechanism
    if gripper is None:
        return None
    record: Record = {
        **asdict(gripper.linkage),
        "reference": gripper.spec.linkage.reference,
        "motor_travel": gripper.spec.motor_travel,
        "motor_inertia": gripper.motor.armature,
        "rated_torque": gripper.motor.rated_torque,
        "peak_torque": gripper.motor.peak_torque,
        "gear_ratio": gripper.gear_ratio,
        "min_jacobian": gripper.min_jacobian,
        "max_jacobian": gripper.max_jacobian,
        **asdict(gripper.written),
    }
    if exact and mechanism:
        record["exact"] = {
            "mjcf": layout.mjcf_name(exact.name),
            "hand": _hand(derivation.description, exact, Mount(root=mechanism.hand)),
            "crank": CRANK,
            "crank_joint": CRANK_JOINT,
            "rods": [rod_name(rod) for rod in mechanism.rods],
            "rod_joints": [rod_joint_name(rod) for rod in mechanism.rods],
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
    """JSON with each value on one line if it fits."""
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or len(indent + flat) <= 110:
        return flat
    inner = indent + "  "
    keys = [json.dumps(key, ensure_ascii=False) + ": " for key in value] if isinstance(value, dict) else repeat("")
    items = value.values() if isinstance(value, dict) else value
    body = ",\n".join(inner + key + _lines(item, inner) for key, item in zip(keys, items, strict=False))
    return f"{flat[0]}\n{body}\n{indent}{flat[-1]}"


def manifest_file(derivation: Derivation, variants: Mapping[str, Variant], exact: Robot | None) -> bytes:
    d = derivation.description
    manifest = {
        "format": FORMAT,
        "name": d.name,
        "scene": layout.SCENE,
        "scene_variant": d.scene_variant,
        "variants": {name: _variant(d, name, variant) for name, variant in variants.items()},
        "gripper": _gripper(derivation, exact),
        "payload": {key: value for key, value in d.payload if key != "source"} if d.payload else None,
    }
    return f"{_lines(_tidy(manifest))}\n".encode()
