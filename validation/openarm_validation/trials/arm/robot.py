"""What the controller knows: the URDF through Pinocchio, and `robot.json`."""

import copy
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pinocchio
from numpy.typing import NDArray

from openarm_validation.model.engines import PinocchioEngine
from openarm_validation.model.kinematics import GRAVITY, norm
from openarm_validation.model.robot import Array, Model
from openarm_validation.readers.manifest import Arm, Hand
from openarm_validation.readers.urdf import read_urdf
from openarm_validation.text.errors import InputError, unknown
from openarm_validation.text.wording import listed
from openarm_validation.text.xmlfile import load_xml
from openarm_validation.trials.arm.dynamics import dynamics_for
from openarm_validation.trials.subject import Subject, arms_of

STILL = np.zeros(3)


@dataclass(frozen=True, eq=False)
class Chain:
    """An arm's joints and its TCP. `columns` are its joints' places in the robot's vectors, from base to tip."""

    name: str
    arm: Arm
    tcp: str
    frame: int
    columns: NDArray[np.intp]

    @property
    def hand(self) -> Hand:
        if self.arm.hand is None:
            raise InputError(f"arm {self.name!r} has no gripper, which this trial needs")
        return self.arm.hand


class Robot:
    """One variant, with its fingers fixed at home. Vectors have an entry for each of `drives`; axes are the world's.

    A mimic joint has no entry. The positions of `moving`, which counts those too, are `coupling` q + `offsets`, so by
    virtual work a leader bears the torques couplingᵀ τ.
    """

    def __init__(self, subject: Subject, name: str) -> None:
        self.subject, self.name, self.variant = subject, name, subject.manifest.variant(name)
        self.urdf = _read(subject.folder / self.variant.files["URDF"].model)
        assert isinstance(self.urdf.engine, PinocchioEngine)
        full, arms = self.urdf.engine.model, self.variant.arms.values()
        names, mimics = list(full.names)[1:], {each.follower: each for each in self.urdf.couplings}
        drives = {drive.joint: drive for arm in arms for drive in arm.drives if drive.joint not in mimics}
        fingers = [joint for arm in arms if arm.hand for joint in arm.hand.joints]
        if not drives:
            raise InputError(f"variant {name!r} has no driven joint, which this trial needs")
        if absent := [joint for joint in (*drives, *fingers) if joint not in names]:
            raise InputError(f"{self.urdf.path}: robot.json names an {unknown('joint', absent[0], names)}")
        leaders = {joint: mimics[joint].leader if joint in mimics else joint for joint in names}
        if passive := [joint for joint, leader in leaders.items() if leader not in (*drives, *fingers)]:
            raise InputError(
                f"this trial needs a motor or a mimic on every joint of {name!r}; {listed(passive)} has none"
            )
        home = np.array([self.variant.home.get(joint, 0.0) for joint in names])
        self.locked = [joint for joint in names if leaders[joint] in fingers]
        self.model = pinocchio.buildReducedModel(full, [full.getJointId(joint) for joint in self.locked], home)
        self._dynamics = dynamics_for(self.model)
        self.moving: list[str] = list(self.model.names)[1:]
        self.joints = [joint for joint in self.moving if joint in drives]
        self.drives = [drives[joint] for joint in self.joints]
        self.offsets, slopes = np.array(
            [mimics[j].polynomial[:2] if j in mimics else (0.0, 1.0) for j in self.moving]
        ).T
        self.coupling: Array = slopes[:, None] * [[leaders[j] == each for each in self.joints] for j in self.moving]
        self.home: Array = home[[names.index(joint) for joint in self.joints]]
        self.lower, self.upper = self._limits()
        self.damping: Array = self.model.damping @ self.coupling**2
        self.friction: Array = self.model.upperDryFrictionLimit @ np.abs(self.coupling)
        self.rated: Array = np.array([drive.rated_torque for drive in self.drives])
        self.peak: Array = np.array([drive.peak_torque for drive in self.drives])
        self.speed: Array = np.array([drive.speed for drive in self.drives])
        self.rest: Array = np.zeros(len(self.joints))

    def _limits(self) -> tuple[Array, Array]:
        """A leader stops where the first of its followers does."""
        ends = np.array([self.model.lowerPositionLimit, self.model.upperPositionLimit]) - self.offsets
        ranges = [np.sort(ends[:, slopes != 0] / slopes[slopes != 0], axis=0) for slopes in self.coupling.T]
        return np.array([each[0].max() for each in ranges]), np.array([each[1].min() for each in ranges])

    def spread(self, q: Array) -> Array:
        """The positions of `moving`."""
        return np.asarray(self.coupling @ q + self.offsets)

    def _state(self, q: Array, v: Array, a: Array) -> tuple[Array, Array, Array]:
        return self.spread(q), self.coupling @ v, self.coupling @ a

    def chains(self, name: str | None = None) -> list[Chain]:
        """The arm named, else all that have a TCP."""
        arms = arms_of(self.variant, name)
        chains = [
            Chain(key, arm, arm.tcp, self.frame(arm.tcp), np.flatnonzero([d in arm.drives for d in self.drives]))
            for key, arm in arms.items()
            if arm.tcp and arm.drives
        ]
        if not chains:
            raise InputError(
                f"{listed(arms)} of {self.name!r} has no TCP, which this trial needs; "
                "set `tcp: true` on a link of the description"
            )
        return chains

    def label(self, chain: Chain) -> str:
        return self.name if len(self.variant.arms) == 1 else f"{self.name}/{chain.name}"

    def unit_notes(self, reading: str) -> list[str]:
        """For a table whose headings have the units of joints that turn."""
        if not (slides := [joint for joint in self.joints if self.urdf.joints[joint].kind == "prismatic"]):
            return []
        return [f"For {listed(slides)}, which slide{'s' * (len(slides) == 1)}, read {reading}."]

    def frame(self, link: str) -> int:
        link = self.variant.files["URDF"].link_names.get(link, link)
        if not self.model.existFrame(link, pinocchio.FrameType.BODY):
            raise InputError(f"{self.urdf.path}: robot.json names an {unknown('link', link, self.urdf.links)}")
        return int(self.model.getFrameId(link, pinocchio.FrameType.BODY))

    def carrying(self, mass: float, *chains: Chain, at: Array = STILL) -> "Robot":
        """The same robot with a point mass at each of these TCPs, or `at` a point of their frames."""
        loaded = self._copy()
        for chain in chains if mass else ():
            frame = self.model.frames[chain.frame]
            loaded.model.inertias[frame.parentJoint] += _point(mass, frame.placement.act(at))
        return loaded

    def last_joint(self, chain: Chain) -> int:
        """Pinocchio's number for the joint that carries the TCP."""
        return int(self.model.frames[chain.frame].parentJoint)

    def _own_joints(self, chain: Chain) -> list[int]:
        """From the chain's base to its TCP, by Pinocchio's numbers."""
        supports = list(self.model.supports[self.last_joint(chain)])[1:]
        return [joint for joint in supports if self.coupling[joint - 1, chain.columns].any()]

    def freedom(self, chain: Chain) -> int:
        """How many of the chain's motors move its TCP."""
        return int(self.coupling[[joint - 1 for joint in self._own_joints(chain)]].any(axis=0).sum())

    def bearing(self, chain: Chain) -> NDArray[np.intp]:
        """The columns of the chain's joints, and of those that carry it, such as a lift or a waist."""
        supports = [joint - 1 for joint in list(self.model.supports[self.last_joint(chain)])[1:]]
        return np.union1d(chain.columns, np.flatnonzero(self.coupling[supports].any(axis=0)))

    def raised(self, chain: Chain) -> "Robot | None":
        """The same robot with the joints that carry the arm at home in mid-range; None if there are none."""
        carrying = np.setdiff1d(self.bearing(chain), chain.columns)
        other = self._copy()
        other.home = self.home.copy()
        other.home[carrying] = (self.lower + self.upper)[carrying] / 2
        return other if len(carrying) else None

    def with_end_effector(self, chain: Chain, mass: float) -> "Robot":
        """The same robot with all that the chain's last joint moves replaced by a point mass at that joint."""
        other = self._copy()
        other.model.inertias[self.last_joint(chain)] = _point(mass, np.zeros(3))
        return other

    def ballasted(self, mass: float, position: Array) -> "Robot":
        """The same robot with a point mass fixed to its base."""
        loaded = self._copy()
        loaded.model.inertias[0] += _point(mass, position)
        return loaded

    def frictionless(self) -> "Robot":
        """For a simulation whose joint friction is off."""
        other = self._copy()
        other.damping = other.friction = self.rest
        return other

    def _copy(self) -> "Robot":
        other = copy.copy(self)
        other.model = self.model.copy()
        return other

    def _pose(self, frame: int, q: Array) -> Any:
        found = self.model.frames[frame]
        return self._dynamics.poses(self.model, self.spread(q))[found.parentJoint] * found.placement

    def tcp(self, chain: Chain, q: Array) -> Any:
        """X_WT, a Pinocchio SE3."""
        return self._pose(chain.frame, q)

    def position(self, chain: Chain, q: Array) -> Array:
        return np.array(self.tcp(chain, q).translation)

    def jacobian(self, chain: Chain, q: Array) -> Array:
        """(6, the chain's joints): the TCP's linear, then angular velocity."""
        return self._dynamics.jacobian(self.model, self.spread(q), chain.frame) @ self.coupling[:, chain.columns]

    def length(self, chain: Chain) -> float:
        """From joint to joint to the TCP, at home: the scale of default workspaces."""
        tip, X_WJ = self.position(chain, self.home), self._dynamics.poses(self.model, self.spread(self.home))
        points = np.array([*(X_WJ[joint].translation for joint in self._own_joints(chain)), tip])
        return float(np.linalg.norm(np.diff(points, axis=0), axis=1).sum())

    def pointing(self, chain: Chain) -> Array:
        """In the TCP's frame, the direction from the last joint to the TCP; its z axis if they coincide."""
        X_JT = self.model.frames[chain.frame].placement
        offset: Array = X_JT.rotation.T @ X_JT.translation
        return offset / norm(offset) if norm(offset) > 1e-6 else np.array([0.0, 0.0, 1.0])

    def between(self, chain: Chain, link: str) -> Any:
        """X_TL: a link in the TCP's frame, at home."""
        return self.tcp(chain, self.home).actInv(self._pose(self.frame(link), self.home))

    def torque(self, q: Array, v: Array, a: Array, base_acceleration: Array = STILL) -> Array:
        """Inverse dynamics. A base that accelerates without turning only changes gravity, to g − a."""
        return self._dynamics.torque(self.model, *self._state(q, v, a), GRAVITY - base_acceleration) @ self.coupling

    def holding(self, q: Array, base_acceleration: Array = STILL) -> Array:
        return self.torque(q, self.rest, self.rest, base_acceleration)

    def losses(self, v: Array) -> Array:
        """The URDF's damping and dry friction, with the step at rest rounded off."""
        return np.asarray(self.damping * v + self.friction * np.tanh(v / 0.01))

    def mass_matrix(self, q: Array) -> Array:
        """Without the rotors' inertia, which URDF cannot state."""
        return self.coupling.T @ self._dynamics.mass_matrix(self.model, self.spread(q)) @ self.coupling

    @property
    def mass(self) -> float:
        return PinocchioEngine(self.model).mass

    def momentum(self, q: Array, v: Array, a: Array) -> tuple[Array, Array, Array, Array]:
        """The COM and its velocity; the rates of linear momentum, and of angular momentum about the origin."""
        moving, linear, force, moment = self._dynamics.momentum(self.model, *self._state(q, v, a))
        fixed, mass = self.model.inertias[0], self.mass
        com = (fixed.mass * fixed.lever + (mass - fixed.mass) * moving) / mass
        return com, linear / mass, force, moment

    def com(self, q: Array) -> Array:
        return self.momentum(q, self.rest, self.rest)[0]


def robots_of(subject: Subject, variant: str | None, arm: str | None = None) -> list[Robot]:
    return [Robot(subject, name) for name in subject.variants(variant, arm)]


def _point(mass: float, position: Array) -> Any:
    return pinocchio.Inertia(mass, position, np.zeros((3, 3)))


def _read(path: Path) -> Model:
    root = load_xml(path)
    # Pinocchio gives a continuous joint two coordinates. One turn is all that a trial needs.
    for joint in root.iterfind("joint[@type='continuous']"):
        joint.set("type", "revolute")
        if joint.find("limit") is None:
            joint.append(joint.makeelement("limit", effort="1", velocity="1"))
        joint.find("limit").attrib.update({"lower": repr(-math.pi), "upper": repr(math.pi)})
    model = read_urdf(path, root, None, {})
    if model.engine is None:
        raise InputError(f"{path}: {next(f for f in model.findings if f.severity == 'error')}")
    return model
