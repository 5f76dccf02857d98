"""`diff`: what changed since a git revision, from the inputs to the robot's behaviour.

The inputs are compared as derivations. The robots are compared as model files, read by the engines, so that the
effects are those of what was really committed, whatever made it.
"""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.scratch import write_folders
from openarm_pipeline.building.build import AnyPath
from openarm_pipeline.building.generate import generate
from openarm_pipeline.derive.derivation import Derivation, derive
from openarm_pipeline.tools.diff.effects import Arm, arm_effect, arms_of
from openarm_pipeline.tools.diff.files import Files, differing, files_in, rendered_files
from openarm_pipeline.tools.diff.inputs import PRESENT, gripper_changes, input_changes, part_changes
from openarm_pipeline.tools.diff.models import BREAKING, ModelPair, merged, renamed, same
from openarm_pipeline.tools.diff.values import ArmEffect, BodyChange, Change, RobotDiff
from openarm_pipeline.tools.revision import (
    Revision,
    open_revision,
    output_root,
    tracked_description,
)
from openarm_validation.model.robot import Model
from openarm_validation.readers.any_format import read_model
from openarm_validation.text.wording import listed

__all__ = ["RobotDiff", "compare_with", "diff"]

_MOST_FILES = 4
# A change of one of these in a model alters torques, mass matrix, TCP or grip.
_FELT = {"parent", "position", "roll, pitch, yaw", "type", "axis", "range", "follows", "armature"}
_FELT |= {"", "drives", "force", "effort", "kp", "control range"}


@dataclass
class _Found:
    changes: list[Change] = field(default_factory=list)
    bodies: list[BodyChange] = field(default_factory=list)
    effects: list[ArmEffect] = field(default_factory=list)
    uncompared: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _is_model(name: str) -> bool:
    return name.count("/") == 1 and name.endswith(".xml" if name.startswith("mjcf/") else ".urdf")


def _file_names(names: list[str]) -> str:
    return listed((name.partition("/")[2] for name in names), _MOST_FILES)


def _read(path: Path, side: str, notes: list[str]) -> Model | None:
    try:
        model = read_model(path, visuals=False)
    except InputError as error:
        notes.append(f"{path.name} {side} cannot be compared: {error.cause}.")
        return None
    if errors := [f for f in model.findings if f.severity == "error" and f.rule != "mesh"]:
        notes.append(f"{path.name} {side} is faulty: {errors[0]}.")
    return model if model.links else None


def _pair(old: Path, new: Path, revision: str, found: _Found) -> ModelPair | None:
    if old.is_file() and new.is_file():
        before, after = _read(old, f"of {revision}", found.notes), _read(new, "of the working tree", found.notes)
        if before and after:
            return ModelPair(before, after)
    if old.is_file() or new.is_file():
        found.uncompared.append(new.name)
    return None


def _variant_files(variant: str) -> list[str]:
    return [f"mjcf/{layout.model_file('mjcf', variant)}", f"urdf/{layout.model_file('urdf', variant)}"]


def _compare_variant(pairs: list[ModelPair], old_arms: dict[str, Arm], arms: dict[str, Arm], found: _Found) -> None:
    changes, bodies = [(pair, pair.changes()) for pair in pairs], [(pair, pair.body_changes()) for pair in pairs]
    figures, inertials = merged(changes), merged(bodies)
    found.changes += figures
    found.bodies += inertials
    # The formats agree unless one was edited by hand, so the first speaks for both.
    apart = any(each.only_in for each in inertials) or any(c.only_in for c in figures if c.quantity in _FELT)
    felt = [p for (p, cs), (_, bs) in zip(changes, bodies, strict=True) if bs or _FELT & {c.quantity for c in cs}]
    for pair in felt if apart else felt[:1]:
        found.effects += filter(None, (arm_effect(pair, old_arms.get(label), arm) for label, arm in arms.items()))


def _compare_models(old: Revision, new: Derivation, root: Path, before: Files, after: Files) -> _Found:
    d, old_d, found = new.description, old.derivation.description, _Found()
    folders = {
        "mjcf": (old.mjcf_folder, root / layout.main_folder(d.name)),
        "urdf": (old.urdf_folder, root / layout.folder("urdf", d.name)),
    }

    def pair(old_file: str, file: str) -> ModelPair | None:
        old_folder, folder = folders[file.partition("/")[0]]
        return _pair(old_folder / Path(old_file).name, folder / Path(file).name, old.name, found)

    models = list(filter(_is_model, differing(before, after)))
    if old_d.name != d.name:
        found.changes.append(Change("folder", old.mjcf_folder.name, "", old.mjcf_folder.name, d.name))
    for name in models:
        if name not in before or name not in after:
            sides = (PRESENT if name in files else None for files in (before, after))
            found.changes.append(Change("file", name.partition("/")[2], "", next(sides), next(sides)))
    old_names = {b: a for a, b in renamed(list(old_d.all_variants()), list(d.all_variants())).items()}
    for variant in d.all_variants():
        was = old_names.get(variant, variant)
        old_files, files = _variant_files(was), _variant_files(variant)
        old_arms = arms_of(old_d, was) if was in old_d.all_variants() else {}
        _compare_variant(list(filter(None, map(pair, old_files, files))), old_arms, arms_of(d, variant), found)
        models = [name for name in models if name not in old_files + files]
    # The scene and the closed-loop grippers repeat the variants' figures, so only their own interface is listed.
    known = set(found.changes)
    for other in filter(None, map(pair, models, models)):
        own = (change for change in other.changes() if change.quantity in BREAKING and change not in known)
        found.changes += (replace(change, only_in=other.new.path.name) for change in own)
    return found


