"""A motion to record: slow strokes between random poses, inside the limits and clear of the robot and its floor."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle

import numpy as np
from scipy.spatial import ConvexHull

from openarm_pipeline.base.errors import InputError
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.tools.identify.arm import Arm, find_arms, free_joints
from openarm_pipeline.tools.identify.priors import Known
from openarm_pipeline.tools.identify.subject import Subject, payload_at
from openarm_validation.model.contacts import NoContacts, overlaps
from openarm_validation.model.drives import actuators_by_joint
from openarm_validation.model.kinematics import link_poses, rest_pose, travel
from openarm_validation.model.robot import Shape
from openarm_validation.model.shapes import reach, vertices
from openarm_validation.text.json_output import JsonResult
from openarm_validation.text.output_file import FileKind
from openarm_validation.text.wording import listed

KIND = FileKind("a planned motion", rb'time(,"?[^,\n]*\.target"?)+(\r?\n|,[^\n]*\Z)')

_RATE = 100  # Hz
_SECONDS = 120.0
_PAUSE = 2.0  # s, at both ends
_SPEEDS = (0.4, 0.6, 0.9)  # rad/s at a stroke's middle; several, so that Coulomb and viscous friction come apart
_OF_SPEED_LIMIT = 0.5
_OF_EFFORT = 0.6
_MARGIN = 0.1  # of a joint's range, at each end
_LONGEST_STROKE = 1.3  # rad
_TRACKING = 0.04  # rad; poses that are off by this much must be clear too
_CHECK_STEP = 0.015  # rad
_ABOVE_FLOOR = 0.05  # m
_TOUCHING = 1e-6  # m
_TRIES = 200
_CHOICES = 3
_PAYLOAD_SHARE = 0.1  # of an arm's mass


@dataclass(frozen=True)
class Plan(JsonResult):
    file: str
    model: str
    joints: tuple[str, ...]
    seconds: float
    payload: float
    payload_on: tuple[str, ...]
    warnings: tuple[str, ...]

    def as_text(self) -> str:
        mass, places = f"{self.payload * 1e3:g}g", "".join(f" --payload-on {link}" for link in self.payload_on)
        lines = [
            f"Wrote {self.file}: {self.seconds:.0f} s at {_RATE} Hz for {len(self.joints)} joints of {self.model}.",
            "It knows only the robot and its floor. Clear the arms' whole reach, and keep a hand on the stop.",
            "1. Bring the robot slowly to the first row. Play the file, and log positions, torques and targets.",
            f"2. Weigh a compact payload of up to {mass}, fix one at {listed(self.payload_on)}, and log it again.",
            f"3. openarm-models identify FIRST --loaded SECOND --payload {mass}{places} --inertials",
        ]
        return "\n".join(lines + [f"warning: {warning}" for warning in self.warnings])


def _corners(shape: Shape) -> Array | None:
    """Of a mesh's hull, in its link's frame. They are far fewer than a printed part's vertices."""
    points = vertices(shape) if shape.kind == "mesh" else None
    if points is None or len(points) < 4:
        return None
    hull = points[ConvexHull(points, qhull_options="QJ").vertices]
    return np.asarray(hull @ shape.X_LS[:3, :3].T + shape.X_LS[:3, 3])


