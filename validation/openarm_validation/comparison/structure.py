"""The two trees: what only one file has, what is named differently, and what hangs elsewhere."""

from os.path import commonprefix

from openarm_validation.comparison.context import AT_THE_LIMIT, STRUCTURAL, Context
from openarm_validation.comparison.matching import Side
from openarm_validation.model.robot import WORLD, Model
from openarm_validation.text.wording import listed


def compare_structure(context: Context) -> None:
    match = context.match
    if not match.joints and context.a.joints and context.b.joints:
        prefixes = [commonprefix(list(model.joints)) for model in (context.a, context.b)]  # noqa: RUF071
        example = f" (A's start with {prefixes[0]!r} and B's with {prefixes[1]!r})" if any(prefixes) else ""
        message = f"none has the same name in both files; give a prefix or a mapping{example}"
        context.cause("name", "joints", message, 2 * STRUCTURAL)
    _only_in(context, match.in_a, context.b)
    _only_in(context, match.in_b, context.a)

    for first, second in match.joints.items():
        mine, theirs = context.a.joints[first], context.b.joints[second]
        if mine.kind != theirs.kind:
            context.cause("joint-type", first, f"{mine.kind} against {theirs.kind}", STRUCTURAL)
        if first in match.inferred_joints and first != second and mine.scalar:
            if mine.named and theirs.named:
                context.cause("name", first, f"is called {second} in B; map the names if that is meant", AT_THE_LIMIT)
            else:
                context.harmless("name", first, f"matched with {second} by the link that it moves")
    renamed = [
        f"{first} = {second}"
        for first, second in match.links.items()
        if first in match.inferred_links
        and first != second
        and context.a.links[first].role == context.b.links[second].role == "link"
    ]
    if renamed:
        context.harmless("name", "links matched by their place in the tree", listed(renamed, len(renamed)))
    _compare_parents(context)


def _only_in(context: Context, mine: Side, other: Model) -> None:
    side, model, links = mine.label, mine.model, mine.links
    alone = {name: joint for name, joint in model.joints.items() if name not in mine.joints}
    for joint in alone.values():
        subject = joint.name if joint.named else joint.link
        on_the_world = model.heads[model.links[joint.link].parent or WORLD] == WORLD
        if joint.kind == "floating" and not other.placed and on_the_world:
            context.not_compared.append(f"the base floats in {side}; the other file does not say whether it is fixed")
        elif joint.link in links:
            kinds = (joint.kind, "fixed") if side == "A" else ("fixed", joint.kind)
            context.cause("joint-type", subject, " against ".join(kinds), STRUCTURAL)
        else:
            context.cause("missing", subject, f"this joint is only in {side}", STRUCTURAL)
    for name, link in model.links.items():
        if name not in links and link.role == "link":
            owner = mine.owner[name]
            content = f"{link.inertial.mass:.4g} kg, counted with {owner}" if link.inertial.mass else "a massless frame"
            context.unmatched.append(f"link {name} is only in {side} ({content})")
            if context.settings.strict and not (link.joint and link.joint.name in alone):
                context.cause("missing", name, f"this link is only in {side}", AT_THE_LIMIT)
    if sites := [name for name in model.sites if name not in links]:
        context.unmatched.append(f"sites only in {side}: {listed(sites, len(sites))}")


def _compare_parents(context: Context) -> None:
    """Each matched joint must hang on the same rigid body in both files, and each matched link belong to the same."""
    match, a, b = context.match, context.a, context.b
    for first, second in match.joints.items():
        mine, theirs = a.links[a.joints[first].link].parent or WORLD, b.links[b.joints[second].link].parent or WORLD
        if match.in_a.mover[mine] != match.in_b.mover[theirs]:
            context.cause("parent", first, f"hangs on {mine} against {theirs}", STRUCTURAL)
    misplaced = {first for first, second in match.links.items() if match.in_a.mover[first] != match.in_b.mover[second]}
    for first, second in match.links.items():
        link = a.links[first]
        if first in misplaced and (link.joint or match.in_a.owner[link.parent or WORLD] not in misplaced):
            movers = (match.in_a.mover[first] or "the world", match.in_b.mover[second] or "the world")
            context.cause("parent", first, f"moves with {movers[0]} against {movers[1]}", 1.1 * STRUCTURAL)
