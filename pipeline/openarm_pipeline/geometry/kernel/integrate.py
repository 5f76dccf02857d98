"""A solid's volume, centroid and tensor."""

import numpy as np
from OCP.BRepGProp import BRepGProp
from OCP.GProp import GProp_GProps

from openarm_pipeline.geometry.kernel.solid import MILLIMETRE, Shape
from openarm_pipeline.spatial import SpatialInertia


def measure(shape: Shape) -> tuple[SpatialInertia, list[str]]:
    properties = GProp_GProps()
    BRepGProp.VolumeProperties_s(shape, properties, 1e-7, False, False)
    matrix = properties.MatrixOfInertia()
    tensor = np.array([[matrix.Value(row, column) for column in (1, 2, 3)] for row in (1, 2, 3)])
    centroid = np.array(properties.CentreOfMass().Coord())
    inertia = SpatialInertia(properties.Mass() * MILLIMETRE**3, centroid * MILLIMETRE, tensor * MILLIMETRE**5)
    if inertia.mass < 0:
        return inertia.scaled(-1), ["a solid was inside out, and was corrected"]
    return inertia, []
