"""The description's block for a two-finger crank-slider gripper."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.links import LengthRange
from openarm_pipeline.description.units import Figure


class Side(Block):
    """The parts that drive one finger. A pivot is the centroid of the part named."""

    crank_pivot: f.Name
    slider_pivot: f.Name
    rod: f.Name


class LinkageParts(Block):
    """Which of the description's parts move with the linkage."""

    crank: tuple[f.Name, ...] = Field(min_length=1)
    sides: tuple[Side, Side]
    """In the order of the gripper's `joints`."""
    axis: f.Direction = (f.ZERO, f.ZERO, f.ONE)
    """The crank's axis, in the hand's frame."""
    centre: f.Point = (f.ZERO, f.ZERO, f.ZERO)
    """A point on that axis."""
    tolerance: f.Size = Figure(0.00002)
    """How far the CAD's pivots may lie from the stated dimensions."""


class LinkageSpec(Block):
    crank: f.Size
    rod: f.Size
    offset: f.Length
    """From the crank's axis to the slider pivot's line, positive on the crank pivot's side."""
    open_pivot: f.Size
    """The slider pivot's distance along its line when open."""
    reference: Annotated[f.Length, f.NotNegative]
    """The finger position at which crank and rods are frozen into the links."""
    parts: LinkageParts | None = None


class Rounding(Block):
    """How derived figures are written. Limits round down, so that they never promise too much."""

    gain_digits: int = Field(12, ge=1, le=12)
    armature_digits: int = Field(12, ge=1, le=12)
    force_step: f.Force = Figure(1e-6)
    speed_step: f.Speed = Figure(1e-9)


class GripperSpec(Block):
    joints: tuple[f.Name, f.Name]
    """Two prismatic joints on one link, the hand. The second mimics the first."""
    motor: f.Name
    stroke: f.Size
    """One finger's travel."""
    motor_travel: Annotated[f.Angle, f.Positive]
    kp: f.Stiffness
    """At the motor's output shaft."""
    kd: f.Damping
    linkage: LinkageSpec
    control_range: LengthRange | None = None
    """By default the stroke. A target below zero squeezes."""
    control: Literal["position", "force"] = "position"
    drive: Literal["tendon", "joint"] = "tendon"
    """What the actuator acts on. On the first joint alone, the jaws press unequally on a fixed object."""
    actuator: f.Name = "gripper_ctrl"
    tendon: f.Name = "gripper"
    rounding: Rounding = Rounding()

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.joints[0] == self.joints[1]:
            raise ValueError("`joints` names the same joint twice")
        if self.linkage.reference > self.stroke:
            raise ValueError(f"the reference, {self.linkage.reference:g} m, is beyond the stroke, {self.stroke:g} m")
        return self
