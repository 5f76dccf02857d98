"""Force closure and grasp quality, from the wrenches that friction cones can exert (Ferrari and Canny, 1992)."""

import math

import numpy as np
from scipy.optimize import linprog
from scipy.spatial import ConvexHull

from openarm_validation.model.robot import Array

CONE_EDGES = 8
_INSIDE = 1e-6  # an origin nearer than this to the hull's boundary is on it
_UNBOUNDED = 3  # a status of `linprog`


def contact_wrenches(points: Array, normals: Array, friction: float, torsion: float, radius: float) -> Array:
    """Rows (force, torque / radius) for a unit normal force on each edge of each contact's friction cone.

    `points` are from the centre of mass and `normals` point into the object. A contact with `torsion`, in metres, can
    also twist about its normal. The polygon lies inside the true cone, so closure is never overstated.
    """
    angles = np.arange(CONE_EDGES) * 2 * np.pi / CONE_EDGES
    rows = []
    for point, normal in zip(points, normals, strict=True):
        first = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
        first /= np.linalg.norm(first)
        forces = normal + friction * (
            np.outer(np.cos(angles), first) + np.outer(np.sin(angles), np.cross(normal, first))
        )
        rows.append(np.c_[forces, np.cross(point, forces) / radius])
        for twist in (torsion, -torsion) if torsion else ():
            rows.append(np.r_[normal, (np.cross(point, normal) + twist * normal) / radius][None])
    return np.vstack(rows)


def quality(wrenches: Array) -> float:
    """ε, the radius of the largest ball about the origin in the wrenches' hull: the least wrench that breaks the grasp.

    It is zero without force closure. Full rank is not enough for that, since all the wrenches may push one way.
    """
    if len(wrenches) < 7 or np.linalg.matrix_rank(wrenches - wrenches.mean(axis=0), tol=_INSIDE) < 6:
        return 0.0
    # Many wrenches share a plane, which makes Qhull's merging slow and liable to fail. Joggling moves each by 1e-10.
    radius = float(-ConvexHull(wrenches, qhull_options="QJ").equations[:, 6].max())
    return radius if radius > _INSIDE else 0.0


def capacity(wrenches: Array, squeezes: Array, load: Array) -> float:
    """The largest multiple of `load` that the contacts can exert, when the jaws press with 1 N together.

    `squeezes` is each wrench's force along its jaw's closing direction. Infinite where the shape locks in the jaws.
    """
    balance = np.block([[wrenches.T, -load[:, None]], [squeezes, 0]])
    best = linprog(np.r_[np.zeros(len(wrenches)), -1], A_eq=balance, b_eq=np.r_[np.zeros(6), 1])
    return math.inf if best.status == _UNBOUNDED else float(-best.fun) if best.success else 0.0
