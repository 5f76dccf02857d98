"""Put chains together into the robots that get written: mirrored, renamed and mounted."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from openarm_pipeline.base.errors import unknown
from openarm_pipeline.description import Description
from openarm_pipeline.description.variants import Mount, VariantSpec
from openarm_pipeline.model.mirror import mirror_chain
from openarm_pipeline.model.robot import Joint, Link, Robot


@dataclass(frozen=True)
class Variant:
    spec: VariantSpec
    robot: Robot
    chains: Mapping[str, Robot]
    """Each mount's chain under the description's own names, unmirrored."""


def control_name(mount: Mount, name: str) -> str:
    """The emitted name of an actuator, a tendon or a site."""
    return mount.rename.get(name, (mount.prefix if mount.control_prefix is None else mount.control_prefix) + name)


def _mounted_link(link: Link, mount: Mount) -> Link:
    joint, prefix = link.joint, mount.prefix
    if joint.parent is None:
        joint = Joint(mount.joint or f"{prefix}{link.name}_mount", mount.parent, mount.pose)
    else:
        mimic = replace(joint.mimic, leader=prefix + joint.mimic.leader) if joint.mimic else None
        joint = replace(joint, name=prefix + joint.name, parent=prefix + joint.parent, mimic=mimic)
    sites = tuple(replace(site, name=control_name(mount, site.name)) for site in link.sites)
    return replace(link, name=prefix + link.name, joint=joint, sites=sites)


def mounted(chain: Robot, mount: Mount) -> Robot:
    """A chain under its emitted names, on its parent."""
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
        tuple(_mounted_link(link, mount) for link in chain.links),
        actuators,
        tuple((control_name(mount, a), control_name(mount, b)) for a, b in chain.loops),
        {(mount.prefix + a, mount.prefix + b): reason for (a, b), reason in chain.excludes.items()},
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
        "actuator": [actuator.name for actuator in actuators],
        "tendon": [actuator.tendon for actuator in actuators if actuator.tendon],
    }
    for kind, names in kinds.items():
        if twice := [taken for taken, count in Counter(names).items() if count > 1]:
            raise d.error(("variants", name), f"two {kind}s are called {twice[0]!r}; give the mounts other prefixes")
    if any(link.name == "world" for link in links):
        raise d.error(("links", "world"), "MuJoCo keeps this name for itself; write `world: world` at the top instead")
    roots = [link.joint.origin for link in links if link.joint.parent is None]
    if d.world is None and (len(roots) > 1 or roots[0].position.any() or roots[0].as_rpy().any()):
        raise d.error(("variants", name), "a URDF has one root, at the origin; name one with `world: world`")


def assemble(d: Description, name: str, spec: VariantSpec, chains: Mapping[str, Robot]) -> Variant:
    """The variant made of `chains`, one for each of its mounts."""
    parts: list[Robot] = []
    placed: list[str] = []
    for label, mount in spec.mounts.items():
        key, chain = ("variants", name, "mounts", label), chains[label]
        if mount.parent is not None and mount.parent not in placed:
            raise d.error((*key, "parent"), unknown("link of an earlier mount", mount.parent, placed))
        parts.append(mounted(mirror_chain(chain, d.mirror) if mount.mirrored and d.mirror else chain, mount))
        placed += [link.name for link in parts[-1].links]
    _check_names(d, name, parts)
    for link in (link for pair in spec.exclude for link in pair if link not in placed):
        raise d.error(("variants", name, "exclude"), unknown("link", link, placed))
    robot = Robot(
        name,
        depth_first(link for part in parts for link in part.links),
        tuple(actuator for part in parts for actuator in part.actuators),
        tuple(loop for part in parts for loop in part.loops),
        {pair: reason for part in parts for pair, reason in part.excludes.items()}
        | dict.fromkeys(spec.exclude, "User"),
    )
    return Variant(spec, robot, chains)


def check_renames(d: Description, name: str, variant: Variant) -> None:
    """A `rename` that renames nothing is a misspelling."""
    for label, mount in variant.spec.mounts.items():
        chain = variant.chains[label]
        valid = [actuator.name for actuator in chain.actuators] + ([d.gripper.tendon] if d.gripper else [])
        valid += [site.name for link in chain.links for site in link.sites]
        for old in sorted(mount.rename.keys() - set(valid)):
            key = ("variants", name, "mounts", label, "rename", old)
            raise d.error(key, unknown("actuator, tendon or site", old, valid))
