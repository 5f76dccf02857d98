"""The integrands of `quadrature` over a face's surface, as Chebyshev series between its knots."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev, legendre
from OCP.BRepAdaptor import BRepAdaptor_Surface
from OCP.GeomAbs import (
    GeomAbs_BSplineCurve,
    GeomAbs_BSplineSurface,
    GeomAbs_Cone,
    GeomAbs_Cylinder,
    GeomAbs_OffsetSurface,
    GeomAbs_Plane,
    GeomAbs_Sphere,
    GeomAbs_SurfaceOfExtrusion,
    GeomAbs_SurfaceOfRevolution,
    GeomAbs_Torus,
)
from OCP.gp import gp_Pnt

from openarm_pipeline.base.spatial import Array, frozen
from openarm_pipeline.geometry.kernel.solid import Shape
from openarm_pipeline.geometry.kernel.splines import surface_points

# Where each integral is in a result. GAP is ∮ n dA, which is zero if the faces close.
VOLUME, FIRST, SECOND, GAP, AREA = 0, slice(1, 4), slice(4, 13), slice(13, 16), 16
_INTEGRALS = 17

_FREE_FORM_ORDERS = (6, 10, 16, 26, 42)
_NEGLIGIBLE = 1e-5  # a series' last terms against all of them; the error of its integral is far smaller still
_MOST_NODES = 1_000_000  # on one face; refining stops there, and the cross-check decides
_CHUNK = 4096

Orders = tuple[int, ...]  # in u and in v
Attempt = tuple[int, int]  # along one direction of a patch: the points sampled, and the terms of the series


@dataclass(frozen=True, eq=False)
class Expansion:
    """F = ∫ f du. `terms` is indexed by u span, v span, u degree, v degree and integral."""

    u_breaks: Array
    v_breaks: Array
    terms: Array

    def integral(self, nodes: Array) -> Array:
        """Σ F(u, v) dv over rows of (u, v, dv)."""
        total = np.zeros(_INTEGRALS)
        for start in range(0, len(nodes), _CHUNK):
            u, v, dv = nodes[start : start + _CHUNK].T
            i, along_u = _basis(self.u_breaks, u, self.terms.shape[2])
            j, along_v = _basis(self.v_breaks, v, self.terms.shape[3])
            along_v *= dv[:, None]
            for patch in sorted(set(zip(i.tolist(), j.tolist(), strict=True))):
                here = (i == patch[0]) & (j == patch[1])
                total += (along_u[here].T @ along_v[here]).ravel() @ self.terms[patch].reshape(-1, _INTEGRALS)
        return total


def integrals(batch: Sequence[Expansion], nodes: Sequence[Array]) -> list[Array]:
    """`Expansion.integral` for each of a batch from `expand`."""
    counts = list(map(len, nodes))
    if batch[0].terms.shape[:2] != (1, 1) or sum(counts) > 4 * _CHUNK:
        return [expansion.integral(own) for expansion, own in zip(batch, nodes, strict=True)]
    u, v, dv = np.concatenate(nodes).T
    u0, u1, v0, v1 = np.repeat(np.array([(x.u_breaks, x.v_breaks) for x in batch]).reshape(-1, 4), counts, axis=0).T
    along_u = _chebyshev(u0, u1, u, batch[0].terms.shape[2])
    along_v = _chebyshev(v0, v1, v, batch[0].terms.shape[3]) * dv
    return [
        (along_u[:, start:end] @ along_v[:, start:end].T).ravel() @ expansion.terms.reshape(-1, _INTEGRALS)
        for expansion, (start, end) in zip(batch, pairwise(accumulate(counts, initial=0)), strict=True)
    ]


def _basis(breaks: Array, values: Array, count: int) -> tuple[Any, Array]:
    """Each value's span, and the Chebyshev polynomials of its place there."""
    span = breaks[1:-1].searchsorted(values)
    return span, _chebyshev(breaks[span], breaks[span + 1], values, count).T


def _chebyshev(start: Array, end: Array, values: Array, count: int) -> Array:
    """A row for each degree, by T(n) = 2 x T(n − 1) − T(n − 2)."""
    rows = np.ones((count, len(values)))
    rows[1] = ((2 * values - start - end) / (end - start)).clip(-1, 1)
    twice = 2 * rows[1]
    for degree in range(2, count):
        rows[degree] = twice * rows[degree - 1] - rows[degree - 2]
    return rows


