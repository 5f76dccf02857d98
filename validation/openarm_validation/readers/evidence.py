"""The evidence in `robot.json`: what somebody measured, looked up or chose, under the description's keys. All in SI."""

import math
from collections.abc import Collection, Iterable, Iterator
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, PositiveFloat, model_validator

from openarm_validation.text.errors import InputError, Unknown, unknown

Vector = tuple[float, float, float]
Color = tuple[float, float, float, float]
Axis = Literal["x", "y", "z"]
Piece = tuple[PositiveFloat, float, float, float, float, float, float, float, float, float]
"""One solid at unit density: its volume, its centroid, and xx, yy, zz, xy, xz, yz of its tensor about that."""
Core = tuple[NonNegativeFloat, float, float, float, float, float, float, float, float, float]

_ZERO = (0.0, 0.0, 0.0)


class Record(BaseModel):
    # Unknown keys are allowed: a later release may add some without a new format number.
    model_config = ConfigDict(frozen=True, defer_build=True, allow_inf_nan=False)


class Posed(Record):
    xyz: Vector = _ZERO
    rpy: Vector = _ZERO


class Camera(Posed):
    fovy: float
    resolution: tuple[int, int]


class Site(Posed):
    size: float = 0.01
    color: Color = (0.5, 0.5, 0.5, 1.0)
    group: int = 0


class Material(Record):
    color: Color = (0.7, 0.7, 0.7, 1.0)
    look: str | None = None


class Weighing(Record):
    mass: float
    uncertainty: PositiveFloat
    parts: dict[str, int | Literal["all"]]
    """How many pieces of each were on the scale."""


class Tensor(Record):
    xx: float
    yy: float
    zz: float
    xy: float
    xz: float
    yz: float
    products: Literal["tensor", "integrals"] = "tensor"


class Stated(Record):
    mass: float
    com: Vector
    tensor: Tensor
    rpy: Vector = _ZERO


class Part(Record):
    """`allocated` is the one result here: the mass that the build gave to the part."""

    allocated: float
    link: dict[str, float]
    """Each link's share."""
    mass: float | None = None
    mass_each: float | None = None
    density: float | None = None
    inertial: Stated | None = None
    fit: str | None = None
    cad: str | None = None
    """The file in whose axes `pieces` are given; without one, they are in their link's frame."""
    pieces: tuple[Piece, ...] = ()
    poses: tuple[Posed, ...] = ()
    """Of each piece in its link, where it is given in axes of its own."""
    cores: tuple[Core, ...] = ()
    """Of each piece of a print: what lies within its walls, of which the share `infill` is filled."""
    infill: float = 1.0
    point: Vector | None = None
    line: tuple[Vector, ...] = ()
    drawn: bool = False
    material: str | None = None

    @model_validator(mode="after")
    def _one_for_each_piece(self) -> Self:
        if not {len(self.poses), len(self.cores)} <= {0, len(self.pieces)}:
            raise ValueError("`poses` and `cores` need an entry for each piece")
        if any(core[0] >= piece[0] for core, piece in zip(self.cores, self.pieces, strict=False)):
            raise ValueError("a core must be smaller than its piece")
        return self


class Cad(Record):
    frames: dict[str, Posed]
    saved_at: dict[str, float] = {}


class Motor(Record):
    rated_torque: float
    peak_torque: float
    speed: float
    armature: float = 0.0
    damping: float = 0.0
    friction: float = 0.0
    kp: float | None = None
    kv: float = 0.0


class Mimic(Record):
    joint: str
    multiplier: float = 1.0
    offset: float = 0.0


class Joint(Posed):
    name: str
    parent: str
    type: str = "revolute"
    axis: Vector | None = None
    range: tuple[float, float] | None = None
    home: float | None = None
    motor: str | None = None
    actuator: str | None = None
    control_range: tuple[float, float] | None = None
    effort: float | None = None
    speed: float | None = None
    armature: float | None = None
    damping: float | None = None
    friction: float | None = None
    mimic: Mimic | None = None


