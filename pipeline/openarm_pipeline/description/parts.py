"""The description's blocks for CAD files, materials and parts."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from openarm_pipeline.base.spatial import TENSOR_KEYS, Pose, SpatialInertia
from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block, Posed
from openarm_pipeline.description.units import Figure

Axis = Literal["x", "y", "z"]


class Tensor(Block):
    """About the centre of mass."""

    xx: f.Inertia
    yy: f.Inertia
    zz: f.Inertia
    xy: f.Inertia
    xz: f.Inertia
    yz: f.Inertia
    products: Literal["tensor", "integrals"] = "tensor"
    """`tensor`: xy = −∫xy dm, as in URDF and MJCF. `integrals`: xy = +∫xy dm, as some CAD systems print it."""


class Inertial(Block):
    """A stated inertial, in the link's frame."""

    mass: f.MassOrZero
    com: f.Point
    tensor: Tensor
    rpy: f.Turn = (f.ZERO, f.ZERO, f.ZERO)
    """The tensor's axes, where they are not the link's."""
    idealized: bool = False
    """A link that is meant to be a point mass, a thin rod, or a tensor without mass."""

    @property
    def inertia(self) -> SpatialInertia:
        tensor = np.zeros((3, 3))
        for key, (row, column) in TENSOR_KEYS.items():
            sign = -1 if row != column and self.tensor.products == "integrals" else 1
            tensor[row, column] = tensor[column, row] = sign * getattr(self.tensor, key)
        return SpatialInertia(self.mass, tensor=tensor).transformed(Pose.from_xyz_rpy(self.com, self.rpy))

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if float(self.mass) == 0 and not self.idealized:
            raise ValueError("its `mass` must be above zero")
        if reason := self.inertia.impossibility(self.idealized):
            raise ValueError(f"no real body has this inertia: {reason}")
        return self


class Material(Block):
    density: f.Density | None = None
    color: f.Color = (0.7, 0.7, 0.7, 1.0)
    """Red, green, blue and opacity, from 0 to 1."""
    look: f.Name | None = None
    """Another material to draw this one with, so that the two share a mesh."""
    wall: f.Size | None = None
    """Makes it a print: solid to this depth, with `infill` within. `density` is then the filament's."""
    infill: f.Fraction | None = None
    """How much of a print's core is filled, such as 15 %."""

    @model_validator(mode="after")
    def _whole_print(self) -> Self:
        if len(self.stated("wall", "infill")) == 1:
            raise ValueError("a print needs both `wall` and `infill`")
        return self


class Region(Block):
    """A box that holds the centroids of the wanted parts."""

    min: f.Point
    max: f.Point
    link: f.Name | None = None
    """The link in whose frame the box is given; without it, the file's axes."""


class Selector(Block):
    select: f.Patterns = ()
    """Patterns of CAD paths, as `openarm-models parts` shows them."""
    without: f.Patterns = ()
    """Patterns to take out of the selection."""
    within: Region | None = None
    cad: f.Name | None = None
    """Which CAD file, where the description has several."""
    count: PositiveInt | None = None
    """How many parts must match."""


def _shorthand(key: str, full: type[Block], short: Any) -> BeforeValidator:
    """Lets a block be written as just the value of its main key."""
    return BeforeValidator(
        lambda raw: raw if isinstance(raw, dict | full) else {key: raw}, json_schema_input_type=short | full
    )


Selection = Annotated[Selector, _shorthand("select", Selector, str | list[str])]


class Feature(Block):
    """A part's centroid, or the middle of its `bore` or bolt `circle` of that diameter."""

    part: f.Name
    """A pattern that matches one part."""
    bore: f.Size | None = None
    circle: f.Size | None = None
    """The diameter of the circle through three or more equal, evenly spaced holes."""
    near: f.Point | None = None
    """Picks the nearest of several, in the file's axes."""

    @property
    def diameter(self) -> float | None:
        return self.bore or self.circle

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.bore and self.circle:
            raise ValueError("a feature is a `bore` or a `circle`, not both")
        return self


class Anchor(Feature):
    """The feature that a joint sits on."""

    cad: f.Name | None = None
    """Which CAD file, where the description has several."""


class FrameAxis(Block):
    """One axis of a frame: `along` itself, or the axis of a bore pointing the way of `along`."""

    along: f.Direction
    of: Feature | None = None


class Frame(Posed):
    """A link's frame in a CAD file. `xyz` and `rpy` apply after `at` and `axes`."""

    at: Feature | None = None
    axes: dict[Axis, Annotated[FrameAxis, _shorthand("along", FrameAxis, list[float])]] = {}
    """Two of the link's axes, in the file's axes."""

    @model_validator(mode="after")
    def _two_axes(self) -> Self:
        if len(self.axes) not in (0, 2):
            raise ValueError("`axes` takes exactly two of x, y and z")
        if any(axis.of and axis.of.diameter is None for axis in self.axes.values()):
            raise ValueError("an axis taken from a part needs the diameter of its `bore` or `circle`")
        return self


