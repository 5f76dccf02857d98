"""A parametric reconstruction of the OpenArm V1, drawn from measured dimensions (see docs/cad.md).

Lengths are in mm and angles in degrees. A dimension marked `estimate` could not be measured on real geometry.
"""
