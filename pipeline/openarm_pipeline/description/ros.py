"""The description's block for the ROS 2 package."""

from openarm_pipeline.description.fields import Block


class RosSpec(Block):
    pass
