"""The description's block for how a collision shape behaves in contact."""

from typing import Annotated

from pydantic import Field

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Block


class ContactSpec(Block):
    """What is not stated stays as it is for a plain shape, or for a pad."""

    friction: Annotated[f.Number, f.Positive] | None = None
    """The coefficient of sliding friction."""
    torsion: f.Size | None = None
    """Torsional friction: the largest torque about the normal, over the normal force."""
    rolling: f.Size | None = None
    """Rolling friction: the largest torque across the normal, over the normal force."""
    time_constant: f.Duration | None = None
    """How quickly an overlap is pushed out; at least two time steps."""
    damping_ratio: Annotated[f.Number, f.Positive] | None = None
    """Below 1 the contact bounces."""
    priority: int | None = Field(None, ge=0, le=1000)
    """Of two shapes that touch, the settings of the higher count; equals are mixed."""