def expand(faces: Sequence[Shape], origin: Array) -> Iterator[dict[int, Expansion]]:
    """Batches of expansions, by their faces' indices. That of a reversed face is for its surface's own normal.

    A simple surface is one small patch, which costs little but calls. So those of equal orders are done together.
    """
    simple: dict[tuple[Attempt, Attempt], list[tuple[int, Any, Array, Array]]] = {}
    for index, face in enumerate(faces):
        surface = BRepAdaptor_Surface(face)
        u, v = _surface_breaks(surface)
        u_attempts, v_attempts = _attempts(surface, u[-1] - u[0], v[-1] - v[0])
        if len(u_attempts) == len(v_attempts) == 1:
            simple.setdefault((u_attempts[0], v_attempts[0]), []).append((index, surface, u, v))
        else:
            yield {index: _refined(surface, u, v, u_attempts, v_attempts, origin)}
    for attempts, group in simple.items():
        sampled, orders = zip(*attempts, strict=True)
        size = max(1, _CHUNK // math.prod(orders))
        for batch in (group[start : start + size] for start in range(0, len(group), size)):
            points = np.concatenate([_sample(surface, u, v, sampled) for _, surface, u, v in batch]) - origin
            terms = _apply(_antiderivative(orders[0]), None, _series(points, orders))
            yield {
                index: Expansion(u, v, own[None] / (v[1] - v[0]))
                for (index, _, u, v), own in zip(batch, terms, strict=True)
            }


def _series(points: Array, orders: Orders) -> Array:
    """The integrands are for each patch's own coordinates in [0, 1]², and the edges' weights are for v itself."""
    return _apply(_analysis(orders[0]), _analysis(orders[1]), _integrands(points, orders))


def _refined(
    surface: Any, u: Array, v: Array, u_attempts: list[Attempt], v_attempts: list[Attempt], origin: Array
) -> Expansion:
    points = np.empty((0, 0, 0, 0))
    while True:
        sampled, orders = zip(u_attempts[0], v_attempts[0], strict=True)
        if points.shape[2:4] != sampled:
            points = _sample(surface, u, v, sampled) - origin
        terms = _series(points, orders)
        unsettled = [
            attempts
            for axis, attempts in enumerate((u_attempts, v_attempts))
            if len(attempts) > 1 and not _has_converged(terms, axis)
        ]
        if not unsettled or 3 * terms[..., 0].size > _MOST_NODES:
            break
        for attempts in unsettled:
            del attempts[0]
    terms = _apply(_antiderivative(orders[0]), None, terms)
    terms /= (v[1:] - v[:-1])[:, None, None, None]
    if len(u) > 2:
        terms[1:, :, 0] += np.cumsum(terms.sum(axis=2), axis=0)[:-1]  # each polynomial is 1 at the end of its span
    return Expansion(u, v, terms)


def _attempts(surface: Any, u_range: float, v_range: float) -> tuple[list[Attempt], list[Attempt]]:
    """The orders to try in u and in v. Those for the simple surfaces reach a float's last digits at once."""
    kind = surface.GetType()
    if kind == GeomAbs_Plane:
        return [(2, 3)], [(2, 3)]
    if kind in (GeomAbs_Cylinder, GeomAbs_Cone):
        return [_round(u_range)], [(2, 5)]
    if kind in (GeomAbs_Sphere, GeomAbs_Torus):
        return [_round(u_range)], [_round(v_range * 1.25)]
    if kind == GeomAbs_BSplineSurface and not (surface.IsURational() or surface.IsVRational()):
        u_points, v_points = surface.UDegree() + 1, surface.VDegree() + 1
        return [(u_points, order) for order in _FREE_FORM_ORDERS], [(v_points, order) for order in _FREE_FORM_ORDERS]
    return [(order, order) for order in _FREE_FORM_ORDERS], [(order, order) for order in _FREE_FORM_ORDERS]


def _round(angle: float) -> Attempt:
    return 12 + int(2 * min(angle, 8)), 14 + int(4 * min(angle, 8))


def _surface_breaks(surface: Any) -> tuple[Array, Array]:
    u = surface.FirstUParameter(), surface.LastUParameter()
    v = surface.FirstVParameter(), surface.LastVParameter()
    kind = surface.GetType()
    if kind == GeomAbs_BSplineSurface:
        spline = surface.BSpline()
        u_knots = [spline.UKnot(index + 1) for index in range(spline.NbUKnots())]
        v_knots = [spline.VKnot(index + 1) for index in range(spline.NbVKnots())]
        return _between(u_knots, spline.IsUPeriodic(), *u), _between(v_knots, spline.IsVPeriodic(), *v)
    if kind == GeomAbs_SurfaceOfExtrusion:
        return curve_breaks(surface.BasisCurve(), *u), np.array(v)
    if kind == GeomAbs_SurfaceOfRevolution:
        return np.array(u), curve_breaks(surface.BasisCurve(), *v)
    if kind == GeomAbs_OffsetSurface:
        u_knots, v_knots = (knots.tolist() for knots in _surface_breaks(surface.BasisSurface()))
        return _between(u_knots, False, *u), _between(v_knots, False, *v)
    return np.array(u), np.array(v)


def curve_breaks(curve: Any, first: float, last: float) -> Array:
    """The ends of the spans in which a curve is smooth. The kernel's own `Intervals` overlooks some knots."""
    if curve.GetType() != GeomAbs_BSplineCurve:
        return np.array([first, last])
    spline = curve.BSpline()
    return _between([spline.Knot(index + 1) for index in range(spline.NbKnots())], spline.IsPeriodic(), first, last)


def _between(knots: list[float], periodic: bool, first: float, last: float) -> Array:
    if periodic:
        period = knots[-1] - knots[0]
        turns = range(math.floor((first - knots[0]) / period), math.ceil((last - knots[0]) / period))
        knots = [knot + turn * period for turn in turns for knot in knots[:-1]]
    margin = 1e-9 * (last - first)
    return np.array([first, *(knot for knot in knots if first + margin < knot < last - margin), last])


def _sample(surface: Any, u: Array, v: Array, orders: Orders) -> Array:
    """Points at the Gauss nodes, indexed by u span, v span, u node, v node and axis."""
    us, vs = (
        [a + (b - a) * node for a, b in pairwise(breaks) for node, _ in gauss(order)]
        for breaks, order in ((u.tolist(), orders[0]), (v.tolist(), orders[1]))
    )
    if surface.GetType() == GeomAbs_BSplineSurface and not (surface.IsUPeriodic() or surface.IsVPeriodic()):
        points = surface_points(surface.BSpline(), np.array(us), np.array(vs))
    else:
        point, evaluate, coordinates = gp_Pnt(), surface.D0, []
        for a, b in product(us, vs):
            evaluate(a, b, point)  # quicker than a new point for each
            coordinates += point.Coord()
        points = np.array(coordinates)
    return points.reshape(len(u) - 1, orders[0], len(v) - 1, orders[1], 3).transpose(0, 2, 1, 3, 4)


def _integrands(points: Array, orders: Orders) -> Array:
    u_value, u_slope = _interpolation(points.shape[2], orders[0])
    v_value, v_slope = _interpolation(points.shape[3], orders[1])
    x, a, b = _apply(u_value, v_value, points), _apply(u_slope, v_value, points), _apply(u_value, v_slope, points)
    values = np.empty((*x.shape[:4], _INTEGRALS))
    normal = values[..., GAP]
    for k in range(3):
        normal[..., k] = a[..., k - 2] * b[..., k - 1] - a[..., k - 1] * b[..., k - 2]
    flux = np.einsum("...k,...k", x, normal)[..., None]
    values[..., :1] = flux / 3
    values[..., FIRST] = x * (flux / 4)
    values[..., SECOND] = (x[..., :, None] * (x * (flux / 5))[..., None, :]).reshape(*x.shape[:4], 9)
    values[..., AREA] = np.sqrt(np.einsum("...k,...k", normal, normal))
    return values


def _apply(along_u: Array, along_v: Array | None, patches: Array) -> Array:
    if along_v is not None:
        patches = along_v @ patches
    return (along_u @ patches.reshape(*patches.shape[:3], -1)).reshape(*patches.shape[:2], -1, *patches.shape[3:])


def _has_converged(terms: Array, axis: int) -> bool:
    """Judged on the volume and the tensor's trace, and on two terms, since symmetry makes every other one zero."""
    judged = np.stack([terms[..., VOLUME], terms[..., SECOND][..., ::4].sum(axis=-1)], axis=-1)
    sizes = np.abs(judged).sum(axis=(0, 1, 3 - axis))
    return bool((sizes[-2:].sum(axis=0) <= _NEGLIGIBLE * sizes.sum(axis=0)).all())


@functools.cache
def gauss(order: int) -> tuple[tuple[float, float], ...]:
    """Nodes and weights on [0, 1]."""
    nodes, weights = legendre.leggauss(order)
    return tuple(zip(((nodes + 1) / 2).tolist(), (weights / 2).tolist(), strict=True))


@functools.cache
def _analysis(order: int) -> Array:
    """From values at the Gauss nodes to Chebyshev coefficients."""
    return frozen(np.linalg.inv(chebyshev.chebvander(legendre.leggauss(order)[0], order - 1)))


@functools.cache
def _interpolation(known: int, wanted: int) -> tuple[Array, Array]:
    """From values at `known` Gauss nodes to the values and the slopes at `wanted` ones."""
    nodes, series = legendre.leggauss(wanted)[0], _analysis(known)
    values, slopes = chebyshev.chebval(nodes, series), chebyshev.chebval(nodes, chebyshev.chebder(series, scl=2))
    return frozen(values.T), frozen(slopes.T)


@functools.cache
def _antiderivative(order: int) -> Array:
    """From Chebyshev coefficients on [0, 1] to those of the integral from 0."""
    return np.asarray(chebyshev.chebint(np.eye(order), lbnd=-1, scl=0.5))
