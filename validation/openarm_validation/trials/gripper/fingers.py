"""The shape and motion of a gripper's two sides, measured on the compiled model, and where an object sits between them.

G is the grasp frame: its origin lies between the closed pads' faces, y points the way that the first finger opens, and
z away from the hand. `travel` is each finger's distance or angle from its closed stop.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import mujoco
import numpy as np
from scipy.optimize import brentq
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from openarm_validation.model.kinematics import inverse, norm, pose
from openarm_validation.model.robot import Array
from openarm_validation.text.errors import InputError
from openarm_validation.trials.gripper.surface import area_vectors, box_planes, clip, moved, unit

_CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))
_FACE_DEPTH = 3e-4  # what lies this close to a pad's foremost point is its face
_CROSSING = 0.2  # of the stroke: closed pads that overlap by more pass each other, as racks do
_ORIGIN = np.zeros(3)
_SCAN = 33  # positions over the stroke


@dataclass(frozen=True, eq=False)
class Side:
    """A finger, closed, in G. It opens along `axis`, or about it through `pivot`; a fixed jaw's axis is zero."""

    triangles: Array
    axis: Array
    pivot: Array | None

    def motion(self, travel: float) -> Array:
        if self.pivot is None:
            return pose(np.eye(3), travel * self.axis)
        R = Rotation.from_rotvec(travel * self.axis).as_matrix()
        return pose(R, self.pivot - R @ self.pivot)

    def velocity(self, point: Array) -> Array:
        """Of the finger's point that is now at `point`, for a unit rate of opening."""
        return self.axis if self.pivot is None else np.cross(self.axis, point - self.pivot)


@dataclass(frozen=True, eq=False)
class Seat:
    """The fingers first touch a block at `travel`, if its centre is at `centre`."""

    travel: float
    centre: Array


@dataclass(frozen=True, eq=False)
class Fingers:
    sides: tuple[Side, Side]
    closed: Array
    """Each finger joint's position at its closed stop."""
    opening: Array
    """+1 for a joint that opens as it rises, else −1."""
    stroke: float
    closed_gap: float
    """Between the pads' faces; negative where they overlap."""
    face: Array
    """Half the extent of the pads' faces, along x and z of G."""
    slanted: bool
    """Whether more than the faces can touch a block, since they tilt or since the pads reach across behind them."""
    X_GH: Array

    @property
    def turn(self) -> bool:
        return self.sides[0].pivot is not None

    @property
    def parallel(self) -> bool:
        """Whether two fingers slide, so that an object of any width sits at the origin."""
        return not self.turn and len(self.closed) == 2

    def positions(self, travel: float) -> Array:
        return np.asarray(self.closed + travel * self.opening)

    def carried(self, travel: float, point: Array = _ORIGIN) -> Array:
        """Where each side has taken a point of the closed gripper."""
        return np.array([moved(point, side.motion(travel)) for side in self.sides])

    def width_at(self, travel: float) -> float:
        """Between the pads' centres, along y."""
        return self.closed_gap - float(np.diff(self.carried(travel)[:, 1])[0])

    def rate(self, travel: float) -> float:
        """How fast that width grows with the travel."""
        first, second = (side.velocity(at) for side, at in zip(self.sides, self.carried(travel), strict=True))
        return float(first[1] - second[1])

    @cached_property
    def _widths(self) -> tuple[Array, Array]:
        """And their travels, for as long as they rise."""
        travels = np.linspace(0, self.stroke, _SCAN)
        widths = np.array([self.width_at(travel) for travel in travels])
        return widths[: widths.argmax() + 1], travels[: widths.argmax() + 1]

    @property
    def widest(self) -> float:
        return float(self._widths[0][-1])

    def travel_at(self, width: float) -> float:
        return float(np.interp(width, *self._widths)) if self.turn else (width - self.closed_gap) / self.rate(0)

    def seat(self, width: float, half: Array) -> Seat | None:
        """For a block that reaches `half` along x and z from between the pads. None if it does not fit."""
        if not max(self.closed_gap, 0) < width <= self.widest * (1 + 1e-9):
            return None
        centre = self.carried(travel := self.travel_at(width)).mean(axis=0)
        if not self.slanted:
            return Seat(travel, centre)
        reach = np.array([half[0], 10 * self.widest, half[1]])
        column = box_planes(centre - reach, centre + reach)

        def walls(travel: float) -> tuple[float, float]:
            first, second = (clip(moved(side.triangles, side.motion(travel)), column)[..., 1] for side in self.sides)
            return float(first.min(initial=reach[1])), float(second.max(initial=-reach[1]))

        def room(travel: float) -> float:
            return float(np.subtract(*walls(travel))) - width

        if not room(0) < 0 <= room(self.stroke):
            return None
        travel = brentq(room, 0, self.stroke, xtol=1e-7)
        return Seat(travel, np.array([centre[0], np.mean(walls(travel)), centre[2]]))


def colliding_geoms(model: Any) -> list[int]:
    return [int(geom) for geom in np.flatnonzero(model.geom_contype | model.geom_conaffinity)]


def geom_points(model: Any, data: Any, geom: int) -> Array:
    """A mesh's vertices, or the corners of any other shape's box, in the world."""
    if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_MESH:
        mesh = model.mesh(model.geom_dataid[geom])
        local = model.mesh_vert[mesh.vertadr[0] :][: mesh.vertnum[0]]
    else:
        local = model.geom_aabb[geom, :3] + _CORNERS * model.geom_aabb[geom, 3:]
    return np.asarray(local @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom])


