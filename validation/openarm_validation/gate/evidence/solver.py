"""The MJCF's settings for forces, contacts and constraints: those of the description, and those that all models get."""

from collections.abc import Collection, Iterator, Sequence

import mujoco
import numpy as np

from openarm_validation.gate.evidence.expected import Chain
from openarm_validation.gate.gaps import Gap, gap
from openarm_validation.model.engines import MujocoEngine
from openarm_validation.model.kinematics import GRAVITY
from openarm_validation.readers.evidence import Collision, Contact

# solref, and solimp's two impedances and width. With MuJoCo's defaults a finger gives way by millimetres.
_STIFF = (0.004, 1.0, 0.999, 0.9999, 0.0001)
_PAD = (0.004, 1.0, 0.9, 0.9999, 0.00005)
_PLAIN = (0.02, 1.0, 0.9, 0.95, 0.001)


def force_gaps(engine: MujocoEngine, links: Collection[str]) -> Iterator[Gap]:
    """No description asks for another gravity, a medium, a spring or a weightless link. Each changes the torques."""
    model, option = engine.model, engine.model.opt
    yield gap("gravity", option.gravity, GRAVITY)
    yield gap("the medium's density and viscosity", [option.density, option.viscosity], [0, 0], 1.0)
    if option.disableflags or option.disableactuator:
        yield Gap(np.inf, "a flag of <option> switches off a part of the physics")
    for index in np.flatnonzero(model.body_gravcomp).tolist():
        if (link := engine.bodies[index]) in links:
            yield gap(f"{link}: gravcomp", model.body_gravcomp[index], 0.0, 1.0)
    for name, index in engine.joint_ids.items():
        if engine.bodies[model.jnt_bodyid[index]] in links:
            yield gap(f"{name}: the stiffness of its spring", model.jnt_stiffness[index], 0.0, 1.0)


def stiffness_gaps(engine: MujocoEngine, fingers: Collection[str]) -> Iterator[Gap]:
    model = engine.model
    for name, index in engine.joint_ids.items():
        if name in fingers:
            found = [*model.jnt_solref[index], *model.jnt_solimp[index, :3]]
            yield gap(f"{name}: the stiffness of its limits (solref, solimp)", found, _STIFF)
    for index in range(model.neq):
        name, found = model.eq(index).name or f"#{index}", [*model.eq_solref[index], *model.eq_solimp[index, :3]]
        yield gap(f"the equality {name}: its stiffness (solref, solimp)", found, _STIFF)


def option_gaps(engine: MujocoEngine, stepping: bool) -> Iterator[Gap]:
    """Without `stepping`, the integrator is left to a scene."""
    option = engine.model.opt
    if option.cone != int(mujoco.mjtCone.mjCONE_ELLIPTIC):
        yield Gap(np.inf, "the friction cone is not elliptic")
    if stepping and option.integrator != int(mujoco.mjtIntegrator.mjINT_IMPLICITFAST):
        yield Gap(np.inf, "the integrator is not implicitfast")
    yield gap("impratio", option.impratio, 10.0)


def _settings(shape: Collision, own: Contact) -> list[float]:
    """Dimensions, priority, rolling friction, solref and solimp."""
    time, ratio, *impedance = _PAD if shape.pad else _PLAIN
    dimensions = 6 if own.rolling else 4 if own.torsion or shape.pad else 3
    priority = int(shape.pad) if own.priority is None else own.priority
    return [
        dimensions,
        priority,
        own.rolling or 1e-4,
        own.time_constant or time,
        own.damping_ratio or ratio,
        *impedance,
    ]


def contact_gaps(engine: MujocoEngine, chains: Sequence[Chain]) -> Iterator[Gap]:
    """Each collision shape's settings are those of a shape of its link. Sliding and torsion are checked apart."""
    model = engine.model
    columns = (model.geom_condim, model.geom_priority, model.geom_friction[:, 2], model.geom_solref, model.geom_solimp)
    rows, found = np.column_stack(columns)[:, :8].tolist(), dict[str, list[list[float]]]()
    for index in np.flatnonzero(model.geom_contype).tolist():
        found.setdefault(engine.bodies[model.geom_bodyid[index]], []).append(rows[index])
    for chain in chains:
        for link in chain.links:
            own = found.get(name := chain.mount.prefix + link, [[]])
            for shape in chain.evidence.links[link].collisions:
                stated = _settings(shape, chain.evidence.contacts[shape.contact] if shape.contact else Contact())
                if stated not in own:
                    what = f"{name}: a contact (condim, priority, rolling friction, solref, solimp)"
                    yield min(gap(what, row, stated) for row in own)
