"""What an SRDF adds to its URDF: the pairs of links that may touch, and named states."""

from dataclasses import replace
from pathlib import Path

from openarm_validation.model.robot import LinkPair, Model, link_pair
from openarm_validation.results.values import Finding
from openarm_validation.text.errors import InputError, did_you_mean
from openarm_validation.text.wording import listed
from openarm_validation.text.xmlfile import Element, load_xml

ELEMENTS = "disable_collisions | disable_default_collisions | group | group_state | virtual_joint"


def with_srdf(model: Model, path: Path) -> Model:
    root = load_xml(path)
    if root.tag != "robot" or root.find("link") is not None:
        raise InputError("not an SRDF, which has <disable_collisions> elements in a <robot>", file=path)
    findings = list(model.findings)
    absent: dict[str, Element] = {}

    def warn(element: Element, message: str) -> None:
        findings.append(Finding("warning", "srdf", f"{path.name}:{element.sourceline}", message))

    def links(tag: str, *keys: str) -> list[list[str]]:
        found = []
        for element in root.iterchildren(tag):
            names = [element.get(key, "") for key in keys]
            if all(name in model.links for name in names):
                found.append(names)
            absent.update({name: element for name in names if name not in model.links and name not in absent})
        return found

    def pairs(tag: str) -> set[LinkPair]:
        return {link_pair(*names) for names in links(tag, "link1", "link2")}

    # As in MoveIt: a link's default, then the exceptions to it, and last the pairs that are always off.
    by_default = links("disable_default_collisions", "link")
    off = {link_pair(name, other) for (name,) in by_default for other in model.solid_links - {name}}
    excludes = (off - pairs("enable_collisions")) | pairs("disable_collisions")
    if absent:  # once, since an SRDF often serves a robot and its cut-down variants
        (name, element), *others = absent.items()
        also = f"; unknown too: {listed(dict(others))}" if others else ""
        warn(element, f"unknown link {name!r}{did_you_mean(name, model.links)}{also}")

    states: dict[str, dict[str, float]] = {}
    for state in root.iterchildren("group_state"):
        positions = states.setdefault(f"{state.get('name')} of {state.get('group', 'no group')}", {})
        for element in state.iterchildren("joint"):
            # A state may also name a virtual joint, or one that this variant of the robot has fixed.
            if (joint := model.joints.get(element.get("name"))) and joint.scalar:
                try:
                    positions[joint.name] = float(element.get("value", "").split()[0])
                except (ValueError, IndexError):
                    warn(element, f"the value of {joint.name} is not a number")
    return replace(model, excludes=frozenset(excludes), keys=states, findings=tuple(findings))
