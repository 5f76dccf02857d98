"""The description's block for a camera."""

import math
from typing import Annotated

from pydantic import AfterValidator, Field

from openarm_pipeline.description import fields as f
from openarm_pipeline.description.fields import Posed
from openarm_pipeline.description.units import Figure


def _field_of_view(angle: Figure) -> Figure:
    if not 0 < angle < math.pi:
        raise ValueError(f"{math.degrees(angle):g}° is not between 0° and 180°; a bare number is in radians")
    return angle


_Pixels = Annotated[int, Field(ge=2, le=100_000)]


class CameraSpec(Posed):
    """A pinhole camera. It looks along its -Z axis, and +Y is up in the picture."""

    fovy: Annotated[f.Angle, AfterValidator(_field_of_view)]
    """The field of view from the picture's top to its bottom."""
    resolution: tuple[_Pixels, _Pixels]
    """Width and height, in pixels."""
