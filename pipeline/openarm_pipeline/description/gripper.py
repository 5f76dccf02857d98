"""The description's block for a gripper, and the crank-slider's within it."""

import math
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block
from openarm_pipeline.description.links import Range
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


def _usable_step(step: Figure) -> Figure:
    if step < 1e-15:
        raise ValueError(f"{step:g} is below the finest step, 1e-15")
    return step


class Rounding(Block):
    """How derived figures are written. Limits round down, so that they never promise too much."""

    gain_digits: int = Field(12, ge=1, le=12)
    armature_digits: int = Field(12, ge=1, le=12)
    force_step: Annotated[f.Effort, f.Positive, AfterValidator(_usable_step)] = Figure(1e-6)
    speed_step: Annotated[f.Rate, f.Positive, AfterValidator(_usable_step)] = Figure(1e-9)


class GripperSpec(Block):
    transmission: Literal["crank_slider", "parallel", "pivoting", "jaw"] = "crank_slider"
    """A crank and two rods; two fingers on a rack or a screw; two fingers that turn; one jaw that turns or slides."""
    joints: tuple[f.Name, ...] = Field(min_length=1, max_length=2)
    """The fingers' joints, on one link, the hand. The second mimics the first."""
    motor: f.Name
    stroke: Annotated[f.Travel, f.Positive]
    """One finger's travel."""
    closed: f.Travel = f.ZERO
    """The joints' position when the gripper is closed."""
    opens: Literal["positive", "negative"] = "positive"
    """The way that the joints go from there."""
    motor_travel: Annotated[f.Angle, f.Positive] | None = None
    """The motor's turn over the stroke."""
    pinion_radius: f.Size | None = None
    """The pitch radius of a rack's pinion on the motor, in place of `motor_travel`."""
    lead: f.Size | None = None
    """A finger's travel for one turn of a screw, in place of `motor_travel`."""
    pad_centre: f.Point | None = None
    """For fingers that turn: where the middles of the pads' faces meet when closed, in the hand's frame."""
    kp: f.Stiffness
    """At the motor's output shaft."""
    kd: f.Damping
    armature: f.Armature | None = None
    """On each finger's joint, in place of its share of the motor's."""
    linkage: LinkageSpec | None = None
    control_range: Range | None = None
    """By default the joints' range. A target beyond closed squeezes."""
    control: Literal["position", "force"] = "position"
    drive: Literal["tendon", "joint"] = "tendon"
    """What the actuator of two fingers acts on. On the first joint alone, they press unequally on a fixed object."""
    actuator: f.Name = "gripper_ctrl"
    tendon: f.Name = "gripper"
    rounding: Rounding = Rounding.model_construct()

    @property
    def direction(self) -> int:
        return 1 if self.opens == "positive" else -1

    @property
    def joint_range(self) -> tuple[float, float]:
        low, high = sorted((self.closed, self.closed + self.direction * self.stroke))
        return float(low), float(high)

    @property
    def motor_turn(self) -> float:
        """Over the stroke, whichever way it is stated."""
        if self.lead:
            return math.tau * self.stroke / self.lead
        return self.stroke / self.pinion_radius if self.pinion_radius else float(self.motor_travel or 0)

    @property
    def on_tendon(self) -> bool:
        return self.drive == "tendon" and len(self.joints) == 2

    @property
    def linkage_parts(self) -> LinkageParts | None:
        return self.linkage.parts if self.linkage else None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.joints)) < len(self.joints):
            raise ValueError("`joints` names the same joint twice")
        if (len(self.joints) == 1) != (self.transmission == "jaw"):
            raise ValueError("`transmission: jaw` takes one joint, and every other transmission two")
        if [self.motor_travel, self.pinion_radius, self.lead].count(None) != 2:
            raise ValueError("give exactly one of `motor_travel`, `pinion_radius` and `lead`")
        if (self.linkage is None) == (self.transmission == "crank_slider"):
            raise ValueError("a crank-slider needs a `linkage`; `transmission: parallel`, `pivoting` or `jaw` has none")
        if self.linkage and (self.closed or self.direction < 0 or self.motor_travel is None):
            raise ValueError("a crank-slider is closed at zero, opens the positive way and needs `motor_travel`")
        if self.linkage and self.linkage.reference > self.stroke:
            raise ValueError(f"the reference, {self.linkage.reference:g} m, is beyond the stroke, {self.stroke:g} m")
        return self
