"""`diff`: what changed since a git revision, from the inputs to the robot's behaviour.

The inputs are compared as derivations. The robots are compared as model files, read by the engines, so that the
effects are those of what was really committed, whatever made it.
"""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.scratch import scratch
from openarm_pipeline.building.generate import Generated, generate
from openarm_pipeline.description import Description
from openarm_pipeline.model.naming import named_in, other_names
from openarm_pipeline.model.robot import Arm, Robot
from openarm_pipeline.model.variants import make_variants
from openarm_pipeline.tools.diff.effects import Grippers, arm_effect
from openarm_pipeline.tools.diff.files import Files, differing, files_in, rendered_files
from openarm_pipeline.tools.diff.inputs import PRESENT, gripper_changes, input_changes, part_changes
from openarm_pipeline.tools.diff.models import BREAKING, ModelPair, merged, renamed, same
from openarm_pipeline.tools.diff.values import ArmEffect, BodyChange, Change, RobotDiff
from openarm_pipeline.tools.revision import Revision, open_revision, output_root, tracked_description
from openarm_validation.model.robot import Model
from openarm_validation.readers.any_format import read_model
from openarm_validation.text.wording import listed

_MOST_FILES = 4
# A change of one of these in a model alters torques, mass matrix, TCP or grip.
_PHYSICAL = {"parent", "position", "roll, pitch, yaw", "type", "axis", "range", "follows", "armature"}
_PHYSICAL |= {"", "drives", "force", "effort", "kp", "control range"}


@dataclass
class _Found:
    changes: list[Change] = field(default_factory=list)
    bodies: list[BodyChange] = field(default_factory=list)
    effects: list[ArmEffect] = field(default_factory=list)
    uncompared: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _is_model(name: str) -> bool:
    return name.count("/") == 1 and name.endswith(layout.model_file(name.partition("/")[0], ""))


def _below(robot: str, name: str) -> str:
    """The path below the output directory of one of `Files`."""
    return name.replace("/", f"/{robot}/", 1)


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


def _arms(robot: Robot | None, pair: ModelPair) -> dict[str, Arm]:
    """Under the names that the format of `pair` gives their links."""
    return {arm.label: arm for arm in named_in(robot, pair.new.format.lower()).arms} if robot else {}


def _compare_variant(
    pairs: list[ModelPair], old: Robot | None, robot: Robot, grippers: Grippers, found: _Found
) -> None:
    changes, bodies = [], []
    for pair in pairs:
        # A link that one format calls otherwise is listed once, unless the change is to that name.
        name = {own: name for name, own in other_names(robot, pair.new.format.lower()).items()}
        renamed_subjects = (
            replace(c, subject=name.get(c.subject, c.subject)) if c.kind == "body" and c.quantity else c
            for c in pair.changes()
        )
        changes.append((pair, list(renamed_subjects)))
        bodies.append((pair, [replace(body, name=name.get(body.name, body.name)) for body in pair.body_changes()]))
    figures, inertials = merged(changes), merged(bodies)
    found.changes += figures
    found.bodies += inertials
    # The formats agree unless one was edited by hand, so the first speaks for both.
    apart = any(each.only_in for each in inertials) or any(c.only_in for c in figures if c.quantity in _PHYSICAL)
    physical = [
        p for (p, cs), (_, bs) in zip(changes, bodies, strict=True) if bs or _PHYSICAL & {c.quantity for c in cs}
    ]
    for pair in physical if apart else physical[:1]:
        before, arms = _arms(old, pair), _arms(robot, pair)
        effects = (arm_effect(pair, before.get(label), robot, arm, grippers) for label, arm in arms.items())
        found.effects += filter(None, effects)


def _renamed_in_usd(old: Robot, robot: Robot) -> Iterator[Change]:
    before = {link.name: link.names.get("usd", link.name) for link in old.links}
    for link in robot.links:
        if (was := before.get(link.name)) not in (None, now := link.names.get("usd", link.name)):
            yield Change("body", str(was), "", was, now, only_in=layout.model_file("usd", robot.name))


