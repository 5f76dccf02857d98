"""Which link and joint of A is which of B."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from openarm_validation.comparison.settings import Settings
from openarm_validation.errors import InputError, unknown
from openarm_validation.model import WORLD, Model


@dataclass(frozen=True)
class Grouping:
    """How one file's links fall into the parts that both files share. Keys are its own names, values are A's.

    `mover` is the nearest matched joint above a link, or "" for the world: links with one mover are one rigid body.
    `owner` is the matched link that a link counts towards: itself, or the one it is merged into in the other file.
    """

    mover: Mapping[str, str]
    owner: Mapping[str, str]


@dataclass(frozen=True)
class Match:
    """`links` and `joints` take A's names to B's, in A's order. Matched sites are links in `a` and `b`."""

    a: Model
    b: Model
    links: Mapping[str, str]
    joints: Mapping[str, str]
    inferred_links: Collection[str]  # matched by their place in the tree, not by name
    inferred_joints: Collection[str]
    in_a: Grouping
    in_b: Grouping

    def name_in_a(self, side: str, name: str) -> str:
        pairs = () if side == "A" else (*self.links.items(), *self.joints.items())
        return next((first for first, second in pairs if second == name), name)


def match_models(a: Model, b: Model, settings: Settings) -> Match:
    _check_names(a, b, settings)
    joints = _by_name(_named_joints(a), _named_joints(b), settings)
    links = {WORLD: WORLD} | _by_name(_named_links(a), _named_links(b), settings)
    # A frame is often a link in URDF and a site in MJCF.
    frames = _by_name(_spare_frames(a, links), _spare_frames(b, set(links.values())), settings)
    a, b = _with_sites(a, frames.keys()), _with_sites(b, frames.values())
    links |= frames
    named_links, named_joints = set(links), set(joints)

    taken = set(joints.values())
    for first, second in links.items():
        mine, theirs = a.links[first].joint, b.links[second].joint
        if mine and theirs and mine.name not in joints and theirs.name not in taken:
            joints[mine.name] = theirs.name
    # Rigid bodies that share no name are matched through the joint that moves them, or as the base.
    held_a = {a.heads[name] for name in links if name != WORLD and a.links[name].role != "site"}
    held_b = {b.heads[name] for name in links.values() if name != WORLD and b.links[name].role != "site"}
    heads = [(a.joints[first].link, b.joints[second].link) for first, second in joints.items()]
    roots_a, roots_b = ([name for name in _named_links(m) if m.links[name].parent == WORLD] for m in (a, b))
    if len(roots_a) == len(roots_b) == 1 and all(_is_base(m, roots[0]) for m, roots in ((a, roots_a), (b, roots_b))):
        heads.append((roots_a[0], roots_b[0]))
    for first, second in heads:
        if a.heads[first] not in held_a and b.heads[second] not in held_b:
            links[first] = second
            held_a.add(a.heads[first])
            held_b.add(b.heads[second])
            mine, theirs = a.links[first].joint, b.links[second].joint
            if mine and theirs and mine.kind == theirs.kind == "floating":
                joints[mine.name] = theirs.name

    links = {name: links[name] for name in a.links if name in links}
    joints = {name: joints[name] for name in a.joints if name in joints}
    return Match(
        a,
        b,
        links,
        joints,
        inferred_links=links.keys() - named_links,
        inferred_joints=joints.keys() - named_joints,
        in_a=_grouping(a, {name: name for name in links}, {name: name for name in joints}),
        in_b=_grouping(b, {second: first for first, second in links.items()}, {y: x for x, y in joints.items()}),
    )


def _is_base(model: Model, name: str) -> bool:
    joint = model.links[name].joint
    return joint is None or joint.kind == "floating"


def _named_links(model: Model) -> list[str]:
    return [name for name, link in model.links.items() if link.role == "link" and name != WORLD]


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
            raise InputError(f"{model.path}: no link, site or joint starts with the prefix {prefix!r}")
        for name in mapped:
            if name not in names:
                raise InputError(f"{model.path}: {unknown('link, site or joint', name, names)}")
            if mapped.count(name) > 1:
                raise InputError(f"{model.path}: {name!r} is mapped twice")
    for first, second in settings.mapping.items():
        if not (first in frames_a and second in frames_b) and not (first in a.joints and second in b.joints):
            raise InputError(f"{first!r} cannot be mapped to {second!r}: one is a joint and the other is not")


def _grouping(model: Model, links: Mapping[str, str], joints: Mapping[str, str]) -> Grouping:
    mover: dict[str, str] = {}
    first_matched: dict[str, str] = {}
    for name, link in model.links.items():
        mover[name] = (
            joints[link.joint.name] if link.joint and link.joint.name in joints else mover.get(link.parent or "", "")
        )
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
    return Grouping(mover, owner)
