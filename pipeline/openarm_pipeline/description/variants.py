"""The description's blocks that put chains together into robots."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block, Posed
from openarm_pipeline.description.links import Range
from openarm_pipeline.description.parts import Axis

RestPose = Literal["zero", "home"]
SIDE = "{side}"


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


class Mount(Posed):
    """One copy of a chain. `xyz` and `rpy` give its root in `parent` as they stand, also when it is mirrored."""

    root: f.Name
    """The chain's first link."""
    parent: f.Name | None = None
    """A link of an earlier mount, with its prefix; by default the world."""
    joint: f.Name | None = None
    """The fixed joint's name; by default the root's, with `_mount`."""
    prefix: str = ""
    """Before the names of links and joints."""
    control_prefix: str | None = None
    """Before the names of actuators, tendons, sites, cameras, equalities and named shapes; by default `prefix`."""
    side: f.Name | None = None
    """Replaces `{side}` in those names, which then take no prefix."""
    rename: dict[f.Name, f.Name] = {}
    """Whole names in place of those that `control_prefix` gives."""
    mirrored: bool = False
    joints: dict[f.Name, JointChange] = {}
    """Changes to joints, made before mirroring."""
    site_color: f.Color | None = None
    without: tuple[f.Name, ...] = ()
    """Links to leave out. Each must be `frame_only` and fixed, and carry no other."""
    tcp: f.Name | None = None
    """The tool centre point of this copy, in place of the chain's."""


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
    extra_mjcf: tuple[Path, ...] = ()
    """Hand-written MJCF to merge in."""
    extra_urdf: tuple[Path, ...] = ()
    exact_gripper: bool = False
    """Also write `<variant>_exact.xml`, whose grippers have a crank, rods and closed loops."""