class Symmetrize(Record):
    axis: Axis
    about: Literal["com", "origin"]


class Cylinder(Record):
    radius: float
    length: float


class Collision(Posed):
    """Only a box, a cylinder, a capsule or a sphere has its figures here."""

    box: Vector | None = None
    cylinder: Cylinder | None = None
    capsule: Cylinder | None = None
    sphere: float | None = None
    pad: bool = False
    contact: str | None = None


class Contact(Record):
    friction: float | None = None
    torsion: float | None = None
    rolling: float | None = None
    time_constant: float | None = None
    damping_ratio: float | None = None
    priority: int | None = None


class Link(Record):
    joint: Joint | None = None
    inertial: Stated | None = None
    symmetrize: Symmetrize | None = None
    diagonal: bool = False
    collisions: tuple[Collision, ...] = ()
    sites: dict[str, Site] = {}
    cameras: dict[str, Camera] = {}


class Side(Record):
    crank_pivot: str
    slider_pivot: str
    rod: str


class LinkageParts(Record):
    crank: tuple[str, ...]
    sides: tuple[Side, Side]
    axis: Vector = (0.0, 0.0, 1.0)
    centre: Vector = _ZERO


class Linkage(Record):
    crank: float
    rod: float
    offset: float
    open_pivot: float
    reference: float
    parts: LinkageParts | None = None


class Rounding(Record):
    gain_digits: int = 12
    armature_digits: int = 12
    force_step: float = 1e-6
    speed_step: float = 1e-9


class Gripper(Record):
    joints: tuple[str, ...]
    motor: str
    stroke: PositiveFloat
    closed: float = 0.0
    opens: Literal["positive", "negative"] = "positive"
    motor_travel: PositiveFloat | None = None
    pinion_radius: PositiveFloat | None = None
    lead: PositiveFloat | None = None
    kp: float
    kd: float
    armature: float | None = None
    linkage: Linkage | None = None
    control_range: tuple[float, float] | None = None
    control: Literal["position", "force"] = "position"
    drive: Literal["tendon", "joint"] = "tendon"
    actuator: str = "gripper_ctrl"
    rounding: Rounding = Rounding()

    @property
    def mean_ratio(self) -> float:
        """A finger's travel for each radian of the motor."""
        if self.motor_travel:
            return self.stroke / self.motor_travel
        if ratio := self.pinion_radius or (self.lead and self.lead / math.tau):
            return ratio
        raise InputError("the gripper needs one of `motor_travel`, `pinion_radius` and `lead`", key="evidence")

    @property
    def linkage_parts(self) -> LinkageParts | None:
        return self.linkage.parts if self.linkage else None


class Mirror(Record):
    axis: Axis
    links: tuple[str, ...]
    reversed_joints: tuple[str, ...] = ()


class JointChange(Record):
    xyz: Vector | None = None
    rpy: Vector | None = None
    range: tuple[float, float] | None = None
    home: float | None = None
    friction: float | None = None
    damping: float | None = None
    armature: float | None = None
    kp: float | None = None
    kv: float | None = None


class Mount(Posed):
    root: str
    parent: str | None = None
    joint: str | None = None
    floating: bool = False
    prefix: str = ""
    control_prefix: str | None = None
    side: str | None = None
    without: tuple[str, ...] = ()
    rename: dict[str, str] = {}
    site_color: Color | None = None
    mirrored: bool = False
    joints: dict[str, JointChange] = {}
    inertials: dict[str, Stated] = {}


class Variant(Record):
    mounts: dict[str, Mount]
    exclude: tuple[tuple[str, str], ...] = ()
    leave_to_scene: tuple[str, ...] = ()
    hand_written: tuple[str, ...] = ()
    """The sections that hand-written MJCF adds to."""
    hand_written_urdf: bool = False


