"""Files into values: URDF, SRDF and MJCF into a `Model`, and `robot.json`."""

from openarm_validation.readers.any_format import read_model as read_model