def _compare_models(old: Revision, generated: Generated, root: Path, before: Files, after: Files) -> _Found:
    new, grippers = generated.robots, (old.derivation.gripper, generated.derivation.gripper)
    old_name, old_robots, found = old.description.name, make_variants(old.derivation), _Found()

    def pair(old_file: str, file: str) -> ModelPair | None:
        if file.startswith("usd/"):  # it repeats the others' figures, with fewer digits
            return None
        return _pair(old.root / _below(old_name, old_file), root / _below(new.name, file), old.name, found)

    models = list(filter(_is_model, differing(before, after)))
    if old_name != new.name:
        found.changes.append(Change("folder", old_name, "", old_name, new.name))
    for name in models:
        if name not in before or name not in after:
            sides = (PRESENT, None) if name in before else (None, PRESENT)
            found.changes.append(Change("file", name.partition("/")[2], "", *sides))
    old_names = {b: a for a, b in renamed(list(old_robots), list(new.variants)).items()}
    for variant, robot in new.variants.items():
        was = old_names.get(variant, variant)
        old_files, files = ([f"{f}/{layout.model_file(f, name)}" for f in layout.FORMATS] for name in (was, variant))
        _compare_variant(list(filter(None, map(pair, old_files, files))), old_robots.get(was), robot, grippers, found)
        usd = f"usd/{layout.model_file('usd', variant)}"
        if was in old_robots and usd in before.keys() & after.keys():
            found.changes += _renamed_in_usd(old_robots[was], robot)
        if [name for name in files if name in models] == [usd] and usd in before.keys() & after.keys():
            found.uncompared.append(usd.partition("/")[2])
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
        built = generate(old.description, vendor_meshes, distance=False)
    except InputError:
        return f"The models of {old.name} cannot be built again here, so the inputs may not account for every change."
    # A mesh that is only in Git LFS is missing, not changed.
    names = [n for n in differing(before, rendered_files(built.folders)) if n in before or n.count("/") == 1]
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


def compare_with(old: Revision, d: Description, generated: Generated, out: Path | None = None) -> RobotDiff:
    """The description `d`, what it gives, and its models below `output_root(d, out)`, against a revision."""
    used = generated.derivation.description
    # The option --vendor-meshes is no change of an input.
    new = replace(generated.derivation, description=used.model_copy(update={"vendor_meshes": d.vendor_meshes}))
    root = output_root(d, out)
    inputs, gripper = input_changes(old.derivation, new), gripper_changes(old.derivation, new)
    before, standing = files_in(old.root, old.description.name), files_in(root, d.name)
    built = rendered_files(generated.folders)
    stale = differing(standing, built) if standing or old.models_committed else []
    locks = [path.name for path in generated.locks]

    # Models that nobody touched since the revision say nothing of changed inputs. Touched ones are what gets merged.
    previewed = not standing or bool(inputs and stale and not differing(before, standing))
    after = built if previewed else standing
    files = differing(before, after)
    with scratch(generated.folders) if previewed else nullcontext(root) as folder:
        found = _compare_models(old, generated, folder, before, after) if files else _Found()

    unexplained = None
    if files and not inputs:
        cause = "they were edited by hand, or built otherwise"
        if previewed or not stale:
            cause = f"the pipeline's code changed, or those of {old.name} were stale or edited by hand"
        unexplained = f"No input changed, yet the models did: {cause}."
    elif files and old.models_committed:
        unexplained = _not_from_inputs(old, before, used.vendor_meshes.folder if used.vendor_meshes else None)

    def repeats_gripper(change: Change) -> bool:
        return any(same((g.quantity, g.old, g.new), (change.quantity, change.old, change.new)) for g in gripper)

    changes = dict.fromkeys(found.changes)
    links = [link for robot in generated.robots.variants.values() for link in robot.links]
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
        files=tuple(_below(d.name, name) for name in files),
        uncompared=tuple(found.uncompared),
        stale=(*(_below(d.name, name) for name in stale), *locks),
        previewed=previewed,
        unexplained=unexplained is not None,
        notes=(*_stale_notes(stale, locks, previewed), *filter(None, [unexplained]), *old.notes, *found.notes),
        names=frozenset(name for link in links for name in (link.name, link.joint.name)),
    )


def diff(
    revision: str = "HEAD",
    description: Path | None = None,
    *,
    models: Path | None = None,
    vendor_meshes: Path | None = None,
    progress: Callable[[str], None] | None = None,
) -> RobotDiff:
    """What changed in the working tree since a git revision. Writes nothing. Raises `InputError` for bad input.

    `models` is the folder that holds `mjcf/<name>/`; by default it is looked for above the description.
    """
    d = tracked_description(description, revision)
    with open_revision(revision, d, models) as old:
        return compare_with(old, d, generate(d, vendor_meshes, progress, distance=False), models)
