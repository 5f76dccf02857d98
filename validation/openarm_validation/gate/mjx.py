"""A variant's MJX model, held to its full MJCF, which has passed every other check."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import product, zip_longest
from pathlib import Path
from typing import Any

import mujoco
import numpy as np

from openarm_validation.gate.gaps import detail
from openarm_validation.model.engines import MujocoEngine, mujoco_warnings
from openarm_validation.model.kinematics import rest_pose, rotation_from_wxyz
from openarm_validation.model.robot import Array, Model
from openarm_validation.readers.manifest import Variant
from openarm_validation.readers.mjcf_compile import compile_mjcf
from openarm_validation.results.values import Check, Finding
from openarm_validation.text.errors import InputError
from openarm_validation.text.wording import counted, millimetres
from openarm_validation.text.xmlfile import Element, load_xml

_FIT = 2e-6  # m; sizes are rounded to a micrometre, and MuJoCo keeps vertices in single precision
_SLACK = 1e-4  # m; the least size of a shape
_STEPS = 100
_KINDS = mujoco.mjtGeom
_SPHERE, _CAPSULE, _CYLINDER, _BOX, _MESH = (
    int(getattr(_KINDS, f"mjGEOM_{kind}")) for kind in ("SPHERE", "CAPSULE", "CYLINDER", "BOX", "MESH")
)
_CHEAP = (int(_KINDS.mjGEOM_PLANE), _SPHERE, _CAPSULE, _BOX)
_CORNERS = np.array([*product((-1, 1), repeat=3)])
_MAY_DIFFER = {
    "mujoco": ("model",),
    "option": ("cone", "integrator", "ls_iterations"),
    "compiler": ("inertiafromgeom",),  # so the masses are compared in the compiled models too
}


def mjx_checks(name: str, path: Path, variant: Variant, mjcf: Model, engine: MujocoEngine) -> Iterator[Check | Finding]:
    """`engine` is that of `mjcf`, the full model."""
    root, model, faults = _load(path)
    if model is None:
        yield _check(name, path, faults)
        return
    ours, theirs = _collision_geoms(root), _collision_geoms(full_root := load_xml(mjcf.path))
    faults += _other_differences(root, full_root)
    if not faults and not np.array_equal(model.body_mass, engine.model.body_mass):
        faults.append("a body has another mass than in the full model")
    if not faults:
        faults += _overlaps(model, _rest_poses(variant, mjcf, engine), variant.overlap_tolerance)
        faults += [*_fit_faults(model, ours, engine.model, theirs), *_run_faults(model)]
    yield _check(name, path, faults, f", with {counted(int(_colliding(model).sum()), 'colliding shape')}")
    fingers = {finger for arm in variant.arms.values() if arm.hand for finger in arm.hand.fingers}
    yield from (Finding("warning", "mjx-shape", *doubt) for doubt in _doubts(model, ours, fingers))


def mjx_scene_check(path: Path) -> Check:
    _, model, faults = _load(path)
    return _check(f"{path.name}: run", path, faults if model is None else [*faults, *_run_faults(model)])


def _load(path: Path) -> tuple[Element, Any, list[str]]:
    try:
        root = load_xml(path)
    except InputError as error:
        return None, None, [str(error)]
    compiled = compile_mjcf(path, root, [path.parent], visuals=False)
    faults = [str(finding) for finding in compiled.findings if finding.severity == "error"]
    return root, None if compiled.refused else compiled.model, faults


def _check(name: str, path: Path, faults: list[str], summary: str = "") -> Check:
    return Check(name, not faults, len(faults), 0, detail(path.name + summary, faults))


def _colliding(model: Any) -> Any:
    return (model.geom_contype | model.geom_conaffinity) != 0


def _is_collision(element: Element) -> bool:
    generated = element.tag == "geom" and re.match(r"(collision|pad)(_|$)", element.get("class", ""))
    return bool(generated and element.get("name"))


def _collision_geoms(root: Element) -> list[str]:
    return [geom.get("name") for geom in root.iter("geom") if _is_collision(geom)]


def _outline(root: Element) -> Iterator[tuple[int, str]]:
    """Each element that both files must share, with its line, in words that hold its depth and its attributes."""
    drawn = {geom.get("mesh") for geom in root.iter("geom") if not _is_collision(geom)}
    hulls = {geom.get("mesh") for geom in root.iter("geom") if _is_collision(geom)} - drawn - {None}

    def walk(element: Element, depth: int, of_collisions: bool) -> Iterator[tuple[int, str]]:
        if _is_collision(element) or (element.tag == "mesh" and element.get("name") in hulls):
            return
        of_collisions |= element.tag == "default" and element.get("class") == "collision"
        if not of_collisions and element.tag != "asset":  # which is left out if it is empty
            free = _MAY_DIFFER.get(element.tag, ())
            stated = "".join(f' {key}="{value}"' for key, value in sorted(element.items()) if key not in free)
            yield element.sourceline, f"<{element.tag}{stated}> at depth {depth}"
        for child in element.iterchildren("*"):
            yield from walk(child, depth + 1, of_collisions)

    return walk(root, 0, False)


def _other_differences(root: Element, full: Element) -> Iterator[str]:
    """Equal text is equal inertials, joints, motors, couplings, keys and looks, in any engine."""
    for (line, found), (_, expected) in zip_longest(_outline(root), _outline(full), fillvalue=(0, "nothing")):
        if found != expected:
            yield f"{f'line {line}' if line else 'the end'} has {found}, where the full model has {expected}"
            return


def _points(model: Any, geom: int) -> Array:
    """In the body's frame: a mesh's vertices, a box's corners, or the six extremes of a round shape."""
    kind, size = model.geom_type[geom], model.geom_size[geom]
    if kind == _MESH:
        start, count = model.mesh_vertadr[mesh := model.geom_dataid[geom]], model.mesh_vertnum[mesh]
        local = model.mesh_vert[start : start + count].astype(float)
    elif kind == _BOX:
        local = _CORNERS * size
    else:
        local = np.vstack([np.eye(3), -np.eye(3)]) * model.geom_aabb[geom, 3:]
    points: Array = local @ rotation_from_wxyz(model.geom_quat[geom]).T + model.geom_pos[geom]
    return points