class _Space:
    """Which poses of the planned joints are allowed."""

    def __init__(self, subject: Subject, arms: Sequence[Arm], loads: Sequence[Array]) -> None:
        model = self._model = subject.model
        self._arms, self._loads = arms, loads
        self.joints = [joint for arm in arms for joint in arm.joints]
        self.radian = np.concatenate([arm.radian for arm in arms])
        low, high = np.array([travel(joint) for joint in self.joints]).T
        self.low, self.high = low + _MARGIN * (high - low), high - _MARGIN * (high - low)
        stated = {joint.name: joint.home for joint in subject.robot.moving_joints} if subject.robot else {}
        home = rest_pose(model) | dict(model.keys.get("home", stated))
        self.home = np.clip([home.pop(joint.name) for joint in self.joints], self.low, self.high)
        self._names, self._held = [joint.name for joint in self.joints] + list(home), list(home.values())
        self._links = [member.name for arm in arms for member in arm.members]
        self._solids = [(s, _corners(s)) for s in model.shapes if s.collides and s.link in self._links]
        self._random = np.random.default_rng(0)
        self.touching = {
            pair
            for pair, depth in overlaps(model, self._names, self._whole(self.home[None]))[0].items()
            if depth > _TOUCHING
        }
        heights = self._heights(self.home[None])[0]
        # A robot that hangs below the origin does not say where its floor is.
        self.has_floor = bool(heights.min() > -_ABOVE_FLOOR)
        self._lowest = np.minimum(heights - 1e-3, _ABOVE_FLOOR) if self.has_floor else -np.inf

    def _whole(self, q: Array) -> Array:
        return np.hstack([q, np.tile(self._held, (len(q), 1))])

    def _heights(self, q: Array) -> Array:
        """(poses, links): the lowest point of each."""
        X_WL = link_poses(self._model, self._names, self._whole(q))
        lowest = {name: X_WL[name][:, 2, 3] for name in self._links}
        for shape, corners in self._solids:
            X = X_WL[shape.link]
            down = -X[:, 2, :3]
            depth = reach(shape, np.eye(4), down) if corners is None else (down @ corners.T).max(axis=1)
            if depth is not None:
                lowest[shape.link] = np.minimum(lowest[shape.link], X[:, 2, 3] - depth)
        return np.column_stack(list(lowest.values()))

    def torques(self, q: Array) -> Array:
        """To hold these poses with the payload."""
        parts = np.split(q, np.cumsum([len(arm.joints) for arm in self._arms])[:-1], axis=1)
        each = zip(self._arms, self._loads, parts, strict=True)
        return np.hstack([arm.rigid_torques(p.copy(), 0 * p, 0 * p, arm.bodies + load) for arm, load, p in each])

    def _allows(self, q: Array) -> bool:
        efforts = np.concatenate([arm.efforts for arm in self._arms])
        if (np.abs(self.torques(q)) > _OF_EFFORT * efforts).any() or (self._heights(q) < self._lowest).any():
            return False
        found = overlaps(self._model, self._names, self._whole(q), self.touching)
        return not any(depth > _TOUCHING for row in found for depth in row.values())

    def allows_stroke(self, start: Array, end: Array) -> bool:
        """The coarse look comes first, since most random strokes fail."""
        count = math.ceil(np.abs((end - start) / self.radian).max() / _CHECK_STEP) + 1
        path = np.linspace(start, end, count)
        # The home pose may lie close to the robot by design, so the allowance grows with the distance from it.
        allowance = np.minimum(np.abs((path - self.home) / self.radian).max(axis=1, keepdims=True) / 4, _TRACKING)
        off = allowance * self.radian * self._random.choice([-1.0, 1.0], path.shape)
        return self._allows(path[::-12]) and self._allows(np.vstack([path, path + off, path - off]))

    def random_step(self, start: Array, shortened: float) -> Array:
        """Each joint goes far, the way that has room for it."""
        size = np.minimum(_LONGEST_STROKE * self.radian, (self.high - self.low) / 2) * shortened
        step = size * self._random.uniform(0.5, 1.0, len(start)) * self._random.choice([-1.0, 1.0], len(start))
        end: Array = np.where((start + step < self.low) | (start + step > self.high), start - step, start + step)
        return end


def _next_pose(space: _Space, poses: Sequence[Array]) -> Array | None:
    """Of a few that can be reached, the one whose torques are least like those so far."""
    found: list[Array] = []
    for attempt in range(_TRIES):
        end = space.random_step(poses[-1], 1 - 0.8 * attempt / _TRIES)
        found += [end] * space.allows_stroke(poses[-1], end)
        if len(found) == _CHOICES:
            break
    if not found:
        return None
    before, after = space.torques(np.array(poses)), space.torques(np.array(found))
    size = np.abs(np.vstack([before, after])).max(axis=0) + 1e-3
    return found[int(np.linalg.norm((after[:, None] - before) / size, axis=2).min(axis=1).argmax())]


