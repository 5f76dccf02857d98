"""Trials of the arms. The controller knows only the URDF and `robot.json`; the simulation is the MJCF in MuJoCo."""
