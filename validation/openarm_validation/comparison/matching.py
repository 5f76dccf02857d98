"""Which link and joint of A is which of B."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from openarm_validation.comparison.settings import Settings
from openarm_validation.model.robot import TOKEN_MASS, WORLD, Joint, Link, Model
from openarm_validation.text.errors import InputError, unknown


@dataclass(frozen=True)
class Side:
    """One file, labelled A or B, and how it falls into the parts that both share. Its own names map to A's.

    `links` and `joints` hold those that are matched.
    `mover` is the nearest matched joint above a link, or "" for the world: links with one mover are one rigid body.
    `owner` is the matched link that a link counts towards: itself, or the one it is merged into in the other file.
    """

    label: str
    model: Model
    links: Mapping[str, str]
    joints: Mapping[str, str]
    mover: Mapping[str, str]
    owner: Mapping[str, str]

    def lost_links(self) -> set[str]:
        """Links that only this file has, on a joint that only it has: the joint is the cause of all they lack."""
        heads = {joint.link for name, joint in self.model.joints.items() if name not in self.joints} - self.links.keys()
        return {name for name, head in self.model.heads.items() if head in heads and name not in self.links}

    def name_in_a(self, name: str) -> str:
        return self.links.get(name) or self.joints.get(name, name)


@dataclass(frozen=True)
class Match:
    """`links` and `joints` take A's names to B's, in A's order. Matched sites are links in `a` and `b`."""

    a: Model
    b: Model
    links: Mapping[str, str]
    joints: Mapping[str, str]
    inferred_links: Collection[str]  # matched by their place in the tree, not by name
    inferred_joints: Collection[str]
    in_a: Side
    in_b: Side


def match_models(a: Model, b: Model, settings: Settings) -> Match:
    _check_names(a, b, settings)
    joints = _by_name(_named_joints(a), _named_joints(b), settings)
    links = {WORLD: WORLD} | _by_name(_named_links(a), _named_links(b), settings)
    links |= _numbered(a.links, b.links, links)
    joints |= _numbered(a.joints, b.joints, joints)
    # A frame is often a link in URDF and a site in MJCF.
    frames = _by_name(_spare_frames(a, links), _spare_frames(b, set(links.values())), settings)
    a, b = _with_sites(a, frames.keys()), _with_sites(b, frames.values())
    links |= frames
    named_links, named_joints = set(links), set(joints)
    _infer_from_the_trees(a, b, links, joints)
    links = {name: links[name] for name in a.links if name in links}
    joints = {name: joints[name] for name in a.joints if name in joints}
    return Match(
        a,
        b,
        links,
        joints,
        inferred_links=links.keys() - named_links,
        inferred_joints=joints.keys() - named_joints,
        in_a=_side("A", a, {name: name for name in links}, {name: name for name in joints}),
        in_b=_side("B", b, {second: first for first, second in links.items()}, {y: x for x, y in joints.items()}),
    )


def _numbered(a: Mapping[str, Link | Joint], b: Mapping[str, Link | Joint], known: Mapping[str, str]) -> dict[str, str]:
    """What has no name, such as `body #3`, is the other file's `body_3`, as `init` calls it."""
    pairs = [(name, name.replace(" #", "_")) for name, each in a.items() if not each.named]
    pairs += [(name.replace(" #", "_"), name) for name, each in b.items() if not each.named]
    taken = set(known.values())
    return {x: y for x, y in pairs if x in a and y in b and x not in known and y not in taken}


def _infer_from_the_trees(a: Model, b: Model, links: dict[str, str], joints: dict[str, str]) -> None:
    """Add what the names leave open: the two bases, the links of matched joints, and the joints of matched links."""
    links_b, joints_b = set(links.values()), set(joints.values())

    def pair_links(first: str, second: str) -> None:
        if first not in links and second not in links_b:
            links[first] = second
            links_b.add(second)

    base_a, base_b = _nameless_base(a, links), _nameless_base(b, links_b)
    if base_a and base_b:
        pair_links(base_a, base_b)
    for first, second in joints.items():
        pair_links(a.joints[first].link, b.joints[second].link)
    waiting = list(links.items())
    while waiting:
        first, second = waiting.pop()
        mine, theirs = a.links[first], b.links[second]
        if mine.joint and theirs.joint and mine.joint.name not in joints and theirs.joint.name not in joints_b:
            joints[mine.joint.name] = theirs.joint.name
            joints_b.add(theirs.joint.name)
        if mine.parent and theirs.parent and a.links[mine.parent].role == b.links[theirs.parent].role == "between":
            pair_links(mine.parent, theirs.parent)
            waiting.append((mine.parent, theirs.parent))


