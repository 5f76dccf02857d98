"""One robot as a value, whichever format it came from. All in SI.

`X_AB` is the 4×4 pose of frame B in frame A; W is the world and L a link. The zero pose has every hinge and slide at 0.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from openarm_validation.results.values import Finding

Array: TypeAlias = NDArray[np.float64]
Range: TypeAlias = tuple[float, float]
LinkPair: TypeAlias = tuple[str, str]  # in alphabetical order
JointKind: TypeAlias = Literal["floating", "ball", "prismatic", "revolute", "planar"]  # as in mjtJoint, and one more
ActuatorKind: TypeAlias = Literal["motor", "position servo", "velocity servo", "general actuator"]
MassSource: TypeAlias = Literal["inertial", "nothing", "geometry", "unknown"]
Figures: TypeAlias = Mapping[str, tuple[float, ...]]

WORLD = "world"
SCENERY = ("plane", "hfield")  # kinds of shape
# Exporters give frames a token mass, such as 1e-9 kg, to get them past an engine.
TOKEN_MASS = 1e-6
# MuJoCo refuses a moving body with a mass or a moment of zero, so this stands for it: ten times its least.
TRACE = 1e-14
# Where a format demands a limit, this or more stands for none, as in SDFormat.
NO_LIMIT = 1e16
# Exporters also write 999999 or 1e10 for none. Such a limit is compared as written, but no joint is moved to it.
FAR_LIMIT = 1e5
SELF_COLLISION = "self-collision"  # among the `disabled` flags
SWITCHED_OFF = "disabled by its group"  # among the `rest` of an actuator
UNLIMITED: Range = (-np.inf, np.inf)


def link_pair(first: str, second: str) -> LinkPair:
    return (first, second) if first <= second else (second, first)


@dataclass(frozen=True, eq=False)
class Inertial:
    """Mass, centre of mass (COM), and the inertia tensor about the COM, in the axes of one frame."""

    mass: float
    com: Array
    tensor: Array

    def moved(self, X_AB: Array) -> "Inertial":
        """This inertial, given in frame B, in frame A."""
        R_AB = X_AB[:3, :3]
        return Inertial(self.mass, R_AB @ self.com + X_AB[:3, 3], R_AB @ self.tensor @ R_AB.T)

    @staticmethod
    def total(parts: Sequence["Inertial"]) -> "Inertial":
        """Parts given in one frame, welded together: I = Σ Iᵢ + mᵢ (|rᵢ|² 1 − rᵢ rᵢᵀ)."""
        if len(parts) == 1:
            return parts[0]
        mass = sum(part.mass for part in parts)
        com = sum((part.mass * part.com for part in parts), np.zeros(3)) / (mass or 1.0)
        tensor = np.zeros((3, 3))
        for part in parts:
            r = part.com - com
            tensor += part.tensor + part.mass * (r @ r * np.eye(3) - np.outer(r, r))
        return Inertial(mass, com, tensor)

    @property
    def finite(self) -> bool:
        return bool(np.isfinite([self.mass, *self.com, *self.tensor.flat]).all())


MASSLESS = Inertial(0.0, np.zeros(3), np.zeros((3, 3)))


@dataclass(frozen=True, eq=False)
class Joint:
    """What moves `link` against its parent. `axis` and `anchor` are in the link's frame.

    A continuous joint is a revolute one without limits. `effort` is the limit that the joint itself states.
    None stands for what the file does not or cannot say.
    """

    name: str
    kind: JointKind
    link: str
    axis: Array
    anchor: Array
    limits: Range = UNLIMITED
    effort: Range | None = None
    velocity: float | None = None
    damping: float = 0.0
    friction: float = 0.0
    armature: float | None = None
    spring: tuple[float, float] | None = None  # stiffness, rest position
    named: bool = True
    line: int | None = None
    reference: float = 0.0  # MJCF's `ref`: the position at which the file draws the joint
    safety: Figures = field(default_factory=dict)  # the attributes of URDF's <safety_controller>

    @property
    def scalar(self) -> bool:
        return self.kind in ("revolute", "prismatic")

    @property
    def unit(self) -> str:
        return "m" if self.kind == "prismatic" else "rad"

    @property
    def effort_unit(self) -> str:
        return "N" if self.kind == "prismatic" else "N·m"


@dataclass(frozen=True, eq=False)
class Link:
    """A link or body with at most one joint. `X_WL` holds at the zero pose; `inertial` is in the link's frame.

    An MJCF body with several joints becomes a chain: all but the last joint get a link whose role is "between".
    `mass_from` is "unknown" where the mass would come from a mesh that is missing.
    """

    name: str
    parent: str | None
    X_WL: Array
    inertial: Inertial = MASSLESS
    joint: Joint | None = None
    role: Literal["link", "between", "site"] = "link"
    mass_from: MassSource = "nothing"
    line: int | None = None
    named: bool = True


@dataclass(frozen=True, eq=False)
class Shape:
    """Geometry at `X_LS` in its link.

    `size`: half extents of a box or ellipsoid; radius and half length along Z of a cylinder or capsule; radius of a
    sphere; scale of a mesh. `mesh` is the name as written and `file` where it was found. `vertices`, already scaled,
    are there when an engine has loaded them; `shapes.vertices` loads the others. `color` is RGBA: empty where the file
    gives none, and None where its reader does not look.
    """

    name: str
    link: str
    kind: str
    size: Array
    X_LS: Array
    collides: bool
    mesh: str | None = None
    file: Path | None = None
    vertices: Array | None = None
    line: int | None = None
    color: tuple[float, ...] | None = None
    friction: tuple[float, float] | None = None  # static and dynamic, of a USD's collider


@dataclass(frozen=True)
class Coupling:
    """A mimic or joint equality: q_follower = Σ polynomial[k] · q_leader^k. Without a leader the joint is locked."""

    follower: str
    leader: str | None
    polynomial: tuple[float, ...]
    line: int | None = None


@dataclass(frozen=True)
class Actuator:
    """An actuator or drive. `gears` is the force on each joint for a unit of its own; `force` is the most it gives.

    `rest` holds what else it states, such as a filter or a delay. One without `gears` is also a `Constraint`.
    """

    name: str
    kind: ActuatorKind
    gears: Mapping[str, float]
    gain: float
    kp: float
    kv: float
    control: Range
    force: Range
    rest: Figures = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class End:
    """What a constraint holds on to: the pose `X` in the link `name`, or else a joint, a flex or a pulley.

    `value` is a joint's coefficient, a pulley's divisor, or the radius of a shape that a tendon wraps.
    """

    kind: str
    name: str = ""
    X: Array | None = None
    value: float = 0.0


@dataclass(frozen=True, eq=False)
class Constraint:
    """An equality that is no `Coupling`, a tendon, or an actuator on sites or a body. Without `figures` it is idle."""

    kind: str
    name: str
    ends: tuple[End, ...]
    figures: Figures

    @property
    def label(self) -> str:
        return f"{self.kind} {self.name}"


@dataclass(frozen=True, eq=False)
class Camera:
    """It looks along −Z of its frame C, with +Y up. `fovy` is the vertical field of view."""

    name: str
    link: str
    X_LC: Array
    fovy: float
    resolution: tuple[int, int] | None


@dataclass(frozen=True, eq=False)
class Dynamics:
    """An engine's results, with the pose as first index. Armature is left out of the mass matrix."""

    X_WL: Mapping[str, Array]
    mass_matrix: Array  # or, with probes, its product with each of them: pose, probe, joint
    gravity: Array  # pose, gravity vector, joint
    coriolis: Array


