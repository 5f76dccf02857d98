"""Edit one model in memory, and keep only what the engine then reads as we meant it."""

from collections.abc import Iterator
from pathlib import Path

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.shown import shown
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.tools.apply.bodies import wanted_inertials
from openarm_pipeline.tools.apply.fitting import best_fit
from openarm_pipeline.tools.apply.gripper import plan_grippers
from openarm_pipeline.tools.apply.inertials import plan_inertial
from openarm_pipeline.tools.apply.result import AppliedModel, Choices, Plan, Remark
from openarm_pipeline.tools.apply.source import Documents, read_source
from openarm_validation.model.robot import Model
from openarm_validation.text.wording import listed, printable

# After such a fault the reader goes on with a stand-in value, which may be a frame that we would rely on.
_UNREADABLE = ("structure", "number", "axis")
_OVERRIDDEN = (
    "the engine would not use the values as written; look for inertiafromgeom, settotalmass, boundmass or boundinertia "
    "in <compiler>, or for a limit or an armature that is set elsewhere"
)


def _require_readable(model: Model, rules: tuple[str, ...]) -> None:
    errors = [f for f in model.findings if f.severity == "error" and f.rule != "mesh"]
    faults = [f for f in errors if f.rule in rules or not model.links]
    if faults or not model.links:
        line = f":{faults[0].line}" if faults and faults[0].line else ""
        raise InputError(printable(f"{shown(model.path)}{line}: {faults[0] if faults else 'holds no robot'}"))


def _side_effects(before: Model, after: Model, subjects: set[str]) -> Iterator[str]:
    """The joints and actuators that changed unasked, as they might through a default class."""
    for name, joint in before.joints.items():
        other = after.joints[name]
        if name not in subjects and (joint.armature, joint.effort) != (other.armature, other.effort):
            yield name
    for old, new in zip(before.actuators, after.actuators, strict=True):
        # A kv that comes from `dampratio` follows the masses, as it should.
        if old.name not in subjects and (old.gain, old.kp, old.force) != (new.gain, new.kp, new.force):
            yield old.name


def edit_model(
    path: Path, documents: Documents, ours: list[tuple[Robot, Model]], choices: Choices
) -> tuple[AppliedModel, Documents]:
    source = read_source(path, documents)
    _require_readable(source.model, ())
    fit, plan = best_fit(ours, source.model, choices), Plan()
    for name, inertia in wanted_inertials(fit, choices, plan).items():
        plan_inertial(source, name, inertia, plan)
    plan_grippers(source, fit, choices, plan)

    changes = plan.changes
    while True:
        edits = [edit for change in changes for edit in change.edits]
        edited = {key: document.edited(edits) for key, document in documents.items()}
        after = read_source(path, edited).model if edits else source.model
        _require_readable(after, _UNREADABLE)
        failed = [change for change in changes if not change.holds(after)]
        if not failed:
            break
        changes = [change for change in changes if change not in failed]
        for change in failed:
            plan.refuse(change.subject, _OVERRIDDEN)

    if others := listed(_side_effects(source.model, after, {change.subject for change in plan.changes})):
        raise InputError(
            printable(f"{shown(path)}: the edit would change {others} too; give the fingers their own class")
        )
    if after.engine is None:
        if source.model.engine is not None:
            _require_readable(after, ("engine",))
        plan.note(path.name, "its engine still refuses it; `openarm-models lint` says why")
    refused = {remark.subject for remark in plan.unplaced} - {change.subject for change in changes}
    return AppliedModel(
        shown(path),
        fit.variant.name,
        changed=tuple(Remark(change.subject, change.what) for change in changes if change.edits),
        agreed=tuple(Remark(change.subject, change.what) for change in changes if not change.edits),
        notes=tuple(note for note in plan.notes if note.subject not in refused),
        unplaced=tuple(plan.unplaced),
    ), edited
