"""How a stated joint or link fits its parts. The findings are plain figures, cached by all that they depend on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from openarm_pipeline.base.spatial import Array, Pose
from openarm_pipeline.geometry import cache
from openarm_pipeline.geometry.contact.interference import Interference
from openarm_pipeline.geometry.contact.mates import EXACT, REACH, hub_radius, shared_axes, without_spinners
from openarm_pipeline.geometry.contact.rounds import Line, Round
from openarm_pipeline.geometry.contact.solid import Solid, Surface, clusters, near_pairs, nearest, size_of

_SKEW = math.radians(0.5)
_MARGIN = 2e-3  # m, round the faces where two links meet
_CLEARANCE = 3e-3  # m, between the parts of one link: a washer or spacer is often not drawn
_AROUND = np.exp(2j * np.pi * np.arange(72) / 72).view(float).reshape(-1, 2)


@dataclass(frozen=True)
class JointFit:
    """Lengths in metres. Each finding is zero or empty where nothing is wrong."""

    gap: float
    """Between the parent's and the child's `nearest` parts."""
    nearest: Sequence[str]
    meeting: Sequence[float] = ()
    """The middle of the faces where the links meet, if the axis passes `beside` them."""
    beside: float = 0.0
    feature: str = ""
    """A bore or bolt circle that the axis should be on, but has a `miss` or `skew` from."""
    feature_centre: Sequence[float] = ()
    feature_axis: Sequence[float] = ()
    miss: float = 0.0
    skew: float = 0.0
    clashing: Sequence[str] = ()
    """The parent's and the child's part that every allowed step drives into each other."""
    clash_step: float = 0.0
    on_bores: bool = False


@dataclass(frozen=True)
class Island:
    """Parts that are `gap` from the `nearest` of the largest group of their link."""

    parts: Sequence[str]
    gap: float
    nearest: str


def _digests(solids: Sequence[Solid]) -> list[str]:
    return [solid.digest for solid in solids]


def _slack(solid: Solid) -> float:
    """A box only shows roughly where its part is."""
    return _CLEARANCE + (0.01 if solid.exact else 0.25) * solid.size


def _islands(solids: Sequence[Solid], bridges: Sequence[Solid]) -> list[Island]:
    groups = [[solid for solid in group if solid not in bridges] for group in clusters([*solids, *bridges], _slack)]
    main, *others = sorted(filter(None, groups), key=lambda group: -sum(solid.inertia.mass for solid in group))
    closest = [nearest(group, main) for group in others]
    return [
        Island([solid.name for solid in group], gap, solid.name)
        for group, (gap, _, solid) in zip(others, closest, strict=True)
    ]


def islands(solids: Sequence[Solid], bridges: Sequence[Solid]) -> list[Island]:
    """The groups of solids that hang apart from the largest. `bridges` may join them, but need not."""
    key = _digests(solids), _digests(bridges)
    rows = cache.remembered(lambda: list(map(asdict, _islands(solids, bridges))), "islands", *key)
    return [Island(**row) for row in rows]


def beside(line: Line, points: Array) -> float:
    """How far the line passes outside the points' convex hull."""
    return max(0.0, float((line.flattened(points) @ _AROUND.T).min(axis=0).max()))


def _with_meeting(fit: JointFit, line: Line, parent: Sequence[Solid], child: Sequence[Solid]) -> JointFit:
    reach = fit.gap + REACH
    pairs = [(a, b) for pair in near_pairs(parent, child, reach) for a, b in (pair, pair[::-1]) if a.exact and b.exact]
    faces = Surface.from_union([a.facing(b, reach)[0] for a, b in pairs])
    hidden = any(not solid.exact and not beside(line, solid.mesh.vertices) for solid in (*parent, *child))
    if faces.area and fit.gap <= REACH and not hidden:
        distance, middle = beside(line, faces.points), faces.areas @ faces.points / faces.area
    else:  # what joins them is not drawn, so the axis can only be held to pass by both
        outlines = [np.vstack([solid.mesh.vertices for solid in link]) for link in (parent, child)]
        distance = max(beside(line, outline) for outline in outlines)
        middle = np.mean([solid.inertia.com for solid in (*parent, *child) if solid.name in fit.nearest], axis=0)
    return replace(fit, meeting=middle.tolist(), beside=distance) if distance > fit.gap + _MARGIN else fit


