"""Check that the description's blocks fit together: every name exists, and every joint has what its type needs."""

from collections.abc import Collection, Iterator

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.base.layout import FORMATS
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.gripper import GripperSpec
from openarm_pipeline.description.links import JointSpec
from openarm_pipeline.description.parts import Selector
from openarm_pipeline.description.schema import Description
from openarm_pipeline.description.units import Figure
from openarm_pipeline.description.variants import GAIN_KEYS, PASSIVE_KEYS
from openarm_pipeline.description.yaml_file import Key

MAX_CHAIN_DEPTH = 200

_ANGULAR = {"angle", "torque", "angular speed", "angular stiffness", "angular damping", "inertia"}
_MOVING_KEYS = ("axis", "range", "home", "motor", "effort", "speed", "armature", "damping", "friction", "mimic")
_MOTOR_FIGURES = ("rated_torque", "peak_torque", "speed", "armature", "damping", "friction", "kp", "kv")

_Reference = tuple[Key, str, str | None, Collection[str]]


def _cad_reference(d: Description, key: Key, cad: str | None) -> _Reference:
    if cad is None and len(d.cad) != 1:
        choices = f"Say which with `cad`: {', '.join(d.cad)}" if d.cad else "There is no `cad` block"
        raise d.error(key, f"selects CAD parts, but from what file? {choices}")
    return (*key, "cad"), "CAD file", cad, d.cad


def _selector_references(d: Description, key: Key, selector: Selector | None) -> Iterator[_Reference]:
    if selector and selector.select:
        yield _cad_reference(d, key, selector.cad)
        yield (*key, "within", "link"), "link", selector.within.link if selector.within else None, d.links


def _link_references(d: Description) -> Iterator[_Reference]:
    joints = d.joints
    for name, link in d.links.items():
        key: Key = ("links", name)
        if joint := link.joint:
            yield (*key, "joint", "parent"), "link", joint.parent, d.links
            if joint.at:
                yield _cad_reference(d, (*key, "joint", "at"), joint.at.cad)
            yield (*key, "joint", "motor"), "motor", joint.motor, d.motors
            yield (*key, "joint", "mimic"), "joint", joint.mimic.joint if joint.mimic else None, joints
        for index, visual in enumerate(link.visuals):
            yield (*key, "visuals", index, "material"), "material", visual.material, d.materials
            yield from _selector_references(d, (*key, "visuals", index), visual.parts)
        for file_format in link.names:
            yield (*key, "names", file_format), "other format", file_format, list(FORMATS)[1:]
        for index, collision in enumerate(link.collisions):
            yield (*key, "collisions", index, "contact"), "contact setting", collision.contact, d.contacts
            yield from _selector_references(d, (*key, "collisions", index), collision.hull)
    for name, meshes in d.vendor_meshes.links.items() if d.vendor_meshes else ():
        yield ("vendor_meshes", "links", name), "link", name, d.links
        yield from ((("vendor_meshes", "links", name), "material", mesh.material, d.materials) for mesh in meshes)
    for word, names in (("links", d.mjx.links or ()), ("obstacles", d.mjx.obstacles)) if d.mjx else ():
        yield from ((("mjx", word, index), "link", name, d.links) for index, name in enumerate(names))
    for word, pairs in (("exclude", d.exclude), ("collide", d.collide)):
        yield from (((word, index), "link", name, d.links) for index, pair in enumerate(pairs) for name in pair)


def _part_references(d: Description) -> Iterator[_Reference]:
    free = _free_joints(d)
    for name, material in d.materials.items():
        yield ("materials", name, "look"), "material", material.look, d.materials
    for name, rule in d.meshes.items():
        yield ("meshes", name, "material"), "material", rule.material, d.materials
    for name, cad in d.cad.items():
        yield from ((("cad", name, "frames", link), "link", link, d.links) for link in cad.frames)
        yield from ((("cad", name, "saved_at", joint), "joint", joint, free) for joint in cad.saved_at)
    for name, part in d.parts.items():
        if part.inertial and part.inertial.idealized:
            raise d.error(("parts", name, "inertial", "idealized"), "is for links; give a part a `point` or a `line`")
        yield ("parts", name, "material"), "material", part.material, d.materials
        yield from ((("parts", name, "link"), "link", link, d.links) for link in part.link)
        yield from _selector_references(d, ("parts", name), part)


