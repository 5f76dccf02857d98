"""The description's blocks for links, joints, motors and shapes."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.cameras import CameraSpec
from openarm_pipeline.description.fields import Block, Posed
from openarm_pipeline.description.parts import Anchor, Axis, Inertial, Selection, Selector
from openarm_pipeline.description.units import Figure
from openarm_validation.model.robot import NO_LIMIT

JointType = Literal["revolute", "continuous", "prismatic", "fixed"]


def _ascending(limits: tuple[Figure, Figure]) -> tuple[Figure, Figure]:
    if limits[0] >= limits[1]:
        raise ValueError(f"the lower limit, {limits[0]:g}, must be below the upper, {limits[1]:g}")
    return limits


def _or_unlimited(raw: object) -> object:
    return (-NO_LIMIT, NO_LIMIT) if raw == f.UNLIMITED else raw


Range = Annotated[
    tuple[f.Travel, f.Travel],
    AfterValidator(_ascending),
    BeforeValidator(_or_unlimited, json_schema_input_type=tuple[f.Travel, f.Travel] | Literal["unlimited"]),
]
LengthRange = Annotated[tuple[f.Length, f.Length], AfterValidator(_ascending)]


class Motor(Block):
    """A motor with its gearbox. All figures are at the output."""

    rated_torque: Annotated[f.EffortLimit, f.Positive]
    peak_torque: Annotated[f.EffortLimit, f.Positive]
    speed: Annotated[f.RateLimit, f.Positive]
    ratio: f.Number | None = None
    """The gearbox's, for the record."""
    armature: f.Armature = f.ZERO
    damping: f.Damping = f.ZERO
    friction: f.Effort = f.ZERO
    kp: f.Stiffness | None = None
    """The simulated position servo's gain."""
    kv: f.Damping = f.ZERO

    @model_validator(mode="after")
    def _peak_above_rated(self) -> Self:
        if self.rated_torque > self.peak_torque:
            raise ValueError(f"the rated torque, {self.rated_torque:g}, is above the peak, {self.peak_torque:g}")
        return self


class Mimic(Block):
    """q = multiplier · q_joint + offset."""

    joint: f.Name
    multiplier: f.Number = f.ONE
    offset: f.Travel = f.ZERO


class JointSpec(Posed):
    """`xyz` and `rpy` give the link's frame in its parent's, at zero."""

    name: f.Name
    parent: f.Name
    type: JointType = "revolute"
    at: Anchor | None = None
    """Puts the joint on a feature of the CAD. `xyz` is then an offset from it, and `axis` only says which way."""
    axis: f.Direction | None = None
    range: Range | None = None
    home: f.Travel | None = None
    """The position in the key `home`; by default zero."""
    motor: f.Name | None = None
    actuator: f.Name | None = None
    """The actuator's name; by default the joint's, with `_ctrl`."""
    control_range: Range | None = None
    """The position servo's targets; by default `range`."""
    effort: f.EffortLimit | None = None
    """This and the next four replace the motor's figures."""
    speed: f.RateLimit | None = None
    armature: f.Armature | None = None
    damping: f.Damping | None = None
    friction: f.Effort | None = None
    mimic: Mimic | None = None
    equality: f.Name | None = None
    """For a joint that follows another, the name of the MJCF equality between them."""


class Cylinder(Block):
    """Along the shape's Z axis, about its middle."""

    radius: f.Size
    length: f.Size


class Capsule(Block):
    """Along the shape's Z axis, about its middle."""

    radius: f.Size
    length: f.Size
    """Between the centres of its round ends."""


class Hull(Selector):
    """The convex hull of CAD parts; with no `select`, of all that the link draws from CAD."""

    between: dict[Axis, LengthRange] = Field({}, max_length=1)
    """Keep only this slice, in the link's frame."""
    max_vertices: int = Field(48, ge=4, le=1000)


