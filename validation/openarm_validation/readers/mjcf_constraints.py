"""Equalities and tendons of a compiled MuJoCo model, by what they join. Active joint equalities are couplings."""

from collections.abc import Iterator
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.kinematics import pose, rotation_from_wxyz
from openarm_validation.model.robot import UNLIMITED, Constraint, End, Figures

_ACTUATOR_FIGURES = ("gainprm", "biasprm", "dynprm", "forcerange")


def constraints(model: Any, bodies: list[str], joints: list[str]) -> Iterator[Constraint]:
    for i in range(model.neq):
        kind = mujoco.mjtEq(model.eq_type[i]).name.removeprefix("mjEQ_").lower()
        first, second, data = model.eq_obj1id[i], model.eq_obj2id[i], model.eq_data[i]
        figures: dict[str, tuple[float, ...]] = {"active": (float(model.eq_active0[i]),)}
        if kind in ("connect", "weld"):
            ends = _loop_ends(model, i, bodies)
        elif kind == "tendon":
            ends = _path(model, first, bodies, joints)
            ends += (End("second tendon"), *_path(model, second, bodies, joints)) if second >= 0 else ()
            figures["polynomial"] = tuple(data[:5].tolist())
        elif kind != "joint":
            ends = (End("flex", mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_FLEX, first) or ""),)
        elif not model.eq_active0[i]:
            ends = tuple(End("joint", joints[j]) for j in (first, second) if j >= 0)
            figures["polynomial"] = tuple(data[:5].tolist())
        else:
            continue
        yield Constraint(f"{kind} equality", model.eq(i).name or f"#{i}", ends, figures)
    for i in range(model.ntendon):
        if forces := _tendon_figures(model, i):  # a tendon that gives no force is only a length
            yield Constraint("tendon", model.tendon(i).name or f"#{i}", _path(model, i, bodies, joints), forces)


def _loop_ends(model: Any, i: int, bodies: list[str]) -> tuple[End, ...]:
    """The two points that a connect holds together, or the two frames of a weld."""
    objects, data = (model.eq_obj1id[i], model.eq_obj2id[i]), model.eq_data[i]
    weld = model.eq_type[i] == int(mujoco.mjtEq.mjEQ_WELD)
    kind = "frame" if weld and data[10] else "point"  # a weld with a torque scale of 0 is a connect
    if model.eq_objtype[i] == int(mujoco.mjtObj.mjOBJ_SITE):
        return tuple(_site(model, site, kind, bodies) for site in objects)
    frames = [pose(np.eye(3), data[:3]), pose(np.eye(3), data[3:6])]
    if weld:
        frames = [pose(rotation_from_wxyz(data[6:10]), data[3:6]), frames[0]]
    return tuple(End(kind, bodies[body], X_LE) for body, X_LE in zip(objects, frames, strict=True))


def _site(model: Any, i: int, kind: str, bodies: list[str]) -> End:
    return End(kind, bodies[model.site_bodyid[i]], pose(rotation_from_wxyz(model.site_quat[i]), model.site_pos[i]))


def _path(model: Any, tendon: int, bodies: list[str], joints: list[str]) -> tuple[End, ...]:
    ends = []
    for wrap in range(model.tendon_adr[tendon], model.tendon_adr[tendon] + model.tendon_num[tendon]):
        kind = mujoco.mjtWrap(model.wrap_type[wrap]).name.removeprefix("mjWRAP_").lower()
        i, value = model.wrap_objid[wrap], float(model.wrap_prm[wrap])
        if kind in ("joint", "pulley"):
            ends.append(End(kind, joints[i] if kind == "joint" else "", value=value))
        elif kind == "site":
            ends.append(_site(model, i, "point", bodies))
        else:
            X_LG = pose(rotation_from_wxyz(model.geom_quat[i]), model.geom_pos[i])
            ends.append(End(kind, bodies[model.geom_bodyid[i]], X_LG, float(model.geom_size[i, 0])))
            ends += [_site(model, round(value), "side site", bodies)] if value >= 0 else []
    return tuple(ends)


def _tendon_figures(model: Any, i: int) -> Figures:
    figures = {
        name: getattr(model, f"tendon_{name}")[i] for name in ("stiffness", "damping", "frictionloss", "armature")
    }
    figures = {name: value for name, value in figures.items() if value}
    if "stiffness" in figures:
        figures["spring length"] = model.tendon_lengthspring[i]
    if model.tendon_limited[i]:
        figures["range"] = model.tendon_range[i]
    # The actuators of a fixed tendon are compared at its joints.
    if model.wrap_type[model.tendon_adr[i]] != int(mujoco.mjtWrap.mjWRAP_JOINT):
        driving = (model.actuator_trntype == int(mujoco.mjtTrn.mjTRN_TENDON)) & (model.actuator_trnid[:, 0] == i)
        for number, k in enumerate(np.flatnonzero(driving), 1):
            slot = model.actuator_ctrladr[k]
            limited = model.actuator_ctrlnum[k] and model.actuator_ctrllimited[slot]
            stated = {name: getattr(model, f"actuator_{name}")[k] for name in _ACTUATOR_FIGURES}
            stated["gear"] = model.actuator_gear[model.actuator_outadr[k], 0]
            stated["ctrlrange"] = model.actuator_ctrlrange[slot] if limited else UNLIMITED
            figures |= {f"{name} of actuator {number}": value for name, value in stated.items()}
    return {name: tuple(np.atleast_1d(value).tolist()) for name, value in figures.items()}