def _not_from_inputs(old: Revision, before: Files, vendor_meshes: Path | None) -> str | None:
    """A note, if today's pipeline makes other models of the revision's inputs than the revision committed."""
    try:
        names = differing(
            before, rendered_files(generate(old.derivation.description, vendor_meshes, distance=False).folders)
        )
    except InputError:
        return f"The models of {old.name} cannot be built again here, so the inputs may not account for every change."
    # A mesh that is only in Git LFS is missing, not changed.
    names = [name for name in names if name in before or name.count("/") == 1]
    if not names:
        return None
    return (
        f"The inputs do not account for every change: today's pipeline does not make {_file_names(names)} of "
        f"{old.name} from that revision's inputs. Its code has changed, or those files were stale or edited by hand."
    )


def _stale_notes(stale: list[str], locks: list[str], previewed: bool) -> Iterator[str]:
    if stale:
        shown = "what a build would write" if previewed else "these files as they stand"
        yield (
            f"The working tree's models are stale against its description: {_file_names(stale)}. "
            f"The new side is {shown}. Run openarm-models build."
        )
    if locks:
        yield f"The working tree's locks are stale against its CAD: {listed(locks)}. Build, and commit them."


def compare_with(old: Revision, new: Derivation, out: Path | None = None, vendor: Path | None = None) -> RobotDiff:
    """The working tree's derivation, with its models below `output_root(description, out)`, against a revision."""
    d, root = new.description, output_root(new.description, out)
    vendor = vendor or (d.vendor_meshes.folder if d.vendor_meshes else None)
    inputs, gripper = input_changes(old.derivation, new), gripper_changes(old.derivation, new)
    generated = generate(d, vendor, distance=False)
    folders = generated.folders
    before, built = files_in(old.mjcf_folder, old.urdf_folder), rendered_files(folders)
    standing = files_in(root / layout.main_folder(d.name), root / layout.folder("urdf", d.name))
    stale = differing(standing, built) if standing or old.models_committed else []
    locks = [path.name for path in generated.locks]

    # Models that nobody touched since the revision say nothing of changed inputs. Touched ones are what gets merged.
    previewed = not standing or bool(inputs and stale and not differing(before, standing))
    after = built if previewed else standing
    files = differing(before, after)
    with tempfile.TemporaryDirectory(prefix="openarm-models-") as preview:
        if previewed:
            write_folders(folders, Path(preview))
        found = _compare_models(old, new, Path(preview) if previewed else root, before, after) if files else _Found()

    unexplained = None
    if files and not inputs:
        cause = "they were edited by hand, or built otherwise"
        if previewed or not stale:
            cause = f"the pipeline's code changed, or those of {old.name} were stale or edited by hand"
        unexplained = f"No input changed, yet the models did: {cause}."
    elif files and old.models_committed:
        unexplained = _not_from_inputs(old, before, vendor)

    def repeats_gripper(change: Change) -> bool:
        return any(same((g.quantity, g.old, g.new), (change.quantity, change.old, change.new)) for g in gripper)

    changes = dict.fromkeys(found.changes)
    return RobotDiff(
        robot=d.name,
        revision=old.name,
        commit=old.commit,
        breaking=tuple(change for change in changes if change.quantity in BREAKING),
        inputs=inputs,
        parts=tuple(part_changes(old.derivation, new)),
        bodies=tuple(dict.fromkeys(found.bodies)),
        gripper=gripper,
        settings=tuple(c for c in changes if c.quantity not in BREAKING and (c.only_in or not repeats_gripper(c))),
        effects=tuple(found.effects),
        files=tuple(name.replace("/", f"/{d.name}/", 1) for name in files),
        uncompared=tuple(found.uncompared),
        stale=(*(name.replace("/", f"/{d.name}/", 1) for name in stale), *locks),
        previewed=previewed,
        unexplained=unexplained is not None,
        notes=(*_stale_notes(stale, locks, previewed), *filter(None, [unexplained]), *old.notes, *found.notes),
    )


def diff(
    revision: str = "HEAD",
    description: AnyPath | None = None,
    *,
    models: AnyPath | None = None,
    vendor_meshes: AnyPath | None = None,
    progress: Callable[[str], None] | None = None,
) -> RobotDiff:
    """What changed in the working tree since a git revision. Writes nothing. Raises `InputError` for bad input.

    `models` is the folder that holds `mjcf/<name>/`; by default it is looked for above the description.
    """
    file, folder, vendor = (None if p is None else Path(p).absolute() for p in (description, models, vendor_meshes))
    d = tracked_description(file)
    with open_revision(revision, d, folder) as old:
        return compare_with(old, derive(d, progress), folder, vendor)
