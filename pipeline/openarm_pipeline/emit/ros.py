"""The files that make the URDF folder a ROS 2 package."""

from collections.abc import Mapping

from openarm_pipeline.description import Description
from openarm_pipeline.variants import Variant


def ros_files(d: Description, variants: Mapping[str, Variant]) -> dict[str, bytes]:
    """By path below the URDF folder; none without a `ros` block."""
    return {}
