"""A first description of a STEP file: one rigid link of all its parts, with comments on how to go on."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.packaged import MAIN_FILE
from openarm_pipeline.description.text import shown
from openarm_pipeline.geometry import LockedCad, Part, default_lock, select
from openarm_pipeline.geometry.lock import load_table
from openarm_pipeline.geometry.patterns import bare_name
from openarm_pipeline.geometry.source import plain_name
from openarm_pipeline.tools.init.json_schema import SCHEMA_FILE, schema_text
from openarm_pipeline.tools.init.starter import (
    Starter,
    description_folder,
    plain_word,
    refuse_existing,
    robot_name,
    unused,
)
from openarm_pipeline.tools.init.yaml_text import entries, flow, heading

_PLACEHOLDER = "every part is on one link and has a placeholder density of 1000 kg/m3, so no mass is real yet"

_FRAMES = """\
    # Where one link of the chain is in the file; the others follow through the joints. A frame can also be taken
    # from a bore, which `openarm-models parts --bores` lists.
    frames:
      base: {xyz: [0, 0, 0], rpy: [0, 0, 0]}
    # saved_at: {joint1: 90 deg}  # the joints that are not at zero in the file
    # ignore: [table]  # parts that are not the robot

materials:
  placeholder:
    density: {value: 1000 kg/m3, source: a placeholder; nothing was measured}
  # aluminium: {density: 2700 kg/m3, color: [0.8, 0.8, 0.82, 1]}

# 1. Move each part to its link. To split an entry, select deeper: `openarm-models parts` shows the tree.
# 2. Give each a `material` or a `mass`. With `fit: NAME`, the weighings scale that figure.
parts:"""

_LINKS = """
# A sheet with the columns name, mass, unit, uncertainty, parts, note: one row for each reading of the scale.
# weighings: weighings.csv

# motors:
#   servo: {rated_torque: 1 N m, peak_torque: 3 N m, speed: 60 rpm, kp: 20, kv: 0.5}

# A STEP file has no joints. Add each link with its joint, whose `xyz` and `rpy` are in the parent's frame.
links:
  base:
    collisions:
      - hull: {}
  # link1:
  #   joint: {name: joint1, parent: base, xyz: [0, 0, 50 mm], axis: [0, 0, 1], range: [-90 deg, 90 deg], motor: servo}
  #   collisions:
  #     - hull: {}
"""


def _groups(parts: Sequence[Part]) -> dict[str, list[Part]]:
    """The parts by the first level at which their paths differ. Copies of one component share a group."""
    paths = [part.path.split("/") for part in parts]
    level = min(len(os.path.commonprefix(paths)), min(map(len, paths)) - 1)  # noqa: RUF071
    groups: dict[str, list[Part]] = {}
    for part, path in zip(parts, paths, strict=True):
        groups.setdefault(bare_name(path[level]), []).append(part)
    return groups


def _patterns(name: str, group: list[Part], parts: Sequence[Part]) -> str | list[str]:
    """The shortest that selects just this group. Without the root's name, it outlasts a renamed file."""
    above = [bare_name(segment) for segment in group[0].path.split("/")]
    anchored = "/" + "".join("*/" for _ in range(above.index(name))) + name
    exact = (pattern for pattern in (name, anchored) if list(select(parts, pattern)) == group)
    return next(exact, None) or [part.path for part in group]


def _part_lines(parts: Sequence[Part]) -> list[str]:
    lines, taken = [], set[str]()
    for name, group in _groups(parts).items():
        entry = {"select": _patterns(name, group, parts), "count": len(group), "material": "placeholder"}
        volume = sum(part.unit_inertia.mass for part in group)
        key = flow(unused(plain_word(name, "part"), taken))
        lines.append(f"  {key}: {flow(entry | {'link': 'base'})}  # {volume * 1e6:.4g} cm³")
    return lines


def _content(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(error.strerror, file=shown(file)) from None


def from_step(step: Path, project: Path, chosen: str | None, progress: Callable[[str], None] | None) -> Starter:
    name = robot_name(chosen, bare_name(plain_name(step).stem))
    home = project / description_folder(name)
    refuse_existing(home)
    lock = default_lock(Path(step.name))
    cad = LockedCad(step, home / lock, progress=progress)
    table = cad.table
    saved = cad.changed_lock_files()[home / lock]
    notes = [_PLACEHOLDER, *table.notes]

    own = {SCHEMA_FILE: schema_text().encode()}
    folders = {description_folder(name): own}
    inside = step.resolve().is_relative_to(project.resolve())
    if inside or load_table(saved).origin.external:
        place = {"file": Path(os.path.relpath(step.resolve(), home.resolve())).as_posix(), "lock": lock.name}
        own[lock.name] = saved
        notes += [] if inside else [f"{shown(step)} is not copied, since its parts lie in other files"]
    else:
        place = {"file": f"../../cad/{name}/{step.name}"}
        folders[f"cad/{name}"] = {step.name: _content(step), lock.name: saved}

    about = f"about: {flow(f'Only a start: {_PLACEHOLDER}.')}"
    lines = [*heading(name, step.name), "# For the generated README. Replace it when the masses are real.", about]
    lines += ["", "cad:", "  robot:", *entries(place, 2), _FRAMES, *_part_lines(table.parts), _LINKS]
    own[MAIN_FILE] = "\n".join(lines).encode()
    return Starter(name, folders, tuple(notes))