class Simulation(Record):
    timestep: float = 0.001
    pad_friction: float = 1.0
    pad_torsion: float = 0.01


class Evidence(Record):
    weighings: dict[str, Weighing]
    parts: dict[str, Part]
    cad: dict[str, Cad]
    motors: dict[str, Motor] = {}
    links: dict[str, Link]
    gripper: Gripper | None = None
    mirror: Mirror | None = None
    exclude: tuple[tuple[str, str], ...] = ()
    control: Literal["position", "torque"] = "position"
    simulation: Simulation = Simulation()
    contacts: dict[str, Contact] = {}
    materials: dict[str, Material] = {}
    visuals: dict[str, tuple[str, ...]] = {}
    """The materials of each link's stated looks."""
    variants: dict[str, Variant]

    @property
    def joints(self) -> dict[str, Joint]:
        return {link.joint.name: link.joint for link in self.links.values() if link.joint}

    @property
    def mimics(self) -> dict[str, Mimic]:
        """The joints that follow another, a gripper's second finger among them."""
        stated = {name: joint.mimic for name, joint in self.joints.items() if joint.mimic}
        leader, *followers = self.gripper.joints if self.gripper else ("",)
        return stated | dict.fromkeys(followers, Mimic(joint=leader))

    def drawn_parts(self) -> Iterator[tuple[str, str, Part]]:
        """Each CAD part that a link draws, after that link's name and its own. No link draws a crank or a rod."""
        named = self.gripper.linkage_parts if self.gripper else None
        moving = (*named.crank, *(side.rod for side in named.sides)) if named else ()
        for name, part in self.parts.items():
            if part.drawn and name not in moving:
                yield max(part.link, key=part.link.__getitem__), name, part

    def depth_first(self, root: str) -> list[str]:
        """`root` and the links that hang from it, each after its parent."""
        children: dict[str, list[str]] = {}
        for name, link in self.links.items():
            if link.joint:
                children.setdefault(link.joint.parent, []).append(name)
        names, waiting = [], [root]
        while waiting:
            names.append(waiting.pop())
            waiting += reversed(children.pop(names[-1], []))
        return names

    def _references(self, variants: Iterable[str]) -> Iterator[tuple[str, Iterable[str | None], Collection[str]]]:
        joints, parts = self.joints, self.parts.values()
        yield "variant", variants, self.variants
        yield "part", (name for row in self.weighings.values() for name in row.parts), self.parts
        yield "CAD file", (part.cad for part in parts), self.cad
        yield "link", (name for part in parts for name in part.link), self.links
        yield "link", (joint.parent for joint in joints.values()), self.links
        mounts = [mount for each in self.variants.values() for mount in each.mounts.values()]
        yield "link", (name for mount in mounts for name in (mount.root, *mount.inertials)), self.links
        yield "joint", (name for mount in mounts for name in mount.joints), joints
        yield "contact", (shape.contact for link in self.links.values() for shape in link.collisions), self.contacts
        drawn = [*(part.material for part in parts), *(name for names in self.visuals.values() for name in names)]
        yield "material", (*drawn, *(material.look for material in self.materials.values())), self.materials
        yield "motor", (joint.motor for joint in joints.values()), self.motors
        yield "joint", (name for follower, mimic in self.mimics.items() for name in (follower, mimic.joint)), joints
        if self.gripper:
            yield "motor", [self.gripper.motor], self.motors
            if named := self.gripper.linkage_parts:
                yield "part", (*named.crank, *(name for side in named.sides for _, name in side)), self.parts

    def stray_name(self, variants: Iterable[str]) -> Unknown | None:
        """The first name that refers to nothing, as after an edit by hand."""
        for kind, names, valid in self._references(variants):
            if strays := [name for name in names if name is not None and name not in valid]:
                return unknown(kind, strays[0], valid)
        return None
