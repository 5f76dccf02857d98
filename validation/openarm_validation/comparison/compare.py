"""`compare`: are two files the same robot, and if not, where does each difference start?

Causes come from comparing the two trees piece by piece. The engines' frames and dynamics at the sampled poses are the
proof: if they differ and no cause was found, that is reported as a cause too.
"""

from collections.abc import Iterable, Mapping

from openarm_validation.comparison.cameras import compare_cameras
from openarm_validation.comparison.context import Context
from openarm_validation.comparison.frames import compare_frames
from openarm_validation.comparison.inertials import compare_inertials
from openarm_validation.comparison.joints import compare_joints
from openarm_validation.comparison.matching import match_models
from openarm_validation.comparison.measures import measure_dynamics
from openarm_validation.comparison.options import compare_options
from openarm_validation.comparison.planar import with_planar_joints
from openarm_validation.comparison.rigid_motions import merge_rigid_motions
from openarm_validation.comparison.settings import Settings
from openarm_validation.comparison.shapes import compare_collisions
from openarm_validation.comparison.structure import compare_structure
from openarm_validation.comparison.transmissions import compare_transmissions
from openarm_validation.linting.rules import structural_findings
from openarm_validation.model.robot import Model
from openarm_validation.readers.any_format import AnyPath, read_model
from openarm_validation.results.values import DEFAULT_POSES, DEFAULT_TOLERANCE, Cause, Comparison
from openarm_validation.text.errors import InputError

# Faults of one file that leave nothing to compare, or a stand-in value in place of the one meant.
_FATAL_RULES = ("structure", "number", "axis", "engine", "limits", "mimic", "geometry")


def compare(
    a: AnyPath,
    b: AnyPath,
    *,
    tolerance: float = DEFAULT_TOLERANCE,
    absolute: float | None = None,
    poses: int = DEFAULT_POSES,
    seed: int = 0,
    prefix_a: str = "",
    prefix_b: str = "",
    mapping: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
    strict: bool = False,
    srdf: AnyPath | None = None,
    packages: Mapping[str, AnyPath] | None = None,
) -> Comparison:
    """Compare any two of URDF, MJCF and USD. See `Settings` for the options, and `lint` for `srdf` and `packages`."""
    settings = Settings(
        tolerance, absolute, poses, seed, prefix_a, prefix_b, dict(mapping or {}), frozenset(ignore), strict
    )
    first, second = (read_model(path, srdf=srdf, packages=packages, visuals=False) for path in (a, b))
    if srdf is not None and "URDF" not in (first.format, second.format):
        others = f"both files are {first.format}" if first.format == second.format else "neither file is one"
        raise InputError(f"an SRDF belongs to a URDF, and {others}", file=str(srdf))
    return compare_models(first, second, settings)


def compare_models(a: Model, b: Model, settings: Settings) -> Comparison:
    faults = [
        (side, finding)
        for side, model in (("A", a), ("B", b))
        for finding in structural_findings(model)
        if finding.rule == "axis" or (finding.severity == "error" and finding.rule != "mesh")
    ]
    unsound = tuple(f"{side}: {finding}" for side, finding in faults)
    fatal = [
        (side, finding) for side, finding in faults if finding.rule in _FATAL_RULES and finding.severity == "error"
    ]
    fatal += [(side, f) for side, f in faults if f.rule == "layer" and not {"A": a, "B": b}[side].links]
    broken = [Cause("unsound", f.subject or f"file {side}", f"{f.message} (in {side})", 100.0) for side, f in fatal]
    if not (a.links and b.links):
        skipped = ("everything, because a file cannot be read as a robot",)
        return Comparison(str(a.path), str(b.path), 0, tuple(broken), not_compared=skipped, unsound=unsound)

    a, b = with_planar_joints(a, b), with_planar_joints(b, a)
    context = Context(match_models(a, b, settings), settings)
    compare_structure(context)
    compare_frames(context)
    compare_inertials(context)
    compare_joints(context)
    compare_transmissions(context)
    compare_options(context)
    compare_cameras(context)
    context.not_compared.append("visual geometry, sensors, keyframes, and contact and constraint parameters")
    unread = ((side.label, each) for side in context.sides for each in side.model.findings if each.rule == "unread")
    context.not_compared += (f"{label}: {finding}" for label, finding in unread)
    compare_collisions(context)
    merge_rigid_motions(context)
    measure_dynamics(context)

    # MuJoCo's refusal of an impossible body is explained better by the difference in that body.
    in_a = {side.label: side.name_in_a for side in context.sides}
    explained = {cause.subject for cause in context.causes if cause.kind not in settings.ignore}
    has_reason = {side for side, finding in faults if in_a[side](finding.subject) in explained}
    causes = [
        cause
        for cause, (side, finding) in zip(broken, fatal, strict=True)
        if not (finding.rule == "engine" and side in has_reason)
    ]
    faulty = {in_a[side](finding.subject) for side, finding in fatal}
    causes += (cause for cause in context.causes if cause.subject not in faulty)
    ignored = [cause for cause in causes if cause.kind in settings.ignore]
    context.not_compared += (f"ignored on request: {cause}" for cause in ignored)
    return Comparison(
        str(a.path),
        str(b.path),
        len(context.q),
        causes=tuple(sorted((c for c in causes if c.kind not in settings.ignore), key=lambda cause: -cause.effect)),
        measures=tuple(context.measures),
        unmatched=tuple(context.unmatched),
        notes=tuple(context.notes),
        not_compared=tuple(context.not_compared),
        unsound=unsound,
        contact_failure=context.contact_failure,
    )
