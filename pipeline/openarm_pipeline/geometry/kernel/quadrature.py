"""The moments of a solid as integrals along the edges of its faces.

Open CASCADE's own integration can be off by percents on a free-form face while it reports 1e-7, so it serves only as
a check of this one. By the divergence theorem, with x measured from any origin and n dA = S_u × S_v du dv:

    ∫ dV = ∮ (x·n)/3 dA      ∫ x dV = ∮ x (x·n)/4 dA      ∫ x xᵀ dV = ∮ x xᵀ (x·n)/5 dA

Between a surface's knots each integrand f is smooth, so it is expanded there in Chebyshev polynomials of u and v.
Green's theorem then gives the trimmed face: ∬ f du dv = ∮ F dv, where F = ∫ f du is known in closed form.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Curve2d
from OCP.GeomAbs import GeomAbs_Circle, GeomAbs_Ellipse, GeomAbs_Line
from OCP.gp import gp_Pnt2d, gp_Vec2d
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FORWARD, TopAbs_REVERSED
from OCP.TopoDS import TopoDS

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.kernel.expansion import Expansion, curve_breaks, expand, gauss
from openarm_pipeline.geometry.kernel.solid import Shape, explore

_SIGNS = {TopAbs_FORWARD: 1.0, TopAbs_REVERSED: -1.0}  # an edge within a face has neither, and bounds nothing
_LEAST_PIECES = 6

Node = tuple[float, float, float]  # u, v, and the weight dv


def face_moments(face: Shape, origin: Array) -> Array:
    """A face's share of each integral that `expansion` lists, in millimetres."""
    expansion = expand(face, origin)
    forward = TopoDS.Face(face.Oriented(TopAbs_FORWARD))
    nodes = []
    for edge in explore(forward, TopAbs_EDGE):
        if sign := _SIGNS.get(edge.Orientation()):
            nodes += _edge_nodes(BRepAdaptor_Curve2d(TopoDS.Edge(edge), forward), sign, expansion)
    return expansion.integral(np.array(nodes).reshape(-1, 3))


def _edge_nodes(curve: Any, sign: float, expansion: Expansion) -> list[Node]:
    """Gauss nodes along an edge's curve in (u, v)."""
    kind, first, last = curve.GetType(), curve.FirstParameter(), curve.LastParameter()
    u_spans, v_spans, u_terms, v_terms, _ = expansion.terms.shape
    breaks = [first, last]
    if kind == GeomAbs_Line:
        du, dv = curve.Line().Direction().Coord()
        if abs(dv) < 1e-15:
            return []
        order = (v_terms + (u_terms if abs(du) > 1e-15 else 1)) // 2
    elif kind in (GeomAbs_Circle, GeomAbs_Ellipse):
        order = 6 + u_terms // 2 + int(2.5 * min(last - first, 7))
    else:
        knots = curve_breaks(curve, first, last)
        breaks = _subdivided(knots, -(-_LEAST_PIECES // (len(knots) - 1))).tolist()
        order = 10 if len(knots) < 12 else 5
    if u_spans * v_spans > 1:
        breaks = _with_crossings(curve, breaks, expansion)
    point, tangent = gp_Pnt2d(), gp_Vec2d()
    evaluate, u, v, slope = curve.D1, point.X, point.Y, tangent.Y
    return [
        evaluate(a + (b - a) * node, point, tangent) or (u(), v(), slope() * (b - a) * weight * sign)
        for a, b in pairwise(breaks)
        for node, weight in gauss(order)
    ]


def _subdivided(breaks: Array, pieces: int) -> Array:
    return np.asarray(np.interp(np.arange((len(breaks) - 1) * pieces + 1) / pieces, np.arange(len(breaks)), breaks))


def _with_crossings(curve: Any, breaks: list[float], expansion: Expansion) -> list[float]:
    """The breaks, and where the curve passes from one patch to the next, since F has a kink there."""
    ts = _subdivided(np.array(breaks), 3)
    points = np.array([curve.Value(t).Coord() for t in ts.tolist()])
    crossings = []
    for values, knots in zip(points.T, (expansion.u_breaks, expansion.v_breaks), strict=True):
        beyond = values[:, None] - knots[1:-1]
        step, knot = np.nonzero(beyond[:-1] * beyond[1:] <= 0)
        before, after = beyond[step, knot], beyond[step + 1, knot]
        moving = before != after
        crossings += (ts[step][moving] + np.diff(ts)[step][moving] * before[moving] / (before - after)[moving]).tolist()
    return sorted({*breaks, *crossings})
