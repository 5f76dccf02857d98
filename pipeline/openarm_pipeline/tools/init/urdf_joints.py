"""A URDF's joint as a description's."""

from collections.abc import Iterator, Mapping

from openarm_pipeline.tools.init.urdf_shapes import Entry, floats, placement
from openarm_pipeline.tools.init.yaml_text import angle
from openarm_validation.model.robot import Coupling, Model
from openarm_validation.readers.urdf_elements import ElementReader
from openarm_validation.text.xmlfile import Element


def _mimic(name: str, couplings: Mapping[str, Coupling]) -> Entry:
    """A mimic of a mimic follows the first free joint: q = a (c q' + d) + b."""
    offset, multiplier = 0.0, 1.0
    while name in couplings:
        shift, factor = couplings[name].polynomial
        name, offset, multiplier = str(couplings[name].leader), offset + multiplier * shift, multiplier * factor
    changes = {"multiplier": multiplier} if multiplier != 1 else {}
    return {"joint": name, **changes, **({"offset": offset} if offset else {})}


def joint_entry(element: Element, parent: str, model: Model, reader: ElementReader) -> Entry:
    name, kind = element.get("name"), element.get("type")
    entry: Entry = {"name": name, "parent": parent, "type": kind, **placement(element, reader)}
    if kind == "fixed":
        return entry
    joint, couplings = model.joints[name], {coupling.follower: coupling for coupling in model.couplings}
    entry["axis"] = floats(element.find("axis"), "xyz", 1, 0, 0)
    if kind != "continuous" and element.find("limit") is not None:
        low, high = joint.limits
        travel = angle if kind == "revolute" else float
        entry["range"] = [travel(low), travel(high)]
        if low < high and not low <= 0 <= high and name not in couplings:
            entry["home"] = travel(low if low > 0 else high)
    figures = {"effort": joint.effort and joint.effort[1], "speed": joint.velocity}
    figures |= {"damping": joint.damping or None, "friction": joint.friction or None}
    entry |= {key: value for key, value in figures.items() if value is not None}
    return entry | ({"mimic": _mimic(name, couplings)} if name in couplings else {})


def _reasons(element: Element, entry: Entry, model: Model) -> Iterator[str]:
    bounded = entry["type"] != "continuous"
    low, high = model.joints[element.get("name")].limits
    if bounded and low >= high:
        yield f"its limits are {low:g} and {high:g}, so it cannot move; put its `range` right"
    needed = [*(["range"] if bounded else []), "effort", "speed"]
    missing = [f"`{key}`" for key in needed if key not in entry]
    if missing and (bounded or len(missing) < len(needed)):
        yield f"its limits are not all stated; give it {', '.join(missing)}"
    for key in ("effort", "speed", "damping", "friction"):
        if isinstance(value := entry.get(key), float) and value < 0:
            yield f"its `{key}` is below zero"


def joint_faults(element: Element, entry: Entry, model: Model) -> tuple[str, ...]:
    """Why the joint will not build, each starting with its line in the URDF."""
    reasons = () if entry["type"] == "fixed" else _reasons(element, entry, model)
    return tuple(f"{element.sourceline}: {entry['name']}: {reason}" for reason in reasons)


def with_stand_in_limits(entry: Entry) -> Entry:
    """A faulty joint in a form that builds, for finding what touches at rest."""
    kept = {key: value for key, value in entry.items() if key not in ("home", "damping", "friction")}
    return kept | {"effort": 1, "speed": 1} | ({} if entry["type"] == "continuous" else {"range": [-1, 1]})