class CadFile(Block):
    file: Path
    """A STEP file, or a closed STL or OBJ."""
    lock: Path | None = None
    """The part table; by default beside the file, ending in `.parts.json`."""
    unit: f.LengthUnit | None = None
    """The length unit of an STL or OBJ."""
    only: f.Patterns = ()
    """Read just these sub-assemblies."""
    closed_surfaces: f.Patterns = ()
    """Parts drawn as surfaces, as bought ones often are. Each of their closed surfaces counts as a solid."""
    frames: dict[f.Name, Frame] = Field(min_length=1)
    """Where links are in the file. The others follow through the joints."""
    saved_at: dict[f.Name, f.Travel] = {}
    """The joints that are not at zero in the file."""
    ignore: tuple[Selection, ...] = ()
    """Parts that belong to no link."""
    deflection: f.Size = Figure(0.0003)
    """How far a mesh may lie from the CAD surface."""
    max_faces: PositiveInt = 4000
    """The most triangles in the mesh of one part."""


def _whole(raw: Any) -> Any:
    return {raw: 1} if isinstance(raw, str) else raw


class MeshMass(Block):
    """What a mesh is, in the links that have `mass_from`."""

    material: f.Name | None = None
    """By default the one that it is drawn with."""
    mass_each: f.Mass | None = None
    """Of each copy, as for a bought part."""
    basis: Literal["stated", "datasheet"] = "stated"
    fit: bool | None = None
    """Whether the link's weighing scales it; by default, unless it has `mass_each`."""
    step: Path | None = None
    """A STEP file in the mesh's frame, whose solids stand in for the mesh."""
    hull: bool = False
    """Fill its convex hull."""
    massless: bool = False


class PartSpec(Selector):
    """CAD parts of one kind, a link's own shapes, a line, a point or a stated inertial.

    The mass is stated, or else density times volume.
    """

    link: Annotated[
        dict[f.Name, Annotated[f.Number, f.Positive]],
        BeforeValidator(_whole, json_schema_input_type=str | dict[str, float]),
    ]
    """A link, or several with their shares."""
    material: f.Name | None = None
    mass: f.Mass | None = None
    """Of all selected parts together, spread by volume."""
    mass_each: f.Mass | None = None
    """Of each selected part."""
    inertial: Inertial | None = None
    visuals: f.Patterns = ()
    """Patterns of the link's visuals, by the mesh's file name without its ending, or a kind such as `box`."""
    collisions: f.Patterns = ()
    """The same of its collision shapes."""
    step: Path | None = None
    """A STEP file whose solids stand in for each of those shapes, placed as that is."""
    hull: bool = False
    """Fill the convex hull of each of those meshes."""
    point: f.Point | None = None
    """All of `mass` is here, in the link's frame."""
    line: Annotated[tuple[f.Point, ...], Field(min_length=2)] | None = None
    """`mass` lies evenly along straight runs through these points, in the link's frame."""
    basis: Literal["stated", "datasheet"] = "stated"
    """What a stated mass rests on."""
    fit: f.Name | None = None
    """A fitted group: its members' masses share one scale factor, which the weighings decide."""
    drawn: bool = True

    @property
    def from_shapes(self) -> bool:
        return bool(self.visuals or self.collisions)

    @property
    def points(self) -> tuple[tuple[Figure, Figure, Figure], ...]:
        return (self.point,) if self.point else self.line or ()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(self.stated("select", "inertial", "visuals", "collisions", "point", "line")) != 1:
            raise ValueError("a part needs one of `select`, `inertial`, `visuals`, `collisions`, `point` and `line`")
        if (self.step or self.hull) and (not self.from_shapes or (self.step and self.hull)):
            raise ValueError("`step` or `hull`, but not both, goes with `visuals` or `collisions`")
        if (self.from_shapes or self.points) and (extra := self.stated("without", "within", "cad")):
            raise ValueError(f"`{extra[0]}` goes with `select`")
        if self.points and self.mass is None:
            raise ValueError("a point or a line has no volume, so it needs `mass` (a guess, with `fit`)")
        if self.line and len(set(self.line)) == 1:
            raise ValueError("the line has no length; write it as a `point`")
        if len(masses := self.stated("mass", "mass_each", "inertial")) > 1:
            raise ValueError(f"`{masses[0]}` and `{masses[1]}` both give the mass; keep one")
        if abs(sum(self.link.values()) - 1) > 1e-9:
            raise ValueError(f"the links' shares add up to {sum(self.link.values()):g}, not 1")
        if not self.select and len(self.link) > 1:
            raise ValueError("this part is given in one link's frame, so it cannot be split")
        return self
