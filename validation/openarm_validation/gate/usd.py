"""The USD against the other formats, as far as its single precision goes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

import numpy as np

from openarm_validation.comparison.compare import compare_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.gate.gaps import Gap, as_check, gap
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.kinematics import inverse, norm
from openarm_validation.model.robot import MASSLESS, NO_LIMIT, Inertial, Model, Shape
from openarm_validation.readers import evidence
from openarm_validation.readers.manifest import Variant
from openarm_validation.results.values import Check, Finding

SINGLE = 1e-6
"""A figure is off by up to 6e-8 of itself, and a rotation or a tensor by several times that."""

# Every figure is compared by itself, so a few poses prove the rest. Equal shapes and excludes make equal contacts.
_POSES = 5
_MOST_BORROWED = 1.001e-3  # of the link that lends it
_MOST_TOKEN = 1.001e-9  # kg, and kg·m²
# Hand-written MJCF in these sections may change what no URDF can contradict: gains, armature or friction.
_MOTOR_SECTIONS = {"default", "actuator", "include"}
_BODY_CAUSES = {"mass", "com", "tensor", "frame", "axis", "parent"}


def usd_settings(mjcf: Model) -> Settings:
    farthest = max(norm(link.X_WL[:3, 3]) for link in mjcf.links.values())  # a mount's position is rounded too
    tolerance = max(SINGLE, float(np.finfo(np.float32).eps) * farthest / mjcf.size)
    return Settings(tolerance, poses=_POSES, strict=True, contacts=False)


def without_borrowed_mass(usd: Model, mjcf: Model, link_names: Mapping[str, str]) -> Model:
    """With the mass that a massless link borrowed, to be a body, back in the heaviest link that it is welded to.

    Where there is none, it has a token mass. A link that has more than either keeps it, and so differs.
    """
    links = dict(usd.links)
    for link in mjcf.links.values():
        if link.inertial.mass or not (own := links.get(link_names.get(link.name, link.name))) or not own.inertial.mass:
            continue
        welded = (each for each in mjcf.links.values() if mjcf.heads[each.name] == mjcf.heads[link.name])
        heaviest = max(welded, key=lambda each: each.inertial.mass)
        lender = links.get(link_names.get(heaviest.name, heaviest.name))
        if link.inertial.tensor.any() or not heaviest.inertial.mass:
            if own.inertial.mass <= _MOST_TOKEN:
                tensor = own.inertial.tensor * (np.abs(own.inertial.tensor).max() > _MOST_TOKEN)
                links[own.name] = replace(own, inertial=replace(MASSLESS, tensor=tensor))
        elif lender and own.inertial.mass <= _MOST_BORROWED * heaviest.inertial.mass:
            borrowed = own.inertial.moved(inverse(lender.X_WL) @ own.X_WL)
            links[lender.name] = replace(lender, inertial=Inertial.total([lender.inertial, borrowed]))
            links[own.name] = replace(own, inertial=MASSLESS)
    return replace(usd, links=links)


def _joint_gaps(usd: Model, variant: Variant, others: Sequence[Model]) -> Iterator[Gap]:
    servos = {actuator.name for actuator in usd.actuators if actuator.kind == "position servo"}
    for name, joint in usd.joints.items():
        home = variant.home.get(name, 0.0)
        yield gap(f"{name}: the position at the start", usd.keys.get("home", {}).get(name, 0.0), home, 1.0, SINGLE)
        if name in servos:
            yield gap(f"{name}: the drive's target", usd.keys.get("targets", {}).get(name, 0.0), home, 1.0, SINGLE)
        for stated in (other.joints[name].velocity for other in others if name in other.joints):
            if stated and stated < NO_LIMIT:
                yield gap(f"{name}: the speed limit", joint.velocity or np.inf, stated, 0.0, SINGLE)


def _friction_gaps(usd: Model, mjcf: Model) -> Iterator[Gap]:
    if isinstance(mjcf.engine, MujocoEngine):
        sliding = dict(zip((shape.name for shape in mjcf.shapes), mjcf.engine.model.geom_friction[:, 0], strict=True))
        for shape in usd.shapes:
            if shape.collides and shape.name in sliding:
                yield gap(f"{shape.name}: the friction", shape.friction or (), [sliding[shape.name]] * 2, 0.0, SINGLE)


def _visuals(model: Model, link_names: Mapping[str, str]) -> dict[tuple[str, str], list[Shape]]:
    """By the link's name in `robot.json`, and the mesh's or the primitive's."""
    common, found = {own: name for name, own in link_names.items()}, defaultdict(list)
    for shape in model.shapes:
        if not shape.collides:
            mesh = shape.mesh and (shape.name if model.format == "USD" else PurePosixPath(shape.mesh).stem)
            found[common.get(shape.link, shape.link), mesh or shape.kind].append(shape)
    return found


