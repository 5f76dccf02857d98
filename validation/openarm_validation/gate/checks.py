"""The checks that every build passes before it replaces a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from openarm_validation.comparison.compare import compare_models
from openarm_validation.comparison.settings import Settings
from openarm_validation.gate.claims import claimed_figures, claimed_names, reflection, saturation, total_mass
from openarm_validation.gate.evidence import checks as against_evidence
from openarm_validation.gate.evidence.checks import Derived
from openarm_validation.gate.gaps import LIMIT
from openarm_validation.gate.mjx import mjx_checks, mjx_scene_check
from openarm_validation.gate.usd import (
    differs_in_bodies,
    other_figures,
    unless_hand_written,
    usd_settings,
    without_borrowed_mass,
)
from openarm_validation.linting.lint import run_findings
from openarm_validation.linting.rules import static_findings, structural_findings
from openarm_validation.model.contacts import NoContacts, overlaps
from openarm_validation.model.driven_run import STEPS, driven_run
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.kinematics import rest_pose
from openarm_validation.model.robot import Model
from openarm_validation.readers import evidence
from openarm_validation.readers.any_format import read_model
from openarm_validation.readers.manifest import Manifest, Variant, read_manifest
from openarm_validation.readers.usd import NEEDS_USD, usd_installed
from openarm_validation.results.values import Check, Finding, GateReport, cause_lines
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import counted, millimetres

__all__ = ["Check", "GateReport", "check_models"]

# Described cameras are checked against the evidence; those in hand-written XML are their author's affair.
_EXACT = Settings(tolerance=LIMIT, absolute=LIMIT, strict=True, ignore=frozenset({"camera"}))
UNCHECKED_USD = Finding("warning", "usd", "", f"the USD is not checked, since {NEEDS_USD}")


def check_models(manifest_path: Path) -> GateReport:
    """Check each model that a `robot.json` names. A faulty model fails a check; a bad manifest is an `InputError`."""
    return gate_report(chain.from_iterable(gate_parts(Path(manifest_path))))


def gate_parts(path: Path) -> list[Iterator[Check | Finding]]:
    """The work in parts that need nothing of each other. Each is done when its results are drawn."""
    manifest = read_manifest(path)
    derived, folder = _derived(manifest, path), path.parent
    return [
        _mass_checks(derived, path),
        *(_variant_checks(name, variant, manifest, derived, folder) for name, variant in manifest.variants.items()),
        _scene_checks(manifest, derived, folder),
        *(_exact_variant_checks(name, variant, derived, folder) for name, variant in manifest.variants.items()),
        _exact_gripper_checks(manifest, derived, folder),
    ]


def gate_report(results: Iterable[Check | Finding]) -> GateReport:
    results = list(results)
    warnings = {(each.rule, each.subject, each.message): each for each in results if isinstance(each, Finding)}
    return GateReport(tuple(each for each in results if isinstance(each, Check)), tuple(warnings.values()))


def load_engines() -> None:
    """Do now what the first check would wait for."""
    import mujoco  # noqa: F401
    import numpy.ma
    import numpy.random  # noqa: F401
    import pinocchio  # noqa: F401

    Manifest.model_rebuild()


def _derived(manifest: Manifest, path: Path) -> Derived | None:
    if manifest.evidence is None:
        return None
    if (fault := manifest.evidence.stray_name([*manifest.variants, manifest.scene_variant])) is not None:
        raise InputError(fault, file=path, key="evidence")
    return Derived.from_evidence(manifest.evidence, manifest)


def _mass_checks(derived: Derived | None, path: Path) -> Iterator[Check | Finding]:
    if derived:
        yield from against_evidence.mass_checks(derived.evidence)
    else:
        message = "holds no evidence, so the models are checked only against each other; build them again"
        yield Finding("warning", "evidence", path.name, message)


def _scene_checks(manifest: Manifest, derived: Derived | None, folder: Path) -> Iterator[Check | Finding]:
    yield from _lint_and_run(scene := _read(folder / manifest.scene, None, "MJCF"), derived)
    if derived and isinstance(scene.engine, MujocoEngine):
        yield from against_evidence.scene_checks(manifest.scene_variant, derived, scene, scene.engine)
    if manifest.mjx_scene:
        yield mjx_scene_check(folder / manifest.mjx_scene)


def _exact_variant_checks(
    name: str, variant: Variant, derived: Derived | None, folder: Path
) -> Iterator[Check | Finding]:
    if variant.exact_mjcf:
        yield from _lint_and_run(model := _read(folder / variant.exact_mjcf, None, "MJCF"), derived)
        if derived and model.engine:
            yield from against_evidence.exact_variant_checks(name, derived, variant, model)


def _exact_gripper_checks(manifest: Manifest, derived: Derived | None, folder: Path) -> Iterator[Check | Finding]:
    if manifest.gripper and (exact := manifest.gripper.exact):
        yield from _lint_and_run(model := _read(folder / exact.mjcf, None, "MJCF"), derived)
        if derived and model.engine:
            yield from against_evidence.exact_gripper_checks(derived, exact, model)


def _lint_and_run(model: Model, derived: Derived | None) -> Iterator[Check | Finding]:
    yield from _lint(f"{model.path.name}: lint", derived.with_motor_gains(model) if derived else model)
    yield from _run(f"{model.path.name}: driven run", model)


def _variant_checks(
    name: str, variant: Variant, manifest: Manifest, derived: Derived | None, folder: Path
) -> Iterator[Check | Finding]:
    models = [
        _read(folder / files.model, folder / files.excludes if files.excludes else None, format_name)
        for format_name, files in variant.files.items()
        if format_name != "USD"
    ]
    mjcf, *others = models
    alike, own = (derived.with_motor_gains(mjcf), derived.own_figures(name)) if derived else (mjcf, set())
    for model in (alike, *others):
        yield from _lint(f"{name}: lint {model.format}", model)
    stated = derived.evidence.variants[name] if derived else None
    settings = _urdf_settings(stated)
    for model in others:
        yield _agreement(
            f"{name}: {model.format} = MJCF", model, alike, variant.files[model.format].link_names, settings
        )
    if "USD" in variant.files:
        yield from _usd_checks(name, variant, folder, models, stated)
    yield from _run(f"{name}: driven run", mjcf, variant.home)
    if not isinstance(mjcf.engine, MujocoEngine) or any(model.engine is None for model in others):
        return  # lint has failed, and says why
    yield total_mass(f"{name}: total mass", variant, derived.mass(name) if derived else None, *others, mjcf)
    yield _rest(f"{name}: no contact at rest", variant, mjcf)
    if not (names := claimed_names(f"{name}: names in robot.json", variant, mjcf)).passed:
        yield names
        return
    if any(arm.drives or arm.hand for arm in variant.arms.values()):
        figures = claimed_figures(f"{name}: figures in robot.json", variant, manifest.gripper, models)
        # An older file was never held to these, so it still passes.
        doubts = (Finding("warning", "figures", name, line) for line in figures.detail.splitlines()[1:])
        yield from [figures] if derived else doubts
    if derived:
        yield from against_evidence.variant_checks(name, derived, variant, models, mjcf.engine)
    if variant.mjx:
        yield from mjx_checks(f"{name}: MJX model", folder / variant.mjx, variant, mjcf, mjcf.engine)
    hands = [arm.hand for arm in variant.arms.values() if arm.hand]
    if hands and manifest.gripper:
        yield saturation(f"{name}: grip force", hands, manifest.gripper, mjcf, mjcf.engine)
    if variant.mirrors:
        yield reflection(f"{name}: reflection", variant.mirrors, alike, mjcf.engine, own)


def _urdf_settings(stated: evidence.Variant | None) -> Settings:
    """A URDF has no actuators. The evidence vouches for the described ones, and for each joint's own effort limit."""
    unsaid = () if stated is None else ("actuator", "effort") if "actuator" in stated.hand_written else ("actuator",)
    return replace(_EXACT, ignore=_EXACT.ignore.union(unsaid))