def _gripper_references(d: Description) -> Iterator[_Reference]:
    if not d.gripper:
        return
    yield ("gripper", "motor"), "motor", d.gripper.motor, d.motors
    yield from ((("gripper", "joints"), "joint", joint, d.joints) for joint in d.gripper.joints)
    if parts := d.gripper.linkage_parts:
        names = [*parts.crank, *(n for side in parts.sides for n in (side.crank_pivot, side.slider_pivot, side.rod))]
        from_cad = [name for name, part in d.parts.items() if part.select]
        yield from ((("gripper", "linkage", "parts"), "CAD part", name, from_cad) for name in names)


def _variant_references(d: Description) -> Iterator[_Reference]:
    chains = d.chains()
    yield ("scene",), "variant", d.scene, d.variants or [d.name]
    if d.mirror:
        carried = [name for name, joint in d.joints.items() if joint.parent in d.mirror.links]
        yield from ((("mirror", "links"), "link", name, d.links) for name in d.mirror.links)
        for name in d.mirror.reversed_joints:
            yield ("mirror", "reversed_joints"), "joint on a mirrored link", name, carried
    for key, mount in d.mounts().items():
        yield (*key, "root"), "root link", mount.root, chains
        joints = [spec.name for link in chains[mount.root] if (spec := d.links[link].joint)]
        yield from (((*key, "joints", joint), "joint", joint, joints) for joint in mount.joints)
        yield from (((*key, "inertials", link), "link", link, chains[mount.root]) for link in mount.inertials)
        yield from (((*key, "without"), "link", link, chains[mount.root]) for link in mount.without)
        yield (*key, "tcp"), "link", mount.tcp, [link for link in chains[mount.root] if link not in mount.without]
        if mount.floating and (mount.parent or not d.world):
            raise d.error((*key, "floating"), "a floating base takes no `parent`, and needs `world: world` at the top")
        if mount.mirrored and not d.mirror:
            raise d.error((*key, "mirrored"), "the description has no `mirror` block")


def _free_joints(d: Description) -> list[str]:
    mimics = d.mimics
    return [name for name, joint in d.joints.items() if joint.type != "fixed" and name not in mimics]


def _check_tree(d: Description) -> None:
    chains = d.chains()
    if lost := d.links.keys() - {link for chain in chains.values() for link in chain}:
        raise d.error(("links", min(lost), "joint", "parent"), f"these links form a loop: {', '.join(sorted(lost))}")
    if len(chains) > 1 and not d.variants:
        raise d.error(("links",), f"{', '.join(chains)} have no `joint`; join them, or place them under `variants`")
    depth: dict[str, int] = {}
    moved: dict[str, str] = {}
    for chain in chains.values():
        if len(tcps := [name for name in chain if d.links[name].tcp]) > 1:
            raise d.error(("links", tcps[1], "tcp"), f"the chain's TCP is already {tcps[0]}")
        for name in chain:
            joint = d.links[name].joint
            depth[name] = depth[joint.parent] + 1 if joint else 1
            if depth[name] > MAX_CHAIN_DEPTH:
                raise d.error(("links", name), f"the chain is longer than the limit of {MAX_CHAIN_DEPTH} links")
            if joint and moved.setdefault(joint.name, name) != name:
                raise d.error(("links", name, "joint", "name"), f"{moved[joint.name]} has a joint of the same name")


def _check_units(d: Description, key: Key, block: Block, names: tuple[str, ...], linear: bool) -> None:
    for name in names:
        _check_unit(d, (*key, name), getattr(block, name), linear)


