"""The description that extends the old one and takes from the new file whatever was found there."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.description import Description
from openarm_pipeline.description.load import as_written
from openarm_pipeline.description.schema import FORMAT
from openarm_pipeline.description.yaml_file import Key
from openarm_pipeline.geometry import default_lock
from openarm_pipeline.geometry.patterns import within
from openarm_pipeline.geometry.source import plain_name
from openarm_pipeline.tools.selectors import cover, enclosing, selector
from openarm_pipeline.tools.swap.locate import Layout

_FIELDS = {"visuals": "parts", "collisions": "hull"}  # where a shape has its selector


@dataclass(frozen=True)
class Swap:
    """`old` and `new` give the paths of each selector of the CAD file `cad`; `new` has only those found whole."""

    d: Description
    cad: str
    old_paths: Sequence[str]
    old: Mapping[Key, Sequence[str]]
    file: Path
    only: Sequence[str]
    new_paths: Sequence[str]
    filled: Sequence[str]
    """Those of `new_paths` whose closed surfaces count as solids."""
    new: Mapping[Key, Sequence[str]]
    layout: Layout

    @property
    def keeps_old_file(self) -> bool:
        return self.old.keys() != self.new.keys()

    @property
    def scope(self) -> list[str]:
        return list(self.only) or enclosing(self.new_paths, [path for paths in self.new.values() for path in paths])


def override(swap: Swap, anchored: Sequence[str] = ()) -> dict[str, Any]:
    """Its paths are absolute."""
    d = swap.d
    written = as_written(d.file)
    name = plain_name(swap.file).stem.strip() or "new"
    while name in d.cad:
        name += "_new"
    paths = [swap.new_paths[index] for index in sorted(within(swap.new_paths, swap.scope))]
    is_alone = len(d.cad) == 1 and not swap.keeps_old_file

    def changes(key: Key) -> dict[str, Any]:
        """Beside another CAD file, every selector must say which one it reads."""
        if key not in swap.new:
            return {"cad": swap.cad}
        select = selector(paths, swap.new[key])
        return {"select": select, "without": None, "within": None, "cad": None if is_alone else name}

    parts: dict[str, Any] = {}
    links: dict[str, Any] = {}
    for key in swap.old if len(d.cad) == 1 else swap.new:
        if key[0] == "parts":
            before = written["parts"][key[1]]
            parts[str(key[1])] = {word: value for word, value in changes(key).items() if value or word in before}
        else:
            _, link, kind, index = key
            entry, field = _own_list(links, written, str(link), str(kind))[int(index)], _FIELDS[str(kind)]
            before = entry[field] if isinstance(entry[field], dict) else {"select": entry[field]}
            entry[field] = {word: value for word, value in (before | changes(key)).items() if value is not None}
    for link in anchored:  # their features are named in the old file
        joint = d.links[link].joint
        assert joint
        axis = {"axis": list(map(float, joint.axis))} if joint.axis else {}
        links.setdefault(link, {})["joint"] = {"at": None, "xyz": [_millimetres(x) for x in joint.xyz], **axis}
    cads = {swap.cad: _old_entry(swap, written) if swap.keeps_old_file else None, name: _new_entry(swap, paths)}
    blocks = {"format": FORMAT, "extends": d.file, "cad": cads, "parts": parts, "links": links}
    return {word: block for word, block in blocks.items() if block}


def _own_list(links: dict[str, Any], written: Mapping[str, Any], link: str, kind: str) -> list[Any]:
    """A list replaces the one that it extends, so it is copied whole before an entry is changed."""
    entries: list[Any] = links.setdefault(link, {}).setdefault(kind, written["links"][link][kind])
    for entry in entries:
        if entry.get("mesh"):
            entry["mesh"] = Path(entry["mesh"])
    return entries


def _new_entry(swap: Swap, paths: Sequence[str]) -> dict[str, Any]:
    spec = swap.d.cad[swap.cad]
    entry: dict[str, Any] = {"file": swap.file}
    if swap.keeps_old_file and default_lock(swap.file) == (spec.lock or default_lock(spec.file)):
        entry["lock"] = default_lock(swap.file.with_name(f"{plain_name(swap.file).stem}.new.step"))
    if swap.scope:
        entry["only"] = swap.scope
    if filled := cover(paths, swap.filled):
        entry["closed_surfaces"] = filled
    entry["frames"] = {link: _frame(pose) for link, pose in swap.layout.anchors.items()}
    saved_at = {
        joint: _millimetres(q) if swap.d.joints[joint].type == "prismatic" else _degrees(q)
        for joint, q in swap.layout.saved_at.items()
        if abs(q) > 1e-9
    }
    claimed = {path for key, found in swap.new.items() if "collisions" not in key[2:] for path in found}
    optional = {"saved_at": saved_at, "ignore": cover(paths, [path for path in paths if path not in claimed])}
    entry |= {word: value for word, value in optional.items() if value}
    return entry | {"deflection": _millimetres(spec.deflection), "max_faces": spec.max_faces}


def _old_entry(swap: Swap, written: Mapping[str, Any]) -> dict[str, Any]:
    replaced = [path for key in swap.new if "collisions" not in key[2:] for path in swap.old[key]]
    entry = written["cad"][swap.cad]
    ignore = {"ignore": [*entry.get("ignore", []), *cover(swap.old_paths, replaced)]}
    spec = swap.d.cad[swap.cad]
    # If the new file has overwritten the old one, the old lock stands in for it.
    return ignore if spec.file == Path(entry["file"]) else {"file": spec.file, "lock": spec.lock} | ignore


def _frame(pose: Pose) -> dict[str, Any]:
    # Near a pitch of 90°, noise decides how a turn is divided between roll and yaw; rounding first settles that.
    angles = Pose(pose.rotation.round(8)).as_rpy() if abs(pose.rotation[2, 0]) > 1 - 1e-15 else pose.as_rpy()
    return {"xyz": [_millimetres(x) for x in pose.position.tolist()], "rpy": [_degrees(x) for x in angles.tolist()]}


def _millimetres(metres: float) -> str:
    return f"{_short(metres * 1e3)} mm"


def _degrees(radians: float) -> str:
    return f"{_short(math.degrees(radians))} deg"


def _short(value: float) -> str:
    return f"{value:z.6f}".rstrip("0").rstrip(".")
