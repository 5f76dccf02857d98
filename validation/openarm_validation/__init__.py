"""Checks and trials for any URDF and MJCF, through real engines."""
