"""One gripper of an MJCF, found by its names and measured."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.readers.manifest import Gripper, Hand
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.wording import listed
from openarm_validation.trials.gripper.fingers import Fingers, Seat, colliding_geoms, measure
from openarm_validation.trials.gripper.surface import moved
from openarm_validation.trials.subject import Subject, arms_of, read_spec


@dataclass(frozen=True)
class Names:
    """Without `pads`, all that collides on a finger is its pad. Without `link`, the hand is a finger's parent."""

    joints: Sequence[str]
    actuators: Sequence[str]
    pads: Sequence[str] = ()
    link: str | None = None
    pad_centre: Sequence[float] | None = None


@dataclass(frozen=True, eq=False)
class HandModel:
    label: str
    spec: Any
    model: Any
    """The whole robot. Each body, joint and geom has a name."""
    link: str
    joints: tuple[str, ...]
    fingers: tuple[str, ...]
    """Two bodies: opposite a single jaw stands the hand."""
    pads: tuple[tuple[str, ...], ...]
    actuators: tuple[str, ...]
    shape: Fingers
    pad_centre: Array | None
    """As stated, in G."""

    @property
    def gravity(self) -> float:
        if not (gravity := float(np.linalg.norm(self.model.opt.gravity))):
            raise InputError(f"{self.label}: the model has no gravity, so nothing in it can slip or fall")
        return gravity

    def cube_side(self, width: float | None) -> float:
        """By default half the widest opening. Slanted pads get a quarter, or what less they have room for."""
        if width is not None or not self.shape.slanted:
            return self.shape.widest / 2 if width is None else width
        sides = self.shape.widest / np.array([4, 8, 16])
        if fitting := next((side for side in sides if self.shape.seat(side, np.full(2, side / 2))), None):
            return float(fitting)
        raise InputError(
            f"{self.label}: the fingers' collision shapes leave no room for a cube. MuJoCo takes a mesh for its convex "
            "hull, so give each finger a shape of its own at the tip"
        )

    def seat(self, width: float, side: float, option: str = "--width") -> Seat:
        if (seat := self.shape.seat(width, np.full(2, side / 2))) is None:
            span = f"{max(self.shape.closed_gap, 0) * 1e3:.1f} to {self.shape.widest * 1e3:.1f} mm"
            rest = " at their pads, and less behind them" * self.shape.slanted
            raise InputError(f"{option} {width:g} m does not fit: the jaws span {span}{rest}")
        return seat


def gripper_of(subject: Subject) -> Gripper:
    if subject.manifest.gripper is None:
        raise InputError(f"{subject.manifest.name} has no gripper: its description has no `gripper` block")
    return subject.manifest.gripper


def find_hand(subject: Subject, variant: str | None = None, arm: str | None = None, exact: bool = False) -> HandModel:
    """The first gripper among those that `variant` and `arm` leave. `exact` takes it with its closed loops."""
    gripper_of(subject)
    variants = subject.variants(variant, arm)
    if exact and not (variants := {name: each for name, each in variants.items() if each.exact_mjcf}):
        raise InputError("--exact needs a variant with `exact_gripper: true` in its description")
    for each in variants.values():
        for name, found in arms_of(each, arm).items():
            if found.hand:
                file = (exact and each.exact_mjcf) or each.files["MJCF"].model
                return load_stated_hand(subject.folder / file, found.hand, f"{file}, {name}")
    raise InputError(f"{', '.join(variants)}: {f'the arm {arm!r} has no' if arm else 'no arm has a'} gripper")


def load_stated_hand(path: Path, hand: Hand, label: str) -> HandModel:
    if bare := [finger for finger, pads in zip(hand.fingers, hand.pads, strict=True) if not pads]:
        raise InputError(f"{label}: {bare[0]} has no pad; give one of its collision shapes `pad: true`")
    names = Names(hand.joints, (hand.actuator,), (*hand.pads[0], *hand.pads[1]), hand.link, hand.pad_centre)
    return load_hand(path, names, label)


def load_hand(path: Path, names: Names, label: str) -> HandModel:
    spec, model = _compile(path)
    if len(names.joints) not in (1, 2) or len(set(names.joints)) < len(names.joints):
        valid = listed((model.joint(index).name for index in range(model.njnt)), most=30)
        raise InputError(f"{label}: give --joint once for each of one or two fingers; it has {valid or 'none'}")
    if not names.actuators:
        valid = listed((model.actuator(index).name for index in range(model.nu)), most=30)
        raise InputError(f"{label}: give --actuator for each that closes the fingers; it has {valid or 'none'}")
    joints = [_named(model, "joint", name, label) for name in names.joints]
    kinds = {mujoco.mjtJoint(joint.type[0]) if joint.limited[0] else None for joint in joints}
    if kinds not in ({mujoco.mjtJoint.mjJNT_SLIDE}, {mujoco.mjtJoint.mjJNT_HINGE}):
        raise InputError(f"{label}: {' and '.join(names.joints)} must be all slides or all hinges, each with a range")
    for name in names.actuators:
        _named(model, "actuator", name, label)
    fingers = [model.body(joint.bodyid[0]) for joint in joints]
    link = _named(model, "body", names.link, label) if names.link else model.body(fingers[0].parentid[0])
    if any(model.body_weldid[finger.parentid[0]] != link.weldid[0] for finger in fingers) or not link.id:
        raise InputError(f"{label}: {' and '.join(names.joints)} must move on one body, the hand")
    fingers = [*fingers, link][:2]
    pads = _pads(model, fingers, names.pads, label)
    shape = measure(model, link.id, joints, pads, label)
    return HandModel(
        label,
        spec,
        model,
        link.name,
        tuple(names.joints),
        tuple(finger.name for finger in fingers),
        tuple(tuple(model.geom(geom).name for geom in side) for side in pads),
        tuple(dict.fromkeys(names.actuators)),
        shape,
        None if names.pad_centre is None else moved(np.array(names.pad_centre), shape.X_GH),
    )


def _compile(path: Path) -> tuple[Any, Any]:
    spec = read_spec(path)
    for kind, elements in {"body": spec.bodies, "joint": spec.joints, "geom": spec.geoms}.items():
        for index, element in enumerate(elements):
            element.name = element.name or f"unnamed {kind} {index}"
    return spec, spec.compile()


def _named(model: Any, kind: str, name: str, label: str) -> Any:
    count = {"joint": model.njnt, "actuator": model.nu, "body": model.nbody, "geom": model.ngeom}[kind]
    valid = [found for index in range(count) if (found := getattr(model, kind)(index).name)]
    if name not in valid:
        raise InputError(f"{label}: {unknown(kind, name, (n for n in valid if not n.startswith('unnamed ')))}")
    return getattr(model, kind)(name)


def _pads(model: Any, fingers: Sequence[Any], names: Sequence[str], label: str) -> list[list[int]]:
    geoms = [_named(model, "geom", name, label).id for name in names] or colliding_geoms(model)
    pads = [[geom for geom in geoms if model.body_weldid[model.geom_bodyid[geom]] == f.weldid[0]] for f in fingers]
    if astray := [name for name in names if model.geom(name).id not in [*pads[0], *pads[1]]]:
        raise InputError(f"{label}: the pad {astray[0]} is on neither {fingers[0].name} nor {fingers[1].name}")
    if bare := [finger.name for finger, side in zip(fingers, pads, strict=True) if not side]:
        raise InputError(f"{label}: {bare[0]} has no pad")
    return pads
