"""Files into values: URDF, SRDF, MJCF and USD into a `Model`, and `robot.json`."""
