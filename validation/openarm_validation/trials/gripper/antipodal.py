"""Planning two-finger grasps on a solid. O is the mesh's frame, with z up; G is the grasp frame, moved to the seat."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import ConvexHull

from openarm_validation.model.kinematics import inverse, pose
from openarm_validation.model.robot import Array
from openarm_validation.trials.gripper.bench import Bench
from openarm_validation.trials.gripper.fingers import Seat, colliding_geoms, geom_points
from openarm_validation.trials.gripper.hand import HandModel
from openarm_validation.trials.gripper.rig import Load
from openarm_validation.trials.gripper.surface import (
    Solid,
    area_vectors,
    box_planes,
    clip,
    enters,
    exits,
    moved,
    sample,
    unit,
)
from openarm_validation.trials.gripper.wrench import capacity, contact_wrenches, quality

UP = np.array([0.0, 0.0, 1.0])
STAGES = ("sampled", "antipodal", "within the stroke", "clear of the gripper", "in force closure")
_CLEARANCE = 0.025  # of the opening: the gap between each pad and the object before closing
_WIDTH_STEP = 5e-4  # m; between fingers that turn, widths this close share a seat
_ROLLS = np.radians([0, 30, -30, 60, -60, 90, -90, 135, -135, 180])  # from the approach that is nearest to downward
_SKIN = 1e-4  # surface this close to a pad touches it
_DIAGONALS = np.array([[1, 0, 1], [1, 0, -1], [-1, 0, 1], [-1, 0, -1]]).T


def clearance(hand: HandModel) -> float:
    return _CLEARANCE * (hand.shape.widest - hand.shape.closed_gap)


@dataclass(frozen=True, eq=False)
class Piece:
    """The convex space in G that one shape of the gripper sweeps, with the fingers at zero travel."""

    points: Array
    planes: Array
    side: int
    """+1 and −1 for the fingers, along y; 0 for the rest."""

    @staticmethod
    def swept(points: Array, side: int, sweep: Array) -> "Piece":
        hull = ConvexHull(np.vstack([points, points + sweep]))
        return Piece(hull.points[hull.vertices], np.unique(hull.equations.round(9), axis=0), side)


@dataclass(frozen=True, eq=False)
class Jaws:
    """What the planner knows of the gripper. Friction and torsion are those of a live contact."""

    hand: HandModel
    pieces: tuple[Piece, ...]
    friction: float
    torsion: float
    _seats: dict[float, Seat | None] = field(default_factory=dict)

    @staticmethod
    def from_hand(hand: HandModel) -> "Jaws":
        bench = Bench(hand)
        bench.place(0)
        model, gap = bench.model, clearance(hand)
        sides = {model.body(name).weldid[0]: side for name, side in zip(hand.fingers, (1, -1), strict=True)}
        pieces = []
        for geom in colliding_geoms(model):
            points = geom_points(model, bench.data, geom)
            side = sides.get(model.body_weldid[model.geom_bodyid[geom]], 0)
            opened = np.array([0, side * gap, 0])
            # It comes in with the jaws open by `gap`, then closes to just short of the touch.
            pieces.append(Piece.swept(points + opened, side, np.array([0, 0, -hand.shape.widest])))
            if side:
                pieces.append(Piece.swept(points + np.array([0, side * 1e-6, 0]), side, opened))
        bench = Bench(hand, Load.block(hand, hand.cube_side(None), hand.cube_side(None)))
        bench.grasp()
        torsion = min((touch.torsion for touch in bench.touches()), default=0.0)
        return Jaws(hand, tuple(pieces), bench.friction(), torsion)

    @property
    def widest(self) -> float:
        return self.hand.shape.widest - 2 * clearance(self.hand)

    def seat(self, width: float) -> Seat | None:
        if self.hand.shape.turn:
            width = _WIDTH_STEP * math.ceil(width / _WIDTH_STEP)
        if width not in self._seats:
            self._seats[width] = self.hand.shape.seat(width, self.hand.shape.face) if width <= self.widest else None
        return self._seats[width]

    def motions(self, seat: Seat) -> list[Array]:
        """For each piece, from where it is when closed to where it is about a seated object."""
        first, second = (side.motion(seat.travel) for side in self.hand.shape.sides)
        by_side = {side: pose(np.eye(3), -seat.centre) @ X for side, X in {1: first, -1: second, 0: np.eye(4)}.items()}
        return [by_side[piece.side] for piece in self.pieces]


@dataclass(frozen=True, eq=False)
class Grasp:
    X_OG: Array
    width: float
    seat: Seat
    quality: float
    wrenches: tuple[Array, Array]
    """Of each pad, in G and about the centre of mass."""

    def weight_held(self, jaw_force: float) -> float:
        """At rest and at best: no other sharing of the load among the contacts holds more."""
        first, second = self.wrenches
        up = np.r_[UP @ self.X_OG[:3, :3], 0, 0, 0]
        return 2 * jaw_force * capacity(np.vstack(self.wrenches), np.r_[-first[:, 1], second[:, 1]], up)


def _antipodes(solid: Solid, point: Array, normal: Array, friction: float) -> Iterator[tuple[Array, Array]]:
    """The points, each with its line from `point`, such that the line lies within the friction cones at both ends."""
    least = 1 / np.hypot(1, friction)
    found = exits(solid.near_line(point, normal), point, -normal)[1]
    # Between faces that are not parallel, the bisector leans equally on both.
    axes = [unit(found[0] - normal)] if len(found) and found[0] @ -normal < 0.999 else []
    for axis in [*axes, -normal]:
        for distance, other in zip(*exits(solid.near_line(point, axis), point, axis), strict=True):
            if distance > _SKIN and min(other @ axis, -normal @ axis) >= least:
                yield point + distance * axis, axis


def _frames(centre: Array, axis: Array) -> Iterator[Array]:
    down = (axis @ UP) * axis - UP
    first = unit(down if np.linalg.norm(down) > 1e-6 else np.cross(axis, [0, 1, 0]))
    for roll in _ROLLS:
        approach = np.cos(roll) * first + np.sin(roll) * np.cross(axis, first)
        yield pose(np.column_stack([np.cross(axis, approach), axis, approach]), centre)


def _is_clear(solid: Solid, jaws: Jaws, X_OG: Array, seat: Seat, floor: float) -> bool:
    motions = jaws.motions(seat)
    placed = [moved(piece.points, X) for piece, X in zip(jaws.pieces, motions, strict=True)]
    if min((points @ X_OG[2, :3]).min() for points in placed) + X_OG[2, 3] < floor:
        return False
    near = solid.near_boxes(inverse(X_OG), ((points.min(axis=0), points.max(axis=0)) for points in placed))
    pieces = zip(jaws.pieces, motions, near, strict=True)
    return not any(len(some) and enters(moved(some, inverse(X)), piece.planes) for piece, X, some in pieces)


def _pad_normals(points: Array, facets: Array, face: Array) -> Array:
    """The directions in which a pad pushes: square to its face, but over its rim as the object's facet leans."""
    across, normals = points[:, [0, 2]], facets.copy()
    normals[:, [0, 2]] *= (np.abs(across) > face - 1e-9) & (across * facets[:, [0, 2]] > 0)
    return unit(normals)


