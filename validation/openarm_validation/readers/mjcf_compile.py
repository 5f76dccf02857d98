"""Compiling an MJCF so that a missing mesh or an impossible inertial does not hide the rest of the model."""

import re
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import mujoco
import numpy as np
from lxml import etree

from openarm_validation.model.engines import mujoco_warnings
from openarm_validation.model.kinematics import rotation_from_wxyz
from openarm_validation.model.robot import TRACE, Inertial
from openarm_validation.model.soundness import inertial_error
from openarm_validation.results.values import Finding
from openarm_validation.text.xmlfile import Element, is_file

_TETRAHEDRON = 1e-3 * np.vstack([np.zeros(3), np.eye(3)])
_REFUSALS = (ValueError, mujoco.FatalError)


@dataclass
class Compiled:
    """What came of one file. If `refused`, any `model` was made with stand-ins and serves for its structure alone."""

    spec: Any = None
    model: Any = None
    refused: bool = False
    findings: list[Finding] = field(default_factory=list)
    meshes: dict[str, tuple[str, Path | None]] = field(default_factory=dict)  # by name: as written, as found
    stand_ins: set[str] = field(default_factory=set)  # meshes that were not loaded
    stated: list[Inertial | None] = field(default_factory=list)  # for each of `spec.bodies`


def compile_mjcf(path: Path, root: Element, folders: Iterable[Path], visuals: bool) -> Compiled:
    result = Compiled()
    with mujoco_warnings() as messages, warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        try:
            result.spec = spec = _parse(path, root)
            _replace_assets(result, list(folders), visuals)
            result.stated = [_stated_inertial(body) for body in spec.bodies]
            for body, inertial in zip(spec.bodies, result.stated, strict=True):
                if inertial and (finding := inertial_error(body.name or "a body without a name", inertial)):
                    result.findings.append(finding)
            result.model = spec.compile()
            result.findings += _dropped_faces(result)
        except _REFUSALS as error:
            result.refused = True
            result.findings.append(Finding("error", "engine", "", f"MuJoCo refuses the file: {_one_line(error)}"))
            result.model = _compile_leniently(result) if result.stated else None
    for message in dict.fromkeys([*messages, *(str(warning.message) for warning in raised)]):
        if "XML contains a 'NaN'" not in message:
            result.findings.append(Finding("warning", "engine", "", f"MuJoCo warns: {_one_line(message)}"))
        elif not any(finding.rule == "number" for finding in result.findings):
            result.findings.append(Finding("error", "number", "", "a value is written as nan, which is not a number"))
    return result


def derives_mass(spec: Any, body: Any) -> bool:
    """Whether MuJoCo computes this body's inertial from its geoms."""
    setting = spec.compiler.inertiafromgeom
    always, auto = mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_TRUE, mujoco.mjtInertiaFromGeom.mjINERTIAFROMGEOM_AUTO
    return body.parent is not None and (setting == always or (setting == auto and not body.explicitinertial))


def has_mass(geom: Any) -> bool:
    return bool(geom.density > 0 if np.isnan(geom.mass) else geom.mass > 0)


def _parse(path: Path, root: Element) -> Any:
    if path.suffix == ".xml":
        return mujoco.MjSpec.from_file(str(path.absolute()))
    # MuJoCo picks its parser by the file's suffix, and a string has no folder to find includes in.
    for element in root.iter("include", "model"):
        element.set("file", str(path.absolute().parent / element.get("file", "")))
    spec = mujoco.MjSpec.from_string(etree.tostring(root, encoding="unicode"))
    spec.modelfiledir = f"{path.absolute().parent}/"
    return spec


def _one_line(message: object) -> str:
    return "; ".join(line.strip() for line in str(message).removeprefix("Error: ").splitlines() if line.strip())


def _locate(file: str, subfolder: str, folders: list[Path], strip: bool) -> Path | None:
    name = Path(file).name if strip else file
    places = [*(folder / subfolder / name for folder in folders), *(folder / name for folder in folders[1:])]
    return next((place for place in places if is_file(place)), None)