def _fit(model: Any, geom: int, points: Array) -> tuple[Array, float]:
    """How far each point lies outside a geom, and how far the geom reaches beyond all that it could need to."""
    kind, size = model.geom_type[geom], model.geom_size[geom]
    local = (points - model.geom_pos[geom]) @ rotation_from_wxyz(model.geom_quat[geom])
    if kind == _BOX:
        return (np.abs(local) - size).max(axis=1), float((size - np.minimum(local.max(0), -local.min(0))).max())
    half = size[1] if kind == _CAPSULE else 0.0
    distances = np.hypot(np.hypot(local[:, 0], local[:, 1]), np.maximum(np.abs(local[:, 2]) - half, 0))
    return distances - size[0], float(max(size[0] - distances.max(), half - np.abs(local[:, 2]).max()))


def _by_body(model: Any, names: list[str]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = {}
    for geom in (mujoco.mj_name2id(model, mujoco.mjtObj.mjOBJ_GEOM, name) for name in names):
        if model.geom_type[geom] in (*_CHEAP[1:], _CYLINDER, _MESH):
            found.setdefault(model.body(model.geom_bodyid[geom]).name, []).append(geom)
    return found


def _settings(model: Any, geoms: list[int]) -> set[tuple[float, ...]]:
    columns = (model.geom_condim, model.geom_priority, model.geom_friction, model.geom_solref, model.geom_solimp)
    return set(map(tuple, np.column_stack([column[geoms] for column in columns]).tolist()))


def _fit_faults(model: Any, ours: list[str], full: Any, theirs: list[str]) -> Iterator[str]:
    simple, exact = _by_body(model, ours), _by_body(full, theirs)
    for link in dict.fromkeys([*exact, *simple]):
        if not (geoms := simple.get(link)) or link not in exact:
            yield f"{link} has collision shapes in only one of the two models"
            continue
        if not np.isin(model.geom_type[geoms], _CHEAP).all():
            continue  # hand-written, and warned of
        points = np.vstack([_points(full, geom) for geom in exact[link]])
        outside, beyond = zip(*(_fit(model, geom, points) for geom in geoms), strict=True)
        if (worst := float(np.min(outside, axis=0).max())) > _FIT:
            yield f"{link} reaches {millimetres(worst)} out of its simple shapes"
        if max(beyond) > _SLACK:
            yield f"a simple shape of {link} is {millimetres(max(beyond))} larger than the link needs"
        if not _settings(model, geoms) <= _settings(full, exact[link]):
            yield f"a simple shape of {link} has contact settings that the full model's lack"


def _doubts(model: Any, ours: list[str], fingers: Collection[str]) -> Iterator[tuple[str, str]]:
    """What hand-written XML may bring in on purpose. An object's masks are 1, unless its author changes them."""
    for geom in map(model.geom, np.flatnonzero(_colliding(model) & ~np.isin(model.geom_type, _CHEAP))):
        kind = _KINDS(geom.type[0]).name.removeprefix("mjGEOM_").lower()
        yield geom.name or model.body(geom.bodyid[0]).name, f"a colliding {kind} makes MJX compile slowly, or refuse"
    for geom in map(model.geom, ours):
        if geom.contype[0] & 1:
            yield geom.name, "it collides with the whole robot, which makes MJX slow"
        if model.body(geom.bodyid[0]).name in fingers and not geom.conaffinity[0] & 1:
            yield geom.name, "it is on a finger, and touches no object in the MJX model"


def _rest_poses(variant: Variant, mjcf: Model, engine: MujocoEngine) -> dict[str, Array]:
    zero = rest_pose(mjcf)
    poses = {key: zero | variant.home if key == "home" else zero for key in variant.contact_free}
    return {key: engine.positions([*pose], np.array([[*pose.values()]]))[0] for key, pose in poses.items()}


def _overlaps(model: Any, rests: Mapping[str, Array], limit: float) -> Iterator[str]:
    data = mujoco.MjData(model)
    for pose, qpos in rests.items():
        data.qpos = qpos
        mujoco.mj_kinematics(model, data)
        mujoco.mj_collision(model, data)
        if data.ncon and (depth := -data.contact.dist.min()) > max(limit, _FIT):
            a, b = (model.body(b).name for b in model.geom_bodyid[data.contact.geom[data.contact.dist.argmin()]])
            yield f"{a} overlaps {b} by {millimetres(depth)} at {pose}"


def _run_faults(model: Any) -> Iterator[str]:
    """From the first key, towards the middle of each control's range."""
    data = mujoco.MjData(model)
    if model.nkey:
        mujoco.mj_resetDataKeyframe(model, data, 0)
    data.ctrl = model.actuator_ctrlrange.mean(axis=1)
    with mujoco_warnings() as messages:
        try:
            mujoco.mj_step(model, data, _STEPS)
        except mujoco.FatalError as error:
            messages.append(str(error).splitlines()[0])
    if messages:
        yield f"a run of {_STEPS} steps fails: {messages[0].strip()}"