class ShapeSpec(Posed):
    box: tuple[f.Size, f.Size, f.Size] | None = None
    """Full lengths of the sides."""
    cylinder: Cylinder | None = None
    capsule: Capsule | None = None
    sphere: f.Size | None = None
    """The radius."""
    mesh: Path | None = None
    unit: f.LengthUnit | None = None
    """The mesh file's length unit."""
    scale: tuple[f.Number, f.Number, f.Number] = (f.ONE, f.ONE, f.ONE)
    """Applied to the mesh; −1 mirrors it."""

    @property
    def factors(self) -> tuple[float, ...]:
        """From the mesh file's coordinates to metres."""
        return tuple(factor * (self.unit or 1) for factor in self.scale)

    def _one_of(self, extra: str) -> Self:
        keys = ("box", "cylinder", "capsule", "sphere", "mesh", extra)
        if len(self.stated(*keys)) != 1:
            raise ValueError(f"a shape needs exactly one of {', '.join(keys)}")
        if self.mesh and self.unit is None:
            raise ValueError("a mesh file does not say its unit: add `unit`, such as mm or m")
        if not all(self.scale) or (not self.mesh and self.scale != (f.ONE, f.ONE, f.ONE)):
            raise ValueError("`scale` is for a mesh, and cannot be zero")
        return self


class Visual(ShapeSpec):
    parts: Selection | None = None
    """CAD parts that give looks and no mass."""
    material: f.Name | None = None
    own_colors: bool = False
    """Draw the mesh in the colours that its file states, and with `material` only where it states none."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if self.own_colors and not self.mesh:
            raise ValueError("`own_colors` is for a mesh")
        if self.parts and not self.parts.select:
            raise ValueError("`parts` needs a pattern, as its value or under `select`")
        return self._one_of("parts")


class Pieces(Block):
    """Convex pieces that follow a concave shape, in place of its one hull."""

    tolerance: f.Size
    """How far from the shape 95 % of their surface may lie."""
    max_pieces: int = Field(64, ge=1, le=256)
    max_vertices: int = Field(32, ge=4, le=1000)
    """Of each piece."""


class Collision(ShapeSpec):
    hull: Hull | None = None
    pieces: Pieces | None = None
    pad: bool = False
    """A gripping surface, with torsional friction and priority."""
    contact: f.Name | None = None
    """An entry of `contacts`."""
    name: f.Name | None = None
    """By default the link's, with `_collision_` or `_pad_` and a number."""

    @model_validator(mode="after")
    def _one_shape(self) -> Self:
        if self.pieces and not (self.mesh or self.hull):
            raise ValueError("`pieces` splits a `mesh` or a `hull`; for all that the link draws, add `hull: {}`")
        if self.pieces and self.hull and (keys := {"between", "max_vertices"} & self.hull.model_fields_set):
            raise ValueError(f"a hull in `pieces` takes no `{min(keys)}` of its own")
        return self._one_of("hull")


class SiteSpec(Posed):
    size: f.Size = Figure(0.01)
    color: f.Color = (0.5, 0.5, 0.5, 1.0)
    group: int = Field(0, ge=0, le=5)


class Symmetrize(Block):
    """Average the body with its mirror image."""

    axis: Axis
    """The coordinate that the mirror flips."""
    about: Literal["com", "origin"]
    """Where the mirror's plane passes. About the COM, mass and COM stay."""


class Footing(Block):
    """What the robot stands on, in the link's XY plane."""

    footprint: tuple[tuple[f.Length, f.Length], ...] = Field(min_length=3)
    bolts: tuple[tuple[f.Length, f.Length], ...] = ()


class LinkSpec(Block):
    joint: JointSpec | None = None
    """To the parent. A link without one is the root of a chain."""
    inertial: Inertial | None = None
    mass_from: Literal["visuals", "collisions"] | None = None
    """Makes a part of each of those shapes. One weighing of the link scales them; `meshes` says what they are."""
    overrides_parts: bool = False
    """Use `inertial` although parts belong to the link."""
    frame_only: bool = False
    """The link has no mass."""
    symmetrize: Symmetrize | None = None
    diagonal: bool = False
    """Drop the products of inertia."""
    tcp: bool = False
    """The chain's tool centre point."""
    visuals: tuple[Visual, ...] = ()
    collisions: tuple[Collision, ...] = ()
    sites: dict[f.Name, SiteSpec] = {}
    cameras: dict[f.Name, CameraSpec] = {}
    names: dict[f.Name, f.Name] = {}
    """By format, the link's name where it is another than in the MJCF."""
    footing: Footing | None = None
