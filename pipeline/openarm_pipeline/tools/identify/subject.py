"""The model to check: somebody's file, or the MJCF that a description builds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from openarm_pipeline.base import layout
from openarm_pipeline.base.errors import InputError, unknown
from openarm_pipeline.base.scratch import scratch
from openarm_pipeline.derive.derivation import Derivation
from openarm_pipeline.emit.render import render
from openarm_pipeline.model.robot import Robot
from openarm_pipeline.model.robot_set import make_robots
from openarm_pipeline.tools.identify.arm import Arm, Member, free_joints
from openarm_pipeline.tools.identify.masses import PointMass
from openarm_pipeline.tools.identify.names import candidates
from openarm_pipeline.tools.identify.priors import LinkUncertainty
from openarm_pipeline.tools.uncertainty.analysis import propagate
from openarm_validation.model.robot import Model
from openarm_validation.readers.any_format import read_model
from openarm_validation.text.wording import counted

_PROBE = 0.01  # an assumed uncertainty, to see how much mass it reaches
_SCALE_SIGMA = 1e-3  # kg; a kitchen scale
_PAYLOAD_REACH = 0.1  # m; how far from the named link's origin the payload may sit


@dataclass(frozen=True, eq=False)
class Subject:
    """With a description, `robot` is the variant that `model` was read from."""

    name: str
    model: Model
    derivation: Derivation | None = None
    robot: Robot | None = None
    warnings: tuple[str, ...] = ()

    def link_uncertainties(self) -> dict[str, LinkUncertainty]:
        if self.derivation is None or self.robot is None:
            return {}
        result = propagate(self.derivation, self.robot.name, assume=_PROBE)
        assumed = np.array([source.assumed for source in result.sources], dtype=bool)
        found = {}
        for body in result.bodies:
            rows = np.reshape(body.sensitivities, (10, len(assumed)))
            stated = np.linalg.norm(rows[:4, ~assumed], axis=1).tolist()
            unstated = float(np.linalg.norm(rows[0, assumed])) / _PROBE
            found[body.name] = LinkUncertainty(stated[0], tuple(stated[1:]), unstated)
        return found

    def _end(self, arm: Arm) -> Member:
        """The arm's TCP, or else its last link."""
        tcps = {each.tcp for each in (self.robot.arms if self.robot else ())}
        last = [member for member in arm.members if member.body == len(arm.joints) - 1 and not member.loose]
        farthest = max(last, key=lambda member: np.linalg.norm(member.X_JL[:3, 3]))
        return next((member for member in arm.members if member.name in tcps), farthest)

    def carriers(self, arms: Sequence[Arm], wanted: Sequence[str]) -> dict[Arm, Member]:
        """The link that holds the payload, for each arm that has one of `wanted`. With none wanted, each arm's end."""
        if not wanted:
            return {arm: self._end(arm) for arm in arms}
        places = {member.name: (arm, member) for arm in arms for member in arm.members}
        found: dict[Arm, Member] = {}
        for name in wanted:
            if name not in self.model.links:
                raise InputError(unknown("link", name, self.model.links), key="--payload-on")
            if name not in places:
                raise InputError(f"{name} is on none of the arms that move", key="--payload-on")
            arm, member = places[name]
            if found.setdefault(arm, member) is not member:
                raise InputError(f"{found[arm].name} and {name} are on the same arm; name one", key="--payload-on")
        return found


def payload_at(link: Member, mass: float) -> PointMass:
    return PointMass(link.body, mass, min(_SCALE_SIGMA / mass, 0.1), link.X_JL[:3, 3], _PAYLOAD_REACH)


def from_file(path: Path, packages: Mapping[str, Path]) -> Subject:
    model = read_model(path, packages=packages, visuals=False)
    errors = [finding for finding in model.findings if finding.severity == "error"]
    if not free_joints(model):
        raise InputError(f"has no joint to identify{f': {errors[0]}' if errors else ''}", file=path)
    if lost := [name for name, link in model.links.items() if link.mass_from == "unknown"]:
        raise InputError(f"the mass of {lost[0]} comes from a mesh that is missing", file=path)
    if stuck := [name for name in free_joints(model) if not np.linalg.norm(model.joints[name].axis) > 0.5]:
        raise InputError(f"{stuck[0]} has no axis", file=path)
    warnings = [f"the model has {counted(len(errors), 'lint error')}, and is used as it stands"] * bool(errors)
    if sprung := [name for name, joint in model.joints.items() if joint.spring and joint.spring[0]]:
        warnings.append(f"the springs of {counted(len(sprung), 'joint')} are left out of the model's torques")
    return Subject(str(path), model, warnings=tuple(warnings))


def from_description(derivation: Derivation, variant: str | None, logged: Sequence[str]) -> Subject:
    """By default the variant that has most of the `logged` joints, and of several such the scene's."""
    d, robots = derivation.description, make_robots(derivation)

    def matches(name: str) -> tuple[int, bool]:
        joints = [joint.name for joint in robots.variants[name].moving_joints]
        found = (candidates(each, joints) for each in logged)
        return len({options[0] for options in found if len(options) == 1}), name == d.scene_variant

    variant = max(robots.variants, key=matches) if variant is None else variant
    if variant not in robots.variants:
        raise InputError(unknown("variant", variant, robots.variants))
    with scratch(render(robots)) as root:
        model = read_model(root / layout.folder("mjcf", d.name) / layout.model_file("mjcf", variant), visuals=False)
    if not free_joints(model):
        raise InputError(f"the variant {variant} has no joint to identify")
    return Subject(variant, model, derivation, robots.variants[variant])