def _usd_checks(
    name: str, variant: Variant, folder: Path, models: Sequence[Model], stated: evidence.Variant | None
) -> Iterator[Check | Finding]:
    """`models` starts with the MJCF, which the evidence and the other rules of lint vouch for."""
    if not usd_installed():
        yield UNCHECKED_USD
        return
    files, (mjcf, *others) = variant.files["USD"], models
    usd = _read(folder / files.model, None, "USD", visuals=False)
    errors = [finding for finding in structural_findings(usd) if finding.severity == "error"]
    lines = [f"{counted(len(errors), 'error')} in {usd.path.name}", *(f"error: {finding}" for finding in errors)]
    yield Check(f"{name}: lint USD", not errors, len(errors), 0, "\n".join(lines))
    if not (usd.links and mjcf.links):
        return
    plain = without_borrowed_mass(usd, mjcf, files.link_names)
    agreement = _agreement(f"{name}: USD = MJCF", plain, mjcf, files.link_names, usd_settings(mjcf))
    if agreement.passed or differs_in_bodies(plain, mjcf, files.link_names):
        yield agreement
    else:
        yield from unless_hand_written(agreement, name, stated)
    figures = other_figures(f"{name}: other figures in USD", usd, variant, mjcf, others)
    yield from unless_hand_written(figures, name, stated)


