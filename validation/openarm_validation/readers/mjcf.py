"""MJCF into a `Model`, read from what MuJoCo compiled, so that defaults, frames and includes count as they do there."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import mujoco
import numpy as np

from openarm_validation.model.drives import as_range
from openarm_validation.model.engines import MujocoEngine, enum_word, zero_qpos
from openarm_validation.model.kinematics import inverse, pose, pose_from_wxyz
from openarm_validation.model.robot import (
    MASSLESS,
    TRACE,
    UNLIMITED,
    WORLD,
    Inertial,
    Joint,
    JointKind,
    Link,
    MassSource,
    Model,
    Shape,
    link_pair,
)
from openarm_validation.readers.cameras import mjcf_cameras
from openarm_validation.readers.mjcf_compile import Compiled, compile_mjcf, derives_mass, has_mass
from openarm_validation.readers.mjcf_constraints import constraints
from openarm_validation.readers.mjcf_drives import actuators, added_by_actuators, couplings
from openarm_validation.readers.mjcf_options import disabled_flags, extras, options
from openarm_validation.readers.mjcf_sources import vet_sources
from openarm_validation.results.values import Finding
from openarm_validation.text.xmlfile import Element

_SIZE_ENTRIES = {"sphere": 1, "capsule": 2, "cylinder": 2}


def read_mjcf(path: Path, root: Element, visuals: bool) -> Model:
    return compiled_model(path, root, compile_file(path, root, visuals))


def compile_file(path: Path, root: Element, visuals: bool) -> Compiled:
    return compile_mjcf(path, root, dict.fromkeys(source.parent for source in vet_sources(path, root)), visuals)


def compiled_model(path: Path, root: Element, compiled: Compiled) -> Model:
    lines = {(e.tag, e.get("name") or e.get("file")): e.sourceline for e in root.iter("body", "joint", "mesh")}
    findings = [
        replace(f, line=lines.get(("mesh" if f.rule == "mesh" else "body", f.subject))) for f in compiled.findings
    ]
    model = compiled.model
    if model is None:
        return Model(path, "MJCF", findings=tuple(findings))

    bodies = [WORLD, *(model.body(i).name or f"body #{i}" for i in range(1, model.nbody))]
    joints = [model.joint(i).name or f"joint #{i}" for i in range(model.njnt)]
    data = mujoco.MjData(model)
    data.qpos = zero_qpos(model)
    mujoco.mj_kinematics(model, data)
    links = {link.name: link for link in _links(compiled, data, bodies, joints, lines)}
    moving = [link.joint for link in links.values() if link.joint]
    armature = {joint.name: joint.armature or 0.0 for joint in moving}
    engine = MujocoEngine(model, bodies, {name: i for i, name in enumerate(joints)}, armature)
    scalar = [joint.name for joint in moving if joint.scalar]
    return Model(
        path,
        "MJCF",
        links,
        shapes=tuple(_shapes(compiled, bodies)),
        couplings=tuple(couplings(model, joints)),
        actuators=tuple(actuators(model, joints)),
        sites={site.name: site for site in _sites(model, data, bodies)},
        excludes=frozenset(link_pair(bodies[s >> 16], bodies[s & 0xFFFF]) for s in model.exclude_signature.tolist()),
        keys={
            model.key(k).name or f"#{k}": {n: float(qpos[model.jnt_qposadr[engine.joint_ids[n]]]) for n in scalar}
            for k, qpos in enumerate(model.key_qpos)
            if model.key(k).name or (qpos != model.qpos0).any()  # <size nkey> makes empty ones
        },
        constraints=tuple(constraints(model, bodies, joints)),
        cameras={camera.name: camera for camera in mjcf_cameras(model, bodies)},
        options=options(model),
        disabled=disabled_flags(model),
        extras=extras(model, bodies, joints),
        engine=None if compiled.refused else engine,
        findings=(*findings, *([] if compiled.refused else _compiler_repairs(compiled, links))),
    )


def _links(
    compiled: Compiled, data: Any, bodies: list[str], joints: list[str], lines: Mapping[tuple[str, str], int]
) -> Iterator[Link]:
    model = compiled.model
    sources = {body.id: (body, stated) for body, stated in zip(compiled.spec.bodies, compiled.stated, strict=False)}
    missing = {name for name, (_, found) in compiled.meshes.items() if found is None}
    yield Link(WORLD, None, np.eye(4))
    for i, name in enumerate(bodies[1:], 1):
        parent, joint = bodies[model.body_parentid[i]], None
        ids = range(model.body_jntadr[i], model.body_jntadr[i] + model.body_jntnum[i])
        for j in ids:
            joint = _joint(model, j, joints[j], name, lines.get(("joint", joints[j])))
            if j != ids[-1]:
                between = f"{name} ({joint.name})"
                joint = replace(joint, link=between, axis=data.xaxis[j].copy(), anchor=np.zeros(3))
                yield Link(between, parent, pose(np.eye(3), data.xanchor[j]), joint=joint, role="between")
                parent = between

        figures = np.array([model.body_mass[i], *model.body_inertia[i]])
        if joint:
            figures[figures == TRACE] = 0.0
        principal = Inertial(float(figures[0]), np.zeros(3), np.diag(figures[1:]))
        inertial = principal.moved(pose_from_wxyz(model.body_iquat[i], model.body_ipos[i]))
        body, stated = sources.get(i, (None, None))
        mass_from: MassSource = "inertial" if stated else "nothing"
        if body and derives_mass(compiled.spec, body) and (heavy := [geom for geom in body.geoms if has_mass(geom)]):
            mass_from = "unknown" if any(geom.meshname in missing for geom in heavy) else "geometry"
        elif compiled.refused:
            inertial = stated or MASSLESS
        X_WL, line = pose(data.xmat[i].reshape(3, 3), data.xpos[i]), lines.get(("body", name))
        yield Link(name, parent, X_WL, inertial, joint, mass_from=mass_from, line=line, named=bool(model.body(i).name))


def _joint(model: Any, j: int, name: str, link: str, line: int | None) -> Joint:
    kind, dof, address = get_args(JointKind)[model.jnt_type[j]], model.jnt_dofadr[j], model.jnt_qposadr[j]
    damping, armature = added_by_actuators(model, j)
    low, high = model.jnt_range[j].tolist()
    stiffness = float(model.jnt_stiffness[j])
    return Joint(
        name,
        kind,
        link,
        model.jnt_axis[j].copy(),
        model.jnt_pos[j].copy(),
        # MuJoCo takes a range that is upside down, or no number, as none at all; it is kept to be reported.
        limits=(low, high) if model.jnt_limited[j] or not low <= high else UNLIMITED,
        effort=as_range(model.jnt_actfrcrange[j]) if model.jnt_actfrclimited[j] else None,
        damping=float(model.dof_damping[dof]) + damping,
        friction=float(model.dof_frictionloss[dof]),
        armature=float(model.dof_armature[dof]) + armature,
        spring=(stiffness, float(model.qpos_spring[address]) if stiffness else 0.0),
        named=bool(model.joint(j).name),
        line=line,
        reference=float(model.qpos0[address]) if kind in ("revolute", "prismatic") else 0.0,
    )


def _sites(model: Any, data: Any, bodies: list[str]) -> Iterator[Link]:
    for i in range(model.nsite):
        if name := model.site(i).name:
            X_WS = pose(data.site_xmat[i].reshape(3, 3), data.site_xpos[i])
            yield Link(name, bodies[model.site_bodyid[i]], X_WS, role="site")


def _shapes(compiled: Compiled, bodies: list[str]) -> Iterator[Shape]:
    model = compiled.model
    paired = {*model.pair_geom1.tolist(), *model.pair_geom2.tolist()}
    for i in range(model.ngeom):
        kind = enum_word(mujoco.mjtGeom(model.geom_type[i]))
        shape = Shape(
            model.geom(i).name,
            bodies[model.geom_bodyid[i]],
            kind,
            model.geom_size[i, : _SIZE_ENTRIES.get(kind, 3)].copy(),
            pose_from_wxyz(model.geom_quat[i], model.geom_pos[i]),
            collides=bool(model.geom_contype[i] or model.geom_conaffinity[i] or i in paired),
            color=_color(model, i),
        )
        yield _with_mesh(shape, compiled, model.geom_dataid[i]) if kind == "mesh" else shape


def _color(model: Any, geom: int) -> tuple[float, ...]:
    """A geom's own colour counts before its material's, unless it is the default."""
    own, material = tuple(model.geom_rgba[geom].tolist()), model.geom_matid[geom]
    return tuple(model.mat_rgba[material].tolist()) if material >= 0 and own == (0.5, 0.5, 0.5, 1.0) else own


def _with_mesh(shape: Shape, compiled: Compiled, mesh: int) -> Shape:
    """MuJoCo moves a mesh to its principal frame and the geom with it; this undoes both."""
    model = compiled.model
    name = model.mesh(mesh).name
    X_SP = pose_from_wxyz(model.mesh_quat[mesh], model.mesh_pos[mesh])
    points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
    written, file = compiled.meshes.get(name, (name, None))
    return replace(
        shape,
        size=model.mesh_scale[mesh].copy(),
        X_LS=shape.X_LS @ inverse(X_SP),
        mesh=written,
        file=file,
        vertices=None if name in compiled.stand_ins else points @ X_SP[:3, :3].T + X_SP[:3, 3],
    )


def _compiler_repairs(compiled: Compiled, links: Mapping[str, Link]) -> Iterator[Finding]:
    """Options that make MuJoCo simulate another inertial than the one written."""
    compiler = compiled.spec.compiler
    used = [name for name in ("boundmass", "boundinertia", "balanceinertia") if getattr(compiler, name)]
    used += ["settotalmass"] * (compiler.settotalmass > 0)
    used += ["inertiafromgeom"] * (compiler.inertiafromgeom == mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_TRUE)
    if not used or compiler.fusestatic:
        return
    for body, stated in zip(compiled.spec.bodies, compiled.stated, strict=True):
        if stated and (link := links.get(body.name)):
            written, taken = ([each.mass, *np.linalg.eigvalsh(each.tensor)] for each in (stated, link.inertial))
            if not np.allclose(written, taken, rtol=1e-6, atol=0):
                message = f"the compiler's {' or '.join(used)} replaces the inertial that the file states"
                yield Finding("warning", "phantom-mass", link.name, message, link.line)
