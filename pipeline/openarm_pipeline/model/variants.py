"""Put chains together into the robots that get written: mirrored, renamed and mounted."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import permutations

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.base.shown import shown
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.description import Description
from openarm_pipeline.description.variants import SIDE, Mount, VariantSpec
from openarm_pipeline.model.chain import make_chain
from openarm_pipeline.model.mirror import joint_signs, mirror_chain
from openarm_pipeline.model.robot import Arm, Fragment, Hand, Joint, Link, Mirror, Robot
from openarm_pipeline.model.shapes import LinkShapes


def control_name(mount: Mount, name: str) -> str:
    """The emitted name of anything but a link or a joint."""
    if mount.side and SIDE in name and name not in mount.rename:
        return name.replace(SIDE, mount.side)
    return mount.rename.get(name, (mount.prefix if mount.control_prefix is None else mount.control_prefix) + name)


def _mounted_link(link: Link, mount: Mount) -> Link:
    joint, prefix = link.joint, mount.prefix
    if joint.parent is None:
        joint = Joint(mount.joint or f"{prefix}{link.name}_mount", mount.parent, mount.pose, floating=mount.floating)
    else:
        if mimic := joint.mimic:
            mimic = replace(mimic, leader=prefix + mimic.leader, name=mimic.name and control_name(mount, mimic.name))
        joint = replace(joint, name=prefix + joint.name, parent=prefix + joint.parent, mimic=mimic)
    return replace(
        link,
        name=prefix + link.name,
        names={file_format: prefix + name for file_format, name in link.names.items()},
        joint=joint,
        collisions=tuple(replace(each, name=each.name and control_name(mount, each.name)) for each in link.collisions),
        sites=tuple(replace(site, name=control_name(mount, site.name)) for site in link.sites),
        cameras=tuple(replace(camera, name=control_name(mount, camera.name)) for camera in link.cameras),
    )


def _mounted_arm(chain: Robot, mounted_links: Iterable[Link], label: str, mount: Mount) -> Arm:
    def prefixed(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(mount.prefix + name for name in names)

    (arm,) = chain.arms
    drives = tuple(
        replace(drive, joint=mount.prefix + drive.joint, actuator=control_name(mount, drive.actuator))
        for drive in arm.drives
    )
    shapes = {
        name: emitted
        for old, new in zip(chain.links, mounted_links, strict=True)
        for name, emitted in zip(old.collision_names(), new.collision_names(), strict=True)
    }
    hand = arm.hand and Hand(
        mount.prefix + arm.hand.link,
        control_name(mount, arm.hand.actuator),
        prefixed(arm.hand.joints),
        prefixed(arm.hand.fingers),
        tuple(tuple(shapes[pad] for pad in pads) for pads in arm.hand.pads),
        arm.hand.pad_centre,
    )
    links, joints = prefixed(link.name for link in chain.links), prefixed(joint.name for joint in chain.moving_joints)
    return Arm(label, links, joints, drives, arm.tcp and mount.prefix + arm.tcp, hand, mount.prefix)


def mounted(chain: Robot, label: str, mount: Mount) -> Robot:
    """A chain under its emitted names, on its parent."""
    links = tuple(_mounted_link(link, mount) for link in chain.links)
    actuators = tuple(
        replace(
            actuator,
            name=control_name(mount, actuator.name),
            joints=tuple(mount.prefix + joint for joint in actuator.joints),
            tendon=actuator.tendon and control_name(mount, actuator.tendon),
        )
        for actuator in chain.actuators
    )
    return Robot(
        chain.name,
        links,
        actuators,
        tuple((control_name(mount, a), control_name(mount, b)) for a, b in chain.loops),
        {(mount.prefix + a, mount.prefix + b): reason for (a, b), reason in chain.excludes.items()},
        arms=(_mounted_arm(chain, links, label, mount),),
        colliding=tuple((mount.prefix + a, mount.prefix + b) for a, b in chain.colliding),
    )


def depth_first(links: Iterable[Link]) -> tuple[Link, ...]:
    children: dict[str | None, list[Link]] = {}
    for link in links:
        children.setdefault(link.joint.parent, []).append(link)
    ordered, waiting = [], children[None][::-1]
    while waiting:
        ordered.append(waiting.pop())
        waiting += reversed(children.get(ordered[-1].name, []))
    return tuple(ordered)


def _check_names(d: Description, name: str, parts: list[Robot]) -> None:
    links = [link for part in parts for link in part.links]
    actuators = [actuator for part in parts for actuator in part.actuators]
    kinds = {
        "link": [link.name for link in links] + ([d.world] if d.world else []),
        "joint": [link.joint.name for link in links],
        "site": [site.name for link in links for site in link.sites],
        "camera": [camera.name for link in links for camera in link.cameras],
        "collision shape": [name for link in links for name in link.collision_names()],
        "coupling": [link.joint.mimic.name for link in links if link.joint.mimic and link.joint.mimic.name],
        "actuator": [actuator.name for actuator in actuators],
        "tendon": [actuator.tendon for actuator in actuators if actuator.tendon],
    }
    for file_format in {file_format for link in links for file_format in link.names}:
        own = [link.names.get(file_format, link.name) for link in links]
        kinds[f"{file_format.upper()} link"] = own + ([d.world] if d.world else [])
    for kind, names in kinds.items():
        if twice := [taken for taken, count in Counter(names).items() if count > 1]:
            raise d.error(("variants", name), f"two {kind}s are called {twice[0]!r}; give the mounts other prefixes")
    if any(link.name == "world" for link in links):
        raise d.error(("links", "world"), "MuJoCo keeps this name for itself; write `world: world` at the top instead")
    roots = [link.joint.origin for link in links if link.joint.parent is None]
    if d.world is None and (len(roots) > 1 or roots[0].position.any() or roots[0].as_rpy().any()):
        raise d.error(("variants", name), "a URDF has one root, at the origin; name one with `world: world`")


def _mirrors(d: Description, spec: VariantSpec, chains: Mapping[str, Robot], arms: Iterable[Arm]) -> Iterator[Mirror]:
    for arm, other in permutations(arms, 2):
        original, image = spec.mounts[arm.label], spec.mounts[other.label]
        alike = all(
            getattr(original, key) == getattr(image, key) for key in ("root", "parent", "geometry", "without", "tcp")
        )
        if d.mirror and alike and image.mirrored and not original.mirrored:
            apart = original.pose.mirrored(d.mirror.axis).inverse() @ image.pose
            facing = abs(apart.position).max() < 1e-12 and abs(apart.as_rpy()).max() < 1e-12
            yield Mirror(d.mirror.axis, arm, other, tuple(joint_signs(chains[arm.label], d.mirror).values()), facing)


def _extras(derivation: Derivation, spec: VariantSpec) -> dict[str, tuple[Fragment, ...]]:
    if (assets := derivation.assets) is None:
        return {}
    files = {"mjcf": spec.extra_mjcf, "urdf": spec.extra_urdf}
    return {name: tuple(Fragment(shown(p), assets.fragments[p]) for p in paths) for name, paths in files.items()}


def assemble(derivation: Derivation, name: str, chains: Mapping[str, Robot]) -> Robot:
    """The variant `name`, made of `chains`, one for each of its mounts."""
    d = derivation.description
    spec = d.all_variants()[name]
    parts: list[Robot] = []
    placed: list[str] = []
    for label, mount in spec.mounts.items():
        key, chain = ("variants", name, "mounts", label), chains[label]
        if mount.parent is not None and mount.parent not in placed:
            raise d.error((*key, "parent"), unknown("link of an earlier mount", mount.parent, placed))
        parts.append(mounted(mirror_chain(chain, d.mirror) if mount.mirrored and d.mirror else chain, label, mount))
        placed += [link.name for link in parts[-1].links]
    _check_names(d, name, parts)
    for word, pairs in (("exclude", spec.exclude), ("collide", spec.collide)):
        if strangers := [link for pair in pairs for link in pair if link not in placed]:
            raise d.error(("variants", name, word), unknown("link", strangers[0], placed))
    arms = tuple(arm for part in parts for arm in part.arms)
    excludes = {pair: reason for part in parts for pair, reason in part.excludes.items()}
    return replace(
        next(iter(chains.values())),
        name=name,
        links=depth_first(link for part in parts for link in part.links),
        actuators=tuple(actuator for part in parts for actuator in part.actuators),
        loops=tuple(loop for part in parts for loop in part.loops),
        excludes=excludes | dict.fromkeys(spec.exclude, "User"),
        arms=arms,
        mirrors=tuple(_mirrors(d, spec, chains, arms)),
        world=d.world,
        extras=_extras(derivation, spec),
        colliding=(*(pair for part in parts for pair in part.colliding), *spec.collide),
        contact_free=spec.contact_free,
        overlap_tolerance=spec.overlap_tolerance,
        left_to_scene=spec.leave_to_scene,
        ctrl_order=spec.ctrl_order,
    )


def make_chains(derivation: Derivation, variant: str, shapes: Mapping[str, LinkShapes]) -> dict[str, Robot]:
    """Each mount's chain under the description's own names, unmirrored."""
    d, chains = derivation.description, {}
    for label, mount in d.all_variants()[variant].mounts.items():
        chain = chains[label] = make_chain(derivation, shapes, mount)
        valid = [actuator.name for actuator in chain.actuators] + ([d.gripper.tendon] if d.gripper else [])
        specs = [d.links[link.name] for link in chain.links]
        named = [name for spec in specs for name in (*spec.cameras, *(shape.name for shape in spec.collisions))]
        named += [spec.joint.equality for spec in specs if spec.joint]
        if not mount.side and (sided := [name for name in named if name and SIDE in name and name not in mount.rename]):
            raise d.error(("variants", variant, "mounts", label), f"needs a `side`, for the name {sided[0]!r}")
        valid += [*(site.name for link in chain.links for site in link.sites), *filter(None, named)]
        if misspelt := sorted(mount.rename.keys() - set(valid)):
            key = ("variants", variant, "mounts", label, "rename", misspelt[0])
            raise d.error(key, unknown("actuator, tendon, site, camera, shape or equality", misspelt[0], valid))
    return chains


def make_variants(derivation: Derivation) -> dict[str, Robot]:
    """Each variant's dynamics, without shapes."""
    d = derivation.description
    shapes = dict.fromkeys(d.links, LinkShapes((), ()))
    return {name: assemble(derivation, name, make_chains(derivation, name, shapes)) for name in d.all_variants()}
