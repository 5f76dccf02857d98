"""The neutral robot that every emitter writes. All in SI."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Literal

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array, Pose, SpatialInertia, frozen
from openarm_pipeline.description.contacts import ContactSpec
from openarm_pipeline.description.links import Footing, JointType
from openarm_pipeline.description.schema import Simulation
from openarm_validation.text.xmlfile import Element


@dataclass(frozen=True)
class MeshFile:
    stem: str
    mesh: Mesh


@dataclass(frozen=True)
class Shape:
    """`size` is a box's three sides, a cylinder's or capsule's radius and straight length, or a sphere's radius."""

    kind: Literal["box", "cylinder", "capsule", "sphere", "mesh"]
    pose: Pose = field(default_factory=Pose)
    size: tuple[float, ...] = ()
    mesh: MeshFile | None = None
    material: str | None = None
    pad: bool = False
    contact: str | None = None
    """One of the robot's `contacts`."""
    name: str | None = None

    @property
    def surface(self) -> str:
        """The name that collision shapes with the same contact settings share."""
        kind = "pad" if self.pad else "collision"
        return f"{kind}_{self.contact}" if self.contact else kind

    @property
    def half_size(self) -> tuple[float, ...]:
        """As MuJoCo has it: half of each length, and the radius."""
        halves = {"box": (0.5, 0.5, 0.5), "sphere": (1,), "mesh": ()}.get(self.kind, (1, 0.5))
        return tuple(length * half for length, half in zip(self.size, halves, strict=True))

    @property
    def plain(self) -> tuple["Shape", ...]:
        """For formats without a capsule: that as a cylinder and two spheres, and any other shape as it is."""
        if self.kind != "capsule":
            return (self,)
        ends = (self.pose @ Pose(position=frozen([0, 0, side * self.size[1] / 2])) for side in (-1, 1))
        spheres = (replace(self, kind="sphere", pose=pose, size=self.size[:1]) for pose in ends)
        return (replace(self, kind="cylinder"), *spheres)


@dataclass(frozen=True)
class Site:
    name: str
    pose: Pose
    size: float = 0.002
    color: tuple[float, ...] = (0.5, 0.5, 0.5, 1.0)
    group: int = 4


@dataclass(frozen=True)
class Camera:
    """It looks along the -Z axis of `pose`, and +Y is up. `fovy` spans the picture's height."""

    name: str
    pose: Pose
    fovy: float
    resolution: tuple[int, int]


@dataclass(frozen=True)
class Coupling:
    """q = multiplier · q_leader + offset."""

    leader: str
    multiplier: float
    offset: float
    name: str | None = None


@dataclass(frozen=True)
class Joint:
    """`origin` is the link's pose in `parent` at zero; a `parent` of None is the world."""

    name: str
    parent: str | None
    origin: Pose
    type: JointType = "fixed"
    axis: Array = field(default_factory=lambda: frozen([0, 0, 1]))
    range: tuple[float, float] | None = None
    home: float = 0.0
    effort: float | None = None
    speed: float | None = None
    armature: float = 0.0
    damping: float = 0.0
    friction: float = 0.0
    mimic: Coupling | None = None
    motor: str | None = None
    finger: bool = False
    linkage: bool = False
    """Of a body of the closed-loop gripper, which moves with the fingers."""
    described: str = ""
    """Its name in the description."""
    floating: bool = False
    """A free base that starts at `origin`. Its `type` is fixed: statics hold it there, and it has no column in q."""

    @property
    def welds(self) -> bool:
        return self.type == "fixed" and not self.floating


@dataclass(frozen=True)
class Link:
    name: str
    joint: Joint
    inertia: SpatialInertia
    visuals: tuple[Shape, ...] = ()
    collisions: tuple[Shape, ...] = ()
    sites: tuple[Site, ...] = ()
    footing: Footing | None = None
    described: str = ""
    """Its name in the description."""
    mirror: str | None = None
    """The coordinate that is flipped in this copy, if any."""
    cameras: tuple[Camera, ...] = ()
    names: Mapping[str, str] = field(default_factory=dict)
    """By format, where it is called otherwise. `render` gives each emitter a robot with its format's names."""

    def collision_names(self) -> list[str]:
        """The same in every format. Shapes that share a name, such as the pieces of one, are numbered."""
        stems = [shape.name or f"{self.name}_{'pad' if shape.pad else 'collision'}" for shape in self.collisions]
        uses, numbers = Counter(stems), {stem: count() for stem in stems}
        return [
            stem if shape.name and uses[stem] == 1 else f"{stem}_{next(numbers[stem])}"
            for stem, shape in zip(stems, self.collisions, strict=True)
        ]


@dataclass(frozen=True)
class Actuator:
    """A position servo, or without `kp` a source of torque or force, limited to ±`limit`.

    With a `tendon` it acts on the mean of `joints`, else on the first.
    """

    name: str
    joints: tuple[str, ...]
    limit: float
    kp: float | None = None
    kv: float = 0.0
    target_range: tuple[float, float] | None = None
    """A servo's control range, where it is not the joint's."""
    tendon: str | None = None
    note: str | None = None
    """The arithmetic behind its figures."""


