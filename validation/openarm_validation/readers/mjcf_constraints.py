"""Equalities, tendons and the actuators that drive no joint, by what they join.

Active joint equalities are couplings, and the actuators of a fixed tendon are compared at its joints.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import mujoco
import numpy as np

from openarm_validation.model.engines import enum_word
from openarm_validation.model.kinematics import pose, pose_from_wxyz
from openarm_validation.model.robot import UNLIMITED, Constraint, End
from openarm_validation.readers.mjcf_drives import further_figures
from openarm_validation.readers.mjcf_options import nonzero


def constraints(model: Any, bodies: list[str], joints: list[str]) -> Iterator[Constraint]:
    for i in range(model.neq):
        kind = enum_word(mujoco.mjtEq(model.eq_type[i]))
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
    of_tendons = model.eq_type == int(mujoco.mjtEq.mjEQ_TENDON)
    tied = {*model.eq_obj1id[of_tendons].tolist(), *model.eq_obj2id[of_tendons].tolist()}
    for i in range(model.ntendon):
        figures = _tendon_figures(model, i)
        if figures or not (_drivers(model, i) or i in tied):
            yield Constraint("tendon", model.tendon(i).name or f"#{i}", _path(model, i, bodies, joints), figures)
    for i in range(model.nactuator):
        if ends := _actuator_ends(model, i, bodies, joints):
            yield Constraint("actuator", model.actuator(i).name or f"#{i}", ends, _actuator_figures(model, i))


def _actuator_ends(model: Any, i: int, bodies: list[str], joints: list[str]) -> tuple[End, ...]:
    """Empty for an actuator on a joint or a tendon."""
    kind, (first, second) = mujoco.mjtTrn(model.actuator_trntype[i]).name, model.actuator_trnid[i]
    if kind == "mjTRN_BODY":
        return (End("body", bodies[first], np.eye(4)),)
    if kind == "mjTRN_SLIDERCRANK":
        slider = replace(_site(model, second, "site", bodies), value=float(model.actuator_cranklength[i]))
        return _site(model, first, "point", bodies), slider
    if kind == "mjTRN_SO3" and second < 0:
        return (End("joint", joints[first]),)
    on_sites = kind in ("mjTRN_SITE", "mjTRN_SO3")
    return tuple(_site(model, site, "site", bodies) for site in (first, second) if on_sites and site >= 0)


def _actuator_figures(model: Any, i: int) -> dict[str, tuple[float, ...]]:
    slot = model.actuator_ctrladr[i]
    limited = model.actuator_ctrlnum[i] and model.actuator_ctrllimited[slot]
    stated = {name: getattr(model, f"actuator_{name}")[i] for name in ("gainprm", "biasprm", "forcerange")}
    stated["gear"] = model.actuator_gear[model.actuator_outadr[i]]
    stated["ctrlrange"] = model.actuator_ctrlrange[slot] if limited else UNLIMITED
    further = {name: value for name, value in further_figures(model, i).items() if not name.startswith("gear")}
    return {**further, **nonzero(stated)}


def _drivers(model: Any, tendon: int) -> list[int]:
    on_tendon = model.actuator_trntype == int(mujoco.mjtTrn.mjTRN_TENDON)
    return np.flatnonzero(on_tendon & (model.actuator_trnid[:, 0] == tendon)).tolist()


def _loop_ends(model: Any, i: int, bodies: list[str]) -> tuple[End, ...]:
    """The two points that a connect holds together, or the two frames of a weld."""
    objects, data = (model.eq_obj1id[i], model.eq_obj2id[i]), model.eq_data[i]
    weld = model.eq_type[i] == int(mujoco.mjtEq.mjEQ_WELD)
    kind = "frame" if weld and data[10] else "point"  # a weld with a torque scale of 0 is a connect
    if model.eq_objtype[i] == int(mujoco.mjtObj.mjOBJ_SITE):
        return tuple(_site(model, site, kind, bodies) for site in objects)
    frames = [pose(np.eye(3), data[:3]), pose(np.eye(3), data[3:6])]
    if weld:
        frames = [pose_from_wxyz(data[6:10], data[3:6]), frames[0]]
    return tuple(End(kind, bodies[body], X_LE) for body, X_LE in zip(objects, frames, strict=True))


def _site(model: Any, i: int, kind: str, bodies: list[str]) -> End:
    return End(kind, bodies[model.site_bodyid[i]], pose_from_wxyz(model.site_quat[i], model.site_pos[i]))


def _path(model: Any, tendon: int, bodies: list[str], joints: list[str]) -> tuple[End, ...]:
    ends = []
    for wrap in range(model.tendon_adr[tendon], model.tendon_adr[tendon] + model.tendon_num[tendon]):
        kind = enum_word(mujoco.mjtWrap(model.wrap_type[wrap]))
        i, value = model.wrap_objid[wrap], float(model.wrap_prm[wrap])
        if kind in ("joint", "pulley"):
            ends.append(End(kind, joints[i] if kind == "joint" else "", value=value))
        elif kind == "site":
            ends.append(_site(model, i, "point", bodies))
        else:
            X_LG = pose_from_wxyz(model.geom_quat[i], model.geom_pos[i])
            ends.append(End(kind, bodies[model.geom_bodyid[i]], X_LG, float(model.geom_size[i, 0])))
            ends += [_site(model, round(value), "side site", bodies)] if value >= 0 else []
    return tuple(ends)


def _tendon_figures(model: Any, i: int) -> dict[str, tuple[float, ...]]:
    names = ("stiffness", "stiffnesspoly", "damping", "dampingpoly", "frictionloss", "armature")
    figures = dict(nonzero({name: getattr(model, f"tendon_{name}")[i] for name in names}))
    if figures.keys() & set(names[:2]):
        figures["spring length"] = tuple(model.tendon_lengthspring[i].tolist())
    if model.tendon_limited[i]:
        figures["range"] = tuple(model.tendon_range[i].tolist())
    if model.wrap_type[model.tendon_adr[i]] != int(mujoco.mjtWrap.mjWRAP_JOINT):
        for number, k in enumerate(_drivers(model, i), 1):
            figures |= {f"{name} of actuator {number}": value for name, value in _actuator_figures(model, k).items()}
            if model.tendon_actfrclimited[i]:
                figures["actuatorfrcrange"] = tuple(model.tendon_actfrcrange[i].tolist())
    return figures
