"""Mass, COM and tensor of each link, with links that only one file has added to the link they are fixed to."""

from collections import defaultdict

import numpy as np

from openarm_validation.comparison.context import ACCELERATION, STRUCTURAL, Context
from openarm_validation.model.drives import close
from openarm_validation.model.kinematics import inverse, norm
from openarm_validation.model.robot import Array, Inertial, Link
from openarm_validation.model.soundness import inertial_error
from openarm_validation.text.wording import against, listed, masses, millimetres

# Below this share of the whole robot's mass or inertia a link is a frame, whatever token values it has.
_NEGLIGIBLE = 1e-4


def merged_inertials(context: Context) -> dict[str, tuple[Inertial, Inertial]]:
    """For each matched link, A's and B's inertial of all that it owns, each in its own world at the zero pose."""
    return {name: (_total(mine), _total(theirs)) for name, (mine, theirs) in _members(context).items()}


def compare_inertials(context: Context) -> None:
    members = _members(context)
    bodies: dict[str, dict[str, tuple[Inertial, Inertial]]] = defaultdict(dict)
    for name, (in_a, in_b) in members.items():
        if any(link.mass_from == "unknown" for link in (*in_a, *in_b)):
            context.not_compared.append(f"the inertial of {name}, which comes from a mesh that is missing")
        else:
            bodies[context.match.in_a.mover[name]][name] = (_total(in_a), _total(in_b).moved(context.X_AB[name]))
    floor = _NEGLIGIBLE * sum(abs(mine.mass) for body in bodies.values() for mine, _ in body.values())

    compared = {}
    for body in bodies.values():
        unequal = [name for name, pair in body.items() if any(_differences(context, *pair, floor))]
        if len(unequal) > 1 and not any(inertial_error(name, each) for name in unequal for each in body[name]):
            whole_a, whole_b = map(Inertial.total, zip(*body.values(), strict=True))
            if not any(_differences(context, whole_a, whole_b, floor)):
                context.harmless("mass", listed(unequal), "share the inertial of their rigid body differently")
                compared[unequal[0]] = (whole_a, whole_b)
                continue
        compared |= body
        for name in unequal:
            _report(context, name, members[name], floor)

    _report_phantoms(context)

    pairs = compared.items()
    masses_a, tensors_a = [abs(a.mass) for a, _ in compared.values()], [norm(a.tensor) for a, _ in compared.values()]
    context.measure("link masses", "kg", {n: abs(a.mass - b.mass) for n, (a, b) in pairs}, max(masses_a, default=0))
    tensors = {name: float(np.abs(a.tensor - b.tensor).max()) for name, (a, b) in pairs}
    context.measure("link tensors", "kg·m²", tensors, max(tensors_a, default=0))


def _report_phantoms(context: Context) -> None:
    """Bodies of a USD that state no mass, unless the other file has the same fault."""
    found = [
        [each.subject for each in side.model.findings if (each.rule, each.severity) == ("phantom-mass", "error")]
        for side in context.sides
    ]
    in_a = [set(map(side.name_in_a, names)) for side, names in zip(context.sides, found, strict=True)]
    for side, names in zip(context.sides, found, strict=True):
        for name in names:
            if side.name_in_a(name) not in in_a[0] & in_a[1]:
                X_OL = inverse(context.a.links[side.owner[name]].X_WL) @ context.in_a_world(side, name)
                worth, effect = context.worth(side.owner[name], 1.0, X_OL[:3, 3])
                message = f"has no mass in {side.label}, so PhysX gives it 1 kg{worth}"
                context.cause("mass", side.name_in_a(name), message, effect)


def same_inertial(context: Context, a: Inertial, b: Inertial) -> bool:
    return not any(_differences(context, a, b, 0.0))


def _members(context: Context) -> dict[str, tuple[list[Link], list[Link]]]:
    members: dict[str, tuple[list[Link], list[Link]]] = {name: ([], []) for name in context.match.links}
    for index, side in enumerate(context.sides):
        for name, link in side.model.links.items():
            members[side.owner[name]][index].append(link)
    return members


def _total(links: list[Link]) -> Inertial:
    return Inertial.total([link.inertial.moved(link.X_WL) for link in links])


def _differences(context: Context, a: Inertial, b: Inertial, floor: float) -> tuple[bool, bool, bool]:
    """Whether mass, COM and tensor differ."""
    has_mass = min(abs(a.mass), abs(b.mass)) > context.tolerance * floor
    # A tensor's rounding adds to that of the rotations that express it.
    noise = 2 * context.tolerance * max(norm(a.tensor), norm(b.tensor), floor * (_NEGLIGIBLE * context.size) ** 2)
    return (
        not close(a.mass, b.mass, context.tolerance, floor),
        has_mass and norm(a.com - b.com) > context.length_tolerance,
        (has_mass or a.mass == b.mass == 0) and norm(a.tensor - b.tensor) > noise,
    )


