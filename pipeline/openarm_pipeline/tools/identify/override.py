"""The description that extends the user's with what was identified."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from openarm_pipeline.base.packaged import data_root
from openarm_pipeline.base.spatial import TENSOR_KEYS, SpatialInertia
from openarm_pipeline.description import Description
from openarm_pipeline.description.schema import FORMAT
from openarm_pipeline.model.robot import Joint, Link, Robot
from openarm_pipeline.tools.identify.values import Error, Identification, JointResult, LinkResult
from openarm_pipeline.tools.init.yaml_text import Quantity, comment, entries, flow
from openarm_pipeline.tools.pieces import as_mounted, six, tensor_from_six
from openarm_validation.text.output_file import FileKind

_HEADING = "Written by `openarm-models identify`."
KIND = FileKind("a description that `identify` wrote", rb"(\xef\xbb\xbf)?# Written by `openarm-models identify`")

_UNITS = {
    "friction": ("N m", "N"),
    "damping": ("N m s/rad", "N s/m"),
    "armature": ("kg m2", "kg"),
    "kp": ("N m/rad", "N/m"),
    "kv": ("N m s/rad", "N s/m"),
}


def _figure(value: float, uncertainty: float, unit: str, digits: int = 4) -> dict[str, Quantity]:
    return {"value": Quantity(f"{value + 0.0:.{digits}g} {unit}"), "uncertainty": Quantity(f"{uncertainty:.2g} {unit}")}


def _joint_lines(joint: Joint, found: JointResult, source: str) -> Iterator[str]:
    keys = [key for key in _UNITS if key in found.uncertainty and (joint.motor or key not in ("kp", "kv"))]
    if not keys:
        return
    yield f"          {flow(joint.described)}:"
    for key in keys:
        unit = _UNITS[key][joint.type == "prismatic"]
        yield from entries({key: _figure(getattr(found, key), found.uncertainty[key], unit)}, 6)
    yield f"            source: {source}"
    others = [f"{key} {getattr(found, key):.3g}" for key in ("scale", "offset", "delay") if key in found.uncertainty]
    if others:
        yield comment(f"Not part of the model: {', '.join(others)}.", 6)


def _link_lines(link: Link, found: LinkResult, added: str, source: str) -> Iterator[str]:
    inertia = as_mounted(SpatialInertia(found.mass, np.array(found.com), tensor_from_six(found.tensor)), link)
    yield f"          {flow(link.described)}:" + added
    yield from entries({"mass": _figure(inertia.mass, found.mass_uncertainty, "kg", 6)}, 6)
    yield from entries({"com": [float(f"{value:.6g}") for value in inertia.com]}, 6)
    # Enough digits that rounding cannot make a thin link impossible.
    yield from entries(
        {"tensor": {k: float(f"{v:.11g}") for k, v in zip(TENSOR_KEYS, six(inertia.tensor), strict=True)}}, 6
    )
    yield f"            source: {source}"


def _error(error: Error) -> dict[str, float] | None:
    if error.before is None or error.after is None:
        return None
    return {"before": float(f"{error.before:.3g}"), "after": float(f"{error.after:.3g}")}


def _extends(d: Description, folder: Path) -> str:
    packaged = data_root() / "measurements"
    if d.file.parent.parent == packaged and not folder.is_relative_to(data_root()):
        return f"packaged:{d.file.parent.name}/{d.file.name}".removesuffix("/robot.yaml")
    try:
        return Path(os.path.relpath(d.file.resolve(), folder)).as_posix()
    except ValueError:  # on another drive
        return d.file.as_posix()


def override_text(result: Identification, d: Description, robot: Robot, path: Path, source: str | None) -> str:
    """For a file at `path`. `source` says whose the logs are; by default it is their names."""
    source = f"identified from {source or ', '.join(Path(log).name for log in result.logs)}"
    lines = [comment(f"{_HEADING} Uncertainties are standard ones; a number without a unit is in SI.")]
    lines += entries({"format": FORMAT, "extends": _extends(d, path.resolve().parent)}, 0)
    lines += ["variants:", f"  {flow(robot.name)}:", "    measured:", f"      source: &logs {flow(source)}"]
    errors = {"torque_error": _error(result.torque_error), "position_error": _error(result.position_error)}
    lines += entries({key: value for key, value in errors.items() if value}, 3)
    if joints := {name: error for name, each in result.joints.items() if (error := _error(each.torque_error))}:
        lines += ["      joints:", *entries(joints, 4)]
    lines.append("    mounts:")
    links = {link.name: link for link in robot.links}
    added = {
        each.link: f"  {comment(f'with {each.mass * 1e3:.0f} g that the model lacked')}" for each in result.added_masses
    }
    for arm in robot.arms:
        own = [links[name] for name in arm.links]
        blocks = {
            "joints": [
                line
                for link in own
                if link.joint.name in result.joints
                for line in _joint_lines(link.joint, result.joints[link.joint.name], "*logs")
            ],
            "inertials": [
                line
                for link in own
                if link.name in result.links and result.links[link.name].refined
                for line in _link_lines(link, result.links[link.name], added.get(link.name, ""), "*logs")
            ],
        }
        lines += [f"      {flow(arm.label)}:"] * any(blocks.values())
        lines += (line for key, block in blocks.items() if block for line in (f"        {key}:", *block))
        if not d.variants:  # the description has only implied this mount
            lines += entries({"root": own[0].described}, 4)
    return "\n".join(lines) + "\n"