def _check_unit(d: Description, key: Key, value: object, linear: bool) -> None:
    for figure in value if isinstance(value, tuple) else (value,):
        if isinstance(figure, Figure) and figure.kind not in (None, "number") and (figure.kind in _ANGULAR) == linear:
            raise d.error(key, f"has a unit of {figure.kind}, but the joint {'slides' if linear else 'turns'}")


def _check_joint(d: Description, key: Key, joint: JointSpec, free: Collection[str]) -> None:
    finger = d.gripper is not None and joint.name in d.gripper.joints
    if joint.type == "fixed" and not finger:
        if extra := joint.stated(*_MOVING_KEYS, "actuator", "control_range", "equality"):
            raise d.error((*key, extra[0]), "has no meaning on a fixed joint")
        return
    if joint.axis is None:
        raise d.error(key, "a moving joint needs an `axis`")
    _check_units(d, key, joint, (*_MOVING_KEYS, "control_range"), joint.type == "prismatic")
    if joint.control_range and not (joint.motor and d.control == "position"):
        raise d.error((*key, "control_range"), "is for a joint with a `motor`, under `control: position`")
    if joint.name in free and joint.equality:
        raise d.error((*key, "equality"), "this joint follows no other, so it has no equality to name")
    if joint.name not in free and joint.home is not None:
        raise d.error((*key, "home"), "follows from the joint that this one mimics")
    if finger:
        if extra := joint.stated("range", "motor", "actuator", "effort", "speed", "armature", "mimic"):
            raise d.error((*key, extra[0]), "is computed from the `gripper` block; remove it here")
        return
    if (joint.range is None) != (joint.type == "continuous"):
        raise d.error(key, "a revolute or prismatic joint needs a `range`, and a continuous one takes none")
    if joint.mimic:
        _check_units(d, (*key, "mimic"), joint.mimic, ("offset",), joint.type == "prismatic")
        if joint.mimic.joint not in free:
            raise d.error((*key, "mimic"), f"{joint.mimic.joint} is fixed, or a mimic itself")
    if joint.motor is None:
        if joint.actuator:
            raise d.error((*key, "actuator"), "an actuator needs a `motor`")
        if joint.type != "continuous" and len(joint.stated("effort", "speed")) < 2:
            raise d.error(key, "URDF needs this joint's limits: give it a `motor`, or `effort` and `speed`")
        return
    motor = d.motors[joint.motor]
    _check_units(d, ("motors", joint.motor), motor, _MOTOR_FIGURES, joint.type == "prismatic")
    if d.control == "position" and motor.kp is None:
        raise d.error(("motors", joint.motor), "a position servo needs `kp`; or set `control: torque`")


def _check_positions(d: Description, free: Collection[str]) -> None:
    joints = d.joints
    for name, cad in d.cad.items():
        for joint, value in cad.saved_at.items():
            _check_unit(d, ("cad", name, "saved_at", joint), value, joints[joint].type == "prismatic")
    for place, mount in d.mounts().items():
        if frames := [link for link in mount.inertials if d.links[link].frame_only]:
            raise d.error((*place, "inertials", frames[0]), "this link is `frame_only`")
        for joint, change in mount.joints.items():
            key, figures = (*place, "joints", joint), change.stated(*PASSIVE_KEYS, *GAIN_KEYS)
            _check_units(d, key, change, ("range", "home", *figures), joints[joint].type == "prismatic")
            if figures and joints[joint].type == "fixed":
                raise d.error((*key, figures[0]), "has no meaning on a fixed joint")
            if (gains := change.stated(*GAIN_KEYS)) and not joints[joint].motor:
                raise d.error((*key, gains[0]), "this joint has no `motor`, so it has no servo")
            if change.range and joints[joint].range is None:
                raise d.error((*key, "range"), "this joint has no `range` to change")
            if change.home is not None and joint not in free:
                raise d.error((*key, "home"), "this joint is fixed, or mimics another")


