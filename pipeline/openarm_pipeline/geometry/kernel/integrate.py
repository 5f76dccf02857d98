"""A solid's volume, centroid and tensor, accepted only when a second method agrees."""

import math
from collections.abc import Sequence

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepGProp import BRepGProp_Domain, BRepGProp_Face, BRepGProp_Vinert
from OCP.BRepLib import BRepLib
from OCP.collections import IndexedDataMap_TopoDS_Shape_List_TopoDS_Shape_TopTools_ShapeMapHasher as EdgesByVertex
from OCP.Geom import Geom_Plane
from OCP.gp import gp_Pnt
from OCP.ShapeAnalysis import ShapeAnalysis_ShapeTolerance
from OCP.TopAbs import TopAbs_EDGE, TopAbs_VERTEX
from OCP.TopExp import TopExp
from OCP.TopoDS import TopoDS

from openarm_pipeline.base.spatial import Array, SpatialInertia
from openarm_pipeline.geometry.kernel.expansion import AREA, FIRST, GAP, SECOND, VOLUME
from openarm_pipeline.geometry.kernel.features import DELABELLA, WATSON, triangles
from openarm_pipeline.geometry.kernel.quadrature import face_moments
from openarm_pipeline.geometry.kernel.solid import MILLIMETRE, Loaded, Shape, UnusableError, explore, faces
from openarm_pipeline.geometry.notes import HEALED, INSIDE_OUT, OTHER_SIDE, UNCONFIRMED
from openarm_pipeline.geometry.polyhedron import from_moments, mesh_inertia

# All relative to the solid's volume.
_AGREEMENT = 1e-4
_DIFFERENCE_TO_REPORT = 1e-3
_DIFFERENCE_TO_REFUSE = 5e-3
_GAP_TO_REPORT = 1e-3
_GAP_TO_REFUSE = 2e-2
# How far healing had to reach to join edges, relative to the solid's size.
_HEALING_TO_REPORT = 1e-2
# Deflections relative to the solid's thickness, each with an angle in radians and a way to triangulate. Delabella's
# is up to twice as quick, and Watson's, the kernel's default, takes over if that mesh does not agree.
_MESHES = ((2e-2, 0.5, DELABELLA), (4e-3, 0.2, WATSON), (1e-3, 0.08, WATSON))


def measure(loaded: Loaded) -> tuple[SpatialInertia, list[str]]:
    """At unit density and in metres, with remarks for the user."""
    solid = loaded.shape
    origin, sides = _mean_of_edge_ends(solid), faces(solid)
    _store_edges_on_planes(sides)
    shares = face_moments(sides, origin)
    total, remarks = shares.sum(axis=0), list(loaded.remarks)
    if total[VOLUME] < 0:
        total[:AREA] *= -1
        remarks.append(INSIDE_OUT)
    volume = float(total[VOLUME])
    first, second = total[FIRST] * MILLIMETRE**4, total[SECOND].reshape(3, 3) * MILLIMETRE**5
    inertia = from_moments(volume * MILLIMETRE**3, first, second, origin * MILLIMETRE)
    if not np.isfinite(total).all() or volume == 0 or inertia.impossibility():
        raise UnusableError("is damaged: its faces enclose no possible solid")
    radius = float(np.sqrt(np.trace(inertia.tensor) / (2 * inertia.mass))) / MILLIMETRE
    # If the faces leave a gap, the volume changes by this much when the origin moves by the solid's radius.
    gap = float(np.linalg.norm(total[GAP])) * radius / (3 * volume)
    if gap > _GAP_TO_REFUSE:
        raise UnusableError(f"is not closed: gaps between its faces leave its volume {gap:.0%} uncertain")
    if gap > _GAP_TO_REPORT or ShapeAnalysis_ShapeTolerance().Tolerance(solid, 1) > _HEALING_TO_REPORT * 2 * radius:
        remarks.append(HEALED)
    if not _kernel_agrees(sides, shares[:, VOLUME], origin, _AGREEMENT * volume):
        distance = _distance_to_mesh(solid, inertia.mass, thickness=volume / total[AREA] * MILLIMETRE)
        if distance > _DIFFERENCE_TO_REFUSE:
            raise UnusableError(f"has no trustworthy volume: no second method confirms {volume:.6g} mm³")
        if distance > _DIFFERENCE_TO_REPORT:
            remarks.append(UNCONFIRMED)
    if {HEALED, OTHER_SIDE, UNCONFIRMED} & set(remarks):  # only a solid that is known to be right was corrected
        remarks = [remark for remark in remarks if remark != INSIDE_OUT]
    return inertia, remarks


def _mean_of_edge_ends(solid: Shape) -> Array:
    edges = EdgesByVertex()
    TopExp.MapShapesAndAncestors_s(solid, TopAbs_VERTEX, TopAbs_EDGE, edges)
    indices = range(1, edges.Extent() + 1)
    corners = [BRep_Tool.Pnt_s(TopoDS.Vertex(edges.FindKey(index))).Coord() for index in indices]
    return np.asarray(np.average(corners, axis=0, weights=[edges.FindFromIndex(index).Extent() for index in indices]))


def _store_edges_on_planes(sides: Sequence[Shape]) -> None:
    """Otherwise the kernel projects an edge into its plane's (u, v) again each time that either method asks."""
    for face in sides:
        if isinstance(BRep_Tool.Surface_s(face), Geom_Plane):
            for edge in explore(face, TopAbs_EDGE):
                BRepLib.BuildPCurveForEdgeOnPlane_s(TopoDS.Edge(edge), face)


def _kernel_agrees(sides: Sequence[Shape], volumes: Array, origin: Array, allowed: float) -> bool:
    """Face by face, so that errors cannot cancel: by the kernel's fixed rule, else by its adaptive one."""
    point = gp_Pnt(*origin)

    def error(index: int, *accuracy: float) -> float:
        face = sides[index]
        theirs = BRepGProp_Vinert(BRepGProp_Face(face), BRepGProp_Domain(face), point, *accuracy).Mass()
        return float(abs(theirs - volumes[index])) if math.isfinite(theirs) else math.inf

    errors = np.array([error(index) for index in range(len(sides))])
    for index in np.argsort(-errors).tolist():
        if errors.sum() <= allowed:
            break
        errors[index] = min(errors[index], error(index, _AGREEMENT / 10))
        if errors[index] > allowed:
            break
    return bool(errors.sum() <= allowed)


def _distance_to_mesh(solid: Shape, volume: float, thickness: float) -> float:
    """The relative difference to a tessellation's volume. `thickness` is volume over area, in metres."""
    distance = np.inf
    for deflection, angle, algorithm in _MESHES:
        if mesh := triangles(solid, thickness * deflection, angle, algorithm):
            distance = abs(abs(mesh_inertia(mesh).mass) / volume - 1)
        if distance <= _DIFFERENCE_TO_REPORT:
            break
    return distance
