"""A parametric reconstruction of the OpenArm V2, drawn from dimensions measured on its visual meshes (docs/cad.md).

Lengths are in mm and angles in degrees. Every part is drawn for its looks and its contacts; none carries mass.
"""