@dataclass(frozen=True)
class Drive:
    """One actuated joint of an arm, with its motor's ratings there."""

    joint: str
    actuator: str
    motor: str
    rated_torque: float
    peak_torque: float
    speed: float | None


@dataclass(frozen=True)
class Hand:
    """The names of one gripper. `fingers` and `pads` have two entries: opposite a single jaw stands the hand."""

    link: str
    actuator: str
    joints: tuple[str, ...]
    fingers: tuple[str, ...]
    pads: tuple[tuple[str, ...], ...]
    pad_centre: tuple[float, ...] | None = None
    """Of closed fingers that turn, in the frame of `link`."""


@dataclass(frozen=True)
class Arm:
    """One mount of a variant, under the names that the models have. A pedestal is one without joints."""

    label: str
    links: tuple[str, ...]
    """The first is its base."""
    joints: tuple[str, ...]
    """Those that move, fingers too."""
    drives: tuple[Drive, ...]
    tcp: str | None
    hand: Hand | None
    prefix: str = ""


@dataclass(frozen=True)
class Mirror:
    """Two arms whose links and joints, in order, are each other's images: q_image = sign · q_original."""

    axis: str
    original: Arm
    image: Arm
    signs: tuple[int, ...]
    facing: bool
    """Their bases are mirror images in the world too."""


@dataclass(frozen=True)
class Fragment:
    """Hand-written XML to merge into a model. An emitter takes a copy of `root`."""

    file: str
    root: Element


@dataclass(frozen=True)
class Robot:
    """`links` holds each parent before its children, depth first."""

    name: str
    links: tuple[Link, ...]
    actuators: tuple[Actuator, ...] = ()
    loops: tuple[tuple[str, str], ...] = ()
    """Pairs of sites that are held together."""
    excludes: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Pairs of links that never collide, with the reason."""
    keys: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """Named joint positions other than `home`."""
    arms: tuple[Arm, ...] = ()
    mirrors: tuple[Mirror, ...] = ()
    colors: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    """Of each material that a visual may name."""
    options: Simulation = field(default_factory=Simulation.model_construct)
    world: str | None = None
    """A massless root link, for formats that need one."""
    extras: Mapping[str, tuple[Fragment, ...]] = field(default_factory=dict)
    """By format."""
    contacts: Mapping[str, ContactSpec] = field(default_factory=dict)
    """The settings that a collision shape may name."""
    colliding: tuple[tuple[str, str], ...] = ()
    """Pairs of links that get no automatic exclude."""
    contact_free: tuple[str, ...] = ("zero", "home")
    """The poses at which no two links overlap by more than `overlap_tolerance`."""
    overlap_tolerance: float = 0.0
    left_to_scene: tuple[str, ...] = ()
    """`keys`, `stepping` or both: what a scene states, and the robot's own MJCF does not."""
    ctrl_order: tuple[str, ...] = ()
    """The actuators that come first in the MJCF, hand-written ones among them."""

    @property
    def moving_joints(self) -> list[Joint]:
        """Hinges and slides, in the order of `qpos`."""
        return [link.joint for link in self.links if link.joint.type != "fixed"]

    @property
    def moving_arms(self) -> list[Arm]:
        return [arm for arm in self.arms if arm.joints]

    @property
    def mass(self) -> float:
        return sum(link.inertia.mass for link in self.links)

    @property
    def materials(self) -> dict[str, tuple[float, ...]]:
        """The colour of each material in use."""
        used = {shape.material for link in self.links for shape in link.visuals if shape.material}
        return {name: self.colors[name] for name in sorted(used)}

    @property
    def meshes(self) -> list[MeshFile]:
        shapes = (shape for link in self.links for shape in (*link.visuals, *link.collisions))
        return list({shape.mesh.stem: shape.mesh for shape in shapes if shape.mesh}.values())

    def friction(self, shape: Shape) -> tuple[float, float, float]:
        """Sliding, torsional and rolling. What nobody states is MuJoCo's default."""
        stated = self.contacts[shape.contact] if shape.contact else ContactSpec.model_construct()
        sliding, torsion = (self.options.pad_friction, self.options.pad_torsion) if shape.pad else (1.0, 0.005)
        return stated.friction or sliding, stated.torsion or torsion, stated.rolling or 0.0001

    def zero_poses(self) -> dict[str | None, Pose]:
        """X_WL of each link with every joint at zero. None is the world."""
        X_WL: dict[str | None, Pose] = {None: Pose()}
        for link in self.links:
            X_WL[link.name] = X_WL[link.joint.parent] @ link.joint.origin
        return X_WL

    def rigid_bodies(self) -> dict[str | None, list[Link]]:
        """The links of each, by its first link, or by None for those that are fixed to the world."""
        heads: dict[str | None, str | None] = {None: None}
        groups: dict[str | None, list[Link]] = {}
        for link in self.links:
            heads[link.name] = heads[link.joint.parent] if link.joint.welds else link.name
            groups.setdefault(heads[link.name], []).append(link)
        return groups
