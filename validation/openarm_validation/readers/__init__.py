"""Files into values: URDF, SRDF and MJCF into a `Model`, and `robot.json`."""
