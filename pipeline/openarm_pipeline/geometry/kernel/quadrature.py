"""The moments of a solid as integrals along the edges of its faces.

Open CASCADE's own integration can be off by percents on a free-form face while it reports 1e-7, so it serves only as
a check of this one. By the divergence theorem, with x measured from any origin and n dA = S_u × S_v du dv:

    ∫ dV = ∮ (x·n)/3 dA      ∫ x dV = ∮ x (x·n)/4 dA      ∫ x xᵀ dV = ∮ x xᵀ (x·n)/5 dA

Between a surface's knots each integrand f is smooth, so it is expanded there in Chebyshev polynomials of u and v.
Green's theorem then gives the trimmed face: ∬ f du dv = ∮ F dv, where F = ∫ f du is known in closed form.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from OCP.BRepAdaptor import BRepAdaptor_Curve2d
from OCP.GeomAbs import GeomAbs_BSplineCurve, GeomAbs_Circle, GeomAbs_Ellipse, GeomAbs_Line
from OCP.gp import gp_Pnt2d, gp_Vec2d
from OCP.TopAbs import TopAbs_EDGE, TopAbs_FORWARD, TopAbs_REVERSED
from OCP.TopoDS import TopoDS

from openarm_pipeline.base.spatial import Array
from openarm_pipeline.geometry.kernel.expansion import AREA, Expansion, curve_breaks, expand, gauss, integrals
from openarm_pipeline.geometry.kernel.solid import Shape, explore
from openarm_pipeline.geometry.kernel.splines import Curve, plane_curve

_SIGNS = {TopAbs_FORWARD: 1.0, TopAbs_REVERSED: -1.0}  # an edge within a face has neither, and bounds nothing
_LEAST_PIECES = 6
_POINT, _TANGENT = gp_Pnt2d(), gp_Vec2d()  # the kernel writes its results into these


def face_moments(faces: Sequence[Shape], origin: Array) -> Array:
    """Each face's share of each integral that `expansion` lists, in millimetres."""
    shares = np.empty((len(faces), AREA + 1))
    for batch in expand(faces, origin):
        nodes = [_boundary_nodes(faces[index], expansion) for index, expansion in batch.items()]
        shares[list(batch)] = integrals(list(batch.values()), nodes)
    shares[[face.Orientation() == TopAbs_REVERSED for face in faces], :AREA] *= -1
    return shares


def _boundary_nodes(face: Shape, expansion: Expansion) -> Array:
    """Gauss nodes along the edges' curves in (u, v), as rows of u, v and the weight dv."""
    forward = TopoDS.Face(face.Oriented(TopAbs_FORWARD))
    u_spans, v_spans, u_terms, v_terms, _ = expansion.terms.shape
    few: list[float] = []
    many: list[Array] = []
    for edge in explore(forward, TopAbs_EDGE):
        if not (sign := _SIGNS.get(edge.Orientation())):
            continue
        curve = BRepAdaptor_Curve2d(TopoDS.Edge(edge), forward)
        kind, breaks = curve.GetType(), [curve.FirstParameter(), curve.LastParameter()]
        at_once = None
        if line := kind == GeomAbs_Line and curve.Line():
            du, dv = line.Direction().Coord()
            if abs(dv) < 1e-15:
                continue
            order = (v_terms + (u_terms if abs(du) > 1e-15 else 1)) // 2
        elif kind in (GeomAbs_Circle, GeomAbs_Ellipse):
            order = 6 + u_terms // 2 + int(2.5 * min(breaks[1] - breaks[0], 7))
        else:
            knots = curve_breaks(curve, *breaks)
            breaks = _subdivided(knots, -(-_LEAST_PIECES // (len(knots) - 1))).tolist()
            order = 10 if len(knots) < 12 else 5
            if kind == GeomAbs_BSplineCurve and not (spline := curve.BSpline()).IsPeriodic():
                at_once = plane_curve(spline)
        if u_spans * v_spans > 1:
            breaks = _with_crossings(curve, at_once, breaks, expansion)
        if at_once:
            many.append(_spline_nodes(at_once, np.array(breaks), order, sign))
        elif line:
            u, v = line.Location().Coord()
            for a, b in pairwise(breaks):
                for node, weight in gauss(order):
                    t = a + (b - a) * node
                    few += (u + t * du, v + t * dv, dv * (b - a) * weight * sign)
        else:
            few += _nodes(curve, breaks, order, sign)
    nodes = np.array(few).reshape(-1, 3)
    return np.concatenate([nodes, *many]) if many else nodes


def _nodes(curve: Any, breaks: list[float], order: int, sign: float) -> Iterator[float]:
    for a, b in pairwise(breaks):
        for node, weight in gauss(order):
            curve.D1(a + (b - a) * node, _POINT, _TANGENT)
            yield from (*_POINT.Coord(), _TANGENT.Y() * (b - a) * weight * sign)


def _spline_nodes(curve: Curve, breaks: Array, order: int, sign: float) -> Array:
    (nodes, weights), lengths = np.array(gauss(order)).T, (breaks[1:] - breaks[:-1])[:, None]
    points, tangents = curve((breaks[:-1, None] + lengths * nodes).ravel())
    return np.array([*points, tangents[1] * (sign * lengths * weights).ravel()]).T


def _subdivided(breaks: Array, pieces: int) -> Array:
    if pieces == 1:
        return breaks
    return np.asarray(np.interp(np.arange((len(breaks) - 1) * pieces + 1) / pieces, np.arange(len(breaks)), breaks))


def _with_crossings(curve: Any, at_once: Curve | None, breaks: list[float], expansion: Expansion) -> list[float]:
    """The breaks, and where the curve passes from one patch to the next, since F has a kink there."""
    ts = _subdivided(np.array(breaks), 3)
    points = at_once(ts)[0] if at_once else np.array([curve.Value(t).Coord() for t in ts.tolist()]).T
    crossings = []
    for values, knots in zip(points, (expansion.u_breaks, expansion.v_breaks), strict=True):
        beyond = values[:, None] - knots[1:-1]
        step, knot = np.nonzero(beyond[:-1] * beyond[1:] <= 0)
        before, after = beyond[step, knot], beyond[step + 1, knot]
        moving = before != after
        crossings += (ts[step][moving] + np.diff(ts)[step][moving] * before[moving] / (before - after)[moving]).tolist()
    return sorted({*breaks, *crossings})