def _stroke(space: _Space, start: Array, end: Array, speed: float) -> Array:
    """Half a cosine, without its first sample."""
    limits = np.array([joint.velocity or np.inf for joint in space.joints])
    seconds = math.pi / 2 * np.max(np.abs(end - start) / np.minimum(speed * space.radian, _OF_SPEED_LIMIT * limits))
    phase = np.linspace(0, math.pi, math.ceil(max(seconds, 1.0) * _RATE) + 1)[1:]
    return np.asarray(start + np.outer((1 - np.cos(phase)) / 2, end - start))


def _targets(space: _Space) -> Array:
    """Out, and the same way back at other speeds: each pose is passed in both directions, and the end is home."""
    poses, strokes, speeds = [space.home], [np.tile(space.home, (round(_PAUSE * _RATE), 1))], cycle(_SPEEDS)
    while sum(map(len, strokes)) < _SECONDS / 2 * _RATE:
        end = _next_pose(space, poses)
        if end is None and len(poses) == 1:
            raise InputError(
                "no motion from the home pose is clear and within the motors' torque; try a lighter --payload"
            )
        poses.append(poses[-2] if end is None else end)
        strokes.append(_stroke(space, poses[-2], poses[-1], next(speeds)))
    strokes += [
        _stroke(space, start, end, next(speeds)) for start, end in zip(poses[::-1], poses[-2::-1], strict=False)
    ]
    return np.vstack([*strokes, strokes[0]])


def _csv(names: Sequence[str], targets: Array) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["time", *(f"{name}.target" for name in names)])
    writer.writerows([f"{i / _RATE:.2f}", *(f"{q:z.6f}" for q in row)] for i, row in enumerate(targets.tolist()))
    return text.getvalue()


def _unchecked(subject: Subject, arms: Sequence[Arm], space: _Space) -> Iterator[str]:
    """Warnings of the collisions that the motion may still have."""
    solid = {shape.link for shape in subject.model.shapes if shape.collides}
    shaped = {arm.names[member.body] for arm in arms for member in arm.members if member.name in solid}
    if bare := [joint.name for joint in space.joints if joint.name not in shaped]:
        yield f"what {listed(bare)} move has no collision shapes, and is NOT checked for collisions"
    if space.touching:
        yield f"these overlap at home already, and are not checked: {listed(map(' and '.join, sorted(space.touching)))}"
    if not space.has_floor:
        yield "the robot reaches below z = 0 at home, so no floor is kept clear"


def plan(subject: Subject, file: str, payload: float | None, payload_on: Sequence[str]) -> tuple[Plan, str]:
    """What to tell the user, and the CSV. By default the payload is a tenth of the lightest arm's mass."""
    model, driven = subject.model, actuators_by_joint(subject.model)
    names = [name for name in free_joints(model) if driven[name]] or free_joints(model)
    if subject.robot:  # a description's URDF and MJCF may both lack the motors' speed and the gripper's role
        speeds = {joint.name: joint.speed for joint in subject.robot.moving_joints if not joint.finger}
        names = [name for name in names if name in speeds]
    arms = find_arms(model, names)
    if subject.robot:
        arms = [replace(a, joints=tuple(replace(j, velocity=speeds[j.name]) for j in a.joints)) for a in arms]
    payload = payload or float(f"{_PAYLOAD_SHARE * min(arm.bodies[:, 0].sum() for arm in arms):.1g}") or 0.1
    carriers = subject.carriers(arms, payload_on)
    loads = [Known(payload=payload_at(carriers[a], payload) if a in carriers else None).load(a) for a in arms]
    try:
        space = _Space(subject, arms, loads)
        targets = _targets(space)
    except NoContacts as reason:
        raise InputError(f"a motion cannot be checked for collisions: {reason}; --package finds meshes") from None
    joints, links = tuple(joint.name for joint in space.joints), tuple(link.name for link in carriers.values())
    warnings = (*subject.warnings, *_unchecked(subject, arms, space))
    return Plan(file, subject.name, joints, len(targets) / _RATE, payload, links, warnings), _csv(joints, targets)