def _visual_gaps(usd: Model, variant: Variant, mjcf: Model, others: Sequence[Model]) -> Iterator[Gap]:
    """Without the meshes' points. What only one of the other formats draws may be hand-written."""
    own, drawn, *rest = (_visuals(each, variant.files[each.format].link_names) for each in (usd, mjcf, *others))
    lacking = set(drawn).intersection(*rest) - own.keys()
    yield from (Gap(np.inf, f"{link}: the USD does not draw {what}") for link, what in sorted(lacking))
    for (link, what), shapes in own.items():
        for a in shapes:
            figures = [*a.X_LS[:3].flat, *a.size, *(a.color or ())]
            twins = ([*b.X_LS[:3].flat, *b.size, *(b.color or ())] for b in drawn.get((link, what), ()))
            place = f"{link}: the pose, size and colour of {what}"
            gaps = (gap(place, figures, twin[: len(figures)], 1.0, SINGLE) for twin in twins)
            yield min(gaps, default=Gap(np.inf, f"{link}: only the USD draws {what}"))


def other_figures(name: str, usd: Model, variant: Variant, mjcf: Model, others: Sequence[Model]) -> Check:
    """What `compare` leaves out."""
    cameras = set(mjcf.cameras).intersection(*(other.cameras for other in others)) - usd.cameras.keys()
    gaps = chain(
        _joint_gaps(usd, variant, others),
        _friction_gaps(usd, mjcf),
        _visual_gaps(usd, variant, mjcf, others),
        (Gap(np.inf, f"{camera}: the USD has no such camera") for camera in sorted(cameras)),
        # What lint only doubts in other people's files is a fault in ours.
        (Gap(np.inf, str(finding)) for finding in usd.findings if finding.severity == "warning"),
    )
    return as_check(name, "home, speed limits, friction, visuals, and PhysX's figures against Newton's", gaps, SINGLE)


def differs_in_bodies(usd: Model, mjcf: Model, link_names: Mapping[str, str]) -> bool:
    """In inertials or frames, although no link is hand-written. Hand-written XML cannot be the reason for that."""
    if usd.links.keys() != {link_names.get(name, name) for name in mjcf.links}:
        return False
    settings = replace(usd_settings(mjcf), mapping={own: name for name, own in link_names.items()})
    return any(cause.kind in _BODY_CAUSES for cause in compare_models(usd, mjcf, settings).causes)


def unless_hand_written(check: Check, variant: str, stated: evidence.Variant | None) -> Iterator[Check | Finding]:
    """Hand-written XML does not reach the USD. Where that may be why it differs, the difference is a warning."""
    if check.passed or not (stated and (stated.hand_written_urdf or _MOTOR_SECTIONS & set(stated.hand_written))):
        yield check
        return
    differences = " ".join(check.detail.splitlines()[1:]) or check.detail
    message = f"the USD lacks what is hand-written, and differs: {differences}. Describe that, or set `usd: false`"
    yield Finding("warning", "hand-written", variant, message)
