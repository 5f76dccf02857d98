"""What a description says in another way than its sources: several joints at one link, and the world."""

from collections.abc import Sequence

import numpy as np

from openarm_pipeline.base.spatial import Pose
from openarm_pipeline.tools.init.importing.draft import Draft, Entry, LinkDraft, computed_placement, pose_of
from openarm_pipeline.tools.init.starter import unused
from openarm_validation.model.robot import WORLD

GIMBAL_LIMIT = np.radians(80).item()
"""For the second of three hinges that stand for a free turn. At 90° the other two would be one."""


def add_chain(
    draft: Draft, name: str, link: LinkDraft, parent: str, joints: Sequence[Entry], taken: set[str]
) -> list[str]:
    """Hangs `link` on `parent` through `joints`. Returns the frames between them, whose names are then `taken`."""
    frames = [unused(f"{joint['name']}_link", taken) for joint in joints[:-1]]
    for child, above, joint in zip([*frames, name], [parent, *frames], joints, strict=True):
        draft.links[child] = link if child == name else LinkDraft(lines={"joint": link.lines.get("joint")})
        draft.links[child].joint = {"name": joint["name"], "parent": above, **joint}
    return frames


def _place(draft: Draft, name: str) -> Pose | None:
    """Where a link is, if it is fixed to the world."""
    joint = draft.links[name].joint
    if joint is None:
        return Pose()
    above = _place(draft, joint["parent"]) if joint["type"] == "fixed" else None
    return above and above @ pose_of(joint)


def free_base(draft: Draft, joint: Entry) -> bool:
    """Hangs a floating joint on the world itself, if its parent is fixed to that."""
    if (place := _place(draft, joint["parent"])) is None:
        return False
    if not np.array_equal(place.rotation, np.eye(3)) or place.position.any():
        pose = place @ pose_of(joint)
        joint.pop("xyz", None)
        joint.pop("rpy", None)
        joint |= computed_placement(pose)
    joint["parent"] = WORLD
    return True


def onto_world(draft: Draft) -> None:
    """A description has no link called `world`: each chain that is fixed to it, or floats in it, is a mount.

    Whatever else the source gives to the world goes to a new link at the origin.
    """
    world = draft.links.pop(WORLD)
    holder = unused("world_base", {name.casefold() for name in draft.links})
    held = {"root": holder, "joint": unused(f"{holder}_joint", {name.casefold() for name in draft.joints})}
    for name, link in draft.links.items():
        if (joint := link.joint) and joint["parent"] == WORLD:
            if joint["type"] in ("fixed", "floating"):
                floats = {"floating": True} if joint["type"] == "floating" else {}
                pose = {key: value for key, value in joint.items() if key in ("xyz", "rpy")}
                draft.mounts[name], link.joint = {"root": name, "joint": joint["name"], **floats, **pose}, None
            else:
                draft.mounts[holder], joint["parent"] = held, holder
    if holder not in draft.mounts and (world.inertial or world.visuals or world.collisions or not draft.mounts):
        draft.mounts = {holder: held, **draft.mounts}
    if holder in draft.mounts:
        draft.links = {holder: world, **draft.links}
    draft.settings["world"] = WORLD


def let_float(draft: Draft) -> None:
    """The base is the mount that carries the most links."""
    if any(mount.get("floating") for mount in draft.mounts.values()):
        draft.notes.add("the base floats already, so --floating changes nothing")
        return
    label, *others = sorted(draft.mounts, key=lambda label: -len(draft.chain(draft.mounts[label]["root"])))
    draft.mounts[label]["floating"], draft.settings["world"] = True, WORLD
    if others:
        draft.notes.add(f"{draft.mounts[label]['root']} floats, and these stay fixed to the world", *others)


def settle_motion(draft: Draft) -> None:
    """A mimic of a mimic follows the first free joint, q = a (c q' + d) + b; and `home` lies within each range."""
    joints = draft.joints
    for name, joint in joints.items():
        while (mimic := joint.get("mimic")) and (further := joints[mimic["joint"]].get("mimic")):
            factor, shift = mimic.get("multiplier", 1), mimic.get("offset", 0)
            line = factor * further.get("multiplier", 1), shift + factor * further.get("offset", 0)
            joint["mimic"] = mimic_entry(further["joint"], *line)
        if mimic:
            joint.pop("home", None)
        elif isinstance(bounds := joint.get("range"), list) and bounds[0] < bounds[1]:
            wish = joint.get("home", 0)
            if (home := min(max(wish, bounds[0]), bounds[1])) != wish:
                joint["home"] = home
                if wish and abs(home - wish) > 1e-4:
                    draft.notes.add("`home` is the nearer limit, as the source's lies beyond it, for", name)


def mimic_entry(leader: str, multiplier: float, offset: float) -> Entry:
    changes = {"multiplier": multiplier} if multiplier != 1 else {}
    return {"joint": leader, **changes, **({"offset": offset} if offset else {})}
