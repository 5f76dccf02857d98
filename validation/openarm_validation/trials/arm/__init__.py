"""Trials of the arms. The controller knows only the URDF and `robot.json`; the plant is the MJCF in MuJoCo."""