def _replace_assets(result: Compiled, folders: list[Path], visuals: bool) -> None:
    """Put stand-ins for the files that are missing, and for meshes that are only looked at unless `visuals`."""
    spec = result.spec
    paired = {name for pair in spec.pairs for name in (pair.geomname1, pair.geomname2)}
    needed = {geom.meshname for geom in spec.geoms if geom.contype or geom.conaffinity or geom.name in paired}
    needed |= {geom.meshname for geom in spec.geoms if derives_mass(spec, geom.parent) and has_mass(geom)}
    for mesh in spec.meshes:
        if not mesh.file:
            continue
        mesh.name = mesh.name or Path(mesh.file).stem
        found = _locate(mesh.file, mesh.compiler.meshdir, folders, spec.strippath)
        result.meshes[mesh.name] = (mesh.file, found)
        if found is None:
            result.findings.append(Finding("error", "mesh", mesh.file, "no such file"))
        if found is None or not (visuals or mesh.name in needed):
            result.stand_ins.add(mesh.name)
            mesh.file, mesh.content_type = "", ""
            mesh.uservert = (_TETRAHEDRON / np.where(mesh.scale, mesh.scale, 1.0)).ravel()
    for texture in spec.textures:
        if texture.file and not _locate(texture.file, texture.compiler.texturedir, folders, spec.strippath):
            result.findings.append(Finding("error", "mesh", texture.file, "no such texture file"))
            texture.name = texture.name or Path(texture.file).stem
            texture.file, texture.builtin = "", mujoco.mjtBuiltin.mjBUILTIN_FLAT
            texture.width = texture.height = 1
    for geom in spec.geoms:
        if geom.meshname in result.stand_ins:
            geom.material = ""  # a textured material would ask the stand-in for texture coordinates


def _dropped_faces(result: Compiled) -> Iterator[Finding]:
    """MuJoCo keeps the faces of an OBJ's first object or group, and says nothing of the others."""
    for name, (written, file) in result.meshes.items():
        if file and file.suffix.lower() == ".obj" and name not in result.stand_ins:
            content = file.read_bytes()
            if sum(b"\nf" in part for part in re.split(rb"\n[og]\s", content)) > 1:
                faces = sum(len(face.split()) - 2 for face in re.findall(rb"\nf[ \t]([^\n#]*)", content))
                if (kept := int(result.model.mesh(name).facenum[0])) < faces:
                    message = f"has several objects, and MuJoCo reads only the first: {kept} of {faces} faces"
                    yield Finding("warning", "mesh", written, f"{message}; give each a file of its own")


def _stated_inertial(body: Any) -> Inertial | None:
    if not body.explicitinertial:
        return None
    if np.isnan(body.fullinertia[0]):
        quaternion = body.iquat
        if body.ialt.type != mujoco.mjtOrientation.mjORIENTATION_QUAT:
            quaternion = mujoco.MjSpec.resolve_orientation(body.compiler.degree, body.compiler.eulerseq, body.ialt)
        R = rotation_from_wxyz(np.array(quaternion)) if np.any(quaternion) else np.eye(3)
        tensor = R @ np.diag(body.inertia) @ R.T
    else:
        tensor = body.fullinertia[[0, 3, 4, 3, 1, 5, 4, 5, 2]].reshape(3, 3)
    return Inertial(float(body.mass), body.ipos.copy(), tensor)


def _compile_leniently(result: Compiled) -> Any:
    """The model with every stated inertial replaced by a sound one; None if something else is wrong."""
    spec = result.spec
    for body, stated in zip(spec.bodies, result.stated, strict=True):
        if stated:
            body.mass, body.inertia, body.ipos = 1.0, [1.0, 1.0, 1.0], [0.0, 0.0, 0.0]
            body.fullinertia = [np.nan, 0, 0, 0, 0, 0]
    spec.compiler.boundmass = spec.compiler.boundinertia = TRACE
    try:
        return spec.compile()
    except _REFUSALS:
        return None
