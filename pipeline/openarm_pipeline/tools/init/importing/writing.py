"""A draft as the files of a description's folder."""

import textwrap
from collections.abc import Iterator, Mapping

from openarm_pipeline.base.packaged import MAIN_FILE
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, LinkDraft
from openarm_pipeline.tools.init.yaml_text import angle, comment, entries, flow, heading
from openarm_validation.model.robot import LinkPair

_WIDTH = 116

_TO_WEIGH = """
# To weigh a link, put `mass_from: visuals` in place of its `inertial`, and give it a row in a sheet:
#
# weighings: weighings.csv  # with the columns name,mass,unit,uncertainty,parts
#
# For a ROS 2 package beside the URDF:
#
# ros: {package: my_robot_description}"""
_TO_DRIVE = """#
# To give a joint an actuator in the MJCF, let it name a motor, with `motor: servo`:
#
# motors:
#   servo: {rated_torque: 1 N m, peak_torque: 3 N m, speed: 60 rpm, kp: 20, kv: 0.5}"""


def in_degrees(entry: Entry) -> Entry:
    """With each angle that is a whole number of degrees written so."""
    turns = entry.get("type") in ("revolute", "continuous")
    shown = dict(entry)
    for key in entry.keys() & ({"rpy", "range", "control_range", "home"} if turns else {"rpy", "fovy"}):
        if not isinstance(value := entry[key], str):
            shown[key] = [angle(each) for each in value] if isinstance(value, list) else angle(value)
    return shown


def _comments(text: str, depth: int = 0) -> list[str]:
    lines = textwrap.wrap(text, _WIDTH - 2 * depth, subsequent_indent="  ", break_on_hyphens=False)
    return [comment(line, depth) for line in lines]


def _block(key: str, values: Mapping[str, Entry], depth: int) -> list[str]:
    shown = {name: in_degrees(entry) for name, entry in values.items()}
    return [f"{'  ' * depth}{key}:", *entries(shown, depth + 1)] if values else []


def _link_lines(name: str, link: LinkDraft) -> Iterator[str]:
    yield f"  {flow(name)}:"
    yield from (comment(text, 2) for text in link.comments)
    for key, block in (("joint", link.joint), ("inertial", link.inertial)):
        yield from (f"    {key}:", *entries(in_degrees(block), 3)) if block else ()
    if not link.inertial:
        yield "    frame_only: true"
    for key, shapes in (("visuals", link.visuals), ("collisions", link.collisions)):
        yield from (f"    {key}:", *(f"      - {flow(in_degrees(shape))}" for shape in shapes)) if shapes else ()
    yield from (*_block("sites", link.sites, 2), *_block("cameras", link.cameras, 2))


def _variant_lines(draft: Draft, name: str) -> Iterator[str]:
    yield from ("variants:", f"  {flow(name)}:", *_block("mounts", draft.mounts, 2), *entries(draft.variant, 2))
    by_reason: dict[str, list[LinkPair]] = {}
    for pair, why in draft.excludes.items():
        by_reason.setdefault(why, []).append(pair)
    yield from ["    exclude:  # pairs of links that never collide"] if by_reason else ()
    for why, pairs in by_reason.items():
        yield from (comment(why, 3), *(f"      - {flow(pair)}" for pair in pairs))


def folder_files(draft: Draft, name: str, source: str) -> dict[str, bytes]:
    paragraphs = [
        [*heading(name, source), *entries({"source": source, **draft.settings}, 0)],
        [line for note in draft.notes.lines(whole=True) for line in _comments(note[0].upper() + note[1:])],
        [_TO_WEIGH.strip(), *([] if draft.motors else [_TO_DRIVE])],
        *(_block(key, getattr(draft, key), 0) for key in ("materials", "contacts", "motors")),
        ["links:", "\n\n".join("\n".join(_link_lines(*named)) for named in draft.links.items())],
        list(_variant_lines(draft, name)),
    ]
    text = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    return {**draft.files, MAIN_FILE: f"{text}\n".encode()}