class Engine(Protocol):
    @property
    def mass(self) -> float:
        """The total mass, with that of links fixed to the world."""

    def evaluate(
        self, joints: Sequence[str], q: Array, v: Array, gravities: Array, probes: Array | None = None
    ) -> Dynamics:
        """Dynamics of the named hinges and slides at each row of `q` and `v`. Other joints stay at the zero pose.

        Each row of `probes` is an acceleration of those joints.
        """


@dataclass(frozen=True, eq=False)
class Model:
    """`links` starts with the world and has parents before children; it is empty if no tree could be read.

    `engine` is None if the engine refused the file, and `findings` then say why. `placed` is false for a URDF that
    does not say where its base stands. `excludes` is None for a URDF without an SRDF. `keys` holds keyframes,
    or an SRDF's states. `options`, the `disabled` flags and `extras` are what else an MJCF says that a URDF cannot.
    """

    path: Path
    format: str
    links: Mapping[str, Link] = field(default_factory=dict)
    shapes: tuple[Shape, ...] = ()
    couplings: tuple[Coupling, ...] = ()
    actuators: tuple[Actuator, ...] = ()
    sites: Mapping[str, Link] = field(default_factory=dict)
    excludes: frozenset[LinkPair] | None = None
    keys: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    constraints: tuple[Constraint, ...] = ()
    cameras: Mapping[str, Camera] = field(default_factory=dict)
    options: Mapping[str, tuple[float, ...] | str] = field(default_factory=dict)
    disabled: tuple[str, ...] = ()
    extras: Figures = field(default_factory=dict)
    placed: bool = True
    engine: Engine | None = None
    findings: tuple[Finding, ...] = ()

    @cached_property
    def joints(self) -> dict[str, Joint]:
        return {link.joint.name: link.joint for link in self.links.values() if link.joint}

    @cached_property
    def solid_links(self) -> frozenset[str]:
        """Those that have a collision shape."""
        return frozenset(shape.link for shape in self.shapes if shape.collides)

    @property
    def masses_known(self) -> bool:
        return all(link.mass_from != "unknown" for link in self.links.values())

    @cached_property
    def heads(self) -> dict[str, str]:
        """For each link, the first link of the rigid body that it is welded into."""
        heads: dict[str, str] = {}
        for link in self.links.values():
            heads[link.name] = link.name if link.joint or link.parent is None else heads[link.parent]
        return heads

    @cached_property
    def depth(self) -> int:
        """How many links the longest chain has."""
        depths: dict[str | None, int] = {None: -1}
        for link in self.links.values():
            depths[link.name] = depths[link.parent] + 1
        return max(depths.values())

    @cached_property
    def size(self) -> float:
        """How far the links' origins and COMs spread at the zero pose: the scale for tolerances on lengths."""
        links = [link for link in self.links.values() if link.parent is not None]
        points = [link.X_WL[:3, 3] for link in links]
        points += [link.inertial.moved(link.X_WL).com for link in links if link.inertial.mass > 0]
        return max(float(np.linalg.norm(np.ptp(points, axis=0))), 0.01) if points else 1.0
