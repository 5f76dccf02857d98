"""The friction budget of a live grasp, also between pads that tilt and so form a wedge.

When the object slides, each side bears N (n + μ t), along its normal and the direction of sliding. The two N follow
from the balance along y and that of the motor's torque; the load is what is left. The object must not turn.
"""

import math

import numpy as np

from openarm_validation.model.robot import Array
from openarm_validation.trials.friction import FrictionBudget
from openarm_validation.trials.gripper.bench import Bench
from openarm_validation.trials.gripper.surface import unit

_DIRECTIONS = 180


def contact_centres(bench: Bench) -> tuple[Array, Array]:
    """For each side, its contacts' mean point and normal."""
    sides = [[touch for touch in bench.touches() if touch.side == side] for side in (0, 1)]
    means = [np.average([(t.point, t.normal) for t in each], 0, [t.normal_force for t in each]) for each in sides]
    points, normals = np.transpose(means, (1, 0, 2))
    return points, unit(normals)


def _outline(bench: Bench, mass: float, friction: float) -> list[tuple[float, float]]:
    sides, (points, normals) = bench.hand.shape.sides, contact_centres(bench)
    velocities = np.array([side.velocity(point) for side, point in zip(sides, points, strict=True)])
    torque = sum(touch.force @ sides[touch.side].velocity(touch.point) for touch in bench.touches())
    # The fingers feel the acceleration that the object does, which opens them by this much for each newton of load.
    bodies = [bench.model.body(name).id for name in bench.hand.fingers]
    moments = [
        bench.model.body_subtreemass[b] * s.velocity(bench.data.subtree_com[b])
        for s, b in zip(sides, bodies, strict=True)
    ]
    levers, outline = velocities + np.sum(moments, axis=0) / mass, []
    for angle in np.linspace(-math.pi, math.pi, _DIRECTIONS, endpoint=False):
        slide = np.array([math.sin(angle), 0, math.cos(angle)])
        # The object shifts along y and the fingers give, so that both stay in touch.
        shift, give = np.linalg.solve(np.c_[normals[:, 1], -np.sum(normals * velocities, axis=1)], -normals @ slide)
        pushes = normals + friction * unit(slide + np.array([0, shift, 0]) - give * velocities)
        forces = np.linalg.solve(np.array([pushes[:, 1], np.sum(pushes * levers, axis=1)]), np.array([0, torque]))
        if (forces > 0).all():  # else the wedge locks: no load makes it slide this way
            x, _, z = forces @ pushes
            outline.append((math.atan2(x, z), math.hypot(x, z)))
    return sorted(outline)


def grasp_budget(bench: Bench, mass: float) -> FrictionBudget:
    """Of a grasp at rest without weight, for a hand that points down."""
    forces, friction = bench.jaw_forces(), bench.friction()
    outline = _outline(bench, mass, friction) if bench.hand.shape.turn and forces.all() else ()
    return FrictionBudget(float(forces.mean()), friction, mass, bench.hand.gravity, outline)