def body_pose(data: Any, body: int | str) -> Array:
    return pose(data.body(body).xmat.reshape(3, 3), data.body(body).xpos)


def _hull_triangles(points: Array) -> Array:
    """Wound outwards."""
    hull = ConvexHull(points)
    triangles = points[hull.simplices]
    inward = np.einsum("ni,ni->n", area_vectors(triangles), hull.equations[:, :3]) < 0
    return np.asarray(np.where(inward[:, None, None], triangles[:, ::-1], triangles))


def _nearest_axis(R_WH: Array, direction: Array, square_to: Array) -> Array:
    """Of the hand's own axes, the one that points most nearly along `direction`, made square to a unit vector."""
    axes = (sign * (axis - (axis @ square_to) * square_to) for axis in R_WH.T for sign in (1, -1))
    return np.asarray(unit(max(axes, key=lambda axis: axis @ direction)))


def _tip(points: Array, pivot: Array, axis: Array) -> Array:
    radii = np.linalg.norm(np.cross(points - pivot, axis), axis=1)
    return np.asarray(points[radii > 0.95 * radii.max()].mean(axis=0))


def measure(model: Any, link: int, joints: Sequence[Any], pads: Sequence[Sequence[int]], label: str) -> Fingers:
    """Which end of a joint's range is closed follows from the shapes, so this takes nothing on trust."""
    data, ranges = mujoco.MjData(model), np.array([joint.range for joint in joints])
    turn = joints[0].type[0] == mujoco.mjtJoint.mjJNT_HINGE

    def pad_points(positions: Array) -> list[Array]:
        data.qpos[[joint.qposadr[0] for joint in joints]] = positions
        mujoco.mj_kinematics(model, data)
        return [np.vstack([geom_points(model, data, geom) for geom in side]) for side in pads]

    first, second = pad_points(ranges.mean(axis=1))
    ids, X_WH = [joint.id for joint in joints], body_pose(data, link)
    axes, pivots = data.xaxis[ids].copy(), data.xanchor[ids].copy()
    if norm(np.cross(axes[0], axes[-1])) > 1e-3:
        raise InputError(f"{label}: {joints[0].name} and {joints[1].name} are not parallel")

    def tip_gap(opening: Array) -> float:
        first, second = pad_points(np.where(opening > 0, *ranges.T))
        others = second if len(joints) == 1 else _tip(second, pivots[1], axes[1])[None]
        return float(np.linalg.norm(others - _tip(first, pivots[0], axes[0]), axis=1).min())

    if turn:
        opening = min(map(np.array, product((1.0, -1.0), repeat=len(joints))), key=tip_gap)
    else:
        y = axes[0] * np.copysign(1, axes[0] @ (first.mean(axis=0) - second.mean(axis=0)))
        opening = np.sign(axes @ y) * [1, -1][: len(joints)]
    closed, axes = np.where(opening > 0, *ranges.T), axes * opening[:, None]
    first, second = pad_points(closed)
    if turn:
        tip = np.mean([_tip(*each) for each in zip((first, second), pivots, axes, strict=False)], axis=0)
        velocities = np.cross(axes, tip - pivots)
        y = unit(velocities[0] - velocities[1]) if len(joints) == 2 else _nearest_axis(X_WH[:3, :3], *velocities, *axes)
        z = unit(np.cross(y, axes[0]))
        z *= np.sign((tip - pivots[0]) @ z)
        root = pivots[0] @ z
    else:
        both = np.vstack([first, second])
        z = _nearest_axis(X_WH[:3, :3], both.mean(axis=0) - X_WH[:3, 3], y)
        root = (both @ z).min()
    # Knuckles, racks and the housing may stand farther in than the gripping faces, so then only the outer half counts.
    stroke = float(np.ptp(ranges, axis=1).min())
    slanted = bool(turn or (second @ y).max() - (first @ y).min() > _CROSSING * stroke)
    if slanted:
        first, second = (points[points @ z > (root + (first @ z).max()) / 2] for points in (first, second))
    if not len(second):
        raise InputError(f"{label}: no pad lies opposite the tip of the finger on {joints[0].name}")
    front = (first @ y).min(), (second @ y).max()
    faces = np.vstack([first[first @ y < front[0] + _FACE_DEPTH], second[second @ y > front[1] - _FACE_DEPTH]])
    R_WG = np.column_stack([np.cross(y, z), y, z])
    low, high = (faces @ R_WG).min(axis=0), (faces @ R_WG).max(axis=0)
    X_GW = inverse(pose(R_WG, R_WG @ [(low[0] + high[0]) / 2, sum(front) / 2, (low[2] + high[2]) / 2]))

    def side(index: int) -> Side:
        moves = index < len(joints)
        own = (g for g in colliding_geoms(model) if model.body_weldid[model.geom_bodyid[g]] == joints[index].bodyid[0])
        geoms = {*pads[index], *(own if moves else ())}
        triangles = moved(np.vstack([_hull_triangles(geom_points(model, data, geom)) for geom in geoms]), X_GW)
        if not moves:
            return Side(triangles, np.zeros(3), None)
        return Side(triangles, axes[index] @ R_WG, moved(pivots[index], X_GW) if turn else None)

    gap, face = float(front[0] - front[1]), (high - low)[[0, 2]] / 2
    return Fingers((side(0), side(1)), closed, opening, stroke, gap, face, slanted, X_GW @ X_WH)