def _read(path: Path, srdf: Path | None, expected: str, visuals: bool = True) -> Model:
    try:
        model = read_model(path, srdf=srdf, visuals=visuals)
        if model.format == expected:
            return model
        reason = f"{path}: is {model.format}, not {expected}"
    except InputError as error:
        reason = str(error)
    return Model(path, expected, findings=(Finding("error", "structure", "", reason),))


def _lint(name: str, model: Model) -> Iterator[Check | Finding]:
    findings = sorted(static_findings(model), key=lambda finding: finding.severity != "error")
    errors = sum(finding.severity == "error" for finding in findings)
    summary = f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')} in {model.path.name}"
    yield Check(name, not errors, errors, 0, "\n".join([summary, *(f"{f.severity}: {f}" for f in findings)]))
    yield from findings[errors:]


def _agreement(name: str, other: Model, mjcf: Model, link_names: Mapping[str, str], settings: Settings) -> Check:
    try:
        comparison = compare_models(other, mjcf, replace(settings, mapping={own: n for n, own in link_names.items()}))
    except InputError as error:  # a file lacks a name that robot.json gives it
        return Check(name, False, None, LIMIT, str(error))
    worst = max((m for m in comparison.measures if m.unit), key=lambda m: m.value / m.limit, default=None)
    if worst is None or other.engine is None or mjcf.engine is None:
        return Check(
            name, False, None, LIMIT, "\n".join(["the dynamics cannot be compared", *cause_lines(comparison.causes)])
        )
    summary = f"largest at {comparison.poses} poses: {worst.name} ({worst.unit}) at {worst.where}"
    # Contacts that could not be found are not a difference, but the reader should know.
    skipped = [f"not compared: contacts: {comparison.contact_failure}"] if comparison.contact_failure else []
    causes = [f"causes, {other.format} against MJCF:", *cause_lines(comparison.causes)] if comparison.causes else []
    passed = comparison.passed and all(measure.passed for measure in comparison.measures)
    return Check(name, passed, worst.value, worst.limit, "\n".join([summary, *causes, *skipped]))


def _run(name: str, model: Model, home: Mapping[str, float] | None = None) -> Iterator[Check | Finding]:
    """The value is the number of steps that were not made."""
    if not isinstance(model.engine, MujocoEngine):
        yield Check(name, False, None, 0, "MuJoCo cannot load the file")
        return
    run = driven_run(model, model.engine, home)
    moved = sum(distance > 1e-6 for distance in run.moved.values())
    summary = f"{run.steps} of {STEPS} steps, {moved} of {counted(len(run.moved), 'joint')} moved"
    findings = list(run_findings(model, run))
    lines = [summary, *(f"{finding.severity}: {finding}" for finding in findings)]
    yield Check(name, not run.failure, STEPS - run.steps, 0, "\n".join(lines))
    yield from (finding for finding in findings if finding.severity != "error")


def _rest(name: str, variant: Variant, mjcf: Model) -> Check:
    """The value is the deepest overlap, in metres. The MJCF decides; the URDF's shapes and excludes equal its own."""
    zero = rest_pose(mjcf)
    home = ("the key home", mjcf.keys["home"]) if "home" in mjcf.keys else ("home", zero | variant.home)
    poses = dict({"zero": ("the zero pose", zero), "home": home}[pose] for pose in variant.contact_free)
    try:
        rows = overlaps(mjcf, list(zero), np.array([[pose[joint] for joint in zero] for pose in poses.values()]))
    except NoContacts as reason:
        return Check(name, False, None, 0, f"cannot be checked: {reason}")
    found = [(pose, pair, depth) for pose, row in zip(poses, rows, strict=True) for pair, depth in row.items()]
    limit = max(variant.overlap_tolerance, LIMIT)  # faces that meet exactly overlap by their rounding
    lines = [f"{a} overlaps {b} by {millimetres(depth)} at {pose}" for pose, (a, b), depth in found if depth > limit]
    deepest = max((depth for _, _, depth in found), default=0.0)
    return Check(name, not lines, deepest, limit, "\n".join([f"at {' and '.join(poses)}", *lines]))
