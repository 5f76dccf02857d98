"""Mimics and joint equalities, which neither the mass matrix nor the bias can show."""

from collections.abc import Mapping

from openarm_validation.comparison.context import STRUCTURAL, Context
from openarm_validation.comparison.matching import Side
from openarm_validation.model.drives import Tie, close, is_linear, ties
from openarm_validation.text.wording import figure

_Relation = tuple[float, float]  # multiplier and offset
_Polynomials = dict[tuple[str, str | None], tuple[float, ...]]  # by follower and leader, if any, under A's names


def compare_couplings(context: Context) -> set[str]:
    """Returns the joints whose couplings differ, by A's names."""
    in_a = context.match.in_b.joints
    words: dict[str, list[str]] = {}  # for each follower, what A and what B says
    differing: set[str] = set()

    def report(follower: str, leader: str | None, *said: str) -> None:
        differing.update({follower, leader or follower})
        words[follower] = [new or old for new, old in zip(said, words.get(follower, ["", ""]), strict=True)]

    ties_a, ties_b, joints = ties(context.a), ties(context.b), context.match.joints
    stated = [(c.follower, c.leader) for c in context.a.couplings if is_linear(c)]
    stated += [(in_a.get(c.follower, ""), in_a.get(c.leader or "")) for c in context.b.couplings if is_linear(c)]
    for follower, leader in stated:
        if follower in joints and leader is not None and leader in joints and not {follower, leader} <= differing:
            mine, theirs = _relation(ties_a, follower, leader), _relation(ties_b, joints[follower], joints[leader])
            if not _same(context, follower, leader, mine, theirs):
                report(follower, leader, _equation(mine, leader), _equation(theirs, leader))

    curved_a, curved_b = (_beyond_ties(context, *each) for each in zip(context.sides, (ties_a, ties_b), strict=True))
    for follower, leader in curved_a | curved_b:
        first, second = curved_a.get((follower, leader), ()), curved_b.get((follower, leader), ())
        if follower in joints and not close(first, second, context.tolerance):
            report(follower, leader, _polynomial(first, leader), _polynomial(second, leader))

    for follower, (in_first, in_second) in words.items():
        message = f"coupling {in_first or 'none'} against {in_second or 'none'}"
        context.cause("coupling", follower, message, STRUCTURAL / 2)
    return differing


def _beyond_ties(context: Context, side: Side, tied: Mapping[str, Tie]) -> _Polynomials:
    """Locks, curves, and linear couplings that contradict the others."""
    found: _Polynomials = {}
    for coupling in side.model.couplings:
        follower, leader = side.joints.get(coupling.follower, coupling.follower), coupling.leader
        if leader is None or not any(coupling.polynomial[1:]):
            found[follower, None] = coupling.polynomial[:1]
        elif coupling.follower in tied and leader in tied:
            implied = _relation(tied, coupling.follower, leader) or ()
            if not close(coupling.polynomial[::-1], implied, context.tolerance):
                found[follower, side.joints.get(leader, leader)] = coupling.polynomial
    return found


def _relation(tied: Mapping[str, Tie], follower: str, leader: str) -> _Relation | None:
    if tied[follower].root != tied[leader].root:
        return None
    multiplier = tied[follower].multiplier / tied[leader].multiplier
    return multiplier, tied[follower].offset - multiplier * tied[leader].offset


def _same(context: Context, follower: str, leader: str, a: _Relation | None, b: _Relation | None) -> bool:
    if a is None or b is None:
        return False
    # A flipped axis is the cause, whether or not the coupling was written to follow it.
    sign_follower, sign_leader = (-1 if name in context.flipped else 1 for name in (follower, leader))
    scale = context.size if context.a.joints[follower].kind == "prismatic" else 1.0
    return any(
        close(a[0], multiplier, context.tolerance) and close(a[1], offset, context.tolerance, scale)
        for multiplier, offset in (b, (b[0] * sign_follower * sign_leader, b[1] * sign_follower))
    )


def _equation(relation: _Relation | None, leader: str) -> str:
    if relation is None:
        return ""
    multiplier, offset = relation
    return f"{multiplier:.12g} × {leader}" + (f" {'+' if offset > 0 else '-'} {abs(offset):.12g}" if offset else "")


def _polynomial(coefficients: tuple[float, ...], leader: str | None) -> str:
    if len(coefficients) == 1:
        return f"locked at {coefficients[0]:.12g}"
    return f"the polynomial {figure(coefficients, 12)} of {leader}" if coefficients else ""