def _report(context: Context, name: str, members: tuple[list[Link], list[Link]], floor: float) -> None:
    X_LW = inverse(context.a.links[name].X_WL)
    into_link = {"A": X_LW, "B": X_LW @ context.X_AB[name]}
    own = {"A": context.a.links[name], "B": context.b.links[context.match.links[name]]}
    extra = [
        (side, link)
        for side, links in zip("AB", members, strict=True)
        for link in links
        if link is not own[side] and abs(link.inertial.mass) > context.tolerance * floor
    ]
    a, b = (_total(links).moved(into_link[side]) for side, links in zip("AB", members, strict=True))
    # If the matched links weigh the same without the others, those were not merged but left out.
    same_alone = close(own["A"].inertial.mass, own["B"].inertial.mass, context.tolerance, floor)
    if same_alone and not close(a.mass, b.mass, context.tolerance, floor) and len({side for side, _ in extra}) == 1:
        for side, link in extra:
            _report_left_out(context, name, side, link, _total([link]).moved(into_link[side]))
        a, b = (_total([own[side]]).moved(into_link[side]) for side in "AB")
        extra = []
    merged = f" (with {listed(f'{link.name} of {side}' for side, link in extra)})" if extra else ""
    _report_figures(context, name, a, b, merged, floor)


def _report_left_out(context: Context, owner: str, side: str, link: Link, inertial: Inertial) -> None:
    if link.joint is None:  # a joint that only one file has is a cause already
        worth, effect = context.worth(owner, inertial.mass, inertial.mass * inertial.com)
        context.withdraw("missing", link.name)
        message = f"only in {side}, and the other file has its {inertial.mass:.4g} kg nowhere{worth}"
        context.cause("missing", link.name, message, effect)


def _report_figures(context: Context, name: str, a: Inertial, b: Inertial, merged: str, floor: float) -> None:
    """`a` and `b` are in the frame of A's link."""
    mass_differs, com_differs, tensor_differs = _differences(context, a, b, floor)
    faults = {side: inertial_error(name, each) for side, each in (("A", a), ("B", b))}
    impossible = [(side, fault.rule) for side, fault in faults.items() if fault]

    def cause(kind: str, message: str, effect: float) -> None:
        sides = [side for side, rule in impossible if rule == kind]
        suffix = f"; impossible in {' and '.join(sides)}" if sides else ""
        context.cause(kind, name, message + suffix, max(effect, STRUCTURAL / 10) if len(sides) == 1 else effect)

    if mass_differs:
        heavier = a if abs(a.mass) > abs(b.mass) else b
        worth, effect = context.worth(name, a.mass - b.mass, (a.mass - b.mass) * heavier.com)
        cause("mass", f"{masses(a.mass, b.mass)}{merged}{worth}", effect)
    if com_differs:
        worth, effect = context.worth(name, 0.0, min(a.mass, b.mass) * (a.com - b.com))
        where = against((1e3 * a.com).round(9), (1e3 * b.com).round(9), "mm")
        cause("com", f"COM {millimetres(norm(a.com - b.com))} apart{merged}, {where}{worth}", effect)
    # A tensor that follows a changed mass, as from a changed density, has that as its cause.
    if tensor_differs and not (mass_differs and _alike(context, a.tensor * b.mass, b.tensor * a.mass)):
        effect = context.share(None, ACCELERATION * norm(a.tensor - b.tensor))
        cause("tensor", _tensor_difference(context, a.tensor, b.tensor) + merged, effect)


def _alike(context: Context, a: Array, b: Array) -> bool:
    return norm(a - b) <= 2 * context.tolerance * max(norm(a), norm(b))


def _tensor_difference(context: Context, a: Array, b: Array) -> str:
    diagonal_a, diagonal_b = np.diag(np.diag(a)), np.diag(np.diag(b))
    for side, tensor, other_diagonal in (("A", a, diagonal_b), ("B", b, diagonal_a)):
        if _alike(context, tensor, other_diagonal):
            return f"the tensor in {side} has no products of inertia"
    if _alike(context, a, 2 * diagonal_b - b):
        return "the products of inertia have opposite signs"
    if a.any() and b.any() and _alike(context, a / norm(a), b / norm(b)):
        return f"the tensor in B is {norm(b) / norm(a):.6g} times that in A"
    row, column = sorted(np.unravel_index(np.argmax(np.abs(a - b)), a.shape))
    digits = 14 - int(np.log10(max(norm(a), norm(b))))  # hides the rounding of the change of frame
    values = against(round(a[row, column], digits), round(b[row, column], digits), "kg·m²")
    entry = f"I{'xyz'[row]}{'xyz'[column]} {values}"
    if _alike(context, *np.linalg.eigvalsh([a, b]).astype(float)):
        return f"the tensor has the same principal moments about other axes: {entry}"
    return f"tensor differs by {100 * norm(a - b) / max(norm(a), norm(b)):.3g} %: {entry}"
