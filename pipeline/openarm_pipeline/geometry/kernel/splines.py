"""The kernel's B-splines at many parameters at once, since asking it point by point costs far more in calls.

Periodic splines are left to the kernel.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from openarm_pipeline.base.spatial import Array

Curve = Callable[[Array], tuple[Array, Array]]
"""From parameters (n) to points and derivatives (2, n)."""


def _entries(array: Any) -> Array:
    return np.array(list(map(array.Value, range(array.Lower(), array.Upper() + 1))))


def _de_boor(knots: Array, degree: int, poles: Array, ts: Array, first: int = 0) -> tuple[Array, Array]:
    """Values and derivatives, with t as the last axis. The last axis of `poles` counts from the pole `first`."""
    after = _spans(knots, degree, ts)
    near = knots[after + np.arange(-degree, degree)[:, None]]
    points = poles.take(after + np.arange(-degree - 1 - first, -first)[:, None], axis=-1)
    slopes = points
    for order in range(degree, 0, -1):
        low, high = near[degree - order : degree], near[degree : degree + order]
        slopes = (points[..., 1:, :] - points[..., :-1, :]) / (high - low)
        points = points[..., :-1, :] + slopes * (ts - low)
    return points[..., 0, :], degree * slopes[..., 0, :]


def _spans(knots: Array, degree: int, ts: Array) -> Any:
    """The index of the knot after each t. Beyond either end, the last span goes on."""
    start, end = knots.searchsorted(knots[degree], "right"), knots.searchsorted(knots[-degree - 1], "left")
    return start + knots[start:end].searchsorted(ts, "right")


def plane_curve(spline: Any) -> Curve:
    """Of a `Geom2d_BSplineCurve`."""
    knots, degree, indices = _entries(spline.KnotSequence()), spline.Degree(), range(1, spline.NbPoles() + 1)
    poles = np.array([pole.Coord() for pole in map(spline.Pole, indices)]).T
    if not spline.IsRational():
        return partial(_de_boor, knots, degree, poles)
    weights = np.array(list(map(spline.Weight, indices)))

    def evaluate(ts: Array) -> tuple[Array, Array]:
        weighted, rate = _de_boor(knots, degree, np.vstack([poles * weights, weights]), ts)
        points = weighted[:2] / weighted[2]
        return points, (rate[:2] - points * rate[2]) / weighted[2]

    return evaluate


def surface_points(spline: Any, us: Array, vs: Array) -> Array:
    """A `Geom_BSplineSurface` on a grid of rising parameters, indexed by u, v and axis."""
    along_u = _entries(spline.UKnotSequence()), spline.UDegree()
    along_v = _entries(spline.VKnotSequence()), spline.VDegree()
    # A face may be a small piece of its surface. The kernel counts its poles from 1.
    (i0, i1), (j0, j1) = _spans(*along_u, us[[0, -1]]).tolist(), _spans(*along_v, vs[[0, -1]]).tolist()
    rows, columns = range(i0 - along_u[1], i1 + 1), range(j0 - along_v[1], j1 + 1)
    poles = np.array([[(*spline.Pole(i, j).Coord(), 1.0) for j in columns] for i in rows])
    if spline.IsURational() or spline.IsVRational():
        poles *= np.array([[spline.Weight(i, j) for j in columns] for i in rows])[..., None]
    at_us = _de_boor(*along_u, poles.T, us, rows[0] - 1)[0]
    weighted = _de_boor(*along_v, at_us.transpose(0, 2, 1), vs, columns[0] - 1)[0]
    return np.asarray(weighted[:3] / weighted[3]).transpose(1, 2, 0)