def _nameless_base(model: Model, matched: Collection[str]) -> str | None:
    """The one fixed or floating link on the world, unless a name already says what its mass belongs to."""
    roots = [link for link in model.links.values() if link.parent == WORLD and link.role != "site"]
    if len(roots) != 1 or (roots[0].joint and roots[0].joint.kind != "floating"):
        return None
    welded = (name for name in matched if model.heads[name] == model.heads[roots[0].name])
    return None if any(model.links[name].inertial.mass > TOKEN_MASS for name in welded) else roots[0].name


def _named_links(model: Model) -> list[str]:
    """A body without a name goes by its number, unless its joint has a name to go by."""
    real = (link for link in model.links.values() if link.role == "link" and link.name != WORLD)
    return [link.name for link in real if link.named or not (link.joint and link.joint.named)]


def _spare_frames(model: Model, matched: Collection[str]) -> list[str]:
    sites = (name for name in model.sites if name not in model.links)
    return [*(name for name in _named_links(model) if name not in matched), *sites]


def _named_joints(model: Model) -> list[str]:
    return [name for name, joint in model.joints.items() if joint.named]


def _with_sites(model: Model, names: Collection[str]) -> Model:
    added = {name: site for name, site in model.sites.items() if name in names and name not in model.links}
    return replace(model, links={**model.links, **added})


def _by_name(names_a: Collection[str], names_b: Collection[str], settings: Settings) -> dict[str, str]:
    pairs = {first: second for first, second in settings.mapping.items() if first in names_a and second in names_b}

    def stripped(names: Collection[str], prefix: str, used: Collection[str]) -> dict[str, str]:
        # Names that have the prefix come last, so that they win over an equal name without it.
        ordered = sorted((name for name in names if name not in used), key=lambda name: name.startswith(prefix))
        return {name.removeprefix(prefix): name for name in ordered}

    keys_a = stripped(names_a, settings.prefix_a, pairs.keys())
    keys_b = stripped(names_b, settings.prefix_b, set(pairs.values()))
    return pairs | {name: keys_b[key] for key, name in keys_a.items() if key in keys_b}


def _check_names(a: Model, b: Model, settings: Settings) -> None:
    frames_a, frames_b = ([*model.links, *model.sites] for model in (a, b))
    for model, names, prefix, mapped in (
        (a, [*frames_a, *a.joints], settings.prefix_a, list(settings.mapping)),
        (b, [*frames_b, *b.joints], settings.prefix_b, list(settings.mapping.values())),
    ):
        if not any(name.startswith(prefix) for name in names):
            raise InputError(f"no link, site or joint starts with the prefix {prefix!r}", file=model.path)
        for name in mapped:
            if name not in names:
                raise InputError(unknown("link, site or joint", name, names), file=model.path)
            if mapped.count(name) > 1:
                raise InputError(f"{name!r} is mapped twice", file=model.path)
    for first, second in settings.mapping.items():
        if not (first in frames_a and second in frames_b) and not (first in a.joints and second in b.joints):
            raise InputError(f"{first!r} cannot be mapped to {second!r}: one is a joint and the other is not")


def _side(label: str, model: Model, links: Mapping[str, str], joints: Mapping[str, str]) -> Side:
    mover: dict[str, str] = {}
    first_matched: dict[str, str] = {}
    for name, link in model.links.items():
        mover[name] = (link.joint and joints.get(link.joint.name)) or mover.get(link.parent or "", "")
        if name in links:
            first_matched.setdefault(mover[name], links[name])
    owner: dict[str, str] = {}
    for name, link in model.links.items():
        if name in links or link.parent is None:
            owner[name] = links[name]
        elif mover[name] == mover[link.parent]:
            owner[name] = owner[link.parent]
        else:
            owner[name] = first_matched.get(mover[name], owner[link.parent])
    return Side(label, model, links, joints, mover, owner)