def _grasp(solid: Solid, jaws: Jaws, X_OG: Array, width: float, seat: Seat, patch: Array) -> Grasp | None:
    """None without force closure. Each pad touches `patch` at up to four corners."""
    com, wrenches = moved(solid.com, inverse(X_OG)), []
    for side in (1, -1):
        touched = clip(patch, np.array([[0, -side, 0, width / 2 - _SKIN]]))
        touched = touched[side * area_vectors(touched)[:, 1] > 1e-16]
        if not len(touched):
            return None
        points = touched.reshape(-1, 3)
        corners = np.unique((points @ _DIAGONALS).argmax(axis=0))
        normals = _pad_normals(points[corners], -unit(area_vectors(touched[corners // 3])), jaws.hand.shape.face)
        wrenches.append(contact_wrenches(points[corners] - com, normals, jaws.friction, jaws.torsion, solid.radius))
    epsilon = quality(np.vstack(wrenches))
    return Grasp(X_OG, width, seat, epsilon, (wrenches[0], wrenches[1])) if epsilon else None


def _fit(solid: Solid, jaws: Jaws, ends: Array, axis: Array, floor: float) -> tuple[Array, float, Seat, Array] | None:
    """At the first roll about the axis that is clear: X_OG, the width, the seat, and the surface between the pads."""
    hand = jaws.hand
    # On a slope a pad's edge touches before its middle does.
    reach = np.linalg.norm(ends[1] - ends[0]) / 2 + min(jaws.friction, 1) * np.linalg.norm(hand.shape.face)
    half = np.array([hand.shape.face[0], reach, hand.shape.face[1]])
    between = solid.near_line(ends[0], axis, float(np.linalg.norm(hand.shape.face)))
    for X_OG in _frames(ends.mean(axis=0), axis):
        patch = clip(moved(between, inverse(X_OG)), box_planes(-half, half))
        low, high = patch[..., 1].min(), patch[..., 1].max()
        middle, width = np.array([0, (low + high) / 2, 0]), float(high - low)
        X_OG, seat = X_OG @ pose(np.eye(3), middle), jaws.seat(width)
        if seat and _is_clear(solid, jaws, X_OG, seat, floor):
            return X_OG, width, seat, patch - middle
    return None


def plan_grasps(solid: Solid, jaws: Jaws, samples: int, seed: int, table: bool) -> tuple[list[Grasp], Counter[str]]:
    """Grasps in force closure, best first, and how many samples got through each of `STAGES`."""
    floor = solid.points[:, 2].min() if table else -np.inf
    grasps, counts = [], Counter({STAGES[0]: samples})
    for point, normal in zip(*sample(solid.triangles, samples, np.random.default_rng(seed)), strict=True):
        pairs = list(_antipodes(solid, point, normal, jaws.friction))
        narrow = [(other, axis) for other, axis in pairs if np.linalg.norm(other - point) <= jaws.widest]
        fit = next(filter(None, (_fit(solid, jaws, np.array([point, b]), axis, floor) for b, axis in narrow)), None)
        grasp = _grasp(solid, jaws, *fit) if fit else None
        grasps += [grasp] if grasp else []
        counts.update(stage for stage, reached in zip(STAGES[1:], (pairs, narrow, fit, grasp), strict=True) if reached)
    return sorted(grasps, key=lambda grasp: -grasp.quality), counts
