"""The inertial that each of the file's bodies should have, in its own frame, or why it gets none."""

from collections import defaultdict
from collections.abc import Mapping

from openarm_pipeline.base.spatial import SpatialInertia
from openarm_pipeline.tools.apply.fitting import Fit
from openarm_pipeline.tools.apply.frames import find_frames
from openarm_pipeline.tools.apply.result import Choices, Plan, among
from openarm_pipeline.tools.pieces import pose_from_matrix
from openarm_validation.model.kinematics import inverse
from openarm_validation.model.robot import WORLD, Array, Link
from openarm_validation.text.wording import listed

# A link that weighs less than this share of another is a frame with a token mass, and not that other link.
_TOKEN = 0.01


def _moved(inertia: SpatialInertia, X_AB: Array) -> SpatialInertia:
    return inertia.transformed(pose_from_matrix(X_AB))


def _extra_links(fit: Fit) -> list[Link]:
    """The file's links that have mass and are not ours."""
    ours = set(fit.links.values())
    links = (link for name, link in fit.match.b.links.items() if name not in ours)
    return [link for link in links if link.inertial.mass > 0 or link.mass_from == "unknown"]


def _absent(
    fit: Fit, inertias: Mapping[str, SpatialInertia], choices: Choices, plan: Plan
) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
    """Our links with mass that the file lacks, by the link that owns them: those merged into it, and those in doubt."""
    merged, doubtful = defaultdict(list), defaultdict(list)
    ours, apart = fit.match.a, set()
    for name, inertia in inertias.items():
        if name in fit.links:
            continue
        carries = any(link in fit.links for link in fit.descendants(name))
        if name in fit.mount_roots and not carries:
            apart |= {name, *fit.descendants(name)}
        owner = fit.match.in_a.owner[name]
        if not inertia.mass or among(name, choices.skip):
            continue
        if owner == WORLD or owner not in fit.links or (name in apart and not among(name, choices.merge)):
            plan.refuse(name, "not in the file; pair it with --map, or leave it out with --skip")
            continue
        rivals = [
            link.name
            for link in _extra_links(fit)
            if fit.match.in_b.mover[link.name] == fit.match.in_a.mover[name]
            and (link.mass_from == "unknown" or link.inertial.mass > _TOKEN * inertia.mass)
        ]
        # What hangs from a fixed link shows that the file's robot has it. A missing tip may just not be mounted.
        if among(name, choices.merge) or (carries and not rivals and ours.heads[name] == ours.heads[owner]):
            merged[owner].append(name)
            continue
        doubtful[owner].append(name)
        renamed = f"it is the file's {listed(rivals)} (--map), " if rivals else ""
        question = f"say whether {renamed}{fit.links[owner]} holds its mass (--merge) or the robot lacks it (--skip)"
        plan.refuse(name, f"not in the file; {question}")
    return merged, doubtful


def wanted_inertials(fit: Fit, choices: Choices, plan: Plan) -> dict[str, SpatialInertia]:
    """By the file's names. What has no place goes into `plan`."""
    inertias = {link.name: link.inertia for link in fit.variant.links}
    merged, doubtful = _absent(fit, inertias, choices, plan)
    wanted = {}
    for name, frame in find_frames(fit, choices).items():
        theirs, X_OA = fit.links[name], inverse(fit.match.a.links[name].X_WL)
        pieces = [_moved(inertias[piece], X_OA @ fit.match.a.links[piece].X_WL) for piece in merged[name]]
        inertia = SpatialInertia.from_sum([inertias[name], *pieces])
        if among(name, choices.skip):
            continue
        if not inertia.mass:
            if mass := fit.match.b.links[theirs].inertial.mass:
                plan.note(theirs, f"a massless frame to us; keeps its {mass:.4g} kg")
        elif doubtful[name]:
            plan.refuse(theirs, f"may hold the mass of {listed(doubtful[name])} as well as its own")
        elif frame.refused:
            plan.refuse(theirs, frame.remark)
        else:
            wanted[theirs] = inertia if frame.X_TO is None else _moved(inertia, frame.X_TO)
            remarks = [
                f"taken for our {name}, whose joint it has" if name in fit.match.inferred_links else "",
                f"includes {listed(merged[name])}, which the file does not have apart" if pieces else "",
                frame.remark,
            ]
            for remark in filter(None, remarks):
                plan.note(theirs, remark)
    for link in _extra_links(fit):
        plan.note(link.name, "not in the description; keeps its mass")
    return wanted
