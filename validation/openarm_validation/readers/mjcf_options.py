"""What only MJCF can say of a whole model, a body or a joint: options, flags and further figures."""

from collections.abc import Mapping
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.engines import enum_word
from openarm_validation.model.robot import Figures


def options(model: Any) -> dict[str, tuple[float, ...] | str]:
    names = ("gravity", "timestep", "impratio", "density", "viscosity", "wind", "disableactuator")
    figures = {f"option {name}": tuple(map(float, np.atleast_1d(getattr(model.opt, name)))) for name in names}
    return figures | {
        "option integrator": enum_word(mujoco.mjtIntegrator(model.opt.integrator)),
        "option cone": enum_word(mujoco.mjtCone(model.opt.cone)),
    }


def disabled_flags(model: Any) -> tuple[str, ...]:
    flags = (flag for name, flag in mujoco.mjtDisableBit.__members__.items() if name != "mjNDISABLE")
    return tuple(enum_word(flag) for flag in flags if model.opt.disableflags & flag.value)


def extras(model: Any, bodies: list[str], joints: list[str]) -> Figures:
    """Each key is a figure, "of", and the name of its body or joint."""
    found: dict[str, tuple[float, ...]] = {}
    for what, names, values in (
        ("gravcomp", bodies, model.body_gravcomp),
        ("mocap", bodies, model.body_mocapid >= 0),
        ("actuatorgravcomp", joints, model.jnt_actgravcomp),
        ("margin", joints, model.jnt_margin * model.jnt_limited),  # it acts only at a limit
        ("higher-order stiffness", joints, model.jnt_stiffnesspoly),
        ("higher-order damping", joints, model.dof_dampingpoly[model.jnt_dofadr]),
    ):
        found |= nonzero({f"{what} of {names[i]}": values[i] for i in np.nonzero(values)[0].tolist()})
    return found


def nonzero(stated: Mapping[str, Any]) -> Figures:
    """The entries that are not all zero, without their trailing zeros."""
    figures = {name: np.ravel(value).tolist() for name, value in stated.items()}
    for values in figures.values():
        while values and not values[-1]:
            values.pop()
    return {name: tuple(map(float, values)) for name, values in figures.items() if values}
