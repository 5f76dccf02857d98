"""Descriptions made from a URDF, a xacro file or an MJCF."""
