"""A solid's triangles, its extents and the walls of its holes, in metres."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from OCP.Bnd import Bnd_Box
from OCP.BRep import BRep_Tool
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.BRepBndLib import BRepBndLib
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.BRepTools import BRepTools
from OCP.GeomAbs import GeomAbs_Cylinder
from OCP.gp import gp_Trsf
from OCP.IMeshTools import IMeshTools_MeshAlgoType, IMeshTools_Parameters
from OCP.TopAbs import TopAbs_REVERSED
from OCP.TopLoc import TopLoc_Location

from openarm_pipeline.base.mesh import Mesh
from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.holes import Wall
from openarm_pipeline.geometry.kernel.solid import MILLIMETRE, Loaded, Shape, UnusableError, area, faces

WATSON = IMeshTools_MeshAlgoType.IMeshTools_MeshAlgoType_Watson
DELABELLA = IMeshTools_MeshAlgoType.IMeshTools_MeshAlgoType_Delabella

# Factors on the deflection, each with the largest angle in radians between neighbouring triangles.
_COARSENING = ((1.0, 0.6), (1.0, 0.9), (2.0, 1.2), (4.0, 1.6), (8.0, 2.2))
_REFINING = ((0.5, 0.5), (0.2, 0.3))


def tessellate(loaded: Loaded, deflection: float, max_faces: int) -> Mesh:
    """The finest mesh within `max_faces`. If the faces are too many for that, the coarsest, to be simplified."""
    best = None
    for factor, angle in _COARSENING:
        mesh = triangles(loaded.shape, deflection * factor, angle)
        if mesh is not None and len(mesh.faces) <= max_faces:
            return mesh
        if mesh is not None and (best is None or len(mesh.faces) < len(best.faces)):
            best = mesh
    for factor, angle in _REFINING:
        best = best or triangles(loaded.shape, deflection * factor, angle)
    if best is None:
        raise UnusableError("has a face that cannot be meshed")
    return best


def triangles(shape: Shape, deflection: float, angle: float, algorithm: Any = WATSON) -> Mesh | None:
    """None if a face got no triangles, which the mesher does not report."""
    BRepTools.Clean_s(shape)
    settings = IMeshTools_Parameters()
    settings.Deflection, settings.Angle, settings.MeshAlgo = deflection / MILLIMETRE, angle, algorithm
    BRepMesh_IncrementalMesh(shape, settings)
    pieces = []
    for face in faces(shape):
        location = TopLoc_Location()
        found = BRep_Tool.Triangulation_s(face, location)
        if found is None or found.NbTriangles() == 0:
            if area(face) < deflection**2:
                continue  # a sliver, which nobody would see
            return None
        placement = location.Transformation()
        nodes = [found.Node(index + 1).Transformed(placement).Coord() for index in range(found.NbNodes())]
        corners = np.array([found.Triangle(index + 1).Get() for index in range(found.NbTriangles())], np.int64) - 1
        flipped = face.Orientation() == TopAbs_REVERSED
        pieces.append(Mesh(np.array(nodes) * MILLIMETRE, corners[:, ::-1] if flipped else corners))
    return Mesh.from_union(pieces) if pieces else None


def extents(loaded: Loaded, rotations: Sequence[Sequence[float]]) -> list[Array]:
    """The lowest and the highest corner (2, 3) of the solid turned by each rotation, given as its nine entries."""
    found = []
    for entries in rotations:
        turn, box = gp_Trsf(), Bnd_Box()
        turn.SetValues(*entries[:3], 0, *entries[3:6], 0, *entries[6:], 0)
        BRepBndLib.AddOptimal_s(loaded.shape.Moved(TopLoc_Location(turn)), box, False, False)
        found.append(np.array([box.CornerMin().Coord(), box.CornerMax().Coord()]) * MILLIMETRE)
    return found


def hole_walls(loaded: Loaded) -> list[Wall]:
    walls = []
    for face in faces(loaded.shape):
        surface = BRepAdaptor_Surface(face)
        if surface.GetType() != GeomAbs_Cylinder:
            continue
        cylinder = surface.Cylinder()
        if cylinder.Direct() != (face.Orientation() == TopAbs_REVERSED):
            continue  # the material is inside: a shaft
        u0, u1, v0, v1 = BRepTools.UVBounds_s(face)
        origin, axis = np.array(cylinder.Location().Coord()), np.array(cylinder.Axis().Direction().Coord())
        outward = (np.array(surface.Value((u0 + u1) / 2, 0).Coord()) - origin) / cylinder.Radius()
        if v1 > v0:
            ends = origin + np.outer([v0, v1], axis)
            walls.append(Wall(ends * MILLIMETRE, cylinder.Radius() * MILLIMETRE, outward, u1 - u0))
    return walls