def _check_fingers(d: Description, gripper: GripperSpec) -> None:
    joints = [d.joints[name] for name in gripper.joints]
    kinds = {"pivoting": ["revolute"], "jaw": ["revolute", "prismatic"]}.get(gripper.transmission, ["prismatic"])
    if wrong := [joint.name for joint in joints if joint.type not in kinds]:
        cause = f"a finger's joint must be {' or '.join(kinds)} with `transmission: {gripper.transmission}`"
        raise d.error(("links", d.joint_links[wrong[0]], "joint", "type"), cause)
    if len({joint.parent for joint in joints}) > 1:
        raise d.error(("gripper", "joints"), "both fingers must have the same parent")
    slides = joints[0].type == "prismatic"
    _check_units(d, ("gripper",), gripper, ("stroke", "closed", "armature", "control_range"), slides)
    _check_units(d, ("gripper", "rounding"), gripper.rounding, ("force_step", "speed_step"), slides)
    if extra := gripper.stated(*(("pad_centre",) if slides else ("pinion_radius", "lead"))):
        raise d.error(("gripper", extra[0]), f"has no meaning for fingers that {'slide' if slides else 'turn'}")
    if not slides and gripper.pad_centre is None:
        raise d.error(("gripper",), "the force of fingers that turn depends on where they grip: give `pad_centre`")
    if d.mirror and gripper.on_tendon and len(set(gripper.joints) & set(d.mirror.reversed_joints)) == 1:
        raise d.error(("mirror", "reversed_joints"), "one tendon drives both fingers, so reverse both or neither")


def _check_gripper(d: Description) -> None:
    if d.gripper:
        _check_fingers(d, d.gripper)
        _check_units(d, ("gripper",), d.gripper, ("kp", "kd"), linear=False)
        _check_units(d, ("motors", d.gripper.motor), d.motors[d.gripper.motor], _MOTOR_FIGURES, linear=False)
    for name, variant in d.variants.items():
        if variant.exact_gripper and not (d.gripper and d.gripper.linkage_parts):
            raise d.error(("variants", name, "exact_gripper"), "needs `gripper.linkage.parts`")


def _check_contacts(d: Description) -> None:
    shortest = 2 * d.simulation.timestep
    for name, contact in d.contacts.items():
        if contact.time_constant is not None and contact.time_constant < shortest:
            message = f"MuJoCo would use two time steps, {shortest * 1e3:g} ms; raise this, or shorten the step"
            raise d.error(("contacts", name, "time_constant"), message)


def _check_within_chains(d: Description) -> None:
    root_of, link_of = d.root_of(), d.joint_links
    for index, (first, second) in enumerate(d.collide):
        if root_of[first] != root_of[second]:
            raise d.error(("collide", index), "these links are in two chains; list them under their variant")
    for name, joint in d.joints.items():
        if joint.mimic and root_of[link_of[joint.mimic.joint]] != root_of[joint.parent]:
            raise d.error(("links", link_of[name], "joint", "mimic"), f"{joint.mimic.joint} is in another chain")


def _check_left_out(d: Description) -> None:
    parents = {joint.parent for joint in d.joints.values()}
    for key, mount in d.mounts().items():
        for name, link in ((name, d.links[name]) for name in mount.without):
            if not (link.frame_only and link.joint and link.joint.type == "fixed") or name in parents:
                message = f"{name} cannot be left out: it must be `frame_only` and fixed, and carry no link"
                raise d.error((*key, "without"), message)


def check_references(d: Description) -> None:
    for references in (_link_references, _part_references, _gripper_references, _variant_references):
        for key, kind, name, valid in references(d):
            if name is not None and name not in valid:
                raise d.error(key, unknown(kind, name, valid))
    _check_tree(d)
    free = set(_free_joints(d))
    for name, link in d.links.items():
        if link.joint:
            _check_joint(d, ("links", name, "joint"), link.joint, free)
    _check_positions(d, free)
    _check_contacts(d)
    _check_within_chains(d)
    _check_left_out(d)
    _check_gripper(d)
