"""The proof: frames, mass matrix, gravity and Coriolis bias from the two engines, at every sampled pose."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from openarm_validation.comparison.context import STRUCTURAL, Context
from openarm_validation.model.engines import MOST_DENSE_JOINTS
from openarm_validation.model.kinematics import GRAVITY, TILTED_GRAVITY, angle_between, norm
from openarm_validation.model.robot import WORLD, Array, Dynamics, Model
from openarm_validation.text.wording import listed

# Causes of these kinds show in the frames and dynamics.
_DYNAMIC = ("missing", "parent", "joint-type", "axis", "frame", "mass", "com", "tensor")
_PROBES = 4


def measure_dynamics(context: Context) -> None:
    a, b = context.a, context.b
    if a.engine is None or b.engine is None:
        context.not_compared.append(f"frames and dynamics: {'A' if a.engine is None else 'B'} cannot be loaded")
        return
    gravities = np.array([GRAVITY, TILTED_GRAVITY])
    names = [first.name for first, _ in context.moving]
    # A large mass matrix is compared by its product with a few accelerations, in which any one entry shows in full.
    signs = np.random.default_rng(context.settings.seed).choice([-1.0, 1.0], (_PROBES, len(names)))
    probes = signs if len(names) > MOST_DENSE_JOINTS else None
    mine = a.engine.evaluate(names, context.q, context.v, gravities, probes)
    in_b = [second.name for _, second in context.moving]
    theirs = b.engine.evaluate(in_b, context.q, context.v, gravities @ context.X_AB_base[:3, :3], probes)
    _measure_frames(context, mine, theirs)
    if not (a.masses_known and b.masses_known):
        context.not_compared.append("dynamics, because some masses come from meshes that are missing")
    else:
        context.measure("total mass", "kg", {"the robot": abs(a.engine.mass - b.engine.mass)}, abs(a.engine.mass))
        _measure_centres(context, mine, theirs)
        _measure_torques(context, names, mine, theirs, abs(a.engine.mass))
    if held := [first.link for first, _ in context.joint_pairs if not first.scalar]:
        context.not_compared.append(f"motion of the floating, ball or planar joint of {listed(held)}, held at zero")

    failed = [measure for measure in context.measures if not measure.passed and measure.unit]
    if failed and not any(cause.kind in _DYNAMIC for cause in context.causes):
        first = failed[0]
        message = f"{first.name} differ by {first.value:.3g} {first.unit}, though each figure is within the tolerance"
        context.cause("dynamics", first.where, message, STRUCTURAL / 10)


def _farthest(a: Array, b: Array) -> float:
    return float(np.linalg.norm(a - b, axis=1).max())


def _measure_frames(context: Context, mine: Dynamics, theirs: Dynamics) -> None:
    shifts, turns = {}, {}
    for first, second in context.match.links.items():
        real = context.a.links[first].role == context.b.links[second].role == "link"
        if real and first != WORLD and first not in context.reframed:
            X_a, X_b = mine.X_WL[first], context.X_AB_base @ theirs.X_WL[second]
            shifts[first] = _farthest(X_a[:, :3, 3], X_b[:, :3, 3])
            turns[first] = float(angle_between(X_a[:, :3, :3], X_b[:, :3, :3]).max())
    context.measure("frame positions", "m", shifts, context.size)
    context.measure("frame rotations", "rad", turns, 1.0)


def _centres(model: Model, dynamics: Dynamics, mover: Mapping[str, str]) -> dict[str, Array]:
    """The COM of each rigid body that has mass, in the world."""
    masses: dict[str, float] = defaultdict(float)
    moments: dict[str, Array] = defaultdict(lambda: np.zeros(4))
    for name, link in model.links.items():
        if (mass := link.inertial.mass) > 0:
            masses[mover[name]] += mass
            moments[mover[name]] = moments[mover[name]] + mass * dynamics.X_WL[name] @ np.r_[link.inertial.com, 1.0]
    least = 1e-7 * sum(masses.values())
    return {name: moments[name] / mass for name, mass in masses.items() if mass > least}


def _measure_centres(context: Context, mine: Dynamics, theirs: Dynamics) -> None:
    first = _centres(context.a, mine, context.match.in_a.mover)
    second = _centres(context.b, theirs, context.match.in_b.mover)
    links = {name: context.a.joints[name].link if name else "the base" for name in first if name in second}
    gaps = {link: _farthest(first[name], second[name] @ context.X_AB_base.T) for name, link in links.items()}
    context.measure("COM positions", "m", gaps, context.size)


def _measure_torques(context: Context, names: list[str], mine: Dynamics, theirs: Dynamics, mass: float) -> None:
    if not names:
        return
    inertia = float(np.abs(mine.mass_matrix).max())
    # A balanced robot has no gravity torque to take as the scale, but rounding in its levers still makes one.
    weight = max(float(np.abs(mine.gravity).max()), 1e-2 * mass * norm(GRAVITY) * context.size)
    for name, unit, first, second, scale in (
        ("mass matrices", "kg·m²", mine.mass_matrix, theirs.mass_matrix, inertia),
        ("gravity torques", "N·m", mine.gravity[:, 0], theirs.gravity[:, 0], weight),
        ("tilted gravity torques", "N·m", mine.gravity[:, 1], theirs.gravity[:, 1], weight),
        ("Coriolis torques", "N·m", mine.coriolis, theirs.coriolis, max(float(np.abs(mine.coriolis).max()), inertia)),
    ):
        gaps = np.abs(first - second).reshape(-1, len(names)).max(axis=0)
        context.measure(name, unit, dict(zip(names, gaps.tolist(), strict=True)), scale)