def _with_feature(fit: JointFit, line: Line, solid: Solid, found: Round) -> JointFit:
    return replace(
        fit,
        feature=f"the {found} of {solid.name}",
        feature_centre=found.centre.tolist(),
        feature_axis=found.axis.tolist(),
        miss=line.miss(found),
        skew=line.angle(found),
    )


def _with_clash(
    fit: JointFit, interference: Interference, motion: Callable[[float], Pose], steps: Sequence[float]
) -> JointFit:
    """A link may be saved against its stop, so one free direction is enough."""
    found = fit
    for step in steps:
        clashes = ((q, clash) for q in (step / 2, step) if (clash := interference.clash(motion(q))))
        if (first := next(clashes, None)) is None:
            return fit
        if abs(first[0]) > abs(found.clash_step):
            found = replace(fit, clashing=[first[1].fixed, first[1].moving], clash_step=first[0])
    return found


def _hinge_fit(fit: JointFit, line: Line, parent: Sequence[Solid], child: Sequence[Solid]) -> tuple[JointFit, float]:
    """With the findings about the axis' place, and the hub's radius."""
    mates = shared_axes(parent, child)
    near = list(dict.fromkeys(solid for pair in near_pairs(parent, child, fit.gap + REACH) for solid in pair))
    hub = hub_radius(line, mates, near)
    if any(mate.holds(line, _SKEW) for mate in mates):
        return replace(fit, on_bores=True), hub
    features = [(solid, found) for solid in near for found in solid.rounds]
    supported = any(line.holds(found, EXACT, _SKEW) for _, found in features)
    # Features that were made for each other outweigh one that happens to be on the axis.
    wanted = [mate for mate in mates if mate.fitting] or ([] if supported else mates)
    rivals = [(mate.solids[0], mate.rounds[0]) for mate in wanted]
    if not rivals and not supported:
        rivals = [(solid, r) for solid, r in features if r.kind == "bore" and line.holds(r, r.reach, math.radians(10))]
    if rivals:
        return _with_feature(fit, line, *max(rivals, key=lambda rival: rival[1].diameter)), hub
    return _with_meeting(replace(fit, on_bores=supported), line, parent, child), hub


def _joint_fit(
    parent: Sequence[Solid], child: Sequence[Solid], line: Line, slides: bool, steps: Sequence[float], deflection: float
) -> JointFit:
    gap, ours, theirs = nearest(parent, child, enough=EXACT)
    fit = JointFit(gap, [ours.name, theirs.name])
    fixed, moving = ([solid for solid in link if solid.exact] for link in (parent, child))
    if slides:
        sliding = Interference(fixed, moving, deflection)
        return _with_clash(fit, sliding, lambda q: Pose(position=q * line.axis), steps)
    fit, hub = _hinge_fit(fit, line, parent, child)
    if fit.feature or fit.beside:
        return fit
    heights = line.heights(np.vstack([solid.mesh.vertices for solid in (*parent, *child)]))
    if (along := max(heights.min(), -heights.max())) > size_of([*parent, *child]) / 2:
        return replace(fit, meeting=ours.inertia.com.tolist(), beside=float(along))
    if fit.on_bores:
        fixed, moving = without_spinners(line, fixed), without_spinners(line, moving)
    return _with_clash(fit, Interference.about(line, fixed, moving, deflection, hub), line.turn, steps)


def joint_fit(
    parent: Sequence[Solid], child: Sequence[Solid], line: Line, slides: bool, steps: Sequence[float], deflection: float
) -> JointFit:
    """For a joint at the line's centre, which can move by each of `steps`. Each side needs an exact solid."""
    key = _digests(parent), _digests(child), line.centre.tolist(), line.axis.tolist(), slides, list(steps), deflection
    found = cache.remembered(lambda: asdict(_joint_fit(parent, child, line, slides, steps, deflection)), "joint", *key)
    return JointFit(**found)
