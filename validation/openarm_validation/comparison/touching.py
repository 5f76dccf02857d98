"""Which pairs of links may touch, and which do at the sampled poses."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping

from openarm_validation.comparison.context import AT_THE_LIMIT, Context
from openarm_validation.model.contacts import NoContacts, masked_pairs, never_tested, overlaps
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.robot import SCENERY, SELF_COLLISION, LinkPair, link_pair
from openarm_validation.results.values import Measure
from openarm_validation.text.wording import counted, millimetres

# An overlap shallower than this, in metres, may come and go with rounding.
_SHALLOW = 1e-4
_KINEMATIC = ("parent", "joint-type", "axis", "frame")


def compare_contacts(context: Context, differing: Collection[str]) -> None:
    """`differing` are the rigid bodies, by their movers, whose shapes are already known to differ."""
    a, b, match = context.a, context.b, context.match
    if a.excludes is None or b.excludes is None:
        if a.excludes or b.excludes:
            context.not_compared.append("excluded pairs: a URDF has no SRDF, so the other file's are used for both")
        skipped = _renamed({*(a.excludes or ()), *never_tested(a)}, match.in_a.mover)
        skipped |= _renamed({*(b.excludes or ()), *never_tested(b)}, match.in_b.mover)
    elif len(off := [side.label for side in context.sides if SELF_COLLISION in side.model.disabled]) == 1:
        context.cause("exclude", "all links", f"self-collision is switched off in {off[0]}", AT_THE_LIMIT / 4)
        return
    else:
        skipped = _renamed(_compare_excludes(context), match.in_a.mover)
    if not context.settings.contacts:
        return
    if any(side.lost_links() for side in context.sides) or any(cause.kind in _KINEMATIC for cause in context.causes):
        context.not_compared.append("contacts, because the links move differently")
        return

    found = []
    # A link with scenery in either file counts in neither: its other shapes cannot be told from that.
    scenery = {side.owner[x.link] for side in context.sides for x in side.model.shapes if x.kind in SCENERY}
    for index, each in enumerate(context.sides):
        try:
            rows = overlaps(each.model, [pair[index].name for pair in context.moving], context.q)
        except NoContacts as reason:
            context.contact_failure = f"in {each.label}, {reason}"
            context.not_compared.append(f"contacts: {context.contact_failure}")
            return
        deepest: dict[tuple[int, LinkPair], tuple[float, LinkPair]] = {}
        for number, row in enumerate(rows):
            for (first, second), depth in sorted(row.items(), key=lambda item: item[1]):
                bodies = link_pair(each.mover[first], each.mover[second])
                owners = link_pair(each.owner[first], each.owner[second])
                if bodies not in skipped and scenery.isdisjoint(owners) and not any(n in differing for n in bodies):
                    deepest[number, bodies] = (depth, owners)
        found.append(deepest)

    threshold = max(_SHALLOW, 10 * context.length_tolerance)
    one_sided = [
        (side, links, depth)
        for side, mine, theirs in (("A", found[0], found[1]), ("B", found[1], found[0]))
        for key, (depth, links) in mine.items()
        if depth > threshold and key not in theirs
    ]
    counts = Counter((side, links) for side, links, _ in one_sided)
    # A link that has stopped colliding shows in each of its pairs: name it once.
    while counts:
        (side, link), _ = Counter((s, name) for s, links in counts for name in links).most_common(1)[0]
        pairs = [links for s, links in counts if s == side and link in links]
        depth = max(depth for s, links, depth in one_sided if s == side and links in pairs)
        others = ", ".join(links[links[0] == link] for links in pairs)
        times = counted(sum(counts.pop((side, links)) for links in pairs), "time")
        message = f"touches {others} only in {side}: {times} in {len(context.q)} poses, up to {millimetres(depth)} deep"
        context.cause("contact", link, message, AT_THE_LIMIT / 4)
    where = one_sided[0][1][0] if one_sided else ""
    context.measures.append(Measure("contacts in one only", len(one_sided), 0, "", where))


def _renamed(pairs: Iterable[LinkPair], names: Mapping[str, str]) -> set[LinkPair]:
    return {link_pair(names[first], names[second]) for first, second in pairs}


def _compare_excludes(context: Context) -> set[LinkPair]:
    excluded, solid, automatic = [], [], set()
    for side in context.sides:
        links = side.model.solid_links
        excluded.append(_renamed(filter(links.issuperset, side.model.excludes or ()), side.owner))
        solid.append({side.owner[name] for name in links})
        automatic |= _renamed(never_tested(side.model), side.owner)
    for index, side in enumerate(context.sides):  # masks can say the same as the other file's excludes
        if isinstance(engine := side.model.engine, MujocoEngine):
            masked = _renamed(masked_pairs(side.model, engine.model)[0], side.owner)
            excluded[index] |= masked & excluded[1 - index]
    differing = set(filter((solid[0] & solid[1]).issuperset, (excluded[0] ^ excluded[1]) - automatic))
    for pair in sorted(differing):
        message = f"contact with {pair[1]} is excluded only in {'A' if pair in excluded[0] else 'B'}"
        context.cause("exclude", pair[0], message, AT_THE_LIMIT / 4)
    return differing
