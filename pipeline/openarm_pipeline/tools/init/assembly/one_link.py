"""The start for an assembly whose motors are not named: one rigid link, with comments on how to go on."""

import os
from collections.abc import Sequence

from openarm_pipeline.geometry import Part, select
from openarm_pipeline.geometry.patterns import bare_name
from openarm_pipeline.tools.init.starter import plain_word, unused
from openarm_pipeline.tools.init.yaml_text import flow

ONE_LINK = "every part is on one link and has a placeholder density of 1000 kg/m3, so no mass is real yet"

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

# `init --motors` finds the joints. To add one by hand: its `xyz` and `rpy` are in the parent's frame.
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


def one_link_blocks(parts: Sequence[Part]) -> list[str]:
    """All that follows the CAD file's name."""
    return [_FRAMES, *_part_lines(parts), _LINKS]
