"""The description's blocks that put chains together into robots."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block, Posed
from openarm_pipeline.description.links import Range
from openarm_pipeline.description.parts import Axis, Inertial

RestPose = Literal["zero", "home"]
SIDE = "{side}"
GEOMETRY_KEYS = ("xyz", "rpy", "range", "home")
PASSIVE_KEYS = ("friction", "damping", "armature")
GAIN_KEYS = ("kp", "kv")


class MirrorSpec(Block):
    """How a chain becomes its mirror image. A joint is mirrored with the link that carries it, its parent."""

    axis: Axis
    """The coordinate that the mirror flips."""
    links: tuple[f.Name, ...]
    """The links that are mirror images; the others are the same parts on both sides."""
    reversed_joints: tuple[f.Name, ...] = ()
    """The mirrored joints that count the other way round on the image."""


class JointChange(Block):
    xyz: f.Point | None = None
    rpy: f.Turn | None = None
    range: Range | None = None
    home: f.Travel | None = None
    friction: f.Effort | None = None
    """This and the next four replace the joint's and its motor's figures, on this copy alone."""
    damping: f.Damping | None = None
    armature: f.Armature | None = None
    kp: f.Stiffness | None = None
    kv: f.Damping | None = None

    def values(self, *keys: str) -> dict[str, Any]:
        """Of those `keys` that are stated."""
        return {key: getattr(self, key) for key in self.stated(*keys)}


class Mount(Posed):
    """One copy of a chain. `xyz` and `rpy` give its root in `parent` as they stand, also when it is mirrored."""

    root: f.Name
    """The chain's first link."""
    parent: f.Name | None = None
    """A link of an earlier mount, with its prefix; by default the world."""
    joint: f.Name | None = None
    """The joint's name; by default the root's, with `_mount`."""
    floating: bool = False
    """The root moves freely in the world, and `xyz` and `rpy` say where it starts."""
    prefix: f.Prefix = ""
    """Before the names of links and joints."""
    control_prefix: f.Prefix | None = None
    """Before the names of actuators, tendons, sites, cameras, equalities and named shapes; by default `prefix`."""
    side: f.Name | None = None
    """Replaces `{side}` in those names, which then take no prefix."""
    rename: dict[f.Name, f.Name] = {}
    """Whole names in place of those that `control_prefix` gives."""
    mirrored: bool = False
    joints: dict[f.Name, JointChange] = {}
    """Changes to joints, made before mirroring."""
    inertials: dict[f.Name, Inertial] = {}
    """By link: this copy's own, as they stand before mirroring. `symmetrize` and `diagonal` do not apply to them."""
    site_color: f.Color | None = None
    without: tuple[f.Name, ...] = ()
    """Links to leave out. Each must be `frame_only` and fixed, and carry no other."""
    tcp: f.Name | None = None
    """The tool centre point of this copy, in place of the chain's."""

    @property
    def geometry(self) -> dict[str, dict[str, Any]]:
        """The changes that make this copy move differently from another."""
        return {name: changes for name, joint in self.joints.items() if (changes := joint.values(*GEOMETRY_KEYS))}


class ModelError(Block):
    """A root mean square, in SI: of the model that was checked, and of the fitted one."""

    before: Annotated[f.Number, f.NotNegative]
    after: Annotated[f.Number, f.NotNegative]


class Measured(Block):
    """How far the model was from a real robot, on motion that the fit had not seen. It changes no model."""

    torque_error: ModelError
    position_error: ModelError | None = None
    """When the logged targets are replayed."""
    joints: dict[f.Name, ModelError] = {}
    """The torque error of each joint, by its name with the prefix."""


class VariantSpec(Block):
    mounts: dict[f.Name, Mount] = Field(min_length=1)
    """In the order of `qpos` and `ctrl`."""
    exclude: tuple[tuple[f.Name, f.Name], ...] = ()
    """Pairs of links, with their prefixes, that never collide."""
    collide: tuple[tuple[f.Name, f.Name], ...] = ()
    """Pairs of links, with their prefixes, that get no automatic exclude."""
    contact_free: tuple[RestPose, ...] = Field(("zero", "home"), min_length=1)
    """The poses at which no two links may overlap."""
    overlap_tolerance: Annotated[f.Length, f.NotNegative] = f.ZERO
    """How deep an overlap at those poses may be."""
    leave_to_scene: tuple[Literal["keys", "stepping"], ...] = ()
    """What the MJCF leaves to a scene that attaches it: its keyframes; its time step and integrator."""
    ctrl_order: tuple[f.Name, ...] = ()
    """Actuators that come first in the MJCF's `ctrl`, in this order. They may be hand-written."""
    extra_mjcf: tuple[Path, ...] = ()
    """Hand-written MJCF to merge in."""
    extra_urdf: tuple[Path, ...] = ()
    exact_gripper: bool = False
    """Also write `<variant>_exact.xml`, whose grippers have a crank, rods and closed loops."""
    measured: Measured | None = None
    """As `openarm-models identify` writes it."""
