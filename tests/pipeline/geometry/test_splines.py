"""Our evaluation of B-splines against the kernel's own."""

import numpy as np
import pytest
from OCP.collections import Array1_double, Array1_gp_Pnt2d, Array1_int, Array2_double, Array2_gp_Pnt
from OCP.Geom import Geom_BSplineSurface
from OCP.Geom2d import Geom2d_BSplineCurve
from OCP.gp import gp_Pnt, gp_Pnt2d, gp_Vec2d

from openarm_pipeline.geometry.kernel.splines import plane_curve, surface_points

KNOTS = [-1.0, 0.0, 0.3, 0.4, 1.0, 2.5, 3.0]
# A degree, and each knot's multiplicity. The last is not clamped, as in some exporters' closed splines.
FORMS = [(1, [2, 1, 1, 1, 1, 1, 2]), (3, [4, 1, 3, 1, 2, 1, 4]), (5, [6, 2, 1, 4, 1, 1, 6]), (3, [1, 3, 1, 2, 1, 3, 1])]


def filled(kind, values):
    array = kind(1, len(values))
    for index, value in enumerate(values, 1):
        array.SetValue(index, value)
    return array


@pytest.mark.parametrize("rational", [False, True])
@pytest.mark.parametrize(("degree", "repeats"), FORMS)
def test_a_curve_has_the_kernels_points_and_derivatives(degree, repeats, rational):
    random, count = np.random.default_rng(0), sum(repeats) - degree - 1
    poles = filled(Array1_gp_Pnt2d, [gp_Pnt2d(*pole) for pole in random.normal(size=(count, 2))])
    weights = filled(Array1_double, 1 + rational * random.random(count))
    spline = Geom2d_BSplineCurve(poles, weights, filled(Array1_double, KNOTS), filled(Array1_int, repeats), degree)
    ts = np.linspace(spline.FirstParameter() - 1e-6, spline.LastParameter() + 1e-6, 41)
    point, tangent = gp_Pnt2d(), gp_Vec2d()
    expected = [spline.D1(t, point, tangent) or [point.Coord(), (tangent.X(), tangent.Y())] for t in ts]
    assert np.transpose(plane_curve(spline)(ts), (2, 0, 1)) == pytest.approx(np.array(expected), abs=1e-10)


@pytest.mark.parametrize("rational", [False, True])
@pytest.mark.parametrize(("u", "v"), [FORMS[:2], FORMS[2:]])
def test_a_piece_of_a_surface_has_the_kernels_points(u, v, rational):
    random, (rows, columns) = np.random.default_rng(0), (sum(repeats) - degree - 1 for degree, repeats in (u, v))
    poles, weights = Array2_gp_Pnt(1, rows, 1, columns), Array2_double(1, rows, 1, columns)
    for i, j in np.ndindex(rows, columns):
        poles.SetValue(i + 1, j + 1, gp_Pnt(*random.normal(size=3)))
        weights.SetValue(i + 1, j + 1, 1 + rational * random.random())
    knots, repeats = filled(Array1_double, KNOTS), (filled(Array1_int, form[1]) for form in (u, v))
    spline = Geom_BSplineSurface(poles, weights, knots, knots, *repeats, u[0], v[0])
    us, vs = np.linspace(0.35, 2.5, 9), np.linspace(0.0, 0.9, 7)
    expected = [[spline.Value(a, b).Coord() for b in vs] for a in us]
    assert surface_points(spline, us, vs) == pytest.approx(np.array(expected), abs=1e-12)
